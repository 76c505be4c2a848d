"""Swing highs and lows: the turns that levels, trendlines and retracements are anchored on.

Distances are logarithms of price, measured against the bars' own range, so nothing depends on the unit.
"""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from chartspeak.core.prices import Point
from chartspeak.core.times import DAY_S
from chartspeak.market.bars import Bars, Values

Extreme = Literal["high", "low"]

FEWEST_BARS = 30
_YEAR_OF_BARS = 250
_RANGE_PERIOD = 30
_LONGEST_CLOSURE_S = 5 * DAY_S


@dataclass(frozen=True)
class Swing:
    kind: Extreme
    row: int
    time: int
    price: float
    size: float
    """The shorter of the moves into and out of it, in typical ranges."""

    @property
    def point(self) -> Point:
        return Point(time=self.time, price=self.price)


def extremes(bars: Bars, kind: Extreme) -> Values:
    return bars.high if kind == "high" else bars.low


def flatten_bad_bars(bars: Bars) -> Bars:
    """Bars with a unit error, or a price at or under zero, become the last good close. Rows are kept."""
    good = (bars.low > 0) & ~np.isin(bars.time, bars.unit_errors)
    if good.all() or bars.close[-1] <= 0:  # No earlier close can stand in for today's.
        return bars
    if not good.any():
        return bars[good]
    first = int(good.argmax())
    filler = bars.close[np.maximum.accumulate(np.where(good, np.arange(len(bars)), first))]
    flattened = replace(
        bars,
        open=np.where(good, bars.open, filler),
        high=np.where(good, bars.high, filler),
        low=np.where(good, bars.low, filler),
        close=np.where(good, bars.close, filler),
    )
    return flattened[first:]


def _true_ranges(bars: Bars) -> Values:
    before = np.concatenate((bars.close[:1], bars.close[:-1]))
    return np.log(np.maximum(bars.high, before) / np.minimum(bars.low, before))


def typical_ranges(bars: Bars) -> Values:
    """At each bar, the mean true range of the bars around it."""
    ranges = _true_ranges(bars)
    totals = np.concatenate(([0], np.cumsum(ranges)))
    width = min(_RANGE_PERIOD, len(bars))
    start = np.clip(np.arange(len(bars)) - width // 2, 0, len(bars) - width)
    # Without a floor, any tick in a stretch of flat bars would be a swing.
    floor = float(np.median(ranges)) / 4
    means: Values = (totals[start + width] - totals[start]) / width
    return np.maximum(means, floor)


def view_factor(bars: Bars) -> float:
    """The more bars in view, the larger a turn must be for the eye to count it. 1 for a year of days."""
    return float((len(bars) / _YEAR_OF_BARS) ** 0.3)


def why_no_swings(bars: Bars) -> str | None:
    """Why no swings can be read from these bars, as a clause; None if they can."""
    if len(bars) < FEWEST_BARS:
        return f"it takes {FEWEST_BARS} bars, and there are only {len(bars)}"
    if bars.close[-1] <= 0:
        return "its price is not above zero"
    if np.median(_true_ranges(bars)) == 0:
        return "the price has hardly moved"
    steps, length = np.diff(bars.time), bars.interval.seconds
    holes = steps[steps > 1.5 * length + _LONGEST_CLOSURE_S]
    if holes.sum() > steps.sum() / 2 or np.median(steps) > 3 * length:
        return "too many bars are missing"
    return None


def find_swings(bars: Bars, reversal: float) -> list[Swing]:
    """Highs and lows in turn, each reached and left by `reversal` typical ranges at least, oldest first."""
    # The first turn was not seen arriving and the last has not been left, so neither is a swing.
    return find_turns(bars, reversal)[1:-1]


def find_turns(bars: Bars, reversal: float) -> list[Swing]:
    """The swings, with the start of the first leg and the furthest point so far of the last."""
    if why_no_swings(bars):
        return []
    ranges = typical_ranges(bars)
    needed = reversal * view_factor(bars) * ranges
    turns = _zigzag(np.log(bars.high).tolist(), np.log(bars.low).tolist(), needed.tolist())
    prices = [float(extremes(bars, kind)[row]) for kind, row in turns]
    legs = [0.0, *np.abs(np.diff(np.log(prices))).tolist(), 0.0]
    return [
        Swing(
            kind, row, int(bars.time[row]), prices[index], min(legs[index : index + 2]) / float(ranges[row])
        )
        for index, (kind, row) in enumerate(turns)
    ]


def _zigzag(highs: list[float], lows: list[float], needed: list[float]) -> list[tuple[Extreme, int]]:
    turns: list[tuple[Extreme, int]] = []
    seeking: Extreme | None = None
    top = bottom = 0
    for row in range(1, len(highs)):
        if highs[row] > highs[top]:
            top = row
        if lows[row] < lows[bottom]:
            bottom = row
        # A bar does not say whether its high or its low came first, so it never confirms its own turn.
        if seeking != "low" and top < row and highs[top] - lows[row] >= needed[top]:
            turns.append(("high", top))
            seeking, bottom = "low", min(range(top + 1, row + 1), key=lows.__getitem__)
        elif seeking != "high" and bottom < row and highs[row] - lows[bottom] >= needed[bottom]:
            turns.append(("low", bottom))
            seeking, top = "high", max(range(bottom + 1, row + 1), key=highs.__getitem__)
    if seeking is not None:
        turns.append((seeking, top if seeking == "high" else bottom))
    return turns
