"""Coinbase, against a loopback server that refuses what Coinbase refuses."""

import pytest

from chartspeak.core.errors import UnknownSymbol
from tests.fake_feeds import grouped
from tests.market.stage import charted, day, have_fired, rows, shows, table_of, until

DAYS = rows(day("2024-01-01"), 86_400, [60_000 + n for n in range(891)])
"""Until the day before the clock's."""
MINUTES = [row for row in rows(day("2026-06-10"), 60, [61_000] * 841) if row[0] % 420]
"""Until 14:00 UTC, with some minutes in which nothing traded."""


@pytest.fixture(autouse=True)
def bitcoin(coinbase):
    coinbase.days["BTC-USD"] = DAYS
    coinbase.add_minutes("BTC-USD", MINUTES)


def history(coinbase):
    return sorted(coinbase.minutes["BTC-USD"].values())


async def test_candles_are_paged_within_the_limits_and_a_poll_takes_one_request(coinbase, start, clock):
    coinbase.streaming = False
    market = (await start("alpaca")).live
    assert table_of(await market.bars("BTC-USD", "1d")) == [*DAYS, *grouped(MINUTES, 86_400)]
    assert table_of(await market.bars("BTC-USD", "1m")) == MINUTES
    assert table_of(await market.bars("BTC-USD", "4h")) == grouped(MINUTES, 14_400)
    assert set(coinbase.statuses()) == {200}
    quote = await market.quote("BTC-USD")
    assert (quote.source, quote.status, quote.currency, quote.delayed) == ("coinbase", "live", "USD", False)

    clock.now += 60
    asked = len(coinbase.requests)
    coinbase.trade("BTC-USD", 61_005)
    assert table_of(await market.bars("BTC-USD", "1m")) == history(coinbase)
    assert [query["granularity"] for _, _, query, _ in coinbase.requests[asked:]].count("60") == 1


async def test_a_coin_is_found_under_yahoos_spelling_or_its_own(coinbase, start):
    coinbase.days |= {"UNI-USD": DAYS[-5:], "AERO-USD": DAYS[-5:]}
    coinbase.off_the_stream = {"AERO-USD"}
    market = (await start("alpaca")).live
    for text in ("aero/usd", "uniswap"):
        assert len(await market.bars((await market.resolve(text)).symbol, "1d")) == 5
    with pytest.raises(UnknownSymbol, match="Coinbase has no prices for BNB-USD"):
        await market.bars("BNB-USD", "1d")
    await until(lambda: coinbase.subscribed() == {"UNI-USD"})


async def test_trades_build_the_bars_that_the_history_has(coinbase, open_live, clock):
    app = await open_live()
    await app.call("create_alert", symbol="BTC-USD", price=66_000)
    await until(lambda: coinbase.subscribed() == {"BTC-USD"})
    coinbase.status = 503  # so that only the stream can have brought them
    for price in (66_500, 60_900, 61_100):
        clock.now += 1
        coinbase.trade("BTC-USD", price)
    await shows(app, "BTC-USD", history(coinbase))
    await shows(app, "BTC-USD", grouped(history(coinbase), 86_400), "1d")
    await have_fired(app, [1])


@pytest.mark.parametrize(
    "failures",
    [
        [],
        [(429, {"message": "Public rate limit exceeded"})] * 7,
        [(200, [])] * 2,
        [(403, "<html></html>")] * 2,
    ],
    ids=["a drop", "429", "empty replies", "403"],
)
async def test_after_a_fault_the_chart_equals_the_history_and_an_alert_fires_once(
    coinbase, open_live, clock, failures
):
    app = await open_live()
    await app.call("create_alert", symbol="BTC-USD", price=62_000, repeat=True, interval="1d")
    await until(lambda: coinbase.subscribed() == {"BTC-USD"})
    coinbase.drop()
    coinbase.failures += failures
    coinbase.add_minutes("BTC-USD", rows(MINUTES[-20][0], 60, [60_990]))
    for price in (62_100, 61_000):
        coinbase.trade("BTC-USD", price)
        clock.now += 60
    coinbase.streaming = True
    await until(lambda: coinbase.subscribed() == {"BTC-USD"})

    async def mended():
        clock.now += 5
        return await charted(app, "BTC-USD") == history(coinbase) and not coinbase.failures

    await until(mended)
    await have_fired(app, [1])
