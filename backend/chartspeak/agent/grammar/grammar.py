"""Understands a whole sentence, or none of it."""

import math
from collections.abc import Iterable
from dataclasses import replace

from chartspeak.agent.grammar.answers import chosen
from chartspeak.agent.grammar.examples import nearest_examples
from chartspeak.agent.grammar.matching.packs import phrases_of
from chartspeak.agent.grammar.matching.phrasebook import Phrasebook
from chartspeak.agent.grammar.matching.reading import Reader, Reading
from chartspeak.agent.grammar.matching.slots import Slots
from chartspeak.agent.grammar.outcomes import Declined, Halt, Plan, Response, Situation, decline
from chartspeak.agent.grammar.planning.draft import Draft
from chartspeak.agent.grammar.planning.planner import Planner
from chartspeak.agent.grammar.planning.replies import COURTESIES, reply
from chartspeak.agent.grammar.sense.amend import join_details
from chartspeak.agent.grammar.sense.clauses import cut
from chartspeak.agent.grammar.sense.corrections import apply_corrections
from chartspeak.agent.grammar.sense.remarks import absorb_remarks
from chartspeak.agent.grammar.sense.requests import requests_in
from chartspeak.agent.grammar.terms import (
    Command,
    Mark,
    Noise,
    Remark,
    Reply,
    Step,
    Study,
    Symbol,
    Term,
    Thing,
    Verb,
    Veto,
)
from chartspeak.agent.grammar.words.lists import word_list
from chartspeak.agent.grammar.words.numbers import NUMBER_WORDS, begins_number
from chartspeak.agent.grammar.words.restarts import without_restarts
from chartspeak.agent.grammar.words.sentence import PAUSE, Sentence
from chartspeak.agent.grammar.words.symbols import SymbolReader
from chartspeak.agent.grammar.words.typos import Speller
from chartspeak.market.symbols import Directory
from chartspeak.tools.definition import AnyTool

MAX_WORDS = 100
MAX_NUMBERS = 24

_ASKING_ON = frozenset({"now", "and", "please", "too", "also", "next", "instead", "chart", "about", "meant"})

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
        if len(said.words) > MAX_WORDS:
            return Declined(reason=f"Without a model I read sentences of up to {MAX_WORDS} words.")
        if (
            len(said.words) > MAX_NUMBERS
            and sum(begins_number(said.words, at) for at in range(len(said.words))) > MAX_NUMBERS
        ):
            return Declined(reason=f"Without a model I read up to {MAX_NUMBERS} numbers in a sentence.")
        if previous and previous.choices and (choice := chosen(said, previous.choices)):
            said = Sentence(choice.sentence)
        outcome = self._attempt(said, situation)
        if not isinstance(outcome, Plan) and previous and _asked_for_a_price(previous.text):
            whole = Sentence(f"{previous.query.rstrip('.?!')} {sentence}")
            if len(whole.words) <= MAX_WORDS and isinstance(
                answered := self._attempt(whole, situation), Plan
            ):
                return answered
        return (
            replace(outcome, suggestions=nearest_examples(sentence))
            if isinstance(outcome, Declined)
            else outcome
        )

    def _attempt(self, sentence: Sentence, situation: Situation) -> Outcome:
        sentence = without_restarts(sentence)
        reading = self._read(sentence, situation)
        if _shortfall(sentence, reading) and (text := self._speller.mend(sentence)):
            mended = Sentence(text)
            second = self._read(mended, situation)
            if _shortfall(mended, second) < _shortfall(sentence, reading):
                sentence, reading = mended, second
        if reading.reached < len(sentence.words):
            return Declined(reason=self._unknown_symbol(sentence, reading))
        try:
            terms = absorb_remarks(_significant(reading.terms, sentence, situation), situation.chart)
            terms = join_details(terms)
            if (corrected := apply_corrections(terms, situation)) != terms:
                terms = join_details(corrected)
            requests = requests_in(cut(terms), situation.chart)
            return Planner(requests, Draft(sentence.text, situation, self._directory)).plan()
        except Halt as halt:
            return halt.outcome

    def _read(self, sentence: Sentence, situation: Situation) -> Reading:
        return Reader(sentence, self._phrasebook, Slots(sentence, situation, self._symbols)).read()

    def _unknown_symbol(self, sentence: Sentence, reading: Reading) -> str | None:
        """A reason to give, if the reading stopped at a strange word where a symbol would stand."""
        start = end = reading.reached
        while end < min(start + 4, len(sentence.words)) and sentence.words[end] not in self.words | {PAUSE}:
            end += 1
        things = [
            term for term in reading.terms if isinstance(term, Thing) and not isinstance(term, Symbol | Reply)
        ]
        verbs = {term.act for term in reading.terms if isinstance(term, Verb)}
        if things or not self._speller.is_strange(sentence.words[start]) or verbs & {"add", "remove", "draw"}:
            return None
        if not verbs and not (end == len(sentence.words) or sentence.written(start, end).isupper()):
            return None
        name = sentence.written(start, end)[:40]
        near = [f"{listing.name} ({listing.symbol})" for listing in self._directory.near(name, limit=3)]
        advice = (
            f"Did you mean {' or '.join(near)}?"
            if near
            else 'For one that I do not list, say "ticker" first.'
        )
        return f"I don't know a symbol called {name}. {advice}"


def _shortfall(sentence: Sentence, reading: Reading) -> float:
    """How far a reading is from giving every word a meaning. A remark may hide a mistyped name."""
    if reading.reached < len(sentence.words):
        return math.inf
    return sum(isinstance(term, Remark) for term in reading.terms)


def _significant(terms: list[Term], sentence: Sentence, situation: Situation) -> list[Term]:
    """The terms that bear on the chart. Halts if they are too slight to act on."""
    if Veto() in terms:
        raise decline()
    courtesies = [term for term in terms if isinstance(term, Reply) and term.topic in COURTESIES]
    terms = [term for term in terms if not isinstance(term, Noise) and term not in courtesies]
    if courtesies and all(isinstance(term, Mark) and term.role != "retraction" for term in terms):
        raise reply(courtesies[-1].topic)
    if Reply("order") in terms:
        raise reply("order")
    if not any(isinstance(term, Verb | Command | Step) for term in terms):
        things = [term for term in terms if isinstance(term, Thing)]
        words = set(sentence.words)
        exclaimed = words & word_list("exclamations") and not words & _ASKING_ON
        match things:
            case [Symbol(mention)] if not mention.sure:
                raise decline()
            case [Symbol() | Study()] if exclaimed:
                raise decline()
        previous = situation.previous
        if previous and previous.model not in ("grammar", "none") and previous.text.endswith("?"):
            raise decline()  # This answers a model's question, and only the model knows what it is for.
    return terms


def _asked_for_a_price(text: str) -> bool:
    return text.startswith(("At what price?", "To what price?", "From what price"))
