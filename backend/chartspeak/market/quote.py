"""A symbol's latest price."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from typing import Literal, NamedTuple

import numpy as np

from chartspeak.core.instrument import FeedName
from chartspeak.core.times import DAY_S, date_of
from chartspeak.core.validation import Frozen
from chartspeak.market.bars import Bars
from chartspeak.market.precision import decimals_in, without_float32_noise
from chartspeak.market.resample import regular_session, session_days
from chartspeak.market.symbols import Listing

Status = Literal["live", "closed", "stale", "simulated", "file"]
DELAYED_S = 300
LONGEST_DELAY_S = 1_800
"""Yahoo delays no exchange by more."""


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
    delayed: bool = False
    """Its market has traded for some minutes since this price, and the feed has yet to tell of that."""
    dated: date | None = None
    """The day of the price and its change, where the feed has none for the latest session."""
    one_exchange: bool = False
    """The price is IEX's, as on Alpaca's free plan. The whole market's come 15 minutes late."""


class QuoteStatus(NamedTuple):
    status: Status
    opens_at: int | None = None
    delayed: bool = False
    behind: bool = False
    """A session has begun that the bars have nothing of."""


def quote_status(bars: Bars, now: int, *, is_open: bool) -> QuoteStatus:
    """Of a feed's daily bars."""
    if bars.source == "files":
        return QuoteStatus("file")
    hours = bars.instrument.hours
    opens_at = None if is_open else hours.next_open(now)
    if bars.instrument.simulated:
        return QuoteStatus("simulated", opens_at)
    day = hours.last_day_begun(now)
    behind, bell = int(bars.time[-1]) // DAY_S < day, hours.closes_at(day)
    if bars.stale:
        return QuoteStatus("stale", opens_at, behind=behind)
    if is_open:
        is_timed = bars.as_of != bars.time[-1]  # Where the feed gives no time, the bar's own stands in.
        return QuoteStatus(
            "live", delayed=bool(behind or (is_timed and now - bars.as_of > DELAYED_S)), behind=behind
        )
    if not behind and bell <= now < bell + LONGEST_DELAY_S and bars.as_of < bell - DELAYED_S:
        return QuoteStatus("live", delayed=True)
    return QuoteStatus("closed", opens_at, behind=behind)


def quote_of(listing: Listing, held: Sequence[Bars], state: QuoteStatus) -> Quote:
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
    previous = before[0] if before else None
    return Quote(
        symbol=listing.symbol,
        name=listing.name,
        price=price,
        previous_close=previous,
        change_percent=(price - previous) / previous * 100 if previous and previous > 0 else None,
        currency=bars.instrument.currency,
        decimals=decimals_in(bars),
        as_of=bars.as_of,
        source=bars.source,
        status=state.status,
        opens_at=state.opens_at,
        delayed=state.delayed,
        one_exchange=bars.whole_until is not None and bars.as_of >= bars.whole_until,
        dated=date_of(int(today)) if state.behind else None,
    )


def _recent(bars: Bars) -> Bars:
    """Enough bars to hold the day before and show the tick size, without unit errors."""
    week_ago = int(np.searchsorted(bars.time, bars.time[-1] - 7 * DAY_S)) - 1
    recent = regular_session(bars[max(0, min(len(bars) - 60, week_ago)) :])
    sound = ~np.isin(recent.time, bars.unit_errors)
    if sound.all() or not sound.any():
        return recent
    return recent[sound] if sound[-1] else replace(recent[sound], as_of=int(recent.time[sound][-1]))
