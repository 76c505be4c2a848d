"""An *interval* is one bar's length."""

import re
from collections.abc import Collection
from functools import lru_cache
from typing import Annotated, Any, Literal, cast

from pydantic import GetPydanticSchema, WithJsonSchema
from pydantic_core import core_schema

from chartspeak.core.errors import Refused
from chartspeak.core.times import DAY_S, Timeframe

Unit = Literal["s", "m", "h", "d", "wk", "mo"]

_UNITS: dict[Unit, tuple[str, int]] = {
    "s": ("second", 1),
    "m": ("minute", 60),
    "h": ("hour", 3_600),
    "d": ("day", DAY_S),
    "wk": ("week", 7 * DAY_S),
    "mo": ("month", 30 * DAY_S),
}
_CARRIES = (("s", 60, "m"), ("m", 60, "h"), ("h", 24, "d"))
_WRITTEN = re.compile(r"([1-9][0-9]{0,3})(s|m|h|d|wk|mo|y)")
_ADJECTIVES = {"1h": "hourly", "1d": "daily", "1wk": "weekly", "1mo": "monthly", "12mo": "yearly"}


class Interval(str):
    """Any count of a unit, such as 3m, 2h or 2d. It is also its own text, in one spelling: 60m is 1h."""

    size: int
    unit: Unit
    seconds: int
    """The nominal length. A month counts as 30 days."""

    def __new__(cls, text: str) -> "Interval":
        return text if isinstance(text, Interval) else _read(text)

    def __reduce__(self) -> tuple[type["Interval"], tuple[str]]:
        return Interval, (str(self),)

    @property
    def intraday(self) -> bool:
        return self.unit in ("s", "m", "h")

    @property
    def unit_name(self) -> str:
        return _UNITS[self.unit][0]

    @property
    def bars_name(self) -> str:
        """daily bars, 5-minute bars."""
        return f"{_ADJECTIVES.get(self) or f'{self.size}-{self.unit_name}'} bars"

    def builds(self, longer: "Interval") -> bool:
        """Whether bars of this length fit exactly into those."""
        if longer.intraday:
            return self == longer or (longer.seconds < DAY_S and longer.seconds % self.seconds == 0)
        if self.seconds <= DAY_S:
            return DAY_S % self.seconds == 0
        return self == longer or (self.size == 1 and self.unit == longer.unit)

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: Any) -> core_schema.CoreSchema:
        return _text_schema(allow_auto=False)


@lru_cache(maxsize=1_024)
def _read(text: str) -> Interval:
    if (match := _WRITTEN.fullmatch(text)) is None:
        raise Refused(f"{text[:20]!r} is not a bar length. Give one such as 3m, 2h, 1d, 1wk or 3mo.")
    size, unit = (int(match[1]) * 12, "mo") if match[2] == "y" else (int(match[1]), match[2])
    for small, count, large in _CARRIES:
        if unit == small and size % count == 0:
            size, unit = size // count, large
    if size > 9_999:
        raise Refused(f"{text} is too long for a bar.")
    interval = str.__new__(Interval, f"{size}{unit}")
    interval.size, interval.unit = size, cast(Unit, unit)
    interval.seconds = size * _UNITS[interval.unit][1]
    return interval


def _text_schema(*, allow_auto: bool) -> core_schema.CoreSchema:
    def validate(text: str) -> str:
        try:
            return text if allow_auto and text == "auto" else Interval(text)
        except Refused:
            raise ValueError("must be a bar length such as 3m, 2h, 1d, 1wk or 3mo") from None

    return core_schema.no_info_after_validator_function(validate, core_schema.str_schema())


DAILY = Interval("1d")
INTERVAL_HELP = "Such as 3m, 2h, 1d, 1wk, 1mo, or auto"

ChartInterval = Annotated[
    Interval | Literal["auto"],
    GetPydanticSchema(lambda *_: _text_schema(allow_auto=True)),
    WithJsonSchema({"type": "string", "description": INTERVAL_HELP}),
]


def base_interval(supplied: Collection[Interval], wanted: Interval) -> Interval | None:
    """Which of the supplied to build from: the longest that fits, since it usually reaches furthest back."""
    if wanted in supplied:
        return wanted
    fitting = (each for each in supplied if each.builds(wanted))
    return max(fitting, key=lambda each: each.seconds, default=None)


def wanted_interval(interval: str, timeframe: Timeframe) -> Interval:
    """What `auto` stands for at this timeframe. A feed may still have to offer its nearest."""
    if interval == "auto":
        interval = {"1D": "5m", "5D": "30m", "MAX": "1wk"}.get(timeframe, "1d")
    return Interval(interval)
