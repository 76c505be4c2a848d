"""Where a file's bars start and which column holds what, worked out from its first rows."""

import re
from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from chartspeak.core.errors import Refused
from chartspeak.market.pricefile.dates import is_date, split_time
from chartspeak.market.pricefile.headings import PRICES, Heading, Role, names_symbol, read_headings
from chartspeak.market.pricefile.numbers import is_number
from chartspeak.market.pricefile.report import quoted, several
from chartspeak.market.pricefile.sample import Sample
from chartspeak.market.pricefile.stamps import Notation
from chartspeak.market.pricefile.table import Row, reach
from chartspeak.market.symbols import name_key

Columns = dict[Role, int]
Headings = dict[int, Heading]

_WANTED = "A price file has the columns Date, Open, High, Low, Close and Volume."
_NOT_TRADED = re.compile(r"^[0-9]*[se]?ma[0-9]*$|avg|average|taker|quote|balance")
"""Qualifiers of columns such as Volume MA, which are not the volume. Volume BTC is."""
_COLUMNS_SEARCHED = 20
"""How far from the left a date is looked for when no heading names it."""


class TimeColumns(NamedTuple):
    notation: Notation
    date: tuple[int, ...]
    """One column, or the year's, the month's and the day's."""
    clock: int | None = None

    @property
    def all(self) -> tuple[int, ...]:
        return self.date if self.clock is None else (*self.date, self.clock)


@dataclass(frozen=True)
class Layout:
    header: Row
    """Line 0, with no cells, if the file has none."""
    width: int
    """How many cells a whole row has."""
    time: TimeColumns
    columns: Columns
    """The close, and whichever others the file has."""
    ticker: str | None = None
    """Whose prices the headings say that these are."""
    repeats_from: int | None = None
    """The column at which the headings start again, as they do for each study in a Sierra Chart export."""


def find_layout(head: list[Row], symbol: str) -> Layout:
    if not head:
        raise Refused("The file is empty.")
    header = _find_header(head)
    sample = Sample([row for row in head if row.line > header.line])
    if not sample.rows:
        raise Refused(f"The file has no rows of prices. {_WANTED}")
    header = header if header.cells else _unknown_header(head, sample)
    if header.cells:
        _check_width(header, sample)
    headings = read_headings(header.cells)
    time = _time_columns(headings, sample)
    if not header.cells:
        return Layout(header, sample.width, time, _by_position(time, sample))
    tickers = _ticker_row(head, header, sample)
    others = _own_columns(tickers, header, symbol) - set(time.all)
    named = {column: headings[column] for column in sorted(others & set(headings))}
    repeat = _first_repeat(named)
    columns = _by_headings({c: each for c, each in named.items() if repeat is None or c < repeat}, symbol)
    if "close" not in columns:
        columns["close"] = _unnamed_close(header, sorted(others - set(headings)), columns, sample, symbol)
    return Layout(header, sample.width, time, columns, tickers[columns["close"]] if tickers else None, repeat)


def _first_repeat(headings: Headings) -> int | None:
    """The first column that repeats a price's heading, after a whole bar has been named."""
    seen: set[Heading] = set()
    for column, heading in headings.items():
        if heading in seen and {each.role for each in seen if not each.qualifier} >= set(PRICES):
            return column
        seen |= {heading} if heading.role in PRICES else set()
    return None


def _find_header(head: list[Row]) -> Row:
    """Of the rows above the first bar, the last that names the most columns."""
    best, most = Row(0, []), 1
    for row in head:
        cells = row.cells[:100]
        count = sum(map(is_number, cells))
        if count >= max(4, len(cells) / 2) or (count and is_date(cells[0])):
            break
        roles = {heading.role for heading in read_headings(cells).values()}
        if len(roles) >= max(most, 2) or (most == 1 and roles == {"time"} and reach(cells) > 1 and not count):
            best, most = row, len(roles)
    return best


def _unknown_header(head: list[Row], sample: Sample) -> Row:
    """A full row of words just above the bars is a header, even if none of them is known."""
    above = [row for row in head if row.line < sample.rows[0].line]
    if above and reach(above[-1].cells) == reach(sample.rows[0].cells) and not is_date(above[-1].cells[0]):
        return above[-1]
    return Row(0, [])


