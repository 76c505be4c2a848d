"""The facts behind a yes or a no: both sides of each comparison."""

import math
from collections.abc import Mapping

from chartspeak.analysis.reading import distance
from chartspeak.core.interval import Interval
from chartspeak.formulas.describe import described_formula, value_text
from chartspeak.formulas.evaluate import TIE
from chartspeak.formulas.terms import comparisons, sides
from chartspeak.formulas.tree import Apply, Name, Node, Number
from chartspeak.formulas.units import unit_of

_MOST_FACTS = 4


def verdict_text(condition: Node, value_of: Mapping[Node, float], interval: Interval, decimals: int) -> str:
    """Yes: 210.96 is 10.1% above the 200-day average, 191.67.

    `value_of` has the condition, its comparisons and its terms.
    """
    holds = value_of[condition]
    deciding_first = sorted(comparisons(condition), key=lambda each: value_of[each] != holds)
    facts = dict.fromkeys(
        _fact(each, value_of, interval, decimals) for each in deciding_first if not math.isnan(value_of[each])
    )
    return f"{'Yes' if holds else 'No'}: {'; '.join(list(facts)[:_MOST_FACTS])}."


def _fact(comparison: Node, value_of: Mapping[Node, float], interval: Interval, decimals: int) -> str:
    if not sides(comparison):
        words = described_formula(comparison, interval)
        denied = (
            words.replace("it shows the", "it shows no")
            if words.startswith("it shows")
            else f"it is not so that {words}"
        )
        return words if value_of[comparison] else denied
    a, b = sorted(sides(comparison), key=lambda side: isinstance(side, Number))
    x, y = (side.value if isinstance(side, Number) else value_of[side] for side in (a, b))
    first, second = (described_formula(side, interval) for side in (a, b))
    if isinstance(b, Number):
        second += "%" if unit_of(a) == "percent" else ""
    else:
        second += f", {value_text(b, y, decimals)}"
    relation = "level with" if abs(x - y) <= TIE * abs(y) else "above" if x > y else "below"
    if unit_of(a) == "price" and (unit_of(b) == "price" or isinstance(b, Number)) and y > 0:
        relation = relation if distance(x, y) == "level with" else distance(x, y)
    if a == Name("close"):
        fact = f"{value_text(a, x, decimals)} is {relation} {second}"
    elif isinstance(a, Number):
        fact = f"{first} is {relation} {second}"
    else:
        fact = f"{first} is {value_text(a, x, decimals)}, {relation} {second}"
    if isinstance(comparison, Apply):
        fact += ", having crossed on this bar" if value_of[comparison] else ", with no such cross on this bar"
    return fact
