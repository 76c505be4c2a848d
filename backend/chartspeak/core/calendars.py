"""Each exchange's trading days and early closes, as exchange_calendars has them.

That library takes up to seconds to build one calendar, so `make calendars` writes them all to a table.
Outside a calendar's years, every day of its usual week trades.
"""

import json
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from chartspeak.core.times import Times

EVERY_DAY, WEEKDAYS = "24/7", "24/5"
TABLE = "calendars.jsonl"
"""A line for each calendar. Days count from 1970-01-01, and each is written as its step from the last."""


class Calendar(NamedTuple):
    week: NDArray[np.bool_]
    """Which days usually trade, from Monday."""
    exceptions: Times
    """The days that differ from that: holidays, and a few special sessions."""
    early_closes: Mapping[int, int]
    """By day, in seconds from local midnight."""


@cache
def calendar_named(name: str) -> Calendar:
    """By exchange_calendars' name for it, such as XNYS."""
    with files(__package__).joinpath(TABLE).open() as table:
        row = next(json.loads(line) for line in table if line.startswith(f'{{"name":"{name}"'))
    early = {
        day: int(close_s)
        for close_s, steps in row["early_closes"].items()
        for day in np.cumsum(steps).tolist()
    }
    return Calendar(
        np.array(row["week"], dtype=np.bool_), np.cumsum(row["exceptions"], dtype=np.int64), early
    )
