"""A warm scan over HTTP of symbols with ten years of daily bars, against a bare TA-Lib loop over arrays.

The bars are seeded random walks. Memory is the server's peak, less that of one which has scanned 500.
"""

import asyncio
import json
import re
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import talib

from bench.wire import Connection, timed_ms
from tests.analysis.shapes import csv, walk
from tests.harness import Server

BARS, ROUNDS, DISTINCT = 2_520, 15, 500
CONDITION = "close > sma(200) and sma(50) > sma(200) and rsi(14) < 40"
MOST_RATIO, MOST_GROWTH, MOST_MB, MOST_WAIT = 3, 12, 500, 0.25


def bare_loop(universe):
    started, hits = time.perf_counter(), 0
    for bars in universe:
        fast, slow = talib.SMA(bars.close, 50)[-1], talib.SMA(bars.close, 200)[-1]
        rsi = talib.RSI(bars.close, 14)[-1]
        hits += bool(bars.close[-1] > slow and fast > slow and rsi < 40)
    return (time.perf_counter() - started) * 1e3, hits


def peak_mb(server):
    return int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{server.process.pid}/status").read_text())[1]) / 1024


async def measure(folder, universe, files, count):
    (folder / "prices").mkdir(parents=True)
    for number in range(count):
        (folder / "prices" / f"S{number}.csv").write_bytes(files[number % DISTINCT])
    with Server(folder, "--data", folder / "prices") as server:
        async with Connection(server.port) as wire, Connection(server.port) as other:

            def scan():
                return wire.post(
                    "/api/sessions/main/tools/screen_watchlist", {"condition": CONDITION, "list": "all"}
                )

            def turn():
                return timed_ms(
                    other.post("/api/agent/voice-query", {"query": "log scale", "session_id": "other"})
                )

            started = time.perf_counter()
            matches = json.loads(await scan())["result"]["matches"]
            print(
                f"{count:,} symbols: the first scan, which reads the files, "
                f"took {time.perf_counter() - started:.1f} s."
            )
            assert len(matches) == bare_loop(universe)[1] * count // DISTINCT > 0
            pairs = [(await timed_ms(scan()), bare_loop(universe)[0]) for _ in range(ROUNDS)]
            await turn()
            scanning, waits = asyncio.ensure_future(scan()), []
            while not scanning.done():
                waits.append(await turn())
        memory = peak_mb(server)
    ours, bare = map(median, zip(*pairs, strict=True))
    return ours, bare, memory, max(waits)


async def main(folder):
    universe = [walk(seed, BARS) for seed in range(DISTINCT)]
    files = list(map(csv, universe))
    small, bare, small_mb, _ = await measure(folder / "small", universe, files, 500)
    large, bare_later, large_mb, wait = await measure(folder / "large", universe, files, 5_000)
    growth = large / bare_later / (small / bare)
    print(
        f"500 symbols: {small:.0f} ms, "
        f"{small / bare:.1f} times the loop's {bare:.0f} ms (at most {MOST_RATIO})."
    )
    print(
        f"5,000: {large:.0f} ms, {growth:.1f} times 500 (at most {MOST_GROWTH}), "
        f"in {large_mb - small_mb:.0f} MB more (under {MOST_MB})."
    )
    print(
        f"Meanwhile another session's slowest turn took {wait:.0f} ms, "
        f"{wait / large:.2f} of the scan (at most {MOST_WAIT})."
    )
    return (
        small / bare > MOST_RATIO
        or growth > MOST_GROWTH
        or large_mb - small_mb >= MOST_MB
        or wait / large > MOST_WAIT
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        sys.exit(asyncio.run(main(Path(temporary))))
