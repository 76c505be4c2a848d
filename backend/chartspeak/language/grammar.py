"""Understands a whole sentence, or none of it."""

import math
import re
import textwrap
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from chartspeak.core.errors import Refused
from chartspeak.formulas.parse import parse
from chartspeak.formulas.tree import Apply, Name, walk
from chartspeak.language.answers import chosen
from chartspeak.language.clauses import changes_in
from chartspeak.language.examples import nearest_examples
from chartspeak.language.outcomes import Declined, Halt, Plan, Response, Situation
from chartspeak.language.parsing.makers import Makers
from chartspeak.language.parsing.packs import phrases_of
from chartspeak.language.parsing.parser import Budget, OutOfTime, Parser
from chartspeak.language.parsing.readers import Readers
from chartspeak.language.parsing.rulebook import Rulebook
from chartspeak.language.parsing.statements import quotes_someone
from chartspeak.language.planning.draft import Draft
from chartspeak.language.planning.follow_ups import last_asked
from chartspeak.language.planning.planner import planned
from chartspeak.language.values import Change, Piece, Remark
from chartspeak.language.words.numbers import NUMBER_WORDS, begins_number
from chartspeak.language.words.restarts import without_restarts
from chartspeak.language.words.sentence import PAUSE, Sentence
from chartspeak.language.words.symbols import Mention, SymbolReader
from chartspeak.language.words.typos import Speller
from chartspeak.market.symbols import Directory
from chartspeak.sessions.conversation import Call, Choice, Exchange
from chartspeak.tools.definition import AnyTool

MAX_WORDS = 100
MAX_NUMBERS = 24
_OPERATOR = re.compile(r".[<>=*/+\[]| - ")
_USES = {
    "Is it so now?": "is {}?",
    "Scan for it": "scan for {}",
    "Alert me": "alert me when {}",
    "When was it so?": "when was {}?",
}
"""What a condition said by itself may be wanted for."""
_READING = ("get_indicator_value", "get_stock_price", "plot_formula")
_MOST_OFFERS_TRIED = 3

Outcome = Plan | Response | Declined


