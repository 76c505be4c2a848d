"""What became of a plan that was made in a replay, counted in R: the distance from its entry to its stop."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from chartspeak.analysis.backtest import exit_fill
from chartspeak.market.bars import Bars
from chartspeak.market.precision import decimals_in
from chartspeak.market.resample import bar_ends

Status = Literal["waiting", "open", "stop", "target", "closed"]


class Order(NamedTuple):
    """A plan's lines, from a moment on."""

    clock: int
    entry: float
    stop: float
    target: float
    closed: bool = False

    @property
    def sign(self) -> int:
        return 1 if self.target > self.entry else -1


class Outcome(NamedTuple):
    status: Status
    entry_time: int | None = None
    entry_price: float | None = None
    exit_time: int | None = None
    exit_price: float | None = None
    r: float | None = None
    risk: float = 0
    """1R, as a distance in price."""


def outcome_of(orders: Sequence[Order], bars: Bars, now: int) -> Outcome:
    """Each finished bar is judged by the last order given before its end. An open trade is at the last price.

    The risk is that of the order that was filled, so a stop moved to breakeven makes a loss of 0R.
    """
    ends = bar_ends(bars)
    firsts = ends.searchsorted([*(order.clock for order in orders), now], "right").tolist()
    filled: tuple[int, float] | None = None
    risk = 0.0

    def valued(status: Status, price: float, row: int | None = None) -> Outcome:
        assert filled
        r = round(orders[0].sign * (price - filled[1]) / risk, 2) + 0.0
        outcome = Outcome(status, *filled, r=r, risk=risk)
        return outcome if row is None else outcome._replace(exit_time=int(bars.time[row]), exit_price=price)

    for order, first, end in zip(orders, firsts, firsts[1:], strict=False):
        before = max(first - 1, 0)
        last, sign = float(bars.close[before]), order.sign
        if not filled:
            risk = abs(order.entry - order.stop) or risk
            if abs(last - order.entry) < 0.501 * 10.0 ** -decimals_in(bars[: before + 1]):
                filled = int(bars.time[before]), order.entry
        if filled and order.closed:
            return valued("closed", last, before)
        for row in range(first, end):
            opening, high, low, close = (
                float(each[row]) for each in (bars.open, bars.high, bars.low, bars.close)
            )
            worst, best = (low, high)[::sign]
            if not filled:
                rising = order.entry > last
                if high < order.entry if rising else low > order.entry:
                    continue
                price = max(opening, order.entry) if rising else min(opening, order.entry)
                if price != opening and rising != (sign > 0):
                    best = close  # The bar may have made its best price before it came back to the entry.
                filled, opening = (int(bars.time[row]), price), price
            if sign * worst <= sign * order.stop or sign * best >= sign * order.target:
                reason, price = exit_fill(opening, worst, order.stop, order.target, sign)
                return valued(reason, price, row)
    return valued("open", float(bars.close[-1])) if filled else Outcome("waiting")
