"""Alpaca, against a loopback server that refuses what Alpaca refuses."""

import asyncio
import logging

import pytest

from chartspeak.alerts.checker import Checker
from chartspeak.alerts.ledger import Ledger
from chartspeak.core.errors import NoPrices, UnknownSymbol
from chartspeak.core.interval import DAILY
from chartspeak.market.feeds.alpaca.stream import HOURS
from chartspeak.market.many import bars_of_each
from chartspeak.market.market import open_market
from chartspeak.market.symbols.built_in import built_in_list
from chartspeak.settings import Settings
from chartspeak.store.redis import open_redis
from tests.fake_feeds import KEY_ID, SECRET
from tests.market.stage import (
    at,
    charted,
    clock_times,
    day,
    firing_counts,
    have_fired,
    rows,
    shows,
    table_of,
    until,
)

OPEN = at("2026-06-10 09:30")
TRADING_DAYS = [
    each * 86_400 for each in HOURS.trading_days(2026, 2026).tolist() if each * 86_400 < day("2026-06-10")
]
DAYS = [(time, 99, 101, 98, 100, 1_000_000) for time in TRADING_DAYS[-30:]]
PRE_MARKET = rows(OPEN - 1_800, 60, [150] * 30)
MINUTES = rows(OPEN, 60, [100 + n % 3 for n in range(31)])
"""Until 10:00. The clock stands at 10:01:30, so the whole market's reach 09:45."""


@pytest.fixture(autouse=True)
def apple(alpaca):
    alpaca.days["AAPL"] = list(DAYS)
    alpaca.add_minutes("AAPL", [*rows(at("2026-06-09 15:58"), 60, [100, 100, 150]), *PRE_MARKET, *MINUTES])


def without_volume(table):
    return [(*row[:5], 0) for row in table]


def history(alpaca, symbol="AAPL"):
    return sorted(row for row in alpaca.minutes[symbol].values() if row[0] >= OPEN)


async def test_the_last_quarter_hour_is_one_exchanges_prices_and_none_of_its_volume(alpaca, start):
    market = (await start("alpaca")).live
    assert table_of(await market.bars("AAPL", "1m"))[2:] == [*MINUTES[:16], *without_volume(MINUTES[16:])]
    assert table_of(await market.bars("AAPL", "1d")) == [
        *DAYS,
        (day("2026-06-10"), 99, 102.5, 98.5, 100, 1_600),
    ]
    hourly = await market.bars("AAPL", "1h")
    assert (clock_times(hourly), hourly.high.max(), hourly.volume[-1]) == (["15:30", "09:30"], 102.5, 1_600)
    assert (await market.bars("AAPL", "5m")).volume[-5:].tolist() == [500, 100, 0, 0, 0]
    quote = await market.quote("AAPL")
    assert (quote.source, quote.status, quote.delayed, quote.one_exchange) == ("alpaca", "live", False, True)
    assert set(alpaca.statuses()) == {200}


async def test_a_volume_condition_waits_for_the_whole_markets_volume(alpaca, open_live, clock):
    app = await open_live()
    for formula in ("volume < 50", "volume > 5000"):
        await app.call("create_alert", formula=formula, interval="1m")
    await app.call("create_alert", price=103)
    await app.call("create_alert", indicator="MFI", price=1, interval="1m")
    await until(lambda: alpaca.subscribed() == {"AAPL"})
    alpaca.trade("AAPL", 103, size=900_000)
    await have_fired(app, [0, 0, 1, 0])
    for formula in ("volume", "rvol(5)", "highest(volume, 3)"):
        answer = (await app.call("get_value", formula=formula, interval="1m"))["result"]
        assert (answer["value"], "15 minutes late" in answer["text"]) == (None, True)
    status = (await app.call("get_data_status"))["result"]["text"]
    assert all(words in status for words in ("from Alpaca", "0 seconds ago", "IEX"))

    clock.now += 17 * 60
    await have_fired(app, [0, 1, 1, 0])
    assert await charted(app, "AAPL") == [*(await charted(app, "AAPL"))[:2], *history(alpaca)]


