"""How a session is stored: one record, with a field for its head and each item, undo step and past turn."""

from collections.abc import Mapping
from typing import Any, Literal

from pydantic import Field, TypeAdapter
from pydantic_core import to_json

from chartspeak.core.validation import Frozen
from chartspeak.sessions.conversation import Exchange
from chartspeak.sessions.queue import Queue
from chartspeak.workspace.account import Account, Terms
from chartspeak.workspace.alerts import Alert
from chartspeak.workspace.basis import Announcement, Basis
from chartspeak.workspace.chart import Chart, Layout, Setup
from chartspeak.workspace.drawings import Drawing
from chartspeak.workspace.library import Highlight, Matches, OwnFormula, SymbolList
from chartspeak.workspace.notes import Note
from chartspeak.workspace.replay import Playback, Replay
from chartspeak.workspace.schedules import Schedule
from chartspeak.workspace.steps import Step
from chartspeak.workspace.workspace import (
    ACCOUNT,
    ALERTS,
    ANNOUNCEMENTS,
    BASES,
    CHARTS,
    DRAWINGS,
    FORMULAS,
    HIGHLIGHT,
    LAYOUT,
    LISTS,
    MATCHES,
    NOTES,
    PLAYBACK,
    REPLAY,
    SCHEDULES,
    SETUPS,
    TERMS,
    Bookkeeping,
    Edit,
    Item,
    Key,
)

KEPT_COMMANDS = 100
KEPT_STEPS = 100
KEPT_TURNS = 200
TEMPORARY_TTL_S = 86_400

SESSION = "session:"
ITEM, STEP, TURN = "item:", "step:", "turn:"
WATCHED = "watched"
"""The record that lists the sessions with alerts or schedules, each with a token that changes when those do.

It is also the channel that says so.
"""

_ITEM_TYPES: dict[str, TypeAdapter[Any]] = {
    CHARTS: TypeAdapter(Chart),
    LAYOUT: TypeAdapter(Layout),
    SETUPS: TypeAdapter(Setup),
    DRAWINGS: TypeAdapter(Drawing),
    ALERTS: TypeAdapter(Alert),
    LISTS: TypeAdapter(SymbolList),
    FORMULAS: TypeAdapter(OwnFormula),
    HIGHLIGHT: TypeAdapter(Highlight),
    MATCHES: TypeAdapter(Matches),
    REPLAY: TypeAdapter(Replay),
    PLAYBACK: TypeAdapter(Playback),
    ACCOUNT: TypeAdapter(Account),
    TERMS: TypeAdapter(Terms),
    NOTES: TypeAdapter(Note),
    SCHEDULES: TypeAdapter(Schedule),
    BASES: TypeAdapter(Basis),
    ANNOUNCEMENTS: TypeAdapter(Announcement),
}


class UndoRange(Frozen):
    """Positions in the undo history. Step N leads from position N to N + 1."""

    oldest: int = 0
    current: int = 0
    newest: int = 0
    writer: str | None = None
    """Who made the last step. Their further commits join it, so that a sentence is one step."""


class Head(Frozen):
    version: Literal[2] = 2
    epoch: str
    temporary: bool = False
    seq: int = 0
    marks: Bookkeeping = Bookkeeping()
    log: tuple[tuple[int, str], ...] = ()
    steps: UndoRange = UndoRange()
    queue: Queue = Field(default_factory=Queue)
    last_turn: int = 0
    """The turn that "that" and "yes" refer to."""
    key_advised: bool = False
    """Whether a sentence has been declined, and so the reply has said what a model's key would add."""
    edited: dict[str, int] = Field(default_factory=dict)
    """The fields of the items changed most lately, each with its `seq`. A process catches up by them."""
    edited_since: int = 0
    """`edited` has every item that changed after this `seq`."""

    def commands_after(self, seq: int) -> tuple[str, ...]:
        return tuple(text for at, text in self.log if at > seq)


class PastTurn(Frozen):
    version: Literal[1] = 1
    number: int
    exchange: Exchange


class Claim(Frozen):
    """Which turn is carrying out a request id, and what it has committed so far."""

    version: Literal[1] = 1
    turn: int
    commands: tuple[str, ...] = ()


class _SavedStep(Frozen):
    version: Literal[2] = 2
    edits: dict[str, tuple[Any, Any]]
    touched: tuple[str | None, str | None]


def session_record(session_id: str) -> str:
    """Also the channel on which the session's tabs listen."""
    return SESSION + session_id


def ledger_record(session_id: str) -> str:
    """The session's alerts that have fired."""
    return f"fired:{session_id}"


def turn_field(number: int) -> str:
    return f"{TURN}{number % KEPT_TURNS}"


def item_field(key: Key) -> str:
    return f"{ITEM}{key.shelf}:{key.name}"


def item_fields(edits: Mapping[Key, Edit]) -> dict[str, bytes | None]:
    return {item_field(key): to_json(edit.after) if edit.after else None for key, edit in edits.items()}


def read_items(fields: Mapping[str, bytes | None]) -> dict[Key, Item | None]:
    keyed = ((_key(name), saved) for name, saved in fields.items() if name.startswith(ITEM))
    return {key: _ITEM_TYPES[key.kind].validate_json(saved) if saved else None for key, saved in keyed}


def saved_step(step: Step) -> bytes:
    edits = {item_field(key): tuple(edit) for key, edit in step.edits.items()}
    return to_json({"version": 2, "edits": edits, "touched": (step.touched_before, step.touched_after)})


def read_step(saved: bytes) -> Step:
    step = _SavedStep.model_validate_json(saved)
    edits = {
        key: Edit(*(each and _ITEM_TYPES[key.kind].validate_python(each) for each in pair))
        for key, pair in zip(map(_key, step.edits), step.edits.values(), strict=True)
    }
    return Step(edits, *step.touched)


def _key(field_name: str) -> Key:
    shelf, _, name = field_name.removeprefix(ITEM).partition(":")
    return Key(shelf, name)
