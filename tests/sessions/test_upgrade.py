"""What format 1 stored opens whole. `shown.json` is what that release itself showed of the fixture."""

import asyncio
import gzip
import json
import sqlite3
from contextlib import closing

import pytest

from chartspeak.alerts.ledger import OUTBOX, Post
from chartspeak.cli.backup import restore_lines
from chartspeak.core.instrument import InstrumentId
from chartspeak.store.base import Change, Notice, StoreUnavailable
from tests.harness import ROOT

FIXTURE = ROOT / "tests/fixtures/v1/full"
SHOWN = json.loads(gzip.decompress((FIXTURE / "shown.json.gz").read_bytes()))
DATABASE = gzip.decompress((FIXTURE / "chartspeak.db.gz").read_bytes())


async def copy_as_stored(store):
    with closing(sqlite3.connect(":memory:")) as old:
        # A copy in memory cannot be in WAL mode, which these two bytes of the header select.
        old.deserialize(DATABASE[:18] + b"\1\1" + DATABASE[20:])
        for record, name, value in old.execute("SELECT * FROM fields"):
            await store.write(Change(record, {name: value}), notices=[Notice("imports")])


@pytest.fixture(params=["sqlite", "redis", "restored to sqlite", "restored to redis"])
async def app(request, open_app, tmp_path, redis_url):
    if request.param == "sqlite":
        (tmp_path / "home").mkdir()
        (tmp_path / "home/chartspeak.db").write_bytes(DATABASE)
    app = await open_app(redis_url=redis_url if "redis" in request.param else None)
    if request.param == "redis":
        await copy_as_stored(app.services.store)
    elif request.param != "sqlite":
        await restore_lines(
            app.services.store, (FIXTURE / "export.jsonl").read_bytes().splitlines(), replace=False
        )
    assert (await app.http.get("/api/imports")).json() == SHOWN["imports"]
    return app


async def assert_shows(app, expected, session="main", but=()):
    rows = (await app.call("list_alerts", session))["result"]["alerts"]
    alerts = [[r["id"], r["symbol"], r["rule"], r["fired"] and r["fired"]["text"], r["unread"]] for r in rows]
    chart, names = await app.chart(session) | {"alerts": alerts}, expected.keys() - set(but)
    assert {name: chart[name] for name in names} == {name: expected[name] for name in names}


async def test_everything_opens_as_that_release_showed_it(app):
    await assert_shows(app, SHOWN["chart"])
    await assert_shows(app, SHOWN["other"], "other")
    real = (await app.services.sessions.open("real")).stored.workspace.drawings_on(
        InstrumentId("AAPL", False)
    )
    assert [drawing.price for drawing in real.values()] == [99.5]
    for symbol, interval in (("MINE", "1d"), ("FAST", "5m")):
        bars = await app.http.get(
            "/api/bars", params={"symbol": symbol, "interval": interval, "timeframe": "MAX"}
        )
        assert bars.json()["close"] == SHOWN["closes"][symbol]
    conversation = (await app.http.get("/api/sessions/main/conversation")).json()
    assert [{name: turn[name] for name in SHOWN["conversation"][0]} for turn in conversation] == SHOWN[
        "conversation"
    ]
    (outbox, yahoo) = await app.services.store.read_records([OUTBOX, "yahoo"])
    assert (len([Post.model_validate_json(post) for post in outbox.values()]), bool(yahoo)) == (3, True)
    for way, steps in (("redo", SHOWN["after_each_redo"]), ("undo", SHOWN["then_after_each_undo"])):
        for expected in steps:
            await app.call(way)
            await assert_shows(app, expected, but=["explained"])
        assert f"nothing to {way}" in await app.refusal(way)
    for _ in steps:
        await app.call("redo")
    for symbol, drawings in SHOWN["drawings"].items():
        assert (await app.call("load_chart", symbol=symbol))["chart_state"]["drawings"] == drawings


async def test_an_upgrade_that_is_cut_short_loses_nothing_and_two_may_race(store, process, monkeypatch):
    async def killed(*_, **__):
        raise StoreUnavailable

    await copy_as_stored(store)
    before = await store.read_records(["session:main"])
    with monkeypatch.context() as patch:
        patch.setattr(store, "write", killed)
        with pytest.raises(StoreUnavailable):
            await process().open("main")
    assert await store.read_records(["session:main"]) == before
    one, other = await asyncio.gather(process().open("main"), process().open("main"))
    assert one.stored.workspace == other.stored.workspace
    assert len(one.stored.workspace.alerts) == len(SHOWN["chart"]["alerts"])
