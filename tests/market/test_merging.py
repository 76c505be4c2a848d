"""Imports over earlier imports, and over a folder's and Yahoo's prices."""

import asyncio

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chartspeak.core.errors import Refused
from chartspeak.market.merging import merged
from tests.market.stage import NEW_YORK, at, bars_of, csv, day, rows, table_of, until, watching

DAYS = [
    *rows(day("2026-06-01"), 86_400, [90, 95, 93, 97, 98]),
    *rows(day("2026-06-08"), 86_400, [99, 100, 101]),
]
MONDAY = rows(at("2026-06-08 09:30"), 300, [98, 99, 99])
TODAY = rows(at("2026-06-10 09:30"), 300, [100, 101, 102, 103, 102, 100, 101])


def scaled(table, ratio):
    return [(time, *(round(price * ratio, 6) for price in prices), volume) for time, *prices, volume in table]


def at_the_open(table):
    return [(time + 48_600, *rest) for time, *rest in table]


async def held(market, symbol="MYDATA", interval="1d"):
    return table_of(await market.live.bars(symbol, interval))


@pytest.mark.parametrize("parts", [(DAYS[:5], DAYS[3:]), (DAYS[5:], DAYS[:5]), (DAYS, DAYS[2:4])])
async def test_a_second_import_is_merged_by_time(start, parts):
    market = await start("demo")
    imported = [await market.imports.add("MYDATA", csv(part)) for part in parts]
    assert (imported[-1].rows, imported[-1].warnings) == (8, ())
    assert await held(await start("demo")) == DAYS


