"""The tools that load, draw and measure, through their HTTP route."""

import asyncio

import pytest

POINTS = [{"time": 1767225600, "price": 285.5}, {"time": 1772323200, "price": 295.0}]


@pytest.mark.parametrize(
    ("tool", "arguments", "commands"),
    [
        ("load_chart", {"symbol": "nvda"}, ["LOAD:NVDA"]),
        ("load_chart", {"symbol": "brk.b"}, ["LOAD:BRK-B"]),
        ("load_chart", {"symbol": "NASDAQ:TSLA"}, ["LOAD:TSLA"]),
        ("load_chart", {"symbol": "gold"}, ["LOAD:GC=F"]),
        ("set_chart_timeframe", {"timeframe": "5Y"}, ["TIMEFRAME:5Y"]),
        ("set_chart_interval", {"interval": "1wk"}, ["INTERVAL:1wk"]),
        ("set_chart_interval", {"interval": "5m"}, ["TIMEFRAME:5D", "INTERVAL:5m"]),
        ("set_chart_interval", {"interval": "1h", "timeframe": "1M"}, ["TIMEFRAME:1M", "INTERVAL:1h"]),
        ("set_chart_range", {"start": "2020-03-01", "end": "2020-03-31"}, ["RANGE:2020-03-01:2020-03-31"]),
        ("set_chart_style", {"style": "heikin_ashi"}, ["STYLE:HEIKIN_ASHI"]),
        ("set_chart_scale", {"scale": "log"}, ["SCALE:LOG"]),
        ("add_chart_indicator", {"indicator": "rsi"}, ["INDICATOR:RSI:ON"]),
        ("add_chart_indicator", {"indicator": "SMA", "period": 20}, ["INDICATOR:SMA:ON:20"]),
        ("draw_trendline", {"start_price": 285.5, "end_price": 295}, ["TRENDLINE:285.50:295.00"]),
        ("mark_support_resistance", {"price": 280, "type": "support"}, ["SUPPORT:280.00"]),
        ("mark_support_resistance", {"price": 1.15949, "type": "resistance"}, ["RESISTANCE:1.15949"]),
        ("mark_price_level", {"price": 0.00001234}, ["LEVEL:0.00001234"]),
        ("add_fibonacci_levels", {"high": 300, "low": 200}, ["FIBONACCI:300.00:200.00"]),
        ("compare_symbol", {"symbol": "MSFT"}, ["COMPARE:MSFT:ON"]),
        ("clear_chart", {"what": "drawings"}, ["CLEAR:DRAWINGS"]),
        (
            "create_alert",
            {"symbol": "NVDA", "direction": "above", "price": 9215},
            ["ALERT:NVDA:ABOVE:9215.00"],
        ),
        ("get_stock_price", {"symbol": "SPY"}, []),
        ("get_indicator_value", {"indicator": "RSI"}, []),
    ],
)
async def test_a_tool_gives_the_commands_of_the_contract(chartspeak, tool, arguments, commands):
    assert (await chartspeak.call(tool, **arguments))["chart_commands"] == commands


async def test_bad_arguments_are_refused_with_the_reason_and_change_nothing(chartspeak):
    cases = [
        ("load_chart", {}, "symbol is missing"),
        ("load_chart", {"symbol": " "}, "symbol is empty"),
        ("load_chart", {"symbol": "NVDAA"}, "NVIDIA (NVDA)"),
        ("load_chart", {"symbol": "TSLA", "session_id": "other"}, "no argument called session_id"),
        ("mark_price_level", {"price": -5}, "greater than 0"),
        ("mark_price_level", {"price": "NaN"}, "finite"),
        ("mark_price_level", {"price": True}, "must be a number"),
        ("mark_price_level", {"price": 5, "label": "x" * 201}, "at most 200"),
        (
            "add_chart_indicator",
            {"indicator": "EMA", "period": 0},
            "period should be greater than or equal to 1",
        ),
        ("add_chart_indicator", {"indicator": "EMA", "period": 1e9}, "1000"),
        ("add_chart_indicator", {"indicator": "RSI", "period": 1}, "at least 2"),
        ("add_chart_indicator", {"indicator": "VWAP", "period": 9}, "VWAP has no period"),
        ("add_chart_indicator", {"indicator": "MACD", "fast": 30}, "shorter than its slow"),
        ("add_chart_indicator", {"indicator": "RSI", "color": "url(x)"}, "color"),
        ("remove_chart_indicator", {"indicator": "RSI"}, "no RSI to remove"),
        ("add_fibonacci_levels", {"high": 1, "low": 2}, "must be above the low"),
        (
            "draw_trendline",
            {"start_price": 1, "end_price": 2, "start_time": 5, "end_time": 5},
            "different times",
        ),
        ("draw_trendline", {"start_price": 1, "end_price": 2, "start_time": 1767225600000}, "start_time"),
        ("move_drawing", {"id": "d9", "price": 1}, "no drawing 'd9'"),
        ("compare_symbol", {"symbol": "AAPL"}, "own symbol"),
        ("set_chart_range", {"start": "1901-01-01", "end": "1901-06-01"}, "no bars then"),
        ("undo", {}, "nothing to undo"),
    ]
    for tool, arguments, reason in cases:
        assert reason in await chartspeak.refusal(tool, **arguments)


