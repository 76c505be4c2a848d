"""Indicator values, with the conventions that TradingView uses.

Callers pass the whole history and slice afterwards, so that a value never depends on the span shown.
"""

import asyncio
import functools
import importlib
from types import ModuleType
from typing import assert_never

import numpy as np

from chartspeak.market.bars import Bars, Values
from chartspeak.market.resample import session_days
from chartspeak.workspace.indicators import Indicator


@functools.cache
def _talib() -> ModuleType:
    return importlib.import_module("talib")


async def ready() -> None:
    """Load TA-Lib, which takes a second, without stalling the event loop."""
    if not _talib.cache_info().currsize:
        await asyncio.to_thread(_talib)


def lines(indicator: Indicator, bars: Bars) -> dict[str, Values]:
    """Each of the indicator's lines, the main one first. A line is NaN until it has enough bars."""
    ta, settings, period = _talib(), indicator.settings, indicator.period
    high, low, close = bars.high, bars.low, bars.close
    match indicator.indicator:
        case "SMA":
            return {"value": ta.SMA(close, period)}
        case "EMA":
            return {"value": ta.EMA(close, period)}
        case "RSI":
            return {"value": ta.RSI(close, period)}
        case "ATR":
            return {"value": ta.ATR(high, low, close, period)}
        case "MACD":
            # TA-Lib's own MACD seeds its fast average late, and so differs from the EMAs on the same chart.
            macd = ta.EMA(close, settings["fast"]) - ta.EMA(close, settings["slow"])
            signal = ta.EMA(macd, settings["signal"])
            return {"macd": macd, "signal": signal, "histogram": macd - signal}
        case "BOLLINGER":
            upper, middle, lower = ta.BBANDS(close, period, settings["width"], settings["width"])
            return {"middle": middle, "upper": upper, "lower": lower}
        case "STOCHASTIC":
            k, _ = ta.STOCH(high, low, close, period, settings["smooth"], 0, 1, 0)
            return {"k": k, "d": ta.SMA(k, settings["signal"])}
        case "ADX":
            named = {"adx": ta.ADX, "plus_di": ta.PLUS_DI, "minus_di": ta.MINUS_DI}
            return {name: line(high, low, close, period) for name, line in named.items()}
        case "OBV":
            return {"value": ta.OBV(close, bars.volume) - bars.volume[:1]}
        case "VWAP":
            return {"value": _vwap(bars)}
        case _:
            assert_never(indicator.indicator)


def main_line(indicator: Indicator, bars: Bars) -> Values:
    return next(iter(lines(indicator, bars).values()))


def _vwap(bars: Bars) -> Values:
    """Restarts each trading day. Until a day has volume, its bars count equally."""
    typical = (bars.high + bars.low + bars.close) / 3
    days = session_days(bars)
    day_start = np.searchsorted(days, days)

    def since_open(values: Values) -> Values:
        total = np.cumsum(values, dtype=np.longdouble)
        return (total - total[day_start] + values[day_start]).astype(np.float64)

    has_volume = since_open((bars.volume > 0).astype(np.float64)) > 0
    unweighted = since_open(typical) / (np.arange(len(bars)) - day_start + 1)
    vwap: Values = np.divide(
        since_open(typical * bars.volume), since_open(bars.volume), unweighted, where=has_volume
    )
    return vwap
