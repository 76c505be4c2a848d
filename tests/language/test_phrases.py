"""The phrase files, and the phrases that a pack brings."""

from dataclasses import fields
from datetime import date
from functools import cache
from typing import Literal

import pytest

from chartspeak.language import Declined, Grammar, Situation
from chartspeak.language.parsing.readers import READERS
from chartspeak.language.parsing.templates import Choice, Part, Setting, Slot, elements
from chartspeak.market.feeds.yahoo.client import KINDS
from chartspeak.market.symbols import directory
from chartspeak.tools.definition import tool
from chartspeak.tools.registry import BUILT_IN
from tests.language.situations import chart_of

BOOK = Phrasebook()
SITUATION = Situation(chart_of(symbol="AAPL"), today=date(2026, 6, 15))
FILLS_NOTHING = {
    "cost",
    "anything",
    "quantity",
    "gerund",
    "ended",
    "begun",
    "more",
    "upper",
    "indefinite",
    "numeric",
    "passive",
    "unspanned",
    "acting",
}
FILLS_NOTHING |= {"subject", "remark", "reason", "reported", "purpose", "aside", "story", "courteous"}


@cache
def filled_by(template):
    found = set()
    for element in elements(Choice((template,))):
        if isinstance(element, Part):
            assert BOOK.parts.get(element.name), f"<{element.name}> is not defined"
            found = found.union(*map(filled_by, BOOK.parts[element.name]))
        elif isinstance(element, Slot | Setting):
            found.add(element.field)
    return found


def test_every_slot_has_a_reader():
    assert {element.reader for element in BOOK.elements if isinstance(element, Slot)} <= READERS


def test_every_phrase_fills_only_fields_that_exist():
    parameters = {each.name: set(each.parameters.get("properties", ())) for each in BUILT_IN}
    parameters["explain_level"] = {"bare", "kind", "price"}
    for phrase in BOOK.phrases:
        if phrase.kind not in ("noise", "veto", "remark"):
            known = (
                parameters[phrase.tool]
                if phrase.tool
                else {field.name for field in fields(KINDS[phrase.kind])}
            )
            assert filled_by(phrase.template) - FILLS_NOTHING <= known, phrase


@tool(phrases=("[how many] {unit} (until|till) {day}", "countdown to {day} {unit=weeks}"))
def time_left(day: date, unit: Literal["days", "weeks"] = "days") -> int:
    """Count the time left until a date."""


@tool(
    phrases=(
        "what's my cost for {shares} of {symbol} at {price}",
        "note down {text} {shares=0} {symbol=} {price=0}",
    )
)
def jot_cost(shares: int, symbol: str, price: float, text: str | None = None) -> str:
    """Work out a cost, or keep a note."""


@pytest.fixture(scope="module")
def with_pack():
    return Grammar(directory(), [time_left, jot_cost])


@pytest.mark.parametrize(
    ("sentence", "arguments"),
    [
        ("Um, how many days until March 20th, please?", {"unit": "days", "day": "2027-03-20"}),
        ("countdown to 2026-09-18", {"unit": "weeks", "day": "2026-09-18"}),
        ("what is my cost for forty of Tesla at $250.50", {"shares": 40, "symbol": "TSLA", "price": 250.5}),
        (
            "note down Gap filled at the open",
            {"text": "Gap filled at the open", "shares": 0, "symbol": "", "price": 0},
        ),
    ],
)
def test_a_packs_slots_are_read_by_their_parameters_types(with_pack, sentence, arguments):
    assert [call.arguments for call in with_pack.understand(sentence, SITUATION).calls] == [arguments]


def test_a_packs_phrase_joins_others_and_leaves_no_word_over(with_pack):
    plan = with_pack.understand("add RSI and tell me how many weeks till Friday", SITUATION)
    assert [call.name for call in plan.calls] == ["add_chart_indicator", "time_left"]
    assert isinstance(with_pack.understand("days until the cows come home", SITUATION), Declined)


@pytest.mark.parametrize(
    ("phrase", "complaint"),
    [("wait for {dya}", "'dya'"), ("wait for it", "no slot for day"), ("wait (for {day}", "brackets")],
)
def test_a_phrase_that_could_never_work_is_refused_at_the_start(phrase, complaint, monkeypatch):
    monkeypatch.setattr(time_left, "phrases", (phrase,))
    with pytest.raises(ValueError, match=complaint):
        Grammar(directory(), [time_left])
