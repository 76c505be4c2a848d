import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.chart_probe import Chart, seconds
from tests.browser.price_files import price_file
from tests.harness import answered, eventually

COLUMNS = ("time", "open", "high", "low", "close", "volume")


def hold_series(chart, symbol):
    """Requests for this symbol's bars wait in the list that is returned."""
    held = []

    def hold_or_pass(route):
        if route.request.post_data_json["symbol"] == symbol:
            held.append(route)
        else:
            route.continue_()

    chart.page.route("**/api/series", hold_or_pass)
    return held


def load_without_waiting(chart, symbol):
    chart.server.call("load_chart", chart.session, symbol=symbol)


def test_a_slow_symbol_hides_the_old_bars_and_its_late_answer_is_dropped(chart):
    chart.open()
    # As if the answer were already on its way when the page gave it up.
    chart.page.evaluate(
        "() => { const real = fetch; fetch = (url, init) => real(url, {...init, signal: null}) }"
    )
    held = hold_series(chart, "MSFT")
    reports = chart.sent("rendered")
    load_without_waiting(chart, "MSFT")
    expect(chart.page.locator(".chart-cover:not(.see-through)")).to_contain_text("Loading MSFT")
    expect(chart.legend()).to_have_count(0)
    assert chart.sent("rendered") == reports

    chart.call("load_chart", symbol="EURUSD=X")
    with chart.page.expect_request_finished(lambda request: request == held[0].request):
        held[0].continue_()
    assert "1.16000" in chart.texts()
    expect(chart.legend()).to_contain_text("EURUSD=X")


def test_the_first_live_frame_of_a_new_symbol_does_not_paint_it_again(chart):
    for indicator in ("EMA", "RSI", "MACD"):
        chart.call("add_chart_indicator", indicator=indicator)
    chart.open().page.evaluate("""() => {
      const receive = probe.socket.onmessage;
      probe.socket.onmessage = (event) => {
        if (JSON.parse(event.data).series?.symbol === "MSFT") probe.releaseLive = () => receive(event);
        else receive(event);
      };
    }""")
    chart.call("load_chart", symbol="MSFT")
    eventually(lambda: chart.painted() and chart.page.evaluate("!!probe.releaseLive"))
    before = chart.page.evaluate("probe.textsDrawn")
    chart.page.evaluate("probe.releaseLive()")
    chart.painted()
    assert chart.page.evaluate("probe.textsDrawn") == before


def test_missing_prices_are_reported_and_the_chart_returns_by_itself(chart):
    chart.open()
    chart.page.route("**/api/series", lambda route: route.fulfill(status=503, json={"detail": "It is down."}))
    load_without_waiting(chart, "MSFT")
    expect(chart.page.locator(".chart").get_by_role("alert")).to_contain_text("It is down.")
    assert chart.sent("rendered")[-1]["error"] == "It is down."
    chart.page.unroute("**/api/series")
    expect(chart.legend()).to_contain_text("C 450.00")


def test_a_live_update_for_an_earlier_minute_does_not_replace_a_later_one(chart):
    chart.call("set_chart_timeframe", timeframe="1D")
    series = chart.open().series()

    def tick(last_bar, close):
        live = series | {name: series[name][-3:last_bar] for name in COLUMNS}
        live["close"][-1] = close
        live["high"][0] += 1  # Sources also revise bars that have closed.
        chart.page.evaluate("series => probe.receive({type: 'live', series, chart: 1})", live)

    eventually(lambda: tick(None, 200.37) or "200.37" in chart.texts())
    tick(-1, 199.11)
    assert "200.37" in chart.texts()
    chart.page.mouse.move(*chart.at(0.99, 0.5))
    expect(chart.legend()).to_contain_text("C 200.37")


@pytest.mark.parametrize(
    ("anchor", "drawn_on", "shown_on", "bar"),
    [
        ("2026-06-30T13:35Z", ("5m", "1D"), ("15m", "5D"), "2026-06-30T13:30Z"),
        ("2026-06-24T19:30Z", ("5m", "5D"), ("1d", "1M"), "2026-06-24T00:00Z"),
        ("2026-06-26T00:00Z", ("1d", "3M"), ("1h", "5D"), "2026-06-26T13:30Z"),
        ("2026-05-28T00:00Z", ("1d", "3M"), ("1mo", "5Y"), "2026-05-01T00:00Z"),
    ],
)
def test_an_anchor_keeps_its_time_and_price_on_longer_bars(chart, anchor, drawn_on, shown_on, bar):
    chart.call("set_chart_interval", interval=drawn_on[0], timeframe=drawn_on[1])
    end = chart.series()["time"][-1]
    line = {"start_time": seconds(anchor), "start_price": 199.5, "end_time": end, "end_price": 200.5}
    drawings = chart.call("draw_trendline", **line)["chart_state"]["drawings"]
    chart.open().button("Select the next drawing").click()
    assert chart.time_at(chart.handles()[0][0]) == seconds(anchor)

    chart.call("set_chart_interval", interval=shown_on[0], timeframe=shown_on[1])
    x, y = chart.handles()[0]
    assert (chart.time_at(x), y) == (seconds(bar), pytest.approx(chart.y_of(199.5), abs=2))
    assert chart.state()["drawings"] == drawings


