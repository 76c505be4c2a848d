import pytest

from chartspeak.core.errors import Refused, UnknownSymbol
from chartspeak.market.feeds.imports import Imported
from chartspeak.market.pricefile import AmbiguousDates
from chartspeak.store.base import StoreUnavailable
from chartspeak.store.sqlite import open_sqlite
from tests.market.stage import NEW_YORK, at, csv, day, rows, table_of, until, watching

WEEK = rows(day("2026-06-01"), 86_400, [100, 101, 102, 103, 104])
HOURS = rows(at("2026-06-05 09:30"), 3_600, [104] * 7)


async def test_an_import_is_seen_by_a_running_process_and_after_a_restart(start, store):
    first, second = await start("demo", store), await start("demo", store)
    imported = await first.imports.add("mydata", csv(WEEK))
    assert imported == Imported(symbol="MYDATA", interval="1d", rows=5, warnings=())
    await until(lambda: second.live.source_of("MYDATA") == "files")
    for market in (first, second, await start("demo", store)):
        assert (await market.live.resolve("mydata")).symbol == "MYDATA"
        assert table_of(await market.live.bars("MYDATA", "1d")) == WEEK
        assert await market.imports.listed() == [imported]

    await first.imports.add("MYDATA", csv(WEEK[:4]), replace=True)

    async def replaced():
        return len(await second.live.bars("MYDATA", "1d")) == 4

    await until(replaced)


async def test_an_import_by_a_command_reaches_the_server_on_sqlite(start, tmp_path):
    server = await start("demo")
    async with open_sqlite(tmp_path / "store.db") as other:
        await (await start("demo", other)).imports.add("MYDATA", csv(WEEK))
    assert (await server.live.resolve("MYDATA")).symbol == "MYDATA"


async def test_an_imported_symbol_never_mixes_with_the_demo_and_watchers_hear_of_it(start, clock):
    clock.now = at("2026-06-13 12:00")
    market, other = await start("demo"), await start("demo")
    await market.live.quote("AAPL")
    change = await watching(market, "AAPL")
    await other.imports.add("AAPL", csv(WEEK))
    await change
    quote = await market.live.quote("AAPL")
    assert (quote.name, quote.price, quote.source, market.live.source_of("MSFT")) == (
        "Apple",
        104,
        "files",
        "demo",
    )
    assert (
        await market.live.nearest_interval("AAPL", "5m", "1D"),
        market.live.look_back_days("AAPL", "5m"),
    ) == ("1d", None)
    with pytest.raises(Refused, match="no 5-minute bars"):
        await market.live.bars("AAPL", "5m")

    change = await watching(market, "AAPL")
    await other.imports.remove("aapl")
    await change
    assert (await market.live.quote("AAPL")).source == "demo"


async def test_one_interval_or_all_can_be_removed_leaving_nothing_behind(start, sqlite):
    market = await start("demo")
    for data in (csv(WEEK), csv(HOURS, NEW_YORK)):
        await market.imports.add("MYDATA", data)
    with pytest.raises(Refused, match="It has 1h, 1d"):
        await market.imports.remove("MYDATA", "5m")
    await market.imports.remove("MYDATA", "1d")
    assert [imported.interval for imported in await market.imports.listed()] == ["1h"]
    assert len(await market.live.bars("MYDATA", "1d")) == 1
    await market.imports.remove("MYDATA")
    assert await sqlite.records() == {}
    with pytest.raises(Refused, match="Nothing is imported"):
        await market.imports.remove("MYDATA")
    with pytest.raises(UnknownSymbol):
        await market.live.resolve("MYDATA")


async def test_a_refused_file_leaves_the_earlier_one_in_place(start):
    market = await start("demo")
    await market.imports.add("MYDATA", csv(WEEK))
    unclear = b"Date,Close\n01/02/2026,5\n"
    with pytest.raises(AmbiguousDates):
        await market.imports.add("MYDATA", unclear)
    with pytest.raises(Refused, match="cannot be a symbol"):
        await market.imports.add("<img src=x>", csv(WEEK))
    assert table_of(await market.live.bars("MYDATA", "1d")) == WEEK
    await market.imports.add("MYDATA", unclear, day_first=True, replace=True)
    assert (await market.live.bars("MYDATA", "1d")).time.tolist() == [day("2026-02-01")]
    assert (await market.live.quote("MYDATA")).previous_close is None


async def test_prices_in_memory_serve_while_the_store_is_away(start, sqlite, monkeypatch):
    market = await start("demo")
    await market.imports.add("MYDATA", csv(WEEK))
    await market.live.bars("MYDATA", "1d")

    async def away(*_):
        raise StoreUnavailable

    monkeypatch.setattr(sqlite, "_run", away)
    sqlite._wake_all()
    assert (await market.live.quote((await market.live.resolve("MYDATA")).symbol)).price == 104
    assert (await market.live.quote("AAPL")).source == "demo"
    with pytest.raises(StoreUnavailable):
        await market.imports.add("MYDATA", csv(WEEK[:4]))
