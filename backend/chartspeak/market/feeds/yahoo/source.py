"""Yahoo as a source: bars kept live, search, news and earnings dates."""

import asyncio
from collections.abc import AsyncIterator, Callable, Hashable, Sequence
from contextlib import asynccontextmanager, suppress
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Any, TypeVar, cast

from cachetools import TTLCache

from chartspeak.core.errors import Refused
from chartspeak.core.hours import kind_of
from chartspeak.market.bars import Bars
from chartspeak.market.feeds.yahoo import client
from chartspeak.market.feeds.yahoo.gate import RateLimiter
from chartspeak.market.feeds.yahoo.prices import LOOK_BACK_DAYS, Prices
from chartspeak.market.feeds.yahoo.saved import Saved
from chartspeak.market.feeds.yahoo.stream import Stream
from chartspeak.market.single_flight import SingleFlight
from chartspeak.market.source import INTERVALS, Headline, NoPrices, Source, UnknownSymbol
from chartspeak.market.symbols import Listing, name_key, spell
from chartspeak.store.base import Store

T = TypeVar("T")

BUILT_FROM = {"15m": "5m", "30m": "5m", "4h": "1h", "1wk": "1d", "1mo": "1d"}
STREAMED_S = 120
"""A symbol stays on the stream this long after it was last asked for or watched."""
ANSWERS_KEPT_S = 300
SEARCH_PATIENCE_S = 1.5
LONGEST_SEARCH = 80


class Yahoo(Source):
    name = "yahoo"

    def __init__(self, prices: Prices, gate: RateLimiter, saved: Saved, clock: Callable[[], float]) -> None:
        self._prices, self._gate, self._saved, self._clock = prices, gate, saved, clock
        self._asked_at: dict[str, float] = {}
        self._answers: TTLCache[Hashable, Any, float] = TTLCache(512, ANSWERS_KEPT_S, clock)
        self._questions: SingleFlight[Any] = SingleFlight()

    async def bars(self, symbol: str, interval: str) -> Bars:
        if interval not in INTERVALS:
            raise NoPrices(f"Yahoo has no {interval} bars. It has {', '.join(INTERVALS)}.")
        held = await self._prices.current(symbol, BUILT_FROM.get(interval, interval))
        self._asked_at[symbol] = self._clock()
        return held.at(interval)

    def pulse(self, symbol: str) -> Hashable:
        self._asked_at[symbol] = self._clock()
        return self._prices.pulse(symbol)

    def wanted(self) -> set[str]:
        since = self._clock() - STREAMED_S
        self._asked_at = {symbol: at for symbol, at in self._asked_at.items() if at > since}
        return set(self._asked_at)

    def look_back_days(self, interval: str) -> int | None:
        return LOOK_BACK_DAYS.get(BUILT_FROM.get(interval, interval))

    def is_open(self, symbol: str, at: float) -> bool:
        return super().is_open(symbol, at) and not self._prices.on_holiday(symbol, at)

    async def look_up(self, text: str) -> Listing | None:
        symbol = None
        with suppress(Refused):
            symbol = spell(text)
        if symbol and (listing := await self._saved.listing(symbol)):
            return listing
        found = await self._ask(
            client.search, symbol or text[:LONGEST_SEARCH], f"{text[:40]} cannot be looked up"
        )
        # Yahoo's search always finds something. Only this ticker, or a name that starts so, was meant.
        meant = [each for each in found if each.symbol == symbol]
        meant += [each for each in found if f"{name_key(each.name)} ".startswith(f"{name_key(text)} ")]
        listing = meant[0] if meant else await self._traded(symbol) if symbol else None
        if listing:
            await self._saved.keep_listing(listing)
        return listing

    async def search(self, text: str) -> Sequence[Listing]:
        """Nothing when Yahoo is slow or down: a search box still has the directory."""
        with suppress(NoPrices, TimeoutError):
            async with asyncio.timeout(SEARCH_PATIENCE_S):
                return await self._ask(
                    client.search, text[:LONGEST_SEARCH], f"{text[:40]} cannot be looked up"
                )
        return ()

    async def news(self, symbol: str) -> list[Headline]:
        return list(await self._ask(client.news, symbol, f"I have no news of {symbol}"))

    async def next_earnings(self, symbol: str) -> date | None:
        today = datetime.fromtimestamp(self._clock(), UTC).date()
        dates = await self._ask(client.earnings_dates, symbol, f"I have no earnings date for {symbol}")
        return next((day for day in dates if day >= today), None)

    def close(self) -> None:
        self._questions.cancel()

    async def _traded(self, symbol: str) -> Listing | None:
        """Search does not index every symbol that has prices."""
        with suppress(UnknownSymbol):
            await self.bars(symbol, "1d")
            return Listing(symbol=symbol, name=symbol, kind=kind_of(symbol), rank=client.UNRANKED)
        return None

    async def _ask(self, question: Callable[[str], T], subject: str, consequence: str) -> T:
        key = question, subject
        if (answer := self._answers.get(key)) is None:
            try:
                answer = await self._questions.join(key, lambda: self._gate.ask(lambda: question(subject)))
            except client.Trouble as trouble:
                raise NoPrices(f"{trouble}, so {consequence}. Try again in a minute.") from None
            self._answers[key] = answer
        return cast(T, answer)


@asynccontextmanager
async def open_yahoo(store: Store, home: Path, clock: Callable[[], float]) -> AsyncIterator[Source]:
    client.configure(home / "yfinance")
    saved = Saved(store)
    gate = RateLimiter(saved, clock)
    prices = Prices(gate, saved, clock)
    yahoo = Yahoo(prices, gate, saved, clock)
    streaming = asyncio.create_task(Stream(yahoo.wanted, prices.hear).run())
    try:
        yield yahoo
    finally:
        streaming.cancel()
        for part in (yahoo, prices, gate):
            part.close()
        await asyncio.wait([streaming])
