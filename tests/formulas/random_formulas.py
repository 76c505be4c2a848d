"""Seeded formulas that use every function, name and operator."""

import re

from chartspeak.formulas.functions import COLUMNS, formula_lines
from chartspeak.formulas.indicators import INDICATORS
from chartspeak.formulas.named import CANDLES, NAMED

INDICATOR_LINES = [f"{name}().{line}" for name, row in INDICATORS.items() for line in formula_lines(row)]
CONDITIONS = [name for name in (*NAMED, *CANDLES) if name != "rs_rank"]
NUMBER_FORMS = [
    *(f"{name}(S, 7)" for name, row in INDICATORS.items() if row.inputs and name != "macd"),
    *(f"{name}(S, 5)" for name in ("highest", "lowest", "sum", "change")),
    *(f"(N {operator} N)" for operator in "+-*/"),
    *("highest(S)", "lowest(S)", "abs(N)", "min(N, N)", "max(N, N)", "correlation(S, S, 9)", "-N", "(S)[3]"),
    *("count(C, 6)", "streak(C)", "barssince(C)", "macd(S).signal"),
]
CONDITION_FORMS = [
    *(f"(N {operator} N)" for operator in ("<", "<=", ">", ">=", "==", "!=")),
    *(
        "(N < N <= N)",
        "(C and C)",
        "(C or C)",
        "(not C)",
        "(C)[2]",
        "crossover(N, N)",
        "crossunder(N, N)",
        "cross(N, N)",
    ),
]
ELSEWHERE_FORMS = ['of("MSFT", S)', 'on("1wk", S)', 'on("1d", S)', 'previous("1mo", S)', 'previous("1d", S)']


def filled(chance, form, depth, more=()):
    """In a form, S is a series, N is that or a constant, and C is a condition."""

    def part(letter):
        if letter == "C":
            return (
                filled(chance, chance.choice(CONDITION_FORMS), depth - 1, more)
                if depth
                else chance.choice(CONDITIONS)
            )
        if letter == "N" and chance.random() < 0.2:
            return chance.choice(["0", "1.5", "-2", "100", "0.00001", "1e30"])
        if depth:
            return filled(chance, chance.choice([*NUMBER_FORMS, *more]).replace("N", "S", 1), depth - 1, more)
        return chance.choice([*COLUMNS] if chance.random() < 0.5 else INDICATOR_LINES)

    return re.sub(r"\b[SNC]\b", lambda letter: part(letter[0]), form)
