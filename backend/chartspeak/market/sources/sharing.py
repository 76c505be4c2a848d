"""One stream for all the processes of a store, where a feed allows an account no more.

The process that holds a lease in the store keeps the socket. The others tell it what they want, and it passes
on what they asked for. Notices may be lost, and polling makes up for that.
"""

import asyncio
import secrets
import time
from contextlib import suppress

from pydantic import ValidationError

from chartspeak.core.validation import Frozen
from chartspeak.market.feeds.base import OnEvent, Outdated, RemoteFeed, Tick, Wanted
from chartspeak.store.base import Change, Conflict, Expect, Notice, Store, StoreUnavailable

REVIEW_S = 0.25
RENEW_S = 2.0
LEASE_S = 6


class _Message(Frozen):
    sender: str
    wanted: dict[str, int] | None = None
    ticks: tuple[Tick, ...] = ()
    outdated: tuple[str, ...] = ()


class SharedStream:
    def __init__(self, feed: RemoteFeed, store: Store, wanted: Wanted, on_event: OnEvent) -> None:
        self._feed, self._store, self._wanted, self._on_event = feed, store, wanted, on_event
        self._name, self._record = secrets.token_hex(8), f"cache:{feed.name}:stream"
        self._others: dict[str, tuple[float, dict[str, int]]] = {}
        """By process, when it last spoke and what it wants."""
        self._outbox: list[Tick | Outdated] = []
        self._to_send = asyncio.Event()
        self._stream: asyncio.Task[None] | None = None

    async def run(self) -> None:
        """Until cancelled."""
        try:
            async with self._store.listening(self._record, self._read), asyncio.TaskGroup() as tasks:
                tasks.create_task(self._pass_on())
                await self._take_part()
        finally:
            if self._stream:
                await self._let_go()
                with suppress(Conflict, StoreUnavailable):
                    await self._write_holder(self._name.encode(), None)

    async def _take_part(self) -> None:
        told, renew_at = dict[str, int](), 0.0
        while True:
            wanted, now = dict(self._wanted()), time.monotonic()
            self._others = {name: said for name, said in self._others.items() if now < said[0] + LEASE_S}
            # While the store is away, the holder carries on and no other starts.
            with suppress(StoreUnavailable):
                if wanted != told or (now >= renew_at and (wanted or self._stream)):
                    told, renew_at = wanted, now + RENEW_S
                    await self._send(_Message(sender=self._name, wanted=wanted))
                    await self._claim()
            await asyncio.sleep(REVIEW_S)

    async def _claim(self) -> None:
        (holder,) = await self._store.read(self._record, "holder")
        with suppress(Conflict):
            if holder in (None, self._name.encode()) and self._wanted_by_all():
                await self._write_holder(holder, self._name.encode())
                if self._stream is None:
                    self._stream = asyncio.create_task(self._feed.stream(self._wanted_by_all, self._share))
                return
        await self._let_go()

    async def _write_holder(self, old: bytes | None, new: bytes | None) -> None:
        change = Change(self._record, {"holder": new}, LEASE_S)
        await self._store.write(change, expect=Expect(self._record, "holder", old), durable=False)

    async def _let_go(self) -> None:
        if stream := self._stream:
            self._stream = None
            stream.cancel()
            await asyncio.wait([stream])

    def _wanted_by_all(self) -> dict[str, int]:
        ranks = dict(self._wanted())
        for _, wanted in self._others.values():
            ranks |= {symbol: min(rank, ranks.get(symbol, rank)) for symbol, rank in wanted.items()}
        return ranks

    def _share(self, event: Tick | Outdated) -> None:
        self._on_event(event)
        if any(event.symbol in wanted for _, wanted in self._others.values()):
            self._outbox.append(event)
            self._to_send.set()

    async def _pass_on(self) -> None:
        while await self._to_send.wait():
            self._to_send.clear()
            events, self._outbox = self._outbox, []
            ticks = tuple(event for event in events if isinstance(event, Tick))
            outdated = tuple(event.symbol for event in events if isinstance(event, Outdated))
            with suppress(StoreUnavailable):
                await self._send(_Message(sender=self._name, ticks=ticks, outdated=outdated))

    async def _send(self, message: _Message) -> None:
        await self._store.publish(Notice(self._record, message.model_dump_json().encode()))

    def _read(self, notice: bytes) -> None:
        with suppress(ValidationError):  # An empty one only says that the store has reconnected.
            message = _Message.model_validate_json(notice)
            if message.sender != self._name:
                if message.wanted is not None:
                    self._others[message.sender] = time.monotonic(), message.wanted
                for tick in message.ticks:
                    self._on_event(tick)
                for symbol in message.outdated:
                    self._on_event(Outdated(symbol))
