"""A local feed behind the cache: it is read again only when its bars have changed."""

import asyncio
import time
from collections.abc import Collection, Hashable, Mapping
from dataclasses import dataclass

from chartspeak.core.errors import NoPrices
from chartspeak.core.interval import Interval
from chartspeak.market.adjustments import Adjustments
from chartspeak.market.bars import Bars
from chartspeak.market.feeds.base import LocalFeed
from chartspeak.market.half_written import has_lost_bars, with_half_written_warning
from chartspeak.market.single_flight import SingleFlight
from chartspeak.market.sources.base import Source
from chartspeak.market.sources.cache import BarCache, Cached
from chartspeak.market.sources.files import prepared

HALF_WRITTEN_S = 60
"""How long a file that has lost bars must stay as it is before it is believed."""


@dataclass(frozen=True)
class _Read:
    version: Hashable
    files: Mapping[Interval, Cached | str]
    whole: Mapping[Interval, Bars]
    """The last bars of each interval that were believed."""

    def __len__(self) -> int:
        return sum(len(file) for file in self.files.values() if isinstance(file, Cached))


class LocalSource(Source):
    feed: LocalFeed

    def __init__(self, feed: LocalFeed, cache: BarCache, adjustments: Adjustments) -> None:
        self.feed, self._cache, self._adjustments = feed, cache, adjustments
        self._reads: SingleFlight[_Read] = SingleFlight()
        self._doubted: dict[str, tuple[Hashable, float]] = {}
        """For each symbol whose file has lost bars: the feed's version then, and since when."""

    async def bars(
        self, symbol: str, supplied: Interval, interval: Interval, *, patient: bool = False
    ) -> Bars:
        # `supplied` came from `intervals`, which has just looked at the files.
        held = None if self.feed.look_back_days else self._cache.get((self.feed, symbol, None))
        files = (
            held.files if held else await self._files(symbol, supplied if self.feed.look_back_days else None)
        )
        file = files.get(supplied, f"The files of {symbol} have just changed. Try again.")
        if isinstance(file, str):
            raise NoPrices(file)
        return await file.at(interval)

    def data_version(self, symbol: str) -> tuple[Hashable, Hashable, bool]:
        """Its last part is whether a file that had lost bars has stayed so for long enough."""
        version, doubted = self.feed.data_version(symbol), self._doubted.get(symbol)
        settled = bool(doubted and doubted[0] == version and time.monotonic() >= doubted[1] + HALF_WRITTEN_S)
        return version, self._adjustments.of(symbol), settled

    async def intervals(self, symbol: str) -> Collection[Interval]:
        return self.feed.look_back_days or await self._files(symbol, None)

    async def _files(self, symbol: str, interval: Interval | None) -> Mapping[Interval, Cached | str]:
        key, version = (self.feed, symbol, interval), self.data_version(symbol)
        held: _Read | None = self._cache.get(key)
        if held is None or held.version != version:
            before = {} if held is None else held.whole
            held = await self._reads.join(
                (key, version), lambda: self._read(symbol, interval, version, before)
            )
            self._cache[key] = held
        return held.files

    async def _read(
        self,
        symbol: str,
        interval: Interval | None,
        version: tuple[Hashable, Hashable, bool],
        before: Mapping[Interval, Bars],
    ) -> _Read:
        splits, files = self._adjustments.of(symbol), await self.feed.read(symbol, interval)
        if self.feed.name == "files":
            files = await asyncio.to_thread(prepared, files, splits, time.time())
        feed_version, _, settled = version
        kept = {
            own: with_half_written_warning(before[own], file)
            for own, file in files.items()
            if not settled and own in before and isinstance(file, Bars) and has_lost_bars(file, before[own])
        }
        if kept:
            self._doubted[symbol] = feed_version, time.monotonic()
        cached = {
            own: Cached(file) if isinstance(file, Bars) else file for own, file in {**files, **kept}.items()
        }
        believed = {
            own: file.bars for own, file in cached.items() if isinstance(file, Cached) and own not in kept
        }
        return _Read(version, cached, {**before, **believed} if self.feed.is_written_in_place else {})
