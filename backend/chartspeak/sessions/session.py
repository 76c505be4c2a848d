"""The one write path: every change to a chart is a compare-and-set of its session's head."""

import asyncio
import functools
import hashlib
import secrets
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from chartspeak.core.errors import Refused
from chartspeak.market.market import Market
from chartspeak.sessions.head import (
    KEPT_COMMANDS,
    KEPT_STEPS,
    TEMPORARY_TTL_S,
    WATCHED,
    Claim,
    Head,
    Snapshot,
    Steps,
    session_record,
)
from chartspeak.store.base import CHANGED, Change, Conflict, Expect, Notice, Store
from chartspeak.workspace.apply import apply, looks_the_same, restore
from chartspeak.workspace.command_text import command_text
from chartspeak.workspace.commands import Command
from chartspeak.workspace.renumber import Renumbering
from chartspeak.workspace.state import ChartState

REQUEST_TTL_S = 86_400

Adjustment = Callable[[ChartState, ChartState], Awaitable[ChartState]]


class Superseded(Exception):
    """A newer turn has begun in this session, or this one was stopped."""


@dataclass
class Revision:
    """What one write makes of a session."""

    head: Head
    commands: Sequence[str] = ()
    snapshots: dict[int, ChartState | None] = field(default_factory=dict)
    notice: bytes = CHANGED


