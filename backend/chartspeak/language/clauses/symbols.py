"""Whether each symbol of a clause is to be shown, or laid over the chart."""

import itertools
from dataclasses import replace
from typing import cast

from chartspeak.language.outcomes import decline
from chartspeak.language.values import CHANGING_ACTS, REMOVING_ACTS, Act, Change, Group, Here, Indicators, It
from chartspeak.language.words.lists import english
from chartspeak.language.words.symbols import Mention

_PLACES = frozenset({"on", "to", "for", "glue", "over", "from"})
_AGAINST = frozenset({"with", "to", "versus"})


def with_symbol_acts(
    changes: list[Change], verb: Act | None, marks: set[str], *, loaded: bool
) -> list[Change]:
    """`loaded` says that an earlier clause has already chosen the symbol shown. The one shown comes first."""
    symbols = [
        each
        for each in changes
        if isinstance(each.entity, Mention) and each.act not in (*REMOVING_ACTS, "keep", "dont")
    ]
    if verb not in (*REMOVING_ACTS, "keep", "dont") and _compares(changes, symbols, verb, marks):
        if not symbols:
            raise decline()
        base = _base(changes, symbols, verb, loaded)
        acts: list[Act] = ["show" if each is base else "compare" for each in symbols]
    elif verb == "add":
        if any(
            after in symbols and not after.marks & _PLACES and before not in symbols
            for before, after in itertools.pairwise(changes)
        ):
            raise decline()  # "Add SPY" lays it over the chart, but in "add RSI, Tesla" nothing says so.
        acts = ["show" if each is not changes[0] and each.marks & _PLACES else "compare" for each in symbols]
    elif verb == "change" and any(
        not (each.old or each.marks - {"pad"})
        and changes == [each]
        and cast(Mention, each.entity).symbols[0].lower() in english()
        for each in symbols
    ):
        raise decline()  # One flips to a chart, and "flips a coin".
    else:
        acts = ["swap" if verb == "swap" else "show"] * len(symbols)
    acted = [replace(each, act=acts[symbols.index(each)]) if each in symbols else each for each in changes]
    acted = [Change(each.base, "show") for each in acted if each.base] + acted
    loads = [each for each in acted if each.act == "show" and isinstance(each.entity, Mention)]
    return acted if len(loads) != 1 else loads + [each for each in acted if each is not loads[0]]


def _compares(changes: list[Change], symbols: list[Change], verb: Act | None, marks: set[str]) -> bool:
    if (
        verb == "pair"
        or "versus" in marks
        or (symbols and any(each.entity == Group("comparisons") for each in changes))
    ):
        return True
    if not symbols:
        return False
    # In "Tesla with the RSI on top" it is the indicator that goes on top, and "overlay RSI on Tesla" lays no
    # symbol over.
    theirs = len(symbols) == 1 and any(
        isinstance(each.entity, Indicators) and "comparison" in each.marks for each in changes
    )
    if verb == "compare" or ("comparison" in marks and not theirs):
        return len(symbols) > 1 or symbols[0] is changes[0] or not symbols[0].marks & _PLACES
    if verb in CHANGING_ACTS:
        return False
    others = [each for each in changes if each is not symbols[0]]
    if symbols[0] is changes[0] and all(
        isinstance(each.entity, It | Here) for each in others
    ):  # "Put SPY on as well."
        return (verb == "put" and "too" in marks) or any(each.marks & {"over", "with"} for each in others)
    return any(
        each.marks & ({"with", "over", "on", "to"} if verb in ("put", "add", "draw") else {"with", "over"})
        for each in symbols[1:]
    )


def _base(changes: list[Change], symbols: list[Change], verb: Act | None, loaded: bool) -> Change | None:
    """Which of the symbols the others are laid over, if it is not the one shown."""
    beneath = {"on", "over", "to"} if verb in ("add", "compare") else {"on", "over"}
    if under := [each for each in symbols[1:] if each.marks & beneath and "versus" not in each.marks]:
        return under[0]
    first = symbols[0]
    if (
        len(symbols) == 1
        or first.marks & _AGAINST
        or any(isinstance(each.entity, It) for each in changes[: changes.index(first)])
    ):
        return None
    if any(each.marks & _AGAINST for each in symbols[1:]):
        return (
            None if isinstance(changes[-1].entity, It) and changes[-1].marks & {"versus", "with"} else first
        )
    against_it = any(isinstance(each.entity, It) and not each.entity.plural for each in changes)
    return None if loaded or against_it or verb in ("compare", "add") else first
