"""What a rule can make. A heading in `rules/` names one of these, and the rule's slots fill its fields."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

from chartspeak.language.words.dates import Dated
from chartspeak.language.words.numbers import Number
from chartspeak.language.words.symbols import Mention

Act = Literal[
    "show", "put", "add", "draw", "find", "remove", "drop", "toggle", "unwant", "change", "move", "swap",
    "compare", "pair", "ask", "keep", "only", "dont",
]  # fmt: skip
"""`drop` removes a thing that is there and may draw one that is not. `unwant` is content if it is not there.

`compare` lays symbols over the one shown. `pair` shows the first of them, and lays the others over it.
"""
Which = Literal["this", "first", "second", "last", "highest", "lowest", "other", "one"]

Said = dict[str, Any]
"""A request's arguments, as they were said."""

ADDING_ACTS = (None, "show", "put", "add", "draw")
REMOVING_ACTS = ("remove", "drop", "unwant")
CHANGING_ACTS = ("change", "move", "swap")
AVERAGES = ("SMA", "EMA")
DRAWING_TOOLS = ("plot_formula", "find_levels", "mark_extremes")
"""These take no symbol, so one that is named is shown first."""
SHAPES = ("zone", "ray", "channel", "vertical", "text", "ruler")


@dataclass(frozen=True)
class Formula:
    """A number or a condition. A symbol and a bar length within it stay as `of` and `on` until it is asked
    about.
    """

    text: str
    daily: bool = False
    """It means days unless other bars are named, as "drops 5%" does."""
    closing: bool = False
    """It was said of the close, and so waits for one."""
    crossing: bool = False
    """The word was "crosses" or "back", so being on the far side already will not do."""
    reaching: bool = False
    """No direction was given, as in "hits 250"."""
    kindless: bool = False
    """Its average was named by a number alone, so is of the kind beside it: "the 10 EMA crosses the 21"."""
    dated: bool = False
    """It names its dates, such as "today" or "this year"."""
    in_percent: bool = False
    """Its number was given in per cent, which no price is."""
    own: bool = False
    """Its average is of whatever is being compared: "RSI above its 9 day average"."""
    number: Number | None = None
    """The last that was said, with its currency and its other readings."""
    lines: "Lines | None" = None
    """What line("d0") stands for."""


@dataclass(frozen=True)
class Indicators:
    """One or several, or as much as was said: "the 50 day", "exponential", "in red"."""

    name: str | None = None
    average: bool = False
    """A moving average, of a kind not given."""
    periods: tuple[float, ...] = ()
    unit: str | None = None
    """Of the bars that it is computed on."""
    width: float | None = None
    color: str | None = None
    anchor: "Dates | Here | None" = None
    line: str | None = None
    source: Formula | None = None
    count: float | None = None
    """So many more, of lengths not given."""
    plural: bool = False
    which: Which | None = None
    tuning: bool = False
    """A setting was named, as in "RSI period 21", so an RSI that is there is meant."""

    @property
    def partial(self) -> bool:
        return self.name is None and not self.average

    @property
    def is_average(self) -> bool:
        return self.average or self.name in AVERAGES


@dataclass(frozen=True)
class Duration:
    """A length of time, which may be the span shown or one bar."""

    count: float = 1
    unit: str = "day"
    """From a minute to a year, or else ytd, max, auto or bar."""
    role: Literal["span", "bar"] | None = None
    """Where the words settle it."""
    leaning: Literal["span", "bar"] | None = None
    """Where the spelling suggests it, as in 1m and 1M."""


@dataclass(frozen=True)
class Dates:
    """By the calendar, or counted from the last bar: the `past` 3 months, `this` year, `last` month."""

    start: Dated | None = None
    end: Dated | None = None
    length: Duration | None = None
    counted: Literal["past", "this", "last", "ago"] | None = None
    open_end: Literal["since", "after", "before", "until"] | None = None
    weekday: int | None = None
    """From Monday, 0. It is the latest such day, or if `counted` is last, the latest before the last bar."""


@dataclass(frozen=True)
class Style:
    style: str


@dataclass(frozen=True)
class Scale:
    scale: str


@dataclass(frozen=True)
class Where:
    """A point of a shape. With nothing set, it is the last bar."""

    price: Number | None = None
    day: Dates | None = None
    extreme: str | None = None
    month: int | None = None
    year: int | None = None
    here: bool = False
    twice: bool = False
    """It stands for the last two such swings: "along the lows"."""


