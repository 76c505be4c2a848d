"""The demo as a feed: the simulated past, and as much of today as the clock has reached."""

import asyncio
from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import ClassVar

import numpy as np
from cachetools import LRUCache

from chartspeak.core.errors import NoPrices, UnknownSymbol
from chartspeak.core.hours import Hours
from chartspeak.core.interval import DAILY, Interval
from chartspeak.core.times import DAY_S, Times
from chartspeak.market.bars import Bars, Values, joined
from chartspeak.market.feeds.base import Files, LocalFeed
from chartspeak.market.feeds.demo import walk
from chartspeak.market.feeds.demo.traits import traits_of
from chartspeak.market.feeds.demo.walk import Walk
from chartspeak.market.instruments import instrument_of
from chartspeak.market.precision import decimals_at
from chartspeak.market.resample import resample
from chartspeak.market.single_flight import SingleFlight
from chartspeak.market.symbols import Directory, Listing

_LOOK_BACK_DAYS = {"1m": 35, "5m": 370, "15m": 370, "30m": 370, "1h": 740, "4h": 740, "1d": None}
_PAST_ROWS = 2_000_000
"""Finished days are kept once made, since the bars change every second."""


class Demo(LocalFeed):
    name = "demo"
    title = "The demo"
    look_back_days: ClassVar = {Interval(name): days for name, days in _LOOK_BACK_DAYS.items()}

    def __init__(self, directory: Directory, clock: Callable[[], float]) -> None:
        self._directory, self._clock = directory, clock
        self._past: LRUCache[tuple[str, str, int], Bars] = LRUCache(_PAST_ROWS, len)
        self._making: SingleFlight[Bars] = SingleFlight()

    async def read(self, symbol: str, interval: Interval | None) -> Files:
        if (listing := self._directory.get(symbol)) is None:
            raise UnknownSymbol(f"The demo has no symbol {symbol}.")
        interval, now = interval or DAILY, int(self._clock())
        day = _hours(symbol).day_at(now)
        key = (symbol, interval, day)
        if (past := self._past.get(key)) is None:
            past = await self._making.join(key, lambda: asyncio.to_thread(_before, listing, interval, day))
            self._past[key] = past
        today = _so_far(listing, day, now)
        return {interval: past if today is None else joined(past, resample(today, interval))}

    def data_version(self, symbol: str) -> Hashable:
        return _version_at(symbol, int(self._clock()))


def _hours(symbol: str) -> Hours:
    return instrument_of(symbol, "demo").hours


@lru_cache(maxsize=1_024)
def _version_at(symbol: str, now: int) -> int:
    """Equal for any two times between which nothing trades."""
    hours = _hours(symbol)
    return now if hours.is_open(now) else -hours.next_open(now)


@lru_cache(maxsize=32)
def _days(listing: Listing, last_day: int) -> Walk:
    return walk.days(listing.symbol, traits_of(listing), _hours(listing.symbol), last_day)


def _before(listing: Listing, interval: Interval, day: int) -> Bars:
    days = _days(listing, day)
    first_day = day - (_LOOK_BACK_DAYS[interval] or day)
    days = days.rows(slice(*np.searchsorted(days.time, (first_day * DAY_S, day * DAY_S))))
    if len(days.time) == 0:
        raise NoPrices(f"The demo's prices for {listing.symbol} start later than the clock's date.")
    as_of = _hours(listing.symbol).closes_at(int(days.time[-1]) // DAY_S) - 1
    if interval == "1d":
        return _priced(listing, "1d", days, as_of)
    fives = _five_minute_bars(listing.symbol, days)
    if interval == "1m":
        return _priced(listing, "1m", _equal_parts(listing.symbol, fives, 5, 60), as_of)
    return resample(_priced(listing, "5m", fives, as_of), interval)


@lru_cache(maxsize=256)
def _minutes_of(listing: Listing, day: int) -> Walk | None:
    last = _days(listing, day).rows(slice(-1, None))
    return (
        _equal_parts(listing.symbol, _five_minute_bars(listing.symbol, last), 5, 60)
        if last.time[0] == day * DAY_S
        else None
    )


@lru_cache(maxsize=16)
def _so_far(listing: Listing, day: int, now: int) -> Bars | None:
    """The day's minutes until now, the last of them as far as its seconds have come."""
    minutes = _minutes_of(listing, day)
    if minutes is None or now < minutes.time[0]:
        return None
    begun = int(np.searchsorted(minutes.time, now, "right"))
    seconds = _equal_parts(listing.symbol, minutes.rows(slice(begun - 1, begun)), 60, 1)
    time, opening, high, low, close, volume = seconds.rows(slice(now - int(seconds.time[0]) + 1))
    running = (time[0], opening[0], high.max(), low.min(), close[-1], volume.sum())
    day_so_far = Walk._make(map(np.append, minutes.rows(slice(begun - 1)), running))
    return _priced(listing, "1m", day_so_far, int(time[-1]))


def _five_minute_bars(symbol: str, days: Walk) -> Walk:
    """Five-minute bars: busy at the open, slack at midday, busy again into the close."""
    hours = _hours(symbol)
    of_day = np.arange(hours.open_s, hours.close_s, 300)
    of_day = of_day[(of_day < hours.lunch_s[0]) | (of_day >= hours.lunch_s[1])]
    through = np.linspace(0, 1, len(of_day))
    if len(of_day) < 240:
        activity = (
            1 + 4 * np.exp(-through * 14) + 2.5 * np.exp((through - 1) * 22) + 3 * (through - 0.55) ** 2
        )
    else:
        activity = 1 + 1.6 * np.exp(-(((through - 0.62) / 0.14) ** 2))
    midnights: Times = np.array([hours.midnight(day) for day in (days.time // DAY_S).tolist()])
    return walk.subdivided(f"{symbol} 300", days, midnights[:, None] + of_day, activity)


def _equal_parts(symbol: str, bars: Walk, parts: int, length_s: int) -> Walk:
    return walk.subdivided(
        f"{symbol} {length_s}", bars, bars.time[:, None] + np.arange(parts) * length_s, np.ones(parts)
    )


def _priced(listing: Listing, interval: str, bars: Walk, as_of: int) -> Bars:
    least_decimals = decimals_at(traits_of(listing).price, listing.kind)

    def price(logarithm: Values) -> Values:
        """Rounding keeps prices in order, so that a day's high is still its highest minute's."""
        scale: Values = 10.0 ** np.maximum(
            least_decimals, 3 - np.floor(logarithm / np.log(10)) - (logarithm > 0)
        )
        return np.rint(np.exp(logarithm) * scale) / scale

    return Bars(
        instrument=instrument_of(listing.symbol, "demo"),
        interval=Interval(interval),
        time=bars.time,
        open=price(bars.open),
        high=price(bars.high),
        low=price(bars.low),
        close=price(bars.close),
        volume=bars.volume,
        as_of=as_of,
    )
