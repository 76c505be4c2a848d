"""The market: one face on the chosen source, with the trader's imports laid over it."""

import asyncio
import math
import time
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Hashable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, field
from datetime import date
from importlib import import_module
from pathlib import Path

from cachetools import LRUCache
from rapidfuzz import fuzz, process

from chartspeak.core.errors import Refused
from chartspeak.core.hours import kind_of
from chartspeak.core.interval import interval_s, wanted_interval
from chartspeak.core.times import Timeframe
from chartspeak.market.bars import Bars, SourceName
from chartspeak.market.feeds.demo.source import Demo
from chartspeak.market.feeds.folder import Folder
from chartspeak.market.feeds.imports import Imported, Imports
from chartspeak.market.feeds.yahoo.saved import Saved
from chartspeak.market.quote import Quote, Status, quote_of
from chartspeak.market.source import Headline, NoPrices, Source, UnknownSymbol
from chartspeak.market.symbols import Directory, Listing, directory, spell
from chartspeak.store.base import Store, StoreAway

__all__ = ["Headline", "Imported", "Market", "NoPrices", "UnknownSymbol", "choose_source", "open_market"]

PULSE_S = 1.0
SEARCH_RESULTS = 8


@dataclass
class _Watch:
    pulse: Hashable
    watchers: set[asyncio.Event] = field(default_factory=set)


