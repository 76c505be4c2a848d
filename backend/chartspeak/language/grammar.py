"""Understands a whole sentence, or none of it."""

import math
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from chartspeak.core.errors import Refused
from chartspeak.formulas.parse import parse
from chartspeak.formulas.tree import Apply, Name, walk
from chartspeak.language.answers import chosen
from chartspeak.language.clauses import changes_in
from chartspeak.language.declines import not_understood, with_offers
from chartspeak.language.dictation import Dictated, dictated
from chartspeak.language.examples import nearest_examples
from chartspeak.language.outcomes import Declined, Halt, Outcome, Response, Situation, Understood
from chartspeak.language.parsing.makers import Makers
from chartspeak.language.parsing.packs import phrases_of
from chartspeak.language.parsing.parser import Budget, OutOfTime, Parser
from chartspeak.language.parsing.readers import Readers
from chartspeak.language.parsing.rulebook import rulebook_with
from chartspeak.language.parsing.statements import quotes_someone
from chartspeak.language.planning.draft import Draft
from chartspeak.language.planning.follow_ups import last_asked
from chartspeak.language.planning.planner import planned
from chartspeak.language.values import Act, Amount, Change, Dates, It, Link, Piece, Remark, Request
from chartspeak.language.which_chart import ChartChooser, places_in
from chartspeak.language.words.numbers import NUMBER_WORDS, begins_number
from chartspeak.language.words.restarts import without_restarts
from chartspeak.language.words.sentence import Sentence
from chartspeak.language.words.symbols import Mention, SymbolReader
from chartspeak.language.words.typos import Speller
from chartspeak.market.symbols import Directory
from chartspeak.sessions.conversation import Call, Exchange
from chartspeak.tools.definition import AnyTool

MAX_WORDS = 100
MAX_NUMBERS = 24
_STEPS_FOR_ADVICE = 4_000
_OPERATOR = re.compile(r".[<>=*/+\[]| - ")
_READING = ("get_indicator_value", "get_stock_price", "plot_formula")
_MARKING = ("mark_support_resistance", "mark_price_level")

Reading = tuple[Piece, ...]


