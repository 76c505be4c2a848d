"""What each clause asks for, one thing at a time."""

from dataclasses import dataclass, replace
from itertools import pairwise

from chartspeak.agent.grammar.outcomes import decline
from chartspeak.agent.grammar.sense.amend import amend, as_study
from chartspeak.agent.grammar.sense.clauses import BRINGING, TAKING_AWAY, Clause, Entry
from chartspeak.agent.grammar.sense.symbols import symbol_acts
from chartspeak.agent.grammar.terms import (
    Act,
    Amount,
    Command,
    Duration,
    Group,
    Here,
    It,
    Lines,
    Question,
    Role,
    Rule,
    Scale,
    Study,
    Style,
    Symbol,
    Thing,
)
from chartspeak.chart.state import ChartState

_CHANGING: frozenset[Act | None] = frozenset({"change", "swap", "move"})
_IDLE = (It(), It(which="this"), It(plural=True), Here(), Study(), Question("get_stock_price"))
_REMOVABLE = Study | Lines | Group | It | Amount | Rule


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
    return _with_loose_numbers(_with_replacements(_without_leave_taking(requests, chart)))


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
        if "look" in clause.marks or any(
            time.role == "bar" for time in times
        ):  # "How's Tesla on the weekly?"
            clause.act = "show"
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
    acts = _acts(clause, chart)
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


def _acts(clause: Clause, chart: ChartState) -> dict[int, Act]:
    """The verb governs each thing that it can. A thing that it cannot govern is simply asked for."""
    verb = clause.act or "show"
    studies = [entry.thing for entry in clause.entries if isinstance(entry.thing, Study)]
    if verb in ("show", "keep") and (
        "only" in clause.marks
        or ("just" in clause.marks and studies and all(_is_shown(study, chart) for study in studies))
    ):
        verb = "only"
    acts: dict[int, Act] = {}
    spared = False
    for at, entry in enumerate(clause.entries):
        acts[at] = verb
        spared = spared or (verb in TAKING_AWAY and "except" in entry.before and at > 0)
        if spared and isinstance(entry.thing, _REMOVABLE | Symbol):
            acts[at] = "keep"
        elif at and verb in TAKING_AWAY:
            acts[at] = _act_after_removal(verb, entry, chart)
        elif at and verb in ("keep", "dont") and entry.before & {"pause", "except", "then"}:
            if verb == "dont":
                raise decline()
            acts[at] = "keep" if isinstance(entry.thing, Study) and _is_shown(entry.thing, chart) else "show"
        elif verb in ("only", "compare", "overlay") and not isinstance(entry.thing, Symbol):
            acts[at] = (
                "only" if verb == "only" and isinstance(entry.thing, Study | Lines | Amount) else "show"
            )
    acts |= _particle_acts(clause)
    for at, (previous, entry) in enumerate(pairwise(clause.entries), 1):
        if isinstance(previous.thing, Group) and acts[at - 1] == "remove" and "except" in entry.before:
            rest = range(at, len(clause.entries))  # "Everything off but the RSI."
            acts |= {each: "keep" for each in rest if isinstance(clause.entries[each].thing, _REMOVABLE)}
    return acts


def _act_after_removal(verb: Act, entry: Entry, chart: ChartState) -> Act:
    thing = entry.thing
    if "instead" in entry.before | entry.after or (
        entry.before & {"for", "with"} and isinstance(thing, Study)
    ):
        return "add"
    if isinstance(thing, _REMOVABLE) or thing in (
        Style(chart.style),
        Scale("log") if chart.scale == "log" else None,
    ):
        return "remove" if verb == "unwant" and "pause" in entry.before else verb
    if isinstance(thing, Symbol) and not entry.before & {"on", "from", "off", "for"}:
        return (
            "show"
            if (verb == "unwant" or "pause" in entry.before)
            and not set(thing.mention.symbols) & set(chart.compare)
            else verb
        )
    if entry.apart or entry.before or verb == "unwant":
        return "show"
    raise decline()


def _particle_acts(clause: Clause) -> dict[int, Act]:
    """ "RSI and MACD off, VWAP on": a particle governs the run of things before it."""
    acts: dict[int, Act] = {}
    if clause.act not in BRINGING | _CHANGING | {"drop", "toggle"}:
        return acts
    act: Act | None = None
    for at, entry in reversed(list(enumerate(clause.entries))):
        switched_on = "on" in entry.after and not (at + 1 < len(clause.entries) and clause.act == "drop")
        if "off" in entry.after or (not at and "off" in entry.before):
            act = "remove"
        elif switched_on and isinstance(entry.thing, Study | Scale | Lines):
            act = (
                "toggle"
                if clause.act == "drop"
                else "add"
                if clause.act in (None, "change", "toggle")
                else None
            )
        elif not isinstance(entry.thing, _REMOVABLE) or clause.act in ("show", "add", "draw"):
            act = None
        if act and not (act != "remove" and clause.act == "change" and "to" in clause.marks):
            acts[at] = act
    return acts


