from contextlib import AsyncExitStack

import pytest

from chartspeak.market import changes
from chartspeak.market.market import open_market
from chartspeak.store.sqlite import open_sqlite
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
            return await stack.enter_async_context(open_market(str(data), store, tmp_path, clock=clock))

        yield start


@pytest.fixture
def yahoo(clock):
    from tests.fake_yahoo import FakeYahoo  # Only the tests that need yfinance wait for its import.

    with FakeYahoo(clock) as fake:
        yield fake
