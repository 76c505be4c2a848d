"""Which feed serves which symbol, with all three on loopback."""

import asyncio

import pytest

from chartspeak.cli.doctor import examine
from chartspeak.core.errors import Refused
from chartspeak.core.interval import DAILY
from chartspeak.market.many import bars_of_each
from chartspeak.market.market import choose_source
from chartspeak.market.sources.saved import SavedPrices
from chartspeak.settings import Settings
from tests.fake_feeds import KEY_ID
from tests.market.stage import at, day, have_fired, rows, table_of, until

WEEKS = rows(day("2026-05-04"), 7 * 86_400, [90, 92, 94, 96, 98, 100])
COIN_DAYS = rows(day("2026-06-06"), 86_400, [60_000] * 5)


def at_the_open(table, scale=1):
    return [(time + 48_600, *(price * scale for price in prices), volume) for time, *prices, volume in table]


@pytest.fixture(autouse=True)
def feeds(yahoo, alpaca, coinbase):
    for symbol in ("AAPL", "TCEHY", "^GSPC", "SHOP.TO"):
        yahoo.add(symbol, "1d", at_the_open(WEEKS))
    for symbol in ("BTC-USD", "BNB-USD"):
        yahoo.add(symbol, "1d", [(*row[:5], 9e9) for row in COIN_DAYS], timezone="UTC")
        yahoo.add(symbol, "1m", [(at("2026-06-10 10:00"), *COIN_DAYS[0][1:5], 9e6)], timezone="UTC")
    alpaca.days["AAPL"] = WEEKS[2:]
    coinbase.days["BTC-USD"] = COIN_DAYS[1:]
    coinbase.add_minutes("BTC-USD", rows(at("2026-06-10 10:00"), 60, [60_000]))


async def test_each_instrument_has_its_feed(yahoo, start, sqlite, monkeypatch):
    market = (await start("live")).live
    feeds = {"AAPL": "alpaca", "BTC-USD": "coinbase", "^GSPC": "yahoo", "SHOP.TO": "yahoo", "TCEHY": "yahoo"}
    assert (await market.bars("BNB-USD", "1m")).source == market.source_of("BNB-USD") == "yahoo"
    for symbol, feed in feeds.items():
        bars = await market.bars(symbol, "1d")
        assert (bars.source, market.source_of(symbol), bars.warnings) == (feed, feed, ())
    assert len(await market.bars("BTC-USD", "1d")) == 4
    yahoo.earnings["AAPL"] = [at("2026-07-30 12:00")]
    assert str(await market.next_earnings("AAPL")) == "2026-07-30"
    assert (await (await start("yahoo")).live.bars("BTC-USD", "1d")).source == "yahoo"
    with pytest.raises(Refused, match="News comes from Yahoo"):
        await (await start("alpaca")).live.news("AAPL")
    monkeypatch.delenv("APCA_API_KEY_ID")
    assert (await (await start("live")).live.bars("AAPL", "1d")).source == "yahoo"


async def test_with_a_key_auto_is_never_the_demo(yahoo, sqlite):
    yahoo.status = 503
    assert await choose_source("auto", sqlite, Settings().access) == "live"


async def test_earlier_days_come_from_yahoo_once_and_again_after_a_split(yahoo, alpaca, start, clock):
    assert table_of(await (await start("live")).live.bars("AAPL", "1d")) == WEEKS
    clock.now += 86_400
    market = (await start("live")).live
    assert (len(await market.bars("AAPL", "1wk")), len(yahoo.requests)) == (6, 1)

    alpaca.days["AAPL"] = [
        (time, *(price / 2 for price in prices), volume) for time, *prices, volume in WEEKS[2:]
    ]
    clock.now += 86_400
    bars = await market.bars("AAPL", "1d")
    assert (len(bars), bars.warnings) == (
        4,
        ("AAPL has no bars before May 18, 2026: Yahoo's do not match these.",),
    )
    yahoo.add("AAPL", "1d", at_the_open(WEEKS, 0.5))
    clock.now += 86_400
    assert (await market.for_many().bars("AAPL", "1d")).close.tolist() == [45, 46, 47, 48, 49, 50]


async def test_alpacas_days_are_served_while_yahoo_is_down(yahoo, start, clock):
    yahoo.status = 503
    market = (await start("live")).live.for_many()
    assert "Yahoo is not answering" in (await market.bars("AAPL", "1d")).warnings[0]
    yahoo.status, clock.now = 200, clock.now + 61
    assert table_of(await market.bars("AAPL", "1d")) == WEEKS


async def test_a_coin_moves_whole_to_yahoo_and_back_and_keeps_its_lines(coinbase, open_live, clock):
    app = await open_live("live")
    market = app.services.market.live
    await app.call("load_chart", symbol="BTC-USD")
    await app.call("mark_price_level", price=59_000)
    await app.call("create_alert", price=61_000)
    await app.call("create_alert", formula="volume > 5000")
    coinbase.status, clock.now = 503, clock.now + 300

    async def served_by(feed):
        return [(await market.bars("BTC-USD", each)).source for each in ("1d", "1m")] == [feed, feed]

    await until(lambda: served_by("yahoo"))
    assert set((await market.bars("BTC-USD", "1d")).volume) == {9e9}
    assert "Coinbase is not answering" in (await app.call("get_data_status"))["result"]["text"]
    assert [each["price"] for each in (await app.chart())["drawings"]] == [59_000]
    assert (await app.call("list_alerts"))["result"]["alerts"][1]["status"] == "blind"

    coinbase.status, clock.now = 200, clock.now + 61
    coinbase.trade("BTC-USD", 61_500)
    await until(lambda: served_by("coinbase"))
    assert (await market.bars("BTC-USD", "1d")).volume.max() < 1_000
    await have_fired(app, [1, 0])


async def test_a_wrong_key_is_named_by_the_chart_and_by_doctor(start, monkeypatch, tmp_path):
    monkeypatch.setenv("APCA_API_SECRET_KEY", "a-wrong-secret")
    bars = await (await start("live")).live.bars("AAPL", "1d")
    assert (bars.source, bars.warnings[0][:22]) == ("yahoo", "Alpaca refused the key")
    stocks, coins, rest = (await examine(Settings(home=tmp_path)))[1:4]
    assert (stocks.ok, stocks.text[:22], KEY_ID in stocks.text) == (False, "Alpaca refused the key", False)
    assert [(each.ok, each.text.split()[0]) for each in (coins, rest)] == [
        (True, "Coinbase"),
        (True, "Yahoo"),
    ]
    assert "The newest is from" in coins.text


async def test_a_scan_on_yahoo_resumes_after_a_429(yahoo, start, sqlite, clock):
    market, symbols, done = (await start("yahoo")).live.for_many(), ["AAPL", "TCEHY", "^GSPC"], []
    yahoo.status = 429
    scan = asyncio.create_task(bars_of_each(market, symbols, DAILY, lambda: done.append(1)))
    await until(SavedPrices(sqlite, "yahoo").paused_until)
    assert not done
    yahoo.status, clock.now = 200, clock.now + 31
    found, problems = await scan
    assert ([bars.symbol for bars in found], problems, len(done)) == (symbols, {}, 3)
