"""Splits in a series of bars: those that a feed tells of, and jumps in a file that look like one."""

import math
from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction

import numpy as np

from chartspeak.core.times import DAY_S
from chartspeak.market.bars import Bars, Dividend, Split
from chartspeak.market.resample import session_days

_USUAL_RATIOS = np.array([1.5, 2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20, 25, 30, 40, 50, 100])
_TOLERANCES = np.array([0.02, 0.04, *[0.13] * (len(_USUAL_RATIOS) - 2)])
"""Bad news can take a third or a half off overnight, so those ratios must be met closely."""
_PLAIN_JUMP = math.log(1.2)
"""A smaller split cannot be told from an ordinary gap."""
_APART = 0.08
"""One series may be adjusted for dividends and another not."""


def ratio_name(ratio: float) -> str:
    """10-for-1, 3-for-2, 1-for-20."""
    larger = max(ratio, 1 / ratio)
    simple = Fraction(larger).limit_denominator(20)
    terms = (simple.numerator, simple.denominator) if math.isclose(simple, larger) else (f"{larger:.4g}", 1)
    return "{}-for-{}".format(*(terms if ratio > 1 else terms[::-1]))


def adjusted(bars: Bars, splits: Iterable[Split]) -> Bars:
    """The bars on the basis of after these splits. One is applied only where the bars still jump by it."""
    for split in splits:
        row = _first_row_from(bars, split.time)
        if 0 < row < len(bars) and _jumps_by(bars, row, split.ratio):
            scale = np.where(np.arange(len(bars)) < row, split.ratio, 1.0)
            paid = bars.dividends and tuple(
                Dividend(time, amount / split.ratio if time < split.time else amount)
                for time, amount in bars.dividends
            )
            prices = {name: getattr(bars, name) / scale for name in ("open", "high", "low", "close")}
            bars = replace(bars, **prices, volume=bars.volume * scale, dividends=paid)
        bars = replace(bars, splits=tuple(sorted({*bars.splits, split})))
    return bars


def with_suspected_splits(bars: Bars) -> Bars:
    """Marks each overnight jump by about a usual ratio. A ratio alone is no proof, so no price changes."""
    if bars.instrument.kind not in ("stock", "etf") or len(bars) < 2 or bars.low.min() <= 0:
        return bars
    gaps, found = bars.close[:-1] / bars.open[1:], []
    for row in (np.flatnonzero(np.abs(np.log(gaps)) > math.log(1.45)) + 1).tolist():
        gap, pair = float(gaps[row - 1]), bars[row - 1 : row + 1]
        misses = np.abs(abs(math.log(gap)) - np.log(_USUAL_RATIOS))
        nearest, (day_before, day) = int(misses.argmin()), session_days(pair).tolist()
        ratio = float(_USUAL_RATIOS[nearest] if gap > 1 else 1 / _USUAL_RATIOS[nearest])
        sound = day > day_before and not np.isin(pair.time, bars.unit_errors).any()
        if sound and misses[nearest] < _TOLERANCES[nearest] and _jumps_by(bars, row, ratio):
            found.append(Split(day * DAY_S, ratio))
    return replace(bars, suspected_splits=tuple(found)) if found else bars


def suspected_within(bars: Bars) -> list[Split]:
    """Those of the suspected splits that have some of these bars on each side."""
    if not (bars.suspected_splits and len(bars)):
        return []
    first, last = (int(session_days(end)[0]) * DAY_S for end in (bars[:1], bars[-1:]))
    until = last + max(bars.interval.seconds, DAY_S)
    return [split for split in bars.suspected_splits if first < split.time < until]


def on_basis_of(daily: Bars, other: Bars) -> Bars:
    """The other bars since they last disagreed with the daily ones. There are none if they still do.

    A source restates its intervals one at a time, and a trader may replace one file and not another.
    """
    if other.interval == daily.interval:
        return other
    if other.interval.intraday:
        days = daily[int(daily.time.searchsorted(other.time[0] - DAY_S)) :]
        if not len(days):
            return other
        hours = daily.instrument.hours
        closes = hours.closes_on(days.time // DAY_S)
        first, stop = other.time.searchsorted([closes - (hours.close_s - hours.open_s), closes])
        shared = stop > first
        ends, low, high = stop[shared], days.low[shared], days.high[shared]
        prices = np.array([other.open[first[shared]], other.close[ends - 1]])
        apart = ((prices < low - _APART * np.abs(low)) | (prices > high + _APART * np.abs(high))).all(axis=0)
    else:
        rows = daily.time.searchsorted(other.time)
        shared = (rows < len(daily)) & (other.time >= daily.time[0])
        ends, price = np.flatnonzero(shared) + 1, daily.close[rows[shared]]
        margin = _APART * np.abs(price)
        apart = (price < other.low[shared] - margin) | (price > other.high[shared] + margin)
    if not apart.any():
        return other
    return other[:0] if apart[-1] else other[int(ends[apart][-1]) :]


def _first_row_from(bars: Bars, day_time: int) -> int:
    return int(session_days(bars).searchsorted(day_time // DAY_S))


def _jumps_by(bars: Bars, row: int, ratio: float) -> bool:
    """Whether the bar opens and closes nearer to that ratio from the last close than to the close itself."""
    before, step = bars.close[row - 1], math.log(ratio)
    if abs(step) < _PLAIN_JUMP or min(before, bars.low[row]) <= 0:
        return False
    return all(
        abs(math.log(before / price) - step) < abs(step) / 2 for price in (bars.open[row], bars.close[row])
    )
