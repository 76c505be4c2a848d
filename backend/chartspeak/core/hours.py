"""When a market trades.

A *day* here is a whole number: days since 1970-01-01, on the exchange's calendar.
"""

from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from chartspeak.core.calendars import EVERY_DAY, WEEKDAYS, calendar_named
from chartspeak.core.times import DAY_S, Times, date_of, day_number, moment

FRIDAY, SATURDAY, SUNDAY = 4, 5, 6
_SUNDAY_TO_THURSDAY = ("XSAU", "XTAE")
"""Tel Aviv's week was so until 2026."""
_LONGEST_CLOSURE_DAYS = 400

Days = TypeVar("Days", int, Times)


@dataclass(frozen=True)
class Hours:
    """The regular session. Times are seconds from the trading day's local midnight."""

    timezone: str
    open_s: int
    """Negative where the day begins the evening before."""
    close_s: int
    calendar: str = WEEKDAYS
    """As exchange_calendars names it."""
    lunch_s: tuple[int, int] = (0, 0)
    friday_close_s: int | None = None
    early_closes: bool = True
    known: bool = True
    """False where the session is only a stand-in: the whole of each day."""
    opens_on_sunday_evening: bool = False
    as_written: bool = False
    """The session is on the clock of a file that names no zone, so its times are not true moments."""

    @property
    def every_day(self) -> bool:
        return self.calendar == EVERY_DAY

    def trades_on(self, days: Times) -> NDArray[np.bool_]:
        calendar = calendar_named(self.calendar)
        trades: NDArray[np.bool_] = calendar.week[weekday(days)] != np.isin(days, calendar.exceptions)
        return trades

    def trading_day(self, days: Days) -> Days:
        """The trading day that prices of each date belong to."""
        if not self.opens_on_sunday_evening:
            return days
        moved: Days = days + (weekday(days) == SUNDAY) - (weekday(days) == SATURDAY)
        return moved

    def monday_of(self, days: Days) -> Days:
        """Which week each day is in. A Sunday opens the next, unless the market never shuts."""
        if self.opens_on_sunday_evening or self.calendar in _SUNDAY_TO_THURSDAY:
            days = days + (weekday(days) == SUNDAY)
        return days - weekday(days)

    def midnight(self, day: int) -> int:
        """What `open_s` and `close_s` count from: the offset at noon, since clocks change at night."""
        return day * DAY_S - utc_offset_s(day * DAY_S + DAY_S // 2, self.timezone)

    def day_at(self, at: float) -> int:
        """The trading day that a moment belongs to."""
        return self.trading_day(int(at + utc_offset_s(at, self.timezone) - min(self.open_s, 0)) // DAY_S)

    def closes_at(self, day: int) -> int:
        close_s = self.close_s
        if self.early_closes:
            usual_s = self.friday_close_s if self.friday_close_s and weekday(day) == FRIDAY else close_s
            close_s = min(usual_s, calendar_named(self.calendar).early_closes.get(day, usual_s))
        return self.midnight(day) + close_s

    def closes_on(self, days: Times) -> Times:
        """`closes_at` for many days at once."""
        first_day, closes = _closes(self, *years_of(days))
        return closes[days - first_day]

    def trading_days(self, first_year: int, last_year: int) -> Times:
        return _trading_days(self, first_year, last_year)

    def is_open(self, at: float) -> bool:
        return any(start <= at < end for start, end in self.trading_periods_on(self.day_at(at)))

    def next_open(self, at: float) -> int:
        days = range(today := self.day_at(at), today + _LONGEST_CLOSURE_DAYS)
        return next(start for day in days for start, _ in self.trading_periods_on(day) if start > at)

    def last_day_begun(self, at: float) -> int:
        """The trading day that is running, or else the last that ran."""
        days = range(today := self.day_at(at), today - _LONGEST_CLOSURE_DAYS, -1)
        return next(day for day in days for start, _ in self.trading_periods_on(day) if start <= at)

    def trading_periods_on(self, day: int) -> tuple[tuple[int, int], ...]:
        """When the day's trading starts and ends: never, once, or twice around lunch."""
        return _spells(self, day)


@lru_cache(maxsize=1_024)
def _spells(hours: Hours, day: int) -> tuple[tuple[int, int], ...]:
    if not hours.trades_on(np.array([day]))[0]:
        return ()
    midnight = hours.midnight(day)
    start, end = midnight + hours.open_s, hours.closes_at(day)
    out, back = hours.lunch_s
    if out and midnight + back < end:
        return (start, midnight + out), (midnight + back, end)
    return ((start, end),)


def years_of(days: Times) -> tuple[int, int]:
    """The first and the last year that the days fall in."""
    return date_of(int(days.min())).year, date_of(int(days.max())).year


def _days_of(first_year: int, last_year: int) -> Times:
    return np.arange(day_number(date(first_year, 1, 1)), day_number(date(last_year + 1, 1, 1)))


@lru_cache(maxsize=256)
def _trading_days(hours: Hours, first_year: int, last_year: int) -> Times:
    days = _days_of(first_year, last_year)
    return days[hours.trades_on(days)]


@lru_cache(maxsize=256)
def _closes(hours: Hours, first_year: int, last_year: int) -> tuple[int, Times]:
    years = [_closes_in(hours, year) for year in range(first_year, last_year + 1)]
    return day_number(date(first_year, 1, 1)), np.concatenate(years)


@lru_cache(maxsize=4_096)
def _closes_in(hours: Hours, year: int) -> Times:
    return np.array([hours.closes_at(day) for day in _days_of(year, year).tolist()])


def weekday(days: Days) -> Days:
    """Monday is 0."""
    return (days + 3) % 7


def utc_offset_s(at: float, timezone: str) -> int:
    offset = moment(at, timezone).utcoffset()
    return int(offset.total_seconds()) if offset else 0


def local_times(times: Times, timezone: str) -> Times:
    """The same moments as seconds on the zone's wall clock, with two look-ups a day and not one a bar."""
    if timezone == "UTC":
        return times
    days, day_of = np.unique(times // DAY_S, return_inverse=True)
    ends = [[utc_offset_s(edge * DAY_S, timezone) for edge in (day, day + 1)] for day in days.tolist()]
    first, last = np.array(ends, dtype=np.int64).reshape(-1, 2).T
    offsets = first[day_of]
    changing = (first != last)[day_of]
    offsets[changing] = [utc_offset_s(at, timezone) for at in times[changing].tolist()]
    return times + offsets
