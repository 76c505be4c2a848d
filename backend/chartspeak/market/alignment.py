"""Lays values that belong to one series of bars on the time axis of another."""

import numpy as np
from numpy.typing import NDArray

from chartspeak.core.times import DAY_S, Times
from chartspeak.market.bars import Bars, Values
from chartspeak.market.resample import bar_end, bar_ends, newest_end, session_days

LONGEST_HOLIDAY_S = 10 * DAY_S


def known_at(values: Values, source: Bars, main: Bars, *, newest: bool = True) -> Values:
    """The latest value that was final at each main bar's end, so that no bar sees a later one.

    If the last main bar is the `newest` there is, it sees the source's period so far. The source must then
    hold no later prices than the main bars do: `MarketView.bars_beside` gives such bars.
    """
    rows = bar_ends(source).searchsorted(bar_ends(main), "right") - 1
    if newest and len(main):
        rows[-1] = len(source) - 1
    return _taken(values, rows, source, main)


def of_period_before(values: Values, longer: Bars, main: Bars) -> Values:
    """The value of the last longer bar that ended before the one in which each main bar ends."""
    by_day = main.interval.intraday and not longer.interval.intraday
    ends = main.instrument.hours.closes_on(session_days(main)) if by_day else bar_ends(main).copy()
    ends[-1] = ends[-1] if main.interval.intraday else newest_end(main)
    return _taken(values, bar_ends(longer).searchsorted(ends) - 1, longer, main)


def side_by_side(values: Values, source: Bars, main: Bars) -> Values:
    """As a comparison is drawn: bars of one length and date pair up, though their markets close apart."""
    if source.interval != main.interval:
        return known_at(values, source, main, newest=source.as_of <= bar_end(main, -1))
    return _taken(values, source.time.searchsorted(main.time, "right") - 1, source, main)


def rows_holding(longer: Bars, finer: Bars) -> Times:
    """For each of the finer bars, the longer one that it is part of, or -1."""
    by_day = finer.interval.intraday and not longer.interval.intraday
    times = session_days(finer) * DAY_S if by_day else finer.time
    if longer.interval.unit == "wk":
        times = finer.instrument.hours.monday_of(times // DAY_S) * DAY_S
    rows = longer.time.searchsorted(times, "right") - 1
    return np.where(_is_recent(rows, longer, finer), rows, -1)


def _taken(values: Values, rows: Times, source: Bars, main: Bars) -> Values:
    return np.where(_is_recent(rows, source, main), values[rows], np.nan)


def _is_recent(rows: Times, source: Bars, main: Bars) -> NDArray[np.bool_]:
    """A value is carried over holidays, but not past the end of its history."""
    longest_s = 2 * source.interval.seconds + LONGEST_HOLIDAY_S
    return (rows >= 0) & (main.time - source.time[rows] <= longest_s)
