"""Tells whoever is watching a symbol that its prices have moved."""

import asyncio
import time
from collections.abc import AsyncGenerator, Callable, Collection, Hashable
from contextlib import suppress
from dataclasses import dataclass, field

LOOK_EVERY_S = 1.0
SOONEST_S = 0.1
"""Between two looks at a symbol that keeps trading."""


@dataclass
class _Watch:
    version: Hashable
    watchers: set[asyncio.Event] = field(default_factory=set)


class Moves:
    """The symbols that a remote feed has moved, gathered between regular checks of all symbols."""

    def __init__(self, gap_s: float) -> None:
        self._gap_s, self._symbols, self._woken = gap_s, set[str](), asyncio.Event()

    def add(self, symbol: str) -> None:
        self._symbols.add(symbol)
        self._woken.set()

    async def until(self, deadline: float) -> set[str]:
        """As soon as there are any, but a gap from now at the earliest. `deadline` is by `time.monotonic`."""
        await asyncio.sleep(min(self._gap_s, deadline - time.monotonic()))
        with suppress(TimeoutError):
            async with asyncio.timeout(deadline - time.monotonic()):
                await self._woken.wait()
        self._woken.clear()
        symbols, self._symbols = self._symbols, set()
        return symbols


class Changes:
    def __init__(self, data_version: Callable[[str], Hashable]) -> None:
        self._data_version = data_version
        self._watches: dict[str, _Watch] = {}
        self._moves = Moves(SOONEST_S)
        self.listeners: list[Callable[[str], None]] = []
        """Each is called at once with a symbol that a remote feed has moved."""

    def of(self, symbol: str) -> AsyncGenerator[None]:
        """Yield when the bars, status or source have changed since this call."""
        return self._watch(symbol, self._data_version(symbol))

    def watched(self) -> Collection[str]:
        return self._watches.keys()

    def moved(self, symbol: str) -> None:
        if symbol in self._watches:
            self._moves.add(symbol)
        for listener in self.listeners:
            listener(symbol)

    async def run(self) -> None:
        """One look a second at each watched symbol, however many watch it, and sooner after a move."""
        while True:
            deadline = time.monotonic() + LOOK_EVERY_S
            while time.monotonic() < deadline:
                self._look_at(await self._moves.until(deadline) & self._watches.keys())
            self._look_at(self._watches)

    def _look_at(self, symbols: Collection[str]) -> None:
        for symbol in symbols:
            watch = self._watches[symbol]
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
