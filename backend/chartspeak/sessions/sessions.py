"""All the sessions of a store, as one process sees them."""

import secrets
from collections.abc import Callable
from weakref import WeakValueDictionary

from cachetools import LRUCache

from chartspeak.core.validation import Frozen
from chartspeak.sessions.records import SESSION, WATCHED, ledger_record, session_record
from chartspeak.sessions.senders import Senders
from chartspeak.sessions.session import Session
from chartspeak.sessions.stored import StoredSession
from chartspeak.store.base import Change, Notice, Store
from chartspeak.workspace.chart import Chart
from chartspeak.workspace.workspace import Workspace

SESSIONS_HELD = 500
"""Idle ones. Any other is read again when it is next used."""


class SessionSummary(Frozen):
    id: str
    symbol: str
    turns: int
    alerts: int
    temporary: bool


class Sessions:
    def __init__(
        self, store: Store, first_symbol: Callable[[], str], is_simulated: Callable[[str], bool]
    ) -> None:
        self.store = store
        self.senders = Senders()
        self._first_symbol, self._is_simulated = first_symbol, is_simulated
        self._in_use: WeakValueDictionary[str, StoredSession] = WeakValueDictionary()
        self._recent: LRUCache[str, StoredSession] = LRUCache(SESSIONS_HELD)

    def get(self, session_id: str | None) -> Session:
        """A new handle, which has not read the store. With no id, on a new session that expires."""
        name = session_id or secrets.token_hex(16)
        if (stored := self._in_use.get(name)) is None:
            stored = self._in_use[name] = StoredSession(
                self.store, name, self._new_workspace, temporary=session_id is None
            )
        self._recent[name] = stored
        return Session(stored, self._is_simulated)

    async def open(self, session_id: str | None) -> Session:
        session = self.get(session_id)
        await session.open()
        return session

    async def listed(self) -> list[SessionSummary]:
        summaries = []
        for record in sorted(name for name in await self.store.records() if name.startswith(SESSION)):
            stored = self.get(record.removeprefix(SESSION)).stored
            await stored.refresh()
            head, workspace = stored.head, stored.workspace
            if stored.exists:
                summaries.append(
                    SessionSummary(
                        id=stored.id,
                        symbol=workspace.chart.symbol,
                        turns=head.queue.issued,
                        alerts=len(workspace.alerts),
                        temporary=head.temporary,
                    )
                )
        return summaries

    async def delete(self, session_id: str) -> bool:
        """Whether there was such a session. Its open tabs go back to a new chart."""
        record = session_record(session_id)
        if await self.store.read(record, "stamp") == [None]:
            return False
        await self.store.write(
            Change(record, {}, replace=True),
            Change(ledger_record(session_id), {}, replace=True),
            Change(WATCHED, {session_id: None}),
            notices=[Notice(record), Notice(WATCHED)],
        )
        return True

    def _new_workspace(self) -> Workspace:
        return Workspace.showing(Chart(symbol=self._first_symbol()))
