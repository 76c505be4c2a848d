"""A stock's daily file, which a test restates, and a checker that runs when it is told to."""

import numpy as np

from chartspeak.alerts.checker import Checker
from chartspeak.alerts.ledger import Ledger
from chartspeak.market.instruments import instrument_of
from tests.market.stage import csv, day

HOURS = instrument_of("NVDA", "files").hours
DAYS = [each * 86_400 for each in HOURS.trading_days(2024, 2024).tolist()]
SPLIT_DAY = DAYS.index(day("2024-06-10"))


def history(count=SPLIT_DAY, last=1_200.0):
    """Closes that wander up to `last`, each with a range of 2%."""
    steps = np.random.default_rng(1).normal(0.002, 0.01, count)
    closes = last * np.exp(np.cumsum(steps) - steps.sum())
    return [bar(time, close) for time, close in zip(DAYS, closes.tolist(), strict=False)]


def bar(time, close, volume=1_000):
    return time, *(round(close * each, 2) for each in (1, 1.01, 0.99, 1)), volume


def restated(table, ratio):
    return [(time, *(round(p / ratio, 2) for p in prices), volume * ratio) for time, *prices, volume in table]


def then(table, *closes):
    return [*table, *(bar(DAYS[len(table) + n], close) for n, close in enumerate(closes))]


def write(folder, table, symbol="NVDA"):
    (folder / f"{symbol}.csv").write_bytes(csv(table))


async def checked(app, session="main", now=None):
    """The alerts after two checks, since one that follows a split fires nothing."""
    services = app.services
    checker = Checker(services.sessions, services.market.live, Ledger(services.store), to_webhook=False)
    for _ in range(2):
        await checker.check(now)
        checker._groups.clear()
    return (await app.call("list_alerts", session))["result"]["alerts"]


async def statuses(app, session="main", now=None):
    return [row["status"] for row in await checked(app, session, now)]


def prices_in(chart):
    return [
        [point["price"] for point in each["points"]] if "points" in each else each["price"]
        for each in chart["drawings"]
    ]
