"""The limits that a hosted Redis has."""

import os

import pytest
from redis.asyncio import Redis

from chartspeak.store import redis
from chartspeak.store.base import Change, Conflict, Expect, StoreUnavailable


async def test_a_write_too_large_for_one_request_is_still_whole_or_not_at_all(redis_url, monkeypatch):
    monkeypatch.setattr(redis, "REQUEST_BYTES", 1_000)
    sizes, send = [], Redis.execute_command

    def measured(client, *arguments, **options):
        sizes.append(sum(len(each) for each in arguments if isinstance(each, bytes)))
        return send(client, *arguments, **options)

    monkeypatch.setattr(Redis, "execute_command", measured)
    fields = {"large": os.urandom(3_500), "empty": b"", **{str(n): os.urandom(300) for n in range(8)}}
    async with redis.open_redis(redis_url) as store:
        await store.write(Change("import", fields), Change("index", {"a": b"@1"}))
        assert await store.records() == {"import": None, "index": None}
        with pytest.raises(Conflict):
            await store.write(Change("import", {"large": bytes(2_000)}), expect=Expect("index", "a", None))
        assert await store.read_records(["import", "index"]) == [fields, {"a": b"@1"}]
    assert max(sizes) < 1_100


async def test_an_error_from_redis_is_passed_on(redis_url):
    async with redis.open_redis(redis_url) as store, Redis.from_url(redis_url) as other:
        await other.set(f"{redis.PREFIX}plain", "text")
        with pytest.raises(StoreUnavailable, match=r"refuses to answer \(WRONGTYPE"):
            await store.read("plain", "field")
