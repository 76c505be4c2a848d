"""A formula in plain words, and its values as a reply writes them."""

import calendar
import itertools
import re
from functools import partial
from typing import assert_never, cast

from chartspeak.core.interval import DAILY, Interval
from chartspeak.core.words import counted, figure, listed, money
from chartspeak.formulas.charted import call_title
from chartspeak.formulas.definition import IndicatorRow
from chartspeak.formulas.indicators import INDICATORS
from chartspeak.formulas.named import CANDLES, NAMED
from chartspeak.formulas.parse import is_condition
from chartspeak.formulas.tree import (
    AND,
    COMPARISON,
    PRODUCT,
    Ago,
    Apply,
    Chain,
    Name,
    Node,
    Number,
    Text,
    Unary,
)
from chartspeak.formulas.units import fraction_change, percent_change, unit_of

_RELATIONS = {
    ">": "above",
    "<": "below",
    ">=": "at or above",
    "<=": "at or below",
    "==": "equal to",
    "!=": "not equal to",
}
_FLIPPED = {">": "<", "<": ">", ">=": "<=", "<=": ">=", "==": "==", "!=": "!="}
_ARITHMETIC = {"+": "plus", "-": "minus", "*": "times", "/": "divided by"}
_COLUMNS = {"volume": "volume", "hl2": "the midpoint", "hlc3": "the typical price", "ohlc4": "the mean price"}
_CROSSES = {"crossover": "crosses above", "crossunder": "crosses below", "cross": "crosses"}
_WEEKDAYS = dict(enumerate(calendar.day_name, 1))


def value_text(node: Node, value: float, decimals: int) -> str:
    """`decimals` is what the symbol's prices deserve."""
    match unit_of(node):
        case "price":
            return money(value, decimals)
        case "percent":
            return f"{value:,.2f}%"
        case "plain" if value.is_integer() and abs(value) < 1e6:
            return f"{value:,.0f}".replace(",", "" if node == Name("year") else ",")
    return figure(value)


def described_formula(node: Node, interval: Interval) -> str:
    """A clause for a condition, such as "the close is above the 200-day average", and a noun for a number."""
    return _Words(interval).of(node)


