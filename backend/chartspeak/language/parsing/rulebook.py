"""Every rule, in one tree of words and slots for each kind of value.

In a `.rules` file, a line at the margin is a heading, and the indented lines under it are its wordings:

    <color>                            a part, for other wordings to include
    style: Style style=area            a kind of value, what makes it, and fields that are set
    test: Formula                      here a wording may end in `=> formula`, with its {fields} filled in

A heading may end in `needs` and some words: for speed, its kind is then tried only where one is said.
Headings with one name add up. Where words can be read in several ways, the cheapest wins.
A wording costs 0.1, or what `cost=` says, on top of the values in its slots.
"""

import itertools
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property, lru_cache
from typing import NamedTuple

from chartspeak.formulas.indicators import INDICATORS
from chartspeak.formulas.named import CANDLES, NAMED
from chartspeak.language.parsing.guards import GUARDS
from chartspeak.language.parsing.templates import (
    OneOf,
    Setting,
    Slot,
    Template,
    elements,
    parse,
    setting,
)
from chartspeak.language.words.lists import DATA, lines

_USUAL_COST = 0.1


class Wording(NamedTuple):
    kind: str
    maker: str
    template: Template


class Ending(NamedTuple):
    maker: str
    settings: tuple[Setting, ...]
    cost: float


class Steps(NamedTuple):
    words: Mapping[str, "Branch"]
    slots: tuple[tuple[Slot, "Branch"], ...]
    endings: tuple[Ending, ...]


_PartMatch = tuple[str, Template, tuple[Setting, ...]]
"""A wording part-way through being matched: its maker, what is left of it, and what it has set."""


class Branch:
    """The wordings that fit the words so far. In full the tree would be vast, so it grows on use."""

    def __init__(self, matches: list[_PartMatch], parts: Mapping[str, list[Template]]) -> None:
        self._matches, self._parts = matches, parts

    @cached_property
    def steps(self) -> Steps:
        onward: dict[str | Slot, list[_PartMatch]] = defaultdict(list)
        endings, pending = [], self._matches[::-1]
        while pending:
            maker, rest, settings = pending.pop()
            if not rest:
                fields = dict(settings)
                cost = float(str(fields.pop("cost", _USUAL_COST)))
                endings.append(Ending(maker, tuple(itertools.starmap(Setting, fields.items())), cost))
            elif isinstance(head := rest[0], str | Slot):
                onward[head].append((maker, rest[1:], settings))
            elif isinstance(head, Setting):
                pending.append((maker, rest[1:], (*settings, head)))
            else:
                options = head.options if isinstance(head, OneOf) else self._parts[head.name]
                pending += [(maker, option + rest[1:], settings) for option in reversed(options)]
        branches = {head: Branch(matches, self._parts) for head, matches in onward.items()}
        return Steps(
            {head: branch for head, branch in branches.items() if isinstance(head, str)},
            tuple((head, branch) for head, branch in branches.items() if isinstance(head, Slot)),
            tuple(dict.fromkeys(sorted(endings, key=lambda ending: ending.cost))),
        )


class Rulebook:
    def __init__(self, extra: Iterable[Wording] = ()) -> None:
        self.parts: dict[str, list[Template]] = defaultdict(list)
        self.wordings: list[Wording] = []
        self._needs: dict[str, frozenset[str]] = {}
        for filename in sorted(file.name for file in DATA.iterdir() if file.name.endswith(".rules")):
            self._read(lines(filename))
        self._read(_registry_rules())
        self.wordings += extra
        matches: dict[str, list[_PartMatch]] = defaultdict(list)
        for kind, maker, template in self.wordings:
            matches[kind].append((maker, template, ()))
        self.roots = {kind: Branch(each, self.parts) for kind, each in matches.items()}
        templates = [*(each.template for each in self.wordings), *itertools.chain(*self.parts.values())]
        self.elements = list(elements(OneOf(tuple(templates))))
        self._openings: dict[str, frozenset[str | Slot]] = {}
        self._opened_by: dict[str | Slot, set[str]] = defaultdict(set)
        for kind in self.roots:
            for opening in self._openings_of(kind):
                self._opened_by[opening].add(kind)
        self.kinds_that_begin = lru_cache(maxsize=8_192)(self._kinds_that_begin)

    def ruled_out(self, words: Collection[str]) -> frozenset[str]:
        return frozenset(kind for kind, needed in self._needs.items() if needed.isdisjoint(words))

    def _kinds_that_begin(
        self, words: tuple[str, ...], readers: frozenset[str], ruled_out: frozenset[str]
    ) -> frozenset[str]:
        """Those worth trying at a word where these readers are."""
        openings: list[str | Slot] = [*words, *(Slot("", reader) for reader in readers)]
        return readers.union(*(self._opened_by.get(opening, ()) for opening in openings)) - ruled_out

    def _openings_of(self, kind: str) -> frozenset[str | Slot]:
        def of(branch: Branch) -> Iterator[str | Slot]:
            yield from branch.steps.words
            for slot, onward in branch.steps.slots:
                yield from of(onward) if slot.kind in GUARDS else self._openings_of(slot.kind)

        if kind not in self._openings:
            self._openings[kind] = frozenset(of(self.roots[kind]) if kind in self.roots else [Slot("", kind)])
        return self._openings[kind]

    def _read(self, rules: Iterable[str]) -> None:
        name, maker, settings = "", "", list[Setting]()
        for line in rules:
            if not line[0].isspace():
                name, *rest = line.split()
                maker, settings = "".join(rest[:1]), [setting(word) for word in rest if "=" in word]
                if "needs" in rest:
                    self._needs[name.removesuffix(":")] = frozenset(rest[rest.index("needs") + 1 :])
                continue
            wording, _, formula = line.partition(" => ")
            template: Template = (
                *settings,
                *([Setting("text", formula.strip())] if formula else []),
                parse(wording),
            )
            if name.startswith("<"):
                self.parts[name[1:-1]].append(template)
            else:
                self.wordings.append(Wording(name.removesuffix(":"), maker, template))


@lru_cache(maxsize=2)
def rulebook_with(*extra: Wording) -> Rulebook:
    """A server makes its grammar twice: once to try its settings, and once to use."""
    return Rulebook(extra)


def _registry_rules() -> Iterator[str]:
    for row in INDICATORS.values():
        part = "average_kind" if row.words[0].endswith("moving average") else "indicator_name"
        yield from (f"<{part}> name={row.name.upper()}", " " + " | ".join(row.words))
    for name in (*NAMED, *CANDLES):
        if name not in ("up", "down", "rs_rank", "above_average", "below_average"):
            said = name.replace("_", " ")
            yield from (
                "pattern: Formula",
                f" {said} | {said}{'es' if said.endswith('s') else 's'} => {name}",
            )
