"""Numbers as platforms and spreadsheets write them: $1,234.50, 1.234,50, 1 234,5, 57,77,575, 51.34M."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from typing import Literal

import numpy as np

from chartspeak.market.bars import Values

Mark = Literal[".", ","]

_OTHER = {".": ",", ",": "."}
_VOTES = 1_000
_SHAPE = str.maketrans("23456789", "1" * 8)
_LONGEST_NUMBER = 64
_POWERS = {"K": 3, "M": 6, "B": 9, "T": 12}
_BLANKS = frozenset({"", "-", "--", "\u2013", "\u2014", ".", "null", "none", "nan", "na", "n/a", "#n/a"})
_MONEY = r"(?:[A-Z]{0,2}\$|[€£¥₹₩₽₺₪]|USD|EUR|GBP|JPY|CHF|CAD|AUD|INR|Rs\.?|kr|zł)"
_WRITTEN = re.compile(
    rf"'?(?P<sign>[-+\u2212(]?)\s*{_MONEY}?\s*(?P<inner_sign>[-(]?)"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,'\u2019\s]{0,40}[0-9])?[.,]?)(?:E(?P<exponent>[-+]?[0-9]{1,3}))?"
    rf"\s*(?P<scale>[KMBT]?)\s*{_MONEY}?\)?",
    re.IGNORECASE,
)
FRACTION = re.compile(r"([0-9]{2,3}|[0-9]{4}(?!-[0-9]{2}))['\u2019^-]([0-9][0-9.]{0,5}\+?)s?")
"""110'205, 110-20+ or 450'2. Barchart ends a settlement with an s."""
_WELL_FORMED = {
    mark: re.compile(
        rf"([0-9]*|[1-9][0-9]{{0,2}}(?:[{group}'\u2019\s][0-9]{{2,3}})*[{group}'\u2019\s][0-9]{{3}})"
        rf"(?:[{mark}]([0-9]*))?"
    )
    for mark, group in _OTHER.items()
}
_GROUPED = {
    mark: re.compile(rf"[1-9][0-9]{{0,2}}(?:[{group}][0-9]{{3}})+(?:[{mark}][0-9]+)?")
    for mark, group in _OTHER.items()
}


def is_blank(cell: str) -> bool:
    return cell.lower() in _BLANKS


def is_number(cell: str) -> bool:
    return bool(_possible_marks(cell) or FRACTION.fullmatch(cell))


def decimal_mark(cells: Iterable[str]) -> Mark | None:
    """The mark shown by most of the cells that can be read only one way. 1.234 and 1,234 show nothing."""
    telling = (marks[0] for marks in map(_possible_marks, cells) if len(marks) == 1)
    votes = Counter(islice(telling, _VOTES))
    return votes.most_common(1)[0][0] if votes else None


def numbers(cells: list[str], mark: Mark) -> Values:
    """NaN where a cell is blank, and infinity where it is anything else that is not a number."""
    if mark == "." and "".join(cells).replace(".", "").isdecimal():
        with suppress(ValueError):  # A blank, or two points in one cell.
            return np.fromiter(map(float, cells), np.float64, len(cells))
    return np.fromiter((_number(cell, mark) for cell in cells), np.float64, len(cells))


def _possible_marks(cell: str) -> list[Mark]:
    return _marks_of_shape(cell.translate(_SHAPE)) if len(cell) <= _LONGEST_NUMBER else []


@lru_cache(maxsize=4_096)
def _marks_of_shape(shape: str) -> list[Mark]:
    match = _WRITTEN.fullmatch(shape)
    if match is None:
        return []
    marks: list[Mark] = [".", ","]
    return [mark for mark in marks if _WELL_FORMED[mark].fullmatch(match["digits"])]


def _number(cell: str, mark: Mark) -> float:
    # The two commonest forms come first: they are several times quicker than the general pattern.
    if cell.replace(mark, "", 1).isdecimal():
        return float(cell.replace(",", "."))
    if _GROUPED[mark].fullmatch(cell):
        return float(cell.replace(_OTHER[mark], "").replace(",", "."))
    if is_blank(cell):
        return math.nan
    match = _WRITTEN.fullmatch(cell) if len(cell) <= _LONGEST_NUMBER else None
    parts = _WELL_FORMED[mark].fullmatch(match["digits"]) if match else None
    if match is None or parts is None:
        return math.inf
    power = int(match["exponent"] or 0) + _POWERS.get(match["scale"].upper(), 0)
    # Scaled as text: 51.34 * 1e6 is not quite 51,340,000.
    size = float(f"{re.sub('[^0-9]', '', parts[1])}.{parts[2] or 0}e{power}")
    return -size if (match["sign"] or match["inner_sign"]) not in ("", "+") else size
