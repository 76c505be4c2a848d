"""An alert's rule. Rules are part of the workspace, so undo covers them; whether one has fired is kept
apart.
"""

from typing import Literal

from chartspeak.core.instrument import InstrumentId
from chartspeak.core.interval import Interval
from chartspeak.core.prices import Scale
from chartspeak.core.validation import Frozen
from chartspeak.workspace.indicators import Indicator

Direction = Literal["above", "below"]
Trigger = Literal["touch", "close"]


class PriceWhenSet(Frozen):
    """The newest price that the source held when an alert was set. Only what comes after it counts."""

    as_of: int
    interval: Interval
    """The finest bars that held that price. The next fields are of the last of them, as it then stood."""
    time: int
    high: float
    low: float
    close: float
    unclosed_from: int
    """The alert's own bars from this time on had yet to close."""
    clock: int
    """When this was. It tells how long prices have been silent, and never which of them count."""


class Alert(Frozen):
    """Price against `price`, an `indicator` or a `drawing`; or, given both, `indicator` against `price`."""

    id: str = ""
    symbol: str
    simulated: bool
    direction: Direction
    direction_given: bool = False
    """Otherwise it waits for a touch from whichever side the price is on, also after it is moved."""
    price: float | None = None
    indicator: Indicator | None = None
    drawing: str | None = None
    trigger: Trigger = "touch"
    interval: Interval
    """The chart's bars at arming. Closes, indicators and a line's slope are read on these."""
    scale: Scale = "linear"
    """The axis on which its trendline is straight."""
    round: int = 0
    """A firing belongs to one round. Changing the rule starts another, in which it can fire again."""
    armed: PriceWhenSet

    @property
    def instrument(self) -> InstrumentId:
        return InstrumentId(self.symbol, self.simulated)