async def test_a_days_close_is_the_whole_markets(alpaca, open_live, clock):
    clock.now = at("2026-06-10 15:58:30")
    app = await open_live()
    await app.call("create_alert", price=105, trigger="close", interval="1d")
    alpaca.add_minutes("AAPL", rows(at("2026-06-10 15:59"), 60, [106]))
    clock.now = at("2026-06-10 16:05")
    await shows(app, "AAPL", [(day("2026-06-10"), 99, 106.5, 98.5, 106, 3_100)], "1d")
    await Checker(
        app.services.sessions, app.services.market.live, Ledger(app.services.store), to_webhook=False
    ).check()
    assert await firing_counts(app) == [0]
    clock.now = at("2026-06-10 16:17")
    await have_fired(app, [1])


async def test_a_paid_plan_has_every_exchange_and_its_volume_at_once(alpaca, open_live, clock):
    alpaca.paid = True
    app = await open_live()
    assert (await charted(app, "AAPL"))[2:] == MINUTES
    await until(lambda: alpaca.subscribed() == {"AAPL"})
    alpaca.trade("AAPL", 90, size=7, conditions=("@", "I"))
    alpaca.trade("AAPL", 101, size=200)
    await shows(app, "AAPL", [(at("2026-06-10 10:01"), 101, 101, 101, 101, 207)])
    assert not (await app.services.market.live.quote("AAPL")).one_exchange


async def test_a_fast_clock_asks_for_older_bars(alpaca, start, clock):
    alpaca.clock = lambda: clock.now - 70
    assert (await (await start("alpaca")).live.bars("AAPL", "1m")).whole_until == at("2026-06-10 09:44")


async def test_odd_lots_and_extended_hours_move_no_bar_and_a_burst_keeps_its_high(alpaca, open_live, clock):
    clock.now = at("2026-06-10 15:59:10")
    app = await open_live()
    await charted(app, "AAPL", "1d")
    await charted(app, "AAPL")
    await until(lambda: alpaca.subscribed() == {"AAPL"})
    alpaca.trade("AAPL", 90, conditions=("@", "I"))
    for price in (100, 107, 97, 101):
        alpaca.trade("AAPL", price)
    clock.now += 60
    alpaca.trade("AAPL", 120, conditions=("@", "T"))
    await shows(app, "AAPL", [(at("2026-06-10 15:59"), 100, 107, 97, 101, 0)])
    await shows(app, "AAPL", [(day("2026-06-10"), 99, 107, 97, 101, 3_100)], "1d")


FAULTS = {
    "short pages": lambda alpaca: setattr(alpaca, "page_rows", 7),
    "empty pages": lambda alpaca: setattr(alpaca, "empty_pages", True),
    "empty replies": lambda alpaca: alpaca.failures.extend(
        [(200, {"bars": {}, "next_page_token": None})] * 4
    ),
    "no body": lambda alpaca: alpaca.failures.extend([(200, "")] * 2),
    "403": lambda alpaca: alpaca.failures.append((403, {"message": "forbidden."})),
    "429": lambda alpaca: alpaca.failures.append((429, {"message": "too many requests."})),
    "500": lambda alpaca: alpaca.failures.extend([(500, "<html></html>")] * 2),
    "405": lambda alpaca: setattr(alpaca, "most_symbols", 0),
    "406": lambda alpaca: setattr(alpaca, "taken", True),
}


@pytest.mark.parametrize("fault", FAULTS)
async def test_after_a_fault_the_chart_equals_the_history_and_an_alert_fires_once(
    alpaca, open_live, clock, fault
):
    app = await open_live()
    await app.call("create_alert", price=104, repeat=True, interval="1d")
    await until(lambda: alpaca.subscribed() == {"AAPL"})
    alpaca.drop()
    FAULTS[fault](alpaca)
    alpaca.streaming = True
    alpaca.add_minutes("AAPL", rows(at("2026-06-10 10:01"), 60, [101, 105, 101]))
    clock.now += 20 * 60
    await charted(app, "AAPL")
    await until(lambda: not alpaca.failures)
    if fault in ("405", "406"):
        await until(lambda: int(fault) in alpaca.stream_errors)

    async def mended():
        clock.now += 10
        return (await charted(app, "AAPL"))[2:] == history(alpaca)

    await until(mended)
    await have_fired(app, [1])


