"""Yahoo's daily currency bars give the day's first price as its close, and so move a day late."""

from dataclasses import replace

import numpy as np

from chartspeak.market.bars import Bars

JUDGED_BARS = 21
"""The fault comes in long runs. One bar cannot show it, since a day may really end where it began."""
_FEWEST_BARS = 4


def with_true_closes(bars: Bars, last_price: float | None) -> Bars:
    """Where the closes stay by their own opens, and not by the next, the next open is the close.

    `last_price` is the feed's newest, if it is of the last bar's day.
    """
    if len(bars) <= _FEWEST_BARS:
        return bars
    closes, next_opens = bars.close[:-1], bars.open[1:]
    stuck = np.abs(closes - bars.open[:-1]) < np.abs(closes - next_opens)
    totals, rows = np.append(0, np.cumsum(stuck)), np.arange(len(stuck))
    width = min(JUDGED_BARS, len(stuck))
    first = np.clip(rows - width // 2, 0, len(stuck) - width)
    faulty = (totals[first + width] - totals[first]) / width > 0.7
    last = last_price if last_price and faulty[-1] else bars.close[-1]
    mended = np.append(np.where(faulty, next_opens, closes), last)
    # A weekend's gap is no part of Friday.
    return replace(bars, close=np.clip(mended, bars.low, bars.high))
