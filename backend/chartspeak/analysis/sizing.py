"""A trade's arithmetic, in decimals: in binary, 500 / (1.10 - 1.00) rounds down to 4,999 shares."""

from dataclasses import dataclass
from decimal import ROUND_FLOOR, Decimal
from typing import Literal

from chartspeak.core.errors import Refused
from chartspeak.core.words import money
from chartspeak.market.symbols import Listing

TradeSide = Literal["long", "short"]

_SATOSHI = Decimal("1e-8")
_FINEST_TICK = Decimal("1e-15")
_PRICE_LIMIT = 10**12
_SIGNS = {"USD": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "INR": "₹"}
_HUNDREDTHS = {
    "GBp": ("GBP", "Prices are in pence, and the risk is taken as pounds."),
    "ZAc": ("ZAR", "Prices are in cents, and the risk is taken as rand."),
    "ILA": ("ILS", "Prices are in agorot, and the risk is taken as shekels."),
}


def exact(number: float) -> Decimal:
    """The number as it was typed."""
    return Decimal(repr(number))


@dataclass(frozen=True)
class Trade:
    """Its stop and target are on opposite sides of its entry, or its stop is at breakeven."""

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


@dataclass(frozen=True)
class Units:
    """What a position in one symbol is counted in, and what its money is."""

    noun: str
    """In the plural."""
    step: Decimal
    currency: str | None
    per_price: Decimal = Decimal(1)
    """The money that a price of 1 stands for: a hundredth, where prices are in pence."""
    caveat: str | None = None

    def worth(self, price: Decimal, size: Decimal) -> Decimal:
        return price * size * self.per_price

    def size(self, trade: Trade, budget: Decimal) -> Decimal:
        """The most that loses no more than the budget at the stop. Refuses if that is nothing."""
        least_risk = self.worth(trade.unit_risk, self.step)
        if budget < least_risk:
            raise Refused(
                f"Even {self.quantity(self.step)} would risk {self.amount(least_risk)}, which is over "
                f"{self.amount(budget)}. Risk more, or bring the stop closer."
            )
        return (budget / least_risk).to_integral_value(ROUND_FLOOR) * self.step

    def quantity(self, size: Decimal) -> str:
        return f"{size.normalize():,f} {self.noun.removesuffix('s') if size == 1 else self.noun}"

    def amount(self, value: Decimal) -> str:
        number = (f"{value:,.2f}" if value >= 1 else money(float(f"{value:.4g}"))).removesuffix(".00")
        sign = _SIGNS.get(self.currency or "")
        return sign + number if sign else f"{number} {self.currency or ''}".rstrip()


def units_of(listing: Listing, currency: str | None) -> Units:
    one = Decimal(1)
    if listing.kind in ("future", "index"):
        caveat = (
            "A unit gains or loses 1 a point. I do not know the contract's size: divide by its point value."
        )
        return Units("units", one, None, caveat=caveat)
    if listing.kind == "currency":
        caveat = "These are units of the first currency, not lots: I do not know your broker's contract size."
        return Units("units", one, currency, caveat=caveat)
    noun, step = (
        (listing.symbol.rpartition("-")[0] or listing.symbol, _SATOSHI)
        if listing.kind == "coin"
        else ("shares", one)
    )
    if currency in _HUNDREDTHS:
        whole, caveat = _HUNDREDTHS[currency]
        return Units(noun, step, whole, one / 100, caveat)
    foreign = (
        f"The risk is taken as {currency}, with no conversion." if currency not in (None, "USD") else None
    )
    return Units(noun, step, currency, caveat=foreign)
