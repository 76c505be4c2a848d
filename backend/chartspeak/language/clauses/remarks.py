"""Statements made beside a request. They do nothing, but "it" may point into one."""

import itertools
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from chartspeak.language.outcomes import decline
from chartspeak.language.values import (
    Amount,
    Change,
    Duration,
    Entity,
    Group,
    Here,
    Indicators,
    It,
    Label,
    Lines,
    Link,
    Piece,
    Remark,
    Request,
    Scale,
    Style,
)
from chartspeak.language.words.lists import word_list
from chartspeak.language.words.symbols import Mention
from chartspeak.workspace.state import ChartState

_PERSONAL = frozenset({"i", "my", "me", "we", "everyone", "feel", "looked", "curious", "wondering"})


def without_remarks(pieces: list[Piece], chart: ChartState) -> list[Piece]:
    remarks = [piece for piece in pieces if isinstance(piece, Remark)]
    if not remarks:
        return pieces
    changes = [piece for piece in pieces if isinstance(piece, Change)]
    said = [change.entity for change in changes if change.entity]
    asking = Link("correction") in pieces or any(
        each.act or isinstance(each.entity, Request | Label) for each in changes
    )
    if any(getattr(each, "tool", "") == "reply" for each in said) and any(each.words[4:] for each in remarks):
        raise decline()  # A fixed answer would pass over what was really asked.
    lists = {each.name.casefold() for each in chart.workspace.lists}
    if any(each.words[:1] == ("for",) and lists.intersection(each.words) for each in remarks):
        raise decline()  # "For my ISA" is no mere reason, if there is such a list.
    if Change(act="keep") in changes and any("not" in each.words and each.about for each in remarks):
        raise decline()  # In "I do not care for log, keep it", "it" is not what was spoken of.
    if any(remark.idle and remark.about for remark in remarks) or not (
        asking or _is_plainly_a_request(said, remarks)
    ):
        raise decline()
    last = max(
        (at for at, piece in enumerate(pieces) if isinstance(piece, Change) and piece.entity),
        default=len(pieces),
    )
    later = [piece for piece in pieces[last:] if isinstance(piece, Remark)]
    if any(change.act == "ask" for change in changes):
        joined = any(
            first == Link("and") and isinstance(second, Remark)
            for first, second in itertools.pairwise(pieces[pieces.index(changes[0]) :])
        )
        pointing = any(
            isinstance(each.entity, Request)
            and each.entity.tool == "watch_symbol"
            and "symbols" not in each.entity.arguments
            for each in changes
        )
        if (
            joined
            or pointing
            or any(_may_qualify(each, pieces.index(each) < pieces.index(changes[0])) for each in remarks)
        ):
            raise decline()
        return [Link("pause") if isinstance(piece, Remark) else piece for piece in pieces]
    if any(
        isinstance(entity, Duration | Style | Scale) and type(entity) not in map(type, said)
        for each in later
        if not each.reason
        for entity in each.about
    ):
        raise decline()
    about = _spoken_of(remarks)
    pieces = [Link("pause") if isinstance(piece, Remark) else piece for piece in pieces]
    pieces += [Change(It())] * (not said and (changes[-1].act != "show" or Link("pad") in pieces[-2:]))
    for at, piece in enumerate(pieces):
        if isinstance(piece, Change) and (
            meant := _referents(piece, about, said, _shares_its_clause(pieces, at))
        ):
            pieces[at : at + 1] = meant
            about = [
                entity for entity in about if not any(entity in (each.entity, each.old) for each in meant)
            ] * (not isinstance(piece.entity, Lines | Label))
            break
    # "I own Nvidia, so add the RSI" may or may not ask for Nvidia's chart.
    if any(_may_be_wanted(entity, said, chart) for entity in about):
        raise decline()
    return pieces


