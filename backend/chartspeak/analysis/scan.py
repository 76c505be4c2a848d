"""One condition, and one figure to sort by, on the last bar of each of many symbols."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from chartspeak.formulas.evaluate import Evaluation
from chartspeak.formulas.parse import tree_of
from chartspeak.formulas.terms import terms_of, why_no_value
from chartspeak.formulas.tree import Name, Node
from chartspeak.market.bars import Bars
from chartspeak.market.many import not_comparable
from chartspeak.market.view import MarketView

MOST_COLUMNS = 10
_PRICE, _CHANGE = Name("close"), tree_of("roc(1)")


class ScanRow(NamedTuple):
    bars: Bars
    value: float | None
    """Of the sort, or with none, the change."""
    price: float
    change_percent: float | None
    terms: list[float | None]


class Scanned(NamedTuple):
    matches: list[ScanRow]
    terms: list[Node]
    """A column for each, other than the price and its change."""
    answered: list[Bars]
    problems: dict[str, str]


async def scan(
    market: MarketView,
    all_bars: Sequence[Bars],
    condition: Node | None,
    sort: Node | None,
    *,
    ascending: bool,
) -> Scanned:
    """With no sort, the matches keep their order. A symbol that cannot be judged is among the problems."""
    problems = not_comparable(all_bars)
    evaluation = Evaluation(
        market, [bars for bars in all_bars if bars.symbol not in problems], in_a_list=True
    )
    terms = [*([sort] if sort else []), *(terms_of(condition, in_a_list=True) if condition else [])]
    terms = [term for term in dict.fromkeys(terms) if term not in (_PRICE, _CHANGE)][:MOST_COLUMNS]
    asked = condition or sort or _PRICE
    grids = await evaluation.grids([asked, sort or asked, *terms], 1)
    table = np.hstack(grids)
    known = ~np.isnan(table[:, 0])
    for row in np.flatnonzero(~known).tolist():
        problems[evaluation.bars[row].symbol] = evaluation.problems.get(row) or why_no_value(
            asked, evaluation.bars[row]
        )
    rows = np.flatnonzero(table[:, 0] == 1 if condition else known)
    if sort:
        rows = rows[np.argsort(table[rows, 1] * (1 if ascending else -1), kind="stable")]
    cells = np.where(np.isnan(table[rows]), None, table[rows]).tolist()  # type: ignore[call-overload]
    matches = []
    for row, (_, value, *figures) in zip(rows.tolist(), cells, strict=True):
        *before, price = (bars := evaluation.bars[row]).close[-2:].tolist()
        change = 100 * (price / before[0] - 1) if before and before[0] > 0 else None
        matches.append(ScanRow(bars, value if sort else change, price, change, figures))
    return Scanned(matches, terms, list(itertools.compress(evaluation.bars, known)), problems)
