"""What the first rows of bars show about each column."""

import re
from collections import Counter
from collections.abc import Callable

from chartspeak.market.bars import Values
from chartspeak.market.pricefile.dates import read_clock
from chartspeak.market.pricefile.numbers import decimal_mark, is_blank, is_number, numbers
from chartspeak.market.pricefile.stamps import Notation, notation_of
from chartspeak.market.pricefile.table import Row

_PLAINLY_A_CLOCK = re.compile(r"[0-9]+(?::|\s*[AP]M)|[0-9]{6}$", re.IGNORECASE)


class Sample:
    def __init__(self, body: list[Row]) -> None:
        rows = [row for row in body if len(row.cells) > 1 and any(map(is_number, row.cells))]
        widths = Counter(len(row.cells) for row in reversed(rows))
        self.width = widths.most_common(1)[0][0] if rows else 0
        # Titles and footers are told from bars by their width.
        self.rows = [row for row in rows if len(row.cells) == self.width]

    def notation(self, column: int) -> Notation | None:
        return notation_of(self.cells(column))

    def cells(self, column: int) -> list[str]:
        return [cell for row in self.rows if not is_blank(cell := row.at(column))]

    def values(self, column: int) -> Values:
        cells = [row.at(column) for row in self.rows]
        return numbers(cells, decimal_mark(cells) or ".")

    def holds_numbers(self, column: int) -> bool:
        return self._mostly(column, is_number)

    def holds_clocks(self, column: int, *, headed: bool) -> bool:
        """Only under a heading can 930 be told from a price."""

        def is_clock(cell: str) -> bool:
            if cell.isdecimal() and headed:
                return len(cell) <= 6
            return bool((headed or _PLAINLY_A_CLOCK.match(cell)) and read_clock(cell))

        return self._mostly(column, is_clock)

    def _mostly(self, column: int, test: Callable[[str], bool]) -> bool:
        cells = self.cells(column)
        return sum(map(test, cells)) > len(cells) / 2
