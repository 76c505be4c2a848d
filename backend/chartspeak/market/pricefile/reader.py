"""From a file's bytes to clean bars, with an account of every row that was left out or altered."""

from dataclasses import dataclass
from datetime import UTC, tzinfo

import numpy as np

from chartspeak.chart.spans import DAY_S
from chartspeak.chart.values import Refused
from chartspeak.market.bars import Bars, Times, Values
from chartspeak.market.clean import clean
from chartspeak.market.hours import hours_of, local_times
from chartspeak.market.pricefile.dates import zone_named
from chartspeak.market.pricefile.headings import PRICES, names_symbol
from chartspeak.market.pricefile.layout import Layout, find_layout
from chartspeak.market.pricefile.numbers import is_number
from chartspeak.market.pricefile.prices import (
    choose_mark,
    likeliest_order,
    outside_range,
    read_prices,
    read_volumes,
)
from chartspeak.market.pricefile.report import Lines, Mask, quoted, rows_at, several
from chartspeak.market.pricefile.spacing import daily_interval, intraday_interval, session_days
from chartspeak.market.pricefile.stamps import Stamps, notation_of, read_stamps
from chartspeak.market.pricefile.table import Table, read_head, read_table

MAX_BYTES = 50 * 1024 * 1024


@dataclass(frozen=True)
class PriceFile:
    bars: Bars
    warnings: tuple[str, ...]
    """What was skipped, mended or assumed, in whole sentences. It includes the bars' own warnings."""

    @property
    def rows(self) -> int:
        return len(self.bars)


@dataclass(frozen=True)
class _Rows:
    """The rows still in the running, as parallel columns."""

    lines: Lines
    stamps: Stamps
    prices: Values
    volumes: Values

    def __getitem__(self, kept: Mask) -> "_Rows":
        return _Rows(self.lines[kept], self.stamps[kept], self.prices[:, kept], self.volumes[kept])


def read_price_file(
    data: bytes, symbol: str, *, day_first: bool | None = None, timezone: str | None = None
) -> PriceFile:
    """Read an export of `symbol`'s prices. This takes seconds for a large file, so keep it off the event loop.

    `day_first` settles `AmbiguousDates`. `timezone` is the zone of times that the file gives without one.
    """
    if len(data) > MAX_BYTES:
        raise Refused(f"The file is over the limit of {MAX_BYTES // 2**20} MB. Export a shorter period.")
    zone = zone_named(timezone) if timezone else None
    if timezone and zone is None:
        raise Refused(f"{quoted(timezone)} is not a time zone. Use a name such as America/New_York or UTC.")
    warnings: list[str] = []
    layout, rows = _read_rows(data, symbol, day_first, warnings)
    interval, times, shown_in = _place_in_time(rows.stamps, symbol, zone, warnings)
    kept = _one_row_a_time(times, rows, warnings)
    prices = _checked_prices(rows.prices[:, kept], rows.lines[kept], layout, warnings)
    if (unreadable := np.isinf(rows.volumes) | (rows.volumes < 0)).any():
        warnings.append(f"Could not read the volume in {rows_at(rows.lines[unreadable])}, and left it at 0.")
    opens, highs, lows, closes = prices
    bars = clean(
        symbol, interval, "files", times[kept], opens, highs, lows, closes, rows.volumes[kept],
        timezone=shown_in, currency=hours_of(symbol).currency,
    )  # fmt: skip
    return PriceFile(bars, (*warnings, *bars.warnings))


def _read_rows(data: bytes, symbol: str, day_first: bool | None, warnings: list[str]) -> tuple[Layout, _Rows]:
    separator, head = read_head(data)
    layout = find_layout(head, symbol)
    table = read_table(data, separator, layout.header.line + 1, {*layout.time.all, *layout.columns.values()})
    table = _own_rows(_without_margins(table, layout), layout, symbol, warnings)
    date, *more = (table.cells(column) for column in layout.time.date)
    dates = ["-".join(parts) for parts in zip(date, *more, strict=True)] if more else date
    clocks = None if layout.time.clock is None else table.cells(layout.time.clock)
    stamps, order_warning = read_stamps(dates, clocks, table.lines, layout.time.notation, day_first)
    mark, mark_warning = choose_mark(table, layout.columns, head, separator)
    warnings += filter(None, (order_warning, mark_warning))
    prices = read_prices(table, layout.columns, mark)
    rows = _Rows(table.lines, stamps, prices, read_volumes(table, layout.columns, mark))
    return layout, rows[_usable(rows, table, layout, warnings)]


def _without_margins(table: Table, layout: Layout) -> Table:
    """Drop titles and footers: the rows before the first number and after the last, in the prices' columns."""
    columns = [table.columns[layout.columns[role]] for role in PRICES if role in layout.columns]

    def is_bar(row: int) -> bool:
        date = table.columns[layout.time.date[0]][row]
        return any(is_number(column[row]) for column in columns) or is_time(date)

    def is_time(cell: str) -> bool:
        return notation_of([cell]) is not None

    count = len(table.lines)
    first = next((row for row in range(count) if is_bar(row)), 0)
    last = next((row for row in reversed(range(count)) if is_bar(row)), count)
    return table[first : last + 1]


