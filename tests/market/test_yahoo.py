"""The unmodified yfinance against a fake Yahoo."""

import asyncio
import json
from datetime import date

import numpy as np
import pytest

from chartspeak.core.errors import NoPrices, UnknownSymbol
from chartspeak.market.feeds.base import Access
from chartspeak.market.headline import Headline
from chartspeak.market.market import choose_source
from chartspeak.market.sources import cache, polling
from chartspeak.store.base import StoreUnavailable
from tests.market.stage import at, clock_times, day, rows, table_of, until, watching

DAYS = [
    *rows(at("2026-06-04 09:30"), 86_400, [97, 98]),
    *rows(at("2026-06-08 09:30"), 86_400, [99, 100, 101]),
]
FIVES = rows(at("2026-06-10 09:30"), 300, [100, 101, 102, 103, 102, 100, 101])
LONDON = {"timezone": "Europe/London", "currency": "GBp"}


@pytest.fixture
async def market(yahoo, start):
    yahoo.add("AAPL", "1d", DAYS)
    yahoo.add("AAPL", "5m", FIVES)
    return await start("yahoo")


def found(symbol, name):
    return {"symbol": symbol, "longname": name, "quoteType": "EQUITY"}


async def test_daily_bars_stand_at_midnight_utc_of_the_exchanges_date(market, yahoo):
    yahoo.add(
        "BHP.AX", "1d", rows(at("2026-01-06 10:00", "Australia/Sydney"), 0, [45]), timezone="Australia/Sydney"
    )
    assert (await market.live.bars("BHP.AX", "1d")).time.tolist() == [day("2026-01-06")]
    bars = await market.live.bars("AAPL", "1d")
    assert table_of(bars)[-1] == (day("2026-06-10"), 100, 101.5, 99.5, 101, 100)
    assert (bars.source, bars.timezone, bars.instrument.currency) == ("yahoo", "America/New_York", "USD")


async def test_simultaneous_askers_share_a_request_and_each_interval_gets_its_own_bars(market, yahoo):
    asked = ["1d", "5m", "1wk", "30m"] * 10
    answers = await asyncio.gather(*(market.live.bars("AAPL", interval) for interval in asked))
    assert [(bars.interval, len(bars)) for bars in answers] == [
        ("1d", 5),
        ("5m", 7),
        ("1wk", 2),
        ("30m", 2),
    ] * 10
    assert sorted(query["interval"] for _, query in yahoo.requests) == ["1d", "5m"]


async def test_a_hanging_yahoo_blocks_nothing_and_a_cancelled_asker_spoils_nothing(market, yahoo):
    await market.live.bars("AAPL", "5m")
    yahoo.answering.clear()
    impatient, patient = (asyncio.create_task(market.live.bars("AAPL", "1d")) for _ in range(2))
    await until(lambda: len(yahoo.requests) == 2)
    impatient.cancel()
    assert len(await market.live.bars("AAPL", "15m")) == 3
    yahoo.answering.set()
    assert len(await patient) == 5


async def test_the_cache_is_shared_by_processes_and_outlives_them(start, store, yahoo):
    yahoo.add("AAPL", "1d", DAYS)
    first = await (await start("yahoo", store)).live.bars("AAPL", "1d")
    second = await (await start("yahoo", store)).live.bars("AAPL", "1d")
    assert (table_of(second), second.as_of, second.stale) == (table_of(first), first.as_of, False)
    assert len(yahoo.requests) == 1
    assert [record for record in await store.records() if not record.startswith("cache:")] == ["yahoo"]


async def test_bars_refresh_when_their_time_is_up_by_fetching_only_the_newest(market, yahoo, clock):
    await market.live.bars("AAPL", "5m")
    yahoo.add("AAPL", "5m", [*FIVES, *rows(at("2026-06-10 10:05"), 0, [107])])
    clock.now += 10
    assert len(await market.live.bars("AAPL", "5m")) == 7
    clock.now += 240
    assert (await market.live.bars("AAPL", "5m")).close.tolist() == [100, 101, 102, 103, 102, 100, 101, 107]
    assert [int(query["period1"]) > clock.now - 2 * 86_400 for _, query in yahoo.requests] == [False, True]


async def test_a_split_replaces_the_whole_history(market, yahoo, clock):
    await market.live.bars("AAPL", "1d")
    yahoo.add("AAPL", "1d", [(time, *(price / 4 for price in prices), 400) for time, *prices, _ in DAYS])
    clock.now += 60
    assert (await market.live.bars("AAPL", "1d")).close.tolist() == [24.25, 24.5, 24.75, 25, 25.25]


async def test_a_closed_market_is_not_polled_until_it_opens(market, yahoo, clock):
    clock.now = at("2026-06-11 08:45")
    quote = await market.live.quote("AAPL")
    assert (quote.status, quote.opens_at) == ("closed", at("2026-06-11 09:30"))
    clock.now = at("2026-06-11 09:29")
    await market.live.quote("AAPL")
    assert len(yahoo.requests) == 1
    clock.now = at("2026-06-11 09:31")
    assert (await market.live.quote("AAPL")).status == "live"
    assert len(yahoo.requests) == 2


