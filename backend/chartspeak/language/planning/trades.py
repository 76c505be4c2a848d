"""Trade plans. No sentence ever sends an order."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from chartspeak.core.money import whole_currency
from chartspeak.language.outcomes import refuse
from chartspeak.language.planning import referents
from chartspeak.language.planning.draft import Draft
from chartspeak.language.planning.formulas import line_of, price_steps
from chartspeak.language.planning.symbols import load
from chartspeak.language.replies import reply
from chartspeak.language.values import Formula, Lines
from chartspeak.language.words.numbers import THIRTY_SECONDS, Number
from chartspeak.sessions.conversation import ToolCall
from chartspeak.workspace.commands import Load
from chartspeak.workspace.drawings import PLAN_LINES, Drawing, Plan, prices_of

_WIDEST_GAP = 0.2
"""Of the entry. "A $5 stop" on a price of 315 is a distance."""
_RIVALS = {
    "target": ("reward_ratio",),
    "reward_ratio": ("target",),
    "risk_amount": ("risk_percent", "risk_currency", "account_size"),
    "risk_percent": ("risk_amount",),
}
_AN_AMOUNT = re.compile(r"(?i)\b(risk\w*|account|of)\b[a-z ]*[\d.,]+k? *$")
_IN_RUPEES = re.compile(r"(?i)\b(lakh|crore)")
_OF_AN_ACCOUNT = frozenset({"account_size", "risk_percent", "risk_currency"})


def plan(said: Mapping[str, Any], draft: Draft) -> None:
    """A new plan, the rest of one that lacked something, or a change to the one on the chart."""
    said, shown_first = dict(said), draft.chart.symbol
    for mention in said.pop("symbols", ()):
        if draft.symbol(mention).endswith("-USD") and _AN_AMOUNT.search(draft.text[: mention.span[0]]):
            raise refuse("I take a risk or an account in money, bitcoin or ether. Give it in one of those.")
        if draft.symbol(mention) != draft.chart.symbol:
            load(draft.symbol(mention), draft)
    is_whole = "entry" in said and bool(said.keys() & {"stop", "stop_or_gap"})
    last = _last_plan(draft)
    goes_on = not is_whole and "side" not in said and draft.chart.symbol == shown_first
    failed = last if last and not last.ok and goes_on else None
    if failed:
        _repeat_earlier_calls(failed, draft)
    answers = _set_terms(said, draft)
    _name_currency(said, draft)
    answers |= _keep_account(said, draft, failed is not None)
    if said.pop("micro", False):
        _load_micro(draft, failed is not None)
    elif answers and not said and not (failed and "?" in (failed.error or "")):
        sized = any(getattr(each, "shares", None) for each in draft.drawings)
        return draft.call("get_plan") if sized and draft.just_did("set_instrument") else None
    if last and "risk_percent" in said and "account_size" in last.arguments and not answers:
        said = {name: last.arguments[name] for name in _OF_AN_ACCOUNT & last.arguments.keys()} | said
    if is_whole:
        return draft.call("plan_trade", **_arguments(said, {}, draft))
    if failed and (failed.name == "plan_trade" or "account_size" in said or answers):
        replaced = {rival for name in said for rival in _RIVALS.get(name.removesuffix("_or_gap"), ())}
        kept = {name: value for name, value in failed.arguments.items() if name not in replaced}
        return draft.call(failed.name, **kept | _arguments(said, kept, draft))
    found = _newest_of_each_side(referents.drawings(Lines("plan"), draft), draft)
    if not found or not said or "side" in said:
        raise reply("plan")
    shown = (
        referents.the_one(found, draft, "", "plan")
        if not found[1:] or draft.touched in found or draft.selected in found
        else None
    )
    if not isinstance(shown, Plan):
        raise refuse("There is a long plan and a short one. Select the one that you mean.")
    lines = dict(zip(PLAN_LINES, prices_of(shown), strict=True))
    draft.call("change_plan", id=shown.id, **_arguments(said, lines, draft))


def _newest_of_each_side(plans: Sequence[Drawing], draft: Draft) -> list[Drawing]:
    """A replay keeps the plans that it has traded."""
    ordered = sorted(
        (each for each in plans if isinstance(each, Plan)), key=lambda each: each == draft.selected
    )
    return list({each.points[2].price > each.points[0].price: each for each in ordered}.values())


def _last_plan(draft: Draft) -> ToolCall | None:
    previous = draft.situation.previous
    calls = reversed(previous.tool_calls if previous else ())
    return next((call for call in calls if call.name in ("plan_trade", "change_plan")), None)


def _repeat_earlier_calls(failed: ToolCall, draft: Draft) -> None:
    """A refused plan took back the rest of its sentence: the symbol that it loaded, and earlier answers."""
    for call in failed.taken_back or ():
        if call.name == "load_chart" and call.arguments["symbol"] != draft.chart.symbol:
            load(call.arguments["symbol"], draft)
        elif call.name in ("set_account", "set_instrument"):
            draft.call(call.name, **call.arguments)


def _set_terms(said: dict[str, Any], draft: Draft) -> bool:
    """Takes out what was said of how the symbol trades. Gives whether anything was."""
    terms: dict[str, Any] = {name: said.pop(name) for name in ("kind", "point_value", "tick") if name in said}
    if said.pop("of_prices", False):
        terms["currency"] = said.pop("money").replace("dollars", "USD")
    if (point := terms.get("point_value")) and point.unit and "currency" not in terms:
        own = draft.instrument().currency
        named = draft.currency(point, own)
        terms["currency"] = None if own and whole_currency(own) == named else named
    if terms:
        draft.call("set_instrument", **{name: getattr(each, "value", each) for name, each in terms.items()})
    return bool(terms)


def _name_currency(said: dict[str, Any], draft: Draft) -> None:
    """Gathers the currency of the risk and of the account's size into `risk_currency`."""
    amounts = [said[name] for name in ("risk_amount", "account_size") if name in said]
    if word := said.pop("money", None):
        amounts.append(Number(0, 0, unit=word.replace("dollars", "USD")))
    if any(amount.unit == THIRTY_SECONDS for amount in amounts):
        raise refuse("That is a price in 32nds. Give the risk as a sum of money.")
    local = [draft.chart.workspace.account.currency]
    # Beside a Toronto listing, "$500" is Canadian. Beside USDCAD it is not.
    if "." in draft.chart.symbol and any(amount.unit == "USD" for amount in amounts):
        local.append(draft.instrument().currency)
    named = {draft.currency(amount, *local) for amount in amounts if amount.unit}
    if amounts and not named and _IN_RUPEES.search(draft.text):
        named = {"INR"}
    if len(named) > 1:
        raise refuse('That names two currencies. Give the account by itself, as in "my account is €50,000".')
    if named:
        said["risk_currency"] = named.pop()


