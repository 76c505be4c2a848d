"""Settles a question's formulas: which symbol and which bars they are asked of, and which lines they read."""

import operator
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from chartspeak.core.errors import Refused
from chartspeak.core.interval import wanted_interval
from chartspeak.formulas.charted import configure, main_line
from chartspeak.formulas.parse import tree_of
from chartspeak.formulas.printing import text_of
from chartspeak.formulas.terms import sides
from chartspeak.formulas.tree import Ago, Apply, Chain, Name, Node, Number, Text, parts, rewritten, walk
from chartspeak.formulas.units import unit_of
from chartspeak.language.outcomes import decline, refuse
from chartspeak.language.planning import drawings, referents
from chartspeak.language.planning.draft import Draft
from chartspeak.language.values import AVERAGES, Formula, Lines
from chartspeak.workspace.drawings import EDGES, line_name
from chartspeak.workspace.indicators import Indicator

_ANY_BARS = frozenset(map(Name, ("open", "high", "low", "close")))
_JOINING = frozenset(
    {"crossover", "crossunder", "cross", "abs", "min", "max", "streak", "count", "barssince", "of", "on"}
)
"""These read no bars of their own."""


class Resolved(NamedTuple):
    trees: dict[str, Node]
    symbol: str | None
    interval: str | None
    """None for the tool's usual bars."""


def resolved(
    formulas: Mapping[str, Formula],
    draft: Draft,
    symbol: str | None,
    interval: str | None,
    usual: str | None,
    *,
    one_symbol: bool = True,
) -> Resolved:
    """A symbol or a bar length that governs the whole becomes the question's.

    `usual` is None for the chart's bars.
    """
    set_up = set(
        re.findall(r"\b(\w+)(\([\d., ]+\))", " ".join(formula.text for formula in formulas.values()))
    )
    for name, settings in (each for each in set_up if sum(other[0] == each[0] for other in set_up) == 1):
        if any("on(" in each.text for each in formulas.values()):
            break
        # In "buy when RSI(2) is under 10, and sell when RSI is over 70" there is one RSI.
        formulas = {
            key: replace(each, text=re.sub(rf"\b{name}\(\)", name + settings, each.text))
            for key, each in formulas.items()
        }
    formulas = {name: _with_its_own_level(each) for name, each in formulas.items()}
    if not one_symbol and any("line(" in each.text for each in formulas.values()):
        raise decline()
    trees = {name: _tree(formula, draft, symbol) for name, formula in formulas.items()}
    named = [place for tree in trees.values() for place in _places(tree, "of")]
    if named and None not in named and not one_symbol:
        raise decline()
    if named and one_symbol:  # In "Microsoft's 50 day minus the 200 day" both are Microsoft's.
        symbol = symbol or named[0]
    bars = {place for tree in trees.values() for place in _places(tree, "on")}
    daily = any(formula.daily for formula in formulas.values())
    if not interval:
        interval = "1d" if daily else next(iter(bars)) if len(bars) == 1 else None
    base = interval or usual or chart_bars(draft)
    here = {("on", Text(base)), ("of", Text((symbol or draft.chart.symbol) if one_symbol else ""))}

    def plain(node: Node) -> Node:
        if isinstance(node, Apply) and node.arguments and (node.name, node.arguments[0]) in here:
            return node.arguments[1]
        if (
            isinstance(node, Apply)
            and base == "1d"
            and node.name not in ("on", "of", "previous", "pivots", "anchored_vwap")
        ):
            return replace(node, arguments=tuple(map(_in_bars, node.arguments)))
        return node

    nested = any(
        inner.name == outer.name
        for tree in trees.values()
        for outer in _moves(tree)
        for inner in _moves(outer.arguments[1])
    )
    return Resolved(
        trees if nested else {name: rewritten(tree, plain) for name, tree in trees.items()}, symbol, interval
    )


def plotted(formula: Formula, interval: str | None, draft: Draft) -> str:
    """A plot is drawn on the symbol and the bars shown, so any others stay in its formula."""
    trees, _, interval = resolved({"": formula}, draft, draft.chart.symbol, interval, None)
    return text_of(
        trees[""] if interval in (None, chart_bars(draft)) else Apply("on", (Text(str(interval)), trees[""]))
    )


