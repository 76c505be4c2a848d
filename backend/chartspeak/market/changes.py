"""Tells whoever is watching a symbol that its prices have moved."""

import asyncio
from collections.abc import AsyncGenerator, Callable, Hashable
from dataclasses import dataclass, field

LOOK_EVERY_S = 1.0


@dataclass
class _Watch:
    version: Hashable
    watchers: set[asyncio.Event] = field(default_factory=set)


class Changes:
    def __init__(self, data_version: Callable[[str], Hashable]) -> None:
        self._data_version = data_version
        self._watches: dict[str, _Watch] = {}

    def of(self, symbol: str) -> AsyncGenerator[None]:
        """Yield when the bars, status or source have changed since this call, about once a second at most."""
        return self._watch(symbol, self._data_version(symbol))

    async def run(self) -> None:
        """One look a second at each watched symbol, however many watch it."""
        while True:
            await asyncio.sleep(LOOK_EVERY_S)
            for symbol, watch in self._watches.items():
                if (version := self._data_version(symbol)) != watch.version:
                    watch.version = version
                    for watcher in watch.watchers:
                        watcher.set()

    async def _watch(self, symbol: str, seen: Hashable) -> AsyncGenerator[None]:
        watch = self._watches.setdefault(symbol, _Watch(seen))
        moved = asyncio.Event()
        watch.watchers.add(moved)
        if watch.version != seen:
            moved.set()
        try:
            while await moved.wait():
                moved.clear()
                yield
        finally:
            watch.watchers.remove(moved)
            if not watch.watchers:
                del self._watches[symbol]
