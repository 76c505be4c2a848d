"""Time on a chart. A *timeframe* is the span shown; an *interval* is one bar's length."""

import re
from typing import Annotated, Literal

from pydantic import Field

from chartspeak.core.times import DAY_S, Timeframe

Interval = Literal["auto", "1m", "5m", "15m", "30m", "1h", "4h", "1d", "1wk", "1mo"]

_UNIT_S = {"s": 1, "m": 60, "h": 3_600, "d": DAY_S, "wk": 7 * DAY_S, "mo": 30 * DAY_S}
_LENGTH = rf"([1-9][0-9]{{0,3}})({'|'.join(_UNIT_S)})"

AnyInterval = Annotated[str, Field(pattern=f"^(auto|{_LENGTH})$")]
"""An `Interval`, or one that only an imported file has, such as 12h."""


def interval_s(interval: str) -> int:
    """A bar's nominal length. A month counts as 30 days."""
    match = re.fullmatch(_LENGTH, interval)
    if match is None:
        raise ValueError(f"{interval!r} is not a bar length such as 5m, 1h or 1d")
    return int(match[1]) * _UNIT_S[match[2]]


def is_intraday(interval: str) -> bool:
    return interval_s(interval) < DAY_S


def wanted_interval(interval: str, timeframe: Timeframe) -> str:
    """Settle `auto`. A source may still have to offer its nearest."""
    if interval != "auto":
        return interval
    return {"1D": "5m", "5D": "30m", "MAX": "1wk"}.get(timeframe, "1d")
