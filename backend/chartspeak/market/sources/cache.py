"""The one cache of bars in memory, for every feed. The least lately used go first."""

import asyncio
from dataclasses import replace
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
from cachetools import LRUCache

from chartspeak.core.interval import Interval
from chartspeak.core.times import Times
from chartspeak.market.bars import Bars
from chartspeak.market.feeds.base import Feed
from chartspeak.market.resample import resample

ROWS_HELD = 13_000_000
"""Ten years of days for the 5,000 symbols of the largest scan."""
_INTERVALS_KEPT = 8
_QUICK_ROWS = 20_000


class Cached:
    """Bars as a feed gave them, and the longer ones that have been built from them."""

    def __init__(self, bars: Bars) -> None:
        self.bars = bars if bars.interval.intraday else replace(bars, time=_shared(bars.time))
        self._built: dict[Interval, Bars] = {}

    def __len__(self) -> int:
        return len(self.bars)

    async def at(self, interval: Interval) -> Bars:
        bars, built = self.bars, self._built
        if interval == bars.interval:
            return bars
        if interval not in built:
            if len(built) >= _INTERVALS_KEPT:
                del built[next(iter(built))]
            quick = len(bars) < _QUICK_ROWS
            built[interval] = (
                resample(bars, interval) if quick else await asyncio.to_thread(resample, bars, interval)
            )
        return built[interval]

    def _replace(self, bars: Bars) -> None:
        self.bars, self._built = bars, {}


_times: "WeakValueDictionary[int, Times]" = WeakValueDictionary()


def _shared(times: Times) -> Times:
    """Most stocks have bars on the very same days, which need be held only once."""
    known = _times.setdefault(hash(times.tobytes()), times)
    return known if np.array_equal(known, times) else times


class BarCache(LRUCache[tuple[Feed, str, Interval | None], Any]):
    """By feed, symbol and interval. Each source knows what kind of entry it put in."""

    def __init__(self) -> None:
        super().__init__(ROWS_HELD, lambda entry: min(len(entry) + 1, ROWS_HELD))
