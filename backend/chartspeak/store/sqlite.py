"""The store in one SQLite file, for a single server with nothing else installed."""

import asyncio
import math
import shutil
import sqlite3
import time
from collections.abc import AsyncIterator, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import TypeVar

from chartspeak.store.base import Change, Conflict, Expect, Notice, Store, StoreFailing, StoreUnavailable

T = TypeVar("T")

WATCH_S = 0.5
LEAST_FREE_BYTES = 100_000
_DAMAGE = ("CORRUPT", "NOTADB")
_FIELDS = "SELECT field, value FROM fields WHERE record = ?"
SCHEMA = """
PRAGMA journal_mode = WAL;
CREATE TABLE IF NOT EXISTS fields (record TEXT, field TEXT, value BLOB NOT NULL, PRIMARY KEY (record, field));
CREATE TABLE IF NOT EXISTS expiries (record TEXT PRIMARY KEY, at REAL NOT NULL);
CREATE INDEX IF NOT EXISTS expiries_by_time ON expiries (at);
"""


class SqliteStore(Store):
    def __init__(self, path: Path, thread: ThreadPoolExecutor) -> None:
        super().__init__()
        self._path, self._thread, self._damaged = path, thread, False
        try:
            self._db = sqlite3.connect(path, check_same_thread=False, isolation_level="IMMEDIATE")
            self._db.executescript(SCHEMA)
        except sqlite3.DatabaseError as error:
            raise StoreFailing(self._advice(error)) from error

    async def read(self, record: str, *fields: str) -> list[bytes | None]:
        query = f"{_FIELDS} AND field IN ({', '.join('?' * len(fields))})"
        found = await self._run(lambda: dict(self._db.execute(query, (record, *fields))))
        return [found.get(field) for field in fields]

    async def read_except(self, record: str, *prefixes: str) -> dict[str, bytes]:
        query = _FIELDS + " AND instr(field, ?) != 1" * len(prefixes)
        return await self._run(lambda: dict(self._db.execute(query, (record, *prefixes))))

    async def read_records(self, records: Sequence[str]) -> list[dict[str, bytes]]:
        return await self._run(lambda: [dict(self._db.execute(_FIELDS, (record,))) for record in records])

    async def write(
        self,
        *changes: Change,
        expect: Expect | None = None,
        notices: Sequence[Notice] = (),
        durable: bool = True,
    ) -> int:
        if changes or expect:
            await self._run(lambda: self._write(changes, expect, durable))
        for notice in notices:
            self._deliver(notice)
        return int(bool(notices) and notices[0].channel in self._listeners)

    async def check(self) -> None:
        if self._damaged:
            raise StoreFailing(self.failure)
        if shutil.disk_usage(self._path.parent).free < LEAST_FREE_BYTES:
            raise self._failing(self._disk_full_advice())
        await super().check()

    async def records(self) -> dict[str, int | None]:
        query = "SELECT DISTINCT record, at FROM fields LEFT JOIN expiries USING (record)"
        rows = await self._run(lambda: self._db.execute(query).fetchall())
        return {record: at and max(1, math.ceil(at - time.time())) for record, at in rows}

    async def _join(self, channel: str) -> None:
        """Notices never leave this process."""

    async def _leave(self, channel: str) -> None:
        """Notices never leave this process."""

    async def _run(self, work: Callable[[], T]) -> T:
        def after_expiry() -> T:
            self._expire()
            return work()

        try:
            return await asyncio.get_running_loop().run_in_executor(self._thread, after_expiry)
        except sqlite3.DatabaseError as error:
            if _cause(error) == "BUSY":
                raise StoreUnavailable(
                    "Another program has locked the SQLite file. Try again in a moment."
                ) from error
            self._damaged |= _cause(error) in _DAMAGE
            raise self._failing(self._advice(error)) from error

    def _advice(self, error: sqlite3.DatabaseError) -> str:
        if _cause(error) in _DAMAGE:
            return (
                f"The store {self._path} is damaged ({error}). Stop chartspeak and move that file aside. "
                "Then `chartspeak restore` your last export, or start afresh."
            )
        if _cause(error) == "FULL":
            return self._disk_full_advice()
        return (
            f"The store {self._path} cannot be written ({error}). "
            "Check its disk's free space and its permissions."
        )

    def _disk_full_advice(self) -> str:
        return f"The disk that holds {self._path} is full, so nothing can be saved. Free some space."

    def _value(self, record: str, field: str) -> bytes | None:
        query = "SELECT value FROM fields WHERE record = ? AND field = ?"
        return next((value for (value,) in self._db.execute(query, (record, field))), None)

    def _expire(self) -> None:
        if due := self._db.execute("SELECT record FROM expiries WHERE at <= ?", (time.time(),)).fetchall():
            # On a full disk, reading must go on.
            with suppress(sqlite3.OperationalError), self._db:
                self._db.executemany("DELETE FROM fields WHERE record = ?", due)
                self._db.executemany("DELETE FROM expiries WHERE record = ?", due)

    def _write(self, changes: Sequence[Change], expect: Expect | None, durable: bool) -> None:
        self._db.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
        with self._db:
            self._db.execute("BEGIN IMMEDIATE")
            if expect and self._value(expect.record, expect.field) != expect.value:
                raise Conflict
            for change in changes:
                self._change(change)

    def _change(self, change: Change) -> None:
        run, record = self._db.execute, change.record
        if change.replace:
            run("DELETE FROM fields WHERE record = ?", (record,))
            run("DELETE FROM expiries WHERE record = ?", (record,))
        for field, value in change.fields.items():
            if value is None:
                run("DELETE FROM fields WHERE record = ? AND field = ?", (record, field))
            else:
                run("INSERT OR REPLACE INTO fields VALUES (?, ?, ?)", (record, field, value))
        if not run("SELECT 1 FROM fields WHERE record = ?", (record,)).fetchone():
            run("DELETE FROM expiries WHERE record = ?", (record,))
        elif change.ttl_s is not None:
            run("INSERT OR REPLACE INTO expiries VALUES (?, ?)", (record, time.time() + change.ttl_s))

    async def _watch_other_writers(self) -> None:
        """Wake listeners when a command such as `chartspeak import` writes to the file."""
        seen = None
        while True:
            with suppress(StoreUnavailable):
                version = await self._run(lambda: self._db.execute("PRAGMA data_version").fetchone())
                if seen not in (None, version):
                    self._wake_all()
                seen = version
            await asyncio.sleep(WATCH_S)


def _cause(error: sqlite3.DatabaseError) -> str:
    """FULL, for SQLITE_FULL; IOERR, for SQLITE_IOERR_WRITE."""
    return f"{getattr(error, 'sqlite_errorname', '')}_".split("_")[1]


@asynccontextmanager
async def open_sqlite(path: Path) -> AsyncIterator[Store]:
    path.parent.mkdir(parents=True, exist_ok=True)
    thread = ThreadPoolExecutor(1, "sqlite")
    store = SqliteStore(path, thread)
    watcher = asyncio.create_task(store._watch_other_writers())
    try:
        yield store
    finally:
        watcher.cancel()
        thread.shutdown()
        store._db.close()
