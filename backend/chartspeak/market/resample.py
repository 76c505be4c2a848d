"""Longer bars from shorter ones."""

from dataclasses import replace

import numpy as np

from chartspeak.core.hours import hours_of, local_times, weekday
from chartspeak.core.interval import interval_s, is_intraday
from chartspeak.core.times import DAY_S, Times
from chartspeak.market.bars import Bars


def builds(short: str, long: str) -> bool:
    """Whether bars of one interval fit exactly into bars of another."""
    if long in ("1d", "1wk", "1mo") and DAY_S % interval_s(short) == 0:
        return True
    return short == long or (is_intraday(long) and interval_s(long) % interval_s(short) == 0)


def resample(bars: Bars, interval: str) -> Bars:
    """Intraday bars start at the session's open, weeks on Monday, months on the first."""
    if interval == bars.interval or len(bars) == 0:
        return replace(bars, interval=interval)
    starts = _intraday_starts(bars, interval_s(interval)) if is_intraday(interval) else _dates(bars, interval)
    # When clocks go back, a bar can seem to start before the one ahead of it.
    starts = np.maximum.accumulate(starts)
    first = np.flatnonzero(np.diff(starts, prepend=starts[0] - 1))
    return replace(
        bars,
        interval=interval,
        time=starts[first],
        open=bars.open[first],
        high=np.maximum.reduceat(bars.high, first),
        low=np.minimum.reduceat(bars.low, first),
        close=bars.close[np.append(first[1:], len(bars)) - 1],
        volume=np.add.reduceat(bars.volume, first),
        unit_errors=tuple(np.unique(starts[np.isin(bars.time, bars.unit_errors)]).tolist()),
    )


def session_days(bars: Bars) -> Times:
    """Each bar's trading day, as days since 1970. A future's evening belongs to the next day."""
    return (_session_clock(bars) if is_intraday(bars.interval) else bars.time) // DAY_S


def commonest(seconds: Times) -> int:
    """Where bars usually stand. No one bar can tell: Yahoo ends some days with an extra bar for the close."""
    return int(np.bincount(seconds).argmax())


def _session_clock(bars: Bars) -> Times:
    """Wall-clock seconds, moved on so that no session crosses midnight."""
    hours = hours_of(bars.symbol)
    evening_s = max(-hours.open_s, 0) if bars.timezone == hours.timezone else 0
    return local_times(bars.time, bars.timezone) + evening_s


def _intraday_starts(bars: Bars, length_s: int) -> Times:
    days, of_day = np.divmod(_session_clock(bars), DAY_S)
    hours = hours_of(bars.symbol)
    if bars.timezone == hours.timezone:
        open_s = max(hours.open_s, 0)
        # A file's hourly bars may stand on the hour though the session opens at half past.
        step_s = interval_s(bars.interval)
        open_s -= (open_s - commonest(of_day % step_s)) % step_s
    else:
        open_s = commonest(of_day[np.diff(days, prepend=days[0] - 1) != 0])
    into_bar: Times = (of_day - open_s) % length_s
    return bars.time - into_bar


def _dates(bars: Bars, interval: str) -> Times:
    days = session_days(bars)
    if interval == "1wk":
        days = days - weekday(days)
    elif interval == "1mo":
        days = days.astype("datetime64[D]").astype("datetime64[M]").astype("datetime64[D]").astype(np.int64)
    return days * DAY_S
