"""One cell's date and time of day, in any common spelling."""

import re
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from functools import lru_cache
from typing import Literal, NamedTuple
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from chartspeak.core.times import day_number
from chartspeak.market.symbols import name_key

Order = Literal["month first", "day first", "year first"]
Readings = tuple[int, int, int]
"""Days since 1970 under each of `ORDERS`. They differ only for a date such as 01/02/24."""

ORDERS: tuple[Order, ...] = ("month first", "day first", "year first")
NO_DAY = -(10**6)
YEARS = range(1800, 2200)

_UNREADABLE = (NO_DAY, NO_DAY, NO_DAY)

# English, Spanish, Portuguese, French, German, Italian, Dutch and Polish. Any start of three letters will do.
_MONTH_NAMES = (
    "january enero janeiro janvier januari gennaio styczen",
    "february febrero fevereiro fevrier februari febbraio luty",
    "march marzo marco mars marz mrz maart mrt marzec",
    "april abril avril aprile kwiecien",
    "may mayo maio maggio mei maj",
    "june junio junho juin giugno czerwiec",
    "july julio julho juillet luglio lipiec",
    "august agosto aout augustus sierpien",
    "september septiembre setembro septembre settembre wrzesien",
    "october octubre outubro octobre oktober ottobre pazdziernik",
    "november noviembre novembro novembre listopad",
    "december diciembre dezembro decembre dezember dicembre grudzien",
)
_MONTHS = {
    name[:length]: month
    for month, names in enumerate(_MONTH_NAMES, start=1)
    for name in names.split()
    for length in range(3, len(name) + 1)
    if name[:length] != "jui"
}
_FILLER = re.compile(r"(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|st|nd|rd|th|of|de|at|[年月日]")
_TOKEN = re.compile(r"[0-9]+|[^\W\d]+")

_ZONE_NAMES = {
    "America/New_York": "ET EST EDT",
    "America/Chicago": "CT CST CDT",
    "America/Los_Angeles": "PT PST PDT",
    "Europe/London": "BST",
    "Europe/Berlin": "CET CEST",
    "Asia/Kolkata": "IST",
    "Asia/Tokyo": "JST",
    "Asia/Hong_Kong": "HKT",
    "Australia/Sydney": "AEST AEDT",
}
_ZONE_OF = {short: zone for zone, shorts in _ZONE_NAMES.items() for short in shorts.split()}

_DATE_THEN_CLOCK = re.compile(
    r"(.*?[0-9日])\.?(?:[T_]|,?\s+(?:at\s+)?)([0-9]{1,2}(?::[0-9]{2}|\s*[AP]M).*|[0-9]{6})"
    r"|([0-9]{8}|[0-9]+[-/.][0-9]+[-/.][0-9]+)[T_\s-]\s*([0-9].*)"
    r"|([0-9]{8})([0-9]{4}|[0-9]{6})",
    re.IGNORECASE,
)
_CLOCK = re.compile(
    r"(?P<hour>[0-9]{1,2}?)(?:[:.h]?(?P<minute>[0-5][0-9])(?:[:.]?(?P<second>[0-5][0-9])(?:[.,][0-9]+)?)?)?"
    r"\s*(?:(?P<half>[AP])\.?M\b\.?)?"
    r"\s*(?P<zone>[A-Z][A-Z_/]*)?\s*(?:(?P<sign>[-+])(?P<hours>[01]?[0-9])(?::?(?P<minutes>[0-5][0-9]))?)?"
    r"(?:\s*[(\[].*)?",
    re.IGNORECASE,
)
_LONGEST_CELL = 100


class Clock(NamedTuple):
    seconds: int
    zone: tzinfo | None


def split_time(cell: str) -> tuple[str, str]:
    """The date's text and the clock's, which is empty when there is none."""
    if len(cell) > _LONGEST_CELL:
        return "", ""
    if match := _DATE_THEN_CLOCK.fullmatch(cell):
        last = match.lastindex or 0
        return match[last - 1], match[last]
    return cell, ""


@lru_cache(maxsize=32_768)  # A folder's files have the same dates.
def read_date(text: str) -> Readings:
    """`NO_DAY` under each order in which this is not a date."""
    words = text.lower() if text.isascii() else name_key(text)
    tokens = [token for token in _TOKEN.findall(words) if not _FILLER.fullmatch(token)]
    digits = [token for token in tokens if token.isdecimal()]
    match [token for token in tokens if not token.isdecimal()], digits:
        case [], [compact] if len(compact) == 8 and text.isdecimal():
            day = _day(compact[:4], compact[4:6], compact[6:])
        case [], [year, month, day_of_month] if len(year) == 4:
            day = _day(year, month, day_of_month)
        case [], [first, second, third]:
            return _day(third, first, second), _day(third, second, first), _day(first, second, third)
        # A dot is left out: 2024.05 is more likely a price than a month.
        case [], [year, month] if len(year) == 4 and not re.search("[.,]", text):
            day = _day(year, month, "1")
        case [], [month, year] if len(year) == 4 and not re.search("[.,]", text):
            day = _day(year, month, "1")
        case [name], [year] if name in _MONTHS and len(year) == 4:
            day = _day(year, str(_MONTHS[name]), "1")
        case [name], [first, second] if name in _MONTHS:
            year, day_of_month = (first, second) if len(first) == 4 else (second, first)
            day = _day(year, str(_MONTHS[name]), day_of_month)
        case _:
            return _UNREADABLE
    return day, day, day


def read_clock(text: str) -> Clock | None:
    """9:30, 09:30:00.000-04:00, 4:00 PM EST or 093000. No text at all is midnight."""
    if not text:
        return Clock(0, None)
    match = _CLOCK.fullmatch(text)
    if match is None:
        return None
    hour = int(match["hour"])
    if match["half"]:
        if hour > 12:
            return None
        hour = hour % 12 + (12 if match["half"].upper() == "P" else 0)
    seconds = hour * 3_600 + int(match["minute"] or 0) * 60 + int(match["second"] or 0)
    zone: tzinfo | None = None
    if match["sign"]:
        offset = timedelta(hours=int(match["hours"]), minutes=int(match["minutes"] or 0))
        zone = timezone(offset if match["sign"] == "+" else -offset)
    elif match["zone"] and (zone := zone_named(match["zone"])) is None:
        return None
    return Clock(seconds, zone) if seconds <= 86_400 else None


def zone_named(name: str) -> tzinfo | None:
    if name.upper() in ("Z", "UTC", "GMT"):
        return UTC
    try:
        return ZoneInfo(_ZONE_OF.get(name.upper(), name))
    except (ZoneInfoNotFoundError, ValueError, OSError):
        return None


def is_date(cell: str) -> bool:
    """Whether this is a date, with or without a time of day, in some order."""
    day, clock = split_time(cell)
    return read_date(day) != _UNREADABLE and read_clock(clock) is not None


def _day(year: str, month: str, day: str) -> int:
    if len(year) not in (2, 4) or len(month) > 2 or len(day) > 2:
        return NO_DAY
    full_year = int(year)
    if len(year) == 2:
        # Prices lie in the past, so 62 is 1962.
        full_year += 2000 if 2000 + full_year <= datetime.now(UTC).year + 1 else 1900
    try:
        return day_number(date(full_year, int(month), int(day))) if full_year in YEARS else NO_DAY
    except ValueError:
        return NO_DAY
