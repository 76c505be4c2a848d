"""For tools that find their own prices: which bars they read, and how a new answer replaces the last."""

from collections.abc import Callable, Sequence

from chartspeak.core.words import counted
from chartspeak.market.bars import Bars
from chartspeak.tools.context import Context
from chartspeak.workspace.commands import Draw, Erase
from chartspeak.workspace.drawings import Drawing, place_of

_FEWEST_SEARCHED = 120


def bars_to_search(context: Context, bars: Bars) -> Bars:
    """The bars in view, and some before them if those are too few to hold any swings."""
    rows = context.rows_in_view(bars)
    return bars[max(0, min(rows.start, rows.stop - _FEWEST_SEARCHED)) : rows.stop]


def redraw(
    context: Context, drawings: Sequence[Drawing], is_earlier: Callable[[Drawing], bool]
) -> tuple[list[str], str]:
    """Draw these in place of the agent's earlier answer. Gives their ids, and a note on any line kept.

    A line with an alert or the user's label is kept. One that has evidence was drawn with no label.
    """
    instrument = context.chart.instrument
    alerted = {line for alert in context.chart.alerts for line in alert.lines}
    earlier = [old for old in context.chart.drawings if old.author == "agent" and is_earlier(old)]
    spared = alerted | {old.id for old in earlier if old.label and getattr(old, "evidence", None)}
    context.apply(*(Erase(instrument, old.id) for old in earlier if old.id not in spared))
    kept = {place_of(old): old.id for old in earlier if old.id in spared}
    ids = []
    for drawing in drawings:
        if place_of(drawing) in kept:
            ids.append(kept.pop(place_of(drawing)))
        else:
            context.apply(Draw(instrument, drawing))
            ids.append(context.chart.drawings[-1].id)
    why = "an alert set" if alerted.issuperset(kept.values()) else "a label or an alert"
    return ids, f"I kept {counted(len(kept), 'earlier line')} with {why}." if kept else ""
