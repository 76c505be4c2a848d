"""Which alerts have fired. Each fires in one atomic write, however many processes notice at once."""

from collections.abc import Sequence
from typing import Literal

from chartspeak.alerts.notice import AlertsFrame
from chartspeak.core.validation import Frozen
from chartspeak.sessions.head import session_record
from chartspeak.store.base import Change, Conflict, Expect, Notice, Store

OUTBOX = "outbox"
"""The record of firings that the webhook has yet to accept."""


class Firing(Frozen):
    version: Literal[1] = 1
    time: int
    """The bar that met the rule."""
    price: float
    """How far price, or the indicator, reached on that bar."""
    text: str
    unread: bool = True


class Post(Frozen):
    """A firing on its way to the webhook."""

    version: Literal[1] = 1
    session_id: str
    alert_id: str
    symbol: str
    simulated: bool
    firing: Firing
    tries: int = 0
    due: float = 0


class Ledger:
    def __init__(self, store: Store) -> None:
        self._store = store

    async def fired(self, session_id: str) -> dict[str, Firing]:
        """By alert id. An alert that undo removes and redo restores stays fired."""
        return (await self.fired_in([session_id]))[0]

    async def fired_in(self, session_ids: Sequence[str]) -> list[dict[str, Firing]]:
        records = await self._store.read_records([ledger_record(session_id) for session_id in session_ids])
        return [
            {key: Firing.model_validate_json(value) for key, value in record.items()} for record in records
        ]

    async def fire(self, post: Post, *, to_webhook: bool) -> bool:
        """Whether this call was the one that fired it."""
        record = ledger_record(post.session_id)
        changes = [Change(record, {post.alert_id: post.firing.model_dump_json().encode()})]
        if to_webhook:
            changes.append(
                Change(OUTBOX, {f"{post.session_id}:{post.alert_id}": post.model_dump_json().encode()})
            )
        try:
            await self._store.write(
                *changes, expect=Expect(record, post.alert_id, None), notice=_notice(post.session_id)
            )
        except Conflict:
            return False
        return True

    async def mark_read(self, session_id: str) -> None:
        read = {
            alert_id: firing.model_copy(update={"unread": False}).model_dump_json().encode()
            for alert_id, firing in (await self.fired(session_id)).items()
            if firing.unread
        }
        if read:
            await self._store.write(Change(ledger_record(session_id), read), notice=_notice(session_id))


def ledger_record(session_id: str) -> str:
    return f"fired:{session_id}"


def _notice(session_id: str) -> Notice:
    return Notice(session_record(session_id), AlertsFrame().model_dump_json().encode())
