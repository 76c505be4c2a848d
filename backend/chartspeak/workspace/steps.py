"""An undo step: the before and after of the items that it changed."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Literal

from chartspeak.workspace.chart import Chart, Layout
from chartspeak.workspace.layouts import with_links_followed
from chartspeak.workspace.workspace import (
    ANNOUNCEMENTS,
    BASES,
    HIGHLIGHT,
    MATCHES,
    PLAYBACK,
    Edit,
    Item,
    Key,
    Workspace,
)

UndoOrRedo = Literal["undo", "redo"]


@dataclass(frozen=True)
class Step:
    edits: Mapping[Key, Edit]
    touched_before: str | None = None
    touched_after: str | None = None

    @classmethod
    def between(cls, before: Workspace, after: Workspace) -> "Step":
        edits = {
            key: edit
            for key, edit in after.edits_since(before).items()
            if key.shelf not in (HIGHLIGHT, MATCHES, BASES, ANNOUNCEMENTS, PLAYBACK)
        }
        return cls(edits, before.marks.last_touched, after.marks.last_touched)

    def then(self, later: "Step") -> "Step":
        """The two as one."""
        joined = {
            key: Edit(self.edits.get(key, edit).before, edit.after) for key, edit in later.edits.items()
        }
        return Step({**self.edits, **joined}, self.touched_before, later.touched_after)

    def changed(self, change: Callable[[Key, Item], Item]) -> "Step":
        edits = {
            key: Edit(*(item and change(key, item) for item in edit)) for key, edit in self.edits.items()
        }
        return replace(self, edits=edits)

    def taken(self, way: UndoOrRedo, workspace: Workspace) -> Workspace:
        items = {
            key: _restored(workspace.get(key), *(edit if way == "redo" else edit[::-1]))
            for key, edit in self.edits.items()
        }
        touched = self.touched_after if way == "redo" else self.touched_before
        return with_links_followed(workspace.with_items(items)).with_bookkeeping(last_touched=touched)


def _restored(now: Item | None, source: Item | None, target: Item | None) -> Item | None:
    """An answer can move or choose a chart without an undo step, so only the step's own fields change."""
    if isinstance(now, Layout):
        source, target = source or Layout(), target or Layout()
    if isinstance(now, Chart | Layout) and source and target:
        changed = {name: value for name, value in vars(target).items() if value != getattr(source, name)}
        return now.but(**changed)
    return target