@dataclass(frozen=True)
class Lines:
    """Drawings, to make or to find on the chart. A trendline's or a Fibonacci's prices come in pairs."""

    kind: str = "line"
    prices: tuple[Number, ...] = ()
    here: bool = False
    label: str | None = None
    plural: bool = False
    which: Which | None = None
    slope: Literal["up", "down"] | None = None
    """Of a trendline, or up for a long plan."""
    part: str | None = None
    """Of a plan, its entry, stop or target; of a zone or channel, upper or lower."""
    author: str | None = None
    points: tuple[Where, ...] = ()


@dataclass(frozen=True)
class Alerts:
    """Those among the alerts that fit."""

    id: str | None = None
    symbol: Mention | bool = False
    """True for the chart's."""
    prices: tuple[Number, ...] = ()
    indicator: Indicators | None = None
    kind: Literal["price", "line"] | None = None
    status: str | None = None
    plural: bool = False
    count: int | None = None
    which: Which | None = None


@dataclass(frozen=True)
class Label:
    label: str


@dataclass(frozen=True)
class Group:
    what: Literal["indicators", "drawings", "comparisons", "marks", "all"]
    author: str | None = None


@dataclass(frozen=True)
class It:
    plural: bool = False
    which: Which | None = None


@dataclass(frozen=True)
class Here:
    """Where the pointer is."""


@dataclass(frozen=True)
class Amount:
    """Numbers that no other rule claimed, as in "make it 21"."""

    numbers: tuple[Number, ...]
    definite: bool = False
    percent: bool = False


@dataclass(frozen=True)
class Request:
    """A tool with its arguments as they were said.

    With no tool it is only details, such as "on the weekly".
    """

    tool: str | None
    arguments: Mapping[str, Any]


Entity = (
    Formula
    | Mention
    | Indicators
    | Duration
    | Dates
    | Style
    | Scale
    | Lines
    | Alerts
    | Label
    | Group
    | It
    | Here
    | Amount
    | Request
)


@dataclass(frozen=True)
class Change:
    """One thing, and what is to be done with it.

    With no verb of its own, it may come under the one before.
    """

    entity: Entity | None = None
    act: Act | None = None
    old: Entity | None = None
    """What it takes the place of."""
    base: Mention | None = None
    """The symbol that it is laid over."""
    way: Literal["up", "down"] | None = None
    """The thing is a distance in this direction."""
    late: bool = False
    """The verb came after it, and governs those before too: "RSI and MACD off"."""
    marks: frozenset[str] = frozenset()
    """The roles of the links around it."""
    verbless: bool = False


@dataclass(frozen=True)
class Link:
    """Small words between clauses."""

    role: str


@dataclass(frozen=True)
class Remark:
    """A statement made beside a request: "my brother keeps talking about Palantir"."""

    about: tuple[Entity, ...] = ()
    leading: bool = False
    """A story that opens the sentence and leads up to the request, which then needs no verb."""
    reason: bool = False
    """It opens with a word such as "because", which shows where it starts."""
    words: tuple[str, ...] = ()
    idle: bool = False
    """It is a request if it names anything: "and see what happens", but "and see how Ford did"."""


Piece = Change | Link | Remark


def as_indicators(entity: Entity | None) -> Indicators | None:
    """The thing as an indicator's settings: "21", "100 days"."""
    match entity:
        case Indicators():
            return entity
        case Amount(numbers, percent=False):
            return Indicators(periods=tuple(number.plain for number in numbers))
        case Duration(count, "day" | "week" as unit, None) if count != 1:
            return Indicators(periods=(count,), unit=unit)
    return None


def amended(old: Entity | None, new: Entity | None) -> Entity | None:
    """What `old` becomes when `new` is said in its place, or None if it cannot take that place."""
    match old, new:
        case Indicators(), Indicators() if not new.partial and not (old.is_average and new.is_average):
            return new
        case Indicators(), _ if settings := as_indicators(new):
            return replace(old, **{field: value for field, value in vars(settings).items() if value})
        case Lines(prices=prices), Amount(numbers, percent=False):
            return replace(old, prices=prices[: -len(numbers)] + numbers, here=False)
        case Lines(), Lines():
            return new if new.prices or new.here or new.points else replace(old, kind=new.kind)
        case Duration(), Amount((number,)) if old.unit not in ("ytd", "max", "auto"):
            return replace(old, count=number.value)
        case Request(tool, said), Amount((number,)):
            named = [name for name, value in said.items() if isinstance(value, Number)]
            return Request(tool, {**said, named[-1]: number}) if named else None
        case Style(), Lines("line", ()):
            return Style("line")
        case (Amount() | It(), Indicators() | Lines() | Duration() | Amount()) | (Lines("line", ()), Style()):
            return new
    return new if type(old) is type(new) and isinstance(new, Mention | Duration | Style | Scale) else None
