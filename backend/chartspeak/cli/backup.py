"""The export file: JSON lines. A header, then a line for each stored record, its values in base64."""

import secrets
from collections.abc import AsyncIterator, Iterable
from typing import Literal

from pydantic import ConfigDict, ValidationError

from chartspeak.alerts.ledger import OUTBOX
from chartspeak.core.errors import Refused
from chartspeak.core.validation import Frozen
from chartspeak.core.words import listed
from chartspeak.market import adjustments
from chartspeak.market.feeds.imports import INDEX
from chartspeak.sessions.records import SESSION, WATCHED, Head, item_field, ledger_record
from chartspeak.sessions.stored import new_stamp
from chartspeak.sessions.upgrade import upgraded
from chartspeak.store.base import Change, Notice, Store
from chartspeak.workspace.workspace import ALERTS, SCHEDULES, Key

DISPOSABLE = ("cache:", "quota:", "request:")
INDEXES = (INDEX, OUTBOX, adjustments.RECORD)
"""Records that many sessions or symbols share. A restore adds to them, after what they point to."""


class ExportHeader(Frozen):
    chartspeak_export: Literal[1, 2]
    records: int


class ExportedRecord(Frozen):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    name: str
    ttl_s: int | None
    fields: dict[str, bytes]


async def export_lines(store: Store) -> AsyncIterator[str]:
    """Refuses a store with nothing in it, which is more likely the wrong store than one to back up."""
    kept = {name: ttl_s for name, ttl_s in (await store.records()).items() if _is_exported(name)}
    if not any(name.startswith((SESSION, "import:")) for name in kept):
        raise Refused(
            "That store holds no session or import, so nothing was exported. Check --home and REDIS_URL."
        )
    yield ExportHeader(chartspeak_export=2, records=len(kept)).model_dump_json()
    for name in sorted(kept):
        fields = dict(sorted((await _stored_fields(store, name)).items()))
        yield ExportedRecord(name=name, ttl_s=kept[name], fields=fields).model_dump_json()


async def restore_lines(store: Store, lines: Iterable[bytes], *, replace: bool) -> int:
    """The whole file is read and checked before anything is written. Each session is then one write."""
    records = {record.name: record for record in _read(lines) if _is_exported(record.name) and record.fields}
    held = {name: await _stored_fields(store, name) for name in records if name not in INDEXES}
    clashes = [
        name for name, fields in held.items() if _in_use(name, fields) and fields != records[name].fields
    ]
    if clashes and not replace:
        raise Refused(
            f"The store already holds {listed(clashes[:5])}. Nothing was restored; --replace overwrites."
        )
    for record in sorted(records.values(), key=lambda record: record.name in INDEXES):
        if record.name.startswith(SESSION):
            firings = records.get(ledger_record(record.name.removeprefix(SESSION)))
            await _restore_session(
                store, record, firings.fields if firings else {}, clashed=record.name in clashes
            )
        elif not record.name.startswith(ledger_record("")):
            change = Change(record.name, record.fields, record.ttl_s, replace=record.name not in INDEXES)
            await store.write(change, notices=[Notice(record.name)] if record.name in INDEXES else [])
    return len(records)


async def _restore_session(
    store: Store, record: ExportedRecord, firings: dict[str, bytes], *, clashed: bool
) -> None:
    session_id, fields = record.name.removeprefix(SESSION), record.fields | {"stamp": new_stamp()}
    if clashed:  # Open tabs have seen a later `seq`, and a new epoch tells them to start again.
        head = Head.model_validate_json(fields["head"]).but(epoch=secrets.token_hex(8))
        fields["head"] = head.model_dump_json().encode()
    watched = tuple(item_field(Key(shelf, "")) for shelf in (ALERTS, SCHEDULES))
    is_watched = any(name.startswith(watched) for name in fields)
    await store.write(
        Change(record.name, fields, record.ttl_s, replace=True),
        Change(ledger_record(session_id), firings, replace=True),
        Change(WATCHED, {session_id: fields["stamp"] if is_watched else None}),
        notices=[Notice(record.name), Notice(WATCHED)],
    )


def _is_exported(name: str) -> bool:
    return name != WATCHED and not name.startswith(DISPOSABLE)


async def _stored_fields(store: Store, name: str) -> dict[str, bytes]:
    (fields,) = await store.read_records([name])
    return _in_current_format(name, fields)


def _in_current_format(name: str, fields: dict[str, bytes]) -> dict[str, bytes]:
    return upgraded(fields) if fields and name.startswith(SESSION) else fields


def _read(lines: Iterable[bytes]) -> list[ExportedRecord]:
    filled = (line for line in lines if line.strip())
    try:
        header = ExportHeader.model_validate_json(next(filled, b""))
    except ValidationError:
        raise Refused("That is not a file that this version of `chartspeak export` wrote.") from None
    records: list[ExportedRecord] = []
    for line in filled:
        try:
            record = ExportedRecord.model_validate_json(line)
            records.append(record.but(fields=_in_current_format(record.name, record.fields)))
        except (ValueError, KeyError):
            raise Refused(
                f"Record {len(records) + 1} of the export is damaged. Nothing was restored."
            ) from None
    if len(records) != header.records:
        raise Refused(f"The export has {len(records)} of its {header.records} records. Nothing was restored.")
    return records


def _in_use(name: str, fields: dict[str, bytes]) -> bool:
    """Format 1 stored a session that had only been looked at, which is nothing to keep."""
    if name.startswith(SESSION) and "head" in fields:
        head = Head.model_validate_json(fields["head"])
        return bool(head.seq or head.queue.issued)
    return bool(fields)
