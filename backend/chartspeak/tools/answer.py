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
    """What several charts have to say alike is said once, under their numbers."""
    charts_by_text: dict[str, list[str]] = {}
    for call in calls:
        numbers = charts_by_text.setdefault(_said(call), [])
        if (number := str(call.arguments.get("chart") or "")) and number not in numbers:
            numbers.append(number)
    sentences, after_heading = [], False
    for numbers, texts in groupby(charts_by_text, charts_by_text.__getitem__):
        if numbers or after_heading:
            sentences.append(f"Chart{'s' * bool(numbers[1:])} {listed(numbers)}:" if numbers else "Also:")
        after_heading = bool(numbers)
        for (head, tail), alike in groupby(map(_parts, texts), lambda parts: (parts[0], parts[2])):
            middles = [middle for _, middle, _ in alike]
            sentences += [head + listed(middles) + tail] if head else middles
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
