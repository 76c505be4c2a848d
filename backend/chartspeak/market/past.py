"""Bars as they stood at an earlier moment."""

from dataclasses import replace

from chartspeak.core.times import DAY_S
from chartspeak.market.bars import Bars, joined
from chartspeak.market.clean import with_unit_errors_found
from chartspeak.market.resample import bar_end


def finished_by(bars: Bars, as_of: int) -> int:
    """How many of the bars had ended by then."""
    # A daily bar is stamped midnight UTC, though Sydney's session and a future's begin before that.
    count = int(bars.time.searchsorted(as_of + (0 if bars.interval.intraday else DAY_S)))
    while count and bar_end(bars, count - 1) > as_of:
        count -= 1
    return count


def cut(bars: Bars, count: int, forming: Bars | None) -> Bars:
    """The first bars and then the forming one, with no trace of those after: not even in a warning."""
    kept = joined(bars[:count], forming) if forming else bars[:count]
    as_of = forming.as_of if forming else bar_end(kept, -1) - 1
    paid = bars.dividends and tuple(each for each in bars.dividends if each.time <= kept.time[-1])
    splits, suspected = (
        tuple(each for each in known if each.time <= as_of) for known in (bars.splits, bars.suspected_splits)
    )
    kept = replace(kept, dividends=paid, splits=splits, suspected_splits=suspected)
    return with_unit_errors_found(replace(kept, instrument=bars.instrument, as_of=as_of, stale=False))
