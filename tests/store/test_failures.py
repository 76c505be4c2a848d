"""A store that is full or damaged says so: in its health, its log and its errors."""

import asyncio
from functools import partial

import pytest
import redis

from chartspeak.store.base import Change, StoreFailing
from chartspeak.store.sqlite import open_sqlite
from tests.harness import Redis


async def fill(app):
    """Changes until one is refused."""
    for price in range(1, 400):
        response = await app.http.post(
            "/api/sessions/main/tools/mark_price_level", json={"price": price, "label": "x" * 200}
        )
        if not response.is_success:
            return response
    raise AssertionError("the store never filled")


async def assert_unwell_until(app, caplog, advice, mend):
    refusal, health = await fill(app), await app.http.get("/healthz")
    assert (refusal.status_code, health.status_code) == (503, 503)
    assert [advice in text for text in (refusal.text, health.text, caplog.text)] == [True] * 3
    kept = (await app.chart())["drawings"]
    await mend()
    assert (await app.http.get("/healthz")).is_success
    assert (await app.call("set_chart_style", style="line"))["chart_state"]["drawings"] == kept


async def test_a_full_disk_is_unhealthy_until_there_is_room(chartspeak, caplog):
    store = chartspeak.services.store

    async def limit(pages):
        await store._run(lambda: store._db.execute(f"PRAGMA max_page_count = {pages}").fetchall())

    await limit(12)
    await assert_unwell_until(chartspeak, caplog, "is full, so nothing can be saved", lambda: limit(10**6))


async def test_a_full_redis_is_not_called_unreachable(open_app, tmp_path, caplog):
    with Redis(tmp_path) as server, redis.Redis.from_url(server.url) as client:
        app = await open_app(redis_url=server.url)
        await app.call("mark_price_level", price=500)
        client.config_set("maxmemory", 1)
        mend = partial(asyncio.to_thread, client.config_set, "maxmemory", 0)
        await assert_unwell_until(app, caplog, "Redis refuses to save", mend)


@pytest.mark.parametrize("spoiled", [slice(0, 100), slice(4_096, None)], ids=["its header", "its pages"])
async def test_a_damaged_file_gets_advice_and_is_left_as_it_is(tmp_path, spoiled):
    path = tmp_path / "store.db"
    async with open_sqlite(path) as store:
        await store.write(Change("r", {"a": b"1"}))
    data = bytearray(path.read_bytes())
    data[spoiled] = b"\xff" * len(data[spoiled])
    path.write_bytes(data)
    with pytest.raises(StoreFailing, match=r"is damaged.*move that file aside.*chartspeak restore"):
        async with open_sqlite(path) as store:
            await store.read("r", "a")
    assert path.read_bytes() == data


async def test_sqlite_waits_for_the_disk_before_it_acknowledges(chartspeak):
    store = chartspeak.services.store
    await chartspeak.call("mark_price_level", price=1)
    assert await store._run(lambda: store._db.execute("PRAGMA synchronous").fetchone()) == (2,)
