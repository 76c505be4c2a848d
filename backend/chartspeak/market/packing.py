"""Bars as the store keeps them: one line of JSON, then the six columns, compressed."""

import json
import zlib
from dataclasses import fields

import numpy as np

from chartspeak.market.bars import COLUMNS, Bars
from chartspeak.market.source import NoPrices

VERSION = 1


def pack(bars: Bars) -> bytes:
    about = {field.name: getattr(bars, field.name) for field in fields(bars) if field.name not in COLUMNS}
    about["slips"] = about.pop("unit_errors")  # the stored name
    # Steps between times repeat, and so compress to almost nothing.
    columns = [np.diff(bars.time, prepend=0), *(getattr(bars, name) for name in COLUMNS[1:])]
    table = np.array(columns, dtype="<f8")
    return json.dumps({"version": VERSION, **about}).encode() + b"\n" + zlib.compress(table.tobytes(), 1)


def unpack(data: bytes) -> Bars:
    line, _, compressed = data.partition(b"\n")
    about = json.loads(line)
    if about.pop("version") != VERSION:
        raise NoPrices("These prices were saved by a newer chartspeak. Upgrade it to read them.")
    steps, *values = np.frombuffer(zlib.decompress(compressed), dtype="<f8").reshape(len(COLUMNS), -1)
    about |= {"unit_errors": tuple(about.pop("slips")), "warnings": tuple(about["warnings"])}
    return Bars(
        time=np.cumsum(steps.astype(np.int64)), **dict(zip(COLUMNS[1:], values, strict=True)), **about
    )
