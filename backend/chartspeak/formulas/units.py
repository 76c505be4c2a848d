"""What a formula's value is measured in, which decides its pane and how it is written."""

from typing import Literal

from chartspeak.formulas.definition import IndicatorRow
from chartspeak.formulas.functions import COLUMNS, FUNCTIONS, ON_OTHER_BARS
from chartspeak.formulas.parse import expanded
from chartspeak.formulas.tree import PRODUCT, SUM, Ago, Apply, Chain, Name, Node, Number, Unary

Measure = Literal["price", "distance", "volume", "percent", "plain"]

_KEEP_THEIR_INPUT = ("highest", "lowest", "min", "max", "abs")
_DIFFERENCES = ("change", "momentum", "stdev", "macd")


def unit_of(node: Node) -> Measure:
    """A `price` lies on the price axis. A `distance` is the difference of two."""
    match expanded(node):
        case Name("volume"):
            return "volume"
        case Name(name):
            return "price" if name in COLUMNS and name not in ("weekday", "month", "year") else "plain"
        case Ago(of) | Unary("-", of):
            return unit_of(of)
        case Apply() as call:
            return _of_call(call)
        case Chain() as sums if sums.level == SUM:
            return _of_sum(sums)
        case Chain() as products if products.level == PRODUCT:
            return _of_product(products)
    return "plain"


def percent_change(node: Node) -> tuple[Node, Node] | None:
    """The a and b of 100 * (a / b - 1)."""
    match node:
        case Chain((Number(100), inner), ("*",)) | Chain((inner, Number(100)), ("*",)):
            return fraction_change(inner)
    return None


def fraction_change(node: Node) -> tuple[Node, Node] | None:
    match node:
        case Chain((Chain((a, b), ("/",)), Number(1)), ("-",)):
            return a, b
    return None


def _of_call(call: Apply) -> Measure:
    function = FUNCTIONS[call.name]
    if call.name in ("line", "swing_low", "swing_high"):
        return "price"
    if call.name in ("roc", "bandwidth"):
        return "percent"
    if call.name in ON_OTHER_BARS:
        unit = unit_of(call.arguments[1])
        return "distance" if call.name == "of" and unit == "price" else unit
    inner = unit_of(call.arguments[0]) if function.inputs else "price"
    if call.name in _KEEP_THEIR_INPUT:
        return max(map(unit_of, call.arguments), key=lambda unit: unit != "plain")
    if call.name in _DIFFERENCES or call.name == "sum":
        return "distance" if inner == "price" else inner
    if not isinstance(function, IndicatorRow) or function.unit == "points" or call.line == "trend":
        return "plain"
    return inner if function.pane == "price" else "volume" if function.unit == "volume" else "distance"


def _of_sum(node: Chain) -> Measure:
    units = list(map(unit_of, node.operands))
    signs = (1 if operator == "+" else -1 for operator in ("+", *node.operators))
    prices = sum(sign for sign, unit in zip(signs, units, strict=True) if unit == "price")
    if "price" in units:
        return "price" if prices == 1 else "distance"
    return max(units, key=lambda unit: unit != "plain")


def _of_product(node: Chain) -> Measure:
    if percent_change(node):
        return "percent"
    match node:
        case Chain((Chain(terms, operators) as total, Number(count)), ("/",)):
            if set(operators) == {"+"} and count == len(terms):  # a mean
                return "price" if all(unit_of(term) == "price" for term in terms) else _of_sum(total)
    factors = list(zip(("*", *node.operators), node.operands, strict=True))
    measured = [(operator, unit_of(each)) for operator, each in factors if unit_of(each) != "plain"]
    if len(measured) != 1 or measured[0][0] == "/":
        is_a_ratio = len(measured) == 2 and measured[1][0] == "/"
        return "percent" if is_a_ratio and Number(100) in node.operands else "plain"
    near_one = all(
        isinstance(each, Number) and 0.3 <= each.value <= 3 for _, each in factors if unit_of(each) == "plain"
    )
    return "distance" if measured[0][1] == "price" and not near_one else measured[0][1]
