"""One caller's handle on a session: committing commands, and undoing them."""

import functools
import secrets
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import NamedTuple

from chartspeak.core.errors import Refused
from chartspeak.sessions.records import (
    KEPT_STEPS,
    STEP,
    TEMPORARY_TTL_S,
    Head,
    UndoRange,
    read_step,
    saved_step,
)
from chartspeak.sessions.stored import Revision, StoredSession
from chartspeak.store.base import Change
from chartspeak.workspace.apply import apply
from chartspeak.workspace.command_text import command_text
from chartspeak.workspace.commands import AddNote, ArmAlert, Command, Draw, Move, PutItem
from chartspeak.workspace.renumber import UNCHANGED, Renumbering
from chartspeak.workspace.replay import is_visible
from chartspeak.workspace.replaying import MOVED_MEANWHILE, paused
from chartspeak.workspace.state import ChartState
from chartspeak.workspace.steps import Step, UndoOrRedo
from chartspeak.workspace.workspace import Item, Key, Workspace

Amendment = Callable[[Workspace, Workspace], Awaitable[Mapping[Key, Item]]]


class Batch(NamedTuple):
    """Commands that have been staged, with the workspaces before and after them."""

    commands: tuple[Command, ...]
    staged_on: Workspace
    result: Workspace
    undoable: bool


class Amended(NamedTuple):
    """A change that nobody asked for, and that is no undo step."""

    items: Mapping[Key, Item]
    commands: Sequence[str] = ()
    rescale: Callable[[Key, Item], Item] | None = None
    """For a split: what becomes of each item that the undo steps hold."""


