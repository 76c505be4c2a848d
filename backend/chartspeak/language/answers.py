"""A short answer to the question that the last reply asked."""

from chartspeak.language.words.lists import word_list
from chartspeak.language.words.sentence import PAUSE, Sentence
from chartspeak.sessions.conversation import Choice

_PLACES = {
    "first": 0, "1": 0, "former": 0, "second": 1, "2": 1, "two": 1, "third": 2, "3": 2, "three": 2,
    "fourth": 3, "4": 3, "fifth": 4, "5": 4, "last": -1, "latter": -1,
}  # fmt: skip
_SYNONYMS = {"fund": "etf", "future": "futures", "company": "stock", "shares": "stock", "crypto": "coin"}
_YES = frozenset({"yes", "yeah", "yep", "sure", "ok", "okay"})


def chosen(sentence: Sentence, choices: tuple[Choice, ...]) -> Choice | None:
    """The choice that "the first", "the ETF" or a word of its label picks out."""
    padding = word_list("answer_padding") | _YES | {PAUSE}
    said = [_same(word) for word in sentence.words if word not in padding]
    if not said:
        agreed = len(choices) == 1 and _YES & set(sentence.words)
        return choices[0] if agreed or sentence.words[-1:] == ["one"] == sentence.words[:1] else None
    fitting = [choice for choice in choices if set(said) <= set(map(_same, Sentence(choice.label).words))]
    if len(fitting) == 1:
        return fitting[0]
    if len(said) == 1 and len(choices) > 1 and _PLACES.get(said[0], len(choices)) < len(choices):
        return choices[_PLACES[said[0]]]
    return None


def _same(word: str) -> str:
    """One form for 180 and 180.00, and for "fund" and "ETF"."""
    return word.rstrip("0").rstrip(".") if "." in word else _SYNONYMS.get(word, word)
