"""Questions about a figure on one bar."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from chartspeak.formulas.charted import configure, main_line, row_of
from chartspeak.formulas.definition import MOST_PERIOD
from chartspeak.formulas.tree import Apply, Name, Node, Number
from chartspeak.language.outcomes import decline
from chartspeak.language.parsing.formulas import call_of, filled, is_indicator
from chartspeak.language.planning import indicators, referents
from chartspeak.language.planning.draft import Draft
from chartspeak.language.planning.formulas import formula_of
from chartspeak.language.values import AVERAGES, Formula, Group, Indicators, It
from chartspeak.workspace.indicators import Indicator

_THE_RANGE = re.compile(r"opening_range\(\d+\)")
_ABOVE_THE_RANGE = re.compile(r"close > (opening_range\(\d*\))")
_LAST_COLUMN = re.compile(r"\b(?:open|high|low|close)(?=(?:\)|\[1\])*$)")


def each_asked(given: dict[str, Any], draft: Draft) -> Iterator[dict[str, Any]]:
    """The question once for each of its figures: "RSI and ATR", "the 50 and 200 day", "my indicators"."""
    said = dict(given)
    formulas: list[Any] = list(said.pop("formulas", ()))
    formulas[1:] = [_of_the_same(formulas[0], each) for each in formulas[1:]]
    pointed = said.pop("pointed", None)
    match said.pop("several", None) or (pointed and It()):
        case Indicators(periods=(_, *_)) as averages:
            formulas += [
                call_of(replace(averages, periods=(period,)), draft.chart) for period in averages.periods
            ]
        case Indicators() as averages:
            formulas += map(formula_of, referents.indicators(averages, draft))
        case Group("indicators"):
            formulas += map(formula_of, draft.indicators)
        case It():
            last = (
                draft.touched
                if pointed == "value" or draft.just_did(*referents.TUNING, "plot_formula")
                else None
            )
            formulas.append(formula_of(last) if isinstance(last, Indicator) else Formula("close"))
    if "formula" in said:
        formulas.append(Formula(one) if isinstance(one := said.pop("formula"), str) else one)
    if not formulas or not all(formulas):
        raise decline()
    if any("volume_profile" in each.text for each in formulas) and "day" in draft.text.lower():
        raise decline("The volume profile is of a count of bars, and not of one day.")
    formulas += _low_of_the_range(formulas[0], draft)
    if within := said.pop("within", None):
        formulas = [filled({"text": "count({x}, {n})", "x": each, "n": within}) for each in formulas]
        if not all(formulas):
            raise decline()
    return ({**said, "formula": formula} for formula in formulas)


def _low_of_the_range(first: Formula, draft: Draft) -> list[Formula]:
    """An opening range stands for its high, so "what is it?" and "above or below it?" need its low too."""
    if _THE_RANGE.fullmatch(first.text):
        return [Formula(f"{first.text}.low")]
    band = " or " in draft.text and _ABOVE_THE_RANGE.fullmatch(first.text)
    return [Formula(f"close < {band[1]}.low")] if band else []


def _of_the_same(first: Formula, other: Formula) -> Formula:
    """In "yesterday's high, low and close", all three are yesterday's."""
    if not _LAST_COLUMN.fullmatch(other.text):
        return other
    if _LAST_COLUMN.search(first.text):
        return replace(first, text=_LAST_COLUMN.sub(other.text, first.text))
    if other.text != "close" and re.search(r"\b(highest|lowest|swing_\w+)\(", first.text):
        raise decline()
    return other


def read_plainly(tree: Node, symbol: str | None, interval: str | None, draft: Draft) -> bool:
    """The price is a quote. Asking for an indicator of the symbol shown also draws it."""
    if tree == Name("close") and not interval:
        draft.call("get_stock_price", symbol=symbol)
        return True
    if not isinstance(tree, Apply) or not is_indicator(tree) or tree.line:
        return False
    name, settings = (
        tree.name.upper(),
        dict(zip(row_of(tree.name).settings, tree.arguments[len(row_of(tree.name).inputs) :], strict=True)),
    )
    period = int(length.value) if isinstance(length := settings.get("period"), Number) else None
    shown = [item for item in draft.indicators if item.indicator == name and item.period == period]
    if (period or 0) > MOST_PERIOD or tree != main_line(
        shown[0] if shown else configure(name, period=period)
    ):
        return False
    if not shown and symbol in (None, draft.chart.symbol):
        unit = next((unit for unit, bars in referents.OWN_BARS.items() if bars == interval), None)
        if unit or not interval:
            indicators.add(
                Indicators(
                    name,
                    periods=(period,)
                    if period and (name in AVERAGES or period != configure(name).period)
                    else (),
                    unit=unit,
                ),
                draft,
            )
    draft.call("get_indicator_value", indicator=name, period=period, symbol=symbol, interval=interval)
    return True
