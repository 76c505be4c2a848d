"""Puts a file's bars on their instrument's trading days, however its platform stamps them."""

from dataclasses import replace

import numpy as np

from chartspeak.core.hours import FRIDAY, SUNDAY, Hours, local_times, weekday
from chartspeak.core.interval import DAILY
from chartspeak.core.times import DAY_S, HOUR_S, Times, first_days, moment, since_1970
from chartspeak.core.words import calendar_day, counted
from chartspeak.market.bars import Bars
from chartspeak.market.instruments import instrument_of
from chartspeak.market.resample import AFTER_HOURS_S, PRE_MARKET_S, bar_end, commonest, grouped

_AHEAD_S = DAY_S
"""A bar may be stamped this far ahead: by a clock in another zone, or with the day that an evening opens."""


def without_future_bars(bars: Bars, now: float) -> Bars:
    """A week or month still forming may be stamped with its last day."""
    ahead_s = _AHEAD_S + (0 if bars.interval.intraday else bars.interval.seconds)
    count = int(bars.time.searchsorted(now + ahead_s, "right"))
    if count == len(bars):
        return bars
    warning = (
        f"Skipped {counted(len(bars) - count, 'row')} dated in the future, "
        f"from {calendar_day(moment(bars.time[count]))}."
    )
    kept = bars[:count].with_warning(warning)
    return with_as_of(kept, now) if count else kept


def on_trading_days(bars: Bars, daily: Bars | None, now: float) -> Bars:
    """For bars of a day or more. A currency's Sunday opens Monday's bar, and a week stands at its Monday."""
    hours, days = bars.instrument.hours, bars.time // DAY_S
    only_begun = False
    if bars.interval == DAILY:
        sundays, fridays = (np.count_nonzero(weekday(days) == each) for each in (SUNDAY, FRIDAY))
        by_its_evening = hours.opens_on_sunday_evening and sundays > 2 + 10 * fridays
        placed = hours.trading_day(days + by_its_evening)
        only_begun = not by_its_evening and placed[-1] > days[-1]
    elif bars.interval.unit == "wk":
        placed = days - weekday(days) + 7 * (weekday(days) == SUNDAY) * _sunday_opens(bars, daily, now)
    elif bars.interval == "1mo":
        placed = first_days(since_1970(days, "M"), "M")
        placed = placed if np.diff(placed).all() else days
    else:
        return bars
    if np.array_equal(placed, days):
        return bars
    return with_as_of(grouped(bars, placed * DAY_S), placed[-1] * DAY_S if only_begun else now)


def with_hours_found(bars: Bars) -> Bars:
    """For intraday bars whose zone left their hours in doubt. Their times may show the session."""
    instrument, usual = bars.instrument, instrument_of(bars.symbol, "files").hours
    if instrument.hours.known or not usual.known:
        return bars
    is_stock, step_s = instrument.kind in ("stock", "etf"), bars.interval.seconds
    if instrument.hours.timezone != "UTC":
        if not (is_stock and _fills_session(usual, local_times(bars.time, usual.timezone), step_s)):
            return bars
        return replace(bars, instrument=replace(instrument, hours=usual, shown_in=instrument.hours.timezone))
    if instrument.kind == "future":
        hours = _around_the_break(usual, bars.time, step_s)
    else:
        hours = usual if is_stock and _fills_session(usual, bars.time, step_s) else None
    if hours is None:
        return bars
    return replace(
        bars, instrument=replace(instrument, hours=replace(hours, timezone="UTC", as_written=True))
    )


def _fills_session(hours: Hours, wall_times: Times, step_s: int) -> bool:
    """Whether the bars run from the open to the close, and no further than extended hours do."""
    clock = wall_times % DAY_S
    first, last = int(clock.min()), int(clock.max())
    return (
        hours.open_s - PRE_MARKET_S <= first <= hours.open_s
        and hours.close_s - step_s <= last <= hours.close_s + AFTER_HOURS_S
    )


def _around_the_break(usual: Hours, times: Times, step_s: int) -> Hours | None:
    """A future's day opens where its bars resume after the daily break."""
    break_s = DAY_S - (usual.close_s - usual.open_s)
    gaps = np.diff(times) - step_s
    resumes = times[1:][(gaps % DAY_S == break_s) & (gaps < 4 * DAY_S)] % DAY_S
    if (
        not len(resumes)
        and len(times) > 1
        and times[-1] - times[0] < DAY_S
        and weekday(times[:1] // DAY_S) == SUNDAY
    ):
        resumes = times[:1] % DAY_S
    if not len(resumes) or (opens := commonest(resumes)) < 12 * HOUR_S:
        return None
    # Where the clock stays and the exchange's changes, the day opens an hour earlier for half of the year.
    earliest = opens - HOUR_S * bool((resumes == opens - HOUR_S).any())
    latest = opens + HOUR_S * bool((resumes == opens + HOUR_S).any())
    return replace(usual, open_s=earliest - DAY_S, close_s=latest - break_s)


def _sunday_opens(weekly: Bars, daily: Bars | None, now: float) -> bool:
    """Platforms stamp a week with the Sunday before it, and pandas with the Sunday that ends it."""
    if daily is not None:
        last_closes = (
            daily.close[daily.time.searchsorted(weekly.time + shift * DAY_S, "right") - 1] for shift in (6, 0)
        )
        opening, ending = (np.count_nonzero(np.isclose(each, weekly.close)) for each in last_closes)
        if opening != ending:
            return bool(opening > ending)
    return bool(weekly.time[-1] <= now)


def with_as_of(bars: Bars, now: float) -> Bars:
    """`as_of` is the last bar's end, or its start if it is intraday or has yet to end."""
    end = bar_end(bars, -1)
    return replace(bars, as_of=int(bars.time[-1]) if bars.interval.intraday or end > now else end - 1)
