"""Where each symbol stands among the others, date by date."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from chartspeak.core.times import DAY_S
from chartspeak.market.bars import Bars

_LONGEST_CARRY_S = 10 * DAY_S


def ranked(grid: NDArray[np.float64], bars: Sequence[Bars]) -> NDArray[np.float64]:
    """From 1 (lowest) to 99. A symbol with no bar on a date counts with its last value."""
    times = [each.time[-grid.shape[1] :] for each in bars]
    dates = np.unique(np.concatenate(times))
    by_date = np.empty((len(dates), len(bars)))
    for column, values, own in zip(by_date.T, grid, times, strict=True):
        last = own.searchsorted(dates, "right") - 1
        fresh = (last >= 0) & (dates - own[last] <= _LONGEST_CARRY_S)
        column[:] = np.where(fresh, values[-len(own) :][last], np.nan)
    for values in by_date:
        known = np.sort(values[~np.isnan(values)])
        place = (known.searchsorted(values) + known.searchsorted(values, "right") - 1) / 2
        share = place / (len(known) - 1) if len(known) > 1 else 0.5
        values[:] = np.where(np.isnan(values), np.nan, np.rint(1 + 98 * share))
    ranks = np.full(grid.shape, np.nan)
    for row, column, own in zip(ranks, by_date.T, times, strict=True):
        row[-len(own) :] = column[dates.searchsorted(own)]
    return ranks
