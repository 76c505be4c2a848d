"""Tools for which symbol is shown, and how."""

import asyncio

from chartspeak.alerts.rule import Rule
from chartspeak.core.errors import NoPrices
from chartspeak.core.prices import Scale
from chartspeak.core.times import Span
from chartspeak.market.bars import Bars
from chartspeak.market.symbols import Listing
from chartspeak.tools.alerts import rearm
from chartspeak.tools.answer import Answer, Priced
from chartspeak.tools.context import Context, Symbol
from chartspeak.tools.definition import tool
from chartspeak.workspace.chart import Style
from chartspeak.workspace.commands import Load, SetScale, SetStyle, SetTimeframe

PRICES_WAIT_S = 6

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
    context.apply(Load(listing.symbol))
    where = " on all the charts, as they are linked" if context.workspace.linked else ""
    return await reply_after_fetching(context, listing, f"Showing {listing.title}{where}.")


@tool
async def set_chart_style(context: Context, style: Style) -> Answer:
    """Choose how the bars are drawn."""
    context.apply(SetStyle(style))
    return Answer(text=f"Switched to {STYLE_NAMES[style]}.")


@tool
async def set_chart_scale(context: Context, scale: Scale) -> Answer:
    """Make the price axis linear or logarithmic."""
    context.apply(SetScale(scale))
    # A trendline passes through other prices on the other axis.
    elsewhere = {other.symbol for other in context.chart.others} - {context.chart.symbol}
    rules = (
        Rule.of(alert, context.workspace)
        for alert in context.chart.alerts
        if alert.scale != scale and alert.symbol not in elsewhere
    )
    if shifted := [rule.alert for rule in rules if any(line.sloped for line in rule.drawings)]:
        fired = await context.alerts.fired(context.session_id, shifted)
        await rearm(context, [alert for alert in shifted if alert.repeat or alert.id not in fired])
    return Answer(text=f"The price axis is {'logarithmic' if scale == 'log' else 'linear'}.")


async def reply_after_fetching(context: Context, listing: Listing, done: str) -> Shown:
    """Fetch the bars before answering, so that the reply can say what is wrong with them."""
    market, chart, symbol = context.market, context.chart, listing.symbol
    notes = []
    try:
        async with asyncio.timeout(PRICES_WAIT_S):
            bars = await market.chart_bars(symbol, chart.interval, chart.timeframe)
        if chart.interval not in ("auto", bars.interval):
            notes.append(f"It has no {chart.interval} bars, so these are {bars.interval}.")
        if chart.span and symbol == chart.symbol and not _has_bars_in(bars, chart.span):
            context.apply(SetTimeframe(chart.timeframe))
            notes.append("It has no bars on the dates that were shown, so these are its latest.")
        notes += bars.warnings
    except NoPrices as problem:
        notes.append(f"Its prices are missing. {problem}")
    except TimeoutError:
        notes.append("Its prices are missing so far, as the source is slow.")
    return Shown(
        text=" ".join([done, *notes]), symbol=symbol, name=listing.name, source=market.source_of(symbol)
    )


def _has_bars_in(bars: Bars, span: Span) -> bool:
    return bool(bars.time.searchsorted(span.start) < bars.time.searchsorted(span.end, "right"))