class _Words:
    def __init__(self, interval: Interval) -> None:
        self._interval = interval
        self._bar = interval.unit_name if interval.size == 1 and not interval.intraday else "bar"

    def of(self, node: Node) -> str:
        match node:
            case Number(value):
                return f"{value:,.10g}" if abs(value) < 1e6 else figure(value).replace(".00", "")
            case Text(value):
                return value
            case Name(name) if name in NAMED:
                words = NAMED[name].words.replace("-bar", f"-{self._bar}").replace(" bars", f" {self._bar}s")
                return f"it {words}" if is_condition(node) else words
            case Name(name) if name in CANDLES:
                return f"it shows the {name.replace('_', ' ')} pattern"
            case Name(name):
                return _COLUMNS.get(name, f"the {name}")
            case Ago(of, bars):
                return self._ago(of, bars)
            case Unary("not", of):
                return f"it is not so that {self._bracketed(of, AND)}"
            case Unary(_, of):
                return f"minus {self._bracketed(of, PRODUCT)}"
            case Chain(operands, operators) if node.level <= AND:
                return listed([self._bracketed(each, AND) for each in operands], operators[0])
            case Chain() if node.level == COMPARISON:
                return self._comparison(node)
            case Chain():
                return self._arithmetic(node)
            case Apply():
                return self._call(node)
            case _:
                assert_never(node)

    def _bracketed(self, node: Node, level: int) -> str:
        loose = isinstance(node, Chain) and node.level <= level and not percent_change(node)
        return f"({self.of(node)})" if loose else self.of(node)

    def _bars(self, count: Node | int) -> str:
        if isinstance(count, Text):
            duration = Interval(count.value)
            if duration.unit == "mo" and duration.size > 12 and not duration.size % 12:
                return counted(duration.size // 12, "year")
            return "52 weeks" if duration == "12mo" else counted(duration.size, duration.unit_name)
        return counted(int(count.value if isinstance(count, Number) else cast(int, count)), self._bar)

    def _sized(self, count: Node) -> str:
        """200-day, 52-week."""
        year_of_days = count == Number(252) and self._interval == DAILY
        return "52-week" if year_of_days else self._bars(count).removesuffix("s").replace(" ", "-")

    def _ago(self, of: Node, bars: int) -> str:
        words = self._bracketed(of, PRODUCT)
        if bars == 1 and not is_condition(of) and words.startswith("the "):
            return f"the previous {words.removeprefix('the ')}"
        return f"{words} {self._bars(bars)} earlier" if bars else words

    def _comparison(self, node: Chain) -> str:
        match node.operands, node.operators:
            case (Name("low"), line, Name("high")), ("<=", "<="):
                return f"the price touches {self.of(line)}"
            case (Number() as low, middle, Number() as high), ("<" | "<=", "<" | "<="):
                return f"{self.of(middle)} is between {self.of(low)} and {self.of(high)}"
            case (Apply("count", (held, bars)), Number(0)), (">",):
                return f"{self._bracketed(held, AND)} at some time in the last {self._bars(bars)}"
            case (Apply("streak", (held,)), Number(count)), (">=",) if count.is_integer():
                return f"{self._bracketed(held, AND)} for {self._bars(int(count))} in a row"
            case (Apply("abs", (inner,)), Number(share)), ("<=" | "<",) if pair := fraction_change(inner):
                return f"{self.of(pair[0])} is within {share * 100:g}% of {self.of(pair[1])}"
            case (Name("weekday"), Number(day)), ("==",) if day in _WEEKDAYS:
                return f"it is a {_WEEKDAYS[int(day)]}"
        pairs = zip(itertools.pairwise(node.operands), node.operators, strict=True)
        return listed([self._relation(a, operator, b) for (a, b), operator in pairs])

    def _relation(self, a: Node, operator: str, b: Node) -> str:
        if isinstance(a, Number) and not isinstance(b, Number):
            return self._relation(b, _FLIPPED[operator], a)
        sign = "%" if isinstance(b, Number) and unit_of(a) == "percent" else ""
        left, right = (self._bracketed(side, COMPARISON) for side in (a, b))
        return f"{left} is {_RELATIONS[operator]} {right}{sign}"

    def _arithmetic(self, node: Chain) -> str:
        match percent_change(node), node:
            case (Name("close"), Apply("previous", (Text(period), Name("close")))), _:
                return f"the change {_this(Interval(period))}"
            case (Name("close"), b), _:
                return f"the distance from {self.of(b)}"
            case (a, b), _:
                return f"the distance of {self.of(a)} from {self.of(b)}"
            case _, Chain((Number(factor), of), ("*",)) if (
                0.5 <= factor < 1.5 and factor != 1 and unit_of(of) == "price"
            ):
                side = "over" if factor > 1 else "under"
                return f"{abs(factor - 1) * 100:.6g}% {side} {self._bracketed(of, PRODUCT)}"
        first, *rest = (self._bracketed(each, node.level) for each in node.operands)
        steps = (f"{_ARITHMETIC[each]} {words}" for each, words in zip(node.operators, rest, strict=True))
        return " ".join([first, *steps])

    def _call(self, node: Apply) -> str:
        inner = partial(self._bracketed, level=PRODUCT)
        match node.name, node.arguments:
            case name, (a, b) if name in _CROSSES:
                return f"{self.of(a)} {_CROSSES[name]} {self.of(b)}"
            case "highest" | "lowest" as name, (source, bars):
                usual = source == Name("high" if name == "highest" else "low")
                span = "all-time" if bars == Number(0) else self._sized(bars)
                return f"the {span} {name.removesuffix('est')}{'' if usual else f' of {inner(source)}'}"
            case "sma" | "ema" as name, (source, bars):
                kind = f"the {self._sized(bars)} {'average' if name == 'sma' else 'EMA'}"
                if source == Name("close"):
                    return kind
                return f"{kind} {'' if source == Name('volume') else 'of '}{inner(source)}"
            case "roc" | "change" as name, (source, bars):
                what = "" if source == Name("close") else f" in {inner(source)}"
                unit = ", in price" if name == "change" and not what else ""
                # Over years, a count of bars drifts from the calendar's by days.
                is_long = isinstance(bars, Text) and Interval(bars.value).seconds > Interval("1y").seconds
                counting = "' worth of bars" if is_long else ""
                return f"the change{what} over {self._bars(bars)}{counting}{unit}"
            case "sum", (source, bars):
                return f"the sum of {inner(source)} over {self._bars(bars)}"
            case "count", (held, bars):
                return f"the number of the last {self._bars(bars)} on which {self._bracketed(held, AND)}"
            case "streak", (held,):
                return f"the number of {self._bar}s in a row on which {self._bracketed(held, AND)}"
            case "barssince", (held,):
                return f"the number of {self._bar}s since {self._bracketed(held, AND)}"
            case "correlation", (a, b, bars):
                return f"the {self._sized(bars)} correlation of {inner(a)} and {inner(b)}"
            case "min" | "max" as name, (a, b):
                return f"the {'lower' if name == 'min' else 'higher'} of {inner(a)} and {inner(b)}"
            case "abs" | "rank" as name, (of,):
                return f"the {'size' if name == 'abs' else 'rank'} of {inner(of)}"
            case "swing_low" | "swing_high" as name, _:
                return f"the last {name.replace('_', ' ')}"
            case "line", (Text(drawing),):
                name, _, part = drawing.partition(".")
                return f"the {part} line of {name}" if part else f"the line {name}"
            case "of", (Text(symbol), of):
                if is_condition(of):
                    return f"for {symbol}, {self._bracketed(of, AND)}"
                return f"{symbol}'s {inner(of).removeprefix('the ')}"
            case "on", (Text(interval), of):
                return f"{_Words(Interval(interval))._bracketed(of, AND)} on {Interval(interval).bars_name}"
            case "previous", (Text(interval), of):
                words = _Words(Interval(interval))._bracketed(of, PRODUCT)
                return f"the previous {_period_name(Interval(interval))}'s {words.removeprefix('the ')}"
        return self._indicator(INDICATORS[node.name], node)

    def _indicator(self, row: IndicatorRow, node: Apply) -> str:
        inputs, settings = node.arguments[: len(row.inputs)], node.arguments[len(row.inputs) :]
        values = [cast(Number | Text, each).value for each in settings]
        usual = len(values) > 1 and values == [each.default for each in row.settings.values()]
        title = call_title(row, [] if usual else values)
        if inputs and inputs[0] != Name(str(row.inputs["source"])):
            title += f" of {self._bracketed(inputs[0], PRODUCT)}"
        line = node.line or next(iter(row.lines))
        if line in ("upper", "lower", "middle"):
            return f"the {line} {title.removesuffix(' bands')} band"
        if line in ("value", row.name) or (node.line is None and row.pane == "own"):
            return title
        return f"the {title} {row.lines[line].words or line}"


def _period_name(interval: Interval) -> str:
    named = {"12mo": "year", "3mo": "quarter"}.get(interval)
    return named or (interval.unit_name if interval.size == 1 else interval.bars_name.removesuffix("s"))


def _this(interval: Interval) -> str:
    return "today" if interval == DAILY else f"this {_period_name(interval)}"


def about(subject: str, words: str) -> str:
    """Says whose: "NVDA is oversold", "NVDA's close is above 200"."""
    if words.startswith("it ") and not words.startswith(("it is not so", "it is a ")):
        return f"{subject} {words.removeprefix('it ')}"
    if re.match(r"\(|it |for |minus |[-\d]|\S+'s ", words):
        return f"for {subject}, {words}"
    return f"{subject}'s {words.removeprefix('the ')}"
