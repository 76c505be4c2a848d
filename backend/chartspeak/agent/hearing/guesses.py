"""The sentences that a transcript may be a mis-hearing of, nearest in sound first."""

import heapq
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from chartspeak.agent.grammar.words.numbers import NUMBER_WORDS
from chartspeak.agent.hearing.sound import Sounds, blur, letter_by_letter, sounds_of
from chartspeak.agent.hearing.vocabulary import Term, Vocabulary

_WORD = re.compile(r"[A-Za-z]+(?:'[A-Za-z]+)?|\d+")
_LONGEST_SPAN = 4
_TERMS_A_SPAN = 6
_MOST_MENDS = 3
_BEAM = 120
_FARTHEST = 0.36
"""The share of a stretch's sounds that may differ."""

# Costs, in the unit of `Sounds.distances`.
_ANY_MEND = 0.15
_REPLACING_KNOWN_WORD = 0.2
_KEEPING_STRANGE_WORD = 1.5

# Mending one of these would turn a refusal or a question into a command, or change a number.
_NEGATIONS = frozenset(
    {"no", "not", "never", "without", "don't", "doesn't", "didn't", "won't", "can't", "isn't"}
)
_NEVER_MENDED = _NEGATIONS | {"why", "how", "should"} | NUMBER_WORDS
# These are short enough to run into the next word: "Shostochastic".
_OPENERS = ("show", "show me", "chart", "draw", "add", "load", "open", "go to", "pull up")


class Mend(NamedTuple):
    start: int
    end: int
    """Offsets in the transcript."""
    text: str
    term: Term
    cost: float
    differs: float
    """The share of its sounds that differ from what was heard."""


@dataclass(frozen=True)
class Guess:
    mends: tuple[Mend, ...] = ()
    cost: float = 0
    """Of its mends, and of the strange words that it leaves in."""

    def sentence(self, transcript: str) -> str:
        for mend in reversed(self.mends):
            transcript = transcript[: mend.start] + mend.text + transcript[mend.end :]
        return transcript


class _Stretch(NamedTuple):
    first: int
    stop: int
    """Indexes of words."""
    opener: str
    sound: str


def words_in(transcript: str) -> list[re.Match[str]]:
    return list(_WORD.finditer(transcript))


def guesses(transcript: str, vocabulary: Vocabulary, is_known: Callable[[str], bool]) -> list[Guess]:
    words = words_in(transcript)
    known = [word[0].isdigit() or is_known(word[0]) for word in words]
    mends = _mends(words, known, vocabulary)
    reaching: defaultdict[int, list[Guess]] = defaultdict(list, {0: [Guess()]})
    for at in range(len(words)):
        for guess in heapq.nsmallest(_BEAM, reaching[at], key=lambda guess: guess.cost):
            kept = 0 if known[at] else _KEEPING_STRANGE_WORD
            reaching[at + 1].append(Guess(guess.mends, guess.cost + kept))
            for stop, mend in mends[at] if len(guess.mends) < _MOST_MENDS else ():
                reaching[stop].append(Guess((*guess.mends, mend), guess.cost + mend.cost))
    mended = (guess for guess in reaching[len(words)] if guess.mends)
    return heapq.nsmallest(_BEAM, mended, key=lambda guess: guess.cost)


def _mends(
    words: list[re.Match[str]], known: list[bool], vocabulary: Vocabulary
) -> defaultdict[int, list[tuple[int, Mend]]]:
    """By the first word that each replaces, with the index of the word after."""
    stretches = list(_stretches([word[0] for word in words], known))
    sounds = Sounds([stretch.sound for stretch in stretches])
    distances = sounds.distances(vocabulary.sounds)
    differs = distances / np.maximum(sounds.lengths[:, None], vocabulary.sounds.lengths)
    costs = np.where(differs <= _FARTHEST, distances + vocabulary.rarities, np.inf)
    mends = defaultdict(list)
    for row, (first, stop, opener, _) in enumerate(stretches):
        heard = [word[0].lower() for word in words[first:stop]]
        (close,) = np.nonzero(np.isfinite(costs[row]))
        for column in close[np.argsort(costs[row, close], kind="stable")[:_TERMS_A_SPAN]]:
            term = vocabulary.terms[column]
            text = f"{opener} {term.text}".strip()
            if (said := text.lower().split()) == heard:
                continue
            lost = sum(
                was_known and word not in said for word, was_known in zip(heard, known[first:], strict=False)
            )
            cost = float(costs[row, column]) + _ANY_MEND * (2 if opener else 1) + _REPLACING_KNOWN_WORD * lost
            start, end = words[first].start(), words[stop - 1].end()
            mends[first].append((stop, Mend(start, end, text, term, cost, float(differs[row, column]))))
    return mends


def _stretches(words: list[str], known: list[bool]) -> Iterator[_Stretch]:
    """Every short run of words, in each way that it may have been said."""
    openers = dict(zip(_OPENERS, map(blur, sounds_of(_OPENERS)), strict=True))
    for first in range(len(words)):
        for stop in range(first + 1, min(first + _LONGEST_SPAN, len(words)) + 1):
            if words[stop - 1].isdigit() or words[stop - 1].lower() in _NEVER_MENDED:
                break
            run = words[first:stop]
            spelled = " ".join(letter_by_letter(word) if word.isupper() else word.lower() for word in run)
            for sound in dict.fromkeys(sounds_of([" ".join(run).lower(), spelled])):
                yield _Stretch(first, stop, "", sound)
                for opener, start in openers.items() if not known[first] else ():
                    if len(sound) > len(start) + 2 and blur(sound[: len(start)]) == start:
                        yield _Stretch(first, stop, opener, sound[len(start) :])
