"""What the bars say now: a sentence each on trend, momentum, volatility and volume."""

import math

import numpy as np

from chartspeak.core.words import figure, listed, percent
from chartspeak.formulas.evaluate import values_on
from chartspeak.market.bars import Bars, without_unit_error_bars

OVERSOLD, OVERBOUGHT = 30, 70

_VOLUME_BARS = 20
_USUAL_BARS = 100


def latest(formula: str, bars: Bars) -> float | None:
    """The formula's last value, if it has one."""
    value = float(values_on(bars, formula, 1)[0])
    return None if math.isnan(value) else value


def rsi_now(bars: Bars) -> float | None:
    return latest("rsi(14)", bars)


def relative_volume(bars: Bars) -> float | None:
    """The last bar's volume over the mean of the 20 before, or None where there is no volume to go by."""
    before = bars.volume[-_VOLUME_BARS - 1 : -1]
    if len(before) < _VOLUME_BARS or not np.median(before) or not bars.volume[-1]:
        return None
    return float(bars.volume[-1] / before.mean())


def trend(bars: Bars) -> str | None:
    averages = {period: value for period in (20, 50, 200) if (value := latest(f"sma({period})", bars))}
    pair = list(averages.items())[-2:]
    if len(pair) < 2:
        return None
    price, (_, fast), (_, slow) = float(bars.close[-1]), *pair
    unit = {"1d": "day", "1wk": "week", "1mo": "month"}.get(bars.interval, "bar")
    places = [f"{distance(price, average)} its {period}-{unit} average" for period, average in pair]
    way = "up" if price > fast > slow else "down" if price < fast < slow else "mixed"
    return f"The trend is {way}: the price is {listed(places)}."


def distance(price: float, line: float) -> str:
    """Where one price stands to another: "2.1% above", "0.04% below", "level with"."""
    if min(price, line) <= 0:  # There is no per cent of that.
        return "level with" if price == line else "above" if price > line else "below"
    gap = (price / line - 1) * 100
    if not round(gap, 2):
        return "level with"
    return f"{percent(gap, 1 if abs(gap) >= 0.5 else 2)} {'above' if gap > 0 else 'below'}"


def momentum(bars: Bars) -> str | None:
    rsi = rsi_now(bars)
    if rsi is None:
        return None
    state = "neither overbought nor oversold"
    if not OVERSOLD < rsi < OVERBOUGHT:
        state = "overbought" if rsi >= OVERBOUGHT else "oversold"
    histogram = latest("macd().histogram", bars)
    if histogram is not None:
        state += f", and MACD is {'above' if histogram > 0 else 'below'} its signal line"
    return f"RSI is {rsi:.1f}, {state}."


def volatility(bars: Bars) -> str | None:
    bars = without_unit_error_bars(bars)
    ranges = values_on(bars, "atr(14)")
    if not ranges[-1] > 0 or bars.close[-1] <= 0:
        return None
    shares = (ranges[-_USUAL_BARS:] / bars.close[-_USUAL_BARS:]) * 100
    usual = np.nanmedian(shares)
    level = "high" if shares[-1] > 1.25 * usual else "low" if shares[-1] < 0.8 * usual else "normal"
    return (
        f"Volatility is {level} for it: ATR is {figure(ranges[-1])}, {percent(shares[-1], 2)} of the price."
    )


def volume(bars: Bars, still_trading: bool) -> str | None:
    ratio = relative_volume(bars)
    if ratio is None:
        return None
    bar = "This bar's volume so far" if still_trading else "The last bar's volume"
    return f"{bar} is {ratio:.1f} times the average of the {_VOLUME_BARS} before."