class Grammar:
    words: frozenset[str]
    """Every word that some rule uses."""

    def __init__(self, directory: Directory, tools: Iterable[AnyTool]) -> None:
        """Raises `ValueError` if a tool brings a phrase that could never make a valid call."""
        tools = list(tools)
        self._rulebook = rulebook_with(*(phrase for tool in tools for phrase in phrases_of(tool)))
        self._parameters = {tool.name: frozenset(tool.parameters.get("properties", ())) for tool in tools}
        self._pack_tools = {each.name for each in tools if not each.module.startswith("chartspeak.")}
        self.words = NUMBER_WORDS | {word for word in self._rulebook.elements if isinstance(word, str)}
        self._directory = directory
        self._symbols = SymbolReader(directory, self.words)
        self._speller = Speller(directory, self.words)

    def understand(self, text: str, situation: Situation) -> Outcome:
        if not (note := dictated(text)):
            return self._understand(text, situation)
        rivals = {*self._pack_tools, *(_MARKING if note.bare else ())}
        other = self._understand(text, situation) if rivals else None
        if isinstance(other, Understood) and all(call.name in rivals for call in other.calls):
            return other
        return self._with_note(note, situation)

    def _with_note(self, note: Dictated, situation: Situation) -> Outcome:
        first = self._understand(note.request, situation) if note.request else Understood(())
        if not isinstance(first, Understood):
            return first
        if not note.text:
            return Response('Say the note in one go, as in "note: chased it".')
        arguments: dict[str, object] = {"text": note.text, **({"id": note.id} if note.id else {})}
        if note.symbol:  # In "note on sizing: too big" there is none.
            verb = "select" if re.search(r"(?i)\b(left|right|chart \d)\b", note.symbol) else "show"
            match self._understand(f"{verb} {note.symbol}", replace(situation, previous=None)):
                case Understood((Call(name="select_chart") as select,)):
                    arguments["chart"] = select.arguments["number"]
                case Understood((Call(name="load_chart") as load,)):
                    arguments["symbol"] = load.arguments["symbol"]
                case _:
                    arguments["text"] = note.text_with_symbol
        return replace(first, calls=(*first.calls, Call(name=note.tool, arguments=arguments)))

    def _understand(self, text: str, situation: Situation) -> Outcome:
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
            if not isinstance(outcome, Understood) and previous and _may_complete(said, previous):
                completed = self._attempt(
                    Sentence(f"{previous.query.rstrip('.?!')} {text}"), situation, budget
                )
                outcome = completed if isinstance(completed, Understood) else outcome
        return outcome

    def with_advice(self, declined: Declined, text: str, situation: Situation) -> Declined:
        """Adds what could be said in its place.

        That takes several more readings, so is done only when it will be shown.
        """
        said, budget = Sentence(text), Budget(_STEPS_FOR_ADVICE)
        with suppress(OutOfTime):
            if not declined.choices and len(said.words) <= MAX_WORDS:
                declined = with_offers(
                    declined,
                    said,
                    self._parser(said, situation, budget),
                    lambda part: isinstance(self._attempt(Sentence(part), situation, budget), Understood),
                )
        return replace(declined, suggestions=nearest_examples(text))

    def _attempt(self, sentence: Sentence, situation: Situation, budget: Budget) -> Outcome:
        outcome = self._on_one_chart(sentence, situation, budget)
        may_name_chart = "place" not in self._rulebook.ruled_out(sentence.words)
        if not (may_name_chart or situation.chart.others):
            return outcome
        places = places_in(sentence, self._parser(sentence, situation, budget)) if may_name_chart else []
        chooser = ChartChooser(
            sentence,
            situation,
            lambda part, there: self._on_one_chart(part, there, Budget()),
            self._parameters,
        )
        return chooser.outcome(places, outcome)

    def _on_one_chart(self, sentence: Sentence, situation: Situation, budget: Budget) -> Outcome:
        if quotes_someone(sentence):
            return Declined()
        last = next((call.name for call in last_asked(situation)), None)
        sentence, parser, readings = self._read(without_restarts(sentence), situation, budget, bool(last))
        if not readings:
            return not_understood(sentence, parser, self._speller, self._directory)
        if last and last not in _READING and _seems_to_go_on(sentence, readings[0]):
            return Declined(reason="I cannot tell how that goes on from the last question. Ask it in full.")
        if situation.previous and situation.previous.error and _leans_on_the_last(sentence, readings[0]):
            return Declined(
                reason="I did not answer the last question, so cannot go on from it. Ask it in full."
            )
        outcome = self._outcome(readings, sentence, situation)
        # "And in 2021?" must not move the view, but "make it weekly" may, if it cannot go on from a question.
        plain = parser.readings(going_on=False) if last and isinstance(outcome, Declined) else []
        if (
            plain not in ([], readings)
            and {"same", "another"}.isdisjoint(sentence.words)
            and not _is_that_for_another(plain[0])
            and (last in ("create_alert", "plot_formula") or any(_acts(plain[0])))
        ):
            return self._outcome(plain, sentence, situation)
        return outcome

    def _read(
        self, sentence: Sentence, situation: Situation, budget: Budget, going_on: bool
    ) -> tuple[Sentence, Parser, list[Reading]]:
        """As it stands, or else with its slips mended, or else as one question with small words left out."""
        parser = self._parser(sentence, situation, budget)
        readings = parser.readings(going_on=going_on)
        if _words_passed_over(readings) and (text := self._speller.mend(sentence)):
            second = self._parser(mended := Sentence(text), situation, budget)
            others = second.readings(going_on=going_on)
            if _words_passed_over(others) < _words_passed_over(readings) or not readings:
                sentence, parser, readings = mended, second, others
        if _words_passed_over(readings):
            others = self._parser(sentence, situation, budget, lenient=True).readings(going_on=going_on)
            if _words_passed_over(others) < _words_passed_over(readings) and _acts(others[0]) in (
                ["ask"],
                ["show", "ask"],
                ["find", "ask"],
            ):
                readings = others
        return sentence, parser, readings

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

    def _outcome(self, readings: list[Reading], sentence: Sentence, situation: Situation) -> Outcome:
        outcomes: list[Outcome] = []
        for pieces in readings:
            draft = Draft(sentence.text, situation, self._directory, self._parameters)
            try:
                outcomes.append(planned(changes_in(pieces, sentence, situation), draft))
            except Halt as halt:
                outcome = halt.outcome
                if isinstance(outcome, Response) and outcome.refused and draft.calls:
                    outcome = replace(outcome, text=f"{outcome.text} Nothing was changed.")
                named = any(isinstance(getattr(piece, "entity", None), Mention) for piece in pieces)
                outcomes.append(replace(outcome, names_symbol=named))
        plans = [each for each in outcomes if isinstance(each, Understood)]
        if any(each.calls != plans[0].calls for each in plans):
            return Declined(reason="I can read that in two ways. Please put it differently.")
        passed_over = tuple(
            word for piece in readings[0] if isinstance(piece, Remark) for word in piece.words
        )
        return (
            replace(plans[0], passed_over=passed_over)
            if plans
            else min(outcomes, key=lambda each: isinstance(each, Declined))
        )


