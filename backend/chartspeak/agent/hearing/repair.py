"""Mending a transcript by sound, with the grammar as the judge of what makes sense."""

import re
from dataclasses import dataclass

from chartspeak.agent.grammar import Declined, Grammar, Plan, Response, Situation
from chartspeak.agent.hearing.figures import with_figures_joined
from chartspeak.agent.hearing.guesses import Guess, Mend, guesses
from chartspeak.agent.hearing.vocabulary import Word, vocabulary_of
from chartspeak.market.symbols import Directory
from chartspeak.market.symbols.listings import WELL_KNOWN
from chartspeak.sessions.conversation import Choice

_LONGEST_COMMAND = 160
"""In characters. Anything longer is left as it was heard."""
_MAX_CHOICES = 3

# Costs, as in `guesses`.
_CLEARLY_CHEAPER = 0.3
_OBSCURE_SYMBOL = 1.0

# The share of a sentence's sounds that may be mended.
_WORTH_ASKING = 0.22
_SURE = 0.18
_SURE_TO_LOSE_WORK = 0.08

# The share of a symbol's sounds that may be mended unasked, and how fast that falls with its rarity.
_SURE_OF_SYMBOL = {"name": (0.31, 0.14), "ticker": (0.19, 0.14)}
_SURE_OF_SYMBOL_IN_ENGLISH = (0.26, 0.45)

# Mending could turn a refusal or an open question into a command.
_NO_COMMAND = re.compile(r"n't\b|\b(?:not|never|why|should|think|mean)\b", re.I)
_LETTERS_APART = re.compile(r"\b[A-Z](?:-[A-Z]){2,}\b")
_LOSING_WORK = ("clear_", "remove_", "delete_", "undo")


@dataclass(frozen=True)
class _Reading:
    sentence: str
    plan: Plan
    mends: tuple[Mend, ...]
    cost: float
    differs: float
    obscure: bool


@dataclass(frozen=True)
class _Judge:
    grammar: Grammar
    situation: Situation
    directory: Directory

    def understand(self, sentence: str) -> Plan | Response | Declined:
        meaning = self.grammar.understand(sentence, self.situation)
        if isinstance(meaning, Plan) or (joined := with_figures_joined(sentence)) == sentence:
            return meaning
        return plan if isinstance(plan := self.grammar.understand(joined, self.situation), Plan) else meaning

    def is_obscure(self, plan: Plan) -> bool:
        """Among ten thousand symbols, a misheard word is often one: "MAC resistance"."""
        chart = self.situation.chart
        usual = {chart.symbol, *chart.compare, *chart.watchlist, *self.situation.own_symbols}
        listings = (self.directory.get(symbol) for symbol in _symbols_of(plan) - usual)
        return any(listing and listing.rank > WELL_KNOWN for listing in listings)

    def is_suspect(self, meaning: Plan | Response | Declined, words: list[Word]) -> bool:
        match meaning:
            case Declined():
                return True
            case Response():
                return bool(meaning.choices)
            case Plan(calls):
                # The grammar mends slips of typing, which may pick a name that sounds nothing like this.
                respelled = bool(_symbols_of(meaning)) and not all(word.known for word in words)
                labelled = any("label" in call.arguments for call in calls)
                return not labelled and (respelled or self.is_obscure(meaning))

    def best_readings(self, transcript: str, candidates: list[Guess]) -> list[_Reading]:
        """The cheapest guess that makes sense, and any with another meaning that is nearly as cheap."""
        sounds = sum(3 if character.isdigit() else character.isalpha() for character in transcript) or 1
        readings: list[_Reading] = []
        for guess in candidates:
            if any(guess.cost > reading.cost + _CLEARLY_CHEAPER for reading in readings):
                break
            sentence = guess.sentence(transcript)
            differs = sum(mend.distance for mend in guess.mends) / sounds
            plan = self.understand(sentence) if differs <= _WORTH_ASKING else None
            if isinstance(plan, Plan) and all(plan.calls != other.plan.calls for other in readings):
                obscure = self.is_obscure(plan)
                cost = guess.cost + _OBSCURE_SYMBOL * obscure
                readings.append(_Reading(sentence, plan, guess.mends, cost, differs, obscure))
        readings.sort(key=lambda reading: reading.cost)
        return [each for each in readings[:_MAX_CHOICES] if each.cost <= readings[0].cost + _CLEARLY_CHEAPER]


def repair(transcript: str, grammar: Grammar, situation: Situation, directory: Directory) -> str | Response:
    """What the grammar understands is left as it is, and so is what no small change of sound would mend."""
    if len(transcript) > _LONGEST_COMMAND or _NO_COMMAND.search(transcript):
        return transcript
    transcript = _LETTERS_APART.sub(lambda letters: letters[0].replace("-", ""), transcript)
    judge = _Judge(grammar, situation, directory)
    vocabulary = vocabulary_of(grammar, directory)
    words = vocabulary.read(transcript, situation.own_symbols)
    if not judge.is_suspect(meaning := judge.understand(transcript), words):
        return transcript
    candidates = guesses(words, vocabulary)
    if not isinstance(meaning, Declined):
        candidates = [guess for guess in candidates if all(map(_concerns_a_symbol, guess.mends))]
    readings = judge.best_readings(transcript, candidates)
    if not readings:
        return transcript
    if len(readings) == 1 and _is_sure(readings[0], words):
        return readings[0].sentence
    labels = [reading.sentence.rstrip(".?!, ") for reading in readings]
    question = f"Did you say {' or '.join(f'“{label}”' for label in labels)}?"
    return Response(question, tuple(Choice(label=label, sentence=label) for label in labels))


def _symbols_of(plan: Plan) -> set[str]:
    return {call.arguments["symbol"] for call in plan.calls if call.arguments.get("symbol")}


def _concerns_a_symbol(mend: Mend) -> bool:
    return mend.term.kind in _SURE_OF_SYMBOL or any(
        word.text.isupper() or not word.english for word in mend.heard
    )


def _is_sure(reading: _Reading, words: list[Word]) -> bool:
    if not reading.mends:
        return True
    mended = {word for mend in reading.mends for word in mend.heard}
    on_topic = any(word.on_topic for word in words if word not in mended)
    loses_work = any(call.name.startswith(_LOSING_WORK) for call in reading.plan.calls)
    small = reading.differs <= (_SURE_TO_LOSE_WORK if loses_work else _SURE)
    return small and not reading.obscure and all(_is_safe(mend, on_topic) for mend in reading.mends)


def _is_safe(mend: Mend, on_topic: bool) -> bool:
    """Real words may be just what was said: "check my email" is very near "check my EMA"."""
    english = all(word.english for word in mend.heard)
    if mend.term.kind not in _SURE_OF_SYMBOL:
        return on_topic or not english
    most, fall = _SURE_OF_SYMBOL_IN_ENGLISH if english else _SURE_OF_SYMBOL[mend.term.kind]
    return mend.differs <= most - fall * mend.term.rarity
