"""Trade plans: an entry, a stop and a target, and the size that a risk allows. No order is ever sent."""

import math
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from typing import Annotated

from pydantic import Field

from chartspeak.analysis.reading import distance
from chartspeak.analysis.sizing import (
    Trade,
    TradeSide,
    checked_trade,
    exact,
    last_decimal,
    lots_in,
    on_tick,
    price_words,
    quantity,
    target_at,
)
from chartspeak.analysis.words import drawing_words
from chartspeak.core.errors import NoPrices, Refused
from chartspeak.core.instrument import Instrument
from chartspeak.core.money import Currency, Money, whole_currency
from chartspeak.core.prices import Point, Price
from chartspeak.core.times import moment
from chartspeak.core.validation import ANY_CASE_LOWER, NUMERIC
from chartspeak.core.words import calendar_day, money, sentences
from chartspeak.formulas.parse import is_condition
from chartspeak.formulas.printing import text_of
from chartspeak.formulas.terms import why_no_value
from chartspeak.formulas.tree import Apply, Name, walk
from chartspeak.market.bars import Bars
from chartspeak.market.precision import decimals_at, decimals_in
from chartspeak.market.resample import bar_end
from chartspeak.tools.account import Amount, Percent, instrument_shown
from chartspeak.tools.alerts import alerts_on, move_with_alerts, rearm
from chartspeak.tools.answer import Answer
from chartspeak.tools.context import Context
from chartspeak.tools.definition import tool
from chartspeak.tools.formulas import evaluation_of, read_formula
from chartspeak.tools.position_size import Risk, is_outdated, kept_size, risk_given, sized
from chartspeak.tools.practice import Score, scores, scoring_interval
from chartspeak.workspace.commands import Draw, Erase, Move
from chartspeak.workspace.drawings import Plan, prices_of

Ratio = Annotated[float, Field(ge=0.01, le=1_000), NUMERIC]

PriceOrFormula = Annotated[
    Price | Annotated[str, Field(pattern=r"[a-z(]")], Field(union_mode="left_to_right")
]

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
    """The size, counted in `unit`. None with no risk given."""
    unit: str | None
    """shares, contracts, a coin's name, or units: of an index, or of a pair's first currency."""
    lots: float | None
    """For a currency pair, standard lots, rounded down to 0.01."""
    risk_amount: float | None
    currency: str | None
    """Of the risk."""


@tool
async def plan_trade(
    context: Context,
    entry: PriceOrFormula,
    stop: PriceOrFormula,
    target: PriceOrFormula | None = None,
    reward_ratio: Ratio | None = None,
    risk_amount: Amount | None = None,
    risk_percent: Percent | None = None,
    account_size: Amount | None = None,
    side: Annotated[TradeSide, ANY_CASE_LOWER] | None = None,
    risk_currency: Currency | None = None,
) -> Planned:
    """Draw a trade's risk and reward zones and work out its size. It never sends an order.

    Give a target or a reward_ratio (2 for "2R"), a risk, or both. The risk is risk_amount, or risk_percent
    (1 for 1%) of account_size; set_account supplies what is left out. Give risk_currency if one was named.
    It replaces an earlier plan on the same side.
    A price may be a formula, such as "close - 2 * atr(14)".
    """
    entry, stop = await _price(context, entry), await _price(context, stop)
    target = None if target is None else await _price(context, target)
    account = context.workspace.account
    if risk_amount is None and risk_percent is None and (account_size or account.size):
        risk_percent = account.risk_percent
    risk = risk_given(account, risk_amount, risk_percent, account_size, risk_currency)
    no_target = target is None and reward_ratio is None
    if no_target and risk is None:
        raise Refused(
            'A plan needs a target or a risk, so I drew nothing. Add one, such as "target 2R" or '
            '"risk 1% of 50,000". I never send orders.'
        )
    instrument = await instrument_shown(context)
    trade, moved = await _trade_on_ticks(context, entry, stop, target, reward_ratio, side)
    now, warning = await _check_entry(context, entry)
    plan, notes = await sized(context, instrument, _plan(trade, (now, now, now)), trade, risk)
    replaced = await _draw(context, plan, trade.side)
    text = sentences(
        _plan_text(plan, instrument),
        f"You gave no target, so I used {_USUAL_RATIO}R." if no_target else None,
        moved,
        notes,
        warning,
        replaced,
    )
    return _planned(text, plan.but(id=context.chart.drawings[-1].id), instrument)


