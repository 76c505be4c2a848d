"""Reads a sentence as clauses and links, in the cheapest way that leaves no word out."""

import itertools
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from chartspeak.language.parsing.guards import GUARDS
from chartspeak.language.parsing.makers import Fields, Makers
from chartspeak.language.parsing.plain import is_plain
from chartspeak.language.parsing.readers import Found, Readers
from chartspeak.language.parsing.rulebook import Branch, Rulebook
from chartspeak.language.values import (
    Amount,
    Change,
    Dates,
    Duration,
    Entity,
    Group,
    Indicators,
    Lines,
    Link,
    Piece,
    Remark,
    Request,
    Scale,
    Style,
)
from chartspeak.language.words.lists import word_list
from chartspeak.language.words.numbers import NUMBER_WORDS
from chartspeak.language.words.sentence import PAUSE, Sentence
from chartspeak.language.words.symbols import Mention

# Dearer than starting a clause, so that "RSI, 50 day" is two things, while "RSI, 14" is still one.
_PAUSE_COST = 1.6
_SECOND_CLAUSE_COST = 2.5
_LIGHT_COST = 0.6
_SOFT_COST = 0.02
_MOST_SKIPPED = 4
_TIE = 1e-9
_BREAKS = (PAUSE, "and", "but")
_PARTING = frozenset(map(Link, ("pause", "and", "then", "too", "except")))
_ARITHMETIC = frozenset({"series", "product", "atom"})
"""A comma within arithmetic changes what it means, so none is passed over there."""
_OWN_NAMES = frozenset({"list_name", "setup_name"})
_SMALL = frozenset({"one", "two", "three"})
_GOING_ON = NUMBER_WORDS - {"one", "two", "three", "four", "five", "six", "fifteen"} | {"oh"}


class OutOfTime(Exception):
    pass


@dataclass
class Budget:
    """Steps of matching that one sentence may take, however many times it is read."""

    steps: int = 14_000


class _Path(NamedTuple):
    cost: float
    pieces: tuple[Piece, ...]


_After = Literal["nothing", "verb", "setting", "parted setting", "question", "parted question"]
_PARTED: dict[_After, _After] = {"setting": "parted setting", "question": "parted question"}


