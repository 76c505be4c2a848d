"""Streamed prices, and what each does to the last bar."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from chartspeak.core.hours import hours_in, kind_of
from chartspeak.core.interval import interval_s, is_intraday
from chartspeak.core.times import DAY_S
from chartspeak.market.bars import COLUMNS, Bars, joined
from chartspeak.market.precision import without_float32_noise
from chartspeak.market.resample import commonest

REGULAR_SESSION = 1
WILDEST_MOVE = 20
"""A tick further than this many times from the last close is in another unit. The next poll judges it."""


class Tick(NamedTuple):
    symbol: str
    time: float
    price: float
    day_volume: int | None


def tick_of(message: Mapping[str, Any]) -> Tick | None:
    """None outside the regular session, which is all that the bars cover. Fields that are zero are absent."""
    price = float(message.get("price", "nan"))
    if message.get("market_hours") != REGULAR_SESSION or not math.isfinite(price) or "time" not in message:
        return None
    symbol = message.get("id", "")
    # A coin's volume is that of the last 24 hours, which says nothing about one bar.
    volume = int(message["day_volume"]) if "day_volume" in message and kind_of(symbol) != "coin" else None
    return Tick(
        symbol, int(message["time"]) / 1_000, float(without_float32_noise(np.array([price]))[0]), volume
    )


def folded(bars: Bars, tick: Tick, previous: Tick | None) -> Bars:
    """The bars with the tick in their last, or in a new one. A late or absurd tick changes nothing."""
    at, price = int(tick.time), tick.price
    start, last = _bar_start(bars, at), int(bars.time[-1])
    if at < bars.as_of or start < last or not 1 / WILDEST_MOVE < price / bars.close[-1] < WILDEST_MOVE:
        return bars
    if start == last:
        opening, high, low, volume = bars.open[-1], bars.high[-1], bars.low[-1], bars.volume[-1]
    elif hours_in(bars.symbol, bars.timezone).is_open(at):
        opening, high, low, volume = price, price, price, 0.0
    else:  # The closing auction is reported just after the close, and opens no bar.
        return bars
    if tick.day_volume and not is_intraday(bars.interval):
        volume = max(volume, tick.day_volume)
    elif tick.day_volume and previous and previous.day_volume and previous.time >= max(bars.as_of, at - 60):
        volume += max(0, tick.day_volume - previous.day_volume)
    row = (start, opening, max(high, price), min(low, price), price, float(volume))
    columns: dict[str, Any] = {name: np.array([value]) for name, value in zip(COLUMNS, row, strict=True)}
    return joined(bars, replace(bars, as_of=at, **columns))


def _bar_start(bars: Bars, at: int) -> int:
    if not is_intraday(bars.interval):
        return hours_in(bars.symbol, bars.timezone).day_at(at) * DAY_S
    length_s = interval_s(bars.interval)
    return at - (at - commonest(bars.time[-20:] % length_s)) % length_s
