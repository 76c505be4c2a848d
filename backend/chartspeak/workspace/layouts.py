"""Opening, closing, choosing and linking charts."""

from collections.abc import Callable, Sequence

from chartspeak.core.errors import Refused
from chartspeak.workspace.chart import Chart
from chartspeak.workspace.workspace import HIGHLIGHT, LAYOUT, Item, Key, Workspace, chart_key

_LAYOUT_KEY = Key(LAYOUT, "")


def require_chart(workspace: Workspace, number: int) -> None:
    if not 1 <= number <= (count := len(workspace.charts)):
        open_now = "only one is open" if count == 1 else f"only {count} are open"
        raise Refused(f"There is no chart {number}: {open_now}.")


def selected(workspace: Workspace, number: int) -> Workspace:
    require_chart(workspace, number)
    return _with_layout(workspace, active=number)


def on_chart(workspace: Workspace, number: int, change: Callable[[Workspace], Workspace]) -> Workspace:
    """Makes a change as if that chart were the active one."""
    if number == workspace.active:
        return change(workspace)
    return change(selected(workspace, number)).with_items({_LAYOUT_KEY: workspace.get(_LAYOUT_KEY)})


def sources_for(workspace: Workspace, count: int) -> tuple[int, ...]:
    """For `arranged`: new charts are copies of the active one, which is never among those that close."""
    kept = list(range(1, min(count, len(workspace.charts)) + 1))
    if workspace.active not in kept:
        kept[-1] = workspace.active
    return (*kept, *[workspace.active] * (count - len(kept)))


def arranged(workspace: Workspace, sources: Sequence[int], linked: bool) -> Workspace:
    items: dict[Key, Item | None] = {chart_key(n): None for n in range(1, len(workspace.charts) + 1)}
    for place, source in enumerate(sources):
        require_chart(workspace, source)
        chart = workspace.charts[source - 1]
        if source in sources[:place]:
            workspace, chart = _copied(workspace, chart)
        items[chart_key(place + 1)] = chart
    if highlight := workspace.highlight:
        items[Key(HIGHLIGHT, "")] = (
            highlight.but(chart=sources.index(highlight.chart) + 1)
            if highlight.chart in sources
            else highlight.but(chart=1, came_from=None, went_to=None)
        )
    was = workspace.active
    active = sources.index(was) + 1 if was in sources else min(was, len(sources))
    placed = _with_layout(workspace.with_items(items), active=active, linked=linked and len(sources) > 1)
    return with_links_followed(placed)


def with_links_followed(workspace: Workspace) -> Workspace:
    """Linked charts take the active one's symbol. Each keeps its own comparisons."""
    if not workspace.linked:
        return workspace
    symbol = workspace.chart.symbol
    return workspace.with_items(
        {
            chart_key(number): chart.but(
                symbol=symbol, compare=tuple(each for each in chart.compare if each != symbol)
            )
            for number, chart in enumerate(workspace.charts, 1)
            if chart.symbol != symbol
        }
    )


def _with_layout(workspace: Workspace, **changes: object) -> Workspace:
    layout = workspace.layout.but(**changes)
    return workspace if layout == workspace.layout else workspace.with_items({_LAYOUT_KEY: layout})


def _copied(workspace: Workspace, chart: Chart) -> tuple[Workspace, Chart]:
    """Its indicators get ids of their own, so that an id says which chart is meant."""
    issued = workspace.marks.issued
    copies = tuple(each.but(id=f"i{issued.indicators + n}") for n, each in enumerate(chart.indicators, 1))
    issued = issued.but(indicators=issued.indicators + len(copies))
    return workspace.with_bookkeeping(issued=issued), chart.but(indicators=copies)
