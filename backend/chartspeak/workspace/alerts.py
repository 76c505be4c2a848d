"""An alert's rule. It is part of the workspace, so undo covers it. Its firings are stored apart."""

import re
from datetime import date
from typing import Literal

from pydantic import Field

from chartspeak.core.instrument import FeedName, InstrumentId
from chartspeak.core.interval import Interval
from chartspeak.core.prices import Scale
from chartspeak.core.validation import Frozen, omitted_when_none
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
    simulated: bool = False
    """Of one symbol of a list, which may mix real prices with the demo's."""
    close_before: float | None = None
    """Of the bar before that one. A split restates it, and a crash does not."""
    coin_feed: FeedName | None = omitted_when_none()
    """Where a coin's prices came from. Each feed counts its volume in a unit of its own."""
    rounding: float = 0
    """After a split, how far the source's restated prices may be from these."""


class Alert(Frozen):
    """A `formula` on a symbol or a list.

    Or a level: price against a `price`, an `indicator` or a `drawing`, or,
    given both, `indicator` against `price`.
    """

    id: str = ""
    symbol: str | None
    list_name: str | None = None
    simulated: bool
    formula: str | None = None
    direction: Direction | None = None
    direction_given: bool = False
    """Otherwise it waits for a touch from whichever side the price is on, also after it is moved."""
    price: float | None = None
    indicator: Indicator | None = None
    drawing: str | None = None
    part: str | None = None
    """Which of the drawing's lines. A zone or channel with none is watched for the edge that price is
    heading for, and from inside it, with no `direction`, for both."""
    trigger: Trigger = "touch"
    interval: Interval
    """Closes, formulas and a line's slope are read on these bars."""
    scale: Scale = "linear"
    """The axis on which its trendline is straight."""
    repeat: bool = False
    extended: bool = False
    """Whether pre-market and after-hours prices count."""
    expires: date | None = None
    """The last day whose bars count."""
    round: int = 0
    """A firing belongs to one round. Changing the rule starts another, in which it can fire again."""
    armed: dict[str, PriceWhenSet]
    """For each symbol that it watches."""
    paused: dict[str, str] = Field(default_factory=dict)
    """The symbols that it cannot fire for until it is changed, each with the cause."""

    @property
    def instrument(self) -> InstrumentId:
        return InstrumentId(self.symbol or "", self.simulated)

    @property
    def lines(self) -> set[str]:
        """The ids of the drawings that it reads."""
        return {self.drawing} if self.drawing else set(re.findall(r'\bline\("(.*?)[."]', self.formula or ""))
