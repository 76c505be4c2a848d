"""Questions about history, against pandas."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from tests.analysis.shapes import csv, stamp, walk
from tests.tools.desk import put, result, show

BARS = walk(7, 1_500)
CLOSE = pd.Series(BARS.close, pd.to_datetime(BARS.time, unit="s"))


@pytest.fixture
async def app(chartspeak):
    await show(chartspeak, BARS)
    return chartspeak


async def test_real_years_are_what_the_record_books_say(open_app, shared):
    app = await open_app(data=str(shared / "market"))
    for symbol, year, expected in (("TSLA", 2020, 743.44), ("^GSPC", 2008, -38.49)):
        answer = await result(
            app, "get_performance", symbol=symbol, start=f"{year}-01-01", end=f"{year}-12-31"
        )
        assert round(answer["changes"][0]["change_percent"], 2) == expected
        rows = (await result(app, "get_returns", symbol=symbol, by="year"))["rows"]
        assert {row["period"]: round(row["change_percent"], 2) for row in rows}[str(year)] == expected


async def test_a_period_counts_from_the_close_before_it(app):
    answer = await result(app, "get_performance", start="2020-01-01", end="2022-12-31", amount=10_000)
    closes = CLOSE["2019-12-31":"2022-12-31"]
    growth, falls = closes.iloc[-1] / closes.iloc[0], closes / closes.cummax() - 1
    peak = closes[: falls.idxmin()].idxmax()
    back = closes[falls.idxmin() :][lambda later: later >= closes[peak]]
    (record,) = answer["changes"]
    assert record.pop("drawdown") == pytest.approx(
        {
            "percent": 100 * falls.min(),
            "peak": peak.timestamp(),
            "trough": falls.idxmin().timestamp(),
            "recovered": back.index[0].timestamp() if len(back) else None,
        }
    )
    assert record == pytest.approx(
        {
            "symbol": "TEST",
            "start": stamp("2019-12-31"),
            "end": stamp("2022-12-30"),
            "change_percent": 100 * (growth - 1),
            "annual_percent": 100 * (growth ** (365.25 / 1_095) - 1),
            "volatility_percent": 100 * closes.pct_change().std() * 252**0.5,
            "worth": 10_000 * growth,
        }
    )
    assert "No dividends are added." in answer["text"]


async def test_a_drawdown_is_on_daily_closes_whatever_the_chart_shows(app):
    await app.call("set_chart_timeframe", timeframe="MAX")
    for arguments, closes in (({}, CLOSE["2018-10-19":]), ({"timeframe": "MAX"}, CLOSE)):
        fall = (await result(app, "get_performance", **arguments))["changes"][0]["drawdown"]
        assert fall["percent"] == pytest.approx(100 * (closes / closes.cummax() - 1).min())


async def test_what_the_prices_do_not_cover_is_said(app):
    await put(app, "YOUNG", walk(8, 100))
    answer = await result(app, "get_performance", symbols=["TEST", "YOUNG"], start="2020-01-01")
    assert "YOUNG's prices start on Feb 26, 2024, so it is counted from then." in answer["text"]
    for tool, arguments in (
        ("get_performance", {}),
        ("get_extremes", {}),
        ("get_returns", {"by": "day"}),
        ("study_event", {"formula": "up"}),
        ("backtest", {"entry": "up"}),
    ):
        assert "They run from Oct 15, 2018" in await app.refusal(
            tool, start="1990-01-01", end="1990-12-31", **arguments
        )
    assert "never held" in (await app.call("study_event", formula="close < 0"))["text"]
    assert "no trades" in (await app.call("backtest", entry="close < 0"))["text"]


async def test_dividends_count_when_asked_for_and_known(app):
    asked = {"start": "2020-01-01", "dividends": True}
    assert "no record of them" in (await app.call("get_performance", **asked))["text"]
    adjusted = CLOSE * np.cumprod(np.where(np.arange(len(CLOSE)) % 63, 1, 1.005))
    frame = pd.DataFrame(
        {"Open": CLOSE, "High": CLOSE, "Low": CLOSE, "Close": CLOSE, "Adj Close": (adjusted / 1.2).round(6)}
    )
    await put(app, "TEST", frame.to_csv(index_label="Date").encode())
    with_them, without = [
        (await result(app, "get_performance", **asked | {"dividends": on}))["changes"][0]
        for on in (True, False)
    ]
    assert with_them["change_percent"] == pytest.approx(
        100 * (adjusted.iloc[-1] / adjusted["2019-12-31"] - 1), abs=1e-3
    )
    assert without["change_percent"] == pytest.approx(100 * (CLOSE.iloc[-1] / CLOSE["2019-12-31"] - 1))


async def test_unit_errors_never_count(app):
    factor = np.where(np.arange(len(BARS)) == 700, 0.01, 1)
    await put(
        app,
        "SLIP",
        replace(BARS, **{name: getattr(BARS, name) * factor for name in ("open", "high", "low", "close")}),
    )
    assert (await result(app, "get_performance", symbol="SLIP", timeframe="MAX"))["changes"][0]["drawdown"][
        "percent"
    ] > -90
    assert (await result(app, "get_returns", symbol="SLIP", by="day"))["worst"]["change_percent"] > -50
    assert (await result(app, "get_extremes", symbol="SLIP", start="2019-01-01"))["low"]["price"] > 10
    assert (await result(app, "study_event", symbol="SLIP", formula="roc(1) < -50"))["count"] == 0
    assert (await result(app, "backtest", symbol="SLIP", entry="up", stop_percent=95))["count"] == 1


async def test_extremes_between_dates_are_marked(app):
    answer = await app.call("get_extremes", start="2021-03-01", end="2021-03-31", which="low")
    lows = pd.Series(BARS.low, CLOSE.index)["2021-03"]
    assert answer["result"]["low"] == {"time": lows.idxmin().timestamp(), "price": lows.min()}
    assert answer["chart_state"]["highlight"]["marks"][0]["times"] == [lows.idxmin().timestamp()]
    assert (await app.call("mark_extremes", start="2021-03-01", end="2021-03-31", which="low"))[
        "chart_commands"
    ] == [f"LEVEL:{lows.min():.2f}"]


@pytest.mark.parametrize(
    ("by", "frequency", "form"),
    [("day", "D", "%Y-%m-%d"), ("week", "W", "%Y-%m-%d"), ("month", "M", "%Y-%m"), ("year", "Y", "%Y")],
)
async def test_returns_by_the_calendar(app, by, frequency, form):
    changes = 100 * CLOSE.groupby(CLOSE.index.to_period(frequency)).last().pct_change().dropna()
    answer = await result(app, "get_returns", by=by)
    assert {row["period"]: row["change_percent"] for row in answer["rows"]} == pytest.approx(
        dict(zip(changes.index.start_time.strftime(form), changes, strict=True))
    )
    assert answer["worst"]["change_percent"] == pytest.approx(changes.min())
    assert ["partial" in row for row in answer["rows"][-2:]] == [False, by in ("month", "year")]


async def test_only_whole_months_are_pooled(app):
    months = 100 * CLOSE.groupby(CLOSE.index.to_period("M")).last().pct_change()["2019-02":"2024-06"]
    answer = await result(app, "get_returns", by="month_of_year", start="2019-01-15", focus=9)
    for row, (number, group) in zip(answer["rows"], months.groupby(months.index.month), strict=True):
        expected = {
            "count": len(group),
            "mean_percent": group.mean(),
            "median_percent": group.median(),
            "up_percent": 100 * (group > 0).mean(),
        }
        assert row == pytest.approx({"period": number, **expected})
    assert answer["text"].startswith("TEST's Septembers were")
    assert "could well be chance" in answer["text"]


async def test_a_study_spaces_its_events_and_gives_the_base_rate(app):
    answer = await result(app, "study_event", formula="close < sma(50)", horizon=10, end="2023-12-31")
    later, average = 100 * (CLOSE.shift(-10) / CLOSE - 1), CLOSE.rolling(50).mean()
    taken = []
    for row in np.flatnonzero((average > CLOSE)[:"2023-12-31"]):
        taken += [row] if not taken or row - taken[-1] >= 10 else []
    assert [event["time"] for event in answer["events"]] == BARS.time[taken].tolist()
    for ours, theirs in (
        (answer, later.iloc[taken]),
        (answer["base"], later[average.notna()][:"2023-12-31"]),
    ):
        figures = [ours[name] for name in ("count", "mean_percent", "median_percent", "up_percent")]
        assert figures == pytest.approx(
            [len(theirs), theirs.mean(), theirs.median(), 100 * (theirs > 0).mean()]
        )
    assert answer["path"]["median"][3] == pytest.approx(
        (100 * (CLOSE.shift(-3) / CLOSE - 1)).iloc[taken].median()
    )
    assert answer["text"].startswith("No different from any other day")


async def test_one_symbol_many_times_over_is_no_more_evidence(open_app, tmp_path):
    for copy in range(30):
        (tmp_path / f"S{copy}.csv").write_bytes(csv(BARS))
    app = await open_app(data=str(tmp_path))
    one, all_of_them = [
        await result(app, "study_event", formula="breakout", **where)
        for where in ({"symbol": "S1"}, {"list": "all"})
    ]
    assert (all_of_them["count"], all_of_them["occasions"], all_of_them["verdict"]) == (
        30 * one["count"],
        one["occasions"],
        "no_difference",
    )
    assert "flatters the past" in all_of_them["text"]


async def test_a_backtests_totals_follow_from_its_trades(app):
    answer = await result(
        app, "backtest", entry="breakout", exit="breakdown", start="2020-01-01", cost_percent=0.1
    )
    growth = np.prod(
        [trade["exit_price"] * 0.999 / (trade["entry_price"] * 1.001) for trade in answer["trades"]]
    )
    assert answer["change_percent"] == pytest.approx(100 * (growth - 1))
    assert np.prod([1 + half["change_percent"] / 100 for half in answer["halves"]]) == pytest.approx(growth)
    assert answer["hold_percent"] == pytest.approx(100 * (CLOSE.iloc[-1] / CLOSE["2019-12-31"] - 1))
    assert answer["trades"][0]["entry_time"] > stamp("2020-01-02")


async def test_a_curve_is_the_growth_of_the_closes_and_passes_through_the_drawdown(app):
    await put(app, "OTHER", walk(8, 1_500))
    answer = await result(app, "get_performance", symbols=["OTHER", "TEST"], start="2020-01-01")
    assert [answer["symbol"], *(each["symbol"] for each in answer["curves"])] == ["OTHER", "OTHER", "TEST"]
    curve, closes = answer["curves"][1], CLOSE["2019-12-31":]
    growth = closes / closes.iloc[0]
    assert curve["growth"] == pytest.approx(list(growth[pd.to_datetime(curve["time"], unit="s")]), rel=1e-5)
    drawn = pd.Series(curve["growth"])
    assert (drawn.iloc[-1], (drawn / drawn.cummax()).min()) == pytest.approx(
        (growth.iloc[-1], (growth / growth.cummax()).min()), rel=1e-4
    )


async def test_evidence_is_shaded_on_its_own_bars_with_room_around_it_even_beside_a_comparison(app):
    await put(app, "OTHER", walk(8, 1_500))
    await app.call("compare_symbol", symbol="OTHER")
    month = {"start": stamp("2020-02-01"), "end": stamp("2020-02-29")}
    shown = await app.call("show_evidence", symbol="TEST", interval="1d", shadings=[month], **month)
    (shading,), span = shown["chart_state"]["highlight"]["shadings"], shown["chart_state"]["span"]
    assert (shading["start"], shading["end"]) == (stamp("2020-02-03"), stamp("2020-02-28"))
    assert (span["start"], span["end"]) == (stamp("2020-01-20"), stamp("2020-03-13"))


async def test_short_evidence_across_a_night_is_shown_on_its_own_bars(chartspeak):
    await chartspeak.call("set_chart_interval", interval="30m", timeframe="1M")
    asked = {"formula": "weekday == 1 and weekday[1] != 1", "interval": "5m"}
    monday = (await result(chartspeak, "find_bars", **asked))["times"][-1]
    shown = await chartspeak.call("show_evidence", symbol="AAPL", interval="5m", start=monday, end=monday)
    assert shown["chart_state"]["interval"] == "5m"


async def test_a_rival_is_counted_only_to_the_date_that_the_reply_names(app):
    await put(app, "SHORT", BARS[:-100])
    answer = await result(app, "get_performance", symbols=["SHORT", BARS.symbol], start="2020-01-01")
    expected = 100 * (CLOSE.iloc[-101] / CLOSE["2019-12-31"] - 1)
    assert [each["change_percent"] for each in answer["changes"]] == pytest.approx([expected] * 2)


async def test_a_sum_in_another_currency_is_not_said_to_be_converted(chartspeak):
    replies = [
        await chartspeak.say(f"what would {each} in SPY in 2020 be worth") for each in ("£500", "$500")
    ]
    assert ["exchange rate are not counted" in reply["text"] for reply in replies] == [True, False]


async def test_a_lists_dates_are_not_those_of_a_member_whose_prices_have_stopped(app):
    await put(app, "STOPPED", BARS[:-400])
    await put(app, "TWIN", BARS)
    answer = await result(app, "get_performance", symbols=["STOPPED", BARS.symbol, "TWIN"], timeframe="YTD")
    assert (answer["until"], [each["symbol"] for each in answer["failed"]]) == (BARS.time[-1], ["STOPPED"])


async def test_a_study_shows_the_bar_that_is_still_forming(chartspeak):
    await chartspeak.call("load_chart", symbol="BTC-USD")
    newest = (await result(chartspeak, "get_value", formula="close"))["time"]
    reply = await chartspeak.say("what happens after RSI drops under 30?")
    assert reply["chart_state"]["span"]["end"] >= newest


async def test_the_way_back_has_the_dates_of_the_bars_that_were_shown(app):
    await app.call("set_chart_range", start="1990-01-01", end="2100-01-01")
    start, end = BARS.time[[100, 200]].tolist()
    moved = await app.call("show_evidence", symbol="TEST", interval="1d", start=start, end=end)
    span = moved["chart_state"]["highlight"]["came_from"]["span"]
    assert span == {"start": BARS.time[0], "end": BARS.time[-1]}


async def test_a_days_high_is_timed_and_marked_on_an_intraday_chart(chartspeak):
    await chartspeak.say("ES on the 5 minute")
    answer = await result(chartspeak, "get_extremes", period="yesterday", which="high")
    bars = (await chartspeak.http.get("/api/bars?symbol=ES=F&interval=5m")).json()
    (time,) = (await chartspeak.chart())["highlight"]["marks"][0]["times"]
    assert bars["high"][bars["time"].index(time)] == pytest.approx(answer["high"]["price"], abs=0.01)
    assert f"at {pd.Timestamp(time, unit='s', tz=bars['timezone']):%H:%M}" in answer["text"]


async def test_yesterdays_lines_are_those_of_the_file_on_the_chart(open_app, tmp_path):
    times = [f"2024-01-0{day} {hour}:00:00-05:00" for day in (3, 4) for hour in range(10, 16)]
    (tmp_path / "SPY_1h.csv").write_text(
        "\n".join(["Date,Open,High,Low,Close", *(f"{t},100,102,99,101" for t in times)])
    )
    days = [f"2024-01-0{day},99,101,98,100" for day in (2, 3, 4)]  # Adjusted for a later dividend.
    (tmp_path / "SPY.csv").write_text("\n".join(["Date,Open,High,Low,Close", *days]))
    app = await open_app(data=str(tmp_path))
    await app.say("SPY hourly")
    assert (await result(app, "get_extremes", period="yesterday", which="high"))["high"]["price"] == 102
