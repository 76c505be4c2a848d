"""Everything that the page draws for one chart: bars, indicator lines and comparisons, on one time axis."""

import asyncio
from datetime import date
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from chartspeak.analysis.compare import base_row, refuse_mixing
from chartspeak.analysis.coverage import timeframe_shown
from chartspeak.analysis.plots import Plot, Points, plotted, points_of
from chartspeak.analysis.words import bar_date, jump_text
from chartspeak.core.errors import Refused
from chartspeak.core.instrument import FeedName
from chartspeak.core.interval import DAILY, ChartInterval, Interval
from chartspeak.core.prices import Point, Scale
from chartspeak.core.times import DAY_S, Span, Time, Timeframe, moment
from chartspeak.core.validation import Frozen
from chartspeak.formulas.drawn import drawn_lines
from chartspeak.market.alignment import side_by_side
from chartspeak.market.bars import COLUMNS, Bars, Values, without_unit_error_bars
from chartspeak.market.extended import outside_the_session
from chartspeak.market.many import bars_of_each
from chartspeak.market.quote import Quote
from chartspeak.market.resample import times_ahead
from chartspeak.market.splits import suspected_within
from chartspeak.market.timeline import AHEAD_BARS, bar_s, shown_rows
from chartspeak.market.view import MarketView
from chartspeak.workspace.drawings import Drawing
from chartspeak.workspace.indicators import Indicator

PAGE_BARS = 1_000
MARGIN_BARS = 300
MOST_BARS = 30_000
LIVE_BARS = 5
SPARKLINE_BARS = 60


class SeriesRequest(Frozen):
    symbol: str
    timeframe: Timeframe = "1Y"
    interval: ChartInterval = "auto"
    span: Span | None = None
    indicators: Annotated[tuple[Indicator, ...], Field(max_length=20)] = ()
    compare: Annotated[tuple[str, ...], Field(max_length=8)] = ()
    drawings: Annotated[tuple[Drawing, ...], Field(max_length=500)] = ()
    """Those that a plotted formula reads, and the scale on which they are straight."""
    scale: Scale = "linear"
    extended: bool = False
    reach: Time | None = None
    """Include bars back to this time: the earliest anchor of a drawing, or of bars already held."""
    reach_ahead: Time | None = None
    """Likewise, on to this time."""
    before: Time | None = None
    """Instead, one page of the bars before this time."""
    after: Time | None = None
    """Or one page of those after it."""
    replay: Time | None = None
    """Give everything as it stood at this time."""


class Comparison(Frozen):
    symbol: str
    close: Points
    """Its latest close at each of the main symbol's bars."""
    base: float | None
    """Its close at the time of `Series.base`."""
    problem: str | None


class Jump(Frozen):
    """One that looks like a split. `adjust_for_split` takes its day."""

    day: date
    text: str


class Columns(Frozen):
    symbol: str
    interval: str
    source: FeedName
    as_of: int
    stale: bool
    timezone: str
    currency: str | None
    warnings: tuple[str, ...]
    time: list[int]
    open: list[float]
    high: list[float]
    low: list[float]
    close: list[float]
    volume: list[float]


class Series(Columns):
    quote: Quote
    extended: list[bool]
    """For each bar, whether it lies outside the regular session. Empty unless such bars were asked for."""
    timeframe: Timeframe
    """The one asked for, or MAX if the bars are too few to fill it."""
    shown: Span
    """The timeframe or span that was asked for, ends included. The arrays reach further, for panning."""
    older: bool
    """Whether there are bars before these."""
    newer: bool
    """Whether there are bars after these."""
    ahead: list[int]
    """When the next bars will start, by the calendar. A live frame leaves them out."""
    bar_s: float
    """Before the first bar and beyond those `ahead`, one bar's width stands for this many seconds."""
    lines: dict[str, dict[str, Points]]
    """By indicator id, then by line name, the main line first."""
    plots: dict[str, Plot]
    """By indicator id, how those lines are drawn."""
    base: Point
    """The close from which percent changes are counted."""
    compare: tuple[Comparison, ...]
    jumps: tuple[Jump, ...]
    """Those among the bars shown."""


