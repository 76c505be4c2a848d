"""The offline directory: the SEC's list of US companies, with our curated list laid over it."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache, cached_property
from importlib.resources import files
from typing import Literal, NamedTuple, cast

from rapidfuzz import process
from rapidfuzz.distance import OSA

from chartspeak.chart.values import Frozen, Refused
from chartspeak.market.symbols.names import name_key
from chartspeak.market.symbols.spelling import spell

Kind = Literal["stock", "etf", "index", "future", "currency", "coin"]

WELL_KNOWN = 499
"""The worst rank of anything curated. The SEC ranks by size, and GameStop is better known than it is large."""

_TRAILING_WORDS = frozenset(
    {"inc", "incorporated", "corp", "corporation", "co", "company", "and", "ltd", "limited", "plc"}
    | {"holding", "holdings", "group", "com", "stock", "shares"}
)
_LONGEST_NAME = 80


class Listing(Frozen):
    symbol: str
    name: str
    kind: Kind
    rank: int
    """0 is the best known of its kind."""


class _Row(NamedTuple):
    symbol: str
    name: str
    kind: Kind
    rank: int
    keys: list[str]


class Directory:
    names: Mapping[str, tuple[Listing, ...]]
    """Every name and nickname, by its `name_key`. Several listings mean that a person should be asked."""
    nicknames: frozenset[str]
    """Those of the names that are curated."""

    def __init__(self, companies: Iterable[_Row], curated: Iterable[_Row]) -> None:
        rows = {row.symbol: row for row in companies}
        symbols_of = {key: [row.symbol] for row in rows.values() for key in row.keys}
        chosen: dict[str, list[str]] = {}
        for row in curated:
            known = rows.get(row.symbol, row)
            rows[row.symbol] = row._replace(name=row.name or known.name, rank=min(row.rank, known.rank))
            for key in row.keys:
                chosen.setdefault(key, []).append(row.symbol)
        self._listings = {
            symbol: Listing(symbol=symbol, name=name, kind=kind, rank=rank)
            for symbol, name, kind, rank, _ in rows.values()
        }
        self.names = {
            key: tuple([self._listings[symbol] for symbol in symbols])
            for key, symbols in (symbols_of | chosen).items()
        }
        self.nicknames = frozenset(chosen)

    def __iter__(self) -> Iterator[Listing]:
        return iter(self._listings.values())

    def get(self, symbol: str) -> Listing | None:
        """The listing of a symbol that is already in Yahoo's spelling."""
        return self._listings.get(symbol)

    def named(self, name: str) -> tuple[Listing, ...]:
        """What has exactly this name or nickname, whatever its case, punctuation, spacing or "Inc"."""
        words = name_key(name[:_LONGEST_NAME]).split()
        while words:
            for phrase in (words, words[1:]) if words[0] == "the" else (words,):
                if found := self.names.get(" ".join(phrase)) or self._unspaced.get("".join(phrase)):
                    return found
            if words.pop() not in _TRAILING_WORDS:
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
        return self.names.get(name_key(text), ()) if symbol else self.named(text)

    def near(self, text: str, limit: int = 5) -> tuple[Listing, ...]:
        """For search boxes and "did you mean": exact matches, then completions, then slips of typing."""
        key = name_key(text[:_LONGEST_NAME])
        if not key:
            return ()
        found: dict[str, Listing] = {}
        for listing in self._nearest_first(text, key):
            if len(found) == limit:
                break
            found.setdefault(listing.symbol, listing)
        return tuple(found.values())

    def _nearest_first(self, text: str, key: str) -> Iterator[Listing]:
        yield from self.find(text)
        yield from self.find(text.upper())
        terms, listings = self._terms
        yield from (listing for term, listing in zip(terms, listings, strict=True) if term.startswith(key))
        later_word = f" {key}"
        yield from (listing for term, listing in zip(terms, listings, strict=True) if later_word in term)
        slips = min(len(key) // 3, 1 if len(key) < 7 else 2)
        matches = process.extract(key, terms, scorer=OSA.distance, score_cutoff=slips, limit=50)
        yield from (listings[index] for _, _, index in matches)

    @cached_property
    def _terms(self) -> tuple[list[str], list[Listing]]:
        """Every ticker and name beside its listing, best known first."""
        pairs = [(name_key(listing.symbol), listing) for listing in self]
        pairs += [(key, listing) for key, listings in self.names.items() for listing in listings]
        pairs.sort(key=lambda pair: pair[1].rank)
        return [term for term, _ in pairs], [listing for _, listing in pairs]

    @cached_property
    def _unspaced(self) -> dict[str, tuple[Listing, ...]]:
        """Names without their spaces, so that "door dash" and "homedepot" are found. The best known wins."""
        worst_first = sorted(self.names.items(), key=lambda item: -item[1][0].rank)
        # A short run of letters is more likely a ticker than "A. O." with its space left out.
        return {key.replace(" ", ""): listings for key, listings in worst_first if len(key) > 5}


@cache
def directory() -> Directory:
    return Directory(_companies(), _curated())


def _lines(filename: str) -> list[str]:
    text = files(__package__).joinpath(filename).read_text(encoding="utf-8")
    return [line for line in text.splitlines() if line and not line.startswith("#")]


def _companies() -> Iterator[_Row]:
    for rank, line in enumerate(_lines("companies.tsv")):
        symbol, kind, name, *keys = line.split("\t")
        yield _Row(symbol, name, cast(Kind, kind), rank, keys)


def _curated() -> Iterator[_Row]:
    kind, rank = "", 0
    for line in _lines("curated.txt"):
        if line.startswith("["):
            kind, rank = line.strip("[]"), 0
            continue
        symbol, name, nicknames = (part.strip() for part in f"{line}|".split("|")[:3])
        names = [name, *nicknames.split(",")]
        if kind in ("currency", "coin"):
            pair = symbol.removesuffix("=X").replace("-", "")
            names += [pair, f"{pair[:-3]} {pair[-3:]}"]
        if kind == "coin":
            names.append(f"{pair}T")
        keys = list(dict.fromkeys(name_key(name) for name in names if name))
        yield _Row(symbol, name, cast(Kind, kind), WELL_KNOWN if kind == "stock" else rank, keys)
        rank += 1
