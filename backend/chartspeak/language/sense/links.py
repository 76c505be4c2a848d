"""What ties one request to another, across the clauses of a sentence."""

from dataclasses import replace

from chartspeak.language.outcomes import decline
from chartspeak.language.sense.amend import amend
from chartspeak.language.sense.clauses import BRINGING, CHANGING, TAKING_AWAY
from chartspeak.language.sense.requests import Request
from chartspeak.language.terms import (
    Act,
    Amount,
    Command,
    It,
    Lines,
    Study,
    Style,
    Symbol,
    Thing,
)
from chartspeak.workspace.state import ChartState


def linked(requests: list[Request], chart: ChartState) -> list[Request]:
    requests = _without_echoes(_without_leave_taking(requests, chart))
    return _with_loose_numbers(_with_replacements(requests))


def _without_echoes(requests: list[Request]) -> list[Request]:
    """In "180 is support, put a line there" the second half asks for what the first has told."""
    match requests:
        case [
            Request(thing=Lines(kind, prices=[_]), verbless=True) as told,
            Request(thing=Lines() as echo) as asked,
        ]:
            again = asked.act in BRINGING and not asked.verbless and asked.marks <= {"pause", "and"}
            if again and echo.here and echo.kind in (kind, "line", "level") and not echo.label:
                return [told]
    return requests


def _without_leave_taking(requests: list[Request], chart: ChartState) -> list[Request]:
    """Beside a load, "forget Apple", "close this" and "next one" only announce it."""
    shown = [request.thing for request in requests if request.act in BRINGING | CHANGING]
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
