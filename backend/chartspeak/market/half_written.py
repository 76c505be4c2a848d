"""Signs that a file in the folder was read while another program was still writing it."""

import csv
import re
from dataclasses import replace

import numpy as np

from chartspeak.core.words import counted
from chartspeak.market.bars import Bars

_TAIL_BYTES = 4_096
_ROWS_COMPARED = 40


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
    earlier = [row[-1].strip() for row in before]
    wholes, _, fractions = zip(
        *(re.sub(",(?=\\d{1,2}$)", ".", each).partition(".") for each in earlier), strict=True
    )
    whole, mark, fraction = re.sub(",(?=\\d{0,2}$)", ".", cells[-1].strip()).partition(".")
    if not all(re.fullmatch(r"[-$]?[\d,]+", each) for each in wholes):
        return False
    if not any(fractions):  # Whole numbers are prices only if they are like another cell of their rows.
        is_price = all(len(row) == 2 or _is_like(row[-1], row[-2]) for row in before)
        return is_price and len(whole) < len(wholes[-1]) and not _is_near(whole, wholes[-1])
    widths = set(map(len, fractions))
    is_padded = len(widths) == 1 and min(widths) > 1 and any(each.endswith("0") for each in fractions)
    lacks_digits = not mark and len(whole) < len(wholes[-1]) and not _is_near(whole, wholes[-1])
    return lacks_digits or (bool(mark) and not fraction) or (is_padded and len(fraction) < len(fractions[0]))


def _is_like(number: str, other: str) -> bool:
    return (
        len(number) == len(other)
        and number.isdecimal()
        and other.isdecimal()
        and abs(int(number) - int(other)) <= int(other) / 5
    )


def _is_near(number: str, other: str) -> bool:
    """99 after 101 has lost no digit."""
    one, two = (int(re.sub(r"\D", "", each) or 0) for each in (number, other))
    return 5 * one > two


def has_lost_bars(new: Bars, old: Bars) -> bool:
    """Whether the new bars are only part of the old: at the same prices, or all restated by one ratio."""
    if new.time[-1] >= old.time[-1] and len(new) >= 0.9 * len(old):
        return False
    _, new_rows, old_rows = np.intersect1d(new.time, old.time, assume_unique=True, return_indices=True)
    ratios = (new.close[new_rows] / old.close[old_rows])[:-1]
    if not len(ratios):
        return len(new_rows) > 0
    return bool(np.mean(np.isclose(ratios, np.median(ratios), 0.01)) > 0.9)


def kept_meanwhile(old: Bars, new: Bars) -> Bars:
    lost = counted(int(np.count_nonzero(~np.isin(old.time, new.time))), "bar")
    told = (
        f"{old.symbol}'s file has lost {lost}, and may be half written. These are its prices from before. "
        "If it stays as it is for a minute, it will be shown."
    )
    return replace(old, warnings=(*old.warnings, told))
