"""Coinbase Exchange's public market data, for coins. It needs no key."""

import asyncio
import re
from collections.abc import Callable, Collection
from dataclasses import replace
from datetime import datetime
from typing import Any

import numpy as np

from chartspeak.core.interval import Interval
from chartspeak.market.bars import Values
from chartspeak.market.clean import clean
from chartspeak.market.feeds.base import Access, Down, History, Missing, OnEvent, RemoteFeed, Tick, Wanted
from chartspeak.market.feeds.requests import Limit, Requests, reading, rfc3339
from chartspeak.market.feeds.sockets import StreamRefused, TradeSocket
from chartspeak.market.instruments import instrument_of
from chartspeak.market.symbols.listings import directory

TITLE = "Coinbase"
URL, STREAM_URL = "https://api.exchange.coinbase.com", "wss://ws-feed.exchange.coinbase.com"
LIMIT = Limit(10, 1)
PAGE_CANDLES = 300
PAGES_AT_ONCE = 8
OPENED = 1_420_070_400
"""1 January 2015."""


class Coinbase(RemoteFeed):
    name = "coinbase"
    title = TITLE
    requests_a_minute = 300
    deadline_s = 120
    revised_s = 3_600

    def __init__(self, access: Access, clock: Callable[[], float]) -> None:
        self._clock, self._stream_url = clock, access.coinbase_stream_url or STREAM_URL
        self._requests = Requests(TITLE, access.coinbase_url or URL, LIMIT, clock, {})

    def has(self, symbol: str) -> bool:
        return instrument_of(symbol, self.name).kind == "coin"

    async def history(self, symbol: str, interval: Interval, start: int | None) -> History:
        now, step_s = int(self._clock()), interval.seconds
        ends = range(now - now % step_s, (start or OPENED) - 1, -PAGE_CANDLES * step_s)
        spans = [(max(end - (PAGE_CANDLES - 1) * step_s, start or OPENED), end) for end in ends]
        # The newest page goes alone, since it tells whether the coin is listed.
        pages = [await self._page(symbol, step_s, spans[0][0], now)] if spans else []
        for first in range(1, len(spans), PAGES_AT_ONCE):
            some = spans[first : first + PAGES_AT_ONCE]
            pages += await asyncio.gather(*(self._page(symbol, step_s, *span) for span in some))
        time, low, high, opening, close, volume = np.concatenate([np.empty((0, 6)), *pages[::-1]]).T
        bars = clean(instrument_of(symbol, self.name), interval, time, opening, high, low, close, volume)
        if not len(bars := bars[bars.time >= (start or 0)]):
            raise Missing(TITLE)
        last = int(bars.time[-1])
        return History(replace(bars, as_of=max(last, min(last + step_s - 1, now))))

    async def stream(self, wanted: Wanted, on_event: OnEvent) -> None:
        await _Socket(self._stream_url, wanted, on_event).run()

    async def close(self) -> None:
        await self._requests.close()

    async def _page(self, symbol: str, step_s: int, start: int, end: int) -> Values:
        response = await self._requests.get(
            f"/products/{product_of(symbol)}/candles",
            {"granularity": step_s, "start": rfc3339(start), "end": rfc3339(end)},
        )
        if response.status_code == 404 or (
            response.status_code == 400 and "delisted" in response.text.lower()
        ):
            raise Missing(TITLE)
        if not response.is_success:
            raise Down(TITLE)
        with reading(TITLE):
            answer = response.json()
            return np.array(answer, dtype=np.float64).reshape(len(answer), 6)


def product_of(symbol: str) -> str:
    """Yahoo numbers coins that share a ticker. Only the directory's are known to be Coinbase's."""
    return re.sub(r"\d{4,}-", "-", symbol) if directory().get(symbol) else symbol


class _Socket(TradeSocket):
    title = TITLE

    def __init__(self, url: str, wanted: Wanted, on_event: OnEvent) -> None:
        super().__init__(wanted, on_event)
        self._url = url
        self._unlisted: set[str] = set()

    def url(self) -> str:
        return self._url

    def chosen(self, wanted: list[str]) -> set[str]:
        """A coin that is wanted under two spellings streams under one."""
        by_product = {product_of(symbol): symbol for symbol in reversed(wanted)}
        return {symbol for product, symbol in by_product.items() if product not in self._unlisted}

    def request(self, action: str, symbols: Collection[str]) -> object:
        # The ticker channel merges trades, and so loses volume. Heartbeats keep a quiet coin's socket open.
        products = sorted(map(product_of, symbols))
        return {"type": action, "product_ids": products, "channels": ["matches", "heartbeat"]}

    def read(self, frame: Any) -> None:
        match frame:
            case {"type": "match", "product_id": product, "time": time, "price": price, "size": size}:
                at = datetime.fromisoformat(time).timestamp()
                for symbol in (each for each in self.subscribed if product_of(each) == product):
                    self.trade(Tick.of_trade(symbol, at, float(price), float(size)))
            case {"type": "subscriptions"}:
                self.confirm()
            case {"type": "error"}:
                # One unknown product fails the whole request.
                words = str(frame.get("reason")).split()
                if not (named := {product_of(each) for each in self.asked or ()}.intersection(words)):
                    raise StreamRefused("it sent an error")
                self._unlisted |= named
                self.asked = None
