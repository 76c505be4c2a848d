"""The session rules of docs/architecture.md, on both stores."""

import asyncio
import random

import pytest

from chartspeak.core.errors import Refused
from chartspeak.core.instrument import InstrumentId
from chartspeak.market.market import open_market
from chartspeak.sessions import turns
from chartspeak.sessions.conversation import Exchange
from chartspeak.sessions.session import Session, Superseded
from chartspeak.workspace import commands as c
from chartspeak.workspace.apply import looks_the_same
from chartspeak.workspace.drawings import Level
from chartspeak.workspace.indicators import configure

AAPL, NVDA = (InstrumentId(symbol=symbol, simulated=True) for symbol in ("AAPL", "NVDA"))


@pytest.fixture
async def handle(store, tmp_path):
    async with open_market("demo", store, tmp_path) as market:

        async def opened(session_id="s", **options):
            session = Session(store, market, session_id, **options)
            await session.open()
            return session

        yield opened


def level(price, sheet=AAPL):
    return c.Draw(sheet, Level(type="level", price=price))


def prices(session):
    return [drawing.price for drawing in session.chart.drawings]


async def begin(handle, request_id=None):
    session = await handle()
    session.request_id = request_id
    await turns.begin(session, lambda chart: chart, b"")
    return session


def exchange(query):
    return Exchange(query=query, text="", request_id="r", timestamp=0, model="grammar")


async def test_writers_that_race_all_land_once(handle):
    writers = [await handle() for _ in range(25)]
    await asyncio.gather(*(writer.commit([level(n + 1)]) for n, writer in enumerate(writers)))
    session = await handle()
    assert sorted(prices(session)) == list(range(1, 26))
    assert len({drawing.id for drawing in session.chart.drawings}) == session.head.seq == 25


async def test_a_drawing_lands_on_its_own_symbol_after_someone_else_loads_another(handle):
    slow, quick = await handle(), await handle()
    await quick.commit([c.Load(NVDA)])
    await slow.commit([level(100)])
    assert (slow.chart.symbol, prices(slow)) == ("NVDA", [])
    assert [drawing.price for drawing in slow.chart.drawings_on(AAPL)] == [100]


async def test_a_batch_is_applied_whole_or_not_at_all(handle):
    with pytest.raises(Refused, match="d7"):
        await (await handle()).commit([level(1), c.Erase(AAPL, "d7")])
    assert (await handle()).head.seq == 0


async def test_all_that_one_handle_commits_is_one_undo_step(handle):
    await (await handle()).commit([level(1)])
    sentence = await handle()
    await sentence.commit([level(2)])
    await sentence.commit([level(3)])
    session = await handle()
    await session.travel("undo")
    assert prices(session) == [1]
    await session.travel("redo")
    assert (prices(session), session.head.seq) == ([1, 2, 3], 5)


async def test_a_change_that_changes_nothing_takes_no_undo_step(handle):
    for command in (level(1), c.SetTimeframe("1Y"), c.Load(AAPL)):
        await (await handle()).commit([command])
    session = await handle()
    await session.travel("undo")
    assert prices(session) == []


async def test_an_id_is_not_issued_again_after_undo(handle):
    session = await handle()
    await session.commit([level(1)])
    await session.travel("undo")
    await session.commit([level(2)])
    assert session.chart.drawings[0].id == "d2"
    with pytest.raises(Refused, match="nothing to redo"):
        await session.travel("redo")


async def test_a_hundred_steps_and_commands_are_kept_and_no_more(handle, store):
    for price in range(1, 106):
        await (await handle()).commit([level(price)])
    session = await handle()
    assert session.head.commands_after(0) == tuple(f"LEVEL:{price}.00" for price in range(6, 106))
    (record,) = await store.read_records([session.record])
    assert sum(field.startswith("step:") for field in record) == 100
    for _ in range(100):
        await session.travel("undo")
    assert prices(session) == [1, 2, 3, 4, 5]
    with pytest.raises(Refused, match="nothing to undo"):
        await session.travel("undo")


@pytest.mark.parametrize("seed", range(4))
async def test_undo_and_redo_walk_a_plain_list_of_charts(handle, seed):
    chance = random.Random(seed)
    charts, at, seq = [(await handle()).chart], 0, 0
    for _ in range(80):
        session = await handle()
        assert looks_the_same(session.chart, charts[at])
        assert session.head.seq == seq
        step = chance.choice([-1, 1, 0, 0])
        if step and not 0 <= at + step < len(charts):
            continue
        seq += 1
        if step:
            await session.travel("undo" if step < 0 else "redo")
            at += step
            continue
        sheet = session.chart.sheet
        choices = [
            level(chance.randint(1, 9), sheet),
            c.Load(chance.choice([AAPL, NVDA])),
            c.AddIndicator(configure("EMA", period=chance.randint(1, 4))),
            c.Clear(sheet, chance.choice(["drawings", "indicators", "all"])),
            c.Watch("SPY", chance.random() < 0.5),
        ]
        await session.commit(chance.sample(choices, 2))
        if not looks_the_same(session.chart, charts[at]):
            charts, at = [*charts[: at + 1], session.chart], at + 1


async def test_the_newest_turn_wins_and_the_older_keeps_what_it_committed(handle):
    older = await begin(handle)
    await older.commit([level(1)])
    newer = await begin(handle)
    with pytest.raises(Superseded):
        await older.commit([level(2)])
    await newer.commit([level(3)])
    assert prices(newer) == [1, 3]


async def test_a_gesture_neither_cancels_a_turn_nor_is_cancelled(handle):
    gesture = await handle()
    turn = await begin(handle)
    await gesture.commit([level(1)])
    await turn.commit([level(2)])
    assert prices(turn) == [1, 2]


async def test_stop_ends_a_turn_even_if_it_never_hears_the_signal(handle):
    turn = await begin(handle)
    await turns.stop(await handle())
    with pytest.raises(Superseded):
        await turn.commit([level(1)])


async def test_a_retry_after_a_crash_runs_only_if_nothing_was_committed(handle):
    crashed_early = await begin(handle, "r1")
    crashed_late = await begin(handle, "r1")
    await crashed_late.commit([level(1)])
    with pytest.raises(Superseded):
        await crashed_early.commit([level(1)])
    with pytest.raises(turns.Repeated) as repeated:
        await begin(handle, "r1")
    assert (repeated.value.exchange, repeated.value.commands) == (None, ("LEVEL:1.00",))


async def test_the_conversation_keeps_its_last_two_hundred_turns(handle):
    for number in range(205):
        await turns.finish(await begin(handle), exchange(str(number)), b"")
    assert [turn.query for turn in await turns.history(await handle())] == [str(n) for n in range(5, 205)]


async def test_only_a_session_that_the_server_named_expires(handle, store):
    await (await handle("made", temporary=True)).commit([level(1)])
    await (await handle("made")).commit([level(2)])
    await (await handle("named")).commit([level(1)])
    assert await store.records() == {"session:made": pytest.approx(86_400, abs=60), "session:named": None}


async def test_a_batch_still_means_its_own_new_drawing_after_another_writer_takes_the_id(handle):
    slow, quick = await handle(), await handle()
    await quick.commit([level(1)])
    await slow.commit([level(2), c.Relabel(AAPL, "d1", "mine")])
    assert [(each.price, each.label) for each in slow.chart.drawings] == [(1, None), (2, "mine")]
    assert slow.committed == ["LEVEL:2.00", "LABEL:d2"]
