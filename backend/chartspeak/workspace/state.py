"""The chart that the server owns, and the part of it that clients see."""

from typing import Annotated, Literal

from chartspeak.core.errors import Refused
from chartspeak.core.instrument import InstrumentId
from chartspeak.core.interval import ChartInterval
from chartspeak.core.prices import Point, Scale
from chartspeak.core.times import Span, Timeframe
from chartspeak.core.validation import ANY_CASE_LOWER, Frozen
from chartspeak.workspace.alerts import Alert
from chartspeak.workspace.drawings import Drawing
from chartspeak.workspace.indicators import Indicator

Style = Annotated[Literal["candles", "bars", "line", "area", "heikin_ashi"], ANY_CASE_LOWER]


class Layer(Frozen):
    sheet: InstrumentId
    drawings: tuple[Drawing, ...]


class Issued(Frozen):
    """How many ids of each kind have been given out. Undo never lowers these, so no id is used twice."""

    indicators: int = 0
    drawings: int = 0
    alerts: int = 0


class _Chart(Frozen):
    symbol: str
    timeframe: Timeframe = "1Y"
    interval: ChartInterval = "auto"
    style: Style = "candles"
    scale: Scale = "linear"
    span: Span | None = None
    """Dates asked for by name. They stand in for the timeframe until it is set again."""
    indicators: tuple[Indicator, ...] = ()
    compare: tuple[str, ...] = ()
    alerts: tuple[Alert, ...] = ()
    watchlist: tuple[str, ...] = ()
    explained: str | None = None
    """The drawing whose touches are marked."""
    simulated: bool = False


class ShownChart(_Chart):
    """`chart_state` in every response and frame: it has the drawings of the symbol shown and no others."""

    drawings: tuple[Drawing, ...] = ()


class ChartState(_Chart):
    layers: tuple[Layer, ...] = ()
    issued: Issued = Issued()
    last_touched: str | None = None
    """What "it" means: the id of an indicator, drawing or alert, or a compared symbol."""

    @property
    def sheet(self) -> InstrumentId:
        return InstrumentId(symbol=self.symbol, simulated=self.simulated)

    @property
    def drawings(self) -> tuple[Drawing, ...]:
        return self.drawings_on(self.sheet)

    def drawings_on(self, sheet: InstrumentId) -> tuple[Drawing, ...]:
        return next((layer.drawings for layer in self.layers if layer.sheet == sheet), ())

    def drawing(self, drawing_id: str) -> Drawing:
        for drawing in self.drawings:
            if drawing.id == drawing_id:
                return drawing
        ids = ", ".join(drawing.id for drawing in self.drawings[-20:]) or "none"
        raise Refused(f"{self.symbol} has no drawing {drawing_id!r}. Its drawings: {ids}.")

    def shown(self) -> ShownChart:
        fields = {name: getattr(self, name) for name in ShownChart.model_fields}
        fields["alerts"] = tuple(alert for alert in self.alerts if alert.simulated == self.simulated)
        return ShownChart(**fields)


class TabView(Frozen):
    """What the tab that asked was looking at, for words such as "here" and "this line"."""

    span: Span | None = None
    pointer: Point | None = None
    selected: str | None = None
