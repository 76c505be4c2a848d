"""Studies of prices that hold no edge, or a planted one, to count how often a verdict claims a difference."""

from dataclasses import replace

import numpy as np

from chartspeak.analysis.study import Sample, study
from chartspeak.formulas.evaluate import values_on
from tests.analysis.shapes import path, weekdays

CONDITIONS = (
    "rsi(14) < 30",
    "close > sma(200)",
    "golden_cross",
    "breakout",
    "roc(1) <= -3",
    "streak(down) >= 3",
    "close <= 0.8 * highest(252)",
    "new_high",
    "month == 9",
    "cross(close, sma(20))",
)
HORIZONS = (1, 5, 20, 63)
BLANK = path(1, 2)


def changes(random, symbols, count):
    """Fat-tailed daily changes with calm and wild spells. Half of each symbol's variance is the market's."""
    mood = np.convolve(random.normal(size=count + 119), 0.97 ** np.arange(120), "valid") * 0.1
    shocks = random.standard_t(5, (symbols + 1, count)) * 0.008 * np.exp(mood)
    return np.clip(0.0003 + shocks[0] + shocks[1:], -0.5, 0.5)


def bars_of(daily, times):
    close = 100 * np.cumprod(1 + daily)
    return replace(
        BLANK, time=times, open=close, high=close * 1.005, low=close * 0.995, close=close, volume=close
    )


def verdict_on_noise(seed, symbols, count=2_520):
    random, times = np.random.default_rng(seed), weekdays(count)
    walks = [bars_of(daily, times) for daily in changes(random, symbols, count)]
    condition, horizon = CONDITIONS[seed % len(CONDITIONS)], HORIZONS[seed // len(CONDITIONS) % len(HORIZONS)]
    return study(
        (Sample(bars, values_on(bars, condition)) for bars in walks), horizon, symbols * count
    ).verdict


def verdict_with_edge(seed, symbols, count=2_520, edge_percent=2, horizon=5):
    """Each fall of 3% in a day is followed by the edge, spread over the horizon."""
    random, times = np.random.default_rng(seed), weekdays(count)
    walks = []
    for daily in changes(random, symbols, count):
        for row in range(count):
            if daily[row] <= -0.03:
                daily[row + 1 : row + 1 + horizon] += edge_percent / 100 / horizon
        walks.append(bars_of(daily, times))
    return study(
        (Sample(bars, values_on(bars, "roc(1) <= -3")) for bars in walks), horizon, symbols * count
    ).verdict
