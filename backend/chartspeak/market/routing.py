"""Which source has a symbol's prices."""

from dataclasses import dataclass

from chartspeak.market.sources.base import Source


@dataclass
class Routing:
    main: Source
    imported: Source

    def source_for(self, symbol: str) -> Source:
        """While a symbol has an import, it has those prices and no others."""
        return self.imported if self.imported.feed.has(symbol) else self.main

    def own_symbols(self) -> frozenset[str]:
        """The folder's and the imported, which are real whether or not the directory has them."""
        folder, imported = self.main.feed.own_symbols(), self.imported.feed.own_symbols()
        return folder | imported if folder and imported else folder or imported
