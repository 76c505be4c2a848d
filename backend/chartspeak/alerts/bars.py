"""One symbol's prices as alerts read them: its finest bars, its daily bars, and each alert's own."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from chartspeak.core.errors import NoPrices
from chartspeak.core.interval import Interval
from chartspeak.core.times import DAY_S, Times
from chartspeak.formulas import indicators
from chartspeak.market.alignment import rows_holding
from chartspeak.market.bars import Bars, Values
from chartspeak.market.resample import bar_end
from chartspeak.market.view import MarketView
from chartspeak.workspace.alerts import Alert, Direction, PriceWhenSet
from chartspeak.workspace.indicators import Indicator

SETTLE_S = 30
"""A bar's last trades can reach the source this long after it ends."""
WARM_UP_PERIODS = 10


class AlertBars:
    """Made afresh whenever prices move. What it works out is shared by all the symbol's alerts."""

    def __init__(self, series: Iterable[Bars]) -> None:
        finest_first = sorted(series, key=lambda bars: bars.interval.seconds)
        self.series = {bars.interval: _without_unit_errors(bars) for bars in finest_first}
        self.newest = _newest(list(self.series.values()))
        self._lines: dict[tuple[str, str], Values] = {}
        self._rows: dict[tuple[str, str], Times] = {}
        self._probes: dict[tuple[str, str, int, float], float] = {}

    def serves(self, alert: Alert) -> bool:
        """Whether it has the bars that the alert needs. Any will do for the touch of a price."""
        plain = alert.trigger == "touch" and not (alert.indicator or alert.drawing)
        return plain or alert.interval in self.series

    def price_when_set(self, interval: Interval, now: float) -> PriceWhenSet:
        last, own = self.newest, self.series[interval]
        return PriceWhenSet(
            as_of=last.as_of,
            interval=last.interval,
            time=last.time[-1],
            high=last.high[-1],
            low=last.low[-1],
            close=last.close[-1],
            unclosed_from=own.time[-1] + (closed_rows(own, now + SETTLE_S) == len(own)),
            clock=int(now),
        )

    def reach(self, armed: PriceWhenSet, direction: Direction) -> Iterator[tuple[Bars, int, Values]]:
        """For each series: its first row with a price after the arming, and how far each went from there."""
        for bars in self.series.values():
            extremes = bars.high if direction == "above" else bars.low
            first_whole = int(bars.time.searchsorted(_start_of_arming_bar(bars, armed) + 1))
            split = _split_bar(bars, first_whole - 1, armed, direction) if first_whole else None
            if split is not None:
                yield bars, first_whole - 1, np.concatenate(([split], extremes[first_whole:]))
            elif first_whole < len(bars):
                yield bars, first_whole, extremes[first_whole:]

    def line(self, indicator: Indicator, interval: Interval) -> Values:
        key = indicator.title, interval
        if key not in self._lines:
            self._lines[key] = indicators.main_line(indicator, self.series[interval])
        return self._lines[key]

    def line_at(self, indicator: Indicator, interval: Interval, row: int, price: float) -> float:
        """What the indicator showed while that bar was forming and stood at `price`."""
        key = indicator.title, interval, row, price
        if key not in self._probes:
            warm_up = int(WARM_UP_PERIODS * sum(indicator.settings.values())) or row
            bars = self.series[interval][max(0, row - warm_up) : row + 1]
            self._probes[key] = indicators.main_line(
                indicator, replace(bars, close=np.append(bars.close[:-1], price))
            )[-1]
        return self._probes[key]

    def rows_in(self, interval: Interval, finer: Bars) -> Times:
        """For each of the finer bars, the bar of that interval which holds it, or -1."""
        key = interval, finer.interval
        if key not in self._rows:
            self._rows[key] = rows_holding(self.series[interval], finer)
        return self._rows[key]


async def fetch_series(market: MarketView, symbol: str, intervals: Iterable[str]) -> list[Bars]:
    """The bars that alerts on these intervals need. Raises `NoPrices` if there are none."""
    await indicators.ready()
    series, problem = [], None
    for interval in {await market.nearest_interval(symbol, wanted) for wanted in ("1m", "1d", *intervals)}:
        try:
            series.append(await market.bars(symbol, interval))
        except NoPrices as error:
            problem = error
    if problem and not series:
        raise problem
    return series


def closed_rows(bars: Bars, now: float) -> int:
    """How many of the bars are final."""
    return len(bars) - (bars.stale or now < bar_end(bars, -1) + SETTLE_S)


def _without_unit_errors(bars: Bars) -> Bars:
    return bars[~np.isin(bars.time, bars.unit_errors)] if 0 < len(bars.unit_errors) < len(bars) else bars


def _newest(finest_first: list[Bars]) -> Bars:
    """The finest bars that hold the newest price. A daily file dates its own at the close, even at noon."""

    def last(bars: Bars) -> tuple[int, float]:
        return bars.instrument.hours.day_at(bars.as_of - 1), bars.close[-1]

    newest = last(max(finest_first, key=lambda bars: bars.as_of))
    return next(bars for bars in finest_first if last(bars) == newest)


def _start_of_arming_bar(bars: Bars, armed: PriceWhenSet) -> int:
    """Bars that start later than this hold no price from before the arming."""
    if bars.interval == armed.interval:
        return armed.time
    # A daily bar is stamped midnight UTC, though Sydney's session and a future's begin before that.
    return armed.as_of if bars.interval.intraday else bars.instrument.hours.day_at(armed.as_of - 1) * DAY_S


def _split_bar(bars: Bars, row: int, armed: PriceWhenSet, direction: Direction) -> float | None:
    """How far the bar that the arming fell within is known to have gone since."""
    if (bars.interval, bars.time[row]) != (armed.interval, armed.time):
        ends = bars.as_of if row == len(bars) - 1 else bars.time[row] + bars.interval.seconds
        return float(bars.close[row]) if ends > armed.as_of and bar_end(bars, row) > armed.as_of else None
    if direction == "above" and bars.high[row] > armed.high:
        return float(bars.high[row])
    if direction == "below" and bars.low[row] < armed.low:
        return float(bars.low[row])
    return float(bars.close[row]) if bars.close[row] != armed.close else None