def _keep_account(said: dict[str, Any], draft: Draft, unfinished: bool) -> bool:
    """Takes out what holds for every trade, as does any risk in per cent with no plan to apply it to."""
    lasting, names_currency = said.pop("lasting", False), said.pop("of_account", False)
    only_account = bool(said) and said.keys() <= _OF_AN_ACCOUNT
    if not (lasting or (only_account and not unfinished and not referents.drawings(Lines("plan"), draft))):
        return False
    size = said.pop("account_size", None)
    # Beside a trade, "risk 2%" is that trade's alone.
    percent = said.pop("risk_percent", None) if only_account or not (size or names_currency) else None
    currency = said.get("risk_currency") if size or names_currency else None
    if "risk_amount" not in said:
        said.pop("risk_currency", None)
    draft.call(
        "set_account",
        size=size and size.value,
        currency=currency,
        risk_percent=getattr(percent, "value", percent),
    )
    return True


def _load_micro(draft: Draft, unfinished: bool) -> None:
    contract = draft.instrument().contract
    if not (unfinished and contract and contract.micro):
        raise refuse('Name the micro with the trade, as in "MES long at 6000, stop 5990, risk $200".')
    draft.call("load_chart", symbol=contract.micro)
    draft.simulate(Load, contract.micro)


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
            widest = draft.price(gap._replace(value=max(gap.value, *gap.others, 0), others=()))
            is_gap = widest < _WIDEST_GAP * near
            said[line] = Formula(f"entry {sign} way * {gap.value!r}", number=gap) if is_gap else gap
        if isinstance(said.get(line), Number):
            prices[line] = draft.price(said[line], near=near)
    if any(isinstance(prices.get(line), float | int) and prices[line] <= 0 for line in PLAN_LINES):
        raise refuse("A plan needs prices above zero.")
    way = {"long": 1, "short": -1}.get(said.get("side") or known.get("side", ""))
    for line, beyond in (("target", 1), ("stop", -1)):
        if not way and near and isinstance(prices.get(line), float | int):
            way = beyond if prices[line] > near else -beyond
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
    text = formula.text
    if number := formula.number:
        as_priced = draft.price(number._replace(others=()))
        text = re.sub(
            r"(?<![\w.(])[0-9.]+(e[-+]?[0-9]+)?",
            lambda found: repr(as_priced) if float(found[0]) == number.value != as_priced else found[0],
            text,
        )
    if formula.lines:
        text = text.replace('line("d0")', line_of(formula.lines, draft))
    if re.search(r"\b(tick|pip)\b", text):
        names |= price_steps(text, draft)
    if any(names[name] is None for name in re.findall(r"\$|\b(?:entry|way)\b", text)):
        raise reply("side" if names["entry"] else "plan")
    return re.sub(r"\$|\b(?:entry|way|tick|pip)\b", lambda name: f"({names[name[0]]})", text)
