"""Completes a backtest's rule from its entry."""

import re
from dataclasses import replace

from chartspeak.formulas.printing import text_of
from chartspeak.formulas.terms import comparisons, sides
from chartspeak.formulas.tree import Apply, Name
from chartspeak.formulas.tree import Number as Constant
from chartspeak.language.outcomes import ask, decline
from chartspeak.language.planning.draft import Draft
from chartspeak.language.planning.formulas import parsed
from chartspeak.language.values import Formula, Said

_ONLY_WHILE = re.compile(r"(?i)\b(hold|own|long)\w*\b.*\b(only (when|if)|while|as long as)\b")
_OPPOSITES = {
    "golden_cross": "death_cross",
    "macd_cross_up": "macd_cross_down",
    "oversold": "overbought",
    "crossover": "crossunder",
    ">": "<",
}


def fill_in_exit(said: Said, draft: Draft) -> None:
    """In "sell when it is over 70" or "when it crosses back", the entry says of what."""
    if points := said.pop("basis_points", None):
        said["cost_percent"] = points.value / 100
    if "entry" not in said:
        raise ask("Buying on what? Say, for example, “backtest buying golden crosses”.")
    leaving, entry = said.get("exit"), said["entry"]
    if (
        isinstance(entry, Formula)
        and said.keys().isdisjoint({"exit", "max_bars", "stop_percent", "target_percent"})
        and getattr(parsed(entry.text), "name", "") == "cross"
    ):
        # "The 10/30 crossover" is in at one cross, and out at the next.
        entry = said["entry"] = replace(
            entry,
            text=entry.text.replace(
                "cross(", "crossunder(" if said.get("side") == "short" else "crossover(", 1
            ),
        )
        leaving = Formula("opposite")
    if leaving is None and isinstance(entry, Formula) and _ONLY_WHILE.search(draft.text):
        said["exit"] = replace(entry, text=f"not ({entry.text})")
    if not isinstance(leaving, Formula) or not (leaving.text == "opposite" or {"$", "@"} & set(leaving.text)):
        return
    entry = Formula(entry) if isinstance(entry, str) else entry
    tree = parsed(entry.text)
    tests = [sides(each) for each in comparisons(tree)]
    opposites = _OPPOSITES | {second: first for first, second in _OPPOSITES.items()}
    if leaving.text == "opposite":
        how = tree.name if isinstance(tree, Name | Apply) else getattr(tree, "operators", ("",))[0]
        if how not in opposites or tests[1:]:
            raise decline()
        form = {Name: "{}", Apply: "{}($, @)"}.get(type(tree), "$ {} @")
        leaving = replace(leaving, text=form.format(opposites[how]))
    elif "@" not in leaving.text:
        tests = [pair for pair in tests if pair and isinstance(pair[1], Constant)]
    if len(tests) != 1 or not tests[0]:
        raise decline()
    said["exit"] = replace(
        leaving,
        text=leaving.text.replace("$", f"({text_of(tests[0][0])})").replace("@", f"({text_of(tests[0][1])})"),
        daily=entry.daily,
    )


def is_a_study(said: Said, draft: Draft) -> bool:
    """ "Does buying gaps work?" has no exit, so as a backtest it would be one trade."""
    has_no_exit = said.keys() <= {"entry", "symbol", "dates", "interval"}
    return has_no_exit and bool(re.search(r"(?i)\bworks?\b", draft.text))
