"""A chart's own settings, and how a session's charts are arranged."""

from typing import Annotated, Literal

from chartspeak.core.interval import ChartInterval
from chartspeak.core.prices import Scale
from chartspeak.core.times import Span, Timeframe
from chartspeak.core.validation import ANY_CASE_LOWER, Frozen
from chartspeak.workspace.indicators import Indicator

Style = Annotated[Literal["candles", "bars", "line", "area", "heikin_ashi"], ANY_CASE_LOWER]

FIRST_LIST = "watchlist"


class Chart(Frozen):
    symbol: str
    timeframe: Timeframe = "1Y"
    interval: ChartInterval = "auto"
    style: Style = "candles"
    scale: Scale = "linear"
    span: Span | None = None
    """Dates asked for by name. They stand in for the timeframe until it is set again."""
    indicators: tuple[Indicator, ...] = ()
    compare: tuple[str, ...] = ()


class Layout(Frozen):
    active: int = 1
    """The chart that sentences go to, counted from 1."""
    list_in_use: str = FIRST_LIST
