"""A tree as text. Reading that text again gives the same tree."""

from typing import assert_never

from chartspeak.formulas.functions import FUNCTIONS
from chartspeak.formulas.tree import (
    ATOM,
    COMPARISON,
    NOT,
    OR,
    Ago,
    Apply,
    Chain,
    Name,
    Node,
    Number,
    Text,
    Unary,
    level_of,
    number_text,
)


def text_of(node: Node) -> str:
    match node:
        case Number(value):
            return number_text(value)
        case Text(value):
            return f'"{value}"'
        case Name(name):
            return name
        case Apply(name, _, line):
            return f"{name}({', '.join(map(text_of, _written_arguments(node)))}){f'.{line}' if line else ''}"
        case Ago(of, bars):
            return f"{_within(of, ATOM)}[{bars}]"
        case Unary("not", of):
            return f"not {_within(of, COMPARISON + 1 if isinstance(of, Chain) else NOT)}"
        case Unary(_, of):
            return f"-{_within(of, ATOM)}"
        case Chain(operands, operators):
            # An "and" within an "or" needs no brackets, but is easier to read with them.
            level = NOT if node.level == OR else node.level + 1
            first, *rest = (_within(operand, level) for operand in operands)
            return " ".join(
                [first, *(f"{operator} {text}" for operator, text in zip(operators, rest, strict=True))]
            )
        case _:
            assert_never(node)


def _within(node: Node, level: int) -> str:
    return text_of(node) if level_of(node) >= level else f"({text_of(node)})"


def _written_arguments(call: Apply) -> tuple[Node, ...]:
    """Without the usual source, and without the length of 0 that stands for all history."""
    function, arguments = FUNCTIONS[call.name], call.arguments
    if function.settings and arguments[-1] == Number(0):
        return arguments[:-1]
    usual = function.inputs.get("source")
    return arguments[1:] if usual and arguments[0] == Name(usual) else arguments
