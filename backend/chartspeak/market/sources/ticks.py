"""What a streamed price does to the last bar."""

from dataclasses import replace
from typing import Any

import numpy as np

from chartspeak.core.times import DAY_S
from chartspeak.market.bars import COLUMNS, Bars, joined
from chartspeak.market.feeds.base import Tick
from chartspeak.market.resample import commonest

LARGEST_MOVE = 20
"""A tick further than this many times from the last close is in another unit. The next poll judges it."""
WIDEST_GAP = 1.04
"""A tick opens no bar further from the last close. Only a poll can tell a split from a crash."""
WIDEST_OFFICIAL_GAP = 1.18
"""Short of a 5-for-4 split. Alpaca has no bar to poll until the first minute has ended."""


def with_tick(bars: Bars, tick: Tick, previous: Tick | None) -> Bars:
    """The bars with the tick in their last, or in a new one. A late or absurd tick changes nothing."""
    at, price = int(tick.time), tick.price
    start, last = _bar_start(bars, at), int(bars.time[-1])
    if at < bars.as_of or start < last or not 1 / LARGEST_MOVE < price / bars.close[-1] < LARGEST_MOVE:
        return bars
    if start > last and _may_be_a_split(bars, tick):
        return bars
    _, first, highest, lowest, traded = tick.trades or (at, price, price, price, 0.0)
    if start == last:
        opening, high, low, volume = bars.open[-1], bars.high[-1], bars.low[-1], bars.volume[-1]
    elif bars.instrument.hours.is_open(at):
        opening, high, low, volume = first, first, first, 0.0
    else:  # The closing auction is reported just after the close, and opens no bar.
        return bars
    if tick.day_volume and not bars.interval.intraday:
        volume = max(volume, tick.day_volume)
    elif tick.day_volume and previous and previous.day_volume and previous.time >= max(bars.as_of, at - 60):
        volume += max(0, tick.day_volume - previous.day_volume)
    elif bars.whole_until is None:
        volume += traded
    row = (start, opening, max(high, highest), min(low, lowest), price, float(volume))
    columns: dict[str, Any] = {name: np.array([value]) for name, value in zip(COLUMNS, row, strict=True)}
    return joined(bars, replace(bars, as_of=at, **columns))


def _may_be_a_split(bars: Bars, tick: Tick) -> bool:
    hours = bars.instrument.hours
    if tick.trades and (
        bars.instrument.kind == "coin" or hours.day_at(tick.time) == hours.day_at(bars.as_of)
    ):
        return False
    widest = WIDEST_OFFICIAL_GAP if tick.trades else WIDEST_GAP
    return not 1 / widest < tick.price / float(bars.close[-1]) < widest


def _bar_start(bars: Bars, at: int) -> int:
    if not bars.interval.intraday:
        return bars.instrument.hours.day_at(at) * DAY_S
    length_s = bars.interval.seconds
    return at - (at - commonest(bars.time[-20:] % length_s)) % length_s
