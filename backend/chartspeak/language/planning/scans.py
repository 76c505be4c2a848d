"""Which list a question is asked of, and what a scan is ranked by."""

import re
from dataclasses import replace

from chartspeak.core.words import listed
from chartspeak.formulas.parse import is_condition
from chartspeak.language.outcomes import ask, decline
from chartspeak.language.parsing.formulas import gain_over
from chartspeak.language.planning import figures
from chartspeak.language.planning.draft import Draft
from chartspeak.language.planning.formulas import parsed
from chartspeak.language.values import Dates, Duration, Said
from chartspeak.sessions.conversation import Choice

_TODAY = Dates(length=Duration(), counted="this")
_EACH = re.compile(r"(?i)\b(each one|each of (them|those|mine)|is each)\b")
_THEM = re.compile(r"(?i)\b(them|those|these|ones)\b")


def list_meant(draft: Draft) -> str:
    """The one in use, unless "them" points at another, or it is empty and only one other is not."""
    workspace = draft.chart.workspace
    named = [call.arguments.get("list") for call in draft.just_did("watch_symbol", "get_watchlist")]
    if named and named[-1] and _THEM.search(draft.text):
        return str(named[-1])
    filled = [each.name for each in workspace.lists if each.symbols]
    if draft.calls or workspace.watchlist.symbols or not filled:
        return workspace.watchlist.name
    if filled[1:]:
        raise ask(f"Of which list? Name {listed(filled[:8], 'or')} in the question.")
    return filled[0]


def fill_in_order(said: Said, draft: Draft) -> None:
    """A scan's dates are those of the change that it ranks by."""
    over, today, either_way = (
        said.pop("over", None) or said.pop("dates", None),
        said.pop("today", False),
        said.pop("either_way", False),
    )
    if said.get("sort") is True:
        if not (over or today):
            choices = (
                Choice(label=each.capitalize(), sentence=f"{draft.text.rstrip(' ?.')} {each}")
                for each in ("today", "this month", "over 3 months", "this year")
            )
            raise ask("Over what time?", *choices)
        if not (gain := gain_over(over or _TODAY)):
            raise decline()
        said["sort"] = replace(gain, text=f"abs({gain.text})") if either_way else gain
    elif over and over != _TODAY:
        raise decline()


def for_each_of_a_list(tool: str, said: Said, draft: Draft) -> tuple[str, Said]:
    """ "How far is each one off its high?" and "how did they all do?" name no symbol, and mean a list."""
    if tool == "get_value" and _EACH.search(draft.text):
        said, *more = figures.each_asked(said, draft)
        if more:
            raise decline()
        formula = said.pop("formula")
        use = "condition" if is_condition(parsed(formula.text)) else "sort"
        return "screen_watchlist", said | {use: formula, "list": list_meant(draft)}
    unsaid = tool == "get_performance" and "list" not in said and not draft.chart.compare
    if unsaid and re.search(r"(?i)\bthey (all|each|both)\b", draft.text):
        return tool, said | {"list": list_meant(draft)}
    return tool, said
