import json
from pathlib import Path

from chartspeak.store.base import Change
from tests.market.stage import csv, day, rows, table_of

FIXTURES = Path(__file__).parents[1] / "fixtures" / "v1"


async def restore(store, name):
    for record, fields in json.loads((FIXTURES / name).read_text()).items():
        await store.write(Change(record, {field: value.encode("latin-1") for field, value in fields.items()}))


async def test_an_import_saved_by_version_1_still_opens(start, sqlite):
    await restore(sqlite, "import.json")
    assert table_of(await (await start("demo")).live.bars("MINE", "1d")) == rows(
        day("2026-06-01"), 86_400, [100, 101, 102]
    )


async def test_an_import_of_version_1_is_merged_with(start, sqlite):
    await restore(sqlite, "import.json")
    market = await start("demo")
    await market.imports.add("MINE", csv(rows(day("2026-06-04"), 0, [103])))
    assert (await market.live.bars("MINE", "1d")).close.tolist() == [100, 101, 102, 103]


async def test_the_currency_that_version_1_guessed_for_an_import_is_dropped(start, sqlite):
    await (await start("demo")).imports.add("VUSA.L", csv(rows(day("2026-06-04"), 0, [95])))
    [packed] = await sqlite.read("import:VUSA.L", "1d")
    assert b'"GBP"' in packed
    await sqlite.write(Change("import:VUSA.L", {"1d": packed.replace(b'"GBP"', b'"GBp"')}))
    assert (await (await start("demo")).live.quote("VUSA.L")).currency == "GBP"


async def test_yahoos_cache_saved_by_version_1_still_opens(start, sqlite, yahoo):
    await restore(sqlite, "yahoo_cache.json")
    yahoo.status = 500
    market = await start("yahoo")
    assert (await market.live.resolve("ACME.DE")).name == "Acme AG"
    assert (await market.live.bars("ACME.DE", "1d")).close.tolist() == [100, 101, 102]
    assert yahoo.hits == 0
