"""Which values a function's settings may have, in a formula and on a chart alike."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime

from chartspeak.core.errors import Refused
from chartspeak.core.interval import Interval
from chartspeak.formulas.definition import MOST_PERIOD, Function, Parameter, Setting
from chartspeak.formulas.tree import Node, Number, Text

_DATE = re.compile(r"(19|20|21)\d\d-\d\d-\d\d([t ]\d\d:\d\d)?")


def checked_setting(function: Function, name: str, value: Setting, most: float | None = None) -> Setting:
    """Raises `Refused`. `most` takes the place of the usual limit on a length."""
    parameter, called = function.settings[name], f"The {name.replace('_', ' ')} of {function.name}"
    if parameter.kind == "period":
        return _period(called, parameter, value)
    if isinstance(value, str):
        if parameter.kind == "length" and most and name != "minutes" and not Interval(value.lower()).intraday:
            return value.lower()
        raise Refused(f"{called} must be a number.")
    if parameter.kind == "number":
        if not 0 < value <= parameter.most:
            raise Refused(f"{called} must be above 0 and at most {parameter.most:g}.")
        return value
    limit = most if most and parameter.most == MOST_PERIOD else parameter.most
    if value != int(value) or not parameter.least <= value <= limit:
        raise Refused(
            f"{called} must be a whole number, at least {parameter.least:g} and at most {limit:,g}."
        )
    return int(value)


def check_together(function: Function, settings: Mapping[str, Setting]) -> None:
    fast, slow = settings.get("fast"), settings.get("slow")
    if isinstance(fast, int) and isinstance(slow, int) and fast >= slow:
        raise Refused(f"{function.name.upper()}'s fast length must be shorter than its slow length.")


def _period(called: str, parameter: Parameter, value: Setting) -> str:
    """An interval of a day or more, or for an anchor, a date with or without the exchange's time of day."""
    text = str(value).strip().lower()
    with suppress(Refused):
        if text == parameter.default or not Interval(text).intraday:
            return text
    if parameter.default == "auto":
        raise Refused(f'{called} must be "auto", or a period such as "1d", "1wk" or "1mo".')
    with suppress(ValueError):
        if _DATE.fullmatch(text) and datetime.fromisoformat(text.upper()):
            return text.replace("t", " ")
    raise Refused(
        f'{called} must be a date such as "2024-03-01" or "2024-03-01 09:30", or a period such as "1y".'
    )


def setting_node(value: Setting) -> Node:
    return Text(value) if isinstance(value, str) else Number(float(value))
