"""Everything that the page draws for one chart: bars, indicator lines and comparisons, on one time axis."""

from typing import Annotated

from pydantic import Field

from chartspeak.chart.drawings import Point
from chartspeak.chart.indicators import Indicator
from chartspeak.chart.spans import Interval, Span, Timeframe
from chartspeak.chart.values import Frozen, Time
from chartspeak.market.bars import SourceName
from chartspeak.market.quote import Quote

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


class Series(Frozen):
    symbol: str
    interval: str
    source: SourceName
    timezone: str
    quote: Quote
    warnings: tuple[str, ...]
    time: list[int]
    open: list[float]
    high: list[float]
    low: list[float]
    close: list[float]
    volume: list[float]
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
