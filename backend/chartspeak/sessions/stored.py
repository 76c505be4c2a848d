"""A process's copy of one stored session, and the one path by which it is written.

Every write is a compare-and-set of the record's stamp. It stores the head and the items that changed.
"""

import asyncio
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Coroutine, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

from chartspeak.sessions.records import (
    KEPT_COMMANDS,
    STEP,
    TEMPORARY_TTL_S,
    TURN,
    WATCHED,
    Head,
    PastTurn,
    item_fields,
    read_items,
    session_record,
)
from chartspeak.sessions.upgrade import is_current, upgraded
from chartspeak.store.base import CHANGED, Change, Conflict, Expect, Notice, Store, StoreUnavailable
from chartspeak.workspace.workspace import ALERTS, BASES, SCHEDULES, Workspace

MAX_EDITS_LISTED = 24


@dataclass
class Revision:
    """What one write makes of a session."""

    head: Head
    workspace: Workspace
    commands: Sequence[str] = ()
    fields: dict[str, bytes | None] = field(default_factory=dict)
    """Undo steps and past turns."""
    others: list[Change] = field(default_factory=list)
    frame: bytes | None = None
    """For the session's tabs, which are also told of any change to the workspace."""
    signal: Notice | None = None
    on_saved: Callable[[], None] | None = None
    """Called once it is stored, even if the caller has been cancelled meanwhile."""


