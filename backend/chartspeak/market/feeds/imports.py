"""The trader's own files, kept in the store and seen by every process.

The record `imports` is the index, with a small field for each symbol and interval. The bars themselves are in
`import:SYMBOL`, a field for each interval. One write changes both.
"""

import asyncio
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import replace as changed
from hashlib import blake2b
from typing import Literal

from chartspeak.core.errors import Refused, UnknownSymbol
from chartspeak.core.interval import Interval
from chartspeak.core.money import currency_name
from chartspeak.core.validation import Frozen, omitted_when_none
from chartspeak.core.words import counted
from chartspeak.market.bars import Bars
from chartspeak.market.feeds.base import Files, LocalFeed
from chartspeak.market.instruments import instrument_of
from chartspeak.market.merging import merged, ratio_between, rescaled, scale_words, shared_prices
from chartspeak.market.packing import pack, unpack
from chartspeak.market.pricefile import PriceFile, read_price_file
from chartspeak.market.symbols.spelling import spell
from chartspeak.store.base import Change, Conflict, Expect, Notice, Store

INDEX = "imports"
"""Also the channel that tells of a change."""


class Imported(Frozen):
    symbol: str
    interval: Interval
    rows: int
    """The bars held at this interval, from this file and earlier ones."""
    warnings: tuple[str, ...]
    currency: str | None = omitted_when_none()
    """As it was given, or as the file names it."""


class _Entry(Frozen):
    version: Literal[1] = 1
    imported: Imported
    digest: str
    """Tells a process that holds this file's bars whether they have been replaced."""
    only_file: str | None = None
    """The digest of the file that all the bars came from, if they came from one."""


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
        # The index has the currency. The one packed with the bars was, in format 1, a guess.
        currency = self._currency_of(symbol) or instrument_of(symbol, "files").currency
        files = [await asyncio.to_thread(unpack, data) for data in packed.values()]
        return {
            bars.interval: changed(bars, instrument=changed(bars.instrument, currency=currency))
            for bars in files
        }

    def zone_assumed(self, symbol: str, interval: Interval) -> bool:
        """Whether these bars' times may be hours out, as their file stated no zone."""
        imported = (entry.imported for entry in self._index.get(symbol, ()))
        return any(each.interval == interval and _zone_assumed(each.warnings) for each in imported)

    async def add(
        self,
        symbol: str,
        data: bytes,
        day_first: bool | None = None,
        timezone: str | None = None,
        *,
        currency: str | None = None,
        replace: bool = False,
    ) -> Imported:
        """Merges a file with earlier ones of its symbol, in any spelling, and interval, or replaces them."""
        symbol = spell(symbol)
        file = await asyncio.to_thread(read_price_file, data, symbol, day_first=day_first, timezone=timezone)
        file = changed(file, currency=currency or file.currency)
        digest = await asyncio.to_thread(_digest, data)
        while True:
            with suppress(Conflict):  # Another import of these bars came first: merge with that too.
                return await self._add(file, digest, replace)

    async def _add(self, file: PriceFile, digest: str, replace: bool) -> Imported:
        symbol, interval = file.bars.symbol, file.bars.interval
        [saved] = await self._store.read(INDEX, field := f"{symbol} {interval}")
        [packed] = await self._store.read(f"import:{symbol}", interval)
        await self.read_index()
        earlier = _Entry.model_validate_json(saved) if saved else None
        # The same file again is a correction of how it was read: its zone, its dates or its currency.
        is_only = replace or earlier is None or earlier.only_file == digest
        if earlier and packed and not is_only:
            file = await asyncio.to_thread(_with_earlier, file, earlier.imported, packed)
        others = [entry for entry in self._index.get(symbol, ()) if entry.imported.interval != interval]
        known = self._currency_of(symbol) if others or not replace else None
        currency, warnings = file.currency or known, file.warnings
        if known and currency and currency != known:
            warnings += (
                f"All of {symbol}'s imports are now priced in {currency_name(currency)}, "
                f"not {currency_name(known)}.",
            )
        packed = await asyncio.to_thread(pack, file.bars)
        imported = Imported(
            symbol=symbol, interval=interval, rows=file.rows, warnings=warnings, currency=currency
        )
        entries = [
            _Entry(imported=imported, digest=_digest(packed), only_file=digest if is_only else None),
            *(
                each.but(imported=each.imported.but(currency=currency))
                for each in others
                if currency != known
            ),
        ]
        await self._write(
            symbol,
            {entry.imported.interval: entry.model_dump_json().encode() for entry in entries},
            {interval: packed},
            Expect(INDEX, field, saved),
        )
        return imported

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
        await self._store.on_each_notice(INDEX, self.read_index)

    def _currency_of(self, symbol: str) -> str | None:
        return next(filter(None, (entry.imported.currency for entry in self._index.get(symbol, ()))), None)

    async def _write(
        self,
        symbol: str,
        entries: dict[str, bytes | None],
        files: dict[str, bytes | None],
        expect: Expect | None = None,
    ) -> None:
        index = Change(INDEX, {f"{symbol} {interval}": entry for interval, entry in entries.items()})
        await self._store.write(
            index, Change(f"import:{symbol}", files), expect=expect, notices=[Notice(INDEX)]
        )
        await self.read_index()


def _with_earlier(file: PriceFile, earlier: Imported, packed: bytes) -> PriceFile:
    """At a time that both have, the new bar stays. On two scales, the history that ends later sets it."""
    old, new, notes = unpack(packed), file.bars, []
    if _zone_assumed(earlier.warnings) != _zone_assumed(file.warnings):
        raise Refused(
            f"Of this file and the {new.interval.bars_name} imported before, only one has a time zone, so "
            "they cannot be lined up. Give this one's zone, or have it replace the earlier bars."
        )
    if (ratio := ratio_between(old, new)) and new.time[-1] < old.time[-1]:
        new, file = rescaled(new, 1 / ratio), changed(file, currency=earlier.currency)
        notes.append(f"This file's prices were {scale_words(1 / ratio)}, to match the later ones held.")
    elif ratio:
        old = rescaled(old, ratio)
        if old.time[0] < new.time[0]:
            notes.append(f"The earlier prices were {scale_words(ratio)}, as this file restates them.")
    elif differing := _differing(old, new):
        notes.append(f"This file changed the prices of {counted(differing, 'bar')} imported before.")
    bars = merged(old, new)
    return changed(file, bars=bars, warnings=tuple(dict.fromkeys((*file.warnings, *notes, *bars.warnings))))


def _differing(old: Bars, new: Bars) -> int:
    these, those = shared_prices(old, new)
    return int((abs(these / those - 1) > 1e-4).any(axis=0).sum())


def _zone_assumed(warnings: tuple[str, ...]) -> bool:
    return any(warning.startswith("Times without a time zone were taken as UTC") for warning in warnings)


def _digest(data: bytes) -> str:
    return blake2b(data, digest_size=8).hexdigest()
