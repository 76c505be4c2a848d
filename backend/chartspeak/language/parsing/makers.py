"""Makes a rule's value from what its slots read. A maker gives False for words that do not go together."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any, Literal

from chartspeak.language import values
from chartspeak.language.parsing.formulas import (
    call_of,
    calls_of,
    compared,
    filled,
    gain_over,
    is_bare_indicator,
    summed,
)
from chartspeak.language.values import (
    Alerts,
    Amount,
    Change,
    Dates,
    Duration,
    Here,
    Indicators,
    It,
    Label,
    Lines,
    Request,
    amended,
    as_indicators,
)
from chartspeak.language.words.symbols import Mention
from chartspeak.workspace.state import ChartState

Fields = tuple[tuple[str, Any], ...]

_TAKEN_AS = {"symbols": {"symbol"}, "dates": {"start"}, "list": {"list", "symbols"}} | {
    name: {name} for name in ("interval", "date", "dividends")
}
"""The details that any question may be given, each with the arguments that can hold it."""
_STATES: dict[str, Callable[[ChartState], object]] = {
    "replaying": lambda chart: chart.workspace.replay,
    "among_charts": lambda chart: chart.others,
    "in_the_past": lambda chart: chart.span and not chart.workspace.replay,
}
"""A wording that sets one of these is read only while it is so."""


class Makers:
    def __init__(self, parameters: Mapping[str, frozenset[str]], chart: ChartState) -> None:
        self._parameters, self._chart = parameters, chart

    def make(self, maker: str, fields: Fields) -> Any:
        match maker:
            case "Nothing":
                return None
            case "Any":
                return fields[-1][1]
            case "List":
                return tuple(
                    item for _, value in fields for item in (value if type(value) is tuple else (value,))
                )
            case "Formula":
                return filled(dict(fields))
            case "Comparison":
                return compared(dict(fields))
            case "Call":
                said = dict(fields)
                return (calls_of if said.pop("several", False) else call_of)(
                    _merged(Indicators, tuple(said.items())), self._chart
                )
            case "Gain":
                said = dict(fields)
                gain = gain_over(said.get("dates") or Dates(length=said["length"], counted="past"))
                return gain and replace(gain, dated="dates" in said)
            case "Sum":
                return summed(dict(fields))
            case "Computed":
                return not is_bare_indicator(fields[-1][1]) and fields[-1][1]
            case "Request":
                return self._request(fields)
            case "Link":
                return values.Link(dict(fields)["role"])
        made = _merged(getattr(values, maker), fields)
        return made if _makes_sense(made) else False

    def _request(self, fields: Fields) -> Request | Literal[False]:
        """Every detail must be an argument of the tool, and none may be given twice."""
        arguments: dict[str, Any] = {}
        for name, value in fields:
            for key, part in (
                {"tool": value.tool, **value.arguments}.items()
                if isinstance(value, Request)
                else [(name, value)]
            ):
                if key == "condition" and key in arguments:
                    arguments[key] = filled({"text": "{a} and {b}", "a": arguments[key], "b": part})
                elif part is not None and arguments.setdefault(key, part) != part:
                    return False
        tool = arguments.pop("tool", None)
        if getattr(arguments.get("about"), "periods", None):  # "What is RSI 14" asks for its value.
            return False
        for state in arguments.keys() & _STATES.keys():
            if arguments.pop(state) and not _STATES[state](self._chart):
                return False
        if named := arguments.pop("showing", None):
            numbers = [
                each.number for each in (self._chart, *self._chart.others) if each.symbol in named.symbols
            ]
            if len(numbers) != 1 or not self._chart.others:
                return False
            arguments["number"] = numbers[0]
        if tool == "find_bars" and getattr(arguments.get("formula"), "dated", False):
            return False  # In "the days it fell 4% this year" the dates are those to search.
        if arguments.pop("between", False) and not (
            self._chart.compare or arguments.keys() & {"symbols", "list"}
        ):
            return False  # With nothing compared, "who leads?" is asked of the watchlist.
        return self._takes(tool, arguments) and Request(tool, arguments)

    def _takes(self, tool: str | None, details: Iterable[str]) -> bool:
        taken = self._parameters.get(tool or "")
        return taken is None or all(
            (name == "symbols" and tool in values.DRAWING_TOOLS) or not taken.isdisjoint(_TAKEN_AS[name])
            for name in details
            if name in _TAKEN_AS
        )


def _merged(kind: Any, fields: Fields) -> Any:
    """A slot that reads a value of the same type lends it its fields. They must not disagree."""
    made: dict[str, Any] = {}
    for name, value in fields:
        if type(value) is not kind or name in kind.__dataclass_fields__:
            # A list that a wording reads twice is gathered, as in "the 50 day and the 200 day EMA".
            made[name] = made[name] + value if type(made.get(name)) is tuple else value
        elif any(made.setdefault(key, part) != part for key, part in vars(value).items() if part):
            return False
    return kind(**made)


def _makes_sense(made: object) -> bool:
    match made:
        case Change(new, _, old) if old:
            if isinstance(old, Amount) and isinstance(new, Duration):
                return as_indicators(new) is not None
            if isinstance(old, It | Amount):
                return isinstance(new, Indicators | Amount | Lines | Here | Duration | Mention)
            if isinstance(old, Indicators):
                return as_indicators(new) is not None and not made.way
            placed = isinstance(old, Lines | Alerts) and isinstance(new, Here | Amount | Label)
            return placed or amended(old, new) is not None
        case Lines(kind) if kind in values.SHAPES:
            return not (made.here and made.points)
        case Lines(label=str()) | Lines(here=True) if made.which != "one":
            return bool(made.prices) != made.here
    return True
