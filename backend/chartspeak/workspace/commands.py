"""Every change that a workspace can undergo. `apply` gives each its meaning, and `command_text` its name."""

from dataclasses import dataclass
from typing import Annotated, Literal

from chartspeak.core.instrument import InstrumentId
from chartspeak.core.interval import ChartInterval
from chartspeak.core.prices import Scale
from chartspeak.core.times import Span, Timeframe
from chartspeak.core.validation import ANY_CASE_LOWER
from chartspeak.workspace.alerts import Alert
from chartspeak.workspace.chart import Style
from chartspeak.workspace.drawings import Author, Drawing
from chartspeak.workspace.indicators import Indicator
from chartspeak.workspace.notes import Note
from chartspeak.workspace.replay import Playback, Replay
from chartspeak.workspace.workspace import Item, Key

Clearable = Annotated[Literal["drawings", "indicators", "comparisons", "marks", "all"], ANY_CASE_LOWER]


@dataclass(frozen=True)
class Load:
    symbol: str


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
class SetExtended:
    on: bool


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


# Commands that draw name their instrument. If they are applied again after another writer has loaded a
# different symbol, they still land on the one that was meant.


@dataclass(frozen=True)
class Draw:
    instrument: InstrumentId
    drawing: Drawing


@dataclass(frozen=True)
class Move:
    instrument: InstrumentId
    drawing: Drawing
    """Takes the place of the drawing with its id."""


@dataclass(frozen=True)
class Relabel:
    instrument: InstrumentId
    drawing_id: str
    label: str | None


@dataclass(frozen=True)
class Erase:
    instrument: InstrumentId
    drawing_id: str


@dataclass(frozen=True)
class Clear:
    instrument: InstrumentId
    what: Clearable
    author: Author | None = None


@dataclass(frozen=True)
class Explain:
    instrument: InstrumentId
    drawing_id: str


@dataclass(frozen=True)
class ArmAlert:
    alert: Alert
    """With an id, takes the place of that alert."""
    new_round: bool = True


@dataclass(frozen=True)
class DeleteAlerts:
    alert_ids: tuple[str, ...]


@dataclass(frozen=True)
class Watch:
    symbols: tuple[str, ...]
    on: bool
    list_name: str


@dataclass(frozen=True)
class PutItem:
    """Puts an item in the library, or with None takes it out."""

    key: Key
    item: Item | None


@dataclass(frozen=True)
class AddNote:
    note: Note


@dataclass(frozen=True)
class Rank:
    symbols: tuple[str, ...]
    """The watchlist's new order. Symbols left out go last."""


@dataclass(frozen=True)
class SetReplay:
    replay: Replay | None


@dataclass(frozen=True)
class StepReplay:
    replay: Replay
    played_from: int | None = None
    """For a step of playing, which holds only from this time. Any other step pauses."""


@dataclass(frozen=True)
class SetPlayback:
    playback: Playback


@dataclass(frozen=True)
class Arrange:
    """Opens, closes and links charts."""

    sources: tuple[int, ...]
    """For each chart to be, the number that it has now. One that is named again is copied."""
    linked: bool


@dataclass(frozen=True)
class SelectChart:
    number: int


ChartCommand = (
    Load
    | SetTimeframe
    | SetInterval
    | SetSpan
    | SetStyle
    | SetScale
    | SetExtended
    | AddIndicator
    | ChangeIndicator
    | RemoveIndicators
    | Compare
    | Clear
)
"""On its own, one of these changes the active chart."""


@dataclass(frozen=True)
class OnChart:
    """If it is applied again after another writer has chosen a different chart, it still lands on its own."""

    number: int
    command: ChartCommand


Command = (
    ChartCommand
    | OnChart
    | Arrange
    | SelectChart
    | Draw
    | Move
    | Relabel
    | Erase
    | Explain
    | ArmAlert
    | DeleteAlerts
    | Watch
    | PutItem
    | AddNote
    | SetReplay
    | StepReplay
    | SetPlayback
    | Rank
)