class Grammar:
    words: frozenset[str]
    """Every word that some rule uses."""

    def __init__(self, directory: Directory, tools: Iterable[AnyTool]) -> None:
        """Raises `ValueError` if a tool brings a phrase that could never make a valid call."""
        tools = list(tools)
        self._rulebook = Rulebook(phrase for tool in tools for phrase in phrases_of(tool))
        self._parameters = {tool.name: frozenset(tool.parameters.get("properties", ())) for tool in tools}
        self.words = NUMBER_WORDS | {word for word in self._rulebook.elements if isinstance(word, str)}
        self._directory = directory
        self._symbols = SymbolReader(directory, self.words)
        self._speller = Speller(directory, self.words)

    def understand(self, text: str, situation: Situation) -> Outcome:
        said, previous, budget = Sentence(text), situation.previous, Budget()
        if previous and previous.choices and (choice := chosen(said, previous.choices)):
            said = Sentence(choice.sentence)
        typed = typed_formula(text, situation)
        if typed and _OPERATOR.search(text):
            return typed
        if len(said.words) > MAX_WORDS or (
            len(said.words) > MAX_NUMBERS
            and sum(begins_number(said.words, at) for at in range(len(said.words))) > MAX_NUMBERS
        ):
            return Declined(
                reason=f"Without a model I read up to {MAX_WORDS} words and {MAX_NUMBERS} numbers."
            )
        outcome: Outcome = Declined(reason="That is too involved for me to read without a model.")
        with suppress(OutOfTime):
            outcome = self._attempt(said, situation, budget)
            if isinstance(outcome, Declined) and typed:
                return typed
            if not isinstance(outcome, Plan) and previous and _may_complete(said, previous):
                completed = self._attempt(
                    Sentence(f"{previous.query.rstrip('.?!')} {text}"), situation, budget
                )
                outcome = completed if isinstance(completed, Plan) else outcome
            if isinstance(outcome, Declined) and not outcome.choices:
                outcome = self._with_offers(outcome, said, situation, budget)
        return (
            replace(outcome, suggestions=nearest_examples(text)) if isinstance(outcome, Declined) else outcome
        )

    def _attempt(self, sentence: Sentence, situation: Situation, budget: Budget) -> Outcome:
        if quotes_someone(sentence):
            return Declined()
        sentence, asked = without_restarts(sentence), last_asked(situation)
        parser = self._parser(sentence, situation, budget)
        readings = parser.readings(going_on=bool(asked))
        if _shortfall(readings) and (text := self._speller.mend(sentence)):
            second = self._parser(mended := Sentence(text), situation, budget)
            if (
                _shortfall(others := second.readings(going_on=bool(asked))) < _shortfall(readings)
                or not readings
            ):
                sentence, parser, readings = mended, second, others
        if _shortfall(readings):
            others = self._parser(sentence, situation, budget, lenient=True).readings(going_on=bool(asked))
            if _shortfall(others) < _shortfall(readings) and [
                piece.act for piece in next(iter(others), ()) if isinstance(piece, Change) and piece.thing
            ] == ["ask"]:
                readings = others
        if not readings:
            return self._not_understood(sentence, parser)
        if asked and asked[-1].name not in _READING and _seems_to_go_on(sentence, readings[0]):
            return Declined(
                reason="I cannot tell how that goes on from the last question. Please ask it in full."
            )
        outcome = self._outcome(readings, sentence, situation)
        if (
            isinstance(outcome, Declined)
            and asked
            and (plain := parser.readings(going_on=False)) not in ([], readings)
        ):
            # "And in 2021?" must not move the view, but "make it weekly" may when it cannot go on from the
            # question.
            if asked[-1].name in ("create_alert", "plot_formula") or any(
                isinstance(piece, Change) and piece.act for piece in plain[0]
            ):
                return self._outcome(plain, sentence, situation)
        return outcome

    def _parser(
        self, sentence: Sentence, situation: Situation, budget: Budget, *, lenient: bool = False
    ) -> Parser:
        return Parser(
            sentence,
            self._rulebook,
            Readers(sentence, situation, self._symbols),
            Makers(self._parameters, situation.chart),
            budget,
            lenient=lenient,
        )

    def _outcome(
        self, readings: list[tuple[Piece, ...]], sentence: Sentence, situation: Situation
    ) -> Outcome:
        outcomes: list[Outcome] = []
        for pieces in readings:
            try:
                outcomes.append(
                    planned(
                        changes_in(pieces, sentence, situation),
                        Draft(sentence.text, situation, self._directory, self._parameters),
                    )
                )
            except Halt as halt:
                outcomes.append(
                    replace(
                        halt.outcome,
                        names_symbol=any(
                            isinstance(getattr(piece, "thing", None), Mention) for piece in pieces
                        ),
                    )
                )
        plans = [each for each in outcomes if isinstance(each, Plan)]
        if any(each.calls != plans[0].calls for each in plans):
            return Declined(reason="I can read that in two ways. Please put it differently.")
        return plans[0] if plans else min(outcomes, key=lambda each: isinstance(each, Declined))

    def _not_understood(self, sentence: Sentence, parser: Parser) -> Declined:
        words = sentence.words
        start = end = min(parser.furthest, len(words) - 1)
        while end < len(words) and words[end] not in self.words:
            end += 1
        if not words:
            return Declined()
        name, names_symbol = (
            sentence.written(start, max(end, start + 1))[:40],
            any(parser.read("stock", at) for at in range(parser.furthest) if words[at] != PAUSE),
        )
        asks_for_one = any(
            found.end == start and found.value.act == "show"
            for at in range(start)
            for found in parser.read("verb", at)
        )
        if (
            0 < end - start < 5
            and self._speller.is_strange(words[start])
            and (asks_for_one or (not start and name.isupper()))
        ):
            near = [listing.title for listing in self._directory.near(name, limit=3)]
            advice = (
                f"Did you mean {' or '.join(near)}?"
                if near
                else 'For one that I do not list, say "ticker" first.'
            )
            text, (left, _), right = sentence.text, sentence.spans[start], sentence.spans[end - 1][1]
            choices = tuple(
                Choice(label=each.title, sentence=f"{text[:left]}${each.symbol}{text[right:]}")
                for each in self._directory.near(name, limit=3)
            )
            return Declined(
                choices=choices, reason=f"I don't know a symbol called {name}. {advice}", names_symbol=True
            )
        rest = textwrap.shorten(sentence.written(start, len(words)).strip(" ,.?!"), 80, placeholder="...")
        lone_word = len(words) == 1 and self._speller.is_strange(words[0])
        return Declined(
            reason=f"I did not understand “{rest}”." if rest else None, names_symbol=names_symbol or lone_word
        )

    def _with_offers(
        self, outcome: Declined, sentence: Sentence, situation: Situation, budget: Budget
    ) -> Declined:
        """What a condition on its own could be used for, or else the opening words that do make a request."""
        parser, words = self._parser(sentence, situation, budget), sentence.words
        last = len(words) - (words[-1:] == [PAUSE])
        if last and any(found.end == last for found in parser.read("condition", 0)):
            uses = (
                Choice(label=label, sentence=use.format(sentence.written(0, last)))
                for label, use in _USES.items()
            )
            return replace(
                outcome,
                choices=tuple(uses),
                reason="That is a condition, but I cannot tell what you want of it.",
            )
        ends = {found.end for start in range(min(len(words), 6)) for found in parser.read("question", start)}
        ends |= {at for at, word in enumerate(words) if word in (PAUSE, "and", "then", "but")}
        for end in sorted(
            (
                end
                for end in ends
                if 0 < end < last
                and not sentence.text[sentence.spans[end - 1][1]].isalnum()
                and sentence.text[sentence.spans[end - 1][1]] != "&"
            ),
            reverse=True,
        )[:_MOST_OFFERS_TRIED]:
            part = sentence.written(0, end).rstrip(" ,")
            if isinstance(self._attempt(Sentence(part), situation, budget), Plan):
                rest = sentence.written(end, last).strip(" ,")[:80]
                return replace(
                    outcome,
                    choices=(Choice(label=f"Just “{part}”", sentence=part),),
                    reason=outcome.reason or f"I did not understand “{rest}”.",
                )
        return outcome


