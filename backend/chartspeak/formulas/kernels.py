"""The arithmetic of those indicators and functions that are more than one call to TA-Lib."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any, cast
from zoneinfo import ZoneInfo

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from chartspeak.core.interval import Interval
from chartspeak.core.times import DAY_S, Times, day_number
from chartspeak.formulas import ta
from chartspeak.market.bars import Bars, Values
from chartspeak.market.extended import within_the_session
from chartspeak.market.resample import bar_ends, period_starts, resample, session_days

Lines = tuple[Values, ...]


def shifted(values: Values, bars: int) -> Values:
    """Each bar has the value of that many bars before."""
    gap = min(bars, len(values))
    return np.concatenate([np.full(gap, np.nan), values[: len(values) - gap]])


def change(x: Values, bars: int) -> Values:
    return x - shifted(x, bars)


def typical_price(bars: Bars) -> Values:
    return (bars.high + bars.low + bars.close) / 3


def ratio(top: Values, bottom: Values) -> Values:
    return cast(Values, np.divide(top, bottom, out=np.full(len(top), np.nan), where=bottom != 0))


def rolling(function: str, x: Values, n: int) -> Values:
    """TA-Lib refuses some windows of one bar."""
    return x if n == 1 else cast(Values, getattr(ta, function)(x, n))


def once_moving(line: Values, x: Values) -> Values:
    """No value while the price has never changed: there is no gain or loss to weigh."""
    if len(x) > 1 and x[1] == x[0]:
        line[: (x != x[0]).argmax() or len(x)] = np.nan
    return line


def between_holes(compute: Callable[..., Any], inputs: Sequence[Values], count: int) -> Lines:
    """Compute each unbroken stretch by itself. TA-Lib would carry one missing value on for ever."""
    known = np.isfinite(inputs[0] if len(inputs) == 1 else np.add.reduce(inputs))
    if known.all():
        return as_lines(compute(*inputs))
    edges = np.flatnonzero(np.diff(known, prepend=False, append=False))
    lines = tuple(np.full(len(known), np.nan) for _ in range(count))
    for start, stop in edges.reshape(-1, 2).tolist():
        for line, part in zip(lines, as_lines(compute(*(x[start:stop] for x in inputs))), strict=True):
            line[start:stop] = part
    return lines


def as_lines(computed: Any) -> Lines:
    return computed if isinstance(computed, tuple) else (computed,)


def macd(x: Values, fast: int, slow: int, signal: int) -> Lines:
    # TA-Lib's own MACD seeds its fast average late, and so differs from the EMAs on the same chart.
    line = ta.EMA(x, fast) - ta.EMA(x, slow)
    trigger = ta.EMA(line, signal)
    return line, trigger, line - trigger


def bollinger(x: Values, period: int, width: float) -> Lines:
    upper, middle, lower = ta.BBANDS(x, period, width, width)
    return middle, upper, lower


def percent_b(x: Values, period: int, width: float) -> Values:
    _, upper, lower = bollinger(x, period, width)
    return ratio(x - lower, upper - lower)


def bandwidth(x: Values, period: int, width: float) -> Values:
    middle, upper, lower = bollinger(x, period, width)
    return 100 * ratio(upper - lower, middle)


def keltner(bars: Bars, period: int, width: float, atr: int) -> Lines:
    middle, reach = ta.EMA(bars.close, period), width * ta.ATR(bars.high, bars.low, bars.close, atr)
    return middle, middle + reach, middle - reach


def donchian(bars: Bars, period: int) -> Lines:
    upper, lower = rolling("MAX", bars.high, period), rolling("MIN", bars.low, period)
    return (upper + lower) / 2, upper, lower


def supertrend(bars: Bars, period: int, multiplier: float) -> Lines:
    line, trend = ta.SUPERTREND(bars.high, bars.low, bars.close, period, multiplier)
    return line, np.where(np.isnan(line), np.nan, trend)


def ichimoku(bars: Bars, conversion: int, base: int, span: int, offset: int) -> Lines:
    quick, slow, far = (donchian(bars, period)[0] for period in (conversion, base, span))
    near = (quick + slow) / 2
    return quick, slow, shifted(near, offset - 1), shifted(far, offset - 1), near, far, bars.close


def place_in_range(x: Values, high: Values, low: Values, period: int) -> Values:
    """From 0 to 100. A range of nothing, as when a stock is halted, has no places in it."""
    top, bottom = rolling("MAX", high, period), rolling("MIN", low, period)
    return 100 * ratio(x - bottom, top - bottom)


def smoothed_twice(raw: Values, smooth: int, signal: int) -> Lines:
    (k,) = between_holes(lambda x: ta.SMA(x, smooth), [raw], 1)
    return k, *between_holes(lambda x: ta.SMA(x, signal), [k], 1)


def stochastic(bars: Bars, period: int, smooth: int, signal: int) -> Lines:
    return smoothed_twice(place_in_range(bars.close, bars.high, bars.low, period), smooth, signal)


def stoch_rsi(x: Values, period: int, window: int, smooth: int, signal: int) -> Lines:
    rsi = once_moving(ta.RSI(x, period), x)
    return smoothed_twice(place_in_range(rsi, rsi, rsi, window), smooth, signal)


def cci(x: Values, period: int) -> Values:
    return np.where(ta.MAX(x, period) > ta.MIN(x, period), ta.CCI(x, x, x, period), np.nan)


def mfi(bars: Bars, period: int) -> Values:
    typical = typical_price(bars)
    # Rounded, so that two days with one typical price are not told apart by the last binary digit.
    way = np.sign(np.round(ratio(change(typical, 1), np.abs(typical)), 12))
    rising, moving = (
        ta.SMA(typical * bars.volume * part, period) for part in (np.maximum(way, 0), np.abs(way))
    )
    return 100 * ratio(rising, np.where(ta.SMA(np.abs(way) * (bars.volume > 0), period) > 1e-9, moving, 0))


def roc(x: Values, period: int) -> Values:
    """No per cent is taken of a base at or below zero."""
    base = shifted(x, period)
    return 100 * (x / np.where(base > 0, base, np.nan) - 1)


def aroon(bars: Bars, period: int) -> Lines:
    down, up = ta.AROON(bars.high, bars.low, period)
    return up, down


def adx(bars: Bars, period: int) -> Lines:
    return tuple(line(bars.high, bars.low, bars.close, period) for line in (ta.ADX, ta.PLUS_DI, ta.MINUS_DI))


def vwap_bands(bars: Bars, width: float) -> Lines:
    days = session_days(bars)
    mean, square = (_weighted_since(bars, days.searchsorted(days), power) for power in (1, 2))
    reach = width * np.sqrt(np.maximum(square - mean**2, 0))
    return tuple(line.astype(np.float64) for line in (mean, mean + reach, mean - reach))


def vwap(bars: Bars) -> Values:
    days = session_days(bars)
    return _weighted_since(bars, days.searchsorted(days), 1).astype(np.float64)


def anchored_vwap(bars: Bars, anchor: str) -> Values:
    if not anchor[:4].isdigit() or "-" not in anchor:
        starts = period_starts(bars, Interval(anchor))
        return _weighted_since(bars, starts.searchsorted(starts), 1).astype(np.float64)
    when = datetime.fromisoformat(anchor).replace(tzinfo=ZoneInfo(bars.timezone))
    if bars.interval.intraday and len(anchor) > 10:
        first = int(bar_ends(bars).searchsorted(when.timestamp(), "right"))
    else:
        closes = bars.instrument.hours.closes_at(day_number(when.date()))
        day_start = int(session_days(bars).searchsorted(day_number(when.date())))
        first = day_start if bars.interval.seconds <= DAY_S else int(bar_ends(bars).searchsorted(closes))
    line = np.full(len(bars), np.nan)
    line[first:] = _weighted_since(bars[first:], np.zeros(len(bars) - first, dtype=np.int64), 1)
    return line


def _weighted_since(bars: Bars, first_rows: Times, power: int) -> NDArray[np.longdouble]:
    """The typical price's mean by volume, from each bar's first row.

    Until there is volume, bars count equally, unless it has only yet to come.
    """
    values = typical_price(bars).astype(np.longdouble) ** power

    def since(each: NDArray[Any]) -> NDArray[np.longdouble]:
        total = np.cumsum(each, dtype=np.longdouble)
        summed: NDArray[np.longdouble] = total - total[first_rows] + each[first_rows]
        return summed

    plain = since(values) / (np.arange(len(bars)) - first_rows + 1)
    if bars.whole_until is not None:
        plain[:] = np.nan
    mean: NDArray[np.longdouble] = np.divide(
        since(values * bars.volume), since(bars.volume), plain, where=since(bars.volume > 0) > 0
    )
    return mean


def pivots(bars: Bars, of: str) -> Lines:
    """Traditional ones, from the period before each bar's own."""
    if of == "auto":
        seconds = bars.interval.seconds
        of = "1d" if seconds <= 900 else "1wk" if seconds < DAY_S else "1mo" if seconds == DAY_S else "1y"
    if Interval(of).seconds < bars.interval.seconds:
        return (np.full(len(bars), np.nan),) * 7
    periods = resample(within_the_session(bars), Interval(of))
    before = periods.time.searchsorted(period_starts(bars, Interval(of))) - 1
    high, low, close = (
        np.where(before >= 0, x[before], np.nan) for x in (periods.high, periods.low, periods.close)
    )
    pivot, spread = (high + low + close) / 3, high - low
    above = 2 * pivot - low, pivot + spread, high + 2 * (pivot - low)
    return pivot, *above, 2 * pivot - high, pivot - spread, low - 2 * (high - pivot)


