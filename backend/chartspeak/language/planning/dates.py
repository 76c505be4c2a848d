"""Dates as they were said, on the calendar. "Last month" counts from the symbol's last bar."""

import calendar
from datetime import date, timedelta

from chartspeak.language.outcomes import decline, refuse
from chartspeak.language.planning.draft import Draft
from chartspeak.language.values import Dates, Duration

_DAY = timedelta(1)
_DAYS = {"day": 1, "week": 7, "month": 30.44, "year": 365.25}
_MONTHS = {"month": 1, "year": 12}
_CALENDAR_DAYS = (7, 30, 90, 180, 365)
_LONGEST_DAYS = 36_525


def between(dates: Dates, draft: Draft, symbol: str | None = None) -> tuple[date | None, date | None]:
    """The first and last day, or None for an open end."""
    if dates.length and dates.length.unit == "max":
        return None, None
    today = (
        draft.situation.today
        if dates.start and (dates.start.year or (dates.end and dates.end.year))
        else draft.latest(symbol).today
    )
    if dates.weekday is not None:
        latest = today - _DAY * (dates.counted == "last")
        return (latest - _DAY * ((latest.weekday() - dates.weekday) % 7),) * 2
    if count := trading_days(dates):
        days = draft.latest(symbol).days
        if len(days) > count > 0:
            return (days[-count], None) if dates.counted == "past" else (days[-count - 1], days[-count - 1])
    if dates.length == Duration() and dates.counted == "last":  # Yesterday is the last day that traded.
        return (next((day for day in reversed(draft.latest(symbol).days) if day < today), today - _DAY),) * 2
    if dates.length:
        return _counted(dates.length, dates.counted, today)
    if not (start := dates.start):
        raise decline()
    end = dates.end or start
    try:  # A date with no year is the latest such date, or takes its year from the other end.
        if start.year and not end.year:
            year = start.year + (end.last(start.year) < start.first(start.year))
        else:
            year = end.year or today.year - (end.first(today.year) > today)
        last = end.last(year)
        first = start.first(year - (start.first(year) > last))
    except ValueError:
        raise refuse("The calendar has no such day.") from None
    ends: dict[str | None, tuple[date | None, date | None]] = {
        "since": (first, None),
        "after": (last + _DAY, None),
        "before": (None, first - _DAY),
        "until": (None, last),
    }
    return ends.get(dates.open_end, (first, last))


def trading_days(dates: Dates) -> int:
    """A count of days is one of trading days, unless it is a round stretch of the calendar."""
    length = dates.length if dates.counted in ("past", "ago") else None
    return int(length.count) if length and length.unit == "day" and length.count not in _CALENDAR_DAYS else 0


def _counted(length: Duration, counted: str | None, today: date) -> tuple[date | None, date | None]:
    if counted in ("past", "ago"):
        then = _back(today, length)
        return (then + _DAY, None) if counted == "past" else (then, then)
    months = int(length.count * _MONTHS.get(length.unit, 0))
    first = (
        date(today.year, today.month - (today.month - 1) % months, 1)
        if months
        else today - _DAY * today.weekday() * (length.unit == "week")
    )
    return (first, None) if counted == "this" else (_back(first, length), first - _DAY)


def _back(day: date, length: Duration) -> date:
    days, months = length.count * _DAYS.get(length.unit, 0), length.count * _MONTHS.get(length.unit, 0)
    if not 1 <= days <= _LONGEST_DAYS:
        raise refuse("I count back from one day up to a hundred years, or through all the history.")
    if not months or months % 1:
        return day - timedelta(round(days))
    year, month = divmod(day.year * 12 + day.month - 1 - int(months), 12)
    return date(year, month + 1, min(day.day, calendar.monthrange(year, month + 1)[1]))
