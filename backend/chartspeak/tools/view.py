"""Tools for which symbol is shown, and how."""

import asyncio
from typing import Annotated

from pydantic import Field

from chartspeak.analysis.compare import aligned
from chartspeak.chart.commands import Compare, Load, SetScale, SetStyle
from chartspeak.chart.state import Scale, Style
from chartspeak.chart.values import Refused
from chartspeak.market.bars import Bars, Values
from chartspeak.market.market import Market, NoPrices
from chartspeak.market.symbols import Listing
from chartspeak.tools.answer import Answer, Priced
from chartspeak.tools.context import Context
from chartspeak.tools.definition import tool

PRICES_WAIT_S = 6

Symbol = Annotated[
    str, Field(max_length=100, description="A ticker or a name, such as TSLA, BTC-USD or gold")
]

STYLE_NAMES: dict[Style, str] = {
    "candles": "candles",
    "bars": "OHLC bars",
    "line": "a line",
    "area": "an area chart",
    "heikin_ashi": "Heikin-Ashi candles",
}


class Shown(Priced):
    symbol: str
    name: str


@tool
async def load_chart(context: Context, symbol: Symbol) -> Shown:
    """Show a symbol's chart. Indicators and timeframe stay, comparisons go, and its drawings return."""
    listing = await context.market.resolve(symbol)
    context.apply(Load(context.sheet(listing.symbol)))
    return await _shown(context, listing, f"Showing {titled(listing)}.")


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
    return await _shown(context, listing, f"Comparing with {titled(listing)}.")


@tool
async def set_chart_style(context: Context, style: Style) -> Answer:
    """Choose how the bars are drawn."""
    context.apply(SetStyle(style))
    return Answer(text=f"Switched to {STYLE_NAMES[style]}.")


@tool
async def set_chart_scale(context: Context, scale: Scale) -> Answer:
    """Make the price axis linear or logarithmic."""
    context.apply(SetScale(scale))
    return Answer(text=f"The price axis is {'logarithmic' if scale == 'log' else 'linear'}.")


async def closes_beside(market: Market, symbol: str, main: Bars) -> Values:
    """A compared symbol's closes on the main symbol's bars, for the legend and for replies alike."""
    _refuse_mixing(market, main.symbol, symbol)
    bars = await market.bars(symbol, market.interval_for(symbol, main.interval, "1Y"))
    return aligned(bars.close, bars, main)


def _refuse_mixing(market: Market, one: str, other: str) -> None:
    if (market.source_of(one) == "demo") != (market.source_of(other) == "demo"):
        raise Refused(
            f"One of {one} and {other} has simulated prices and the other real ones, so they cannot be "
            "compared. Import a file for both."
        )


def titled(listing: Listing) -> str:
    return listing.symbol if listing.name == listing.symbol else f"{listing.name} ({listing.symbol})"


async def _shown(context: Context, listing: Listing, done: str) -> Shown:
    """Fetch the bars before answering, so that the reply can say what is wrong with them."""
    market, chart, symbol = context.market, context.chart, listing.symbol
    interval = market.interval_for(symbol, chart.interval, chart.timeframe)
    notes = (
        []
        if chart.interval in ("auto", interval)
        else [f"It has no {chart.interval} bars, so these are {interval}."]
    )
    try:
        async with asyncio.timeout(PRICES_WAIT_S):
            notes += (await market.bars(symbol, interval)).warnings
    except NoPrices as problem:
        notes.append(f"Its prices are missing. {problem}")
    except TimeoutError:
        notes.append("Its prices are missing so far, as the source is slow.")
    return Shown(
        text=" ".join([done, *notes]), symbol=symbol, name=listing.name, source=market.source_of(symbol)
    )
