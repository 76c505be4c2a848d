"""The functions that are not indicators, and the table of all that a formula can call."""

import json
from collections.abc import Callable
from functools import partial

import numpy as np

from chartspeak.core.hours import weekday
from chartspeak.core.times import since_1970
from chartspeak.formulas import kernels as k
from chartspeak.formulas.definition import Function, Parameter, length
from chartspeak.formulas.indicators import INDICATORS
from chartspeak.market.bars import Bars, Values
from chartspeak.market.resample import rows_with_volume, session_days

COLUMNS: dict[str, Callable[[Bars], Values]] = {
    "open": lambda bars: bars.open,
    "high": lambda bars: bars.high,
    "low": lambda bars: bars.low,
    "close": lambda bars: bars.close,
    "volume": lambda bars: where_traded(bars, bars.volume),
    "hl2": lambda bars: (bars.high + bars.low) / 2,
    "hlc3": k.typical_price,
    "ohlc4": lambda bars: (bars.open + bars.high + bars.low + bars.close) / 4,
    "weekday": lambda bars: (weekday(session_days(bars)) + 1).astype(np.float64),
    "month": lambda bars: (since_1970(session_days(bars), "M") % 12 + 1).astype(np.float64),
    "year": lambda bars: (since_1970(session_days(bars), "Y") + 1970).astype(np.float64),
}

_TWO: dict[str, str | None] = {"a": None, "b": None}
_ALL = {"period": Parameter(0)}
"""With no length given, the function covers all history."""

_FUNCTIONS = (
    Function(
        "highest",
        "The highest of the last n values, or with a series and no n, of all so far.",
        lambda x, n: k.rolling("MAX", x, n) if n else k.extreme_so_far(np.fmax, x),
        {"source": "high"},
        _ALL,
    ),
    Function(
        "lowest",
        "The lowest of the last n values, or with a series and no n, of all so far.",
        lambda x, n: k.rolling("MIN", x, n) if n else k.extreme_so_far(np.fmin, x),
        {"source": "low"},
        _ALL,
    ),
    Function("sum", "The sum of the last n values.", partial(k.rolling, "SUM"), {"source": "close"}, _ALL),
    Function(
        "change",
        "The value less that of n bars ago.",
        k.change,
        {"source": "close"},
        {"period": length(1)},
        takes_holes=True,
    ),
    Function("abs", "The size, without its sign.", None, {"x": None}),
    Function("min", "The smaller of two.", None, _TWO),
    Function("max", "The larger of two.", None, _TWO),
    Function(
        "correlation",
        "How two series moved together over n bars, from -1 to 1.",
        k.correlation,
        _TWO,
        {"period": length(20, 2)},
    ),
    Function("crossover", "a is above b, and was not on the bar before.", None, _TWO, gives_condition=True),
    Function("crossunder", "a is below b, and was not on the bar before.", None, _TWO, gives_condition=True),
    Function("cross", "Either of those.", None, _TWO, gives_condition=True),
    Function(
        "count",
        "On how many of the last n bars the condition held.",
        partial(k.rolling, "SUM"),
        {"condition": None},
        _ALL,
        takes_condition=True,
    ),
    Function(
        "streak",
        "For how many bars in a row it has held.",
        k.streak,
        {"condition": None},
        takes_condition=True,
        takes_holes=True,
    ),
    Function(
        "barssince",
        "Bars since it last held: 0 on that bar itself.",
        k.barssince,
        {"condition": None},
        takes_condition=True,
        takes_holes=True,
    ),
    *(
        Function(
            f"swing_{end}",
            f"The last {end} that n bars on each side did not pass. It is known n bars later.",
            partial(k.swing, end),
            settings={"n": Parameter(3)},
        )
        for end in ("low", "high")
    ),
    Function("rank", "From 1 to 99 among the symbols of a list.", None, {"x": None}),
    Function(
        "of", "x on another symbol, as it was known at this bar's end.", None, {"symbol": None, "x": "close"}
    ),
    Function(
        "on",
        "x on other bars: the last that had ended, or for the newest bar, the one so far.",
        None,
        {"interval": None, "x": "close"},
    ),
    Function("previous", "x in the period before this bar's.", None, {"interval": None, "x": "close"}),
    Function("line", "A drawn line's price, by id: d1, d2.upper, d3.stop.", None, {"drawing": None}),
)
TEXT_INPUTS = ("symbol", "interval", "drawing")
ON_OTHER_BARS = ("of", "on", "previous")
"""Those whose second argument is computed on other bars."""
NEED_LENGTH = ("sum", "count")

FUNCTIONS: dict[str, Function] = {**INDICATORS, **{function.name: function for function in _FUNCTIONS}}
ALIASES = {alias: function.name for function in FUNCTIONS.values() for alias in function.aliases}


def where_traded(bars: Bars, values: Values) -> Values:
    """No value before the first bar with volume. Currencies and many indices never have any.

    Nor is there one where the volume has yet to come.
    """
    if bars.whole_until is not None and (counted := rows_with_volume(bars)) < len(bars):
        values = np.where(np.arange(len(values)) < counted, values, np.nan)
    if bars.volume[0]:
        return values
    return np.where(np.maximum.accumulate(bars.volume) > 0, values, np.nan)


def formula_lines(function: Function) -> list[str]:
    return [name for name, line in function.lines.items() if line.offset is None]


def signature(function: Function) -> str:
    """sma(source=close, period=20), of("SPY", x)."""
    examples = {"symbol": '"SPY"', "interval": '"1wk"', "drawing": '"d1"'}
    inputs = [
        examples.get(name) or (f"source={usual}" if name == "source" else name)
        for name, usual in function.inputs.items()
    ]
    settings = [
        f"{name}={json.dumps(each.default)}" if each.default else "n"
        for name, each in function.settings.items()
    ]
    return f"{function.name}({', '.join([*inputs, *settings])})"
