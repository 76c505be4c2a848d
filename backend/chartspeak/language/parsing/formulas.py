"""The makers of formulas: filling in a rule's template, and turning an indicator's words into a call."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, Literal

from chartspeak.core.errors import Refused
from chartspeak.formulas import tree
from chartspeak.formulas.charted import row_of, settings_in_order
from chartspeak.formulas.functions import FUNCTIONS
from chartspeak.formulas.indicators import INDICATORS
from chartspeak.formulas.parse import tree_of
from chartspeak.formulas.printing import text_of
from chartspeak.formulas.terms import comparisons, sides
from chartspeak.formulas.tree import Node
from chartspeak.formulas.units import unit_of
from chartspeak.language.values import AVERAGES, Dates, Duration, Formula, Indicators
from chartspeak.language.words.numbers import Number
from chartspeak.language.words.symbols import Mention
from chartspeak.workspace.state import ChartState

SUBJECT = "$"
"""Stands for the first side of a relation, such as "above 70", until that side is known."""
UNITS = {"minute": "m", "hour": "h", "day": "d", "week": "wk", "month": "mo", "year": "y"}
_UNDER_THE_RANGE = re.compile(r"((?:<=?|crossunder\(\(\w+\),) opening_range\(\d*\))(?!\.)")
_APART = ({"price", "plain"}, {"price", "percent"}, {"price", "volume"}, {"volume", "percent"})


def filled(fields: dict[str, Any]) -> Formula | Literal[False]:
    """With no template, it is the one formula that it read.

    `on` and `of` put the whole on other bars or another symbol.
    """
    parts = [value for value in fields.values() if isinstance(value, Formula)]
    written = {name: _written(value) for name, value in fields.items()}
    lines = {each for each in (fields.get("lines"), *(part.lines for part in parts)) if each}
    if None in written.values() or len(lines) > 1 or written.get("x", 0) == written.get("y", 1):
        return False
    if percent := fields.get("percent"):
        written |= {
            name: f"{start + sign * percent.value / 100:.12g}"
            for name, start, sign in (("part", 0, 1), ("more", 1, 1), ("less", 1, -1))
        }
    text = fields["text"].format_map(written) if "text" in fields else next(part.text for part in parts)
    for elsewhere in written.keys() & {"on", "of"}:
        text = f'{elsewhere}("{str(written[elsewhere]).strip(chr(34))}", {text})'
    flags = {
        flag: flag in fields or any(getattr(part, flag) for part in parts)
        for flag in ("daily", "closing", "crossing", "reaching", "kindless", "dated", "in_percent", "own")
    }
    lengths = [value.unit for value in fields.values() if isinstance(value, Duration) and not value.role]
    flags["daily"] |= not {"bar", "minute", "hour"}.issuperset(lengths)
    numbers = [
        value if isinstance(value, Number) else getattr(value, "number", None) for value in fields.values()
    ]
    return Formula(
        text,
        number=next(filter(None, reversed(numbers)), None),
        lines=lines.pop() if lines else None,
        **flags,
    )


def compared(fields: dict[str, Any]) -> Formula | Literal[False]:
    """A relation with its first side put in. An RSI is not above a price, nor above 400."""
    if not (made := filled({**fields, "text": "{relation}"})):
        return False
    subject, text = fields["a"].text if "a" in fields else "close", made.text
    if getattr(fields.get("a"), "kindless", False) and "ema(" in text:
        subject = subject.replace("sma(", "ema(")
    try:
        if subject != "close":
            text = _of_another(text, subject, made)
        text = text.replace(SUBJECT, f"({subject})")
        text = _UNDER_THE_RANGE.sub(r"\1.low", _of_one_indicator(text, subject))
        pairs = [sides(each) for each in comparisons(tree_of(text))]
    except Refused:
        return False
    if made.in_percent and unit_of(tree_of(subject)) in ("price", "volume", "distance"):
        return False
    in_money = made.number and made.number.unit and unit_of(tree_of(subject)) in ("plain", "percent")
    return (
        not in_money
        and all(_go_together(*pair) for pair in pairs if pair)
        and replace(made, text=f"({text})", own=False, kindless=False, in_percent=False)
    )


def _of_another(relation: str, subject: str, said: Formula) -> str:
    """Of anything but the price. An oscillator "hits 30" from above, and "hits 70" from below."""
    if said.kindless and isinstance(line := _inside(tree_of(subject)), tree.Apply) and line.name == "ema":
        relation = relation.replace("sma(", "ema(")
    if touched := re.search(r"low <= (.*) <= high", relation):
        return relation.replace(touched[0], f"cross($, {touched[1]})")
    if said.reaching and said.number and said.number.value < sum(_bounds(tree_of(subject))) / 2:
        return relation.replace(">=", "<=")
    return (
        re.sub(r"\b(\w+ma)\((?=\d)", r"\1($, ", relation)
        if said.own and unit_of(tree_of(subject)) != "price"
        else relation
    )


def _of_one_indicator(text: str, subject: str) -> str:
    """The signal line that a weekly MACD of 8 and 21 crosses is that MACD's own."""
    whole = tree_of(subject)
    if (
        not isinstance(main := _inside(whole), tree.Apply)
        or len(getattr(FUNCTIONS[main.name], "lines", ())) < 2
    ):
        return text

    def own(node: Node) -> Node:
        if isinstance(node, tree.Apply) and node.name == main.name and node.line != main.line:
            return tree.rewritten(whole, lambda part: replace(main, line=node.line) if part == main else part)
        return node

    changed = tree.rewritten(tree_of(text), own)
    return text if changed == tree_of(text) else text_of(changed)


