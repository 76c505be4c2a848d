"""Setting, moving and deleting alerts."""

import re
from typing import Any

from chartspeak.formulas.charted import row_of
from chartspeak.formulas.definition import MOST_PERIOD
from chartspeak.formulas.printing import text_of
from chartspeak.formulas.tree import Apply, Chain, Name, Node, Number, Text
from chartspeak.language.outcomes import ask, decline, refuse
from chartspeak.language.parsing.formulas import is_indicator
from chartspeak.language.planning import drawings, referents
from chartspeak.language.planning.draft import Draft
from chartspeak.language.values import Alerts, Amount, Change, Formula
from chartspeak.language.words.symbols import Mention
from chartspeak.workspace.alerts import Alert
from chartspeak.workspace.drawings import flat_price

_IN_A_BAND = re.compile(r'low <= line\("(\w+)\.upper"\) and high >= line\("\1\.lower"\)')
_WAYS = {
    ">": "above",
    ">=": "above",
    "crossover": "above",
    "<": "below",
    "<=": "below",
    "crossunder": "below",
    "cross": None,
}


def target(tree: Node, said: Formula, symbol: str | None, draft: Draft) -> dict[str, Any]:
    """What create_alert waits for.

    A level fires on a touch between two looks at the price, so it is used where it can be.
    """
    if band := _IN_A_BAND.fullmatch(text_of(tree)):
        return {"drawing": band[1]}
    match tree:
        case Chain((Name("low"), level, Name("high")), ("<=", "<=")):
            subject, way = Name("close"), None
        case Chain((subject, level), (how,)) | Apply(how, (subject, level)) if how in _WAYS:
            way = None if said.reaching else _WAYS[how]
        case _:
            return {"formula": text_of(tree)}
    match subject, level:
        case Name("close"), Apply("line", (Text(drawing),)):
            return {"drawing": drawing, "direction": way}
        case Name("close"), Name("high" | "low" as end) if said.daily:
            # No price can pass its own bar's high, so "today's high" is the one so far.
            if price_so_far := draft.latest(symbol).extremes.get(end):
                return {"price": price_so_far, "direction": "above" if end == "high" else "below"}
        case Name("close"), Apply("previous", (_, Name(end))) | Name("open" as end) if isinstance(
            tree, Apply
        ):
            # The level is new each period, so the close before says nothing of a cross.
            if way := way or {"high": "above", "low": "below"}.get(end):
                return {"formula": text_of(Chain((subject, level), (">" if way == "above" else "<",)))}
        case Name("close"), Number(price):
            # To cross above a price that it is over already, it must first go under.
            now = draft.latest(symbol).price if said.crossing and way else 0
            if not now or (now > price) != (way == "above"):
                return {"price": price, "direction": way}
        case Name("close"), Apply("sma" | "ema" as name, (_, Number(period))) if (
            said.closing and isinstance(tree, Chain) and way and is_indicator(level) and period <= MOST_PERIOD
        ):
            return {"indicator": name.upper(), "period": int(period), "direction": way}
        case Apply(name, (*_, Number(period))), Number(price) if (
            is_indicator(subject) and not (said.crossing and way) and _is_usual(subject, period)
        ):
            return {"indicator": name.upper(), "period": int(period), "price": price, "direction": way}
    return {"formula": text_of(tree)}


def show(said: Alerts, draft: Draft) -> None:
    if said.prices or said.indicator or said.kind or said.which or said.status == "expired":
        raise decline()
    if not said.plural and not said.id:
        raise ask("At what price?")
    shown = draft.chart.symbol if said.symbol else None
    symbol = draft.symbol(said.symbol) if isinstance(said.symbol, Mention) else shown
    draft.call("list_alerts", status=said.status, symbol=symbol)


def delete(said: Alerts, draft: Draft, spared: list[Alert]) -> None:
    found = [alert for alert in _found(said, draft) if alert not in spared]
    if said.status or (found[1:] and _are_several(said)):
        draft.call("delete_alerts", status=said.status or "any", ids=[alert.id for alert in found])
    else:
        draft.call("delete_alert", id=referents.the_one(found, draft, "delete {}", "alert").id)


def change(old: Alerts, said: Change, draft: Draft) -> None:
    found = _found(old, draft)
    if old.status or (found[1:] and _are_several(old) and not said.way):
        raise decline()
    for alert in (
        found
        if _are_several(old)
        else [referents.the_one(found, draft, f"move {{}} {drawings.where_to(said)}", "alert")]
    ):
        move(alert, said, draft)


def move(alert: Alert, said: Change, draft: Draft) -> None:
    lines = [
        flat_price(item, alert.part or "")
        for item in draft.chart.drawings_on(alert.symbol or "")
        if item.id == alert.drawing and not item.sloped and (alert.part or "") in item.parts
    ]
    price = next(iter(lines), alert.price)
    if price is None and (said.way or not isinstance(said.entity, Amount)):
        raise decline()
    draft.call("change_alert", id=alert.id, price=drawings.new_price(price or 0, said, draft, alert.symbol))


def _found(said: Alerts, draft: Draft) -> list[Alert]:
    if not (found := referents.alerts(said, draft)) or len(found) < len(said.prices):
        raise refuse("There is no such alert." if draft.chart.alerts else "There are no alerts.")
    if said.count and len(found) != said.count:
        raise refuse(f"There are {len(found)} such alerts, not {said.count}. Name them, or say all.")
    return found


def _are_several(said: Alerts) -> bool:
    return bool(said.plural or said.count or said.prices[1:])


def _is_usual(line: Apply, period: float) -> bool:
    """Whether its name and its period say all."""
    return list(row_of(line.name).settings) == ["period"] and period <= MOST_PERIOD and line.name != "roc"