class Session:
    """All that one handle commits is one undo step."""

    def __init__(self, stored: StoredSession, is_simulated: Callable[[str], bool]) -> None:
        self.id, self.store, self.stored = stored.id, stored.store, stored
        self.committed: list[str] = []
        self.committed_seq = 0
        self.guard: Callable[[Revision], None] = lambda _: None
        """Sees each revision before it is written. A turn adds to it, or raises if it may no longer write."""
        self._is_simulated = is_simulated
        self._writer = secrets.token_hex(8)
        self._step = Step({})

    @property
    def head(self) -> Head:
        return self.stored.head

    @property
    def chart(self) -> ChartState:
        return self.chart_of(self.stored.workspace)

    def chart_of(self, workspace: Workspace) -> ChartState:
        return ChartState(workspace, self._is_simulated)

    async def open(self) -> None:
        """Read the session. One that does not exist reads as a new one, and nothing is stored."""
        await self.stored.refresh()
        if self.head.temporary and self.stored.exists:
            await self.store.write(Change(self.stored.record, {}, TEMPORARY_TTL_S))

    async def commit(self, batch: Batch) -> Renumbering:
        """Apply all of the commands or none."""
        renumbering = UNCHANGED

        async def plan() -> Revision:
            nonlocal renumbering
            revision, renumbering = self.revision_for(batch)
            return revision

        await self.stored.revise(plan)
        return renumbering

    async def amend(self, amend: Callable[[Workspace], Amended | None]) -> None:
        """In one write, whether or not a turn is running. `amend` sees the newest workspace."""

        async def plan() -> Revision | None:
            head, workspace = self.head, self.stored.workspace
            if not self.stored.exists or (amended := amend(workspace)) is None:
                return None
            revision = Revision(head, workspace.with_items(amended.items), amended.commands)
            if amended.rescale:
                names = [f"{STEP}{number}" for number in range(head.steps.oldest, head.steps.newest)]
                held = await self.store.read(self.stored.record, *names) if names else []
                revision.fields = {
                    name: saved_step(read_step(saved).changed(amended.rescale))
                    for name, saved in zip(names, held, strict=True)
                    if saved
                }
                # A handle's own copy of its last step is on the old basis, so nothing more may join it.
                revision.head = head.but(steps=head.steps.but(writer=None))
                revision.workspace = revision.workspace.with_bookkeeping(splits=workspace.marks.splits + 1)
            return revision

        await self.stored.revise(plan, refresh=True)

    def revision_for(self, batch: Batch) -> tuple[Revision, Renumbering]:
        """If another writer has come first, the commands are applied again. Their tools are not run again."""
        before = self.stored.workspace
        if before.marks.splits != batch.staged_on.marks.splits and any(
            isinstance(command, Draw | Move | ArmAlert | AddNote) for command in batch.commands
        ):
            raise Refused("Prices have just been adjusted for a split. Check yours, and ask again.")
        if not is_visible(batch.staged_on.clock, before.clock) and any(
            isinstance(command, Draw | Move | PutItem | AddNote) for command in batch.commands
        ):
            raise Refused(MOVED_MEANWHILE)
        renumbering = Renumbering(batch.staged_on.marks.issued, before.marks.issued)
        commands = list(map(renumbering.command, batch.commands))
        after = batch.result if before is batch.staged_on else functools.reduce(apply, commands, before)
        revision = Revision(
            self.head, after, [text for command in commands for text in command_text(command)]
        )
        step = Step.between(before, after) if batch.undoable else Step({})
        step = self._add_step(revision, step) if step.edits else self._step
        return self._guarded(revision, step), renumbering

    async def undo_or_redo(self, way: UndoOrRedo, amend: Amendment) -> tuple[Workspace, Workspace]:
        """Gives the workspaces before and after. `amend` may replace items of the latter."""
        while True:
            head, left = self.head, self.stored.workspace
            target = head.steps.current + (1 if way == "redo" else -1)
            if not head.steps.oldest <= target <= head.steps.newest:
                raise Refused(f"There is nothing to {way}.")
            (saved,) = await self.store.read(self.stored.record, f"{STEP}{min(target, head.steps.current)}")
            if saved:
                arrived = read_step(saved).taken(way, left)
                arrived = arrived if arrived.clock == left.clock else paused(arrived)
                arrived = arrived.with_items(await amend(left, arrived))
                if await self._move(head, target, arrived, way):
                    return left, arrived
            await self.stored.refresh()
            if (self.head.epoch, self.head.seq) == (head.epoch, head.seq):
                raise Refused("That step is missing from the stored history.")

    async def _move(self, seen: Head, target: int, workspace: Workspace, way: UndoOrRedo) -> bool:
        """Whether it was done: not if anyone has changed the workspace since it was `seen`."""
        done = len(self.committed)

        async def plan() -> Revision | None:
            if (self.head.epoch, self.head.seq) != (seen.epoch, seen.seq):
                return None
            steps = UndoRange(oldest=seen.steps.oldest, current=target, newest=seen.steps.newest)
            revision = Revision(self.head.but(steps=steps), workspace, [way.upper()])
            return self._guarded(revision, Step({}))

        await self.stored.revise(plan)
        return len(self.committed) > done

    def _add_step(self, revision: Revision, step: Step) -> Step:
        """Put the step in the history, as part of this handle's last if nobody has come between."""
        steps = self.head.steps
        if steps.writer == self._writer:
            step = self._step.then(step)
        else:
            newest = steps.current + 1
            oldest = max(steps.oldest, newest - KEPT_STEPS)
            dropped = [*range(steps.oldest, oldest), *range(newest, steps.newest)]
            revision.fields |= {f"{STEP}{number}": None for number in dropped}
            steps = UndoRange(oldest=oldest, current=newest, newest=newest, writer=self._writer)
            revision.head = revision.head.but(steps=steps)
        revision.fields[f"{STEP}{steps.current - 1}"] = saved_step(step)
        return step

    def _guarded(self, revision: Revision, step: Step) -> Revision:
        def on_saved() -> None:
            self._step = step
            self.committed += revision.commands
            self.committed_seq = self.head.seq

        self.guard(revision)
        revision.on_saved = on_saved
        return revision
