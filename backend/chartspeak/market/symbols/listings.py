"""The offline directory: the SEC's list of US companies, with our curated list laid over it."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import cache, cached_property
from importlib.resources import files
from typing import cast

from rapidfuzz import process
from rapidfuzz.distance import OSA

from chartspeak.core.errors import Refused
from chartspeak.core.instrument import Kind
from chartspeak.core.validation import Frozen
from chartspeak.market.symbols.names import name_key
from chartspeak.market.symbols.spelling import spell

WELL_KNOWN = 499
"""The worst rank of anything curated. The SEC ranks by size, and GameStop's fame exceeds its size."""
UNRANKED = 1_000_000

_ENDING = re.compile(
    r"(?: and)? (?:co|company|companies)$"
    r"| (?:inc|incorporated|corp|corporation|ltd|limited|plc|holdings?|group|stock|shares)$"
)
_LONGEST_NAME = 80


class Listing(Frozen):
    symbol: str
    name: str
    kind: Kind
    rank: int
    """0 is the best known of its kind."""

    @property
    def title(self) -> str:
        return self.symbol if self.name == self.symbol else f"{self.name} ({self.symbol})"


class _Names(Mapping[str, tuple[Listing, ...]]):
    """Makes listings as they are asked for: making all ten thousand would triple the time to load."""

    def __init__(self, symbols: dict[str, str], listing: Callable[[str], Listing]) -> None:
        self._symbols = symbols
        self._listing = listing

    def __getitem__(self, key: str) -> tuple[Listing, ...]:
        return tuple(map(self._listing, self._symbols[key].split()))

    def __contains__(self, key: object) -> bool:
        return key in self._symbols

    def __iter__(self) -> Iterator[str]:
        return iter(self._symbols)

    def __len__(self) -> int:
        return len(self._symbols)


