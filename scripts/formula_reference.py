"""docs/formula-reference.md, written from the registry."""

from chartspeak.formulas.functions import FUNCTIONS, formula_lines, signature
from chartspeak.formulas.indicators import INDICATORS
from chartspeak.formulas.named import CANDLES, NAMED

HEAD = """# Indicators, functions and names

`make generate` writes this page from the registry. [Formulas](formulas.md) says how to use what it lists.

## Indicators

A chart can show each of these, and a formula can call it. Tools take the name in capitals.
Settings are shown with their defaults, and `source` may be left out. The first line is the main one.

| Indicator | Lines | What it is |
|---|---|---|
"""


def markdown() -> str:
    indicators = [
        f"| `{signature(row)}` | {', '.join(lines) if (lines := formula_lines(row))[1:] else ''} | "
        f"{row.words[0].capitalize()}. {row.about} |\n"
        for row in INDICATORS.values()
    ]
    functions = [
        f"| `{signature(row)}` | {row.about} |\n" for name, row in FUNCTIONS.items() if name not in INDICATORS
    ]
    names = [
        f"| `{name}` | `{each.formula}`{f', and in a scan `{each.in_a_list}`' if each.in_a_list else ''} |\n"
        for name, each in NAMED.items()
    ]
    candles = ", ".join(
        f"`{name}`"
        for name in CANDLES
        if not name.startswith(("bullish_", "bearish_")) and f"bullish_{name}" not in CANDLES
    )
    two_way = ", ".join(f"`{name}`" for name in CANDLES if f"bullish_{name}" in CANDLES)
    return "".join(
        [
            HEAD,
            *indicators,
            "\n## Other functions\n\n| Function | What it gives |\n|---|---|\n",
            *functions,
            "\n## Named conditions\n\nThresholds vary by author. "
            "These are ours.\n\n| Name | Formula |\n|---|---|\n",
            *names,
            f"\n## Candles\n\nTA-Lib finds these: {candles}.\n\nThese can also have `bullish_` or "
            f"`bearish_` in front: {two_way}.\n",
        ]
    )
