"""A remote feed behind the cache and the back-off: bars kept live, search, news and earnings dates."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable, Sequence
from contextlib import suppress
from datetime import date
from typing import Any, TypeVar, cast

from cachetools import TTLCache

from chartspeak.core.errors import NoPrices, Refused, UnknownSymbol
from chartspeak.core.interval import DAILY, Interval
from chartspeak.market.bars import Bars
from chartspeak.market.changes import Changes
from chartspeak.market.feeds.base import FeedError, Outdated, RemoteFeed, Tick
from chartspeak.market.headline import Headline
from chartspeak.market.instruments import instrument_of
from chartspeak.market.single_flight import SingleFlight
from chartspeak.market.sources.base import Source
from chartspeak.market.sources.cache import BarCache, Cached
from chartspeak.market.sources.polling import Poller
from chartspeak.market.sources.rate_limiter import RateLimiter
from chartspeak.market.sources.saved import SavedPrices
from chartspeak.market.sources.sharing import SharedStream
from chartspeak.market.symbols import Listing, name_key, spell
from chartspeak.market.symbols.listings import UNRANKED, directory
from chartspeak.store.base import Store

T = TypeVar("T")

STREAMED_S = 120
"""A symbol stays on the stream this long after it was last asked for or watched."""
ANSWERS_KEPT_S = 300
SEARCH_PATIENCE_S = 1.5
LONGEST_SEARCH = 80


class RemoteSource(Source):
    feed: RemoteFeed

    def __init__(
        self, feed: RemoteFeed, cache: BarCache, store: Store, changes: Changes, clock: Callable[[], float]
    ) -> None:
        self._store, self._changes = store, changes
        self.feed, self._clock, self._saved = feed, clock, SavedPrices(store, feed.name)
        self._limiter = RateLimiter(feed, self._saved, clock)
        self._poller = Poller(feed, cache, self._limiter, self._saved, clock, self._wanted, changes.moved)
        longer, saved = feed.with_extended_hours(), SavedPrices(store, feed.name, extended=True)
        self._extended = Poller(longer, cache, self._limiter, saved, clock, self._wanted, changes.moved)
        self._asked_at: dict[str, float] = {}
        self._watched_at: dict[str, float] = {}
        self._answers: TTLCache[Hashable, Any, float] = TTLCache(512, ANSWERS_KEPT_S, clock)
        self._questions: SingleFlight[Any] = SingleFlight()

    async def bars(
        self, symbol: str, supplied: Interval, interval: Interval, *, patient: bool = False
    ) -> Bars:
        try:
            held = await (self._poller.fresh if patient else self._poller.current)(symbol, supplied)
        finally:
            self._poller.expect(symbol, supplied, soon=False)
        if not patient:
            self._asked_at[symbol] = self._clock()
        return await held.at(interval)

    async def extended_bars(self, symbol: str, supplied: Interval, *, patient: bool = False) -> Bars:
        if patient:
            return (await self._extended.fresh(symbol, supplied)).bars
        self._asked_at[symbol] = self._clock()
        return (await self._extended.current(symbol, supplied)).bars

    async def built_from(self, bars: Bars, interval: Interval) -> Bars:
        """Longer bars from some that it has just given."""
        held = self._poller.held(bars.symbol, bars.interval)
        return await (held if held and held.bars is bars else Cached(bars)).at(interval)

    async def saved_daily_bars(self, symbol: str) -> Bars | None:
        """Of any age."""
        saved = await self._saved.bars(symbol, DAILY, newer_than=0)
        return saved.bars if saved else None

    async def daily_bars_afresh(self, symbol: str, *, paced: bool) -> Bars:
        if paced:
            await self._limiter.keep_pace()
        return (await self._poller.fetch_afresh(symbol)).bars

    def expect(self, symbol: str, interval: Interval, *, soon: bool) -> None:
        self._poller.expect(symbol, interval, soon=soon)

    def last_error(self, symbol: str, interval: Interval) -> FeedError | None:
        return self._poller.last_error(symbol, interval)

    async def fetch_afresh(self, symbol: str) -> None:
        await self._questions.join((DAILY, symbol), lambda: self._poller.fetch_afresh(symbol))

    async def keep_pace(self, symbol: str) -> None:
        await self._poller.keep_pace(symbol, DAILY)

    def data_version(self, symbol: str) -> Hashable:
        self._watched_at[symbol] = self._clock()
        return self._poller.data_version(symbol), self._extended.data_version(symbol)

    def _on_event(self, event: Tick | Outdated) -> None:
        if not (isinstance(event, Tick) and event.extended):
            self._poller.on_event(event)
        self._extended.on_event(event)

    def _wanted(self) -> dict[str, int]:
        """First those on a chart, then those with an alert of their own, then quotes, and last a list's."""
        since = self._clock() - STREAMED_S
        self._asked_at = {symbol: at for symbol, at in self._asked_at.items() if at > since}
        self._watched_at = {symbol: at for symbol, at in self._watched_at.items() if at > since}
        ranks = dict.fromkeys(self._watched_at, 3)
        ranks |= {symbol: 1 if symbol in ranks else 2 for symbol in self._asked_at}
        return ranks | {symbol: 0 for symbol in self._changes.watched() if symbol in ranks}

    def is_open(self, symbol: str, at: float) -> bool:
        return super().is_open(symbol, at) and not self._poller.on_holiday(symbol, at)

    async def has(self, symbol: str) -> bool:
        return bool(directory().get(symbol) or await self._saved.listing(symbol))

    async def look_up(self, text: str) -> Listing | None:
        symbol = None
        with suppress(Refused):
            symbol = spell(text)
        if symbol and (listing := await self._saved.listing(symbol)):
            return listing
        found = await self._ask(
            self.feed.search, symbol or text[:LONGEST_SEARCH], f"{text[:40]} cannot be looked up"
        )
        # A feed's search always finds something. Only this ticker, or a name that starts so, was meant.
        meant = [each for each in found if each.symbol == symbol]
        meant += [each for each in found if f"{name_key(each.name)} ".startswith(f"{name_key(text)} ")]
        listing = meant[0] if meant else await self._traded(symbol) if symbol else None
        if listing:
            await self._saved.keep_listing(listing)
        return listing

    async def search(self, text: str) -> Sequence[Listing]:
        """Nothing when the feed is slow or down: a search box still has the directory."""
        with suppress(NoPrices, TimeoutError):
            async with asyncio.timeout(SEARCH_PATIENCE_S):
                return await self._ask(
                    self.feed.search, text[:LONGEST_SEARCH], f"{text[:40]} cannot be looked up"
                )
        return ()

    async def news(self, symbol: str) -> Sequence[Headline]:
        return await self._ask(self.feed.news, symbol, f"I have no news of {symbol}")

    async def earnings_dates(self, symbol: str) -> Sequence[date]:
        return await self._ask(self.feed.earnings_dates, symbol, f"I have no earnings date for {symbol}")

    async def run(self) -> None:
        """Keep the bars live until cancelled, and then let go of the feed."""
        try:
            if self.feed.has_one_stream:
                await SharedStream(self.feed, self._store, self._wanted, self._on_event).run()
            else:
                await self.feed.stream(self._wanted, self._on_event)
        finally:
            self._questions.cancel()
            self._poller.close()
            self._extended.close()
            await self.feed.close()

    async def _traded(self, symbol: str) -> Listing | None:
        """Search does not index every symbol that has prices."""
        with suppress(UnknownSymbol):
            await self.bars(symbol, DAILY, DAILY)
            return Listing(
                symbol=symbol, name=symbol, kind=instrument_of(symbol, self.feed.name).kind, rank=UNRANKED
            )
        return None

    async def _ask(self, question: Callable[[str], Awaitable[T]], subject: str, consequence: str) -> T:
        key = question, subject
        if (answer := self._answers.get(key)) is None:
            try:
                answer = await self._questions.join(key, lambda: self._limiter.ask(lambda: question(subject)))
            except FeedError as error:
                raise NoPrices(f"{error}, so {consequence}. Try again in a minute.") from None
            self._answers[key] = answer
        return cast(T, answer)
