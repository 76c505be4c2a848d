"""What a row of the registry says about a function or an indicator."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

MOST_BARS = 10_000
"""How far back a formula can reach in one step."""
MOST_PERIOD = 1_000
"""Of an indicator on a chart."""

Setting = float | str
LineStyle = Literal["line", "thin", "histogram", "dots", "steps", "trailing", "marks", "level", "hidden"]


class Parameter(NamedTuple):
    """A `length` counts bars. A formula may also give one as a duration, such as "1y"."""

    default: Setting
    kind: Literal["length", "number", "period"] = "length"
    least: float = 1
    most: float = MOST_PERIOD


class Line(NamedTuple):
    style: LineStyle = "line"
    color: str | None = None
    """Where it is not the indicator's own."""
    words: str | None = None
    """In a reply, where its name will not do."""
    offset: Callable[..., int] | None = None
    """From the settings: how many bars ahead it is drawn. No formula can read such a line."""


class Band(NamedTuple):
    """Shading between two lines. A cloud is coloured by which is on top."""

    upper: str
    lower: str
    cloud: bool = False


@dataclass(frozen=True)
class Function:
    """`compute` takes the inputs, or with none the bars, and then the settings. It gives an array a line."""

    name: str
    about: str
    compute: Callable[..., Any] | None
    """None for those that the evaluator itself knows."""
    inputs: Mapping[str, str | None] = field(default_factory=dict)
    """The series that it takes, each with its default."""
    settings: Mapping[str, Parameter] = field(default_factory=dict)
    lines: Mapping[str, Line] = field(default_factory=lambda: {"value": Line()})
    """The main one first."""
    aliases: tuple[str, ...] = ()
    """Other names for it in a formula, such as Pine's."""
    takes_condition: bool = False
    gives_condition: bool = False
    takes_holes: bool = False
    """Otherwise it starts afresh after each bar on which an input has no value."""
    window: Callable[..., int] | None = None
    """From the settings: how many bars it reads, where earlier bars make no difference at all."""


@dataclass(frozen=True, kw_only=True)
class IndicatorRow(Function):
    """A function that a chart can show."""

    title: str
    """As the legend has it."""
    words: tuple[str, ...]
    """What traders call it, its full name first."""
    spoken: str | None = None
    """How a synthesiser should say its title, where letter by letter is wrong."""
    pane: Literal["price", "own"] = "own"
    unit: Literal["price", "points", "volume"] = "price"
    color: str | None = None
    guides: tuple[float, ...] = ()
    bands: tuple[Band, ...] = ()
    bounds: tuple[float, float] | None = None
    needs_volume: bool = False
    profile: Callable[..., Any] | None = None
    """Gives the price rows and their volume at the last bar."""


def length(default: int, least: int = 1) -> Parameter:
    return Parameter(default, "length", least)


def multiple(default: float, most: float = 10) -> Parameter:
    return Parameter(default, "number", 0, most)
