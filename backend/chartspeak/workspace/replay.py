"""A replay: the moment at which a session is held, and what may be seen from there.

A *clock* is that moment, or None for the present.
"""

from collections.abc import Mapping
from typing import NamedTuple

from chartspeak.core.validation import Frozen
from chartspeak.workspace.drawings import Drawing


class Replay(Frozen):
    time: int
    local: str
    """The same on the exchange's clock: 2024-03-01 for that day's close, or else 2024-03-01T10:35."""


class Playback(Frozen):
    """An open page takes the steps, each once it has drawn the last."""

    playing: bool = False
    speed: float = 1
    """Bars a second."""


class Version(NamedTuple):
    """A practice drawing, as it was made or changed at one clock."""

    clock: int
    drawing: Drawing


def is_visible(made_at: int | None, clock: int | None) -> bool:
    """A replay shows nothing of the present or of its own future, and the present nothing of a replay."""
    return made_at == clock if made_at is None or clock is None else made_at <= clock


def version_name(drawing_id: str, clock: int) -> str:
    return f"{drawing_id}@{clock}"


def versions_in(shelf: Mapping[str, Drawing], until: int | None = None) -> dict[str, list[Version]]:
    """Of a shelf of practice drawings: by id, oldest first."""
    versions = [Version(int(name.partition("@")[2]), drawing) for name, drawing in shelf.items()]
    found: dict[str, list[Version]] = {}
    for version in sorted(versions, key=lambda each: (len(each.drawing.id), each.drawing.id, each.clock)):
        if until is None or version.clock <= until:
            found.setdefault(version.drawing.id, []).append(version)
    return found