class Parser:
    def __init__(
        self,
        sentence: Sentence,
        rulebook: Rulebook,
        readers: Readers,
        makers: Makers,
        budget: Budget,
        *,
        lenient: bool = False,
    ) -> None:
        self._words = words = [*sentence.words, ""]
        self._roots, self._readers, self._makers, self._budget = rulebook.roots, readers, makers, budget
        self._known: dict[tuple[str, int], list[Found]] = {}
        self._forms = [_forms(word, following) for word, following in itertools.pairwise([*words, ""])]
        ruled_out = rulebook.ruled_out(words)
        self._worth_trying = [
            rulebook.kinds_that_begin(forms, readers.worth_trying(at), ruled_out)
            for at, forms in enumerate(self._forms)
        ]
        self._light = word_list("light") if lenient else frozenset()
        self._skips = list(map(self._skips_from, range(len(words))))
        self._sentence = sentence
        self.furthest = 0
        """How many words, from the first, have been given a meaning."""

    def readings(self, *, going_on: bool) -> list[tuple[Piece, ...]]:
        """The cheapest, and of a question any other as cheap. `going_on` says that there is one to follow up.

        Plain settings are taken as that. Words are passed over as a remark only if there is no other way.
        """
        kinds: tuple[str, ...] = ("filler", "link", "change", "reason")
        plain = [
            pieces for pieces in self._cheapest(kinds[:3], set())[:1] if is_plain(pieces, self._sentence)
        ]
        if any(
            self.read(kind, at) for at, worth in enumerate(self._worth_trying) for kind in _OWN_NAMES & worth
        ):
            plain = []  # The user's list or set-up may be called as a symbol is.
        if plain and not going_on:
            return plain
        kinds += ("question", *["going_on"] * going_on)
        breaks = {0} | {at + 1 for at, word in enumerate(self._words) if word in _BREAKS}
        found = self._cheapest(kinds, set()) or self._cheapest(kinds, breaks)
        asked = [
            piece.entity
            for pieces in found[:1]
            for piece in pieces
            if isinstance(piece, Change) and isinstance(piece.entity, Request) and piece.act == "ask"
        ]
        follows = any(each.arguments.keys() & {"again", "narrow", "it"} for each in asked)
        if plain and not (follows and Change(act="show") not in found[0]):
            return plain
        return found if asked else found[:1]

    def read(self, kind: str, start: int) -> list[Found]:
        found = self._known.get((kind, start))
        if found is None:
            root = self._roots.get(kind)
            found = self._known[kind, start] = (
                self._walk(root, start, kind in _ARITHMETIC) if root else self._readers.read(kind, start)
            )
        return found

    def _cheapest(self, kinds: tuple[str, ...], breaks: set[int]) -> list[tuple[Piece, ...]]:
        """A remark may start only at a break: mid-clause, unknown words are likely part of the request."""
        best: dict[int, dict[_After, list[_Path]]] = {0: {"nothing": [_Path(0, ())]}}
        for start in range(len(self._words) - 1):
            wanted = [kind for kind in kinds if kind in self._worth_trying[start]] + ["remark"] * (
                start in breaks
            )
            for end, piece, cost in (
                found for kind in wanted if start in best for found in self.read(kind, start)
            ):
                if start in breaks and (piece is None or piece in (Link("hesitation"), Link("no"))):
                    breaks.add(end)
                piece = (
                    replace(piece, about=self._named_between(start, end), words=tuple(self._words[start:end]))
                    if isinstance(piece, Remark)
                    else piece
                )
                for after, ways in best[start].items():
                    if step := _step(after, piece):
                        rivals = best.setdefault(end, {}).setdefault(step[0], [])
                        for way in ways:
                            _keep_if_cheapest(
                                rivals,
                                _Path(
                                    way.cost + cost + step[1], (*way.pieces, piece) if piece else way.pieces
                                ),
                            )
        self.furthest = self.furthest if breaks else max(self.furthest, *best)
        whole: list[_Path] = []
        for way in itertools.chain(*best.get(len(self._words) - 1, {}).values()):
            _keep_if_cheapest(whole, way._replace(cost=way.cost + _unfinished(way.pieces)))
        return [way.pieces for way in whole]

    def _walk(self, root: Branch, start: int, unbroken: bool) -> list[Found]:
        """For each place where a value of this kind can end: the cheapest, and one that is as cheap."""
        best: dict[int, list[Found]] = {}
        forms, worth, budget = self._forms, self._worth_trying, self._budget
        stack: list[tuple[Branch, int, float, Fields]] = [(root, start, 0, ())]
        while stack:
            branch, at, cost, fields = stack.pop()
            budget.steps -= 1
            if budget.steps < 0:
                raise OutOfTime
            next_words, slots, endings = branch.steps
            for maker, settings, price in endings if at > start else ():
                rivals, total = best.get(at), cost + price
                if rivals and total > rivals[0].cost + _TIE:
                    break
                if (made := self._makers.make(maker, (*settings, *fields))) is not False:
                    if not rivals or total < rivals[0].cost - _TIE:
                        best[at] = [Found(at, made, total)]
                    elif not rivals[1:] and made != rivals[0].value:
                        rivals.append(Found(at, made, total))
            for place, extra in self._skips[at] if at > start else ((at, 0),):
                if unbroken and extra >= _PAUSE_COST:
                    break
                for form in forms[place]:
                    if form in next_words:
                        stack.append((next_words[form], place + 1, cost + extra, fields))
                for (field, kind), onward in slots:
                    if kind in worth[place] and (place == at or kind not in GUARDS or kind == "ended"):
                        for end, value, more in self.read(kind, place):
                            stack.append(
                                (
                                    onward,
                                    end,
                                    cost + extra + more,
                                    fields if value is None or field == "_" else (*fields, (field, value)),
                                )
                            )
        return [found for rivals in best.values() for found in rivals]

    def _skips_from(self, at: int) -> list[tuple[int, float]]:
        """Where a wording may go on, past articles, hesitation and stray commas."""
        words, soft, skips, cost = self._words, word_list("soft"), [(at, 0.0)], 0.0
        while len(skips) <= _MOST_SKIPPED and (
            words[at] == PAUSE or words[at] in soft or words[at] in self._light
        ):
            lone_pause = words[at] == PAUSE and {words[at - 1], words[at + 1]}.isdisjoint(
                word_list("hesitant")
            )
            at, cost = (
                at + 1,
                cost
                + (_PAUSE_COST if lone_pause else _LIGHT_COST if words[at] in self._light else _SOFT_COST),
            )
            skips.append((at, cost))
        return skips

    def _named_between(self, start: int, end: int) -> tuple[Entity, ...]:
        """The symbols, indicators, lines and numbers that a remark speaks of."""
        entities: list[Entity] = []
        while start < end:
            # "The 200 day" must not be cut short at "the 200".
            starts = (start, start + 1) if self._words[start] == "the" else (start,)
            kinds = (
                (kind, at)
                for at in starts
                for kind in ("entity", "filler", "link")
                if kind in self._worth_trying[at]
            )
            inside = [found for kind, at in kinds for found in self.read(kind, at) if found.end <= end]
            start, entity, _ = min(
                inside, key=lambda found: (-found.end, found.cost), default=Found(start + 1, None)
            )
            match entity:
                case Lines("plan"):
                    pass
                case (
                    Indicators()
                    | Lines()
                    | Amount()
                    | Dates()
                    | Style()
                    | Scale()
                    | Duration(role="bar" | "span")
                ):
                    entities.append(entity)
                case Group("indicators" | "drawings" | "comparisons") | Mention(sure=True):
                    entities.append(entity)
        return tuple(entities)


