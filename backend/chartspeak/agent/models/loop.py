"""A model's turn: ask, run each call once it is complete, hand back the results, and check the reply."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from contextlib import aclosing
from dataclasses import dataclass

from pydantic import JsonValue

from chartspeak.agent.models.briefing import PAGE_ONLY_FIELD, SYSTEM_PROMPT, chart_block, opening_utterances
from chartspeak.agent.models.chat import ChatDialogue
from chartspeak.agent.models.dialogue import Dialogue, ModelCall, Round, Utterance
from chartspeak.agent.models.endpoint import Endpoint, Json, compact
from chartspeak.agent.models.evidence import unverified
from chartspeak.agent.models.figures import figures_in
from chartspeak.agent.models.messages import MessagesDialogue
from chartspeak.agent.models.providers import Format, ModelChoice
from chartspeak.agent.models.responses import ResponsesDialogue
from chartspeak.agent.turn import Turn, TurnFailed
from chartspeak.sessions.conversation import Exchange, ToolCall
from chartspeak.tools.answer import SIMULATED, reply_text, rests_on_demo
from chartspeak.tools.definition import AnyTool
from chartspeak.workspace.replay import is_visible

MAX_ROUNDS = 10
RESULT_CHARACTERS = 8_000
_MAX_LIST_ITEMS = 64
ROUND_CHARACTERS = 50_000
"""Several times what the token limit allows, for servers that ignore it."""

_DIALOGUES: dict[Format, type[Dialogue]] = {
    "responses": ResponsesDialogue,
    "chat": ChatDialogue,
    "anthropic": MessagesDialogue,
}
_CUT_CALL = "Not run: the token limit cut this call short. Send it again, and write less before it."
_CUT_REPLY = "(The model ran out of tokens here.)"
_RESTARTED = (
    "[Already done for this request: {}. The replay's clock went back, so their results are withheld. "
    "Do not repeat those changes. Do what remains, if anything, and reply.]"
)
_NO_CHANGE = "Nothing was changed."
_CUT_RESULT = f" [cut at {RESULT_CHARACTERS:,} characters]"
_RENDER_REPORTS = {
    "rendered": "The browser has rendered the chart.",
    "failed": "The change is saved, but the browser failed to draw it: ",
    "unconfirmed": "The change is saved, but the browser has not confirmed drawing it.",
}


@dataclass(frozen=True)
class ModelReply:
    text: str
    unverified: tuple[str, ...]


class ModelAgent:
    """Serves every session, so it keeps nothing of a turn."""

    def __init__(self, choice: ModelChoice, tools: Iterable[AnyTool]) -> None:
        self.name = choice.name
        self._choice = choice
        self._dialogue = _DIALOGUES[choice.format]
        self._fixed = self._dialogue.fixed_part(
            choice, SYSTEM_PROMPT, tuple(each for each in tools if each.for_models)
        )
        self._connecting: asyncio.Task[Endpoint] | None = None

    def warm_up(self) -> asyncio.Task[Endpoint]:
        """Start loading the SDK in a thread, so that the first turn need not wait for it."""
        self._connecting = self._connecting or asyncio.create_task(asyncio.to_thread(Endpoint, self._choice))
        return self._connecting

    async def run(self, turn: Turn) -> ModelReply:
        """Raises `TurnFailed`. What was committed by then stays."""
        endpoint = await asyncio.shield(self.warm_up())
        history: list[Exchange] = []
        chart: Json = {}

        async def begin() -> Dialogue:
            nonlocal history, chart
            history, chart = await turn.history(), await chart_block(turn.context)
            done = ", ".join(call.name for call in turn.calls if call.ok) or "none"
            query = f"{turn.query}\n\n{_RESTARTED.format(done)}" if turn.calls else turn.query
            return self._dialogue(self._fixed, opening_utterances(query, chart, history, turn.client_history))

        written = await _run_rounds(endpoint, begin, turn)
        if not written and not turn.calls:
            raise endpoint.failure("gave an empty answer", remedy="Try other words, or another --model.")
        text = _with_cautions(written, turn) if written else reply_text(turn.calls)
        user_words = [turn.query, *(each.content for each in turn.client_history if each.role == "user")]
        return ModelReply(
            text, unverified(text, user_words=user_words, chart=chart, history=history, calls=turn.calls)
        )

    async def check(self) -> None:
        """Make one real request, tools included, and run nothing. Raises `TurnFailed` with the remedy."""

        async def ignore(_: object) -> None:
            pass

        dialogue = self._dialogue(self._fixed, [Utterance("user", "Reply with the word OK.")])
        await _run_round(await self.warm_up(), dialogue, ignore, ignore)

    async def close(self) -> None:
        if self._connecting:
            await (await self._connecting).close()


async def _run_rounds(endpoint: Endpoint, begin: Callable[[], Awaitable[Dialogue]], turn: Turn) -> str:
    """If a replay's clock goes back meanwhile, the dialogue begins again, without what it had seen."""
    paragraphs: list[str] = []
    dialogue, seen = await begin(), turn.context.clocks_seen
    first_seen = len(seen) - 1

    async def say(text: str) -> None:
        opens_paragraph = paragraphs and text == dialogue.round.text
        await turn.stream(f"\n\n{text}" if opens_paragraph else text)

    async def run(call: ModelCall) -> None:
        call.ok, call.result = await _run_call(turn, call)

    for _ in range(MAX_ROUNDS):
        await turn.spend_quota()
        committed = len(turn.commands)
        answer = await _run_round(endpoint, dialogue, say, run)
        if answer.text.strip():
            paragraphs.append(answer.text.strip())
        if not answer.calls:
            if answer.stop_reason == "cut_off":
                if not paragraphs:
                    raise TurnFailed("limit", "The model ran out of tokens before it answered. Ask for less.")
                paragraphs.append(_CUT_REPLY)
            return "\n\n".join(paragraphs)
        report = await _render_report(turn) if len(turn.commands) > committed else ""
        clock = turn.context.workspace.clock
        if clock is not None and not all(is_visible(each, clock) for each in seen[first_seen:]):
            dialogue, first_seen = await begin(), len(seen) - 1
            continue
        for call in answer.calls:
            # The report is added to a result because Mistral refuses any other message after one.
            call.result = _cut_to_fit(call.result, report if call is answer.calls[-1] else "")
        dialogue.append_round()
    raise TurnFailed(
        "limit",
        f"The model was still calling tools after {MAX_ROUNDS} rounds, the limit. Ask for less at once.",
    )


