"""Turns take their places in order, across processes, and survive the death of any one."""

import asyncio

import pytest

from chartspeak.sessions import turns
from chartspeak.sessions.conversation import Exchange
from chartspeak.sessions.turns import Conclusion, Halted, QueuePlace, Repeated
from chartspeak.store.base import StoreUnavailable
from tests.market.stage import until
from tests.sessions.test_sessions import commit, level, prices


@pytest.fixture(autouse=True)
def _short_leases(monkeypatch):
    monkeypatch.setattr(turns, "LOOK_EVERY_S", 0.05)
    monkeypatch.setattr(turns, "LEASE_S", 1)


class Sentence:
    """Joins the queue at once. It draws its price and finishes when it is let go."""

    def __init__(self, sessions, price, sender=None, *, drawn_early=False):
        self.running, self.let_go = asyncio.Event(), asyncio.Event()
        self.session = sessions.get("s")
        self.place = QueuePlace(self.session, sessions.senders, sender or sessions.senders.new(), f"r{price}")
        self.task = asyncio.create_task(self._run(price, drawn_early))

    async def _run(self, price, drawn_early):
        async with self.place:
            await self.place.wait(lambda _: b"", lambda workspace: workspace)
            if drawn_early:
                await commit(self.session, level(price))
            self.running.set()
            await self.let_go.wait()
            if not drawn_early:
                await commit(self.session, level(price))
            await self.place.finish(
                lambda *_: Conclusion(
                    Exchange(query=str(price), text="", request_id="r", timestamp=0, model="x"), None
                )
            )

    async def joined(self):
        await until(lambda: self.place.is_held or self.task.done())
        return self

    async def die(self):
        self.task.cancel()
        await asyncio.wait([self.task])

    async def done(self):
        self.let_go.set()
        await self.task


async def test_each_waits_for_the_one_before_however_long_that_takes(process):
    servers = [process(), process()]
    sentences = [await Sentence(servers[n % 2], n + 1).joined() for n in range(5)]
    for later in sentences[1:]:
        later.let_go.set()
    await asyncio.sleep(1.5 * turns.LEASE_S)
    assert prices(await process().open("s")) == []
    await asyncio.gather(*(each.done() for each in sentences))
    session = await process().open("s")
    assert prices(session) == [1, 2, 3, 4, 5]
    assert [(turn.number, turn.query) for turn in await turns.history(session)] == [
        (n, str(n)) for n in range(1, 6)
    ]


async def test_a_gesture_neither_waits_for_a_turn_nor_ends_it(process):
    turn = await Sentence(process(), 2).joined()
    await commit(await process().open("s"), level(1))
    await turn.done()
    assert prices(turn.session) == [1, 2]


async def test_stop_ends_the_running_turn_and_those_waiting_but_no_later_one(process):
    stopped = [await Sentence(process(), price).joined() for price in (1, 2)]
    await turns.stop(process().get("s"))
    for sentence in stopped:
        with pytest.raises(Halted):
            await sentence.done()
    await Sentence(process(), 3).done()
    assert prices(await process().open("s")) == [3]


async def test_a_retry_keeps_the_place_of_an_attempt_that_dies(process):
    first, behind = [await Sentence(process(), price).joined() for price in (1, 2)]
    retry = await Sentence(process(), 1).joined()
    await first.die()
    await asyncio.gather(behind.done(), retry.done())
    assert prices(await process().open("s")) == [1, 2]


async def test_a_retry_of_a_live_attempt_gets_its_reply(process):
    first = await Sentence(process(), 1).joined()
    retry = await Sentence(process(), 1).joined()
    await first.done()
    with pytest.raises(Repeated) as repeated:
        await retry.done()
    assert (repeated.value.exchange.query, prices(await process().open("s"))) == ("1", [1])


async def test_a_retry_does_not_repeat_what_a_dead_attempt_committed(process):
    first = Sentence(process(), 1, drawn_early=True)
    await first.running.wait()
    await first.die()
    with pytest.raises(Repeated) as repeated:
        await Sentence(process(), 1).done()
    assert (repeated.value.exchange, repeated.value.commands) == (None, ("LEVEL:1.00",))


async def test_when_one_of_a_sockets_sentences_is_lost_none_runs_ahead_of_it(process):
    server = process()
    socket = server.senders.new()
    first, second = [await Sentence(server, price, socket).joined() for price in (1, 2)]
    await first.die()
    with pytest.raises(StoreUnavailable):
        await second.done()
    assert prices(await process().open("s")) == []


async def test_the_conversation_keeps_its_last_two_hundred_turns(process):
    server = process()
    for number in range(1, 206):
        await Sentence(server, number).done()
    assert [turn.query for turn in await turns.history(await server.open("s"))] == [
        str(n) for n in range(6, 206)
    ]