async def test_bars_that_were_missed_or_corrected_are_fetched_at_once(alpaca, open_live, clock):
    app = await open_live()
    await app.call("create_alert", price=104)
    await app.call("create_alert", price=95)
    await until(lambda: alpaca.subscribed() == {"AAPL"})
    clock.now += 5
    alpaca.send_minute("AAPL", (at("2026-06-10 10:00"), 99, 100.5, 98.5, 99.5, 100), corrected=True)
    await shows(app, "AAPL", without_volume(history(alpaca)[-1:]))

    alpaca.drop()
    clock.now += 5
    alpaca.add_minutes("AAPL", rows(at("2026-06-10 09:55"), 60, [103]))
    alpaca.streaming = True
    await shows(app, "AAPL", without_volume(history(alpaca)[-10:]))

    clock.now += 21
    alpaca.send_minute("AAPL", (at("2026-06-10 10:01"), 100, 104.5, 99, 101, 100))
    await have_fired(app, [1, 0])


async def test_splits_and_dividends_are_told_and_a_line_follows_a_split(alpaca, open_live, clock):
    def action(kind, ex_date, paid=None, **fields):
        alpaca.actions.append(
            (kind, {"symbol": "AAPL", "ex_date": ex_date, "process_date": paid or ex_date, **fields})
        )

    action("cash_dividend", "2026-05-11", rate=2)
    action("forward_split", "2026-05-20", old_rate=1, new_rate=4)
    action("cash_dividend", "2026-06-08", "2026-07-01", rate=0.6)
    action("cash_dividend", "2026-07-08", rate=9)
    app = await open_live()
    market = app.services.market.live
    bars = await market.bars("AAPL", "1d")
    assert bars.dividends == ((day("2026-05-11"), 0.5), (day("2026-06-08"), 0.6))
    assert (bars.splits, table_of(bars)[:-1]) == (((day("2026-05-20"), 4),), DAYS)

    await app.call("mark_price_level", price=90)
    action("forward_split", "2026-06-11", old_rate=1, new_rate=2)
    alpaca.add_minutes("AAPL", rows(at("2026-06-11 09:30"), 60, [51, 51]))
    clock.now = at("2026-06-11 09:33")
    await app.call("get_stock_price")
    assert (await app.chart())["drawings"][0]["price"] == 45
    bars = await market.bars("AAPL", "1d")
    assert (bars.close[0], bars.close[-1], bars.dividends[0].amount) == (50, 51, 0.25)


async def test_one_bad_symbol_does_not_fail_its_batch(alpaca, start):
    alpaca.days |= {"BRK.B": DAYS, "BAC.PRL": DAYS}
    alpaca.invalid = {"MSFT"}
    market = await start("alpaca")
    symbols = ["AAPL", "MSFT", "BRK-B", "BAC-PL", "NVDA", "^GSPC"]
    found, problems = await bars_of_each(market.live.for_many(), symbols, DAILY)
    assert [bars.symbol for bars in found] == ["AAPL", "BRK-B", "BAC-PL"]
    assert problems == {symbol: f"Alpaca has no prices for {symbol}." for symbol in ("MSFT", "NVDA", "^GSPC")}
    with pytest.raises(UnknownSymbol, match="comes from Yahoo"):
        await market.live.resolve("^GSPC")


async def test_a_scan_of_the_sp500_keeps_to_the_limit_and_the_next_days_takes_ten_requests(
    alpaca, start, clock
):
    symbols = built_in_list("sp500")
    names = [symbol.replace("-", ".") for symbol in symbols[3:]]
    alpaca.days, alpaca.page_rows = dict.fromkeys(names, DAYS), 70
    alpaca.minutes.clear()
    found, problems = await bars_of_each((await start("alpaca")).live.for_many(), symbols, DAILY)
    assert (len(found), sorted(problems)) == (len(names), sorted(symbols[:3]))
    assert len(alpaca.requests) > alpaca.limit
    assert set(alpaca.statuses()) == {200}

    alpaca.requests.clear()
    alpaca.page_rows, clock.now = 10_000, at("2026-06-11 12:00")
    alpaca.days = {name: [*DAYS, *rows(day("2026-06-10"), 86_400, [101, 102])] for name in names}
    found, _ = await bars_of_each((await start("alpaca")).live.for_many(), symbols, DAILY)
    assert [table_of(bars) for bars in found] == list(alpaca.days.values())
    assert len(alpaca.requests) <= 10


