"""An alert's rule. Rules are part of the chart, so undo covers them; whether one has fired is kept apart."""

from typing import Literal

from chartspeak.chart.indicators import Indicator
from chartspeak.chart.values import Frozen

Direction = Literal["above", "below"]
Trigger = Literal["touch", "close"]


class Mark(Frozen):
    """The newest bar that the source held at some moment, and how far it had reached by then."""

    interval: str
    time: int
    high: float
    low: float


class Alert(Frozen):
    """Price against `price`, an `indicator` or a `drawing`; or, given both, `indicator` against `price`."""

    id: str = ""
    symbol: str
    simulated: bool
    direction: Direction
    price: float | None = None
    indicator: Indicator | None = None
    drawing: str | None = None
    trigger: Trigger = "touch"
    interval: str
    """The chart's bars at arming. Closes, indicators and a line's slope are read on these."""
    armed: Mark
