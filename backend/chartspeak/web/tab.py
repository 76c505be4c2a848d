"""One tab's websocket. A notice says only "changed"; the tab is then sent whatever is latest."""

import asyncio
import secrets
import time
from collections import deque
from collections.abc import Mapping
from contextlib import aclosing, suppress

from fastapi import APIRouter, WebSocket, WebSocketDisconnect
from pydantic import TypeAdapter, ValidationError
from pydantic_core import from_json

from chartspeak.agent.request import SessionId, TurnRequest
from chartspeak.alerts.ledger import AlertsFrame
from chartspeak.analysis.series import SeriesRequest, build_series
from chartspeak.core.errors import Refused
from chartspeak.core.validation import Frozen
from chartspeak.services import Services
from chartspeak.sessions import turns
from chartspeak.sessions.senders import Sender
from chartspeak.store.base import CHANGED, StoreFailing, StoreUnavailable
from chartspeak.web.deps import ServerParts
from chartspeak.web.errors import describe
from chartspeak.web.frames import (
    ErrorFrame,
    FollowFrame,
    HealthFrame,
    LiveFrame,
    QueryFrame,
    RenderedFrame,
    StateFrame,
    StopFrame,
    TabFrame,
)
from chartspeak.web.limits import JSON_BYTES
from chartspeak.workspace.alerts import Alert

HEARTBEAT_S = 20
RETRY_S = 1
BACKLOG_FRAMES = 2_000
BEHIND_FRAMES = 20
"""A tab this far behind is sent no live bars."""
TURNS_AT_ONCE = 32

_HEALTHY = HealthFrame(store="ok")
_TOO_LARGE = ErrorFrame(status=413, message=f"A frame can be at most {JSON_BYTES // 1024} kB.")

router = APIRouter()
_tab_frame: TypeAdapter[TabFrame] = TypeAdapter(TabFrame)


@router.websocket("/ws/{session_id}")
async def connect(socket: WebSocket, session_id: SessionId, services: ServerParts) -> None:
    await socket.accept()
    await Tab(socket, services, session_id).serve()


