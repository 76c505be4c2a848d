"""Whether a symbol's bars reach back as far as a timeframe asks."""

import numpy as np

from chartspeak.core.times import DAY_S, Timeframe
from chartspeak.market.bars import Bars
from chartspeak.market.resample import session_days
from chartspeak.market.timeline import MONTHS, bar_moment, shown_rows

_LONG_WEEKEND_DAYS = 4
_ENOUGH = 0.9
"""Bars that cover this share of a timeframe are taken to fill it."""


def timeframe_shown(bars: Bars, timeframe: Timeframe) -> Timeframe:
    """MAX, where the whole history is too short to be called by the timeframe's name."""
    if timeframe in ("1D", "MAX") or shown_rows(bars, timeframe).start > 0:
        return timeframe
    if timeframe == "5D":
        return timeframe if len(np.unique(session_days(bars))) >= 5 else "MAX"
    last = bar_moment(bars, bars.time[-1])
    wanted_days = last.timetuple().tm_yday if timeframe == "YTD" else MONTHS[timeframe] * 365 / 12
    held_days = (bars.time[-1] - bars.time[0] + bars.interval.seconds) / DAY_S
    return timeframe if held_days + _LONG_WEEKEND_DAYS >= _ENOUGH * wanted_days else "MAX"
