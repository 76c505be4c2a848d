"""Mending a transcript by sound, with the grammar as the judge of what makes sense."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from chartspeak.agent.hearing.guesses import Guess, Mend, guesses
from chartspeak.agent.hearing.numbers import with_numbers_joined
from chartspeak.agent.hearing.vocabulary import HeardWord, vocabulary_of
from chartspeak.language import Declined, Grammar, Response, Situation, Understood
from chartspeak.market.symbols import Directory
from chartspeak.sessions.conversation import Choice

Meaning = Understood | Response | Declined

_LONGEST_COMMAND = 160
"""In characters. Anything longer is left as it was heard."""
_MAX_CHOICES = 3
_MENDS_WORTH_ASKING = 2
_CLEARLY_CHEAPER = 0.3

# The share of a sentence's sounds that may be mended.
_WORTH_ASKING = 0.22
_SURE = 0.18
_SURE_IF_DESTRUCTIVE = 0.08

_SURE_ENGLISH_MENDS = 2
_SURE_OFF_TOPIC = 0.27
"""The share of one phrase's sounds that may be mended with little else to go on."""

# The share of a symbol's sounds that may be mended unasked, and how fast that falls with its rarity.
_SURE_OF_SYMBOL = {"name": (0.31, 0.14), "ticker": (0.19, 0.14)}
_SURE_OF_SYMBOL_IN_ENGLISH = (0.26, 0.45)
_TOO_LONG_FOR_CHANCE = 9
"""Letters of a phrase that real words will hardly match by accident."""

# Mending could turn a refusal or an open question into a command.
_NO_COMMAND = re.compile(r"n't\b|\b(?:not|never|why|should|suppose|think|mean)\b", re.I)
_LETTERS_APART = re.compile(r"\b[A-Z](?:-[A-Z]){2,}\b")
_USUAL_MINUTES = {"13": "30", "16": "60", "50": "15"}
"""Each sounds like a length of bar that is asked for far more often."""
_ODD_MINUTES = re.compile(rf"\b(?:{'|'.join(_USUAL_MINUTES)})(?=[- ]minute\b)")
_DESTRUCTIVE = ("clear_", "remove_", "delete_", "undo")


@dataclass(frozen=True)
class _Reading:
    sentence: str
    plan: Understood
    guess: Guess
    differs: float


def repair(transcript: str, grammar: Grammar, situation: Situation, directory: Directory) -> str | Response:
    """What the grammar understands is left as it is, and so is what no small change of sound would mend."""

    def understand(sentence: str) -> Meaning:
        meaning = grammar.understand(sentence, situation)
        if isinstance(meaning, Understood) or (joined := with_numbers_joined(sentence)) == sentence:
            return meaning
        return plan if isinstance(plan := grammar.understand(joined, situation), Understood) else meaning

    if len(transcript) > _LONGEST_COMMAND or _NO_COMMAND.search(transcript):
        return transcript
    transcript = _LETTERS_APART.sub(lambda letters: letters[0].replace("-", ""), transcript)
    vocabulary = vocabulary_of(grammar, directory)
    chart = situation.chart
    words = vocabulary.read(
        transcript, {chart.symbol, *chart.compare, *chart.watchlist, *situation.own_symbols}
    )
    if not _is_suspect(meaning := understand(transcript), words):
        usual = _ODD_MINUTES.sub(lambda count: _USUAL_MINUTES[count[0]], transcript)
        return _did_you_say([usual, transcript]) if usual != transcript else transcript
    candidates = guesses(words, vocabulary)
    if not isinstance(meaning, Declined):
        candidates = [guess for guess in candidates if all(map(_concerns_a_symbol, guess.mends))]
    readings = _best_readings(transcript, candidates, understand)
    if len(readings) == 1 and _is_sure(readings[0], words):
        return readings[0].sentence
    near = [each.sentence for each in readings if len(each.guess.mends) <= _MENDS_WORTH_ASKING]
    return _did_you_say(near) if near else transcript


def _did_you_say(sentences: list[str]) -> Response:
    labels = [sentence.rstrip(".?!, ") for sentence in sentences]
    question = f"Did you say {' or '.join(f'“{label}”' for label in labels)}?"
    return Response(question, tuple(Choice(label=label, sentence=label) for label in labels))


def _is_suspect(meaning: Meaning, words: list[HeardWord]) -> bool:
    match meaning:
        case Declined():
            return True
        case Response():
            return bool(meaning.choices)
        case Understood(calls):
            arguments = {name for call in calls for name in call.arguments}
            # The grammar mends slips of typing, which may pick a name that sounds nothing like this.
            respelled = "symbol" in arguments and not all(word.known for word in words)
            return "label" not in arguments and (respelled or any(word.obscure for word in words))


def _concerns_a_symbol(mend: Mend) -> bool:
    return mend.phrase.kind in _SURE_OF_SYMBOL or not all(word.english for word in mend.heard)


def _best_readings(
    transcript: str, candidates: list[Guess], understand: Callable[[str], Meaning]
) -> list[_Reading]:
    """The cheapest guess that makes sense, and any with another meaning that is nearly as cheap."""
    sounds = sum(3 if character.isdigit() else character.isalpha() for character in transcript) or 1
    readings: list[_Reading] = []
    for guess in candidates:
        if readings and guess.cost > readings[0].guess.cost + _CLEARLY_CHEAPER:
            break
        sentence = guess.sentence(transcript)
        differs = sum(mend.distance for mend in guess.mends) / sounds
        plan = understand(sentence) if differs <= _WORTH_ASKING else None
        if isinstance(plan, Understood) and all(plan.calls != other.plan.calls for other in readings):
            readings.append(_Reading(sentence, plan, guess, differs))
    return readings[:_MAX_CHOICES]


def _is_sure(reading: _Reading, words: list[HeardWord]) -> bool:
    mends = reading.guess.mends
    kept = set(words) - {word for mend in mends for word in mend.heard if word.text not in mend.text.split()}
    if mends and any(word.obscure for word in kept):
        return False
    if sum(map(_heard_as_english, mends)) > _SURE_ENGLISH_MENDS:
        return False
    on_topic = any(word.on_topic for word in kept)
    destructive = any(call.name.startswith(_DESTRUCTIVE) for call in reading.plan.calls)
    small = reading.differs <= (_SURE_IF_DESTRUCTIVE if destructive else _SURE)
    return small and all(_is_safe(mend, on_topic, opens=mend.heard[0] == words[0]) for mend in mends)


def _heard_as_english(mend: Mend) -> bool:
    return all(word.english for word in mend.heard)


def _is_safe(mend: Mend, on_topic: bool, *, opens: bool) -> bool:
    """Real words may be just what was said: "check my email" is very near "check my EMA"."""
    phrase = mend.phrase
    if phrase.kind in _SURE_OF_SYMBOL:
        by_chance = _heard_as_english(mend) and len(phrase.text) < _TOO_LONG_FOR_CHANCE
        most, fall = _SURE_OF_SYMBOL_IN_ENGLISH if by_chance else _SURE_OF_SYMBOL[phrase.kind]
        return mend.differs <= most - fall * phrase.rarity
    if not _heard_as_english(mend):
        return on_topic or mend.differs <= _SURE_OFF_TOPIC
    # The first word is often clipped. Further in, any chatter is only a few small words from a command.
    slight = len(mend.heard) == 1 and mend.differs <= _SURE_OFF_TOPIC
    new = set(phrase.text.split()) - {word.text for word in mend.heard}
    long = sum(map(len, new)) >= _TOO_LONG_FOR_CHANCE
    return on_topic and not phrase.text.isupper() and (opens or slight or long)
