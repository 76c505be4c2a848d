"""Makes an `Instrument`. This is the one place that reads a symbol's spelling for its hours and currency."""

import re
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from chartspeak.core.calendars import EVERY_DAY, WEEKDAYS
from chartspeak.core.hours import Hours
from chartspeak.core.instrument import Contract, FeedName, Instrument, Kind
from chartspeak.core.times import DAY_S
from chartspeak.market.contracts import contract_named
from chartspeak.market.symbols.listings import directory


class _Exchange(NamedTuple):
    hours: Hours
    currency: str | None


def _exchange(timezone: str, currency: str | None, session: str, calendar: str) -> _Exchange:
    clock = [int(hour) * 3_600 + int(minute) * 60 for hour, minute in re.findall(r"(\d\d):(\d\d)", session)]
    lunch = (clock[1], clock[2]) if len(clock) == 4 else (0, 0)
    return _Exchange(Hours(timezone, clock[0], clock[-1], calendar, lunch), currency)


_US = _exchange("America/New_York", "USD", "09:30-16:00", "XNYS")
# CME's early closes differ by product, and exchange_calendars has one for all. A day that is taken to end
# late only delays an alert on its close.
_GLOBEX = Hours(
    "America/New_York", -6 * 3_600, 17 * 3_600, "CMES", early_closes=False, opens_on_sunday_evening=True
)
_FUTURES = _Exchange(_GLOBEX, "USD")
_GRAINS = _Exchange(replace(_GLOBEX, open_s=-4 * 3_600, close_s=14 * 3_600 + 20 * 60), "USD")
_LIVESTOCK = _Exchange(replace(_GLOBEX, open_s=9 * 3_600 + 30 * 60, close_s=14 * 3_600 + 5 * 60), "USD")
_COINS = Hours("UTC", 0, DAY_S, EVERY_DAY)
_CURRENCIES = Hours(
    "Europe/London", 0, DAY_S, WEEKDAYS, friday_close_s=22 * 3_600, opens_on_sunday_evening=True
)
_UNKNOWN = Hours("UTC", 0, DAY_S, known=False)

