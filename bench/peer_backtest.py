"""Runs rules in backtesting.py, for `bench.history`.

It runs in an environment of its own, since that library is AGPL.

It reads [{file, rule}] on standard input, and prints each one's trades and time.
"""

import json
import sys
import time
import warnings

import pandas as pd
import talib
from backtesting import Backtest, Strategy

warnings.simplefilter("ignore")


def crossed(a, b):
    return (a > b) & (a.shift() <= b.shift())


SIGNALS = {
    "golden_cross": lambda f: crossed(talib.SMA(f.Close, 50), talib.SMA(f.Close, 200)),
    "death_cross": lambda f: crossed(talib.SMA(f.Close, 200), talib.SMA(f.Close, 50)),
    "rsi(14) < 30": lambda f: talib.RSI(f.Close, 14) < 30,
    "rsi(14) > 60": lambda f: talib.RSI(f.Close, 14) > 60,
    "rsi(14) > 75": lambda f: talib.RSI(f.Close, 14) > 75,
    "breakout": lambda f: f.Close > f.High.rolling(20).max().shift(),
    "breakdown": lambda f: f.Close < f.Low.rolling(20).min().shift(),
}


def run(frame, rule):
    entries, exits = (
        SIGNALS[rule[key]](frame).to_numpy() if key in rule else None for key in ("entry", "exit")
    )
    way, opens = -1 if rule.get("side") == "short" else 1, frame.Open.to_numpy()

    class Rule(Strategy):
        def init(self):
            pass

        def next(self):
            row = len(self.data) - 1
            if self.position:
                if exits is not None and exits[row]:
                    self.position.close()
            elif entries[row] and row + 1 < len(opens):
                (self.buy if way == 1 else self.sell)(size=1)
                # Stops are per cent from the fill, which it can only be told in advance.
                stop, target = rule.get("stop_percent"), rule.get("target_percent")
                self.orders[-1]._replace(
                    sl_price=stop and opens[row + 1] * (1 - way * stop / 100),
                    tp_price=target and opens[row + 1] * (1 + way * target / 100),
                )

    trades = Backtest(frame, Rule, cash=1e9, finalize_trades=True).run()._trades
    return [
        [int(t.EntryTime.timestamp()), t.EntryPrice, int(t.ExitTime.timestamp()), t.ExitPrice]
        for t in trades.itertuples()
    ]


answers = []
for job in json.load(sys.stdin):
    frame = pd.read_csv(job["file"], index_col=0, parse_dates=True).astype(float)
    started = time.perf_counter()
    answers.append({"trades": run(frame, job["rule"]), "ms": (time.perf_counter() - started) * 1e3})
print(json.dumps(answers))