@tool
async def change_plan(
    context: Context,
    id: str,
    entry: PriceOrFormula | None = None,
    stop: PriceOrFormula | None = None,
    target: PriceOrFormula | None = None,
    reward_ratio: Ratio | None = None,
    risk_amount: Amount | None = None,
    risk_percent: Percent | None = None,
    account_size: Amount | None = None,
    risk_currency: Currency | None = None,
    lock_r: Ratio | None = None,
) -> Planned:
    """Change a plan as drawn now, with plan_trade's arguments; the rest stays. lock_r trails the stop."""
    old = context.chart.drawing(id)
    if not isinstance(old, Plan):
        raise Refused(f"That is {drawing_words(old)}, not a plan.")
    if account_size is not None and risk_percent is None:
        raise Refused('What share of the account? Say, for example, "risk 1% of 50,000".')
    prices = [
        point.price if new is None else await _price(context, new)
        for point, new in zip(old.points, (entry, stop, target), strict=True)
    ]
    instrument = await instrument_shown(context)
    if lock_r is not None:
        if stop is not None:
            raise Refused("Give the stop or the R to lock in, not both.")
        prices[1] = await _stop_that_locks(context, old, lock_r)
    if reward_ratio is not None:
        aim = None if target is None else prices[2]
        trade, _ = await _trade_on_ticks(context, prices[0], prices[1], aim, reward_ratio, _side(old))
        prices[2] = float(trade.target)
    first, second, third = (point.but(price=price) for point, price in zip(old.points, prices, strict=True))
    if risk_currency and risk_amount is None and risk_percent is None:
        raise Refused(f"How much, in {risk_currency}? Give the risk with its currency.")
    currency = risk_currency or (old.currency if risk_percent is None else None)
    risk = risk_given(context.workspace.account, risk_amount, risk_percent, account_size, currency)
    plan, text = await replan(context, old, (first, second, third), risk)
    return _planned(sentences(text, await move_with_alerts(context, plan)), plan, instrument)


@tool
async def get_plan(context: Context) -> Planned:
    """Give the lines, size and risk of the plan as it is drawn now, after any change by hand."""
    instrument, resized = await instrument_shown(context), None
    for old in _plans_shown(context):
        if is_outdated(old, instrument):
            context.apply(Move(context.chart.instrument, (await replan(context, old, old.points))[0]))
            resized = "What a point is worth has changed, so I sized it again."
    plans = _plans_shown(context)
    if not plans:
        raise Refused(
            f'{context.chart.symbol} has no plan. Say, for example, "long at 252, stop 246.50, risk $500".'
        )
    scored = {score.id: score.text for score in await scores(context)}
    text = sentences(*(sentences(_plan_text(each, instrument), scored.get(each.id)) for each in plans))
    return _planned(sentences(resized, text), plans[-1], instrument)


def _plans_shown(context: Context) -> list[Plan]:
    return [each for each in context.chart.drawings if isinstance(each, Plan)]


def _planned(text: str, plan: Plan, instrument: Instrument) -> Planned:
    lots = _lots(plan, instrument)
    entry, stop, target = prices_of(plan)
    return Planned(
        text=text,
        id=plan.id,
        side=_side(plan),
        entry=entry,
        stop=stop,
        target=target,
        reward_ratio=plan.reward_ratio,
        shares=plan.shares,
        unit=None if plan.shares is None else _unit(plan, instrument),
        lots=None if lots is None else float(lots),
        risk_amount=plan.risk_amount,
        currency=_currency(plan, instrument),
    )


