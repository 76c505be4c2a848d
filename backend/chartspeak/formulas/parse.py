"""Reads a formula into a checked tree. Python's parser finds the structure, and nothing is ever run by it."""

import ast
import difflib
import re
import warnings
from collections.abc import Mapping
from functools import lru_cache
from typing import cast

from chartspeak.core.errors import Refused
from chartspeak.core.interval import Interval
from chartspeak.core.words import listed
from chartspeak.formulas.definition import MOST_BARS, MOST_PERIOD, Function
from chartspeak.formulas.functions import (
    ALIASES,
    COLUMNS,
    FUNCTIONS,
    NEED_LENGTH,
    ON_OTHER_BARS,
    TEXT_INPUTS,
    formula_lines,
    signature,
)
from chartspeak.formulas.named import CANDLES, NAMED
from chartspeak.formulas.printing import text_of
from chartspeak.formulas.settings import check_together, checked_setting, setting_node
from chartspeak.formulas.tree import (
    COMPARISON,
    Ago,
    Apply,
    Chain,
    Name,
    Node,
    Number,
    Text,
    Unary,
    chain,
    level_of,
    parts,
    walk,
)

MOST_CHARACTERS = 1_000
MOST_NESTING = 20
MOST_SYMBOLS = 8
_TOO_DEEP = f"A formula can be nested {MOST_NESTING} deep."

_OPERATORS: dict[type[ast.AST], str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.And: "and", ast.Or: "or",
    ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!=",
}  # fmt: skip
# As word processors and other languages write them.
_RESPELLED = {
    "\u201c": '"', "\u201d": '"', "\u2018": '"', "\u2019": '"', "'": '"', "\u2212": "-",
    "\u2013": "-", "\u00d7": "*", "\u2264": "<=", "\u2265": ">=", "\u2260": "!=", "&&": " and ", "||": " or ",
}  # fmt: skip
_HINTS = {
    "%": "Write a per cent as a plain number: roc(1) > 5.",
    "&": 'Write "and".',
    "|": 'Write "or".',
    "!": 'Write "not".',
    "$": "Write a price as a plain number.",
}
_TOKEN = re.compile(r"&&|\|\||!=|.", re.DOTALL)
_KEYWORDS = {"length": "period", "len": "period", "n": "period", "mult": "width", "src": "source"}
_NO_NAMES: Mapping[str, str] = {}


class BadFormula(Refused):
    """`start` and `end` are the characters at fault, counted from 0."""

    def __init__(self, reason: str, text: str, start: int, end: int) -> None:
        self.reason, self.start, self.end = reason, min(start, len(text)), min(max(end, start + 1), len(text))
        place = text[self.start : self.end].strip()[:40]
        super().__init__(f"{reason} (At character {self.start + 1}{f': {place}' if place else ', the end'}.)")


def parse(text: str, own_names: Mapping[str, str] = _NO_NAMES) -> Node:
    """The user's own names are replaced by their formulas, so the tree stands by itself."""
    if len(text) > MOST_CHARACTERS:
        raise BadFormula(
            f"A formula has at most {MOST_CHARACTERS:,} characters.", text, MOST_CHARACTERS, len(text)
        )
    tree = _Reader(text, own_names).read()
    if len(text_of(tree)) > MOST_CHARACTERS or _depth(tree) > MOST_NESTING:
        reason = (
            "Written out in full, "
            f"a formula has at most {MOST_CHARACTERS:,} characters and {MOST_NESTING} levels."
        )
        raise BadFormula(reason, text, 0, len(text))
    if len(other_symbols(tree)) > MOST_SYMBOLS:
        raise BadFormula(f"A formula can name at most {MOST_SYMBOLS} other symbols.", text, 0, len(text))
    return tree


@lru_cache(maxsize=2_048)
def tree_of(formula: str) -> Node:
    """For a formula that has been stored, and so has none of the user's names."""
    return parse(formula)


def parse_condition(text: str, own_names: Mapping[str, str] = _NO_NAMES) -> Node:
    tree = parse(text, own_names)
    if not is_condition(tree):
        reason = (
            f"This needs a condition, and {text_of(tree)[:60]} is a number. Compare it with something, "
            "as in > 0."
        )
        raise BadFormula(reason, text, 0, len(text))
    return tree


