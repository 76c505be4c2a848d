"""Runs tools by name, for every caller alike, and turns whatever happens into a result."""

import asyncio
import difflib
import json
import logging
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

from pydantic import JsonValue
from pydantic_core import from_json, to_jsonable_python

from chartspeak import metrics
from chartspeak.alerts.ledger import Ledger
from chartspeak.alerts.outbox import Outbox
from chartspeak.core.errors import Refused
from chartspeak.market.view import MarketView
from chartspeak.redaction import redacted
from chartspeak.sessions.conversation import ToolCall
from chartspeak.sessions.session import Session
from chartspeak.sessions.turns import Halted
from chartspeak.splits.following import bases_for, follow_splits
from chartspeak.splits.items import symbols_priced_in
from chartspeak.store.base import StoreUnavailable
from chartspeak.tools.answer import Answer
from chartspeak.tools.context import Context
from chartspeak.tools.definition import AnyTool
from chartspeak.workspace.renumber import Renumbering
from chartspeak.workspace.state import TabView

log = logging.getLogger("chartspeak")

MAX_NESTING = 32

Json = TypeVar("Json")
Arguments = dict[str, Any] | str | bytes
"""Text is JSON, as a model or an HTTP client sent it."""


class Toolbox:
    def __init__(
        self, tools: Iterable[AnyTool], market: MarketView, ledger: Ledger, outbox: Outbox | None = None
    ) -> None:
        self._tools = {tool.name: tool for tool in tools}
        self._market = market
        self._ledger, self._outbox = ledger, outbox

    def __iter__(self) -> Iterator[AnyTool]:
        return iter(self._tools.values())

    def __contains__(self, name: object) -> bool:
        return name in self._tools

    def context(self, session: Session, view: TabView | None = None) -> Context:
        return Context(
            session, self._market, self._ledger, self._outbox, view or TabView(), self._run, session.chart
        )

    async def call(
        self, context: Context, name: str, arguments: Arguments, *, commit: bool = True
    ) -> ToolCall:
        """A call that fails drops all that is staged. Without `commit`, one that succeeds stays staged."""
        given: dict[str, Any] = {}
        try:
            given = _parsed(arguments)
            answer = await self._run_following_splits(context, name, given)
            result = to_jsonable_python(answer, inf_nan_mode="null", fallback=str)
            call = ToolCall(name=name, arguments=given, ok=True).but(
                result=result if isinstance(answer, Answer) else _check_depth(result)
            )
            if commit:
                (call,) = with_ids([call], await context.commit())
        except (StoreUnavailable, Halted):
            raise
        except (Exception, asyncio.CancelledError) as error:
            if (task := asyncio.current_task()) and task.cancelling():
                raise  # The turn was cancelled, not something that the tool was waiting for.
            context.discard()
            call = ToolCall(name=name, arguments=given, ok=False, error=_reason(name, error))
            metrics.TOOL_FAILURES.labels(name if name in self else "unknown").inc()
        outcome = "ok" if call.ok else f"refused {json.dumps(call.error)}"
        log.info(
            "[CHART_CONTROL] %s %s %.500s %s",
            context.session_id,
            json.dumps(name)[1:-1],
            json.dumps(given, default=str),
            outcome,
        )
        return call

    async def _run_following_splits(self, context: Context, name: str, arguments: dict[str, Any]) -> object:
        """If a tool turns out to have used a symbol whose split was yet to be followed, it is run again."""
        await context.follow_splits()
        chart, staged = context.chart, context.staged
        answer = await self._run(context, name, arguments)
        if context.staged is None or context.staged is staged:
            return answer
        edits = context.workspace.edits_since(chart.workspace)
        used = [symbol for key, edit in edits.items() for symbol in symbols_priced_in(key, edit.after)]
        await follow_splits(context.session, context.live, [*used, *context.newly_in_view()])
        if context.session.stored.workspace.marks.splits != context.workspace.marks.splits:
            context.chart, context.staged = chart, staged
            return await self._run_following_splits(context, name, arguments)
        context.apply(*await bases_for(context.live, context.workspace, edits), undoable=False)
        return answer

    async def _run(self, context: Context, name: str, arguments: dict[str, Any]) -> object:
        if name not in self._tools:
            near = difflib.get_close_matches(name[:64], self._tools, n=1)
            raise Refused(
                f"There is no tool called {name[:64]!r}." + "".join(f" Did you mean {n}?" for n in near)
            )
        return await self._tools[name].run(context, arguments)


def with_ids(calls: list[ToolCall], ids: Renumbering) -> list[ToolCall]:
    """The calls, with the ids that their drawings and alerts got when they were committed."""
    if ids.staged_on == ids.applied_on:
        return calls

    def renumbered(value: JsonValue, key: str = "") -> JsonValue:
        match value:
            case dict():
                return {name: renumbered(part, name) for name, part in value.items()}
            case list():
                return [renumbered(part, key) for part in value]
            case str() if key in ("id", "ids"):
                return ids.id(value)
            case _:
                return value

    return [call.but(result=renumbered(call.result)) for call in calls]


def _parsed(arguments: Arguments) -> dict[str, Any]:
    try:
        value = arguments if isinstance(arguments, dict) else from_json(arguments or "{}")
    except (ValueError, TypeError) as error:
        raise Refused(f"The arguments are not valid JSON: {error}.") from None
    if not isinstance(value, dict):
        raise Refused("The arguments must be a JSON object.")
    return _check_depth(value)


def _check_depth(value: Json, levels: int = MAX_NESTING) -> Json:
    """Calls are stored with their turn, and JSON that is nested too deeply could not be read back."""
    if isinstance(value, dict | list):
        if not levels:
            raise Refused(f"Arguments and results can be nested at most {MAX_NESTING} deep.")
        for part in value.values() if isinstance(value, dict) else value:
            _check_depth(part, levels - 1)
    return value


def _reason(name: str, error: BaseException) -> str:
    if isinstance(error, Refused):
        return str(error)
    log.error("%s raised", name, exc_info=error)
    return redacted(f"{name} failed with {type(error).__name__}: {error}")[:500]