@given(*[st.sets(st.integers(0, 40), min_size=1)] * 2)
def test_merging_loses_no_time_and_the_newer_bar_stays(old, new):
    def bars(days, close):
        return bars_of([rows(n * 86_400, 0, [close])[0] for n in days], "1d")

    both = merged(bars(old, 10), bars(new, 20))
    assert (both.time // 86_400).tolist() == sorted(old | new)
    assert both.close.tolist() == [20 if n in new else 10 for n in sorted(old | new)]


async def test_changed_bars_are_counted_and_only_replace_drops_any(chartspeak):
    async def put(table, zone=None, **options):
        return (
            await chartspeak.http.put("/api/bars/MYDATA", content=csv(table, zone), params=options)
        ).json()

    await put(DAYS)
    await put(MONDAY, NEW_YORK)
    corrected = await put(rows(day("2026-06-02"), 86_400, [96, 93]))
    assert corrected["rows"] == 8
    assert corrected["warnings"] == ["This file changed the prices of 1 bar imported before."]
    await put(DAYS[:2], replace=True)
    assert [each["rows"] for each in (await chartspeak.http.get("/api/imports")).json()] == [3, 2]


async def test_imports_at_the_same_moment_lose_nothing(start, store):
    markets = [await start("demo", store) for _ in range(2)]
    await asyncio.gather(*(markets[n % 2].imports.add("MYDATA", csv([row])) for n, row in enumerate(DAYS)))
    assert await held(await start("demo", store)) == DAYS


@pytest.mark.parametrize(("ratio", "words"), [(0.1, "divided by 10"), (8, "multiplied by 8")])
@pytest.mark.parametrize("order", [1, -1])
async def test_files_from_either_side_of_a_split_meet_on_the_later_scale(start, ratio, words, order):
    market = await start("demo")
    for part in [DAYS[:5], scaled(DAYS[2:], ratio)][::order]:
        imported = await market.imports.add("MYDATA", csv(part))
    assert await held(market) == scaled(DAYS, ratio)
    assert words in imported.warnings[0]


async def test_a_file_imported_again_with_its_zone_leaves_no_shifted_copy(start):
    market, zoneless = await start("demo"), csv(MONDAY, NEW_YORK).replace(b"-04:00", b"")
    await market.imports.add("MYDATA", zoneless)
    with pytest.raises(Refused, match="only one has a time zone"):
        await market.imports.add("MYDATA", csv(TODAY, NEW_YORK))
    await market.imports.add("MYDATA", zoneless, timezone=NEW_YORK)
    assert await held(market, interval="5m") == MONDAY


async def test_a_currency_is_the_symbols_and_outlasts_later_files(chartspeak):
    async def put(table, zone=None, **options):
        answer = await chartspeak.http.put("/api/bars/RELIANCE", content=csv(table, zone), params=options)
        quote = await chartspeak.services.market.live.quote("RELIANCE")
        return answer.json(), quote.currency

    assert (await put(DAYS[:3]))[1] is None
    assert (await put(MONDAY, NEW_YORK, currency="usd"))[1] == "USD"
    assert (await put(DAYS))[1] == "USD"
    answer, currency = await put(DAYS, currency="INR")
    assert (currency, answer["warnings"]) == (
        "INR",
        ["All of RELIANCE's imports are now priced in INR, not USD."],
    )
    assert (await chartspeak.services.market.live.bars("RELIANCE", "5m")).instrument.currency == "INR"
    assert "a currency's code" in (await put(DAYS, currency="rupees"))[0]["detail"]


@pytest.fixture
async def live(yahoo, start):
    yahoo.add("AAPL", "1d", at_the_open(DAYS))
    yahoo.add("AAPL", "5m", TODAY)
    return await start("yahoo")


async def test_minutes_imported_over_a_live_symbol_hide_nothing(live, yahoo, clock):
    await live.imports.add("AAPL", csv(MONDAY, NEW_YORK))
    assert await held(live, "AAPL") == DAYS
    assert await held(live, "AAPL", "5m") == MONDAY + TODAY
    assert len(await held(live, "AAPL", "15m")) == 4
    assert ((await live.live.quote("AAPL")).status, live.live.source_of("AAPL")) == ("live", "yahoo")

    change, later = await watching(live, "AAPL"), rows(at("2026-06-10 10:05"), 0, [104])
    yahoo.add("AAPL", "5m", TODAY + later)
    clock.now += 300
    await change

    async def moved():
        return await held(live, "AAPL", "5m") == MONDAY + TODAY + later

    await until(moved)


async def test_days_imported_over_a_live_symbol_extend_it_and_follow_its_split(live, yahoo, start, clock):
    older = rows(day("2026-05-28"), 86_400, [88, 89])
    await live.imports.add("AAPL", csv(older + DAYS[:4]))
    assert await held(live, "AAPL") == older + DAYS
    assert await held(live, "AAPL", "5m") == TODAY

    yahoo.add("AAPL", "1d", at_the_open(scaled(DAYS, 0.25)))
    clock.now += 86_400
    after = await start("yahoo")

    async def followed():
        return await held(after, "AAPL") == scaled(older + DAYS, 0.25)

    await until(followed)
    assert "divided by 4" in (await after.live.bars("AAPL", "1d")).warnings[0]


async def test_prices_of_something_else_are_never_spliced_in(live):
    other = rows(at("2026-06-08 09:30"), 300, [6_000, 6_010, 6_005])
    await live.imports.add("AAPL", csv(other, NEW_YORK))
    assert (await held(live, "AAPL"), await held(live, "AAPL", "5m")) == (DAYS, other)
    assert "shown alone" in (await live.live.bars("AAPL", "5m")).warnings[0]

    await live.imports.add("AAPL", csv(rows(day("2026-06-08"), 86_400, [6_005, 5_900])))
    quote = await live.live.quote("AAPL")
    assert (quote.price, quote.status) == (5_900, "file")
    assert "do not match" in (await live.live.bars("AAPL", "1d")).warnings[0]


async def test_an_import_opens_with_yahoo_down_and_a_private_name_is_never_sent(live, yahoo):
    yahoo.status = 500
    for symbol in ("MYDATA", "AAPL"):
        assert yahoo.hits == 0
        await live.imports.add(symbol, csv(DAYS))
        assert await held(live, symbol) == DAYS


async def test_an_alert_on_a_folders_symbol_still_fires_after_an_import(open_app, tmp_path):
    (folder := tmp_path / "prices").mkdir()
    (folder / "AAPL.csv").write_bytes(csv(DAYS[:-1]))
    app = await open_app(data=str(folder))
    await app.call("create_alert", price=101, direction="above")
    await app.http.put("/api/bars/AAPL", content=csv(MONDAY, NEW_YORK))
    assert await held(app.services.market, "AAPL") == DAYS[:-1]

    async def fired():
        return "fired" in (await app.call("list_alerts"))["text"].lower()

    assert not await fired()
    (folder / "AAPL.csv").write_bytes(csv(DAYS))
    assert (await app.services.market.live.quote("AAPL")).price == 101
    await until(fired)
