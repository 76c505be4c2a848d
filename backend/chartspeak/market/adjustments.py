"""The splits that the trader has confirmed in files. They are kept in the store, and no file is altered."""

import asyncio

from chartspeak.market.bars import Split
from chartspeak.store.base import Change, Notice, Store

RECORD = "splits"
"""A field for each symbol and day, which holds the ratio. It is also the channel that tells of a change."""


class Adjustments:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._splits: dict[str, tuple[Split, ...]] = {}
        self._reading = asyncio.Lock()

    def of(self, symbol: str) -> tuple[Split, ...]:
        """Oldest first."""
        return self._splits.get(symbol, ())

    async def set(self, symbol: str, split: Split, *, on: bool) -> None:
        field = {f"{symbol} {split.time}": repr(split.ratio).encode() if on else None}
        await self._store.write(Change(RECORD, field), notices=[Notice(RECORD)])
        await self.read()

    async def read(self) -> None:
        async with self._reading:
            [fields] = await self._store.read_records([RECORD])
            splits: dict[str, list[Split]] = {}
            for name, ratio in fields.items():
                symbol, _, time = name.rpartition(" ")
                splits.setdefault(symbol, []).append(Split(int(time), float(ratio)))
            self._splits = {symbol: tuple(sorted(each)) for symbol, each in splits.items()}

    async def keep_current(self) -> None:
        await self._store.on_each_notice(RECORD, self.read)
