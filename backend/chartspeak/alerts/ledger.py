"""Which alerts have fired. Each fires in one atomic write, however many processes notice at once."""

from collections.abc import Iterable
from typing import Literal

from chartspeak.alerts.notice import AlertsFrame
from chartspeak.core.validation import Frozen
from chartspeak.sessions.records import ledger_record, session_record
from chartspeak.store.base import Change, Conflict, Expect, Notice, Store
from chartspeak.workspace.alerts import Alert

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

    async def firings(self, session_id: str) -> dict[str, Firing]:
        """By `firing_key`. An alert that undo removes and redo restores stays fired."""
        (record,) = await self._store.read_records([ledger_record(session_id)])
        return {key: Firing.model_validate_json(value) for key, value in record.items()}

    async def fired(self, session_id: str, alerts: Iterable[Alert]) -> dict[str, Firing]:
        """By id, those of the alerts that have fired as they now stand."""
        firings = await self.firings(session_id)
        return {alert.id: firings[key] for alert in alerts if (key := firing_key(alert)) in firings}

    async def fire(self, session_id: str, alert: Alert, firing: Firing, *, to_webhook: bool) -> bool:
        """Whether this call was the one that fired it."""
        record, key = ledger_record(session_id), firing_key(alert)
        changes = [Change(record, {key: firing.model_dump_json().encode()})]
        if to_webhook:
            post = Post(
                session_id=session_id,
                alert_id=alert.id,
                symbol=alert.symbol,
                simulated=alert.simulated,
                firing=firing,
            )
            earlier = sum(each.partition(" ")[0] == alert.id for each in await self.firings(session_id))
            post_id = f"{session_id}:{alert.id}{f':{earlier + 1}' if earlier else ''}"
            changes.append(Change(OUTBOX, {post_id: post.model_dump_json().encode()}))
        try:
            await self._store.write(*changes, expect=Expect(record, key, None), notices=[_notice(session_id)])
        except Conflict:
            return False
        return True

    async def mark_read(self, session_id: str) -> None:
        read = {
            alert_id: firing.but(unread=False).model_dump_json().encode()
            for alert_id, firing in (await self.firings(session_id)).items()
            if firing.unread
        }
        if read:
            await self._store.write(Change(ledger_record(session_id), read), notices=[_notice(session_id)])


def firing_key(alert: Alert) -> str:
    return f"{alert.id} {alert.round}" if alert.round else alert.id


def _notice(session_id: str) -> Notice:
    return Notice(session_record(session_id), AlertsFrame().model_dump_json().encode())
