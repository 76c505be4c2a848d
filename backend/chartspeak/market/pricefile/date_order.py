"""Whether 01/02/2024 is in January or February, decided from the whole column."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from chartspeak.core.errors import Refused
from chartspeak.core.hours import weekday
from chartspeak.core.times import Times, since_1970
from chartspeak.market.pricefile.dates import NO_DAY, ORDERS, Order
from chartspeak.market.pricefile.report import Lines, quoted

_STRAY_SHARE = 0.02
"""This share of dates may be impossible in the chosen order. They are typos, and their rows are skipped."""


class AmbiguousDates(Refused):
    """Day-first and month-first both fit. The same file can be read again with `day_first` given."""


class DateColumn(NamedTuple):
    """A file's distinct dates, in the order of their first rows."""

    texts: list[str]
    lines: Lines
    readings: NDArray[np.int64]
    """A row for each date, a column for each of `ORDERS`."""
    intraday: bool

    def days(self, order: Order) -> Times:
        return self.readings[:, ORDERS.index(order)]

    def impossible(self, order: Order) -> NDArray[np.intp]:
        """The dates that can be read in some other order, but not in this one."""
        return np.flatnonzero((self.days(order) == NO_DAY) & (self.readings != NO_DAY).any(axis=1))

    def example(self, index: int) -> str:
        return f"{quoted(self.texts[index])} on line {self.lines[index]}"


def choose_order(column: DateColumn, day_first: bool | None) -> tuple[Order, str | None]:
    """The order, and a warning if it was inferred from the dates' spacing rather than proved by a 13th."""
    differing = np.flatnonzero(column.days("month first") != column.days("day first"))
    if _is_year_first(column):
        return "year first", f"Read dates such as {column.example(0)} year first, from their spacing."
    if day_first is not None:
        order: Order = "day first" if day_first else "month first"
        if not _fits(column, order):
            raise Refused(f"The dates cannot be {order}: see {column.example(column.impossible(order)[0])}.")
        return order, None
    if not len(differing):
        return "month first", None
    fitting = [order for order in ORDERS[:2] if _fits(column, order)]
    if not fitting:
        raise Refused(
            f"The dates mix two orders: {column.example(column.impossible('month first')[0])} is day first, "
            f"but {column.example(column.impossible('day first')[0])} is month first. "
            "Export the file again, or write its dates as 2024-01-31."
        )
    if len(fitting) == 1:
        return fitting[0], None
    faults = {order: _faults(column, order) for order in fitting}
    possible, other = sorted(fitting, key=lambda order: len(column.impossible(order)))
    steadier, rougher = sorted(fitting, key=lambda order: faults[order])
    if len(column.impossible(possible)) < len(column.impossible(other)):
        # A lone 13th proves the order, unless the other dates run so well without it that it may be a typo.
        if 2 * faults[other] > faults[possible]:
            return possible, None
    elif 2 * faults[steadier] < faults[rougher]:
        return steadier, f"Read dates such as {column.example(differing[0])} {steadier}, from their spacing."
    raise AmbiguousDates(
        f"The date {column.example(differing[0])} could be day first or month first, "
        "and no other date in the file settles it. Say which comes first."
    )


def _fits(column: DateColumn, order: Order) -> bool:
    count = len(column.texts)
    return len(column.impossible(order)) <= max(1 if count >= 5 else 0, _STRAY_SHARE * count)


def _is_year_first(column: DateColumn) -> bool:
    """24/01/02 is rare, so it must fit far better than either usual order."""
    if not _fits(column, "year first") or (column.readings == column.readings[:, :1]).all():
        return False
    return all(2 * _faults(column, "year first") < _faults(column, order) for order in ORDERS[:2])


def _faults(column: DateColumn, order: Order) -> int:
    """How many dates are impossible, or break the rhythm of daily to quarterly bars that fits them best."""
    days = column.days(order)
    days = days[days != NO_DAY]
    impossible = len(column.impossible(order))
    # Two daily bars are a day or a month apart by chance alone.
    if len(days) <= 2 and not column.intraday:
        return impossible
    weeks = (days - weekday(days)) // 7
    weekends = int(np.count_nonzero(weekday(days) > 4))
    breaks = [_breaks(days), _breaks(days - 2 * weeks) + weekends]
    if not column.intraday:
        months = since_1970(days, "M")
        breaks += [_breaks(weeks), _breaks(months), _breaks(months // 3)]
    return impossible + min(breaks)


def _breaks(counts: Times) -> int:
    steps = np.diff(counts)
    return int(min(np.count_nonzero(steps != 1), np.count_nonzero(steps != -1)))