async def test_processes_share_one_stream_and_poll_what_does_not_fit(alpaca, start, clock, redis_url):
    others = [symbol for symbol in built_in_list("sp500") if symbol.isalpha() and symbol != "AAPL"][:40]
    alpaca.days |= dict.fromkeys(others, DAYS)
    async with open_redis(redis_url) as one_store, open_redis(redis_url) as other_store:
        one, two = await start("alpaca", one_store), await start("alpaca", other_store)
        await bars_of_each(one.live, others, DAILY)
        await until(lambda: len(alpaca.subscribed()) == 30)
        await two.live.bars("AAPL", "1d")
        chart = two.changes.of("AAPL")
        moved = asyncio.ensure_future(anext(chart))
        await until(lambda: "AAPL" in alpaca.subscribed())
        alpaca.trade("AAPL", 103)

        async def priced(market, symbol, price):
            return (await market.live.quote(symbol)).price == price

        await until(lambda: priced(two, "AAPL", 103))
        await moved
        assert (len(alpaca.sockets), len(alpaca.subscribed()), alpaca.stream_errors) == (1, 30, [])

        alpaca.requests.clear()
        polled = sorted(set(others) - alpaca.subscribed())
        for symbol in polled:
            alpaca.trade(symbol, 102)
        clock.now += 100
        for symbol in polled:
            assert await priced(one, symbol, 102)
        assert len(alpaca.requests) <= 3


async def test_another_process_takes_over_the_stream(alpaca, start, sqlite, tmp_path, clock):

    async with open_market("alpaca", sqlite, tmp_path, access=Settings().access, clock=clock) as first:
        await first.live.bars("AAPL", "1d")
        await until(lambda: alpaca.subscribed() == {"AAPL"})
        held = set(alpaca.sockets)
        await (await start("alpaca")).live.bars("AAPL", "1d")
    await until(lambda: alpaca.subscribed() == {"AAPL"} and set(alpaca.sockets) != held)


async def test_a_smaller_plan_streams_what_it_allows(alpaca, start):
    symbols = ["AAPL", "MSFT", "NVDA", "TSLA", "AMD"]
    alpaca.days, alpaca.most_symbols = dict.fromkeys(symbols, DAYS), 3
    await bars_of_each((await start("alpaca")).live, symbols, DAILY)
    await until(lambda: len(alpaca.subscribed()) == 3 and 405 in alpaca.stream_errors)


@pytest.mark.parametrize(
    ("secret", "words"),
    [("wrong-0123456", "Alpaca refused"), ("sé\n0123456", "Alpaca refused"), ("", "Alpaca needs")],
)
async def test_a_wrong_key_is_named_and_never_shown(
    alpaca, start, monkeypatch, caplog, sqlite, secret, words
):
    caplog.set_level(logging.INFO)
    monkeypatch.setenv("APCA_API_SECRET_KEY", secret)
    market = (await start("alpaca")).live
    with pytest.raises(
        NoPrices, match=f"{words} .* key in APCA_API_KEY_ID and APCA_API_SECRET_KEY"
    ) as refusal:
        await market.bars("AAPL", "1d")
    assert not any(part in f"{refusal.value}{caplog.text}" for part in (KEY_ID, "0123456"))


async def test_no_key_is_stored_or_logged(alpaca, open_live, caplog):
    caplog.set_level(logging.INFO)
    app = await open_live()
    await app.call("create_alert", price=104)
    await until(lambda: alpaca.subscribed() == {"AAPL"})
    alpaca.taken = True
    alpaca.drop()
    alpaca.streaming = True
    await until(lambda: alpaca.stream_errors)
    store = app.services.store
    seen = f"{await store.read_records(list(await store.records()))}{caplog.text}"
    assert "Alpaca's stream failed" in seen
    assert not any(key in seen for key in (KEY_ID, SECRET))
