"""A formula as a tree."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Literal


@dataclass(frozen=True)
class Number:
    value: float


@dataclass(frozen=True)
class Text:
    """Only ever an argument: a symbol, an interval, a date or a drawing's id."""

    value: str


@dataclass(frozen=True)
class Name:
    """A column, a part of the date, or a named formula."""

    name: str


@dataclass(frozen=True)
class Apply:
    """A function with every one of its arguments. `line` is None for the main one."""

    name: str
    arguments: tuple["Node", ...]
    line: str | None = None


@dataclass(frozen=True)
class Ago:
    of: "Node"
    bars: int


@dataclass(frozen=True)
class Unary:
    operator: Literal["-", "not"]
    of: "Node"


@dataclass(frozen=True)
class Chain:
    """Operands with an operator between each two, all of one level: a + b - c, 40 < x < 60, p and q and r."""

    operands: tuple["Node", ...]
    operators: tuple[str, ...]

    @property
    def level(self) -> int:
        return LEVELS[self.operators[0]]


Node = Number | Text | Name | Apply | Ago | Unary | Chain

OR, AND, NOT, COMPARISON, SUM, PRODUCT, SIGN, ATOM = range(8)
"""Levels of precedence, the loosest first."""
LEVELS = {"or": OR, "and": AND, "+": SUM, "-": SUM, "*": PRODUCT, "/": PRODUCT} | dict.fromkeys(
    ("<", "<=", ">", ">=", "==", "!="), COMPARISON
)


def chain(first: Node, operator: str, *rest: Node) -> Node:
    """first op a op b. Whatever needs no brackets joins one flat chain."""
    operands, operators, level = [first], list[str](), LEVELS[operator]
    if isinstance(first, Chain) and first.level == level != COMPARISON:
        operands, operators = list(first.operands), list(first.operators)
    for node in rest:
        more = node.operands if isinstance(node, Chain) and node.level == level <= AND else (node,)
        operands += more
        operators += [operator] * len(more)
    return Chain(tuple(operands), tuple(operators)) if operators else first


def level_of(node: Node) -> int:
    match node:
        case Chain():
            return node.level
        case Unary(operator):
            return NOT if operator == "not" else SIGN
        case Number(value) if value < 0:
            return SIGN
    return ATOM


def parts(node: Node) -> tuple[Node, ...]:
    match node:
        case Apply():
            return node.arguments
        case Ago() | Unary():
            return (node.of,)
        case Chain():
            return node.operands
    return ()


def walk(node: Node) -> Iterator[Node]:
    yield node
    for part in parts(node):
        yield from walk(part)


def number_text(value: float) -> str:
    """Exact, and with no exponent unless it would be very long."""
    plain = f"{Decimal(repr(value + 0.0)).normalize():f}"
    return plain if len(plain) <= 24 else repr(value)


def rewritten(node: Node, change: Callable[[Node], Node]) -> Node:
    """`change` sees each node, the innermost first."""
    inner = tuple(rewritten(part, change) for part in parts(node))
    match node:
        case Apply():
            node = replace(node, arguments=inner)
        case Ago() | Unary():
            node = replace(node, of=inner[0])
        case Chain():
            node = replace(node, operands=inner)
    return change(node)