async def test_the_chart_state_has_the_shape_of_the_contract(chartspeak):
    await chartspeak.call("add_chart_indicator", indicator="RSI")
    await chartspeak.call("mark_support_resistance", price=280, type="support")
    await chartspeak.call(
        "draw_trendline", start_price=285.5, end_price=295, start_time=1767225600, end_time=1772323200
    )
    chart = await chartspeak.chart()
    assert chart["indicators"] == [{"id": "i1", "indicator": "RSI", "period": 14}]
    assert chart["drawings"] == [
        {"id": "d1", "type": "support", "price": 280.0, "label": None, "author": "user"},
        {"id": "d2", "type": "trendline", "points": POINTS, "label": None, "author": "user"},
    ]
    described = (await chartspeak.call("get_current_chart_state"))["result"]
    assert (described["symbol"], described["timeframe"], described["indicators"]) == ("AAPL", "1Y", ["RSI"])


async def test_loading_keeps_indicators_drops_comparisons_and_leaves_drawings_with_their_symbol(chartspeak):
    await chartspeak.call("add_chart_indicator", indicator="MACD")
    await chartspeak.call("compare_symbol", symbol="SPY")
    await chartspeak.call("mark_price_level", price=190)
    chart = (await chartspeak.call("load_chart", symbol="NVDA"))["chart_state"]
    assert (len(chart["indicators"]), chart["compare"], chart["drawings"]) == (1, [], [])
    assert (await chartspeak.call("load_chart", symbol="AAPL"))["chart_state"]["drawings"][0]["price"] == 190


async def test_each_limit_of_a_chart_is_named(chartspeak):
    for period in range(1, 21):
        await chartspeak.call("add_chart_indicator", indicator="SMA", period=period)
    assert "at most 20 indicators" in await chartspeak.refusal("add_chart_indicator", indicator="RSI")
    for symbol in ["MSFT", "NVDA", "AMD", "SPY", "QQQ", "KO", "F", "GM"]:
        await chartspeak.call("compare_symbol", symbol=symbol)
    assert "at most 8 comparisons" in await chartspeak.refusal("compare_symbol", symbol="META")
    session = await chartspeak.services.sessions.open("main")
    context = chartspeak.services.toolbox.context(session)
    await context.call("create_alert", price=1)
    context.apply(*context.staged.commands * 499)
    for price in range(1, 501):
        await context.call("mark_price_level", price=price)
    await context.commit()
    assert "at most 500 drawings" in await chartspeak.refusal("mark_price_level", price=1)
    assert "at most 500 alerts" in await chartspeak.refusal("create_alert", price=1)


async def test_the_newer_of_timeframe_and_interval_wins_and_the_reply_says_what_gave_way(chartspeak):
    await chartspeak.call("set_chart_interval", interval="1m", timeframe="1D")
    wider = await chartspeak.call("set_chart_timeframe", timeframe="5Y")
    assert wider["chart_commands"] == ["TIMEFRAME:5Y", "INTERVAL:auto"]
    assert "I changed the interval, because 1-minute bars only go back" in wider["text"]
    await chartspeak.call("set_chart_timeframe", timeframe="1D")
    coarser = await chartspeak.call("set_chart_interval", interval="1wk")
    assert coarser["text"].startswith("The chart spans five years in weekly bars.")
    assert coarser["text"].endswith("I changed the timeframe, because one day is too short for weekly bars.")


