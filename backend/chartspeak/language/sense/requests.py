"""What each clause asks for, one thing at a time."""

from dataclasses import dataclass, replace

from chartspeak.language.outcomes import decline
from chartspeak.language.sense.acts import acts_in
from chartspeak.language.sense.amend import amend, as_study
from chartspeak.language.sense.clauses import BRINGING, CHANGING, Clause, Entry
from chartspeak.language.sense.symbols import symbol_acts
from chartspeak.language.terms import (
    Act,
    Amount,
    Duration,
    Group,
    Here,
    It,
    Lines,
    Question,
    Role,
    Rule,
    Study,
    Symbol,
    Thing,
)
from chartspeak.workspace.state import ChartState

_IDLE = (It(), It(which="this"), It(plural=True), Here(), Study(), Question("get_stock_price"))


@dataclass(frozen=True)
class Request:
    act: Act
    thing: Thing
    old: Thing | None = None
    """What it takes the place of."""
    marks: frozenset[Role] = frozenset()
    about: tuple[Symbol | Duration, ...] = ()
    """For a question: which symbols, and which bars or span."""
    verbless: bool = False


def requests_in(clauses: list[Clause], chart: ChartState) -> list[Request]:
    requests: list[Request] = []
    for previous, clause in zip([None, *clauses], clauses, strict=False):
        if previous and previous.act == "dont" and not clause.lead & {"pause", "except", "just", "only"}:
            raise decline()  # "Don't add RSI and remove MACD" may forbid both.
        loaded = any(request.act == "show" and isinstance(request.thing, Symbol) for request in requests)
        found = _questions(clause) or _requests(clause, chart, loaded)
        # In "put a 200 EMA on Adobe", Adobe comes first.
        loads = [request for request in found if request.act == "show" and isinstance(request.thing, Symbol)]
        requests += found if len(loads) != 1 else loads + [each for each in found if each is not loads[0]]
    return requests


def _questions(clause: Clause) -> list[Request]:
    """A question leaves the chart where it is, so its symbols and times only say what it is about."""
    things = [entry.thing for entry in clause.entries]
    about = tuple(thing for thing in things if isinstance(thing, Symbol | Duration))
    asked: list[Thing] = [thing for thing in things if not isinstance(thing, Symbol | Duration | It | Here)]
    if clause.marks & {"versus", "comparison", "watchlist", "unlisted"}:
        return []
    if clause.act in (None, "show") and "reading" in clause.marks and list(map(type, things)) == [Study]:
        clause.act = "ask"  # "Give me the ATR number."
    if clause.act in ("ask", "define") and not asked and about:
        times = [thing for thing in about if isinstance(thing, Duration) and thing != Duration(role="span")]
        if "look" in clause.marks or any(time.role == "bar" for time in times):
            clause.act = "show"  # "How's Tesla on the weekly?"
            return []
    if clause.act not in ("ask", "define"):
        spans = any(isinstance(thing, Duration) and thing != Duration(role="span") for thing in about)
        if clause.act not in BRINGING or not asked or not all(isinstance(thing, Question) for thing in asked):
            return []
        if spans and Question("get_stock_price") in asked:
            return []
    act: Act = "define" if clause.act == "define" and not clause.marks & {"at", "reading"} else "ask"
    if not asked:
        asked = [thing for thing in things if isinstance(thing, It) and len(things) == 1]
    return [Request(act, thing, about=about) for thing in asked or [Question("get_stock_price")]]


def _requests(clause: Clause, chart: ChartState, loaded: bool) -> list[Request]:
    if clause.act is None and clause.marks & {"up", "down"} and not clause.marks & {"to", "by"}:
        raise decline()  # "Tesla up."
    if clause.act is None and "look" in clause.marks:
        raise decline()  # "Looks like Tesla."
    acts = acts_in(clause, chart)
    acts |= symbol_acts(clause, acts, loaded)
    requests: list[Request] = []
    for at, entry in enumerate(clause.entries):
        request = Request(
            acts[at], entry.thing, marks=frozenset(entry.before | entry.after), verbless=not clause.act
        )
        if not at:
            request = replace(request, marks=request.marks | clause.lead)
        if "instead_of" in entry.before or (
            at and acts[at] != "keep" and _is_listed_after_not(requests[-1], entry)
        ):
            request = replace(request, act="keep", marks=request.marks | {"instead_of"})
        elif requests and (changed := _change(clause.act, requests[-1], entry, request)):
            requests[-1] = changed
            continue
        requests.append(request)
    if clause.act == "swap" and any(request.old for request in requests):  # "Replace RSI and MACD with ATR."
        first = next(at for at, request in enumerate(requests) if request.old)
        requests[:first] = [replace(request, act="remove") for request in requests[:first]]
    meant = [request for request in requests if not _is_idle(request)]
    return [_as_replacement(request) for request in meant or requests]


def _is_listed_after_not(previous: Request, entry: Entry) -> bool:
    return "instead_of" in previous.marks and previous.act == "keep" and entry.before == {"and"}


def _change(verb: Act | None, previous: Request, entry: Entry, request: Request) -> Request | None:
    """ "A to B" as one request, if B can take A's place."""
    old, new = previous.thing, entry.thing
    linked = bool(entry.before & {"to", "by", "up", "down"}) and isinstance(new, Amount)
    linked = linked or ("to" in entry.before and isinstance(old, Study) and isinstance(new, Duration))
    linked = linked or (verb is None and "to" in entry.before and type(old) is type(new))
    if (
        previous.act in ("remove", "keep")
        or request.act == "compare"
        or not (verb in CHANGING or (linked and verb in BRINGING))
    ):
        return None
    if entry.apart and not entry.before & {"to", "for"}:
        return None
    if previous.old and "from" in previous.marks and "to" in entry.before:  # "RSI from 14 to 21"
        narrowed = amend(previous.old, old) or old
        return replace(previous, thing=new, old=narrowed, marks=request.marks)
    if previous.old and previous.old != It():
        return None
    if isinstance(old, It | Amount):
        fits = isinstance(new, Study | Amount | Lines | Here | Duration | Symbol)
    elif isinstance(old, Study):
        fits = as_study(new) is not None and bool(entry.before or verb != "swap")
    else:
        fits = amend(old, new) is not None or (
            isinstance(old, Lines | Rule) and isinstance(new, Here | Amount)
        )
        fits = fits and (bool(entry.before) or isinstance(new, Amount | Here | Lines))
    if previous.old or not fits:
        return None
    act: Act = verb if verb in ("move", "swap") else "change"
    marks = request.marks - {"by"} if verb == "swap" else request.marks  # "Replace RSI by MACD."
    return Request(act, new, old, marks | (previous.marks & {"up", "down"}))


def _is_idle(request: Request) -> bool:
    """Words that only point at the chart, as in "put RSI on it" or "the price over five years"."""
    if isinstance(request.thing, Group) and request.thing.what != "all":  # "Add these indicators: RSI, MACD."
        return request.act in BRINGING
    return request.old is None and request.thing in _IDLE and request.act not in ("watch", "unwatch")


def _as_replacement(request: Request) -> Request:
    switched = request.act in CHANGING and "to" in request.marks and isinstance(request.thing, Study)
    if request.old is None and (
        switched or ("instead" in request.marks and request.act in BRINGING | CHANGING)
    ):
        return request if request.act == "add" and "for" in request.marks else replace(request, act="instead")
    return request
