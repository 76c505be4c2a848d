"""The export file: JSON lines. A header, then a line for each stored record, its values in base64."""

import secrets
from collections.abc import AsyncIterator, Iterable
from typing import Literal

from pydantic import ConfigDict, ValidationError

from chartspeak.alerts.ledger import OUTBOX, ledger_record
from chartspeak.core.errors import Refused
from chartspeak.core.validation import Frozen
from chartspeak.core.words import listed
from chartspeak.market.feeds.imports import CHANNEL, INDEX
from chartspeak.sessions.head import WATCHED, Head, session_record
from chartspeak.store.base import Change, Notice, Store

DISPOSABLE = ("cache:", "quota:", "request:")
INDEXES = (INDEX, WATCHED, OUTBOX)
"""Records that many sessions or symbols share. A restore adds to them, after what they point to."""
SESSION = session_record("")


class Header(Frozen):
    chartspeak_export: Literal[1]
    records: int


class Record(Frozen):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    name: str
    ttl_s: int | None
    fields: dict[str, bytes]


async def export_lines(store: Store) -> AsyncIterator[str]:
    kept = {name: ttl_s for name, ttl_s in (await store.records()).items() if not name.startswith(DISPOSABLE)}
    yield Header(chartspeak_export=1, records=len(kept)).model_dump_json()
    for name in sorted(kept):
        (fields,) = await store.read_records([name])
        yield Record(name=name, ttl_s=kept[name], fields=dict(sorted(fields.items()))).model_dump_json()


async def restore_lines(store: Store, lines: Iterable[bytes], *, replace: bool) -> int:
    """The whole file is read and checked before anything is written."""
    records = {record.name: record for record in _read(lines)}
    count = len(records)
    for name in [name for name in records if name.startswith(SESSION)]:
        # Firings of the session being replaced must not stick to the restored alerts with the same ids.
        ledger = ledger_record(name.removeprefix(SESSION))
        records.setdefault(ledger, Record(name=ledger, ttl_s=None, fields={}))
    held = {name: (await store.read_records([name]))[0] for name in records if name not in INDEXES}
    clashes = [
        name for name, fields in held.items() if _in_use(name, fields) and fields != records[name].fields
    ]
    if clashes and not replace:
        raise Refused(
            f"The store already holds {listed(clashes[:5])}. Nothing was restored; --replace overwrites."
        )
    for record in sorted(records.values(), key=lambda record: record.name in INDEXES):
        fields = dict.fromkeys(held.get(record.name, ())) | record.fields
        if record.name in clashes and record.name.startswith(SESSION):
            # Open tabs have seen a later `seq`, and a new epoch tells them to start again.
            head = Head.model_validate_json(record.fields["head"]).model_copy(
                update={"epoch": secrets.token_hex(8)}
            )
            fields["head"] = head.model_dump_json().encode()
        notice = Notice(CHANNEL if record.name == INDEX else record.name)
        await store.write(Change(record.name, fields, record.ttl_s), notice=notice)
    return count


def _read(lines: Iterable[bytes]) -> list[Record]:
    filled = (line for line in lines if line.strip())
    try:
        header = Header.model_validate_json(next(filled, b""))
    except ValidationError:
        raise Refused("That is not a file that this version of `chartspeak export` wrote.") from None
    records: list[Record] = []
    for line in filled:
        try:
            records.append(Record.model_validate_json(line))
        except ValidationError:
            raise Refused(
                f"Record {len(records) + 1} of the export is damaged. Nothing was restored."
            ) from None
    if len(records) != header.records:
        raise Refused(f"The export has {len(records)} of its {header.records} records. Nothing was restored.")
    return records


def _in_use(name: str, fields: dict[str, bytes]) -> bool:
    """Opening the page starts a session, and one that was only looked at is nothing to keep."""
    if name.startswith(SESSION) and "head" in fields:
        head = Head.model_validate_json(fields["head"])
        return bool(head.seq or head.turn)
    return bool(fields)
