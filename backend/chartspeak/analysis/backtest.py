"""Trades one rule on past bars: one position at a time, with all the money."""

import math
from bisect import bisect_left
from typing import Literal, NamedTuple

import numpy as np
from typing_extensions import TypedDict

from chartspeak.market.bars import Bars, Values

ExitReason = Literal["exit", "stop", "target", "max_bars", "open"]
"""`open` is a trade that had not ended by the last close."""


class TradeSettings(NamedTuple):
    sign: Literal[1, -1]
    """1 is long, and -1 short."""
    stop_percent: float | None
    target_percent: float | None
    max_bars: int | None
    cost_percent: float
    """Of each side."""


class PastTrade(TypedDict):
    entry_time: int
    entry_price: float
    exit_time: int
    exit_price: float
    reason: ExitReason
    change_percent: float
    """After costs."""
    bars: int


class Run(NamedTuple):
    trades: list[PastTrade]
    equity: Values
    """At each close, from 1."""


def run_rule(bars: Bars, entries: Values, exits: Values | None, settings: TradeSettings) -> Run:
    """A signal at a close fills at the next open. It ends if a short loses all the money."""
    count, sign, cost = len(bars), settings.sign, settings.cost_percent / 100
    entry_rows = (np.flatnonzero((entries[:-1] == 1) & (bars.open[1:] > 0)) + 1).tolist()
    exit_rows = [] if exits is None else (np.flatnonzero(exits[:-1] == 1) + 1).tolist()
    times, opens, closes = bars.time.tolist(), bars.open.tolist(), bars.close.tolist()
    has_levels = settings.stop_percent or settings.target_percent
    worst_prices, best_prices = (column.tolist() for column in (bars.low, bars.high)[::sign])
    trades: list[PastTrade] = []
    shares, cash = np.zeros(count), np.ones(count)
    money, next_entry, flat_from = 1.0, 0, 0
    while next_entry < len(entry_rows) and money > 0:
        first = entry_rows[next_entry]
        entry, next_exit = opens[first], bisect_left(exit_rows, first + 1)
        last = count - 1
        reason: ExitReason = "open"
        if settings.max_bars and first + settings.max_bars <= count:
            last, reason = first + settings.max_bars - 1, "max_bars"
        if next_exit < len(exit_rows) and exit_rows[next_exit] <= last:
            last, reason = exit_rows[next_exit], "exit"
        price = opens[last] if reason == "exit" else closes[last]
        if has_levels:
            stop = (
                entry * (1 - sign * settings.stop_percent / 100)
                if settings.stop_percent
                else -sign * math.inf
            )
            target = (
                entry * (1 + sign * settings.target_percent / 100)
                if settings.target_percent
                else sign * math.inf
            )
            for row in range(first, last + (reason != "exit")):
                if sign * worst_prices[row] <= sign * stop or sign * best_prices[row] >= sign * target:
                    last, (reason, price) = row, exit_fill(opens[row], worst_prices[row], stop, target, sign)
                    break
        held = money / (entry * (1 + cost))
        growth = max((entry + sign * (price - entry) - cost * price) / (entry * (1 + cost)), 0)
        cash[flat_from:first] = money
        shares[first:last], cash[first:last] = sign * held, held * entry * (1 - sign)
        money, flat_from = money * growth, last
        trades.append(
            PastTrade(
                entry_time=times[first],
                entry_price=entry,
                exit_time=times[last],
                exit_price=price,
                reason=reason,
                change_percent=100 * (growth - 1),
                bars=last - first + (reason != "exit"),
            )
        )
        next_entry = bisect_left(entry_rows, last + 1, next_entry)
    cash[flat_from:] = money
    return Run(trades, np.maximum(cash + shares * bars.close, 0))


def exit_fill(
    opening: float, worst: float, stop: float, target: float, sign: int
) -> tuple[Literal["stop", "target"], float]:
    """An open beyond either fills at the open. Both inside one bar is the stop."""
    if sign * opening >= sign * target:
        return "target", opening
    if sign * worst <= sign * stop:
        return "stop", opening if sign * opening <= sign * stop else stop
    return "target", target
