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
from chartspeak.agent.hearing.vocabulary import HeardWord, Phrase, Vocabulary
from chartspeak.language.words.numbers import NUMBER_WORDS

_LONGEST_RUN = 4
_PHRASES_PER_RUN = 4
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
    heard: Sequence[HeardWord]
    text: str
    phrase: Phrase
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


class _WordRun(NamedTuple):
    first: int
    words: Sequence[HeardWord]
    opener: str
    text: str
    """After the opener."""


def guesses(words: Sequence[HeardWord], vocabulary: Vocabulary) -> list[Guess]:
    """None leaves an unknown word in: the grammar might pass over it as a remark, and obey the mends."""
    mends: defaultdict[int, dict[tuple[int, str], Mend]] = defaultdict(dict)
    for run, mend in sorted(_mends(words, vocabulary), key=lambda pair: pair[1].cost):
        mends[run.first].setdefault((run.first + len(run.words), mend.text.lower()), mend)
    reaching: defaultdict[int, list[Guess]] = defaultdict(list, {0: [Guess()]})
    for at, word in enumerate(words):
        for guess in heapq.nsmallest(_BEAM, reaching[at], key=attrgetter("cost")):
            if word.known:
                reaching[at + 1].append(Guess(guess.mends, guess.cost + _OBSCURE_WORD * word.obscure))
            for (stop, _), mend in mends[at].items() if len(guess.mends) < _MOST_MENDS else ():
                reaching[stop].append(Guess((*guess.mends, mend), guess.cost + mend.cost))
    return heapq.nsmallest(_BEAM, reaching[len(words)], key=attrgetter("cost"))


def _mends(words: Sequence[HeardWord], vocabulary: Vocabulary) -> Iterator[tuple[_WordRun, Mend]]:
    runs = list(_word_runs(words))
    sounds = Sounds([run.text for run in runs])
    rows = sounds.distances(vocabulary.sounds)
    for run, length, distances in zip(runs, sounds.lengths, rows, strict=True):
        differs = distances / np.maximum(length, vocabulary.sounds.lengths)
        before = run.opener.split() or [word.text.lower() for word in words[: run.first]]
        (close,) = np.nonzero(differs <= vocabulary.tolerances(run.words, before[-1] if before else None))
        costs = distances[close] + vocabulary.rarities[close]
        for index in close[np.argsort(costs, kind="stable")[:_PHRASES_PER_RUN]]:
            phrase, distance = vocabulary.phrases[index], float(distances[index])
            text = f"{run.opener} {phrase.text}".strip()
            said = set(text.lower().split())
            if not said <= {word.text.lower() for word in run.words}:  # Dropping words is no mend.
                lost = sum(word.known and word.text.lower() not in said for word in run.words)
                cost = distance + phrase.rarity + _ANY_MEND + _LOSING_A_KNOWN_WORD * lost
                cost += _SYMBOL_WITH_NO_VERB * (not before and phrase.kind in ("name", "ticker"))
                yield run, Mend(run.words, text, phrase, cost, distance, float(differs[index]))


def _word_runs(words: Sequence[HeardWord]) -> Iterator[_WordRun]:
    """Every short run of words between numbers, in each way that it may have been said."""
    for first in range(len(words)):
        for stop in range(first + 1, min(first + _LONGEST_RUN, len(words)) + 1):
            span = words[first:stop]
            if span[-1].text.isdigit() or span[-1].text.lower() in NUMBER_WORDS:
                break
            written = " ".join(word.text for word in span)
            as_words = " ".join(
                word.text if _UNSAYABLE.search(word.text) else word.text.lower() for word in span
            )
            for text in dict.fromkeys([written, as_words]):
                yield _WordRun(first, span, "", text)
                for opener, spelling in _OPENERS.items() if not span[0].english else ():
                    if rest := re.fullmatch(rf"(?i:{spelling})(\w.{{2,}})", text):
                        yield _WordRun(first, span, opener, rest[1])
