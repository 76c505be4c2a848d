"""What a formula comes to on one symbol: its value on a bar, and the bars on which it held."""

import math

import numpy as np

from chartspeak.analysis.anchors import rows_between
from chartspeak.analysis.verdict import verdict_text
from chartspeak.analysis.words import bar_date, bar_name, caveat
from chartspeak.core.interval import ChartInterval, Interval
from chartspeak.core.times import Times
from chartspeak.core.validation import Frozen
from chartspeak.core.words import calendar_day, capitalized, counted, listed, sentences
from chartspeak.formulas.describe import about, described_formula, value_text
from chartspeak.formulas.parse import is_condition
from chartspeak.formulas.printing import text_of
from chartspeak.formulas.terms import comparisons, terms_of, why_no_value
from chartspeak.market.bars import Bars
from chartspeak.market.precision import decimals_in
from chartspeak.tools.answer import Priced
from chartspeak.tools.context import Context, Symbol
from chartspeak.tools.definition import tool
from chartspeak.tools.formulas import evaluation_of, read_formula
from chartspeak.tools.highlights import marked, show
from chartspeak.tools.spans import Day
from chartspeak.tools.splits import LOOK_BACK_BARS, split_warning

_DATES_SAID = 3
_USUAL_BARS = 250


class Term(Frozen):
    formula: str
    value: float | None


class Value(Priced):
    symbol: str
    interval: Interval
    formula: str
    time: int
    value: bool | float | None
    terms: tuple[Term, ...]
    """The numbers that a condition compares."""


class FoundBars(Priced):
    symbol: str
    interval: Interval
    formula: str
    count: int
    times: tuple[int, ...]
    """Oldest first."""
    timezone: str


@tool
async def get_value(
    context: Context,
    formula: str,
    symbol: Symbol | None = None,
    interval: ChartInterval | None = None,
    date: Day | None = None,
) -> Value:
    """Compute a formula on the last bar, or the last up to `date`.

    A condition gives yes or no, with both sides.
    """
    tree, all_bars = await read_formula(context, formula), await context.bars(symbol, interval)
    evaluation = evaluation_of(context, all_bars)
    bars = evaluation.bars[0]
    row = rows_between(bars, None, date).stop - 1
    terms = terms_of(tree) if is_condition(tree) else []
    wanted = list(dict.fromkeys([tree, *terms, *(comparisons(tree) if is_condition(tree) else ())]))
    lines = await evaluation.series(*wanted, count=len(bars) - row)
    value_of = {each: float(line[0]) for each, line in zip(wanted, lines, strict=True)}
    value, decimals = value_of[tree], decimals_in(bars)
    when = f"{bar_name(bars, row)}, on {bars.interval.bars_name}"
    if math.isnan(value):
        text = f"I cannot tell {when}. {why_no_value(tree, bars[: row + 1])}"
    elif is_condition(tree):
        text = f"{verdict_text(tree, value_of, bars.interval, decimals)} That is {bars.symbol} {when}."
    else:
        subject = about(bars.symbol, described_formula(tree, bars.interval))
        text = (
            f"{capitalized(subject)} {'is' if row == len(bars) - 1 else 'was'} "
            f"{value_text(tree, value, decimals)} {when}."
        )
    return Value(
        text=sentences(
            f"The replay has not reached {calendar_day(date)}."
            if date and context.workspace.replay and date > context.today
            else None,
            text,
            split_warning(context, [bars[: row + 1][-LOOK_BACK_BARS:]]),
            row == len(bars) - 1 and caveat(all_bars),
        ),
        source=bars.source,
        symbol=bars.symbol,
        interval=bars.interval,
        formula=text_of(tree),
        time=bars.time[row],
        value=None if math.isnan(value) else bool(value) if is_condition(tree) else value,
        terms=tuple(
            Term(formula=text_of(term), value=None if math.isnan(value_of[term]) else value_of[term])
            for term in terms
        ),
    )


@tool
async def find_bars(
    context: Context,
    formula: str,
    symbol: Symbol | None = None,
    interval: ChartInterval | None = None,
    start: Day | None = None,
    end: Day | None = None,
) -> FoundBars:
    """Find the bars on which a condition held, in all history or between two dates, and mark them."""
    tree = await read_formula(context, formula, condition=True)
    evaluation = evaluation_of(context, await context.bars(symbol, interval))
    bars = evaluation.bars[0]
    rows = rows_between(bars, start, end)
    held = (await evaluation.series(tree, count=len(bars) - rows.start))[0][: rows.stop - rows.start]
    found, known = rows.start + np.flatnonzero(held == 1), rows.start + np.flatnonzero(~np.isnan(held))
    to_show = _worth_showing(context, bars, found, rows if start or end else None)
    await show(context, bars, text_of(tree), [marked(bars.time[found])], rows=to_show)
    if len(known):
        searched = (
            f"{bars.symbol}'s {bars.interval.bars_name} from {bar_date(bars.time[known[0]], bars)} to "
            f"{bar_date(bars.time[known[-1]], bars)}"
        )
        text = _found_text(bars, found, searched, described_formula(tree, bars.interval))
    else:
        text = f"I cannot tell. {why_no_value(tree, bars[: rows.stop])}"
    return FoundBars(
        text=sentences(text, split_warning(context, [bars[max(rows.start - 1, 0) : rows.stop]])),
        source=bars.source,
        symbol=bars.symbol,
        interval=bars.interval,
        formula=text_of(tree),
        count=len(found),
        times=bars.time[found].tolist(),
        timezone=bars.timezone,
    )


def _found_text(bars: Bars, found: Times, searched: str, words: str) -> str:
    if not len(found):
        return f"Never: on none of {searched} is it so that {words}."
    latest, *earlier = (bar_name(bars, row) for row in found[::-1][:_DATES_SAID])
    spells = 1 + int((np.diff(found) > 1).sum())
    in_spells = f", in {counted(spells, 'spell')}" if spells < len(found) else ""
    return sentences(
        f"Last {latest}{f', and before that {listed(earlier)}' if earlier else ''}.",
        f"On {len(found):,} of {searched}{in_spells}, {words}.",
        len(found) > _DATES_SAID and f"The first was {bar_name(bars, found[0])}.",
    )


def _worth_showing(context: Context, bars: Bars, found: Times, asked: slice | None) -> slice | None:
    """The dates asked for, or else enough to see the latest that was found."""
    in_view = context.rows_in_view(bars)
    if not len(found) or (
        bars.symbol == context.chart.symbol and not asked and in_view.start <= found[-1] < in_view.stop
    ):
        return None
    return asked or slice(min(int(found[-1]), max(len(bars) - _USUAL_BARS, 0)), len(bars))
