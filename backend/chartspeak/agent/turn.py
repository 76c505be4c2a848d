"""A running turn, as the grammar and a model both drive it."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress

from chartspeak.agent.progress import DeltaFrame, ToolFrame
from chartspeak.agent.quota import OverQuota, Quota
from chartspeak.agent.request import TurnRequest
from chartspeak.core.errors import Refused
from chartspeak.core.validation import Frozen
from chartspeak.sessions import turns
from chartspeak.sessions.conversation import Call, ErrorCode, Exchange, Render, ToolCall
from chartspeak.sessions.session import Session, Superseded
from chartspeak.store.base import Notice
from chartspeak.tools.toolbox import Arguments, Toolbox, commit_calls

MAX_CALLS = 25
TURN_S = 60
RENDER_WAIT_S = 1.5
HISTORY_TURNS = 12
SAFE_ON_ANY_SYMBOL = ("load_chart", "get_current_chart_state")


class TurnFailed(Exception):
    """Ends a turn early. What it had committed stays."""

    def __init__(self, code: ErrorCode, message: str) -> None:
        super().__init__(message)
        self.code: ErrorCode = code
        self.message = message


class Turn:
    def __init__(
        self, request: TurnRequest, request_id: str, session: Session, toolbox: Toolbox, quota: Quota
    ) -> None:
        self.query = request.query
        self.client_history = request.conversation_history or ()
        self.context = toolbox.context(session, request.view)
        self.calls: list[ToolCall] = []
        self._symbol = session.chart.symbol
        """The one that a model believes is shown."""
        self._request_id = request_id
        self._session = session
        self._toolbox = toolbox
        self._quota = quota
        self._deadline = asyncio.timeout(TURN_S)
        self._running = self._superseded = self._listening = False
        self._subscription = AsyncExitStack()
        self._report = turns.Signal()
        self._reported = asyncio.Event()
        self._waited_for = 0

    @property
    def commands(self) -> list[str]:
        return self._session.committed

    async def __aenter__(self) -> "Turn":
        # With no tab or retry to serve, a quick turn needs no signals: each commit checks who is newest.
        if self._session.watched or self._session.request_id:
            await self.listen()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._subscription.aclose()

    async def listen(self) -> None:
        if not self._listening:
            self._listening = True
            channel = turns.turn_channel(self._session.id)
            await self._subscription.enter_async_context(
                self._session.store.listening(channel, self._on_signal)
            )

    @asynccontextmanager
    async def until_overtaken(self) -> AsyncIterator[None]:
        """Cut the work short, with `TurnFailed`, on Stop, on a newer turn, or when time is up."""
        try:
            async with self._deadline:
                if self._superseded:
                    raise Superseded
                self._running = True
                yield
        except TimeoutError:
            if not self._superseded:
                raise TurnFailed(
                    "limit", f"That took more than the {TURN_S} seconds that a turn has."
                ) from None
            raise TurnFailed("cancelled", "Stopped.") from None
        except Superseded:
            raise TurnFailed("cancelled", "Stopped.") from None
        finally:
            self._running = False
            self.context.discard()

    async def run_plan(self, plan: Sequence[Call]) -> None:
        """Run the calls as one change: if any is refused, none of the rest is made."""
        self._make_room(len(plan))
        staged: list[ToolCall] = []
        for planned in plan:
            committed = len(self.commands)
            call = await self._toolbox.call(self.context, planned.name, planned.arguments, commit=False)
            if len(self.commands) > committed:  # Undo and redo commit at once, along with what came before.
                self.calls += staged
                staged = []
            if not call.ok:
                self.calls.append(call)
                raise TurnFailed(
                    "refused",
                    f"{call.error}{' Nothing was changed.' * (len(plan) > 1 and not self.commands)}",
                )
            (staged if self.context.staged else self.calls).append(call)
        try:
            self.calls += await commit_calls(self.context, staged)
        except Refused as refusal:
            raise TurnFailed("refused", str(refusal)) from None

    async def call(self, name: str, arguments: Arguments) -> ToolCall:
        """Run and commit one of a model's calls."""
        self._make_room(1)
        await self._tell_tabs(ToolFrame(request_id=self._request_id, name=name[:64]))
        await self._session.refresh()  # The mouse may have changed the chart while the model was writing.
        if self._session.head.turn != self._session.turn:
            raise Superseded
        self.context.discard()
        shown = self.context.chart.symbol
        if shown != self._symbol and name not in SAFE_ON_ANY_SYMBOL:
            error = f"Not run: the user has switched from {self._symbol} to {shown}. Get the chart's state."
            call = ToolCall(name=name, ok=False, error=error)
        elif (call := await self._toolbox.call(self.context, name, arguments)).ok:
            self._symbol = self.context.chart.symbol
        self.calls.append(call)
        return call

    async def charge(self) -> None:
        """Count a request to the model before it is made."""
        try:
            await self._quota.spend()
        except OverQuota as over:
            raise TurnFailed("limit", f"{over} Everyday sentences still work without the model.") from None

    async def stream(self, text: str) -> None:
        await self._tell_tabs(DeltaFrame(request_id=self._request_id, text=text))

    async def history(self) -> list[Exchange]:
        return await turns.history(self._session, HISTORY_TURNS)

    async def confirm(self) -> tuple[Render, str | None]:
        """Whether a tab has drawn what was committed, and its error if it could not. Waits once a commit."""
        seq = self._session.committed_seq
        if not self._session.watched:
            return "no_viewer", None
        if seq > self._waited_for and not self._superseded:
            self._waited_for = seq
            await self.listen()
            with suppress(TimeoutError):
                async with asyncio.timeout(RENDER_WAIT_S):
                    while self._report.rendered_seq < seq and not self._superseded:
                        self._reported.clear()
                        await self._reported.wait()
        if not self.commands or self._report.rendered_seq < seq:
            return "unconfirmed", None
        error = self._report.render_error
        return ("failed", error) if error else ("rendered", None)

    def _make_room(self, calls: int) -> None:
        if len(self.calls) + calls > MAX_CALLS:
            raise TurnFailed("limit", f"That needs more than the {MAX_CALLS} tool calls that a turn has.")

    async def _tell_tabs(self, frame: Frozen) -> None:
        if self._session.watched:
            await self._session.store.publish(Notice(self._session.record, frame.model_dump_json().encode()))

    def _on_signal(self, message: bytes) -> None:
        signal = turns.Signal.model_validate_json(message or "{}")
        if signal.rendered_seq > self._report.rendered_seq:
            self._report = signal
        if signal.newer_turn > (self._session.turn or 0) and not self._superseded:
            self._superseded = True
            if self._running and not self._deadline.expired():
                self._deadline.reschedule(0)
        self._reported.set()
