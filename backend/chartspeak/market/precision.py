"""How many digits a price deserves."""

import math

import numpy as np

from chartspeak.market.bars import Bars, Values
from chartspeak.market.symbols.listings import directory


def decimals_at(price: float, kind: str) -> int:
    """Two for most things, pips and a tenth for currencies, and four significant digits below 1."""
    power = math.floor(math.log10(abs(price))) if price else 0
    if kind == "currency":
        return 2 if power >= 3 else 3 if abs(price) >= 20 else max(5, 3 - power)
    if kind == "coin" and power == 0:
        return 4
    return 2 if power >= 0 else 3 - power


def decimals_in(bars: Bars) -> int:
    """Contracts and unlisted things have ticks of their own (3.125 for gas), which recent closes show."""
    closes, kind = bars.close, bars.instrument.kind
    usual = decimals_at(float(closes[-1]), kind)
    if kind in ("future", "index") or directory().get(bars.symbol) is None:
        recent = without_float32_noise(closes[-20:])
        six_digits = 5 - math.floor(math.log10(abs(recent[-1])))
        return next(
            (n for n in range(usual, six_digits) if (recent.round(n) == recent).all()), max(usual, six_digits)
        )
    return usual


def without_float32_noise(values: Values) -> Values:
    """228.1300048828125 becomes 228.13: the shortest decimal that is the same 32-bit number. Others stay."""
    result = values.copy()
    with np.errstate(all="ignore"):
        noisy = np.flatnonzero((values.astype(np.float32) == values) & (values != np.rint(values)))
    for digits in (6, 7, 8, 9):
        scale = 10.0 ** np.maximum(digits - 1 - np.floor(np.log10(np.abs(values[noisy]))), 0)
        rounded = np.rint(values[noisy] * scale) / scale
        same = rounded.astype(np.float32) == values[noisy]
        result[noisy[same]] = rounded[same]
        noisy = noisy[~same]
    return result
