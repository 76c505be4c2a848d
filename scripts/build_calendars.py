"""Writes the table of trading days and early closes from exchange_calendars: `make calendars`."""

import json
from collections import defaultdict
from pathlib import Path
from typing import Any

import exchange_calendars
import numpy as np
import pandas as pd
from exchange_calendars.calendar_utils import global_calendar_dispatcher

from chartspeak.core.calendars import TABLE
from chartspeak.core.hours import weekday
from chartspeak.core.times import Times
from chartspeak.market.instruments import CALENDARS

PATH = Path(__file__).parent.parent / "backend/chartspeak/core" / TABLE
FIRST, LAST = pd.Timestamp("1970-01-01"), pd.Timestamp("2040-12-31")


def library_calendar(name: str, first: pd.Timestamp = FIRST, last: pd.Timestamp = LAST) -> tuple[Any, Times]:
    """As much of it as the library has between those dates, and all the days of that span."""
    kind = global_calendar_dispatcher._calendar_factories[name]
    start, end = max(first, kind.bound_min() or first), min(last, kind.bound_max() or last)
    return exchange_calendars.get_calendar(name, start=start, end=end), days_of(pd.date_range(start, end))


def days_of(dates: pd.DatetimeIndex) -> Times:
    return dates.to_numpy().astype("datetime64[D]").astype(np.int64)


def _row(name: str) -> dict[str, Any]:
    calendar, days = library_calendar(name)
    week = [int(flag) for flag in calendar.weekmask]
    exceptions = days[np.isin(days, days_of(calendar.sessions)) != np.array(week)[weekday(days)]]
    early: dict[int, list[int]] = defaultdict(list)
    closes = calendar.closes[calendar.early_closes].dt.tz_convert(calendar.tz)
    for day, close in zip(days_of(calendar.early_closes).tolist(), closes, strict=True):
        early[close.hour * 3_600 + close.minute * 60].append(day)
    return {
        "name": name,
        "week": week,
        "exceptions": np.diff(exceptions, prepend=0).tolist(),
        "early_closes": {close_s: np.diff(on, prepend=0).tolist() for close_s, on in sorted(early.items())},
    }


if __name__ == "__main__":
    PATH.write_text("".join(json.dumps(_row(name), separators=(",", ":")) + "\n" for name in CALENDARS))
