"""What a remote feed is asked for: the newest bars alone where that will do, and otherwise all."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from chartspeak.core.interval import Interval
from chartspeak.core.times import DAY_S
from chartspeak.market.bars import COLUMNS, Bars, joined
from chartspeak.market.clean import clean
from chartspeak.market.feeds.base import History, RemoteFeed
from chartspeak.market.sources.saved import Fetched

OVERLAP = 3


async def fetch(
    feed: RemoteFeed, interval: Interval, batch: Mapping[str, Fetched | None], now: float
) -> dict[str, Fetched]:
    """Given what is held of each symbol. One that the feed has nothing for is left out."""
    starts = {symbol: start for symbol in batch if (start := newest_start(feed, batch[symbol], now))}
    newest = await feed.histories(list(starts), interval, min(starts.values())) if starts else {}
    found: dict[str, History] = {}
    for symbol, history in newest.items():
        if (before := batch[symbol]) and (bars := _appended(feed, before.bars, history.bars)):
            if before.at // DAY_S != now // DAY_S and (earliest := _earliest(feed, interval, now)):
                bars = bars[bars.time >= earliest]
            found[symbol] = history._replace(bars=bars)
    rest = [symbol for symbol in batch if symbol not in found and (symbol in newest or symbol not in starts)]
    for first in range(0, len(rest), size := feed.batch_size(interval, whole=True)):
        found |= await feed.histories(rest[first : first + size], interval, _earliest(feed, interval, now))
    return {symbol: _fetched(history, now) for symbol, history in found.items()}


def newest_start(feed: RemoteFeed, before: Fetched | None, now: float) -> int | None:
    """From when the newest bars are asked for. None if all are needed."""
    if before is None or len(before.bars) <= OVERLAP:
        return None
    start = int(before.bars.time[_settled_row(feed, before.bars)])
    earliest = _earliest(feed, before.bars.interval, now)
    if feed.revised_s:
        return start if start >= (earliest or 0) else None
    return max(start - DAY_S, earliest or 0) if not earliest or before.at // DAY_S == now // DAY_S else None


def are_near(start: int | None, other: int | None, interval: Interval) -> bool:
    """Whether one request can serve both without fetching much that is not needed."""
    if start is None or other is None:
        return start == other
    return abs(start - other) <= (DAY_S if interval.intraday else 10 * DAY_S)


def _earliest(feed: RemoteFeed, interval: Interval, now: float) -> int | None:
    days = feed.look_back_days[interval]
    return days and int(now) - days * DAY_S + 3_600


def _settled_row(feed: RemoteFeed, bars: Bars) -> int:
    """The row of a bar that should no longer change."""
    settled = int(bars.time.searchsorted(bars.as_of - (feed.revised_s or 0), "right")) - 1
    return max(0, min(len(bars) - OVERLAP, settled))


def _fetched(history: History, now: float) -> Fetched:
    bars, session = history
    # Round-the-clock sessions end at 23:59.
    shut = session is not None and not session[0] - 120 <= now <= session[1] + 120
    return Fetched(bars, now, holiday=shut and bars.instrument.hours.is_open(now))


def _appended(feed: RemoteFeed, old: Bars, new: Bars) -> Bars | None:
    """None if a closed bar that both should hold has changed, as after a split."""
    settled = _settled_row(feed, old)
    new = new[new.time >= old.time[settled]]
    if (
        not new
        or (old.dividends is None) != (new.dividends is None)
        or not set(new.splits) <= set(old.splits)
        or new.time[0] != old.time[settled]
        or not np.isclose(new.close[0], old.close[settled], 0.002, 0)
    ):
        return None
    both = joined(old, new)
    columns = (getattr(both, name) for name in COLUMNS)
    bars = clean(new.instrument, old.interval, *columns)
    by_time = {each.time: each for each in (*(old.dividends or ()), *(new.dividends or ()))}
    paid = None if new.dividends is None else tuple(sorted(by_time.values()))
    return replace(bars, as_of=new.as_of, whole_until=new.whole_until, dividends=paid, splits=old.splits)
