"""For tools that find their own prices: which bars they read, and how a new answer replaces the last."""

from collections.abc import Callable, Sequence

from chartspeak.analysis.timeline import shown_rows
from chartspeak.analysis.words import counted, day
from chartspeak.chart.commands import Draw, Erase
from chartspeak.chart.drawings import Drawing
from chartspeak.market.bars import Bars
from chartspeak.tools.context import Context

_FEWEST_STUDIED = 120


def rows_in_view(context: Context, bars: Bars) -> slice:
    return shown_rows(bars, context.chart.timeframe, context.view.span or context.chart.span)


def studied(context: Context, bars: Bars) -> Bars:
    """The bars in view, and some before them if those are too few to hold any swings."""
    rows = rows_in_view(context, bars)
    return bars[max(0, min(rows.start, rows.stop - _FEWEST_STUDIED)) : rows.stop]


async def decimals_of(context: Context, symbol: str) -> int:
    return (await context.market.quote(symbol)).decimals


def redraw(
    context: Context, drawings: Sequence[Drawing], is_earlier: Callable[[Drawing], bool]
) -> tuple[list[str], str]:
    """Draw these in place of the agent's earlier answer. Gives their ids, and a note on any line kept.

    A line with an alert on it is kept, since erasing it would delete the alert.
    """
    sheet, alerted = context.chart.sheet, {alert.drawing for alert in context.chart.alerts}
    earlier = [old for old in context.chart.drawings if old.author == "agent" and is_earlier(old)]
    context.apply(*(Erase(sheet, old.id) for old in earlier if old.id not in alerted))
    kept = {_place(old): old.id for old in earlier if old.id in alerted}
    ids = []
    for drawing in drawings:
        if _place(drawing) in kept:
            ids.append(kept.pop(_place(drawing)))
        else:
            context.apply(Draw(sheet, drawing))
            ids.append(context.chart.drawings[-1].id)
    return ids, f"I kept {counted(len(kept), 'earlier line')} with an alert set." if kept else ""


def _place(drawing: Drawing) -> object:
    return getattr(drawing, "points", None) or getattr(drawing, "price", None)


def sentences(*parts: str | None) -> str:
    return " ".join(filter(None, parts))


def caveat(bars: Bars) -> str | None:
    """What makes the newest of these prices doubtful, if anything does."""
    if len(bars) and bars.time[-1] in bars.slips:
        return "The last price looks like a slip of units."
    return f"These are saved prices, up to {day(bars.time[-1], bars)}." if bars.stale and len(bars) else None


def times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count} times")
