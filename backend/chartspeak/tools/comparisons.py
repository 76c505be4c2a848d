"""Laying other symbols over the chart."""

from chartspeak.analysis.compare import aligned
from chartspeak.core.errors import Refused
from chartspeak.market.bars import Bars, Values
from chartspeak.market.market import Market
from chartspeak.tools.answer import Answer
from chartspeak.tools.context import Context, Symbol
from chartspeak.tools.definition import tool
from chartspeak.tools.view import once_fetched
from chartspeak.workspace.commands import Compare


@tool
async def compare_symbol(context: Context, symbol: Symbol, on: bool = True) -> Answer:
    """Lay another symbol over the chart, on a percent axis. With `on` false, take it off."""
    if not on:
        compared = symbol if symbol in context.chart.compare else await context.symbol(symbol)
        if compared not in context.chart.compare:
            raise Refused(f"{compared} is not being compared.")
        context.apply(Compare(compared, on=False))
        return Answer(text=f"Took {compared} off the comparison.")
    listing = await context.market.resolve(symbol)
    _refuse_mixing(context.market, context.chart.symbol, listing.symbol)
    context.apply(Compare(listing.symbol, on=True))
    return await once_fetched(context, listing, f"Comparing with {listing.title}.")


async def closes_beside(market: Market, symbol: str, main: Bars) -> Values:
    """A compared symbol's closes on the main symbol's bars, for the legend and for replies alike."""
    _refuse_mixing(market, main.symbol, symbol)
    bars = await market.bars(symbol, market.interval_for(symbol, main.interval, "1Y"))
    return aligned(bars.close, bars, main)


def _refuse_mixing(market: Market, one: str, other: str) -> None:
    if market.is_simulated(one) != market.is_simulated(other):
        raise Refused(
            f"One of {one} and {other} has simulated prices and the other real ones, so they cannot be "
            "compared. Import a file for both."
        )
