"""Which symbols of a list meet a condition, and in what order."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import Field
from typing_extensions import TypedDict

from chartspeak.analysis.scan import Scanned, ScanRow, scan
from chartspeak.analysis.words import bar_name, list_title
from chartspeak.core.errors import Refused
from chartspeak.core.interval import DAILY, Interval
from chartspeak.core.times import DAY_S
from chartspeak.core.validation import NUMERIC, Frozen
from chartspeak.core.words import capitalized, counted, first_few, sentences
from chartspeak.formulas.describe import described_formula, value_text
from chartspeak.formulas.parse import is_condition, parse
from chartspeak.formulas.printing import text_of
from chartspeak.formulas.tree import Name, Node
from chartspeak.formulas.units import Measure, unit_of
from chartspeak.market.bars import Bars
from chartspeak.market.many import median_by_time
from chartspeak.market.precision import decimals_in
from chartspeak.tools.answer import Priced
from chartspeak.tools.context import Context
from chartspeak.tools.definition import tool
from chartspeak.tools.formulas import read_formula
from chartspeak.tools.lists import ListName, list_called
from chartspeak.tools.many_symbols import Failure, failures_of, failures_text, source_of, stale_text
from chartspeak.tools.progress import LONG_TIMEOUT_S, bars_with_progress
from chartspeak.tools.splits import LOOK_BACK_BARS, split_warning
from chartspeak.workspace.commands import PutItem
from chartspeak.workspace.indicators import Length
from chartspeak.workspace.library import Matches
from chartspeak.workspace.workspace import HIGHLIGHT, MATCHES, Key

_LONG_LIST = 20
_FROM_AVERAGE = "100 * (close / sma({n}) - 1)"
_USUAL_ORDER = {
    "oversold": ("rsi({n}) <= 30", "rsi({n})", 14, True),
    "overbought": ("rsi({n}) >= 70", "rsi({n})", 14, False),
    "above_average": ("close > sma({n})", _FROM_AVERAGE, 200, False),
    "below_average": ("close < sma({n})", _FROM_AVERAGE, 200, True),
    "up": ("up", "roc(1)", 1, False),
    "down": ("down", "roc(1)", 1, True),
}
"""Conditions that sort their own matches: the formula, the sort, its usual length, and whether it ascends."""
_LATER_S = 5 * DAY_S


class Column(Frozen):
    formula: str
    title: str
    unit: Measure | Literal["condition"]


class Match(TypedDict):
    symbol: str
    value: float | None
    """The sort's. Without one: the RSI, the per cent above the average, or the last bar's change in per
    cent.
    """
    name: str
    price: float
    change_percent: float | None
    terms: list[float | None]
    """One for each of the columns."""


class Screen(Priced):
    list: str
    interval: Interval
    formula: str | None
    sort: str | None
    ascending: bool
    scanned: int
    """The size of the list, with those that failed."""
    count: int
    """Of all the matches, before any limit."""
    time: int | None
    """The bar that most symbols were judged on."""
    columns: tuple[Column, ...]
    failed: tuple[Failure, ...]
    matches: tuple[Match, ...]


@tool(timeout_s=LONG_TIMEOUT_S)
async def screen_watchlist(
    context: Context,
    condition: str | None = None,
    period: Length | None = None,
    list: ListName | None = None,
    interval: Interval = DAILY,
    sort: str | None = None,
    ascending: bool = False,
    limit: Annotated[int, Field(ge=1), NUMERIC] | None = None,
) -> Screen:
    """Scan a list for a `condition`, rank it by a `sort` (largest first), or both. Each is a formula.

    `period` sets the length of oversold, overbought, above_average or below_average.
    """
    if condition is None and sort is None:
        raise Refused("A scan needs a condition, such as rsi(14) < 30, or a figure to sort by.")
    tree = None if condition is None else await read_formula(context, condition, condition=True)
    order = asked_order = None if sort is None else await read_formula(context, sort)
    if isinstance(tree, Name) and tree.name in _USUAL_ORDER:
        formula, figure, usual, least_first = _USUAL_ORDER[tree.name]
        tree = parse(formula.format(n=period)) if period else tree
        if order is None:
            order, ascending = parse(figure.format(n=period or usual)), ascending or least_first
    elif period:
        raise Refused(
            "A period goes only with oversold, overbought, above_average or below_average. "
            "Write the length in the formula."
        )
    among = list_called(context, list)
    found, problems = await bars_with_progress(context, among.symbols, interval)
    scanned = await scan(context.market, found, tree, order, ascending=ascending)
    problems |= scanned.problems
    failed = failures_of({symbol: problems[symbol] for symbol in among.symbols if symbol in problems})
    rows, formula_text = scanned.matches[:limit], text_of(tree) if tree else None
    matches = Matches(
        symbols=tuple(row.bars.symbol for row in rows),
        interval=interval,
        formula=formula_text,
        among=among.name,
    )
    _clear_other_marks(context, formula_text)
    context.apply(PutItem(Key(MATCHES, ""), matches if rows else None), undoable=False)
    usual_bars = median_by_time(scanned.answered) if scanned.answered else None
    return Screen.model_construct(
        text=sentences(
            usual_bars and _scan_text(scanned, rows, tree, order, among.name, usual_bars),
            stale_text(bars.symbol for bars in scanned.answered if bars.stale),
            failures_text(failed),
            split_warning(
                context, (bars[-LOOK_BACK_BARS:] for bars in scanned.answered if bars.suspected_splits)
            ),
        ),
        source=source_of(context, among.symbols),
        list=among.name,
        interval=interval,
        formula=formula_text,
        sort=text_of(asked_order) if asked_order else None,
        ascending=ascending,
        scanned=len(among.symbols),
        count=len(scanned.matches),
        time=int(usual_bars.time[-1]) if usual_bars else None,
        columns=tuple(_column(term, interval) for term in scanned.terms),
        failed=failed,
        matches=tuple(_match(context, row) for row in rows),
    )


def _clear_other_marks(context: Context, formula: str | None) -> None:
    """They would pass for this scan's. Those of an answer that moved the chart stay, with the way back."""
    highlight, earlier = context.workspace.highlight, context.workspace.matches
    if not highlight or highlight.title == formula:
        return
    if not highlight.came_from or (earlier and earlier.formula == highlight.title):
        context.apply(PutItem(Key(HIGHLIGHT, ""), None), undoable=False)


