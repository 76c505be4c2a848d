"""What is kept of each turn: what was said, what was done, and the reply."""

from typing import Any, Literal

from pydantic import Field

from chartspeak.core.validation import Frozen, omitted_when_none

ITEMS_KEPT = 10_000

Render = Literal["rendered", "failed", "unconfirmed", "no_viewer"]
ErrorCode = Literal["not_understood", "refused", "model_unavailable", "limit", "cancelled", "not_heard"]


class Call(Frozen):
    """A tool to run."""

    name: str
    arguments: dict[str, Any] = Field(default_factory=dict)


class ToolCall(Call):
    """A tool that has run."""

    ok: bool
    result: Any = omitted_when_none()
    error: str | None = omitted_when_none()
    taken_back: tuple[Call, ...] | None = omitted_when_none()
    """The earlier calls of its sentence, which its refusal undid."""


class Problem(Frozen):
    code: ErrorCode
    message: str


class Choice(Frozen):
    """One answer to a question that a reply asked."""

    label: str
    sentence: str
    """The request again, with the doubt settled."""


class Exchange(Frozen):
    query: str
    text: str
    request_id: str
    number: int = 0
    """Its place in the session's order of turns."""
    timestamp: int
    model: str
    chart_commands: tuple[str, ...] = ()
    tool_calls: tuple[ToolCall, ...] = ()
    render: Render = "no_viewer"
    unverified: tuple[str, ...] = ()
    error: Problem | None = None
    choices: tuple[Choice, ...] = ()
    suggestions: tuple[str, ...] = ()
    """Sentences that would have been understood."""
    replay: int | None = omitted_when_none()
    """If all of it took place in a replay, the latest time that it saw."""


def trimmed(exchange: Exchange) -> Exchange:
    """A very long list in a result, such as a study's events, is stored without its oldest items."""

    def shortened(call: ToolCall) -> ToolCall:
        parts = call.result.items() if isinstance(call.result, dict) else ()
        cut = {
            name: part[-ITEMS_KEPT:]
            for name, part in parts
            if isinstance(part, list) and len(part) > ITEMS_KEPT
        }
        return call.but(result=call.result | cut) if cut else call

    return exchange.but(tool_calls=tuple(map(shortened, exchange.tool_calls)))
