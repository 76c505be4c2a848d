"""Formulas as tools take them: reading one, naming one, and plotting one."""

import keyword
import math
import re
from contextlib import suppress
from typing import Annotated

from pydantic import Field

from chartspeak.core.errors import Refused
from chartspeak.core.words import first_few, sentences
from chartspeak.formulas.describe import described_formula
from chartspeak.formulas.drawn import drawn_lines
from chartspeak.formulas.evaluate import Evaluation
from chartspeak.formulas.parse import is_built_in_name, is_condition, other_symbols, parse, parse_condition
from chartspeak.formulas.printing import text_of
from chartspeak.formulas.terms import why_no_value
from chartspeak.formulas.tree import Node, Text, rewritten
from chartspeak.market.bars import Bars
from chartspeak.tools.answer import Answer
from chartspeak.tools.context import Context
from chartspeak.tools.definition import tool
from chartspeak.workspace.commands import AddIndicator, PutItem
from chartspeak.workspace.drawings import Label
from chartspeak.workspace.indicators import FORMULA, Indicator
from chartspeak.workspace.library import OwnFormula
from chartspeak.workspace.workspace import FORMULAS, formula_key

_OWN_NAME = re.compile(r"[a-z][a-z0-9]*([ _][a-z0-9]+)*")


class Plotted(Answer):
    formula: str


class Defined(Answer):
    name: str
    formula: str | None


async def read_formula(context: Context, text: str, *, condition: bool = False) -> Node:
    """With the user's own names written out, and each other symbol as its ticker."""
    tree = (parse_condition if condition else parse)(text, context.workspace.own_formulas)
    tickers = {Text(each): Text((await context.market.resolve(each)).symbol) for each in other_symbols(tree)}
    if not tickers:
        return tree
    return rewritten(tree, lambda node: tickers.get(node, node) if isinstance(node, Text) else node)


def evaluation_of(context: Context, bars: Bars) -> Evaluation:
    return Evaluation(
        context.market, [bars], drawn_lines(context.chart.drawings_on(bars.symbol), context.chart.scale)
    )


@tool
async def plot_formula(context: Context, formula: str, label: Label | None = None) -> Plotted:
    """Draw a formula on the chart: a line for a number, marks for a condition."""
    tree, bars = await read_formula(context, formula), await context.bars()
    (values,) = await evaluation_of(context, bars).series(tree, count=1)
    is_named = formula_key(formula) in map(formula_key, context.workspace.own_formulas)
    label = label or (formula.strip().lower() if is_named else None)
    plot = Indicator(indicator=FORMULA, formula=text_of(tree), label=label)
    existing = any(map(plot.same_line, context.chart.indicators))
    context.apply(AddIndicator(plot))
    words = described_formula(tree, bars.interval)
    if is_condition(tree):
        done = f"{'The chart already marks' if existing else 'Marked'} the bars where {words}."
    else:
        done = f"{'The chart already has' if existing else 'Plotted'} {words}."
    return Plotted(
        text=sentences(done, math.isnan(values[0]) and why_no_value(tree, bars)), formula=text_of(tree)
    )


@tool
async def define_formula(
    context: Context, name: Annotated[str, Field(max_length=60)], formula: str | None = None
) -> Defined:
    """Give a formula a name, such as "my pullback", for use in others. With no formula, forget the name."""
    name = " ".join(name.lower().split())
    key = formula_key(name)
    old = context.workspace.shelf(FORMULAS).get(key.name)
    if formula is None:
        if old is None:
            raise Refused(f'You have no formula called "{name}". {_own_names(context)}')
        context.apply(PutItem(key, None))
        return Defined(text=f'Forgot "{name}", which was {old.formula}.', name=name, formula=None)
    if not _OWN_NAME.fullmatch(name):
        raise Refused("A formula's name starts with a letter, and has only letters, digits and spaces.")
    if is_built_in_name(key.name) or keyword.iskeyword(key.name) or _reads_as_formula(name):
        raise Refused(f'"{name}" has a meaning already. Try "my {name}".')
    written = text_of(await read_formula(context, formula))
    context.apply(PutItem(key, OwnFormula(name=name, formula=written)))
    was = old and old.formula != written and f"It was {old.formula}. Plots and alerts that used it keep that."
    return Defined(text=sentences(f'"{name}" now stands for {written}.', was), name=name, formula=written)


def _reads_as_formula(name: str) -> bool:
    """A name such as "up and oversold" would change what other formulas mean."""
    with suppress(Refused):
        return bool(parse(name))
    return False


def _own_names(context: Context) -> str:
    names = [f'"{name}"' for name in context.workspace.own_formulas]
    return f"You have {first_few(names)}." if names else "You have named none."
