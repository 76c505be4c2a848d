"""Chat Completions, as OpenAI defined it and as the servers that copy it really speak it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from chartspeak.agent.models.dialogue import (
    MAX_OUTPUT_TOKENS,
    Dialogue,
    ModelCall,
    Round,
    StopReason,
    arguments_text,
)
from chartspeak.agent.models.endpoint import Json
from chartspeak.agent.models.providers import ModelChoice
from chartspeak.tools.definition import AnyTool

_STOP_REASONS: dict[str, StopReason] = {
    "length": "cut_off",
    "model_length": "cut_off",
    "content_filter": "refused",
    "error": "failed",
}


@dataclass
class _StreamedCall:
    """A call, with the index and id by which the server's later fragments refer to it."""

    call: ModelCall
    index: int | None
    given_id: str | None
    extra_content: object = None


class ChatDialogue(Dialogue):
    path = "/chat/completions"

    @staticmethod
    def fixed_part(choice: ModelChoice, system: str, tools: Sequence[AnyTool]) -> Json:
        # Nothing else is safe to send: Mistral answers 422 to fields that OpenAI added later.
        return {
            "model": choice.model,
            "stream": True,
            "max_tokens": MAX_OUTPUT_TOKENS,
            "tools": [tool.schema("openai", brief=True) for tool in tools],
            "messages": [{"role": "system", "content": system}],
        }

    def next_request(self) -> Json:
        self.round = Round()
        self._streamed: list[_StreamedCall] = []
        self._reasoning = ""
        return self._fixed | {"messages": self._fixed["messages"] + self._messages}

    def read(self, event: Json) -> str:
        if not event.get("choices"):
            return ""
        choice = event["choices"][0]
        delta = choice.get("delta") or {}
        self._reasoning += delta.get("reasoning_content") or ""
        for fragment in delta.get("tool_calls") or ():
            self._read_fragment(fragment)
        if refusal := delta.get("refusal"):
            self.round.detail = f"{self.round.detail or ''}{refusal}"
        if reason := choice.get("finish_reason"):
            self.round.end("refused" if self.round.detail else _STOP_REASONS.get(reason, "finished"))
        content = delta.get("content") or ""
        if isinstance(content, str):
            return content
        return "".join(part["text"] for part in content if part["type"] == "text")

    def as_events(self, body: Json) -> Iterable[Json]:
        choice = body["choices"][0]
        calls = [call | {"index": at} for at, call in enumerate(choice["message"].get("tool_calls") or ())]
        delta = choice["message"] | {"tool_calls": calls}
        return [{"choices": [{"delta": delta, "finish_reason": choice.get("finish_reason") or "stop"}]}]

    def _round_messages(self) -> list[Json]:
        (message,) = self._call_messages(self.round.calls)
        for held, call in zip(self._streamed, message["tool_calls"], strict=True):
            if held.extra_content:  # Gemini signs its thinking here, and answers 400 unless it comes back.
                call["extra_content"] = held.extra_content
        if self._reasoning:
            message["reasoning_content"] = self._reasoning
        return [message | {"content": self.round.text}]

    def _call_messages(self, calls: Sequence[ModelCall]) -> list[Json]:
        tool_calls = [
            {
                "id": call.id,
                "type": "function",
                "function": {"name": call.name, "arguments": call.safe_json()},
            }
            for call in calls
        ]
        return [{"role": "assistant", "content": "", "tool_calls": tool_calls}]

    def _result_messages(self, calls: Sequence[ModelCall]) -> list[Json]:
        return [{"role": "tool", "tool_call_id": call.id, "content": call.result} for call in calls]

    def _read_fragment(self, fragment: Json) -> None:
        function = fragment.get("function") or {}
        index, given_id, name = fragment.get("index"), fragment.get("id"), function.get("name")
        held = self._continued(index, given_id, name)
        if held is None:
            self._streamed.append(held := _StreamedCall(self._begin_call(given_id, name), index, given_id))
        held.extra_content = fragment.get("extra_content") or held.extra_content
        call = held.call
        if not call.complete:
            call.name = call.name or name or ""
            call.arguments += arguments_text(function.get("arguments"))
            # The format has no mark for a call's end, so a call is complete once its arguments parse.
            closed = call.arguments.rstrip().endswith("}")
            call.complete = bool(call.name) and closed and call.parsed() is not None

    def _continued(self, index: int | None, given_id: str | None, name: str | None) -> _StreamedCall | None:
        """The call that a fragment adds to. Servers omit the index, the id or both, or number all calls 0."""
        for held in reversed(self._streamed):
            if index not in (None, held.index) or (given_id and held.given_id not in (None, given_id)):
                continue
            begins_another = not given_id and name and (held.call.complete or index is None)
            return None if begins_another else held
        return None
