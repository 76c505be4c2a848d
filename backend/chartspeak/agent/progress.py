"""Frames that tell a session's tabs how a turn is going."""

from functools import cached_property
from typing import Literal

from chartspeak.agent.reply import Reply
from chartspeak.core.validation import Frozen


class TurnFrame(Frozen):
    """A sentence has joined the queue, from this tab or from anywhere else."""

    type: Literal["turn"] = "turn"
    request_id: str
    query: str
    number: int


class ToolFrame(Frozen):
    """A model's call has started to run."""

    type: Literal["tool"] = "tool"
    request_id: str
    name: str


class DeltaFrame(Frozen):
    """More of a model's reply. The `reply` frame's text replaces all of it."""

    type: Literal["delta"] = "delta"
    request_id: str
    text: str


class ReplyFrame(Reply):
    type: Literal["reply"] = "reply"

    @cached_property
    def as_json(self) -> bytes:
        """Made once, for the session's tabs and for whoever asked."""
        return self.model_dump_json().encode()