_EXCHANGES = {
    ".TO .V .NE .CN ^GSPTSE": _exchange("America/Toronto", "CAD", "09:30-16:00", "XTSE"),
    ".MX ^MXX": _exchange("America/Mexico_City", "MXN", "08:30-15:00", "XMEX"),
    ".SA ^BVSP": _exchange("America/Sao_Paulo", "BRL", "10:00-18:00", "BVMF"),
    ".BA ^MERV": _exchange("America/Argentina/Buenos_Aires", "ARS", "11:00-17:00", "XBUE"),
    ".SN ^IPSA": _exchange("America/Santiago", "CLP", "09:30-17:00", "XSGO"),
    ".L ^FTSE ^FTMC": _exchange("Europe/London", "GBp", "08:00-16:30", "XLON"),
    ".IR": _exchange("Europe/Dublin", "EUR", "08:00-16:30", "XDUB"),
    ".LS": _exchange("Europe/Lisbon", "EUR", "08:00-16:30", "XLIS"),
    ".DE ^GDAXI ^MDAXI": _exchange("Europe/Berlin", "EUR", "09:00-17:30", "XETR"),
    ".MU": _exchange("Europe/Berlin", "EUR", "08:00-22:00", "XETR"),
    ".F": _exchange("Europe/Berlin", "EUR", "08:00-22:00", "XFRA"),
    ".SG": _exchange("Europe/Berlin", "EUR", "07:30-22:00", "XSTU"),
    ".DU": _exchange("Europe/Berlin", "EUR", "08:00-22:00", "XDUS"),
    ".HM": _exchange("Europe/Berlin", "EUR", "08:00-22:00", "XHAM"),
    ".PA ^FCHI ^N100": _exchange("Europe/Paris", "EUR", "09:00-17:30", "XPAR"),
    ".AS ^AEX": _exchange("Europe/Amsterdam", "EUR", "09:00-17:30", "XAMS"),
    ".BR ^BFX": _exchange("Europe/Brussels", "EUR", "09:00-17:30", "XBRU"),
    ".MI": _exchange("Europe/Rome", "EUR", "09:00-17:30", "XMIL"),
    ".MC ^IBEX": _exchange("Europe/Madrid", "EUR", "09:00-17:30", "XMAD"),
    ".VI ^ATX": _exchange("Europe/Vienna", "EUR", "09:00-17:30", "XWBO"),
    "^STOXX50E ^STOXX": _exchange("Europe/Zurich", "EUR", "09:00-17:30", "XETR"),
    ".SW ^SSMI": _exchange("Europe/Zurich", "CHF", "09:00-17:30", "XSWX"),
    ".ST ^OMX": _exchange("Europe/Stockholm", "SEK", "09:00-17:30", "XSTO"),
    ".CO": _exchange("Europe/Copenhagen", "DKK", "09:00-17:00", "XCSE"),
    ".OL": _exchange("Europe/Oslo", "NOK", "09:00-16:20", "XOSL"),
    ".HE": _exchange("Europe/Helsinki", "EUR", "10:00-18:30", "XHEL"),
    ".WA": _exchange("Europe/Warsaw", "PLN", "09:00-17:00", "XWAR"),
    ".IC": _exchange("Atlantic/Reykjavik", "ISK", "09:30-15:30", "XICE"),
    ".PR": _exchange("Europe/Prague", "CZK", "09:00-16:20", "XPRA"),
    ".BD": _exchange("Europe/Budapest", "HUF", "09:00-17:00", "XBUD"),
    ".AT": _exchange("Europe/Athens", "EUR", "10:00-17:20", "ASEX"),
    ".TA": _exchange("Asia/Jerusalem", None, "09:59-17:15", "XTAE"),
    ".SR": _exchange("Asia/Riyadh", "SAR", "10:00-15:00", "XSAU"),
    ".IS": _exchange("Europe/Istanbul", "TRY", "10:00-18:00", "XIST"),
    ".JO": _exchange("Africa/Johannesburg", "ZAc", "09:00-17:00", "XJSE"),
    ".NS .BO ^NSEI ^NSEBANK ^BSESN ^INDIAVIX": _exchange("Asia/Kolkata", "INR", "09:15-15:30", "XBOM"),
    ".T ^N225": _exchange("Asia/Tokyo", "JPY", "09:00-11:30 12:30-15:30", "XTKS"),
    ".HK ^HSI ^HSCE": _exchange("Asia/Hong_Kong", "HKD", "09:30-12:00 13:00-16:00", "XHKG"),
    ".SS .SZ": _exchange("Asia/Shanghai", "CNY", "09:30-11:30 13:00-15:00", "XSHG"),
    ".KS .KQ ^KS11": _exchange("Asia/Seoul", "KRW", "09:00-15:30", "XKRX"),
    ".TW .TWO ^TWII": _exchange("Asia/Taipei", "TWD", "09:00-13:30", "XTAI"),
    ".SI ^STI": _exchange("Asia/Singapore", "SGD", "09:00-12:00 13:00-17:00", "XSES"),
    ".JK ^JKSE": _exchange("Asia/Jakarta", "IDR", "09:00-12:00 13:30-16:00", "XIDX"),
    ".KL ^KLSE": _exchange("Asia/Kuala_Lumpur", "MYR", "09:00-17:00", "XKLS"),
    ".BK": _exchange("Asia/Bangkok", "THB", "10:00-16:30", "XBKK"),
    ".AX ^AXJO ^AORD": _exchange("Australia/Sydney", "AUD", "10:00-16:00", "XASX"),
    ".NZ ^NZ50": _exchange("Pacific/Auckland", "NZD", "10:00-16:45", "XNZE"),
    ".CME .CBT .NYM .CMX": _FUTURES,
    ".NYB": _Exchange(replace(_GLOBEX, calendar="IEPA"), "USD"),
    "ZC=F ZS=F ZW=F KE=F ZL=F ZM=F ZO=F": _GRAINS,
    "LE=F HE=F GF=F": _LIVESTOCK,
}
CALENDARS = sorted({EVERY_DAY, WEEKDAYS, "XNYS", *(each.hours.calendar for each in _EXCHANGES.values())})

