"""A local feed behind the cache: it is read again only when its bars have changed."""

import asyncio
from collections.abc import Collection, Hashable, Mapping
from dataclasses import dataclass

from chartspeak.core.errors import NoPrices
from chartspeak.core.interval import Interval
from chartspeak.market.adjustments import Adjustments
from chartspeak.market.bars import Bars
from chartspeak.market.feeds.base import LocalFeed
from chartspeak.market.single_flight import SingleFlight
from chartspeak.market.sources.base import Source
from chartspeak.market.sources.cache import BarCache, Cached
from chartspeak.market.sources.files import prepared


@dataclass(frozen=True)
class _Read:
    version: Hashable
    files: Mapping[Interval, Cached | str]

    def __len__(self) -> int:
        return sum(len(file) for file in self.files.values() if isinstance(file, Cached))


class LocalSource(Source):
    feed: LocalFeed

    def __init__(self, feed: LocalFeed, cache: BarCache, adjustments: Adjustments) -> None:
        self.feed, self._cache, self._adjustments = feed, cache, adjustments
        self._reads: SingleFlight[_Read] = SingleFlight()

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

    def data_version(self, symbol: str) -> Hashable:
        return self.feed.data_version(symbol), self._adjustments.of(symbol)

    async def intervals(self, symbol: str) -> Collection[Interval]:
        return self.feed.look_back_days or await self._files(symbol, None)

    async def _files(self, symbol: str, interval: Interval | None) -> Mapping[Interval, Cached | str]:
        key, version = (self.feed, symbol, interval), self.data_version(symbol)

        async def read() -> _Read:
            splits, files = self._adjustments.of(symbol), await self.feed.read(symbol, interval)
            if self.feed.name == "files":
                files = await asyncio.to_thread(prepared, files, splits)
            return _Read(
                version,
                {own: Cached(file) if isinstance(file, Bars) else file for own, file in files.items()},
            )

        held: _Read | None = self._cache.get(key)
        if held is None or held.version != version:
            held = self._cache[key] = await self._reads.join((key, version), read)
        return held.files
