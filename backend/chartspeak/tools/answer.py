"""What tools return, and the reply that their results add up to."""

import json
from collections.abc import Iterable

from chartspeak.chart.values import Frozen
from chartspeak.market.bars import SourceName
from chartspeak.sessions.conversation import ToolCall

SIMULATED = "These prices are simulated."


class Answer(Frozen):
    text: str
    """Whole sentences, fit to be read aloud."""


class Priced(Answer):
    """An answer that rests on prices, and so must say whose."""

    source: SourceName


def rests_on_demo(calls: Iterable[ToolCall]) -> bool:
    return any(isinstance(call.result, dict) and call.result.get("source") == "demo" for call in calls)


def reply_text(calls: list[ToolCall]) -> str:
    sentences = list(dict.fromkeys(map(_said, calls)))
    return " ".join([*sentences, SIMULATED] if rests_on_demo(calls) else sentences)


def _said(call: ToolCall) -> str:
    match call.result:
        case {"text": str(text)} | str(text):
            return text
        case None:
            return call.error or "Done."
        case other:
            return json.dumps(other)
