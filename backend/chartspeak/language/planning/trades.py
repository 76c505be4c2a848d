"""Trade plans. No sentence ever sends an order."""

from typing import Any

from chartspeak.language.outcomes import decline
from chartspeak.language.planning.draft import Draft
from chartspeak.language.planning.symbols import load
from chartspeak.language.replies import reply
from chartspeak.language.terms import Trade
from chartspeak.language.words.numbers import Number
from chartspeak.language.words.symbols import Mention
from chartspeak.workspace.drawings import Plan

_LINES = ("entry", "stop", "target")
_RIVALS = {
    "target": ("reward_ratio",),
    "reward_ratio": ("target",),
    "risk_amount": ("risk_percent", "account_size"),
    "risk_percent": ("risk_amount",),
}


def plan(parts: list[Trade], draft: Draft, moving: bool) -> None:
    """All the parts of one sentence, as one plan or as a change to the plan on the chart."""
    said: dict[str, Number | Mention | str] = {}
    for field, value in (item for part in parts for item in vars(part).items() if item[1]):
        if said.setdefault(field, value) != value:
            raise decline()
    if isinstance(mention := said.get("mention"), Mention) and draft.symbol(mention) != draft.chart.symbol:
        load(draft.symbol(mention), draft)
    numbers = {field: value for field, value in said.items() if isinstance(value, Number)}
    if {"entry", "stop"} <= numbers.keys():
        entry = draft.price(numbers["entry"])
        arguments = {field: _value(field, number, abs(entry)) for field, number in numbers.items()}
        draft.call("plan_trade", **arguments | {"entry": entry}, side=said.get("side"))
    elif "side" in said:
        raise reply("plan")
    elif (earlier := _just_planned(draft)) and not moving:
        replaced = {rival for field in numbers for rival in _RIVALS.get(field, ())}
        kept = {field: value for field, value in earlier.items() if field not in replaced}
        near = abs(earlier["entry"])
        draft.call(
            "plan_trade", **kept | {field: _value(field, number, near) for field, number in numbers.items()}
        )
    elif (moving or draft.latest("move_drawing")) and (shown := _shown(draft)):
        _move(shown, numbers, draft)
    else:
        raise reply("plan")


def _value(field: str, number: Number, near: float) -> float:
    return number.nearest(near) if field in _LINES and near else number.value


def _just_planned(draft: Draft) -> dict[str, Any] | None:
    """The last turn's plan, even if it was refused for want of what this sentence adds."""
    previous = draft.situation.previous
    calls = [call for call in previous.tool_calls if call.name == "plan_trade"] if previous else []
    return (
        calls[-1].arguments if calls and isinstance(calls[-1].arguments.get("entry"), int | float) else None
    )


def _shown(draft: Draft) -> Plan | None:
    plans = [item for item in draft.drawings if isinstance(item, Plan)]
    pointed = [item for item in plans if item in (draft.selected, draft.touched)]
    return pointed[0] if len(pointed) == 1 else plans[0] if len(plans) == 1 else None


def _move(shown: Plan, numbers: dict[str, Number], draft: Draft) -> None:
    prices = {field: point.price for field, point in zip(_LINES, shown.points, strict=True)}
    prices |= {field: draft.price(numbers[field], near=prices[field]) for field in _LINES if field in numbers}
    others = {field: number.value for field, number in numbers.items() if field not in _LINES}
    if not others:
        points = [
            {"time": point.time, "price": price}
            for point, price in zip(shown.points, prices.values(), strict=True)
        ]
        draft.call("move_drawing", id=shown.id, points=points)
        return
    if "reward_ratio" in others:
        del prices["target"]
    risk = {} if "risk_percent" in others else {"risk_amount": shown.risk_budget}
    draft.call("plan_trade", **prices | risk | others)
