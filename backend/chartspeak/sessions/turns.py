"""A sentence's place in its session's queue, from its arrival to its reply.

Sentences run in the order that they arrive, from any tab or process.
A repeated request id is answered, not run again.
"""

import asyncio
import hashlib
import secrets
import time
from collections.abc import Callable
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass
from typing import NamedTuple, Self

from chartspeak.core.errors import Refused
from chartspeak.core.validation import Frozen
from chartspeak.sessions.conversation import Exchange, trimmed
from chartspeak.sessions.queue import Holder, Queue, Ticket
from chartspeak.sessions.records import KEPT_TURNS, Claim, PastTurn, turn_field
from chartspeak.sessions.senders import Sender, Senders
from chartspeak.sessions.session import Batch, Session
from chartspeak.sessions.stored import Revision
from chartspeak.store.base import Change, Conflict, Expect, Notice, StoreUnavailable
from chartspeak.workspace.renumber import UNCHANGED, Renumbering
from chartspeak.workspace.workspace import Workspace

REQUEST_TTL_S = 86_400
LOOK_EVERY_S = 1
LEASE_S = 4
"""How long the sentences of a server that has died hold up those behind them."""
MOST_WAITING = 200

STOPPED = "Stopped."
_LOST_PLACE = "The sentence lost its place while the store was away. Send it again."

ChartSetter = Callable[[Workspace], Workspace]


class Signal(Frozen):
    """What a session's turns may be told, by any process. An empty message is for all: look again."""

    wake: tuple[int, ...] = ()
    rendered_seq: int = -1
    render_error: str | None = None


class Conclusion(NamedTuple):
    exchange: Exchange
    frame: bytes | None
    """For the tabs, unless it is to be announced later."""
    halt: str | None = None
    """Why the sentences that are waiting must not run."""


class Halted(Exception):
    """The turn must end, for the reason given. What it has committed stays."""


class QueueFull(Refused):
    pass


@dataclass
class Repeated(Exception):
    """This request id has been carried out: in full, or as far as `commands` by a server that then died."""

    exchange: Exchange | None
    commands: tuple[str, ...]


def _turn_channel(session_id: str) -> str:
    return f"turn:{session_id}"


def signal(session_id: str, message: Signal) -> Notice:
    return Notice(_turn_channel(session_id), message.model_dump_json().encode())


