"""A trade's arithmetic, in decimals: in binary, 500 / (1.10 - 1.00) rounds down to 4,999 shares."""

from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_UP, Decimal
from fractions import Fraction
from typing import Literal

from chartspeak.core.errors import Refused
from chartspeak.core.instrument import Instrument
from chartspeak.core.money import Money
from chartspeak.core.words import money

TradeSide = Literal["long", "short"]

_SATOSHI = Decimal("1e-8")
_FINEST_TICK = Decimal("1e-15")
_PRICE_LIMIT = 10**12
_LOT = 100_000
_NEARLY = Decimal("0.1")
"""Of a tick. 110.64 is how a screen with two decimals shows the tick 110.640625."""


def exact(number: float) -> Decimal:
    """The number as it was typed."""
    return Decimal(repr(number))


@dataclass(frozen=True)
class Trade:
    """Its stop and target are on opposite sides of its entry, or its stop is at breakeven or in profit."""

    entry: Decimal
    stop: Decimal
    target: Decimal

    @property
    def side(self) -> TradeSide:
        return "long" if self.stop < self.entry or self.stop == self.entry < self.target else "short"

    @property
    def unit_risk(self) -> Decimal:
        return abs(self.entry - self.stop)

    @property
    def reward_ratio(self) -> Decimal:
        return abs(self.target - self.entry) / self.unit_risk


def target_at(entry: Decimal, stop: Decimal, reward_ratio: Decimal) -> Decimal:
    return entry + reward_ratio * (entry - stop)


def checked_trade(entry: Decimal, stop: Decimal, target: Decimal, side: TradeSide | None = None) -> Trade:
    """Refuses lines on the wrong side. With no side given, the stop tells it."""
    trade = Trade(entry, stop, target)
    at, stop_at, target_is = (money(float(price)) for price in (entry, stop, target))
    if trade.unit_risk < _FINEST_TICK:
        raise Refused(f"The stop is at the entry, {at}. Put it below for a long, or above for a short.")
    loss, gain = ("below", "above") if (side or trade.side) == "long" else ("above", "below")
    if side not in (None, trade.side):
        raise Refused(f"A {side}'s stop must be {loss} its entry, and {stop_at} is {gain} {at}.")
    if (target - entry) * (entry - stop) <= 0:
        raise Refused(
            f"With the stop at {stop_at}, {loss} the entry, this is a {trade.side}, "
            f"so the target must be {gain} {at}. {target_is} is on the wrong side."
        )
    if not 0 < target < _PRICE_LIMIT:
        raise Refused(f"That puts the target at {target_is}, which no price can reach. Aim for less.")
    return trade


def on_tick(price: Decimal, tick: Decimal | None, toward: Decimal | int = 0) -> Decimal:
    """The tick above if `toward` is positive, the one below if it is negative, and else the nearest."""
    if tick is None:
        return price
    ticks = price / tick
    nearest = ticks.to_integral_value(ROUND_HALF_UP)
    if not toward or abs(ticks - nearest) < _NEARLY:
        return nearest * tick
    return ticks.to_integral_value(ROUND_CEILING if toward > 0 else ROUND_FLOOR) * tick


def last_decimal(price: Decimal) -> Decimal:
    """0.001 for 10.125."""
    return Decimal(1).scaleb(int(price.normalize().as_tuple().exponent))


def price_words(price: float, instrument: Instrument) -> str:
    """A Treasury future's price as traders write it, 110'205, and any other in decimals."""
    whole, eighths = divmod(exact(price) * 256, 256)
    if not (instrument.tick and instrument.contract and instrument.contract.in_32nds) or eighths % 1:
        return money(price)
    thirty_seconds, rest = divmod(int(eighths), 8)
    return f"{int(whole)}'{thirty_seconds:02}{rest * 10 // 8 or ''}"


@dataclass(frozen=True)
class Units:
    """What a position in one symbol is counted in, and what one of them gains when the price rises by 1."""

    noun: str
    """In the plural."""
    step: Decimal
    per_point: Money

    def worth(self, move: Decimal, size: Decimal, rate: Fraction = Fraction(1)) -> Decimal:
        """In the currency that `rate` converts to."""
        return move * size * self.per_point.amount * rate.numerator / rate.denominator

    def size(self, trade: Trade, budget: Decimal, rate: Fraction = Fraction(1)) -> Decimal:
        """The most that loses no more than the budget at the stop. It may be nothing."""
        return Fraction(budget) // (Fraction(self.worth(trade.unit_risk, self.step)) * rate) * self.step


def units_of(instrument: Instrument) -> Units:
    """Refuses, with a question, where the size would rest on a guess."""
    symbol, kind, contract = instrument.symbol, instrument.kind, instrument.contract
    if contract and kind != "future":
        raise Refused(
            f"Are these the prices of the stock {symbol}, or of the future? "
            'Say "it is a stock" or "it is a future".'
        )
    if kind == "future" and not contract:
        raise Refused(
            f"What is a point worth on one contract of {symbol}? I cannot size it until I know. "
            'Say, for example, "a point is worth $50".'
        )
    if instrument.currency is None:
        raise Refused(
            f"What currency is {symbol} priced in? I cannot size it until I know. "
            'Say, for example, "it is priced in dollars" or "it is priced in pence".'
        )
    one = Money.of(1, instrument.currency)
    if contract:
        return Units("contracts", Decimal(1), Money(contract.point_value, one.currency))
    if kind == "coin":
        return Units(symbol.rpartition("-")[0] or symbol, _SATOSHI, one)
    return Units("units" if kind in ("currency", "index") else "shares", Decimal(1), one)


def lots_in(size: Decimal) -> Decimal:
    """Standard lots of a currency pair, rounded down to a micro lot."""
    return (size / _LOT).quantize(Decimal("0.01"), ROUND_FLOOR)


def quantity(size: Decimal, noun: str) -> str:
    return f"{size.normalize():,f} {noun.removesuffix('s') if size == 1 else noun}"
