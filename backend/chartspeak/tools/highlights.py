"""Puts an answer's evidence on the chart. Only a sentence moves the view to it, and that is no undo step."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Annotated, Any

from pydantic import Field

from chartspeak.analysis.words import bar_name
from chartspeak.core.errors import Refused
from chartspeak.core.interval import Interval
from chartspeak.core.times import Span, Time
from chartspeak.market.bars import Bars
from chartspeak.market.timeline import shown_rows
from chartspeak.tools.answer import Answer
from chartspeak.tools.context import Context, Symbol
from chartspeak.tools.definition import tool
from chartspeak.tools.spans import view_name
from chartspeak.workspace.commands import Command, Compare, Load, PutItem, SetInterval, SetSpan, SetTimeframe
from chartspeak.workspace.drawings import Label
from chartspeak.workspace.library import MOST_MARKED, Highlight, MarkedBars, Shading, View
from chartspeak.workspace.workspace import HIGHLIGHT, Key

_MARGIN = 0.04
_FEWEST_SHOWN = 40


@tool(for_models=False)
async def show_evidence(
    context: Context,
    symbol: Symbol,
    interval: Interval,
    start: Time,
    end: Time,
    title: Label = "",
    marks: Annotated[list[MarkedBars], Field(max_length=8)] | None = None,
    shadings: Annotated[list[Shading], Field(max_length=MOST_MARKED)] | None = None,
) -> Answer:
    """Show a symbol between two times, with bars marked. go_back returns."""
    bars = await context.bars(symbol, interval)
    rows = shown_rows(bars, "MAX", Span(start=start, end=max(end, start + 1)))
    shaded = [_on_bars(each, bars) for each in shadings or ()]
    await show(context, bars, title, marks or (), shaded, rows, move=True)
    return Answer(text=f"Showing {bars.symbol} {bar_name(bars, rows.start)}.")


@tool
async def go_back(context: Context) -> Answer:
    """Return to the symbol and dates that were shown before an answer moved the chart."""
    highlight = context.workspace.highlight
    if not (highlight and highlight.came_from):
        raise Refused("No answer has moved the chart. Undo takes back your own last change.")
    with context.on_chart(highlight.chart):
        _move(context, highlight.came_from)
        context.apply(PutItem(Key(HIGHLIGHT, ""), None), undoable=False)
        return Answer(text=f"Back to {context.chart.symbol}, {await view_name(context)}.")


async def show(
    context: Context,
    bars: Bars,
    title: str,
    marks: Sequence[MarkedBars] = (),
    shadings: Sequence[Shading] = (),
    rows: slice | None = None,
    *,
    move: bool = False,
    compare: Sequence[str] = (),
) -> None:
    """`rows` are the bars to bring into view. With none, the view stays."""
    old, here = context.workspace.highlight, _view(context)
    came_from = old.came_from if old and (old.chart, old.went_to) == (context.chart.number, here) else None
    if rows and (move or context.in_a_turn):
        way_back = await _way_back(context)
        _move(context, await _view_of(context, bars, rows, compare))
        came_from = came_from or (way_back if _view(context) != here else None)
    highlight = Highlight(
        symbol=bars.symbol,
        interval=bars.interval,
        title=title,
        marks=tuple(each.but(times=each.times[-MOST_MARKED:]) for each in marks if each.times),
        shadings=tuple(shadings[-MOST_MARKED:]),
        came_from=came_from,
        went_to=_view(context) if came_from else None,
        chart=context.chart.number,
    )
    if came_from and bars.symbol != context.chart.symbol:
        return  # It could not be seen, and the way back would be lost.
    context.apply(
        PutItem(Key(HIGHLIGHT, ""), highlight if came_from or highlight.marks or shadings else None),
        undoable=False,
    )


def marked(times: Iterable[int], label: str | None = None, **look: Any) -> MarkedBars:
    return MarkedBars(times=tuple(map(int, times)), label=label, **look)


def _on_bars(shading: Shading, bars: Bars) -> Shading:
    """A month that starts on a Sunday is shaded from its Monday."""
    within = bars.time[bars.time.searchsorted(shading.start) : bars.time.searchsorted(shading.end, "right")]
    return shading.but(start=int(within[0]), end=int(within[-1])) if len(within) else shading


async def _way_back(context: Context) -> View:
    """With the dates of the bars shown, since those asked for may reach beyond the prices."""
    view = _view(context)
    if view.span:
        with suppress(Refused):
            bars = await context.bars()
            rows = shown_rows(bars, view.timeframe, view.span)
            return view.but(span=_span(bars, rows.start, rows.stop - 1))
    return view


def _span(bars: Bars, first: int, last: int) -> Span:
    return Span(start=int(bars.time[first]), end=max(int(bars.time[last]), int(bars.time[first]) + 1))


def _view(context: Context) -> View:
    return View.model_construct(**{name: getattr(context.chart, name) for name in View.model_fields})


async def _view_of(context: Context, bars: Bars, rows: slice, compare: Sequence[str]) -> View:
    """A comparison is counted from the view's first bar, so an answer that makes one gets no margin."""
    here = _view(context)
    count = rows.stop - rows.start
    margin = 0 if compare else max(round(count * _MARGIN), (_FEWEST_SHOWN - count) // 2, 1)
    compare = tuple(compare) or (here.compare if bars.symbol == here.symbol else ())
    first, last = max(rows.start - margin, 0), min(rows.stop + margin, len(bars)) - 1
    shown = await context.market.nearest_interval(bars.symbol, here.interval, here.timeframe)
    suits = (
        shown.intraday == bars.interval.intraday
        and (last + 1 - first) * bars.interval.seconds >= _FEWEST_SHOWN / 2 * shown.seconds
    )
    return here.but(
        symbol=bars.symbol,
        span=_span(bars, first, last),
        compare=compare,
        interval=here.interval if suits or shown == bars.interval else bars.interval,
    )


def _move(context: Context, to: View) -> None:
    def apply(*commands: Command) -> None:
        context.apply(*commands, undoable=False)

    if to.symbol != context.chart.symbol:
        apply(Load(to.symbol))
    if (to.timeframe, to.span) != (context.chart.timeframe, context.chart.span):
        if not to.span or to.timeframe != context.chart.timeframe:
            apply(SetTimeframe(to.timeframe))
        if to.span:
            apply(SetSpan(to.span))
    if to.interval != context.chart.interval:
        apply(SetInterval(to.interval))
    apply(*(Compare(symbol, on=False) for symbol in context.chart.compare if symbol not in to.compare))
    apply(*(Compare(symbol, on=True) for symbol in to.compare if symbol not in context.chart.compare))
