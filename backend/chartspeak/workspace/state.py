"""A chart with what belongs on it: as tools and the grammar read it, and as clients are sent it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, NotRequired, cast

from cachetools import LRUCache, cached
from pydantic import Field
from typing_extensions import TypedDict

from chartspeak.core.errors import Refused
from chartspeak.core.instrument import InstrumentId
from chartspeak.core.interval import ChartInterval
from chartspeak.core.prices import Point, Scale
from chartspeak.core.times import Span, Timeframe
from chartspeak.core.validation import Frozen
from chartspeak.workspace.alerts import Alert, Direction
from chartspeak.workspace.apply import apply
from chartspeak.workspace.chart import MAX_CHARTS, Chart, Style
from chartspeak.workspace.commands import ChartCommand, Command, OnChart
from chartspeak.workspace.drawings import Drawing
from chartspeak.workspace.indicators import Indicator
from chartspeak.workspace.library import Highlight
from chartspeak.workspace.replay import Playback
from chartspeak.workspace.workspace import Workspace


class ShownAlert(TypedDict):
    """One on another symbol, or in a replay, has only its id and symbol. `list_alerts` has the rest."""

    id: str
    symbol: str | None
    formula: NotRequired[str]
    direction: NotRequired[Direction]
    price: NotRequired[float]
    indicator: NotRequired[Indicator]
    drawing: NotRequired[str]
    part: NotRequired[str]


class ShownPlayback(Playback):
    local: str
    """The replay's time on the exchange's clock: a date for its close, or else with the time of day."""


class ChartContents(Chart):
    """A chart with what is on it: the drawings of the symbol shown and no others."""

    alerts: tuple[ShownAlert, ...]
    highlight: Highlight | None
    explained: str | None
    replay: int | None
    """The time at which the session is held. The drawings are then those made in the replay."""
    simulated: bool
    drawings: tuple[Drawing, ...]


class ShownChart(ChartContents):
    """`chart_state` in every response and frame: the active chart, and what belongs to the whole session."""

    charts: tuple[Chart, ...]
    active: int
    linked: bool
    playback: ShownPlayback | None
    setups: tuple[str, ...]
    watchlist: tuple[str, ...]
    list_in_use: str
    lists: tuple[str, ...]
    notes_version: int
    """When it changes, `list_notes` has something new."""
    announcements: tuple[str, ...]
    """What was done unasked, such as following a split, and has yet to be told in a reply or dismissed."""


@dataclass(frozen=True, eq=False)
class ChartState:
    workspace: Workspace
    is_simulated: Callable[[str], bool]
    """Whether a symbol's prices are the demo's today. They may not have been when it was drawn on."""
    focus: int | None = None
    """The chart to read and change, if it is not simply the active one."""
    number: int = field(init=False)
    symbol: str = field(init=False)
    timeframe: Timeframe = field(init=False)
    interval: ChartInterval = field(init=False)
    style: Style = field(init=False)
    scale: Scale = field(init=False)
    span: Span | None = field(init=False)
    indicators: tuple[Indicator, ...] = field(init=False)
    compare: tuple[str, ...] = field(init=False)
    extended: bool = field(init=False)

    def __post_init__(self) -> None:
        number = min(self.focus or self.workspace.active, len(self.workspace.charts))
        vars(self).update(vars(self.workspace.charts[number - 1]), number=number)

    def on(self, number: int | None) -> "ChartState":
        return self if number == self.focus else replace(self, focus=number)

    @property
    def others(self) -> list["ChartState"]:
        return [self.on(n) for n in range(1, len(self.workspace.charts) + 1) if n != self.number]

    @property
    def simulated(self) -> bool:
        return self.is_simulated(self.symbol)

    @property
    def instrument(self) -> InstrumentId:
        return self.instrument_of(self.symbol)

    def instrument_of(self, symbol: str) -> InstrumentId:
        return InstrumentId(symbol, self.is_simulated(symbol), self.workspace.replay is not None)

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
        return tuple(self.workspace.drawings_on(self.instrument_of(symbol)).values())

    def drawing(self, drawing_id: str) -> Drawing:
        if drawing := self.workspace.drawings_on(self.instrument).get(drawing_id):
            return drawing
        ids = ", ".join(drawing.id for drawing in self.drawings[-20:]) or "none"
        raise Refused(f"{self.symbol} has no drawing {drawing_id!r}. Its drawings: {ids}.")

    def after(self, command: Command) -> "ChartState":
        return ChartState(apply(self.workspace, self.aimed(command)), self.is_simulated, self.focus)

    def aimed(self, command: Command) -> Command:
        return OnChart(self.number, command) if isinstance(command, ChartCommand) else command

    def contents(self) -> ChartContents:
        return ChartContents.model_construct(**self._contents())

    def shown(self) -> ShownChart:
        workspace, replay = self.workspace, self.workspace.replay
        return ShownChart.model_construct(
            **self._contents(),
            charts=workspace.charts,
            active=workspace.active,
            linked=workspace.linked,
            playback=ShownPlayback(**vars(workspace.playback), local=replay.local) if replay else None,
            setups=tuple(each.name for each in workspace.setups),
            watchlist=self.watchlist,
            list_in_use=workspace.watchlist.name,
            lists=tuple(each.name for each in workspace.lists),
            notes_version=workspace.marks.notes_version,
            announcements=tuple(each.text for each in workspace.announcements.values()),
        )

    def _contents(self) -> dict[str, Any]:
        workspace, instrument = self.workspace, self.instrument
        highlight = workspace.highlight
        if highlight and highlight.came_from and highlight.chart != self.number:
            highlight = highlight.but(came_from=None, went_to=None)
        drawings, explained = workspace.drawings_on(instrument), workspace.marks.explained
        return dict(
            vars(workspace.charts[self.number - 1]),
            alerts=_shown_alerts(workspace.alerts, instrument)[1],
            highlight=highlight if highlight and highlight.symbol == self.symbol else None,
            explained=explained if explained in drawings else None,
            replay=workspace.clock,
            simulated=instrument.simulated,
            drawings=tuple(drawings.values()),
        )


@cached(LRUCache(32), key=lambda alerts, instrument: (id(alerts), instrument))
def _shown_alerts(
    alerts: Mapping[str, Alert], instrument: InstrumentId
) -> tuple[object, tuple[ShownAlert, ...]]:
    """Cached, as most turns change no alert. The result holds `alerts`, so that its `id` is not reused."""
    return alerts, tuple(
        _in_full(alert)
        if alert.symbol == instrument.symbol and not instrument.practice
        else {"id": alert.id, "symbol": alert.symbol}
        for alert in alerts.values()
        if not alert.symbol or alert.simulated == instrument.simulated
    )


def _in_full(alert: Alert) -> ShownAlert:
    fields = vars(alert)
    return cast(
        ShownAlert, {name: fields[name] for name in ShownAlert.__annotations__ if fields[name] is not None}
    )


class ChartInView(Frozen):
    """What the tab that asked was looking at on one chart, for words such as "here" and "this line"."""

    span: Span | None = None
    pointer: Point | None = None
    selected: str | None = None


class TabView(ChartInView):
    """Its own fields are the active chart's."""

    charts: Annotated[tuple[ChartInView, ...], Field(max_length=MAX_CHARTS)] = ()
    """Each chart's, in order, if there are several."""

    def moved(self, left: int, arrived: int) -> "TabView":
        """With another chart's fields as its own."""
        if left == arrived:
            return self
        views = [*self.charts, *[ChartInView()] * (MAX_CHARTS - len(self.charts))]
        views[left - 1] = ChartInView(span=self.span, pointer=self.pointer, selected=self.selected)
        return self.but(**vars(views[arrived - 1]), charts=tuple(views))
