"""Everything that the page draws for one chart: bars, indicator lines and comparisons, on one time axis."""

import asyncio
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from chartspeak.analysis.compare import aligned, base_row
from chartspeak.analysis.words import day
from chartspeak.core.errors import Refused
from chartspeak.core.interval import Interval
from chartspeak.core.prices import Point
from chartspeak.core.times import DAY_S, Span, Time, Timeframe
from chartspeak.core.validation import Frozen
from chartspeak.formulas import indicators
from chartspeak.market.bars import Bars, SourceName, Values
from chartspeak.market.market import Market
from chartspeak.market.quote import Quote
from chartspeak.market.timeline import bar_s, shown_rows
from chartspeak.tools.comparisons import closes_beside
from chartspeak.workspace.indicators import Indicator, configure

PAGE_BARS = 1_000
MARGIN_BARS = 300
MOST_BARS = 30_000
LIVE_BARS = 5

Line = list[float | None]


class SeriesRequest(Frozen):
    symbol: str
    timeframe: Timeframe = "1Y"
    interval: Interval = "auto"
    span: Span | None = None
    indicators: Annotated[tuple[Indicator, ...], Field(max_length=20)] = ()
    compare: Annotated[tuple[str, ...], Field(max_length=8)] = ()
    reach: Time | None = None
    """Include bars back to this time: the earliest anchor of a drawing, or of bars already held."""
    before: Time | None = None
    """Instead, one page of the bars before this time."""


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
    source: SourceName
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
    bar_s: float
    """Beyond the first and last bars, one bar's width stands for this many seconds."""
    lines: dict[str, dict[str, Line]]
    """By indicator id, then by line name, the main line first."""
    base: Point
    """The close from which percent changes are counted."""
    compare: tuple[Comparison, ...]


async def build_series(market: Market, request: SeriesRequest, *, live: bool = False) -> Series:
    """With `live`, only the last few bars."""
    symbol = (await market.resolve(request.symbol)).symbol
    bars = await market.bars(symbol, market.interval_for(symbol, request.interval, request.timeframe))
    shown = shown_rows(bars, request.timeframe, request.span)
    rows = slice(max(0, len(bars) - LIVE_BARS), len(bars)) if live else _rows(bars, shown, request)
    compared = await asyncio.gather(*(_compared(market, other, bars) for other in request.compare))
    base = base_row(shown, [close for close, _ in compared])
    quote = await market.quote(symbol)
    return Series(
        **columns(bars[rows]) | {"warnings": (*bars.warnings, *_lag(bars, quote))},
        quote=quote,
        shown=Span(
            start=bars.time[shown.start], end=max(bars.time[shown.stop - 1], bars.time[shown.start] + 1)
        ),
        older=rows.start > 0,
        bar_s=bar_s(bars),
        lines={item.id: await _lines(market, item, bars, rows) for item in request.indicators},
        base=Point.model_construct(time=int(bars.time[base]), price=float(bars.close[base])),
        compare=tuple(
            Comparison(symbol=other, close=_line(close[rows]), base=_line(close[[base]])[0], problem=problem)
            for other, (close, problem) in zip(request.compare, compared, strict=True)
        ),
    )


def columns(bars: Bars) -> dict[str, Any]:
    return {
        name: value.tolist() if isinstance(value, np.ndarray) else value for name, value in vars(bars).items()
    }


def _lag(bars: Bars, quote: Quote) -> list[str]:
    """A symbol's files can end on different dates, and the header's price is then not the last bar's."""
    if quote.as_of - bars.as_of < DAY_S:
        return []
    return [f"These bars end on {day(bars.time[-1], bars)}. The price above comes from newer ones."]


def _rows(bars: Bars, shown: slice, request: SeriesRequest) -> slice:
    if request.before is not None:
        stop = int(bars.time.searchsorted(request.before))
        return slice(max(0, stop - PAGE_BARS), stop)
    start = shown.start - MARGIN_BARS
    if request.reach is not None:
        start = min(start, int(bars.time.searchsorted(request.reach)) - 1)
    return slice(max(0, start, shown.stop - MOST_BARS), len(bars))


async def _lines(market: Market, given: Indicator, bars: Bars, rows: slice) -> dict[str, Line]:
    await indicators.ready()
    indicator = configure(given.indicator, given.interval, None, **given.settings)
    interval = (
        market.interval_for(bars.symbol, indicator.interval, "1Y") if indicator.interval else bars.interval
    )
    if interval == bars.interval:
        return {name: _line(values[rows]) for name, values in indicators.lines(indicator, bars).items()}
    own = await market.bars(bars.symbol, interval)
    return {
        name: _line(aligned(values, own, bars[rows]))
        for name, values in indicators.lines(indicator, own).items()
    }


async def _compared(market: Market, symbol: str, main: Bars) -> tuple[Values, str | None]:
    try:
        return await closes_beside(market, (await market.resolve(symbol)).symbol, main), None
    except Refused as refusal:
        return np.full(len(main), np.nan), str(refusal)


def _line(values: Values) -> Line:
    line: Line = np.where(np.isfinite(values), values, np.array(None)).tolist()
    return line
