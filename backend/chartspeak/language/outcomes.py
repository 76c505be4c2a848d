"""What the grammar is told, and the three things that it can answer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from chartspeak.core.instrument import Instrument
from chartspeak.sessions.conversation import Call, Choice, Exchange
from chartspeak.workspace.state import ChartState, TabView


class Latest(NamedTuple):
    """Where a symbol's prices stand."""

    price: float
    currency: str | None
    decimals: int
    today: date
    timezone: str
    instrument: Instrument | None = None
    """As its feed describes it."""
    days: Sequence[date] = ()
    """The latest days that traded, oldest first."""
    extremes: Mapping[str, float] = {}
    """The high and the low of the last of them."""


@dataclass(frozen=True)
class Situation:
    chart: ChartState
    today: date
    view: TabView = field(default_factory=TabView)
    previous: Exchange | None = None
    own_symbols: frozenset[str] = frozenset()
    """Imported symbols, which are real even if the directory lacks them."""
    latest: Mapping[str, Latest | None] = field(default_factory=dict)
    """For the symbols that `Understood.wants_latest` asked about. None for one with no prices."""


@dataclass(frozen=True)
class Understood:
    """Run these, in order, all or nothing."""

    calls: tuple[Call, ...]
    wants_latest: str | None = None
    """The calls hold a guess that this symbol's prices would settle: 975 or 9.75, or when last month was."""
    passed_over: tuple[str, ...] = ()
    """The words of any statement that was made beside the request."""


@dataclass(frozen=True)
class Response:
    """Understood, with nothing to run: help, a question back, or a refusal."""

    text: str
    choices: tuple[Choice, ...] = ()
    refused: bool = False
    names_symbol: bool = False


@dataclass(frozen=True)
class Declined:
    """Not understood. A model may do better."""

    suggestions: tuple[str, ...] = ()
    choices: tuple[Choice, ...] = ()
    """What may have been meant. "Yes" takes it, if there is one."""
    reason: str | None = None
    names_symbol: bool = False
    """It may have been meant to load one."""


Outcome = Understood | Response | Declined


class Halt(Exception):
    """Ends the planning of a sentence, so that no part of it runs."""

    def __init__(self, outcome: Response | Declined) -> None:
        self.outcome = outcome


def decline(reason: str | None = None) -> Halt:
    return Halt(Declined(reason=reason))


def refuse(text: str) -> Halt:
    return Halt(Response(text, refused=True))


def ask(question: str, *choices: Choice) -> Halt:
    return Halt(Response(question, choices))
