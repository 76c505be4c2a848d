"""A running turn, as the grammar and a model both drive it."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress

from chartspeak.agent.progress import DeltaFrame, ToolFrame
from chartspeak.agent.quota import OverQuota, Quota
from chartspeak.agent.request import Message, TurnRequest
from chartspeak.core.validation import Frozen
from chartspeak.core.words import sentences
from chartspeak.sessions import turns
from chartspeak.sessions.conversation import Call, ErrorCode, Exchange, Render, ToolCall
from chartspeak.sessions.turns import STOPPED, Halted, QueuePlace
from chartspeak.store.base import Notice, StoreUnavailable
from chartspeak.tools.answer import reply_text
from chartspeak.tools.context import Context
from chartspeak.tools.toolbox import Arguments, Toolbox
from chartspeak.workspace.replay import is_visible

MAX_MODEL_CALLS = 25
TURN_S = 60
RENDER_WAIT_S = 1.5
HISTORY_TURNS = 12
SAFE_ON_ANY_SYMBOL = ("load_chart", "select_chart", "get_current_chart_state")


class TurnFailed(Exception):
    """Ends a turn early. What it had committed stays."""

    def __init__(self, code: ErrorCode, message: str) -> None:
        super().__init__(message)
        self.code: ErrorCode = code


class Turn:
    def __init__(
        self,
        request: TurnRequest,
        request_id: str,
        place: QueuePlace,
        context: Context,
        toolbox: Toolbox,
        quota: Quota,
    ) -> None:
        self.query = request.query
        self._client_history = request.conversation_history or ()
        self.context, context.in_a_turn = context, True
        self.calls: list[ToolCall] = []
        self.staged_calls: list[ToolCall] = []
        self._target = _target_of(context)
        """The symbol and chart that a model believes its calls act on."""
        self.request_id, self.place, self._toolbox, self._quota = request_id, place, toolbox, quota
        self._session = context.session
        self._deadline = asyncio.timeout(TURN_S)
        self._running = False
        self._newest_at_model_start: int | None = None
        """While a model thinks: the newest sentence when it began. A newer one stops it."""
        self._updated = asyncio.Event()
        self._waited_for = 0
        place.on_update, context.on_progress = self._on_update, self._allow_more_time

    @property
    def commands(self) -> list[str]:
        return self._session.committed

    @property
    def client_history(self) -> Sequence[Message]:
        """Nothing tells when it was said, so a replay has none of it."""
        return () if self.context.workspace.replay else self._client_history

    @asynccontextmanager
    async def until_stopped(self) -> AsyncIterator[None]:
        """Cut the work short: with `Halted`, or with `TurnFailed` when its time is up."""
        try:
            async with self._deadline:
                self._check()
                self._running = True
                yield
        except TimeoutError:
            self._check()
            raise TurnFailed("limit", f"That took more than the {TURN_S} seconds that a turn has.") from None
        finally:
            self._running = False

    async def hand_to_model(self) -> None:
        """A model takes over. From now on, a new sentence stops the turn."""
        await self.place.listen()
        await self._session.stored.refresh()
        self.context.for_model = True
        self._newest_at_model_start = self.place.newest

    async def run_plan(self, plan: Sequence[Call]) -> None:
        """Stage the calls as one change, to be committed with the reply. If any is refused, none is made."""
        for planned in plan:
            committed = len(self.commands)
            call = await self._toolbox.call(self.context, planned.name, planned.arguments, commit=False)
            if len(self.commands) > committed:  # Undo and redo commit at once, along with what came before.
                self.calls, self.staged_calls = self.calls + self.staged_calls, []
            if not call.ok:
                done = self.commands and reply_text(self.calls)
                undone = tuple(Call(name=each.name, arguments=each.arguments) for each in self.staged_calls)
                self.calls.append(call.but(taken_back=undone or None))
                nothing = len(plan) > 1 and not self.commands and "Nothing was changed."
                raise TurnFailed("refused", sentences(done, call.error, nothing))
            (self.staged_calls if self.context.staged else self.calls).append(call)

    def drop_staged(self) -> None:
        self.context.discard()
        self.staged_calls = []

    async def call(self, name: str, arguments: Arguments) -> ToolCall:
        """Run and commit one of a model's calls."""
        if len(self.calls) >= MAX_MODEL_CALLS:
            raise TurnFailed(
                "limit", f"That needs more than the {MAX_MODEL_CALLS} tool calls that a turn has."
            )
        await self._send_to_tabs(ToolFrame(request_id=self.request_id, name=name[:64]))
        await self._session.stored.refresh()  # The mouse may have changed the chart meanwhile.
        self._check()
        self.context.discard()
        target = _target_of(self.context)
        if target != self._target and name not in SAFE_ON_ANY_SYMBOL:
            error = f"Not run: the user has switched from {self._target} to {target}. Get the chart's state."
            call = ToolCall(name=name, ok=False, error=error)
        elif (call := await self._toolbox.call(self.context, name, arguments)).ok:
            self._target = _target_of(self.context)
        self.calls.append(call)
        return call

    async def spend_quota(self) -> None:
        """Count a request to the model before it is made."""
        try:
            await self._quota.spend()
        except OverQuota as over:
            raise TurnFailed("limit", f"{over} Everyday sentences still work without the model.") from None

    async def stream(self, text: str) -> None:
        await self._send_to_tabs(DeltaFrame(request_id=self.request_id, text=text))

    async def history(self) -> list[Exchange]:
        """Without the turns that saw later prices than a replay's."""
        earlier = await turns.history(self._session, HISTORY_TURNS, before=self.place.number)
        return [each for each in earlier if is_visible(each.replay, self.context.workspace.clock)]

    async def wait_for_render(self) -> tuple[Render, str | None]:
        """Whether a tab has drawn what was committed, and its error if it could not. Waits once a commit."""
        seq, place = self._session.committed_seq, self.place
        if not self._session.stored.has_tabs:
            return "no_viewer", None
        if seq > self._waited_for:
            self._waited_for = seq
            await place.listen()
            with suppress(TimeoutError):
                async with asyncio.timeout(RENDER_WAIT_S):
                    while place.report.rendered_seq < seq:
                        self._updated.clear()
                        await self._updated.wait()
        if not self.commands or place.report.rendered_seq < seq:
            return "unconfirmed", None
        error = place.report.render_error
        return ("failed", error) if error else ("rendered", None)

    async def _send_to_tabs(self, frame: Frozen) -> None:
        if self._session.stored.has_tabs:
            await self._session.store.publish(
                Notice(self._session.stored.record, frame.model_dump_json().encode())
            )

    def _check(self) -> None:
        self.place.check()
        if self._newest_at_model_start is not None and self.place.newest > self._newest_at_model_start:
            raise Halted(STOPPED)

    def _allow_more_time(self) -> None:
        if self._running and not self._deadline.expired() and self._deadline.when():
            self._deadline.reschedule(asyncio.get_running_loop().time() + TURN_S)

    def _on_update(self) -> None:
        self._updated.set()
        if self._running and not self._deadline.expired():
            try:
                self._check()
            except (Halted, StoreUnavailable):
                self._deadline.reschedule(0)


def _target_of(context: Context) -> str:
    chart = context.chart
    return f"{chart.symbol} on chart {chart.number}" if chart.others else chart.symbol
