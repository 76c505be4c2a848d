"""A column of times: written dates, epoch counts or spreadsheet serials."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta, tzinfo
from typing import Literal

import numpy as np

from chartspeak.core.times import DAY_S, Times
from chartspeak.market.bars import Values
from chartspeak.market.pricefile.date_order import DateColumn, choose_order
from chartspeak.market.pricefile.dates import NO_DAY, YEARS, Clock, is_date, read_clock, read_date, split_time
from chartspeak.market.pricefile.report import Lines, Mask

Notation = Literal["written", "epoch", "serial"]

_COUNT = re.compile(r"-?[0-9]{1,19}(?:[.,][0-9]{1,20})?")
_GROUPED_COUNT = re.compile(r"[0-9]{1,3}(?:[., ][0-9]{3}){2,6}")
_SERIAL_OF_1970 = 25_569
_SERIALS = (10_000, 80_000)  # 1927 to 2119. Below that are row numbers.
_SMALLEST_EPOCH = 1e8
_WALL_EPOCH = datetime(1970, 1, 1)  # noqa: DTZ001 - a wall clock has no zone
_FIRST_S, _LAST_S = (datetime(year, 1, 1, tzinfo=UTC).timestamp() for year in (YEARS.start, YEARS.stop))


@dataclass(frozen=True)
class Stamps:
    wall: Times
    """What the clock said, in seconds since 1970 on that same clock."""
    zone: Times
    """An index into `zones`."""
    zones: list[tzinfo | None]
    """None where the file gives no zone."""
    readable: Mask

    def __getitem__(self, rows: Mask) -> "Stamps":
        return replace(self, wall=self.wall[rows], zone=self.zone[rows], readable=self.readable[rows])

    @property
    def zoneless(self) -> Mask:
        return np.array([zone is None for zone in self.zones])[self.zone]

    def instants(self, assumed: tzinfo) -> Times:
        """UTC epoch seconds, taking times without a zone to be in `assumed`."""
        instants = self.wall.copy()
        for index, zone in enumerate(self.zones):
            rows = self.zone == index
            if rows.any():
                instants[rows] -= _offsets(self.wall[rows], zone or assumed)
        return instants


def notation_of(cells: Iterable[str]) -> Notation | None:
    """How most of these cells give a time, if most do."""
    votes = Counter(_notation(cell) for cell in cells if cell)
    return votes.most_common(1)[0][0] if votes else None


def read_stamps(
    cells: list[str], clocks: list[str] | None, lines: Lines, notation: Notation, day_first: bool | None
) -> tuple[Stamps, str | None]:
    """The times, and a warning if day and month order was inferred. `clocks` is a column of its own."""
    if notation == "written":
        return _written(cells, clocks, lines, day_first)
    counts = np.array([_count(cell) for cell in cells])
    seconds = _epoch_s(counts) if notation == "epoch" else np.rint((counts - _SERIAL_OF_1970) * DAY_S)
    readable = (seconds >= _FIRST_S) & (seconds < _LAST_S)
    if notation == "serial":
        readable &= counts >= _SERIALS[0]
    wall = np.where(readable, seconds, 0).astype(np.int64)
    if clocks is not None:
        return _at_clocks(wall // DAY_S, readable, _padded(clocks)), None
    return Stamps(wall, np.zeros_like(wall), [UTC if notation == "epoch" else None], readable), None


def _notation(cell: str) -> Notation | None:
    if is_date(cell):
        return "written"
    count = _count(cell)
    if _SERIALS[0] <= count < _SERIALS[1]:
        return "serial"
    return "epoch" if abs(count) >= _SMALLEST_EPOCH else None


def _count(cell: str) -> float:
    if _COUNT.fullmatch(cell):
        return float(cell.replace(",", "."))
    return float(re.sub("[^0-9]", "", cell)) if _GROUPED_COUNT.fullmatch(cell) else np.nan


def _epoch_s(counts: Values) -> Values:
    """Each count's unit is told by its size, since Binance went from milli- to microseconds mid-history."""
    size = np.abs(counts)
    # Between 1966 and 1973, milliseconds are as small as seconds are today.
    small_unit = 1e3 if np.count_nonzero(size >= 1e11) > len(size) / 2 else 1
    seconds: Values = counts // np.select(
        [size >= 1e17, size >= 1e14, size >= 1e11], [1e9, 1e6, 1e3], small_unit
    )
    return seconds


