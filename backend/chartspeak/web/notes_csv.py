"""Notes as a file for a spreadsheet."""

import csv
import io
from collections.abc import Iterable

from chartspeak.core.times import moment
from chartspeak.workspace.notes import Note

_FORMULA_SIGNS = ("=", "+", "-", "@")


def notes_csv(notes: Iterable[Note]) -> bytes:
    """With a byte order mark, without which Excel does not read it as UTF-8."""
    file = io.StringIO()
    writer = csv.writer(file)
    writer.writerow(["id", "time", "symbol", "price", "simulated", "text", "replay"])
    for note in notes:
        when = moment(note.time).isoformat()
        simulated, replay = ("yes" if each else "no" for each in (note.simulated, note.practice))
        writer.writerow(
            [note.id, when, _as_text(note.symbol), note.price, simulated, _as_text(note.text), replay]
        )
    return file.getvalue().encode("utf-8-sig")


def _as_text(cell: str) -> str:
    """A spreadsheet would run a cell that begins as a formula does."""
    return f"'{cell}" if cell.lstrip().startswith(_FORMULA_SIGNS) else cell
