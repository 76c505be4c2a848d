"""Synthetic 5-minute bars for whole New York sessions, and the daily bars that they add up to."""

import numpy as np
import pandas as pd

from chartspeak.market.instruments import instrument_of
from tests.market.stage import NEW_YORK


def five_minutes(seed, first="2024-01-02", last="2024-07-12"):
    hours = instrument_of("AAPL", "files").hours
    days = np.arange(np.datetime64(first), np.datetime64(last) + 1).astype(np.int64)
    starts = [
        np.arange(hours.midnight(day) + hours.open_s, hours.closes_at(day), 300)
        for day in days[hours.trades_on(days)].tolist()
    ]
    index, chance = pd.to_datetime(np.concatenate(starts), unit="s", utc=True), np.random.default_rng(seed)
    close = 100 * np.exp(np.cumsum(chance.normal(0, 0.002, len(index))))
    opens, wicks = np.append(100, close[:-1]), chance.exponential(0.05, (2, len(index)))
    columns = {
        "Open": opens,
        "High": np.maximum(opens, close) + wicks[0],
        "Low": np.minimum(opens, close) - wicks[1],
        "Close": close,
        "Volume": chance.integers(100, 900, len(index)),
    }
    return pd.DataFrame(columns, index.tz_convert(NEW_YORK).rename("Date")).round(2)


def merged(frame, groups):
    return frame.groupby(groups).agg(
        {"Open": "first", "High": "max", "Low": "min", "Close": "last", "Volume": "sum"}
    )


def daily(frame):
    return merged(frame, frame.index.date).rename_axis("Date")
