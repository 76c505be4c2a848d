"""What ties one change to another, across the clauses of a sentence."""

import itertools
from dataclasses import replace

from chartspeak.language.outcomes import decline
from chartspeak.language.values import (
    ADDING_ACTS,
    CHANGING_ACTS,
    REMOVING_ACTS,
    Act,
    Amount,
    Change,
    Entity,
    Group,
    Here,
    Indicators,
    It,
    Label,
    Lines,
    Request,
    Style,
    amended,
)
from chartspeak.language.words.symbols import Mention
from chartspeak.workspace.state import ChartState

_SHARED = frozenset({"symbols", "list", "dates", "date", "interval"})
_ADDING_NOTHING = (It(), It(which="this"), It(plural=True), Here(), Indicators())


def tied(changes: list[Change], chart: ChartState) -> list[Change]:
    if any(
        first.act == "ask" and _adds_nothing(second, changes) for first, second in itertools.pairwise(changes)
    ):
        raise decline()  # After a question, "put it up" does not point at the chart.
    if any(map(_is_one_figure, changes, changes[1:])):
        raise decline()
    asked = [each.entity for each in changes if isinstance(each.entity, Request) and each.act == "ask"]
    if sum(each.tool == "screen_watchlist" for each in asked) > 1 or any(
        first.tool == second.tool and first.arguments.keys() & _SHARED != second.arguments.keys() & _SHARED
        for first, second in itertools.pairwise(asked)
    ):
        raise decline()  # In "the high and the low of AMD" the one symbol may be meant for both.
    changes = [each for each in changes if not _adds_nothing(each, changes)] or changes
    return _with_loose_numbers(_with_replacements(_without_replaced(changes, chart)))


def _is_one_figure(first: Change, second: Change) -> bool:
    """ "An average of that" and "relative strength against SPY" are not two things each."""
    of_it = (
        first.act in ADDING_ACTS
        and getattr(first.entity, "is_average", False)
        and second.entity == It()
        and second.marks == {"glue"}
    )
    return bool(of_it) or (
        getattr(first.entity, "name", None) == "RSI"
        and "versus" in second.marks
        and second.verbless == first.verbless
    )


def _adds_nothing(change: Change, changes: list[Change]) -> bool:
    """Words that only point at the chart, as in "put RSI on it", or that say again what has been said."""
    match change.entity, changes[0].entity:
        case Group(what), _ if what != "all":  # "Add these indicators: RSI, MACD."
            return change.act in ADDING_ACTS
        case It(plural=True), Indicators():  # "No more SMA and EMA, both."
            return not change.old and not change.marks and change is changes[-1]
        case Label(kind), Lines(told, [_]):  # "180 is the floor, tag it as support."
            return kind == told
        case Lines(kind, here=True, label=None), Lines(told, [_]):  # "180 is support, put a line there."
            return len(changes) == 2 and changes[0].verbless and kind in (told, "line", "level")
    alone = change.act in (*REMOVING_ACTS, "keep") and not change.marks & {"on", "from"}
    return change.old is None and change.entity in _ADDING_NOTHING and not alone


def _without_replaced(changes: list[Change], chart: ChartState) -> list[Change]:
    """Beside a load, "forget Apple", "close this" and "next one" only announce it, as "no candles" does a
    line.
    """
    shown = [each.entity for each in changes if each.act in (*ADDING_ACTS, *CHANGING_ACTS)]
    loading = any(isinstance(entity, Mention) for entity in shown)

    def is_replaced(change: Change) -> bool:
        match change.entity if change.act in REMOVING_ACTS else None:
            case Style():
                return Lines() in shown or any(isinstance(entity, Style) for entity in shown)
            case Mention(symbols):
                return loading and chart.symbol in symbols
            case It(plural=False):
                return loading and (chart.last_touched is None or change.entity == It(which="this"))
        return loading and change.entity == Request("step_watchlist", {"direction": "next"})

    return [each for each in changes if not is_replaced(each)]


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
                if amended(refused.entity, result[place].entity)
                or amended(result[place].entity, refused.entity)
            ),
            None,
        )
        if partner is None:
            raise decline()
        if result[partner].act not in REMOVING_ACTS:
            act: Act = "compare" if result[partner].act == "compare" else "change"
            result[partner] = replace(result[partner], act=act, old=refused.entity, marks=refused.marks)
            del result[at]
    if any(each.act in REMOVING_ACTS for each in result):  # "Remove RSI and add MACD instead."
        return [
            replace(each, act="add", marks=frozenset())
            if "instead" in each.marks
            and isinstance(each.entity, Indicators)
            and each.act not in REMOVING_ACTS
            else each
            for each in result
        ]
    return result


def _with_loose_numbers(changes: list[Change]) -> list[Change]:
    """ "Put support on Tesla at 250": a number goes to the one thing that lacks one."""
    if any(
        each.entity in (Lines("fibonacci"), Lines("trendline")) for each in changes
    ):  # "From 350 to 520" gives its ends.
        changes = [
            Change(Amount(each.old.numbers + each.entity.numbers), "draw")
            if isinstance(each.old, Amount) and isinstance(each.entity, Amount)
            else each
            for each in changes
        ]
    loose = {
        each: each.entity
        for each in changes
        if isinstance(each.entity, Amount)
        and not each.old
        and (each.act in ADDING_ACTS or "then" in each.marks)
    }
    lacking = [
        each
        for each in changes
        if each.act in (*ADDING_ACTS, "change") and not each.old and _lacks_number(each.entity)
    ]
    if not loose or len(lacking) != 1 or any(each.percent for each in loose.values()):
        return changes
    (owner,), (first, amount) = lacking, next(iter(loose.items()))
    act = owner.act
    if isinstance(owner.entity, Indicators):
        if owner.verbless or first.marks & {"and", "too"} or (amount.definite and not owner.entity.plural):
            return changes
        act = (
            "change" if "for" in owner.marks and changes.index(first) < changes.index(owner) else act
        )  # "Use 21 for the RSI."
    gathered = Amount(tuple(number for each in loose.values() for number in each.numbers))
    return [
        replace(each, act=act, entity=amended(each.entity, gathered)) if each is owner else each
        for each in changes
        if not isinstance(each.entity, Amount) or each not in loose
    ]


def _lacks_number(entity: Entity | None) -> bool:
    if isinstance(entity, Indicators):
        return not entity.periods and entity.name not in ("MACD", "OBV", "VWAP")
    return isinstance(entity, Lines) and not entity.prices
