"""A file's text as rows and columns of cells."""

import csv
import io
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.dtypes import StringDType

from chartspeak.core.errors import Refused
from chartspeak.market.pricefile.dates import is_date
from chartspeak.market.pricefile.numbers import is_number
from chartspeak.market.pricefile.report import Lines, Mask

_SEPARATORS = ",;\t| "
_HEAD_ROWS = 200
_HEAD_BYTES = 1_000_000
_CHUNK_ROWS = 2_000
_LONGEST_LINE = 100_000


class Row(NamedTuple):
    line: int
    cells: list[str]

    def at(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


@dataclass(frozen=True)
class Table:
    """The wanted columns of every row, packed: Python strings would take four times the room."""

    lines: Lines
    widths: Lines
    """How many cells each row has."""
    reaches: Lines
    """The same, without the empty cells at its end."""
    columns: dict[int, np.ndarray]

    def cells(self, column: int) -> list[str]:
        cells: list[str] = self.columns[column].tolist()
        return cells

    def __getitem__(self, rows: Mask | slice) -> "Table":
        columns = {index: column[rows] for index, column in self.columns.items()}
        return Table(self.lines[rows], self.widths[rows], self.reaches[rows], columns)


def require_utf8(data: bytes) -> None:
    try:
        data.decode("utf-8")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise Refused(
            f"The file is not UTF-8 text: line {line} has the byte {data[error.start]:#04x}. "
            'Save it as "CSV UTF-8", or as a workbook.'
        ) from None


def read_head(data: bytes) -> tuple[str, list[Row]]:
    """The separator under which the most cells are dates or numbers, and the first rows split by it."""
    head = data[: data.find(b"\n", _HEAD_BYTES) + 1 or None]
    heads = {mark: list(islice(_rows(head, mark), _HEAD_ROWS)) for mark in _SEPARATORS}
    separator = max(heads, key=lambda mark: _plausibility(heads[mark]))
    return separator, heads[separator]


def read_table(data: bytes, separator: str, first_line: int, wanted: Collection[int]) -> Table:
    rows = (row for row in _rows(data, separator) if row.line >= first_line)
    shapes = []
    chunks: dict[int, list[np.ndarray]] = {column: [] for column in wanted}
    while chunk := list(islice(rows, _CHUNK_ROWS)):
        shapes.append(np.array([(line, len(cells), reach(cells)) for line, cells in chunk], dtype=np.int64))
        for column, parts in chunks.items():
            parts.append(np.array([row.at(column) for row in chunk], dtype=StringDType()))
    lines, widths, reaches = np.concatenate(shapes).T
    return Table(lines, widths, reaches, {column: np.concatenate(chunks.pop(column)) for column in wanted})


def reach(cells: list[str]) -> int:
    count = len(cells)
    while count and not cells[count - 1]:
        count -= 1
    return count


def _plausibility(rows: list[Row]) -> int:
    """Cells that make sense, less those that do not: a wrong separator cuts numbers into plausible pieces."""
    cells = [cell for row in rows[-20:] if len(row.cells) > 1 for cell in row.cells[:20] if cell]
    sensible = sum(is_number(cell) or is_date(cell) for cell in cells)
    return sensible - sum(any(mark in cell for mark in ";\t|") for cell in cells)


def _rows(data: bytes, separator: str) -> Iterator[Row]:
    """Every row that is not blank."""
    text = io.TextIOWrapper(io.BytesIO(data), encoding="utf-8-sig")
    reader = csv.reader(_plain_lines(text), delimiter=separator, skipinitialspace=True)
    try:
        for cells in reader:
            if any(stripped := list(map(str.strip, cells))):
                yield Row(reader.line_num, stripped)
    except csv.Error as error:
        raise Refused(f"Line {reader.line_num} is not a row of a CSV file: {error}.") from error


def _plain_lines(lines: Iterable[str]) -> Iterator[str]:
    """Lines with wide digits and hard spaces made plain, and no unclosed quote to swallow later rows."""
    for number, line in enumerate(lines, start=1):
        if len(line) > _LONGEST_LINE:
            raise Refused(
                f"Line {number} is over {_LONGEST_LINE:,} characters. Give a CSV file, one bar a line."
            )
        plain = unicodedata.normalize("NFKC", line)
        yield plain.replace('"', "") if plain.count('"') % 2 else plain
