"""What a large session costs: a turn in it, against one in a fresh session, and a server that sits idle.

The session has a drawing on each of 1,000 symbols, and 500 alerts. A second session makes it 1,000 alerts.
It also measures what waiting for the disk adds to a write on SQLite.
"""

import itertools
import os
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import psutil
import uvloop

from bench.turn import latency_ms
from bench.wire import timed_ms
from chartspeak.store.base import Change
from chartspeak.store.sqlite import open_sqlite
from tests.analysis.shapes import csv, walk
from tests.harness import Redis, Server

SYMBOLS = [f"S{number}" for number in range(1_000)]
ALERTS, BATCHES, IDLE_S = 500, 60, 20
MOST_RATIO, MOST_IDLE_PERCENT = 1.3, 2


def fill(server):
    for number, symbol in enumerate(SYMBOLS):
        server.call("load_chart", "large", symbol=symbol)
        server.call("mark_price_level", "large", price=100)
        server.call("create_alert", "large" if number < ALERTS else "other", symbol=symbol, price=9_000)


async def turns_ms(server):
    fresh, large = (f"s{number}" for number in itertools.count()), itertools.repeat("large")
    pairs = [[await latency_ms(server, sessions) for sessions in (large, fresh)] for _ in range(BATCHES)]
    return map(median, zip(*pairs, strict=True))


def idle_percent(server):
    time.sleep(5)
    return psutil.Process(server.process.pid).cpu_percent(IDLE_S)


async def writes_ms(folder):
    async with open_sqlite(folder / "writes.db") as store:
        taken = {True: [], False: []}
        for durable in [*taken] * 20:
            for _ in range(20):
                write = store.write(Change("r", {"a": os.urandom(1_000)}), durable=durable)
                taken[durable].append(await timed_ms(write))
    return map(median, taken.values())


def main(folder):
    (prices := folder / "prices").mkdir()
    for symbol in ("AAPL", "TSLA", *SYMBOLS):
        (prices / f"{symbol}.csv").write_bytes(csv(walk(1)))
    missed = False
    with Redis(folder) as redis:
        for name, environment in (("Redis", {"REDIS_URL": redis.url}), ("SQLite", {})):
            with Server(folder, "--data", prices, **environment) as server:
                fill(server)
                (large, fresh), idle = uvloop.run(turns_ms(server)), idle_percent(server)
            print(
                f"{name}: a turn takes {large:.2f} ms, and {fresh:.2f} in a fresh session: "
                f"{large / fresh:.2f} times (at most {MOST_RATIO})."
            )
            print(
                f"{name}: with {len(SYMBOLS):,} alerts, "
                f"idle at {idle:.1f}% of a core (under {MOST_IDLE_PERCENT})."
            )
            missed |= large / fresh > MOST_RATIO or idle >= MOST_IDLE_PERCENT
    full, normal = uvloop.run(writes_ms(folder))
    print(f"A write on SQLite takes {full:.2f} ms, and {normal:.2f} without waiting for the disk.")
    return missed


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(Path(scratch)))
