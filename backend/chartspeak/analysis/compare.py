"""Other symbols beside a chart's own, and the bar from which all are counted."""

from collections.abc import Sequence

import numpy as np

from chartspeak.core.errors import Refused
from chartspeak.market.bars import Values
from chartspeak.market.view import MarketView


def base_row(shown: slice, others: Sequence[Values] = ()) -> int:
    """The bar from whose close changes are counted.

    That is the one before those shown, so that YTD counts from last year's close; or, if a comparison
    starts later, its first.
    """
    base = max(shown.start - 1, 0)
    starts = [np.flatnonzero(np.isfinite(close[base : shown.stop])) for close in others]
    return int(base + max((rows[0] for rows in starts if len(rows)), default=0))


def refuse_mixing(market: MarketView, one: str, other: str) -> None:
    if market.is_simulated(one) != market.is_simulated(other):
        raise Refused(
            f"One of {one} and {other} has simulated prices and the other real ones, so they cannot be "
            "compared. Import a file for both."
        )