class Market:
    """Methods take a symbol in Yahoo's spelling, as `resolve` gives it, unless they say otherwise."""

    def __init__(self, source: Source, imports: Imports, clock: Callable[[], float]) -> None:
        self.source: SourceName = source.name
        self.directory: Directory = directory()
        self._main, self._imports, self._clock = source, imports, clock
        self._found: LRUCache[str, Listing] = LRUCache(1_024)
        self._quotes: LRUCache[str, tuple[Hashable, Quote]] = LRUCache(256)
        self._watches: dict[str, _Watch] = {}

    def source_of(self, symbol: str) -> SourceName:
        return self._holder(symbol).name

    def is_simulated(self, symbol: str) -> bool:
        return self.source_of(symbol) == "demo"

    def first_symbol(self) -> str:
        """What a new session shows."""
        return "AAPL" if self._main.has("AAPL") else min(self._main.own_symbols(), default="AAPL")

    def own_symbols(self) -> frozenset[str]:
        """The folder's and the imported, which are real whether or not the directory has them."""
        folder, imported = self._main.own_symbols(), self._imports.own_symbols()
        return folder | imported if folder and imported else folder or imported

    async def resolve(self, text: str) -> Listing:
        """A ticker in any spelling, or a name. One in the directory resolves while the source is down."""
        found = self._find(text)
        if len(found) > 1:
            raise UnknownSymbol(f"{text.strip()} could be {_either(found)}. Say which.")
        listing = found[0] if found else await self._look_up(text)
        await self._holder(listing.symbol).prepare(listing.symbol)
        return listing

    async def search(self, text: str) -> list[Listing]:
        """What can be loaded, best first."""
        found = {listing.symbol: listing for listing in self._near(text, SEARCH_RESULTS)}
        if text.strip() and len(found) < SEARCH_RESULTS:
            for listing in await self._main.search(text.strip()):
                found.setdefault(listing.symbol, self.directory.get(listing.symbol) or listing)
        return list(found.values())[:SEARCH_RESULTS]

    def interval_for(self, symbol: str, interval: str, timeframe: Timeframe) -> str:
        """Settle `auto`, and give the nearest interval that the source has."""
        wanted = wanted_interval(interval, timeframe)
        offered = self._holder(symbol).intervals(symbol)
        if wanted in offered:
            return wanted
        return min(offered, key=lambda each: abs(math.log(interval_s(each) / interval_s(wanted))))

    def look_back_days(self, symbol: str, interval: str) -> int | None:
        """How far back the source goes at this interval. None is no limit."""
        return self._holder(symbol).look_back_days(interval)

    async def bars(self, symbol: str, interval: str) -> Bars:
        """All the history at this interval, never empty, the newest bar kept live. The arrays are shared."""
        return await self._holder(symbol).bars(symbol, interval)

    async def quote(self, symbol: str) -> Quote:
        holder = self._holder(symbol)
        held = await holder.latest(symbol)
        status, opens_at = self._standing(holder, held[0])
        key = (*held, status, opens_at)
        if (known := self._quotes.get(symbol)) is None or known[0] != key:
            known = self._quotes[symbol] = key, quote_of(self._listing(symbol), held, status, opens_at)
        return known[1]

    def is_open(self, symbol: str, at: float) -> bool:
        """Whether its regular session is running."""
        return self._holder(symbol).is_open(symbol, at)

    def changes(self, symbol: str) -> AsyncGenerator[None]:
        """Yield when the bars, status or source have changed since this call, about once a second at most."""
        return self._watch(symbol, self._pulse(symbol))

    async def news(self, symbol: str) -> list[Headline]:
        """Newest first."""
        return await self._holder(symbol).news(symbol)

    async def next_earnings(self, symbol: str) -> date | None:
        return await self._holder(symbol).next_earnings(symbol)

    async def import_file(
        self, symbol: str, data: bytes, *, day_first: bool | None = None, timezone: str | None = None
    ) -> Imported:
        """From now on the symbol, in any spelling, has its imported prices and no others."""
        return await self._imports.add(spell(symbol), data, day_first, timezone)

    async def imports(self) -> list[Imported]:
        return await self._imports.listed()

    async def remove_import(self, symbol: str, interval: str | None = None) -> None:
        await self._imports.remove(spell(symbol), interval)

    def _holder(self, symbol: str) -> Source:
        return self._imports if self._imports.has(symbol) else self._main

    def _listing(self, symbol: str) -> Listing:
        listed = self.directory.get(symbol) or self._found.get(symbol)
        return listed or Listing(symbol=symbol, name=symbol, kind=kind_of(symbol), rank=0)

    def _loadable(self, listings: Sequence[Listing]) -> list[Listing]:
        return [listing for listing in listings if self._holder(listing.symbol).has(listing.symbol)]

    def _find(self, text: str) -> list[Listing]:
        with suppress(Refused):
            symbol = spell(text)
            if symbol in self.own_symbols() or symbol in self._found:
                return [self._listing(symbol)]
        return self._loadable(self.directory.find(text))

    async def _look_up(self, text: str) -> Listing:
        if not text.strip():
            raise UnknownSymbol("The symbol is empty. Give one such as AAPL, BRK-B or BTC-USD.")
        # Another process may have imported it a moment ago.
        with suppress(StoreAway):
            await self._imports.read_index()
        if found := self._find(text):
            return found[0]
        if listing := await self._main.look_up(text.strip()):
            self._found[listing.symbol] = listing
            return listing
        near = (await self.search(text))[:3]
        hint = f" Did you mean {_either(near)}?" if near else ""
        raise UnknownSymbol(self._lack(text) + hint)

    def _lack(self, text: str) -> str:
        if self.source == "files":
            symbol = next((listing.symbol for listing in self.directory.find(text)), text.strip()[:40])
            held = sorted(self.own_symbols())
            more = f" and {len(held) - 8} more" if len(held) > 8 else ""
            return f"The data folder has no file for {symbol}. It has {', '.join(held[:8]) or 'none'}{more}."
        if ":" in text:
            spell(text)  # Its refusal names the exchange that it does not know.
        return (
            f"{'Yahoo' if self.source == 'yahoo' else 'The demo'} has no symbol or name {text.strip()[:40]}."
        )

    def _near(self, text: str, limit: int) -> list[Listing]:
        own, typed = sorted(self.own_symbols()), text.strip().upper()[:40]
        starting = [self._listing(symbol) for symbol in own if symbol.startswith(typed)][:limit]
        listed = self._loadable(self.directory.near(text, 50 if self.source == "files" else limit))
        alike = [
            self._listing(symbol)
            for symbol, _, _ in process.extract(typed, own, scorer=fuzz.ratio, score_cutoff=70)
        ]
        return list(dict.fromkeys([*self._find(text), *starting, *listed, *alike]))[:limit]

    def _standing(self, holder: Source, bars: Bars) -> tuple[Status, int | None]:
        if holder.name == "files":
            return "file", None
        now = self._clock()
        is_open = holder.is_open(bars.symbol, now)
        opens_at = None if is_open else holder.hours(bars.symbol).next_open(now)
        if holder.name == "demo":
            return "simulated", opens_at
        return "stale" if bars.stale else "live" if is_open else "closed", opens_at

    def _pulse(self, symbol: str) -> Hashable:
        holder = self._holder(symbol)
        return holder, holder.pulse(symbol), holder.is_open(symbol, self._clock())

    async def _watch(self, symbol: str, seen: Hashable) -> AsyncGenerator[None]:
        watch = self._watches.setdefault(symbol, _Watch(seen))
        moved = asyncio.Event()
        watch.watchers.add(moved)
        if watch.pulse != seen:
            moved.set()
        try:
            while await moved.wait():
                moved.clear()
                yield
        finally:
            watch.watchers.remove(moved)
            if not watch.watchers:
                del self._watches[symbol]

    async def _take_pulses(self) -> None:
        """One look a second at each watched symbol, however many watch it."""
        while True:
            await asyncio.sleep(PULSE_S)
            for symbol, watch in self._watches.items():
                if (pulse := self._pulse(symbol)) != watch.pulse:
                    watch.pulse = pulse
                    for watcher in watch.watchers:
                        watcher.set()


def _either(listings: Sequence[Listing]) -> str:
    names = [each.title for each in listings]
    return " or ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


async def choose_source(data: str, store: Store) -> str:
    """Settle `auto`: Yahoo, unless it cannot be reached and this store has never held its prices."""
    if data != "auto":
        return data
    from chartspeak.market.feeds.yahoo.probe import (
        yahoo_answers,  # A named source starts sooner without httpx.
    )

    return "yahoo" if await Saved(store).ever_held() or await yahoo_answers() else "demo"


@asynccontextmanager
async def open_market(
    data: str, store: Store, home: Path, *, clock: Callable[[], float] = time.time
) -> AsyncIterator[Market]:
    """`data` is "yahoo", "demo" or a folder."""
    async with AsyncExitStack() as stack:
        source: Source
        if data == "yahoo":
            yahoo = await asyncio.to_thread(import_module, "chartspeak.market.feeds.yahoo.source")
            source = await stack.enter_async_context(yahoo.open_yahoo(store, home, clock))
        else:
            source = Demo(directory(), clock) if data == "demo" else Folder(Path(data))
        imports = Imports(store)
        await imports.read_index()
        market = Market(source, imports, clock)
        tasks = [asyncio.create_task(imports.keep_current()), asyncio.create_task(market._take_pulses())]
        try:
            yield market
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)
