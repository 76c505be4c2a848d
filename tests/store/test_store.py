"""One suite for both stores."""

import asyncio

import pytest

from chartspeak.store.base import CHANGED, Change, Conflict, Expect, Notice, StoreUnavailable
from chartspeak.store.redis import open_redis
from chartspeak.store.sqlite import open_sqlite
from tests.harness import Redis


async def heard(queue):
    return await asyncio.wait_for(queue.get(), 10)


async def test_any_bytes_come_back_as_they_went_in(store):
    values = {"empty": b"", "binary": bytes(range(256)), "marked": b"=x", "ünï code": b"1"}
    await store.write(Change("r", values))
    assert await store.read("r", *values, "absent") == [*values.values(), None]
    assert await store.read_records(["r", "absent"]) == [values, {}]
    assert await store.read_except("r", "b", "mark", "ü") == {"empty": b""}
    assert await store.read_except("absent", "b") == {}


async def test_a_change_that_replaces_leaves_no_old_field_or_expiry(store):
    await store.write(Change("r", {"a": b"1"}, ttl_s=100))
    await store.write(Change("r", {"b": b"2"}, replace=True))
    assert (await store.read_records(["r"]), await store.records()) == ([{"b": b"2"}], {"r": None})


async def test_a_record_with_no_fields_left_is_gone(store):
    await store.write(Change("r", {"a": b"1"}, ttl_s=100), Change("other", {"a": b"1"}))
    await store.write(Change("r", {"a": None}))
    assert await store.records() == {"other": None}
    await store.write(Change("r", {"a": b"2"}))
    assert (await store.records())["r"] is None


@pytest.mark.parametrize(("held", "expected"), [(b"1", b"2"), (b"1", None), (None, b""), (b"", None)])
async def test_a_write_whose_expectation_fails_does_nothing(store, held, expected):
    await store.write(Change("r", {"stamp": held}))
    with pytest.raises(Conflict):
        await store.write(Change("other", {"a": b"1"}), expect=Expect("r", "stamp", expected))
    assert await store.read("other", "a") == [None]


async def test_of_many_writers_with_one_expectation_only_one_wins(store):
    writes = [store.write(Change("r", {"a": b"%d" % n}), expect=Expect("r", "a", None)) for n in range(100)]
    outcomes = await asyncio.gather(*writes, return_exceptions=True)
    assert sum(isinstance(outcome, Conflict) for outcome in outcomes) == 99
    assert await store.read("r", "a") == [b"%d" % outcomes.index(0)]


async def test_a_record_expires_whole(store):
    await store.write(Change("r", {"a": b"1"}, ttl_s=1), Change("kept", {"a": b"1"}))
    await store.write(Change("r", {"b": b"2"}))
    assert await store.records() == {"r": 1, "kept": None}
    await asyncio.sleep(1.1)
    assert await store.read_records(["r", "kept"]) == [{}, {"a": b"1"}]


async def test_a_notice_reaches_its_channel_alone_and_counts_listeners(store):
    mine, others = asyncio.Queue(), asyncio.Queue()
    assert await store.publish(Notice("a", b"early")) == 0
    async with store.listening("a", mine.put_nowait), store.listening("b", others.put_nowait):
        assert await store.write(Change("r", {"a": b"1"}), notices=[Notice("a", b"hello")]) == 1
        await store.publish(Notice("b", b"last"))
        assert (await heard(mine), await heard(others)) == (b"hello", b"last")
    assert mine.empty()


async def test_sqlite_wakes_listeners_when_another_process_writes(tmp_path):
    notices = asyncio.Queue()
    async with open_sqlite(tmp_path / "db") as server, server.listening("a", notices.put_nowait):
        await server.records()
        await server.records()
        async with open_sqlite(tmp_path / "db") as command:
            await command.write(Change("r", {"a": b"1"}))
        assert await heard(notices) == CHANGED


async def test_redis_says_when_it_is_away_and_resubscribes_when_it_returns(tmp_path):
    notices = asyncio.Queue()
    with Redis(tmp_path, durable=True) as redis:
        async with open_redis(redis.url) as store, store.listening("a", notices.put_nowait):
            await asyncio.gather(*(store.write(Change("r", {"a": b"1"})) for _ in range(5)))
            redis.kill()
            assert await heard(notices) == CHANGED
            with pytest.raises(StoreUnavailable):
                await store.read("r", "a")
            await asyncio.to_thread(redis.start)
            assert await heard(notices) == CHANGED
            assert await asyncio.gather(*(store.read("r", "a") for _ in range(5))) == [[b"1"]] * 5
            assert await store.publish(Notice("a", b"back")) == 1
            assert await heard(notices) == b"back"
