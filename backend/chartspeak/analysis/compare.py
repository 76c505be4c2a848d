"""Lays one series on another's time axis, and finds the date from which both are counted."""

from collections.abc import Sequence

import numpy as np

from chartspeak.core.interval import interval_s, is_intraday
from chartspeak.core.times import DAY_S
from chartspeak.market.bars import Bars, Values
from chartspeak.market.resample import session_days

LONGEST_HOLIDAY_S = 10 * DAY_S


def aligned(values: Values, source: Bars, main: Bars) -> Values:
    """The source's latest value at each main bar: carried over holidays, NaN where it has no history."""
    source_s, main_s = interval_s(source.interval), interval_s(main.interval)
    if is_intraday(main.interval) and not is_intraday(source.interval):
        cutoff = session_days(main) * DAY_S
    elif source_s < main_s:
        cutoff = np.append(main.time[1:], main.time[-1:] + main_s + DAY_S) - 1
    else:
        cutoff = main.time
    rows = np.searchsorted(source.time, cutoff, "right") - 1
    known = (rows >= 0) & (main.time - source.time[rows] <= source_s + LONGEST_HOLIDAY_S)
    return np.where(known, values[rows], np.nan)


def base_row(shown: slice, others: Sequence[Values] = ()) -> int:
    """The bar from whose close changes are counted.

    That is the one before those shown, so that YTD counts from last year's close; or, if a comparison
    (an `aligned` close) starts later, its first.
    """
    base = max(shown.start - 1, 0)
    starts = [np.flatnonzero(np.isfinite(close[base : shown.stop])) for close in others]
    return int(base + max((rows[0] for rows in starts if len(rows)), default=0))
