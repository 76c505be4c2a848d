"""A backtest against backtesting.py, and a study of 500 symbols against their scan. Ours are over HTTP.

With CHARTSPEAK_SHARED set, it also compares the trades of five rules on three symbols' real bars.
"""

import asyncio
import json
import math
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from statistics import median

from bench.scan import BARS, CONDITION
from bench.wire import Connection, timed_ms
from tests.analysis.shapes import csv, walk
from tests.harness import Server

ROUNDS, MOST_SHARE, MOST_SCANS = 9, 0.2, 3
SYMBOLS = ("AAPL", "AMD", "^GSPC")
RULES = (
    {"entry": "golden_cross", "exit": "death_cross"},
    {"entry": "rsi(14) < 30", "exit": "rsi(14) > 60"},
    {"entry": "breakout", "exit": "breakdown", "stop_percent": 7},
    {"entry": "breakout", "stop_percent": 5, "target_percent": 10},
    {"entry": "rsi(14) > 75", "side": "short", "stop_percent": 6, "target_percent": 8},
)


def install_peer(folder):
    uv = Path(sys.executable).with_name("uv")
    subprocess.run([uv, "venv", "--quiet", "--python", sys.executable, folder], check=True)
    subprocess.run(
        [uv, "pip", "install", "--quiet", "--python", folder, "backtesting==0.6.6", "ta-lib"], check=True
    )

    def peer(jobs):
        command = [folder / "bin/python", Path(__file__).with_name("peer_backtest.py")]
        return json.loads(
            subprocess.run(
                command, input=json.dumps(jobs), stdout=subprocess.PIPE, text=True, check=True
            ).stdout
        )

    return peer


def difference(ours, theirs):
    """Which of the stated differences this is, if any."""
    if theirs is None or theirs[0] != ours["entry_time"] or not math.isclose(theirs[1], ours["entry_price"]):
        return "unexplained"
    if theirs[2] == ours["exit_time"] and math.isclose(theirs[3], ours["exit_price"]):
        return "equal"
    if ours["reason"] == "open":
        return "still open, which we close at the last close"
    if ours["reason"] == "target" and theirs[2] == ours["exit_time"]:
        return "opened beyond the target and then reached the stop"
    return "unexplained"


def compare_trades(home, peer, market):
    jobs = [
        {"file": str(market / f"{symbol}.csv"), "rule": rule, "symbol": symbol}
        for symbol in SYMBOLS
        for rule in RULES
    ]
    tally = Counter()
    with Server(home, "--data", market) as server:
        for job, theirs in zip(jobs, peer(jobs), strict=True):
            ours = server.call("backtest", symbol=job["symbol"], **job["rule"])["result"]["trades"]
            by_entry = {trade[0]: trade for trade in theirs["trades"]}
            tally.update(difference(trade, by_entry.pop(trade["entry_time"], None)) for trade in ours)
            tally["unexplained"] += len(by_entry)
    print(
        f"Of {tally.total():,} trades: "
        f"{', '.join(f'{count:,} {kind}' for kind, count in tally.most_common())}."
    )
    return bool(tally["unexplained"])


async def time_calls(port):
    async with Connection(port) as wire:

        async def call(tool, **arguments):
            return await timed_ms(wire.post(f"/api/sessions/main/tools/{tool}", arguments))

        rounds = [
            (
                await call("backtest", symbol="LONG", **RULES[0]),
                await call("screen_watchlist", condition=CONDITION, list="all"),
                await call("study_event", formula=CONDITION, list="all"),
            )
            for _ in range(ROUNDS + 1)
        ]
    return map(median, zip(*rounds[1:], strict=True))


def main(folder):
    peer, prices = install_peer(folder / "peer"), folder / "prices"
    prices.mkdir()
    for seed in range(499):
        (prices / f"S{seed}.csv").write_bytes(csv(walk(seed, BARS)))
    (prices / "LONG.csv").write_bytes(csv(walk(500, 25 * 252)))
    with Server(folder / "home", "--data", prices) as server:
        ours, scan, study = asyncio.run(time_calls(server.port))
    theirs = median(
        each["ms"] for each in peer([{"file": str(prices / "LONG.csv"), "rule": RULES[0]}] * ROUNDS)
    )
    print(
        f"A backtest of 25 years: {ours:.1f} ms, "
        f"{ours / theirs:.2f} of backtesting.py's {theirs:.0f} ms (at most {MOST_SHARE})."
    )
    print(
        f"A study of 500 symbols: {study:.0f} ms, "
        f"{study / scan:.1f} times their scan's {scan:.0f} ms (at most {MOST_SCANS})."
    )
    shared = os.environ.get("CHARTSPEAK_SHARED")
    differs = shared and compare_trades(folder / "real", peer, Path(shared).resolve() / "market")
    return bool(differs) or ours / theirs > MOST_SHARE or study / scan > MOST_SCANS


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        sys.exit(main(Path(temporary)))