async def build_series(market: MarketView, request: SeriesRequest, *, live: bool = False) -> Series:
    """With `live`, only the last few bars."""
    market = market if request.replay is None else market.at(request.replay)
    symbol = (await market.resolve(request.symbol)).symbol
    bars = await market.with_extended_hours(request.extended).chart_bars(
        symbol, request.interval, request.timeframe
    )
    shown = shown_rows(bars, request.timeframe, request.span)
    rows = _live_rows(bars) if live else _rows(bars, shown, request)
    compared = await asyncio.gather(*(_compared(market, other, bars) for other in request.compare))
    base = base_row(shown, [close for close, _ in compared])
    quote = await market.quote(symbol)
    anchors = drawn_lines(request.drawings, request.scale)
    drawn = {item.id: await plotted(market, item, bars, rows, anchors) for item in request.indicators}
    undrawn = [plot.problem for plot, _ in drawn.values() if plot.problem]
    return Series(
        **columns(bars[rows]) | {"warnings": (*bars.warnings, *_lag_warnings(bars, quote), *undrawn)},
        quote=quote,
        extended=outside_the_session(bars[rows]).tolist() if bars.instrument.regular_hours else [],
        timeframe=timeframe_shown(bars, request.timeframe),
        shown=Span(
            start=bars.time[shown.start], end=max(bars.time[shown.stop - 1], bars.time[shown.start] + 1)
        ),
        older=rows.start > 0,
        newer=rows.stop < len(bars),
        ahead=times_ahead(bars[rows], AHEAD_BARS).tolist() if rows.stop > rows.start and not live else [],
        bar_s=bar_s(bars),
        lines={key: lines for key, (_, lines) in drawn.items()},
        plots={key: plot for key, (plot, _) in drawn.items()},
        jumps=tuple(
            Jump(day=moment(split.time).date(), text=jump_text(symbol, split))
            for split in suspected_within(bars[max(shown.start - 1, 0) : shown.stop])
        ),
        base=Point.model_construct(time=int(bars.time[base]), price=float(bars.close[base])),
        compare=tuple(
            Comparison(
                symbol=other, close=points_of(close[rows]), base=points_of(close[[base]])[0], problem=problem
            )
            for other, (close, problem) in zip(request.compare, compared, strict=True)
        ),
    )


def columns(bars: Bars) -> dict[str, Any]:
    about = ("symbol", "interval", "source", "as_of", "stale", "timezone", "warnings")
    return {
        **{name: getattr(bars, name) for name in about},
        "currency": bars.instrument.currency,
        **{name: getattr(bars, name).tolist() for name in COLUMNS},
    }


def _lag_warnings(bars: Bars, quote: Quote) -> list[str]:
    """A symbol's files can end on different dates, and the header's price is then not the last bar's."""
    if quote.as_of - bars.as_of < DAY_S:
        return []
    return [f"These bars end on {bar_date(bars.time[-1], bars)}. The price above comes from newer ones."]


def _live_rows(bars: Bars) -> slice:
    """They reach back to those that the whole market's prices and volume have just replaced."""
    first = max(0, len(bars) - LIVE_BARS)
    if bars.whole_until is not None:
        first = min(first, max(0, int(bars.time.searchsorted(bars.whole_until)) - LIVE_BARS))
    return slice(first, len(bars))


def _rows(bars: Bars, shown: slice, request: SeriesRequest) -> slice:
    if request.before is not None:
        stop = int(bars.time.searchsorted(request.before))
        return slice(max(0, stop - PAGE_BARS), stop)
    if request.after is not None:
        start = int(bars.time.searchsorted(request.after, "right"))
        return slice(start, min(len(bars), start + PAGE_BARS))
    start, stop = shown.start - MARGIN_BARS, shown.stop + MARGIN_BARS
    if request.reach is not None:
        start = min(start, int(bars.time.searchsorted(request.reach)) - 1)
    if request.reach_ahead is not None:
        stop = max(stop, int(bars.time.searchsorted(request.reach_ahead, "right")) + 1)
    return slice(max(0, start, shown.stop - MOST_BARS), min(len(bars), stop, shown.stop + MOST_BARS))


async def _compared(market: MarketView, symbol: str, main: Bars) -> tuple[Values, str | None]:
    try:
        symbol = (await market.resolve(symbol)).symbol
        refuse_mixing(market, main.symbol, symbol)
        bars = await market.chart_bars(symbol, main.interval)
        return side_by_side(bars.close, bars, main), None
    except Refused as refusal:
        return np.full(len(main), np.nan), str(refusal)


class SparklinesRequest(Frozen):
    symbols: Annotated[tuple[str, ...], Field(max_length=200)]
    interval: Interval = DAILY


async def sparklines(market: MarketView, request: SparklinesRequest) -> dict[str, list[float]]:
    """The last closes of each symbol that has any."""
    found, _ = await bars_of_each(market, request.symbols, request.interval)
    return {bars.symbol: without_unit_error_bars(bars).close[-SPARKLINE_BARS:].tolist() for bars in found}
