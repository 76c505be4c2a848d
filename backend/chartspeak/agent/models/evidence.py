"""Which figures in a model's reply came from a tool, the chart or the user, and which from nowhere."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from chartspeak.agent.models.briefing import MESSAGE_CHARACTERS, PAGE_ONLY_FIELD
from chartspeak.agent.models.figures import Figure, Sign, figures_in
from chartspeak.formulas.indicators import INDICATORS
from chartspeak.language.words.numbers import read_number
from chartspeak.sessions.conversation import Exchange, ToolCall

_SETTINGS = frozenset(name for row in INDICATORS.values() for name in row.settings)
_TIME_KEY = re.compile(r"(.*_)?(time|as_of|timestamp)|touches|start|end")
_EARLIEST_TIME = 1e8
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_FIBONACCI = re.compile(r"\bfib|retrace", re.IGNORECASE)
_FIBONACCI_RATIOS = (0.236, 0.382, 0.5, 0.618, 0.786, 1.0, 1.272, 1.618)
_FLOAT_ERROR = 1e-12
_MAX_VALUES_PER_RESULT = 4_000
"""No more fit in the part of a result that the model is shown."""


class _Value(NamedTuple):
    size: float
    tolerance: float = 0.0
    direction: Sign = 0
    counts: bool = False
    """A list's length, a setting or a year. It vouches for "3 touches" and "RSI 14", never for $3 or 14%."""
    percent: bool = False
    """Known to be in percent already. Otherwise 0.021 may be meant as 2.1%."""


@dataclass
class _Evidence:
    values: list[_Value] = field(default_factory=list)
    guesses: list[_Value] = field(default_factory=list)
    """What the model passed to tools without having been told it. A tool's echo proves nothing."""

    def take(self, *sources: object) -> None:
        for source in sources:
            self.values += _values_in(source)

    def take_words(self, said: str) -> None:
        """People, and speech recognition, also spell numbers out: "support at one eighty two fifty"."""
        self.take(said)
        words, at = re.findall(r"[a-z]+|[^a-z\s-]+", said[:MESSAGE_CHARACTERS].lower()), 0
        while at < len(words):
            number = read_number(words, at) if words[at].isalpha() else None
            if number:
                self.take(number.value, *number.others)
            at = number.end if number else at + 1

    def take_call(self, call: ToolCall) -> None:
        self.guesses += [
            value for value in _values_in(call.arguments) if not value.counts and not self._knows(value)
        ]
        self.values += [
            value
            for value in islice(_values_in(call.result if call.ok else call.error), _MAX_VALUES_PER_RESULT)
            if value.counts or not any(_near(value, guess.size) for guess in self.guesses)
        ]

    def supports(self, figure: Figure) -> bool:
        return any(_supports(value, figure) for value in self.values)

    def _knows(self, given: _Value) -> bool:
        return any(not value.counts and _near(given, value.size) for value in self.values)


def unverified(
    reply: str,
    *,
    user_words: Sequence[str],
    chart: object,
    history: Sequence[Exchange],
    calls: Sequence[ToolCall],
) -> tuple[str, ...]:
    """Each figure that nothing vouches for, once, as the reply spells it.

    `chart` is what the model was told of the chart before it acted. Its earlier replies count for nothing.
    """
    unproven = list(figures_in(reply))
    evidence = _Evidence()
    if unproven:
        evidence.take(chart)
        for said in user_words:
            evidence.take_words(said)
        evidence.values += [_Value(count, counts=True) for count in range(len(calls) + 1)]
        if _FIBONACCI.search(reply):
            evidence.values += [_Value(ratio) for ratio in _FIBONACCI_RATIOS]
        unproven = [figure for figure in unproven if not evidence.supports(figure)]
    if unproven:
        for exchange in history:
            _take_exchange(evidence, exchange)
        for call in calls:
            evidence.take_call(call)
    return tuple(dict.fromkeys(figure.spelled for figure in unproven if not evidence.supports(figure)))


def _take_exchange(evidence: _Evidence, exchange: Exchange) -> None:
    evidence.take_words(exchange.query)
    if exchange.model == "grammar":  # Code wrote these, from the user's words.
        evidence.take(exchange.text, *(call.arguments for call in exchange.tool_calls))
    for call in exchange.tool_calls:
        evidence.take_call(call)


def _supports(value: _Value, figure: Figure) -> bool:
    if value.counts:
        return figure.bare and figure.size == value.size
    # Only a change has a direction to get wrong: "-$200" is a fair way to write a risk of 200.
    if figure.percent and figure.direction * value.direction < 0:
        return False
    if figure.percent and not value.percent and value.size < 2 and _near(figure, value.size * 100):
        return True
    return _near(figure, value.size)


def _near(written: Figure | _Value, size: float) -> bool:
    return abs(written.size - size) <= written.tolerance + _FLOAT_ERROR * size


def _values_in(source: object, key: str = "") -> Iterator[_Value]:
    match source:
        case bool() | None:
            pass
        case int() | float():
            yield from _number(source, key)
        case str():
            yield from _written(source, counts=key in _SETTINGS)
        case dict():
            for name, value in source.items():
                if name != PAGE_ONLY_FIELD:
                    yield from _values_in(value, name)
        case list() | tuple():
            yield _Value(len(source), counts=True)
            for item in source:
                yield from _values_in(item, key)


def _number(number: float, key: str) -> Iterable[_Value]:
    size = abs(number)
    if not size < 1e300 or (size >= _EARLIEST_TIME and _TIME_KEY.fullmatch(key)):
        return ()
    direction: Sign = -1 if number < 0 else 1 if "change" in key and number else 0
    # A model that passes 187.46 is rounding 187.456, and one that passes 187 is too.
    decimals = len(f"{size:.12f}".rstrip("0").partition(".")[2])
    return (_Value(size, 0.5 * 10.0**-decimals, direction, key in _SETTINGS, "percent" in key),)


def _written(text: str, counts: bool) -> Iterator[_Value]:
    for figure in figures_in(text):
        if math.isfinite(figure.size):
            yield _Value(figure.size, figure.tolerance, figure.direction, counts, figure.percent)
    for year in _YEAR.findall(text):
        yield _Value(int(year), counts=True)
