from datetime import datetime
from zoneinfo import ZoneInfo

import numpy as np
import pytest

from chartspeak.core.hours import local_times
from chartspeak.core.interval import Interval
from chartspeak.market.instruments import instrument_of
from chartspeak.market.resample import resample, session_days
from tests.market.stage import NEW_YORK, at, bars_of, clock_times, day, rows, table_of


@pytest.mark.parametrize(
    ("symbol", "local", "is_open"),
    [
        ("AAPL", "2026-06-10 09:29:59", False),
        ("AAPL", "2026-06-10 09:30", True),
        ("BRK-B", "2026-01-07 15:59", True),
        ("^GSPC", "2026-01-07 16:00", False),
        ("AAPL", "2026-06-13 12:00", False),
        ("AAPL", "2026-04-03 12:00", False),  # Good Friday
        ("AAPL", "2026-07-03 12:00", False),  # The Fourth is a Saturday.
        ("AAPL", "2021-12-31 12:00", True),  # New Year's Day was a Saturday.
        ("AAPL", "2026-11-27 12:59", True),
        ("AAPL", "2026-11-27 13:00", False),
        ("BTC-USD", "2026-12-25 03:00", True),
        ("EURUSD=X", "2026-06-10 03:00", True),
        ("EURUSD=X", "2026-06-12 22:30", False),
        ("GC=F", "2026-06-14 18:00", True),
        ("GC=F", "2026-06-10 17:30", False),
        ("GC=F", "2026-06-12 19:00", False),
        ("7203.T", "2026-06-10 12:00", False),
        ("7203.T", "2026-12-25 13:00", True),
        ("RELIANCE.NS", "2026-06-10 09:15", True),
        ("HSBA.L", "2026-04-06 10:00", False),
    ],
)
def test_a_market_is_open_in_its_regular_session_alone(symbol, local, is_open):
    hours = instrument_of(symbol, "yahoo").hours
    assert hours.is_open(at(local, hours.timezone)) == is_open


def test_the_next_open_skips_holidays_and_weekends():
    assert instrument_of("AAPL", "yahoo").hours.next_open(at("2026-12-24 14:00")) == at("2026-12-28 09:30")


@pytest.mark.parametrize("zone", [NEW_YORK, "Australia/Sydney", "Asia/Kolkata"])
def test_wall_clock_times_are_exact_across_clock_changes(zone):
    times = np.arange(day("2026-03-01"), day("2026-04-10"), 1_700)
    offsets = [
        datetime.fromtimestamp(time, ZoneInfo(zone)).utcoffset().total_seconds() for time in times.tolist()
    ]
    assert (local_times(times, zone) - times).tolist() == offsets


@pytest.mark.parametrize(
    ("symbol", "zone", "opening", "starts"),
    [
        ("AAPL", NEW_YORK, "09:30", ["09:30", "13:30"]),
        ("RELIANCE.NS", "Asia/Kolkata", "09:15", ["09:15", "13:15"]),
        ("MINE", "Asia/Kolkata", "09:15", ["09:15", "13:15"]),
        ("AAPL", NEW_YORK, "09:00", ["09:00", "13:00"]),
        ("GC=F", NEW_YORK, "18:00", ["18:00", "22:00"]),
    ],
)
def test_four_hour_bars_start_at_the_open_on_both_sides_of_a_clock_change(symbol, zone, opening, starts):
    hourly = [
        row for date in ("03-05", "03-09") for row in rows(at(f"2026-{date} {opening}", zone), 3_600, [9] * 7)
    ]
    assert clock_times(resample(bars_of(hourly, "1h", symbol, zone), Interval("4h"))) == starts * 2


def test_an_extra_bar_at_the_close_does_not_shift_longer_ones():
    hourly = rows(at("2026-06-10 09:30"), 3_600, [9] * 7) + rows(at("2026-06-10 16:00"), 0, [9])
    assert clock_times(resample(bars_of(hourly, "1h"), Interval("4h"))) == ["09:30", "13:30"]


def test_bars_missing_at_the_open_do_not_shift_longer_ones():
    late = bars_of(rows(at("2026-06-10 09:40"), 300, [10, 12, 11, 13]), "5m")
    assert table_of(resample(late, Interval("15m"))) == [
        (at("2026-06-10 09:30"), 9, 10.5, 8.5, 10, 100),
        (at("2026-06-10 09:45"), 11, 13.5, 9.5, 13, 300),
    ]


def test_weeks_start_on_monday_months_on_the_first_and_slips_follow():
    daily = bars_of(rows(day("2026-05-28"), 86_400, [600, 601, 602, 603, 604, 6.05, 606]), "1d")
    weekly = resample(daily, Interval("1wk"))
    assert weekly.time.tolist() == [day("2026-05-25"), day("2026-06-01")]
    assert weekly.unit_errors == (day("2026-06-01"),)
    assert resample(daily, Interval("1mo")).time.tolist() == [day("2026-05-01"), day("2026-06-01")]


def test_a_futures_evening_belongs_to_the_next_day():
    sunday_night = bars_of(rows(at("2026-06-14 22:00"), 3_600, [9] * 4), "1h", "GC=F")
    assert set(session_days(sunday_night) * 86_400) == {day("2026-06-15")}


def test_no_bar_is_lost_or_repeated_on_the_night_that_clocks_go_back():
    night = bars_of(rows(at("2026-10-31 22:00"), 300, [9] * 96), "5m", "BTC-USD", NEW_YORK)
    for interval in ("15m", "1h", "4h"):
        longer = resample(night, Interval(interval))
        assert (np.diff(longer.time) > 0).all()
        assert longer.volume.sum() == night.volume.sum()
    assert len(resample(night, Interval("15m"))) == 32