def typed_formula(sentence: str, situation: Situation) -> Understood | None:
    """A formula on its own asks for its value."""
    if not re.search(r"[(<>=*/+\[_]| - ", sentence):
        return None
    try:
        tree = parse(formula := sentence.strip().rstrip("?"), situation.chart.workspace.own_formulas)
    except Refused:
        return None
    return (
        Understood((Call(name="get_value", arguments={"formula": formula}),))
        if any(isinstance(node, Name | Apply) for node in walk(tree))
        else None
    )


def _acts(pieces: Reading) -> list[Act | None]:
    return [piece.act for piece in pieces if isinstance(piece, Change)]


def _leans_on_the_last(sentence: Sentence, pieces: Reading) -> bool:
    """ "What about Ford?", "and in Microsoft?", "I meant 2018"."""
    entities = [each.entity for each in pieces if isinstance(each, Change)]
    if Link("correction") in pieces:
        return all(isinstance(each, Amount | Dates) for each in entities)
    if Link("likewise") in pieces:
        return not {"about", "same"}.isdisjoint(sentence.words)
    return sentence.word(0) == "and" and "?" in sentence.text and not any(_acts(pieces))


def _is_that_for_another(pieces: Reading) -> bool:
    """After a question, "do that for Ether" is about the question, and not the chart."""
    return Link("for") in pieces and any(isinstance(getattr(each, "entity", None), It) for each in pieces)


def _seems_to_go_on(sentence: Sentence, pieces: Reading) -> bool:
    """ "And the year after?" must not be taken for a timeframe, nor "the same for Meta" for a comparison."""
    acts = set(_acts(pieces))
    return (
        "ask" not in acts
        and bool(acts)
        and (
            "same" in sentence.words
            or _is_that_for_another(pieces)
            or (
                acts == {None}
                and ("?" in sentence.text or "about" in sentence.words)
                and not all(
                    isinstance(each.entity, Mention | Request) for each in pieces if isinstance(each, Change)
                )
            )
        )
    )


def _words_passed_over(readings: list[Reading]) -> float:
    """How far a reading is from giving every word a meaning. A remark may hide a mistyped name."""
    return sum(isinstance(piece, Remark) for piece in readings[0]) if readings else math.inf


def _may_complete(said: Sentence, previous: Exchange) -> bool:
    """After "draw support" and "At what price?", a bare number finishes the earlier sentence."""
    asked_back = previous.model == "grammar" and not previous.tool_calls and not previous.error
    return asked_back and (
        previous.text.endswith(("time?", "date."))
        or any(begins_number(said.words, at) for at in range(min(len(said.words), 3)))
    )
