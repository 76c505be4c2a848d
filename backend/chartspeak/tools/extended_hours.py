"""Pre-market and after-hours prices: on the chart, and for the morning brief."""

from collections.abc import Sequence
from contextlib import suppress

from chartspeak.core.errors import NoPrices
from chartspeak.market.extended import has_extended_hours, is_pre_market, outside_the_session
from chartspeak.tools.answer import Answer
from chartspeak.tools.context import Context
from chartspeak.tools.definition import tool
from chartspeak.tools.survey import Failure, ask_each
from chartspeak.workspace.commands import SetExtended


@tool(for_models=False)
async def set_extended_hours(context: Context, on: bool) -> Answer:
    """Show or hide a US stock's pre-market and after-hours bars."""
    context.apply(SetExtended(on))
    text, symbol = f"Extended hours are {'on' if on else 'off'}.", context.chart.symbol
    with suppress(NoPrices):
        bars = await context.bars()
        if not on and bars.source == "files" and outside_the_session(bars).any():
            text += f" {symbol}'s file is still shown whole at its own interval."
        elif on and not has_extended_hours(bars.instrument):
            text += f" Only US stocks have them, so {symbol}'s chart stays as it is."
        elif on and not bars.interval.intraday:
            text += f" They are no part of {bars.interval.bars_name}. Ask for 5-minute bars to see them."
        elif on and not outside_the_session(bars).any():
            text += (
                f" {'The demo has' if bars.instrument.simulated else f'The prices of {symbol} have'} none."
            )
    return Answer(text=text)


async def pre_market_prices(
    context: Context, symbols: Sequence[str]
) -> tuple[dict[str, float], tuple[Failure, ...]]:
    """The newest of each stock that has traded ahead of an open that is still to come."""
    market = context.market.for_many().with_extended_hours()

    async def newest(symbol: str) -> float | None:
        bars = await market.chart_bars(symbol, "1m")
        hours, last = bars.instrument.hours, int(bars.time[-1])
        is_todays = bars.interval.intraday and hours.day_at(last) == hours.day_at(market.now)
        return float(bars.close[-1]) if is_todays and is_pre_market(bars.instrument, last) else None

    waiting = [symbol for symbol in symbols if is_pre_market(market.instrument(symbol), market.now)]
    prices, failed = await ask_each(context, waiting, newest)
    return {symbol: price for symbol, price in prices.items() if price}, failed
