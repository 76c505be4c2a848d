"""Trade plans: an entry, a stop and a target, and the size that a risk allows. No order is ever sent."""

import math
from collections.abc import Sequence
from decimal import Decimal
from typing import Annotated

from pydantic import Field

from chartspeak.analysis.reading import distance
from chartspeak.analysis.sizing import Trade, TradeSide, Units, checked_trade, exact, target_at, units_of
from chartspeak.analysis.words import described
from chartspeak.core.errors import NoPrices, Refused
from chartspeak.core.prices import Point, Price
from chartspeak.core.validation import ANY_CASE_LOWER, NUMERIC
from chartspeak.core.words import money, sentences
from chartspeak.formulas.parse import is_condition
from chartspeak.formulas.printing import text_of
from chartspeak.formulas.terms import why_no_value
from chartspeak.formulas.tree import Apply, Name, walk
from chartspeak.market.precision import decimals_in
from chartspeak.tools.answer import Answer
from chartspeak.tools.context import Context
from chartspeak.tools.definition import tool
from chartspeak.tools.formulas import evaluation_of, read_formula
from chartspeak.workspace.commands import Draw, Erase, Move
from chartspeak.workspace.drawings import Plan

Amount = Annotated[float, Field(gt=0, lt=1e15), NUMERIC]
Ratio = Annotated[float, Field(ge=0.01, le=1_000), NUMERIC]
Percent = Annotated[float, Field(gt=0, le=100), NUMERIC]

Line = Annotated[Price | Annotated[str, Field(pattern=r"[a-z(]")], Field(union_mode="left_to_right")]

_USUAL_RATIO = 2
_FAR_FROM_MARKET = 0.25


class Planned(Answer):
    id: str
    side: TradeSide
    entry: float
    stop: float
    target: float
    reward_ratio: float
    shares: float | None
    """Whole shares, a fraction of a coin, or plain units of anything else. None with no risk given."""
    risk_amount: float | None
    currency: str | None
    """Of the risk."""


@tool
async def plan_trade(
    context: Context,
    entry: Line,
    stop: Line,
    target: Line | None = None,
    reward_ratio: Ratio | None = None,
    risk_amount: Amount | None = None,
    risk_percent: Percent | None = None,
    account_size: Amount | None = None,
    side: Annotated[TradeSide, ANY_CASE_LOWER] | None = None,
) -> Planned:
    """Draw a trade's risk and reward zones and work out its size. It never sends an order.

    Give a target or a reward_ratio (2 for "2R"), a risk, or both. The risk is risk_amount, or risk_percent
    (1 for 1%) of account_size, in the symbol's own currency. It replaces an earlier plan on the same side.
    A price may be a formula, such as "close - 2 * atr(14)".
    """
    entry, stop = await _price(context, entry), await _price(context, stop)
    target = None if target is None else await _price(context, target)
    budget = _budget(risk_amount, risk_percent, account_size)
    aimless = target is None and reward_ratio is None
    if aimless and budget is None:
        raise Refused(
            'A plan needs a target or a risk, so I drew nothing. Add one, such as "target 2R" or '
            '"risk 1% of 50,000". I never send orders.'
        )
    trade = checked_trade(exact(entry), exact(stop), _target(entry, stop, target, reward_ratio), side)
    units = await _units(context)
    now, doubt = await _against_market(context, entry)
    plan = _plan(trade, (now, now, now), budget, units)
    replaced = _draw(context, plan, trade.side)
    cost = units.worth(trade.entry, exact(plan.shares or 0))
    too_large = account_size is not None and cost > account_size
    text = sentences(
        _plan_text(trade, plan, units),
        f"You gave no target, so I used {_USUAL_RATIO}R." if aimless else None,
        units.caveat if plan.shares else None,
        f"The position is worth {units.amount(cost)}, more than the account." if too_large else None,
        doubt,
        f"It replaces the earlier {trade.side} plan." if replaced else None,
    )
    return _planned(text, plan.but(id=context.chart.drawings[-1].id), units)


@tool
async def change_plan(
    context: Context,
    id: str,
    entry: Line | None = None,
    stop: Line | None = None,
    target: Line | None = None,
    reward_ratio: Ratio | None = None,
    risk_amount: Amount | None = None,
    risk_percent: Percent | None = None,
    account_size: Amount | None = None,
) -> Planned:
    """Change a plan as it is drawn now, with plan_trade's arguments. What is left out stays."""
    old = context.chart.drawing(id)
    if not isinstance(old, Plan):
        raise Refused(f"That is {described(old)}, not a plan.")
    if account_size is not None and risk_percent is None:
        raise Refused('What share of the account? Say, for example, "risk 1% of 50,000".')
    prices = [
        point.price if new is None else await _price(context, new)
        for point, new in zip(old.points, (entry, stop, target), strict=True)
    ]
    if reward_ratio is not None:
        prices[2] = float(_target(prices[0], prices[1], None if target is None else prices[2], reward_ratio))
    first, second, third = (point.but(price=price) for point, price in zip(old.points, prices, strict=True))
    budget = _budget(risk_amount, risk_percent, account_size)
    plan, text = await replan(
        context, old.but(risk_budget=float(budget)) if budget else old, (first, second, third)
    )
    context.apply(Move(context.chart.instrument, plan))
    return _planned(text, plan, await _units(context))


@tool
async def get_plan(context: Context) -> Planned:
    """Give the lines, size and risk of the plan as it is drawn now, after any change by hand."""
    plans = [each for each in context.chart.drawings if isinstance(each, Plan)]
    if not plans:
        raise Refused(
            f'{context.chart.symbol} has no plan. Say, for example, "long at 252, stop 246.50, risk $500".'
        )
    units = await _units(context)
    return _planned(
        sentences(*(_plan_text(_trade(each.points), each, units) for each in plans)), plans[-1], units
    )


