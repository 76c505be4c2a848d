"""Tools that draw at prices that the caller gives, and that move, label and erase drawings."""

from typing import Annotated

import numpy as np
from pydantic import Field

from chartspeak.analysis.levels import Side
from chartspeak.analysis.words import drawing_words
from chartspeak.core.errors import Refused
from chartspeak.core.prices import Point, SignedPrice
from chartspeak.core.times import Time
from chartspeak.core.validation import ANY_CASE_LOWER
from chartspeak.core.words import counted, money, sentences
from chartspeak.tools.alerts import alerts_on, move_with_alerts
from chartspeak.tools.answer import Answer, Removed
from chartspeak.tools.below_zero import require_traded
from chartspeak.tools.context import Context
from chartspeak.tools.definition import tool
from chartspeak.tools.plans import replan
from chartspeak.tools.practice import scores, unscored_text
from chartspeak.tools.shapes import price_now_text, ruler_text, shape_through
from chartspeak.tools.spots import Spot, end_times, in_time_order, points_at, times_traded
from chartspeak.workspace.commands import Draw, Erase, Relabel
from chartspeak.workspace.drawings import (
    Drawing,
    Fibonacci,
    Label,
    Level,
    Plan,
    Ruler,
    TextMark,
    Trendline,
    Zone,
    prices_of,
)


class Drawn(Answer):
    id: str


@tool
async def mark_support_resistance(
    context: Context, price: SignedPrice, type: Annotated[Side, ANY_CASE_LOWER], label: Label | None = None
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
        start_time, end_time = times_traded(bars, start_price, end_price, start_time, end_time)
        if start_time >= end_time:
            raise Refused("That time leaves no bars shown for the line's other end. Give both times.")
    points = in_time_order(Point(time=start_time, price=start_price), Point(time=end_time, price=end_price))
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
            low_time, high_time = end_times(bars)
    points = in_time_order(Point(time=high_time, price=high), Point(time=low_time, price=low))
    return await _draw(context, Fibonacci(points=points))


@tool
async def move_drawing(
    context: Context,
    id: str,
    price: SignedPrice | None = None,
    points: Annotated[list[Spot], Field(min_length=1, max_length=3)] | None = None,
) -> Drawn:
    """Move a horizontal line to a `price`, or another drawing to `points` (a plan's: entry, stop, target)."""
    moved, text = await _moved(context, context.chart.drawing(id), price, points)
    await require_traded(context, context.chart.symbol, *prices_of(moved))
    return Drawn(text=sentences(text, await move_with_alerts(context, moved)), id=id)


async def _moved(
    context: Context, old: Drawing, price: float | None, spots: list[Spot] | None
) -> tuple[Drawing, str]:
    if isinstance(old, Level) and price is not None and not spots:
        level = Level(id=old.id, type=old.type, price=price, label=old.label)
        return level, f"Moved the {old.type} to {money(price)}."
    if isinstance(old, Level) or price is not None or not spots or len(spots) != len(old.points):
        needs = "a price" if isinstance(old, Level) else counted(len(old.points), "point")
        raise Refused(f"To move {drawing_words(old)}, give {needs} and nothing else.")
    points = await points_at(context, spots, old.points)
    if isinstance(old, Plan):
        await require_traded(context, context.chart.symbol, *(point.price for point in points))
        if min(point.price for point in points) <= 0:
            raise Refused("A plan's prices must be greater than 0.")
        return await replan(context, old, (points[0], points[1], points[2]))
    if isinstance(old, Trendline | Fibonacci):
        line = type(old)(id=old.id, points=in_time_order(*points), label=old.label)
        return line, f"Moved it: {drawing_words(line)}."
    bars = await context.bars()
    shape = shape_through(old.type, points, bars).but(id=old.id, label=old.label)
    if isinstance(old, Zone):
        shape = shape.but(full_width=old.full_width)
    if isinstance(shape, Ruler):
        return shape, f"Moved the ruler. {await ruler_text(context, shape, bars)}"
    return shape, sentences(f"Moved it: {drawing_words(shape)}.", await price_now_text(context, shape, bars))


@tool
async def label_drawing(context: Context, id: str, label: Label | None = None) -> Drawn:
    """Give a drawing a label, or with none, take its label off."""
    drawing = context.chart.drawing(id)
    if isinstance(drawing, TextMark) and not (label or "").strip():
        raise Refused("A text is only its words. Give it others, or remove it.")
    context.apply(Relabel(context.chart.instrument, id, label or None))
    return Drawn(text=f"{'Labelled' if label else 'Took the label off'} {drawing_words(drawing)}.", id=id)


@tool
async def remove_drawing(context: Context, id: str) -> Removed:
    """Erase one drawing, and any alert that is on it."""
    drawing = context.chart.drawing(id)
    alerts, scored = len(alerts_on(context, id)), await scores(context)
    context.apply(Erase(context.chart.instrument, id))
    with_it = f" and its {'alert' if alerts == 1 else counted(alerts, 'alert')}" if alerts else ""
    text = sentences(f"Removed {drawing_words(drawing)}{with_it}.", await unscored_text(context, scored))
    return Removed(text=text, alerts_removed=alerts)


async def _draw(context: Context, drawing: Drawing) -> Drawn:
    await require_traded(context, context.chart.symbol, *prices_of(drawing))
    context.apply(Draw(context.chart.instrument, drawing))
    return Drawn(text=f"Drew {drawing_words(drawing)}.", id=context.chart.drawings[-1].id)
