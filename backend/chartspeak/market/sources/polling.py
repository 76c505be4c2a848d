"""A remote feed's bars: from memory, then the store, and from the feed only when their time is up."""

import asyncio
from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import NamedTuple, cast

import numpy as np
from cachetools import LRUCache

from chartspeak.core.errors import NoPrices, Refused, UnknownSymbol
from chartspeak.core.interval import DAILY, Interval
from chartspeak.core.times import DAY_S
from chartspeak.market.bars import COLUMNS, Bars, joined
from chartspeak.market.clean import clean
from chartspeak.market.feeds.base import Missing, RemoteFeed, Throttled, Tick, Trouble
from chartspeak.market.single_flight import SingleFlight
from chartspeak.market.sources.cache import BarCache
from chartspeak.market.sources.held import POLL_S, Held
from chartspeak.market.sources.rate_limiter import RateLimiter
from chartspeak.market.sources.saved import Fetched, Saved

PATIENCE_S = 2.0
"""How long an asker waits for fresh bars when there are saved ones."""
FIRST_RETRY_S, LONGEST_RETRY_S = 5, 60
CLOCK_SKEW_S = 300
OVERLAP = 3
THROTTLED_TRIES = 4

_Key = tuple[str, Interval]


class _Failure(NamedTuple):
    trouble: Trouble
    wait_s: float
    retry_at: float


