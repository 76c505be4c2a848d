"""What a phrase can mean. A heading in `phrases/` names one of these, and its slots fill the fields."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from chartspeak.formulas.charted import IndicatorName
from chartspeak.language.words.dates import Dated
from chartspeak.language.words.numbers import Number
from chartspeak.language.words.symbols import Mention
from chartspeak.workspace.alerts import Direction, Trigger

Act = Literal[
    "show", "put", "add", "draw", "find", "remove", "drop", "toggle", "unwant", "change", "swap", "move",
    "instead", "compare", "overlay", "ask", "define", "keep", "only", "dont", "watch", "unwatch",
]  # fmt: skip
"""`drop` removes a thing that is there and may draw one that is not. `unwant` is content if it is not there.
`define` is a bare "what is", which may ask for a meaning. `instead` replaces what was last spoken of."""
Role = Literal[
    "and", "pause", "then", "to", "for", "with", "at", "on", "over", "from", "by", "off", "up", "down",
    "glue", "too", "just", "only", "except", "instead", "instead_of", "likewise", "look", "reading",
    "versus", "comparison", "watchlist", "unlisted", "hesitation", "correction", "no", "retraction",
]  # fmt: skip
Unit = Literal["minute", "hour", "day", "week", "month", "year"]
Which = Literal["this", "first", "second", "last", "highest", "lowest", "other"]
LineKind = Literal["support", "resistance", "level", "line", "trendline", "fibonacci", "plan", "both"]


@dataclass(frozen=True)
class Noise:
    """Politeness, hesitation, and words such as "on the chart" that add nothing."""


@dataclass(frozen=True)
class Veto:
    """Words that could be read as a request, and are not one: "log out", "tell me about"."""


@dataclass(frozen=True)
class Verb:
    act: Act


@dataclass(frozen=True)
class Mark:
    """A small word that shapes a clause."""

    role: Role


@dataclass(frozen=True)
class Remark:
    """A statement made beside a request: "my brother keeps talking about Palantir"."""

    about: tuple["Thing", ...] = ()
    leading: bool = False
    """A story that opens the sentence and leads up to the request, which then needs no verb."""
    reason: bool = False
    """It opens with a word such as "because", which shows where it starts."""
    idle: bool = False
    """It is a request if it names anything: "and see what happens", but "and see how Ford did"."""


@dataclass(frozen=True)
class Symbol:
    mention: Mention


@dataclass(frozen=True)
class Study:
    """An indicator, or as much of one as was said: "the 50 day", "exponential", "in red"."""

    name: IndicatorName | None = None
    average: bool = False
    """A moving average, of a kind not given."""
    periods: tuple[float, ...] = ()
    unit: Unit | None = None
    width: float | None = None
    color: str | None = None
    plural: bool = False
    which: Which | None = None
    tuning: bool = False
    """A setting was named, as in "RSI period 21", so an RSI that is there is meant."""

    @property
    def partial(self) -> bool:
        return self.name is None and not self.average


@dataclass(frozen=True)
class Duration:
    """A length of time, which may be the span shown or one bar."""

    count: float = 1
    unit: Unit | Literal["ytd", "max", "auto"] = "day"
    role: Literal["span", "bar"] | None = None
    """Where the words settle it."""
    leaning: Literal["span", "bar"] | None = None
    """Where the spelling suggests it, as in 1m and 1M."""


@dataclass(frozen=True)
class Dates:
    start: Dated
    end: Dated | None = None
    since: bool = False


@dataclass(frozen=True)
class Style:
    style: str


@dataclass(frozen=True)
class Scale:
    scale: str


@dataclass(frozen=True)
class Lines:
    """Drawings, to make or to find on the chart. A trendline's or a Fibonacci's prices come in pairs."""

    kind: LineKind = "line"
    prices: tuple[Number, ...] = ()
    here: bool = False
    label: str | None = None
    plural: bool = False
    which: Which | None = None


@dataclass(frozen=True)
class Label:
    label: str


@dataclass(frozen=True)
class Group:
    what: Literal["indicators", "drawings", "comparisons", "all"]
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
    """Numbers that no phrase claimed, as in "make it 21"."""

    numbers: tuple[Number, ...]
    definite: bool = False
    percent: bool = False


@dataclass(frozen=True)
class Trade:
    """Part of a trade plan."""

    mention: Mention | None = None
    side: str | None = None
    entry: Number | None = None
    stop: Number | None = None
    target: Number | None = None
    reward_ratio: Number | None = None
    risk_amount: Number | None = None
    risk_percent: Number | None = None
    account_size: Number | None = None


@dataclass(frozen=True)
class Rule:
    """An alert to arm, or one to pick out from those armed."""

    mention: Mention | None = None
    direction: Direction | None = None
    price: Number | None = None
    name: IndicatorName | None = None
    average: bool = False
    periods: tuple[float, ...] = ()
    unit: Unit | None = None
    kind: LineKind | None = None
    which: Which | None = None
    here: bool = False
    trigger: Trigger | None = None
    plural: bool = False


@dataclass(frozen=True)
class Command:
    """A whole tool call."""

    tool: str
    arguments: Mapping[str, object] = field(default_factory=dict)


@dataclass(frozen=True)
class Question(Command):
    """A call that may be about a symbol named beside it, which then is not loaded."""


@dataclass(frozen=True)
class Step:
    """A move through the history.

    `restore` is an undo or a redo, whichever brings something back. `retract` and `symbol` are an undo only
    if the last turn changed something, or only the symbol. `normal` ends an unusual style or scale.
    """

    way: Literal["undo", "redo", "restore", "retract", "symbol", "normal"]
    count: float = 1


@dataclass(frozen=True)
class Reply:
    """Something that is answered in words alone."""

    topic: str


Thing = (
    Symbol | Study | Duration | Dates | Style | Scale | Lines | Label | Group | It | Here | Amount | Trade
    | Rule | Command | Step | Reply
)  # fmt: skip
Term = Noise | Veto | Verb | Mark | Remark | Thing
