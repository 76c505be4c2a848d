"""The first bar since an alert was set on which its condition holds."""

from typing import NamedTuple

import numpy as np

from chartspeak.alerts.bars import closed_rows, is_rewritten
from chartspeak.analysis.anchors import trading_date
from chartspeak.market.bars import Bars, Values
from chartspeak.market.resample import bar_end
from chartspeak.workspace.alerts import Alert, PriceWhenSet


class Hit(NamedTuple):
    bars: Bars
    row: int
    reached: float

    @property
    def time(self) -> int:
        return int(self.bars.time[self.row])


def first_new_row(bars: Bars, armed: PriceWhenSet) -> int:
    """The first of the alert's own bars that had yet to close when it was set."""
    # A file of these bars may lag behind the newest price, and what it then catches up on is old.
    first = int(bars.time.searchsorted(armed.as_of, "right"))
    if first and bar_end(bars, first - 1) > armed.as_of:
        first -= 1
    return max(first, int(bars.time.searchsorted(armed.unclosed_from)))


def first_row_met(
    alert: Alert, bars: Bars, held: Values, first: int, now: float, *, again: bool
) -> int | None:
    """`held` is the condition on the last bars, from row `first` on at least.

    To fire `again`, it must first have stopped holding on a closed bar.
    """
    held, closed = held[len(held) - (len(bars) - first) :], closed_rows(bars, now) - first
    stopped = np.flatnonzero(held[: max(closed, 0)] == 0)
    if again and not len(stopped):
        return None
    start = int(stopped[0]) if again else 0
    met = np.flatnonzero(held[start : max(closed, 0) if alert.trigger == "close" else None] == 1)
    return first + start + int(met[0]) if len(met) else None


def has_moved(newest: Bars, armed: PriceWhenSet) -> bool:
    """Whether any price has come since."""
    if newest.as_of > armed.as_of or (newest.interval, newest.time[-1]) != (armed.interval, armed.time):
        return True
    if is_rewritten(newest, -1, armed):
        return False
    moves = newest.high[-1] - armed.high, newest.low[-1] - armed.low, newest.close[-1] - armed.close
    return bool(max(map(abs, moves)) > armed.rounding)


def is_past_expiry(alert: Alert, bars: Bars, row: int) -> bool:
    return alert.expires is not None and trading_date(bars, row) > alert.expires