def opening_range(bars: Bars, minutes: int) -> Lines:
    """No value until the range is complete, or on bars that do not fit into it."""
    high, low = np.full((2, len(bars)), np.nan)
    if bars.interval.intraday and minutes * 60 % bars.interval.seconds == 0:
        days, hours = session_days(bars), bars.instrument.regular_hours or bars.instrument.hours
        for day, first in zip(*(each.tolist() for each in np.unique(days, return_index=True)), strict=True):
            opens = hours.midnight(day) + hours.open_s if hours.known else int(bars.time[first])
            ends = opens + minutes * 60
            start, stop, complete = bars.time.searchsorted([opens, ends, ends - bars.interval.seconds])
            if stop > start:
                rest = slice(complete, days.searchsorted(day, "right"))
                high[rest], low[rest] = bars.high[start:stop].max(), bars.low[start:stop].min()
    return high, low


def volume_by_price(bars: Bars, period: int, rows: int) -> tuple[Values, Values]:
    """For each window of bars: the edges of its price rows, and their volume, spread over bars' ranges."""
    high, low, volume = (sliding_window_view(x, period) for x in (bars.high, bars.low, bars.volume))
    edges = np.linspace(low.min(axis=1), high.max(axis=1), rows + 1, axis=1)
    spread = np.maximum(high - low, np.abs(low) * 1e-12)
    inner = [(np.clip((edge[:, None] - low) / spread, 0, 1) * volume).sum(axis=1) for edge in edges.T[1:-1]]
    return edges, np.diff(np.column_stack([np.zeros(len(high)), *inner, volume.sum(axis=1)]), axis=1)


