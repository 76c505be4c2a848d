"""The small named things that a session keeps, and the results of its last scan and answer."""

from typing import Literal

from chartspeak.core.interval import ChartInterval, Interval
from chartspeak.core.times import Span, Timeframe
from chartspeak.core.validation import Frozen, omitted_when_none

MOST_MARKED = 1_000


class SymbolList(Frozen):
    name: str
    symbols: tuple[str, ...] = ()


class OwnFormula(Frozen):
    name: str
    formula: str
    """Written out in full, so that it does not change with any other name."""


class MarkedBars(Frozen):
    times: tuple[int, ...]
    label: str | None = None
    place: Literal["above", "below"] = "below"
    tone: Literal["accent", "up", "down"] = "accent"


class Shading(Frozen):
    start: int
    end: int
    tone: Literal["accent", "up", "down"] = "accent"


class View(Frozen):
    """The part of a chart that an answer may change, to show its evidence."""

    symbol: str
    timeframe: Timeframe
    interval: ChartInterval
    span: Span | None
    compare: tuple[str, ...]


class Highlight(Frozen):
    """The evidence for an answer, shown on its symbol until the next. It is no drawing, and no undo step."""

    symbol: str
    interval: Interval
    title: str
    marks: tuple[MarkedBars, ...] = ()
    shadings: tuple[Shading, ...] = ()
    came_from: View | None = None
    """Where the chart was before answers moved it."""
    went_to: View | None = None
    chart: int = 1
    """The one that the answer was about."""
    replay: int | None = omitted_when_none()
    """The replay's time, if it was found in one."""


class Matches(Frozen):
    """The last scan, which "next" steps through."""

    symbols: tuple[str, ...]
    interval: Interval
    formula: str | None
    among: str
    """The list that was scanned."""
    begun: bool = False
    replay: int | None = omitted_when_none()
    """The replay's time, if they were found in one."""
