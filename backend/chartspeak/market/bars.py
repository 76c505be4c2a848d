"""Price bars, as every source hands them over."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from chartspeak.core.instrument import FeedName, Instrument
from chartspeak.core.interval import Interval
from chartspeak.core.times import TRUE_UTC, Times

Values = NDArray[np.float64]
COLUMNS = ("time", "open", "high", "low", "close", "volume")


class Dividend(NamedTuple):
    time: int
    """The daily bar on which the price first went without it."""
    amount: float


class Split(NamedTuple):
    time: int
    """The first daily bar at the new price."""
    ratio: float
    """New shares for each old one: 10, or 0.1 for a reverse split."""


@dataclass(frozen=True, eq=False)
class Bars:
    """Clean bars: in time order, none repeated, every price finite, every high and low around its bar."""

    instrument: Instrument
    interval: Interval
    time: Times
    """When each bar opens, in UTC epoch seconds. From 1d up, midnight UTC of the exchange's date."""
    open: Values
    high: Values
    low: Values
    close: Values
    volume: Values
    """Zero where the source has none."""
    as_of: int
    """The time of the newest price."""
    stale: bool = False
    """The source could not be reached, and these are saved bars."""
    unit_errors: tuple[int, ...] = ()
    """Times of bars that seem to be in the wrong unit, such as pounds among pence."""
    warnings: tuple[str, ...] = ()
    """Whole sentences, for the page and for replies."""
    dividends: tuple[Dividend, ...] | None = None
    """Oldest first. None where the feed does not tell of them."""
    splits: tuple[Split, ...] = ()
    """Oldest first: those that the feed or the trader has told of. The prices are adjusted for them."""
    suspected_splits: tuple[Split, ...] = ()
    """Jumps in a file that look like splits. The prices are as the file has them."""
    whole_until: int | None = None
    """The whole market's trades are in up to this time. Later prices are one exchange's, without volume."""

    @property
    def symbol(self) -> str:
        return self.instrument.symbol

    @property
    def source(self) -> FeedName:
        return self.instrument.feed

    @property
    def timezone(self) -> str:
        """In which its times are shown."""
        zone = self.instrument.shown_in or self.instrument.hours.timezone
        return "UTC" if zone == TRUE_UTC else zone

    def with_warning(self, sentence: str) -> "Bars":
        return replace(self, warnings=(*self.warnings, sentence))

    def __len__(self) -> int:
        return len(self.time)

    def __getitem__(self, rows: slice | NDArray[np.bool_]) -> "Bars":
        return replace(self, **{column: getattr(self, column)[rows] for column in COLUMNS})


def joined(older: Bars, newer: Bars) -> Bars:
    """The newer bars, after those of the older that come before them."""
    kept = int(np.searchsorted(older.time, newer.time[0]))
    columns: dict[str, Any] = {
        name: np.concatenate([getattr(older, name)[:kept], getattr(newer, name)]) for name in COLUMNS
    }
    return replace(newer, **columns)


def without_unit_error_bars(bars: Bars) -> Bars:
    if 0 < len(bars.unit_errors) < len(bars):
        return replace(bars[~np.isin(bars.time, bars.unit_errors)], unit_errors=())
    return bars