def _written(
    cells: list[str], clocks: list[str] | None, lines: Lines, day_first: bool | None
) -> tuple[Stamps, str | None]:
    # Dates and clocks repeat, so each distinct one is read once.
    date_codes: dict[str, int] = {}
    distinct_clocks: dict[str, str] = {}
    codes, own_clocks = [], []
    for date_text, clock in map(split_time, cells):
        codes.append(date_codes.setdefault(date_text, len(date_codes)))
        own_clocks.append(distinct_clocks.setdefault(clock, clock))
    column = DateColumn(
        texts=list(date_codes),
        lines=lines[np.unique(codes, return_index=True)[1]],
        readings=np.array([read_date(text) for text in date_codes], dtype=np.int64),
        intraday=len(cells) >= 1.5 * len(date_codes),
    )
    order, warning = choose_order(column, day_first)
    days = column.days(order)[codes]
    return _at_clocks(days, days != NO_DAY, own_clocks if clocks is None else _padded(clocks)), warning


def _padded(clocks: list[str]) -> list[str]:
    """Put back the zeros that a spreadsheet drops: 500 is 05:00 among 1530s, and 00:05 among 153000s."""
    longest = max((len(clock) for clock in clocks if clock.isdecimal()), default=0)
    width = longest + longest % 2
    return [clock.zfill(width) if clock.isdecimal() else clock for clock in clocks] if width else clocks


def _at_clocks(days: Times, readable: Mask, texts: list[str]) -> Stamps:
    codes: dict[str, int] = {}
    code = np.fromiter((codes.setdefault(text, len(codes)) for text in texts), np.int64, len(texts))
    read = [read_clock(text) for text in codes]
    clocks = [clock or Clock(0, None) for clock in read]
    zones = {zone: index for index, zone in enumerate(dict.fromkeys(clock.zone for clock in clocks))}
    return Stamps(
        wall=days * DAY_S + np.array([clock.seconds for clock in clocks])[code],
        zone=np.array([zones[clock.zone] for clock in clocks])[code],
        zones=list(zones),
        readable=readable & np.array([clock is not None for clock in read])[code],
    )


def _offsets(wall: Times, zone: tzinfo) -> Times:
    """Seconds ahead of UTC. In the hour that repeats when clocks go back, the rows' order decides."""
    if (fixed := zone.utcoffset(None)) is not None:
        return np.full_like(wall, fixed.total_seconds())
    if wall[0] > wall[-1]:
        return _offsets(wall[::-1], zone)[::-1]
    days, day_of = np.unique(wall // DAY_S, return_inverse=True)
    ends = [
        [_offset(edge * DAY_S, zone, fold) for edge, fold in ((day, 0), (day + 1, 1))]
        for day in days.tolist()
    ]
    at_start, at_end = np.array(ends, dtype=np.int64).T
    offsets: Times = at_start[day_of]
    seen_before = np.append(False, wall[1:] <= np.maximum.accumulate(wall)[:-1])
    for row in np.flatnonzero((at_start != at_end)[day_of]).tolist():
        offsets[row] = _offset(int(wall[row]), zone, int(seen_before[row]))
    return offsets


def _offset(wall: int, zone: tzinfo, fold: int) -> int:
    offset = zone.utcoffset((_WALL_EPOCH + timedelta(seconds=wall)).replace(fold=fold))
    return int(offset.total_seconds()) if offset else 0