def volume_profile(bars: Bars, period: int, rows: int, value_area: float) -> Lines:
    """The busiest row's middle, and the ends of the rows around it that hold the value area's share."""
    lines = np.full((3, len(bars)), np.nan)
    step = max(1, 200_000 // period)
    for first in range(period - 1, len(bars), step):
        edges, volumes = volume_by_price(bars[first - period + 1 : first + step], period, rows)
        each, padded = np.arange(len(volumes)), np.pad(volumes, ((0, 0), (1, 1)), constant_values=-1)
        busiest = volumes.argmax(axis=1)
        top, bottom, total = busiest.copy(), busiest.copy(), volumes.sum(axis=1)
        lacking = total * value_area / 100 - volumes[each, busiest]
        for _ in range(rows - 1):
            above, below = padded[each, top + 2], padded[each, bottom]
            top += (lacking > 0) & (above >= below)
            bottom -= (lacking > 0) & (above < below)
            lacking -= np.maximum(above, below)
        found = (
            (edges[each, busiest] + edges[each, busiest + 1]) / 2,
            edges[each, top + 1],
            edges[each, bottom],
        )
        lines[:, first : first + step] = np.where(total > 0, found, np.nan)
    return tuple(lines)


def extreme_so_far(extreme: np.ufunc, x: Values) -> Values:
    return np.where(np.isnan(x), np.nan, extreme.accumulate(x))


def correlation(a: Values, b: Values, n: int) -> Values:
    both_move = (ta.MAX(a, n) > ta.MIN(a, n)) & (ta.MAX(b, n) > ta.MIN(b, n))
    return np.where(both_move, ta.CORREL(a, b, n), np.nan)


def streak(held: Values) -> Values:
    rows = np.arange(len(held))
    return np.where(np.isnan(held), np.nan, rows - np.maximum.accumulate(np.where(held == 1, -1, rows)))


def barssince(held: Values) -> Values:
    rows = np.arange(len(held))
    last = np.maximum.accumulate(np.where(held == 1, rows, -1))
    return np.where((last < 0) | np.isnan(held), np.nan, rows - last)


def candle(function: str, sign: int, bars: Bars) -> Values:
    """With a sign, only the bullish or the bearish form."""
    found = getattr(ta, function)(bars.open, bars.high, bars.low, bars.close)
    held = (found * sign > 0 if sign else found != 0).astype(np.float64)
    held[: ta.lookback(function)] = np.nan
    return cast(Values, held)


def swing(end: str, bars: Bars, n: int) -> Values:
    line = getattr(bars, end)
    middle = shifted(line, n)
    turned = middle == rolling("MIN" if end == "low" else "MAX", line, 2 * n + 1)
    last = np.maximum.accumulate(np.where(turned, np.arange(len(line)), -1))
    return np.where(last < 0, np.nan, middle[last])
