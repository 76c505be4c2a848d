"""The way to Yahoo: off the event loop, a few requests at a time, and none for a while after a 429."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from chartspeak.market.feeds.yahoo.client import Down, Throttled
from chartspeak.market.feeds.yahoo.saved import Saved

log = logging.getLogger(__name__)
T = TypeVar("T")

AT_ONCE = 6
DEADLINE_S = 20
FIRST_PAUSE_S, LONGEST_PAUSE_S = 30, 900


class RateLimiter:
    def __init__(self, saved: Saved, clock: Callable[[], float]) -> None:
        self._saved, self._clock = saved, clock
        # Threads of its own, so that a Yahoo that hangs holds up nothing else.
        self._threads = ThreadPoolExecutor(AT_ONCE, "yahoo")
        self._turns = asyncio.Semaphore(AT_ONCE)
        self._paused_until = 0.0
        self._next_pause_s = FIRST_PAUSE_S

    async def ask(self, request: Callable[[], T]) -> T:
        try:
            async with asyncio.timeout(DEADLINE_S), self._turns:
                return await self._send(request)
        except TimeoutError:
            raise Down from None

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)

    async def _send(self, request: Callable[[], T]) -> T:
        # Yahoo limits an address, so one process's 429 holds for all.
        if self._clock() < self._paused_until or self._clock() < await self._saved.paused_until():
            raise Throttled
        try:
            answer = await asyncio.get_running_loop().run_in_executor(self._threads, request)
        except Throttled:
            await self._pause()
            raise
        self._next_pause_s = FIRST_PAUSE_S
        return answer

    async def _pause(self) -> None:
        now = self._clock()
        if now >= self._paused_until:  # Requests that were refused together count once.
            log.warning("Yahoo is limiting requests. Asking again in %d s.", self._next_pause_s)
            self._paused_until = now + self._next_pause_s
            self._next_pause_s = min(2 * self._next_pause_s, LONGEST_PAUSE_S)
            await self._saved.pause(self._paused_until, now)
