"""Second thoughts within a sentence: "support at 195, no wait, 197"."""

from dataclasses import replace

from chartspeak.language.outcomes import Situation, decline
from chartspeak.language.replies import reply
from chartspeak.language.values import (
    REMOVING_ACTS,
    Act,
    Alerts,
    Amount,
    Change,
    Duration,
    Entity,
    Indicators,
    It,
    Link,
    Piece,
    Request,
    Scale,
    Style,
    amended,
)
from chartspeak.workspace.state import ChartState

_MARKERS = ("hesitation", "no", "correction", "retraction")
"""From the weakest to the strongest."""
_AGAINST = (*REMOVING_ACTS, "keep", "dont")


def corrected(pieces: list[Piece], situation: Situation) -> list[Piece]:
    done: list[Piece] = []
    rest = list(pieces)
    while rest:
        if _role(rest[0]) in _MARKERS:
            _correct(done, rest, situation)
        elif not _amends(done, piece := rest.pop(0)):
            done.append(piece)
    return done


def _correct(done: list[Piece], rest: list[Piece], situation: Situation) -> None:
    run = []
    while rest and _role(rest[0]) in (*_MARKERS, "pause", "pad"):
        run.append(_role(rest.pop(0)))
    marker = max((role for role in run if role in _MARKERS), key=_MARKERS.index)
    said = [at for at, piece in enumerate(done) if _entity(piece)]
    coming = next((at for at, piece in enumerate(rest) if _entity(piece) not in (None, It())), None)
    verbs = _verbs(rest if coming is None else rest[: coming + 1])
    adding = bool(rest) and (_role(rest[0]) in ("and", "then", "with") or Link("too") in rest[:4])
    if (
        set(run) <= {"no", "pause", "pad"}
        and run[-1] != "pause"
        and coming == 0
        and not verbs
        and _is_unwanted(_entity(rest[0]), done, situation.chart)
    ):
        done.append(Change(act="unwant"))
    elif run == ["retraction"] and not said and coming == 0 and _entity(rest[0]) == Alerts():
        done.append(Change(act="remove"))  # "Cancel that alert"
    elif not said:  # It corrects the previous turn. With none, "no put the MACD" means "don't".
        if run == ["no"] and not situation.previous:
            raise decline()
        if marker == "retraction" and not any(isinstance(piece, Change) for piece in rest):
            done.append(Change(Request("step", {"way": "retract"})))
        elif (
            coming is not None
            and not adding
            and (not verbs or (marker != "hesitation" and set(verbs) == {"show"}))
        ):
            rest.insert(coming, Link("instead"))
    elif coming is None and not verbs:
        if marker != "hesitation":
            raise reply("nothing") if marker == "retraction" else decline()
    elif coming is None or adding or not _replace(done, rest, coming):
        if marker == "retraction":
            del done[max((at for at in range(said[-1] + 1) if _verbs(done[at : at + 1])), default=0) :]
        elif marker != "hesitation" and not adding:
            raise decline()
        done.append(Link("pause"))


def _is_unwanted(entity: Entity | None, done: list[Piece], chart: ChartState) -> bool:
    """Whether "no" before a thing means without it, as in "Tesla, no RSI", and not "RSI, no, MACD"."""
    if amended(next(filter(None, map(_entity, reversed(done))), None), entity) is None:
        return not isinstance(entity, Amount | Duration | Request)
    if isinstance(entity, Style | Scale):
        return _role(done[-1]) == "pause"
    if not isinstance(entity, Indicators) or _is_against(done):
        return False
    return any(item.indicator == entity.name for item in chart.indicators) or _role(done[-1]) in (
        "pause",
        "except",
        "and",
        "with",
    )


def _replace(done: list[Piece], rest: list[Piece], coming: int) -> bool:
    new = _entity(rest[coming])
    if Link("instead_of") in rest[:coming]:  # "RSI, no, not RSI, MACD"
        if found := new in map(_entity, done):
            rest[: coming + 1] = [Link("correction")]
        return found
    for at, old in reversed(list(enumerate(done))):
        if at and done[at - 1] == Link("instead_of"):  # "Not Ford, I meant GM" has said it all.
            done.append(Link("pause"))
            return True
        if isinstance(old, Change) and old.entity != It() and (entity := amended(old.entity, new)):
            if _verbs(rest[: coming + 1]) and _is_against(rest[: coming + 1]) != _is_against(done[: at + 1]):
                return False
            done[at] = replace(old, entity=entity)
            del rest[: coming + 1]
            return True
    return False


def _amends(done: list[Piece], piece: Piece) -> bool:
    """ "Add an EMA and make it 50" adds the 50 EMA. "Six months, and make it weekly" corrects nothing."""
    last = next((each for each in reversed(done) if isinstance(each, Change) and each.entity), None)
    if not last or not isinstance(piece, Change) or piece.old != It() or piece.way:
        return False
    old, new = last.entity, piece.entity
    if not (entity := amended(old, new)) or (
        isinstance(old, Duration) and isinstance(new, Duration) and old.role != new.role
    ):
        return False
    done[done.index(last)] = replace(last, entity=entity)
    while done[-1] in (Change(act="change"), Change(act="move")):
        done.pop()
    return True


def _is_against(pieces: list[Piece]) -> bool:
    return any(verb in _AGAINST for verb in _verbs(pieces)[-1:])


def _verbs(pieces: list[Piece]) -> list[Act]:
    return [piece.act for piece in pieces if isinstance(piece, Change) and piece.act]


def _role(piece: Piece) -> str:
    return piece.role if isinstance(piece, Link) else ""


def _entity(piece: Piece) -> Entity | None:
    return piece.entity if isinstance(piece, Change) else None