def is_condition(node: Node) -> bool:
    match node:
        case Name(name):
            return name in CANDLES or (name in NAMED and is_condition(tree_of(NAMED[name].formula)))
        case Apply(name, arguments):
            return is_condition(arguments[1]) if name in ON_OTHER_BARS else FUNCTIONS[name].gives_condition
        case Ago(of):
            return is_condition(of)
    return level_of(node) <= COMPARISON


def expanded(node: Node, *, in_a_list: bool = False) -> Node:
    """A named formula as what it stands for. Anything else as it is."""
    if not (isinstance(node, Name) and node.name in NAMED):
        return node
    named = NAMED[node.name]
    return tree_of(
        f"{named.formula} and {named.in_a_list}" if in_a_list and named.in_a_list else named.formula
    )


def other_symbols(tree: Node) -> list[str]:
    calls = (node for node in walk(tree) if isinstance(node, Apply) and node.name == "of")
    return list(dict.fromkeys(cast(Text, call.arguments[0]).value for call in calls))


def needs_a_list(tree: Node) -> bool:
    return any(
        node == Name("rs_rank") or (isinstance(node, Apply) and node.name == "rank") for node in walk(tree)
    )


def ranks_in_a_list(tree: Node) -> bool:
    """Whether, on a list, each symbol's value depends on the others."""
    return any(needs_a_list(expanded(node, in_a_list=True)) for node in walk(tree))


def is_built_in_name(name: str) -> bool:
    return name in COLUMNS or name in FUNCTIONS or name in ALIASES or name in NAMED or name in CANDLES


def _depth(node: Node) -> int:
    return 1 + max(map(_depth, parts(node))) if parts(node) else 0