def test_older_bars_load_as_one_scrolls_back_and_nothing_in_view_moves(chart):
    series = chart.series()
    anchors = {"start_time": series["time"][40], "end_time": series["time"][90]}
    chart.call("draw_trendline", start_price=series["low"][40], end_price=series["low"][90], **anchors)
    chart.open().button("Select the next drawing").click()
    held = hold_series(chart, "AAPL")
    for _ in range(2):
        chart.pan(0.7)
    eventually(lambda: chart.painted() and held)

    def shares():
        """Not pixels: the price axis is as wide as its labels, and older prices can change those."""
        handles, pane = chart.handles(), chart.pane()
        return [(x - pane["x"]) / pane["width"] for x, _ in handles]

    before = shares()
    assert chart.time_at(chart.at(0.01, 0)[0]) == series["time"][0]

    held[0].continue_()
    eventually(lambda: chart.time_at(chart.at(0.01, 0)[0]) < series["time"][0])
    assert shares() == pytest.approx(before, abs=0.001)
    assert [chart.time_at(x) for x, _ in chart.handles()] == list(anchors.values())


@pytest.mark.parametrize(
    ("symbol", "hours"), [("BTC-USD", ["05:00", "06:00", "07:00"]), ("SPY", ["01:00", "01:00", "02:00"])]
)
def test_the_night_that_clocks_go_back_shows_every_bar_once_in_order(chart, request, symbol, hours):
    times = np.arange("2025-11-02T04:30", "2025-11-02T07:45", 15, dtype="datetime64[m]")
    answered(chart.server.http.put(f"/api/bars/{symbol}", content=price_file(times)))
    request.addfinalizer(lambda: chart.server.http.delete(f"/api/imports/{symbol}"))
    chart.call("load_chart", symbol=symbol)
    chart.call("set_chart_interval", interval="15m", timeframe="5D")
    chart.open()
    seen = {chart.time_at(chart.at(share, 0)[0]): None for share in np.linspace(0.01, 0.99, 24)}
    assert list(seen) == times.astype("datetime64[s]").astype(int).tolist()
    assert [text for text in chart.texts() if len(text) == 5 and text.endswith(":00")] == hours


def test_prices_keep_their_figures_from_shib_to_berkshire(chart):
    chart.open()
    for symbol, close, level in [
        ("EURUSD=X", "1.16000", "1.15949"),
        ("SHIB-USD", "0.00001200", "0.00001234"),
        ("BRK-A", "745,000.00", "750,000.00"),
    ]:
        chart.call("load_chart", symbol=symbol)
        chart.call("mark_price_level", price=float(level.replace(",", "")))
        assert {close, level} <= set(chart.texts())
        expect(chart.legend()).to_contain_text(f"C {close}")


def test_style_scale_and_drawings_keep_the_view_and_a_repeated_timeframe_resets_it(chart):
    chart.open()
    middle = chart.at(0.5, 0)[0]
    home = chart.time_at(middle)
    chart.pan(0.2)
    panned = chart.time_at(middle)
    assert panned < home

    fetches = []
    chart.page.on("request", lambda request: request.url.endswith("/series") and fetches.append(request))
    for style in ("bars", "line", "area", "heikin_ashi", "candles"):
        chart.call("set_chart_style", style=style)
    chart.call("set_chart_scale", scale="log")
    chart.call("mark_price_level", price=200)
    assert (chart.time_at(middle), fetches) == (panned, [])
    chart.call("add_chart_indicator", indicator="MACD")
    assert chart.time_at(middle) == panned

    chart.call("set_chart_timeframe", timeframe="1Y")
    assert chart.time_at(middle) == home


def test_the_legend_agrees_with_replies_and_removes_what_it_names(chart):
    for indicator in ("RSI", "MACD"):
        chart.call("add_chart_indicator", indicator=indicator)
    chart.call("compare_symbol", symbol="MSFT")
    chart.open()
    rsi = chart.call("get_indicator_value", indicator="RSI")["result"]["value"]
    expect(chart.legend("i1")).to_have_text(f"RSI 14{rsi:.2f}")
    reply = chart.call("get_performance")["text"]
    for row in ("own", "compare MSFT"):
        assert chart.legend(row).locator(".legend-reading").inner_text()[1:] in reply

    top_of_first_pane = chart.legend("i1").bounding_box()["y"]
    chart.legend("i1").hover()
    chart.button("Remove RSI 14").click()
    expect(chart.legend("i1")).to_have_count(0)
    eventually(lambda: chart.legend("i2").bounding_box()["y"] > max(top_of_first_pane, chart.at(0, 1)[1]))


