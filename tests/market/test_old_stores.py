import json
from pathlib import Path

from chartspeak.store.base import Change
from tests.market.stage import day, rows, table_of

FIXTURES = Path(__file__).parents[1] / "fixtures" / "v1"


async def restore(store, name):
    for record, fields in json.loads((FIXTURES / name).read_text()).items():
        await store.write(Change(record, {field: value.encode("latin-1") for field, value in fields.items()}))


async def test_an_import_saved_by_version_1_still_opens(start, sqlite):
    await restore(sqlite, "import.json")
    assert table_of(await (await start("demo")).live.bars("MINE", "1d")) == rows(
        day("2026-06-01"), 86_400, [100, 101, 102]
    )


async def test_yahoos_cache_saved_by_version_1_still_opens(start, sqlite, yahoo):
    await restore(sqlite, "yahoo_cache.json")
    yahoo.status = 500
    market = await start("yahoo")
    assert (await market.live.resolve("ACME.DE")).name == "Acme AG"
    assert (await market.live.bars("ACME.DE", "1d")).close.tolist() == [100, 101, 102]
    assert yahoo.hits == 0
