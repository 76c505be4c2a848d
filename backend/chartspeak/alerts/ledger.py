"""Which alerts have fired. Each fires in one atomic write, however many processes notice at once."""

import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from typing import Literal

from chartspeak.core.validation import Frozen
from chartspeak.sessions.records import ledger_record, session_record
from chartspeak.store.base import Change, Conflict, Expect, Notice, Store
from chartspeak.workspace.alerts import Alert

OUTBOX = "outbox"
"""The record of messages that the operator's route has yet to take."""


class AlertsFrame(Frozen):
    """An alert has fired, changed or been read. The tab calls `list_alerts` to see which."""

    type: Literal["alerts"] = "alerts"


class Firing(Frozen):
    version: Literal[1] = 1
    time: int
    """The bar that met the rule."""
    price: float
    """How far price, or the indicator, reached on that bar."""
    text: str
    unread: bool = True
    count: int = 1
    """How often a repeating alert has fired."""
    bar: int | None = None
    """The alert's own bar that holds `time`."""


class ReportText(Frozen):
    """A report or a test, in the shape of a firing."""

    time: int
    price: None = None
    text: str


class Post(Frozen):
    """A message on its way."""

    version: Literal[1] = 1
    kind: Literal["alert", "report", "test"] = "alert"
    session_id: str
    alert_id: str | None = None
    symbol: str | None = None
    simulated: bool
    firing: Firing | ReportText
    tries: int = 0
    due: float = 0


class Ledger:
    def __init__(self, store: Store) -> None:
        self._store = store

    async def firings(self, session_id: str) -> dict[str, Firing]:
        """The latest for each round of each alert, and on a list, for each symbol."""
        (record,) = await self._store.read_records([ledger_record(session_id)])
        return {key: Firing.model_validate_json(value) for key, value in record.items()}

    async def fired(self, session_id: str, alerts: Iterable[Alert]) -> dict[str, dict[str, Firing]]:
        """By id and then by symbol, for those that have fired as they now stand.

        An alert that undo removes and redo restores stays fired.
        """
        by_round: dict[str, dict[str, Firing]] = defaultdict(dict)
        for key, firing in (await self.firings(session_id)).items():
            round_key, _, symbol = key.partition("/")
            by_round[round_key][symbol] = firing
        return {
            alert.id: {
                symbol or str(alert.symbol): firing for symbol, firing in by_round[_round_key(alert)].items()
            }
            for alert in alerts
            if _round_key(alert) in by_round
        }

    async def fire(
        self, session_id: str, alert: Alert, symbol: str, firing: Firing, *, to_webhook: bool
    ) -> Firing | None:
        """None if this call fired it. Otherwise another has, and this is the latest firing."""
        record, member = ledger_record(session_id), "" if alert.symbol else f"/{symbol}"
        key = _round_key(alert) + member
        while True:
            (held,) = await self._store.read(record, key)
            if held and (last := Firing.model_validate_json(held)).count >= firing.count:
                return last
            changes = [Change(record, {key: firing.model_dump_json().encode()})]
            if to_webhook:
                post = Post(
                    session_id=session_id,
                    alert_id=alert.id,
                    symbol=symbol,
                    simulated=alert.simulated if alert.symbol else alert.armed[symbol].simulated,
                    firing=firing,
                )
                number = firing.count + await self._firings_in_other_rounds(session_id, alert, member)
                post_id = f"{session_id}:{alert.id}{member.replace('/', ':')}"
                post_id += f":{number}" if number > 1 else ""
                changes.append(Change(OUTBOX, {post_id: post.model_dump_json().encode()}))
            with suppress(Conflict):  # It has been fired, or marked as read, meanwhile.
                await self._store.write(
                    *changes,
                    expect=Expect(record, key, held),
                    notices=[alerts_notice(session_id), Notice(OUTBOX)],
                )
                return None

    async def _firings_in_other_rounds(self, session_id: str, alert: Alert, member: str) -> int:
        if member and not alert.round:
            return 0  # A list's first round need not read the whole ledger for each symbol.
        others = re.compile(rf"{alert.id}( \d+)?{re.escape(member)}")
        firings = await self.firings(session_id)
        return sum(
            each.count
            for key, each in firings.items()
            if others.fullmatch(key) and key != _round_key(alert) + member
        )

    async def last_report(self, session_id: str, name: str) -> int:
        """The time that the last one sent was for."""
        (held,) = await self._store.read(ledger_record(session_id), name)
        return Firing.model_validate_json(held).time if held else 0

    async def post_report(self, name: str, post: Post) -> None:
        """Unless another process has posted it."""
        record, due = ledger_record(post.session_id), post.firing.time
        (held,) = await self._store.read(record, name)
        if held and Firing.model_validate_json(held).time >= due:
            return
        sent = Firing(time=due, price=0, text="", unread=False)
        with suppress(Conflict):
            await self._store.write(
                Change(record, {name: sent.model_dump_json().encode()}),
                Change(OUTBOX, {f"{post.session_id}:{name}:{due}": post.model_dump_json().encode()}),
                expect=Expect(record, name, held),
                notices=[Notice(OUTBOX)],
            )

    async def mark_read(self, session_id: str) -> None:
        record = ledger_record(session_id)
        (held,) = await self._store.read_records([record])
        firings = {key: Firing.model_validate_json(saved) for key, saved in held.items()}
        unread = {key: firing for key, firing in firings.items() if firing.unread}
        for key, firing in unread.items():
            read = Change(record, {key: firing.but(unread=False).model_dump_json().encode()})
            with suppress(Conflict):  # It has fired again, and that is unread.
                await self._store.write(read, expect=Expect(record, key, held[key]), durable=False)
        if unread:
            await self._store.publish(alerts_notice(session_id))


def _round_key(alert: Alert) -> str:
    return f"{alert.id} {alert.round}" if alert.round else alert.id


def alerts_notice(session_id: str) -> Notice:
    return Notice(session_record(session_id), AlertsFrame().model_dump_json().encode())
