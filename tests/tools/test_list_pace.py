"""A list's quotes keep to a remote feed's rate limit."""

import time

import pytest

from chartspeak.market.sources import rate_limiter
from chartspeak.tools import many_symbols
from tests.market.stage import at, rows
from tests.tools.desk import result

SYMBOLS = ["MSFT", "NVDA", "TSLA", "AMD", "META", "AMZN"]
GAP_S = 0.4


@pytest.fixture
def yahoo():
    from tests.fake_yahoo import FakeYahoo  # Only the tests that need yfinance wait for its import.

    with FakeYahoo() as fake:
        for place, symbol in enumerate(["AAPL", *SYMBOLS]):
            fake.add(symbol, "1d", rows(at("2024-06-03 09:30"), 86_400, [50, 100 + place]))
        yield fake


@pytest.fixture
async def app(yahoo, open_app, monkeypatch):
    monkeypatch.setattr("chartspeak.market.feeds.yahoo.feed.Yahoo.requests_a_minute", 60 / GAP_S)
    monkeypatch.setattr(rate_limiter, "BURST", 1)
    app = await open_app(data="yahoo")
    await app.call("get_value", formula="close")  # The first request also imports yfinance.
    await app.call("watch_symbol", symbols=SYMBOLS)
    return app


async def timed_quotes(app):
    started = time.monotonic()
    listed = await result(app, "get_watchlist")
    return [row["quote"] and row["quote"]["price"] for row in listed["rows"]], time.monotonic() - started


async def test_quotes_are_fetched_at_the_feeds_pace_however_long_that_takes(app, monkeypatch):
    paced_s = (len(SYMBOLS) - 1) * GAP_S
    monkeypatch.setattr(many_symbols, "DEADLINE_S", paced_s - GAP_S)
    prices, took_s = await timed_quotes(app)
    assert prices == [101, 102, 103, 104, 105, 106]
    assert took_s >= paced_s
    again, took_s = await timed_quotes(app)
    assert again == prices
    assert took_s < paced_s


async def test_a_list_says_that_the_feed_is_limiting_requests_and_does_not_wait_for_it(app, yahoo):
    yahoo.status = 429
    prices, took_s = await timed_quotes(app)
    assert prices == [None] * len(SYMBOLS)
    assert took_s < many_symbols.DEADLINE_S
    assert "limiting" in (await result(app, "get_watchlist"))["rows"][-1]["problem"]