def chart_bars(draft: Draft) -> str:
    return wanted_interval(draft.chart.interval, draft.chart.timeframe)


def parsed(text: str) -> Node:
    try:
        return tree_of(text)
    except Refused as refusal:
        raise refuse(str(refusal)) from None


def line_of(lines: Lines, draft: Draft) -> str:
    """A drawn line, or the price of the pointer."""
    if lines.here:
        return repr(drawings.pointer_price(draft))
    item = drawings.one_of(lines, draft, draft.again_with_line())
    if (lines.part or "") not in item.parts and (lines.part or item.parts != EDGES):
        raise decline()
    return f'line("{line_name(item.id, lines.part)}")'


def _with_its_own_level(formula: Formula) -> Formula:
    """In "a rising 50 day, and closed above it", "it" is that average."""
    before, found, _ = formula.text.partition('line("d0")')
    if formula.lines != Lines(which="this") or not found or " and " not in before:
        return formula
    level = _only_level(formula.text)
    return replace(formula, text=formula.text.replace(found, f"({level})"), lines=None) if level else formula


def _only_level(formula: str) -> str | None:
    """The one average, band or the like that it reads."""
    tree = parsed(formula)
    calls = {node for node in walk(tree) if isinstance(node, Apply) and node.name not in (*_JOINING, "line")}
    levels = {node for node in calls if unit_of(node) == "price"}
    if len(levels) != 1:
        return None
    on_its_bars = [node for node in _moves(tree) if node.arguments[1] in levels]
    return text_of(on_its_bars[0] if on_its_bars else levels.pop())


def _figure_spoken_of(draft: Draft, symbol: str | None) -> str | None:
    """In "when was it last below it?", the average or the price that the last turn was about."""
    last = next(reversed(draft.earlier), None)
    if draft.calls or draft.selected or last is None:
        return None
    result = last.result or {}
    if last.name == "get_extremes" and last.arguments.get("which") in ("high", "low"):
        is_its_own = result["symbol"] == (symbol or draft.chart.symbol)
        return repr(result[last.arguments["which"]]["price"]) if is_its_own else None
    if last.name in ("get_value", "find_bars"):
        level = _only_level(result["formula"])
        return level and f'on("{result["interval"]}", {level})'
    line = referents.recent_indicator(draft)
    if last.name == "get_indicator_value":
        line = configure(
            last.arguments["indicator"], last.arguments.get("interval"), period=last.arguments.get("period")
        )
    return formula_of(line).text if line and line.indicator in AVERAGES else None


def formula_of(item: Indicator) -> Formula:
    text = text_of(main_line(item))
    return Formula(f'on("{item.interval}", {text})' if item.interval else text)


def price_steps(text: str, draft: Draft) -> dict[str, str]:
    """Just beyond a level is the last decimal shown. A count of ticks needs the true one."""
    instrument, symbol = draft.instrument(), draft.chart.symbol
    in_doubt = instrument.contract or instrument.kind in ("future", "index") or not draft.latest().price
    if symbol in draft.situation.latest:
        if "pip" in text and not instrument.pip:
            raise refuse(f"Only a currency pair has pips. Give the distance on {symbol} in points.")
        in_cents = instrument.currency == "USD" or instrument.kind == "currency"
        if re.search("[*/] tick", text) and not instrument.tick and (in_doubt or not in_cents):
            raise refuse(f"I do not know the tick of {symbol}. Give the distance in points, or the price.")
    tick = instrument.tick or Decimal(10) ** -draft.latest().decimals
    return {"tick": f"{tick:f}", "pip": f"{instrument.pip or tick:f}"}


def _on_its_line(text: str, lines: Lines, draft: Draft) -> str:
    """A rule may name an edge itself, as line("d0.upper")."""
    line = line_of(lines, draft)
    if '"d0.' in text and not line.startswith("line("):
        raise decline()
    return text.replace('line("d0.', line.removesuffix('")') + ".").replace('line("d0")', line)


