"""Points on the chart as a trader names them: a price, a date, "the April low"."""

from collections.abc import Sequence
from typing import Annotated, Self

from pydantic import Field, model_validator

from chartspeak.analysis.anchors import (
    Anchor,
    anchor_point,
    at_time_of_day,
    dated_ends,
    extreme,
    rows_between,
    swing_points,
)
from chartspeak.analysis.precision import rounded_point
from chartspeak.analysis.swings import Extreme, flatten_bad_bars
from chartspeak.core.errors import Refused
from chartspeak.core.prices import Point, SignedPrice
from chartspeak.core.times import DAY_S, LAST_TIME, day_number
from chartspeak.core.validation import NUMERIC, Frozen
from chartspeak.market.bars import Bars
from chartspeak.market.resample import session_days
from chartspeak.market.timeline import bar_s
from chartspeak.tools.context import Context
from chartspeak.tools.extremes import whole_days
from chartspeak.tools.found_lines import bars_to_search
from chartspeak.tools.spans import Day

Month = Annotated[int, Field(ge=1, le=12), NUMERIC]
Year = Annotated[int, Field(ge=1800, le=2199), NUMERIC]


class Spot(Frozen):
    price: SignedPrice | None = None
    time: Annotated[int, Field(gt=-LAST_TIME, lt=LAST_TIME), NUMERIC] | None = None
    date: Day | None = None
    extreme: Extreme | None = None
    month: Month | None = None
    year: Year | None = None

    @model_validator(mode="after")
    def _check_fields_agree(self) -> Self:
        if sum((self.time is not None, bool(self.date), bool(self.month or self.year))) > 1:
            raise ValueError("a point takes a time, a date or a month, and only one of them")
        if self.extreme and (self.price is not None or self.time is not None):
            raise ValueError("a high or low has its own price and time. Give its date, month or year")
        if (self.month or self.year) and not self.extreme:
            raise ValueError("a month or a year needs an extreme, high or low")
        return self

    @property
    def anchor(self) -> Anchor | None:
        return Anchor(self.extreme, self.month, self.year) if self.extreme and not self.date else None

    @property
    def is_bare_price(self) -> bool:
        return self.price is not None and self.time is None and self.date is None


async def points_at(context: Context, spots: Sequence[Spot], old: Sequence[Point] = ()) -> list[Point]:
    """What a spot leaves out is as in its `old` point, or else is taken from the bars."""
    found: list[Point] = []
    if spots[1:] and (start := spots[0].anchor) and (end := spots[1].anchor):
        found = await named_ends(context, start, end)
    elif spots[1:] and not old and spots[0].is_bare_price and spots[1].is_bare_price:
        first, last = (spot.price or 0.0 for spot in spots[:2])
        times = times_traded(context.shown(await context.bars()), first, last, None, None)
        found = [Point(time=times[0], price=first), Point(time=times[1], price=last)]
    for number in range(len(found), len(spots)):
        found.append(await _point_at(context, spots[number], old[number] if old else None))
    return found


async def named_ends(context: Context, start: Anchor, end: Anchor) -> list[Point]:
    """With no dates: the last two swing lows (or highs), or the low and the high of the bars shown."""
    bars = await context.bars()
    if start.dated or end.dated:
        history = (await whole_days(context, bars.symbol)).bars
        first, last = dated_ends(history, start, end)
        ends = [
            at_time_of_day(first, start.kind, history, bars),
            at_time_of_day(last, end.kind, history, bars),
        ]
    elif start.kind == end.kind:
        ends = swing_points(bars_to_search(context, bars), start.kind)[-2:]
    else:
        shown = flatten_bad_bars(context.shown(bars))
        ends = [extreme(shown, start.kind), extreme(shown, end.kind)] if len(shown) else []
    if len({point.time for point in ends}) < 2:
        raise Refused(f"Two swings to join on {bars.symbol}: none found. Try a longer timeframe.")
    decimals = await context.price_decimals()
    return [rounded_point(point, decimals) for point in ends]


def times_traded(
    bars: Bars, start: float, end: float, start_time: int | None, end_time: int | None
) -> tuple[int, int]:
    """The first bar that traded at the start price and the last at the end price; else the two ends."""

    def traded_at(price: float, given: int | None) -> list[int]:
        return (
            [given] if given is not None else bars.time[(bars.low <= price) & (price <= bars.high)].tolist()
        )

    starts, ends = traded_at(start, start_time), traded_at(end, end_time)
    if starts and ends and starts[0] < ends[-1]:
        return starts[0], ends[-1]
    first, last = end_times(bars)
    return first if start_time is None else start_time, last if end_time is None else end_time


def in_time_order(one: Point, other: Point) -> tuple[Point, Point]:
    if one.time == other.time:
        raise Refused("The two points must be at different times.")
    return (one, other) if one.time < other.time else (other, one)


def end_times(bars: Bars) -> tuple[int, int]:
    first = int(bars.time[0])
    return first, int(bars.time[-1]) if len(bars) > 1 else first + int(bar_s(bars))


async def _point_at(context: Context, spot: Spot, old: Point | None) -> Point:
    price = spot.price if spot.price is not None or spot.extreme or not old else old.price
    time = spot.time if spot.time is not None or spot.date or not old else old.time
    if price is not None and time is not None:
        return Point(time=time, price=price)
    bars = await context.bars()
    history = (await whole_days(context, bars.symbol)).bars
    if spot.extreme and spot.date:
        point = extreme(history[rows_between(history, spot.date, spot.date)], spot.extreme)
        point = at_time_of_day(point, spot.extreme, history, bars)
    elif (anchor := spot.anchor) and anchor.dated:
        point = at_time_of_day(anchor_point(history, anchor), anchor.kind, history, bars)
    elif spot.extreme:
        point = extreme(flatten_bad_bars(context.shown(bars)), spot.extreme)
    elif spot.date:
        point = _close_of_day(history, bars, day_number(spot.date), priced=price is not None)
    else:
        bars = history if time is None and not bars.interval.intraday else bars  # "Now" is no week's Monday.
        row = len(bars) - 1 if time is None else max(int(bars.time.searchsorted(time, "right")) - 1, 0)
        point = Point(time=int(bars.time[row]) if time is None else time, price=float(bars.close[row]))
    point = rounded_point(point, await context.price_decimals())
    return point if price is None else point.but(price=price)


def _close_of_day(history: Bars, chart: Bars, day: int, *, priced: bool) -> Point:
    """A day with no trading has the close before it, and so has one that is yet to come."""
    row = int(session_days(history).searchsorted(day, "right")) - 1
    if row < 0 and not priced:
        raise Refused(f"{history.symbol} has no bars as early as that.")
    within = chart.time[session_days(chart) == day] if chart.interval.intraday else chart.time[:0]
    return Point(time=int(within[-1]) if len(within) else day * DAY_S, price=float(history.close[row]))
