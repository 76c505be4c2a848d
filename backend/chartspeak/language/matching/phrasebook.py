"""Every phrase, in one tree of words and slots.

In a `.phrases` file, a line at the margin is a heading, and the indented lines under it are its phrases:

    <color>                 a part, for other phrases to use; its headings add up
    verb act=remove         a term from `terms.py`, with some fields set
    command undo            a tool call, whose fields are the arguments

Where a sentence can be read in several ways the cheapest wins. A phrase costs 1, or what `cost=` says.
A whole command costs less than a verb, so that "go back" is not read as a verb that lacks its object.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

from chartspeak.language.matching.templates import (
    Choice,
    Part,
    Setting,
    Slot,
    Template,
    elements,
    parse,
    setting,
)
from chartspeak.language.words.lists import DATA, lines

_WHOLE_COST = 0.25


class Phrase(NamedTuple):
    kind: str
    tool: str | None
    template: Template


class _Thread(NamedTuple):
    """A phrase part-way through being matched."""

    phrase: Phrase
    rest: Template
    settings: tuple[Setting, ...]


class Ending(NamedTuple):
    phrase: Phrase
    settings: Mapping[str, object]
    cost: float


class Steps(NamedTuple):
    words: Mapping[str, "Branch"]
    slots: tuple[tuple[Slot, "Branch"], ...]
    ending: Ending | None


class Branch:
    """The phrases that fit the words so far. In full the tree would be vast, so it grows on use."""

    def __init__(self, threads: list[_Thread], parts: Mapping[str, list[Template]]) -> None:
        self._threads = threads
        self._parts = parts

    @cached_property
    def steps(self) -> Steps:
        words: dict[str, list[_Thread]] = defaultdict(list)
        slots: dict[Slot, list[_Thread]] = defaultdict(list)
        endings = []
        pending = self._threads[::-1]
        while pending:
            phrase, rest, settings = pending.pop()
            if not rest:
                fields = dict(settings)
                cost = fields.pop("cost", _WHOLE_COST if phrase.tool or phrase.kind == "step" else 1)
                endings.append(Ending(phrase, fields, float(str(cost))))
                continue
            match head := rest[0]:
                case str():
                    words[head].append(_Thread(phrase, rest[1:], settings))
                case Slot():
                    slots[head].append(_Thread(phrase, rest[1:], settings))
                case Setting():
                    pending.append(_Thread(phrase, rest[1:], (*settings, head)))
                case Part() | Choice():
                    options = head.options if isinstance(head, Choice) else self._parts[head.name]
                    pending += [_Thread(phrase, option + rest[1:], settings) for option in reversed(options)]
        return Steps(
            {word: Branch(threads, self._parts) for word, threads in words.items()},
            tuple((slot, Branch(threads, self._parts)) for slot, threads in slots.items()),
            min(endings, key=lambda ending: ending.cost, default=None),
        )


class Phrasebook:
    def __init__(self, extra: Iterable[Phrase] = ()) -> None:
        self.parts: dict[str, list[Template]] = defaultdict(list)
        self.phrases: list[Phrase] = []
        for filename in sorted(file.name for file in DATA.iterdir() if file.name.endswith(".phrases")):
            self._read(filename)
        self.phrases += extra
        self.root = self._tree(phrase for phrase in self.phrases if not _needs_a_break(phrase))
        self.remarks = self._tree(filter(_needs_a_break, self.phrases))
        """The phrases that may start only where a clause does."""
        templates = [phrase.template for phrase in self.phrases]
        templates += [template for part in self.parts.values() for template in part]
        self.elements = list(elements(Choice(tuple(templates))))

    def _tree(self, phrases: Iterable[Phrase]) -> Branch:
        return Branch([_Thread(phrase, phrase.template, ()) for phrase in phrases], self.parts)

    def _read(self, filename: str) -> None:
        name, tool, settings = "", None, list[Setting]()
        for line in lines(filename):
            if not line[0].isspace():
                name, *rest = line.split()
                tool = next((word for word in rest if "=" not in word), None)
                settings = [setting(word) for word in rest if "=" in word]
            elif name.startswith("<"):
                self.parts[name[1:-1]].append((*settings, parse(line)))
            else:
                self.phrases.append(Phrase(name, tool, (*settings, parse(line))))


def _needs_a_break(phrase: Phrase) -> bool:
    return phrase.kind == "remark" and Setting("reason", True) not in phrase.template
