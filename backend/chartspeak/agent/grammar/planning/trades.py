"""Trade plans. No sentence ever sends an order."""

from chartspeak.agent.grammar.outcomes import decline
from chartspeak.agent.grammar.planning.draft import Draft
from chartspeak.agent.grammar.planning.replies import reply
from chartspeak.agent.grammar.terms import Trade
from chartspeak.agent.grammar.words.numbers import Number
from chartspeak.chart.drawings import Plan

_LINES = ("entry", "stop", "target")
_AIMS = ("target", "reward_ratio", "risk_amount", "risk_percent")


def plan(parts: list[Trade], draft: Draft, moving: bool) -> None:
    """All the parts of one sentence, as one plan or as a change to the plan on the chart."""
    said: dict[str, Number | str] = {}
    for field, value in (item for part in parts for item in vars(part).items() if item[1]):
        if said.setdefault(field, value) != value:
            raise decline()
    numbers = {field: value for field, value in said.items() if isinstance(value, Number)}
    if {"entry", "stop"} <= numbers.keys() and numbers.keys() & _AIMS:
        entry = draft.price(numbers["entry"])
        arguments = {field: number.value for field, number in numbers.items()}
        arguments |= {
            field: draft.price(numbers[field], near=abs(entry)) for field in _LINES[1:] if field in numbers
        }
        draft.call("plan_trade", **arguments | {"entry": entry}, side=said.get("side"))
    elif (
        "side" not in said
        and (moving or draft.latest("plan_trade", "move_drawing"))
        and (shown := _shown(draft))
    ):
        _move(shown, numbers, draft)
    else:
        raise reply("plan")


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
    draft.call("remove_drawing", id=shown.id)
    draft.call("plan_trade", **prices | risk | others)
