"""What is traded: everything that the product knows of a symbol, other than its prices."""

from dataclasses import dataclass, field
from decimal import Decimal
from typing import Literal, NamedTuple

from chartspeak.core.hours import Hours

Kind = Literal["stock", "etf", "index", "future", "currency", "coin"]
FeedName = Literal["yahoo", "alpaca", "coinbase", "files", "demo"]


class InstrumentId(NamedTuple):
    """What drawings and alerts belong to. It outlasts a change of feed, but not one to or from the demo."""

    symbol: str
    simulated: bool
    practice: bool = False
    """Drawn in a replay."""


@dataclass(frozen=True)
class Contract:
    point_value: Decimal
    """What one contract gains when the quoted price rises by 1, in whole currency: dollars, never cents."""
    tick: Decimal | None
    currency: str | None = None
    """Of its prices."""
    in_32nds: bool = False
    micro: str | None = None
    """The symbol of a smaller contract on the same thing."""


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
    """Of its prices, as Yahoo writes it: GBp is pence. None where nobody has said."""
    contract: Contract | None = None
    """The future that the symbol names. On another kind, a file may be of either: ES is also a stock."""
    regular_hours: Hours | None = field(default=None, kw_only=True)
    """Set where `hours` take in the pre-market and after-hours."""

    @property
    def tick(self) -> Decimal | None:
        """The step that its prices keep to, where that is fixed."""
        return self.contract.tick if self.contract and self.kind == "future" else None

    @property
    def pip(self) -> Decimal | None:
        if self.kind != "currency":
            return None
        return Decimal("0.01" if self.currency in ("JPY", "HUF") else "0.0001")

    @property
    def simulated(self) -> bool:
        return self.feed == "demo"
