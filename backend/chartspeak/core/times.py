"""Moments and spans of time. A *timeframe* is the span that a chart shows."""

from datetime import UTC, datetime, timedelta
from typing import Annotated, Literal, Self
from zoneinfo import ZoneInfo

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from chartspeak.core.validation import ANY_CASE_UPPER, NUMERIC, Frozen

DAY_S = 86_400
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
TRUE_UTC = "Etc/UTC"
"""The zone of a file that is said to be in UTC. Plain "UTC" also stands in for a zone that is not known."""
LAST_TIME = 7_258_118_400  # 2200-01-01. Epoch milliseconds sent by mistake land beyond it.

TIME_HELP = "UTC epoch seconds"

Time = Annotated[int, Field(gt=-LAST_TIME, lt=LAST_TIME, description=TIME_HELP), NUMERIC]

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


Times = NDArray[np.int64]
