"""The sentences that a transcript may be a mis-hearing of, likeliest first.

Costs are in the unit of `Sounds.distances`: 1 is about one wrong consonant.
"""

import heapq
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from chartspeak.agent.hearing.sound import Sounds
from chartspeak.agent.hearing.vocabulary import Term, Vocabulary, Word
from chartspeak.language.words.numbers import NUMBER_WORDS

_LONGEST_STRETCH = 4
_TERMS_A_STRETCH = 4
_MOST_MENDS = 3
_BEAM = 60

_ANY_MEND = 0.25
_OBSCURE_WORD = 1.2
_LOSING_A_KNOWN_WORD = 0.2
_SYMBOL_WITH_NO_VERB = 0.4

# Short enough to run into the next word: "Shostochastic".
_OPENERS = {"show": "show?", "show me": "show?me", "chart": "chart", "draw": "dr[aiy][uw]?", "add": "add?"}
_UNSAYABLE = re.compile(r"[B-DF-HJ-NP-TV-Z]{3}")


class Mend(NamedTuple):
    heard: Sequence[Word]
    text: str
    term: Term
    cost: float
    distance: float
    differs: float
    """The share of its sounds that differ from those heard."""


@dataclass(frozen=True)
class Guess:
    mends: tuple[Mend, ...] = ()
    cost: float = 0

    def sentence(self, transcript: str) -> str:
        for mend in reversed(self.mends):
            transcript = transcript[: mend.heard[0].start] + mend.text + transcript[mend.heard[-1].end :]
        return transcript


class _Stretch(NamedTuple):
    first: int
    words: Sequence[Word]
    opener: str
    text: str
    """After the opener."""


def guesses(words: Sequence[Word], vocabulary: Vocabulary) -> list[Guess]:
    """None leaves an unknown word in: the grammar might pass over it as a remark, and obey the mends."""
    mends: defaultdict[int, dict[tuple[int, str], Mend]] = defaultdict(dict)
    for stretch, mend in sorted(_mends(words, vocabulary), key=lambda pair: pair[1].cost):
        mends[stretch.first].setdefault((stretch.first + len(stretch.words), mend.text.lower()), mend)
    reaching: defaultdict[int, list[Guess]] = defaultdict(list, {0: [Guess()]})
    for at, word in enumerate(words):
        for guess in heapq.nsmallest(_BEAM, reaching[at], key=attrgetter("cost")):
            if word.known:
                reaching[at + 1].append(Guess(guess.mends, guess.cost + _OBSCURE_WORD * word.obscure))
            for (stop, _), mend in mends[at].items() if len(guess.mends) < _MOST_MENDS else ():
                reaching[stop].append(Guess((*guess.mends, mend), guess.cost + mend.cost))
    return heapq.nsmallest(_BEAM, reaching[len(words)], key=attrgetter("cost"))


def _mends(words: Sequence[Word], vocabulary: Vocabulary) -> Iterator[tuple[_Stretch, Mend]]:
    stretches = list(_stretches(words))
    sounds = Sounds([stretch.text for stretch in stretches])
    rows = sounds.distances(vocabulary.sounds)
    for stretch, length, distances in zip(stretches, sounds.lengths, rows, strict=True):
        differs = distances / np.maximum(length, vocabulary.sounds.lengths)
        before = stretch.opener.split() or [word.text.lower() for word in words[: stretch.first]]
        (close,) = np.nonzero(differs <= vocabulary.reach(stretch.words, before[-1] if before else None))
        costs = distances[close] + vocabulary.rarities[close]
        for index in close[np.argsort(costs, kind="stable")[:_TERMS_A_STRETCH]]:
            term, distance = vocabulary.terms[index], float(distances[index])
            text = f"{stretch.opener} {term.text}".strip()
            said = set(text.lower().split())
            if not said <= {word.text.lower() for word in stretch.words}:  # Dropping words is no mend.
                lost = sum(word.known and word.text.lower() not in said for word in stretch.words)
                cost = distance + term.rarity + _ANY_MEND + _LOSING_A_KNOWN_WORD * lost
                cost += _SYMBOL_WITH_NO_VERB * (not before and term.kind in ("name", "ticker"))
                yield stretch, Mend(stretch.words, text, term, cost, distance, float(differs[index]))


def _stretches(words: Sequence[Word]) -> Iterator[_Stretch]:
    """Every short run of words between numbers, in each way that it may have been said."""
    for first in range(len(words)):
        for stop in range(first + 1, min(first + _LONGEST_STRETCH, len(words)) + 1):
            run = words[first:stop]
            if run[-1].text.isdigit() or run[-1].text.lower() in NUMBER_WORDS:
                break
            written = " ".join(word.text for word in run)
            as_words = " ".join(
                word.text if _UNSAYABLE.search(word.text) else word.text.lower() for word in run
            )
            for text in dict.fromkeys([written, as_words]):
                yield _Stretch(first, run, "", text)
                for opener, spelling in _OPENERS.items() if not run[0].english else ():
                    if rest := re.fullmatch(rf"(?i:{spelling})(\w.{{2,}})", text):
                        yield _Stretch(first, run, opener, rest[1])
