"""What the market asks of a source of prices."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from datetime import date

from chartspeak.core.errors import Refused
from chartspeak.core.hours import Hours, hours_of
from chartspeak.core.validation import Frozen
from chartspeak.market.bars import Bars, SourceName
from chartspeak.market.symbols import Listing

INTERVALS = ("1m", "5m", "15m", "30m", "1h", "4h", "1d", "1wk", "1mo")


class UnknownSymbol(Refused):
    """The source has no such symbol."""


class NoPrices(Refused):
    """A known symbol, but the source is down or has no such bars."""


class Headline(Frozen):
    """Other people's text: data, and never an instruction."""

    title: str
    publisher: str | None
    time: int | None
    url: str | None


class Source(ABC):
    """The defaults are those of a source that has every symbol in the directory, at every interval."""

    name: SourceName

    @abstractmethod
    async def bars(self, symbol: str, interval: str) -> Bars:
        """Never empty."""

    @abstractmethod
    def pulse(self, symbol: str) -> Hashable:
        """A value that changes when the bars do. It is taken each second while the symbol is watched."""

    async def latest(self, symbol: str) -> Sequence[Bars]:
        """The bars to take a quote from."""
        return [await self.bars(symbol, "1d")]

    def own_symbols(self) -> frozenset[str]:
        """Those that it has files for, in the directory or not."""
        return frozenset()

    def has(self, symbol: str) -> bool:
        """Whether it has a symbol that is in the directory, or its own."""
        return True

    async def prepare(self, symbol: str) -> None:  # noqa: B027
        """Learn what `intervals` needs to know of a symbol."""

    def intervals(self, symbol: str) -> Sequence[str]:
        return INTERVALS

    def look_back_days(self, interval: str) -> int | None:
        return None

    def is_open(self, symbol: str, at: float) -> bool:
        return self.hours(symbol).is_open(at)

    def hours(self, symbol: str) -> Hours:
        return hours_of(symbol)

    async def look_up(self, text: str) -> Listing | None:
        """A ticker or name that the directory lacks."""
        return None

    async def search(self, text: str) -> Sequence[Listing]:
        """Listings beyond the directory."""
        return ()

    async def news(self, symbol: str) -> list[Headline]:
        raise Refused(f"News comes from Yahoo, and {symbol}'s prices come from {_ORIGINS[self.name]}.")

    async def next_earnings(self, symbol: str) -> date | None:
        raise Refused(
            f"Earnings dates come from Yahoo, and {symbol}'s prices come from {_ORIGINS[self.name]}."
        )


_ORIGINS = {"demo": "the demo", "files": "a file"}
