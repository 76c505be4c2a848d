"""Gives a plan its size, from a risk in any currency."""

from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from chartspeak.analysis.sizing import Trade, Units, exact, quantity, units_of
from chartspeak.core.errors import NoPrices, Refused
from chartspeak.core.instrument import Instrument
from chartspeak.core.money import Money
from chartspeak.core.words import listed, money, sentences
from chartspeak.market.instruments import instrument_of
from chartspeak.market.rates import Rate, rate_between
from chartspeak.tools.context import Context
from chartspeak.workspace.account import Account
from chartspeak.workspace.drawings import Plan


class Risk(NamedTuple):
    amount: Decimal
    currency: str | None
    """None is the symbol's own."""
    account_size: Decimal | None = None
    """One that was given with the risk, in its currency."""


def risk_given(
    account: Account, amount: float | None, percent: float | None, size: float | None, currency: str | None
) -> Risk | None:
    """`currency` is that of the amount and the size. What is left out comes from the account."""
    given_size = exact(size) if size else None
    if percent is None:
        return Risk(exact(amount), currency or account.currency, given_size) if amount else None
    whole = size or account.size
    if whole is None:
        raise Refused(f'{percent:g}% of what? Give the account\'s size, as in "my account is 50,000".')
    risk_currency = (currency if size else None) or account.currency
    risk = Risk(exact(percent) * exact(whole) / 100, risk_currency, given_size)
    if currency not in (None, risk.currency):
        raise Refused(f"Your account is in {risk.currency}. To risk {currency}, give an amount alone.")
    if amount is not None and round(exact(amount), 2) != round(risk.amount, 2):
        raise Refused(
            f"{percent:g}% of {money(whole)} is {money(float(risk.amount))}, not {money(amount)}. "
            "Give one risk."
        )
    return risk


async def sized(
    context: Context, instrument: Instrument, plan: Plan, trade: Trade, risk: Risk | None
) -> tuple[Plan, str]:
    """The plan with its size, and what the trader should know of that size."""
    if risk is None:
        return plan, ""
    units = units_of(instrument)
    currency = risk.currency or units.per_point.currency
    budget = Money.of(risk.amount, currency)
    try:
        rate = await _rate(context, instrument, units, budget.currency, trade.stop)
    except NoPrices as problem:
        own = units.per_point.currency
        raise Refused(f"{problem} How much is {budget} in {own}? Give the risk in that currency.") from None
    size = units.size(trade, budget.amount, rate.value)
    if not size:
        raise Refused(_too_small_text(instrument, units, trade, budget, rate.value))
    plan = plan.but(
        risk_budget=float(budget.amount),
        shares=float(size),
        unit=units.noun,
        point_worth=_point_worth(units),
        currency=budget.currency,
        risk_amount=float(units.worth(trade.unit_risk, size, rate.value)),
        reward_amount=await _reward(context, instrument, trade, size, budget.currency),
    )
    stored = context.workspace.account
    account = Money(exact(stored.size), stored.currency) if stored.size and stored.currency else None
    account = Money.of(risk.account_size, currency) if risk.account_size else account
    return plan, sentences(
        rate.prices and f"Converted at {listed(rate.prices)}.",
        instrument.kind == "index" and f"An index cannot be bought: a unit gains {units.per_point} a point.",
        account and await _over_account_text(context, instrument, trade, size, account),
    )


def is_outdated(plan: Plan, instrument: Instrument) -> bool:
    """Whether the symbol's currency or contract has been corrected since the plan was sized."""
    return plan.point_worth is not None and plan.point_worth != _point_worth(units_of(instrument))


def _point_worth(units: Units) -> str:
    return f"{units.per_point.amount.normalize():f} {units.per_point.currency}"


async def kept_size(context: Context, instrument: Instrument, plan: Plan, trade: Trade) -> Plan:
    """A plan whose stop is at breakeven or in profit has no risk to be sized by."""
    if plan.shares is None:
        return plan
    reward = plan.currency and await _reward(context, instrument, trade, exact(plan.shares), plan.currency)
    return plan.but(risk_amount=0, reward_amount=reward)


async def _rate(
    context: Context, instrument: Instrument, units: Units, currency: str, price: Decimal
) -> Rate:
    """From the symbol's money to this currency. A pair converts at its own price, where the trade ends."""
    own = units.per_point.currency
    if instrument.symbol in (f"{currency}{own}=X", f"{currency}-{own}"):
        return Rate(1 / Fraction(price), (f"{currency}{own} {money(float(price))}, the stop",))
    return await rate_between(context.market, own, currency, simulated=instrument.simulated)


async def _reward(
    context: Context, instrument: Instrument, trade: Trade, size: Decimal, currency: str
) -> float:
    units = units_of(instrument)
    rate = await _rate(context, instrument, units, currency, trade.target)
    return float(units.worth(abs(trade.target - trade.entry), size, rate.value))


def _too_small_text(instrument: Instrument, units: Units, trade: Trade, budget: Money, rate: Fraction) -> str:
    def at_risk(units: Units, size: Decimal) -> str:
        loss = Money(units.worth(trade.unit_risk, size, rate), budget.currency)
        return f"{quantity(size, units.noun)} would risk {loss}"

    too_much = f"Even {at_risk(units, units.step)}, which is over {budget}."
    advice = "Risk more, or bring the stop closer."
    if not (micro := instrument.contract and instrument.contract.micro):
        return f"{too_much} {advice}"
    small = units_of(instrument_of(micro, instrument.feed))
    if size := small.size(trade, budget.amount, rate):
        return f'{too_much} In the micro, {micro}, {at_risk(small, size)}. Say "use the micro" to plan that.'
    return f"{too_much} In the micro, {micro}, {at_risk(small, small.step)}. {advice}"


async def _over_account_text(
    context: Context, instrument: Instrument, trade: Trade, size: Decimal, account: Money
) -> str | None:
    units = units_of(instrument)
    try:
        rate = await _rate(context, instrument, units, account.currency, trade.entry)
    except NoPrices as problem:
        worth = Money(units.worth(trade.entry, size), units.per_point.currency)
        return f"The position is worth {worth}. {problem} So I could not compare it with the account."
    worth = Money(units.worth(trade.entry, size, rate.value), account.currency)
    if worth.amount <= account.amount:
        return None
    return f"The position is worth {worth}, more than the account of {account}."
