"""What the market asks of a source."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Hashable, Sequence
from datetime import date

from chartspeak.core.errors import Refused
from chartspeak.core.interval import Interval
from chartspeak.market.bars import Bars
from chartspeak.market.feeds.base import Feed
from chartspeak.market.headline import Headline
from chartspeak.market.instruments import instrument_of
from chartspeak.market.symbols.listings import Listing

_ORIGINS = {"demo": "the demo", "files": "a file"}


class Source(ABC):
    feed: Feed

    @abstractmethod
    async def bars(
        self, symbol: str, supplied: Interval, interval: Interval, *, patient: bool = False
    ) -> Bars:
        """Built from those of one of its `intervals`, and never empty.

        A `patient` caller, such as a scan, keeps to the feed's pace and waits for fresh prices.
        """

    async def extended_bars(self, symbol: str, supplied: Interval, *, patient: bool = False) -> Bars:
        """A US stock's intraday bars, with any that it has of extended hours."""
        return await self.bars(symbol, supplied, supplied, patient=patient)

    @abstractmethod
    def data_version(self, symbol: str) -> Hashable:
        """A value that changes when the bars do, or when it is time to ask for them again."""

    async def fetch_afresh(self, symbol: str) -> None:
        """After this, the symbol's daily bars are no older than any that another process has seen."""
        return

    async def intervals(self, symbol: str) -> Collection[Interval]:
        """Those that the feed supplies. Any other is built from one of them."""
        return self.feed.look_back_days

    async def has(self, symbol: str) -> bool:
        """Whether it is known to have the symbol, without asking its feed for prices."""
        return self.feed.has(symbol)

    async def keep_pace(self, symbol: str) -> None:
        """Waits until the feed's rate limit has room for the symbol's daily bars. A local one has none."""
        return

    def expect(self, symbol: str, interval: Interval, *, soon: bool) -> None:
        """Whether those bars will `soon` be asked for. A feed that takes batches then fetches them early."""
        return

    def is_open(self, symbol: str, at: float) -> bool:
        return instrument_of(symbol, self.feed.name).hours.is_open(at)

    async def look_up(self, text: str) -> Listing | None:
        """A ticker or name that the directory lacks."""
        return None

    async def search(self, text: str) -> Sequence[Listing]:
        """Listings beyond the directory."""
        return ()

    async def news(self, symbol: str) -> Sequence[Headline]:
        raise Refused(f"News comes from Yahoo, and {symbol}'s prices come from {_ORIGINS[self.feed.name]}.")

    async def earnings_dates(self, symbol: str) -> Sequence[date]:
        raise Refused(
            f"Earnings dates come from Yahoo, and {symbol}'s prices come from {_ORIGINS[self.feed.name]}."
        )
