"""Finds the symbol that a ticker or a name stands for, among those that can be loaded."""

from collections.abc import Sequence
from contextlib import suppress

from cachetools import LRUCache
from rapidfuzz import fuzz, process

from chartspeak.core.errors import Refused, UnknownSymbol
from chartspeak.core.words import listed
from chartspeak.market.instruments import instrument_of
from chartspeak.market.routing import Routing
from chartspeak.market.symbols.listings import Listing, directory
from chartspeak.market.symbols.spelling import spell
from chartspeak.store.base import StoreUnavailable

SEARCH_RESULTS = 8


class SymbolFinder:
    def __init__(self, routing: Routing) -> None:
        self._routing, self._directory = routing, directory()
        self._found: LRUCache[str, Listing] = LRUCache(1_024)

    async def resolve(self, text: str, *, suggest: bool = True) -> Listing:
        """A ticker in any spelling, or a name. One in the directory resolves while the source is down."""
        found = self._find(text)
        if len(found) > 1:
            raise UnknownSymbol(f"{text.strip()} could be {_either(found)}. Say which.")
        return found[0] if found else await self._look_up(text, suggest)

    async def search(self, text: str) -> list[Listing]:
        """What can be loaded, best first."""
        found = {listing.symbol: listing for listing in self._near(text)}
        if text.strip() and len(found) < SEARCH_RESULTS:
            for listing in await self._routing.main.search(text.strip()):
                found.setdefault(listing.symbol, self._directory.get(listing.symbol) or listing)
        return list(found.values())[:SEARCH_RESULTS]

    def first_symbol(self) -> str:
        """What a new session shows."""
        feed = self._routing.main.feed
        return "AAPL" if feed.has("AAPL") else min(feed.own_symbols(), default="AAPL")

    def listing(self, symbol: str) -> Listing:
        known = self._directory.get(symbol) or self._found.get(symbol)
        return known or Listing(symbol=symbol, name=symbol, kind=instrument_of(symbol, "files").kind, rank=0)

    def _loadable(self, listings: Sequence[Listing]) -> list[Listing]:
        return [each for each in listings if self._routing.source_for(each.symbol).feed.has(each.symbol)]

    def _find(self, text: str) -> list[Listing]:
        with suppress(Refused):
            symbol = spell(text)
            if symbol in self._routing.own_symbols() or symbol in self._found:
                return [self.listing(symbol)]
        return self._loadable(self._directory.find(text))

    async def _look_up(self, text: str, suggest: bool) -> Listing:
        if not text.strip():
            raise UnknownSymbol("The symbol is empty. Give one such as AAPL, BRK-B or BTC-USD.")
        # Another process may have imported it a moment ago.
        with suppress(StoreUnavailable):
            await self._routing.imports.read_index()
        if found := self._find(text):
            return found[0]
        if listing := await self._routing.look_up(text.strip()):
            self._found[listing.symbol] = listing
            return listing
        near = (await self.search(text))[:3] if suggest else []
        hint = f" Did you mean {_either(near)}?" if near else ""
        raise UnknownSymbol(self._why_not_found(text) + hint)

    def _why_not_found(self, text: str) -> str:
        if self._routing.main.feed.name == "files":
            symbol = next((listing.symbol for listing in self._directory.find(text)), text.strip()[:40])
            held = sorted(self._routing.own_symbols())
            more = f" and {len(held) - 8} more" if len(held) > 8 else ""
            return f"The data folder has no file for {symbol}. It has {', '.join(held[:8]) or 'none'}{more}."
        if self._routing.main.feed.name == "alpaca" and (known := self._directory.find(text)):
            return f"{known[0].title} comes from Yahoo, which --data alpaca leaves out. Use --data auto."
        if ":" in text:
            spell(text)  # Its refusal names the exchange that it does not know.
        return f"{self._routing.main.feed.title} has no symbol or name {text.strip()[:40]}."

    def _near(self, text: str) -> list[Listing]:
        own, typed = sorted(self._routing.own_symbols()), text.strip().upper()[:40]
        starting = [self.listing(symbol) for symbol in own if symbol.startswith(typed)][:SEARCH_RESULTS]
        known = self._loadable(
            self._directory.near(text, 50 if self._routing.main.feed.name == "files" else SEARCH_RESULTS)
        )
        alike = [
            self.listing(symbol)
            for symbol, _, _ in process.extract(typed, own, scorer=fuzz.ratio, score_cutoff=70)
        ]
        return list(dict.fromkeys([*self._find(text), *starting, *known, *alike]))[:SEARCH_RESULTS]


def _either(listings: Sequence[Listing]) -> str:
    return listed([each.title for each in listings], "or")
