"""How a later thing fills in or corrects an earlier one."""

from dataclasses import replace
from typing import Any

from chartspeak.language.terms import (
    Amount,
    Duration,
    Here,
    It,
    Label,
    Lines,
    Mark,
    Scale,
    Study,
    Style,
    Symbol,
    Term,
    Thing,
    Trade,
    Verb,
)
from chartspeak.language.words.numbers import Number

AVERAGES = ("SMA", "EMA")
_SWAPPING = ("swap", "change", "move")
_BINDING = frozenset({"with", "at", "glue", "pause", "and", "for", "on"})


def is_average(study: Study) -> bool:
    return study.average or study.name in AVERAGES


def as_study(thing: Thing) -> Study | None:
    """The thing as an indicator's settings: "21", "100 days"."""
    match thing:
        case Study():
            return thing
        case Amount(numbers):
            return Study(periods=tuple(number.plain for number in numbers))
        case Duration(count, "day" | "week" as unit, None) if count != 1:
            return Study(periods=(count,), unit=unit)
    return None


def amend(old: Thing, new: Thing) -> Thing | None:
    """What `old` becomes when `new` is said in its place, or None if it cannot take that place."""
    match old, new:
        case Study(), Study() if not new.partial and not (is_average(old) and is_average(new)):
            return new
        case Study(), _ if settings := as_study(new):
            return _filled(old, settings)
        case Lines(prices=prices), Amount(numbers):
            kept = prices[: -len(numbers)]
            return replace(old, prices=kept + numbers, here=False)
        case Lines(), Lines():
            return new if new.prices or new.here else replace(old, kind=new.kind)
        case Duration(), Amount((number,)) if old.unit not in ("ytd", "max", "auto"):
            return replace(old, count=number.value)
        case Trade(), Amount((number,)):
            last: dict[str, Any] = {
                field: number for field, value in vars(old).items() if isinstance(value, Number)
            }
            return replace(old, **last) if len(last) == 1 else None
        case Style(), Lines("line", ()):
            return Style("line")
        case (Amount() | It(), Study() | Lines() | Duration() | Amount()) | (Lines("line", ()), Style()):
            return new
    return new if type(old) is type(new) and isinstance(new, Symbol | Duration | Style | Scale) else None


def join_details(terms: list[Term]) -> list[Term]:
    """Give each detail to the thing beside it: "RSI with a period of 21", "a line at 180 as support"."""
    joined: list[Term] = []
    for term in terms:
        at, between = len(joined) - 1, set[str]()
        while at >= 0 and isinstance(mark := joined[at], Mark) and mark.role in _BINDING:
            at, between = at - 1, between | {mark.role}
        whole = _with_detail(joined[at], term) if at >= 0 else None
        if at >= 0 and not whole and "and" not in between and not _is_swap(joined[:at], between):
            whole = _restated(joined[at], term, between)
        joined[at if whole else len(joined) :] = [whole or term]
    return joined


def _is_swap(before: list[Term], between: set[str]) -> bool:
    """In "swap the EMA for the 50 day" the two are different things."""
    return bool(between & {"for", "with"}) and any(
        isinstance(term, Verb) and term.act in _SWAPPING for term in before
    )


def _with_detail(owner: Term, detail: Term) -> Thing | None:
    match owner, detail:
        case Study(), Study() if (owner.partial or detail.partial) and not (owner.periods and detail.periods):
            return _filled(owner, detail)
        case Lines(prices=()), Here():
            return replace(owner, here=True)
        case Lines(), Label(label) if owner.prices or owner.here:
            return replace(owner, label=label)
    return None


def _restated(first: Term, second: Term, between: set[str]) -> Thing | None:
    """One thing said in two halves: "a moving average, say 50 days", "the 50 day, the exponential one"."""
    match first, second:
        case Study(average=True), Study() if is_average(second) and (between or not second.periods):
            if not first.periods or not second.periods:
                return _filled(first, second)
        case Study(periods=()), Study(average=True) if is_average(first) and second.periods and between:
            return _filled(first, second)
        case Study(periods=()), Duration(role=None) if is_average(first) and second.count > 7 and between:
            settings = as_study(second)
            return settings and _filled(first, settings)
        case Lines("support" | "resistance", ()), Lines("line" | "level", prices) if prices:
            return replace(first, prices=prices)
        case Lines("line" | "level"), Lines("support" | "resistance") if (
            not first.prices or not second.prices
        ):
            return replace(second, prices=first.prices or second.prices) if between else None
    return None


def _filled(study: Study, settings: Study) -> Study:
    given: dict[str, Any] = {field: value for field, value in vars(settings).items() if value}
    return replace(study, **given)
