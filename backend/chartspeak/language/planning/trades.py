"""Trade plans. No sentence ever sends an order."""

import re
from collections.abc import Mapping
from typing import Any

from chartspeak.language.outcomes import refuse
from chartspeak.language.planning import referents
from chartspeak.language.planning.draft import Draft
from chartspeak.language.planning.formulas import PLAN_LINES, line_of
from chartspeak.language.planning.symbols import load
from chartspeak.language.replies import reply
from chartspeak.language.values import Formula, Lines
from chartspeak.language.words.numbers import Number
from chartspeak.workspace.drawings import Plan

_WIDEST_GAP = 0.2
"""Of the entry. "A $5 stop" on a price of 315 is a distance."""
_RIVALS = {
    "target": ("reward_ratio",),
    "reward_ratio": ("target",),
    "risk_amount": ("risk_percent",),
    "risk_percent": ("risk_amount",),
}


def plan(said: Mapping[str, Any], draft: Draft) -> None:
    """A new plan, the rest of one that lacked something, or a change to the one on the chart."""
    said = dict(said)
    for mention in said.pop("symbols", ()):
        if draft.symbol(mention) != draft.chart.symbol:
            load(draft.symbol(mention), draft)
    previous = draft.situation.previous
    last = next(
        (
            call
            for call in reversed(previous.tool_calls if previous else ())
            if call.name in ("plan_trade", "change_plan")
        ),
        None,
    )
    if last and "risk_percent" in said and "account_size" in last.arguments:
        said.setdefault("account_size", last.arguments["account_size"])
    if "entry" in said and said.keys() & {"stop", "stop_or_gap"}:
        return draft.call("plan_trade", **_arguments(said, {}, draft))
    if last and not last.ok and "side" not in said:
        replaced = {rival for name in said for rival in _RIVALS.get(name.removesuffix("_or_gap"), ())}
        if last.name == "plan_trade" or "account_size" in said:
            kept = {name: value for name, value in last.arguments.items() if name not in replaced}
            return draft.call(last.name, **kept | _arguments(said, kept, draft))
    found = referents.drawings(Lines("plan"), draft)
    if not found or not said or "side" in said:
        raise reply("plan")
    shown = (
        referents.the_one(found, draft, "", "plan")
        if not found[1:] or draft.touched in found or draft.selected in found
        else None
    )
    if not isinstance(shown, Plan):
        raise refuse("There is a long plan and a short one. Select the one that you mean.")
    lines = dict(zip(PLAN_LINES, referents.prices_of(shown), strict=True))
    draft.call("change_plan", id=shown.id, **_arguments(said, lines, draft))


def _arguments(said: dict[str, Any], known: Mapping[str, Any], draft: Draft) -> dict[str, Any]:
    """`known` has the lines as they stand.

    One that depends on the prices is left to the tool, as a formula.
    """
    prices = dict(known)
    if isinstance(said.get("entry"), Number):
        prices["entry"] = draft.price(said["entry"])
    near = abs(
        prices["entry"]
        if isinstance(prices.get("entry"), float | int) and not isinstance(said.get("entry"), Formula)
        else draft.latest().price
    )
    for line, sign in (("stop", "-"), ("target", "+")):
        if gap := said.pop(f"{line}_or_gap", None):
            is_gap = max(gap.value, *gap.others, 0) < _WIDEST_GAP * near
            said[line] = Formula(f"entry {sign} way * {gap.value!r}") if is_gap else gap
        if isinstance(said.get(line), Number):
            prices[line] = draft.price(said[line], near=near)
    way = {"long": 1, "short": -1}.get(said.get("side") or known.get("side"))
    for line, sign in (("target", 1), ("stop", -1)):
        if not way and near and isinstance(prices.get(line), float | int):
            way = sign if prices[line] > near else -sign
    for line in PLAN_LINES:
        if isinstance(formula := said.get(line), Formula | str):
            prices[line] = _filled(
                formula if isinstance(formula, Formula) else Formula(formula),
                {"$": known.get(line), "entry": prices.get("entry"), "way": way},
                draft,
            )
    return {
        name: prices[name] if name in PLAN_LINES else getattr(value, "value", value)
        for name, value in said.items()
    }


def _filled(formula: Formula, names: dict[str, Any], draft: Draft) -> str:
    if re.search(r"\* (tick|pip)", formula.text):
        raise refuse("I do not know this symbol's ticks or pips. Give the distance in points, or the price.")
    text = (
        formula.text.replace('line("d0")', line_of(formula.lines, draft)) if formula.lines else formula.text
    )
    if "tick" in text:
        names["tick"] = 10 ** -draft.latest().decimals
    if any(names[name] is None for name in re.findall(r"\$|\b(?:entry|way)\b", text)):
        raise reply("side" if names["entry"] else "plan")
    return re.sub(r"\$|\b(?:entry|way|tick)\b", lambda name: f"({names[name[0]]})", text)