class StoredSession:
    """Shared by all of a process's callers. Until something is written, it exists only here."""

    def __init__(
        self, store: Store, session_id: str, new_workspace: Callable[[], Workspace], *, temporary: bool
    ) -> None:
        self.id, self.store, self.record = session_id, store, session_record(session_id)
        self._new_workspace = new_workspace
        self._reset(temporary)
        self.has_tabs = False
        """Whether a tab was connected when the tabs were last told something."""
        self.last_turn: PastTurn | None = None
        self._lock = asyncio.Lock()
        self._outage: StoreUnavailable | None = None

    @property
    def exists(self) -> bool:
        return self._stamp is not None

    async def refresh(self) -> None:
        async with self._locked():
            await self._read()

    async def revise(self, plan: Callable[[], Awaitable[Revision | None]], *, refresh: bool = False) -> None:
        """Write what `plan` makes of the session, planning again whenever another process got in first."""
        async with self._locked():
            if refresh:
                await self._read()
            while revision := await plan():
                try:
                    write = self._write(revision)
                    await (_shielded(write) if revision.on_saved else write)
                    return
                except Conflict:
                    await self._read()

    @asynccontextmanager
    async def _locked(self) -> AsyncIterator[None]:
        """First come, first served. Those who waited through an outage share it, and do not each time out."""
        earlier = self._outage
        async with self._lock:
            if self._outage is not earlier:
                raise StoreUnavailable(str(self._outage))
            try:
                yield
            except StoreUnavailable as outage:
                self._outage = outage
                raise

    def _reset(self, temporary: bool) -> None:
        self.head = Head(epoch=secrets.token_hex(8), temporary=temporary)
        self.workspace = self._new_workspace()
        self._stamp: bytes | None = None

    async def _read(self) -> None:
        wanted: list[str] = []
        while True:
            stamp, saved, *items = await self.store.read(self.record, "stamp", "head", *wanted)
            if stamp == self._stamp:
                return None
            if stamp is None or saved is None or _first_half(stamp) != _first_half(self._stamp):
                return await self._read_whole()
            head = Head.model_validate_json(saved)
            if not head.edited_since <= self.head.seq <= head.seq:
                return await self._read_whole()
            changed = [name for name, seq in head.edited.items() if seq > self.head.seq]
            if set(changed) <= set(wanted):
                return self._load(stamp, head, self.workspace, dict(zip(wanted, items, strict=True)))
            wanted = changed

    async def _read_whole(self) -> None:
        self.last_turn = None
        while fields := await self.store.read_except(self.record, STEP, TURN):
            if is_current(fields["head"]):
                self._load(fields["stamp"], Head.model_validate_json(fields["head"]), Workspace(), fields)
                return
            await self._upgrade()
        self._reset(temporary=False)

    def _load(self, stamp: bytes, head: Head, base: Workspace, fields: Mapping[str, bytes | None]) -> None:
        items = read_items(fields)
        self.workspace = Workspace((base.with_items(items) if items else base).kinds, head.marks)
        self.head, self._stamp = head, stamp

    async def _upgrade(self) -> None:
        """In one write, so that a process that is killed halfway leaves the old record whole."""
        (old,) = await self.store.read_records([self.record])
        if old:
            fields = await asyncio.to_thread(upgraded, old)
            ttl_s = TEMPORARY_TTL_S if Head.model_validate_json(fields["head"]).temporary else None
            with suppress(Conflict):
                await self.store.write(
                    Change(self.record, fields | {"stamp": new_stamp()}, ttl_s, replace=True),
                    expect=Expect(self.record, "stamp", old["stamp"]),
                )

    async def _write(self, revision: Revision) -> None:
        workspace, stamp = revision.workspace, new_stamp(self._stamp)
        edits = workspace.edits_since(self.workspace)
        items = item_fields(edits if self.exists else workspace.edits_since(Workspace()))
        is_changed = bool(edits or revision.commands)
        head = _next_head(revision, items) if is_changed else revision.head
        fields = {"stamp": stamp, "head": head.model_dump_json().encode(), **items, **revision.fields}
        changes = [Change(self.record, fields, TEMPORARY_TTL_S if head.temporary else None), *revision.others]
        messages = [*([CHANGED] if is_changed else []), *([revision.frame] if revision.frame else [])]
        notices = [Notice(self.record, message) for message in messages]
        notices += [revision.signal] if revision.signal else []
        if any(
            key.shelf in (ALERTS, SCHEDULES) or (key.shelf == BASES and workspace.alerts) for key in edits
        ):
            changes.append(
                Change(WATCHED, {self.id: stamp if workspace.alerts or workspace.schedules else None})
            )
            notices.append(Notice(WATCHED))
        durable = bool(revision.fields or revision.on_saved)  # A place in the queue need not be.
        expect = Expect(self.record, "stamp", self._stamp)
        listeners = await self.store.write(*changes, expect=expect, notices=notices, durable=durable)
        self.has_tabs = listeners > 0 if messages else self.has_tabs
        self.head, self.workspace, self._stamp = head, workspace, stamp
        if revision.on_saved:
            revision.on_saved()


def new_stamp(earlier: bytes | None = None) -> bytes:
    """Its first half changes only when the whole record is replaced, which must then be read again."""
    return (_first_half(earlier) or secrets.token_hex(8).encode()) + b" " + secrets.token_hex(8).encode()


def _first_half(stamp: bytes | None) -> bytes | None:
    return stamp and stamp.partition(b" ")[0]


def _next_head(revision: Revision, items: Collection[str]) -> Head:
    head = revision.head
    seq = head.seq + 1
    edited = [
        *((name, at) for name, at in head.edited.items() if name not in items),
        *((name, seq) for name in items),
    ]
    return head.but(
        seq=seq,
        marks=revision.workspace.marks,
        log=(*head.log, *((seq, text) for text in revision.commands))[-KEPT_COMMANDS:],
        edited=dict(edited[-MAX_EDITS_LISTED:]),
        edited_since=max([head.edited_since, *(at for _, at in edited[:-MAX_EDITS_LISTED])]),
    )


async def _shielded(work: Coroutine[Any, Any, None]) -> None:
    """A cancelled turn must still learn whether its write landed, or its reply would leave it out."""
    task = asyncio.ensure_future(work)
    try:
        await asyncio.shield(task)
    except asyncio.CancelledError:
        await asyncio.gather(task, return_exceptions=True)
        raise
