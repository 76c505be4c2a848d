"""Yahoo's price stream: one socket for the process, opened again whenever it fails."""

import asyncio
import logging
from collections.abc import Callable
from typing import Any

import yfinance

from chartspeak.market.feeds.yahoo.ticks import Tick, tick_of

log = logging.getLogger(__name__)

REVIEW_S = 0.25
FIRST_RETRY_S, LONGEST_RETRY_S = 1.0, 60.0


class Stream:
    def __init__(self, wanted: Callable[[], set[str]], on_tick: Callable[[Tick], None]) -> None:
        self._wanted, self._on_tick = wanted, on_tick
        self._retry_s = FIRST_RETRY_S

    async def run(self) -> None:
        """Until cancelled. The socket is open only while some symbol is wanted."""
        while True:
            try:
                await self._follow()
            except Exception as error:
                log.info(
                    "Yahoo's stream failed (%r). Polling, and trying again in %g s.", error, self._retry_s
                )
                await asyncio.sleep(self._retry_s)
                self._retry_s = min(2 * self._retry_s, LONGEST_RETRY_S)

    async def _follow(self) -> None:
        while not (subscribed := self._wanted()):  # noqa: ASYNC110 (symbols also lapse unannounced)
            await asyncio.sleep(REVIEW_S)
        async with yfinance.AsyncWebSocket(verbose=False) as socket:
            await socket.subscribe(sorted(subscribed))
            # In a task of its own because `listen` swallows cancellation.
            listening = asyncio.create_task(socket.listen(self._hear))
            try:
                while not listening.done() and (wanted := self._wanted()):
                    if subscribed - wanted:
                        await socket.unsubscribe(sorted(subscribed - wanted))
                    if wanted - subscribed:
                        await socket.subscribe(sorted(wanted - subscribed))
                    subscribed = wanted
                    await asyncio.wait([listening], timeout=REVIEW_S)
            finally:
                listening.cancel()
                await asyncio.wait([listening])
                failure = None if listening.cancelled() else listening.exception()
            if failure:
                raise failure

    def _hear(self, message: dict[str, Any]) -> None:
        self._retry_s = FIRST_RETRY_S
        if tick := tick_of(message):
            self._on_tick(tick)
