"""A session's stored records. Undo snapshots and past turns lie beside the head, so that it stays small."""

from typing import Literal

from chartspeak.core.validation import Frozen
from chartspeak.sessions.conversation import Exchange
from chartspeak.workspace.state import ChartState

KEPT_COMMANDS = 100
KEPT_STEPS = 100
KEPT_TURNS = 200
TEMPORARY_TTL_S = 86_400

WATCHED = "watched"
"""The record that lists the sessions with alerts, each with a token that changes when its alerts may have."""


def session_record(session_id: str) -> str:
    """Also the channel on which the session's tabs listen."""
    return f"session:{session_id}"


class Steps(Frozen):
    """Undo history as a row of numbered charts. All but the current one are stored as snapshots."""

    oldest: int = 0
    current: int = 0
    newest: int = 0
    writer: str | None = None
    """Who made the current step. Their further commits join it, so that a sentence is one step."""


class Head(Frozen):
    version: Literal[1] = 1
    epoch: str
    temporary: bool = False
    seq: int = 0
    turn: int = 0
    """The newest turn's number. No other turn may commit."""
    chart: ChartState
    log: tuple[tuple[int, str], ...] = ()
    steps: Steps = Steps()

    def commands_after(self, seq: int) -> tuple[str, ...]:
        return tuple(text for at, text in self.log if at > seq)


class Snapshot(Frozen):
    version: Literal[1] = 1
    chart: ChartState


class PastTurn(Frozen):
    version: Literal[1] = 1
    number: int
    exchange: Exchange


class Claim(Frozen):
    """Which turn is carrying out a request id, and what it has committed so far."""

    version: Literal[1] = 1
    turn: int
    commands: tuple[str, ...] = ()
