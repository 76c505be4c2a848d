"""A US stock's extended hours. Bars that include them carry an instrument whose session is that long."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from chartspeak.core.hours import local_times
from chartspeak.core.instrument import Instrument
from chartspeak.core.times import DAY_S
from chartspeak.market.bars import Bars
from chartspeak.market.resample import AFTER_HOURS_S, PRE_MARKET_S


def has_extended_hours(instrument: Instrument) -> bool:
    hours = instrument.hours
    return instrument.kind in ("stock", "etf") and hours.known and hours.calendar == "XNYS"


def with_extended_hours(instrument: Instrument) -> Instrument:
    """From 04:00 to 20:00. A half day is taken to end then too, which only delays an alert on its close."""
    if instrument.regular_hours or not has_extended_hours(instrument):
        return instrument
    hours = instrument.hours
    longer = replace(
        hours, open_s=hours.open_s - PRE_MARKET_S, close_s=hours.close_s + AFTER_HOURS_S, early_closes=False
    )
    return replace(instrument, hours=longer, regular_hours=hours)


def is_pre_market(instrument: Instrument, at: int) -> bool:
    longer = with_extended_hours(instrument)
    if (regular := longer.regular_hours) is None:
        return False
    return longer.hours.is_open(at) and at < regular.midnight(regular.day_at(at)) + regular.open_s


def outside_the_session(bars: Bars) -> NDArray[np.bool_]:
    """Which bars have nothing of the regular session."""
    if not (has_extended_hours(bars.instrument) and bars.interval.intraday and len(bars)):
        return np.zeros(len(bars), dtype=np.bool_)
    hours = bars.instrument.regular_hours or bars.instrument.hours
    days, of_day = np.divmod(local_times(bars.time, hours.timezone), DAY_S)
    outside: NDArray[np.bool_] = (of_day + bars.interval.seconds <= hours.open_s) | (
        bars.time >= hours.closes_on(days)
    )
    return outside


def within_the_session(bars: Bars) -> Bars:
    """Without the extended hours that were asked for, unless there is nothing else."""
    if not bars.instrument.regular_hours:
        return bars
    inside = ~outside_the_session(bars)
    return bars[inside] if inside.any() else bars
