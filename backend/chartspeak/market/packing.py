"""Bars as the store keeps them: one line of JSON, then the six columns, compressed."""

import json
import zlib

import numpy as np

from chartspeak.core.errors import NoPrices
from chartspeak.core.interval import Interval
from chartspeak.market.bars import COLUMNS, Bars, Dividend, Split
from chartspeak.market.instruments import instrument_of

VERSION = 1


def pack(bars: Bars) -> bytes:
    about = {
        "version": VERSION,
        "symbol": bars.symbol,
        "interval": bars.interval,
        "source": bars.source,
        "as_of": bars.as_of,
        "timezone": bars.instrument.shown_in or bars.instrument.hours.timezone,
        "currency": bars.instrument.currency,
        "slips": bars.unit_errors,
        "warnings": bars.warnings,
        "dividends": bars.dividends,
        "splits": bars.splits,
    }
    # Steps between times repeat, and so compress to almost nothing.
    columns = [np.diff(bars.time, prepend=0), *(getattr(bars, name) for name in COLUMNS[1:])]
    return json.dumps(about).encode() + b"\n" + zlib.compress(np.array(columns, dtype="<f8").tobytes(), 1)


def unpack(data: bytes) -> Bars:
    line, _, compressed = data.partition(b"\n")
    about = json.loads(line)
    if about.pop("version") != VERSION:
        raise NoPrices("These prices were saved by a newer chartspeak. Upgrade it to read them.")
    steps, *values = np.frombuffer(zlib.decompress(compressed), dtype="<f8").reshape(len(COLUMNS), -1)
    paid = about.get("dividends")
    return Bars(
        instrument=instrument_of(about["symbol"], about["source"], about["timezone"], about["currency"]),
        interval=Interval(about["interval"]),
        time=np.cumsum(steps.astype(np.int64)),
        **dict(zip(COLUMNS[1:], values, strict=True)),
        as_of=about["as_of"],
        unit_errors=tuple(about["slips"]),
        warnings=tuple(about["warnings"]),
        dividends=None if paid is None else tuple(Dividend(*each) for each in paid),
        splits=tuple(Split(*each) for each in about.get("splits", ())),
    )
