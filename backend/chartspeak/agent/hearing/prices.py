"""Corrects the prices in a transcript by where the market is."""

import asyncio
import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from chartspeak.agent.hearing.numbers import HeardNumber, numbers_in, with_numbers_joined
from chartspeak.core.errors import Refused
from chartspeak.core.words import price_text
from chartspeak.language import Grammar, Response, Situation, Understood
from chartspeak.market.quote import Quote
from chartspeak.market.view import MarketView
from chartspeak.sessions.conversation import Choice

_NEAR = 2
"""A price is believed within this factor of the market: a span too narrow to hold both 25 and 250."""

_PRICE_ARGUMENTS = ("price", "start_price", "end_price", "high", "low", "entry", "stop", "target")
_CLEARLY_NEARER = 0.15
_QUOTE_WAIT_S = 3
_MAX_NUMBERS = 12
_MAX_GUESSES = 2


@dataclass(frozen=True)
class _HeardPrice:
    number: HeardNumber
    quote: Quote
    readings: list[str]
    """The likeliest first."""
    far: bool


async def correct_prices(
    sentence: str, grammar: Grammar, situation: Situation, market: MarketView
) -> str | Response:
    """The grammar says which numbers are prices, and of what. Periods, dates and amounts are left alone."""
    numbers = numbers_in(sentence)
    if not 0 < len(numbers) <= _MAX_NUMBERS:
        return sentence
    written = _prices_in(sentence, grammar, situation)
    joined = _prices_in(with_numbers_joined(sentence), grammar, situation)
    offered = _offered(situation)
    heard = []
    for number in numbers:
        symbol = written.get(number.parts[0]) or joined.get(float(number.joined))
        if symbol and float(number.joined) not in offered and (quote := await _quote(market, symbol)):
            heard.append(_read_price(number, quote, written, joined))
    doubts = [each for each in heard if each.far or len(each.readings) > 1]
    return _question(sentence, heard, doubts) if doubts else _rewrite(sentence, heard, 0)


def _prices_in(sentence: str, grammar: Grammar, situation: Situation) -> dict[float, str]:
    """Each price that the sentence would use, and the symbol that it is a price of."""
    meaning = grammar.understand(sentence, situation)
    shown = situation.chart.symbol
    prices: dict[float, str] = {}
    for call in meaning.calls if isinstance(meaning, Understood) else ():
        symbol = call.arguments.get("symbol") or shown
        if call.name == "load_chart":
            shown = symbol
        if not call.arguments.get("indicator"):  # An alert on RSI has a level, not a price.
            prices |= {
                call.arguments[name]: symbol
                for name in _PRICE_ARGUMENTS
                if isinstance(call.arguments.get(name), int | float)
            }
    return prices


def _offered(situation: Situation) -> set[float]:
    """The prices that we have just asked about. Saying one again is the answer."""
    choices = situation.previous.choices if situation.previous else ()
    return {part for choice in choices for number in numbers_in(choice.label) for part in number.parts}


async def _quote(market: MarketView, symbol: str) -> Quote | None:
    """None unless there is a price above zero, since nearness is a ratio."""
    try:
        async with asyncio.timeout(_QUOTE_WAIT_S):
            quote = await market.quote(symbol)
    except (Refused, TimeoutError):
        return None
    return quote if quote.price > 0 else None


def _read_price(
    number: HeardNumber, quote: Quote, written: Collection[float], joined: Collection[float]
) -> _HeardPrice:
    """`written` and `joined` are the sentence's prices as it stands, and with split numbers joined."""

    def gap(price: float) -> float:
        return abs(math.log(price / quote.price)) if price > 0 else math.inf

    def is_near(price: float) -> bool:
        return gap(price) <= math.log(_NEAR)

    def near(prices: Iterable[float]) -> list[str]:
        return [_digits(price) for price in dict.fromkeys(prices) if is_near(price)]

    face = number.face_value(quote.decimals)
    if face is not None and is_near(face):
        return _HeardPrice(number, quote, [_digits(face)], far=False)
    readings = near(number.same_sounding(quote.decimals)) if float(number.joined) in joined else []
    prices = [part for part in number.parts if part in written]
    if prices and all(map(is_near, prices)) and not (readings and number.padded):
        if len(prices) < len(number.parts):  # A price, then a number of another kind: "at 250 15 minute".
            readings = [number.text]
        elif not readings or max(map(gap, prices)) < gap(float(readings[0])) + _CLEARLY_NEARER:
            readings.append(number.text)  # It may be as it is written: "240, 250", or 240.125.
    if readings:
        return _HeardPrice(number, quote, readings, far=False)
    as_heard = number.text if prices else number.joined
    return _HeardPrice(number, quote, [*near(number.similar())[:_MAX_GUESSES], as_heard], far=True)


def _digits(price: float) -> str:
    return price_text(price).removesuffix(".00")


def _reading(heard: _HeardPrice, index: int) -> str:
    return heard.readings[min(index, len(heard.readings) - 1)]


def _rewrite(sentence: str, heard: list[_HeardPrice], index: int) -> str:
    for each in heard:
        sentence = each.number.replaced(sentence, _reading(each, index))
    return sentence


def _question(sentence: str, heard: list[_HeardPrice], doubts: list[_HeardPrice]) -> Response:
    doubts = doubts[::-1]
    choices = [
        Choice(
            label=" and ".join(_reading(each, n) for each in doubts), sentence=_rewrite(sentence, heard, n)
        )
        for n in range(max(len(each.readings) for each in doubts))
    ]
    quote = doubts[0].quote
    numbers = " and ".join(each.number.text for each in doubts)
    simulated = " (simulated)" if quote.source == "demo" else ""
    market = f"{quote.symbol} is at {quote.price:.{quote.decimals}f}{simulated}"
    question = f"Did you mean {' or '.join(choice.label for choice in choices)}?"
    return Response(f"I heard {numbers}, and {market}. {question}", tuple(choices))