async def test_a_holiday_that_only_yahoo_knows_of_shows_as_closed(market, yahoo, clock):
    yahoo.add("AAPL", "1d", DAYS[:-1], session=(at("2026-06-09 09:30"), at("2026-06-09 16:00")))
    assert (await market.live.quote("AAPL")).status == "closed"
    assert not market.live.is_open("AAPL", clock.now)


@pytest.mark.parametrize("failure", [429, 500, "unplugged"])
async def test_while_yahoo_fails_saved_bars_serve_with_their_age(market, start, yahoo, clock, failure):
    good = await market.live.bars("AAPL", "1d")
    if failure == "unplugged":
        yahoo.unplug()
    yahoo.status = failure
    clock.now += 3 * 3_600
    for process in (market, await start("yahoo")):
        saved = await process.live.bars("AAPL", "1d")
        assert (table_of(saved), saved.as_of, saved.stale) == (table_of(good), good.as_of, True)
        assert saved.warnings[-1].endswith("so these are saved prices from 3 hours ago.")
        assert (await process.live.quote("AAPL")).status == "stale"


@pytest.mark.parametrize("status", [429, 500])
async def test_an_outage_is_never_an_unknown_symbol_and_is_not_remembered(market, yahoo, clock, status):
    yahoo.add("MSFT", "1d", DAYS)
    yahoo.add("ACME.DE", "1d", DAYS)
    yahoo.status = status
    assert (await market.live.resolve("Microsoft")).symbol == "MSFT"
    for ask in (market.live.bars("MSFT", "1d"), market.live.resolve("ACME.DE"), market.live.news("MSFT")):
        with pytest.raises(NoPrices, match=r"Yahoo is (limiting requests|not answering)"):
            await ask
    assert (await market.finder.search("micros"))[0].symbol == "MSFT"
    yahoo.status = 200
    clock.now += 31
    assert not (await market.live.bars("MSFT", "1d")).stale
    assert (await market.live.resolve("ACME.DE")).symbol == "ACME.DE"


async def test_after_a_429_no_process_asks_again_for_a_time_that_doubles(market, start, yahoo, clock):
    other = await start("yahoo")
    yahoo.status = 429

    async def reaches_yahoo(process, after_s):
        clock.now, hits = clock.now + after_s, yahoo.hits
        with pytest.raises(NoPrices):
            await process.live.news("AAPL")
        return yahoo.hits > hits

    assert await reaches_yahoo(market, 0)
    assert not await reaches_yahoo(other, 29)
    assert await reaches_yahoo(market, 2)
    assert not await reaches_yahoo(market, 59)
    assert await reaches_yahoo(market, 2)


async def test_a_slow_yahoo_gives_way_to_saved_bars_and_watchers_hear_when_it_answers(
    market, yahoo, clock, monkeypatch
):
    await market.live.quote("AAPL")
    monkeypatch.setattr(polling, "PATIENCE_S", 0.01)
    yahoo.answering.clear()
    clock.now += 600
    assert (await market.live.quote("AAPL")).status == "stale"
    change = await watching(market, "AAPL")
    yahoo.answering.set()
    await change
    assert (await market.live.quote("AAPL")).status == "live"


async def test_prices_go_on_while_the_store_is_away(market, sqlite, monkeypatch):
    async def away(*_):
        raise StoreUnavailable

    monkeypatch.setattr(sqlite, "_run", away)
    assert (await market.live.quote("AAPL")).price == 101


async def test_memory_is_bounded_and_what_leaves_it_comes_back_from_the_store(start, yahoo, monkeypatch):
    monkeypatch.setattr(cache, "ROWS_HELD", 8)
    market = await start("yahoo")
    for symbol in ("AAPL", "MSFT"):
        yahoo.add(symbol, "1d", DAYS)
    first, _, again = [await market.live.bars(symbol, "1d") for symbol in ("AAPL", "MSFT", "AAPL")]
    assert again is not first
    assert len(yahoo.requests) == 2


@pytest.mark.parametrize(("interval", "days"), [("1m", 7), ("30m", 60), ("4h", 730)])
async def test_the_look_back_is_kept_to_and_explained_and_never_called_delisted(
    market, yahoo, clock, interval, days
):
    yahoo.add("SPY", "1d", DAYS)
    assert market.live.look_back_days("SPY", interval) == days
    with pytest.raises(NoPrices, match=f"for {days} days") as refusal:
        await market.live.bars("SPY", interval)
    assert "delisted" not in str(refusal.value)
    assert days - 1 < (clock.now - int(yahoo.requests[0][1]["period1"])) / 86_400 < days


async def test_a_dividend_payers_old_high_is_as_traded_without_float_noise(market, yahoo):
    noisy = [float(np.float32(price)) for price in (224.55, 228.47, 216.8, 228.13)]
    yahoo.add("KO", "1d", [(at("2020-06-10 09:30"), *noisy, 5)], dividends=0.8)
    assert table_of(await market.live.bars("KO", "1d")) == [
        (day("2020-06-10"), 224.55, 228.47, 216.8, 228.13, 5)
    ]


