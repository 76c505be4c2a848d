"""Which period a bar covers, and longer bars from shorter ones."""

import math
from dataclasses import replace
from functools import lru_cache

import numpy as np

from chartspeak.core.hours import Hours, local_times, weekday, years_of
from chartspeak.core.instrument import Instrument
from chartspeak.core.interval import DAILY, Interval
from chartspeak.core.times import DAY_S, LAST_TIME, Times, first_days, since_1970
from chartspeak.market.bars import Bars

PRE_MARKET_S, AFTER_HOURS_S = 11 * 1_800, 4 * 3_600
"""How far a stock's extended hours reach. A file with many bars beyond is of something else."""
_AUCTION_S = 900


def resample(bars: Bars, interval: Interval) -> Bars:
    """Intraday bars count from the session's open, and days from the year's first trading day.

    Weeks start on Monday and months on the first. Three months are a quarter, and twelve a calendar year.
    """
    if interval == bars.interval or len(bars) == 0:
        return replace(bars, interval=interval)
    bars = regular_session(bars)
    return replace(grouped(bars, period_starts(bars, interval)), interval=interval)


def grouped(bars: Bars, starts: Times) -> Bars:
    """One bar for each run that has the same start."""
    first = np.flatnonzero(np.diff(starts, prepend=starts[0] - 1))
    return replace(
        bars,
        time=starts[first],
        open=bars.open[first],
        high=np.maximum.reduceat(bars.high, first),
        low=np.minimum.reduceat(bars.low, first),
        close=bars.close[np.append(first[1:], len(bars)) - 1],
        volume=np.add.reduceat(bars.volume, first),
        unit_errors=tuple(np.unique(starts[np.isin(bars.time, bars.unit_errors)]).tolist()),
    )


def regular_session(bars: Bars) -> Bars:
    """Without the pre-market and after-hours bars that a stock's file may have."""
    instrument, hours = bars.instrument, bars.instrument.hours
    is_stock = instrument.kind in ("stock", "etf") and not instrument.regular_hours
    if not (bars.source == "files" and is_stock and hours.known and bars.interval.intraday and len(bars)):
        return bars
    days, clock = np.divmod(_session_clock(bars), DAY_S)
    past_the_bell = bars.time - hours.closes_on(days)
    # The closing auction prints at or just after the bell. In New York, after-hours trading starts there too.
    goes_on = (
        np.isin(days, days[past_the_bell > 0]) if hours.calendar == "XNYS" else past_the_bell > _AUCTION_S
    )
    regular = (clock + bars.interval.seconds > hours.open_s) & ((past_the_bell < 0) | ~goes_on)
    round_the_clock = (clock < hours.open_s - PRE_MARKET_S) | (clock > hours.close_s + AFTER_HOURS_S)
    if regular.all() or not regular.any() or round_the_clock.mean() > 0.1:
        return bars
    kept = bars[regular]
    return kept if regular[-1] else replace(kept, as_of=min(bars.as_of, bar_end(kept, -1) - 1))


def period_starts(bars: Bars, interval: Interval) -> Times:
    """For each bar, the time of the longer one that it falls in."""
    if interval == bars.interval:
        return bars.time
    if interval.intraday:
        starts = _intraday_starts(bars, interval.seconds)
    else:
        starts = _period_first_days(bars, interval) * DAY_S
    # When clocks go back, a bar can seem to start before the one ahead of it.
    return np.maximum.accumulate(starts)


def bar_ends(bars: Bars) -> Times:
    """When each bar's last price is due, by the calendar: a hole in the bars moves no bar's end."""
    if len(bars) == 0:
        return bars.time
    hours, interval, days = bars.instrument.hours, bars.interval, session_days(bars)
    if interval.intraday:
        bell, ends = hours.closes_on(days), bars.time + interval.seconds
        return np.where(bars.time < bell, np.minimum(ends, bell), ends)
    return hours.closes_on(days if interval == DAILY else _last_days(days, interval, hours))


def bar_end(bars: Bars, row: int) -> int:
    return _one_end(bars.instrument, bars.interval, int(bars.time[row]))


def rows_with_volume(bars: Bars) -> int:
    """How many of the bars have all their volume. The last may have only some, as a forming bar does."""
    count = len(bars)
    if bars.whole_until is not None and not bars.volume[-1]:
        while count and bar_end(bars, count - 1) > bars.whole_until:
            count -= 1
    return count


def newest_end(bars: Bars) -> int:
    """The last bar's end, or for a week or month still forming, the end of its newest day."""
    hours, end = bars.instrument.hours, bar_end(bars, -1)
    return end if bars.interval.seconds <= DAY_S else min(end, hours.closes_at(hours.day_at(bars.as_of)))


def times_ahead(bars: Bars, count: int) -> Times:
    """When the next bars will start, by the calendar."""
    return _times_ahead(bars.instrument, bars.interval, int(bars.time[-1]), count)


