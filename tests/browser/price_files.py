"""Made-up price files, so that the chart's tests and bench know every bar."""

from datetime import date, timedelta

import numpy as np

LAST_DAY = np.datetime64("2026-06-30")


def weekdays(count):
    return np.busday_offset(LAST_DAY, np.arange(1 - count, 1))


def sessions(days, minutes):
    """The opening times, in UTC, of a New York summer's bars."""
    within_day = np.arange(13 * 60 + 30, 20 * 60, minutes).astype("timedelta64[m]")
    return (weekdays(days)[:, None] + within_day).ravel()


def price_file(times, last=200.0, decimals=2, seed=1):
    """A random walk that ends at `last`."""
    random = np.random.default_rng(seed)
    walk = np.cumsum(random.normal(0, 0.006, len(times) + 1))
    prices = last * np.exp(walk - walk[-1])
    opens, closes = prices[:-1], prices[1:]
    highs = np.maximum(opens, closes) * (1 + random.uniform(0.001, 0.006, len(times)))
    lows = np.minimum(opens, closes) * (1 - random.uniform(0.001, 0.006, len(times)))
    volumes = random.integers(1_000_000, 5_000_000, len(times))
    stamps = np.datetime_as_string(times, timezone="UTC")
    rows = (
        ",".join([stamp, *(f"{price:.{decimals}f}" for price in bar), str(volume)])
        for stamp, volume, *bar in zip(stamps, volumes, opens, highs, lows, closes, strict=True)
    )
    return "\n".join(["Date,Open,High,Low,Close,Volume", *rows])


def append_bar(file, opening, close):
    """The next Monday's bar, under the file's own headings."""
    lines = file.read_text().splitlines()
    day = date.fromisoformat(lines[-1][:10])
    bar = {
        "date": day + timedelta(7 - day.weekday()),
        "open": opening,
        "high": max(opening, close),
        "low": min(opening, close),
        "volume": 1_000_000,
    }
    row = ",".join(str(bar.get(heading.lower(), close)) for heading in lines[0].split(","))
    file.write_text("\n".join([*lines, row]))