def _column(term: Node, interval: Interval) -> Column:
    title = capitalized(described_formula(term, interval).removeprefix("the "))
    return Column(
        formula=text_of(term), title=title, unit="condition" if is_condition(term) else unit_of(term)
    )


def _match(context: Context, row: ScanRow) -> Match:
    symbol = row.bars.symbol
    return Match(
        symbol=symbol,
        value=row.value,
        name=context.market.name_of(symbol),
        price=row.price,
        change_percent=row.change_percent,
        terms=row.terms,
    )


def _is_later(bars: Bars, usual: Bars) -> bool:
    next_day = bars.instrument.hours == usual.instrument.hours and bars.time[-1] >= usual.time[-1] + DAY_S
    return bool(next_day) or bars.as_of > usual.as_of + _LATER_S


def _scan_text(
    scanned: Scanned,
    rows: Sequence[ScanRow],
    condition: Node | None,
    order: Node | None,
    among: str,
    usual: Bars,
) -> str:
    def named(row: ScanRow) -> str:
        if order is None or row.value is None:
            return row.bars.symbol
        return f"{row.bars.symbol} ({value_text(order, row.value, decimals_in(row.bars))})"

    count, interval = len(scanned.matches), usual.interval
    names = first_few([*map(named, rows[:10]), *(row.bars.symbol for row in rows[10:])])
    of = f"{counted(len(scanned.answered), 'symbol')} in {list_title(among)}"
    by = f"by {described_formula(order, interval)}" if order else ""
    if condition is None:
        found = f"Of {of}, {by}: {names}."
    elif not count:
        found = f"None of {of} matches."
    else:
        shown = f"The first {len(rows)}" if len(rows) < count else ""
        lead = f". {capitalized(sentences(shown, by))}" if shown or by else ""
        share = f" ({count / len(scanned.answered):.0%})" if len(scanned.answered) >= _LONG_LIST else ""
        found = f"{count:,} of {of} {'matches' if count == 1 else 'match'}{share}{lead}: {names}."
    tested = f"The test: {described_formula(condition, interval)}," if condition else "That is"
    later = first_few([bars.symbol for bars in scanned.answered if _is_later(bars, usual)])
    return sentences(
        found,
        f"{tested} {bar_name(usual, -1)}, on {interval.bars_name}.",
        later and f"The prices of {later} run later than that.",
    )
