"""Drawings whose anchors are named, not priced: "the April low", "the last swing"."""

from chartspeak.analysis.anchors import (
    Anchor,
    last_swing,
)
from chartspeak.analysis.precision import rounded, rounded_point
from chartspeak.analysis.swings import Extreme, flatten_bad_bars, why_no_swings
from chartspeak.analysis.words import bar_date
from chartspeak.core.errors import Refused
from chartspeak.core.prices import Point
from chartspeak.core.words import listed, money, sentences
from chartspeak.market.bars import Bars
from chartspeak.market.timeline import line_price
from chartspeak.tools.answer import Priced
from chartspeak.tools.context import Context
from chartspeak.tools.definition import tool
from chartspeak.tools.extremes import whole_days
from chartspeak.tools.found_lines import bars_to_search, redraw
from chartspeak.tools.spots import Month, Spot, Year, named_ends, points_at
from chartspeak.workspace.commands import Draw
from chartspeak.workspace.drawings import Fibonacci, Trendline

_RETRACEMENTS = (0.382, 0.5, 0.618)
_LAST_SWING = "Last swing"


class Anchored(Priced):
    id: str
    points: tuple[Point, Point]


@tool
async def connect_swings(
    context: Context,
    start_kind: Extreme,
    end_kind: Extreme,
    start_month: Month | None = None,
    end_month: Month | None = None,
    start_year: Year | None = None,
    end_year: Year | None = None,
) -> Anchored:
    """Draw a line between two highs or lows named by date, as in "from the April low to the June low".

    A month with no year is the latest one. With no dates it joins the last two swing lows (or highs), or the
    low and the high of the bars shown.
    """
    start, end = Anchor(start_kind, start_month, start_year), Anchor(end_kind, end_month, end_year)
    bars = await context.bars()
    decimals = await context.price_decimals()
    first, last = await named_ends(context, start, end)
    left, right = sorted((first, last), key=lambda point: point.time)
    line = Trendline(points=(left, right), label=f"{start.name} to {end.name}", author="agent")
    (new_id,), kept = redraw(context, [line], lambda old: old.label == line.label)
    now = line_price(line.points, bars, bars.time[-1], context.chart.scale)
    dates = (await whole_days(context, bars.symbol)).bars if start.dated or end.dated else bars
    text = (
        f"Drew a line from the {start.name}, {_priced(first, dates, decimals)}, "
        f"to the {end.name}, {_priced(last, dates, decimals)}."
    )
    stands = f"It stands at {money(rounded(now, decimals))} now." if now > 0 else None
    return Anchored(text=sentences(text, stands, kept), source=bars.source, id=new_id, points=line.points)


def _priced(point: Point, bars: Bars, decimals: int) -> str:
    return f"{money(rounded(point.price, decimals))} on {bar_date(point.time, bars)}"


@tool
async def fib_last_swing(context: Context) -> Anchored:
    """Draw Fibonacci retracements on the latest large move shown. It finds the high and low itself."""
    bars = bars_to_search(context, await context.bars())
    decimals = await context.price_decimals()
    swing = last_swing(bars)
    if swing is None:
        why = why_no_swings(flatten_bad_bars(bars)) or "no move is large enough"
        raise Refused(f"Swings on {bars.symbol}: none found, since {why}.")
    start, end = (rounded_point(point, decimals) for point in swing)
    drawing = Fibonacci(points=(start, end), label=_LAST_SWING, author="agent")
    (new_id,), kept = redraw(context, [drawing], lambda old: old.label == _LAST_SWING)
    text = sentences(_fib_text(start, end, bars, decimals), kept)
    return Anchored(text=text, source=bars.source, id=new_id, points=drawing.points)


@tool(for_models=False)
async def fib_between(context: Context, start: Spot, end: Spot) -> Anchored:
    """Draw Fibonacci retracements between two points, such as a month's low and a day's high."""
    bars, (first, last) = await context.bars(), await points_at(context, [start, end])
    if first.price == last.price:
        raise Refused("Those two points are at one price.")
    first, last = (first, last) if first.time <= last.time else (last, first)
    context.apply(Draw(context.chart.instrument, Fibonacci(points=(first, last))))
    text = _fib_text(first, last, bars, await context.price_decimals())
    return Anchored(text=text, source=bars.source, id=context.chart.drawings[-1].id, points=(first, last))


def _fib_text(start: Point, end: Point, bars: Bars, decimals: int) -> str:
    retraced = [
        f"{ratio * 100:g}% at {money(rounded(end.price + ratio * (start.price - end.price), decimals))}"
        for ratio in _RETRACEMENTS
    ]
    return (
        f"Drew Fibonacci levels on the {'rise' if end.price > start.price else 'fall'} from "
        f"{_priced(start, bars, decimals)} to {_priced(end, bars, decimals)}: {listed(retraced)}."
    )
