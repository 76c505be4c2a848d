"""Tools that draw at prices that the caller gives, and that move, label and erase drawings."""

from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from chartspeak.analysis.words import described
from chartspeak.core.errors import Refused
from chartspeak.core.prices import Point, SignedPrice
from chartspeak.core.times import Time
from chartspeak.core.validation import ANY_CASE_LOWER
from chartspeak.core.words import counted, money, sentences
from chartspeak.market.bars import Bars
from chartspeak.market.timeline import bar_s
from chartspeak.tools.alerts import start_afresh
from chartspeak.tools.answer import Answer, Removed
from chartspeak.tools.below_zero import require_traded
from chartspeak.tools.context import Context
from chartspeak.tools.definition import tool
from chartspeak.tools.plans import replan
from chartspeak.workspace.alerts import Alert
from chartspeak.workspace.commands import Draw, Erase, Move, Relabel
from chartspeak.workspace.drawings import Drawing, Fibonacci, Label, Level, Plan, Trendline, place_of

Side = Annotated[Literal["support", "resistance"], ANY_CASE_LOWER]


class Drawn(Answer):
    id: str


@tool
async def mark_support_resistance(
    context: Context, price: SignedPrice, type: Side, label: Label | None = None
) -> Drawn:
    """Draw a support or resistance line at a given price. To discover levels, use find_levels."""
    return await _draw(context, Level(type=type, price=price, label=label or None))


@tool
async def mark_price_level(context: Context, price: SignedPrice, label: Label | None = None) -> Drawn:
    """Draw a horizontal line that is called neither support nor resistance."""
    return await _draw(context, Level(type="level", price=price, label=label or None))


@tool
async def draw_trendline(
    context: Context,
    start_price: SignedPrice,
    end_price: SignedPrice,
    label: Label | None = None,
    start_time: Time | None = None,
    end_time: Time | None = None,
) -> Drawn:
    """Draw a trendline between two prices. Times are optional: it finds where the bars traded at them."""
    if start_time is None or end_time is None:
        bars = context.shown(await context.bars())
        start_time, end_time = _trendline_times(bars, start_price, end_price, start_time, end_time)
        if start_time >= end_time:
            raise Refused("That time leaves no bars shown for the line's other end. Give both times.")
    points = _in_time_order(Point(time=start_time, price=start_price), Point(time=end_time, price=end_price))
    return await _draw(context, Trendline(points=points, label=label or None))


@tool
async def add_fibonacci_levels(
    context: Context,
    high: SignedPrice,
    low: SignedPrice,
    high_time: Time | None = None,
    low_time: Time | None = None,
) -> Drawn:
    """Draw a Fibonacci retracement between two prices. Times are optional: it finds the nearest extremes."""
    if high <= low:
        raise Refused(f"The high, {money(high)}, must be above the low, {money(low)}.")
    if high_time is None or low_time is None:
        bars = context.shown(await context.bars())
        high_time = int(bars.time[np.abs(bars.high - high).argmin()]) if high_time is None else high_time
        low_time = int(bars.time[np.abs(bars.low - low).argmin()]) if low_time is None else low_time
        if high_time == low_time:
            low_time, high_time = _ends(bars)
    points = _in_time_order(Point(time=high_time, price=high), Point(time=low_time, price=low))
    return await _draw(context, Fibonacci(points=points))


@tool
async def move_drawing(
    context: Context,
    id: str,
    price: SignedPrice | None = None,
    points: Annotated[list[Point], Field(min_length=2, max_length=3)] | None = None,
) -> Drawn:
    """Move a horizontal line to a `price`, or another drawing to `points` (a plan's: entry, stop, target)."""
    moved: Drawing
    if prices := [point.price for point in points or ()] + ([] if price is None else [price]):
        await require_traded(context, context.chart.symbol, *prices)
    match context.chart.drawing(id), price, points:
        case Level() as level, float(), None:
            moved = Level(id=id, type=level.type, price=price, label=level.label)
            text = f"Moved the {level.type} to {money(moved.price)}."
        case Trendline() | Fibonacci() as line, None, [start, end]:
            moved = type(line)(id=id, points=_in_time_order(start, end), label=line.label)
            text = f"Moved it: {described(moved)}."
        case Plan() as plan, None, [entry, stop, target]:
            if min(prices) <= 0:
                raise Refused("A plan's prices must be greater than 0.")
            moved, text = await replan(context, plan, (entry, stop, target))
        case other, _, _:
            needs = "a price" if isinstance(other, Level) else f"{len(other.points)} points"
            raise Refused(f"To move {described(other)}, give {needs} and nothing else.")
    stayed = place_of(moved) == place_of(context.chart.drawing(id))
    context.apply(Move(context.chart.instrument, moved))
    renewed = await start_afresh(context, [] if stayed else _alerts_on(context, id))
    rules = [f"Its alert is now for when {rule.words()}." for rule in renewed]
    return Drawn(text=sentences(text, *rules), id=id)


@tool
async def label_drawing(context: Context, id: str, label: Label | None = None) -> Drawn:
    """Give a drawing a label, or with none, take its label off."""
    drawing = context.chart.drawing(id)
    context.apply(Relabel(context.chart.instrument, id, label or None))
    return Drawn(text=f"{'Labelled' if label else 'Took the label off'} {described(drawing)}.", id=id)


@tool
async def remove_drawing(context: Context, id: str) -> Removed:
    """Erase one drawing, and any alert that is on it."""
    drawing = context.chart.drawing(id)
    alerts = len(_alerts_on(context, id))
    context.apply(Erase(context.chart.instrument, id))
    with_it = f" and its {'alert' if alerts == 1 else counted(alerts, 'alert')}" if alerts else ""
    return Removed(text=f"Removed {described(drawing)}{with_it}.", alerts_removed=alerts)


def _alerts_on(context: Context, drawing_id: str) -> list[Alert]:
    return [alert for alert in context.workspace.alerts.values() if drawing_id in alert.lines]


async def _draw(context: Context, drawing: Drawing) -> Drawn:
    prices = [drawing.price] if isinstance(drawing, Level) else [point.price for point in drawing.points]
    await require_traded(context, context.chart.symbol, *prices)
    context.apply(Draw(context.chart.instrument, drawing))
    return Drawn(text=f"Drew {described(drawing)}.", id=context.chart.drawings[-1].id)


def _in_time_order(one: Point, other: Point) -> tuple[Point, Point]:
    if one.time == other.time:
        raise Refused("The two points must be at different times.")
    return (one, other) if one.time < other.time else (other, one)


def _ends(bars: Bars) -> tuple[int, int]:
    first = int(bars.time[0])
    return first, int(bars.time[-1]) if len(bars) > 1 else first + int(bar_s(bars))


def _trendline_times(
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
    first, last = _ends(bars)
    return first if start_time is None else start_time, last if end_time is None else end_time
