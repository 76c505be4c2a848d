"""Which source has a symbol's prices."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from cachetools import LRUCache

from chartspeak.core.errors import NoPrices, Refused
from chartspeak.core.instrument import FeedName
from chartspeak.market.feeds.imports import Imports
from chartspeak.market.sources.base import Source
from chartspeak.market.sources.cache import BarCache
from chartspeak.market.sources.earlier import EarlierBars
from chartspeak.market.sources.layered import LayeredSource
from chartspeak.market.sources.preferred import PreferredSource
from chartspeak.market.sources.remote import RemoteSource
from chartspeak.market.symbols.listings import Listing
from chartspeak.market.symbols.spelling import spell


class OfficialFeeds:
    """Each takes the symbols of its kind, with Yahoo behind it if Yahoo is in use."""

    def __init__(
        self,
        sources: Sequence[RemoteSource],
        yahoo: RemoteSource | None,
        cache: BarCache,
        clock: Callable[[], float],
    ) -> None:
        self.sources, self._yahoo, self._clock = sources, yahoo, clock
        self._earlier = yahoo and EarlierBars(yahoo, cache, clock)
        self._chosen: LRUCache[str, Source | None] = LRUCache(16_384)

    def own_source(self, symbol: str) -> RemoteSource | None:
        return next((source for source in self.sources if source.feed.has(symbol)), None)

    def source_for(self, symbol: str) -> Source | None:
        if symbol not in self._chosen:
            own = self._chosen[symbol] = self.own_source(symbol)
            if own and self._yahoo and self._earlier:
                self._chosen[symbol] = PreferredSource(own, self._yahoo, self._earlier, self._clock)
        return self._chosen[symbol]


@dataclass
class Routing:
    main: Source
    """For every symbol that no official feed takes."""
    imported: Source
    imports: Imports
    cache: BarCache
    official: OfficialFeeds | None = None
    _layered: dict[str, Source] = field(default_factory=dict)

    @property
    def name(self) -> FeedName:
        """That of the feed that US stocks come from."""
        own = self.official and self.official.own_source("AAPL")
        return (own or self.main).feed.name

    def beneath_imports(self, symbol: str) -> Source:
        return (self.official and self.official.source_for(symbol)) or self.main

    def source_for(self, symbol: str) -> Source:
        """Imports are laid over the feed's prices, unless those are simulated."""
        beneath = self.beneath_imports(symbol)
        if not self.imported.feed.has(symbol):
            return beneath
        if beneath.feed.name == "demo" or not beneath.feed.has(symbol):
            return self.imported
        if symbol not in self._layered:
            self._layered[symbol] = LayeredSource(beneath, self.imported, self.imports, self.cache)
        return self._layered[symbol]

    async def look_up(self, text: str) -> Listing | None:
        """A ticker or name that the directory lacks. An official feed can only try a ticker."""
        own = None
        with suppress(Refused):
            own = self.official.own_source(spell(text)) if self.official else None
        if own is None or own is self.main:
            return await self.main.look_up(text)
        try:
            listing = await self.main.look_up(text)
        except NoPrices:
            if listing := await own.look_up(text):
                return listing
            raise
        with suppress(NoPrices):
            return listing or await own.look_up(text)
        return None

    def own_symbols(self) -> frozenset[str]:
        """The folder's and the imported, which are real whether or not the directory has them."""
        folder, imported = self.main.feed.own_symbols(), self.imported.feed.own_symbols()
        return folder | imported if folder and imported else folder or imported
