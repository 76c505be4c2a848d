"""Opens the chosen feed, with the trader's imports laid over it."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from chartspeak.market.adjustments import Adjustments
from chartspeak.market.changes import Changes
from chartspeak.market.feeds.demo.feed import Demo
from chartspeak.market.feeds.folder import Folder
from chartspeak.market.feeds.imports import Imports
from chartspeak.market.finder import SymbolFinder
from chartspeak.market.real_prices import RealPrices
from chartspeak.market.routing import Routing
from chartspeak.market.sources.base import Source
from chartspeak.market.sources.cache import BarCache
from chartspeak.market.sources.local import LocalSource
from chartspeak.market.sources.remote import RemoteSource
from chartspeak.market.sources.saved import Saved
from chartspeak.market.symbols.listings import directory
from chartspeak.market.view import MarketView
from chartspeak.store.base import Store


@dataclass(frozen=True)
class Market:
    live: MarketView
    finder: SymbolFinder
    imports: Imports
    changes: Changes
    real_prices: RealPrices


async def choose_source(data: str, store: Store) -> str:
    """What `auto` means: Yahoo, unless it cannot be reached and this store has never held its prices."""
    if data != "auto":
        return data
    from chartspeak.market.feeds.yahoo.probe import yahoo_answers  # A named feed starts sooner without httpx.

    return "yahoo" if await Saved(store, "yahoo").ever_held() or await yahoo_answers() else "demo"


@asynccontextmanager
async def open_market(
    data: str, store: Store, home: Path, *, clock: Callable[[], float] = time.time
) -> AsyncIterator[Market]:
    """`data` is "yahoo", "demo", a folder, or "auto": the demo until the trader chooses Yahoo."""
    cache, imports, adjustments = BarCache(), Imports(store), Adjustments(store)
    await imports.read_index()
    await adjustments.read()
    tasks: list[asyncio.Task[None]] = []

    async def open_yahoo() -> Source:
        yahoo = await asyncio.to_thread(import_module, "chartspeak.market.feeds.yahoo.feed")
        source = RemoteSource(yahoo.Yahoo(home), cache, store, clock)
        tasks.append(asyncio.create_task(source.run()))
        return source

    async def switch_to_yahoo() -> None:
        routing.main = await open_yahoo()

    if data == "yahoo":
        main = await open_yahoo()
    else:
        feed = Demo(directory(), clock) if data in ("demo", "auto") else Folder(Path(data))
        main = LocalSource(feed, cache, adjustments)
    routing = Routing(main, LocalSource(imports, cache, adjustments), imports, cache)
    finder = SymbolFinder(routing, imports)
    live = MarketView(routing, finder, adjustments, clock)
    changes = Changes(live.data_version)
    real_prices = RealPrices(store, switch_to_yahoo if data == "auto" else None)
    chores = [imports.keep_current, adjustments.keep_current, changes.run]
    chores += [real_prices.keep_current] if real_prices.on_offer else []
    tasks += [asyncio.create_task(chore()) for chore in chores]
    try:
        yield Market(live, finder, imports, changes, real_prices)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
