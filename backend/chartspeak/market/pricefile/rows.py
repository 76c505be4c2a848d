"""A file's rows as times and numbers, less those that are not bars of the symbol asked for."""

from dataclasses import dataclass

import numpy as np

from chartspeak.core.errors import Refused
from chartspeak.market.bars import Values
from chartspeak.market.instruments import instrument_of
from chartspeak.market.pricefile.currency import currency_named
from chartspeak.market.pricefile.fractions import in_decimals
from chartspeak.market.pricefile.headings import PRICES, names_symbol
from chartspeak.market.pricefile.layout import Layout, find_layout
from chartspeak.market.pricefile.numbers import is_number, numbers
from chartspeak.market.pricefile.prices import choose_mark, outside_range, read_prices, read_volumes
from chartspeak.market.pricefile.report import Lines, Mask, quoted, rows_at, several
from chartspeak.market.pricefile.stamps import Stamps, notation_of, read_stamps
from chartspeak.market.pricefile.table import Table, read_head, read_table


@dataclass(frozen=True)
class Rows:
    """The rows not yet skipped, as parallel columns."""

    lines: Lines
    stamps: Stamps
    prices: Values
    volumes: Values
    adjusted: Values
    """The adjusted close, or NaN."""

    def __getitem__(self, kept: Mask) -> "Rows":
        return Rows(
            self.lines[kept], self.stamps[kept], self.prices[:, kept], self.volumes[kept], self.adjusted[kept]
        )


def read_rows(
    data: bytes, symbol: str, day_first: bool | None, warnings: list[str]
) -> tuple[Layout, Rows, str | None]:
    """The layout, the rows, and the currency if the file names one."""
    separator, head = read_head(data)
    layout = find_layout(head, symbol)
    table = read_table(data, separator, layout.header.line + 1, {*layout.time.all, *layout.columns.values()})
    table = _own_rows(_without_margins(table, layout), layout, symbol, warnings)
    instrument = instrument_of(symbol, "files")
    table = in_decimals(table, layout.columns, instrument)
    if layout.repeats_from is not None:
        warnings.append(
            f"The headings repeat from column {layout.repeats_from + 1}. The first prices were read."
        )
    date, *more = (table.cells(column) for column in layout.time.date)
    dates = ["-".join(parts) for parts in zip(date, *more, strict=True)] if more else date
    clocks = None if layout.time.clock is None else table.cells(layout.time.clock)
    stamps, order_warning = read_stamps(dates, clocks, table.lines, layout.time.notation, day_first)
    mark, mark_warning = choose_mark(table, layout.columns, head, separator)
    warnings += filter(None, (order_warning, mark_warning))
    prices = read_prices(table, layout.columns, mark)
    column = layout.columns.get("adjusted")
    adjusted = np.full(len(dates), np.nan) if column is None else numbers(table.cells(column), mark)
    volumes = read_volumes(table, layout.columns, mark, whole=instrument.kind == "future")
    rows = Rows(table.lines, stamps, prices, volumes, adjusted)
    usable = _usable(rows, table, layout, warnings)
    first_close = table.columns[layout.columns["close"]][usable.argmax()]
    return layout, rows[usable], currency_named(layout, first_close)


def _without_margins(table: Table, layout: Layout) -> Table:
    """Drop titles and footers: rows before the first, and after the last, that has a time or a price."""
    columns = [table.columns[layout.columns[role]] for role in PRICES if role in layout.columns]

    def is_bar(row: int) -> bool:
        date = table.columns[layout.time.date[0]][row]
        return any(is_number(column[row]) for column in columns) or notation_of([date]) is not None

    count = len(table.lines)
    first = next((row for row in range(count) if is_bar(row)), 0)
    last = next((row for row in reversed(range(count)) if is_bar(row)), count)
    return table[first : last + 1]


def _own_rows(table: Table, layout: Layout, symbol: str, warnings: list[str]) -> Table:
    """Of a file with a column of symbols, the rows of the one asked for."""
    if layout.ticker and not names_symbol(layout.ticker, symbol):
        warnings.append(_says_it_is(layout.ticker))
    if "symbol" not in layout.columns:
        return table
    cells = [cell.upper() for cell in table.cells(layout.columns["symbol"])]
    closes = table.cells(layout.columns["close"])
    found = dict.fromkeys(
        cell for cell, close in zip(cells, closes, strict=True) if cell and is_number(close)
    )
    others = {cell for cell in found if not names_symbol(cell, symbol)}
    if len(found) == 1 and others:
        warnings.append(_says_it_is(others.pop()))
    if not others:
        return table
    if len(others) == len(found):
        raise Refused(several(list(found), symbol))
    foreign = np.array([cell in others for cell in cells])
    warnings.append(f"Skipped {rows_at(table.lines[foreign])} of symbols other than {symbol}.")
    return table[~foreign]


def _says_it_is(ticker: str) -> str:
    return f"The file says that these are the prices of {quoted(ticker)}."


def _usable(rows: Rows, table: Table, layout: Layout, warnings: list[str]) -> Mask:
    # A row with a cell too many or too few has its numbers under the wrong headings, unless it lost its last.
    misaligned = (table.reaches > max(layout.width, len(layout.header.cells))) | (
        (table.widths < layout.width) & outside_range(rows.prices)
    )
    faults = (
        (~rows.stamps.readable, "a date or time that cannot be read", layout.time.all),
        (misaligned, "more or fewer cells than the other rows", ()),
        (np.isinf(rows.prices).any(axis=0), "a price that is not a number", ()),
        (np.isnan(rows.prices[3]), "no close", ()),
    )
    usable = np.ones(len(rows.lines), dtype=np.bool_)
    skips = []
    for fault, cause, shown in faults:
        if (skipped := fault & usable).any():
            example = " ".join(table.columns[column][skipped.argmax()] for column in shown)
            skips.append(
                f"{rows_at(rows.lines[skipped])} with {cause}"
                + (f", such as {quoted(example)}" if example else "")
            )
            usable &= ~fault
    # Rows without prices are common (Yahoo writes "null"). Rows that are mostly wrong mean a misreading.
    wrong = ~usable & ~np.isnan(rows.prices).all(axis=0)
    if np.count_nonzero(wrong) > np.count_nonzero(usable) or not usable.any():
        raise Refused(f"Most of the file cannot be read as bars: it has {', and '.join(skips)}.")
    warnings += (f"Skipped {skip}." for skip in skips)
    return usable
