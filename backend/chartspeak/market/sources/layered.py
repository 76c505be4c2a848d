"""One symbol's imports, laid over the real prices that the main source has for it."""

import asyncio
from collections.abc import Collection, Hashable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from typing import Any

from chartspeak.core.errors import NoPrices, UnknownSymbol
from chartspeak.core.interval import DAILY, Interval, base_interval
from chartspeak.market.bars import COLUMNS, Bars
from chartspeak.market.feeds.base import Feed
from chartspeak.market.feeds.imports import Imports
from chartspeak.market.headline import Headline
from chartspeak.market.merging import agree, merged, ratio_between, rescaled, scale_words
from chartspeak.market.sources.base import Source
from chartspeak.market.sources.cache import BarCache, Cached


class _Joined(Cached):
    def __init__(self, bars: Bars, version: Hashable) -> None:
        super().__init__(bars)
        self.version = version


class LayeredSource(Source):
    """Each file is merged with the main source's bars of its interval, and other intervals are untouched.

    The imports stand alone if the main source has nothing, or if a daily file is of something else.
    """

    def __init__(self, main: Source, imported: Source, imports: Imports, cache: BarCache) -> None:
        self._main, self._imported, self._imports, self._cache = main, imported, imports, cache
        self._serving = imported
        self._main_has_it = self._mismatched = False
        self._checked_version: Hashable = None

    @property
    def feed(self) -> Feed:  # type: ignore[override]
        return self._serving.feed

    async def intervals(self, symbol: str) -> Collection[Interval]:
        own = await self._imported.intervals(symbol)
        return {*own, *await self._main.intervals(symbol)} if await self._is_layered(symbol) else own

    async def bars(
        self, symbol: str, supplied: Interval, interval: Interval, *, patient: bool = False
    ) -> Bars:
        is_layered = await self._is_layered(symbol)
        if supplied not in await self._imported.intervals(symbol):
            return await self._serving.bars(symbol, supplied, interval, patient=patient)
        beneath = await self._beneath(symbol, supplied, patient) if is_layered else None
        key, version = (self._imports, symbol, supplied), self.data_version(symbol)
        joined: _Joined | None = self._cache.get(key)
        if joined is None or joined.version != version:
            joined = self._cache[key] = _Joined(await self._over(beneath, symbol, supplied), version)
        return await joined.at(interval)

    async def extended_bars(self, symbol: str, supplied: Interval, *, patient: bool = False) -> Bars:
        if await self._is_layered(symbol) and supplied not in await self._imported.intervals(symbol):
            return await self._main.extended_bars(symbol, supplied, patient=patient)
        return await self.bars(symbol, supplied, supplied, patient=patient)

    def data_version(self, symbol: str) -> Hashable:
        return self._imported.data_version(symbol), self._main_has_it and self._main.data_version(symbol)

    async def keep_pace(self, symbol: str) -> None:
        if await self._main.has(symbol):
            await self._main.keep_pace(symbol)

    def is_open(self, symbol: str, at: float) -> bool:
        return self._serving.is_open(symbol, at)

    async def news(self, symbol: str) -> Sequence[Headline]:
        await self._is_layered(symbol)
        return await self._serving.news(symbol)

    async def earnings_dates(self, symbol: str) -> Sequence[date]:
        await self._is_layered(symbol)
        return await self._serving.earnings_dates(symbol)

    async def _is_layered(self, symbol: str) -> bool:
        if self._checked_version != self.data_version(symbol):
            self._main_has_it = await self._main.has(symbol)
            version = self.data_version(symbol)
            alike = await self._is_the_same_thing(symbol) if self._main_has_it else None
            self._serving, self._mismatched = self._main if alike else self._imported, alike is False
            self._checked_version = version
        return self._serving is self._main

    async def _is_the_same_thing(self, symbol: str) -> bool | None:
        """None if the main source has no prices to tell by."""
        own = [each for each in await self._imported.intervals(symbol) if not each.intraday]
        interval = min(own, key=lambda each: each.seconds, default=DAILY)
        if (beneath := await self._beneath(symbol, interval)) is None:
            return None
        return not own or bool(self._ratio(await self._imported.bars(symbol, interval, interval), beneath))

    async def _over(self, beneath: Bars | None, symbol: str, interval: Interval) -> Bars:
        file = await self._imported.bars(symbol, interval, interval)
        if self._mismatched:
            other = f"The imported prices of {symbol} do not match its others, so they alone are shown."
            return file.with_warning(other)
        if beneath is None:
            return file
        # A file's minutes may be older than the source keeps, but never its days.
        compared_at = DAILY if interval.builds(DAILY) else interval
        theirs = await self._beneath(symbol, compared_at) or beneath
        ratio = self._ratio(await self._imported.bars(symbol, interval, theirs.interval), theirs)
        if ratio is None or self._imports.zone_assumed(symbol, interval):
            cause = "cannot be matched with its other prices" if ratio is None else "state no time zone"
            alone = f"The imported {interval.bars_name} of {symbol} {cause}, so they are shown alone."
            return file.with_warning(alone)
        scaled = f"The imported prices are {scale_words(ratio)}, as {self._main.feed.title} now has them."
        bars = await asyncio.to_thread(_with_the_rest, file if ratio == 1 else rescaled(file, ratio), beneath)
        return bars if ratio == 1 else bars.with_warning(scaled)

    def _ratio(self, file: Bars, theirs: Bars) -> float | None:
        """What puts the file on their scale, if anything does: 1, or a live feed's later split."""
        if agree(file, theirs) or _follows_on(file, theirs):
            return 1
        is_live = bool(self._main.feed.look_back_days) and theirs.time[-1] > file.time[-1]
        return ratio_between(file, theirs) if is_live else None

    async def _beneath(self, symbol: str, interval: Interval, patient: bool = False) -> Bars | None:
        with suppress(NoPrices, UnknownSymbol):
            if base := base_interval(await self._main.intervals(symbol), interval):
                return await self._main.bars(symbol, base, interval, patient=patient)
        return None


def _follows_on(one: Bars, other: Bars) -> bool:
    """Whether one starts after the other's end, and too near its last price to be on another scale."""
    first, second = sorted((one, other), key=lambda bars: int(bars.time[0]))
    return bool(second.time[0] > first.time[-1] and 2 / 3 < second.open[0] / first.close[-1] < 3 / 2)


def _with_the_rest(file: Bars, beneath: Bars) -> Bars:
    """The file's last bar may have been saved while it was forming. A fuller or live one takes its place."""
    row = min(int(beneath.time.searchsorted(file.time[-1])), len(beneath) - 1)
    forming = beneath.source != "files" and row == len(beneath) - 1
    if beneath.time[row] == file.time[-1] and (forming or beneath.volume[row] > file.volume[-1] > 0):
        file = file[:-1]
    bars = merged(beneath, file) if len(file) else beneath
    taken: dict[str, Any] = {name: getattr(bars, name) for name in (*COLUMNS, "as_of", "unit_errors")}
    described = beneath.instrument
    if beneath.source == "files" and file.instrument.currency:  # An import can be told it, and a folder not.
        described = replace(described, currency=file.instrument.currency)
    warnings = tuple(dict.fromkeys((*bars.warnings, *beneath.warnings)))
    return replace(beneath, **taken, instrument=described, warnings=warnings)
