"""Yahoo's prices when they are delayed, missing or a day late, and what is saved of them."""

from datetime import date
from types import SimpleNamespace

import numpy as np
import pytest
from redis.asyncio import Redis

from chartspeak.core.errors import NoPrices, Refused
from chartspeak.market.sources.saved import SavedPrices
from chartspeak.store.redis import open_redis
from chartspeak.tools.prices import get_stock_price
from tests.market.stage import at, csv, day, rows, table_of, until

DAY = 86_400
DAYS = rows(at("2026-06-08 09:30"), DAY, [100, 104, 101])


async def said(market):
    context = SimpleNamespace(market=market.live, workspace=SimpleNamespace(replay=None))
    return (await get_stock_price(context, "AAPL")).text


@pytest.mark.parametrize(
    ("traded", "now", "status", "delayed", "words"),
    [
        ("11:00", "11:10", "live", True, "was at 101.00 10 minutes ago"),
        ("15:50", "16:05", "live", True, "was at 101.00 15 minutes ago"),
        ("11:09", "11:10", "live", False, "is at 101.00"),
        ("16:00", "16:15", "closed", False, "closed at 101.00"),
    ],
)
async def test_a_delayed_price_says_so(yahoo, start, clock, traded, now, status, delayed, words):
    clock.now = at(f"2026-06-10 {now}")
    yahoo.add("AAPL", "1d", DAYS, last_trade=(at(f"2026-06-10 {traded}"), 101))
    market = await start("yahoo")
    quote = await market.live.quote("AAPL")
    assert (quote.status, quote.delayed, quote.dated) == (status, delayed, None)
    assert words in await said(market)


@pytest.mark.parametrize(
    ("today", "now"),
    [([(DAYS[2][0], *[None] * 5)], "11:00"), ([(DAYS[2][0], *[None] * 5)], "18:00"), ([], "11:00")],
)
async def test_yesterdays_move_is_dated_while_today_has_no_prices(yahoo, start, clock, today, now):
    clock.now = at(f"2026-06-10 {now}")
    yahoo.add("AAPL", "1d", [*DAYS[:2], *today], last_trade=(at("2026-06-10 10:59"), 101))
    market = await start("yahoo")
    assert (await market.live.quote("AAPL")).dated == date(2026, 6, 9)
    assert "closed at 104.00 on Jun 9, 2026, up 4.00% on the day. I have no price since." in await said(
        market
    )


def currency_days(count, level):
    """Weekdays up to the clock's, as they traded."""
    days = [
        time
        for time in range(day("2026-06-10") - 2 * count * DAY, day("2026-06-11"), DAY)
        if (time // DAY + 3) % 7 < 5
    ]
    path = (
        (level * np.exp(np.cumsum(np.random.default_rng(count).normal(0, 0.004, count + 1))))
        .round(4)
        .tolist()
    )
    return [
        (time, a, round(max(a, b) * 1.001, 4), round(min(a, b) * 0.999, 4), b, 0)
        for time, a, b in zip(days[-count:], path, path[1:], strict=False)
    ]


@pytest.mark.parametrize(
    ("symbol", "level", "sound_days"), [("EURUSD=X", 1.1, 0), ("USDJPY=X", 150, 0), ("GBPUSD=X", 1.3, 80)]
)
async def test_yahoos_currency_closes_are_repaired_where_they_are_the_open(
    yahoo, start, clock, symbol, level, sound_days
):
    true = currency_days(80, level)
    given = [*true[:sound_days], *((t, o, h, low, o, v) for t, o, h, low, _, v in true[sound_days:])]
    market = await start("yahoo")
    for count, clock.now in ((79, at("2026-06-09 12:00")), (80, at("2026-06-10 12:00"))):
        yahoo.add(
            symbol, "1d", given[:count], timezone="Europe/London", last_trade=(clock.now, true[count - 1][4])
        )
        closes = (await market.live.bars(symbol, "1d")).close
        assert closes.tolist() == pytest.approx([row[4] for row in true[:count]])


async def test_a_file_of_the_same_currency_bars_is_left_as_it_is(start):
    given = [(t, o, h, low, o, v) for t, o, h, low, _, v in currency_days(80, 1.1)]
    market = await start("demo")
    await market.imports.add("EURUSD=X", csv(given))
    assert table_of(await market.live.bars("EURUSD=X", "1d")) == given


@pytest.mark.parametrize(("interval", "step_s"), [("1m", 60), ("1h", 3_600), ("1d", DAY)])
async def test_a_poll_writes_only_the_newest_bars_to_redis(yahoo, start, clock, redis_url, interval, step_s):
    async def received():
        return (await meter.info("stats"))["total_net_input_bytes"]

    closes = np.random.default_rng(1).uniform(60_000, 61_000, 3_020).round().tolist()
    table = rows(clock.now // step_s * step_s - 3_020 * step_s, step_s, closes)
    async with open_redis(redis_url) as store, Redis.from_url(redis_url) as meter:
        servers, sizes = [await start("yahoo", store) for _ in range(2)], []
        for poll in range(12):
            yahoo.add("BTC-USD", interval, table[: 3_000 + poll], timezone="UTC")
            clock.now, before = clock.now + 45, await received()
            bars = await servers[poll % 2].live.bars("BTC-USD", interval)
            saved = await SavedPrices(store, "yahoo").bars("BTC-USD", interval, newer_than=0)
            sizes.append(await received() - before)
            assert table_of(saved.bars) == table_of(bars) == table[: 3_000 + poll]
            assert saved.bars.as_of == bars.as_of
        assert max(sizes[1:]) < 4_000 < 25_000 < sizes[0]


async def test_a_server_that_fell_back_to_the_demo_takes_real_prices_when_asked(yahoo, start):
    yahoo.add("AAPL", "1d", DAYS)
    one, two, chosen_demo = [await start(data) for data in ("auto", "auto", "demo")]
    yahoo.status = 503
    with pytest.raises(NoPrices, match="still does not answer"):
        await one.real_prices.choose()
    assert (one.live.source, one.real_prices.on_offer) == ("demo", True)

    yahoo.status = 200
    await one.real_prices.choose()
    assert ((await one.live.quote("AAPL")).price, one.real_prices.on_offer) == (101, False)
    await until(lambda: two.live.source == "yahoo")
    with pytest.raises(Refused, match="started with"):
        await chosen_demo.real_prices.choose()
    assert chosen_demo.live.source == "demo"
