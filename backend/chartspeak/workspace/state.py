"""The active chart with what belongs on it: as tools and the grammar read it, and as clients are sent it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NotRequired, cast

from cachetools import LRUCache, cached
from typing_extensions import TypedDict

from chartspeak.core.errors import Refused
from chartspeak.core.instrument import InstrumentId
from chartspeak.core.interval import ChartInterval
from chartspeak.core.prices import Point, Scale
from chartspeak.core.times import Span, Timeframe
from chartspeak.core.validation import Frozen
from chartspeak.workspace.alerts import Alert, Direction
from chartspeak.workspace.apply import apply
from chartspeak.workspace.chart import Chart, Style
from chartspeak.workspace.commands import Command
from chartspeak.workspace.drawings import Drawing
from chartspeak.workspace.indicators import Indicator
from chartspeak.workspace.library import Highlight
from chartspeak.workspace.workspace import Workspace


class ShownAlert(TypedDict):
    """One on another symbol has only its id and symbol. `list_alerts` has the rest."""

    id: str
    symbol: str | None
    formula: NotRequired[str]
    direction: NotRequired[Direction]
    price: NotRequired[float]
    indicator: NotRequired[Indicator]
    drawing: NotRequired[str]


class ShownChart(Chart):
    """`chart_state` in every response and frame: it has the drawings of the symbol shown and no others."""

    alerts: tuple[ShownAlert, ...]
    watchlist: tuple[str, ...]
    list_in_use: str
    lists: tuple[str, ...]
    highlight: Highlight | None
    explained: str | None
    simulated: bool
    drawings: tuple[Drawing, ...]
    announcements: tuple[str, ...]
    """What was done unasked, such as following a split, and has yet to be told in a reply or dismissed."""


@dataclass(frozen=True, eq=False)
class ChartState:
    workspace: Workspace
    is_simulated: Callable[[str], bool]
    """Whether a symbol's prices are the demo's today. They may not have been when it was drawn on."""
    symbol: str = field(init=False)
    timeframe: Timeframe = field(init=False)
    interval: ChartInterval = field(init=False)
    style: Style = field(init=False)
    scale: Scale = field(init=False)
    span: Span | None = field(init=False)
    indicators: tuple[Indicator, ...] = field(init=False)
    compare: tuple[str, ...] = field(init=False)

    def __post_init__(self) -> None:
        vars(self).update(vars(self.workspace.chart))

    @property
    def simulated(self) -> bool:
        return self.is_simulated(self.symbol)

    @property
    def instrument(self) -> InstrumentId:
        return InstrumentId(self.symbol, self.simulated)

    @property
    def drawings(self) -> tuple[Drawing, ...]:
        return self.drawings_on(self.symbol)

    @property
    def alerts(self) -> tuple[Alert, ...]:
        """On every symbol, oldest first, but for those that were set on other prices than it has now."""
        alerts = self.workspace.alerts.values()
        return tuple(
            alert
            for alert in alerts
            if not alert.symbol or alert.simulated == self.is_simulated(alert.symbol)
        )

    @property
    def watchlist(self) -> tuple[str, ...]:
        return self.workspace.watchlist.symbols

    @property
    def last_touched(self) -> str | None:
        return self.workspace.marks.last_touched

    def drawings_on(self, symbol: str) -> tuple[Drawing, ...]:
        return tuple(self.workspace.drawings_on(InstrumentId(symbol, self.is_simulated(symbol))).values())

    def drawing(self, drawing_id: str) -> Drawing:
        if drawing := self.workspace.drawings_on(self.instrument).get(drawing_id):
            return drawing
        ids = ", ".join(drawing.id for drawing in self.drawings[-20:]) or "none"
        raise Refused(f"{self.symbol} has no drawing {drawing_id!r}. Its drawings: {ids}.")

    def after(self, command: Command) -> "ChartState":
        return ChartState(apply(self.workspace, command), self.is_simulated)

    def shown(self) -> ShownChart:
        workspace, instrument = self.workspace, self.instrument
        highlight = workspace.highlight
        drawings, explained = workspace.drawings_on(instrument), workspace.marks.explained
        return ShownChart.model_construct(
            **vars(workspace.chart),
            alerts=_listed(workspace.alerts, instrument)[1],
            watchlist=self.watchlist,
            list_in_use=workspace.watchlist.name,
            lists=tuple(each.name for each in workspace.lists),
            highlight=highlight if highlight and highlight.symbol == self.symbol else None,
            explained=explained if explained in drawings else None,
            simulated=instrument.simulated,
            drawings=tuple(drawings.values()),
            announcements=tuple(each.text for each in workspace.announcements.values()),
        )


@cached(LRUCache(32), key=lambda alerts, instrument: (id(alerts), instrument))
def _listed(alerts: Mapping[str, Alert], instrument: InstrumentId) -> tuple[object, tuple[ShownAlert, ...]]:
    """Most turns change no alert. The shelf is kept with the answer, so that no other can take its id."""
    return alerts, tuple(
        _in_full(alert) if alert.symbol == instrument.symbol else {"id": alert.id, "symbol": alert.symbol}
        for alert in alerts.values()
        if not alert.symbol or alert.simulated == instrument.simulated
    )


def _in_full(alert: Alert) -> ShownAlert:
    fields = vars(alert)
    return cast(
        ShownAlert, {name: fields[name] for name in ShownAlert.__annotations__ if fields[name] is not None}
    )


class TabView(Frozen):
    """What the tab that asked was looking at, for words such as "here" and "this line"."""

    span: Span | None = None
    pointer: Point | None = None
    selected: str | None = None
