"""Committing and undoing, as docs/architecture.md has them, on both stores."""

import asyncio
import functools
import random

import pytest

from chartspeak.core.errors import Refused
from chartspeak.core.instrument import InstrumentId
from chartspeak.formulas.charted import configure
from chartspeak.sessions.session import Batch
from chartspeak.store.base import Change
from chartspeak.workspace import commands as c
from chartspeak.workspace.alerts import Alert
from chartspeak.workspace.apply import apply
from chartspeak.workspace.drawings import Level
from chartspeak.workspace.indicators import Indicator
from chartspeak.workspace.library import OwnFormula
from chartspeak.workspace.notes import Note
from chartspeak.workspace.workspace import formula_key, note_key

AAPL, NVDA = (InstrumentId(symbol, True) for symbol in ("AAPL", "NVDA"))


@pytest.fixture
def handle(process):
    """A handle on a session, each in a process of its own."""
    return lambda session_id="s": process().open(session_id)


def level(price, instrument=AAPL):
    return c.Draw(instrument, Level(type="level", price=price))


def prices(session, symbol="AAPL"):
    return [drawing.price for drawing in session.chart.drawings_on(symbol)]


async def commit(session, *commands, undoable=True):
    before = session.stored.workspace
    await session.commit(Batch(commands, before, functools.reduce(apply, commands, before), undoable))


async def go(session, way):
    async def as_it_is(*_):
        return {}

    await session.undo_or_redo(way, as_it_is)


async def test_writers_that_race_all_land_once(handle):
    writers = [await handle() for _ in range(25)]
    await asyncio.gather(*(commit(writer, level(n + 1)) for n, writer in enumerate(writers)))
    session = await handle()
    assert sorted(prices(session)) == list(range(1, 26))
    assert len({drawing.id for drawing in session.chart.drawings}) == session.head.seq == 25


async def test_a_drawing_lands_on_its_own_symbol_after_someone_else_loads_another(handle):
    slow, quick = await handle(), await handle()
    await commit(quick, c.Load("NVDA"))
    await commit(slow, level(100))
    assert (slow.chart.symbol, slow.chart.drawings, prices(slow)) == ("NVDA", (), [100])


async def test_a_batch_is_applied_whole_or_not_at_all(handle):
    with pytest.raises(Refused, match="d7"):
        await commit(await handle(), level(1), c.Erase(AAPL, "d7"))
    assert (await handle()).head.seq == 0


async def test_all_that_one_handle_commits_is_one_undo_step(handle):
    await commit(await handle(), level(1))
    sentence = await handle()
    await commit(sentence, level(2))
    await commit(sentence, level(3))
    session = await handle()
    await go(session, "undo")
    assert prices(session) == [1]
    await go(session, "redo")
    assert (prices(session), session.head.seq) == ([1, 2, 3], 5)


async def test_a_change_that_changes_nothing_takes_no_undo_step(handle):
    for command in (level(1), c.SetTimeframe("1Y"), c.Load("AAPL"), c.Explain(AAPL, "d1")):
        await commit(await handle(), command)
    session = await handle()
    await go(session, "undo")
    assert prices(session) == []


async def test_undo_leaves_what_looking_changed_meanwhile(handle):
    await commit(await handle(), c.SetStyle("line"))
    await commit(await handle(), c.SetTimeframe("5Y"), undoable=False)
    session = await handle()
    await go(session, "undo")
    assert (session.chart.style, session.chart.timeframe) == ("candles", "5Y")


async def test_an_id_is_not_issued_again_after_undo(handle):
    session = await handle()
    await commit(session, level(1))
    await go(session, "undo")
    await commit(session, level(2))
    assert session.chart.drawings[0].id == "d2"
    with pytest.raises(Refused, match="nothing to redo"):
        await go(session, "redo")


async def test_a_hundred_steps_and_commands_are_kept_and_no_more(process, handle, store):
    sessions = process()
    for price in range(1, 106):
        await commit(await sessions.open("s"), level(price))
    session = await handle()
    assert session.head.commands_after(0) == tuple(f"LEVEL:{price}.00" for price in range(6, 106))
    (record,) = await store.read_records(["session:s"])
    assert sum(field.startswith("step:") for field in record) == 100
    for _ in range(100):
        await go(session, "undo")
    assert prices(session) == [1, 2, 3, 4, 5]
    with pytest.raises(Refused, match="nothing to undo"):
        await go(session, "undo")


