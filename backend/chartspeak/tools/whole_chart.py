"""Tools for the chart as a whole: describing it and clearing it."""

from typing import Any

from chartspeak.analysis.words import drawing_words
from chartspeak.core.errors import Refused
from chartspeak.core.words import counted, listed, sentences
from chartspeak.formulas.charted import title_of
from chartspeak.tools.answer import Removed
from chartspeak.tools.context import Context
from chartspeak.tools.definition import tool
from chartspeak.tools.layouts import chart_words
from chartspeak.tools.practice import scores, unscored_text
from chartspeak.tools.spans import view_as_seen
from chartspeak.workspace.commands import Clear, Clearable
from chartspeak.workspace.drawings import Author
from chartspeak.workspace.state import ChartState

DRAWINGS_NAMED = 6


@tool
async def get_current_chart_state(context: Context) -> dict[str, Any]:
    """Say what is on the chart: symbol, timeframe, indicators, comparisons, and drawings with their ids."""
    chart = context.chart
    view = (
        f"{chart.symbol}, {await view_as_seen(context)}{', on a log scale' if chart.scale == 'log' else ''}."
    )
    drawings = [drawing_words(drawing) for drawing in chart.drawings[:DRAWINGS_NAMED]]
    if unnamed := len(chart.drawings[DRAWINGS_NAMED:]):
        drawings.append(f"{unnamed} more")
    parts = {
        "Indicators": [title_of(item) for item in chart.indicators],
        "Compared with": list(chart.compare),
        "Drawings": drawings,
    }
    contents = [f"{name}: {listed(items)}." for name, items in parts.items() if items]
    others = () if chart.focus else chart.others
    text = sentences(
        f"Chart {chart.number} is {view}" if others else view,
        chart.extended and "Extended hours are on.",
        *(contents or ["Nothing else is on it."]),
        *[f"Chart {other.number} is {await chart_words(context, other)}." for other in others],
    )
    shown = chart.shown().model_dump(mode="json", exclude={"alerts", "explained", "highlight"})
    return {
        "text": text,
        **shown,
        "indicators": [item.indicator for item in chart.indicators],
        "indicator_settings": shown["indicators"],
        "source": context.market.source_of(chart.symbol),
    }


@tool
async def clear_chart(context: Context, what: Clearable, author: Author | None = None) -> Removed:
    """Remove all the drawings on this symbol, the indicators, the comparisons, an answer's marks, or all.

    With `author`, only their drawings go: "agent" means the lines that chartspeak chose.
    """
    if author and what not in ("drawings", "all"):
        raise Refused(f"Only drawings have an author. Clear the {what} without one.")
    before, scored = _counts(context.chart), await scores(context)
    context.apply(Clear(context.chart.instrument, what, author))
    if what == "marks":
        return Removed(text="Cleared the marks.", alerts_removed=0)
    gone = [
        counted(before[noun] - left, noun)
        for noun, left in _counts(context.chart).items()
        if left < before[noun]
    ]
    text = f"Cleared {listed(gone)}." if gone else "There was nothing to clear."
    text = sentences(text, await unscored_text(context, scored))
    return Removed(text=text, alerts_removed=before["alert"] - len(context.chart.alerts))


def _counts(chart: ChartState) -> dict[str, int]:
    parts = {
        "drawing": chart.drawings,
        "indicator": chart.indicators,
        "comparison": chart.compare,
        "alert": chart.alerts,
    }
    return {noun: len(items) for noun, items in parts.items()}
