"""The trader's own files, kept in the store and seen by every process.

The record `imports` is the index, with a small field for each symbol and interval. The bars themselves are in
`import:SYMBOL`, a field for each interval. One write changes both.
"""

import asyncio
from collections.abc import Hashable
from hashlib import blake2b
from typing import Literal

from chartspeak.core.errors import Refused, UnknownSymbol
from chartspeak.core.interval import Interval
from chartspeak.core.validation import Frozen
from chartspeak.market.feeds.base import Files, LocalFeed
from chartspeak.market.packing import pack, unpack
from chartspeak.market.pricefile import read_price_file
from chartspeak.market.symbols.spelling import spell
from chartspeak.store.base import Change, Notice, Store

INDEX = CHANNEL = "imports"


class Imported(Frozen):
    symbol: str
    interval: Interval
    rows: int
    warnings: tuple[str, ...]


class _Entry(Frozen):
    version: Literal[1] = 1
    imported: Imported
    digest: str
    """Tells a process that holds this file's bars whether they have been replaced."""


_Entries = tuple[_Entry, ...]


class Imports(LocalFeed):
    name = "files"
    title = "The imports"

    def __init__(self, store: Store) -> None:
        self._store = store
        self._index: dict[str, _Entries] = {}
        self._symbols: frozenset[str] = frozenset()
        self._reading_index = asyncio.Lock()

    def own_symbols(self) -> frozenset[str]:
        return self._symbols

    def has(self, symbol: str) -> bool:
        return symbol in self._index

    def data_version(self, symbol: str) -> Hashable:
        return self._index.get(symbol)

    async def read(self, symbol: str, interval: Interval | None) -> Files:
        [packed] = await self._store.read_records([f"import:{symbol}"])
        if not packed:
            raise UnknownSymbol(f"The file imported for {symbol} has just been removed.")
        return {Interval(own): await asyncio.to_thread(unpack, data) for own, data in packed.items()}

    async def add(
        self, symbol: str, data: bytes, day_first: bool | None = None, timezone: str | None = None
    ) -> Imported:
        """A file replaces an earlier one of the same symbol, in any spelling, and interval."""
        symbol = spell(symbol)
        entry, packed = await asyncio.to_thread(_prepared, symbol, data, day_first, timezone)
        interval = entry.imported.interval
        await self._write(symbol, {interval: entry.model_dump_json().encode()}, {interval: packed})
        return entry.imported

    async def listed(self) -> list[Imported]:
        await self.read_index()
        return [entry.imported for entries in self._index.values() for entry in entries]

    async def remove(self, symbol: str, interval: str | None = None) -> None:
        symbol = spell(symbol)
        held = [imported.interval for imported in await self.listed() if imported.symbol == symbol]
        if not held:
            raise Refused(f"Nothing is imported for {symbol}.")
        if interval is not None and interval not in held:
            raise Refused(f"No {interval} file is imported for {symbol}. It has {', '.join(held)}.")
        gone: dict[str, bytes | None] = dict.fromkeys([interval] if interval else held)
        await self._write(symbol, gone, gone)

    async def read_index(self) -> None:
        # In turn, so that a slow read cannot put an older index over a newer one.
        async with self._reading_index:
            [fields] = await self._store.read_records([INDEX])
            entries = [_Entry.model_validate_json(value) for value in fields.values()]
            index: dict[str, _Entries] = {}
            for entry in sorted(entries, key=lambda e: (e.imported.symbol, e.imported.interval.seconds)):
                index[entry.imported.symbol] = (*index.get(entry.imported.symbol, ()), entry)
            self._index, self._symbols = index, frozenset(index)

    async def keep_current(self) -> None:
        """Read the index again whenever any process may have changed it. Runs until cancelled."""
        await self._store.on_each_notice(CHANNEL, self.read_index)

    async def _write(
        self, symbol: str, entries: dict[str, bytes | None], files: dict[str, bytes | None]
    ) -> None:
        index = Change(INDEX, {f"{symbol} {interval}": entry for interval, entry in entries.items()})
        await self._store.write(index, Change(f"import:{symbol}", files), notices=[Notice(CHANNEL)])
        await self.read_index()


def _prepared(symbol: str, data: bytes, day_first: bool | None, timezone: str | None) -> tuple[_Entry, bytes]:
    file = read_price_file(data, symbol, day_first=day_first, timezone=timezone)
    packed = pack(file.bars)
    imported = Imported(symbol=symbol, interval=file.bars.interval, rows=file.rows, warnings=file.warnings)
    return _Entry(imported=imported, digest=blake2b(packed, digest_size=8).hexdigest()), packed
