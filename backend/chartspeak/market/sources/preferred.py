"""One symbol's prices from its official feed, or from Yahoo while that feed cannot serve them."""

import asyncio
import math
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from datetime import date

from chartspeak.core.errors import NoPrices, UnknownSymbol
from chartspeak.core.interval import DAILY, Interval
from chartspeak.core.times import DAY_S
from chartspeak.market.bars import Bars
from chartspeak.market.feeds.base import Down, Feed, FeedError, Missing, WrongKey
from chartspeak.market.headline import Headline
from chartspeak.market.sources.base import Source
from chartspeak.market.sources.earlier import EarlierBars
from chartspeak.market.sources.remote import RemoteSource

DOWN_RETRY_S, MISSING_RETRY_S = 60, 6 * 3_600
BLIP_S = 120
"""Saved bars that are no older than this ride out a fault."""
DELISTED_S = 10 * DAY_S


class PreferredSource(Source):
    """All its intervals change feed together. Only a stock's oldest daily bars are ever another feed's."""

    def __init__(
        self, official: RemoteSource, yahoo: RemoteSource, earlier: EarlierBars, clock: Callable[[], float]
    ) -> None:
        self._official, self._yahoo, self._earlier, self._clock = official, yahoo, earlier, clock
        self._error: FeedError | None = None
        """Why Yahoo is serving."""
        self._retry_at = math.inf
        self._retry: asyncio.Task[None] | None = None

    @property
    def feed(self) -> Feed:  # type: ignore[override]
        return self._serving.feed

    @property
    def _serving(self) -> RemoteSource:
        return self._yahoo if self._error else self._official

    async def bars(
        self, symbol: str, supplied: Interval, interval: Interval, *, patient: bool = False
    ) -> Bars:
        if self._clock() >= self._retry_at:
            self._retry_at, self._retry = math.inf, asyncio.create_task(self._try_again(symbol))
            if patient:
                await asyncio.shield(self._retry)
        if not self._error:
            try:
                bars = await self._official.bars(symbol, supplied, supplied, patient=patient)
            except (NoPrices, UnknownSymbol):
                if not await self._falls_back(symbol, supplied, None, patient):
                    raise
            else:
                if not await self._falls_back(symbol, supplied, bars, patient):
                    return await self._at_interval(bars, interval, patient)
        error, bars = self._error, await self._yahoo.bars(symbol, supplied, interval, patient=patient)
        if error is None or isinstance(error, Missing):
            return bars
        return bars.with_warning(f"{error}, so these prices are Yahoo's.")

    async def extended_bars(self, symbol: str, supplied: Interval, *, patient: bool = False) -> Bars:
        with suppress(NoPrices, UnknownSymbol):
            await self.bars(symbol, DAILY, DAILY, patient=patient)  # which settles the feed
        return await self._serving.extended_bars(symbol, supplied, patient=patient)

    def data_version(self, symbol: str) -> Hashable:
        due = self._clock() >= self._retry_at
        return self._error, due, self._earlier.held(symbol), self._serving.data_version(symbol)

    def expect(self, symbol: str, interval: Interval, *, soon: bool) -> None:
        will_ask = not self._error or self._clock() >= self._retry_at
        self._official.expect(symbol, interval, soon=soon and will_ask)

    async def fetch_afresh(self, symbol: str) -> None:
        await self._serving.fetch_afresh(symbol)

    async def keep_pace(self, symbol: str) -> None:
        await self._serving.keep_pace(symbol)

    async def has(self, symbol: str) -> bool:
        return await self._yahoo.has(symbol) or await self._official.has(symbol)

    def is_open(self, symbol: str, at: float) -> bool:
        return self._serving.is_open(symbol, at)

    async def news(self, symbol: str) -> Sequence[Headline]:
        return await self._yahoo.news(symbol)

    async def earnings_dates(self, symbol: str) -> Sequence[date]:
        return await self._yahoo.earnings_dates(symbol)

    async def _at_interval(self, bars: Bars, interval: Interval, patient: bool) -> Bars:
        if bars.interval == DAILY and bars.instrument.kind != "coin":
            return await (await self._earlier.before(bars, patient=patient)).at(interval)
        return await self._official.built_from(bars, interval)

    async def _falls_back(self, symbol: str, supplied: Interval, bars: Bars | None, patient: bool) -> bool:
        """Only if Yahoo has something better than those `bars`."""
        if not self._error and (error := await self._fault(symbol, supplied, bars, patient)):
            with suppress(NoPrices, UnknownSymbol):
                theirs = await self._yahoo.bars(symbol, supplied, supplied, patient=patient)
                if bars is None or not (theirs.stale or theirs.time[-1] < bars.time[-1]):
                    self._set_error(error)
        return self._error is not None

    async def _fault(
        self, symbol: str, supplied: Interval, bars: Bars | None, patient: bool
    ) -> FeedError | None:
        """Why the official feed cannot serve. A rate limit does not count: it passes soon."""
        error, age_s = (
            self._official.last_error(symbol, supplied),
            self._clock() - (bars.as_of if bars else 0),
        )
        if isinstance(error, WrongKey) or (isinstance(error, Down) and age_s > BLIP_S):
            return error
        if supplied == DAILY:
            is_lacking = age_s > DELISTED_S and (isinstance(error, Missing) or bool(bars and not bars.stale))
            return Missing(self._official.feed.title) if is_lacking else None
        return await self._daily_fault(symbol, patient) if isinstance(error, Missing) else None

    async def _daily_fault(self, symbol: str, patient: bool) -> FeedError | None:
        daily = None
        with suppress(NoPrices, UnknownSymbol):
            daily = await self._official.bars(symbol, DAILY, DAILY, patient=patient)
        return await self._fault(symbol, DAILY, daily, patient)

    async def _try_again(self, symbol: str) -> None:
        fault = await self._daily_fault(symbol, patient=True)
        self._set_error(fault or self._official.last_error(symbol, DAILY))

    def _set_error(self, error: FeedError | None) -> None:
        wait_s = MISSING_RETRY_S if isinstance(error, Missing) else DOWN_RETRY_S
        self._error, self._retry_at = error, self._clock() + wait_s if error else math.inf
