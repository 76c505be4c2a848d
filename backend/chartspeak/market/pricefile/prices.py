"""The price and volume columns as numbers, checked against what a bar must be."""

from itertools import chain, permutations

import numpy as np

from chartspeak.core.errors import Refused
from chartspeak.market.bars import Values
from chartspeak.market.pricefile.headings import PRICES
from chartspeak.market.pricefile.layout import Columns
from chartspeak.market.pricefile.numbers import Mark, decimal_mark, is_number, numbers
from chartspeak.market.pricefile.report import Mask, quoted
from chartspeak.market.pricefile.table import Row, Table

_ROWS_COMPARED = 1_000
_LARGEST_PRICE = 1e12


def choose_mark(table: Table, columns: Columns, head: list[Row], separator: str) -> tuple[Mark, str | None]:
    """The decimal mark of the prices, and a warning if the prices themselves do not show it."""
    price_columns = [columns[role] for role in PRICES if role in columns]
    if mark := decimal_mark(chain.from_iterable(map(table.cells, price_columns))):
        return mark, None
    # Every price is now whole, or like 1.234 or 1,234.
    cells = table.cells(columns["close"])
    marked = [row for row, cell in enumerate(cells) if ("." in cell or "," in cell) and is_number(cell)]
    if not marked:
        return ".", None
    cell = cells[marked[0]]
    if mark := _smoother_mark(cells):
        return mark, None
    example = f"{quoted(cell)} on line {table.lines[marked[0]]}"
    as_decimals = f"Read prices such as {example} as having three decimals."
    others = (cell.rstrip("% ") for row in head if row.line >= table.lines[0] for cell in row.cells[:100])
    if mark := decimal_mark(others):
        return mark, None if mark in cell else f"Read prices such as {example} as being in the thousands."
    if "." in cell:
        return ".", as_decimals if separator == ";" else None
    if separator == ";":
        return ",", as_decimals
    raise Refused(
        f"The comma in {example} could mark decimals or thousands, and no other number in the file settles "
        "it. Save the file with decimal points and no thousands separators."
    )


def _smoother_mark(cells: list[str]) -> Mark | None:
    """Beside 998, the price 1,002 is a thousand and two. Beside 1, it is just over one."""
    spreads: dict[Mark, float] = {}
    for mark in (".", ","):
        values = numbers(cells, mark)
        values = values[np.isfinite(values) & (values > 0)]
        spreads[mark] = float(np.abs(np.diff(np.log10(values))).max(initial=0))
    if abs(spreads["."] - spreads[","]) < 2:
        return None
    return min(spreads, key=lambda mark: spreads[mark])


def read_prices(table: Table, columns: Columns, mark: Mark) -> Values:
    """Open, high, low and close, one to a row. NaN is a price not given, and infinity one not readable."""
    prices = np.full((len(PRICES), len(table.lines)), np.nan)
    for row, role in enumerate(PRICES):
        if role in columns:
            prices[row] = numbers(table.cells(columns[role]), mark)
    prices[prices == 0] = np.nan
    prices[np.abs(prices) >= _LARGEST_PRICE] = np.inf
    return prices


def read_volumes(table: Table, columns: Columns, mark: Mark, *, whole: bool) -> Values:
    """Contracts are `whole`, so their 120.000 is never 120."""
    if "volume" not in columns:
        return np.zeros(len(table.lines))
    cells = table.cells(columns["volume"])
    if whole:
        mark = "," if any("." in cell for cell in cells[:_ROWS_COMPARED]) else "."
    # Changing a file's decimal mark often leaves its volumes' thousands as they were.
    return numbers(cells, decimal_mark(cell for cell in cells if not cell.isdecimal()) or mark)


def outside_range(prices: Values) -> Mask:
    """Bars whose high or low misses another of their prices, by more than rounding."""
    known = np.where(np.isfinite(prices), prices, np.nan)
    _, high, low, close = known
    slack = 1e-6 * np.abs(close)
    outside: Mask = (np.fmax.reduce(known) > high + slack) | (np.fmin.reduce(known) < low - slack)
    return outside


def likeliest_order(prices: Values) -> list[int]:
    """Which of four unnamed columns, oldest bar first, is the open, the high, the low and the close.

    The high and low enclose the others, and a bar opens near the last one's close.
    """
    usual = list(range(len(PRICES)))
    whole = prices[:, np.isfinite(prices).all(axis=0)][:, :_ROWS_COMPARED]
    if whole.shape[1] < 10:
        return usual

    def doubt(order: list[int]) -> tuple[bool, float]:
        bars = whole[order]
        gap = float(np.abs(bars[0, 1:] - bars[3, :-1]).mean())
        return bool(outside_range(bars).mean() > 0.1), gap if order == usual else 1.5 * gap

    best = min(map(list, permutations(usual)), key=doubt)
    return usual if doubt(best)[0] else best