@lru_cache(maxsize=64)
def _times_ahead(instrument: Instrument, interval: Interval, last: int, count: int) -> Times:
    hours = instrument.hours
    if interval.intraday:
        return _intraday_ahead(hours, interval.seconds, last, count)
    span_days = min((count + 1) * interval.seconds * 2 // DAY_S + 60, 36_500)
    days = np.arange(last // DAY_S, last // DAY_S + span_days)
    days = days[hours.trades_on(days)]
    starts = np.unique(period_starts(_without_prices(instrument, DAILY, days * DAY_S), interval))
    return starts[(starts > last) & (starts < LAST_TIME)][:count]


def _intraday_ahead(hours: Hours, length_s: int, last: int, count: int) -> Times:
    day, found = hours.day_at(last), list[int]()
    # Bars keep the place in the session that the last has: a file's may stand on the hour.
    lag_s = (hours.midnight(day) + hours.open_s - last) % length_s
    while len(found) < count:
        first = hours.midnight(day) + hours.open_s - lag_s
        for start, end in hours.trading_periods_on(day):
            after = max(start - (start - first) % length_s, (found[-1] if found else last) + length_s)
            found += range(after, end, length_s)[:count]
        day += 1
    return np.array(found[:count])


def bars_in(duration: Interval, interval: Interval, hours: Hours) -> int:
    """How many bars traders count to a duration: a year is 252 days, 52 weeks or 12 months."""
    days = 365 if hours.every_day else 252
    in_a_year = {"d": days, "wk": 52, "mo": 12}
    if interval.unit in ("wk", "mo") and duration.unit != "d":
        return round(duration.size / in_a_year[duration.unit] * in_a_year[interval.unit] / interval.size)
    in_days = {"d": 1, "wk": 7 if days == 365 else 5, "mo": days / 12}
    count = duration.size * in_days[duration.unit]
    if interval.intraday:
        return round(count * math.ceil((hours.close_s - hours.open_s) / interval.seconds))
    return round(count / in_days[interval.unit] / interval.size)


@lru_cache(maxsize=8_192)
def _one_end(instrument: Instrument, interval: Interval, start: int) -> int:
    return int(bar_ends(_without_prices(instrument, interval, np.array([start])))[0])


def _without_prices(instrument: Instrument, interval: Interval, times: Times) -> Bars:
    zeros = np.zeros(len(times))
    return Bars(instrument, interval, times, zeros, zeros, zeros, zeros, zeros, as_of=0)


def session_days(bars: Bars) -> Times:
    """Each bar's trading day, as days since 1970. A future's evening belongs to the next day."""
    if not bars.interval.intraday:
        return bars.time // DAY_S
    return bars.instrument.hours.trading_day(_session_clock(bars) // DAY_S)


def commonest(seconds: Times) -> int:
    """Where bars usually stand. No one bar can tell: Yahoo ends some days with an extra bar for the close."""
    return int(np.bincount(seconds).argmax())


def _session_clock(bars: Bars) -> Times:
    """Wall-clock seconds, moved on so that no session crosses midnight."""
    hours = bars.instrument.hours
    return local_times(bars.time, hours.timezone) + max(-hours.open_s, 0)


def _intraday_starts(bars: Bars, length_s: int) -> Times:
    days, of_day = np.divmod(_session_clock(bars), DAY_S)
    hours = bars.instrument.hours
    if hours.known:
        open_s = max(hours.open_s, 0)
        # A file's hourly bars may stand on the hour though the session opens at half past.
        step_s = bars.interval.seconds
        open_s -= (open_s - commonest(of_day % step_s)) % step_s
    else:
        open_s = commonest(of_day[np.diff(days, prepend=days[0] - 1) != 0])
    into_bar: Times = (of_day - open_s) % length_s
    return bars.time - np.minimum(into_bar, of_day)


def _period_first_days(bars: Bars, interval: Interval) -> Times:
    days, size = session_days(bars), interval.size
    if interval.unit == "wk":
        mondays = bars.instrument.hours.monday_of(days)
        return mondays - (mondays + 3) % (7 * size)
    if interval.unit == "mo":
        months = since_1970(days, "M")
        return first_days(months - months % size, "M")
    if size == 1:
        return days
    first_year, last_year = years_of(days)
    trading = bars.instrument.hours.trading_days(first_year - 1, last_year)
    groups = _group_start(days, trading, size)
    return days[groups.searchsorted(groups)]


def _group_start(days: Times, trading: Times, size: int) -> Times:
    """Where among the trading days each day's bar of that many days begins."""
    place = trading.searchsorted(days, "right") - 1
    new_year = trading.searchsorted(first_days(since_1970(trading[place], "Y"), "Y"))
    return place - (place - new_year) % size


def _last_days(days: Times, interval: Interval, hours: Hours) -> Times:
    """The last trading day of each bar longer than a day."""
    if interval.unit == "wk":
        after = days - weekday(days) + 7 * interval.size
        after -= hours.monday_of(after - 1) == after
    elif interval.unit == "mo":
        after = first_days(since_1970(days, "M") + interval.size, "M")
    else:
        after = first_days(since_1970(days, "Y") + 1, "Y")
    trading = hours.trading_days(years_of(days)[0] - 1, years_of(after)[1])
    last = trading.searchsorted(after) - 1
    if interval.unit == "d":
        last = np.minimum(last, _group_start(days, trading, interval.size) + interval.size - 1)
    return np.maximum(trading[last], days)
