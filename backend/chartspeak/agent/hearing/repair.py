"""Mending a transcript by sound, with the grammar as the judge of what makes sense."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from chartspeak.agent.grammar import Declined, Grammar, Plan, Response, Situation
from chartspeak.agent.hearing.figures import with_figures_joined
from chartspeak.agent.hearing.guesses import Guess, guesses
from chartspeak.agent.hearing.vocabulary import Word, vocabulary_of
from chartspeak.market.symbols import Directory
from chartspeak.sessions.conversation import Choice

Meaning = Plan | Response | Declined

_LONGEST_COMMAND = 160
"""In characters. Anything longer is left as it was heard."""
_MAX_CHOICES = 3
_CLEARLY_CHEAPER = 0.3

# The share of a sentence's sounds that may be mended.
_WORTH_ASKING = 0.22
_SURE = 0.18
_SURE_TO_LOSE_WORK = 0.08
_SURE_OF_SYMBOL = {"name": 0.31, "ticker": 0.19}
"""Of the symbol's own sounds."""
_DOUBT_OF_RARITY = 0.14

# Mending could turn a refusal or an open question into a command.
_NO_COMMAND = re.compile(r"n't\b|\b(?:not|never|why|should|think|mean)\b", re.I)
_LETTERS_APART = re.compile(r"\b[A-Z](?:-[A-Z]){2,}\b")
_LOSING_WORK = ("clear_", "remove_", "delete_", "undo")


@dataclass(frozen=True)
class _Reading:
    sentence: str
    plan: Plan
    guess: Guess
    differs: float


def repair(transcript: str, grammar: Grammar, situation: Situation, directory: Directory) -> str | Response:
    """What the grammar understands is left as it is, and so is what no small change of sound would mend."""

    def understand(sentence: str) -> Meaning:
        meaning = grammar.understand(sentence, situation)
        if not isinstance(meaning, Plan) and (joined := with_figures_joined(sentence)) != sentence:
            return plan if isinstance(plan := grammar.understand(joined, situation), Plan) else meaning
        return meaning

    if len(transcript) > _LONGEST_COMMAND or _NO_COMMAND.search(transcript):
        return transcript
    transcript = _LETTERS_APART.sub(lambda letters: letters[0].replace("-", ""), transcript)
    vocabulary = vocabulary_of(grammar, directory)
    words = vocabulary.read(transcript, situation.own_symbols)
    if not _is_suspect(understand(transcript), words):
        return transcript
    readings = _best_readings(transcript, guesses(words, vocabulary), understand)
    if not readings:
        return transcript
    if len(readings) == 1 and _is_sure(readings[0]):
        return readings[0].sentence
    labels = [reading.sentence.rstrip(".?!, ") for reading in readings]
    question = f"Did you say {' or '.join(f'“{label}”' for label in labels)}?"
    return Response(question, tuple(Choice(label=label, sentence=label) for label in labels))


def _is_suspect(meaning: Meaning, words: list[Word]) -> bool:
    """Among ten thousand symbols, a misheard word is often one: "MAC resistance"."""
    if isinstance(meaning, Declined):
        return True
    if isinstance(meaning, Response):
        return bool(meaning.choices)
    arguments = {name for call in meaning.calls for name in call.arguments}
    return "symbol" in arguments and "label" not in arguments and any(word.strangeness for word in words)


def _best_readings(
    transcript: str, candidates: Iterable[Guess], understand: Callable[[str], Meaning]
) -> list[_Reading]:
    """The cheapest guess that makes sense, and any with another meaning that is nearly as cheap."""
    sounds = sum(3 if character.isdigit() else character.isalpha() for character in transcript)
    readings: list[_Reading] = []
    for guess in candidates:
        if len(readings) == _MAX_CHOICES or (
            readings and guess.cost > readings[0].guess.cost + _CLEARLY_CHEAPER
        ):
            break
        differs = sum(mend.distance for mend in guess.mends) / max(sounds, 1)
        if differs <= _WORTH_ASKING and isinstance(
            plan := understand(sentence := guess.sentence(transcript)), Plan
        ):
            if all(plan.calls != other.plan.calls for other in readings):
                readings.append(_Reading(sentence, plan, guess, differs))
    return readings


def _is_sure(reading: _Reading) -> bool:
    guess = reading.guess
    if guess.mends and guess.obscure:
        return False
    for mend in guess.mends:  # The better known a symbol is, the more of it may be misheard.
        if mend.differs + _DOUBT_OF_RARITY * mend.term.rarity > _SURE_OF_SYMBOL.get(mend.term.kind, 1):
            return False
    loses_work = any(call.name.startswith(_LOSING_WORK) for call in reading.plan.calls)
    return reading.differs <= (_SURE_TO_LOSE_WORK if loses_work else _SURE)
