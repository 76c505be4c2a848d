"""Tools for how many charts there are, and which of them is active."""

from collections.abc import Iterable, Sequence
from typing import Annotated

from pydantic import Field

from chartspeak.core.errors import Refused
from chartspeak.core.interval import ChartInterval
from chartspeak.core.words import counted, first_few, listed, sentences
from chartspeak.formulas.charted import title_of
from chartspeak.tools.answer import Answer
from chartspeak.tools.context import Context, Symbol
from chartspeak.tools.definition import tool
from chartspeak.tools.spans import set_chart_interval
from chartspeak.workspace.chart import MAX_CHARTS, ChartNumber
from chartspeak.workspace.commands import Arrange, Load, SelectChart
from chartspeak.workspace.layouts import require_chart, sources_for
from chartspeak.workspace.state import ChartState

_INDICATORS_NAMED = 4


class Arranged(Answer):
    charts: int
    active: int
    linked: bool
    charts_closed: int


@tool
async def set_layout(
    context: Context,
    charts: ChartNumber,
    linked: bool = False,
    symbols: Annotated[list[Symbol], Field(max_length=MAX_CHARTS)] | None = None,
    intervals: Annotated[list[ChartInterval], Field(max_length=MAX_CHARTS)] | None = None,
) -> Arranged:
    """Show 1 to 4 charts; `linked` ones share a symbol. `symbols` and `intervals` go to them in order."""
    wanted = [await context.symbol(each) for each in symbols or ()]
    if max(len(wanted), len(intervals or ())) > charts:
        raise Refused(f"That is more symbols or intervals than {counted(charts, 'chart')} can show.")
    if linked and len(set(wanted)) > 1:
        raise Refused(f"Linked charts share one symbol, so they cannot show {listed(wanted)}.")
    before, sources = context.chart, sources_for(context.workspace, charts)
    context.apply(Arrange(sources, linked))
    for number, symbol in enumerate(wanted, 1):
        with context.on_chart(number):
            if symbol != context.chart.symbol:
                context.apply(Load(symbol))
    for number, interval in enumerate(intervals or (), 1):
        with context.on_chart(number):
            await set_chart_interval(context, interval)
    return await arrangement(context, before, sources)


@tool
async def select_chart(context: Context, number: ChartNumber) -> Answer:
    """Make a chart the one that other tools act on. 1 is the left or top left."""
    context.apply(SelectChart(number), undoable=False)
    return Answer(text=f"Chart {number} is active: {await chart_words(context, context.chart)}.")


@tool(for_models=False)
async def close_chart(context: Context, number: ChartNumber | None = None) -> Arranged:
    """Close one of several charts, by default the active one. Those after it move up."""
    before, workspace, number = context.chart, context.workspace, number or context.workspace.active
    require_chart(workspace, number)
    sources = tuple(each for each in range(1, len(workspace.charts) + 1) if each != number)
    if not sources:
        raise Refused("The only chart cannot be closed.")
    context.apply(Arrange(sources, workspace.linked))
    return await arrangement(context, before, sources)


async def arrangement(context: Context, before: ChartState, sources: Sequence[int]) -> Arranged:
    """Says what is shown now, and what is not any more."""
    workspace, count = context.workspace, len(sources)
    shown = await _charts_words(context, [context.chart.on(number) for number in range(1, count + 1)])
    old_charts = [before.on(number) for number in range(1, len(before.workspace.charts) + 1)]
    closed = [
        f"chart {chart.number} ({await chart_words(context, chart)}{_contents_text(chart)})"
        for chart in old_charts
        if chart.number not in sources
    ]
    kept = {chart.symbol for chart in workspace.charts}
    replaced = _distinct(
        each.symbol for each in old_charts if each.number in sources and each.symbol not in kept
    )
    text = sentences(
        f"Showing {layout_words(count, workspace.linked)}: {shown}.",
        workspace.linked and old_charts[1:] and replaced and f"That takes the place of {listed(replaced)}.",
        before.workspace.linked and not workspace.linked and count > 1 and "They are no longer linked.",
        closed and f"Closed {listed(closed)}. Undo brings {'them' if closed[1:] else 'it'} back.",
    )
    return Arranged(
        text=text, charts=count, active=workspace.active, linked=workspace.linked, charts_closed=len(closed)
    )


def layout_words(count: int, linked: bool) -> str:
    return "one chart" if count == 1 else f"{count} {'linked ' if linked else ''}charts"


async def chart_words(context: Context, chart: ChartState) -> str:
    return await _charts_words(context, [chart])


async def _charts_words(context: Context, charts: Sequence[ChartState]) -> str:
    """As in "AAPL in daily and weekly bars", "AAPL and MSFT in daily bars", or else each by itself."""
    symbols, bars = _distinct(chart.symbol for chart in charts), []
    try:
        for chart in charts:
            interval = await context.market.nearest_interval(chart.symbol, chart.interval, chart.timeframe)
            bars.append(interval.bars_name.removesuffix(" bars"))
    except Refused:  # A chart with no prices can still be chosen or closed.
        return listed(symbols)
    if symbols[1:] and len(set(bars)) > 1:
        return listed([f"{chart.symbol} in {each} bars" for chart, each in zip(charts, bars, strict=True)])
    return f"{listed(symbols)} in {listed(_distinct(bars))} bars"


def _contents_text(chart: ChartState) -> str:
    things = [*map(title_of, chart.indicators), *chart.compare]
    return f", with {first_few(things, _INDICATORS_NAMED)}" if things else ""


def _distinct(items: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(items))
