"""A formula with its constants moved, so that it means after a split what it meant before."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from chartspeak.formulas.definition import IndicatorRow
from chartspeak.formulas.functions import FUNCTIONS, ON_OTHER_BARS
from chartspeak.formulas.parse import expanded
from chartspeak.formulas.tree import AND, PRODUCT, SUM, Ago, Apply, Chain, Name, Node, Number, Text, Unary

_PRICES = ("open", "high", "low", "close", "hl2", "hlc3", "ohlc4")
_OF_LIKE_VALUES = ("min", "max", "crossover", "crossunder", "cross")
_UNITLESS = ("correlation", "count", "streak", "barssince")

_Scaled = tuple[Node, float | None]
"""A node, and what the split multiplies its value by. None is a constant, which takes its neighbours'."""


class CannotRescale(Exception):
    """The formula sets a value that the split has moved against one that it has not."""


@dataclass(frozen=True)
class Rescaling:
    """What a split has multiplied one symbol's prices and volumes by."""

    symbol: str
    price: float
    volume: float

    def formula(self, tree: Node, symbol: str | None) -> Node:
        """`symbol` is the one that the formula is read on."""
        return self._scaled(tree, symbol == self.symbol)[0]

    def factor(self, tree: Node) -> float:
        """What the formula's value on the symbol has been multiplied by."""
        return self._scaled(tree, True)[1] or 1

    def _scaled(self, node: Node, own: bool) -> _Scaled:
        match node:
            case Number() | Text():
                return node, None
            case Name(name) if name in _PRICES or name == "volume":
                return node, (self.volume if name == "volume" else self.price) if own else 1
            case Name():
                return node, 1 if expanded(node) is node else self._scaled(expanded(node), own)[1]
            case Unary("not", of):
                return replace(node, of=self._scaled(of, own)[0]), 1
            case Ago(of) | Unary(_, of):
                inner, factor = self._scaled(of, own)
                return replace(node, of=inner), factor
            case Chain():
                return self._chain(node, own)
            case Apply():
                return self._call(node, own)

    def _chain(self, node: Chain, own: bool) -> _Scaled:
        parts = [self._scaled(operand, own) for operand in node.operands]
        operands, factors = zip(*parts, strict=True)
        if node.level <= AND:
            return replace(node, operands=operands), 1
        if node.level == PRODUCT:
            signed = zip(("*", *node.operators), factors, strict=True)
            terms = [factor if operator == "*" else 1 / factor for operator, factor in signed if factor]
            return replace(node, operands=operands), math.prod(terms) if terms else None
        operands, factor = _alike(parts)
        return replace(node, operands=operands), factor if node.level == SUM else 1

    def _call(self, call: Apply, own: bool) -> _Scaled:
        function, arguments = FUNCTIONS[call.name], call.arguments
        if call.name in ON_OTHER_BARS:
            inner, factor = self._scaled(
                arguments[1], arguments[0] == Text(self.symbol) if call.name == "of" else own
            )
            return replace(call, arguments=(arguments[0], inner)), factor
        parts = [self._scaled(each, own) for each in arguments[: len(function.inputs)]]
        if call.name in _OF_LIKE_VALUES:
            inputs, factor = _alike(parts)
            return replace(call, arguments=inputs), 1 if function.gives_condition else factor
        call = replace(call, arguments=(*(node for node, _ in parts), *arguments[len(parts) :]))
        price, volume = (self.price, self.volume) if own else (1, 1)
        factor = parts[0][1] if parts and call.name != "line" else price
        if call.name == "rank" and not math.isclose(factor or 1, 1):
            raise CannotRescale
        unit = function.unit if isinstance(function, IndicatorRow) else "price"
        if call.name in _UNITLESS or unit == "points" or call.line == "trend":
            return call, 1
        return call, volume * price if call.name == "force" else volume if unit == "volume" else factor


def multiplied(value: float, factor: float) -> float:
    """Without the noise of binary arithmetic: 1,234.5 times 0.1 is 123.45."""
    return float(f"{value * factor:.10g}")


def _alike(parts: Sequence[_Scaled]) -> tuple[tuple[Node, ...], float | None]:
    """Values that are added or compared must all have moved alike, and the constants among them follow."""
    factors = [factor for _, factor in parts if factor]
    if not all(math.isclose(factor, factors[0]) for factor in factors):
        raise CannotRescale
    common = factors[0] if factors else None
    if common is None or math.isclose(common, 1):
        return tuple(node for node, _ in parts), common
    return tuple(node if factor else _scaled_constant(node, common) for node, factor in parts), common


def _scaled_constant(constant: Node, factor: float) -> Node:
    match constant:
        case Number(value):
            return Number(multiplied(value, factor))
        case Unary("-", of):
            return replace(constant, of=_scaled_constant(of, factor))
        case Chain(operands) if constant.level == SUM:
            return replace(constant, operands=tuple(_scaled_constant(each, factor) for each in operands))
        case Chain(operands) if constant.level == PRODUCT:
            # Of 1.05 * 1200, the larger is the price.
            sizes = [
                abs(each.value) if isinstance(each, Number) and operator == "*" else 0
                for operator, each in zip(("*", *constant.operators), operands, strict=True)
            ]
            at = sizes.index(max(sizes))
            return replace(
                constant,
                operands=(*operands[:at], _scaled_constant(operands[at], factor), *operands[at + 1 :]),
            )
    raise CannotRescale


def depends_on_volume_unit(tree: Node) -> bool:
    """As `volume > 5000` does, and `rvol(20) > 2` does not."""
    try:
        return Rescaling("", 1, 2).formula(tree, "") != tree
    except CannotRescale:
        return True


def depends_on_basis(tree: Node, symbol: str | None, split_symbol: str) -> bool:
    """Whether a split of `split_symbol` would change what the formula says of `symbol`."""
    try:
        return any(Rescaling(split_symbol, 0.5, volume).formula(tree, symbol) != tree for volume in (2, 1))
    except CannotRescale:
        return True