def test_on_a_percent_axis_a_level_is_drawn_and_read_in_prices(chart):
    chart.call("compare_symbol", symbol="MSFT")
    base = chart.open().series()["base"]["price"]
    [zero] = [mark for mark in chart.painted() if mark.get("text") == "0%"]
    chart.button("Level").click()
    chart.page.mouse.click(chart.at(0.98, 0)[0], zero["y"])
    [level] = chart.drawings_when(len)
    assert level["price"] == pytest.approx(base, rel=0.003)


def test_simulated_prices_are_marked_on_the_chart_and_in_its_picture(page, demo_server):
    chart = Chart(page, demo_server)
    chart.call("add_chart_indicator", indicator="EMA")
    assert "Simulated prices" in chart.open().texts()
    page.get_by_role("button", name="Files", exact=True).click()
    with page.expect_download() as download:
        page.get_by_text("Save chart as PNG").click()
    assert download.value.path().read_bytes().startswith(b"\x89PNG")
    assert {"Simulated prices", "EMA 20"} <= set(page.evaluate("probe.exported()"))


def test_the_interval_changes_under_the_pointer_with_bands_on(chart):
    chart.call("add_chart_indicator", indicator="bollinger")
    chart.call("compare_symbol", symbol="MSFT")
    chart.open().page.mouse.move(*chart.at(0.6, 0.4))
    for interval, timeframe in [("1h", "5D"), ("1d", "1Y")]:
        chart.call("set_chart_interval", interval=interval, timeframe=timeframe)
        expect(chart.legend()).to_contain_text(f"AAPL · {interval}")
    assert [report["error"] for report in chart.sent("rendered") if report["error"]] == []


def test_a_retracement_s_points_stand_on_the_candles_that_hold_them(chart):
    chart.call("set_chart_interval", interval="1h", timeframe="1M")
    times = {"low_time": seconds("2026-06-23T19:30Z"), "high_time": seconds("2026-06-25T00:00Z")}
    chart.call("add_fibonacci_levels", low=199, high=201, **times)
    chart.open().button("Select the next drawing").click()
    for interval, timeframe, candles in [
        ("1h", "1M", ["2026-06-23T19:30Z", "2026-06-25T13:30Z"]),
        ("1d", "1M", ["2026-06-23T00:00Z", "2026-06-25T00:00Z"]),
        ("1wk", "6M", ["2026-06-22T00:00Z", "2026-06-22T00:00Z"]),
    ]:
        chart.call("set_chart_interval", interval=interval, timeframe=timeframe)
        assert [chart.time_at(x) for x, _ in chart.handles()] == [seconds(each) for each in candles]


def test_a_pane_keeps_its_height_through_a_reload(chart):
    chart.call("add_chart_indicator", indicator="RSI")
    usual = chart.open().pane()["height"]
    x, y = chart.at(0.5, 1)
    chart.drag((x, y), (x, y - 200))
    chart.painted()
    dragged = chart.pane()["height"]
    assert dragged < usual - 100
    assert chart.open().pane()["height"] == pytest.approx(dragged, abs=2)


def test_a_trendline_that_ends_in_the_future_is_the_same_line_on_hourly_bars(chart):
    last = chart.series()["time"][-1]
    days = {"start_time": seconds("2026-06-23T00:00Z"), "end_time": seconds("2026-07-15T00:00Z")}
    chart.call("draw_trendline", start_price=190, end_price=205, **days)  # 15 sessions: a dollar each
    chart.call("set_chart_interval", interval="1h", timeframe="1M")
    chart.open().pan(-0.6)
    chart.button("Select the next drawing").click()
    (start, _), (end, _) = eventually(chart.handles)
    assert chart.time_at(start + (end - start) / 3) == last + 13.5 * 3_600
    now = [chart.call("get_value", formula='line("d1")', interval=each) for each in ("1d", "1h")]
    assert [each["result"]["value"] for each in now] == pytest.approx([195, 195 + 6 / 7])


def test_in_the_past_the_axes_show_the_legends_values(chart):
    chart.call("add_chart_indicator", indicator="RSI")
    chart.call("set_chart_range", start="2022-01-01", end="2024-12-31")
    chart.open()
    for share in (0, 0.013, 0.0137):
        if share:
            chart.pan(share)
            chart.page.mouse.move(0, 0)
        tags = chart.texts()
        assert chart.legend("i1").locator(".legend-reading").inner_text() in tags
        assert chart.legend().locator(".legend-reading").nth(3).inner_text().removeprefix("C ") in tags
