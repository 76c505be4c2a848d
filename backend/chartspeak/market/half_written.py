"""Signs that a file in the folder was read while another program was still writing it."""

import csv
import re
from typing import NamedTuple

import numpy as np

from chartspeak.core.words import counted
from chartspeak.market.bars import Bars

_TAIL_BYTES = 4_096
_ROWS_COMPARED = 40
_NUMBER = re.compile(r"[-$]?([0-9]{1,3}(?:,[0-9]{3})+|[0-9]+)(?:[.,]([0-9]*))?")


class _Number(NamedTuple):
    value: float
    decimals: str | None
    """As written. None with no decimal mark."""


def without_cut_row(data: bytes) -> bytes:
    """A last row with no line end goes if it has fewer cells than those before, or its last is cut."""
    *lines, last = data[-_TAIL_BYTES:].decode(errors="replace").split("\n")
    lines = lines[1:][-_ROWS_COMPARED:]
    if not (lines and last.strip()) or "\0" in last:
        return data
    separator = next((each for each in "\t;|," if each in lines[-1]), " ")
    try:
        *before, cells = (next(csv.reader([line.strip()], delimiter=separator)) for line in (*lines, last))
    except csv.Error:
        return data
    if not (all(before) and re.search(r"\d", last)):
        return data
    is_cut = len(cells) < min(map(len, before)) or last.count('"') % 2 or _is_cut_price(cells, before)
    return data[: data.rindex(b"\n") + 1] if is_cut else data


def _is_cut_price(cells: list[str], before: list[list[str]]) -> bool:
    """317.25 cut to 31, or to 317.2 in a file that writes 317.20. A cut volume fires nothing."""
    *others, usual = map(_number, before[-1])
    last = _number(cells[-1])
    # A price stands alone after its time, or is like another cell of its row.
    alike = (each for each in others if each and usual and 0.8 < each.value / usual.value < 1.25)
    if not (last and usual and (not any(others[1:]) or any(alike))):
        return False
    if last.decimals is None and last.value < usual.value / 5:
        return True
    earlier = [number.decimals or "" for row in before if (number := _number(row[-1]))]
    is_padded = len(set(map(len, earlier))) == 1 and any(each[1:].endswith("0") for each in earlier)
    return last.decimals == "" or (is_padded and len(last.decimals or "") < len(earlier[0]))


def _number(cell: str) -> _Number | None:
    """Without its sign. None for zero, too."""
    match = _NUMBER.fullmatch(cell.strip())
    value = match and float(f"{match[1].replace(',', '')}.{match[2] or 0}")
    return _Number(value, match[2]) if match and value else None


def has_lost_bars(new: Bars, old: Bars) -> bool:
    """Whether the new bars are only part of the old: at the same prices, or all restated by one ratio."""
    if new.time[-1] >= old.time[-1] and len(new) >= 0.9 * len(old):
        return False
    _, new_rows, old_rows = np.intersect1d(new.time, old.time, assume_unique=True, return_indices=True)
    ratios = (new.close[new_rows] / old.close[old_rows])[:-1]
    if not len(ratios):
        return len(new_rows) > 0
    return bool(np.mean(np.isclose(ratios, np.median(ratios), 0.01)) > 0.9)


def with_half_written_warning(old: Bars, new: Bars) -> Bars:
    lost = counted(int(np.count_nonzero(~np.isin(old.time, new.time))), "bar")
    return old.with_warning(
        f"{old.symbol}'s file has lost {lost}, and may be half written. These are its prices from before. "
        "If it stays as it is for a minute, it will be shown."
    )