@pytest.mark.parametrize("seed", range(4))
async def test_undo_and_redo_walk_a_plain_list_of_workspaces_in_every_process(process, seed):
    chance, servers = random.Random(seed), [process() for _ in range(3)]
    seen, at = [(await servers[0].open("s")).stored.workspace], 0
    for _ in range(150):
        # The third is seldom used, and so falls too far behind to catch up item by item.
        session = await chance.choices(servers, [10, 10, 1])[0].open("s")
        assert session.stored.workspace.edits_since(seen[at]) == {}
        step = chance.choice([-1, 1, 0, 0])
        if step and 0 <= at + step < len(seen):
            await go(session, "undo" if step < 0 else "redo")
            at += step
        elif not step:
            here = session.chart.instrument
            choices = [
                *(level(chance.randint(1, 9), here) for _ in range(4)),
                c.Load(chance.choice(["AAPL", "NVDA"])),
                c.AddIndicator(configure("EMA", period=chance.randint(1, 4))),
                c.Clear(here, chance.choice(["drawings", "indicators", "all"])),
                c.Watch(
                    (chance.choice(["SPY", "QQQ"]),),
                    chance.random() < 0.5,
                    chance.choice(["watchlist", "semis"]),
                ),
            ]
            await commit(session, *chance.sample(choices, 3))
            if session.stored.workspace.edits_since(seen[at]):
                seen, at = [*seen[: at + 1], session.stored.workspace], at + 1


async def test_a_commit_reads_and_writes_only_what_it_touches(process, store, monkeypatch):
    one, other = process(), process()
    await commit(await one.open("s"), *(level(1, InstrumentId(f"S{n}", True)) for n in range(1_000)))
    await other.open("s")
    write, written = store.write, []

    async def counted(*changes, **options):
        written.extend(len(value or b"") for change in changes for value in change.fields.values())
        return await write(*changes, **options)

    monkeypatch.setattr(store, "write", counted)
    monkeypatch.delattr(type(store), "read_except")
    await commit(await one.open("s"), level(2))
    assert sum(written) < 4_000
    assert prices(await other.open("s")) == [2]


async def test_only_a_session_that_the_server_named_expires(process, handle, store):
    made = process().get(None)
    await commit(made, level(1))
    await commit(await handle(made.id), level(2))
    await commit(await handle("named"), level(1))
    assert await store.records() == {
        f"session:{made.id}": pytest.approx(86_400, abs=60),
        "session:named": None,
    }


async def test_a_batch_still_means_its_own_new_drawing_after_another_writer_takes_the_id(handle):
    slow, quick = await handle(), await handle()
    await commit(quick, level(1))
    await commit(slow, level(2), c.Relabel(AAPL, "d1", "mine"))
    assert [(each.price, each.label) for each in slow.chart.drawings] == [(1, None), (2, "mine")]
    assert slow.committed == ["LEVEL:2.00", "LABEL:d2"]


async def test_a_batch_still_means_its_own_new_indicator_after_another_writer_takes_the_id(handle):
    slow, slower, quick = await handle(), await handle(), await handle()
    await commit(quick, c.AddIndicator(configure("MACD")))
    rsi, atr = (configure(name).but(id="i1") for name in ("RSI", "ATR"))
    await commit(slow, c.AddIndicator(rsi), c.ChangeIndicator(rsi, rsi.but(color="red")))
    await commit(slower, c.AddIndicator(atr), c.RemoveIndicators((atr,)))
    assert [(each.indicator, each.color) for each in slower.chart.indicators] == [
        ("MACD", None),
        ("RSI", "red"),
    ]


async def test_a_formula_still_reads_its_own_new_line_after_another_writer_takes_the_id(handle):
    slow, quick = await handle(), await handle()
    await commit(quick, level(1))
    staged = 'close > line("d1")'
    await commit(
        slow,
        level(2),
        c.ArmAlert(Alert(symbol="AAPL", simulated=True, formula=staged, interval="1d", armed={})),
        c.AddIndicator(Indicator(indicator="FORMULA", formula=staged)),
        c.PutItem(formula_key("mine"), OwnFormula(name="mine", formula=staged)),
    )
    chart = slow.chart
    formulas = chart.alerts[0].formula, chart.indicators[0].formula, chart.workspace.own_formulas["mine"]
    assert set(formulas) == {'close > line("d2")'}


async def test_a_batch_still_means_its_own_new_note_after_another_writer_takes_the_id(handle):
    slow, slower, quick = await handle(), await handle(), await handle()
    note = Note(id="n1", symbol="AAPL", simulated=True, time=0, text="theirs")
    await commit(quick, c.AddNote(note))
    await commit(slow, c.AddNote(note.but(text="draft")), c.PutItem(note_key("n1"), note.but(text="mine")))
    await commit(slower, c.AddNote(note.but(text="unwanted")), c.PutItem(note_key("n1"), None))
    assert [(each.id, each.text) for each in slower.chart.workspace.notes()] == [
        ("n1", "theirs"),
        ("n2", "mine"),
    ]


async def test_a_session_from_a_later_release_is_refused_and_left_as_it_is(handle, store):
    fields = {"stamp": b"x", "head": b'{"version": 99}'}
    await store.write(Change("session:s", fields))
    with pytest.raises(Refused, match="newer chartspeak"):
        await handle()
    assert await store.read_records(["session:s"]) == [fields]
