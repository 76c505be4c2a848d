"""Simulated prices, from the top down: days first, and then shorter bars that fit each longer one exactly."""

from typing import NamedTuple

import numpy as np

from chartspeak.core.hours import Hours
from chartspeak.core.times import DAY_S, Times
from chartspeak.market.bars import Values
from chartspeak.market.feeds.demo.noise import shock, smooth_noise, uniform, wick
from chartspeak.market.feeds.demo.traits import Traits

PINNED_DAY = 20_788
"""1 December 2026, when every symbol stands at its `Traits.price`."""
MEMORY_DAYS = 400
"""A move fades over this many trading days, which keeps prices plausible for ever."""


class Walk(NamedTuple):
    """Bars with their prices as logarithms."""

    time: Times
    open: Values
    high: Values
    low: Values
    close: Values
    volume: Values

    def rows(self, rows: slice) -> "Walk":
        return Walk._make(column[rows] for column in self)


def days(symbol: str, traits: Traits, hours: Hours, last_day: int) -> Walk:
    """Whole days up to the last. A day depends on no later one, so tomorrow's history starts with today's."""
    first_day = int(np.datetime64(f"{traits.since}-01-01").astype(np.int64))
    # A leader's followers must share its whole memory, however late they were listed.
    day = np.arange(first_day - 2 * MEMORY_DAYS, max(last_day, PINNED_DAY) + 1)
    day = day[hours.trades_on(day)]
    deviation = traits.volatility / (365 if hours.every_day else 252) ** 0.5
    led, led_mood = _moves(traits.leader, day)
    own, own_mood = _moves(symbol, day)
    share = traits.correlation**2
    moves = traits.correlation * led + (1 - share) ** 0.5 * own
    mood = np.sqrt(share * led_mood**2 + (1 - share) * own_mood**2)

    walk = np.cumsum(moves * deviation)
    total = np.cumsum(walk)
    walk[MEMORY_DAYS:] -= (total[MEMORY_DAYS:] - total[:-MEMORY_DAYS]) / MEMORY_DAYS
    close = walk + traits.growth * 30 * np.arcsinh((day - PINNED_DAY) / 365 / 30)
    close += np.log(traits.price) - close[np.searchsorted(day, PINNED_DAY, "right") - 1]

    opening = np.roll(close, 1)
    if hours.close_s - hours.open_s < 20 * 3_600:
        # The bigger the day, the more of it happened overnight.
        overnight = np.clip(0.1 + 0.15 * np.abs(moves), 0, 0.8)
        opening += overnight * (close - opening) + 0.25 * deviation * mood * shock(f"{symbol} gap", day)
    high = np.maximum(opening, close) + wick(f"{symbol} high", day, close - opening, 0.8 * deviation * mood)
    low = np.minimum(opening, close) - wick(f"{symbol} low", day, close - opening, 0.8 * deviation * mood)
    busy = mood**0.6 * (0.7 + 0.3 * np.abs(moves) / mood) * np.exp(0.16 * shock(f"{symbol} volume", day))
    volume = np.rint(traits.turnover / traits.price * busy)
    shown = slice(*np.searchsorted(day, (first_day, last_day + 1)))
    return Walk(day * DAY_S, opening, high, low, close, volume).rows(shown)


def _moves(name: str, day: Times) -> tuple[Values, Values]:
    """Daily moves with a deviation near 1, with trends and rare jumps; and each day's volatility, or mood."""
    mood = np.exp(
        0.6 * smooth_noise(f"{name} mood", day, 12) + 0.7 * smooth_noise(f"{name} mood", day, 90) - 0.24
    )
    trend = 0.16 * smooth_noise(f"{name} trend", day, 25) + 0.08 * smooth_noise(f"{name} trend", day, 140)
    jump = np.where(uniform(f"{name} news", day) < 0.016, 3.0, 1.0)
    return trend + mood * jump * shock(f"{name} move", day), mood


def subdivided(name: str, whole: Walk, starts: Times, activity: Values) -> Walk:
    """Cut each bar into parts that open, close, peak, dip and trade just as it did.

    `starts` has a row for each bar, with its parts' times; `activity` is how busy each part usually is.
    """
    count, parts = starts.shape
    deviation = (whole.high - whole.low)[:, None] * np.sqrt(activity / activity.sum()) / 1.35
    steps = deviation * shock(f"{name} step", starts)
    path, peak, dip = _path(name, whole, starts[:, 0], steps, activity)
    opening, close = path[:, :-1], path[:, 1:]
    move, bars = close - opening, np.arange(count)
    high = np.maximum(opening, close) + wick(f"{name} high", starts, move, deviation)
    low = np.minimum(opening, close) - wick(f"{name} low", starts, move, deviation)
    high, low = np.minimum(high, whole.high[:, None]), np.maximum(low, whole.low[:, None])
    high[bars, peak], low[bars, dip] = whole.high, whole.low

    weight = (
        activity * np.exp(0.3 * shock(f"{name} volume", starts)) * (2 + np.abs(move) / (deviation + 1e-12))
    )
    so_far = np.cumsum(weight, axis=1)
    volume = np.diff(np.rint(so_far / so_far[:, parts - 1 :] * whole.volume[:, None]), prepend=0, axis=1)
    return Walk._make(column.ravel() for column in (starts, opening, high, low, close, volume))


def _path(
    name: str, whole: Walk, keys: Times, steps: Values, activity: Values
) -> tuple[Values, Times, Times]:
    """The steps, bent to run from the open past both extremes to the close; and the extremes' places."""
    count, parts = steps.shape
    margin = (whole.high - whole.low) * 0.2 / parts**0.5
    top = np.maximum(whole.high - margin, np.maximum(whole.open, whole.close))
    bottom = np.minimum(whole.low + margin, np.minimum(whole.open, whole.close))
    dips_first = uniform(f"{name} order", keys) < np.where(whole.close > whole.open, 0.9, 0.1)
    turns = np.where(dips_first, [bottom, top], [top, bottom])
    stops = np.column_stack([whole.open, *turns, whole.close])

    # Each of the three legs takes time in proportion to its length, give or take.
    pace = 0.3 + uniform(f"{name} pace", keys[:, None] * 3 + np.arange(3))
    legs = np.cumsum(np.abs(np.diff(stops)) * pace + 1e-12, axis=1)
    at = np.searchsorted(np.cumsum(activity) / activity.sum(), legs[:, :2] / legs[:, 2:])
    first = np.clip(at[:, 0], 1, parts - 2)
    second = np.clip(at[:, 1], first + 1, parts - 1)
    places = np.column_stack([np.zeros_like(first), first, second, np.full_like(first, parts)])
    places += np.arange(count)[:, None] * (parts + 1)

    path = np.column_stack([np.zeros(count), np.cumsum(steps, axis=1)]).ravel()
    path += np.interp(np.arange(len(path)), places.ravel(), (stops - path[places]).ravel())
    grid, floor, ceiling = path.reshape(count, -1), bottom[:, None], top[:, None]
    # Bouncing off an extreme looks like a market; sliding along it does not.
    bounced = ceiling - np.abs(ceiling - floor - np.abs(grid - floor))
    np.clip(bounced, floor, ceiling, out=grid)
    path[places] = stops
    return grid, np.where(dips_first, second, first) - 1, np.where(dips_first, first, second) - 1