def _may_qualify(remark: Remark, is_first: bool) -> bool:
    """What stands beside a question may be a part of it, unless it is plainly the speaker's own story."""
    personal = is_first or not _PERSONAL.isdisjoint(remark.words) or len(remark.words) < 3
    return (
        bool(remark.about)
        or any(word[0].isdigit() for word in remark.words)
        or not personal
        or remark.words[0] in ("any", "anything", "which")
        or (remark.words[0] in ("for", "while", "before", "after", "like") and not is_first)
        or not (remark.leading or word_list("qualifiers").isdisjoint(remark.words))
    )


def _spoken_of(remarks: list[Remark]) -> list[Entity]:
    """Each thing once. "It keeps bouncing off 180, that is my support" speaks of one line, and "three times"
    of no price.
    """
    entities = {
        getattr(entity, "symbols", entity): entity for remark in remarks for entity in remark.about
    }.values()
    about = [
        each
        for each in entities
        if not (isinstance(each, Amount) and (each.percent or each.numbers[0].value in range(13)))
    ]
    match (
        [each for each in about if isinstance(each, Lines) and not each.prices],
        [each for each in about if isinstance(each, Amount)],
    ):
        case [lines], [amount]:
            return [
                *(each for each in about if each not in (lines, amount)),
                replace(lines, prices=amount.numbers),
            ]
    return about


def _referents(change: Change, about: list[Entity], said: list[Entity], located: bool) -> list[Change]:
    """`located` says that the clause has another thing, so that "it" may be the chart: "put it on log"."""
    numbers = [
        each for each in about if isinstance(each, Amount) or (isinstance(each, Lines) and each.prices)
    ]
    named = [each for each in about if isinstance(each, Mention | Indicators | Lines | Group)]
    meant: Sequence[Entity] = []
    match change.old or change.entity, numbers:
        case Lines(here=True) as lines, [Amount(prices)]:
            meant = [replace(lines, prices=prices, here=False)]
        case Lines(kind, here=True), [Lines() as told]:
            meant = [told if kind in ("line", "level") else replace(told, kind=kind)]
        case Label("support" | "resistance" as kind), [Amount(prices)]:
            return [Change(Lines(kind, prices), "draw")]
        case It(plural=True), _ if len(set(map(type, named))) == 1:
            meant = named
        case It(), _ if len(named) == 1 and (isinstance(named[0], Mention) or not located):
            meant = named
        case It(), _ if not named and (
            (len(numbers) == 1 and len(said) <= 2) or len(about) == len(said) == 1
        ):
            meant = numbers or about
        case It(), _ if len(named) > 1 and len(said) == 1:
            raise decline()
    if change.old and meant and isinstance(meant[0], Mention):
        return [Change(meant[0], "show"), change]
    return [replace(change, old=each) if change.old else replace(change, entity=each) for each in meant]


def _may_be_wanted(entity: Entity, said: list[Entity], chart: ChartState) -> bool:
    if type(entity) in map(type, said):
        return False
    match entity:
        case Mention(symbols):
            return {chart.symbol, *chart.compare}.isdisjoint(symbols)
        case Indicators(name) if name:
            return all(item.indicator != name for item in chart.indicators)
    return isinstance(entity, Lines) and bool(entity.prices)


def _is_plainly_a_request(said: list[Entity], remarks: list[Remark]) -> bool:
    """With no verb, "RSI" or "six months" beside a statement may be only its last words."""
    match entities := [entity for entity in said if not isinstance(entity, It | Here)]:
        case [Style() | Scale() | Duration(role="bar")]:
            return True
        case [Indicators() | Duration()]:
            return remarks[0].leading
    return len(set(map(type, entities))) > 1 or any(
        isinstance(entity, Lines) and entity.prices for entity in entities
    )


def _shares_its_clause(pieces: list[Piece], at: int) -> bool:
    def within(piece: Piece) -> bool:
        return piece not in (Link("pause"), Link("and")) and not (isinstance(piece, Change) and piece.act)

    clause = [*takewhile(within, pieces[at + 1 :]), *takewhile(within, reversed(pieces[:at]))]
    return any(isinstance(piece, Change) and not isinstance(piece.entity, Amount | Here) for piece in clause)
