"""Trendlines that the product fits to the swings shown."""

import asyncio

import numpy as np

from chartspeak.analysis.levels import Side
from chartspeak.analysis.precision import rounded, rounded_point
from chartspeak.analysis.reading import distance
from chartspeak.analysis.swings import flatten_bad_bars, why_no_swings
from chartspeak.analysis.trendlines import Fit, fit_trendlines
from chartspeak.analysis.words import bar_date, caveat
from chartspeak.core.prices import Point, Scale
from chartspeak.core.validation import Frozen
from chartspeak.core.words import counted, money, sentences
from chartspeak.market.bars import Bars
from chartspeak.market.timeline import line_price, line_prices
from chartspeak.tools.answer import Priced
from chartspeak.tools.context import Context
from chartspeak.tools.definition import tool
from chartspeak.tools.found_lines import bars_to_search, redraw
from chartspeak.workspace.drawings import Evidence, Trendline


class FoundTrendline(Frozen):
    id: str
    type: Side
    points: tuple[Point, Point]
    touches: tuple[int, ...]
    price: float
    """Where the line stands at the last bar in view."""


class Trendlines(Priced):
    trendlines: tuple[FoundTrendline, ...]
    """In the order drawn, the nearest last."""


@tool
async def find_trendlines(context: Context) -> Trendlines:
    """Fit and draw the best unbroken trendline under the swing lows shown, and the best over the highs.

    It replaces the trendlines that it drew before.
    """
    bars, scale = flatten_bad_bars(bars_to_search(context, await context.bars())), context.chart.scale
    decimals = await context.price_decimals()
    fits = (await asyncio.to_thread(fit_trendlines, bars, scale))[::-1]
    drawings = [_drawing(fit, bars, scale, decimals) for fit in fits]
    ids, kept = redraw(context, drawings, lambda old: isinstance(old, Trendline) and old.evidence is not None)
    found = tuple(
        FoundTrendline(
            id=new_id,
            type="support" if fit.along == "low" else "resistance",
            points=line.points,
            touches=tuple(touch.time for touch in fit.touches),
            price=rounded(line_price(line.points, bars, bars.time[-1], scale), decimals),
        )
        for new_id, fit, line in zip(ids, fits, drawings, strict=True)
    )
    said = [_line_text(line, bars) for line in reversed(found)]
    if not found:
        why = why_no_swings(bars) or "no unbroken line near the price joins two swings"
        said = [f"Trendlines on {bars.symbol}: none found, since {why}."]
    return Trendlines(text=sentences(*said, kept, caveat(bars)), source=bars.source, trendlines=found)


def _drawing(fit: Fit, bars: Bars, scale: Scale, decimals: int) -> Trendline:
    start, end = (rounded_point(anchor.point, decimals) for anchor in fit.anchors)
    drawn = line_prices((start, end), bars, np.array([float(touch.row) for touch in fit.touches]), scale)
    evidence = Evidence(
        touches=tuple(touch.point for touch in fit.touches),
        held=len(fit.touches),
        broke=0,
        half_width=np.abs(drawn - [touch.price for touch in fit.touches]).max(),
        interval=bars.interval,
    )
    return Trendline(points=(start, end), author="agent", evidence=evidence)


def _line_text(line: FoundTrendline, bars: Bars) -> str:
    start, end = line.points
    slope = "rising" if end.price > start.price else "falling" if end.price < start.price else "flat"
    swings = counted(len(line.touches), "low" if line.type == "support" else "high")
    return (
        f"A {slope} line joins {swings} since {bar_date(start.time, bars)}, "
        f"and stands at {money(line.price)}, {distance(line.price, bars.close[-1])} the price."
    )
