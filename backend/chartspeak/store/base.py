"""The one interface to storage: named records of byte fields, written atomically, and notices."""

import asyncio
import logging
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass

log = logging.getLogger("chartspeak")

_PROBE, _PROBE_BYTES = "cache:probe", 100_000
_RETRY_S = 1.0
CHANGED = b""
"""The notice that means "read again". Every listener also gets it when notices may have been missed."""

Listener = Callable[[bytes], None]


class StoreUnavailable(Exception):
    """The store cannot be reached just now."""


class StoreFailing(StoreUnavailable):
    """The store answers, but cannot do its job: it is full or damaged. The message says what to do."""


class Conflict(Exception):
    """A write's expectation did not hold, so none of it happened."""


@dataclass(frozen=True)
class Change:
    record: str
    fields: Mapping[str, bytes | None]
    """None deletes a field. A record with no fields does not exist."""
    ttl_s: int | None = None
    """The whole record expires this long from now. None leaves its expiry as it is."""
    replace: bool = False
    """The record's other fields, and its expiry, go first."""


@dataclass(frozen=True)
class Expect:
    record: str
    field: str
    value: bytes | None


@dataclass(frozen=True)
class Notice:
    channel: str
    message: bytes = CHANGED


class Store(ABC):
    """Every method raises `StoreUnavailable` quickly when the store is out of reach."""

    def __init__(self) -> None:
        self._listeners: dict[str, list[Listener]] = {}
        self.failure: str | None = None
        """Why it is failing, until `check` finds it working again."""

    @abstractmethod
    async def read(self, record: str, *fields: str) -> list[bytes | None]: ...

    @abstractmethod
    async def read_except(self, record: str, *prefixes: str) -> dict[str, bytes]:
        """The record as of one moment, but for the fields whose names start so."""

    @abstractmethod
    async def read_records(self, records: Sequence[str]) -> list[dict[str, bytes]]:
        """Every field of each record."""

    @abstractmethod
    async def write(
        self,
        *changes: Change,
        expect: Expect | None = None,
        notices: Sequence[Notice] = (),
        durable: bool = True,
    ) -> int:
        """Make all the changes and then send the notices, or raise `Conflict` and do neither.

        One that need not be `durable` may be lost to a power cut, until a later write.
        Returns how many processes listen to the first notice's channel.
        """

    @abstractmethod
    async def records(self) -> dict[str, int | None]:
        """Each record's name, with its seconds left. This walks the whole store."""

    async def publish(self, notice: Notice) -> int:
        return await self.write(notices=[notice])

    async def check(self) -> None:
        """Raises `StoreUnavailable` unless it works. After a failure, only a good write shows that."""
        if self.failure is None:
            await self.read(_PROBE, "probe")
            return
        await self.write(Change(_PROBE, {"probe": bytes(_PROBE_BYTES)}, ttl_s=1))
        self.failure = None
        log.warning("The store takes writes again.")
        self._wake_all()

    @asynccontextmanager
    async def listening(self, channel: str, listener: Listener) -> AsyncIterator[None]:
        """Call `listener`, which must not block or raise, with each notice from any process."""
        listeners = self._listeners.setdefault(channel, [])
        listeners.append(listener)
        try:
            await self._join(channel)
            yield
        finally:
            listeners.remove(listener)
            if not listeners:
                del self._listeners[channel]
                await self._leave(channel)

    async def on_each_notice(self, channel: str, read: Callable[[], Awaitable[None]]) -> None:
        """Call `read` now, and after each notice from any process. Runs until cancelled."""
        noticed = asyncio.Event()
        while True:
            try:
                async with self.listening(channel, lambda _: noticed.set()):
                    while True:
                        noticed.clear()
                        await read()
                        await noticed.wait()
            except StoreUnavailable:
                await asyncio.sleep(_RETRY_S)

    @abstractmethod
    async def _join(self, channel: str) -> None: ...

    @abstractmethod
    async def _leave(self, channel: str) -> None: ...

    def _failing(self, reason: str) -> StoreFailing:
        """Log the failure and tell every listener, once."""
        if self.failure != reason:
            self.failure = reason
            log.error("%s", reason)
            self._wake_all()
        return StoreFailing(reason)

    def _deliver(self, notice: Notice) -> None:
        for listener in tuple(self._listeners.get(notice.channel, ())):
            listener(notice.message)

    def _wake_all(self) -> None:
        for channel in tuple(self._listeners):
            self._deliver(Notice(channel))
