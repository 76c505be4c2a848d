"""Every change that a chart can undergo. `apply` gives each its meaning, and `text` its name on the wire."""

from dataclasses import dataclass
from typing import Annotated, Literal

from chartspeak.core.instrument import InstrumentId
from chartspeak.core.interval import ChartInterval
from chartspeak.core.prices import Scale
from chartspeak.core.times import Span, Timeframe
from chartspeak.core.validation import ANY_CASE_LOWER
from chartspeak.workspace.alerts import Alert
from chartspeak.workspace.drawings import Author, Drawing
from chartspeak.workspace.indicators import Indicator
from chartspeak.workspace.state import Style

Clearable = Annotated[Literal["drawings", "indicators", "comparisons", "all"], ANY_CASE_LOWER]


@dataclass(frozen=True)
class Load:
    sheet: InstrumentId


@dataclass(frozen=True)
class SetTimeframe:
    timeframe: Timeframe


@dataclass(frozen=True)
class SetInterval:
    interval: ChartInterval


@dataclass(frozen=True)
class SetSpan:
    span: Span


@dataclass(frozen=True)
class SetStyle:
    style: Style


@dataclass(frozen=True)
class SetScale:
    scale: Scale


@dataclass(frozen=True)
class AddIndicator:
    indicator: Indicator
    period_given: bool = True


@dataclass(frozen=True)
class ChangeIndicator:
    old: Indicator
    new: Indicator


@dataclass(frozen=True)
class RemoveIndicators:
    indicators: tuple[Indicator, ...]
    """All of one kind."""
    period_given: bool = True


@dataclass(frozen=True)
class Compare:
    symbol: str
    on: bool


# Commands that draw name their sheet. If they are applied again after another writer has loaded a
# different symbol, they still land on the one that was meant.


@dataclass(frozen=True)
class Draw:
    sheet: InstrumentId
    drawing: Drawing


@dataclass(frozen=True)
class Move:
    sheet: InstrumentId
    drawing: Drawing
    """Takes the place of the drawing with its id."""


@dataclass(frozen=True)
class Relabel:
    sheet: InstrumentId
    drawing_id: str
    label: str | None


@dataclass(frozen=True)
class Erase:
    sheet: InstrumentId
    drawing_id: str


@dataclass(frozen=True)
class Clear:
    sheet: InstrumentId
    what: Clearable
    author: Author | None = None


@dataclass(frozen=True)
class Explain:
    drawing_id: str


@dataclass(frozen=True)
class ArmAlert:
    alert: Alert
    """With an id, takes the place of that alert."""


@dataclass(frozen=True)
class DeleteAlert:
    alert_id: str


@dataclass(frozen=True)
class Watch:
    symbol: str
    on: bool


@dataclass(frozen=True)
class Rank:
    symbols: tuple[str, ...]
    """The watchlist's new order. Symbols left out go last."""


Command = (
    Load
    | SetTimeframe
    | SetInterval
    | SetSpan
    | SetStyle
    | SetScale
    | AddIndicator
    | ChangeIndicator
    | RemoveIndicators
    | Compare
    | Draw
    | Move
    | Relabel
    | Erase
    | Clear
    | Explain
    | ArmAlert
    | DeleteAlert
    | Watch
    | Rank
)
