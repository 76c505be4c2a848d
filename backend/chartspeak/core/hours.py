"""When and where a symbol trades, told from Yahoo's spelling of it.

A *day* here is a whole number: days since 1970-01-01, on the exchange's calendar.
"""

import re
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import lru_cache
from zoneinfo import ZoneInfo

import numpy as np
from numpy.typing import NDArray

from chartspeak.core.holidays import Calendar, closed_days, half_days
from chartspeak.core.instrument import Kind
from chartspeak.core.times import DAY_S, EPOCH, Times

HALF_DAY_CLOSE_S = 13 * 3_600


@dataclass(frozen=True)
class Hours:
    """The regular session. Times are seconds from the trading day's local midnight."""

    timezone: str
    currency: str | None
    open_s: int
    """Negative where the day begins the evening before."""
    close_s: int
    calendar: Calendar = "weekdays"
    lunch_s: tuple[int, int] = (0, 0)
    friday_close_s: int | None = None
    early_closes: bool = True

    def trades_on(self, days: Times) -> NDArray[np.bool_]:
        if self.calendar == "always" or len(days) == 0:
            return np.ones(len(days), dtype=np.bool_)
        years = range(_date(int(days.min())).year, _date(int(days.max())).year + 1)
        closed = [day for year in years for day in closed_days(self.calendar, year)]
        return (weekday(days) < 5) & ~np.isin(days, closed)

    def midnight(self, day: int) -> int:
        """What `open_s` and `close_s` count from: the offset at noon, since clocks change at night."""
        return day * DAY_S - utc_offset_s(day * DAY_S + DAY_S // 2, self.timezone)

    def day_at(self, at: float) -> int:
        """The trading day that a moment belongs to."""
        return int(at + utc_offset_s(at, self.timezone) - min(self.open_s, 0)) // DAY_S

    def closes_at(self, day: int) -> int:
        close_s = self.close_s
        if self.early_closes and day in half_days(self.calendar, _date(day).year):
            close_s = HALF_DAY_CLOSE_S
        elif self.early_closes and self.friday_close_s and _date(day).weekday() == 4:
            close_s = self.friday_close_s
        return self.midnight(day) + close_s

    def is_open(self, at: float) -> bool:
        return any(start <= at < end for start, end in _stretches(self, self.day_at(at)))

    def next_open(self, at: float) -> int:
        day = self.day_at(at)
        return next(start for d in range(day, day + 14) for start, _ in _stretches(self, d) if start > at)


@lru_cache(maxsize=1_024)
def _stretches(hours: Hours, day: int) -> tuple[tuple[int, int], ...]:
    """The day's spells of trading: none, one, or two around lunch."""
    if not hours.trades_on(np.array([day]))[0]:
        return ()
    midnight = hours.midnight(day)
    start, end = midnight + hours.open_s, hours.closes_at(day)
    out, back = hours.lunch_s
    return ((start, midnight + out), (midnight + back, end)) if out else ((start, end),)


def _date(day: int) -> date:
    return EPOCH.date() + timedelta(days=day)


def weekday(days: Times) -> Times:
    """Monday is 0."""
    return (days + 3) % 7


def utc_offset_s(at: float, timezone: str) -> int:
    offset = (EPOCH + timedelta(seconds=at)).astimezone(ZoneInfo(timezone)).utcoffset()
    return int(offset.total_seconds()) if offset else 0


def local_times(times: Times, timezone: str) -> Times:
    """The same moments as seconds on the zone's wall clock, with two look-ups a day and not one a bar."""
    if timezone == "UTC":
        return times
    days, day_of = np.unique(times // DAY_S, return_inverse=True)
    ends = [[utc_offset_s(edge * DAY_S, timezone) for edge in (day, day + 1)] for day in days.tolist()]
    first, last = np.array(ends, dtype=np.int64).reshape(-1, 2).T
    offsets = first[day_of]
    changing = (first != last)[day_of]
    offsets[changing] = [utc_offset_s(at, timezone) for at in times[changing].tolist()]
    return times + offsets


def _hours(timezone: str, currency: str | None, session: str, calendar: Calendar = "weekdays") -> Hours:
    clock = [int(hour) * 3_600 + int(minute) * 60 for hour, minute in re.findall(r"(\d\d):(\d\d)", session)]
    lunch = (clock[1], clock[2]) if len(clock) == 4 else (0, 0)
    return Hours(timezone, currency, clock[0], clock[-1], calendar, lunch)


US = _hours("America/New_York", "USD", "09:30-16:00", "nyse")
COINS = _hours("UTC", None, "00:00-24:00", "always")
CURRENCIES = replace(_hours("Europe/London", None, "00:00-24:00", "christmas"), friday_close_s=22 * 3_600)
FUTURES = Hours("America/New_York", "USD", -6 * 3_600, 17 * 3_600, "christmas")

_EXCHANGES = {
    ".TO .V .NE .CN ^GSPTSE": _hours("America/Toronto", "CAD", "09:30-16:00", "christmas"),
    ".MX ^MXX": _hours("America/Mexico_City", "MXN", "08:30-15:00", "easter"),
    ".SA ^BVSP": _hours("America/Sao_Paulo", "BRL", "10:00-17:00", "christmas"),
    ".BA ^MERV": _hours("America/Argentina/Buenos_Aires", "ARS", "11:00-17:00", "christmas"),
    ".L ^FTSE ^FTMC": _hours("Europe/London", "GBp", "08:00-16:30", "easter"),
    ".IR": _hours("Europe/Dublin", "EUR", "08:00-16:30", "easter"),
    ".LS": _hours("Europe/Lisbon", "EUR", "08:00-16:30", "easter"),
    ".DE .F .SG .MU ^GDAXI ^MDAXI": _hours("Europe/Berlin", "EUR", "09:00-17:30", "easter"),
    ".PA ^FCHI ^N100": _hours("Europe/Paris", "EUR", "09:00-17:30", "easter"),
    ".AS ^AEX": _hours("Europe/Amsterdam", "EUR", "09:00-17:30", "easter"),
    ".BR ^BFX": _hours("Europe/Brussels", "EUR", "09:00-17:30", "easter"),
    ".MI": _hours("Europe/Rome", "EUR", "09:00-17:30", "easter"),
    ".MC ^IBEX": _hours("Europe/Madrid", "EUR", "09:00-17:30", "easter"),
    ".VI ^ATX": _hours("Europe/Vienna", "EUR", "09:00-17:30", "easter"),
    "^STOXX50E ^STOXX": _hours("Europe/Zurich", "EUR", "09:00-17:30", "easter"),
    ".SW ^SSMI": _hours("Europe/Zurich", "CHF", "09:00-17:30", "easter"),
    ".ST ^OMX": _hours("Europe/Stockholm", "SEK", "09:00-17:30", "easter"),
    ".CO": _hours("Europe/Copenhagen", "DKK", "09:00-17:00", "easter"),
    ".OL": _hours("Europe/Oslo", "NOK", "09:00-16:20", "easter"),
    ".HE": _hours("Europe/Helsinki", "EUR", "10:00-18:30", "easter"),
    ".WA": _hours("Europe/Warsaw", "PLN", "09:00-17:00", "easter"),
    ".IS": _hours("Europe/Istanbul", "TRY", "10:00-18:00"),
    ".JO": _hours("Africa/Johannesburg", "ZAc", "09:00-17:00", "easter"),
    ".NS .BO ^NSEI ^NSEBANK ^BSESN ^INDIAVIX": _hours("Asia/Kolkata", "INR", "09:15-15:30"),
    ".T ^N225": _hours("Asia/Tokyo", "JPY", "09:00-11:30 12:30-15:30"),
    ".HK ^HSI ^HSCE": _hours("Asia/Hong_Kong", "HKD", "09:30-12:00 13:00-16:00", "easter"),
    ".SS .SZ": _hours("Asia/Shanghai", "CNY", "09:30-11:30 13:00-15:00"),
    ".KS .KQ ^KS11": _hours("Asia/Seoul", "KRW", "09:00-15:30", "christmas"),
    ".TW .TWO ^TWII": _hours("Asia/Taipei", "TWD", "09:00-13:30"),
    ".SI ^STI": _hours("Asia/Singapore", "SGD", "09:00-12:00 13:00-17:00", "christmas"),
    ".JK ^JKSE": _hours("Asia/Jakarta", "IDR", "09:00-12:00 13:30-16:00", "christmas"),
    ".AX ^AXJO ^AORD": _hours("Australia/Sydney", "AUD", "10:00-16:00", "easter"),
    ".NZ ^NZ50": _hours("Pacific/Auckland", "NZD", "10:00-16:45", "easter"),
    ".NYB .CME .CBT .NYM .CMX": FUTURES,
}
_BY_MARK = {mark: hours for marks, hours in _EXCHANGES.items() for mark in marks.split()}
_ELSEWHERE = _hours("UTC", None, "00:00-24:00")
_COIN = re.compile(r".+-(USD|USDT|USDC|EUR|GBP|JPY|CAD|AUD|INR|KRW|CNY|BTC|ETH)")


@lru_cache(maxsize=4_096)
def hours_of(symbol: str) -> Hours:
    """A bare ticker is taken for a US listing. One on an exchange not named here trades on weekdays."""
    if symbol.endswith("=X"):
        return replace(CURRENCIES, currency=symbol[-5:-2])
    if symbol.endswith("=F"):
        return FUTURES
    if coin := _COIN.fullmatch(symbol):
        return replace(COINS, currency=coin[1])
    if "." in symbol:
        return _BY_MARK.get(symbol[symbol.rindex(".") :], _ELSEWHERE)
    return _BY_MARK.get(symbol, US)


def hours_in(symbol: str, timezone: str) -> Hours:
    """For a symbol whose source names its zone. If that is not the one expected, neither are its hours."""
    hours = hours_of(symbol)
    return hours if hours.timezone == timezone else replace(_ELSEWHERE, timezone=timezone)


def kind_of(symbol: str) -> Kind:
    """As far as the spelling tells."""
    if symbol.endswith(("=X", "=F")):
        return "currency" if symbol.endswith("X") else "future"
    return "index" if symbol.startswith("^") else "coin" if _COIN.fullmatch(symbol) else "stock"
