"""The parts of a condition that an answer shows: its comparisons, and the numbers on each side of them."""

import itertools
from collections.abc import Callable, Iterator
from typing import cast

from chartspeak.core.interval import Interval
from chartspeak.formulas.functions import FUNCTIONS, ON_OTHER_BARS
from chartspeak.formulas.parse import expanded, is_condition
from chartspeak.formulas.tree import (
    AND,
    COMPARISON,
    Ago,
    Apply,
    Chain,
    Name,
    Node,
    Number,
    Text,
    Unary,
    rewritten,
    walk,
)
from chartspeak.market.bars import Bars
from chartspeak.market.resample import bars_in, rows_with_volume


def comparisons(node: Node, *, in_a_list: bool = False) -> Iterator[Node]:
    """The conditions that "and", "or" and "not" join, with a chain such as a < b < c taken apart."""
    match expanded(node, in_a_list=in_a_list):
        case Chain(operands, operators) as whole if whole.level == COMPARISON:
            yield from (
                Chain(pair, (operator,))
                for pair, operator in zip(itertools.pairwise(operands), operators, strict=True)
            )
        case Chain(operands) as whole if whole.level <= AND:
            for operand in operands:
                yield from comparisons(operand, in_a_list=in_a_list)
        case Unary("not", of):
            yield from comparisons(of, in_a_list=in_a_list)
        case Apply(name, (where, inner)) if name in ON_OTHER_BARS:
            yield from _each_side(inner, lambda side: Apply(name, (where, side)))
        case Ago(inner, bars):
            yield from _each_side(inner, lambda side: Ago(side, bars))
        case other:
            yield other


def _each_side(condition: Node, moved: Callable[[Node], Node]) -> Iterator[Node]:
    for each in comparisons(condition):
        if isinstance(each, Chain):
            operands = tuple(side if isinstance(side, Number) else moved(side) for side in each.operands)
            yield Chain(operands, each.operators)
        else:
            yield moved(each)


def sides(comparison: Node) -> tuple[Node, ...]:
    match comparison:
        case Chain(operands) | Apply("crossover" | "crossunder" | "cross", operands):
            return operands
    return ()


def terms_of(condition: Node, *, in_a_list: bool = False) -> list[Node]:
    """Each number that it compares, once. A condition with no sides, such as a candle, is its own term."""
    found = (term for each in comparisons(condition, in_a_list=in_a_list) for term in sides(each) or (each,))
    return list(dict.fromkeys(term for term in found if not isinstance(term, Number)))


def with_threshold(condition: Node, value: float) -> Node | None:
    """With this value in place of the number that it compares with. None unless it has just one."""
    condition = expanded(condition)
    conditions = filter(is_condition, walk(condition))
    compared = [side for node in conditions for side in sides(node) if isinstance(side, Number)]
    if len(compared) != 1:
        return None
    return rewritten(condition, lambda node: Number(value) if node is compared[0] else node)


def why_no_value(tree: Node, bars: Bars) -> str:
    """A sentence about one symbol."""
    nodes = [
        node for term in (terms_of(tree) if is_condition(tree) else [tree]) for node in walk(expanded(term))
    ]
    calls = [(node, FUNCTIONS[node.name]) for node in nodes if isinstance(node, Apply)]
    if Name("volume") in nodes or any(getattr(row, "needs_volume", False) for _, row in calls):
        if rows_with_volume(bars) < len(bars):
            return f"{bars.symbol}'s volume comes 15 minutes late on Alpaca's free plan."
        if not bars.volume.any():
            return f"{bars.symbol} has no volume."
    lengths = [
        value.value
        if isinstance(value, Number)
        else bars_in(Interval(cast(Text, value).value), bars.interval, bars.instrument.hours)
        for call, row in calls
        for value, setting in zip(call.arguments[len(row.inputs) :], row.settings.values(), strict=True)
        if setting.kind == "length"
    ]
    held = f"{len(bars):,} {bars.interval.bars_name}"
    if len(bars) <= max([1, *lengths]):
        return f"{bars.symbol} has too few bars for that: {held}."
    return (
        f"{bars.symbol} has {held}, and that has no value on this one: it needs more history, "
        "or divides by zero."
    )
