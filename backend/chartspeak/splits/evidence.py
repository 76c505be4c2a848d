"""Whether a symbol's history has been restated since a session last saw it, and by what ratio."""

import math
from typing import NamedTuple

import numpy as np

from chartspeak.core.times import DAY_S, Times
from chartspeak.market.bars import Bars, Split, Values, without_unit_error_bars
from chartspeak.workspace.alerts import PriceWhenSet
from chartspeak.workspace.basis import Basis

SAMPLE_BARS, LATEST_BARS = 10, 3
SMALLEST_STEP = math.log(1.04)
"""A history that moves by less, with no word from the feed, has been adjusted for a dividend."""
RENEW_AFTER_BARS = 5
"""So that a file that keeps only its latest bars still has the sample's."""
JUMP_WAIT_BARS = 60
"""How long a jump that looks like a split is given to be adjusted."""
_CENT = 0.01


class Restatement(NamedTuple):
    ratio: float
    """Old prices over new."""
    volume_follows: bool = True
    split: Split | None = None
    """Where one split that the source knows of accounts for it."""


def basis_of(bars: Bars | None, now: int) -> Basis:
    if bars is None:
        return Basis(noted_at=now)
    last = without_unit_error_bars(bars)[-SAMPLE_BARS:]
    rows = zip(last.time.tolist(), last.close.tolist(), last.volume.tolist(), strict=True)
    return Basis(noted_at=now, interval=bars.interval, bars=tuple(rows), currency=bars.instrument.currency)


def restatement(basis: Basis, bars: Bars) -> Restatement | None:
    """A crash changes no earlier bar, so it is never one."""
    if not basis.bars:
        return _by_known_splits(bars, bars.instrument.hours.day_at(basis.noted_at) * DAY_S)
    times, closes, volumes = map(np.array, zip(*basis.bars, strict=True))
    rows = bars.time.searchsorted(times).clip(max=len(bars) - 1)
    shared = (bars.time[rows] == times) & (closes > 0) & (bars.close[rows] > 0)
    if basis.interval != bars.interval or shared.sum() < 2:
        return None
    every = np.flatnonzero(shared)
    # A downloader that fetches only the last few days restates only those.
    for picked in (every, every[-LATEST_BARS:]) if len(every) > LATEST_BARS else (every,):
        if found := _at_one_ratio(closes[picked], volumes[picked], bars, rows[picked], int(times[-1])):
            return found
    return None


def _at_one_ratio(old: Values, volumes: Values, bars: Bars, rows: Times, last: int) -> Restatement | None:
    new = bars.close[rows]
    # The newest may have been forming. It need only show that it is on the same side of the split.
    ratios, newest = (old / new)[:-1], math.log(old[-1] / new[-1])
    ratio = float(np.median(ratios))
    step, rounding = math.log(ratio), 0.001 + min(_CENT / min(old.min(), new.min()), 0.05)
    if abs(step) < 0.005 or np.mean(np.abs(ratios / ratio - 1) < rounding) < 0.75:
        return None
    if abs(step) > SMALLEST_STEP and abs(newest - step) > abs(newest):
        return None
    found = _exact_ratio(ratio, bars, last, rounding)
    moved = bars.volume[rows][:-1].sum(), volumes[:-1].sum()
    return found and found._replace(
        volume_follows=abs(moved[0] - moved[1] * ratio) <= abs(moved[0] - moved[1])
    )


def restatement_since(armed: PriceWhenSet, bars: Bars) -> Restatement | None:
    """By the one price that an alert holds, for where there is no basis."""
    day = bars.instrument.hours.day_at(armed.as_of - 1) * DAY_S
    if bars.interval.intraday and bars.interval != armed.interval:
        return _by_known_splits(bars, day)
    time = armed.time if bars.interval == armed.interval else day
    row = int(bars.time.searchsorted(time))
    if row == len(bars) or bars.time[row] != time or min(armed.close, bars.low[row]) <= 0:
        return _by_known_splits(bars, day)
    if bars.low[row] * 0.96 <= armed.close <= bars.high[row] * 1.04:
        return None
    if armed.close_before and bars.interval == armed.interval and row:
        ratio = float(armed.close_before / bars.close[row - 1])
        return _exact_ratio(ratio, bars, day, 0.002) if ratio > 0 else None
    # The price was one of many in its bar, so it gives the ratio only roughly.
    ratio, reach = float(armed.close / bars.close[row]), math.log(bars.high[row] / bars.low[row])
    rough = _exact_ratio(ratio, bars, day, 0.002 + min(reach, 0.05)) if max(ratio, 1 / ratio) > 1.4 else None
    return _by_known_splits(bars, day) or rough


def needs_renewing(basis: Basis, bars: Bars) -> bool:
    if not basis.bars or basis.interval != bars.interval:
        return True
    newer = len(bars) - int(bars.time.searchsorted(basis.bars[-1][0], "right"))
    return newer >= RENEW_AFTER_BARS and not jump_since(basis, bars)


def jump_since(basis: Basis, bars: Bars) -> Split | None:
    """A recent jump in a file, which the user may yet adjust for, or stop adjusting for."""
    if not basis.bars or bars.source != "files":
        return None
    after = max(basis.bars[-1][0], int(bars.time[-JUMP_WAIT_BARS:][0]))
    return min((each for each in (*bars.suspected_splits, *bars.splits) if each.time > after), default=None)


def renewed(old: Basis | None, bars: Bars, now: int) -> Basis:
    """It stays before such a jump, so that lines can follow either way."""
    if old and (jump := jump_since(old, bars)):
        return basis_of(bars[: int(bars.time.searchsorted(jump.time))], now).but(after_jump=old.after_jump)
    return basis_of(bars, now)


def _by_known_splits(bars: Bars, after: int) -> Restatement | None:
    splits = [split for split in bars.splits if split.time > after]
    ratio = math.prod(split.ratio for split in splits)
    return None if math.isclose(ratio, 1) else Restatement(ratio, split=None if splits[1:] else splits[0])


def _exact_ratio(ratio: float, bars: Bars, after: int, tolerance: float) -> Restatement | None:
    """The exact ratio that a measured one stands for."""
    known = _by_known_splits(bars, after)
    if known and math.isclose(known.ratio, ratio, rel_tol=tolerance):
        return known
    if abs(math.log(ratio)) < SMALLEST_STEP:
        return None
    larger = max(ratio, 1 / ratio)
    simple = (round(larger * parts) / parts for parts in (1, 2, 3, 4, 5, 10, 20))
    exact = next(
        (each for each in simple if each > 1 and math.isclose(each, larger, rel_tol=tolerance)), larger
    )
    return Restatement(exact if ratio > 1 else 1 / exact)
