"""Yahoo as a feed."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from pathlib import Path
from typing import TypeVar

from chartspeak.core.interval import Interval
from chartspeak.market.feeds.base import REQUESTS_AT_ONCE, History, OnEvent, RemoteFeed, Wanted
from chartspeak.market.feeds.yahoo import client
from chartspeak.market.feeds.yahoo.stream import Stream
from chartspeak.market.headline import Headline
from chartspeak.market.symbols.listings import Listing

T = TypeVar("T")


class Yahoo(RemoteFeed):
    name = "yahoo"
    title = client.TITLE
    requests_a_minute = 300

    def __init__(self, home: Path) -> None:
        client.configure(home / "yfinance")
        # Threads of its own, so that a Yahoo that hangs holds up nothing else.
        self._threads = ThreadPoolExecutor(REQUESTS_AT_ONCE, "yahoo")

    async def history(self, symbol: str, interval: Interval, start: int | None) -> History:
        return await self._in_thread(lambda: client.history(symbol, interval, start, extended=self.extended))

    async def stream(self, wanted: Wanted, on_event: OnEvent) -> None:
        await Stream(lambda: set(wanted()), on_event).run()

    async def search(self, text: str) -> Sequence[Listing]:
        return await self._in_thread(lambda: client.search(text))

    async def news(self, symbol: str) -> Sequence[Headline]:
        return await self._in_thread(lambda: client.news(symbol))

    async def earnings_dates(self, symbol: str) -> Sequence[date]:
        return await self._in_thread(lambda: client.earnings_dates(symbol))

    async def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)

    async def _in_thread(self, request: Callable[[], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._threads, request)
