"""How a symbol stands: its trend, momentum, volatility, volume and nearest levels."""

import asyncio

from chartspeak.analysis import reading
from chartspeak.analysis.levels import find_zones
from chartspeak.analysis.precision import rounded
from chartspeak.analysis.words import bar_date, caveat
from chartspeak.core.words import money, sentences
from chartspeak.tools.answer import Priced
from chartspeak.tools.context import Context
from chartspeak.tools.definition import tool
from chartspeak.tools.found_lines import bars_to_search
from chartspeak.tools.splits import LOOK_BACK_BARS, split_warning


class Analysis(Priced):
    symbol: str
    price: float
    support: float | None
    resistance: float | None


@tool
async def analyze_chart(context: Context) -> Analysis:
    """Read the chart as of its last bar in view: trend, momentum, volatility, volume and the nearest levels.

    It draws nothing.
    """
    history = await context.bars()
    bars, decimals = history[: context.rows_in_view(history).stop], await context.price_decimals()
    price, now = rounded(float(bars.close[-1]), decimals), context.market.now
    forming = context.market.is_open(bars.symbol, now) and context.is_forming(bars)
    zones = await asyncio.to_thread(find_zones, bars_to_search(context, history))
    nearest = {zone.side: rounded(zone.price, decimals) for zone in reversed(zones)}
    levels = [
        f"{side} is {money(nearest[side])}, {reading.distance(nearest[side], price)} the price"
        for side in ("support", "resistance")
        if side in nearest
    ]
    trend = reading.trend(bars) or f"Its {len(bars)} bars are too few to tell a trend."
    text = sentences(
        f"{bars.symbol} is at {money(price)} on {bars.interval.bars_name},",
        f"as of {bar_date(bars.time[-1], bars)}.",
        trend,
        reading.momentum(bars),
        reading.volatility(bars),
        reading.volume(bars, forming),
        f"The nearest {', and the nearest '.join(levels)}." if levels else "No level has two touches.",
        split_warning(context, [bars[-LOOK_BACK_BARS:]]),
        caveat(bars),
    )
    return Analysis(
        text=text,
        source=bars.source,
        symbol=bars.symbol,
        price=price,
        support=nearest.get("support"),
        resistance=nearest.get("resistance"),
    )
