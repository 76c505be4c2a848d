"""The market at one moment. Tools, series and the model's briefing get prices and the time only here."""

import asyncio
import math
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from contextlib import contextmanager, suppress
from copy import copy
from dataclasses import dataclass, replace
from datetime import date

from cachetools import LRUCache

from chartspeak.core.errors import NoPrices, Refused
from chartspeak.core.instrument import FeedName, Instrument
from chartspeak.core.interval import DAILY, Interval, base_interval, wanted_interval
from chartspeak.core.times import DAY_S, Timeframe, moment
from chartspeak.core.words import calendar_day
from chartspeak.market.adjustments import Adjustments
from chartspeak.market.bars import Bars
from chartspeak.market.extended import has_extended_hours, with_extended_hours
from chartspeak.market.finder import SymbolFinder
from chartspeak.market.headline import Headline
from chartspeak.market.instruments import instrument_of
from chartspeak.market.past import cut, finished_by
from chartspeak.market.quote import Quote, quote_of, quote_status
from chartspeak.market.resample import newest_end, resample
from chartspeak.market.routing import Routing
from chartspeak.market.sources.base import Source
from chartspeak.market.symbols.listings import Listing


@dataclass(eq=False, repr=False)
class MarketView:
    """Methods take a symbol in Yahoo's spelling, as `resolve` gives it.

    With an `as_of`, the view is held at that moment, and nothing in it depends on a later price.
    """

    _routing: Routing
    _finder: SymbolFinder
    adjustments: Adjustments
    _clock: Callable[[], float]
    as_of: int | None = None
    _patient: bool = False
    _extended: bool = False

    def __post_init__(self) -> None:
        self._quotes: LRUCache[str, tuple[Hashable, Quote]] = LRUCache(256)

    @property
    def source(self) -> FeedName:
        return self._routing.name

    def at(self, as_of: int) -> "MarketView":
        """The view of an earlier moment. It can never see further than this one."""
        return replace(self, as_of=min(as_of, self.now))

    def with_extended_hours(self, on: bool = True) -> "MarketView":
        """In which a US stock's intraday bars take in the pre-market and after-hours."""
        if on == self._extended:
            return self
        other = copy(self)
        other._extended = on
        return other

    def for_many(self) -> "MarketView":
        """For a scan: it keeps to the feed's pace, sits out a rate limit, and waits for fresh prices."""
        return replace(self, _patient=True)

    @contextmanager
    def expecting(self, symbols: Sequence[str], interval: Interval) -> Iterator[None]:
        """Go through a list within it, so that a feed that takes batches is asked in a few."""

        def tell(*, soon: bool) -> None:
            for symbol in symbols if self._routing.official else ():
                source = self._routing.beneath_imports(symbol)
                if base := base_interval(source.feed.look_back_days, interval):
                    source.expect(symbol, base, soon=soon)

        tell(soon=True)
        try:
            yield
        finally:
            tell(soon=False)

    async def keep_pace(self, symbol: str) -> None:
        """Call it before each quote of a list. It shares a scan's pace, but sits out no rate limit."""
        await self._routing.source_for(symbol).keep_pace(symbol)

    async def fetch_afresh(self, symbol: str) -> None:
        """After this, the symbol's daily bars are no older than any that another process has seen."""
        await self._routing.imports.read_index()
        await self.adjustments.read()
        if (beneath := self._routing.beneath_imports(symbol)).feed.name == self.source_of(symbol):
            await beneath.fetch_afresh(symbol)

    @property
    def now(self) -> int:
        return int(self._clock()) if self.as_of is None else self.as_of

    @property
    def today(self) -> date:
        """By UTC."""
        return moment(self.now - (self.as_of is not None)).date()  # A coin's day closes at midnight.

    async def resolve(self, text: str, *, suggest: bool = True) -> Listing:
        return await self._finder.resolve(text, suggest=suggest)

    def name_of(self, symbol: str) -> str:
        return self._finder.listing(symbol).name

    def own_symbols(self) -> frozenset[str]:
        return self._routing.own_symbols()

    def source_of(self, symbol: str) -> FeedName:
        return self._routing.source_for(symbol).feed.name

    def instrument(self, symbol: str) -> Instrument:
        """As far as it is known without prices. `Bars.instrument` has what the feed has added."""
        return instrument_of(symbol, self.source_of(symbol))

    def is_simulated(self, symbol: str) -> bool:
        return self.source_of(symbol) == "demo"

    def is_open(self, symbol: str, at: float) -> bool:
        """Whether its regular session is running."""
        return self._routing.source_for(symbol).is_open(symbol, at)

    def data_version(self, symbol: str) -> Hashable:
        """A value that changes when the symbol's bars, status or source do."""
        source = self._routing.source_for(symbol)
        is_open = source.feed.name != "files" and source.is_open(symbol, self._clock())
        return source, source.data_version(symbol), is_open

    async def nearest_interval(self, symbol: str, interval: str, timeframe: Timeframe = "1Y") -> Interval:
        """What a chart shows: the interval that `auto` stands for, or the nearest that the symbol has."""
        wanted = wanted_interval(interval, timeframe)
        supplied = await self._routing.source_for(symbol).intervals(symbol)
        if base_interval(supplied, wanted):
            return wanted
        offered = [*supplied, *(each for each in USUAL_INTERVALS if base_interval(supplied, each))]
        return min(offered, key=lambda each: abs(math.log(each.seconds / wanted.seconds)))

    def look_back_days(self, symbol: str, interval: str) -> int | None:
        """How far back the feed goes at this interval. None is no limit."""
        limits = self._routing.source_for(symbol).feed.look_back_days
        base = base_interval(self._usable(limits, symbol, Interval(interval)), Interval(interval))
        return limits[base] if base else None

    async def require_interval(self, symbol: str, interval: Interval) -> Interval:
        """Refuses one that the symbol's bars cannot make. Gives the interval that it is built from."""
        source = self._routing.source_for(symbol)
        base = base_interval(self._usable(await source.intervals(symbol), symbol, interval), interval)
        if base is None:
            nearest = await self.nearest_interval(symbol, interval)
            raise Refused(
                f"There are no {interval.bars_name} for {symbol}. "
                f"The nearest that it has are {nearest.bars_name}."
            )
        return base

    async def bars(self, symbol: str, interval: str) -> Bars:
        """All the history at exactly this interval, never empty. The arrays are shared."""
        source, interval = self._routing.source_for(symbol), Interval(interval)
        base = await self.require_interval(symbol, interval)
        if self.as_of is not None:
            view = self if interval.intraday else self.with_extended_hours(False)
            return resample(await view._bars_then(source, symbol, base, self.as_of), interval)
        if self._is_extended(symbol, interval):
            bars = await self._supplied_bars(source, symbol, base)
            return await asyncio.to_thread(resample, bars, interval) if interval != base else bars
        return await source.bars(symbol, base, interval, patient=self._patient)

    async def chart_bars(self, symbol: str, interval: str, timeframe: Timeframe = "1Y") -> Bars:
        """The bars of the `nearest_interval`."""
        return await self.bars(symbol, await self.nearest_interval(symbol, interval, timeframe))

    async def bars_beside(self, main: Bars, symbol: str, interval: str) -> Bars:
        """Another series, as far as it had come at the main bars' newest price."""
        view = self.with_extended_hours(main.instrument.regular_hours is not None)
        bars, end = await view.bars(symbol, interval), newest_end(main)
        return bars if bars.as_of < end or end >= self.now else await view.at(end).bars(symbol, interval)

    async def quote(self, symbol: str) -> Quote:
        source, held, problems = self._routing.source_for(symbol), [], []
        # A symbol's files can end on different days, and any of them may hold the newest price.
        for interval in [DAILY] if source.feed.look_back_days else await source.intervals(symbol):
            try:
                held.append(await self.with_extended_hours(False).bars(symbol, interval))
            except NoPrices as problem:
                problems.append(str(problem))
        if not held:
            raise NoPrices(" ".join(dict.fromkeys(problems)))
        state = quote_status(held[0], self.now, is_open=self.is_open(symbol, self.now))
        if self.as_of is not None:
            state = state._replace(delayed=False, behind=False)
        key = (*held, state)
        if (known := self._quotes.get(symbol)) is None or known[0] != key:
            known = self._quotes[symbol] = key, quote_of(self._finder.listing(symbol), held, state)
        return known[1]

    async def news(self, symbol: str) -> Sequence[Headline]:
        """Newest first."""
        self._refuse_in_the_past("news")
        return await self._routing.source_for(symbol).news(symbol)

    async def next_earnings(self, symbol: str) -> date | None:
        self._refuse_in_the_past("earnings dates")
        dates = await self._routing.source_for(symbol).earnings_dates(symbol)
        return next((day for day in dates if day >= self.today), None)

    def _is_extended(self, symbol: str, interval: Interval) -> bool:
        if not (self._extended and interval.intraday):
            return False
        return has_extended_hours(instrument := self.instrument(symbol)) and not instrument.simulated

    def _usable(self, supplied: Collection[Interval], symbol: str, wanted: Interval) -> Collection[Interval]:
        """A remote feed's hourly bars stand on the regular session's open, so they cannot be extended."""
        if self._is_extended(symbol, wanted) and self.source_of(symbol) != "files":
            return [each for each in supplied if each != "1h"]
        return supplied

    async def _supplied_bars(self, source: Source, symbol: str, supplied: Interval) -> Bars:
        if not self._is_extended(symbol, supplied):
            return await source.bars(symbol, supplied, supplied, patient=self._patient)
        bars = await source.extended_bars(symbol, supplied, patient=self._patient)
        return replace(bars, instrument=with_extended_hours(bars.instrument))

    async def _bars_then(self, source: Source, symbol: str, supplied: Interval, as_of: int) -> Bars:
        """The bar that was forming is rebuilt from finer ones, or else left out."""
        bars, forming = await self._supplied_bars(source, symbol, supplied), None
        count = finished_by(bars, as_of)
        finer = base_interval([each for each in await source.intervals(symbol) if each != supplied], supplied)
        if finer and count < len(bars) and _has_begun(bars, count, as_of):
            with suppress(NoPrices):
                rebuilt = resample(await self._bars_then(source, symbol, finer, as_of), supplied)
                forming = rebuilt[-1:] if rebuilt.time[-1] == bars.time[count] else None
        if not (count or forming):
            raise NoPrices(f"{symbol} has no {supplied.bars_name} as early as {calendar_day(self.today)}.")
        return cut(bars, count, forming)

    def _refuse_in_the_past(self, what: str) -> None:
        if self.as_of is not None:
            raise Refused(f"I have only today's {what}, and the replay is at {calendar_day(self.today)}.")


USUAL_INTERVALS = tuple(map(Interval, ("1m", "5m", "15m", "30m", "1h", "4h", "1d", "1wk", "1mo")))


def _has_begun(bars: Bars, row: int, as_of: int) -> bool:
    start = int(bars.time[row])
    return start < as_of if bars.interval.intraday else start // DAY_S <= bars.instrument.hours.day_at(as_of)
