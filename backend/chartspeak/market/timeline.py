"""Where a time falls among bars, and which bars a timeframe shows."""

import calendar
import math
from collections.abc import Sequence
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import numpy as np

from chartspeak.core.prices import Point, Scale
from chartspeak.core.times import DAY_S, Span, Timeframe, moment
from chartspeak.market.bars import Bars, Values
from chartspeak.market.resample import session_days, times_ahead

MONTHS = {"1M": 1, "3M": 3, "6M": 6, "1Y": 12, "2Y": 24, "3Y": 36, "5Y": 60}
AHEAD_BARS = 500
"""This many bars of the future are placed by the calendar."""


def bar_moment(bars: Bars, time: float) -> datetime:
    """A bar's time as the chart shows it: a daily bar's date stands as it is."""
    return moment(time, bars.timezone if bars.interval.intraday else "UTC")


def midnight(day: date, bars: Bars) -> int:
    """When a date starts, on these bars' axis."""
    zone = ZoneInfo(bars.timezone) if bars.interval.intraday else UTC
    return int(datetime(day.year, day.month, day.day, tzinfo=zone).timestamp())


def shown_rows(bars: Bars, timeframe: Timeframe, span: Span | None = None) -> slice:
    """The bars in view, counted back from the last. Never empty: a span with none gets the nearest."""
    if span:
        start = min(int(np.searchsorted(bars.time, span.start)), len(bars) - 1)
        return slice(start, max(start + 1, int(np.searchsorted(bars.time, span.end, "right"))))
    if timeframe == "MAX":
        return slice(0, len(bars))
    if timeframe in ("1D", "5D"):
        recent = int(np.searchsorted(bars.time, bars.time[-1] - 14 * DAY_S))
        days = session_days(bars[recent:])
        first_day = np.unique(days)[-int(timeframe[0]) :][0]
        return slice(recent + int(np.searchsorted(days, first_day)), len(bars))
    last = bar_moment(bars, bars.time[-1]).date()
    first = date(last.year, 1, 1) if timeframe == "YTD" else _months_before(last, MONTHS[timeframe])
    return slice(int(np.searchsorted(bars.time, midnight(first, bars))), len(bars))


def _months_before(last: date, months: int) -> date:
    """The first day of the span of that many months that ends on `last`."""
    year, month = divmod(last.year * 12 + last.month - 1 - months, 12)
    return date(year, month + 1, min(last.day, calendar.monthrange(year, month + 1)[1])) + timedelta(days=1)


def bar_s(bars: Bars) -> float:
    """The seconds that one bar's width stands for off the calendar. Daily bars allow for weekends."""
    recent = bars.time[-260:]
    if bars.interval.intraday or len(recent) < 2:
        return bars.interval.seconds
    return float(recent[-1] - recent[0]) / (len(recent) - 1)


def position(bars: Bars, time: float) -> float:
    """A time as a fractional bar number. The page places drawings by the same rule."""
    times = bars.time if time <= bars.time[-1] else np.append(bars.time, times_ahead(bars, AHEAD_BARS))
    after = int(np.searchsorted(times, int(time), "right"))
    if after in (0, len(times)):
        end = max(after - 1, 0)
        return end + float(time - times[end]) / bar_s(bars)
    return after - 1 + float(time - times[after - 1]) / float(times[after] - times[after - 1])


def anchor_position(bars: Bars, time: int) -> float:
    """The bar that holds a drawing's point, which may have been taken from bars of another length.

    A daily bar's point is at midnight UTC, and among shorter bars stands on the first of its day.
    """
    at = position(bars, time)
    if at.is_integer() or not 0 <= at < len(bars) + AHEAD_BARS - 1:
        return at
    is_a_date = time % DAY_S == 0
    if bars.interval.intraday and is_a_date:
        return math.ceil(position(bars, midnight(moment(time).date(), bars)))
    if not bars.interval.intraday and not is_a_date:
        at = position(bars, midnight(moment(time, bars.timezone).date(), bars))
    return math.floor(at)


def anchor_positions(bars: Bars, points: Sequence[Point]) -> list[float]:
    """A line whose two ends are in one bar keeps their places within it, or it would have no slope."""
    held = [anchor_position(bars, point.time) for point in points]
    return held if held[0] != held[1] else [position(bars, point.time) for point in points]


def line_prices(points: Sequence[Point], bars: Bars, positions: Values, scale: Scale) -> Values:
    """Where the straight line drawn through two points stands at each bar position."""
    start, end = points
    origin, far = anchor_positions(bars, points)
    along = (positions - origin) / (far - origin)
    if scale == "log" and min(start.price, end.price) > 0:
        prices: Values = start.price * (end.price / start.price) ** along
        return prices
    return start.price + (end.price - start.price) * along


def line_price(points: Sequence[Point], bars: Bars, time: float, scale: Scale) -> float:
    return float(line_prices(points, bars, np.array([position(bars, time)]), scale)[0])
