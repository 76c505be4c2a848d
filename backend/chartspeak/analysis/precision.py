"""Prices that the product chose, cut to the digits that a trader would write."""

import math

from chartspeak.core.prices import Point

_FEWEST_DIGITS = 4


def rounded(price: float, decimals: int) -> float:
    """To the symbol's decimals. Those suit today's price, so an old split-adjusted one may keep more."""
    if not price:
        return price
    return round(price, max(decimals, _FEWEST_DIGITS - 1 - math.floor(math.log10(abs(price)))))


def rounded_point(point: Point, decimals: int) -> Point:
    return Point(time=point.time, price=rounded(point.price, decimals))
