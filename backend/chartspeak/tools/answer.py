"""What tools return, and the reply that their results add up to."""

import json
from collections.abc import Iterable
from itertools import groupby

from chartspeak.analysis.words import listed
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
    sentences = []
    for verb, alike in groupby(dict.fromkeys(map(_said, calls)), _plain_verb):
        if verb:  # "Added EMA 20. Added EMA 50." reads better as one sentence.
            sentences.append(f"{verb} {listed([text[len(verb) + 1 : -1] for text in alike])}.")
        else:
            sentences += alike
    return " ".join([*sentences, SIMULATED] if rests_on_demo(calls) else sentences)


def _plain_verb(text: str) -> str | None:
    verb, _, rest = text.partition(" ")
    return verb if verb in ("Added", "Drew", "Removed") and rest.endswith(".") and ". " not in rest else None


def _said(call: ToolCall) -> str:
    match call.result:
        case {"text": str(text)} | str(text):
            return text
        case None:
            return call.error or "Done."
        case other:
            return json.dumps(other)
