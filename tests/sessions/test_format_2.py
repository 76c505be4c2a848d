"""What format 2 stored opens whole. Never make the fixture again: it stands for the stores that users have.

A real server wrote it, on the demo and three made-up price files. `shown.json` has requests, in order, with
what that release answered. None of the answers depends on the date, and no alert that is armed can fire.
"""

import gzip
import json
import sqlite3
from contextlib import closing

import pytest

from chartspeak.alerts.ledger import OUTBOX, Post
from chartspeak.cli.backup import restore_lines
from chartspeak.market.sources.saved import SavedPrices
from chartspeak.sessions.records import WATCHED
from chartspeak.store.base import Change
from chartspeak.store.redis import open_redis
from chartspeak.store.sqlite import open_sqlite
from tests.harness import ROOT


def unpacked(name):
    return gzip.decompress((ROOT / f"tests/fixtures/v2/{name}.gz").read_bytes())


SHOWN = json.loads(unpacked("shown.json"))


async def copy_as_stored(database, store):
    with closing(sqlite3.connect(database)) as old:
        rows = old.execute("SELECT record, field, value FROM fields").fetchall()
    for record, name, value in rows:
        await store.write(Change(record, {name: value}))


@pytest.fixture(params=["sqlite", "redis", "restored to sqlite", "restored to redis"])
async def app(request, open_app, tmp_path):
    url = request.getfixturevalue("redis_url") if "redis" in request.param else None
    database = tmp_path / "chartspeak.db"
    if "restored" in request.param:
        async with open_redis(url) if url else open_sqlite(database) as store:
            await restore_lines(store, unpacked("export.jsonl").splitlines(), replace=False)
    else:
        database.write_bytes(unpacked("chartspeak.db"))
        if url:
            async with open_redis(url) as store:
                await copy_as_stored(database, store)
    return await open_app(home=tmp_path, redis_url=url)


def comparable(answer, shown):
    """Without the fields that later releases add, at any depth."""
    if isinstance(answer, dict) and isinstance(shown, dict) and shown:
        if answer.get("status") == "blind":  # The files have ended, so in market hours their alerts say this.
            answer = answer | {"status": "armed"}
        return {name: comparable(answer[name], shown[name]) for name in shown if name in answer}
    if isinstance(answer, list) and isinstance(shown, list) and len(answer) == len(shown):
        return list(map(comparable, answer, shown))
    return answer


async def test_everything_opens_as_that_release_showed_it(app):
    store = app.services.store
    outbox, watched = await store.read_records([OUTBOX, WATCHED])
    posts = {name: Post.model_validate_json(post).model_dump(mode="json") for name, post in outbox.items()}
    assert comparable(posts, SHOWN["outbox"]) == SHOWN["outbox"]
    assert watched.keys() == {"main", "split"}
    assert await SavedPrices(store, "yahoo").has_had_real_prices()

    for number, asked in enumerate(SHOWN["requests"]):
        path = asked.get("get") or asked["post"]
        response = await (app.http.get(path) if "get" in asked else app.http.post(path, json=asked["body"]))
        where = f"request {number}, {path}"
        assert response.status_code == (422 if asked.get("refused") else 200), f"{where}: {response.text}"
        if (shown := asked.get("answer", {})) != {}:
            answer = response.text if isinstance(shown, str) else response.json()
            assert comparable(answer, shown) == shown, where
