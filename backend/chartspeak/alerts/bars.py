"""One symbol's prices as alerts read them: its finest bars, its daily bars, and each alert's own."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from chartspeak.core.errors import NoPrices
from chartspeak.core.interval import DAILY, Interval
from chartspeak.core.times import DAY_S, LAST_TIME, Times
from chartspeak.formulas import ta
from chartspeak.formulas.evaluate import values_on
from chartspeak.formulas.tree import Node, Number, walk
from chartspeak.market.alignment import rows_holding
from chartspeak.market.bars import Bars, Values, without_unit_error_bars
from chartspeak.market.quote import LONGEST_DELAY_S
from chartspeak.market.resample import bar_end, regular_session
from chartspeak.market.splits import on_basis_of, with_suspected_splits
from chartspeak.market.view import MarketView
from chartspeak.workspace.alerts import Direction, PriceWhenSet

SETTLE_S = 30
"""A bar's last trades can reach the source this long after it ends."""
WARM_UP_PERIODS = 10
_LAST_BAR_S = 3_600
_MAX_REVISION = 0.04
"""How far a source may correct a bar, or adjust it for a dividend."""
_WESTMOST_ZONE_S = 8 * 3_600


class AlertBars:
    """Made afresh whenever prices move. What it works out is shared by all the symbol's alerts."""

    def __init__(self, series: Iterable[Bars]) -> None:
        finest_first = sorted(map(without_unit_error_bars, series), key=lambda bars: bars.interval.seconds)
        daily = next((bars for bars in finest_first if bars.interval == DAILY), None)
        agreeing = (on_basis_of(daily, bars) if daily else bars for bars in finest_first)
        self.series = {bars.interval: bars for bars in agreeing if len(bars)}
        self.newest = _newest(list(self.series.values()))
        self._lines: dict[tuple[Node, Interval], Values] = {}
        self._rows: dict[tuple[str, str], Times] = {}
        self._values_at: dict[tuple[Node, Interval, int, float], float] = {}

    def lags(self, interval: Interval) -> bool:
        """Whether those bars end more than a trading day before the newest price."""
        hours, own = self.newest.instrument.hours, self.series[interval]
        missed = np.arange(hours.day_at(bar_end(own, -1) - 1) + 1, hours.day_at(self.newest.as_of) + 1)
        return bool(hours.trades_on(missed).sum() > 1)

    @property
    def may_have_split_overnight(self) -> bool:
        """The pre-market has jumped as by a split. Only the day's own bar will show whether it was one."""
        daily, newest = self.series.get(DAILY), self.newest
        if not (daily and newest.instrument.regular_hours):
            return False
        after_the_close = int(newest.time.searchsorted(bar_end(daily, -1)))
        return bool(with_suspected_splits(newest[max(after_the_close - 1, 0) :]).suspected_splits)

    def price_when_set(self, interval: Interval, now: float) -> PriceWhenSet:
        return price_when_set(self.newest, self.series[interval], now)

    def line(self, tree: Node, interval: Interval) -> Values:
        if (tree, interval) not in self._lines:
            self._lines[tree, interval] = values_on(self.series[interval], tree)
        return self._lines[tree, interval]

    def line_at(self, tree: Node, interval: Interval, row: int, price: float) -> float:
        """What the indicator showed while that bar was forming and stood at `price`."""
        key = tree, interval, row, price
        if key not in self._values_at:
            periods = sum(node.value for node in walk(tree) if isinstance(node, Number))
            warm_up = int(WARM_UP_PERIODS * periods) or row
            bars = self.series[interval][max(0, row - warm_up) : row + 1]
            forming = replace(bars, close=np.append(bars.close[:-1], price))
            self._values_at[key] = values_on(forming, tree, 1)[0]
        return self._values_at[key]

    def extremes_since(self, armed: PriceWhenSet, direction: Direction) -> Iterator[tuple[Bars, int, Values]]:
        """For each series: its first row since the alert was set, and the highs or lows from there on."""
        for bars in self.series.values():
            extremes = bars.high if direction == "above" else bars.low
            first_whole = int(bars.time.searchsorted(_start_of_bar_when_set(bars, armed) + 1))
            partial = _extreme_within_bar(bars, first_whole - 1, armed, direction) if first_whole else None
            if partial is not None:
                yield bars, first_whole - 1, np.concatenate(([partial], extremes[first_whole:]))
            elif first_whole < len(bars):
                yield bars, first_whole, extremes[first_whole:]

    def rows_in(self, interval: Interval, finer: Bars) -> Times:
        """For each of the finer bars, the bar of that interval which holds it, or -1."""
        key = interval, finer.interval
        if key not in self._rows:
            self._rows[key] = rows_holding(self.series[interval], finer)
        return self._rows[key]


