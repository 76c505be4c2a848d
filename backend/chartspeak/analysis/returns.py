"""A symbol's change in each day, week, month or year, and those changes pooled by the calendar."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date
from statistics import NormalDist
from typing import Any, Literal, NotRequired

import numpy as np
from typing_extensions import TypedDict

from chartspeak.analysis.performance import changes_between
from chartspeak.core.interval import DAILY, Interval
from chartspeak.core.times import Times
from chartspeak.core.validation import Frozen
from chartspeak.market.bars import Bars, Values
from chartspeak.market.dividends import with_dividends
from chartspeak.market.resample import bar_end, period_starts, resample

CalendarUnit = Literal["day", "week", "month", "quarter", "year"]
LENGTHS: dict[CalendarUnit, Interval] = {
    "day": DAILY,
    "week": Interval("1wk"),
    "month": Interval("1mo"),
    "quarter": Interval("3mo"),
    "year": Interval("1y"),
}


class Return(TypedDict):
    period: str
    """2020, 2020-Q1, 2020-03, or for a day or the Monday of a week, 2020-03-16."""
    change_percent: float
    partial: NotRequired[Literal[True]]
    """It is unfinished, or the dates asked for cut it."""


class Summary(Frozen):
    count: int
    mean_percent: float | None
    median_percent: float | None
    up_percent: float | None


class Pooled(Summary):
    period: int
    """January is 1, and so is Monday."""


def summary_of(changes: Values) -> dict[str, Any]:
    """The fields of a `Summary`. It reorders the changes."""
    if not (count := len(changes)):
        return {"count": 0, "mean_percent": None, "median_percent": None, "up_percent": None}
    return {
        "count": count,
        "mean_percent": changes.mean(),
        "median_percent": _median(changes),
        "up_percent": 100 * np.count_nonzero(changes > 0) / count,
    }


def returns_by(
    history: Bars, rows: slice, unit: CalendarUnit, *, forming: bool, dividends: bool
) -> list[Return]:
    """Oldest first. The first period of all has no close before it, and is left out."""
    base = max(rows.start - 1, 0)
    bars = history[base : rows.stop]
    starts = period_starts(bars, LENGTHS[unit])
    periods = resample(replace(bars, close=with_dividends(bars)) if dividends else bars, LENGTHS[unit])
    closes, times = periods.close, periods.time
    starts_midway = rows.start > 0 and starts[0] == starts[1]
    if starts_midway:
        closes, times = np.append(bars.close[0], closes), np.append(0, times)
    found = [
        Return(period=name, change_percent=change)
        for name, change in zip(_names(times[1:], unit), changes_between(closes).tolist(), strict=True)
    ]
    ends_midway = (
        rows.stop < len(history)
        and period_starts(history[rows.stop : rows.stop + 1], LENGTHS[unit])[0] == starts[-1]
    )
    unfinished = rows.stop == len(history) and (forming or bar_end(periods, -1) > bar_end(bars, -1))
    for row in found[: int(starts_midway)] + found[len(found) - int(bool(ends_midway or unfinished)) :]:
        row["partial"] = True
    return [row for row in found if not math.isnan(row["change_percent"])]


def pooled(returns: Sequence[Return]) -> dict[int, Values]:
    """The whole months by the month of the year, or the whole days by the day of the week."""
    groups = defaultdict(list)
    for row in (row for row in returns if "partial" not in row):
        name = row["period"]
        number = date.fromisoformat(name).isoweekday() if name[7:] else int(name[5:])
        groups[number].append(row["change_percent"])
    return {number: np.array(groups[number]) for number in sorted(groups)}


def stands_out(groups: Mapping[int, Values], number: int) -> bool:
    """Whether one group's mean is further from the rest than chance would put the furthest of so many."""
    own, rest = (
        groups[number],
        np.concatenate([[], *(group for key, group in groups.items() if key != number)]),
    )
    if min(len(own), len(rest)) < 5:
        return False
    error = math.sqrt(max(own.var(ddof=1), rest.var(ddof=1)) / len(own) + rest.var(ddof=1) / len(rest))
    return bool(abs(own.mean() - rest.mean()) > NormalDist().inv_cdf(1 - 0.025 / len(groups)) * error)


def _median(values: Values) -> float:
    """One partition in place, which is three times as quick as `np.median` on a large study."""
    middle = len(values) // 2
    values.partition(middle)
    return float(values[middle] if len(values) % 2 else (values[middle] + values[:middle].max()) / 2)


def _names(times: Times, unit: CalendarUnit) -> list[str]:
    days: list[str] = np.datetime_as_string(times.astype("datetime64[s]"), "D").tolist()
    if unit == "quarter":
        return [f"{day[:4]}-Q{(int(day[5:7]) + 2) // 3}" for day in days]
    return [day[: {"year": 4, "month": 7}.get(unit)] for day in days]
