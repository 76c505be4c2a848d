import pytest

from tests.analysis.shapes import path, stamp
from tests.tools.desk import put, result, show

# Monday 2024-05-27 was a holiday in New York.
HIGHS = {"2024-05-22": 131, "2024-05-23": 132, "2024-05-24": 125, "2024-05-28": 140}
HEADER = "Date,Open,High,Low,Close,Volume\n"
DAILY = HEADER + "".join(f"{day},100,{high},99,100,1000\n" for day, high in HIGHS.items())
FIVE_MINUTE = HEADER + "".join(
    f"{day}T{minute // 60:02}:{minute % 60:02}:00-04:00,100,{high if minute == 660 else 101},99,100,10\n"
    for day, high in HIGHS.items()
    for minute in range(570, 960, 5)
)
ZIGZAG = path(130, 100, 140, 110, 150, 120, 135, leg=21)  # lows on Feb 16, Apr 16 and Jun 13, 2024


@pytest.mark.parametrize("files", [(DAILY, FIVE_MINUTE), (FIVE_MINUTE,), (DAILY,)], ids=["both", "5m", "1d"])
async def test_yesterdays_high_on_the_tuesday_after_a_holiday_is_fridays_on_any_interval(chartspeak, files):
    for file in files:
        await put(chartspeak, "TEST", file.encode())
    await chartspeak.call("load_chart", symbol="TEST")
    for interval in ("5m", "15m", "1h", "4h", "1d", "1wk", "1mo")[0 if FIVE_MINUTE in files else 4 :]:
        await chartspeak.call("set_chart_interval", interval=interval)
        answer = await chartspeak.call("mark_extremes", period="yesterday", which="high")
        assert [line["price"] for line in answer["chart_state"]["drawings"]] == [125]
        assert "Friday, May 24, 2024, the high was 125.00" in answer["text"]


async def test_an_intraday_chart_that_ends_before_the_daily_file_keeps_its_own_yesterday(chartspeak):
    await put(chartspeak, "TEST", (DAILY + "2024-05-29,100,150,99,100,1\n").encode())
    await show(chartspeak, FIVE_MINUTE.encode())
    await chartspeak.call("set_chart_interval", interval="5m")
    assert (await result(chartspeak, "get_extremes", period="yesterday"))["high"]["price"] == 125


async def test_an_extreme_of_a_short_history_says_where_the_history_starts(chartspeak):
    await put(chartspeak, "TEST", ZIGZAG)
    answer = await chartspeak.call("get_extremes", period="52_weeks", which="high", symbol="TEST")
    assert answer["text"] == (
        "For TEST, the 52-week high is 150.50 on May 15, 2024. The prices that I have start on Jan 18, 2024."
    )
    assert answer["chart_commands"] == []


@pytest.mark.parametrize(
    ("arguments", "command"),
    [
        ({"start_month": 2, "end_month": 6}, "TRENDLINE:99.50:119.50"),
        ({}, "TRENDLINE:109.50:119.50"),
        ({"start_month": 2}, "TRENDLINE:99.50:119.50"),
        ({"end_kind": "high"}, "TRENDLINE:99.50:150.50"),
    ],
)
async def test_named_swings_are_joined_once(chartspeak, arguments, command):
    await show(chartspeak, ZIGZAG)
    for _ in range(2):
        answer = await chartspeak.call(
            "connect_swings", **{"start_kind": "low", "end_kind": "low", **arguments}
        )
    assert answer["chart_commands"] == ["ERASE:d1", command]


async def test_a_days_extreme_is_anchored_at_its_minute_on_an_intraday_chart(chartspeak):
    await put(
        chartspeak, "TEST", (HEADER + "2024-04-30,100,120,99,100,1\n" + DAILY.removeprefix(HEADER)).encode()
    )
    await show(chartspeak, FIVE_MINUTE.encode())
    await chartspeak.call("set_chart_interval", interval="5m")
    line = await result(
        chartspeak, "connect_swings", start_kind="high", end_kind="high", start_month=4, end_month=5
    )
    assert line["points"][1] == {"time": stamp("2024-05-28T15:00"), "price": 140}


async def test_the_last_swing_is_retraced_from_its_end(chartspeak):
    await show(chartspeak, path(130, 100, 200, 180, leg=21, spread=0))
    answer = await chartspeak.call("fib_last_swing")
    assert answer["chart_commands"] == ["FIBONACCI:200.00:100.00"]
    assert answer["text"].endswith("38.2% at 161.80, 50% at 150.00 and 61.8% at 138.20.")
