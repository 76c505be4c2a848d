"""How a later thing fills in or corrects an earlier one."""

from dataclasses import replace

from chartspeak.agent.grammar.terms import (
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
)

AVERAGES = ("SMA", "EMA")
_BINDING = frozenset({"with", "at", "glue", "pause", "and", "for", "on"})


def is_average(study: Study) -> bool:
    return study.average or study.name in AVERAGES


def as_study(thing: Thing) -> Study | None:
    """The thing as an indicator's settings: "21", "100 days"."""
    match thing:
        case Study():
            return thing
        case Amount(numbers):
            return Study(periods=tuple(int(n.value) if n.value.is_integer() else n.value for n in numbers))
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
            *_, last = (field for field, value in vars(old).items() if value)
            return Trade(**vars(old) | {last: number}) if last != "side" else None
        case Style(), Lines("line", ()):
            return Style("line")
        case (Amount() | It(), Study() | Lines() | Duration() | Amount()) | (Lines("line", ()), Style()):
            return new
    return new if type(old) is type(new) and isinstance(new, Symbol | Duration | Style | Scale) else None


def join_details(terms: list[Term]) -> list[Term]:
    """Give each detail to the thing beside it: "RSI with a period of 21", "support here"."""
    joined: list[Term] = []
    for term in terms:
        at = len(joined) - 1
        while at >= 0 and isinstance(mark := joined[at], Mark) and mark.role in _BINDING:
            at -= 1
        if at >= 0 and (whole := _with_detail(joined[at], term)):
            joined[at:] = [whole]
        else:
            joined.append(term)
    return joined


def _with_detail(owner: Term, detail: Term) -> Thing | None:
    match owner, detail:
        case Study(), Study() if (owner.partial or detail.partial) and not (owner.periods and detail.periods):
            return _filled(owner, detail)
        case Lines(prices=()), Here():
            return replace(owner, here=True)
        case Lines(), Label(label) if owner.prices or owner.here:
            return replace(owner, label=label)
    return None


def _filled(study: Study, settings: Study) -> Study:
    given = vars(settings).items()
    return replace(study, **{field: value for field, value in given if value or type(value) is float})
