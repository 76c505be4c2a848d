"""Support and resistance that the product finds, each with its record."""

import asyncio
from collections.abc import Sequence
from typing import Annotated

from chartspeak.analysis.anchors import extreme
from chartspeak.analysis.levels import Side, evidence_for, find_zones
from chartspeak.analysis.precision import rounded
from chartspeak.analysis.reading import distance
from chartspeak.analysis.swings import flatten_bad_bars, why_no_swings
from chartspeak.analysis.words import bar_date, caveat
from chartspeak.core.validation import ANY_CASE_LOWER, Frozen
from chartspeak.core.words import listed, money, sentences, times
from chartspeak.market.bars import Bars
from chartspeak.tools.answer import Priced
from chartspeak.tools.context import Context
from chartspeak.tools.definition import tool
from chartspeak.tools.found_lines import bars_to_search, redraw
from chartspeak.workspace.drawings import Drawing, Level


class FoundLevel(Frozen):
    id: str
    type: Side
    price: float
    touches: tuple[int, ...]
    held: int
    broke: int


class Levels(Priced):
    levels: tuple[FoundLevel, ...]
    """In the order drawn. The nearest is last, so that it is the one that "why?" and "it" then mean."""


@tool
async def find_levels(context: Context, type: Annotated[Side, ANY_CASE_LOWER] | None = None) -> Levels:
    """Find and draw support and resistance: zones where price has turned at least twice in the bars shown.

    Use it in place of choosing levels yourself. It replaces the levels that it drew before. They are a
    record of the past: never present one as likely to hold.
    """
    bars = flatten_bad_bars(bars_to_search(context, await context.bars()))
    decimals = await context.price_decimals()
    sides: tuple[Side, ...] = (type,) if type else ("support", "resistance")
    zones = [zone for zone in reversed(await asyncio.to_thread(find_zones, bars)) if zone.side in sides]
    prices = [rounded(zone.price, decimals) for zone in zones]

    def is_earlier(old: Drawing) -> bool:
        return isinstance(old, Level) and old.evidence is not None and old.type in sides

    drawings = [
        Level(type=zone.side, price=price, author="agent", evidence=evidence_for(zone, price, bars.interval))
        for zone, price in zip(zones, prices, strict=True)
    ]
    ids, kept = redraw(context, drawings, is_earlier)
    levels = tuple(
        FoundLevel(
            id=new_id,
            type=zone.side,
            price=price,
            touches=tuple(touch.time for touch in zone.touches),
            held=len(zone.touches),
            broke=zone.broke,
        )
        for new_id, zone, price in zip(ids, zones, prices, strict=True)
    )
    if why := why_no_swings(bars):
        said = [f"Levels on {bars.symbol}: none found, since {why}."]
    else:
        said = [_side_text(side, levels, bars, decimals) for side in sides]
    return Levels(text=sentences(*said, kept, caveat(bars)), source=bars.source, levels=levels)


def _side_text(side: Side, levels: Sequence[FoundLevel], bars: Bars, decimals: int) -> str:
    own = [level for level in reversed(levels) if level.type == side]
    if not own:
        edge = extreme(bars, "low" if side == "support" else "high")
        return (
            f"{side.title()}: none found with two touches. The {'low' if side == 'support' else 'high'} "
            f"since {bar_date(bars.time[0], bars)} is {money(rounded(edge.price, decimals))}."
        )
    nearest, *others = own
    broken = f"broken {times(nearest.broke)}" if nearest.broke else "not broken"
    rest = listed([f"{money(level.price)} ({len(level.touches)} touches)" for level in others])
    return sentences(
        f"{side.title()} at {money(nearest.price)}, {distance(nearest.price, bars.close[-1])} the price, "
        f"has held {times(nearest.held)} and {broken} since {bar_date(nearest.touches[0], bars)}.",
        rest and f"Then {rest}.",
    )