class QueuePlace:
    """Use it in `async with`: `wait`, then run the turn, then `finish`."""

    def __init__(
        self,
        session: Session,
        senders: Senders,
        sender: Sender,
        request_id: str | None,
        after: str | None = None,
    ) -> None:
        """`after` is the sender's last sentence, if that had no reply yet when this one was sent."""
        self._request_id, self._after = request_id, after
        self.number = 0
        self.report = Signal()
        """The latest that a tab has said it drew."""
        self.on_update: Callable[[], None] = lambda: None
        """Called when the queue has been read again, or a tab has reported."""
        self._session, self._stored, self._senders, self._sender = session, session.stored, senders, sender
        self._holder = Holder(sender.name, secrets.token_hex(4))
        digest = request_id and hashlib.sha256(request_id.encode()).hexdigest()[:32]
        self._request_record = digest and f"request:{session.id}:{digest}"
        self._saved = b""
        self._woken = asyncio.Event()
        self._listening = self._running = False
        self._lease_task: asyncio.Task[None] | None = None
        self._exit = AsyncExitStack()
        session.guard = self._guard

    async def __aenter__(self) -> Self:
        self._sender.sentences += 1
        return self

    async def __aexit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        self._sender.sentences -= 1
        self._running = False
        if self._lease_task:
            self._lease_task.cancel()
        if error and not isinstance(error, Repeated | QueueFull):
            self._sender.failure = str(error) if isinstance(error, StoreUnavailable) else _LOST_PLACE
        await self._exit.aclose()

    @property
    def newest(self) -> int:
        """The number of the last sentence to have arrived."""
        return self._stored.head.queue.issued

    @property
    def is_held(self) -> bool:
        return self._ticket() is not None

    async def wait(self, opening: Callable[[int], bytes], set_chart: ChartSetter) -> None:
        """Join the queue, and return once at its front or halted. Raises `Repeated`.

        `opening` gives the frame that announces a turn. `set_chart` makes the chart what the client says
        it is, without a command or an undo step.
        """
        while True:
            is_retry = await self._join(opening, set_chart)
            while (ticket := self._ticket()) and not self._is_my_turn(ticket):
                # What was signalled before listening began has been missed, so the first look is at once.
                await (self._sleep() if self._listening else self.listen())
                await self._reread_queue(None if is_retry else set_chart)
            if ticket is None and not is_retry:
                raise StoreUnavailable(_LOST_PLACE)
            if ticket:
                break
        if is_retry:
            if (claim := await self._read_claim()) and claim.commands:
                raise Repeated(None, claim.commands)
            await self._reread_queue(set_chart)
        timer = asyncio.get_running_loop().call_later(LOOK_EVERY_S, self._start_lease_task)
        self._exit.callback(timer.cancel)
        self._running = True
        # With no tab to serve, a quick turn needs no signals: each commit checks that it may still write.
        if self._stored.has_tabs:
            await self.listen()

    def check(self) -> None:
        """Raises unless the turn may go on."""
        ticket = self._ticket()
        if self._sender.failure or ticket is None:
            raise StoreUnavailable(self._sender.failure or _LOST_PLACE)
        if ticket.halted:
            raise Halted(ticket.halted)

    async def listen(self) -> None:
        if not self._listening:
            self._listening = True
            listening = self._stored.store.listening(_turn_channel(self._session.id), self._on_signal)
            await self._exit.enter_async_context(listening)

    async def previous(self) -> Exchange | None:
        """The turn before this one, passing over any that were cancelled."""
        stored, number = self._stored, self._stored.head.last_turn
        if number and (stored.last_turn is None or stored.last_turn.number != number):
            (saved,) = await stored.store.read(stored.record, turn_field(number))
            stored.last_turn = PastTurn.model_validate_json(saved) if saved else None
        return stored.last_turn.exchange if stored.last_turn and stored.last_turn.number == number else None

    async def finish(
        self, conclude: Callable[[Revision, Renumbering], Conclusion], batch: Batch | None = None
    ) -> None:
        """In one write: commit the batch, store the reply, and let the next sentence run."""

        async def plan() -> Revision:
            if not self.is_held:
                raise StoreUnavailable(_LOST_PLACE)
            bare = Revision(self._stored.head, self._stored.workspace), UNCHANGED
            revision, renumbering = self._session.revision_for(batch) if batch else bare
            exchange, revision.frame, halt = conclude(revision, renumbering)
            own = self._ticket()
            if self._request_id and (reason := halt or (own and own.halted != STOPPED and own.halted)):
                self._sender.halts[self._request_id] = reason
            queue = revision.head.queue.without(self.number)
            woken = queue.tickets if halt else queue.tickets[:1]
            revision.signal = self._signal(*(ticket.number for ticket in woken))
            revision.head = revision.head.but(queue=queue.halted(halt) if halt else queue)
            turn = PastTurn(number=self.number, exchange=trimmed(exchange))
            self._saved = revision.fields[turn_field(self.number)] = turn.model_dump_json().encode()
            revision.others += self._reply_record(self._saved)
            if not (exchange.error and exchange.error.code == "cancelled"):
                revision.head, self._stored.last_turn = revision.head.but(last_turn=self.number), turn
            return revision

        await self._stored.revise(plan)

    async def announce(self, exchange: Exchange, frame: bytes) -> None:
        """Amend a finished turn, once it is known whether it was drawn, and tell the tabs."""
        record, name = self._stored.record, turn_field(self.number)
        saved = PastTurn(number=self.number, exchange=trimmed(exchange)).model_dump_json().encode()
        with suppress(Conflict, StoreUnavailable):  # The turn is safe already.
            await self._stored.store.write(
                Change(record, {name: saved}),
                *self._reply_record(saved),
                expect=Expect(record, name, self._saved),
                notices=[Notice(record, frame)],
                durable=False,
            )

    def _reply_record(self, saved: bytes) -> list[Change]:
        record = self._request_record
        return [Change(record, {f"reply:{self.number}": saved}, REQUEST_TTL_S)] if record else []

    async def _join(self, opening: Callable[[int], bytes], set_chart: ChartSetter) -> bool:
        """Whether it joined an earlier attempt's ticket."""
        is_retry = False

        async def plan() -> Revision:
            nonlocal is_retry
            if self._sender.failure:
                raise StoreUnavailable(self._sender.failure)
            queue, claim = self._stored.head.queue, await self._read_claim()
            is_retry = bool(claim and queue.ticket(claim.turn))
            if claim and is_retry:
                self.number = claim.turn
                return self._revision(self._renewed(queue.joined(claim.turn, self._holder)))
            if claim and claim.commands:
                raise Repeated(None, claim.commands)
            queue = self._renewed(queue.with_ticket(self._holder, self._sender.halts.get(self._after or "")))
            if len(queue.tickets) > MOST_WAITING:
                raise QueueFull(
                    f"A session can have {MOST_WAITING} sentences waiting. Let some finish first."
                )
            self.number = queue.issued
            running = [queue.tickets[0].number] if len(queue.tickets) > 1 else []
            revision = self._revision(queue, opening(self.number), *running)
            self._add_claim(revision)
            return self._with_client_chart(revision, set_chart)

        await self._stored.revise(plan, refresh=bool(self._request_record))
        return is_retry

    async def _reread_queue(self, set_chart: ChartSetter | None = None) -> None:
        """Read the queue again, dropping the dead and renewing the lease."""

        async def plan() -> Revision | None:
            if self._sender.failure:
                raise StoreUnavailable(self._sender.failure)
            queue = self._stored.head.queue
            if self._ticket() is None:
                return None
            revision = self._revision(self._renewed(queue))
            revision = self._with_client_chart(revision, set_chart) if set_chart else revision
            renew = queue.leases[self._sender.name] - time.time() < LEASE_S - LOOK_EVERY_S / 2
            changed = (
                revision.head.queue.tickets != queue.tickets
                or revision.workspace is not self._stored.workspace
            )
            return revision if renew or changed else None

        await self._stored.revise(plan, refresh=True)

    def _start_lease_task(self) -> None:
        """Started late, because most turns are over before their lease needs renewing."""
        if self._running and not self._lease_task:
            self._lease_task = asyncio.create_task(self._keep_lease())

    async def _keep_lease(self) -> None:
        while not self._sender.failure:
            try:
                await self._reread_queue()
            except StoreUnavailable as outage:
                self._sender.failure = str(outage)
            self.on_update()
            await self._sleep()

    async def _sleep(self) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(LOOK_EVERY_S):
                await self._woken.wait()
        self._woken.clear()

    def _on_signal(self, message: bytes) -> None:
        heard = Signal.model_validate_json(message) if message else Signal(wake=(self.number,))
        if heard.rendered_seq > self.report.rendered_seq:
            self.report = heard
            self.on_update()
        if self.number in heard.wake:
            self._woken.set()
            self._start_lease_task()

    def _ticket(self) -> Ticket | None:
        ticket = self._stored.head.queue.ticket(self.number)
        return ticket if ticket and self._holder in ticket.holders else None

    def _is_my_turn(self, ticket: Ticket) -> bool:
        first_to_hold = ticket.holders[0] == self._holder
        return first_to_hold and bool(ticket.halted or ticket is self._stored.head.queue.tickets[0])

    def _renewed(self, queue: Queue) -> Queue:
        """With this sender's lease extended, and without the senders that have died."""
        queue = queue.leased(self._sender.name, time.time() + LEASE_S)
        return queue.without_senders(self._senders.dead_in(queue))

    def _revision(self, queue: Queue, frame: bytes | None = None, *wake: int) -> Revision:
        head = self._stored.head.but(queue=queue)
        return Revision(head, self._stored.workspace, frame=frame, signal=self._signal(*wake))

    def _signal(self, *wake: int) -> Notice | None:
        """Any retry that is standing by for this turn is woken too."""
        if (own := self._ticket()) and len(own.holders) > 1:
            wake = (*wake, self.number)
        return signal(self._session.id, Signal(wake=wake)) if wake else None

    def _with_client_chart(self, revision: Revision, set_chart: ChartSetter) -> Revision:
        if revision.head.queue.may_run(self._holder):
            revision.workspace = set_chart(revision.workspace)
        return revision

    def _guard(self, revision: Revision) -> None:
        self.check()
        self._add_claim(revision)

    def _add_claim(self, revision: Revision) -> None:
        """In the same write as the commands, so that a retry can always tell whether they were applied."""
        if self._request_record:
            claim = Claim(turn=self.number, commands=(*self._session.committed, *revision.commands))
            revision.others.append(
                Change(self._request_record, {"claim": claim.model_dump_json().encode()}, REQUEST_TTL_S)
            )

    async def _read_claim(self) -> Claim | None:
        """Raises `Repeated` if the request has been answered."""
        if not self._request_record:
            return None
        (record,) = await self._stored.store.read_records([self._request_record])
        if "claim" not in record:
            return None
        claim = Claim.model_validate_json(record["claim"])
        if reply := record.get(f"reply:{claim.turn}"):
            raise Repeated(PastTurn.model_validate_json(reply).exchange, claim.commands)
        return claim


async def stop(session: Session) -> None:
    """End the running turn, and those waiting: they were meant for the chart that it would have left."""

    async def plan() -> Revision | None:
        queue = session.head.queue
        if not queue.tickets:
            return None
        wake = signal(session.id, Signal(wake=tuple(ticket.number for ticket in queue.tickets)))
        head = session.head.but(queue=queue.halted(STOPPED))
        return Revision(head, session.stored.workspace, signal=wake)

    await session.stored.revise(plan, refresh=True)
    await session.store.publish(Notice(stop_channel(session.id), b"stop"))


def stop_channel(session_id: str) -> str:
    """For long work that the mouse began, which is no turn."""
    return f"stop:{session_id}"


async def history(session: Session, count: int = KEPT_TURNS, before: int | None = None) -> list[Exchange]:
    """Those of the last `count` turns that have finished, oldest first."""
    end = before or session.head.queue.issued + 1
    numbers = range(max(1, end - count), end)
    saved = await session.store.read(session.stored.record, *map(turn_field, numbers)) if numbers else []
    turns = [PastTurn.model_validate_json(turn) for turn in saved if turn]
    return [turn.exchange.but(number=turn.number) for turn in turns if turn.number in numbers]
