"""What followed a condition, against what followed any bar, and whether the gap is more than chance.

The gap between the two means is a sum over dates: each date's price changes, weighted by the events and the
other bars whose horizons were then running. The squares of those terms add up to its variance, which allows
for overlapping horizons, symbols that move together and volatile periods.
"""

import math
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from chartspeak.analysis.returns import Summary, summary_of
from chartspeak.core.times import Times
from chartspeak.core.validation import Frozen
from chartspeak.market.bars import Bars, Values

Verdict = Literal["better", "worse", "no_difference", "too_few"]

FEWEST_EVENTS = 10
FEWEST_OCCASIONS = 6
_PATH_STEPS = 20
_PATHS_SAMPLED = 2_000


class Path(Frozen):
    """The change in per cent after so many bars: its median, and the ends of its middle half."""

    bars: list[int]
    low: list[float]
    median: list[float]
    high: list[float]


class Events(NamedTuple):
    bars: Bars
    rows: Times
    changes: Values


class Findings(NamedTuple):
    events: list[Events]
    """Of each symbol that has any."""
    unfinished: int
    """Events too recent to have an outcome."""
    occasions: int
    """Separate times at which the condition began to hold.

    Those on one date, or within one horizon, count once.
    """
    summary: Summary
    base: Summary
    first: int | None
    last: int | None
    """The first and last bars that could have been events."""
    verdict: Verdict
    path: Path | None
    base_path: Path | None


class Sample(NamedTuple):
    bars: Bars
    """Closed ones only."""
    held: Values
    """The condition on each. NaN outside the dates asked for."""


def study(samples: Iterable[Sample], horizon: int, most_bars: int) -> Findings:
    """`most_bars` is at least the number of bars in all the samples."""
    events: list[Events] = []
    base_starts: list[tuple[Values, Times]] = []
    onsets: list[Times] = []
    ends: list[int] = []
    studied: list[tuple[Bars, NDArray[np.bool_], Times]] = []
    base_growth, filled, unfinished = np.empty(most_bars), 0, 0
    every = math.ceil(most_bars / _PATHS_SAMPLED)
    for bars, held in samples:
        taken, began = _spaced((held == 1).nonzero()[0], horizon)
        close, count = bars.close, max(len(bars) - horizon, 0)
        finished = int(taken.searchsorted(count))
        unfinished += len(taken) - finished
        eligible = (held[:count] >= 0) & (close[:count] > 0)
        base_rows = eligible.nonzero()[0]
        if not len(base_rows):
            continue
        growth = close[horizon:] / close[:count]  # No clean bar has a close of zero.
        base_growth[filled : (filled := filled + len(base_rows))] = growth[eligible]
        base_starts.append((close, base_rows[-filled % every :: every].copy()))
        ends += (int(bars.time[base_rows[0]]), int(bars.time[base_rows[-1]]))
        kept = eligible[taken[:finished]]
        studied.append((bars, eligible, rows := taken[:finished][kept]))
        if len(rows):
            events.append(Events(bars, rows, 100 * (growth[rows] - 1)))
            onsets.append(bars.time[rows[began[:finished][kept]]])
    summary = Summary(**summary_of(np.concatenate([[], *(each.changes for each in events)])))
    base_changes = base_growth[:filled]
    base_changes -= 1
    base_changes *= 100
    base = Summary(**summary_of(base_changes))
    occasions = 0
    verdict: Verdict = "too_few"
    if events:
        dates, by_date = _gap_by_date(studied, summary.count, base.count, horizon)
        occasions = len(_spaced(np.unique(dates.searchsorted(np.concatenate(onsets))), horizon)[0])
        if summary.count >= FEWEST_EVENTS and occasions >= FEWEST_OCCASIONS:
            verdict = _verdict(by_date, occasions)
    every = math.ceil(summary.count / _PATHS_SAMPLED)
    starts = [(bars.close, rows[at % every :: every]) for at, (bars, rows, _) in enumerate(events)]
    paths = _path(starts, summary, horizon), _path(base_starts, base, horizon)
    first, last = min(ends, default=None), max(ends, default=None)
    return Findings(events, unfinished, occasions, summary, base, first, last, verdict, *paths)


def _spaced(rows: Times, gap: int) -> tuple[Times, NDArray[np.bool_]]:
    """Those at least `gap` after the last one taken, and whether the condition had lapsed before each."""
    listed, taken, began, at, lapses = rows.tolist(), [], [], 0, -1
    while at < len(listed):
        taken.append(row := listed[at])
        began.append(lapses != (lapses := row - at))
        at = bisect_left(listed, row + gap, at + 1)
    return np.array(taken, dtype=np.int64), np.array(began, dtype=np.bool_)


def _gap_by_date(
    studied: Sequence[tuple[Bars, NDArray[np.bool_], Times]], events: int, base: int, horizon: int
) -> tuple[Times, Values]:
    """Each date's gain from 1 held long across the events and 1 short across all bars, for the horizon."""
    made: dict[int, tuple[Times, Values]] = {}
    for bars, eligible, rows in studied:
        close, count = bars.close, len(eligible)
        bought = np.zeros(len(close))
        bought[:count] = eligible / close[:count]
        bought[rows] *= 1 - base / events
        held = bought.cumsum()
        held[horizon:] = held[horizon:] - held[:count]
        gains = held[:-1] * (close[1:] - close[:-1])
        # Symbols with the same dates share one array of them.
        if earlier := made.get(id(bars.time)):
            gains += earlier[1]
        made[id(bars.time)] = bars.time[1:], gains
    dates, places = np.unique(np.concatenate([times for times, _ in made.values()]), return_inverse=True)
    return dates, np.bincount(places, np.concatenate([gains for _, gains in made.values()])) / -base


def _verdict(by_date: Values, occasions: int) -> Verdict:
    gap, error = by_date.sum(), math.sqrt(by_date @ by_date)
    # Student's 5% point. Few occasions must clear a higher bar.
    needed = 1.96 + 2.4 / (occasions - 1) + 3 / (occasions - 1) ** 2
    if abs(gap) <= max(needed * error, 1e-11):
        return "no_difference"
    return "better" if gap > 0 else "worse"


def _path(starts: Sequence[tuple[Values, Times]], summary: Summary, horizon: int) -> Path | None:
    """From those rows of those closes. Of very many they are an evenly spread sample."""
    if not any(len(rows) for _, rows in starts):
        return None
    steps = np.unique(np.linspace(0, horizon, _PATH_STEPS + 1).round().astype(np.int64))
    closes = np.concatenate([close[steps[:, None] + rows] for close, rows in starts], axis=1)
    paths = np.sort(closes / closes[0], axis=1)
    low, median, high = (_quantile(paths, share) for share in (0.25, 0.5, 0.75))
    return Path(bars=steps.tolist(), low=low, median=[*median[:-1], summary.median_percent or 0], high=high)


def _quantile(ordered: Values, share: float) -> list[float]:
    place = share * (ordered.shape[1] - 1)
    below, above = ordered[:, math.floor(place)], ordered[:, math.ceil(place)]
    return cast(list[float], (100 * (below + (above - below) * (place % 1) - 1)).tolist())
