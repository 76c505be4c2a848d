import asyncio
from contextlib import AsyncExitStack
from functools import partial

import pytest

from chartspeak import services
from chartspeak.alerts import checker
from chartspeak.market import changes
from chartspeak.market.feeds import requests, sockets
from chartspeak.market.market import open_market
from chartspeak.market.sources import rate_limiter, sharing
from chartspeak.settings import Settings
from chartspeak.store.sqlite import open_sqlite
from tests.fake_feeds import FakeAlpaca, FakeCoinbase
from tests.market.stage import Clock, at


@pytest.fixture
def clock():
    """A Wednesday morning in New York, with the market open."""
    return Clock(at("2026-06-10 10:01:30"))


@pytest.fixture
async def sqlite(tmp_path):
    async with open_sqlite(tmp_path / "store.db") as store:
        yield store


@pytest.fixture
async def start(sqlite, tmp_path, clock, monkeypatch):
    """Open a market, as another process would: `await start("demo")`. They share nothing but the store."""
    monkeypatch.setattr(changes, "LOOK_EVERY_S", 0.01)
    async with AsyncExitStack() as stack:

        async def start(data, store=sqlite):
            market = open_market(str(data), store, tmp_path, access=Settings().access, clock=clock)
            return await stack.enter_async_context(market)

        yield start


@pytest.fixture
def no_waiting(clock, monkeypatch):
    """A wait for a rate limit moves the clock, and streams are reviewed at once."""

    async def sleep(seconds):
        until = clock.now + seconds
        await asyncio.sleep(0)
        clock.now = max(clock.now, until)

    monkeypatch.setattr(requests, "sleep", sleep)
    monkeypatch.setattr(rate_limiter, "BURST", 100_000)
    monkeypatch.setattr(rate_limiter, "LOOK_EVERY_S", 0.005)
    for module, name in ((sockets, "REVIEW_S"), (sockets, "FIRST_RETRY_S"), (sharing, "REVIEW_S")):
        monkeypatch.setattr(module, name, 0.005)
    monkeypatch.setattr(sockets, "LONGEST_RETRY_S", 0.02)
    monkeypatch.setattr(sockets, "GATHER_S", 0.002)
    monkeypatch.setattr(sharing, "RENEW_S", 0.05)


@pytest.fixture
def alpaca(clock, no_waiting, monkeypatch):
    with FakeAlpaca(clock) as fake:
        for name, value in fake.environment().items():
            monkeypatch.setenv(name, value)
        yield fake


@pytest.fixture
def coinbase(clock, no_waiting, monkeypatch):
    with FakeCoinbase(clock) as fake:
        for name, value in fake.environment().items():
            monkeypatch.setenv(name, value)
        yield fake


@pytest.fixture
async def open_live(open_app, clock, monkeypatch):
    """`await open_live(data)`: the whole application on the test's clock, with alerts checked at once."""
    monkeypatch.setattr(services, "open_market", partial(open_market, clock=clock))
    monkeypatch.setattr(checker, "EVERY_S", 0.02)
    return lambda data="alpaca", grammar=False: open_app(data=data, grammar=grammar)


@pytest.fixture
def yahoo(clock):
    from tests.fake_yahoo import FakeYahoo  # Only the tests that need yfinance wait for its import.

    with FakeYahoo(clock) as fake:
        yield fake
