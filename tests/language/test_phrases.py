"""The rule files, and the phrases that a pack brings."""

import re
from datetime import date
from typing import Literal

import pytest

from chartspeak.language import Declined, Grammar, Situation
from chartspeak.language.parsing.readers import READERS
from chartspeak.language.parsing.rulebook import Rulebook
from chartspeak.language.parsing.templates import OneOf, Part, Setting, Slot
from chartspeak.market.symbols import directory
from chartspeak.tools.definition import tool
from chartspeak.tools.registry import BUILT_IN
from tests.language.situations import chart_of

BOOK = Rulebook()
SITUATION = Situation(chart_of(symbol="AAPL"), today=date(2026, 6, 15))
CLAUSES = {"change", "question", "going_on", "link", "reason", "remark", "place"}


def test_every_slot_is_read_by_rules_or_by_code_and_not_by_both():
    slots = {element.kind for element in BOOK.elements if isinstance(element, Slot)}
    assert READERS.isdisjoint(BOOK.roots)
    assert slots | CLAUSES == READERS | BOOK.roots.keys()


def test_every_part_is_defined_and_used():
    assert {element.name for element in BOOK.elements if isinstance(element, Part)} == BOOK.parts.keys()


def test_every_tool_that_a_rule_names_exists():
    settings = [element for element in BOOK.elements if isinstance(element, Setting)]
    named = {setting.value for setting in settings if setting.field == "tool"}
    assert named - {each.name for each in BUILT_IN} == {"reply", "step", "define", "trade", "replay"}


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
    return Grammar(directory(), [*BUILT_IN, time_left, jot_cost])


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


def always_filled(template):
    filled = set()
    for element in template:
        if isinstance(element, OneOf | Part):
            options = element.options if isinstance(element, OneOf) else BOOK.parts[element.name]
            filled |= set.intersection(*map(always_filled, options))
        elif isinstance(element, Slot | Setting):
            filled.add(element.field)
    return filled


def test_every_field_of_a_formula_is_filled_however_it_is_said():
    for wording in BOOK.wordings:
        filled = always_filled(wording.template)
        filled |= {"part", "more", "less"} if "percent" in filled else set()
        for text in (
            each.value for each in wording.template if isinstance(each, Setting) and each.field == "text"
        ):
            assert set(re.findall(r"\{(\w+)\}", text)) <= filled, text
