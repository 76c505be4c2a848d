"""Yahoo's daily bars of a stock, from before an official feed's begin."""

import asyncio
import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from chartspeak.core.errors import NoPrices, UnknownSymbol
from chartspeak.core.times import DAY_S, moment
from chartspeak.core.words import calendar_day
from chartspeak.market.bars import Bars, joined
from chartspeak.market.merging import shared_prices
from chartspeak.market.single_flight import SingleFlight
from chartspeak.market.sources.cache import BarCache, Cached
from chartspeak.market.sources.remote import RemoteSource

PATIENCE_S = 4.0
DOWN_RETRY_S, MISMATCH_RETRY_S = 60, 6 * 3_600
_BARS_COMPARED = 60
_AGREEMENT = 0.01
_SAME_DIVIDEND_S = 5 * DAY_S


@dataclass(eq=False)
class _Earlier:
    first_bar: tuple[int, float]
    """The official feed's first time and close, which a split changes."""
    bars: Bars | None = None
    problem: str | None = None
    retry_at: float = math.inf
    last_join: tuple[Bars, Cached] | None = None
    """The last official bars that these were joined to, and the result."""

    def __len__(self) -> int:
        return 2 * len(self.bars or ())


class EarlierBars:
    def __init__(self, yahoo: RemoteSource, cache: BarCache, clock: Callable[[], float]) -> None:
        self._yahoo, self._cache, self._clock = yahoo, cache, clock
        self._searches: SingleFlight[_Earlier] = SingleFlight()
        self._down_until = 0.0

    async def before(self, recent: Bars, *, patient: bool) -> Cached:
        """Those daily bars, after Yahoo's earlier ones if the two agree where they meet."""
        found = self.held(recent.symbol)
        found = found if found and found.first_bar == _first_bar(recent) else None
        if found is None or self._clock() >= found.retry_at:
            search = self._searches.start(
                (recent.symbol, _first_bar(recent)), lambda: self._find(recent, patient)
            )
            if patient or found is None:
                await asyncio.wait([search], timeout=None if patient else PATIENCE_S)
            if search.done():
                found = search.result()
            elif found is None:
                found = self._hold(recent, _Earlier(_first_bar(recent), None, "Yahoo is slow to answer", 0))
        if found.last_join is None or found.last_join[0] is not recent:
            found.last_join = recent, Cached(_lengthened(recent, found))
        return found.last_join[1]

    def held(self, symbol: str) -> _Earlier | None:
        found: _Earlier | None = self._cache.get((self._yahoo.feed, symbol, None))
        return found

    def _hold(self, recent: Bars, found: _Earlier) -> _Earlier:
        self._cache[self._yahoo.feed, recent.symbol, None] = found
        return found

    async def _find(self, recent: Bars, patient: bool) -> _Earlier:
        """Saved bars of any age will do while they agree, since only a split changes them."""
        found, symbol = _Earlier(_first_bar(recent)), recent.symbol
        theirs = await self._yahoo.saved_daily_bars(symbol)
        try:
            if not (theirs and _fits(theirs, recent)):
                theirs = await self._fetch(symbol, patient)
        except UnknownSymbol:
            return self._hold(recent, found)
        except NoPrices:
            found.problem, found.retry_at = "Yahoo is not answering", self._down_until
            return self._hold(recent, found)
        if not _fits(theirs, recent):
            found.problem, found.retry_at = "Yahoo's do not match these", self._clock() + MISMATCH_RETRY_S
        elif theirs.time[0] < recent.time[0]:
            found.bars = theirs[theirs.time < recent.time[0]]
        return self._hold(recent, found)

    async def _fetch(self, symbol: str, patient: bool) -> Bars:
        """After one failure, a scan does not wait for Yahoo to fail for every other symbol."""
        if self._clock() < self._down_until:
            raise NoPrices("Yahoo is not answering.")
        try:
            return await self._yahoo.daily_bars_afresh(symbol, paced=patient)
        except NoPrices:
            self._down_until = self._clock() + DOWN_RETRY_S
            raise


def _first_bar(recent: Bars) -> tuple[int, float]:
    return int(recent.time[0]), float(recent.close[0]) if len(recent) > 1 else 0


def _fits(theirs: Bars, recent: Bars) -> bool:
    if theirs.time[0] >= recent.time[0]:
        return True
    these, those = (prices[3, :_BARS_COMPARED] for prices in shared_prices(recent, theirs))
    return bool(len(these) and np.median(np.abs(these / those - 1)) < _AGREEMENT)


def _lengthened(recent: Bars, found: _Earlier) -> Bars:
    first, earlier = int(recent.time[0]), found.bars
    if found.problem:
        warning = f"{recent.symbol} has no bars before {calendar_day(moment(first))}: {found.problem}."
        return recent.with_warning(warning)
    if earlier is None:
        return recent
    paid = None
    if earlier.dividends is not None and recent.dividends is not None:
        # The official feed's record of dividends may begin later than its prices.
        known_from = recent.dividends[0].time - _SAME_DIVIDEND_S if recent.dividends else math.inf
        paid = (*(each for each in earlier.dividends if each.time < known_from), *recent.dividends)
    return replace(
        joined(earlier, recent),
        dividends=paid,
        splits=(*(each for each in earlier.splits if each.time <= first), *recent.splits),
        unit_errors=(*(time for time in earlier.unit_errors if time < first), *recent.unit_errors),
    )
