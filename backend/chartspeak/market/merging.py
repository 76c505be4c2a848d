"""Two histories of one symbol, at one interval, as one."""

from dataclasses import replace
from typing import Any

import numpy as np

from chartspeak.market.bars import COLUMNS, Bars, Dividend, Values
from chartspeak.market.clean import with_unit_errors_found

_LEAST_RESTATEMENT = 1.2
_AGREEMENT = 0.05
"""Vendors differ a little, and a file may be adjusted for its last few dividends."""
_BARS_COMPARED = 60


def merged(under: Bars, over: Bars) -> Bars:
    """All of `over`, and those of `under` whose time it does not cover. The rest is as `over` has it."""
    reach = over.interval.seconds if over.interval.intraday else 1
    covered = over.time.searchsorted(under.time - reach, "right") < over.time.searchsorted(under.time + reach)
    kept = under[~covered]
    if not len(kept):
        return over
    order = np.argsort(np.concatenate([kept.time, over.time]), kind="stable")
    columns: dict[str, Any] = {
        name: np.concatenate([getattr(kept, name), getattr(over, name)])[order] for name in COLUMNS
    }
    # Dividends that are known for only some of the years would understate a return.
    known = over.dividends is not None and under.dividends is not None
    paid = dict(under.dividends or ()) | dict(over.dividends or ())
    return with_unit_errors_found(
        replace(
            over,
            **columns,
            as_of=under.as_of if kept.time[-1] > over.time[-1] else over.as_of,
            dividends=tuple(Dividend(*each) for each in sorted(paid.items())) if known else None,
        )
    )


def shared_prices(one: Bars, other: Bars) -> tuple[Values, Values]:
    """The open, high, low and close of each, at the times that both have."""
    _, here, there = np.intersect1d(one.time, other.time, assume_unique=True, return_indices=True)
    return _prices(one)[:, here], _prices(other)[:, there]


def agree(one: Bars, other: Bars) -> bool:
    """Whether they have times in common, and lately the same closes at them."""
    these, those = (prices[3, -_BARS_COMPARED:] for prices in shared_prices(one, other))
    return bool(len(these) and np.median(np.abs(these / those - 1)) < _AGREEMENT)


def ratio_between(one: Bars, other: Bars) -> float | None:
    """What turns the first's prices into the other's, if they are the same moves on another scale."""
    these, those = shared_prices(one, other)
    if these.shape[1] < 2 or min(these.min(), those.min()) <= 0:
        return None
    logs = np.log(those / these)
    in_step = logs.std() < 0.1 * min(np.log(these).std(), np.log(those).std())
    if not in_step or abs(np.median(logs)) < np.log(_LEAST_RESTATEMENT):
        return None
    # Splits and units are round numbers, which rounded prices only come near.
    ratio = float(np.exp(np.median(logs)))
    larger = max(ratio, 1 / ratio)
    larger = round(larger, 2) if abs(round(larger * 2) / 2 / larger - 1) > 0.002 else round(larger * 2) / 2
    return larger if ratio > 1 else 1 / larger


def rescaled(bars: Bars, ratio: float) -> Bars:
    """Prices and dividends times the ratio. Volumes stay: a change of unit would not touch them."""
    columns: dict[str, Any] = {name: (getattr(bars, name) * ratio).round(12) for name in COLUMNS[1:5]}
    dividends = bars.dividends and tuple(Dividend(time, amount * ratio) for time, amount in bars.dividends)
    return replace(bars, **columns, dividends=dividends)


def scale_words(ratio: float) -> str:
    return f"multiplied by {ratio:g}" if ratio > 1 else f"divided by {1 / ratio:g}"


def _prices(bars: Bars) -> Values:
    return np.array([bars.open, bars.high, bars.low, bars.close])