def _own_rows(table: Table, layout: Layout, symbol: str, warnings: list[str]) -> Table:
    """Of a file with a column of symbols, the rows of the one asked for."""
    if "symbol" not in layout.columns:
        return table
    cells = [cell.upper() for cell in table.cells(layout.columns["symbol"])]
    closes = table.cells(layout.columns["close"])
    found = dict.fromkeys(
        cell for cell, close in zip(cells, closes, strict=True) if cell and is_number(close)
    )
    others = {cell for cell in found if not names_symbol(cell, symbol)}
    if len(found) == 1 and others:
        warnings.append(f"The file says that these are the prices of {quoted(others.pop())}.")
    if not others:
        return table
    if len(others) == len(found):
        raise Refused(several(list(found), symbol))
    foreign = np.array([cell in others for cell in cells])
    warnings.append(f"Skipped {rows_at(table.lines[foreign])} of symbols other than {symbol}.")
    return table[~foreign]


def _usable(rows: _Rows, table: Table, layout: Layout, warnings: list[str]) -> Mask:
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


def _place_in_time(
    stamps: Stamps, symbol: str, zone: tzinfo | None, warnings: list[str]
) -> tuple[str, Times, str]:
    """The interval, each bar's time, and the zone in which to show them."""
    exchange_zone, zoneless = hours_of(symbol).timezone, stamps.zoneless
    if not (stamps.wall % DAY_S).any():
        return daily_interval(stamps.wall // DAY_S), stamps.wall, exchange_zone
    written_zones = [written for written in stamps.zones if written]
    instants = stamps.instants(zone or (written_zones[0] if written_zones else UTC))
    if interval := intraday_interval(instants):
        if zone or not zoneless.any():
            return interval, instants, str(zone or exchange_zone)
        assumed = "the zone of the other rows" if written_zones else "UTC, and are shown as written"
        warnings.append(
            f"Times without a time zone were taken as {assumed}. "
            "To line them up with other prices, import the file again with its zone."
        )
        return interval, instants, exchange_zone if written_zones else "UTC"
    at_midnight = stamps.wall % DAY_S == 0
    wall = np.where(zoneless | at_midnight, stamps.wall, local_times(instants, exchange_zone))
    days = session_days(wall, opens_in_evening=symbol.endswith(("=X", "=F")))
    return daily_interval(days), days * DAY_S, exchange_zone


def _one_row_a_time(times: Times, rows: _Rows, warnings: list[str]) -> Lines:
    """The rows to keep, oldest first. Of two for one time, the fuller bar stays: more volume, or else later."""
    order = np.lexsort((np.nan_to_num(rows.volumes, posinf=0), times))
    repeated = np.append(np.diff(times[order]) == 0, False)
    prices = np.nan_to_num(rows.prices[:, order])
    conflicting = repeated & np.append(np.diff(prices).any(axis=0), False)
    if np.count_nonzero(conflicting) > max(2, len(times) / 5):
        first = int(conflicting.argmax())
        one, other = np.sort(rows.lines[order[first : first + 2]])
        raise Refused(
            f"Many rows have the same time but different prices, such as lines {one} and {other}. The file may "
            "hold several symbols, single trades, or bars that have lost their time of day."
        )
    for skipped, cause in (
        (conflicting, "time, with other prices"),
        (repeated & ~conflicting, "time and prices"),
    ):
        if skipped.any():
            warnings.append(f"Skipped {rows_at(rows.lines[order[skipped]])} repeating another row's {cause}.")
    return order[~repeated]


def _checked_prices(prices: Values, lines: Lines, layout: Layout, warnings: list[str]) -> Values:
    missing = [role for role in PRICES if role not in layout.columns]
    if not layout.header.cells and not missing and (order := likeliest_order(prices)) != sorted(order):
        named = ", ".join(PRICES[order.index(column)] for column in sorted(order))
        warnings.append(f"The file has no headings. From their values, its prices were read as {named}.")
        prices = prices[order]
    outside = outside_range(prices)
    if np.count_nonzero(outside) > max(1, len(lines) / 2):
        raise Refused(
            f"The open or close lies outside the high and low in {rows_at(lines[outside])}. The columns may be "
            "in another order, or only some may be adjusted. Head them Open, High, Low and Close."
        )
    if outside.any():
        warnings.append(f"Widened the high or low to take in the other prices in {rows_at(lines[outside])}.")
    if missing:
        close = quoted(layout.header.at(layout.columns["close"]) or "close")
        warnings.append(f"The file has no {' or '.join(missing)}. Its {close} column stands in.")
    given = [PRICES.index(role) for role in PRICES if role not in missing]
    if (partial := np.isnan(prices[given]).any(axis=0)).any():
        warnings.append(f"The close stands in for a missing open, high or low in {rows_at(lines[partial])}.")
    return prices