async def test_null_rows_give_the_last_good_price_and_no_invented_candles(market, yahoo):
    def null(row):
        return (row[0], *[None] * 5)

    yahoo.add("AAPL", "5m", [null(FIVES[0]), *FIVES[2:4], null(FIVES[4]), FIVES[5], null(FIVES[6])])
    yahoo.add("AAPL", "1d", [*DAYS[:-1], null(DAYS[-1])])
    assert clock_times(await market.live.bars("AAPL", "5m")) == ["09:40", "09:45", "09:55"]
    quote = json.loads((await market.live.quote("AAPL")).model_dump_json())
    assert (quote["price"], quote["previous_close"], quote["as_of"]) == (100, 99, at("2026-06-09 15:59:59"))


async def test_pounds_among_pence_are_flagged_and_never_quoted(market, yahoo):
    opening = at("2026-06-08 08:00", "Europe/London")
    closes = enumerate([605.0, 609.6, 5.854])
    yahoo.add("HSBA.L", "1d", [(opening + n * 86_400, c, c, c, c, 1) for n, c in closes], **LONDON)
    bars, quote = await market.live.bars("HSBA.L", "1d"), await market.live.quote("HSBA.L")
    assert bars.unit_errors == (day("2026-06-10"),)
    assert "unit error" in bars.warnings[0]
    assert (quote.price, quote.previous_close, quote.currency) == (609.6, 605, "GBp")


async def test_search_covers_what_the_directory_lacks_but_is_not_trusted_to_guess(market, start, yahoo):
    acme = {"quotes": [found("ACME.DE", "Acmewerk Holding AG"), {"name": "a list"}]}
    yahoo.searches = {"ACMEWERK": acme, "acmew": acme, "ACMEW": acme}
    assert [listing.symbol for listing in await market.finder.search("acmew")] == ["ACME.DE"]
    assert (await market.live.resolve("Acmewerk")).symbol == "ACME.DE"
    with pytest.raises(UnknownSymbol, match=r"Did you mean Acmewerk Holding AG \(ACME\.DE\)"):
        await market.live.resolve("acmew")
    yahoo.status = 500
    assert (await (await start("yahoo")).live.resolve("acme.de")).name == "Acmewerk Holding AG"


async def test_unknown_symbols_are_refused_however_many_come(market):
    for symbol in ("ZZZZQ", "ZZZZR", "ZZZZS", "ZZZZT"):
        with pytest.raises(UnknownSymbol, match=symbol):
            await market.live.resolve(symbol)


async def test_news_is_newest_first_and_links_only_to_the_web(market, yahoo):
    def story(title, time, url):
        about = {"publishTime": time, "canonicalUrl": url, "provider": {"displayName": "Wire"}}
        return {"id": title, "title": title, "contentAttributes": about}

    yahoo.stories = [
        story("Older", "2026-06-09T13:30:00Z", "javascript:alert(1)"),
        story("Newer\n news", "2026-06-10T13:30:00Z", "https://example.com/a"),
        {"id": "no title"},
    ]
    assert await market.live.news("AAPL") == [
        Headline(
            title="Newer news", publisher="Wire", time=at("2026-06-10 09:30"), url="https://example.com/a"
        ),
        Headline(title="Older", publisher="Wire", time=at("2026-06-09 09:30"), url=None),
    ]


async def test_the_next_earnings_date_is_never_a_past_one(market, yahoo):
    yahoo.earnings = {
        "AAPL": [at("2026-04-30 16:30"), at("2026-07-30 16:30")],
        "MSFT": [at("2026-04-29 16:30")],
    }
    dates = [await market.live.next_earnings(symbol) for symbol in ("AAPL", "MSFT", "SPY")]
    assert dates == [date(2026, 7, 30), None, None]


@pytest.mark.parametrize(("status", "chosen"), [(200, "live"), (429, "live"), (403, "demo")])
async def test_auto_is_live_if_yahoo_itself_answers(yahoo, sqlite, status, chosen):
    yahoo.status = status
    assert await choose_source("auto", sqlite, Access()) == chosen
    assert await choose_source("prices", sqlite, Access()) == "prices"


async def test_auto_is_the_demo_only_for_a_store_that_never_held_yahoos_prices(market, yahoo, sqlite):
    yahoo.status = 503
    assert await choose_source("auto", sqlite, Access()) == "demo"
    yahoo.status = 200
    await market.live.bars("AAPL", "1d")
    yahoo.unplug()
    assert await choose_source("auto", sqlite, Access()) == "live"


async def test_a_span_beyond_the_look_back_is_explained_in_the_reply(yahoo, open_app):
    yahoo.add("AAPL", "1d", DAYS)
    app = await open_app(data="yahoo", grammar=False)
    for interval, timeframe, limit in (("30m", "1Y", "60 days"), ("1m", "1M", "7 days")):
        text = (await app.call("set_chart_interval", interval=interval, timeframe=timeframe))["text"]
        assert limit in text
        assert "delisted" not in text
