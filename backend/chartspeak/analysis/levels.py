"""Support and resistance: narrow zones where price has turned more than once."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from chartspeak.analysis.swings import Swing, find_swings, flatten_bad_bars, typical_ranges, view_factor
from chartspeak.core.interval import Interval
from chartspeak.market.bars import Bars
from chartspeak.workspace.drawings import Evidence

Side = Literal["support", "resistance"]

_FEWEST_TOUCHES = 2
_MOST_A_SIDE = 3
_CANDIDATES_A_SIDE = 60
_LEAST_HELD = 1 / 3
_SPACING = 2
"""Between the lines of two zones, in the sum of their half-widths."""
_NEAR = 6
"""In typical ranges. A zone this far from the price scores half."""
_FAR = 12
"""A zone further than this is kept only if its side has no other."""
_WEAKEST = 0.3
"""A zone is left out if it scores under this share of the best on its side."""


class Tuning(NamedTuple):
    """Both in typical ranges."""

    reversal: float
    half_width: float


CHOSEN = Tuning(reversal=2.0, half_width=0.4)
"""By `bench/levels_edge.py`."""


@dataclass(frozen=True)
class PriceZone:
    side: Side
    price: float
    """That of one of its touches."""
    half_width: float
    touches: tuple[Swing, ...]
    """Each time that it held, oldest first."""
    broke: int
    """How often closes have gone from one side of the zone to the other since its first touch."""


class _Candidate(NamedTuple):
    zone: PriceZone
    score: float
    far: bool


def find_zones(bars: Bars, tuning: Tuning = CHOSEN) -> list[PriceZone]:
    """The strongest few zones on each side of the last close, nearest first."""
    bars = flatten_bad_bars(bars)
    swings = find_swings(bars, tuning.reversal)
    if not swings:
        return []
    chosen: list[_Candidate] = []
    for candidate in sorted(_candidates(bars, swings, tuning.half_width), key=lambda each: -each.score):
        if _is_worth_adding(candidate, chosen):
            chosen.append(candidate)
    return sorted((each.zone for each in chosen), key=lambda zone: abs(zone.price - bars.close[-1]))


def zone_at(bars: Bars, price: float) -> PriceZone | None:
    """The record of a price that someone else chose, or None if it has too few touches to be a zone."""
    bars = flatten_bad_bars(bars)
    swings = find_swings(bars, CHOSEN.reversal)
    if not swings:
        return None
    half_width = price * CHOSEN.half_width * float(typical_ranges(bars)[-1]) * view_factor(bars)
    touches = [swing for swing in swings if abs(swing.price - price) <= half_width]
    return _zone(bars, price, half_width, touches) if len(touches) >= _FEWEST_TOUCHES else None


def evidence_for(zone: PriceZone, price: float, interval: Interval) -> Evidence:
    """For a line at the zone's rounded price. The zone widens if rounding would leave a touch outside."""
    return Evidence(
        touches=tuple(touch.point for touch in zone.touches),
        held=len(zone.touches),
        broke=zone.broke,
        half_width=max(zone.half_width, *(abs(touch.price - price) for touch in zone.touches)),
        interval=interval,
    )


def _zone(bars: Bars, price: float, half_width: float, swings: list[Swing]) -> PriceZone:
    touches = tuple(sorted(swings, key=lambda swing: swing.row))
    heights = bars.close[touches[0].row :] - price
    above = heights[np.abs(heights) > half_width] > 0
    broke = int(np.count_nonzero(above[1:] != above[:-1]))
    return PriceZone(
        "support" if price <= bars.close[-1] else "resistance", price, half_width, touches, broke
    )


def _candidates(bars: Bars, swings: list[Swing], half_width: float) -> list[_Candidate]:
    """A zone around each swing that others share. Large, recent and near turns count most; breaks detract."""
    swings = sorted(swings, key=lambda swing: swing.price)
    prices = np.array([swing.price for swing in swings])
    rows = np.array([swing.row for swing in swings])
    last = float(bars.close[-1])
    ranges = typical_ranges(bars) * view_factor(bars)
    # A zone has to fit both the bars that made it and those that will test it.
    half_widths = prices * half_width * np.sqrt(ranges[rows] * ranges[-1])
    starts = np.searchsorted(prices, prices - half_widths, side="left")
    ends = np.searchsorted(prices, prices + half_widths, side="right")

    weights = np.array([swing.size for swing in swings]) ** 0.75 * 3 ** (rows / len(bars))
    totals = np.concatenate(([0], np.cumsum(weights)))
    away = np.abs(np.log(prices / last)) / ranges[-1]
    # Swings with the same neighbours tie on the sum. Their own weights give the line to the greatest.
    scores = (totals[ends] - totals[starts] + weights / 10) / (1 + (away / _NEAR) ** 2)
    ranked = np.argsort(-scores, kind="stable")
    ranked = ranked[(ends - starts)[ranked] >= _FEWEST_TOUCHES]
    below = prices[ranked] <= last

    candidates = []
    for index in [*ranked[below][:_CANDIDATES_A_SIDE], *ranked[~below][:_CANDIDATES_A_SIDE]]:
        zone = _zone(
            bars, float(prices[index]), float(half_widths[index]), swings[starts[index] : ends[index]]
        )
        held_share = len(zone.touches) / (len(zone.touches) + zone.broke)
        if held_share > _LEAST_HELD:
            candidates.append(_Candidate(zone, scores[index] * held_share, far=away[index] > _FAR))
    return candidates


def _is_worth_adding(new: _Candidate, better: list[_Candidate]) -> bool:
    peers = [other for other in better if other.zone.side == new.zone.side]
    if peers and (new.far or len(peers) == _MOST_A_SIDE or new.score < _WEAKEST * peers[0].score):
        return False
    return all(
        abs(new.zone.price - other.zone.price) > _SPACING * (new.zone.half_width + other.zone.half_width)
        for other in better
    )
