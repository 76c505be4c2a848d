"""Everything that a speaker is likely to have said, by sound."""

import math
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from importlib.resources import files
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from chartspeak.agent.hearing.sound import Sounds
from chartspeak.language import Grammar
from chartspeak.language.words.lists import english, spellings, word_list
from chartspeak.language.words.numbers import NUMBER_WORDS
from chartspeak.market.symbols import Directory, name_key
from chartspeak.market.symbols.listings import WELL_KNOWN

PhraseKind = Literal["everyday", "word", "name", "ticker"]

_WORD = re.compile(r"[^\W\d_]+(?:'[a-zA-Z]+)?|\d+")
_LONGEST_NAME = 4
_FAMILIAR = 1_500
"""The worst rank of a company whose name we expect to hear."""

# The share of a phrase's sounds that may be misheard: as real words, and as something that is no word at all.
_TOLERANCES: dict[PhraseKind, tuple[float, float]] = {
    "everyday": (0.34, 0.4),
    "word": (0.1, 0.22),
    "name": (0.22, 0.36),
    "ticker": (0.1, 0.25),
}
_BEFORE_A_SYMBOL = word_list("symbol_cues") | {"if", "when", "the", "is"}


@dataclass(frozen=True)
class Phrase:
    text: str
    kind: PhraseKind
    rarity: float = 0
    """Added to the cost of hearing it, so that the common wins a tie."""


class HeardWord(NamedTuple):
    text: str
    start: int
    end: int
    known: bool
    """It is a number, one of the grammar's words, or part of a symbol."""
    obscure: bool
    """Among ten thousand symbols and many abbreviations, a misheard word is often one: "MAC resistance"."""
    english: bool
    on_topic: bool
    """It shows that the speaker is talking to the chart."""


class Vocabulary:
    def __init__(self, words: frozenset[str], directory: Directory) -> None:
        self._words = words.union(spellings())
        self._english = english() | self._words
        self._topical = {phrase.lower() for phrase in _phrases("chart_terms.txt")}
        self._directory = directory
        self.phrases = [
            *(Phrase(text, "everyday") for text in _phrases("everyday.txt") + _phrases("chart_terms.txt")),
            *(Phrase(word, "word", 0.5) for word in sorted(words - NUMBER_WORDS) if word.isalpha()),
            *_symbols(directory),
        ]
        self.sounds = Sounds([phrase.text for phrase in self.phrases])
        self.rarities = np.array([phrase.rarity for phrase in self.phrases], np.float32)
        self._kinds = np.array([list(_TOLERANCES).index(phrase.kind) for phrase in self.phrases])

    def tolerances(self, words: Sequence[HeardWord], before: str | None) -> NDArray[np.float64]:
        """How far each phrase may be from these words, and still be taken for them."""
        not_english = not all(word.english for word in words)
        tolerances = {kind: shares[not_english] for kind, shares in _TOLERANCES.items()}
        if not any(word.text.isupper() or len(word.text) == 1 for word in words):
            tolerances["ticker"] = _TOLERANCES["ticker"][0]
        if (len(words) == 1 and words[0].known and not words[0].obscure) or (
            before and before not in _BEFORE_A_SYMBOL
        ):
            tolerances["name"] = tolerances["ticker"] = -1
        if before == "the":
            tolerances["ticker"] = -1
        if all(word.known for word in words):
            tolerances["word"] = -1
        return np.take(list(tolerances.values()), self._kinds)

    def read(self, transcript: str, usual_symbols: Collection[str]) -> list[HeardWord]:
        """`usual_symbols` are this user's, which are likely however little known."""
        found = list(_WORD.finditer(transcript))
        ranks = [math.inf] * len(found)
        for first in range(len(found)):
            for stop in range(first + 1, min(first + _LONGEST_NAME, len(found)) + 1):
                text = " ".join(word[0] for word in found[first:stop])
                listed = [
                    0 if each.symbol in usual_symbols else each.rank for each in self._directory.find(text)
                ]
                rank = 0 if text.upper() in usual_symbols else min(listed, default=math.inf)
                ranks[first:stop] = [min(rank, each) for each in ranks[first:stop]]
        return [self._word(word, rank) for word, rank in zip(found, ranks, strict=True)]

    def _word(self, word: re.Match[str], rank: float) -> HeardWord:
        text, spelled = word[0].lower(), word[0].isupper() and len(word[0]) > 1
        english = text in self._english and not spelled
        topical = text.isdigit() or text in self._topical
        likely = rank <= (WELL_KNOWN if spelled else _FAMILIAR)
        known = topical or text in self._words or rank < math.inf
        obscure = known and not (topical or likely or (text in self._words and not spelled))
        return HeardWord(word[0], *word.span(), known, obscure, english, topical or (likely and not english))


@lru_cache(maxsize=1)
def vocabulary_of(grammar: Grammar, directory: Directory) -> Vocabulary:
    return Vocabulary(grammar.words, directory)


def _phrases(filename: str) -> list[str]:
    lines = files(__package__).joinpath(filename).read_text(encoding="utf-8").splitlines()
    return [phrase for line in lines if line and not line.startswith("#") for phrase in line.split(", ")]


def _symbols(directory: Directory) -> Iterator[Phrase]:
    for listing in directory:
        if listing.rank <= WELL_KNOWN and len(listing.symbol) > 2 and listing.symbol.isalpha():
            yield Phrase(listing.symbol, "ticker", _rarity(listing.rank))
    for name, (listing, *_) in directory.names.items():
        if listing.rank <= _FAMILIAR and len(name) > 3 and name.replace(" ", "").isalpha():
            nickname = listing.kind != "stock" or not name_key(listing.name).startswith(name)
            yield Phrase(name, "name", _rarity(listing.rank) + 0.2 * nickname)


def _rarity(rank: int) -> float:
    return 0.4 * math.log10(1 + rank / 10)
