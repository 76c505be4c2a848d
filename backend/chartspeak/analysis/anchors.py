"""The points that traders name instead of pricing: "yesterday's high", "the April low", "the last swing"."""

import calendar
from datetime import date, timedelta
from typing import Literal, NamedTuple, assert_never

import numpy as np
from numpy.typing import NDArray

from chartspeak.analysis.swings import Extreme, extremes, find_swings, find_turns, flatten_bad_bars
from chartspeak.core.errors import Refused
from chartspeak.core.prices import Point
from chartspeak.core.times import DAY_S, EPOCH, date_of, day_number, moment
from chartspeak.core.words import calendar_day
from chartspeak.market.bars import Bars, without_unit_error_bars
from chartspeak.market.resample import session_days

NamedPeriod = Literal["today", "yesterday", "last_week", "last_month", "52_weeks", "ytd", "all_time"]

_LONGEST_CLOSURE = timedelta(days=5)
_PLAIN_REVERSAL = 2
_MAJOR_REVERSAL = 4
_DEEPEST_PULLBACK = 0.786


class Anchor(NamedTuple):
    """The high or low of a month, of a year, or of no stated time."""

    kind: Extreme
    month: int | None = None
    year: int | None = None

    @property
    def dated(self) -> bool:
        return bool(self.month or self.year)

    @property
    def when(self) -> str:
        return f"{calendar.month_name[self.month or 0]} {self.year or ''}".strip()

    @property
    def name(self) -> str:
        return f"{self.when} {self.kind}" if self.dated else f"swing {self.kind}"


def trading_dates(bars: Bars) -> NDArray[np.datetime64]:
    return session_days(bars).astype("datetime64[D]")


def trading_date(bars: Bars, row: int) -> date:
    return date_of(int(session_days(bars[row:][:1])[0]))


def todays_date(bars: Bars, now: float) -> date:
    """The exchange's date. For prices that stopped long ago, as a file's may have, it is their last."""
    hours, now = bars.instrument.hours, now - 1  # At the moment that a day closes, the next has not begun.
    last, by_clock = trading_date(bars, -1), moment(now, hours.timezone).date()
    by_clock = max(by_clock, date_of(hours.last_day_begun(now)))
    return by_clock if last < by_clock <= last + _LONGEST_CLOSURE else last


def first_date(period: NamedPeriod, today: date) -> date:
    """Where the period starts by the calendar. Today and yesterday then fall back to a day that traded."""
    match period:
        case "today":
            return today
        case "yesterday":
            return today - timedelta(days=1)
        case "last_week":
            return today - timedelta(days=today.weekday() + 7)
        case "last_month":
            return (today.replace(day=1) - timedelta(days=1)).replace(day=1)
        case "52_weeks":
            return today - timedelta(weeks=52)
        case "ytd":
            return date(today.year, 1, 1)
        case "all_time":
            return date.min
        case _:
            assert_never(period)


def period_bars(bars: Bars, period: NamedPeriod, today: date) -> Bars:
    """The bars of a named period. Refuses if there are none."""
    said = period.replace("_", " ")
    if bars.interval.seconds > DAY_S and period not in ("52_weeks", "ytd", "all_time"):
        raise Refused(
            f"{bars.symbol} has only {bars.interval} bars, which are too long to tell {said} apart."
        )
    bars = without_unit_error_bars(bars)
    dates, first = trading_dates(bars), np.datetime64(first_date(period, today))
    if period in ("today", "yesterday"):
        wanted = np.isin(dates, dates[dates <= first][-1:])
    elif period == "last_week":
        monday_of = bars.instrument.hours.monday_of
        wanted = monday_of(session_days(bars)) == monday_of(day_number(today)) - 7
    elif period == "last_month":
        wanted = dates.astype("datetime64[M]") == first.astype("datetime64[M]")
    else:
        wanted = (dates >= first) & (dates <= np.datetime64(today))
    if not wanted.any():
        raise Refused(f"{bars.symbol} has no bars for {said}.")
    return bars[wanted]


def extreme(bars: Bars, kind: Extreme) -> Point:
    row = bars.high.argmax() if kind == "high" else bars.low.argmin()
    return Point(time=int(bars.time[row]), price=float(extremes(bars, kind)[row]))


