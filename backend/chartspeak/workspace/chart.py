"""A chart's own settings, and how a session's charts are arranged."""

from typing import Annotated, Literal

from pydantic import Field

from chartspeak.core.interval import ChartInterval
from chartspeak.core.prices import Scale
from chartspeak.core.times import Span, Timeframe
from chartspeak.core.validation import ANY_CASE_LOWER, NUMERIC, Frozen
from chartspeak.workspace.indicators import Indicator

Style = Annotated[Literal["candles", "bars", "line", "area", "heikin_ashi"], ANY_CASE_LOWER]

FIRST_LIST = "watchlist"
MAX_CHARTS = 4

ChartNumber = Annotated[int, Field(ge=1, le=MAX_CHARTS), NUMERIC]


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
    extended: bool = False
    """Whether a US stock's intraday bars take in the pre-market and after-hours."""


class Layout(Frozen):
    active: int = 1
    """The chart that sentences go to, counted from 1."""
    linked: bool = False
    """Whether a symbol that one chart loads is loaded on them all."""
    list_in_use: str = FIRST_LIST


class ChartSettings(Frozen):
    """What a set-up keeps of one chart."""

    timeframe: Timeframe
    interval: ChartInterval
    style: Style
    scale: Scale
    indicators: tuple[Indicator, ...]
    extended: bool = False


class Setup(Frozen):
    """A layout with each chart's settings, to be put on any symbol."""

    name: str
    charts: tuple[ChartSettings, ...]
    linked: bool
    one_symbol: bool
    """Whether its charts all showed the same symbol, as they then do when it is loaded."""
