"""Opens the chosen feed, with the trader's imports laid over it."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from chartspeak.market.adjustments import Adjustments
from chartspeak.market.changes import Changes
from chartspeak.market.feeds.base import Access, RemoteFeed
from chartspeak.market.feeds.demo.feed import Demo
from chartspeak.market.feeds.folder import Folder
from chartspeak.market.feeds.imports import Imports
from chartspeak.market.finder import SymbolFinder
from chartspeak.market.real_prices import RealPrices
from chartspeak.market.routing import OfficialFeeds, Routing
from chartspeak.market.sources.base import Source
from chartspeak.market.sources.cache import BarCache
from chartspeak.market.sources.local import LocalSource
from chartspeak.market.sources.remote import RemoteSource
from chartspeak.market.sources.saved import SavedPrices
from chartspeak.market.symbols.listings import directory
from chartspeak.market.view import MarketView
from chartspeak.store.base import Store

REMOTE = ("live", "alpaca", "yahoo")


@dataclass(frozen=True)
class Market:
    live: MarketView
    finder: SymbolFinder
    imports: Imports
    changes: Changes
    real_prices: RealPrices


async def choose_source(data: str, store: Store, access: Access) -> str:
    """What `auto` means: the live feeds, unless nothing shows that this server can have real prices."""
    if data != "auto":
        return data
    from chartspeak.market.feeds.yahoo.probe import yahoo_answers  # A named feed starts sooner without httpx.

    is_live = (
        access.has_alpaca_key
        or await SavedPrices(store, "yahoo").has_had_real_prices()
        or await yahoo_answers()
    )
    return "live" if is_live else "demo"


def _remote_feeds(data: str, home: Path, access: Access, clock: Callable[[], float]) -> list[RemoteFeed]:
    """The main one first. Each is imported only if it is used, which for Yahoo takes seconds."""
    feeds: list[RemoteFeed] = []
    if data != "alpaca":
        from chartspeak.market.feeds.yahoo.feed import Yahoo

        feeds.append(Yahoo(home))
    if data == "alpaca" or (data == "live" and access.has_alpaca_key):
        from chartspeak.market.feeds.alpaca.feed import Alpaca

        feeds.append(Alpaca(access, clock))
    if data != "yahoo":
        from chartspeak.market.feeds.coinbase import Coinbase

        feeds.append(Coinbase(access, clock))
    return feeds


@asynccontextmanager
async def open_market(
    data: str,
    store: Store,
    home: Path,
    *,
    access: Access | None = None,
    clock: Callable[[], float] = time.time,
) -> AsyncIterator[Market]:
    """`data` is one of `REMOTE`, "demo", a folder, or "auto": the demo until the trader chooses "live"."""
    cache, imports, adjustments = BarCache(), Imports(store), Adjustments(store)
    await imports.read_index()
    await adjustments.read()
    tasks: list[asyncio.Task[None]] = []
    changes = Changes(lambda symbol: live.data_version(symbol))

    async def open_remote(data: str) -> tuple[Source, OfficialFeeds | None]:
        feeds = await asyncio.to_thread(_remote_feeds, data, home, access or Access(), clock)
        sources = [RemoteSource(feed, cache, store, changes, clock) for feed in feeds]
        tasks.extend(asyncio.create_task(source.run()) for source in sources)
        yahoo = None if data == "alpaca" else sources[0]
        official = [source for source in sources if source is not yahoo]
        return sources[0], OfficialFeeds(official, yahoo, cache, clock) if official else None

    async def go_live() -> None:
        routing.main, routing.official = await open_remote("live")

    if data in REMOTE:
        main, official = await open_remote(data)
    else:
        feed = Demo(directory(), clock) if data in ("demo", "auto") else Folder(Path(data))
        main, official = LocalSource(feed, cache, adjustments), None
    routing = Routing(main, LocalSource(imports, cache, adjustments), imports, cache, official)
    finder = SymbolFinder(routing)
    live: MarketView = MarketView(routing, finder, adjustments, clock)
    real_prices = RealPrices(store, go_live if data == "auto" else None)
    chores = [imports.keep_current, adjustments.keep_current, changes.run]
    chores += [real_prices.keep_current] if real_prices.on_offer else []
    tasks += [asyncio.create_task(chore()) for chore in chores]
    try:
        yield Market(live, finder, imports, changes, real_prices)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