def _on_edges(node: Node, bands: set[str]) -> Node:
    """Above a zone or channel is above its top, and below it is below its bottom."""
    match node:
        case Chain((Name("low"), Apply("line", (Text(name),)), Name("high")), ("<=", "<=")) if name in bands:
            return parsed(f'low <= line("{name}.upper") and high >= line("{name}.lower")')
        case Chain((subject, Apply("line", (Text(name),))), (how,)) if name in bands and how[0] in "<>":
            edge = Text(line_name(name, "upper" if how[0] == ">" else "lower"))
            return Chain((subject, Apply("line", (edge,))), (how,))
        case Apply("crossover" | "crossunder" as how, (subject, Apply("line", (Text(name),)))) if (
            name in bands
        ):
            edge = Text(line_name(name, "upper" if how == "crossover" else "lower"))
            return Apply(how, (subject, Apply("line", (edge,))))
    return node


def _tree(formula: Formula, draft: Draft, symbol: str | None) -> Node:
    text, elsewhere = formula.text, symbol not in (None, draft.chart.symbol)
    step = re.search(r"/ (tick|pip)\b", text)
    if formula.lines == Lines(which="this") and (figure := _figure_spoken_of(draft, symbol)):
        text = text.replace('line("d0")', f"({figure})")
    elif (formula.lines and elsewhere) or (step and (elsewhere or 'of("' in text)):
        raise decline()
    elif formula.lines:
        text = _on_its_line(text, formula.lines, draft)
    if 'line("now")' in text:
        return _from_the_price_now(parsed(text), draft, symbol)
    tree = parsed(text.replace(step[0], f"/ {price_steps(text, draft)[step[1]]}") if step else text)
    if formula.lines and (bands := {item.id for item in draft.drawings if item.parts == EDGES}):
        tree = rewritten(tree, lambda node: _on_edges(node, bands))
    said = formula.number
    if said and (said.others or said.unit):  # "Above two fifty" is as the market has it.
        compared = [sides(node) for node in walk(tree) if Number(said.value) in sides(node)]
        is_a_base = f"close / {text_of(Number(said.value))} -" in text_of(tree)
        if is_a_base or (compared and all("price" in map(unit_of, each) for each in compared)):
            price = Number(draft.price(said, symbol))
            return rewritten(tree, lambda node: price if node == Number(said.value) else node)
    return tree


def _from_the_price_now(tree: Node, draft: Draft, symbol: str | None) -> Node:
    """ "Falls 10% from here" is a fall to one price, which is worked out as it is said."""
    if any(_moves(tree)) or not re.search(r"(?i)\b(if|when|once|alert)\b", draft.text):
        raise decline()
    latest = draft.latest(symbol)
    sums = {"*": operator.mul, "+": operator.add, "-": operator.sub}

    def worked_out(node: Node) -> Node:
        match node:
            case Apply("line", (Text("now"),)):
                return Number(round(latest.price, latest.decimals))
            case Chain((Number(first), Number(second)), (how,)) if how in sums:
                return Number(round(sums[how](first, second), latest.decimals))
        return node

    return rewritten(tree, worked_out)


def _places(node: Node, move: str, back: bool = False) -> Iterator[str | None]:
    """The symbol (`of`) or the bars (`on`) of each thing that it reads.

    None stands for the question's own.
    """
    match node:
        case Apply(name, (Text(place), _)) if name == move:
            yield place
        case Apply(name) if name not in _JOINING and not any(_moves(node)):
            yield None
        case Name() if move == "of" or back or node not in _ANY_BARS:
            yield None
        case _:
            for part in parts(node):
                yield from _places(part, move, back or isinstance(node, Ago))


def _moves(tree: Node) -> Iterator[Apply]:
    return (node for node in walk(tree) if isinstance(node, Apply) and node.name in ("of", "on"))


def _in_bars(argument: Node) -> Node:
    is_days = isinstance(argument, Text) and argument.value[:-1].isdigit() and argument.value.endswith("d")
    return Number(float(argument.value[:-1])) if isinstance(argument, Text) and is_days else argument
