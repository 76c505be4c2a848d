"""Lines and alerts at or below zero, which make sense only where the price has been there."""

from contextlib import suppress

from chartspeak.core.errors import NoPrices, Refused
from chartspeak.core.interval import DAILY
from chartspeak.tools.context import Context


async def require_traded(context: Context, symbol: str, *prices: float) -> None:
    if (lowest := min(prices)) > 0:
        return
    with suppress(NoPrices):
        if (await context.market.chart_bars(symbol, DAILY)).low.min() < 0:
            return
    raise Refused(
        f"The price should be greater than 0, not {lowest:g}: {symbol} has never traded below zero."
    )
