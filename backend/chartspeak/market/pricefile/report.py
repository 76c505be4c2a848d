"""Sentences that point at a file's lines."""

import numpy as np
from numpy.typing import NDArray

Lines = NDArray[np.int64]
Mask = NDArray[np.bool_]

_LINES_NAMED = 10


def rows_at(lines: Lines) -> str:
    """Such as "1 row (line 7)" or "14 rows (lines 2, 3, ... and 4 more)"."""
    named = [str(line) for line in np.sort(lines)[:_LINES_NAMED].tolist()]
    if len(lines) == 1:
        return f"1 row (line {named[0]})"
    last = f"{len(lines) - len(named):,} more" if len(lines) > len(named) else named.pop()
    return f"{len(lines):,} rows (lines {', '.join(named)} and {last})"


def quoted(cell: str) -> str:
    """A cell, cut short and with control characters escaped, fit for a message or a log."""
    return repr(cell if len(cell) <= 40 else f"{cell[:40]}...")


def several(symbols: list[str], wanted: str) -> str:
    distinct = list(dict.fromkeys(symbols))
    named = ", ".join(map(quoted, distinct[:5])) + (", ..." if len(distinct) > 5 else "")
    return f"The file holds several symbols ({named}), and none is {wanted}. Import it under one of those."
