"""Covers a sentence with phrases, in the cheapest way that leaves no word out."""

from itertools import pairwise
from typing import Any, NamedTuple, get_args

from chartspeak.language.matching.phrasebook import Branch, Ending, Phrasebook
from chartspeak.language.matching.slots import Slots
from chartspeak.language.terms import (
    Amount,
    Command,
    Duration,
    Group,
    Lines,
    Noise,
    Question,
    Remark,
    Scale,
    Study,
    Style,
    Symbol,
    Term,
    Thing,
    Veto,
)
from chartspeak.language.words.lists import word_list
from chartspeak.language.words.numbers import NUMBER_WORDS
from chartspeak.language.words.sentence import PAUSE, Sentence
from chartspeak.language.words.symbols import Mention

KINDS: dict[str, Any] = {kind.__name__.lower(): kind for kind in (*get_args(Term), Question)}

# Dearer than starting a phrase, so that "RSI, 50 day" is two things, while "RSI, 14" is still one.
_PAUSE_COST = 1.2
_SOFT_COST = 0.02
_MOST_SKIPPED = 4
_BREAKS = (PAUSE, "and", "but")

_SMALL = frozenset({"one", "two", "three"})
_GOING_ON = NUMBER_WORDS - {"one", "two", "three", "four", "five", "six", "fifteen"} | {"oh"}

_Fields = tuple[tuple[str, object], ...]


class _Match(NamedTuple):
    start: int
    end: int
    cost: float
    ending: Ending
    fields: _Fields


class Reading(NamedTuple):
    terms: list[Term]
    reached: int
    """How many words the terms cover. Short of the whole sentence, they mean nothing."""


class Reader:
    def __init__(self, sentence: Sentence, phrasebook: Phrasebook, slots: Slots) -> None:
        self._words = sentence.words
        self._phrasebook = phrasebook
        self._slots = slots
        self._known: dict[int, list[_Match]] = {}
        self._soft = word_list("soft")
        self._forms = [_forms(word, following) for word, following in pairwise([*self._words, "", ""])]

    def read(self) -> Reading:
        """Words are passed over as a remark only if there is no other way."""
        plain = self._cheapest(set())
        if plain.reached == len(self._words):
            return plain
        return self._cheapest({0} | {at + 1 for at, word in enumerate(self._words) if word in _BREAKS})

    def _cheapest(self, breaks: set[int]) -> Reading:
        """A remark may start only at a break: mid-clause, unknown words are likely part of the request."""
        best: dict[int, tuple[float, _Match | None]] = {0: (0, None)}
        for start in range(len(self._words)):
            if start not in best:
                continue
            remarks = self._walk(self._phrasebook.remarks, start) if start in breaks else []
            for match in self._matches(start) + remarks:
                kind, settings = match.ending.phrase.kind, match.ending.settings
                if start in breaks and (kind == "noise" or settings.get("role") in ("hesitation", "no")):
                    breaks.add(match.end)
                cost = best[start][0] + match.cost
                if match.end not in best or cost < best[match.end][0] - 1e-9:
                    best[match.end] = cost, match
        terms, at = [], max(best)
        while last := best[at][1]:
            terms.append(self._term(last))
            at = last.start
        return Reading(terms[::-1], max(best))

    def _matches(self, start: int) -> list[_Match]:
        if start not in self._known:
            self._known[start] = self._walk(self._phrasebook.root, start)
        return self._known[start]

    def _walk(self, root: Branch, start: int) -> list[_Match]:
        found: list[_Match] = []
        words, forms, soft = [*self._words, ""], self._forms, self._soft
        read, worth_trying = self._slots.read, self._slots.worth_trying

        def walk(branch: Branch, at: int, cost: float, fields: _Fields) -> None:
            next_words, slots, ending = branch.steps
            if ending and at > start:
                found.append(_Match(start, at, cost + ending.cost, ending, fields))
            last = at + _MOST_SKIPPED
            while next_words or slots:
                for form in forms[at]:
                    if form in next_words:
                        walk(next_words[form], at + 1, cost, fields)
                worth = worth_trying[at]
                for (field, reader), onward in slots:
                    if reader in worth:
                        for end, value, extra in read(reader, at):
                            filled = fields if value is None else (*fields, (field, value))
                            walk(onward, end, cost + extra, filled)
                if at in (start, last) or (words[at] != PAUSE and words[at] not in soft):
                    return
                lone_pause = words[at] == PAUSE and words[at - 1] not in soft and words[at + 1] not in soft
                at, cost = at + 1, cost + (_PAUSE_COST if lone_pause else _SOFT_COST)

        walk(root, start, 0, ())
        return found

    def _term(self, match: _Match) -> Term:
        fields = dict(match.ending.settings)
        for field, value in match.fields:
            earlier = fields.get(field)
            # A list that a phrase reads twice is gathered, as in "the 50 day and the 200 day EMA".
            fields[field] = earlier + value if type(earlier) is tuple and type(value) is tuple else value
        phrase = match.ending.phrase
        kind = KINDS[phrase.kind]
        if kind in (Noise, Veto):
            fields = {}
        elif kind is Remark:
            fields["about"] = self._named_between(match.start, match.end)
        term: Term = kind(phrase.tool, fields) if issubclass(kind, Command) else kind(**fields)
        return term

    def _named_between(self, start: int, end: int) -> tuple[Thing, ...]:
        """The symbols, indicators, lines and numbers that a remark speaks of."""
        things: list[Thing] = []
        while start < end:
            # "The 200 day" must not be cut short at "the 200".
            starts = (start, start + 1) if self._words[start] == "the" and start + 1 < end else (start,)
            inside = [
                match
                for at in starts
                for match in self._matches(at)
                if match.end <= end and match.ending.phrase.kind != "remark"
            ]
            longest = min(inside, key=lambda match: (-match.end, match.cost), default=None)
            term = longest and self._term(longest)
            match term:
                case Study() | Lines() | Amount() | Style() | Scale() | Duration(role="bar" | "span"):
                    things.append(term)
                case Group("indicators" | "drawings" | "comparisons") | Symbol(Mention(sure=True)):
                    things.append(term)
            start = longest.end if longest else start + 1
        return tuple(things)


def _forms(word: str, following: str) -> tuple[str, ...]:
    """The words of a phrase that this one can stand for: "flipping" does for "flip"."""
    if word in _SMALL and following in _GOING_ON:
        return ()  # No phrase may take the "one" of "make that one fifty".
    if not word.endswith("ing"):
        return (word,)
    stem = word[:-3]
    return (word, *(form for form in (stem, f"{stem}e", stem[:-1]) if form in word_list("verbs")))
