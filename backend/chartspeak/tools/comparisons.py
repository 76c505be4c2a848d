"""Laying other symbols over the chart."""

from chartspeak.analysis.compare import refuse_mixing
from chartspeak.core.errors import Refused
from chartspeak.tools.answer import Answer
from chartspeak.tools.context import Context, Symbol
from chartspeak.tools.definition import tool
from chartspeak.tools.view import reply_after_fetching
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
    refuse_mixing(context.market, context.chart.symbol, listing.symbol)
    context.apply(Compare(listing.symbol, on=True))
    return await reply_after_fetching(context, listing, f"Comparing with {listing.title}.")
