"""Bars and the lines drawn over them."""

import pytest

EMA = {"id": "i1", "indicator": "EMA", "period": 200}


async def series(app, **request):
    response = await app.http.post("/api/series", json={"symbol": "AAPL", **request})
    assert response.status_code == 200, response.text
    return response.json()


@pytest.mark.parametrize(
    ("timeframe", "interval"), [("1D", "5m"), ("5D", "30m"), ("1Y", "1d"), ("MAX", "1wk")]
)
async def test_auto_suits_the_timeframe(chartspeak, timeframe, interval):
    bars = (
        await chartspeak.http.get(
            "/api/bars", params={"symbol": "AAPL", "interval": "", "timeframe": timeframe}
        )
    ).json()
    assert (bars["symbol"], bars["interval"], bars["source"]) == ("AAPL", interval, "demo")
    assert bars["time"] == sorted(set(bars["time"]))
    if timeframe in ("1D", "5D"):
        assert len({time // 86_400 for time in bars["time"]}) == int(timeframe[0])


async def test_a_long_average_is_the_same_on_every_span_and_in_the_reply(chartspeak):
    await chartspeak.call("load_chart", symbol="AAPL")
    month, years = [await series(chartspeak, timeframe=span, indicators=[EMA]) for span in ("1M", "5Y")]
    line = month["lines"]["i1"]["value"]
    assert None not in line
    assert line[:-1] == years["lines"]["i1"]["value"][-len(line) : -1]
    assert 15 < sum(time >= month["shown"]["start"] for time in month["time"]) < 24
    said = await chartspeak.call("get_indicator_value", indicator="EMA", period=200)
    intraday = await series(chartspeak, timeframe="1D", indicators=[EMA | {"interval": "1d"}])
    # Not to the last digit, as the demo may tick between the requests.
    assert [said["result"]["value"], intraday["lines"]["i1"]["value"][-1]] == pytest.approx(
        [line[-1]] * 2, rel=1e-4
    )


async def test_older_pages_join_on_without_a_gap(chartspeak):
    newest = await series(chartspeak)
    older = await series(chartspeak, before=newest["time"][0])
    whole = await series(chartspeak, reach=older["time"][1])
    assert newest["older"]
    assert older["time"] + newest["time"] == whole["time"]


async def test_comparisons_start_from_one_date_across_calendars(open_app, tmp_path):
    closes = {"AAPL": {2: 10, 3: 11, 4: 12, 5: 13, 8: 14}, "LATE": {4: 50, 6: 60, 7: 70}}
    for symbol, days in closes.items():
        rows = "".join(f"2024-01-0{day},{close},{close},{close},{close}\n" for day, close in days.items())
        (tmp_path / f"{symbol}.csv").write_text(f"Date,Open,High,Low,Close\n{rows}")
    drawn = await series(await open_app(data=str(tmp_path)), compare=["LATE", "MSFT"])
    late, missing = drawn["compare"]
    assert (drawn["base"]["price"], late["base"], late["close"]) == (12, 50, [None, None, 50, 50, 70])
    assert "no file for MSFT" in missing["problem"]


async def test_bars_that_end_before_the_quote_say_so(open_app, tmp_path):
    (tmp_path / "AAPL.csv").write_text("Date,Close\n2024-03-04,10\n2024-03-05,11\n")
    (tmp_path / "AAPL_5m.csv").write_text("Date,Close\n2024-01-02T15:00Z,8\n2024-01-02T15:05Z,9\n")
    app = await open_app(data=str(tmp_path))
    daily, intraday = [" ".join((await series(app, interval=each))["warnings"]) for each in ("1d", "5m")]
    assert "These bars end" not in daily
    assert "These bars end on Jan 2, 2024 at 10:05." in intraday
