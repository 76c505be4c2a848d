"""What the three wire formats share: one turn's messages, and the rule for when a call may run."""

import json
import secrets
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar, Literal, NamedTuple

from pydantic_core import from_json

from chartspeak.agent.models.endpoint import Json
from chartspeak.agent.models.providers import ModelChoice
from chartspeak.tools.definition import AnyTool

MAX_OUTPUT_TOKENS = 4_096
"""For one round, thinking included."""

StopReason = Literal["finished", "cut_off", "refused", "failed"]


@dataclass
class ModelCall:
    """A call that the model is writing or has written."""

    id: str
    name: str
    arguments: str = ""
    complete: bool = False
    """Nothing more will be added, and no token limit cut it short."""
    result: str = ""
    ok: bool = False

    def parsed(self) -> Json | None:
        try:
            value = from_json(self.arguments)
            json.dumps(value, allow_nan=False)  # NaN and 1e999 parse, but could not be sent back.
        except ValueError:
            return None
        return value if isinstance(value, dict) else None

    def safe_json(self) -> str:
        """For sending the call back. Servers refuse a request with broken JSON, even if they wrote it."""
        return self.arguments if self.parsed() else "{}"


def arguments_text(arguments: object) -> str:
    """Some servers send an object where the format has a string."""
    if arguments is None:
        return ""
    return arguments if isinstance(arguments, str) else json.dumps(arguments)


class Utterance(NamedTuple):
    """A message from before this round, with the calls that led up to it."""

    role: str
    text: str
    calls: Sequence[ModelCall] = ()


@dataclass
class Round:
    """One answer from the model, as far as it has been read."""

    text: str = ""
    calls: list[ModelCall] = field(default_factory=list)
    stop_reason: StopReason | None = None
    detail: object = None
    """What the provider said of a refusal or failure."""
    _taken: int = 0

    def end(self, stop_reason: StopReason) -> None:
        self.stop_reason = self.stop_reason or stop_reason
        if self.stop_reason == "finished":
            self.close_calls()

    def close_calls(self) -> None:
        for call in self.calls:
            call.complete = True

    def take_ready(self) -> ModelCall | None:
        """The next call to run. A complete call still waits for those before it, as calls run in order."""
        if self._taken == len(self.calls):
            return None
        call = self.calls[self._taken]
        if not call.complete and self.stop_reason != "cut_off":
            return None
        self._taken += 1
        return call


class Dialogue(ABC):
    """One turn's messages in a provider's format. They only grow: providers cache and sign the prefix."""

    path: ClassVar[str]

    def __init__(self, fixed: Json, earlier: Iterable[Utterance]) -> None:
        self._fixed = fixed
        self._messages: list[Json] = []
        self._ids: set[str] = set()
        self.round = Round()
        for at, said in enumerate(earlier):
            # Ids made from positions are the same next turn, which lets a server reuse its cache.
            if calls := [replace(call, id=f"p{at:05}{n:03}") for n, call in enumerate(said.calls)]:
                self._messages += self._call_messages(calls) + self._result_messages(calls)
            self._messages.append(self._text_message(said))

    @staticmethod
    @abstractmethod
    def fixed_part(choice: ModelChoice, system: str, tools: Sequence[AnyTool]) -> Json:
        """What every request of every turn has in common."""

    @abstractmethod
    def next_request(self) -> Json:
        """Begin a round."""

    @abstractmethod
    def read(self, event: Json) -> str:
        """Take an event into the round, and return the text that it adds to the reply."""

    @abstractmethod
    def as_events(self, body: Json) -> Iterable[Json]:
        """An answer that was not streamed, as the events that would have carried it."""

    def append_round(self) -> None:
        """Append the round, and the result of each of its calls."""
        self._messages += self._round_messages() + self._result_messages(self.round.calls)

    @abstractmethod
    def _round_messages(self) -> list[Json]:
        """With its thinking and signatures, which providers check."""

    @abstractmethod
    def _call_messages(self, calls: Sequence[ModelCall]) -> list[Json]: ...

    @abstractmethod
    def _result_messages(self, calls: Sequence[ModelCall]) -> list[Json]: ...

    def _text_message(self, said: Utterance) -> Json:
        return {"role": said.role, "content": said.text}

    def _begin_call(self, given_id: str | None, name: str | None) -> ModelCall:
        # Nine letters and digits is the only shape of id that Mistral takes.
        call_id = given_id if given_id and given_id not in self._ids else secrets.token_hex(5)[:9]
        self._ids.add(call_id)
        self.round.calls.append(call := ModelCall(call_id, str(name or "")))
        return call
