"""Everything that a speaker is likely to have said, by sound."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from importlib.resources import files
from typing import Literal

import numpy as np

from chartspeak.agent.grammar import Grammar
from chartspeak.agent.grammar.words.numbers import NUMBER_WORDS
from chartspeak.agent.hearing.sound import Sounds, letter_by_letter, sounds_of
from chartspeak.market.symbols import Directory

_WORST_RANK = 1_200


@dataclass(frozen=True)
class Term:
    text: str
    kind: Literal["everyday", "word", "name", "ticker"]
    rarity: float = 0
    """Added to the cost of hearing it, so that the common wins a tie."""


class Vocabulary:
    def __init__(self, words: frozenset[str], directory: Directory) -> None:
        lines = files(__package__).joinpath("everyday.txt").read_text(encoding="utf-8").splitlines()
        everyday = [
            phrase.strip() for line in lines if not line.startswith("#") for phrase in line.split(",")
        ]
        spoken = [
            *((Term(phrase, "everyday"), _said(phrase)) for phrase in everyday if phrase),
            *((Term(word, "word", 0.5), word) for word in sorted(words - NUMBER_WORDS) if word.isalpha()),
            *_symbols(directory),
        ]
        self.words = words
        self.terms = [term for term, _ in spoken]
        self.sounds = Sounds(sounds_of([said for _, said in spoken]))
        self.rarities = np.array([term.rarity for term in self.terms], np.float32)


@lru_cache(maxsize=1)
def vocabulary_of(grammar: Grammar, directory: Directory) -> Vocabulary:
    return Vocabulary(grammar.words, directory)


def _said(phrase: str) -> str:
    return " ".join(letter_by_letter(word) if word.isupper() else word for word in phrase.split())


def _rarity(rank: int) -> float:
    return 0.15 * math.log10(10 + rank)


def _symbols(directory: Directory) -> Iterable[tuple[Term, str]]:
    for name, (listing, *_) in directory.names.items():
        if listing.rank <= _WORST_RANK and name.replace(" ", "").isalpha():
            yield Term(name, "name", _rarity(listing.rank)), name
    for listing in directory:
        if listing.rank <= _WORST_RANK and listing.symbol.isalpha() and len(listing.symbol) > 1:
            yield Term(listing.symbol, "ticker", _rarity(listing.rank)), letter_by_letter(listing.symbol)