def _step(after: _After, piece: Piece | None) -> tuple[_After, float] | None:
    """A question is a clause by itself, so None if nothing parts it from its neighbour.

    Even then, one clause is likelier.
    """
    if not isinstance(piece, Change):
        if after == "question" and piece == Link("ask"):
            return None
        parts = isinstance(piece, Remark) or piece in _PARTING
        return _PARTED.get(after, after) if parts else after, 0
    if after == "question" or (after == "setting" and piece.act == "ask"):
        return None
    if piece.act == "ask":
        return "question", {"nothing": 0, "verb": 0.5, "parted setting": 1.2}.get(after, _SECOND_CLAUSE_COST)
    cost = _SECOND_CLAUSE_COST * (after == "parted question")
    if piece not in (Change(act="show"), Change(act="find")):
        return "setting", cost
    return "nothing" if after == "nothing" else "verb", cost


def _unfinished(pieces: tuple[Piece, ...]) -> float:
    """What it costs to end on a verb with nothing to show. "Zoom in" lacks nothing."""
    return [piece for piece in pieces if isinstance(piece, Change)][-1:] == [Change(act="show")]


def _keep_if_cheapest(rivals: list[_Path], way: _Path) -> None:
    if not rivals or way.cost < rivals[0].cost - _TIE:
        rivals[:] = [way]
    elif way.cost < rivals[0].cost + _TIE and not rivals[1:] and way.pieces != rivals[0].pieces:
        rivals.append(way)


def _forms(word: str, following: str) -> tuple[str, ...]:
    """The words of a rule that this one can stand for: "flipping" does for "flip"."""
    if word in _SMALL and following in _GOING_ON:
        return ()  # No rule may take the "one" of "make that one fifty".
    stems = (word[:-3], f"{word[:-3]}e", word[:-4]) if word.endswith("ing") else ()
    return (word, *(stem for stem in stems if stem in word_list("verbs")))
