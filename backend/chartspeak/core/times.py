"""Moments and spans of time. A *timeframe* is the span that a chart shows."""

from datetime import UTC, date, datetime, timedelta
from typing import Annotated, Literal, Self
from zoneinfo import ZoneInfo

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from chartspeak.core.validation import ANY_CASE_UPPER, NUMERIC, Frozen

HOUR_S, DAY_S = 3_600, 86_400
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
TRUE_UTC = "Etc/UTC"
"""The zone of a file that is said to be in UTC. Plain "UTC" also stands in for a zone that is not known."""
LAST_TIME = 7_258_118_400  # 2200-01-01. Epoch milliseconds sent by mistake land beyond it.

TIME_HELP = "UTC epoch seconds"

Time = Annotated[int, Field(gt=-LAST_TIME, lt=LAST_TIME, description=TIME_HELP), NUMERIC]
Times = NDArray[np.int64]

Timeframe = Annotated[
    Literal["1D", "5D", "1M", "3M", "6M", "1Y", "2Y", "3Y", "5Y", "YTD", "MAX"], ANY_CASE_UPPER
]


class Span(Frozen):
    start: Time
    end: Time

    @model_validator(mode="after")
    def _runs_forward(self) -> Self:
        if self.end <= self.start:
            raise ValueError("a span must end after it starts")
        return self


def moment(time: float, timezone: str = "UTC") -> datetime:
    return (EPOCH + timedelta(seconds=float(time))).astimezone(ZoneInfo(timezone))


def day_number(day: date) -> int:
    """Days since 1970-01-01."""
    return (day - EPOCH.date()).days


def date_of(day: int) -> date:
    return EPOCH.date() + timedelta(days=day)


def since_1970(days: Times, unit: Literal["M", "Y"]) -> Times:
    """The month or year that each day is in, counted from 1970."""
    return days.astype("datetime64[D]").astype(f"datetime64[{unit}]").astype(np.int64)


def first_days(counts: Times, unit: Literal["M", "Y"]) -> Times:
    """The day on which each such month or year begins."""
    return counts.astype(f"datetime64[{unit}]").astype("datetime64[D]").astype(np.int64)
