"""Yahoo's price stream: one socket for the process, opened again whenever it fails."""

import asyncio
import logging
import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import yfinance

from chartspeak.market.feeds.base import Tick
from chartspeak.market.instruments import instrument_of
from chartspeak.market.precision import without_float32_noise

log = logging.getLogger(__name__)

PRE_MARKET, REGULAR_SESSION, AFTER_HOURS = 0, 1, 2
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
            listening = asyncio.create_task(socket.listen(self._on_event))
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

    def _on_event(self, message: dict[str, Any]) -> None:
        self._retry_s = FIRST_RETRY_S
        if tick := tick_of(message):
            self._on_tick(tick)


def tick_of(message: Mapping[str, Any]) -> Tick | None:
    """None overnight, which no bars cover. Fields that are zero are absent."""
    price, session = float(message.get("price", "nan")), message.get("market_hours", PRE_MARKET)
    has_bars = session in (PRE_MARKET, REGULAR_SESSION, AFTER_HOURS)
    if not (has_bars and math.isfinite(price) and "time" in message):
        return None
    symbol = message.get("id", "")
    # A coin's volume is that of the last 24 hours, which says nothing about one bar.
    volume_counts = session == REGULAR_SESSION and instrument_of(symbol, "yahoo").kind != "coin"
    volume = int(message["day_volume"]) if volume_counts and "day_volume" in message else None
    price = float(without_float32_noise(np.array([price]))[0])
    return Tick(symbol, int(message["time"]) / 1_000, price, volume, extended=session != REGULAR_SESSION)
