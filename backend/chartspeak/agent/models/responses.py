"""OpenAI's Responses format."""

from collections.abc import Iterable, Sequence

from chartspeak.agent.models.dialogue import (
    MAX_OUTPUT_TOKENS,
    Dialogue,
    ModelCall,
    Round,
    Utterance,
    arguments_text,
)
from chartspeak.agent.models.endpoint import Json
from chartspeak.agent.models.providers import PROVIDERS, ModelChoice
from chartspeak.tools.definition import AnyTool


class ResponsesDialogue(Dialogue):
    path = "/responses"

    @staticmethod
    def fixed_part(choice: ModelChoice, system: str, tools: Sequence[AnyTool]) -> Json:
        fixed = {
            "model": choice.model,
            "stream": True,
            "max_output_tokens": MAX_OUTPUT_TOKENS,
            "tools": [tool.schema("responses", brief=True) for tool in tools],
            "instructions": system,
        }
        if choice.provider == "openai":
            # OpenAI keeps conversations unless told not to. Reasoning then has to travel with each request.
            fixed |= {"store": False, "include": ["reasoning.encrypted_content"]}
        if choice.model == PROVIDERS["openai"].default_model:
            fixed["reasoning"] = {"effort": "low"}
        return fixed

    def next_request(self) -> Json:
        self.round = Round()
        self._items: list[Json] = []
        self._streamed = False
        return self._fixed | {"input": self._messages}

    def read(self, event: Json) -> str:
        match event.get("type"):
            case "response.output_text.delta":
                self._streamed = True
                return str(event["delta"])
            case "response.output_item.added":
                self.round.close_calls()
            case "response.output_item.done":
                return self._read_item(event["item"])
            case "response.completed" | "response.incomplete" | "response.failed":
                response = event["response"]
                unread = () if self._items else response.get("output") or ()
                text = "".join(self._read_item(item) for item in unread)
                self._end(response)
                return text
            case "error":
                self.round.detail = event
                self.round.end("failed")
        return ""

    def as_events(self, body: Json) -> Iterable[Json]:
        return [{"type": "response.completed", "response": {"output": body["output"]} | body}]

    def _round_messages(self) -> list[Json]:
        return self._items

    def _call_messages(self, calls: Sequence[ModelCall]) -> list[Json]:
        return [
            {"type": "function_call", "call_id": call.id, "name": call.name, "arguments": call.safe_json()}
            for call in calls
        ]

    def _result_messages(self, calls: Sequence[ModelCall]) -> list[Json]:
        return [{"type": "function_call_output", "call_id": call.id, "output": call.result} for call in calls]

    def _text_message(self, said: Utterance) -> Json:
        # OpenAI can do without the type. llama-server cannot.
        return {"type": "message"} | super()._text_message(said)

    def _read_item(self, item: Json) -> str:
        self.round.close_calls()
        if item["type"] == "function_call":
            call = self._begin_call(item.get("call_id"), item.get("name"))
            call.arguments = arguments_text(item.get("arguments"))
            call.complete = item.get("status") != "incomplete" and call.parsed() is not None
            item = item | {"call_id": call.id, "arguments": call.safe_json()}
        self._items.append(item)
        if item["type"] != "message":
            return ""
        parts = item.get("content") or ()
        self.round.detail = "".join(part.get("refusal") or "" for part in parts) or self.round.detail
        return "" if self._streamed else "".join(part.get("text") or "" for part in parts)

    def _end(self, response: Json) -> None:
        why_incomplete = (response.get("incomplete_details") or {}).get("reason")
        # llama-server reports an answer that ran out of tokens as completed.
        tokens = (response.get("usage") or {}).get("output_tokens") or 0
        cut_off = response.get("status") == "incomplete" or tokens >= self._fixed["max_output_tokens"]
        if response.get("status") == "failed" or response.get("error"):
            self.round.detail = response.get("error")
            self.round.end("failed")
        elif self.round.detail or why_incomplete == "content_filter":
            self.round.end("refused")
        else:
            self.round.end("cut_off" if cut_off else "finished")
