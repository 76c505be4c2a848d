"""Bars with a known shape, for tests of what is read from them."""

from dataclasses import replace
from datetime import UTC, datetime

import numpy as np

from chartspeak.market.clean import clean
from chartspeak.market.instruments import instrument_of


def stamp(day):
    return int(datetime.fromisoformat(day).replace(tzinfo=UTC).timestamp())


def weekdays(count, last="2024-07-12"):
    days = np.busday_offset(last, np.arange(1 - count, 1))
    return days.astype("datetime64[s]").astype(np.int64)


def path(*turns, leg=10, spread=0.5, last="2024-07-12"):
    """Closes that run straight from each price to the next in `leg` bars, with `spread` to each side."""
    close = np.interp(np.arange((len(turns) - 1) * leg + 1), np.arange(len(turns)) * leg, turns)
    volume = np.full(len(close), 1_000)
    return clean(
        instrument_of("TEST", "files"),
        "1d",
        weekdays(len(close), last),
        close,
        close + spread,
        close - spread,
        close,
        volume,
    )


def walk(seed, count=250):
    """A random walk in cents, so that prices repeat as real ones do."""
    random = np.random.default_rng(seed)
    close = 100 * np.exp(np.cumsum(random.standard_t(4, count)) * 0.01)
    opens = np.append(100, close[:-1]) * np.exp(random.normal(0, 0.003, count))
    high = np.maximum(opens, close) * (1 + random.exponential(0.004, count))
    low = np.minimum(opens, close) * (1 - random.exponential(0.004, count))
    prices = (column.round(2) for column in (opens, high, low, close))
    return clean(
        instrument_of("TEST", "files"), "1d", weekdays(count), *prices, random.integers(900, 1_100, count)
    )


def scaled(bars, factor):
    return replace(bars, **{name: getattr(bars, name) * factor for name in ("open", "high", "low", "close")})


def unreadable():
    """Series from which no swing should be read, by the reason that a reply gives."""
    lively = walk(1)
    scattered = lively.time[0] + np.cumsum(np.random.default_rng(0).choice([1, 4, 9, 30], 250)) * 86_400
    in_bursts = lively.time + np.arange(250) // 10 * 70 * 86_400
    return [
        ("hardly moved", path(100, 100, leg=200, spread=0)),
        ("only 12", lively[:12]),
        ("only 1", lively[:1]),
        ("missing", replace(lively, time=scattered)),
        ("missing", replace(lively, time=in_bursts)),
    ]


def csv(bars):
    rows = zip(
        bars.time.astype("datetime64[s]").astype("datetime64[D]"),
        bars.open,
        bars.high,
        bars.low,
        bars.close,
        bars.volume,
        strict=True,
    )
    return "\n".join(["Date,Open,High,Low,Close,Volume", *(",".join(map(str, row)) for row in rows)]).encode()
