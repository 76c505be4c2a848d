"""A symbol's price files, from a folder or imported, and every interval that can be built from them."""

import asyncio
import time
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from chartspeak.chart.spans import DAY_S, interval_s, is_intraday
from chartspeak.market.bars import Bars
from chartspeak.market.hours import US, hours_of
from chartspeak.market.resample import builds, resample
from chartspeak.market.source import INTERVALS, NoPrices
from chartspeak.market.symbols import directory

if TYPE_CHECKING:
    from chartspeak.market.pricefile import PriceFile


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


def read_file(
    data: bytes, symbol: str, *, day_first: bool | None = None, timezone: str | None = None
) -> "PriceFile":
    """Read a price file, and fill in what its symbol tells and files do not. This blocks."""
    from chartspeak.market.pricefile import (
        read_price_file,
    )  # It brings in pandas, which the demo does without.

    file = read_price_file(data, symbol, day_first=day_first, timezone=timezone)
    bars = replace(file.bars, warnings=tuple(dict.fromkeys([*file.warnings, *file.bars.warnings])))
    hours = hours_of(symbol)
    if hours is not US or directory().get(symbol):
        bars = replace(bars, currency=bars.currency or hours.currency)
        if timezone is None and bars.timezone == "UTC" and (file.zoned or not is_intraday(bars.interval)):
            bars = replace(bars, timezone=hours.timezone)
        if bars.interval == "1d" and (close := hours.closes_at(bars.as_of // DAY_S) - 1) < time.time():
            bars = replace(bars, as_of=close)
    return replace(file, bars=bars, warnings=bars.warnings)
