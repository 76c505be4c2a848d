"""Everything that the page draws for one chart: bars, indicator lines and comparisons, on one time axis."""

import asyncio
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from chartspeak.analysis.compare import base_row, closes_beside
from chartspeak.analysis.words import day
from chartspeak.core.errors import Refused
from chartspeak.core.instrument import FeedName
from chartspeak.core.interval import ChartInterval
from chartspeak.core.prices import Point
from chartspeak.core.times import DAY_S, Span, Time, Timeframe
from chartspeak.core.validation import Frozen
from chartspeak.formulas import indicators
from chartspeak.market.alignment import known_at
from chartspeak.market.bars import COLUMNS, Bars, Values
from chartspeak.market.quote import Quote
from chartspeak.market.timeline import bar_s, shown_rows
from chartspeak.market.view import MarketView
from chartspeak.workspace.indicators import Indicator, configure

PAGE_BARS = 1_000
MARGIN_BARS = 300
MOST_BARS = 30_000
LIVE_BARS = 5

Line = list[float | None]


class SeriesRequest(Frozen):
    symbol: str
    timeframe: Timeframe = "1Y"
    interval: ChartInterval = "auto"
    span: Span | None = None
    indicators: Annotated[tuple[Indicator, ...], Field(max_length=20)] = ()
    compare: Annotated[tuple[str, ...], Field(max_length=8)] = ()
    reach: Time | None = None
    """Include bars back to this time: the earliest anchor of a drawing, or of bars already held."""
    reach_ahead: Time | None = None
    """Likewise, on to this time."""
    before: Time | None = None
    """Instead, one page of the bars before this time."""
    after: Time | None = None
    """Or one page of those after it."""


class Comparison(Frozen):
    symbol: str
    close: Line
    """Its latest close at each of the main symbol's bars."""
    base: float | None
    """Its close at the time of `Series.base`."""
    problem: str | None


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
    shown: Span
    """The timeframe or span that was asked for, ends included. The arrays reach further, for panning."""
    older: bool
    """Whether there are bars before these."""
    newer: bool
    """Whether there are bars after these."""
    bar_s: float
    """Beyond the first and last bars, one bar's width stands for this many seconds."""
    lines: dict[str, dict[str, Line]]
    """By indicator id, then by line name, the main line first."""
    base: Point
    """The close from which percent changes are counted."""
    compare: tuple[Comparison, ...]


async def build_series(market: MarketView, request: SeriesRequest, *, live: bool = False) -> Series:
    """With `live`, only the last few bars."""
    symbol = (await market.resolve(request.symbol)).symbol
    bars = await market.chart_bars(symbol, request.interval, request.timeframe)
    shown = shown_rows(bars, request.timeframe, request.span)
    rows = slice(max(0, len(bars) - LIVE_BARS), len(bars)) if live else _rows(bars, shown, request)
    compared = await asyncio.gather(*(_compared(market, other, bars) for other in request.compare))
    base = base_row(shown, [close for close, _ in compared])
    quote = await market.quote(symbol)
    drawn = {item.id: await _lines(market, item, bars, rows) for item in request.indicators}
    undrawn = [problem for _, problem in drawn.values() if problem]
    return Series(
        **columns(bars[rows]) | {"warnings": (*bars.warnings, *_lag(bars, quote), *undrawn)},
        quote=quote,
        shown=Span(
            start=bars.time[shown.start], end=max(bars.time[shown.stop - 1], bars.time[shown.start] + 1)
        ),
        older=rows.start > 0,
        newer=rows.stop < len(bars),
        bar_s=bar_s(bars),
        lines={key: lines for key, (lines, _) in drawn.items()},
        base=Point.model_construct(time=int(bars.time[base]), price=float(bars.close[base])),
        compare=tuple(
            Comparison(symbol=other, close=_line(close[rows]), base=_line(close[[base]])[0], problem=problem)
            for other, (close, problem) in zip(request.compare, compared, strict=True)
        ),
    )


def columns(bars: Bars) -> dict[str, Any]:
    about = {
        name: getattr(bars, name)
        for name in ("symbol", "interval", "source", "as_of", "stale", "timezone", "warnings")
    }
    return (
        about
        | {"currency": bars.instrument.currency}
        | {name: getattr(bars, name).tolist() for name in COLUMNS}
    )


def _lag(bars: Bars, quote: Quote) -> list[str]:
    """A symbol's files can end on different dates, and the header's price is then not the last bar's."""
    if quote.as_of - bars.as_of < DAY_S:
        return []
    return [f"These bars end on {day(bars.time[-1], bars)}. The price above comes from newer ones."]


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


async def _lines(
    market: MarketView, given: Indicator, bars: Bars, rows: slice
) -> tuple[dict[str, Line], str | None]:
    """The indicator's lines on those rows. If it cannot be drawn they are empty, and the reason comes too."""
    await indicators.ready()
    indicator = configure(given.indicator, given.interval, None, **given.settings)
    if indicator.interval in (None, bars.interval):
        return {name: _line(values[rows]) for name, values in indicators.lines(indicator, bars).items()}, None
    try:
        own = await market.bars_beside(bars, bars.symbol, str(indicator.interval))
    except Refused as refusal:
        blank: Line = [None] * len(bars[rows])
        return dict.fromkeys(
            indicators.lines(indicator, bars[:1]), blank
        ), f"{indicator.title} is not drawn. {refusal}"
    return {
        name: _line(known_at(values, own, bars[rows], newest=rows.stop == len(bars)))
        for name, values in indicators.lines(indicator, own).items()
    }, None


async def _compared(market: MarketView, symbol: str, main: Bars) -> tuple[Values, str | None]:
    try:
        return await closes_beside(market, (await market.resolve(symbol)).symbol, main), None
    except Refused as refusal:
        return np.full(len(main), np.nan), str(refusal)


def _line(values: Values) -> Line:
    line: Line = np.where(np.isfinite(values), values, np.array(None)).tolist()
    return line
