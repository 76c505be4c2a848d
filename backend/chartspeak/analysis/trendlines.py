"""Trendlines through real swings, straight in bar position and on the axis in use, as they are drawn."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from chartspeak.analysis.swings import (
    Extreme,
    Swing,
    extremes,
    find_swings,
    flatten_bad_bars,
    typical_ranges,
    view_factor,
)
from chartspeak.core.prices import Scale
from chartspeak.market.bars import Bars, Values

_REVERSAL = 1.5
_TOLERANCE = 0.3
"""How near a swing must be to touch a line, and how far a close may stray past it, in typical ranges."""
_DEEPEST_WICK = 3
"""How far a wick may pierce a line, in tolerances."""
_NEAR, _FAR = 6, 12
"""From the last close, in typical ranges. A line scores half at the first, and is dropped past the second."""
_SHORTEST = 0.06
"""The least share of the bars between a line's anchors."""
_MOST_SWINGS = 80


@dataclass(frozen=True)
class Fit:
    along: Extreme
    anchors: tuple[Swing, Swing]
    touches: tuple[Swing, ...]
    away: float
    """From the last close, in typical ranges."""
    score: float


def fit_trendlines(bars: Bars, scale: Scale) -> list[Fit]:
    """The best unbroken line under the lows and the best over the highs, if there are any, nearest first."""
    bars = flatten_bad_bars(bars)
    swings = find_swings(bars, _REVERSAL)
    kinds: tuple[Extreme, ...] = ("low", "high")
    fits = []
    for kind in kinds:
        if own := [swing for swing in swings if swing.kind == kind][-_MOST_SWINGS:]:
            fits += sorted(_unbroken_lines(bars, own, scale), key=lambda fit: -fit.score)[:1]
    return sorted(fits, key=lambda fit: fit.away)


def _unbroken_lines(bars: Bars, swings: list[Swing], scale: Scale) -> Iterator[Fit]:
    kind = swings[0].kind
    # Highs are turned upside down, so that every line is one that price stays above.
    sign = 1 if kind == "low" else -1

    def height(prices: Values) -> Values:
        return sign * (np.log(prices) if scale == "log" else prices)

    wicks, closes = height(extremes(bars, kind)), height(bars.close)
    ranges = typical_ranges(bars) * view_factor(bars) * (1 if scale == "log" else bars.close)
    tolerance = _TOLERANCE * ranges
    ceiling = np.minimum(closes + tolerance, wicks + _DEEPEST_WICK * tolerance)
    rows = np.array([swing.row for swing in swings])
    last = len(bars) - 1

    for index, first in enumerate(swings[:-1]):
        origin, later = wicks[first.row], rows[index:]
        steepest = np.min((ceiling[first.row + 1 :] - origin) / np.arange(1, len(bars) - first.row))
        for second in swings[index + 1 :]:
            run = second.row - first.row
            slope = (wicks[second.row] - origin) / run
            now = origin + slope * (last - first.row)
            away = abs(closes[-1] - now) / ranges[-1]
            # A rising floor or a falling ceiling is the trend's own line. The others only bound a channel.
            with_trend = slope > 0
            if slope > steepest or run < _SHORTEST * len(bars):
                continue
            if away > (_FAR if with_trend else _NEAR) or (scale == "linear" and sign * now <= 0):
                continue
            line = origin + slope * (later - first.row)
            touching = np.flatnonzero(np.abs(wicks[later] - line) <= tolerance[later])
            touches = tuple(swings[index + offset] for offset in touching)
            score = _touch_score(touches, len(bars)) * (2 if with_trend else 1) / (1 + (away / _NEAR) ** 2)
            yield Fit(kind, (first, second), touches, float(away), float(score))


def _touch_score(touches: tuple[Swing, ...], bar_count: int) -> float:
    """Large turns, many and far apart. Touches close together count as one test of the line."""
    rows = np.array([touch.row for touch in touches]) / bar_count
    tests = np.minimum(np.diff(rows) / _SHORTEST, 1).sum()
    return float(sum(touch.size**0.5 for touch in touches) * (tests * (rows[-1] - rows[0])) ** 0.5)
