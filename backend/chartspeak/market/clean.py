"""Sorts, checks and repairs raw prices."""

from dataclasses import replace
from datetime import UTC, datetime

import numpy as np
from numpy.typing import ArrayLike, NDArray

from chartspeak.core.instrument import Instrument
from chartspeak.core.interval import Interval
from chartspeak.market.bars import Bars, Values

UNIT_ERROR_TOLERANCE = 0.12
"""How far, in powers of ten, a jump may be from exactly 100 or 1,000 times: the market moves as well."""
LONGEST_UNIT_ERROR = 30
"""A longer run of bars in another unit is a lasting change, and its prices must be able to fire alerts."""


def clean(
    instrument: Instrument,
    interval: str,
    time: ArrayLike,
    open: ArrayLike,  # noqa: A002
    high: ArrayLike,
    low: ArrayLike,
    close: ArrayLike,
    volume: ArrayLike,
) -> Bars:
    """Sort, drop repeats and rows without prices, and widen a high or low that misses the open or close.

    NaN and zero both mean "no price". A row needs a close, which stands in for its other missing prices.
    Of rows with the same time the last one given stays. The result may be empty.
    """
    times = np.asarray(time, dtype=np.int64)
    prices = np.array([open, high, low, close], dtype=np.float64)
    known = np.isfinite(prices) & (prices != 0)
    rows = np.flatnonzero(known[3])
    rows = rows[np.argsort(times[rows], kind="stable")]
    rows = rows[np.diff(times[rows], append=np.iinfo(np.int64).min // 2) != 0]
    times, prices = times[rows], np.where(known, prices, prices[3]).take(rows, axis=1)
    volumes = np.asarray(volume, dtype=np.float64)[rows]
    highs, lows = prices.max(axis=0), prices.min(axis=0)
    bars = Bars(
        instrument=instrument,
        interval=Interval(interval),
        time=times,
        open=prices[0].copy(),
        high=highs,
        low=lows,
        close=prices[3].copy(),
        volume=np.where(np.isfinite(volumes) & (volumes > 0), volumes, 0.0),
        as_of=int(times[-1]) if len(times) else 0,
    )
    return with_unit_errors_found(bars)


def with_unit_errors_found(bars: Bars) -> Bars:
    """Judged by these bars alone. Their earlier warnings go."""
    found = tuple(bars.time[_in_another_unit(bars.high, bars.low, bars.close)].tolist())
    return replace(
        bars, unit_errors=found, warnings=(_unit_error_warning(bars.symbol, found),) if found else ()
    )


def _in_another_unit(high: Values, low: Values, close: Values) -> NDArray[np.bool_]:
    """Which bars are, in whole or in part, briefly in another unit than those around them."""
    wrong: NDArray[np.bool_] = _unit_steps(high, low) != 0
    steps = _unit_steps(close[1:], close[:-1])
    if steps.any():
        unit = np.concatenate([[0], np.cumsum(steps)])
        run = np.concatenate([[0], np.cumsum(steps != 0)])
        lengths = np.bincount(run)
        usual = unit[run == lengths.argmax()][0]
        wrong |= (unit != usual) & (lengths[run] <= LONGEST_UNIT_ERROR)
    return wrong


def _unit_steps(price: Values, before: Values) -> NDArray[np.int64]:
    """The power of ten between two prices where it is 2 or 3 either way (pence, fils), and otherwise 0."""
    with np.errstate(all="ignore"):
        power = np.log10(np.abs(price / before))
        nearest = np.rint(power)
        is_step = np.isin(np.abs(nearest), (2, 3)) & (np.abs(power - nearest) < UNIT_ERROR_TOLERANCE)
    return np.where(is_step, nearest, 0).astype(np.int64)


def _unit_error_warning(symbol: str, times: tuple[int, ...]) -> str:
    latest = datetime.fromtimestamp(times[-1], UTC)
    day = f"{latest.day} {latest:%B %Y}"
    which = f"The bar of {day} looks" if len(times) == 1 else f"{len(times)} bars, the last on {day}, look"
    return f"{which} like a unit error in {symbol}'s prices, such as pounds among pence. Alerts ignore these."
