"""Pre-market and after-hours prices on the chart."""

from contextlib import suppress

from chartspeak.core.errors import NoPrices
from chartspeak.market.extended import has_extended_hours, outside_the_session
from chartspeak.tools.answer import Answer
from chartspeak.tools.context import Context
from chartspeak.tools.definition import tool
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
        elif not has_extended_hours(bars.instrument):
            text += f" Only US stocks have them, so {symbol}'s chart still shows its whole session."
        elif on and not bars.interval.intraday:
            text += f" They are no part of {bars.interval.bars_name}. Ask for 5-minute bars to see them."
        elif on and not outside_the_session(bars).any():
            text += (
                " The demo has none." if bars.instrument.simulated else f" The prices of {symbol} have none."
            )
    return Answer(text=text)