def _check_width(header: Row, sample: Sample) -> None:
    row = sample.rows[len(sample.rows) // 2]
    if reach(row.cells) > len(header.cells):
        raise Refused(
            f"Line {row.line} has {reach(row.cells)} cells under {len(header.cells)} headings, so its "
            "columns cannot be told apart. If numbers or dates contain commas, put them in quotes."
        )


def _time_columns(headings: Headings, sample: Sample) -> TimeColumns:
    parts = {heading.role: column for column, heading in headings.items()}
    named = sorted(
        (c for c, heading in headings.items() if heading.role == "time"), key=lambda c: headings[c].rank
    )
    clocks = [column for column in named if sample.holds_clocks(column, headed=True)]
    # Under a heading, 45300 may be a spreadsheet's date or 04:53:00. The first such column is the date.
    dates = [column for column in named if sample.notation(column)]
    if not dates and {"year", "month", "day"} <= set(parts):
        return TimeColumns("written", (parts["year"], parts["month"], parts["day"]), next(iter(clocks), None))
    if not dates:
        dates = _unnamed_dates(headings, sample, counts=not named)
    date = next((column for column in dates if _has_clock(sample, column)), dates[0] if dates else None)
    if date is None or (notation := sample.notation(date)) is None:
        row, column = sample.rows[0], named[0] if named else 0
        raise Refused(
            f"Found no column of dates: line {row.line} has {quoted(row.at(column))}. "
            "Write them as 2024-01-31 or 2024-01-31 09:30."
        )
    if _has_clock(sample, date):
        return TimeColumns(notation, (date,))
    if date + 1 not in headings and _clock_follows(sample, date):
        clocks.append(date + 1)
    return TimeColumns(notation, (date,), next((column for column in clocks if column != date), None))


def _unnamed_dates(headings: Headings, sample: Sample, *, counts: bool) -> list[int]:
    """The first column of written dates. Epochs and serials resemble prices, so count only at the left."""
    for column in range(min(sample.width, _COLUMNS_SEARCHED)):
        if sample.notation(column) == "written":
            return [column]
    leftmost = (0,) if 1 in headings else (0, 1)
    return [column for column in leftmost if counts and sample.notation(column)][:1]


def _has_clock(sample: Sample, column: int) -> bool:
    """A spreadsheet may add 00:00:00 to dates whose times are in another column."""
    notation, cells = sample.notation(column), sample.cells(column)
    if notation == "written":
        return len({split_time(cell)[1] for cell in cells}) > 1
    return notation == "epoch" or not all(cell.isdecimal() for cell in cells)


def _clock_follows(sample: Sample, date: int) -> bool:
    if not sample.holds_clocks(date + 1, headed=False):
        return False
    # Six digits are also a price in won, but then no bar's worth of numbers comes after them.
    return not sample.holds_numbers(date + 1) or (
        sample.holds_numbers(date + 5) and not _alike(sample, date + 1, date + 2)
    )


def _alike(sample: Sample, first: int, second: int) -> bool:
    """Whether two columns keep a steady ratio, as a bar's prices do and its volume or its time does not."""
    with np.errstate(all="ignore"):
        steps = np.abs(np.diff(np.log(sample.values(first) / sample.values(second))))
        ratios = np.abs(np.log(sample.values(first) / sample.values(second)))
    return bool(np.mean(ratios < 0.2) > 0.5 or (len(steps) and np.mean(steps < 1e-4) > 0.5))


def _by_position(time: TimeColumns, sample: Sample) -> Columns:
    after = range(max(time.all) + 1, min(sample.width, max(time.all) + 10))
    values = [column for column in after if sample.holds_numbers(column)]
    columns: Columns = {}
    if time.date[0] and not sample.holds_numbers(0):
        columns["symbol"] = 0
    if len(values) == 1:
        return columns | {"close": values[0]}
    if len(values) < len(PRICES):
        raise Refused(f"The file has no headings, and {len(values)} numbers a row are not a bar. {_WANTED}")
    columns |= dict(zip(PRICES, values, strict=False))
    rest = values[len(PRICES) :]
    # An adjusted close or an average price may come before the volume.
    if len(rest) > 1 and _alike(sample, rest[0], columns["close"]):
        rest.pop(0)
    return columns | ({"volume": rest[0]} if rest else {})


def _ticker_row(head: list[Row], header: Row, sample: Sample) -> list[str]:
    """The row beside the headings that gives each column to a ticker, as yfinance's files have."""
    for row in head:
        if row.line >= sample.rows[0].line:
            break
        whole = all(row.cells) and len(row.cells) == len(header.cells) and row is not header
        if whole and name_key(row.cells[0]) in ("ticker", "symbols"):
            return row.cells
    return []


def _own_columns(tickers: list[str], header: Row, symbol: str) -> set[int]:
    if len(set(tickers[1:])) <= 1:
        return set(range(len(header.cells)))
    if own := {column for column, ticker in enumerate(tickers) if column and names_symbol(ticker, symbol)}:
        return own
    raise Refused(several(tickers[1:], symbol))


def _by_headings(headings: Headings, symbol: str) -> Columns:
    """The best column for each role, taking all prices from one family: plain, or bid, or adjusted ..."""
    families: defaultdict[str, Columns] = defaultdict(dict)
    for column, heading in sorted(headings.items(), key=lambda item: item[1].rank):
        first = families[heading.qualifier].setdefault(heading.role, column)
        if heading.role == "close" and first != column and headings[first] == heading:
            raise Refused(f"Columns {first + 1} and {column + 1} are both closes. Keep one symbol's prices.")
    plain = families.pop("", {})
    adjusted = families.pop("adj", {}) | families.pop("adjusted", {})
    whole = [name for name, family in families.items() if set(PRICES) <= set(family)]
    own = [name for name, family in families.items() if "close" in family and names_symbol(name, symbol)]
    volumes = [
        family["volume"]
        for name, family in families.items()
        if "volume" in family and not _NOT_TRADED.search(name)
    ]
    fallback: Columns = {"volume": min(volumes)} if volumes and len(whole) <= 1 else {}
    if "close" in plain and (set(PRICES) <= set(plain) or not whole):
        return fallback | plain | ({"adjusted": adjusted["close"]} if "close" in adjusted else {})
    if preferred := own or [name for name in ("mid", "bid") if name in whole] or whole[: len(whole) == 1]:
        return fallback | plain | families[preferred[0]]
    if whole:
        raise Refused(several([name.upper() for name in whole], symbol))
    return fallback | (plain | adjusted if set(PRICES) <= set(adjusted) else adjusted | plain)


def _unnamed_close(header: Row, unnamed: list[int], columns: Columns, sample: Sample, symbol: str) -> int:
    """The column headed by the symbol, or the only one of numbers, as in "Date,SP500"."""
    own = [column for column in unnamed if names_symbol(header.cells[column], symbol)]
    values = own or [
        column for column in unnamed[:50] if header.cells[column] and sample.holds_numbers(column)
    ]
    if len(values) == 1 and not set(columns) & set(PRICES):
        return values[0]
    found = ", ".join(quoted(cell) for cell in header.cells[:10] if cell)
    raise Refused(f"None of the headings on line {header.line} means the close: {found}. {_WANTED}")
