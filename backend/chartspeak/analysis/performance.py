"""How a run of closes did: its change, its yearly rate, how much it swung, and its worst fall."""

import math
from dataclasses import replace

import numpy as np

from chartspeak.core.interval import DAILY, Interval
from chartspeak.core.times import DAY_S, Times
from chartspeak.core.validation import Frozen
from chartspeak.market.bars import Bars, Values
from chartspeak.market.dividends import with_dividends
from chartspeak.market.resample import bars_in, resample

_CURVE_POINTS = 160


class Drawdown(Frozen):
    percent: float
    """Zero or less."""
    peak: int
    trough: int
    recovered: int | None
    """The first close back at the peak, within the period."""


class Record(Frozen):
    symbol: str
    change_percent: float
    start: int
    """The bar from whose close it is counted."""
    end: int
    annual_percent: float | None
    volatility_percent: float | None
    worth: float | None
    drawdown: Drawdown


class Curve(Frozen):
    """What 1 became, at evenly spaced bars and at those of the drawdown."""

    symbol: str
    time: list[int]
    growth: list[float]


def record_of(bars: Bars, amount: float | None, *, dividends: bool) -> Record:
    """From the first close to the last. The first must be above zero."""
    closes = with_dividends(bars) if dividends else bars.close
    growth, years = float(closes[-1] / closes[0]), int(bars.time[-1] - bars.time[0]) / DAY_S / 365.25
    yearly = growth > 0 and years >= 1 / 366 and math.log(growth) / years < 100
    return Record(
        symbol=bars.symbol,
        change_percent=100 * (growth - 1),
        start=bars.time[0],
        end=bars.time[-1],
        annual_percent=100 * (growth ** (1 / years) - 1) if yearly else None,
        volatility_percent=_volatility(replace(bars, close=closes)),
        worth=amount and amount * growth,
        drawdown=drawdown_of(closes, bars.time),
    )


def curve_of(bars: Bars, fall: Drawdown, *, dividends: bool) -> Curve:
    closes = with_dividends(bars) if dividends else bars.close
    turns = bars.time.searchsorted([fall.peak, fall.trough, fall.recovered or fall.trough])
    rows = np.union1d(np.linspace(0, len(bars) - 1, _CURVE_POINTS).round().astype(np.int64), turns)
    growth = [float(f"{each:.6g}") for each in (closes[rows] / closes[0]).tolist()]
    return Curve(symbol=bars.symbol, time=bars.time[rows].tolist(), growth=growth)


def drawdown_of(values: Values, times: Times) -> Drawdown:
    falls = values / np.maximum.accumulate(values) - 1
    trough = int(falls.argmin())
    peak = int(values[: trough + 1].argmax())
    back = trough + np.flatnonzero(values[trough:] >= values[peak])
    return Drawdown(
        percent=100 * falls[trough],
        peak=times[peak],
        trough=times[trough],
        recovered=times[back[0]] if len(back) else None,
    )


def changes_between(closes: Values) -> Values:
    """From each close to the next, in per cent. No per cent is taken of a base at or below zero."""
    changes: Values = 100 * (closes[1:] / np.where(closes[:-1] > 0, closes[:-1], np.nan) - 1)
    return changes


def _volatility(bars: Bars) -> float | None:
    if bars.interval.seconds > DAY_S:
        return None
    changes = changes_between(resample(bars, DAILY).close)
    changes = changes[~np.isnan(changes)]
    a_year = bars_in(Interval("1y"), DAILY, bars.instrument.hours)
    return float(changes.std(ddof=1)) * math.sqrt(a_year) if len(changes) > 1 else None
