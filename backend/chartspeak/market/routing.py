"""Which source has a symbol's prices."""

from dataclasses import dataclass, field

from chartspeak.market.feeds.imports import Imports
from chartspeak.market.sources.base import Source
from chartspeak.market.sources.cache import BarCache
from chartspeak.market.sources.layered import LayeredSource


@dataclass
class Routing:
    main: Source
    imported: Source
    imports: Imports
    cache: BarCache
    _layered: dict[str, Source] = field(default_factory=dict)

    def source_for(self, symbol: str) -> Source:
        """Imports are laid over the main source's prices, unless those are simulated."""
        if not self.imported.feed.has(symbol):
            return self.main
        if self.main.feed.name == "demo" or not self.main.feed.has(symbol):
            return self.imported
        if symbol not in self._layered:
            self._layered[symbol] = LayeredSource(self.main, self.imported, self.imports, self.cache)
        return self._layered[symbol]

    def own_symbols(self) -> frozenset[str]:
        """The folder's and the imported, which are real whether or not the directory has them."""
        folder, imported = self.main.feed.own_symbols(), self.imported.feed.own_symbols()
        return folder | imported if folder and imported else folder or imported
