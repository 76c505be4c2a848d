"""Exchange holidays that follow a rule. Closures for storms, funerals and lunar feasts are not here."""

from datetime import date, timedelta
from functools import cache
from typing import Literal

from dateutil.easter import easter

Calendar = Literal["always", "weekdays", "christmas", "easter", "nyse"]
"""`christmas` shuts on 25 December and 1 January. `easter` adds 26 December, Good Friday, Easter Monday."""

MONDAY, THURSDAY, SATURDAY, SUNDAY = 0, 3, 5, 6


@cache
def closed_days(calendar: Calendar, year: int) -> frozenset[int]:
    """As days since 1970-01-01."""
    christmas = [date(year, 1, 1), date(year, 12, 25)]
    match calendar:
        case "always" | "weekdays":
            return frozenset()
        case "christmas":
            return _numbered(christmas)
        case "easter":
            sunday = easter(year)
            return _numbered([*christmas, date(year, 12, 26), sunday - timedelta(2), sunday + timedelta(1)])
        case "nyse":
            return _numbered(_nyse(year))


@cache
def half_days(calendar: Calendar, year: int) -> frozenset[int]:
    """The days that end at 13:00, if they trade at all."""
    if calendar != "nyse":
        return frozenset()
    return _numbered([date(year, 7, 3), _first(THURSDAY, year, 11, 22) + timedelta(1), date(year, 12, 24)])


def _nyse(year: int) -> list[date]:
    fixed = [date(year, 7, 4), date(year, 12, 25), *([date(year, 6, 19)] if year >= 2022 else [])]
    new_year = date(year, 1, 1)
    return [
        *(day + timedelta({SATURDAY: -1, SUNDAY: 1}.get(day.weekday(), 0)) for day in fixed),
        new_year + timedelta(new_year.weekday() == SUNDAY),  # One on a Saturday is not made up.
        *([_first(MONDAY, year, 1, 15)] if year >= 1998 else []),
        _first(MONDAY, year, 2, 15),
        easter(year) - timedelta(2),
        _first(MONDAY, year, 5, 25),
        _first(MONDAY, year, 9, 1),
        _first(THURSDAY, year, 11, 22),
    ]


def _first(weekday: int, year: int, month: int, from_day: int) -> date:
    start = date(year, month, from_day)
    return start + timedelta((weekday - start.weekday()) % 7)


def _numbered(dates: list[date]) -> frozenset[int]:
    return frozenset((day - date(1970, 1, 1)).days for day in dates)
