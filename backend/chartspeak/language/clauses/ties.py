"""What ties one change to another, across the clauses of a sentence."""

import itertools
from dataclasses import replace

from chartspeak.language.outcomes import decline
from chartspeak.language.values import (
    BRINGING,
    CHANGING,
    TAKING_AWAY,
    Act,
    Amount,
    Change,
    Group,
    Here,
    Indicators,
    It,
    Label,
    Lines,
    Request,
    Style,
    Thing,
    amended,
)
from chartspeak.language.words.symbols import Mention
from chartspeak.workspace.state import ChartState

_SHARED = frozenset({"symbols", "list", "dates", "date", "interval"})
_IDLE = (It(), It(which="this"), It(plural=True), Here(), Indicators())


def tied(changes: list[Change], chart: ChartState) -> list[Change]:
    if any(first.act == "ask" and _is_idle(second, changes) for first, second in itertools.pairwise(changes)):
        raise decline()  # After a question, "put it up" does not point at the chart.
    if any(map(_is_one_figure, changes, changes[1:])):
        raise decline()
    asked = [each.thing for each in changes if isinstance(each.thing, Request) and each.act == "ask"]
    if sum(each.tool == "screen_watchlist" for each in asked) > 1 or any(
        first.tool == second.tool and first.arguments.keys() & _SHARED != second.arguments.keys() & _SHARED
        for first, second in itertools.pairwise(asked)
    ):
        raise decline()  # In "the high and the low of AMD" the one symbol may be meant for both.
    changes = [each for each in changes if not _is_idle(each, changes)] or changes
    return _with_loose_numbers(_with_replacements(_without_leave_taking(changes, chart)))


def _is_one_figure(first: Change, second: Change) -> bool:
    """ "An average of that" and "relative strength against SPY" are not two things each."""
    of_it = (
        first.act in BRINGING
        and getattr(first.thing, "is_average", False)
        and second.thing == It()
        and second.marks == {"glue"}
    )
    return bool(of_it) or (
        getattr(first.thing, "name", None) == "RSI"
        and "versus" in second.marks
        and second.verbless == first.verbless
    )


def _is_idle(change: Change, changes: list[Change]) -> bool:
    """Words that only point at the chart, as in "put RSI on it", or that say again what has been said."""
    match change.thing, changes[0].thing:
        case Group(what), _ if what != "all":  # "Add these indicators: RSI, MACD."
            return change.act in BRINGING
        case It(plural=True), Indicators():  # "No more SMA and EMA, both."
            return not change.old and not change.marks and change is changes[-1]
        case Label(kind), Lines(told, [_]):  # "180 is the floor, tag it as support."
            return kind == told
        case Lines(kind, here=True, label=None), Lines(told, [_]):  # "180 is support, put a line there."
            return len(changes) == 2 and changes[0].verbless and kind in (told, "line", "level")
    alone = change.act in (*TAKING_AWAY, "keep") and not change.marks & {"on", "from"}
    return change.old is None and change.thing in _IDLE and not alone


def _without_leave_taking(changes: list[Change], chart: ChartState) -> list[Change]:
    """Beside a load, "forget Apple", "close this" and "next one" only announce it, as "no candles" does a
    line.
    """
    shown = [each.thing for each in changes if each.act in (*BRINGING, *CHANGING)]
    loading = any(isinstance(thing, Mention) for thing in shown)

    def takes_leave(change: Change) -> bool:
        match change.thing if change.act in TAKING_AWAY else None:
            case Style():
                return Lines() in shown or any(isinstance(thing, Style) for thing in shown)
            case Mention(symbols):
                return loading and chart.symbol in symbols
            case It(plural=False):
                return loading and (chart.last_touched is None or change.thing == It(which="this"))
        return loading and change.thing == Request("step_watchlist", {"direction": "next"})

    return [each for each in changes if not takes_leave(each)]


def _with_replacements(changes: list[Change]) -> list[Change]:
    """ "B instead of A" and "not A, B" pair up across clauses."""
    result = list(changes)
    for refused in (each for each in changes if "instead_of" in each.marks and each.act == "keep"):
        at = result.index(refused)
        others = sorted(
            (place for place, each in enumerate(result) if each.act != "keep"),
            key=lambda place: abs(place - at + 0.1),
        )
        partner = next(
            (
                place
                for place in others
                if amended(refused.thing, result[place].thing) or amended(result[place].thing, refused.thing)
            ),
            None,
        )
        if partner is None:
            raise decline()
        if result[partner].act not in TAKING_AWAY:
            act: Act = "compare" if result[partner].act == "compare" else "change"
            result[partner] = replace(result[partner], act=act, old=refused.thing, marks=refused.marks)
            del result[at]
    if any(each.act in TAKING_AWAY for each in result):  # "Remove RSI and add MACD instead."
        return [
            replace(each, act="add", marks=frozenset())
            if "instead" in each.marks and isinstance(each.thing, Indicators) and each.act not in TAKING_AWAY
            else each
            for each in result
        ]
    return result


def _with_loose_numbers(changes: list[Change]) -> list[Change]:
    """ "Put support on Tesla at 250": a number goes to the one thing that lacks one."""
    if any(
        each.thing in (Lines("fibonacci"), Lines("trendline")) for each in changes
    ):  # "From 350 to 520" gives its ends.
        changes = [
            Change(Amount(each.old.numbers + each.thing.numbers), "draw")
            if isinstance(each.old, Amount) and isinstance(each.thing, Amount)
            else each
            for each in changes
        ]
    loose = {
        each: each.thing
        for each in changes
        if isinstance(each.thing, Amount) and not each.old and (each.act in BRINGING or "then" in each.marks)
    }
    lacking = [
        each
        for each in changes
        if each.act in (*BRINGING, "change") and not each.old and _lacks_number(each.thing)
    ]
    if not loose or len(lacking) != 1 or any(each.percent for each in loose.values()):
        return changes
    (owner,), (first, amount) = lacking, next(iter(loose.items()))
    act = owner.act
    if isinstance(owner.thing, Indicators):
        if owner.verbless or first.marks & {"and", "too"} or (amount.definite and not owner.thing.plural):
            return changes
        act = (
            "change" if "for" in owner.marks and changes.index(first) < changes.index(owner) else act
        )  # "Use 21 for the RSI."
    gathered = Amount(tuple(number for each in loose.values() for number in each.numbers))
    return [
        replace(each, act=act, thing=amended(each.thing, gathered)) if each is owner else each
        for each in changes
        if not isinstance(each.thing, Amount) or each not in loose
    ]


def _lacks_number(thing: Thing | None) -> bool:
    if isinstance(thing, Indicators):
        return not thing.periods and thing.name not in ("MACD", "OBV", "VWAP")
    return isinstance(thing, Lines) and not thing.prices
