"""What tools return, and the reply that their results add up to."""

import json
import re
from collections.abc import Iterable
from itertools import groupby

from chartspeak.core.instrument import FeedName
from chartspeak.core.validation import Frozen
from chartspeak.core.words import listed
from chartspeak.sessions.conversation import ToolCall

SIMULATED = "These prices are simulated."
_ONE_OF_A_LIST = re.compile(r"(Added |Drew |Removed )((?:(?!\. ).)+?)((?: \w+ your watchlist)?\.)")


class Answer(Frozen):
    text: str
    """Whole sentences, fit to be read aloud."""


class Priced(Answer):
    """An answer that rests on prices, and so must say whose."""

    source: FeedName


class Removed(Answer):
    alerts_removed: int
    """Those that went with their lines."""


def rests_on_demo(calls: Iterable[ToolCall]) -> bool:
    return any(isinstance(call.result, dict) and call.result.get("source") == "demo" for call in calls)


def reply_text(calls: list[ToolCall]) -> str:
    sentences = []
    charts: dict[str, list[str]] = {}
    for call in calls:
        number, numbers = str(call.arguments.get("chart") or ""), charts.setdefault(_said(call), [])
        numbers += [number] * (bool(number) and number not in numbers)
    named = False
    for numbers, texts in groupby(charts, charts.__getitem__):
        if numbers or named:
            sentences.append(f"Chart{'s' * bool(numbers[1:])} {listed(numbers)}:" if numbers else "Also:")
        named = bool(numbers)
        for frame, alike in groupby(map(_parts, texts), lambda parts: parts[::2]):
            things = [thing for _, thing, _ in alike]
            sentences += [listed(things).join(frame)] if any(frame) else things
    return " ".join([*sentences, SIMULATED] if rests_on_demo(calls) else sentences)


def _parts(text: str) -> tuple[str, str, str]:
    """Sentences that differ only in the middle are said as one, as in "Added EMA 20 and EMA 50"."""
    match = _ONE_OF_A_LIST.fullmatch(text)
    return (match[1], match[2], match[3]) if match else ("", text, "")


def _said(call: ToolCall) -> str:
    match call.result:
        case {"text": str(text)} | str(text):
            return text
        case None:
            return call.error or "Done."
        case other:
            return json.dumps(other)
