"""A plan in the making, and the chart as its calls so far will leave it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import TypeVar

from pydantic import ValidationError

from chartspeak.core.errors import Refused
from chartspeak.language.outcomes import Halt, Situation, ask, decline
from chartspeak.language.terms import Which
from chartspeak.language.words.numbers import Number
from chartspeak.language.words.symbols import Mention
from chartspeak.market.symbols import Directory
from chartspeak.sessions.conversation import Call, Choice
from chartspeak.workspace.alerts import Alert
from chartspeak.workspace.commands import Command
from chartspeak.workspace.drawings import Drawing
from chartspeak.workspace.indicators import Indicator
from chartspeak.workspace.state import ChartState

Item = TypeVar("Item")

_KINDS = {"etf": "ETF", "future": "futures"}
_NOT_SIMULATED = frozenset(
    {"undo", "redo", "step_watchlist", "draw_trendline", "add_fibonacci_levels", "plan_trade", "find_levels"}
    | {"find_trendlines", "connect_swings", "fib_last_swing", "mark_extremes"}
)
"""Tools that draw or travel in ways that depend on bars or history, which the grammar does not have."""


class Draft:
    def __init__(self, text: str, situation: Situation, directory: Directory) -> None:
        self.situation = situation
        self._chart = situation.chart
        self._pending: list[Callable[[], Command]] = []
        self.calls: list[Call] = []
        self.wants_price: str | None = None
        self._text = text
        self._directory = directory

    def call(self, name: str, /, **arguments: object) -> None:
        call = Call(
            name=name, arguments={key: value for key, value in arguments.items() if value is not None}
        )
        if self.calls[-1:] != [call] or name in ("undo", "redo"):
            self.calls.append(call)

    def simulate(self, command: Callable[..., Command], *fields: object) -> None:
        """Keep `chart` in step with a call. Few sentences look again, so the work waits until one does."""
        self._pending.append(partial(command, *fields))

    @property
    def chart(self) -> ChartState:
        while self._pending:
            with suppress(Refused, ValidationError):  # The tool will give the reason.
                self._chart = self._chart.after(self._pending.pop(0)())
        return self._chart

    @property
    def indicators(self) -> tuple[Indicator, ...]:
        if any(call.name in ("undo", "redo") for call in self.calls):
            raise decline()
        return self.chart.indicators

    @property
    def drawings(self) -> tuple[Drawing, ...]:
        if any(call.name in _NOT_SIMULATED for call in self.calls):
            raise decline()
        return self.chart.drawings

    @property
    def earlier(self) -> list[Call]:
        """What the previous turn did."""
        previous = self.situation.previous
        return [call for call in previous.tool_calls if call.ok] if previous else []

    def latest(self, *names: str) -> list[Call]:
        """This sentence's calls of these tools, or if it has made no call at all, the last turn's."""
        return [call for call in self.calls or self.earlier if call.name in names]

    @property
    def touched(self) -> Indicator | Drawing | Alert | str | None:
        """What was last added or changed, if it is still there. A string is a compared symbol."""
        items: tuple[Indicator | Drawing | Alert, ...] = (
            *self.indicators,
            *self.drawings,
            *self.chart.alerts,
        )
        compared = self.chart.last_touched if self.chart.last_touched in self.chart.compare else None
        return next((item for item in items if item.id == self.chart.last_touched), compared)

    @property
    def selected(self) -> Drawing | None:
        if self.chart.last_touched != self.situation.chart.last_touched:
            return None
        return next((item for item in self.drawings if item.id == self.situation.view.selected), None)

    def symbol(self, mention: Mention) -> str:
        """The one symbol that was meant. A name with several meanings is asked about."""
        if len(mention.symbols) == 1:
            return mention.symbols[0]
        start, end = mention.span
        choices = [
            Choice(label=self._titled(symbol), sentence=f"{self._text[:start]}${symbol}{self._text[end:]}")
            for symbol in mention.symbols
        ]
        raise ask(f"Do you mean {' or '.join(choice.label for choice in choices)}?", *choices)

    def price(self, number: Number, symbol: str | None = None, near: float | None = None) -> float:
        """A spoken price, as it best fits the market."""
        symbol = symbol or self.chart.symbol
        if not number.others:
            return number.value
        if known := near or self.situation.prices.get(symbol):
            return number.nearest(known)
        self.wants_price = symbol
        return number.value

    def _titled(self, symbol: str) -> str:
        listing = self._directory.get(symbol)
        return f"{listing.name} ({symbol}, {_KINDS.get(listing.kind, listing.kind)})" if listing else symbol


def pick(items: Sequence[Item], which: Which | None, sizes: Sequence[float]) -> list[Item]:
    """The first, the last, the highest ... or all of them, if nothing says which."""
    match which:
        case "first" | "second":
            return list(items[:1] if which == "first" else items[1:2])
        case "last":
            return list(items[-1:])
        case "highest" | "lowest" if items:
            return [items[sizes.index(max(sizes) if which == "highest" else min(sizes))]]
    return list(items)


def which_one(question: str, options: dict[str, str]) -> Halt:
    """Ask, with each label beside the sentence that it stands for."""
    choices = [Choice(label=label, sentence=sentence) for label, sentence in list(options.items())[:8]]
    return ask(f"{question}: {' or '.join(choice.label for choice in choices)}?", *choices)
