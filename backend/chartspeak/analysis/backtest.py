"""Trades one rule on past bars: one position at a time, with all the money."""

import math
from bisect import bisect_left
from typing import Literal, NamedTuple

import numpy as np
from typing_extensions import TypedDict

from chartspeak.market.bars import Bars, Values

Reason = Literal["exit", "stop", "target", "max_bars", "open"]
"""`open` is a trade that had not ended by the last close."""


class Terms(NamedTuple):
    way: Literal[1, -1]
    """Long or short."""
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
    reason: Reason
    change_percent: float
    """After costs."""
    bars: int


class Run(NamedTuple):
    trades: list[PastTrade]
    equity: Values
    """At each close, from 1."""


def run_rule(bars: Bars, entries: Values, exits: Values | None, terms: Terms) -> Run:
    """A signal at a close fills at the next open. It ends if a short loses all the money."""
    count, way, cost = len(bars), terms.way, terms.cost_percent / 100
    fills = (np.flatnonzero((entries[:-1] == 1) & (bars.open[1:] > 0)) + 1).tolist()
    leaves = [] if exits is None else (np.flatnonzero(exits[:-1] == 1) + 1).tolist()
    times, opens, closes = bars.time.tolist(), bars.open.tolist(), bars.close.tolist()
    watching = terms.stop_percent or terms.target_percent
    against, with_it = (column.tolist() for column in (bars.low, bars.high)[::way])
    trades: list[PastTrade] = []
    shares, cash = np.zeros(count), np.ones(count)
    money, at, free = 1.0, 0, 0
    while at < len(fills) and money > 0:
        first = fills[at]
        entry, leaving = opens[first], bisect_left(leaves, first + 1)
        last = count - 1
        reason: Reason = "open"
        if terms.max_bars and first + terms.max_bars <= count:
            last, reason = first + terms.max_bars - 1, "max_bars"
        if leaving < len(leaves) and leaves[leaving] <= last:
            last, reason = leaves[leaving], "exit"
        price = opens[last] if reason == "exit" else closes[last]
        if watching:
            stop = entry * (1 - way * terms.stop_percent / 100) if terms.stop_percent else -way * math.inf
            target = (
                entry * (1 + way * terms.target_percent / 100) if terms.target_percent else way * math.inf
            )
            for row in range(first, last + (reason != "exit")):
                if way * against[row] <= way * stop or way * with_it[row] >= way * target:
                    last, (reason, price) = row, reached(opens[row], against[row], stop, target, way)
                    break
        held = money / (entry * (1 + cost))
        growth = max((entry + way * (price - entry) - cost * price) / (entry * (1 + cost)), 0)
        cash[free:first] = money
        shares[first:last], cash[first:last] = way * held, held * entry * (1 - way)
        money, free = money * growth, last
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
        at = bisect_left(fills, last + 1, at)
    cash[free:] = money
    return Run(trades, np.maximum(cash + shares * bars.close, 0))


def reached(
    opening: float, worst: float, stop: float, target: float, way: int
) -> tuple[Literal["stop", "target"], float]:
    """An open beyond either fills at the open. Both inside one bar is the stop."""
    if way * opening >= way * target:
        return "target", opening
    if way * worst <= way * stop:
        return "stop", opening if way * opening <= way * stop else stop
    return "target", target
