"""Dividends. In an adjusted close, each scales all earlier prices by 1 - amount / the close before it."""

import numpy as np

from chartspeak.core.times import Times
from chartspeak.market.bars import Bars, Dividend, Values

_LARGEST_SHARE = 0.3
"""A larger step is a split or a spin-off."""


def dividends_in(times: Times, close: Values, adjusted: Values) -> tuple[Dividend, ...] | None:
    """From the steps in a file's adjusted close. None if it has no such column."""
    known = np.isfinite(adjusted) & (adjusted > 0) & (close > 0)
    if known.mean() < 0.9:
        return None
    times, close, adjusted = times[known], close[known], adjusted[known]
    last_digit = next((10.0**-n for n in range(2, 7) if np.array_equal(adjusted.round(n), adjusted)), 0)
    factors, noises = (adjusted / close).tolist(), (2e-6 + last_digit / adjusted).tolist()
    found, since = [], 0
    for row in range(1, len(factors)):
        share = 1 - factors[since] / factors[row]
        if abs(share) > noises[since] + noises[row]:
            since = row
            if 0 < share < _LARGEST_SHARE:
                found.append(Dividend(int(times[row]), share * float(close[row - 1])))
    return tuple(found)


def with_dividends(bars: Bars) -> Values:
    """What the first close grows to if each dividend buys more."""
    growth = np.ones(len(bars))
    for time, amount in bars.dividends or ():
        row = int(bars.time.searchsorted(time))
        if 0 < row < len(bars) and amount < bars.close[row - 1]:
            growth[row] /= 1 - amount / bars.close[row - 1]
    grown: Values = bars.close * np.cumprod(growth)
    return grown
