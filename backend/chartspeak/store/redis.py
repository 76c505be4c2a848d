"""The store in Redis, which any number of processes can share. A record is a hash."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import Any

from redis import AuthenticationError, RedisError, ResponseError
from redis.asyncio import BlockingConnectionPool, Redis

from chartspeak.store.base import Change, Conflict, Expect, Notice, Store, StoreUnavailable
from chartspeak.store.subscriber import Subscriber

PREFIX = "chartspeak:"
TIMEOUT_S = 2
BULK_TIMEOUT_S = 30
BULK_BYTES = 500_000
CONNECTIONS = 32
REQUEST_BYTES = 8_000_000
"""Upstash takes at most 10 MB in one request."""
STAGED_S = 600

# KEYS: the expected record, the staged values, then each changed record.
# ARGV: the expected field and its value ("" for none, else behind "="); then for each change its time to
# live, whether it replaces, its number of fields, and each field with its value in the same form, or if
# staged, as "@" and its number of pieces; then each notice's channel and message.
WRITE = """
if ARGV[1] ~= '' then
  local held = redis.call('HGET', KEYS[1], ARGV[1])
  if (held and '=' .. held or '') ~= ARGV[2] then return -1 end
end
local at, piece = 3, 0
local function value(marked)
  if string.sub(marked, 1, 1) == '=' then return string.sub(marked, 2) end
  local pieces = {}
  for n = 1, tonumber(string.sub(marked, 2)) do
    piece = piece + 1
    pieces[n] = redis.call('HGET', KEYS[2], piece)
  end
  return table.concat(pieces)
end
for key = 3, #KEYS do
  local ttl, fields = tonumber(ARGV[at]), tonumber(ARGV[at + 2])
  if ARGV[at + 1] == '1' then redis.call('DEL', KEYS[key]) end
  at = at + 3
  for _ = 1, fields do
    if ARGV[at + 1] == '' then redis.call('HDEL', KEYS[key], ARGV[at])
    else redis.call('HSET', KEYS[key], ARGV[at], value(ARGV[at + 1])) end
    at = at + 2
  end
  if ttl > 0 then redis.call('EXPIRE', KEYS[key], ttl) end
end
if piece > 0 then redis.call('DEL', KEYS[2]) end
local listeners = {}
for notice = at, #ARGV, 2 do
  table.insert(listeners, redis.call('PUBLISH', ARGV[notice], ARGV[notice + 1]))