def _planned(text: str, plan: Plan, units: Units) -> Planned:
    entry, stop, target = (point.price for point in plan.points)
    return Planned(
        text=text,
        id=plan.id,
        side=_trade(plan.points).side,
        entry=entry,
        stop=stop,
        target=target,
        reward_ratio=plan.reward_ratio,
        shares=plan.shares,
        risk_amount=plan.risk_amount,
        currency=units.currency,
    )


async def _price(context: Context, given: float | str) -> float:
    if not isinstance(given, str):
        return given
    tree, bars = await read_formula(context, given), await context.bars()
    ((value,),) = await evaluation_of(context, bars).series(tree, count=1)
    if is_condition(tree) or not value > 0:
        raise Refused(why_no_value(tree, bars) if math.isnan(value) else f"{text_of(tree)} is not a price.")
    reads_bars = any(isinstance(node, Name | Apply) for node in walk(tree))
    return round(float(value), decimals_in(bars)) if reads_bars else float(f"{value:.12g}")


async def replan(context: Context, plan: Plan, points: tuple[Point, Point, Point]) -> tuple[Plan, str]:
    """The plan with its lines moved to these points and its size worked out again, and the words for it."""
    moved, units = _trade(points), await _units(context)
    side = _trade(plan.points).side
    if (
        moved.stop == moved.entry and moved.side == side and moved.target != moved.entry
    ):  # Breakeven keeps the size.
        new = plan.but(points=points, risk_amount=None if plan.shares is None else 0)
        return new, _plan_text(moved, new, units)
    trade = checked_trade(moved.entry, moved.stop, moved.target, side)
    budget = None if plan.risk_budget is None else exact(plan.risk_budget)
    new = _plan(trade, [point.time for point in points], budget, units)
    return new.but(id=plan.id, label=plan.label), _plan_text(trade, new, units)


async def _against_market(context: Context, entry: float) -> tuple[int, str | None]:
    """The time to draw at, and a query if the entry may have been misheard. A plan needs no prices."""
    try:
        bars = await context.bars()
    except NoPrices:
        return context.market.now, None
    last = float(bars.close[-1])
    far = last > 0 and abs(entry / last - 1) > _FAR_FROM_MARKET
    return int(
        bars.time[-1]
    ), f"Check the entry: it is {distance(entry, last)} the last price." if far else None


def _draw(context: Context, plan: Plan, side: TradeSide) -> bool:
    """Whether it took the place of an earlier plan."""
    instrument, drawings = context.chart.instrument, context.chart.drawings
    earlier = [old for old in drawings if isinstance(old, Plan) and _trade(old.points).side == side]
    context.apply(*(Erase(instrument, old.id) for old in earlier), Draw(instrument, plan))
    return bool(earlier)


def _trade(points: Sequence[Point]) -> Trade:
    return Trade(*(exact(point.price) for point in points))


def _budget(amount: float | None, percent: float | None, account: float | None) -> Decimal | None:
    if percent is None:
        return None if amount is None else exact(amount)
    if account is None:
        raise Refused(f'{percent:g}% of what? Give the account\'s size, as in "risk {percent:g}% of 50,000".')
    budget = exact(percent) * exact(account) / 100
    if amount is not None and round(exact(amount), 2) != round(budget, 2):
        raise Refused(
            f"{percent:g}% of {money(account)} is {money(float(budget))}, not {money(amount)}. Give one risk."
        )
    return budget


def _target(entry: float, stop: float, target: float | None, ratio: float | None) -> Decimal:
    implied = target_at(exact(entry), exact(stop), exact(ratio or _USUAL_RATIO))
    if target is None:
        return implied
    # A ratio that is only the target's own, rounded to a tenth, does not contradict it.
    if ratio and abs(exact(target) - implied) * 20 > abs(exact(entry) - exact(stop)):
        raise Refused(
            f"{ratio:g}R is {money(float(implied))}, not {money(target)}. Give the target or the ratio."
        )
    return exact(target)


async def _units(context: Context) -> Units:
    listing = await context.market.resolve(context.chart.symbol)
    try:
        currency = (await context.market.quote(listing.symbol)).currency
    except NoPrices:
        currency = context.market.instrument(listing.symbol).currency
    return units_of(listing, currency)


def _plan(trade: Trade, times: Sequence[int], budget: Decimal | None, units: Units) -> Plan:
    prices = (trade.entry, trade.stop, trade.target)
    entry, stop, target = (
        Point(time=at, price=float(price)) for at, price in zip(times, prices, strict=True)
    )
    plan = Plan(points=(entry, stop, target), reward_ratio=float(trade.reward_ratio))
    if budget is None:
        return plan
    size = units.size(trade, budget)
    risk = units.worth(trade.unit_risk, size)
    return plan.but(risk_budget=float(budget), shares=float(size), risk_amount=float(risk))


def _plan_text(trade: Trade, plan: Plan, units: Units) -> str:
    entry, stop, target = (money(point.price) for point in plan.points)
    lines = (
        f"{trade.side.title()} at {entry}, stop {stop}, target {target} ({round(plan.reward_ratio, 2):g}R)"
    )
    if not trade.unit_risk:
        lines = f"{trade.side.title()} at {entry}, stop at breakeven, target {target}"
    if plan.shares is None:
        return f'{lines}. Add a risk, such as "risk 500", and I will size it.'
    size = exact(plan.shares)
    risk, reward = (
        units.amount(units.worth(move, size)) for move in (trade.unit_risk, abs(trade.target - trade.entry))
    )
    return f"{lines}: {units.quantity(size)}, {risk} at risk to make {reward}."
