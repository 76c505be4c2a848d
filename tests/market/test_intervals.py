"""Any interval can be made from bars that fit it, and no bar sees a later one."""

import pandas as pd
import pytest

from chartspeak.core.errors import Refused
from chartspeak.core.interval import Interval
from tests.market.stage import at, table_of
from tests.market.trading_days import daily, five_minutes, merged

FIVES = five_minutes(1, first="2023-11-01")
DAYS = daily(FIVES)
DAILY_SMA = {"id": "i1", "indicator": "SMA", "period": 3, "interval": "1d"}


@pytest.fixture
async def app(open_app, tmp_path):
    FIVES.to_csv(tmp_path / "AAPL_5m.csv")
    for symbol in ("AAPL", "MSFT"):
        DAYS.to_csv(tmp_path / f"{symbol}.csv")
    return await open_app(data=str(tmp_path))


async def series(app, **request):
    return (await app.http.post("/api/series", json={"symbol": "AAPL", **request})).json()


@pytest.mark.parametrize(
    ("written", "read"), [("60m", "1h"), ("90m", "90m"), ("48h", "2d"), ("1y", "12mo"), ("3m", "3m")]
)
def test_an_interval_has_one_spelling(written, read):
    assert Interval(written) == read


@pytest.mark.parametrize("written", ["0m", "1.5h", "d", "5 m", "1M", "9999y", ""])
def test_anything_else_is_refused(written):
    with pytest.raises(Refused):
        Interval(written)


@pytest.mark.parametrize("interval", ["10m", "45m", "2h", "2d", "3d", "2wk", "3mo"])
async def test_bars_equal_those_that_pandas_groups(app, interval):
    size, dates = Interval(interval).size, pd.to_datetime(DAYS.index)
    of_day = FIVES.groupby(FIVES.index.date).cumcount() * 300 // Interval(interval).seconds
    expected = {
        "d": lambda: merged(DAYS, [dates.year, DAYS.groupby(dates.year).cumcount() // size]),
        "wk": lambda: merged(DAYS, (dates - pd.Timestamp("1969-12-29")).days // 14),
        "mo": lambda: merged(DAYS, dates.to_period("Q")),
    }.get(Interval(interval).unit, lambda: merged(FIVES, [FIVES.index.date, of_day]))()
    built = [row[1:] for row in table_of(await app.services.market.live.bars("AAPL", interval))]
    # The file starts late in 2023, whose days are counted from its January.
    assert (
        built[-40 if interval.endswith("d") else 0 :]
        == list(map(tuple, expected.to_numpy()))[-40 if interval.endswith("d") else 0 :]
    )


@pytest.mark.parametrize(
    ("sentence", "interval"), [("10 minute", "10m"), ("2 hour candles", "2h"), ("2 day bars", "2d")]
)
async def test_any_interval_can_be_said(app, sentence, interval):
    chart = (await app.say(sentence))["chart_state"]
    assert chart["interval"] == (await series(app, **chart))["interval"] == interval


async def test_an_interval_that_the_bars_cannot_make_is_refused_wherever_it_is_named(app):
    assert "no 7-minute bars" in await app.refusal("set_chart_interval", interval="7m")
    await app.call("add_chart_indicator", indicator="EMA", interval="5m")
    chart = (await app.call("load_chart", symbol="MSFT"))["chart_state"]
    for tool in ("add_chart_indicator", "get_indicator_value", "create_alert"):
        assert "no 5-minute bars for MSFT" in await app.refusal(tool, indicator="SMA", interval="5m")
    drawn = await series(app, **chart)
    assert (set(drawn["lines"]["i1"]["value"]), "EMA 20 (5m) is not drawn" in drawn["warnings"][0]) == (
        {None},
        True,
    )


async def test_a_daily_line_changes_on_the_last_bar_of_each_day(app):
    drawn = await series(app, interval="5m", timeframe="5D", indicators=[DAILY_SMA])
    line, average = (
        dict(zip(drawn["time"], drawn["lines"]["i1"]["value"], strict=True)),
        DAYS.Close.rolling(3).mean(),
    )
    times = ["2024-07-11 09:30", "2024-07-11 15:50", "2024-07-11 15:55", "2024-07-12 15:55"]
    assert [line[at(time)] for time in times] == pytest.approx(average.iloc[[-3, -3, -2, -1]].tolist())


async def test_the_newest_bar_sees_the_day_so_far_though_the_daily_file_goes_on(app, tmp_path):
    so_far = FIVES[:"2024-07-10 11:00"]
    so_far.to_csv(tmp_path / "AAPL_5m.csv")
    drawn = await series(app, interval="5m", timeframe="1D", indicators=[DAILY_SMA])
    assert drawn["lines"]["i1"]["value"][-1] == pytest.approx(daily(so_far).Close[-3:].mean())


@pytest.mark.parametrize("before", [[], ["add the 50 SMA"]])
async def test_a_length_in_days_stays_in_days(app, before):
    for sentence in [*before, "add the 50 day", "weekly"]:
        chart = (await app.say(sentence))["chart_state"]
    (line,) = (await series(app, **chart))["lines"].values()
    assert line["value"][-1] == pytest.approx(DAYS.Close[-50:].mean())


async def test_one_old_day_comes_with_a_margin_and_pages_both_ways(app):
    span = {"start": at("2024-03-05 09:30"), "end": at("2024-03-05 15:55")}
    drawn = await series(app, interval="5m", span=span)
    assert (len(drawn["time"]), drawn["older"], drawn["newer"]) == (78 + 600, True, True)
    times = (FIVES.index.as_unit("s").astype(int)).tolist()
    later = await series(app, interval="5m", span=span, after=drawn["time"][-1])
    assert later["time"] == [time for time in times if time > drawn["time"][-1]][:1_000]
