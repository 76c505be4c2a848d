"""One turn a session, and the newest wins. A repeated request id is answered, not run again."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass

from chartspeak.core.validation import Frozen
from chartspeak.sessions.conversation import Exchange
from chartspeak.sessions.head import KEPT_TURNS, TEMPORARY_TTL_S, Claim, PastTurn
from chartspeak.sessions.session import REQUEST_TTL_S, Revision, Session
from chartspeak.store.base import Change, Conflict, Notice, Store
from chartspeak.workspace.state import ChartState

POLL_S = 0.05
SILENT_POLLS = 3
"""A turn starts to listen just after it begins, so one unanswered probe does not mean that it died."""


class Signal(Frozen):
    """What a running turn may be told, by any process."""

    newer_turn: int = 0
    rendered_seq: int = -1
    render_error: str | None = None


@dataclass
class Repeated(Exception):
    """This request id has been carried out: in full, or as far as `commands` by a server that then died."""

    exchange: Exchange | None
    commands: tuple[str, ...]


def turn_channel(session_id: str) -> str:
    return f"turn:{session_id}"


async def signal(store: Store, session_id: str, message: Signal) -> bool:
    """Whether any turn was listening."""
    return await store.publish(Notice(turn_channel(session_id), message.model_dump_json().encode())) > 0


async def begin(
    session: Session, adopt: Callable[[ChartState], ChartState], notice: bytes
) -> Exchange | None:
    """Make this handle the session's newest turn, and return the turn before it.

    `adopt` gives the chart that the client says it has. That is no command and no undo step.
    """
    while True:
        (saved,) = await session.refresh("last")
        if session.request_id:
            await _refuse_repeat(session)
        before, chart = session.head, adopt(session.chart)
        moved = chart != before.chart
        head = before.model_copy(update={"turn": before.turn + 1, "seq": before.seq + moved, "chart": chart})
        try:
            await session.write(Revision(head, notice=notice))
            break
        except Conflict:
            continue
    session.turn = head.turn
    last = PastTurn.model_validate_json(saved) if saved else None
    if moved and session.watched:
        await session.store.publish(Notice(session.record))
    if before.turn > (last.number if last else 0):
        await signal(session.store, session.id, Signal(newer_turn=head.turn))
    return last.exchange if last else None


async def stop(session: Session) -> None:
    """End the running turn by taking its place."""

    async def next_turn() -> Revision:
        return Revision(session.head.model_copy(update={"turn": session.head.turn + 1}))

    await session.refresh()
    await session.revise(next_turn)
    await signal(session.store, session.id, Signal(newer_turn=session.head.turn))


async def finish(session: Session, exchange: Exchange, notice: bytes) -> None:
    number = session.turn or 0
    saved = PastTurn(number=number, exchange=exchange).model_dump_json().encode()
    fields: dict[str, bytes | None] = {_slot(number): saved}
    if not (exchange.error and exchange.error.code == "cancelled"):
        fields["last"] = saved
    changes = [Change(session.record, fields, TEMPORARY_TTL_S if session.head.temporary else None)]
    if session.request_id:
        changes.append(Change(session.request_record, {f"reply:{number}": saved}, REQUEST_TTL_S))
    await session.store.write(*changes, notice=Notice(session.record, notice))


async def history(session: Session, count: int = KEPT_TURNS) -> list[Exchange]:
    """Those of the last `count` turns that have finished, oldest first."""
    newest = session.head.turn - (session.turn is not None)
    numbers = range(max(1, newest - count + 1), newest + 1)
    saved = await session.store.read(session.record, *map(_slot, numbers)) if numbers else []
    turns = [PastTurn.model_validate_json(turn) for turn in saved if turn]
    return [turn.exchange for turn in turns if turn.number in numbers]


def _slot(number: int) -> str:
    return f"turn:{number % KEPT_TURNS}"


async def _refuse_repeat(session: Session) -> None:
    """Return only if the request is new, or its turn died before it changed anything."""
    silent = 0
    while True:
        (record,) = await session.store.read_records([session.request_record])
        if "claim" not in record:
            return
        claim = Claim.model_validate_json(record["claim"])
        if reply := record.get(f"reply:{claim.turn}"):
            raise Repeated(PastTurn.model_validate_json(reply).exchange, claim.commands)
        if silent == SILENT_POLLS:
            if claim.commands:
                raise Repeated(None, claim.commands)
            return
        silent = 0 if await signal(session.store, session.id, Signal()) else silent + 1
        await asyncio.sleep(POLL_S)
