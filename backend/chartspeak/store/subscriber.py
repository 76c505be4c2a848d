"""A process's one pub/sub connection to Redis, kept subscribed to whatever is being listened to."""

import asyncio
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from redis import RedisError
from redis.asyncio import ConnectionPool

PING_S = 20
"""Hosted Redis closes idle connections, and a dead one says nothing."""
SILENCE_S = PING_S + 5
RECONNECT_S = 0.5
CONFIRM_S = 1


class Subscriber:
    def __init__(
        self,
        pool: ConnectionPool,
        channels: Callable[[], set[str]],
        on_message: Callable[[str, bytes], None],
        on_gap: Callable[[], None],
    ) -> None:
        """`on_gap` is called when the connection is lost, and again when it is back and subscribed."""
        self._pool = pool
        self._channels = channels
        self._on_message = on_message
        self._on_gap = on_gap
        self._behind = asyncio.Event()
        self._confirmed = asyncio.Event()
        self._down = False

    def catch_up_soon(self) -> None:
        self._behind.set()

    async def catch_up(self) -> None:
        """Wait until Redis has confirmed the channels. While it is away, `on_gap` will make up for it."""
        self._behind.set()
        if not self._down:
            with suppress(TimeoutError):
                async with asyncio.timeout(CONFIRM_S):
                    await self._confirmed.wait()

    async def run(self) -> None:
        while True:
            connection = self._pool.make_connection()  # type: ignore[no-untyped-call]
            unconfirmed: deque[asyncio.Event] = deque()
            try:
                async with asyncio.timeout(SILENCE_S):
                    await connection.connect()
                async with asyncio.TaskGroup() as tasks:
                    tasks.create_task(self._send(connection, unconfirmed))
                    tasks.create_task(self._receive(connection, unconfirmed))
            except* (RedisError, OSError):
                if not self._down:
                    self._down = True
                    self._on_gap()
            finally:
                await connection.disconnect(nowait=True)
            await asyncio.sleep(RECONNECT_S)

    async def _send(self, connection: Any, unconfirmed: deque[asyncio.Event]) -> None:
        subscribed: set[str] = set()
        while True:
            self._behind.clear()
            unconfirmed.append(self._confirmed)
            self._confirmed = asyncio.Event()
            wanted = self._channels()
            changes = [("SUBSCRIBE", *(wanted - subscribed)), ("UNSUBSCRIBE", *(subscribed - wanted))]
            # Redis answers in order, so the answer to this ping confirms what went before it.
            commands = [*(change for change in changes if len(change) > 1), ("PING",)]
            await connection.send_packed_command(connection.pack_commands(commands))
            subscribed = wanted
            with suppress(TimeoutError):
                async with asyncio.timeout(PING_S):
                    await self._behind.wait()

    async def _receive(self, connection: Any, unconfirmed: deque[asyncio.Event]) -> None:
        while True:
            match await connection.read_response(timeout=SILENCE_S):
                case [b"message", channel, message]:
                    self._on_message(channel.decode(), message)
                case [b"pong", _] | b"PONG":
                    unconfirmed.popleft().set()
                    if self._down:
                        self._down = False
                        self._on_gap()
                case None:
                    raise TimeoutError
