"""Which things each verb governs."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from chartspeak.language.clauses.symbols import with_symbol_acts
from chartspeak.language.outcomes import decline
from chartspeak.language.values import (
    ADDING_ACTS,
    AVERAGES,
    CHANGING_ACTS,
    REMOVING_ACTS,
    Act,
    Alerts,
    Amount,
    Change,
    Dates,
    Duration,
    Formula,
    Group,
    Here,
    Indicators,
    It,
    Lines,
    Link,
    Piece,
    Request,
    Scale,
    Style,
)
from chartspeak.language.words.symbols import Mention
from chartspeak.workspace.state import ChartState

_SEPARATORS = frozenset({"and", "pause", "then", "except"})
_TRAILING = frozenset({"instead", "too", "only", "comparison"})
_BESIDE_A_QUESTION = _SEPARATORS | {"ask", "too", "just", "instead", "likewise", "particle", "hesitation"}
_POINTERS = (It(), It(which="this"), It(plural=True), Here())
_REMOVABLE = Indicators | Lines | Group | It | Amount | Alerts | Formula
_WITHOUT_DATES = ("trade", "watch_symbol", "change_list")
_STEPS: dict[str, Act] = {"undo": "remove", "redo": "add"}


@dataclass
class _Clause:
    act: Act | None = None
    changes: list[Change] = field(default_factory=list)
    """One has an act of its own only if a word after it gave it one."""
    marks: set[str] = field(default_factory=set)


def governed(pieces: list[Piece], chart: ChartState) -> list[Change]:
    changes: list[Change] = []
    for previous, clause in itertools.pairwise([_Clause(), *_with_late_verbs(_cut(pieces))]):
        if previous.act == "dont" and not clause.changes[0].marks & {"pause", "except", "just", "only"}:
            raise decline()  # "Don't add RSI and remove MACD" may forbid both.
        if clause.act == "ask":
            if (
                previous.act in REMOVING_ACTS
                and "ask" not in clause.marks
                and not clause.marks & {"and", "then"}
            ):
                raise decline()
            if clause.marks - _BESIDE_A_QUESTION or (
                previous.act is None
                and getattr(clause.changes[0].entity, "tool", None) not in _WITHOUT_DATES
                and any(isinstance(each.entity, Duration | Dates) for each in previous.changes[-1:])
            ):
                raise decline()
        elif clause.act is None and (
            clause.marks & {"ask", "look", "particle"}
            or any("over" in each.marks and isinstance(each.entity, Indicators) for each in clause.changes)
            or (previous.act == "ask" and not _is_a_span_too(clause))
        ):
            raise decline()  # What follows a question is a part of it, and "Tesla up" asks for nothing.
        loaded = any(each.act == "show" and isinstance(each.entity, Mention) for each in changes)
        changes += with_symbol_acts(_acts(clause, chart), clause.act, clause.marks, loaded=loaded)
    return changes


def _cut(pieces: list[Piece]) -> list[_Clause]:
    """A verb starts a clause. A question is a clause by itself."""
    clauses, pending = [_Clause()], list[str]()
    pieces = list(_with_pairs_apart(pieces))
    for at, piece in enumerate(pieces):
        clause = clauses[-1]
        if isinstance(piece, Link):
            goes_on = piece.role in ("just", "only") and any(
                isinstance(each, Change) and each.entity for each in pieces[at:]
            )
            if goes_on and clause.act in (*REMOVING_ACTS, "dont") and clause.changes:
                clauses.append(_Clause("show"))  # "No RSI, just MACD."
            pending.append(piece.role)
        elif isinstance(piece, Change) and piece.late and clause.changes:
            _apply_late_verb(clause, piece.act)
        elif isinstance(piece, Change):
            before = _attach_links(pending, clause)
            if (
                isinstance(piece.entity, Indicators | Lines | Group | Scale)
                and not before
                and (step := _bare_step(clause))
            ):
                clause.act, clause.changes = step, []  # "Undo the RSI."
            if clause.changes and (piece.act or clause.act == "ask"):
                clauses.append(clause := _Clause(piece.act))
            elif piece.act:
                clause.act = _chained(clause.act, piece.act, parted=Link("pause") in pieces[at - 1 : at])
            pending = [] if piece.entity else list(before)
            clause.marks |= before
            clause.changes += [replace(piece, act=None, marks=frozenset(before))] * bool(piece.entity)
    if {"instead_of", "with", "versus"}.intersection(pending) and "comparison" not in clauses[-1].marks:
        raise decline()  # What was to follow is missing, or was taken for a filler.
    _attach_links([*pending, "pause"], clauses[-1])
    clauses[-1].marks.update(pending)
    return clauses


def _is_a_span_too(clause: _Clause) -> bool:
    return "too" in clause.marks and all(
        getattr(each.entity, "role", None) == "span" for each in clause.changes
    )


def _with_pairs_apart(pieces: list[Piece]) -> Iterator[Piece]:
    """In "compare Nike to Starbucks" the one does not become the other."""
    verb = None
    for piece in pieces:
        if (
            isinstance(piece, Change)
            and not piece.act
            and piece.old
            and isinstance(piece.entity, Mention)
            and verb in ("pair", "compare", "add")
        ):
            yield from (Change(piece.old), Link("to"), Change(piece.entity))
        else:
            verb = (isinstance(piece, Change) and piece.act) or verb
            yield piece


def _attach_links(roles: list[str], clause: _Clause) -> set[str]:
    """Give the last thing its "too" or "instead", and return the links that belong to what follows."""
    pause = next((at for at, role in enumerate(roles) if role in _SEPARATORS), None)
    if not clause.changes:
        return set(roles)
    clause.marks.update(roles[:pause])
    clause.changes[-1] = replace(
        clause.changes[-1], marks=clause.changes[-1].marks | _TRAILING.intersection(roles[:pause])
    )
    return set(roles[pause:])


def _apply_late_verb(clause: _Clause, act: Act | None) -> None:
    """ "RSI and MACD off, VWAP on": a particle governs the run of things before it."""
    if act == "pair":
        _attach_links(["comparison"], clause)
    elif act == "show":
        clause.act = clause.act or act
    elif clause.act in (*ADDING_ACTS, *CHANGING_ACTS, "drop", "toggle"):
        for at, change in reversed(list(enumerate(clause.changes))):
            last = at == len(clause.changes) - 1
            if change.act or not (
                last or (isinstance(change.entity, _REMOVABLE) and clause.act not in ("show", "add", "draw"))
            ):
                return
            if act == "remove" or (isinstance(change.entity, Indicators | Scale | Lines) and not change.old):
                clause.changes[at] = replace(
                    change, act="toggle" if (act, clause.act) == ("add", "drop") else act
                )
            else:
                clause.changes[at] = replace(change, marks=change.marks | {"on_after"})


def _bare_step(clause: _Clause) -> Act | None:
    return next(
        (
            act
            for way, act in _STEPS.items()
            if [each.entity for each in clause.changes] == [Request("step", {"way": way})]
        ),
        None,
    )


def _chained(first: Act | None, second: Act, *, parted: bool) -> Act:
    """Two verbs with no thing between them: "I want to remove", "don't add"."""
    if first == "dont" and not parted:
        return first
    against = first in (*REMOVING_ACTS, "dont", "keep")
    if (against and second not in REMOVING_ACTS) or (
        first in ("pair", "compare") and second in REMOVING_ACTS
    ):
        raise decline()
    if (first == "find" and second != "ask") or (second == "ask" and first not in (None, "show", "find")):
        raise decline()
    return first if first in ("pair", "only") and second == "show" else second


def _with_late_verbs(clauses: list[_Clause]) -> list[_Clause]:
    """Any verb may follow its thing: "the MACD, get rid of it", "RSI remove", "support at 78, draw that"."""
    kept = clauses[:1]
    for clause in clauses[1:]:
        previous, last = kept[-1], kept[-1].changes[-1] if kept[-1].changes else Change()
        act = next((each.act for each in clause.changes if each.act), clause.act)
        if previous.act == "ask" or not all(
            each.entity in _POINTERS and not each.old for each in clause.changes
        ):
            kept.append(clause)
            continue
        if act == "add" and not clause.changes and "and" in clause.marks:
            raise decline()  # What was to be added is missing, or was taken for a filler.
        if act in ADDING_ACTS and previous.act not in (*REMOVING_ACTS, "dont"):
            previous.act = previous.act or "show"
        elif (
            act in ("move", "change")
            and not clause.changes
            and isinstance(last.entity, Style | Scale | Duration)
        ):
            continue  # "Log is better, please change."
        elif (
            previous.act is None
            and len(previous.changes) == 1
            and (clause.changes or act in (*REMOVING_ACTS, "compare", "pair", "keep"))
        ):
            previous.act = act
        elif previous.act is None and act in REMOVING_ACTS and isinstance(last.entity, Indicators):
            _apply_late_verb(previous, "remove")
        elif previous.act in REMOVING_ACTS and act in REMOVING_ACTS:
            previous.act = "remove"
        else:
            kept.append(clause)
            continue
        _attach_links(list(clause.marks - _SEPARATORS), previous)
    if not all(clause.changes for clause in kept):
        raise decline()
    return kept


def _acts(clause: _Clause, chart: ChartState) -> list[Change]:
    """A thing that the verb cannot govern is simply asked for."""
    verb, changes = clause.act or "show", list[Change]()
    indicators = [each.entity for each in clause.changes if isinstance(each.entity, Indicators)]
    # "Just the RSI" removes the others if the RSI is there, and otherwise only softens a request for it.
    if verb in ("show", "keep") and (
        "only" in clause.marks
        or ("just" in clause.marks and indicators and all(_is_shown(each, chart) for each in indicators))
    ):
        verb = "only"
    sparing = False
    for change in clause.changes:
        entity, marks, act = change.entity, change.marks, change.act or verb
        if changes and "except" in marks:
            sparing |= verb in REMOVING_ACTS or (
                isinstance(changes[-1].entity, Group) and changes[-1].act == "remove"
            )
        if "instead_of" in marks or (changes and "instead_of" in changes[-1].marks and marks == {"and"}):
            act, marks = "keep", marks | {"instead_of"}
        elif sparing and isinstance(entity, _REMOVABLE | Mention):
            act = "keep"
        elif change.act:
            pass
        elif changes and verb in REMOVING_ACTS:
            act = _after_removal(verb, change, chart)
        elif changes and verb in ("keep", "dont") and marks & {"pause", "except", "then"}:
            if verb == "dont":
                raise decline()
            act = "keep" if isinstance(entity, Indicators) and _is_shown(entity, chart) else "show"
        elif change.old and verb not in (*CHANGING_ACTS, "keep", "dont", "compare", *REMOVING_ACTS):
            act = "change"
        elif verb in ("pair", "compare", "only") and not isinstance(
            entity, Mention if verb != "only" else Indicators | Lines | Amount
        ):
            act = "show"
        changes.append(replace(change, act=act, marks=marks, verbless=not (clause.act or change.act)))
    if verb == "swap" and (first := next((at for at, each in enumerate(changes) if each.old), 0)):
        changes[:first] = [
            replace(each, act="remove") for each in changes[:first]
        ]  # "Replace RSI and MACD with ATR."
    return changes


def _after_removal(verb: Act, change: Change, chart: ChartState) -> Act:
    entity, marks = change.entity, change.marks
    if "instead" in marks or (marks & {"for", "with"} and isinstance(entity, Indicators)):
        return "add"
    if (
        isinstance(entity, _REMOVABLE)
        or entity == Style(chart.style)
        or entity == Scale("log") == Scale(chart.scale)
    ):
        return "remove" if verb == "unwant" and "pause" in marks else verb
    if isinstance(entity, Mention) and not marks & {"on", "from", "for"}:
        return (
            verb
            if set(entity.symbols) & set(chart.compare) or not (verb == "unwant" or "pause" in marks)
            else "show"
        )
    if marks - {"pad"} or verb == "unwant":
        return "show"
    raise decline()


def _is_shown(said: Indicators, chart: ChartState) -> bool:
    periods = {
        item.period
        for item in chart.indicators
        if item.indicator in ((said.name,) if said.name else AVERAGES)
    }
    return bool(periods) and periods >= set(said.periods)