async def test_a_trendline_without_times_is_anchored_where_the_bars_traded(chartspeak):
    bars = (await chartspeak.http.get("/api/bars", params={"symbol": "AAPL"})).json()
    drawn = await chartspeak.call(
        "draw_trendline", start_price=bars["close"][20], end_price=bars["close"][200]
    )
    start, end = drawn["chart_state"]["drawings"][0]["points"]
    assert start["time"] < end["time"]
    for point in (start, end):
        row = bars["time"].index(point["time"])
        assert bars["low"][row] <= point["price"] <= bars["high"][row]
    untraded = (await chartspeak.call("draw_trendline", start_price=1, end_price=2))["chart_state"][
        "drawings"
    ][1]
    assert [point["time"] for point in untraded["points"]] == [bars["time"][0], bars["time"][-1]]


async def test_a_drawing_is_moved_labelled_and_erased_by_its_id(chartspeak):
    await chartspeak.call("add_fibonacci_levels", high=300, low=200)
    assert "give 2 points" in await chartspeak.refusal("move_drawing", id="d1", price=5)
    await chartspeak.call("label_drawing", id="d1", label="swing")
    moved = await chartspeak.call("move_drawing", id="d1", points=POINTS[::-1])
    assert moved["chart_commands"] == ["MOVE:d1"]
    assert moved["chart_state"]["drawings"] == [
        {"id": "d1", "type": "fibonacci", "points": POINTS, "label": "swing", "author": "user"}
    ]
    assert (await chartspeak.call("remove_drawing", id="d1"))["chart_commands"] == ["ERASE:d1"]


async def test_changing_an_indicator_keeps_its_id_and_what_was_not_named(chartspeak):
    await chartspeak.call("add_chart_indicator", indicator="SMA", period=50, color="red")
    changed = await chartspeak.call("change_chart_indicator", id="i1", indicator="EMA")
    assert changed["chart_commands"] == ["INDICATOR:SMA:OFF:50", "INDICATOR:EMA:ON:50"]
    assert changed["chart_state"]["indicators"] == [
        {"id": "i1", "indicator": "EMA", "period": 50, "color": "red"}
    ]


async def test_zooming_halves_and_doubles_the_bars_shown(chartspeak):
    count = len((await chartspeak.http.get("/api/bars", params={"symbol": "AAPL"})).json()["time"])
    assert (await chartspeak.call("zoom_chart", direction="in"))["text"] == f"Zoomed in to {count // 2} bars."
    assert (await chartspeak.call("zoom_chart", direction="out"))[
        "text"
    ] == f"Zoomed out to {count // 2 * 2} bars."
    assert (await chartspeak.call("zoom_chart", direction="reset"))["chart_state"]["span"] is None


async def test_a_reply_that_quotes_the_demo_says_that_it_is_simulated(chartspeak):
    quoted = await chartspeak.call("get_stock_price", symbol="SPY")
    assert quoted["result"].keys() >= {
        "symbol",
        "price",
        "previous_close",
        "change_percent",
        "as_of",
        "source",
    }
    assert f"{quoted['result']['price']:,.2f}" in quoted["text"]
    assert quoted["text"].endswith("These prices are simulated.")
    assert quoted["chart_state"]["symbol"] == "AAPL"


async def test_an_indicator_with_too_few_bars_has_a_null_value(chartspeak):
    read = await chartspeak.call("get_indicator_value", indicator="SMA", period=1000, interval="1mo")
    assert read["result"]["value"] is None
    assert "too few" in read["text"]


async def test_calls_that_race_are_each_told_their_own_id(chartspeak):
    answers = await asyncio.gather(*(chartspeak.call("mark_price_level", price=n) for n in range(1, 9)))
    prices = {drawing["id"]: drawing["price"] for drawing in (await chartspeak.chart())["drawings"]}
    assert [prices[answer["result"]["id"]] for answer in answers] == list(range(1, 9))


async def test_going_from_minutes_back_to_days_shows_more_than_a_handful_of_bars(chartspeak):
    await chartspeak.call("set_chart_interval", interval="5m")
    assert (await chartspeak.call("set_chart_interval", interval="1d"))["chart_state"]["timeframe"] == "1Y"
    both = await chartspeak.call("set_chart_interval", interval="1d", timeframe="5D")
    assert both["chart_state"]["timeframe"] == "5D"


async def test_dates_that_a_new_symbol_lacks_give_way_to_its_latest_bars(chartspeak):
    await chartspeak.call("set_chart_range", start="2005-01-01", end="2005-12-31")
    assert (await chartspeak.call("load_chart", symbol="MSFT"))["chart_state"]["span"]
    young = await chartspeak.call("load_chart", symbol="META")
    assert (young["chart_state"]["span"], "no bars on the dates" in young["text"]) == (None, True)