class Poller:
    def __init__(
        self,
        feed: RemoteFeed,
        cache: BarCache,
        limiter: RateLimiter,
        saved: Saved,
        clock: Callable[[], float],
    ) -> None:
        self._feed, self._cache, self._limiter, self._saved, self._clock = feed, cache, limiter, saved, clock
        self._failures: LRUCache[_Key, _Failure] = LRUCache(4_096)
        self._ticks: LRUCache[str, Tick] = LRUCache(4_096)
        self._refreshes: SingleFlight[Held] = SingleFlight()

    async def current(self, symbol: str, interval: Interval) -> Held:
        key, now = (symbol, interval), self._clock()
        held = self._held(key)
        if held and now < held.due_at:
            return held
        refresh = self._refreshes.start(key, lambda: self._refresh(key))
        if held and now < held.due_at + POLL_S:
            return held
        await asyncio.wait([refresh], timeout=PATIENCE_S)
        if not refresh.done() and (held := self._held(key)):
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

    async def fetch_afresh(self, symbol: str) -> None:
        """Asks the feed itself for the daily bars. The symbol's other bars are fetched when next wanted."""
        key, now = (symbol, DAILY), self._clock()
        failure = self._failures.get(key)
        if failure and now < failure.retry_at:
            raise self._refusal(*key, failure.trouble)
        try:
            fetched = await self._limiter.ask(lambda: self._fetch(*key, None, now))
        except Trouble as trouble:
            self._failures[key] = _Failure(trouble, FIRST_RETRY_S, now + FIRST_RETRY_S)
            raise self._refusal(*key, trouble) from None
        for held in self._all_held(symbol):
            held.due_at = min(held.due_at, now - POLL_S)
        held = self._hold(key, fetched)
        held.fetched = await self._saved.keep_bars(held.fetched, None)

    async def keep_pace(self, symbol: str, interval: Interval) -> None:
        """Waits only if `current` would send a request."""
        held = await self._newest_known((symbol, interval))
        if not (held and self._clock() < held.due_at) and not await self._limiter.is_paused():
            await self._limiter.keep_pace()

    def hear(self, tick: Tick) -> None:
        previous = self._ticks.get(tick.symbol)
        if tick.time > self._clock() + CLOCK_SKEW_S or (previous and tick.time < previous.time):
            return
        self._ticks[tick.symbol] = tick
        for held in self._all_held(tick.symbol):
            held.hear(tick, previous)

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

    def _held(self, key: _Key) -> Held | None:
        held: Held | None = self._cache.get((self._feed, *key))
        return held

    def _all_held(self, symbol: str) -> list[Held]:
        return [held for interval in self._feed.look_back_days if (held := self._held((symbol, interval)))]

    def _is_throttled(self, key: _Key) -> bool:
        return key in self._failures and isinstance(self._failures[key].trouble, Throttled)

    async def _newest_known(self, key: _Key) -> Held | None:
        """What is in memory, unless its time is up and another process has saved something newer."""
        held = self._held(key)
        if held and held.is_fresh(self._clock()):
            return held
        saved = await self._saved.bars(*key, newer_than=held.fetched.at if held else 0)
        return self._hold(key, saved) if saved else held

    async def _refresh(self, key: _Key) -> Held:
        held = await self._newest_known(key)
        if held and held.is_fresh(self._clock()):
            self._failures.pop(key, None)
            return held
        failure = self._failures.get(key)
        if failure is None or self._clock() >= failure.retry_at:
            try:
                now, before = self._clock(), held.fetched if held else None
                fetched = await self._limiter.ask(lambda: self._fetch(*key, before, now))
            except Trouble as trouble:
                wait_s = min(2 * failure.wait_s, LONGEST_RETRY_S) if failure else FIRST_RETRY_S
                failure = self._failures[key] = _Failure(trouble, wait_s, self._clock() + wait_s)
            else:
                self._failures.pop(key, None)
                held = self._hold(key, fetched)
                held.fetched = await self._saved.keep_bars(held.fetched, before)
                return held
        if held is None:
            raise self._refusal(*key, failure.trouble)
        held.go_stale(str(failure.trouble), self._clock(), failure.retry_at)
        return held

    def _hold(self, key: _Key, fetched: Fetched) -> Held:
        held = self._cache[self._feed, *key] = Held(fetched)
        # A poll can be older than the stream, and must not turn the price back.
        if tick := self._ticks.get(key[0]):
            held.hear(tick, None)
        return held

    async def _fetch(self, symbol: str, interval: Interval, before: Fetched | None, now: float) -> Fetched:
        """The newest bars alone where that will do, and intraday ones afresh once a day, which drops the
        oldest.
        """
        days = self._feed.look_back_days[interval]
        earliest = days and int(now) - days * DAY_S + 3_600
        history = None
        if before and len(before.bars) > OVERLAP and (not days or before.at // DAY_S == now // DAY_S):
            start = max(int(before.bars.time[-OVERLAP]) - DAY_S, earliest or 0)
            history = await self._feed.history(symbol, interval, start)
            bars = _extended(before.bars, history.bars)
            history = history._replace(bars=bars) if bars else None
        bars, session = history or await self._feed.history(symbol, interval, earliest)
        # Round-the-clock sessions end at 23:59.
        shut = session is not None and not session[0] - 120 <= now <= session[1] + 120
        return Fetched(bars, now, holiday=shut and bars.instrument.hours.is_open(now))

    def _refusal(self, symbol: str, interval: Interval, trouble: Trouble) -> Refused:
        title = self._feed.title
        if not isinstance(trouble, Missing):
            return NoPrices(
                f"{trouble}, and no {interval.bars_name} of {symbol} are saved. Try again shortly."
            )
        if (days := self._feed.look_back_days[interval]) is None:
            return UnknownSymbol(f"{title} has no prices for {symbol}.")
        return NoPrices(
            f"{title} keeps bars this short for {days} days, and has none for {symbol} in them. "
            "Try daily bars."
        )


def _extended(old: Bars, new: Bars) -> Bars | None:
    """None if a closed bar that both should hold has changed, as after a split."""
    new = new[new.time >= old.time[-OVERLAP]]
    if (
        not new
        or (old.dividends is None) != (new.dividends is None)
        or not set(new.splits) <= set(old.splits)
        or new.time[0] != old.time[-OVERLAP]
        or not np.isclose(new.close[0], old.close[-OVERLAP], 0.002, 0)
    ):
        return None
    both = joined(old, new)
    columns = (getattr(both, name) for name in COLUMNS)
    bars = clean(new.instrument, old.interval, *columns)
    paid = (
        None
        if new.dividends is None
        else tuple(sorted({each.time: each for each in (*(old.dividends or ()), *new.dividends)}.values()))
    )
    return replace(bars, as_of=new.as_of, dividends=paid, splits=old.splits)