async def _run_round(
    endpoint: Endpoint,
    dialogue: Dialogue,
    say: Callable[[str], Awaitable[None]],
    run: Callable[[ModelCall], Awaitable[None]],
) -> Round:
    request, answer = dialogue.next_request(), dialogue.round
    async with aclosing(endpoint.events(dialogue.path, request, dialogue.as_events)) as events:
        async for event in events:
            if text := _read(endpoint, dialogue, event):
                await say(text)
            while answer.stop_reason not in ("refused", "failed") and (call := answer.take_ready()):
                await run(call)
    match answer.stop_reason:
        case None:
            raise endpoint.broke_off()
        case "refused":
            raise endpoint.failure("refused to answer", answer.detail, "Try other words.")
        case "failed":
            raise endpoint.failure("reported an error", answer.detail)
    return answer


def _read(endpoint: Endpoint, dialogue: Dialogue, event: Json) -> str:
    answer = dialogue.round
    try:
        text = dialogue.read(event)
        answer.text += text
    except (AttributeError, LookupError, TypeError):
        raise endpoint.unreadable() from None
    if len(answer.text) + sum(len(call.id) + len(call.arguments) for call in answer.calls) > ROUND_CHARACTERS:
        raise TurnFailed("limit", f"The model wrote over {ROUND_CHARACTERS:,} characters and was stopped.")
    return text


async def _run_call(turn: Turn, call: ModelCall) -> tuple[bool, str]:
    if call.complete:
        done = await turn.call(call.name, call.arguments.strip())
    else:
        turn.calls.append(done := ToolCall(name=call.name, ok=False, error=_CUT_CALL))
    if not done.ok:
        return False, f"Error: {done.error}"
    most = _MAX_LIST_ITEMS
    while len(text := compact(_shortened(done.result, most))) > RESULT_CHARACTERS and most > 4:
        most //= 2
    return True, text


def _shortened(value: JsonValue, most: int) -> JsonValue:
    """Each long list keeps its two ends."""
    if isinstance(value, dict):
        return {name: _shortened(part, most) for name, part in value.items() if name != PAGE_ONLY_FIELD}
    if isinstance(value, list) and len(value) > most:
        return [*value[: most // 2], f"({len(value) - most // 2 * 2:,} more)", *value[-(most // 2) :]]
    return value


async def _render_report(turn: Turn) -> str:
    render, error = await turn.wait_for_render()
    if render not in _RENDER_REPORTS:
        return ""
    return f"\n[{_RENDER_REPORTS[render]}{compact(error[:200]) if error else ''}]"


def _cut_to_fit(result: str, report: str) -> str:
    room = RESULT_CHARACTERS - len(report)
    return (result if len(result) <= room else result[: room - len(_CUT_RESULT)] + _CUT_RESULT) + report


def _with_cautions(text: str, turn: Turn) -> str:
    """What a listener must hear, and the model cannot be relied on to say."""
    sentences = [text]
    if turn.calls and not turn.commands and not any(call.ok for call in turn.calls):
        sentences.append(_NO_CHANGE)
    on_demo = rests_on_demo(turn.calls) or turn.context.chart.simulated
    if on_demo and "simulated" not in text.lower() and any(figures_in(text)):
        sentences.append(SIMULATED)
    return " ".join(sentences)