class Tab:
    def __init__(self, socket: WebSocket, services: Services, session_id: str) -> None:
        self._socket = socket
        self._services = services
        self._session = services.sessions.get(session_id)
        self._sender = services.sessions.senders.new()
        self._unanswered: dict[str, None] = {}
        self._resume_at = 0.0
        self._alerts: Mapping[str, Alert] = {}
        self._schedules: set[str] = set()
        # A tab that stalls loses the oldest of these frames. It never loses the chart, which is read afresh.
        self._backlog: deque[bytes] = deque([CHANGED], maxlen=BACKLOG_FRAMES)
        self._wake = asyncio.Event()
        self._sent: StateFrame | None = None
        self._health = _HEALTHY
        self._asked: deque[str] = deque(maxlen=2 * TURNS_AT_ONCE)
        self._turns_waiting = 0
        self._newest_turn: asyncio.Task[None] | None = None
        self._following: dict[int, asyncio.Task[None]] = {}

    async def serve(self) -> None:
        record = self._session.stored.record
        try:
            async with self._services.store.listening(record, self._on_notice), asyncio.TaskGroup() as tasks:
                tasks.create_task(self._send_all())
                await self._receive_all(tasks)
        except* WebSocketDisconnect:
            pass

    def _on_notice(self, message: bytes) -> None:
        if message and self._asked:
            frame = from_json(message)
            if frame["type"] == "reply" and frame["request_id"] in self._asked:
                return  # The tab that asked gets its reply directly, since notices can be lost.
        self._enqueue(message)

    def _enqueue(self, frame: Frozen | bytes) -> None:
        message = frame if isinstance(frame, bytes) else frame.model_dump_json().encode()
        if message or not self._backlog or self._backlog[-1] != CHANGED:
            self._backlog.append(message)
        self._wake.set()

    async def _send_all(self) -> None:
        clock = asyncio.get_running_loop().time
        heartbeat = clock() + HEARTBEAT_S
        while True:
            while self._backlog:
                message = self._backlog.popleft()
                await (self._send(message.decode()) if message else self._send_state())
            self._wake.clear()
            try:
                async with asyncio.timeout_at(clock() + RETRY_S if self._health != _HEALTHY else heartbeat):
                    await self._wake.wait()
            except TimeoutError:
                await self._send_state()
                if clock() >= heartbeat - RETRY_S:
                    heartbeat = clock() + HEARTBEAT_S
                    await self._send_health()

    async def _read_session(self) -> None:
        """Also tells the tab if the store's health has changed."""
        session, was = self._session, self._health
        try:
            if session.store.failure:
                await session.store.check()
            await session.open()
            self._health = _HEALTHY if time.monotonic() >= self._resume_at else HealthFrame(store="away")
        except StoreFailing as failure:
            self._health = HealthFrame(store="away", message=str(failure))
            with suppress(StoreUnavailable):
                await session.stored.refresh()  # A full store can still be read.
        except StoreUnavailable:
            self._health = HealthFrame(store="away")
        if self._health == _HEALTHY and self._sender.failure:
            self._replace_sender()
        if self._health != was:
            await self._send_health()

    async def _send_state(self) -> None:
        session, sent = self._session, self._sent
        await self._read_session()
        head, chart = session.head, session.chart
        if self._health != _HEALTHY and not (self._health.message and session.stored.exists):
            return
        if sent and (sent.epoch, sent.seq) == (head.epoch, head.seq):
            shown = sent.chart_state, *sent.others
            if all(each.simulated == chart.is_simulated(each.symbol) for each in shown):
                return
        # A session that was not yet stored may have been started by another process, under another epoch.
        commands = (
            head.commands_after(sent.seq) if sent and (sent.epoch == head.epoch or not sent.seq) else ()
        )
        self._sent = StateFrame(
            epoch=head.epoch,
            seq=head.seq,
            chart_state=chart.shown(),
            commands=commands,
            others=tuple(other.contents() for other in chart.others),
            framed=chart.workspace.marks.framed,
        )
        await self._send(self._sent.model_dump_json())
        alerts, self._alerts = self._alerts, chart.workspace.alerts
        schedules, self._schedules = self._schedules, set(chart.workspace.schedules)
        edited = alerts.keys() == self._alerts.keys() and alerts != self._alerts
        if sent and (edited or schedules != self._schedules):
            await self._send(AlertsFrame().model_dump_json())  # The state does not show every change to one.

    def _replace_sender(self) -> None:
        self._sender, self._resume_at = self._services.sessions.senders.new(), 0.0
        self._unanswered.clear()

    async def _send_health(self) -> None:
        await self._send(self._health.model_dump_json())

    async def _send(self, text: str) -> None:
        try:
            await self._socket.send_text(text)
        except RuntimeError as closed:  # how Starlette and uvicorn report a send that raced with the close
            raise WebSocketDisconnect from closed

    async def _receive_all(self, tasks: asyncio.TaskGroup) -> None:
        while (message := await self._socket.receive())["type"] == "websocket.receive":
            data: bytes = message.get("bytes") or (message.get("text") or "").encode()
            if len(data) > JSON_BYTES:
                self._enqueue(_TOO_LARGE)
                continue
            try:
                await self._handle(_tab_frame.validate_json(data), tasks)
            except (ValidationError, StoreUnavailable) as error:
                self._refuse(error, _request_id_in(data))
        raise WebSocketDisconnect

    async def _handle(self, frame: TabFrame, tasks: asyncio.TaskGroup) -> None:
        match frame:
            case QueryFrame() if self._turns_waiting >= TURNS_AT_ONCE:
                message = f"A socket can have {TURNS_AT_ONCE} sentences waiting. Let some finish first."
                self._enqueue(ErrorFrame(status=429, message=message, request_id=frame.request_id))
            case QueryFrame():
                request_id = frame.request_id or secrets.token_hex(8)
                if self._sender.failure and request_id == next(iter(self._unanswered), request_id):
                    self._replace_sender()
                self._asked.append(request_id)
                self._unanswered[request_id] = None
                self._turns_waiting += 1
                # Not awaited: the turn will want this loop to read the tab's "rendered".
                self._services.run_in_background(self._take_turn(frame, request_id, self._sender))
            case RenderedFrame(seq=seq, error=error) if self._sent and seq <= self._sent.seq:
                report = turns.Signal(rendered_seq=seq, render_error=error and error[:300])
                with suppress(StoreUnavailable):
                    await self._services.store.publish(turns.signal(self._session.id, report))
            case StopFrame():
                await turns.stop(self._session)
            case FollowFrame(series=request, chart=chart):
                if earlier := self._following.pop(chart, None):
                    earlier.cancel()
                if request:
                    self._following[chart] = tasks.create_task(self._follow(request, chart))

    async def _take_turn(self, frame: QueryFrame, request_id: str, sender: Sender) -> None:
        request = TurnRequest(**dict(frame), session_id=self._session.id)
        earlier, self._newest_turn = self._newest_turn, asyncio.current_task()
        try:
            reply = await self._services.orchestrator.answer(request, request_id, sender, frame.after)
        except StoreUnavailable as outage:
            if sender is self._sender or request_id not in self._unanswered:  # else it has been sent again
                # Later sentences are refused too, until this one is sent again or the tab has time to stop.
                self._resume_at = self._resume_at or time.monotonic() + RETRY_S
                self._refuse(outage, frame.request_id)
                self._enqueue(CHANGED)
            return
        except Refused as refusal:
            self._refuse(refusal, frame.request_id)
        else:
            if earlier and not earlier.done():
                await asyncio.wait([earlier])  # It may be waiting for "rendered". Replies keep their order.
            if reply.chart_commands:
                self._enqueue(CHANGED)
            self._enqueue(reply.as_json)
        finally:
            self._turns_waiting -= 1
        self._unanswered.pop(request_id, None)

    async def _follow(self, request: SeriesRequest, chart: int) -> None:
        market = self._services.market.live
        simulated, sent_at = market.is_simulated(request.symbol), None
        with suppress(StoreUnavailable):
            await self._session.stored.refresh()
        async with aclosing(self._services.market.changes.of(request.symbol)) as changes:
            while True:
                if simulated != market.is_simulated(request.symbol):
                    # An import came or went, and other drawings belong on these prices.
                    simulated = not simulated
                    self._enqueue(CHANGED)
                with suppress(Refused, StoreUnavailable):
                    clock = self._session.stored.workspace.clock
                    # A replay's bars are sent once, since only a step changes them.
                    if len(self._backlog) < BEHIND_FRAMES and (clock is None or clock != sent_at):
                        view = market if clock is None else market.at(clock)
                        series = await build_series(view, request, live=True)
                        if clock == self._session.stored.workspace.clock:
                            sent_at = clock
                            self._enqueue(LiveFrame(series=series, chart=chart))
                await self._services.follow_splits(self._session)
                await anext(changes)

    def _refuse(self, error: Exception, request_id: str | None) -> None:
        status, message = describe(error)
        self._enqueue(ErrorFrame(status=status, message=message, request_id=request_id))


def _request_id_in(data: bytes) -> str | None:
    with suppress(ValueError):
        match from_json(data):
            case {"request_id": str(request_id)}:
                return request_id[:128]
    return None
