"""A server that fell back to the demo, because Yahoo did not answer at its start, can leave it later."""

import asyncio
from collections.abc import Awaitable, Callable

from chartspeak.core.errors import NoPrices, Refused
from chartspeak.market.sources.saved import SavedPrices
from chartspeak.store.base import Store

PATIENCE_S = 10.0


class RealPrices:
    """The choice is kept in the store, so every process follows it, and so does the next start."""

    def __init__(self, store: Store, switch: Callable[[], Awaitable[None]] | None) -> None:
        self._store, self._saved, self._switch = store, SavedPrices(store, "yahoo"), switch
        self._switching = asyncio.Lock()

    @property
    def on_offer(self) -> bool:
        return self._switch is not None

    async def choose(self) -> None:
        from chartspeak.market.feeds.yahoo.probe import yahoo_answers

        if not self.on_offer:
            raise Refused("This server is on the prices that it was started with. Change them with --data.")
        if not await yahoo_answers(PATIENCE_S):
            raise NoPrices("Yahoo still does not answer. Check this machine's connection, and try again.")
        await self._saved.note_real_prices()
        await self._follow()

    async def keep_current(self) -> None:
        await self._store.on_each_notice("yahoo", self._follow)

    async def _follow(self) -> None:
        async with self._switching:
            if self._switch and await self._saved.has_had_real_prices():
                await self._switch()
                self._switch = None