def _change(verb: Act | None, previous: Request, entry: Entry, request: Request) -> Request | None:
    """ "A to B" as one request, if B can take A's place."""
    old, new = previous.thing, entry.thing
    linked = bool(entry.before & {"to", "by", "up", "down"}) and isinstance(new, Amount)
    linked = linked or ("to" in entry.before and isinstance(old, Study) and isinstance(new, Duration))
    linked = linked or (verb is None and "to" in entry.before and type(old) is type(new))
    if (
        previous.act in ("remove", "keep")
        or request.act == "compare"
        or not (verb in _CHANGING or (linked and verb in BRINGING))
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
    return Request(act, new, old, request.marks | (previous.marks & {"up", "down"}))


def _is_idle(request: Request) -> bool:
    """Words that only point at the chart, as in "put RSI on it" or "the price over five years"."""
    if isinstance(request.thing, Group) and request.thing.what != "all":  # "Add these indicators: RSI, MACD."
        return request.act in BRINGING
    return request.old is None and request.thing in _IDLE and request.act not in ("watch", "unwatch")


def _as_replacement(request: Request) -> Request:
    switched = request.act in _CHANGING and "to" in request.marks and isinstance(request.thing, Study)
    if request.old is None and (
        switched or ("instead" in request.marks and request.act in BRINGING | _CHANGING)
    ):
        return request if request.act == "add" and "for" in request.marks else replace(request, act="instead")
    return request


def _without_leave_taking(requests: list[Request], chart: ChartState) -> list[Request]:
    """Beside a load, "forget Apple", "close this" and "next one" only announce it."""
    shown = [request.thing for request in requests if request.act in BRINGING | _CHANGING]
    if Lines() in shown or any(isinstance(thing, Style) for thing in shown):  # "No candles, just a line."
        requests = [
            each for each in requests if not (each.act in TAKING_AWAY and isinstance(each.thing, Style))
        ]
    if not any(isinstance(thing, Symbol) for thing in shown):
        return requests

    def takes_leave(request: Request) -> bool:
        match request.thing:
            case Symbol(mention) if request.act in TAKING_AWAY:
                return chart.symbol in mention.symbols
            case It(plural=False) if request.act in TAKING_AWAY:
                return chart.last_touched is None
        return request.thing == Command("step_watchlist", {"direction": "next"})

    return [request for request in requests if not takes_leave(request)]


def _with_replacements(requests: list[Request]) -> list[Request]:
    """ "B instead of A" and "not A, B" pair up across clauses."""
    result = list(requests)
    for refused in (
        request for request in requests if "instead_of" in request.marks and request.act == "keep"
    ):
        at = result.index(refused)
        others = sorted(
            (i for i, each in enumerate(result) if each.act != "keep"), key=lambda i: abs(i - at + 0.1)
        )
        partner = next((i for i in others if amend(refused.thing, result[i].thing)), None)
        if partner is None:
            raise decline()
        if result[partner].act not in TAKING_AWAY | {"ask", "watch", "unwatch"}:
            act: Act = "compare" if result[partner].act == "compare" else "change"
            result[partner] = replace(result[partner], act=act, old=refused.thing, marks=refused.marks)
            del result[at]
    if any(request.act in TAKING_AWAY for request in result):  # "Remove RSI and add MACD instead."
        result = [
            replace(each, act="add") if each.act == "instead" and isinstance(each.thing, Study) else each
            for each in result
        ]
    return result


def _with_loose_numbers(requests: list[Request]) -> list[Request]:
    """ "Put support on Tesla at 250": a number goes to the one thing that lacks one."""
    if any(each.thing in (Lines("fibonacci"), Lines("trendline")) for each in requests):
        requests = [_as_ends(each) for each in requests]
    loose = [
        each
        for each in requests
        if isinstance(each.thing, Amount)
        and (each.act in BRINGING or (not each.old and "then" in each.marks))
    ]
    lacking = [
        each
        for each in requests
        if each.act in BRINGING | {"change"} and not each.old and _lacks_number(each.thing)
    ]
    numbers = [each.thing for each in loose if isinstance(each.thing, Amount)]
    if not numbers or len(lacking) != 1:
        return requests
    owner = lacking[0].thing
    if isinstance(owner, Study):
        separate = loose[0].marks & {"and", "too", "reading"} or (numbers[0].definite and not owner.plural)
        if separate or lacking[0].verbless:
            return requests
    gathered = Amount(tuple(number for amount in numbers for number in amount.numbers))
    whole = replace(lacking[0], thing=amend(owner, gathered) or owner)
    if (
        isinstance(owner, Study)
        and "for" in whole.marks
        and requests.index(loose[0]) < requests.index(lacking[0])
    ):
        whole = replace(whole, act="change")  # "Use 21 for the RSI."
    return [whole if each is lacking[0] else each for each in requests if each not in loose]


def _as_ends(request: Request) -> Request:
    """Beside a Fibonacci, "from 350 to 520" changes nothing: it gives the two ends."""
    if isinstance(request.old, Amount) and isinstance(request.thing, Amount):
        return Request("draw", Amount(request.old.numbers + request.thing.numbers))
    return request


def _lacks_number(thing: Thing) -> bool:
    if isinstance(thing, Study):
        return not thing.periods and thing.name not in ("MACD", "OBV", "VWAP")
    return isinstance(thing, Lines) and not thing.prices


def _is_shown(study: Study, chart: ChartState) -> bool:
    names = (study.name,) if study.name else ("SMA", "EMA")
    periods = {item.period for item in chart.indicators if item.indicator in names}
    return bool(periods) and periods >= set(study.periods)
