"""A folder of SYMBOL.csv and SYMBOL_5m.csv files as a feed."""

import asyncio
import logging
import os
import re
import time
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from chartspeak.core.errors import Refused, UnknownSymbol
from chartspeak.core.interval import Interval
from chartspeak.market.bars import Bars
from chartspeak.market.feeds.base import Files, LocalFeed
from chartspeak.market.half_written import without_cut_row
from chartspeak.market.pricefile import MAX_BYTES, read_price_file
from chartspeak.market.symbols import spell

log = logging.getLogger(__name__)

_SETTLED_NS = 3_000_000_000
"""Some file systems keep a folder's time too coarsely to show a file that came this soon after another."""
_RELIST_S = 1.0
_NAME = re.compile(r"(.+?)(?:_([1-9][0-9]{0,3}(?:s|m|h|d|wk|mo)))?\.(?i:csv|xlsx|xls|ods)")


class _File(NamedTuple):
    path: str
    interval: Interval
    """As its name says. Once it is read, its contents decide."""


_Stamp = tuple[tuple[_File, int, int], ...]


class Folder(LocalFeed):
    name = "files"
    title = "The folder"
    is_written_in_place = True

    def __init__(self, path: Path) -> None:
        if not path.is_dir():
            raise Refused(
                f"--data is auto, live, alpaca, yahoo, demo or a folder, and there is no folder {path}."
            )
        self._path = str(path.absolute())
        self._listed: Hashable = None
        self._files: dict[str, list[_File]] = {}
        self._symbols: frozenset[str] = frozenset()

    def own_symbols(self) -> frozenset[str]:
        self._relist()
        return self._symbols

    def has(self, symbol: str) -> bool:
        return symbol in self.own_symbols()

    def data_version(self, symbol: str) -> _Stamp:
        self._relist()
        stamp = []
        for file in self._files.get(symbol, ()):
            with suppress(OSError):
                status = os.stat(file.path)  # noqa: PTH116 (pathlib would double the cost of cached bars)
                stamp.append((file, status.st_mtime_ns, status.st_size))
        return tuple(stamp)

    async def read(self, symbol: str, interval: Interval | None) -> Files:
        if not (stamp := self.data_version(symbol)):
            raise UnknownSymbol(f"The data folder has no file for {symbol}. Add {symbol}.csv to it.")
        return await asyncio.to_thread(_read_all, symbol, stamp)

    def _relist(self) -> None:
        try:
            changed = os.stat(self._path).st_mtime_ns  # noqa: PTH116
            settled = time.time_ns() - changed > _SETTLED_NS
            listed = (changed, None if settled else time.monotonic() // _RELIST_S)
            if listed == self._listed:
                return
            names = sorted(entry.name for entry in os.scandir(self._path) if entry.is_file())
            names.sort(key=lambda name: name.lower().endswith(".csv"))  # It wins over its own workbook.
        except OSError:
            listed, names = None, []
        self._listed, self._files = listed, {}
        for symbol, file in filter(None, (_named(self._path, name) for name in names)):
            self._files.setdefault(symbol, []).append(file)
        self._symbols = frozenset(self._files)


@lru_cache(maxsize=65_536)
def _named(folder: str, name: str) -> tuple[str, _File] | None:
    match = _NAME.fullmatch(name)
    if match is None or name.startswith((".", "~$")):
        return None
    try:
        return spell(match[1]), _File(str(Path(folder, name)), Interval(match[2] or "1d"))
    except Refused:
        log.warning("Skipped %r in the data folder. Name a file SYMBOL.csv or SYMBOL_5m.csv.", name)
        return None


def _read_all(symbol: str, stamp: _Stamp) -> Files:
    files: dict[Interval, Bars | str] = {}
    for file, _, _ in stamp:
        path = Path(file.path)
        try:
            with path.open("rb") as opened:
                data = opened.read(MAX_BYTES + 1)
            whole = without_cut_row(data) if len(data) <= MAX_BYTES else data
            read = read_price_file(whole, symbol)
            # A folder has no import to answer, so the chart tells of skipped rows and assumptions. Widening
            # is routine in old data, and would be read out at every load.
            warnings = tuple(warning for warning in read.warnings if not warning.startswith("Widened"))
            if len(whole) < len(data):
                warnings += (f"The last row of {path.name} is cut short, and was skipped.",)
            files[read.bars.interval] = replace(read.bars, warnings=warnings)
        except (Refused, OSError) as error:
            reason = error.strerror if isinstance(error, OSError) else error
            files.setdefault(file.interval, f"{path.name} cannot be read. {reason}")
    return files