async def _price(context: Context, given: float | str) -> float:
    if not isinstance(given, str):
        return given
    tree, bars = await read_formula(context, given), await context.bars()
    ((value,),) = await evaluation_of(context, bars).series(tree, count=1)
    if is_condition(tree) or math.isnan(value):
        raise Refused(why_no_value(tree, bars) if math.isnan(value) else f"{text_of(tree)} is not a price.")
    if value <= 0:
        raise Refused(f"That would put a line at {value:.6g}, and a plan needs prices above zero.")
    if any(isinstance(node, Name | Apply) for node in walk(tree)):
        await _check_current(context, bars)
    elif (await instrument_shown(context)).tick:
        return float(f"{value:.12g}")  # It is put on the tick as a given price is, and the reply says so.
    return await _rounded(context, value)


async def _check_current(context: Context, bars: Bars) -> None:
    """One of a symbol's files may end long before another."""
    if bars.source != "files":
        return
    hours, newest = bars.instrument.hours, (await context.market.quote(bars.symbol)).as_of
    if hours.day_at(newest - 1) > hours.day_at(bar_end(bars, -1) - 1):
        raise Refused(
            f"{bars.symbol}'s {bars.interval.bars_name} end on {calendar_day(moment(bars.as_of))}, "
            "before its latest price, so a plan cannot be measured from them. Give the prices, or change the "
            "interval."
        )


async def replan(
    context: Context, plan: Plan, points: tuple[Point, Point, Point], risk: Risk | None = None
) -> tuple[Plan, str]:
    """The plan with its lines moved to these points and its size worked out again, and the words for it."""
    instrument, side = await instrument_shown(context), _side(plan)
    entry, stop, target = (point.price for point in points)
    times = [point.time for point in points]
    if risk is None and plan.risk_budget is not None:
        risk = Risk(exact(plan.risk_budget), _currency(plan, instrument))
    wanted = Trade(*(on_tick(exact(price), instrument.tick) for price in (entry, stop, target)))
    score, was = await _score_of(context, plan), _trade(plan.points)
    if score and score.is_over and (entry, stop, target) != tuple(prices_of(plan)):
        raise Refused(f"That trade is over, so its lines stay. {score.text}")
    if score and score.is_under_way and exact(entry) != was.entry:
        raise Refused(f"The trade has been entered, so its entry stays. {score.text}")
    # Only the stop can trail: an entry that is moved past the stop is a mistake.
    if _risks_nothing(wanted, side) and (wanted.stop == wanted.entry or exact(entry) == was.entry):
        if score:
            await _check_trailing(context, score, wanted, was)
        if risk and (float(risk.amount), risk.currency) != (plan.risk_budget, _currency(plan, instrument)):
            raise Refused("With the stop there nothing is at risk, so a risk cannot set the size.")
        ratio = plan.reward_ratio * float(abs((wanted.target - wanted.entry) / (was.target - was.entry)))
        new = plan.but(points=_points(wanted, times), reward_ratio=ratio)
        new = await kept_size(context, instrument, new, wanted)
        return new, _plan_text(new, instrument)
    trade, moved = await _trade_on_ticks(context, entry, stop, target, None, side)
    new, notes = await sized(context, instrument, _plan(trade, times), trade, risk)
    new = new.but(id=plan.id, label=plan.label, scored_on=plan.scored_on, closed=plan.closed)
    return new, sentences(_plan_text(new, instrument), moved, notes)


async def _score_of(context: Context, plan: Plan) -> Score | None:
    return next((score for score in await scores(context) if score.id == plan.id), None)


