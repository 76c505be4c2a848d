"""A symbol's latest price."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from chartspeak.core.instrument import FeedName
from chartspeak.core.times import DAY_S
from chartspeak.core.validation import Frozen
from chartspeak.market.bars import Bars
from chartspeak.market.precision import decimals_in, without_float32_noise
from chartspeak.market.resample import session_days
from chartspeak.market.symbols import Listing

Status = Literal["live", "closed", "stale", "simulated", "file"]


class Quote(Frozen):
    symbol: str
    name: str
    price: float
    previous_close: float | None
    change_percent: float | None
    currency: str | None
    decimals: int
    """How many decimals this symbol's prices deserve."""
    as_of: int
    source: FeedName
    status: Status
    opens_at: int | None = None
    """When its market next opens. None while it is open, and for files."""


def quote_of(listing: Listing, held: Sequence[Bars], status: Status, opens_at: int | None) -> Quote:
    """The newest price in any of the bars, against the last close of an earlier trading day."""
    series = [_recent(bars) for bars in held]
    days = [session_days(bars) for bars in series]
    lengths = [bars.interval.seconds for bars in series]
    newest = max(range(len(series)), key=lambda i: (days[i][-1], lengths[i] == DAY_S, series[i].as_of))
    bars, today = series[newest], days[newest][-1]
    # Of two closes for one day, a daily bar's is the official one.
    earlier = [
        (day[day < today][-1], length == DAY_S, each.close[day < today][-1])
        for each, day, length in zip(series, days, lengths, strict=True)
        if length <= DAY_S and day[0] < today
    ]
    price, *before = without_float32_noise(np.array([bars.close[-1], *max(earlier, default=())[2:]])).tolist()
    previous_close = before[0] if before else None
    return Quote(
        symbol=listing.symbol,
        name=listing.name,
        price=price,
        previous_close=previous_close,
        change_percent=previous_close and (price - previous_close) / abs(previous_close) * 100,
        currency=bars.instrument.currency,
        decimals=decimals_in(bars),
        as_of=bars.as_of,
        source=bars.source,
        status=status,
        opens_at=opens_at,
    )


def _recent(bars: Bars) -> Bars:
    """Enough bars to hold the day before and show the tick size, without slips of units."""
    recent = bars[
        max(0, min(len(bars) - 60, int(np.searchsorted(bars.time, bars.time[-1] - 2 * DAY_S)) - 1)) :
    ]
    sound = ~np.isin(recent.time, bars.unit_errors)
    if sound.all() or not sound.any():
        return recent
    return recent[sound] if sound[-1] else replace(recent[sound], as_of=int(recent.time[sound][-1]))