end
return listeners[1] or 0
"""
READ_EXCEPT = """
local found = {}
for _, field in ipairs(redis.call('HKEYS', KEYS[1])) do
  local wanted = true
  for _, prefix in ipairs(ARGV) do wanted = wanted and string.sub(field, 1, #prefix) ~= prefix end
  if wanted then table.insert(found, {field, redis.call('HGET', KEYS[1], field)}) end
end
return found
"""


class RedisStore(Store):
    def __init__(self, pool: BlockingConnectionPool) -> None:
        super().__init__()
        self._redis: Any = Redis(connection_pool=pool)
        self._write = self._redis.register_script(WRITE)
        self._read_except = self._redis.register_script(READ_EXCEPT)
        # Unlike keys, channels are common to all of a server's databases.
        self._channel_prefix = f"{PREFIX}{pool.connection_kwargs.get('db', 0)}:"
        self.subscriber = Subscriber(
            pool,
            channels=lambda: {self._channel_prefix + channel for channel in self._listeners},
            on_message=lambda channel, text: self._deliver(
                Notice(channel.removeprefix(self._channel_prefix), text)
            ),
            on_gap=self._wake_all,
        )

    async def read(self, record: str, *fields: str) -> list[bytes | None]:
        async with _reaching_redis(TIMEOUT_S):
            values: list[bytes | None] = await self._redis.hmget(PREFIX + record, fields)
        return values

    async def read_except(self, record: str, *prefixes: str) -> dict[str, bytes]:
        async with _reaching_redis(BULK_TIMEOUT_S):
            return {
                field.decode(): value for field, value in await self._read_except([PREFIX + record], prefixes)
            }

    async def read_records(self, records: Sequence[str]) -> list[dict[str, bytes]]:
        hashes = await self._for_each(records, "HGETALL")
        return [{field.decode(): value for field, value in fields.items()} for fields in hashes]

    async def write(
        self,
        *changes: Change,
        expect: Expect | None = None,
        notices: Sequence[Notice] = (),
        durable: bool = True,
    ) -> int:
        size = sum(len(value or b"") for change in changes for value in change.fields.values())
        staged = f"cache:staged:{secrets.token_hex(8)}" if size > REQUEST_BYTES else ""
        records = [expect.record if expect else "", staged, *(change.record for change in changes)]
        pieces: list[bytes] = []
        arguments: list[str | bytes | int] = [expect.field, _lua_arg(expect.value)] if expect else ["", ""]
        for change in changes:
            arguments += [change.ttl_s or 0, int(change.replace), len(change.fields)]
            for field, value in change.fields.items():
                if staged and value:
                    cut = [value[at : at + REQUEST_BYTES] for at in range(0, len(value), REQUEST_BYTES)]
                    pieces += cut
                    arguments += [field, f"@{len(cut)}"]
                else:
                    arguments += [field, _lua_arg(value)]
        for notice in notices:
            arguments += [self._channel_prefix + notice.channel, notice.message]
        await self._stage(staged, pieces)
        async with _reaching_redis(TIMEOUT_S if size < BULK_BYTES else BULK_TIMEOUT_S):
            try:
                listeners: int = await self._write([PREFIX + each for each in records], arguments)
            except ResponseError as refusal:
                raise self._failing(_refusal_advice(refusal, "save")) from refusal
        if listeners < 0:
            raise Conflict
        return listeners

    async def _stage(self, record: str, pieces: Sequence[bytes]) -> None:
        """Sends the values of a large write ahead, in several requests. The write itself is still one."""
        batch: dict[str, bytes] = {}
        size = 0
        for number, piece in enumerate(pieces, 1):
            batch[str(number)], size = piece, size + len(piece)
            if number == len(pieces) or size + len(pieces[number]) > REQUEST_BYTES:
                await self.write(Change(record, batch, STAGED_S))
                batch, size = {}, 0

    async def records(self) -> dict[str, int | None]:
        async with _reaching_redis(BULK_TIMEOUT_S):
            keys = {key async for key in self._redis.scan_iter(f"{PREFIX}*", count=1_000)}
        names = [key.decode().removeprefix(PREFIX) for key in keys]
        ttls = await self._for_each(names, "TTL")
        return {
            name: None if ttl == -1 else max(ttl, 1)
            for name, ttl in zip(names, ttls, strict=True)
            if ttl != -2
        }

    async def _for_each(self, records: Sequence[str], command: str) -> list[Any]:
        pipeline = self._redis.pipeline(transaction=False)
        for record in records:
            pipeline.execute_command(command, PREFIX + record)
        async with _reaching_redis(BULK_TIMEOUT_S):
            answers: list[Any] = await pipeline.execute()
        return answers

    async def _join(self, channel: str) -> None:
        await self.subscriber.catch_up()

    async def _leave(self, channel: str) -> None:
        self.subscriber.catch_up_soon()


def _refusal_advice(refusal: RedisError, action: str) -> str:
    said = str(refusal).partition(" script: ")[0].strip(". ")[:200]
    return f"Redis refuses to {action} ({said}). Check its memory, its disk and your plan's limits."


def _lua_arg(value: bytes | None) -> bytes:
    return b"" if value is None else b"=" + value


@asynccontextmanager
async def _reaching_redis(timeout_s: float) -> AsyncIterator[None]:
    # The client's own timeouts use `asyncio.wait_for`, which on Python 3.11 can swallow a cancellation.
    try:
        async with asyncio.timeout(timeout_s):
            yield
    except AuthenticationError as error:
        raise StoreUnavailable("Redis refuses the password. Check REDIS_URL.") from error
    except ResponseError as refusal:
        raise StoreUnavailable(_refusal_advice(refusal, "answer")) from refusal
    except (RedisError, OSError) as error:
        raise StoreUnavailable(
            f"Redis is not answering ({type(error).__name__}). Try again in a moment."
        ) from error


@asynccontextmanager
async def open_redis(url: str) -> AsyncIterator[Store]:
    # No retries: a write whose answer was lost may have landed, and only its caller can tell.
    pool = BlockingConnectionPool.from_url(
        url,
        protocol=2,
        max_connections=CONNECTIONS,
        timeout=None,
        socket_timeout=None,
        socket_connect_timeout=TIMEOUT_S,
        socket_keepalive=True,
    )
    store = RedisStore(pool)
    subscribing = asyncio.create_task(store.subscriber.run())
    try:
        yield store
    finally:
        subscribing.cancel()
        await asyncio.wait([subscribing])
        await pool.aclose()
