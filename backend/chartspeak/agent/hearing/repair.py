"""Mending a transcript by sound, with the grammar as the judge of what makes sense."""

from dataclasses import dataclass

from chartspeak.agent.grammar import Declined, Grammar, Plan, Response, Situation
from chartspeak.agent.hearing.figures import with_figures_joined
from chartspeak.agent.hearing.guesses import Guess, guesses, words_in
from chartspeak.agent.hearing.vocabulary import vocabulary_of
from chartspeak.market.symbols import Directory
from chartspeak.market.symbols.listings import WELL_KNOWN
from chartspeak.sessions.conversation import Choice

_LONGEST_COMMAND = 24
"""In words. Anything longer is left for a model."""
_MAX_CHOICES = 3

# Costs, in the unit of `Sounds.distances`.
_CLEARLY_BETTER = 0.3
_SURE_PER_LETTER = 0.075
_WORTH_ASKING_PER_LETTER = 0.1
_SURE_SYMBOL_DIFFERS = 0.22

_LOSES_WORK = ("clear_", "remove_", "delete_", "undo")


@dataclass(frozen=True)
class _Reading:
    sentence: str
    plan: Plan
    guess: Guess

    @property
    def cost(self) -> float:
        return self.guess.cost


def repair(transcript: str, grammar: Grammar, situation: Situation, directory: Directory) -> str | Response:
    """What the grammar understands is left as it is, and so is what no small change of sound would mend."""

    def understand(sentence: str) -> Plan | Response | Declined:
        meaning = grammar.understand(sentence, situation)
        if not isinstance(meaning, Plan) and (joined := with_figures_joined(sentence)) != sentence:
            return plan if isinstance(plan := grammar.understand(joined, situation), Plan) else meaning
        return meaning

    def is_known(word: str) -> bool:
        if word.lower() in grammar.words or word.upper() in situation.own_symbols:
            return True
        return any(listing.rank <= WELL_KNOWN for listing in directory.find(word))

    if len(words_in(transcript)) > _LONGEST_COMMAND or not isinstance(understand(transcript), Declined):
        return transcript
    letters = min(sum(map(str.isalnum, transcript)), 30)
    readings: list[_Reading] = []
    for guess in guesses(transcript, vocabulary_of(grammar, directory), is_known):
        if readings and guess.cost > readings[0].cost + _CLEARLY_BETTER:
            break
        if sum(mend.cost for mend in guess.mends) > letters * _WORTH_ASKING_PER_LETTER:
            continue
        sentence = guess.sentence(transcript)
        plan = understand(sentence)
        if isinstance(plan, Plan) and all(plan.calls != other.plan.calls for other in readings):
            readings.append(_Reading(sentence, plan, guess))
    if not readings:
        return transcript
    if len(readings) == 1 and _is_sure(readings[0], letters):
        return readings[0].sentence
    labels = [reading.sentence.rstrip(".?!, ") for reading in readings[:_MAX_CHOICES]]
    question = f"Did you say {' or '.join(f'“{label}”' for label in labels)}?"
    return Response(question, tuple(Choice(label=label, sentence=label) for label in labels))


def _is_sure(reading: _Reading, letters: int) -> bool:
    mends = reading.guess.mends
    cost = sum(mend.cost for mend in mends)
    if any(mend.term.kind in ("name", "ticker") and mend.differs > _SURE_SYMBOL_DIFFERS for mend in mends):
        return False
    careful = any(call.name.startswith(_LOSES_WORK) for call in reading.plan.calls)
    return cost <= letters * _SURE_PER_LETTER * (0.6 if careful else 1)
