"""Sets aside the terms that add nothing, and stops at a sentence too slight to act on."""

from chartspeak.language.outcomes import Situation, decline
from chartspeak.language.replies import COURTESIES, reply
from chartspeak.language.terms import (
    Command,
    Mark,
    Noise,
    Reply,
    Step,
    Study,
    Symbol,
    Term,
    Thing,
    Verb,
    Veto,
)
from chartspeak.language.words.lists import word_list
from chartspeak.language.words.sentence import Sentence

_ASKING_ON = frozenset({"now", "and", "please", "too", "also", "next", "instead", "chart", "about", "meant"})


def significant(terms: list[Term], sentence: Sentence, situation: Situation) -> list[Term]:
    if Veto() in terms:
        raise decline()
    courtesies = [term for term in terms if isinstance(term, Reply) and term.topic in COURTESIES]
    terms = [term for term in terms if not isinstance(term, Noise) and term not in courtesies]
    if courtesies and all(isinstance(term, Mark) and term.role != "retraction" for term in terms):
        raise reply(courtesies[-1].topic)
    if Reply("order") in terms:
        raise reply("order")
    weighty = [term for term in terms if term != Mark("pause") and not isinstance(term, Verb)]
    if weighty[-1:] == [Mark("with")]:
        raise decline()  # What it was to be shown with is missing, or was taken for a filler.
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
