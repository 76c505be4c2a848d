"""A plan in the making, and the chart as its calls so far will leave it."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial

from pydantic import ValidationError

from chartspeak.core.errors import Refused
from chartspeak.core.instrument import Instrument
from chartspeak.core.money import Money, whole_currency
from chartspeak.language.outcomes import Latest, Situation, ask, decline, refuse
from chartspeak.language.words.numbers import CENTS, THIRTY_SECONDS, Number
from chartspeak.language.words.symbols import Mention
from chartspeak.market.instruments import instrument_of
from chartspeak.market.symbols import Directory
from chartspeak.sessions.conversation import Call, Choice, ToolCall
from chartspeak.workspace.alerts import Alert
from chartspeak.workspace.commands import Command
from chartspeak.workspace.drawings import Drawing
from chartspeak.workspace.indicators import Indicator
from chartspeak.workspace.state import ChartState

Item = Indicator | Drawing | Alert | str
"""What "it" may be. A string is a compared symbol."""

_DOLLARS = ("USD", "CAD", "AUD", "NZD", "SGD", "HKD", "TWD")
_US_DOLLARS = re.compile(r"(?i)(?<![a-z/])(usd(?![a-z/])|us ?\$|(us|american) dollars)")
_KINDS = {"etf": "ETF", "future": "futures"}
_MOVING_THE_CLOCK = frozenset({"set_replay", "step_replay"})
_NOT_SIMULATED = _MOVING_THE_CLOCK | frozenset(
    {"undo", "redo", "step_watchlist", "draw_trendline", "add_fibonacci_levels", "plan_trade", "find_levels"}
    | {"find_trendlines", "connect_swings", "fib_last_swing", "fib_between", "mark_extremes", "draw_shape"}
)
"""Tools that draw or travel in ways that depend on bars or history, which the grammar does not have."""


class Draft:
    def __init__(
        self, text: str, situation: Situation, directory: Directory, parameters: Mapping[str, frozenset[str]]
    ) -> None:
        self.situation, self.parameters = situation, parameters
        self.calls: list[Call] = []
        self.wants_latest: str | None = None
        self.text, self._directory, self._chart = text, directory, situation.chart
        self._pending: list[Callable[[], Command]] = []

    def call(self, name: str, /, **arguments: object) -> None:
        call = Call(
            name=name, arguments={key: value for key, value in arguments.items() if value is not None}
        )
        if self.calls[-1:] != [call] or name in ("undo", "redo", "step_replay"):
            self.calls.append(call)

    def simulate(self, command: Callable[..., Command], *fields: object) -> None:
        """Keep `chart` in step with a call. Few sentences look again, so the work waits until one does."""
        self._pending.append(partial(command, *fields))

    def touch(self, item_id: str) -> None:
        """What has just been changed is "it" for the rest of the sentence."""
        self._chart = replace(
            self.chart, workspace=self.chart.workspace.with_bookkeeping(last_touched=item_id)
        )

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
    def earlier(self) -> list[ToolCall]:
        """What the previous turn did."""
        previous = self.situation.previous
        return [call for call in previous.tool_calls if call.ok] if previous else []

    def just_did(self, *names: str) -> list[Call]:
        """This sentence's calls of these tools, or if it has made no call at all, the last turn's."""
        return [call for call in self.calls or self.earlier if call.name in names]

    @property
    def touched(self) -> Item | None:
        """What was last added or changed, by word or by hand, if it is still there."""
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
            Choice(label=self._titled(symbol), sentence=f"{self.text[:start]}${symbol}{self.text[end:]}")
            for symbol in mention.symbols
        ]
        raise ask(f"Do you mean {' or '.join(choice.label for choice in choices)}?", *choices)

    def again_with_line(self) -> str:
        """The sentence, with {} where it names a line."""
        return re.sub(
            r"(?i)\b((the|my|this|that) )?"
            r"(support|resistance|trend ?line|line|level|zone|ray|channel)( line| level)?\b",
            "{}",
            self.text,
            count=1,
        )

    def latest(self, symbol: str | None = None) -> Latest:
        """A guess at first. The sentence is then read again, with the prices at hand."""
        if any(call.name in _MOVING_THE_CLOCK for call in self.calls):
            raise decline("That depends on the prices that the replay moves to. Say it as a second sentence.")
        symbol = symbol or self.chart.symbol
        if symbol not in self.situation.latest:
            self.wants_latest = self.wants_latest or symbol
        return self.situation.latest.get(symbol) or Latest(0, None, 2, self.situation.today, "UTC")

    def price(self, number: Number, symbol: str | None = None, near: float | None = None) -> float:
        """A spoken price, as it best fits the market, and in the unit that the symbol is priced in."""
        symbol = symbol or self.chart.symbol
        if scale := self._scale(number, symbol):
            readings = [round(reading * scale, 10) for reading in (number.value, *number.others)]
            number = number._replace(value=readings[0], others=tuple(readings[1:]))
        known = number.others and (near or self.latest(symbol).price)
        return number.nearest(known) if known else number.value

    def instrument(self, symbol: str | None = None) -> Instrument:
        """With what the trader has said of it. With no prices, as far as its spelling tells."""
        symbol = symbol or self.chart.symbol
        latest = self.latest(symbol)
        known = latest.instrument or instrument_of(symbol, "yahoo", None, latest.currency)
        return self.chart.workspace.terms_of(symbol).applied_to(known)

    def currency(self, number: Number, *local: str | None) -> str | None:
        """The one named. Plain dollars are those of the first `local` currency that is a dollar."""
        if number.unit not in ("USD", CENTS):
            return number.unit
        if _US_DOLLARS.search(self.text):
            return "USD"
        return next((each for each in local if each in _DOLLARS), "USD")

    def _scale(self, number: Number, symbol: str) -> float | None:
        """What turns a price in the money that was named into one as the chart has it."""
        if number.unit in (None, THIRTY_SECONDS):
            return None
        plain = "." not in symbol and "=F" not in symbol and symbol not in self.situation.own_symbols
        if plain and number.unit in (CENTS, "USD"):
            return None
        own = self.instrument(symbol).currency
        if symbol not in self.situation.latest:
            return None
        if number.unit == CENTS:
            return 100 if own and own != whole_currency(own) else None
        said = self.currency(number, own) or ""
        if own is None and whole_currency(said) == "GBP":
            raise refuse(
                f'Is {symbol} priced in pounds or in pence? Say, for example, "{symbol} is priced in pence".'
            )
        if own and whole_currency(said) != whole_currency(own):
            raise refuse(f"{symbol} is not priced in {said}. Give the price as the chart has it.")
        return float(Money.of(1, said).amount / Money.of(1, own or said).amount)

    def _titled(self, symbol: str) -> str:
        listing = self._directory.get(symbol)
        return f"{listing.name} ({symbol}, {_KINDS.get(listing.kind, listing.kind)})" if listing else symbol