def summed(fields: dict[str, Any]) -> Formula | Literal[False]:
    """A price and an RSI are not added."""
    with suppress(Refused):
        units = {
            unit_of(side) for name in "xy" if not isinstance(side := tree_of(fields[name].text), tree.Number)
        }
        return units not in _APART and filled(fields)
    return False


def gain_over(dates: Dates) -> Formula | Literal[False]:
    """The change in per cent, for those periods that a formula can tell from any bar."""
    length = dates.length and _written(dates.length)
    if not dates.length or not length:
        return False
    if minutes := dates.length.count * {"minute": 1, "hour": 60}.get(dates.length.unit, 0):
        size = 5 if minutes > 60 and not minutes % 5 else 1
        return Formula(f'on("{size}m", roc({minutes / size:g}))')
    if length == '"1d"' and dates.counted != "past":  # From the last close, whatever the bars in use.
        return Formula(f"""on("1d", roc(1){"[1]" * (dates.counted == "last")})""", daily=True)
    if dates.counted == "past":
        return Formula(f"roc({length})", daily=dates.length.unit != "bar")
    ends = ("close", f"previous({length}, close)", f"previous({length}, close[1])")[dates.counted == "last" :]
    return Formula(f"(100 * ({ends[0]} / {ends[1]} - 1))", daily=True)


def calls_of(said: Indicators, chart: ChartState) -> Formula | Literal[False]:
    """ "The 50 and 200 day", as the arguments of min or max."""
    calls = [
        call.text for period in said.periods if (call := call_of(replace(said, periods=(period,)), chart))
    ]
    return len(calls) == len(said.periods) > 1 and Formula(", ".join(calls))


def call_of(said: Indicators | Literal[False], chart: ChartState) -> Formula | Literal[False]:
    """With no length it is the one on the chart, else the usual one.

    "The 20" is an EMA if that is what is drawn.
    """
    if (
        not said
        or said.color
        or said.count
        or said.anchor
        or said.partial
        or said.which not in (None, "this")
    ):
        return False
    if said.name == "BANDS":
        drawn = {
            each.indicator
            for each in chart.indicators
            if "upper" in getattr(INDICATORS.get(each.indicator.lower()), "lines", ())
        }
        said = replace(said, name=drawn.pop() if len(drawn) == 1 else "BOLLINGER")
    names = (said.name,) if said.name else AVERAGES
    shown = [
        each
        for each in chart.indicators
        if each.indicator in names and said.periods[:1] in ((), (each.period,))
    ]
    row = row_of(said.name or (shown[0].indicator if len(shown) == 1 and not said.unit else "SMA"))
    if said.is_average and len(said.periods or shown) != 1:
        return False
    settings: Sequence[object] = [*said.periods, *([said.width] if said.width and said.periods else [])]
    bars = Duration(1, said.unit) if said.unit else None
    if bars and "of" in row.settings:  # Daily pivots are those of a day, on any bars.
        settings, bars = [f"1{UNITS[bars.unit]}"], None
    if not settings and len(shown) == 1 and not said.source:
        settings, own = settings_in_order(shown[0]), shown[0].interval
        bars = bars or (Duration(own.size, own.unit_name) if own else None)
    arguments = [
        *([said.source.text] if said.source else []),
        *map(json.dumps, settings),
        *([f"width={said.width}"] if said.width and not said.periods else []),
    ]
    text = f"{row.name}({', '.join(arguments)}){f'.{said.line}' if said.line else ''}"
    try:
        tree_of(text)
    except Refused:
        return False
    return Formula(f"on({_written(bars)}, {text})" if bars else text, kindless=not (said.name or said.unit))


def is_bare_indicator(formula: Formula) -> bool:
    """Whether it is no more than an indicator, a price or a number, of some symbol on some bars."""
    with suppress(Refused):
        node = _inside(tree_of(formula.text))
        return (
            is_indicator(node)
            or (isinstance(node, tree.Name) and node.name in ("open", "high", "low", "close", "volume"))
            or isinstance(node, tree.Number)
        )
    return True


def is_indicator(node: Node) -> bool:
    """Whether a chart has it by name."""
    if not isinstance(node, tree.Apply) or node.name not in INDICATORS:
        return False
    return all(
        given == tree.Name(str(usual))
        for given, usual in zip(node.arguments, INDICATORS[node.name].inputs.values(), strict=False)
    )


def _go_together(a: Node, b: Node) -> bool:
    if isinstance(a, tree.Number) or not isinstance(b, tree.Number):
        return isinstance(a, tree.Number) != isinstance(b, tree.Number) or (
            a != b and {unit_of(a), unit_of(b)} not in _APART
        )
    low, high = _bounds(a)
    return low <= b.value <= high


def _bounds(node: Node) -> tuple[float, float]:
    node = _inside(node)
    return (isinstance(node, tree.Apply) and getattr(FUNCTIONS[node.name], "bounds", None)) or (-1e300, 1e300)


def _inside(node: Node) -> Node:
    return _inside(node.arguments[1]) if isinstance(node, tree.Apply) and node.name in ("of", "on") else node


def _written(value: object) -> str | None:
    """None for what no formula can hold."""
    match value:
        case Formula(text):
            return text
        case Mention(symbols):
            return symbols[0] if len(symbols) == 1 else None
        case Duration(count, "bar"):
            return f"{count:g}"
        case Duration(52, "week"):
            return '"1y"'
        case Duration(count, unit):
            return (
                f'"{count:g}{UNITS[unit]}"'
                if unit in UNITS and count == int(count) and 0 < count < 10_000
                else None
            )
        case Number() | int() | float():
            size = value.value if isinstance(value, Number) else value
            return tree.number_text(float(size)) if abs(size) < 1e30 else None
    return str(value)
