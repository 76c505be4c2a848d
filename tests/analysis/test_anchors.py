from datetime import date

import pytest

from chartspeak.analysis.anchors import Anchor, dated_ends, last_swing, period_bars, todays_date, trading_date
from chartspeak.core.errors import Refused
from chartspeak.core.interval import Interval
from chartspeak.core.times import moment
from chartspeak.market.resample import resample
from tests.analysis.shapes import path, stamp, walk

BARS = walk(3, 700)  # to Friday 2024-07-12


def month_of(point):
    return f"{moment(point.time):%Y-%m}"


@pytest.mark.parametrize(
    ("period", "first", "last"),
    [
        ("today", "2024-07-12", "2024-07-12"),
        ("yesterday", "2024-07-11", "2024-07-11"),
        ("last_week", "2024-07-01", "2024-07-05"),
        ("last_month", "2024-06-03", "2024-06-28"),
        ("52_weeks", "2023-07-14", "2024-07-12"),
        ("ytd", "2024-01-01", "2024-07-12"),
        ("all_time", "2021-11-08", "2024-07-12"),
    ],
)
def test_periods_follow_the_calendar(period, first, last):
    bars = period_bars(BARS, period, date(2024, 7, 12))
    assert (str(trading_date(bars, 0)), str(trading_date(bars, -1))) == (first, last)


@pytest.mark.parametrize(
    ("now", "yesterday"),
    [
        ("2024-07-12T15:00", "2024-07-11"),
        ("2024-07-13T15:00", "2024-07-12"),
        ("2024-07-16T08:00", "2024-07-12"),  # before Tuesday's first bar, Monday having been a holiday
        ("2025-01-01T00:00", "2024-07-11"),  # an old file is read as of its own last day
    ],
)
def test_yesterday_is_the_last_day_that_traded_before_today(now, yesterday):
    bars = period_bars(BARS, "yesterday", todays_date(BARS, stamp(now)))
    assert bars.time.tolist() == [stamp(yesterday)]


def test_weekly_bars_cannot_tell_yesterday():
    with pytest.raises(Refused, match="too long to tell yesterday"):
        period_bars(resample(BARS, Interval("1wk")), "yesterday", date(2024, 7, 12))


@pytest.mark.parametrize(
    ("start", "end", "months"),
    [
        (Anchor("low", 4), Anchor("low", 6), ("2024-04", "2024-06")),
        (Anchor("high", 11), Anchor("high", 2), ("2023-11", "2024-02")),
        (Anchor("low", 4), Anchor("low", 9), ("2023-04", "2023-09")),
        (Anchor("low", 6), Anchor("low", 6), ("2023-06", "2024-06")),
        (Anchor("low", 4, 2022), Anchor("high", 6), ("2022-04", "2022-06")),
        (Anchor("low", 4), Anchor("high", 6, 2022), ("2022-04", "2022-06")),
        (Anchor("low", 4, 2024), Anchor("high", 6, 2022), ("2024-04", "2022-06")),
    ],
)
def test_a_month_with_no_year_is_the_latest_that_fits(start, end, months):
    ends = dated_ends(BARS, start, end)
    assert tuple(map(month_of, ends)) == months
    for anchor, point in zip((start, end), ends, strict=True):
        month = BARS[BARS.time.astype("datetime64[s]").astype("datetime64[M]").astype(str) == month_of(point)]
        assert point.price == (month.high.max() if anchor.kind == "high" else month.low.min())


def test_a_month_outside_the_history_is_refused():
    with pytest.raises(Refused, match="no bars in April 2019"):
        dated_ends(BARS, Anchor("low", 4, 2019), Anchor("low", 6, 2024))


@pytest.mark.parametrize(
    ("turns", "swing"),
    [
        ((120, 100, 110, 90, 140), (89.5, 140.5)),
        ((120, 100, 110, 90, 140, 120), (89.5, 140.5)),
        ((120, 100, 110, 90, 140, 80), (140.5, 79.5)),
    ],
)
def test_the_last_swing_is_the_move_and_not_its_pullback(turns, swing):
    assert tuple(point.price for point in last_swing(path(*turns, leg=20))) == swing
