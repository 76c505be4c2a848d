"""A clock that tests move, and small price tables."""

import asyncio
from contextlib import suppress
from datetime import datetime
from zoneinfo import ZoneInfo

import numpy as np

from chartspeak.market.bars import COLUMNS
from chartspeak.market.clean import clean
from chartspeak.market.instruments import instrument_of

NEW_YORK = "America/New_York"


def at(text, timezone=NEW_YORK):
    return int(datetime.fromisoformat(text).replace(tzinfo=ZoneInfo(timezone)).timestamp())


def day(text):
    """A daily bar's time."""
    return at(text, "UTC")


def clock_times(bars, form="%H:%M"):
    return [
        datetime.fromtimestamp(time, ZoneInfo(bars.timezone)).strftime(form) for time in bars.time.tolist()
    ]


class Clock:
    def __init__(self, now):
        self.now = now

    def __call__(self):
        return self.now


def rows(start, step_s, closes):
    """Each opens a point below its close, with half a point of wick and a volume of 100."""
    return [(start + n * step_s, c - 1, c + 0.5, c - 1.5, c, 100) for n, c in enumerate(closes)]


def bars_of(table, interval, symbol="AAPL", timezone=NEW_YORK):
    return clean(
        instrument_of(symbol, "files", timezone), interval, *np.array(table, dtype=float).reshape(-1, 6).T
    )


def table_of(bars):
    return list(zip(*(getattr(bars, name).tolist() for name in COLUMNS), strict=True))


def csv(table, timezone=None):
    """Daily rows, or with a zone, rows timed with its UTC offset."""

    def stamp(time):
        moment = datetime.fromtimestamp(time, ZoneInfo(timezone or "UTC"))
        return moment.isoformat() if timezone else moment.date().isoformat()

    lines = [",".join([stamp(time), *map(str, rest)]) for time, *rest in table]
    return "\n".join(["Date,Open,High,Low,Close,Volume", *lines, ""]).encode()


async def until(condition):
    """Wait for a function, sync or async, to give something true."""
    async with asyncio.timeout(20):
        while not (await result if asyncio.iscoroutine(result := condition()) else result):  # noqa: ASYNC110
            await asyncio.sleep(0.005)


async def watching(market, symbol):
    """A task that ends at the symbol's next change."""
    task = asyncio.ensure_future(asyncio.wait_for(anext(market.changes.of(symbol)), 20))
    await asyncio.sleep(0.01)
    return task


async def charted(app, symbol, interval="1m"):
    return table_of(await app.services.market.live.bars(symbol, interval))


async def shows(app, symbol, table, interval="1m"):
    """Wait until the chart's last bars are these."""

    async def reached():
        return (await charted(app, symbol, interval))[-len(table) :] == table

    with suppress(TimeoutError):
        await until(reached)
    assert (await charted(app, symbol, interval))[-len(table) :] == table


async def firing_counts(app):
    alerts = (await app.call("list_alerts"))["result"]["alerts"]
    return [alert["fired"]["count"] if alert["fired"] else 0 for alert in alerts]


async def have_fired(app, counts):
    async def reached():
        return await firing_counts(app) == counts

    with suppress(TimeoutError):
        await until(reached)
    assert await firing_counts(app) == counts