def typed_formula(sentence: str, situation: Situation) -> Plan | None:
    """A formula on its own asks for its value."""
    if not re.search(r"[(<>=*/+\[_]", sentence):
        return None
    try:
        tree = parse(formula := sentence.strip().rstrip("?"), situation.chart.workspace.own_formulas)
    except Refused:
        return None
    return (
        Plan((Call(name="get_value", arguments={"formula": formula}),))
        if any(isinstance(node, Name | Apply) for node in walk(tree))
        else None
    )


def _seems_to_go_on(sentence: Sentence, pieces: tuple[Piece, ...]) -> bool:
    """ "And the year after?" must not be taken for a timeframe, nor "the same for Meta" for a comparison."""
    acts = {piece.act for piece in pieces if isinstance(piece, Change)}
    return (
        "ask" not in acts
        and bool(acts)
        and (
            "same" in sentence.words
            or (acts == {None} and "?" in sentence.text and "about" not in sentence.words)
        )
    )


def _shortfall(readings: list[tuple[Piece, ...]]) -> float:
    """How far a reading is from giving every word a meaning. A remark may hide a mistyped name."""
    return sum(isinstance(piece, Remark) for piece in readings[0]) if readings else math.inf


def _may_complete(said: Sentence, previous: Exchange) -> bool:
    """After "draw support" and "At what price?", a bare number finishes the earlier sentence."""
    asked_back = previous.model == "grammar" and not previous.tool_calls and not previous.error
    return asked_back and (
        previous.text.endswith(("time?", "date."))
        or any(begins_number(said.words, at) for at in range(min(len(said.words), 3)))
    )
