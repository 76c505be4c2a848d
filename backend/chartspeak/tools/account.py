"""Tools that remember what sizing needs: the trader's account, and how a symbol trades."""

from typing import Annotated, Literal

from pydantic import Field

from chartspeak.analysis.sizing import exact
from chartspeak.core.errors import Refused
from chartspeak.core.instrument import Instrument
from chartspeak.core.money import Currency, Money, currency_name, whole_currency
from chartspeak.core.validation import ANY_CASE_LOWER, NUMERIC
from chartspeak.core.words import capitalized, listed, money, sentences
from chartspeak.tools.answer import Answer
from chartspeak.tools.context import Context
from chartspeak.tools.definition import tool
from chartspeak.workspace.account import Account, Terms
from chartspeak.workspace.commands import PutItem
from chartspeak.workspace.workspace import ACCOUNT, TERMS, Key

Amount = Annotated[float, Field(gt=0, lt=1e15), NUMERIC]
Percent = Annotated[float, Field(gt=0, le=100), NUMERIC]
Step = Annotated[float, Field(ge=1e-9, le=1e9), NUMERIC]


class AccountSet(Account, Answer):
    pass


class TermsSet(Terms, Answer):
    pass


@tool
async def set_account(
    context: Context,
    size: Amount | None = None,
    currency: Currency | None = None,
    risk_percent: Percent | None = None,
) -> AccountSet:
    """Remember the account's size, currency and usual risk, for plans. What is left out stays."""
    old = context.workspace.account
    if currency and currency != whole_currency(currency):
        raise Refused(f"Give the account in {whole_currency(currency)}, not in {currency_name(currency)}.")
    assumed = None
    if size and not (currency or old.currency):
        shown = await instrument_shown(context)
        assumed = whole_currency(shown.currency) if shown.currency and shown.kind != "currency" else "USD"
    account = Account(
        size=size or old.size,
        currency=currency or old.currency or assumed,
        risk_percent=risk_percent or old.risk_percent,
    )
    if account != old:
        context.apply(PutItem(Key(ACCOUNT, ""), account))
    text = sentences(
        f"{capitalized(account_words(account))}.",
        assumed and f'If it is not in {assumed}, say, for example, "my account is in Swiss francs".',
    )
    return AccountSet(text=text, **dict(account))


@tool
async def set_instrument(
    context: Context,
    currency: Currency | None = None,
    kind: Annotated[Literal["stock", "future"], ANY_CASE_LOWER] | None = None,
    point_value: Step | None = None,
    tick: Step | None = None,
) -> TermsSet:
    """Record the user's answer when a plan asks how the symbol shown trades. Never guess these."""
    if not (currency or kind or point_value or tick):
        raise Refused("Give the currency of its prices, its kind, or a contract's point value or tick.")
    if kind == "stock" and (point_value or tick):
        raise Refused("Only a future has a point value and a tick.")
    old = context.workspace.terms_of(context.chart.symbol)
    kept = Terms(symbol=old.symbol) if kind == "stock" else old
    terms = Terms(
        symbol=old.symbol,
        kind="future" if point_value or tick else kind or old.kind,
        currency=currency or old.currency,
        point_value=point_value or kept.point_value,
        tick=tick or kept.tick,
    )
    context.apply(PutItem(Key(TERMS, terms.symbol), terms))
    return TermsSet(text=f"Noted: {terms_words(terms)}.", **dict(terms))


async def instrument_shown(context: Context) -> Instrument:
    """The chart's symbol, with all that its feed and the trader have said of it."""
    symbol = context.chart.symbol
    try:
        instrument = (await context.bars()).instrument
    except Refused:
        instrument = context.market.instrument(symbol)
    return context.workspace.terms_of(symbol).applied_to(instrument)


def account_words(account: Account) -> str:
    parts = []
    size = Money(exact(account.size), account.currency) if account.size and account.currency else None
    if account.currency:
        parts.append(f"your account is {size or f'in {account.currency}'}")
    if percent := account.risk_percent:
        amount = f", or {Money(size.amount * exact(percent) / 100, size.currency)}" if size else ""
        parts.append(f"your usual risk is {percent:g}%{amount}")
    return ", and ".join(parts) or "no account is set"


def terms_words(terms: Terms) -> str:
    parts = [
        terms.kind and f"is a {terms.kind}",
        terms.currency and f"is priced in {currency_name(terms.currency)}",
        terms.point_value and f"gains {money(terms.point_value)} a point",
        terms.tick and f"has a tick of {money(terms.tick)}",
    ]
    said = listed([part for part in parts if isinstance(part, str)])
    return f"{terms.symbol} {said or 'is as its feed describes it'}"