def price_when_set(newest: Bars, own: Bars, now: float) -> PriceWhenSet:
    """`newest` holds the newest price, and `own` is the alert's interval."""
    return PriceWhenSet(
        as_of=newest.as_of,
        interval=newest.interval,
        time=newest.time[-1],
        high=newest.high[-1],
        low=newest.low[-1],
        close=newest.close[-1],
        unclosed_from=own.time[-1] + (closed_rows(own, now + SETTLE_S) == len(own)),
        clock=int(now),
        coin_feed=newest.source if newest.instrument.kind == "coin" else None,
        close_before=newest.close[-2] if len(newest) > 1 else None,
    )


def set_by_clock(interval: Interval, now: int) -> PriceWhenSet:
    """With no prices to go by, the clock has to say which are new."""
    unknown = {"high": 0, "low": 0, "close": 0}
    return PriceWhenSet(as_of=now, interval=interval, time=now, unclosed_from=now, clock=now, **unknown)


async def fetch_series(
    market: MarketView, symbol: str, intervals: Iterable[str], *, extended: bool = False
) -> list[Bars]:
    """The bars that alerts on these intervals need. Raises `NoPrices` if there are none."""
    await ta.ready()
    series, problem, market = [], None, market.with_extended_hours(extended)
    for interval in {await market.nearest_interval(symbol, wanted) for wanted in ("1m", "1d", *intervals)}:
        try:
            series.append(regular_session(await market.bars(symbol, interval)))
        except NoPrices as error:
            problem = error
    if problem and not series:
        raise problem
    return series


def closed_rows(bars: Bars, now: float) -> int:
    """How many of the bars are final."""
    return len(bars) - (bars.stale or now < final_at(bars))


def final_at(bars: Bars) -> int:
    """When the last bar is whole: once a feed's own time has passed its end.

    A quiet stock's last trade may come well before the bell, so its day is also over a while after that.
    """
    hours, end = bars.instrument.hours, bar_end(bars, -1)
    if hours.as_written and not bars.interval.intraday:
        return end + _WESTMOST_ZONE_S
    if bars.source == "files" and not bars.interval.intraday and bars.as_of < end - _LAST_BAR_S:
        return LAST_TIME  # The file stops part-way through it, and its next bar will say how it closed.
    # One exchange's last trade is not the close.
    if bars.source in ("files", "demo") or (bars.as_of >= end - 1 and end <= (bars.whole_until or end)):
        return end + SETTLE_S
    return max(end, hours.closes_at(hours.day_at(end - 1))) + LONGEST_DELAY_S


def _newest(finest_first: list[Bars]) -> Bars:
    """The finest bars that hold the newest price. A daily file dates its own at the close, even at noon."""

    def last(bars: Bars) -> tuple[int, float]:
        return bars.instrument.hours.day_at(bars.as_of - 1), bars.close[-1]

    newest = last(max(finest_first, key=lambda bars: bars.as_of))
    return next(bars for bars in finest_first if last(bars) == newest)


def _start_of_bar_when_set(bars: Bars, armed: PriceWhenSet) -> int:
    """Bars that start later than this hold no price from before the alert was set."""
    if bars.interval == armed.interval:
        return armed.time
    # A daily bar is stamped midnight UTC, though Sydney's session and a future's begin before that.
    return armed.as_of if bars.interval.intraday else bars.instrument.hours.day_at(armed.as_of - 1) * DAY_S


def is_rewritten(bars: Bars, row: int, armed: PriceWhenSet) -> bool:
    """Whether the bar has lost the price that it had when the alert was set. No later trade can do that."""
    margin = _MAX_REVISION * abs(armed.close)
    return armed.close != 0 and not bars.low[row] - margin <= armed.close <= bars.high[row] + margin


def _extreme_within_bar(bars: Bars, row: int, armed: PriceWhenSet, direction: Direction) -> float | None:
    """For the bar during which the alert was set: how far it is known to have gone since."""
    if (bars.interval, bars.time[row]) != (armed.interval, armed.time):
        ends = bars.as_of if row == len(bars) - 1 else bars.time[row] + bars.interval.seconds
        return float(bars.close[row]) if ends > armed.as_of and bar_end(bars, row) > armed.as_of else None
    if is_rewritten(bars, row, armed):
        return None
    if direction == "above" and bars.high[row] > armed.high + armed.rounding:
        return float(bars.high[row])
    if direction == "below" and bars.low[row] < armed.low - armed.rounding:
        return float(bars.low[row])
    return float(bars.close[row]) if abs(bars.close[row] - armed.close) > armed.rounding else None
