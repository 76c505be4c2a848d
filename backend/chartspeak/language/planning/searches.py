"""What a search of past bars looks for."""

import re
from dataclasses import replace

from chartspeak.language.outcomes import ask
from chartspeak.language.planning.draft import Draft
from chartspeak.language.values import Formula
from chartspeak.sessions.conversation import Choice

_LARGE_FALL = re.compile(r"roc\(1\) <=? -([1-9]\d[\d.]*)")


def condition(formula: Formula | str, draft: Draft) -> Formula | str:
    """To "trade under 150" is said of a bar's low, and to "trade over" it of its high."""
    if isinstance(formula, str):
        return formula
    _ask_which_fall(formula, draft)
    if not re.search(r"(?i)\btraded? (under|below|above|over)", draft.text):
        return formula
    text = re.sub(r"^\(\(close\) < (?=\d)", "(low < ", formula.text)
    return replace(formula, text=re.sub(r"^\(\(close\) > (?=\d)", "(high > ", text))


def _ask_which_fall(formula: Formula, draft: Draft) -> None:
    """ "How often does it fall 20%?" is as likely asked of corrections as of single days."""
    text = draft.text.rstrip(" ?.")
    if (
        (fall := _LARGE_FALL.fullmatch(formula.text))
        and (float(fall[1]) >= 20 or re.search(r"(?i)\bhow often\b", text))
        and not re.search(r"(?i)\b(days?|daily|session|weekly|monthly)\b", text)
    ):
        ways = ("in one day", "from its all-time high")
        raise ask(
            "In one day, or from its high?",
            *(Choice(label=way.capitalize(), sentence=f"{text} {way}?") for way in ways),
        )
