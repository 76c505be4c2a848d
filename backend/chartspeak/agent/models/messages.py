"""Anthropic's Messages format."""

from collections.abc import Iterator, Sequence

from chartspeak.agent.models.dialogue import (
    MAX_OUTPUT_TOKENS,
    Dialogue,
    ModelCall,
    Round,
    StopReason,
    arguments_text,
)
from chartspeak.agent.models.endpoint import Json
from chartspeak.agent.models.providers import PROVIDERS, ModelChoice
from chartspeak.tools.definition import AnyTool

_STOP_REASONS: dict[str, StopReason] = {
    "max_tokens": "cut_off",
    "model_context_window_exceeded": "cut_off",
    "refusal": "refused",
    "schema_enforcement_failed": "failed",
}


class MessagesDialogue(Dialogue):
    path = "/v1/messages"

    @staticmethod
    def fixed_part(choice: ModelChoice, system: str, tools: Sequence[AnyTool]) -> Json:
        fixed = {
            "model": choice.model,
            "stream": True,
            "max_tokens": MAX_OUTPUT_TOKENS,
            "tools": [tool.schema("anthropic", brief=True) for tool in tools],
            # Tools come before the system prompt in the cached prefix, so this one mark covers both.
            "system": [{"type": "text", "text": system, "cache_control": {"type": "ephemeral"}}],
        }
        if choice.model == PROVIDERS["anthropic"].default_model:
            fixed["thinking"] = {"type": "disabled"}
        return fixed

    def next_request(self) -> Json:
        self.round = Round()
        self._blocks: dict[int, Json] = {}
        self._calls: dict[int, ModelCall] = {}
        self._stopped: list[ModelCall] = []
        return self._fixed | {"messages": self._messages}

    def read(self, event: Json) -> str:
        match event["type"]:
            case "content_block_start":
                for stopped in self._stopped:
                    stopped.complete = True
                block = self._blocks[event["index"]] = event["content_block"]
                if block["type"] == "tool_use":
                    self._calls[event["index"]] = self._begin_call(block.get("id"), block.get("name"))
                return str(block.get("text") or "")
            case "content_block_delta":
                return self._read_delta(event["index"], event["delta"])
            case "content_block_stop" if call := self._calls.get(event["index"]):
                given = self._blocks[event["index"]].get("input")
                call.arguments = call.arguments or arguments_text(given or None)
                # A call that ran out of tokens also stops, with no arguments. Only what follows tells which.
                call.complete = bool(call.parsed())
                self._stopped.append(call)
            case "message_delta" if reason := event["delta"].get("stop_reason"):
                self.round.end(_STOP_REASONS.get(reason, "finished"))
        return ""

    def as_events(self, body: Json) -> Iterator[Json]:
        reason, blocks = body.get("stop_reason") or "end_turn", body["content"]
        for index, block in enumerate(blocks):
            yield {"type": "content_block_start", "index": index, "content_block": block}
            # Unstreamed, a call that was cut short is closed into valid JSON that lacks its last arguments.
            if index < len(blocks) - 1 or reason not in _STOP_REASONS:
                yield {"type": "content_block_stop", "index": index}
        yield {"type": "message_delta", "delta": {"stop_reason": reason}}

    def _round_messages(self) -> list[Json]:
        # Thinking goes back untouched even when empty, as it is signed. Empty text would be turned down.
        content = [
            _tool_use(self._calls[index]) if index in self._calls else block
            for index, block in self._blocks.items()
            if block["type"] != "text" or block.get("text", "").strip()
        ]
        return [{"role": "assistant", "content": content}]

    def _call_messages(self, calls: Sequence[ModelCall]) -> list[Json]:
        return [{"role": "assistant", "content": [_tool_use(call) for call in calls]}]

    def _result_messages(self, calls: Sequence[ModelCall]) -> list[Json]:
        results = [
            {"type": "tool_result", "tool_use_id": call.id, "content": call.result, "is_error": not call.ok}
            for call in calls
        ]
        return [{"role": "user", "content": results}]

    def _read_delta(self, index: int, delta: Json) -> str:
        if delta["type"] == "input_json_delta":
            self._calls[index].arguments += delta["partial_json"]
        block = self._blocks[index]
        for part in ("text", "thinking", "signature"):
            if part in delta:
                block[part] = (block.get(part) or "") + delta[part]
        return str(delta.get("text") or "")


def _tool_use(call: ModelCall) -> Json:
    return {"type": "tool_use", "id": call.id, "name": call.name, "input": call.parsed() or {}}