class Session:
    """One caller's handle on a session. All that it commits is one undo step."""

    def __init__(self, store: Store, market: Market, session_id: str, *, temporary: bool = False) -> None:
        self.id = session_id
        self.store = store
        self.record = session_record(session_id)
        self.head = Head(
            epoch=secrets.token_hex(8),
            temporary=temporary,
            chart=ChartState(symbol=market.finder.first_symbol()),
        )
        self.turn: int | None = None
        """Set while this handle is a turn."""
        self.request_id: str | None = None
        self.committed: list[str] = []
        self.committed_seq = 0
        self.watched = False
        """Whether a tab was connected at the last write."""
        self._market = market
        self._stamp: bytes | None = None
        self._writer = secrets.token_hex(8)

    @property
    def chart(self) -> ChartState:
        return self.head.chart

    @property
    def request_record(self) -> str:
        return f"request:{self.id}:{hashlib.sha256(str(self.request_id).encode()).hexdigest()[:32]}"

    async def refresh(self, *also: str) -> list[bytes | None]:
        """Read the head again, and with it any other fields named."""
        self._stamp, head, *others = await self.store.read(self.record, "stamp", "head", *also)
        if head:
            self.head = Head.model_validate_json(head)
        self.head = self.head.model_copy(update={"chart": self.placed(self.chart)})
        return others

    async def open(self) -> None:
        """Read the session, starting it if it is new, so that its epoch is settled."""
        await self.refresh()
        if self._stamp is None:
            try:
                await self.write(Revision(self.head))
            except Conflict:
                await self.refresh()
        elif self.head.temporary:
            await self.store.write(Change(self.record, {}, TEMPORARY_TTL_S))

    def placed(self, chart: ChartState) -> ChartState:
        """The chart on today's prices, which may be real where they were simulated when it was saved."""
        simulated = self._market.live.is_simulated(chart.symbol)
        return chart if chart.simulated == simulated else chart.model_copy(update={"simulated": simulated})

    async def commit(self, staged: Sequence[Command]) -> Renumbering:
        """Apply all of the commands or none."""
        renumbering = Renumbering(self.chart.issued, self.chart.issued)

        async def revise() -> Revision:
            nonlocal renumbering
            renumbering = Renumbering(renumbering.staged_on, self.chart.issued)
            commands = list(map(renumbering.command, staged))
            texts = [text for command in commands for text in command_text(command)]
            chart, steps = functools.reduce(apply, commands, self.chart), self.head.steps
            if steps.writer == self._writer or looks_the_same(self.chart, chart):
                return self._advance(chart, texts, steps, {})
            newest = steps.current + 1
            oldest = max(steps.oldest, newest - KEPT_STEPS)
            dropped = [*range(steps.oldest, oldest), *range(newest, steps.newest + 1)]
            steps = Steps(oldest=oldest, current=newest, newest=newest, writer=self._writer)
            return self._advance(chart, texts, steps, {**dict.fromkeys(dropped), newest - 1: self.chart})

        await self.revise(revise)
        return renumbering

    async def travel(self, way: Literal["undo", "redo"], adjust: Adjustment | None = None) -> None:
        """`adjust` is given the chart being left and the one restored, and may amend the latter."""

        async def revise() -> Revision:
            steps = self.head.steps
            target = steps.current + (1 if way == "redo" else -1)
            if not steps.oldest <= target <= steps.newest:
                raise Refused(f"There is nothing to {way}.")
            (saved,) = await self.store.read(self.record, f"step:{target}")
            if saved is None:
                raise Conflict
            chart = self.placed(restore(self.chart, Snapshot.model_validate_json(saved).chart))
            chart = await adjust(self.chart, chart) if adjust else chart
            moved = Steps(oldest=steps.oldest, current=target, newest=steps.newest)
            return self._advance(chart, [way.upper()], moved, {steps.current: self.chart, target: None})

        await self.revise(revise)

    async def revise(self, plan: Callable[[], Awaitable[Revision]]) -> None:
        """Write what `plan` makes of the head, planning again whenever another writer got in first."""
        while True:
            if self.turn not in (None, self.head.turn):
                raise Superseded
            try:
                return await self.write(await plan())
            except Conflict:
                stale = self._stamp
                await self.refresh()
                if self._stamp == stale:
                    raise Refused("That step is missing from the stored history.") from None

    async def write(self, revision: Revision) -> None:
        """Raises `Conflict` unless the session is as this handle last read it."""
        write = asyncio.ensure_future(self._write(revision))
        try:
            await asyncio.shield(write)
        except asyncio.CancelledError:
            # A cancelled turn must still learn whether its write landed, or its reply would leave it out.
            await asyncio.gather(write, return_exceptions=True)
            raise

    async def _write(self, revision: Revision) -> None:
        head, stamp = revision.head, secrets.token_hex(8).encode()
        fields: dict[str, bytes | None] = {"stamp": stamp, "head": head.model_dump_json().encode()}
        for number, chart in revision.snapshots.items():
            fields[f"step:{number}"] = Snapshot(chart=chart).model_dump_json().encode() if chart else None
        changes = [Change(self.record, fields, TEMPORARY_TTL_S if head.temporary else None)]
        if _alerts_affected(self.chart, head.chart):
            changes.append(Change(WATCHED, {self.id: stamp if head.chart.alerts else None}))
        if self.request_id:
            # In the same write as the commands, so that a retry can always tell whether they were applied.
            claim = Claim(turn=head.turn, commands=(*self.committed, *revision.commands))
            changes.append(
                Change(self.request_record, {"claim": claim.model_dump_json().encode()}, REQUEST_TTL_S)
            )
        expect, notice = Expect(self.record, "stamp", self._stamp), Notice(self.record, revision.notice)
        self.watched = await self.store.write(*changes, expect=expect, notice=notice) > 0
        self.head, self._stamp = head, stamp
        if revision.commands:
            self.committed += revision.commands
            self.committed_seq = head.seq

    def _advance(
        self, chart: ChartState, texts: list[str], steps: Steps, snapshots: dict[int, ChartState | None]
    ) -> Revision:
        seq = self.head.seq + 1
        log = (*self.head.log, *((seq, text) for text in texts))[-KEPT_COMMANDS:]
        head = self.head.model_copy(update={"seq": seq, "chart": chart, "log": log, "steps": steps})
        return Revision(head, texts, snapshots)


def _alerts_affected(before: ChartState, after: ChartState) -> bool:
    if before.alerts != after.alerts:
        return True
    on_lines = any(alert.drawing for alert in after.alerts)
    return on_lines and (before.layers, before.scale) != (after.layers, after.scale)
