"""From a file's bytes to clean bars, with an account of every row that was left out or altered."""

import time
from dataclasses import dataclass, replace

import numpy as np

from chartspeak.core.errors import Refused
from chartspeak.core.times import Times
from chartspeak.core.words import listed
from chartspeak.market.bars import Bars, Values
from chartspeak.market.clean import clean
from chartspeak.market.dividends import dividends_in
from chartspeak.market.instruments import instrument_of
from chartspeak.market.placing import with_as_of, without_future_bars
from chartspeak.market.pricefile.dates import zone_named
from chartspeak.market.pricefile.headings import PRICES
from chartspeak.market.pricefile.layout import Layout
from chartspeak.market.pricefile.prices import likeliest_order, outside_range
from chartspeak.market.pricefile.report import Lines, quoted, rows_at
from chartspeak.market.pricefile.rows import Rows, read_rows
from chartspeak.market.pricefile.spacing import place_in_time
from chartspeak.market.pricefile.table import require_utf8
from chartspeak.market.pricefile.workbook import SIGNATURES, sheet_of_prices

MAX_BYTES = 50 * 1024 * 1024


@dataclass(frozen=True)
class PriceFile:
    bars: Bars
    warnings: tuple[str, ...]
    """What was skipped, mended or assumed, in whole sentences. It includes the bars' own warnings."""
    currency: str | None = None
    """The one that the file names."""

    @property
    def rows(self) -> int:
        return len(self.bars)


def read_price_file(
    data: bytes, symbol: str, *, day_first: bool | None = None, timezone: str | None = None
) -> PriceFile:
    """Read an export of `symbol`'s prices. A large file takes seconds, so keep this off the event loop.

    `day_first` settles `AmbiguousDates`. `timezone` is the zone of times that the file gives without one.
    """
    if len(data) > MAX_BYTES:
        raise Refused(f"The file is over the limit of {MAX_BYTES // 2**20} MB. Export a shorter period.")
    zone = zone_named(timezone) if timezone else None
    if timezone and zone is None:
        raise Refused(f"{quoted(timezone)} is not a time zone. Use a name such as America/New_York or UTC.")
    warnings: list[str] = []
    data = sheet_of_prices(data, symbol) if data.startswith(SIGNATURES) else data
    require_utf8(data)
    layout, rows, currency = read_rows(data, symbol, day_first, warnings)
    interval, times, shown_in = place_in_time(rows.stamps, symbol, zone, warnings)
    kept = _one_row_a_time(times, rows, warnings)
    prices = _checked_prices(rows.prices[:, kept], rows.lines[kept], layout, warnings)
    if (unreadable := np.isinf(rows.volumes) | (rows.volumes < 0)).any():
        warnings.append(f"Could not read the volume in {rows_at(rows.lines[unreadable])}, and left it at 0.")
    opens, highs, lows, closes = prices
    instrument = instrument_of(symbol, "files", shown_in, currency)
    bars = clean(instrument, interval, times[kept], opens, highs, lows, closes, rows.volumes[kept])
    if not len(bars := without_future_bars(bars, time.time())):
        raise Refused("All the file's rows are dated in the future. Check its dates.")
    if not bars.interval.intraday:
        bars = replace(bars, dividends=dividends_in(times[kept], closes, rows.adjusted[kept]))
    return PriceFile(with_as_of(bars, time.time()), (*warnings, *bars.warnings), currency)


def _one_row_a_time(times: Times, rows: Rows, warnings: list[str]) -> Lines:
    """The rows to keep, oldest first. Of two for one time, the one with more volume stays, else the later."""
    order = np.lexsort((np.nan_to_num(rows.volumes, posinf=0), times))
    repeated = np.append(np.diff(times[order]) == 0, False)
    prices = np.nan_to_num(rows.prices[:, order])
    conflicting = repeated & np.append(np.diff(prices).any(axis=0), False)
    if np.count_nonzero(conflicting) > max(1, len(times) / 5):
        first = int(conflicting.argmax())
        one, other = np.sort(rows.lines[order[first : first + 2]])
        raise Refused(
            f"Many rows have the same time but different prices, such as lines {one} and {other}. The file "
            "may hold several symbols, single trades, or bars that have lost their time of day."
        )
    for skipped, cause in (
        (conflicting, "time, with other prices"),
        (repeated & ~conflicting, "time and prices"),
    ):
        if skipped.any():
            warnings.append(f"Skipped {rows_at(rows.lines[order[skipped]])} repeating another row's {cause}.")
    kept: Lines = order[~repeated]
    return kept


def _checked_prices(prices: Values, lines: Lines, layout: Layout, warnings: list[str]) -> Values:
    missing = [role for role in PRICES if role not in layout.columns]
    if not layout.header.cells and not missing and (order := likeliest_order(prices)) != sorted(order):
        named = ", ".join(PRICES[order.index(column)] for column in sorted(order))
        warnings.append(f"The file has no headings. From their values, its prices were read as {named}.")
        prices = prices[order]
    outside = outside_range(prices)
    if np.count_nonzero(outside) > max(1, len(lines) / 2):
        raise Refused(
            f"The open or close lies outside the high and low in {rows_at(lines[outside])}. The columns may "
            "be in another order, or only some may be adjusted. Head them Open, High, Low and Close."
        )
    if outside.any():
        warnings.append(f"Widened the high or low to take in the other prices in {rows_at(lines[outside])}.")
    if missing:
        close = quoted(layout.header.at(layout.columns["close"]) or "close")
        warnings.append(f"The file has no {listed(missing, 'or')}. Its {close} column stands in.")
    given = [PRICES.index(role) for role in PRICES if role not in missing]
    if (partial := np.isnan(prices[given]).any(axis=0)).any():
        warnings.append(f"The close stands in for a missing open, high or low in {rows_at(lines[partial])}.")
    return prices