def dated_ends(bars: Bars, start: Anchor, end: Anchor) -> tuple[Point, Point]:
    """The points of two anchors, one at least being dated. A month with no year is the latest that fits."""
    bars = without_unit_error_bars(bars)
    months = trading_dates(bars).astype("datetime64[M]").astype(np.int64)
    if not end.dated:
        rows = _rows_of(bars, months, start)
        first = extreme(bars[rows], start.kind)
        later = bars[months > months[rows][-1]] if start.kind == end.kind else bars[bars.time > first.time]
        return first, _latest(later, end.kind, is_swing=start.kind == end.kind)
    if start.year and start.month and end.month and not end.year:
        end = end._replace(year=start.year + (end.month < start.month))
    last = extreme(bars[_rows_of(bars, months, end)], end.kind)
    before = bars.time < last.time
    if not start.dated:
        first = _latest(bars[before & (bars.time >= last.time - 365 * DAY_S)], start.kind, is_swing=False)
    elif start.year:
        first = extreme(bars[_rows_of(bars, months, start)], start.kind)
    else:
        latest_month = months[bars.time == last.time][0] - (start[:2] == end[:2])
        first = extreme(bars[_rows_of(bars, months, start, latest_month)], start.kind)
    if first.time == last.time:
        raise Refused(f"The {start.name} and the {end.name} are on the same bar, so no line joins them.")
    return first, last


def anchor_point(bars: Bars, anchor: Anchor) -> Point:
    """The anchor must have a month or a year."""
    bars = without_unit_error_bars(bars)
    months = trading_dates(bars).astype("datetime64[M]").astype(np.int64)
    return extreme(bars[_rows_of(bars, months, anchor)], anchor.kind)


def _rows_of(
    bars: Bars, months: NDArray[np.int64], anchor: Anchor, latest: int | None = None
) -> NDArray[np.bool_]:
    rows = np.full(len(bars), True) if latest is None else months <= latest
    if anchor.year:
        rows &= months // 12 + EPOCH.year == anchor.year
    if anchor.month:
        rows &= months % 12 + 1 == anchor.month
        rows &= np.isin(months, months[rows][-1:])
    if not rows.any():
        raise Refused(f"{bars.symbol} has no bars in {anchor.when}.")
    return rows


def _latest(bars: Bars, kind: Extreme, is_swing: bool) -> Point:
    """The end with no date: the latest swing if one is wanted and there is one, else the extreme."""
    if not len(bars):
        raise Refused(f"{bars.symbol} has no bars where the other {kind} would be.")
    swings = swing_points(bars, kind) if is_swing else []
    return swings[-1] if swings else extreme(bars, kind)


def swing_points(bars: Bars, kind: Extreme) -> list[Point]:
    """The highs or lows that stand out to the eye, oldest first."""
    return [
        swing.point for swing in find_swings(flatten_bad_bars(bars), _PLAIN_REVERSAL) if swing.kind == kind
    ]


def last_swing(bars: Bars) -> tuple[Point, Point] | None:
    """The latest large move, from its start to its end. A pullback within the move before does not count."""
    bars = flatten_bad_bars(bars)
    turns = find_turns(bars, _MAJOR_REVERSAL) or find_turns(bars, _PLAIN_REVERSAL)
    if len(turns) < 2:
        return None
    if len(turns) > 2:
        start, end, latest = turns[-3:]
        if abs(latest.price - end.price) <= _DEEPEST_PULLBACK * abs(end.price - start.price):
            return start.point, end.point
    return turns[-2].point, turns[-1].point


def at_time_of_day(point: Point, kind: Extreme, found_on: Bars, chart: Bars) -> Point:
    """A daily bar's extreme at its time of day, if the chart is intraday and has that day."""
    if found_on.interval.intraday or not chart.interval.intraday:
        return point
    that_day = chart[session_days(chart) == point.time // DAY_S]
    return Point(time=extreme(that_day, kind).time, price=point.price) if len(that_day) else point


def rows_between(bars: Bars, start: date | None, end: date | None) -> slice:
    """The bars dated from one day to another, both included. Refuses if there are none."""
    if start and end and end < start:
        raise Refused(f"That period would end on {calendar_day(end)}, before it starts.")
    dates = trading_dates(bars) if start or end else np.empty(0)
    first = int(dates.searchsorted(np.datetime64(start))) if start else 0
    stop = int(dates.searchsorted(np.datetime64(end), "right")) if end else len(bars)
    if first >= stop:
        extent = " to ".join(calendar_day(trading_date(bars, row)) for row in (0, -1))
        raise Refused(f"{bars.symbol} has no {bars.interval.bars_name} then. They run from {extent}.")
    return slice(first, stop)