async def _stop_that_locks(context: Context, plan: Plan, r: float) -> float:
    """The stop that keeps so many R. A plan's ratio goes on counting in the last risk that it had."""
    entry, _, target = prices_of(plan)
    risk = abs(target - entry) / plan.reward_ratio
    if (score := await _score_of(context, plan)) and score.entry_price:
        entry, risk = score.entry_price, score.risk
    if r * risk >= abs(target - entry) * (1 - 1e-9):
        raise Refused(f"A stop at {r:g}R would be at or beyond the target. Move the target first.")
    return await _rounded(context, entry + math.copysign(r * risk, target - entry))


async def _check_trailing(context: Context, score: Score, trade: Trade, was: Trade) -> None:
    if not (score.is_under_way or score.is_over):
        raise Refused("The trade has yet to run, and needs a risk to count its R by. Step forward first.")
    bars = await context.bars()
    last = float(bars.close[-1])
    if (
        trade.stop not in (was.stop, trade.entry)
        and (trade.stop - exact(last)) * (trade.target - trade.entry) > 0
    ):
        raise Refused(
            f"The price is {money(last, decimals_in(bars))}, so a stop at {money(float(trade.stop))} "
            'would be hit at once. To get out now, say "close the trade".'
        )


def _side(plan: Plan) -> TradeSide:
    """By its target, since its stop may have been trailed past its entry."""
    return "long" if plan.points[2].price > plan.points[0].price else "short"


def _risks_nothing(trade: Trade, side: TradeSide) -> bool:
    """Whether its stop is at breakeven, or in profit and short of the target."""
    sign = 1 if side == "long" else -1
    return sign * trade.entry <= sign * trade.stop < sign * trade.target


async def _price_step(context: Context, near: float) -> Decimal:
    """The symbol's tick, or else the last decimal that it is quoted to."""
    instrument = await instrument_shown(context)
    decimals = decimals_at(near, instrument.kind)
    with suppress(Refused):
        decimals = max(decimals, decimals_in(await context.bars()))
    return instrument.tick or Decimal(10) ** -decimals


async def _rounded(context: Context, computed: float) -> float:
    return float(on_tick(exact(float(f"{computed:.12g}")), await _price_step(context, computed)))


async def _trade_on_ticks(
    context: Context,
    entry: float,
    stop: float,
    target: float | None,
    ratio: float | None,
    side: TradeSide | None,
) -> tuple[Trade, str | None]:
    """The trade, and a sentence if a line had to move. A stop moves away from the entry, a target to it."""
    tick, to_stop = (await instrument_shown(context)).tick, exact(stop) - exact(entry)
    new_entry, new_stop = on_tick(exact(entry), tick), on_tick(exact(stop), tick, to_stop)
    aim = _target(new_entry, new_stop, target, ratio)
    if target is None and not tick:
        given = (last_decimal(price) for price in (new_entry, new_stop))
        aim = on_tick(aim, min(await _price_step(context, float(aim)), *given), to_stop)
    trade = checked_trade(new_entry, new_stop, on_tick(aim, tick, to_stop), side)
    moved = trade != Trade(exact(entry), exact(stop), aim)
    return trade, f"I put the prices on the tick of {money(float(tick))}." if tick and moved else None


async def _check_entry(context: Context, entry: float) -> tuple[int, str | None]:
    """The time to draw at, and a warning if the entry may have been misheard. A plan needs no prices."""
    try:
        bars = await context.bars()
    except NoPrices:
        return context.market.now, None
    last = float(bars.close[-1])
    far = last > 0 and abs(entry / last - 1) > _FAR_FROM_MARKET
    warning = f"Check the entry: it is {distance(entry, last)} the last price." if far else None
    return int(bars.time[-1]), warning


