"""Indicators and formulas on a chart: their settings, titles and lines."""

import difflib
import re
from collections.abc import Iterable
from typing import Annotated

from pydantic import BeforeValidator, WithJsonSchema

from chartspeak.core.errors import Refused
from chartspeak.formulas.definition import IndicatorRow, Setting
from chartspeak.formulas.functions import ALIASES
from chartspeak.formulas.indicators import INDICATORS
from chartspeak.formulas.parse import is_condition, tree_of
from chartspeak.formulas.settings import check_together, checked_setting, setting_node
from chartspeak.formulas.tree import Apply, Name, Node
from chartspeak.formulas.units import unit_of
from chartspeak.workspace.indicators import COMMON_SETTINGS, FORMULA, Indicator


def _known_name(text: object) -> str:
    name = re.sub(r"[ -]", "_", str(text).strip().lower())
    name = ALIASES.get(name, name)
    if name not in INDICATORS:
        near = difflib.get_close_matches(name[:40], INDICATORS, 1)
        raise ValueError(f"must be one that a chart can show, such as {(near[0] if near else 'rsi').upper()}")
    return name.upper()


IndicatorName = Annotated[str, BeforeValidator(_known_name)]
IndicatorOrFormula = Annotated[
    str, BeforeValidator(lambda text: FORMULA if str(text).upper() == FORMULA else _known_name(text))
]
ListedIndicatorName = Annotated[
    IndicatorName, WithJsonSchema({"type": "string", "enum": [name.upper() for name in INDICATORS]})
]
"""With every name in its schema. Once is enough to tell a model."""


def row_of(name: str) -> IndicatorRow:
    if name.lower() not in INDICATORS:
        raise Refused(f"There is no indicator called {name[:40]}.")
    return INDICATORS[name.lower()]


def configure(
    name: str, interval: str | None = None, color: str | None = None, /, **given: Setting | None
) -> Indicator:
    """An indicator with its usual settings, except for those given."""
    row = row_of(name)
    chosen = {setting: value for setting, value in given.items() if value is not None}
    if foreign := sorted(chosen.keys() - row.settings.keys()):
        own = f"Its settings are {', '.join(row.settings)}." if row.settings else "It has no settings."
        raise Refused(f"{name} has no {foreign[0][:40]}. {own}")
    settings = {
        setting: checked_setting(row, setting, chosen.get(setting, usual.default))
        for setting, usual in row.settings.items()
    }
    check_together(row, settings)
    common = {setting: settings.pop(setting) for setting in COMMON_SETTINGS if setting in settings}
    fields = {"indicator": name, "interval": None if interval == "auto" else interval, "color": color}
    return Indicator.model_validate({**fields, **common, "settings": settings or None})


def title_of(indicator: Indicator) -> str:
    """RSI 14, MACD 12 26 9, SMA 200 (1d), or a formula or its label."""
    if indicator.formula:
        title = indicator.label or indicator.formula
    else:
        title = call_title(row_of(indicator.indicator), settings_in_order(indicator))
    return f"{title} ({indicator.interval})" if indicator.interval else title


def call_title(row: IndicatorRow, settings: Iterable[Setting]) -> str:
    return " ".join(
        [row.title, *(each if isinstance(each, str) else f"{each:g}" for each in settings if each != "auto")]
    )


def lines_of(indicator: Indicator) -> dict[str, Node]:
    """Each of its lines as a formula on its own bars, the main one first."""
    if indicator.formula:
        return {"value": tree_of(indicator.formula)}
    row = row_of(indicator.indicator)
    arguments = (
        *(Name(str(usual)) for usual in row.inputs.values()),
        *map(setting_node, settings_in_order(indicator)),
    )
    return {name: Apply(row.name, arguments, name if place else None) for place, name in enumerate(row.lines)}


def main_line(indicator: Indicator) -> Node:
    return next(iter(lines_of(indicator).values()))


def is_overlay(indicator: Indicator) -> bool:
    """Whether it is drawn over the bars, and not in a pane of its own."""
    tree = main_line(indicator)
    return is_condition(tree) or unit_of(tree) == "price"


def settings_in_order(indicator: Indicator) -> list[Setting]:
    held = indicator.all_settings
    return [held.get(name, usual.default) for name, usual in row_of(indicator.indicator).settings.items()]