class Directory:
    names: Mapping[str, tuple[Listing, ...]]
    """Every name and nickname, by its `name_key`. Several listings mean that a person should be asked."""
    nicknames: frozenset[str]
    """Those of the names that are curated."""

    def __init__(self, companies: str, curated: str) -> None:
        """From the text of companies.tsv and of curated.txt."""
        self._rows: dict[str, tuple[str, str, int]] = {}
        self._symbols: dict[str, str] = {}
        for rank, line in enumerate(_lines(companies)):
            symbol, kind, name, *keys = line.split("\t")
            self._rows[symbol] = (name, kind, rank)
            for key in keys:
                self._symbols[key] = symbol
        chosen: dict[str, str] = {}
        for symbol, name, kind, rank, keys in _curated(curated):
            filed_name, _, size_rank = self._rows.get(symbol, (name, kind, rank))
            self._rows[symbol] = (name or filed_name, kind, min(rank, size_rank))
            for key in keys:
                chosen[key] = f"{chosen[key]} {symbol}" if key in chosen else symbol
        self._symbols |= chosen
        self._listing = cache(self._make_listing)
        self.names = _Names(self._symbols, self._listing)
        self.nicknames = frozenset(chosen)

    def __iter__(self) -> Iterator[Listing]:
        return map(self._listing, self._rows)

    def get(self, symbol: str) -> Listing | None:
        """The listing of a symbol that is already in Yahoo's spelling."""
        return self._listing(symbol) if symbol in self._rows else None

    def named(self, name: str) -> tuple[Listing, ...]:
        """What has exactly this name or nickname, whatever its case, punctuation, spacing or "Inc"."""
        key = name_key(name).removeprefix("the ") if len(name) <= _LONGEST_NAME else ""
        while key:
            if known := key if key in self.names else self._unspaced.get(key.replace(" ", "")):
                return self.names[known]
            key, endings = _ENDING.subn("", key)
            if not endings:
                break
        return ()

    def find(self, text: str) -> tuple[Listing, ...]:
        """What a ticker in any spelling, or a name, stands for.

        A listed symbol, written as it is listed, always means itself: ES is Eversource. Otherwise a nickname
        beats a ticker ("es" is the future), and a ticker beats a company's name.
        """
        text = text.strip()
        symbol = ""
        with suppress(Refused):
            symbol = spell(text)
        listing = self.get(symbol)
        could_be_word = text.isalpha() and not text.isupper()
        if listing and not (could_be_word and name_key(text) in self.nicknames):
            return (listing,)
        # A suffix names the market, so SHOP.TO and SOL-EUR are not the listings that they resemble.
        if symbol.removeprefix("^").isalnum():
            return self.named(symbol)
        return self.names.get(name_key(symbol), ()) if symbol else self.named(text)

    def near(self, text: str, limit: int = 5) -> tuple[Listing, ...]:
        """For search boxes and "did you mean": exact matches, then completions, then typos."""
        found: dict[str, None] = {}
        for symbol in self._nearest_first(text[:_LONGEST_NAME]):
            found[symbol] = None
            if len(found) >= limit:
                break
        return tuple(map(self._listing, found))

    def _nearest_first(self, text: str) -> Iterator[str]:
        if not (key := name_key(text)):
            return
        yield from (listing.symbol for listing in self.find(text) + self.find(text.upper()))
        terms, symbols = self._terms
        yield from (symbol for term, symbol in zip(terms, symbols, strict=True) if term.startswith(key))
        later_word = f" {key}"
        yield from (symbol for term, symbol in zip(terms, symbols, strict=True) if later_word in term)
        typos = min(len(key) // 3, 1 if len(key) < 7 else 2)
        matches = process.extract(key, terms, scorer=OSA.distance, score_cutoff=typos, limit=50)
        yield from (symbols[index] for _, _, index in matches)

    def _make_listing(self, symbol: str) -> Listing:
        name, kind, rank = self._rows[symbol]
        return Listing(symbol=symbol, name=name, kind=cast(Kind, kind), rank=rank)

    def _rank(self, symbol: str) -> int:
        return self._rows[symbol][2]

    @cached_property
    def _terms(self) -> tuple[list[str], list[str]]:
        """Every ticker and name beside its symbol, best known first."""
        pairs = [(name_key(symbol), symbol) for symbol in self._rows]
        pairs += [(key, symbol) for key, symbols in self._symbols.items() for symbol in symbols.split()]
        pairs.sort(key=lambda pair: self._rank(pair[1]))
        return [term for term, _ in pairs], [symbol for _, symbol in pairs]

    @cached_property
    def _unspaced(self) -> dict[str, str]:
        """Names without their spaces, so that "door dash" and "homedepot" are found. The best known wins."""
        worst_first = sorted(self._symbols, key=lambda key: -self._rank(self._symbols[key].split()[0]))
        # A short run of letters is more likely a ticker than a name with its space left out.
        return {key.replace(" ", ""): key for key in worst_first if len(key) > 5}


@cache
def directory() -> Directory:
    folder = files(__package__)
    return Directory(*(folder.joinpath(name).read_text("utf-8") for name in ("companies.tsv", "curated.txt")))


def _lines(text: str) -> list[str]:
    return [line for line in text.splitlines() if line and line[0] != "#"]


def _curated(text: str) -> Iterator[tuple[str, str, str, int, list[str]]]:
    """Each line's symbol, name, kind, rank and keys."""
    kind, rank = "", 0
    for line in _lines(text):
        if line.startswith("["):
            kind, rank = line.strip("[]"), 0
            continue
        symbol, name, nicknames = (part.strip() for part in f"{line}|".split("|")[:3])
        names = [name, *nicknames.split(",")]
        if kind in ("currency", "coin"):
            pair = re.sub(r"[0-9]*-|=X", "", symbol)
            names += [pair, f"{pair[:-3]} {pair[-3:]}"]
            if kind == "coin" and pair.endswith("USD"):
                names.append(f"{pair}T")
        keys = list(dict.fromkeys(name_key(name).removeprefix("the ") for name in names if name))
        yield symbol, name, kind, WELL_KNOWN if kind == "stock" else rank, keys
        rank += 1
