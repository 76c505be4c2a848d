"""A symbol's price files, from a folder or imported, and every interval that can be built from them."""

import asyncio
import time
from collections.abc import Collection, Mapping
from dataclasses import replace

from chartspeak.core.hours import hours_in
from chartspeak.core.interval import interval_s
from chartspeak.core.times import DAY_S
from chartspeak.market.bars import Bars
from chartspeak.market.resample import builds, resample
from chartspeak.market.source import INTERVALS, NoPrices


class FileSet:
    def __init__(self, symbol: str, files: Mapping[str, Bars | str]) -> None:
        """`files` holds, for each interval, its bars or the reason that its file cannot be read."""
        self.symbol, self.files = symbol, files
        self._built: dict[str, Bars] = {}

    def __len__(self) -> int:
        return sum(len(file) for file in self.files.values() if isinstance(file, Bars))

    async def bars(self, interval: str) -> Bars:
        if interval not in self._built:
            self._built[interval] = await asyncio.to_thread(resample, self._material(interval), interval)
        return self._built[interval]

    def readable(self) -> list[Bars]:
        if found := [file for file in self.files.values() if isinstance(file, Bars)]:
            return found
        raise NoPrices(" ".join(map(str, self.files.values())))

    def _material(self, interval: str) -> Bars:
        """The longest bars that fit, since they usually reach furthest back."""
        fitting = [own for own in self.files if builds(own, interval)]
        if not fitting:
            offered = ", ".join(buildable(self.files))
            raise NoPrices(f"{self.symbol}'s files give no {interval} bars. They give {offered}.")
        file = self.files[max(fitting, key=interval_s)]
        if isinstance(file, str):
            raise NoPrices(file)
        return file


def buildable(held: Collection[str]) -> list[str]:
    """Shortest first."""
    built = {interval for interval in INTERVALS if any(builds(own, interval) for own in held)}
    return sorted({*held, *built}, key=interval_s)


def timed(bars: Bars) -> Bars:
    """Date a daily file's last price at that day's close: midnight UTC is the day before in New York."""
    if bars.interval == "1d":
        close = hours_in(bars.symbol, bars.timezone).closes_at(bars.as_of // DAY_S) - 1
        return replace(bars, as_of=close) if close < time.time() else bars
    return bars
