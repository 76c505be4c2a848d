"""What a feed of prices must do, and how it fails."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping, Sequence
from datetime import date
from typing import ClassVar, NamedTuple

from chartspeak.core.instrument import FeedName
from chartspeak.core.interval import Interval
from chartspeak.market.bars import Bars
from chartspeak.market.headline import Headline
from chartspeak.market.symbols.listings import Listing

REQUESTS_AT_ONCE = 6
"""To each remote feed."""


class Trouble(Exception):
    """A remote feed has failed. The message is a clause that can begin a sentence."""


class Throttled(Trouble):
    def __init__(self, feed_title: str) -> None:
        super().__init__(f"{feed_title} is limiting requests")


class Down(Trouble):
    def __init__(self, feed_title: str) -> None:
        super().__init__(f"{feed_title} is not answering")


class Missing(Trouble):
    def __init__(self, feed_title: str) -> None:
        super().__init__(f"{feed_title} sends nothing newer")


class History(NamedTuple):
    bars: Bars
    session: tuple[int, int] | None = None
    """The start and end of the session that is running, or else of the last or the next."""


class Tick(NamedTuple):
    symbol: str
    time: float
    price: float
    day_volume: int | None


class Feed(ABC):
    name: FeedName
    title: str
    """As a sentence begins with it."""
    look_back_days: ClassVar[Mapping[Interval, int | None]] = {}
    """The intervals that it supplies, and how far back. Empty where each symbol's files decide."""

    def own_symbols(self) -> frozenset[str]:
        """Those that it has files for, in the directory or not."""
        return frozenset()

    def has(self, symbol: str) -> bool:
        """Whether it has a symbol that is in the directory, or its own."""
        return True


Files = Mapping[Interval, Bars | str]
"""For each interval, its bars or the reason that they cannot be read."""


class LocalFeed(Feed):
    """One that can tell at no cost whether its bars have changed."""

    is_written_in_place = False
    """Whether it can be read while another program is writing it."""

    @abstractmethod
    def data_version(self, symbol: str) -> Hashable: ...

    @abstractmethod
    async def read(self, symbol: str, interval: Interval | None) -> Files:
        """With no interval, which is how a feed of files is asked, all that the symbol has."""


class RemoteFeed(Feed):
    """One that is asked over the network. Its methods fail only with `Trouble`."""

    requests_a_minute: int
    """The pace of a scan."""

    @abstractmethod
    async def history(self, symbol: str, interval: Interval, start: int | None) -> History:
        """Never empty. No start means all of it."""

    @abstractmethod
    async def stream(self, wanted: Callable[[], set[str]], on_tick: Callable[[Tick], None]) -> None:
        """Follow the symbols that are wanted at each moment, until cancelled."""

    @abstractmethod
    async def search(self, text: str) -> Sequence[Listing]: ...

    @abstractmethod
    async def news(self, symbol: str) -> Sequence[Headline]:
        """Newest first."""

    @abstractmethod
    async def earnings_dates(self, symbol: str) -> Sequence[date]: ...

    @abstractmethod
    def close(self) -> None: ...