async def _draw(context: Context, plan: Plan, side: TradeSide) -> str | None:
    """Gives a sentence if it took the place of an earlier plan, whose alerts it then takes over."""
    instrument = context.chart.instrument
    traded = {score.id for score in await scores(context) if score.is_under_way}  # These keep their score.
    earlier = [old for old in _plans_shown(context) if _side(old) == side and old.id not in traded]
    plan = plan.but(scored_on=await scoring_interval(context))
    alerted = {old.id: alerts for old in earlier if (alerts := alerts_on(context, old.id))}
    context.apply(
        *(Erase(instrument, old.id) for old in earlier if old.id not in alerted), Draw(instrument, plan)
    )
    new_id = context.chart.drawings[-1].id
    moved_alerts = [
        alert.but(formula=alert.formula.replace(f'line("{old_id}.', f'line("{new_id}.'))
        if alert.formula
        else alert.but(drawing=new_id)
        for old_id, alerts in alerted.items()
        for alert in alerts
    ]
    alerts_text = await rearm(context, moved_alerts)
    context.apply(*(Erase(instrument, old_id) for old_id in alerted))
    return sentences(f"It replaces the earlier {side} plan.", alerts_text) if earlier else None


def _trade(points: Sequence[Point]) -> Trade:
    return Trade(*(exact(point.price) for point in points))


def _target(entry: Decimal, stop: Decimal, target: float | None, ratio: float | None) -> Decimal:
    implied = target_at(entry, stop, exact(ratio or _USUAL_RATIO))
    if target is None:
        return implied
    # A ratio that is only the target's own, rounded to a tenth, does not contradict it.
    if ratio and abs(exact(target) - implied) * 20 > abs(entry - stop):
        raise Refused(
            f"{ratio:g}R is {money(float(implied))}, not {money(target)}. Give the target or the ratio."
        )
    return exact(target)


def _points(trade: Trade, times: Sequence[int]) -> tuple[Point, Point, Point]:
    prices = (trade.entry, trade.stop, trade.target)
    entry, stop, target = (
        Point(time=at, price=float(price)) for at, price in zip(times, prices, strict=True)
    )
    return entry, stop, target


def _plan(trade: Trade, times: Sequence[int]) -> Plan:
    return Plan(points=_points(trade, times), reward_ratio=float(trade.reward_ratio))


def _currency(plan: Plan, instrument: Instrument) -> str | None:
    return plan.currency or (instrument.currency and whole_currency(instrument.currency))


def _unit(plan: Plan, instrument: Instrument) -> str:
    """Format 1 kept no unit, and sized a future in units worth 1 a point."""
    return plan.unit or ("shares" if instrument.kind in ("stock", "etf") else "units")


def _lots(plan: Plan, instrument: Instrument) -> Decimal | None:
    return lots_in(exact(plan.shares)) if plan.shares and instrument.kind == "currency" else None


def _plan_text(plan: Plan, instrument: Instrument) -> str:
    trade = _trade(plan.points)
    entry, stop, target = (price_words(point.price, instrument) for point in plan.points)
    lines = (
        f"{trade.side.title()} at {entry}, stop {stop}, target {target} ({round(plan.reward_ratio, 2):g}R)"
    )
    if is_safe := _risks_nothing(trade, _side(plan)):
        where = f"in profit at {stop}" if trade.unit_risk else "at breakeven"
        lines = f"{_side(plan).title()} at {entry}, stop {where}, target {target}"
    if plan.shares is None:
        return f"{lines}." if is_safe else f'{lines}. Add a risk, such as "risk 500", and I will size it.'
    size, currency = quantity(exact(plan.shares), _unit(plan, instrument)), _currency(plan, instrument)
    if (lots := _lots(plan, instrument)) is not None:
        size += f" ({quantity(lots, 'lots') if lots else 'under 0.01 lots'})"
    risk, reward = (
        Money(exact(amount or 0), currency) if currency else money(amount or 0)
        for amount in (plan.risk_amount, plan.reward_amount or (plan.risk_amount or 0) * plan.reward_ratio)
    )
    to_make = f" to make {reward}" if plan.reward_amount or plan.risk_amount else ""
    outdated = instrument.kind == "future" and plan.unit is None
    return sentences(
        f"{lines}: {size}, {risk} at risk{to_make}.",
        outdated and "Those are units worth 1 a point. Give the risk again to size it in contracts.",
    )
