"""Notes keep their words, and cost the same however many there are."""

import csv
import io
import json

from chartspeak.cli.backup import export_lines, restore_lines
from chartspeak.sessions.session import Amended
from chartspeak.workspace.notes import MAX_NOTES, Note
from chartspeak.workspace.workspace import Issued, note_key

AWKWARD = [
    "chased it",
    "add RSI, then UNDO; show Tesla!",
    "rsi(14) < 30",
    "Support at two fifty  held… “barely” 🙂\nsecond line",
    "ad are as I and show me test la",
    '=HYPERLINK("x") <b>bold</b>',
]


async def notes_of(app, **arguments):
    return (await app.call("list_notes", **arguments))["result"]["notes"]


async def test_a_note_keeps_its_words_typed_or_spoken_and_does_nothing_else(chartspeak):
    for words in AWKWARD:
        for lead, spoken in (("Note: ", False), ("note ", True), ("Make a note that ", True)):
            reply = await chartspeak.say(lead + words, spoken=spoken)
            assert (reply["chart_commands"], reply["query"]) == (["NOTE:AAPL"], lead + words)
            assert reply["tool_calls"][0]["result"]["notes"][0]["text"] == words
    await chartspeak.say("note on Tesla: too early")
    await chartspeak.say("note on sizing: too big")
    assert (await chartspeak.say("show msft and note: undo"))["chart_commands"] == ["LOAD:MSFT", "NOTE:MSFT"]
    assert [(note["symbol"], note["text"]) for note in await notes_of(chartspeak, limit=3)] == [
        ("TSLA", "too early"),
        ("AAPL", "on sizing: too big"),
        ("MSFT", "undo"),
    ]
    file = (await chartspeak.say("export my notes"))["tool_calls"][0]["result"]
    sheet = (await chartspeak.http.get(file["url"])).content.decode("utf-8-sig")
    texts = [row["text"] for row in csv.DictReader(io.StringIO(sheet, newline=""))]
    assert texts[:18:3] == [*AWKWARD[:-1], f"'{AWKWARD[-1]}"]


async def test_notes_are_searched_edited_deleted_and_brought_back(chartspeak):
    for sentence in (
        "add rsi",
        "note: Chased it again",
        "note: waited",
        "change note 1 to: Chased IT, twice",
    ):
        await chartspeak.say(sentence)
    assert "1 note with “twice chased”" in (await chartspeak.say("search my notes for twice chased"))["text"]
    await chartspeak.say("note: a slip")
    chart = (await chartspeak.say("delete it"))["chart_state"]
    assert len(chart["indicators"]) == 1
    await chartspeak.say("delete note 1")
    assert [note["text"] for note in await notes_of(chartspeak)] == ["waited"]
    undone = await chartspeak.say("undo")
    assert undone["text"] == "Undone: restored the note “Chased IT, twice” on AAPL."
    assert undone["chart_state"]["notes_version"] == chart["notes_version"] + 2
    assert [note["id"] for note in await notes_of(chartspeak)] == ["n1", "n2"]
    assert await notes_of(chartspeak, symbol="TSLA") == await notes_of(chartspeak, session="other") == []
    assert "some words" in await chartspeak.refusal("add_note", text=" ")
    assert "characters" in await chartspeak.refusal("add_note", text="x" * 2_001)
    assert "no note 3" in await chartspeak.refusal("delete_note", id="n3")


async def test_the_ten_thousandth_note_writes_and_sends_no_more_than_the_first(chartspeak, monkeypatch):
    store, written = chartspeak.services.store, []
    write = store.write

    async def counting(*changes, **options):
        written.extend(len(value or b"") for change in changes for value in change.fields.values())
        return await write(*changes, **options)

    async def cost(sentence):
        written.clear()
        reply = await chartspeak.say(sentence)
        return sum(written), len(json.dumps(reply))

    monkeypatch.setattr(store, "write", counting)
    first = await cost("note: one")
    many = [Note(id=f"n{n}", symbol="AAPL", simulated=True, time=0, text="old") for n in range(2, MAX_NOTES)]
    session = await chartspeak.services.sessions.open("main")
    session.stored.workspace = session.stored.workspace.with_bookkeeping(issued=Issued(notes=MAX_NOTES - 1))
    await session.amend(lambda _: Amended({note_key(note.id): note for note in many}))
    last = await cost("note: two")
    assert last[0] < first[0] + 3_000
    assert last[1] < first[1] + 50
    assert (await cost("show my notes"))[1] < 10_000
    assert "at most 10,000 notes" in await chartspeak.refusal("add_note", text="one more")
    assert [note["id"] for note in await notes_of(chartspeak)] == [f"n{n + 1}" for n in range(MAX_NOTES)]


async def test_notes_and_shapes_go_through_export_and_restore(open_app, tmp_path):
    old, new = [await open_app(home=tmp_path / name, grammar=False) for name in ("old", "new")]
    await old.call("add_note", text=AWKWARD[3])
    await old.call("draw_shape", type="vertical", points=[{}])
    lines = [line.encode() async for line in export_lines(old.services.store)]
    await restore_lines(new.services.store, lines, replace=False)
    assert await notes_of(new) == await notes_of(old) != []
    assert await new.chart() == await old.chart()
    assert (await new.call("add_note", text="next"))["result"]["notes"][0]["id"] == "n2"


def test_a_note_survives_kill_9(serve):
    server = serve()
    server.say(f"Note: {AWKWARD[1]}")
    (note,) = server.restart().call("list_notes")["result"]["notes"]
    assert (note["symbol"], note["text"], note["price"] > 0) == ("AAPL", AWKWARD[1], True)
