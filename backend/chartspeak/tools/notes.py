"""Tools that keep, find, edit and export notes."""

import asyncio
from contextlib import suppress
from typing import Annotated

from pydantic import AfterValidator, Field

from chartspeak.core.errors import NoPrices, Refused
from chartspeak.core.times import moment
from chartspeak.core.validation import NUMERIC
from chartspeak.core.words import calendar_day, counted, money, sentences
from chartspeak.tools.answer import SIMULATED, Answer
from chartspeak.tools.context import Context, Symbol
from chartspeak.tools.definition import tool
from chartspeak.workspace.commands import AddNote, PutItem
from chartspeak.workspace.notes import MAX_NOTE_CHARACTERS, MAX_NOTES, Note
from chartspeak.workspace.workspace import note_key

PRICE_WAIT_S = 3
NOTES_IN_A_TURN = 20
"""A turn's results are stored and sent to every tab, so they must not grow with the notes."""
_NOTES_READ_OUT = 3
_QUOTED_CHARACTERS = 120


def _has_words(text: str) -> str:
    if not text.strip():
        raise ValueError("must have some words")
    return text


NoteText = Annotated[str, Field(max_length=MAX_NOTE_CHARACTERS), AfterValidator(_has_words)]


class Notes(Answer):
    notes: tuple[Note, ...]
    """Oldest first."""


class FoundNotes(Notes):
    count: int
    """Of all that fit, listed or not."""


class NotesFile(Answer):
    url: str
    count: int


@tool
async def add_note(context: Context, text: NoteText, symbol: Symbol | None = None) -> Notes:
    """Keep the user's exact words as a note, pinned at the current price."""
    market, symbol = context.market, await context.symbol(symbol)
    note = Note(symbol=symbol, simulated=market.is_simulated(symbol), time=market.now, text=text)
    note = note.but(practice=context.workspace.replay is not None)
    where = ", with no price, since I have none for it"
    with suppress(NoPrices, TimeoutError):  # The words matter more than the price.
        async with asyncio.timeout(PRICE_WAIT_S):
            quote = await market.quote(symbol)
        note = note.but(price=quote.price, priced_at=quote.as_of)
        where = f" at {money(quote.price, quote.decimals)}"
    context.apply(AddNote(note))
    return Notes(
        text=sentences(f"Noted on {symbol}{where}: {quoted(note)}", note.simulated and SIMULATED),
        notes=(_note_with_id(context, context.chart.last_touched),),
    )


@tool
async def list_notes(
    context: Context,
    text: Annotated[str, Field(max_length=MAX_NOTE_CHARACTERS)] | None = None,
    symbol: Symbol | None = None,
    limit: Annotated[int, Field(ge=1, le=MAX_NOTES), NUMERIC] | None = None,
) -> FoundNotes:
    """List the notes on every symbol or one, or those with all the words of `text`."""
    symbol = symbol and await context.symbol(symbol)
    words = (text or "").casefold().split()
    found = [
        note
        for note in _notes_so_far(context)
        if symbol in (None, note.symbol) and (not words or _has_all(note, words))
    ]
    most = min(limit or MAX_NOTES, NOTES_IN_A_TURN if context.in_a_turn else MAX_NOTES)
    which = (f" on {symbol}" if symbol else "") + (f" with “{text}”" if words else "")
    summary = sentences(
        f"You have {counted(len(found), 'note') if found else 'no notes'}{which}.",
        len(found) > _NOTES_READ_OUT and f"The newest {_NOTES_READ_OUT} follow.",
        *(
            f"Note {note.id[1:]}, {note.symbol}, {calendar_day(moment(note.time))}"
            f"{' in a replay' * note.practice}: {quoted(note)}"
            for note in found[: -_NOTES_READ_OUT - 1 : -1]
        ),
    )
    return FoundNotes(text=summary, notes=tuple(found[-most:]), count=len(found))


@tool(for_models=False)
async def change_note(context: Context, text: NoteText, id: str | None = None) -> Notes:
    """Replace a note's words. With no id, the newest's."""
    note = _note_with_id(context, id).but(text=text)
    context.apply(PutItem(note_key(note.id), note))
    return Notes(text=f"Note {note.id[1:]}, on {note.symbol}, now says {quoted(note)}", notes=(note,))


@tool(for_models=False)
async def delete_note(context: Context, id: str | None = None) -> Answer:
    """Delete a note. With no id, the newest."""
    note = _note_with_id(context, id)
    context.apply(PutItem(note_key(note.id), None))
    return Answer(text=f"Deleted the note on {note.symbol}: {quoted(note)}")


@tool(for_models=False)
async def export_notes(context: Context) -> NotesFile:
    """Give the address of a CSV file of all the notes."""
    if not (count := context.workspace.note_count):
        raise Refused('You have no notes to export. Say, for example, "note: chased it".')
    return NotesFile(
        text=f"The file has {counted(count, 'note')}.",
        url=f"/api/sessions/{context.session_id}/notes.csv",
        count=count,
    )


def quoted(note: Note) -> str:
    """The start of it, as the end of a sentence."""
    text = " ".join(note.text.split())
    text = text if len(text) <= _QUOTED_CHARACTERS else f"{text[:_QUOTED_CHARACTERS].rstrip()}…"
    return f"“{text}”{'' if text[-1] in '.!?…' else '.'}"


def _has_all(note: Note, words: list[str]) -> bool:
    searched = f"{note.symbol} {note.text}".casefold()
    return all(word in searched for word in words)


def _notes_so_far(context: Context) -> list[Note]:
    """A view that is held in the past sees no later note, since its price would tell what is to come."""
    as_of = context.market.as_of
    return [note for note in context.workspace.notes() if as_of is None or note.time <= as_of]


def _note_with_id(context: Context, note_id: str | None) -> Note:
    if note_id is None:
        if not (notes := _notes_so_far(context)):
            raise Refused("You have no notes.")
        return notes[-1]
    note, as_of = context.workspace.get(note_key(note_id)), context.market.as_of
    if not isinstance(note, Note) or (as_of is not None and note.time > as_of):
        raise Refused(f'There is no note {note_id.removeprefix("n")[:20]}. Say "show my notes" to see them.')
    return note