class _Reader:
    def __init__(self, text: str, own_names: Mapping[str, str]) -> None:
        self._text, self._own = text, {name.replace(" ", "_"): formula for name, formula in own_names.items()}
        self._places: list[int] = []
        """For each character of the source, its place in the text."""
        self._source = self._plain_source()
        for name in sorted((name for name in self._own if "_" in name), key=len, reverse=True):
            self._source = re.sub(rf"\b{name.replace('_', '[ _]')}\b", name, self._source)

    def read(self) -> Node:
        if not self._source.strip():
            raise self._fault("The formula is empty. Try close > sma(200).", 0, 0)
        try:
            with warnings.catch_warnings(action="ignore"):
                body = ast.parse(self._source, mode="eval").body
        except SyntaxError as error:
            at = (error.offset or len(self._source) + 1) - 1
            raise self._fault(self._syntax_advice(at), at, at + 1) from None
        except (MemoryError, RecursionError):
            raise self._fault(_TOO_DEEP, 0, len(self._source)) from None
        return self._series(body, 0)

    def _plain_source(self) -> str:
        """In lower case and on one line. Refuses stray characters and brackets that do not match."""
        source, opened_at, quote = "", list[int](), None
        for token in _TOKEN.finditer(self._text):
            plain = " " if token[0].isspace() else _RESPELLED.get(token[0], token[0]).lower()
            allowed = r'[a-z0-9 ^=&:/._$"-]' if quote is not None else r'[a-z0-9 _.,()\[\]+*/<>="-]+|!='
            is_known = token[0].isascii() or token[0].isspace() or token[0] in _RESPELLED
            if not (is_known and re.fullmatch(allowed, plain)):
                reason = f"That has no meaning in a formula. {_HINTS.get(plain, '')}".strip()
                raise BadFormula(reason, self._text, *token.span())
            if plain == '"':
                quote = token.start() if quote is None else None
            elif plain in "([":
                opened_at.append(token.start())
            elif plain in ")]" and not (opened_at and self._text[opened_at.pop()] + plain in ("()", "[]")):
                raise BadFormula("This bracket closes nothing.", self._text, *token.span())
            if len(opened_at) > MOST_NESTING:
                raise BadFormula(_TOO_DEEP, self._text, *token.span())
            if source or plain != " ":
                source += plain
                self._places += [token.start()] * len(plain)
        if quote is not None or opened_at:
            at, what = (opened_at[-1], "bracket") if quote is None else (quote, "quotation mark")
            raise BadFormula(f"This {what} is never closed.", self._text, at, at + 1)
        return source

    def _syntax_advice(self, at: int) -> str:
        if re.search(r"(?<![<>=!])=(?!=)", self._source[max(at - 1, 0) : at + 2]):
            return 'Write "==" to compare, and ">=" or "<=" in that order.'
        if at >= len(self._source.rstrip()):
            return "The formula stops too soon."
        return 'I cannot read the formula here. Is an operator, a comma or an "and" missing?'

    def _fault(self, reason: str, start: int, end: int) -> BadFormula:
        places = [*self._places, len(self._text)]
        last = len(places) - 1
        return BadFormula(
            reason, self._text, places[min(start, last)], places[min(max(end - 1, 0), last)] + 1
        )

    def _fault_at(self, node: ast.expr | ast.keyword, reason: str) -> BadFormula:
        return self._fault(reason, node.col_offset, node.end_col_offset or node.col_offset)

    def _series(self, node: ast.expr, depth: int) -> Node:
        if isinstance(tree := self._node(node, depth), Text):
            raise self._fault_at(
                node,
                f'Text is no value. For another symbol\'s price, write of("{tree.value.upper()}", close).',
            )
        return tree

    def _condition(self, node: ast.expr, depth: int) -> Node:
        if not is_condition(tree := self._series(node, depth)):
            raise self._fault_at(
                node, "This is a number, where a condition is needed. Compare it with something."
            )
        return tree

    def _node(self, node: ast.expr, depth: int) -> Node:
        if depth > MOST_NESTING:
            raise self._fault_at(node, _TOO_DEEP)
        deeper = depth + 1
        match node:
            case ast.Constant(str(text)):
                return Text(text)
            case ast.Constant(int(number) | float(number)) if abs(number) < 1e100:
                return Number(float(number))
            case ast.UnaryOp(ast.Not(), operand):
                return Unary("not", self._condition(operand, deeper))
            case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, operand):
                inner = self._series(operand, deeper)
                if isinstance(sign, ast.UAdd):
                    return inner
                return Number(0 - inner.value) if isinstance(inner, Number) else Unary("-", inner)
            case ast.BinOp():
                return self._arithmetic(node, deeper)
            case ast.BoolOp(operator, values):
                first, *rest = (self._condition(value, deeper) for value in values)
                return chain(first, _OPERATORS[type(operator)], *rest)
            case ast.Compare(left, operators, rest) if all(type(each) in _OPERATORS for each in operators):
                operands = tuple(self._series(each, deeper) for each in (left, *rest))
                return Chain(operands, tuple(_OPERATORS[type(each)] for each in operators))
            case ast.Subscript(of, index):
                bars = None if isinstance(index, ast.Slice | ast.Tuple) else self._node(index, deeper)
                if not (
                    isinstance(bars, Number) and bars.value.is_integer() and 0 <= bars.value <= MOST_BARS
                ):
                    reason = (
                        f"x[n] is x, n bars ago. n must be a whole number from 0 to {MOST_BARS:,}: "
                        "no bar sees a later one."
                    )
                    raise self._fault_at(index, reason)
                return Ago(self._series(of, deeper), int(bars.value))
            case ast.Attribute(of, line) if not _is_prefix(of):
                return self._line(node, self._series(of, depth), line)
            case ast.Name(name) | ast.Attribute(_, name):
                return self._name(node, name, None, deeper)
            case ast.Call(ast.Name(name)):
                return self._name(node.func, name, node, deeper)
            case ast.Call(ast.Attribute(prefix, name)) if _is_prefix(prefix):
                return self._name(node.func, name, node, deeper)
            case ast.Tuple():
                raise self._fault_at(node, 'Join conditions with "and", and write numbers without commas.')
        raise self._fault_at(node, "That is not part of the formula language.")

    def _arithmetic(self, node: ast.expr, depth: int) -> Node:
        """A long sum is a deep tree to Python, so its left edge is walked in a loop."""
        steps = []
        while isinstance(node, ast.BinOp):
            if type(node.op) not in _OPERATORS:
                raise self._fault_at(node, "The operators are + - * and /.")
            steps.append((_OPERATORS[type(node.op)], node.right))
            node = node.left
        tree = self._series(node, depth)
        for operator, right in reversed(steps):
            tree = chain(tree, operator, self._series(right, depth))
        return tree

    def _line(self, node: ast.expr, of: Node, line: str) -> Node:
        if isinstance(of, Ago):
            return Ago(self._line(node, of.of, line), of.bars)
        lines = formula_lines(FUNCTIONS[of.name]) if isinstance(of, Apply) and not of.line else []
        if not isinstance(of, Apply) or line not in lines:
            has = f"Its lines are {listed(lines)}." if lines[1:] else "It has only one."
            raise self._fault_at(node, f"There is no line called {line} here. {has}")
        return Apply(of.name, of.arguments, None if line == lines[0] else line)

    def _name(self, node: ast.expr, name: str, call: ast.Call | None, depth: int) -> Node:
        if name in self._own or name in COLUMNS or name in NAMED or name in CANDLES:
            if call and (call.args or call.keywords):
                raise self._fault_at(call, f"{name} takes no arguments. For an earlier bar, write {name}[1].")
            return tree_of(self._own[name]) if name in self._own else Name(name)
        if function := FUNCTIONS.get(ALIASES.get(name, name)):
            return self._apply(call or node, function, depth)
        known = [*self._own, *COLUMNS, *FUNCTIONS, *NAMED, *CANDLES]
        stem, digits = name.rstrip("0123456789_"), name[len(name.rstrip("0123456789")) :]
        if name in ("price", "last"):
            near = ["close"]
        elif digits and stem in FUNCTIONS:
            near = [f"{stem}({digits})"]
        else:
            near = difflib.get_close_matches(name[:40], known, 1)
        raise self._fault_at(
            node, f"There is nothing called {name[:40]}." + "".join(f" Did you mean {each}?" for each in near)
        )

    def _apply(self, node: ast.expr, function: Function, depth: int) -> Node:
        given, usage = self._arguments(node, function), f"Write {signature(function)}."
        arguments: list[Node] = []
        for name, default in function.inputs.items():
            if name not in given and default is None:
                raise self._fault_at(node, f"{function.name} needs more arguments. {usage}")
            arguments.append(
                self._input(function, name, given[name], depth) if name in given else Name(str(default))
            )
        settings = {name: parameter.default for name, parameter in function.settings.items()}
        for name in settings.keys() & given.keys():
            value = self._node(given[name], depth)
            try:
                if not isinstance(value, Number | Text):
                    raise Refused(f"The {name} of {function.name} must be a plain number. {usage}")
                settings[name] = checked_setting(
                    function, name, value.value, MOST_BARS if function.inputs else MOST_PERIOD
                )
            except Refused as refusal:
                raise self._fault_at(given[name], str(refusal)) from None
        try:
            check_together(function, settings)
        except Refused as refusal:
            raise self._fault_at(node, str(refusal)) from None
        if settings.get("period") == 0 and (function.name in NEED_LENGTH or not given):
            raise self._fault_at(node, f"{function.name} needs a number of bars. {usage}")
        return Apply(function.name, (*arguments, *map(setting_node, settings.values())))

    def _arguments(self, node: ast.expr, function: Function) -> dict[str, ast.expr]:
        """By name. The source may be left out, in which case the first argument is a setting."""
        if not isinstance(node, ast.Call):
            return {}
        names = [*function.inputs, *function.settings]
        first = node.args[0] if node.args else None
        first = first.operand if isinstance(first, ast.UnaryOp) else first
        if "source" in names and isinstance(first, ast.Constant):
            names.remove("source")
        if len(node.args) > len(names):
            raise self._fault_at(
                node.args[len(names)], f"That is one argument too many. Write {signature(function)}."
            )
        given = dict(zip(names, node.args, strict=False))
        for keyword in node.keywords:
            name = _KEYWORDS.get(keyword.arg or "", keyword.arg or "")
            if name in given or name not in (*function.inputs, *function.settings):
                raise self._fault_at(
                    keyword, f"{function.name} cannot take that here. Write {signature(function)}."
                )
            given[name] = keyword.value
        return given

    def _input(self, function: Function, name: str, node: ast.expr, depth: int) -> Node:
        if name not in TEXT_INPUTS:
            tree = self._condition(node, depth) if function.takes_condition else self._series(node, depth)
            if name == "source" and isinstance(tree, Number):
                raise self._fault_at(
                    node, f"This must be a series, such as close. Write {signature(function)}."
                )
            if function.name in ON_OTHER_BARS and needs_a_list(tree):
                raise self._fault_at(
                    node, f"A rank cannot be taken inside {function.name}(). Put the rank outside it."
                )
            return tree
        if not (isinstance(node, ast.Constant) and isinstance(node.value, str) and node.value.strip()):
            raise self._fault_at(node, f"The {name} goes in quotation marks. Write {signature(function)}.")
        text = node.value.strip()
        try:
            if name == "interval":
                Interval(text)
        except Refused as refusal:
            raise self._fault_at(node, str(refusal)) from None
        return Text(text.upper() if name == "symbol" else text)


def _is_prefix(node: ast.expr) -> bool:
    return isinstance(node, ast.Name) and node.id in ("ta", "math")
