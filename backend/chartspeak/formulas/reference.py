"""The language in brief, for the page's picker and completions, and for a model."""

from collections.abc import Mapping
from typing import Any, Literal

from chartspeak.core.interval import DAILY
from chartspeak.core.validation import Frozen
from chartspeak.formulas.definition import Function
from chartspeak.formulas.describe import described_formula
from chartspeak.formulas.functions import COLUMNS, FUNCTIONS, formula_lines, signature
from chartspeak.formulas.indicators import INDICATORS
from chartspeak.formulas.named import CANDLES, NAMED
from chartspeak.formulas.parse import tree_of
from chartspeak.formulas.printing import text_of
from chartspeak.formulas.tree import Name


class Word(Frozen):
    name: str
    kind: Literal["column", "function", "indicator", "condition", "candle", "own"]
    insert: str
    """What completing it writes."""
    usage: str
    about: str
    lines: tuple[str, ...] = ()


class SettingField(Frozen):
    name: str
    kind: Literal["length", "number", "period"]
    default: float | str
    least: float
    most: float


class CatalogueEntry(Frozen):
    name: str
    """As tools take it."""
    title: str
    words: tuple[str, ...]
    about: str
    pane: Literal["price", "own"]
    formula: str
    """Its main line, with the usual settings."""
    settings: tuple[SettingField, ...]


def catalogue() -> list[CatalogueEntry]:
    return [
        CatalogueEntry(
            name=row.name.upper(),
            title=row.title,
            words=row.words,
            about=row.about,
            pane=row.pane,
            formula=usual_call(row),
            settings=tuple(
                SettingField(name=name, **setting._asdict()) for name, setting in row.settings.items()
            ),
        )
        for row in INDICATORS.values()
    ]


def vocabulary(own_names: Mapping[str, str]) -> list[Word]:
    def plain(name: str, kind: Any, about: str) -> Word:
        return Word(name=name, kind=kind, insert=name, usage=name, about=about)

    return [
        *(plain(name.replace(" ", "_"), "own", formula) for name, formula in own_names.items()),
        *(plain(name, "column", described_formula(Name(name), DAILY).capitalize() + ".") for name in COLUMNS),
        *(
            Word(
                name=name,
                kind="indicator" if name in INDICATORS else "function",
                insert=usual_call(function) if name in INDICATORS else f"{name}(",
                usage=signature(function),
                about=function.about,
                lines=tuple(lines) if (lines := formula_lines(function))[1:] else (),
            )
            for name, function in FUNCTIONS.items()
        ),
        *(plain(name, "condition", named.formula) for name, named in NAMED.items()),
        *(plain(name, "candle", "A candle pattern, as TA-Lib finds it.") for name in CANDLES),
    ]


def usual_call(function: Function) -> str:
    return text_of(tree_of(f"{function.name}()"))


def briefing() -> str:
    def entry(row: Function) -> str:
        lines = formula_lines(row)
        return usual_call(row).replace(" ", "") + ("".join(f".{line}" for line in lines) if lines[1:] else "")

    return f"""\
Formulas follow Pine. Example: crossover(ema(10), ema(21)) and volume > 1.5 * sma(volume, 50)[1]
- {" ".join(COLUMNS)}; + - * / < <= > >= == != and or not; x[n] is n bars ago. Monday is weekday 1.
- sma ema wma rsi roc change stdev highest lowest sum take (x, n), or (n) for close (high, low for highest, \
lowest). roc is in per cent. highest(high) is the record. A week is 5 daily bars, a month 21, a year 252.
- abs min max correlation(a,b,n) crossover crossunder cross count(c,n) streak(c) barssince(c) \
swing_low(3) swing_high(3)
- of("SPY", x): another symbol. on("1wk", x): other bars. previous("1mo", x): the period before. \
line("d1"): a drawing. rank(x): 1 to 99 in a scan.
- Indicators, with their defaults and lines: {" ".join(map(entry, INDICATORS.values()))}
- Names: {" ".join(NAMED)} doji hammer shooting_star bullish_engulfing bearish_engulfing morning_star, other \
candles likewise, and the user's own in the <chart> block.
- A `list` is one of the user's, sp500, sectors, crypto, or all (the user's files)."""