_BY_MARK = {mark: exchange for marks, exchange in _EXCHANGES.items() for mark in marks.split()}
_TWO_UNITS = (".L", ".JO")
"""Exchanges that quote some listings in hundredths, and others in whole pounds, rand or dollars."""
_LISTED_CURRENCIES = {"VUSA.L": "GBP", "VWRL.L": "GBP"}
"""The directory's listings that differ from their exchange."""
_COIN = re.compile(r".+-(USD|USDT|USDC|EUR|GBP|JPY|CAD|AUD|INR|KRW|CNY|BTC|ETH)")


@lru_cache(maxsize=16_384)
def instrument_of(
    symbol: str, feed: FeedName, timezone: str | None = None, currency: str | None = None
) -> Instrument:
    """`timezone` and `currency` are what the feed says."""
    listing = directory().get(symbol)
    # Outside files, a bare ticker is never a future: the feed would have spelled it so.
    contract = contract_named(symbol) if feed == "files" or not symbol.isalnum() else None
    kind, (hours, usual_currency) = _by_spelling(f"{symbol}=F" if contract and not listing else symbol)
    hours, shown_in = _seen_from(timezone, hours, symbol, feed)
    if feed == "demo":
        hours = replace(hours, early_closes=False)
    currency = currency or _known_currency(symbol, kind, contract, usual_currency)
    return Instrument(
        symbol, feed, listing.kind if listing else kind, hours, currency, contract, shown_in=shown_in
    )


def _known_currency(symbol: str, kind: Kind, contract: Contract | None, usual: str | None) -> str | None:
    """The exchange's `usual` currency, only where the directory or the spelling leaves no doubt."""
    if contract and kind == "future":
        return contract.currency
    if directory().get(symbol):
        return _LISTED_CURRENCIES.get(symbol, usual)
    names_its_market = kind in ("currency", "coin") or "." in symbol or symbol in _BY_MARK
    return usual if names_its_market and not symbol.endswith(_TWO_UNITS) else None


def _seen_from(timezone: str | None, hours: Hours, symbol: str, feed: FeedName) -> tuple[Hours, str | None]:
    """A file may be in any zone, and its exchange's hours hold. A bare ticker names no exchange."""
    if timezone in (None, hours.timezone):
        return hours, None
    only_guessed = not hours.known or hours is _US.hours
    if feed == "files" and timezone != "UTC" and not only_guessed:
        return hours, timezone
    whole_days = replace(
        _UNKNOWN, calendar=hours.calendar, opens_on_sunday_evening=hours.opens_on_sunday_evening
    )
    return replace(whole_days, timezone=timezone or "UTC", early_closes=False), None


def _by_spelling(symbol: str) -> tuple[Kind, _Exchange]:
    """A bare ticker is taken for a US listing. One on an exchange not named here trades on weekdays."""
    if symbol.endswith("=X"):
        return "currency", _Exchange(_CURRENCIES, symbol[-5:-2])
    if symbol.endswith("=F"):
        return "future", _BY_MARK.get(symbol, _FUTURES)
    if coin := _COIN.fullmatch(symbol):
        return "coin", _Exchange(_COINS, coin[1])
    kind: Kind = "index" if symbol.startswith("^") else "stock"
    if "." in symbol:
        return kind, _BY_MARK.get(symbol[symbol.rindex(".") :], _Exchange(_UNKNOWN, None))
    return kind, _BY_MARK.get(symbol, _US)
