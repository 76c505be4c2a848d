"""What is traded: everything that the product knows of a symbol, other than its prices."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from chartspeak.core.hours import Hours

Kind = Literal["stock", "etf", "index", "future", "currency", "coin"]
FeedName = Literal["yahoo", "files", "demo"]


class InstrumentId(NamedTuple):
    """What drawings and alerts belong to. It outlasts a change of feed, but not one to or from the demo."""

    symbol: str
    simulated: bool


@dataclass(frozen=True)
class Instrument:
    symbol: str
    """In Yahoo's spelling."""
    feed: FeedName
    kind: Kind
    hours: Hours
    """Its sessions, calendar and time zone."""
    shown_in: str | None = field(default=None, kw_only=True)
    """The zone that its file was given in, where that is not the exchange's."""
    currency: str | None
    """Of its prices, as Yahoo writes it: GBp is pence."""

    @property
    def simulated(self) -> bool:
        return self.feed == "demo"
