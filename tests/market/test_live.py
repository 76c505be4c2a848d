"""Live bars through yfinance's own socket client, against a stream on loopback."""

import asyncio
import json
import time

import pytest
from websockets.sync.client import connect

from chartspeak.market.feeds.base import Tick
from chartspeak.market.feeds.yahoo import stream
from chartspeak.market.sources.ticks import with_tick
from tests.harness import eventually
from tests.market.stage import at, bars_of, day, rows, table_of, until, watching

MINUTES = rows(at("2026-06-10 09:58"), 60, [100, 100, 100])


@pytest.fixture
async def market(yahoo, start, monkeypatch):
    monkeypatch.setattr(stream, "REVIEW_S", 0.01)
    monkeypatch.setattr(stream, "FIRST_RETRY_S", 0.01)
    yahoo.add("AAPL", "1m", MINUTES)
    yahoo.add("AAPL", "1d", rows(at("2026-06-09 09:30"), 86_400, [98, 100]))
    market = await start("yahoo")
    await asyncio.gather(market.live.bars("AAPL", "1m"), market.live.bars("AAPL", "1d"))
    await until(lambda: yahoo.subscribed() == {"AAPL"})
    return market


async def priced(market, price):
    async def reached():
        return (await market.live.quote("AAPL")).price == price

    await until(reached)


async def test_ticks_move_the_last_bar_of_every_interval_and_open_new_ones(market, yahoo):
    change = await watching(market, "AAPL")
    yahoo.tick("AAPL", 103.13, at("2026-06-10 10:00:40"), day_volume=5_000)
    yahoo.tick("AAPL", 102.5, at("2026-06-10 10:00:50"), day_volume=5_030)
    yahoo.tick("AAPL", 104.13, at("2026-06-10 10:01:05"), day_volume=5_100)
    await change
    await priced(market, 104.13)
    assert table_of(await market.live.bars("AAPL", "1m"))[-2:] == [
        (at("2026-06-10 10:00"), 99, 103.13, 98.5, 102.5, 130),
        (at("2026-06-10 10:01"), 104.13, 104.13, 104.13, 104.13, 70),
    ]
    assert table_of(await market.live.bars("AAPL", "1d"))[-1] == (
        day("2026-06-10"),
        99,
        104.13,
        98.5,
        104.13,
        5_100,
    )
    assert (await market.live.bars("AAPL", "1wk")).close[-1] == 104.13
    assert (await market.live.quote("AAPL")).as_of == at("2026-06-10 10:01:05")
    assert len(yahoo.requests) == 2


async def test_late_extended_hours_and_absurd_ticks_change_nothing(market, yahoo, clock):
    yahoo.tick("AAPL", 100.25, at("2026-06-10 10:01:10"))
    yahoo.tick("AAPL", 90, at("2026-06-10 10:00:59"))
    for market_hours in (0, 2, 4):
        yahoo.tick("AAPL", 91, clock.now, market_hours=market_hours)
    for price in (1.003, 0, float("nan"), float("inf")):
        yahoo.tick("AAPL", price, clock.now)
    yahoo.tick("AAPL", 92, clock.now + 86_400)
    yahoo.tick("AAPL", 100.5, clock.now)
    await priced(market, 100.5)
    assert table_of(await market.live.bars("AAPL", "1m")) == [
        *MINUTES,
        (at("2026-06-10 10:01"), 100.25, 100.5, 100.25, 100.5, 0),
    ]


async def test_a_poll_that_lags_the_stream_does_not_turn_the_price_back(market, yahoo, clock):
    yahoo.tick("AAPL", 105, clock.now)
    await priced(market, 105)
    clock.now += 200
    assert (await market.live.quote("AAPL")).price == 105
    assert len(yahoo.requests) == 3


async def test_prices_are_polled_while_the_stream_is_down_and_streamed_when_it_returns(market, yahoo, clock):
    yahoo.streaming = False
    await asyncio.to_thread(yahoo.drop)
    yahoo.add("AAPL", "1d", rows(at("2026-06-09 09:30"), 86_400, [98, 101]))

    async def follow():
        async for _ in market.changes.of("AAPL"):
            if (await market.live.quote("AAPL")).price == 101:
                return

    following = asyncio.create_task(follow())
    await asyncio.sleep(0)
    clock.now += 21
    await asyncio.wait_for(following, 20)
    assert not yahoo.sockets

    yahoo.streaming = True
    await until(lambda: yahoo.subscribed() == {"AAPL"})
    yahoo.tick("AAPL", 102, clock.now)
    await priced(market, 102)


@pytest.mark.parametrize("upset", ["clean close", "garbage"])
async def test_the_stream_comes_back_after(market, yahoo, clock, upset):
    [first] = yahoo.sockets
    if upset == "garbage":
        yahoo.send({"message": "not a price"})
    else:
        await asyncio.to_thread(yahoo.drop, 1000)
    await until(lambda: first not in yahoo.sockets and yahoo.subscribed() == {"AAPL"})
    yahoo.tick("AAPL", 102, clock.now)
    await priced(market, 102)


async def test_one_socket_carries_the_symbols_in_use_and_closes_when_none_are(market, yahoo, clock):
    yahoo.add("MSFT", "1d", rows(at("2026-06-10 09:30"), 0, [400]))
    clock.now += 100
    await market.live.quote("MSFT")
    await until(lambda: list(yahoo.sockets.values()) == [{"AAPL", "MSFT"}])
    clock.now += 100
    await until(lambda: list(yahoo.sockets.values()) == [{"MSFT"}])
    clock.now += 100
    await until(lambda: not yahoo.sockets)


def test_a_tick_starts_the_next_days_bars_at_the_open_and_none_after_the_close():
    hours = bars_of(rows(at("2026-03-06 09:30"), 3_600, [100] * 7), "1h")
    assert with_tick(hours, Tick("AAPL", at("2026-03-09 09:31"), 101, None), None).time[-1] == at(
        "2026-03-09 09:30"
    )
    minutes = bars_of(rows(at("2026-03-06 15:59"), 0, [100]), "1m")
    assert with_tick(minutes, Tick("AAPL", at("2026-03-06 16:00:01"), 101, None), None) is minutes


def test_a_tick_reaches_a_tab_through_a_real_server(yahoo, serve, clock):
    clock.now = now = int(time.time())
    yahoo.add("BTC-USD", "1d", rows(now - now % 86_400 - 86_400, 86_400, [65_000, 65_700]), timezone="UTC")
    server = serve("--data", "auto", "--no-grammar", command=yahoo.command())
    server.call("load_chart", symbol="bitcoin")
    with connect(server.socket_url()) as tab:
        tab.send(json.dumps({"type": "follow", "series": {"symbol": "BTC-USD"}}))
        tab.send(
            json.dumps({"type": "follow", "series": {"symbol": "BTC-USD", "interval": "1wk"}, "chart": 2})
        )
        eventually(lambda: yahoo.subscribed() == {"BTC-USD"})
        yahoo.tick("BTC-USD", 65_812.5, time.time())
        ticked = {}
        while len(ticked) < 2:
            frame = json.loads(tab.recv(10))
            quote = frame["series"]["quote"] if frame["type"] == "live" else {}
            if (quote.get("price"), quote.get("status")) == (65_812.5, "live"):
                ticked[frame["chart"]] = frame["series"]["interval"]
        assert ticked == {1: "1d", 2: "1wk"}
