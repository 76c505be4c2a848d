"""What one currency is worth in another, by the prices of pairs."""

from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from chartspeak.core.errors import NoPrices, Refused
from chartspeak.core.times import moment
from chartspeak.core.words import calendar_day, money
from chartspeak.market.symbols import directory
from chartspeak.market.view import MarketView


class Rate(NamedTuple):
    value: Fraction = Fraction(1)
    prices: tuple[str, ...] = ()
    """The prices that it rests on, in words."""


async def rate_between(market: MarketView, source: str, target: str, *, simulated: bool) -> Rate:
    """What 1 of `source` buys of `target`, directly or through the dollar.

    The demo's prices convert only the demo's: `simulated` says which the money belongs to.
    """
    if source == target:
        return Rate()
    if direct := await _direct(market, source, target, simulated):
        return direct
    if "USD" not in (source, target) and (
        (first := await _direct(market, source, "USD", simulated))
        and (second := await _direct(market, "USD", target, simulated))
    ):
        return Rate(first.value * second.value, first.prices + second.prices)
    raise NoPrices(f"I have no price for {source} in {target}.")


async def _direct(market: MarketView, source: str, target: str, simulated: bool) -> Rate | None:
    powers = {
        form.format(*pair): power
        for form in ("{}{}=X", "{}-{}")
        for pair, power in (((source, target), 1), ((target, source), -1))
    }
    symbols = [each for each in powers if each in market.own_symbols() or directory().get(each)]
    if not symbols and "USD" in (source, target):  # A feed has more dollar pairs than the directory lists.
        symbols = [f"USD{target if source == 'USD' else source}=X"]
    for symbol in (each for each in symbols if simulated or not market.is_simulated(each)):
        with suppress(Refused):
            quote = await market.quote((await market.resolve(symbol, suggest=False)).symbol)
            if quote.symbol == symbol and (price := round(quote.price, quote.decimals)) > 0:
                dated = f" on {calendar_day(moment(quote.as_of))}" * (quote.status in ("file", "stale"))
                words = f"{symbol.removesuffix('=X')} {money(price)}{dated}"
                return Rate(Fraction(Decimal(repr(price))) ** powers[symbol], (words,))
    return None
