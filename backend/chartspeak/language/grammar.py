"""Understands a whole sentence, or none of it."""

import math
import re
from collections.abc import Iterable
from dataclasses import replace

from chartspeak.core.errors import Refused
from chartspeak.formulas.parse import parse
from chartspeak.formulas.tree import Apply, Name, walk
from chartspeak.language.answers import chosen
from chartspeak.language.examples import nearest_examples
from chartspeak.language.matching.packs import phrases_of
from chartspeak.language.matching.phrasebook import Phrasebook
from chartspeak.language.matching.reading import Reader, Reading
from chartspeak.language.matching.slots import Slots
from chartspeak.language.matching.statements import quotes_someone
from chartspeak.language.outcomes import Declined, Halt, Plan, Response, Situation
from chartspeak.language.planning.draft import Draft
from chartspeak.language.planning.planner import Planner
from chartspeak.language.sense.amend import join_details
from chartspeak.language.sense.clauses import cut
from chartspeak.language.sense.corrections import apply_corrections
from chartspeak.language.sense.links import linked
from chartspeak.language.sense.remarks import absorb_remarks
from chartspeak.language.sense.requests import requests_in
from chartspeak.language.sense.significance import significant
from chartspeak.language.terms import (
    Remark,
    Reply,
    Symbol,
    Thing,
    Verb,
)
from chartspeak.language.words.numbers import NUMBER_WORDS, begins_number
from chartspeak.language.words.restarts import without_restarts
from chartspeak.language.words.sentence import Sentence
from chartspeak.language.words.symbols import SymbolReader
from chartspeak.language.words.typos import Speller
from chartspeak.market.symbols import Directory
from chartspeak.sessions.conversation import Call, Exchange
from chartspeak.tools.definition import AnyTool

MAX_WORDS = 100
MAX_NUMBERS = 24
_OPERATOR = re.compile(r".[<>=*/+\[]| - ")

Outcome = Plan | Response | Declined


class Grammar:
    words: frozenset[str]
    """Every word that some phrase uses."""

    def __init__(self, directory: Directory, tools: Iterable[AnyTool]) -> None:
        """Raises `ValueError` if a tool brings a phrase that could never make a valid call."""
        phrasebook = Phrasebook(phrase for tool in tools for phrase in phrases_of(tool))
        self.words = NUMBER_WORDS | {word for word in phrasebook.elements if isinstance(word, str)}
        self._phrasebook = phrasebook
        self._directory = directory
        self._symbols = SymbolReader(directory, self.words)
        self._speller = Speller(directory, self.words)

    def understand(self, sentence: str, situation: Situation) -> Outcome:
        said, previous = Sentence(sentence), situation.previous
        if previous and previous.choices and (choice := chosen(said, previous.choices)):
            said = Sentence(choice.sentence)
        typed = typed_formula(sentence, situation)
        if typed and _OPERATOR.search(sentence):
            return typed
        outcome = self._attempt(said, situation)
        if isinstance(outcome, Declined) and typed:
            return typed
        if not isinstance(outcome, Plan) and previous and _may_complete(said, previous):
            completed = self._attempt(Sentence(f"{previous.query.rstrip('.?!')} {sentence}"), situation)
            outcome = completed if isinstance(completed, Plan) else outcome
        if isinstance(outcome, Declined):
            return replace(outcome, suggestions=nearest_examples(sentence))
        return outcome

    def _attempt(self, sentence: Sentence, situation: Situation) -> Outcome:
        if _is_too_long(sentence.words):
            return Declined(
                reason=f"Without a model I read up to {MAX_WORDS} words and {MAX_NUMBERS} numbers."
            )
        if quotes_someone(sentence):
            return Declined()
        sentence = without_restarts(sentence)
        reading = self._read(sentence, situation)
        if _shortfall(sentence, reading) and (text := self._speller.mend(sentence)):
            mended = Sentence(text)
            second = self._read(mended, situation)
            if _shortfall(mended, second) < _shortfall(sentence, reading):
                sentence, reading = mended, second
        names_symbol = any(isinstance(term, Symbol) for term in reading.terms)
        if reading.reached < len(sentence.words):
            reason = self._unknown_symbol(sentence, reading)
            lone_word = len(sentence.words) == 1 and self._speller.is_strange(sentence.words[0])
            return Declined(reason=reason, names_symbol=names_symbol or lone_word or reason is not None)
        try:
            terms = absorb_remarks(significant(reading.terms, sentence, situation), situation.chart)
            terms = join_details(terms)
            if (corrected := apply_corrections(terms, situation)) != terms:
                terms = join_details(corrected)
            requests = linked(requests_in(cut(terms), situation.chart), situation.chart)
            return Planner(requests, Draft(sentence.text, situation, self._directory)).plan()
        except Halt as halt:
            return replace(halt.outcome, names_symbol=names_symbol)

    def _read(self, sentence: Sentence, situation: Situation) -> Reading:
        return Reader(sentence, self._phrasebook, Slots(sentence, situation, self._symbols)).read()

    def _unknown_symbol(self, sentence: Sentence, reading: Reading) -> str | None:
        """A reason to give, if the reading stopped at a strange word where a symbol would stand."""
        start = end = reading.reached
        while end < min(start + 4, len(sentence.words)) and sentence.words[end] not in self.words:
            end += 1
        things = [
            term for term in reading.terms if isinstance(term, Thing) and not isinstance(term, Symbol | Reply)
        ]
        verbs = {term.act for term in reading.terms if isinstance(term, Verb)}
        if things or not self._speller.is_strange(sentence.words[start]) or verbs & {"add", "remove", "draw"}:
            return None
        if not verbs and not sentence.written(start, end).isupper():
            return None
        name = sentence.written(start, end)[:40]
        near = [listing.title for listing in self._directory.near(name, limit=3)]
        advice = (
            f"Did you mean {' or '.join(near)}?"
            if near
            else 'For one that I do not list, say "ticker" first.'
        )
        return f"I don't know a symbol called {name}. {advice}"


def typed_formula(sentence: str, situation: Situation) -> Plan | None:
    """A formula on its own asks for its value."""
    if not re.search(r"[(<>=*/+\[_]", sentence):
        return None
    try:
        tree = parse(sentence.strip().rstrip("?"), situation.chart.workspace.own_formulas)
    except Refused:
        return None
    if not any(isinstance(node, Name | Apply) for node in walk(tree)):
        return None
    return Plan((Call(name="get_value", arguments={"formula": sentence.strip().rstrip("?")}),))


def _shortfall(sentence: Sentence, reading: Reading) -> float:
    """How far a reading is from giving every word a meaning. A remark may hide a mistyped name."""
    if reading.reached < len(sentence.words):
        return math.inf
    return sum(isinstance(term, Remark) for term in reading.terms)


def _is_too_long(words: list[str]) -> bool:
    if len(words) <= MAX_NUMBERS:
        return False
    return len(words) > MAX_WORDS or sum(begins_number(words, at) for at in range(len(words))) > MAX_NUMBERS


def _may_complete(said: Sentence, previous: Exchange) -> bool:
    """After "draw support" and "At what price?", a bare number finishes the earlier sentence."""
    asked_back = previous.model == "grammar" and not previous.tool_calls and not previous.error
    return asked_back and any(begins_number(said.words, at) for at in range(min(len(said.words), 3)))
