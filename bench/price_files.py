"""Ten times a price file's rows must cost about ten times the time, up to 500,000 rows.

The baseline is the standard library's `csv` splitting the same bytes, with no reading of dates or numbers.
"""

import csv
import io
import sys
import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from functools import partial

import numpy as np

from chartspeak.core.errors import Refused
from chartspeak.market.pricefile import MAX_BYTES, read_price_file

SIZES = (5_000, 50_000, 500_000)
MOST_GROWTH = 13
ROUNDS = 3

EUROPEAN = str.maketrans(".,", ",.")
SHAPES: dict[str, tuple[str, Callable[[datetime, list[float]], str]]] = {
    "ISO times": (
        "Datetime,Open,High,Low,Close,Volume",
        lambda at, bar: f"{at.isoformat()},{','.join(f'{price:.2f}' for price in bar)},1200",
    ),
    "epoch, no headings": (
        "",
        lambda at, bar: f"{at.timestamp() * 1000:.0f},{','.join(f'{price:.3f}' for price in bar)},1200",
    ),
    "day first, 1.234,50": (
        "Datum;Eröffnung;Hoch;Tief;Schluss;Volumen",
        lambda at, bar: (
            f"{at:%d.%m.%Y %H:%M};{';'.join(f'{price:,.2f}' for price in bar).translate(EUROPEAN)};1,2K"
        ),
    ),
}


def price_file(shape: str, rows: int) -> bytes:
    header, line = SHAPES[shape]
    walk = 2_000 * np.exp(np.random.default_rng(0).normal(0, 0.0005, rows + 1).cumsum())
    opens, closes = walk[:-1], walk[1:]
    bars = np.column_stack([opens, np.maximum(opens, closes) + 1, np.minimum(opens, closes) - 1, closes])
    start = datetime(2020, 1, 13, tzinfo=UTC)
    lines = (line(start + timedelta(minutes=5 * row), bar) for row, bar in enumerate(bars.tolist()))
    return "\n".join([header, *lines]).encode()


def cpu_s(job: Callable[[], object]) -> float:
    started = time.process_time()
    job()
    return time.process_time() - started


def split(data: bytes) -> int:
    return sum(map(len, csv.reader(io.StringIO(data.decode().replace(";", ",")))))


def read(data: bytes, rows: int) -> None:
    if (found := read_price_file(data, "TEST", timezone="UTC").rows) != rows:
        sys.exit(f"Read {found:,} bars from a file of {rows:,}.")


def refuse(data: bytes) -> None:
    try:
        read_price_file(data, "TEST")
    except Refused:
        return
    sys.exit("A file past the limit was read.")


def main() -> None:
    print(f"{'shape':<22}{'rows':>9}{'seconds':>9}{'x csv':>7}{'growth':>8}")
    missed = False
    for shape in SHAPES:
        files = {rows: price_file(shape, rows) for rows in SIZES}
        rounds = [
            [(cpu_s(partial(read, data, rows)), cpu_s(partial(split, data))) for rows, data in files.items()]
            for _ in range(ROUNDS)
        ]
        before = None
        for rows, (seconds, baseline) in zip(SIZES, np.min(rounds, axis=0), strict=True):
            growth = f"{seconds / before:.1f}" if before else ""
            missed |= bool(before and seconds / before > MOST_GROWTH)
            print(f"{shape:<22}{rows:>9,}{seconds:>9.3f}{seconds / baseline:>7.1f}{growth:>8}")
            before = seconds
    print(
        f"A file past the limit is refused in {cpu_s(partial(refuse, bytes(MAX_BYTES + 1))) * 1000:.2f} ms."
    )
    if missed:
        sys.exit(f"Ten times the rows took over {MOST_GROWTH} times as long.")


if __name__ == "__main__":
    main()
