"""What a feed of prices must do, and how it fails."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from datetime import date
from typing import ClassVar, NamedTuple, Self

from chartspeak.core.errors import Refused
from chartspeak.core.instrument import FeedName
from chartspeak.core.interval import DAILY, Interval
from chartspeak.market.bars import Bars
from chartspeak.market.headline import Headline
from chartspeak.market.symbols.listings import Listing

REQUESTS_AT_ONCE = 6
"""To each remote feed."""


class FeedError(Exception):
    """A remote feed has failed. The message is a clause that can begin a sentence."""


class Throttled(FeedError):
    def __init__(self, feed_title: str, wait_s: float | None = None) -> None:
        super().__init__(f"{feed_title} is limiting requests")
        self.wait_s = wait_s
        """If the feed has said."""


class WrongKey(FeedError):
    pass


class Down(FeedError):
    def __init__(self, feed_title: str) -> None:
        super().__init__(f"{feed_title} is not answering")


class Missing(FeedError):
    def __init__(self, feed_title: str) -> None:
        super().__init__(f"{feed_title} sends nothing newer")


@dataclass(frozen=True)
class Access:
    """How the official feeds are reached. With no URL, at their makers' hosts."""

    alpaca_key_id: str = field(default="", repr=False)
    alpaca_secret: str = field(default="", repr=False)
    alpaca_url: str | None = None
    alpaca_stream_url: str | None = None
    coinbase_url: str | None = None
    coinbase_stream_url: str | None = None

    @property
    def has_alpaca_key(self) -> bool:
        return bool(self.alpaca_key_id and self.alpaca_secret)


class History(NamedTuple):
    bars: Bars
    session: tuple[int, int] | None = None
    """The start and end of the session that is running, or else of the last or the next."""


class Trades(NamedTuple):
    """A run of trades within one minute."""

    since: float
    open: float
    high: float
    low: float
    volume: float


class Tick(NamedTuple):
    symbol: str
    time: float
    price: float
    day_volume: int | None
    trades: Trades | None = None
    """Those that it is the last of, from a stream that tells of every trade. Without them it is a sample."""
    extended: bool = False
    """Of the pre-market or after-hours."""

    @classmethod
    def of_trade(
        cls, symbol: str, time: float, price: float, volume: float, extended: bool = False
    ) -> "Tick":
        return cls(symbol, time, price, None, Trades(time, price, price, price, volume), extended)

    def followed_by(self, other: "Tick") -> "Tick":
        """The two as one, if they are runs of the same minute. Otherwise the other."""
        if not (self.trades and other.trades and self.time // 60 == other.time // 60):
            return other
        one, two = self.trades, other.trades
        first = one if one.since <= two.since else two
        both = Trades(
            first.since, first.open, max(one.high, two.high), min(one.low, two.low), one.volume + two.volume
        )
        return (other if other.time >= self.time else self)._replace(trades=both)


class Outdated(NamedTuple):
    """The stream has missed some of a symbol's trades, or the feed has corrected a bar."""

    symbol: str


Wanted = Callable[[], Mapping[str, int]]
"""The symbols to stream at each moment. Where not all fit, those with the lowest numbers."""
OnEvent = Callable[[Tick | Outdated], None]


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
    """One that is asked over the network. Its methods fail only with `FeedError`."""

    look_back_days: ClassVar = {Interval("1m"): 7, Interval("5m"): 60, Interval("1h"): 730, DAILY: None}
    """The same for all, so that a change of feed changes no chart's reach."""
    requests_a_minute: int
    """The pace of a scan."""
    deadline_s: float | None = None
    """For a history that comes in many pages."""
    revised_s: int | None = None
    """How far back it may change its newest bars. If that is unknown, intraday ones are renewed daily."""
    has_one_stream = False
    """Whether processes must share a socket."""
    extended = False
    """Whether a US stock's intraday bars include extended hours."""

    def with_extended_hours(self) -> Self:
        """It shares this one's connections, and is neither streamed nor closed."""
        other = copy(self)
        other.extended = True
        return other

    def batch_size(self, interval: Interval, *, whole: bool) -> int:
        """How many symbols' `whole` histories, or else newest bars, are best asked for together."""
        return 1

    @abstractmethod
    async def history(self, symbol: str, interval: Interval, start: int | None) -> History:
        """Never empty. No start means all of it."""

    async def histories(
        self, symbols: Sequence[str], interval: Interval, start: int | None
    ) -> Mapping[str, History]:
        """For those of a batch that have any."""
        return {symbol: await self.history(symbol, interval, start) for symbol in symbols}

    @abstractmethod
    async def stream(self, wanted: Wanted, on_event: OnEvent) -> None:
        """Until cancelled."""

    async def search(self, text: str) -> Sequence[Listing]:
        return ()

    async def news(self, symbol: str) -> Sequence[Headline]:
        """Newest first."""
        raise Refused(f"News comes from Yahoo, and this server has only {self.title} for {symbol}.")

    async def earnings_dates(self, symbol: str) -> Sequence[date]:
        raise Refused(f"Earnings dates come from Yahoo, and this server has only {self.title} for {symbol}.")

    @abstractmethod
    async def close(self) -> None: ...
