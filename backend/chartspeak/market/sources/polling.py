"""A remote feed's bars: from memory, then the store, and from the feed only when their time is up."""

import asyncio
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import NamedTuple, cast

from cachetools import LRUCache

from chartspeak.core.errors import NoPrices, Refused, UnknownSymbol
from chartspeak.core.interval import DAILY, Interval
from chartspeak.market.feeds.base import FeedError, Missing, Outdated, RemoteFeed, Throttled, Tick, WrongKey
from chartspeak.market.single_flight import SingleFlight
from chartspeak.market.sources.cache import BarCache
from chartspeak.market.sources.fetching import are_near, fetch, newest_start
from chartspeak.market.sources.held import POLL_S, Held
from chartspeak.market.sources.rate_limiter import RateLimiter
from chartspeak.market.sources.saved import Fetched, SavedPrices

PATIENCE_S = 2.0
"""How long a caller waits for fresh bars when there are saved ones."""
FIRST_RETRY_S, LONGEST_RETRY_S = 5, 60
CLOCK_SKEW_S = 300
THROTTLED_TRIES = 4

_Key = tuple[str, Interval]


class _Failure(NamedTuple):
    error: FeedError
    wait_s: float
    retry_at: float


class Poller:
    def __init__(
        self,
        feed: RemoteFeed,
        cache: BarCache,
        limiter: RateLimiter,
        saved: SavedPrices,
        clock: Callable[[], float],
        in_use: Callable[[], Iterable[str]],
        on_move: Callable[[str], None],
    ) -> None:
        self._in_use, self._on_move = in_use, on_move
        self._takes_batches = feed.batch_size(DAILY, whole=False) > 1
        self._feed, self._cache, self._limiter, self._saved, self._clock = feed, cache, limiter, saved, clock
        self._failures: LRUCache[_Key, _Failure] = LRUCache(4_096)
        self._ticks: LRUCache[str, Tick] = LRUCache(4_096)
        self._refreshes: SingleFlight[Held] = SingleFlight()
        self._outdated: LRUCache[str, float] = LRUCache(4_096)
        self._expected: dict[_Key, None] = {}
        self._batches: dict[_Key, asyncio.Task[dict[str, Held]]] = {}
        self._gathering = asyncio.Lock()

    def expect(self, symbol: str, interval: Interval, *, soon: bool) -> None:
        if soon and self._takes_batches:
            self._expected[symbol, interval] = None
        else:
            self._expected.pop((symbol, interval), None)

    def last_error(self, symbol: str, interval: Interval) -> FeedError | None:
        """Why the last request for those bars failed."""
        failure = self._failures.get((symbol, interval))
        return failure.error if failure else None

    async def current(self, symbol: str, interval: Interval) -> Held:
        key, now = (symbol, interval), self._clock()
        held = self.held(symbol, interval)
        if held and now < held.due_at:
            return held
        refresh = self._refreshes.start(key, lambda: self._refresh(key))
        if held and now < held.due_at + POLL_S:
            return held
        await asyncio.wait([refresh], timeout=PATIENCE_S)
        if not refresh.done() and (held := self.held(*key)):
            if now >= held.due_at:
                held.go_stale(f"{self._feed.title} is slow to answer", now, due_at=now)
            return held
        return await asyncio.shield(refresh)

    async def fresh(self, symbol: str, interval: Interval) -> Held:
        """At the feed's pace. If the feed limits requests, it waits and asks again."""
        key = symbol, interval
        for tries_left in reversed(range(THROTTLED_TRIES)):
            if (held := await self._newest_known(key)) and held.is_fresh(self._clock()):
                return held
            if self._is_throttled(key) or not (self._takes_batches and self._is_backing_off(key)):
                await self._limiter.wait_for_a_slot()
                self._failures.pop(key, None)
            try:
                held = await self._refreshes.join(key, lambda: self._refresh(key))
            except NoPrices:
                if not (tries_left and self._is_throttled(key)):
                    raise
            if not self._is_throttled(key):
                break
        return cast(Held, held)

    async def fetch_afresh(self, symbol: str) -> Held:
        """Asks the feed itself for the daily bars. The symbol's other bars are fetched when next wanted."""
        key, now = (symbol, DAILY), self._clock()
        failure = self._failures.get(key)
        if failure and now < failure.retry_at:
            raise self._refusal(*key, failure.error)
        try:
            if not (found := await self._limiter.ask(lambda: fetch(self._feed, DAILY, {symbol: None}, now))):
                raise Missing(self._feed.title)
        except FeedError as error:
            self._failures[key] = _Failure(error, FIRST_RETRY_S, now + FIRST_RETRY_S)
            raise self._refusal(*key, error) from None
        for held in self._all_held(symbol):
            held.due_at = min(held.due_at, now - POLL_S)
        held = self._hold(key, found[symbol])
        held.fetched = await self._saved.keep_bars(held.fetched, None)
        return held

    async def keep_pace(self, symbol: str, interval: Interval) -> None:
        """Waits only if `current` would send a request."""
        held = await self._newest_known((symbol, interval))
        if not (held and self._clock() < held.due_at) and not await self._limiter.is_paused():
            await self._limiter.keep_pace()

    def on_event(self, event: Tick | Outdated) -> None:
        symbol, now, previous = event.symbol, self._clock(), self._ticks.get(event.symbol)
        if isinstance(event, Outdated):
            self._outdated[symbol] = now
            for held in self._all_held(symbol):
                held.outdate(now)
        elif event.time <= now + CLOCK_SKEW_S and not (previous and event.time < previous.time):
            self._ticks[symbol] = previous.followed_by(event) if previous else event
            for held in self._all_held(symbol):
                held.add_tick(event, previous)
        self._on_move(symbol)

    def data_version(self, symbol: str) -> Hashable:
        """Falling due counts as a change: watchers then ask for what they still show, which polls it."""
        now = self._clock()
        failures = filter(
            None, (self._failures.get((symbol, interval)) for interval in self._feed.look_back_days)
        )
        return (
            *((held.bars, now >= held.due_at) for held in self._all_held(symbol)),
            *((failure.retry_at, now >= failure.retry_at) for failure in failures),
        )

    def on_holiday(self, symbol: str, at: float) -> bool:
        """Whether the feed said lately that the market is shut, against its usual hours."""
        newest = max(
            (held.fetched for held in self._all_held(symbol)), key=lambda each: each.at, default=None
        )
        return newest is not None and newest.holiday and abs(at - newest.at) < 3_600

    def close(self) -> None:
        self._refreshes.cancel()
        for task in self._batches.values():
            task.cancel()

    def held(self, symbol: str, interval: Interval) -> Held | None:
        held: Held | None = self._cache.get((self._feed, symbol, interval))
        return held

    def _all_held(self, symbol: str) -> list[Held]:
        return [held for interval in self._feed.look_back_days if (held := self.held(symbol, interval))]

    def _is_backing_off(self, key: _Key) -> bool:
        return key in self._failures and self._clock() < self._failures[key].retry_at

    def _is_throttled(self, key: _Key) -> bool:
        return key in self._failures and isinstance(self._failures[key].error, Throttled)

    async def _newest_known(self, key: _Key) -> Held | None:
        """What is in memory, unless its time is up and another process has saved something newer."""
        held = self.held(*key)
        if held and held.is_fresh(self._clock()):
            return held
        saved = await self._saved.bars(*key, newer_than=held.fetched.at if held else 0)
        return self._hold(key, saved) if saved else held

    async def _refresh(self, key: _Key) -> Held:
        held = await self._newest_known(key)
        if held and held.is_fresh(self._clock()):
            self._failures.pop(key, None)
            return held
        if not self._is_backing_off(key) and (fetched := await self._fetch(key, held)):
            return fetched
        if (failure := self._failures.get(key)) is None:  # A scan has cleared it, to try again.
            return await self._refresh(key)
        if held is None:
            raise self._refusal(*key, failure.error)
        held.go_stale(str(failure.error), self._clock(), failure.retry_at)
        return held

    async def _fetch(self, key: _Key, held: Held | None) -> Held | None:
        """With others that are due, where the feed takes batches. None if it has failed."""
        async with self._gathering:
            if key not in self._batches:
                if (newer := self.held(*key)) and newer is not held and newer.is_fresh(self._clock()):
                    return newer
                if self._is_backing_off(key):
                    return None
                batch = {key[0]: held.fetched if held else None}
                batch |= await self._others_to_fetch(key, batch[key[0]])
                task = asyncio.create_task(self._fetch_batch(key[1], batch))
                self._batches |= {(symbol, key[1]): task for symbol in batch}
            task = self._batches[key]
        return (await asyncio.shield(task)).get(key[0])

    async def _others_to_fetch(self, key: _Key, before: Fetched | None) -> dict[str, Fetched | None]:
        """Those that a scan will come to, and those in use, if they need about the same bars."""
        interval, now, found = key[1], self._clock(), dict[str, Fetched | None]()
        start = newest_start(self._feed, before, now)
        room = self._feed.batch_size(interval, whole=start is None) - 1
        if not room:
            return found
        expected = [
            symbol for symbol, each in list(self._expected) if each == interval and key in self._expected
        ]
        in_use = [symbol for symbol in self._in_use() if start and self.held(symbol, interval)]
        for symbol in dict.fromkeys([*expected, *in_use]):
            other = symbol, interval
            if other == key or other in self._batches or self._is_backing_off(other):
                continue
            held = await self._newest_known(other)
            # One that is nearly due comes along, so that polls fall into step.
            if held and held.is_fresh(now + POLL_S / 2):
                continue
            theirs = held.fetched if held else None
            if are_near(start, newest_start(self._feed, theirs, now), interval):
                found[symbol] = theirs
                if len(found) == room:
                    break
        return found

    async def _fetch_batch(self, interval: Interval, batch: Mapping[str, Fetched | None]) -> dict[str, Held]:
        found, now = dict[str, Fetched](), self._clock()
        error: FeedError = Missing(self._feed.title)
        try:
            try:
                found = await self._limiter.ask(lambda: fetch(self._feed, interval, batch, now))
            except FeedError as failed:
                error = failed
            kept = {symbol: self._hold((symbol, interval), fetched) for symbol, fetched in found.items()}
            for symbol, before in batch.items():
                last = self._failures.pop((symbol, interval), None)
                if symbol not in found:
                    wait_s = min(2 * last.wait_s, LONGEST_RETRY_S) if last else FIRST_RETRY_S
                    if self._takes_batches and before is None and isinstance(error, Missing):
                        wait_s = LONGEST_RETRY_S  # or a scan would ask for each of them again
                    self._failures[symbol, interval] = _Failure(error, wait_s, self._clock() + wait_s)
            for symbol, held in kept.items():
                held.fetched = await self._saved.keep_bars(held.fetched, batch[symbol])
            return kept
        finally:
            for symbol in batch:
                del self._batches[symbol, interval]

    def _hold(self, key: _Key, fetched: Fetched) -> Held:
        held = self._cache[self._feed, *key] = Held(fetched)
        # A poll can be older than the stream, and must not turn the price back.
        if tick := self._ticks.get(key[0]):
            if tick.trades and tick.trades.since < fetched.bars.as_of + 1:  # It has counted some of them.
                tick = Tick.of_trade(tick.symbol, tick.time, tick.price, 0)
            held.add_tick(tick, None)
        if (outdated_at := self._outdated.get(key[0], 0)) > fetched.at:
            held.outdate(outdated_at)
        self._on_move(key[0])
        return held

    def _refusal(self, symbol: str, interval: Interval, error: FeedError) -> Refused:
        title = self._feed.title
        if isinstance(error, WrongKey):
            return NoPrices(f"{error}. Set both as Alpaca's dashboard gives them, and restart chartspeak.")
        if not isinstance(error, Missing):
            return NoPrices(f"{error}, and no {interval.bars_name} of {symbol} are saved. Try again shortly.")
        if (days := self._feed.look_back_days[interval]) is None:
            return UnknownSymbol(f"{title} has no prices for {symbol}.")
        return NoPrices(
            f"{title} keeps bars this short for {days} days, and has none for {symbol} in them. "
            "Try daily bars."
        )
