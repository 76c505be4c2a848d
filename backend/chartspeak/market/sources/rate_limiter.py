"""Limits requests to a remote feed: a few at a time, and none for a while after it has refused one."""

import asyncio
import logging
import math
import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

from chartspeak.market.feeds.base import REQUESTS_AT_ONCE, Down, RemoteFeed, Throttled
from chartspeak.market.sources.saved import SavedPrices

log = logging.getLogger(__name__)
T = TypeVar("T")

DEADLINE_S = 20
BURST = 30
LOOK_EVERY_S = 1
FIRST_PAUSE_S, LONGEST_PAUSE_S = 30, 900


class RateLimiter:
    def __init__(self, feed: RemoteFeed, saved: SavedPrices, clock: Callable[[], float]) -> None:
        self._title, self._saved, self._clock = feed.title, saved, clock
        self._deadline_s = feed.deadline_s
        self._at_once = asyncio.Semaphore(REQUESTS_AT_ONCE)
        self._gap_s, self._next_slot = 60 / feed.requests_a_minute, -math.inf
        self._paused_until = 0.0
        self._next_pause_s = FIRST_PAUSE_S

    async def ask(self, request: Callable[[], Awaitable[T]]) -> T:
        try:
            async with asyncio.timeout(self._deadline_s or DEADLINE_S), self._at_once:
                return await self._send(request)
        except TimeoutError:
            raise Down(self._title) from None

    async def wait_for_a_slot(self) -> None:
        """Keeps the pace, and then sits out a pause."""
        await self.keep_pace()
        while await self.is_paused():  # noqa: ASYNC110
            await asyncio.sleep(LOOK_EVERY_S)

    async def keep_pace(self) -> None:
        """Bulk work calls this before each request, and so leaves room for what a user is waiting for."""
        now = time.monotonic()
        self._next_slot = max(self._next_slot, now - BURST * self._gap_s) + self._gap_s
        await asyncio.sleep(self._next_slot - now)

    async def is_paused(self) -> bool:
        # Feeds limit an address or a key, so one process's 429 holds for all.
        return self._clock() < self._paused_until or self._clock() < await self._saved.paused_until()

    async def _send(self, request: Callable[[], Awaitable[T]]) -> T:
        if await self.is_paused():
            raise Throttled(self._title)
        try:
            answer = await request()
        except Throttled as refusal:
            await self._pause(refusal.wait_s or self._next_pause_s)
            raise
        self._next_pause_s = FIRST_PAUSE_S
        return answer

    async def _pause(self, pause_s: float) -> None:
        now = self._clock()
        if now >= self._paused_until:  # Requests that were refused together count once.
            log.warning("%s is limiting requests. Asking again in %d s.", self._title, pause_s)
            self._paused_until = now + pause_s
            self._next_pause_s = min(2 * self._next_pause_s, LONGEST_PAUSE_S)
            await self._saved.pause(self._paused_until, now)
