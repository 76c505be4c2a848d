"""Slots that read nothing, and only hold or fail at a place in the sentence."""

from collections.abc import Callable

from chartspeak.language.words.lists import word_list
from chartspeak.language.words.numbers import begins_number
from chartspeak.language.words.sentence import PAUSE, Sentence

_ENDING = frozenset({"", PAUSE, "and", "then", "please", "thanks", "again", "now"})
_OPENING = frozenset(
    {PAUSE, "okay", "please", "now", "just", "uh", "um", "alright", "and", "so", "hey", "yo"}
)
_CLOSING = frozenset({PAUSE, "please", "thanks", "thank", "you", "cheers", "now", "right", "then", "too"})
_TRAILING = frozenset({PAUSE, "please", "thanks", "one", "symbol", "ticker", "stock", "chart"})
_SPAN_NOUNS = frozenset({"chart", "view", "graph", "timeframe", "range", "history"})
_POLITE = frozenset({"can", "could", "would", "will", "may", "might", "shall", "possible"})
_NOT_PAST = frozenset({
    "hundred", "red", "need", "exceed", "extended", "stretched", "overextended", "weighted", "anchored",
    "stacked",
})  # fmt: skip
_WHEN = frozenset({"if", "when", "whenever", "once", "soon", "should", "second", "moment", "time", "anytime"})
_PATTERNS = frozenset({
    "breakouts", "breakdowns", "gappers", "gaps", "hammers", "dojis", "pivots", "squeezes", "s",
    "pullbacks", "highs", "lows",
})  # fmt: skip
_MOMENT = _WHEN | {
    "today", "just", "times", "often", "last", "past", "week", "ever", "after", "dates", "days",
    "yesterday", "recently",
}  # fmt: skip
_UNITS = frozenset(
    {"minute", "min", "hour", "hr", "day", "week", "wk", "month", "mo", "year", "yr", "m", "h", "d"}
)
_STATES = frozenset(
    {"using", "looking", "trying", "reading", "checking", "doing", "getting", "dumping", "closing", "calling"}
)


def ended(sentence: Sentence, at: int) -> bool:
    """A clause ends: "go back" is an undo, and "go back a year" is not."""
    return sentence.word(at) in _ENDING


def begun(sentence: Sentence, at: int) -> bool:
    """Nothing of weight comes before: "clear" clears everything, and "indicators, clear" does not."""
    return _OPENING.issuperset(sentence.words[:at])


def more(sentence: Sentence, at: int) -> bool:
    """The sentence goes on: "next, add RSI" steps to no other symbol."""
    return not _TRAILING.issuperset(sentence.words[at:])


def upper(sentence: Sentence, at: int) -> bool:
    """The next word is in capitals: 1M is a month, and 1m a minute."""
    return at < len(sentence.words) and sentence.written(at, at + 1).isupper()


def unspanned(sentence: Sentence, at: int) -> bool:
    """The length before this is not the chart's: "RSI 1 week" and "RSI on the 5 day chart" set no period."""
    count = sentence.word(at - 2)
    if count in ("1", "one"):
        return sentence.word(at - 3).endswith("ty")  # "Twenty one day."
    return count not in ("5", "five") or sentence.word(at) not in _SPAN_NOUNS


def passive(sentence: Sentence, at: int) -> bool:
    """No object comes next: "I want RSI added" asks, and "added RSI" tells."""
    return sentence.word(at) in _ENDING | {
        "as",
        "in",
        "at",
        "with",
        "on",
        "to",
        "too",
        "for",
        "over",
        "instead",
    }


def numeric(sentence: Sentence, at: int) -> bool:
    """A number comes next: "the price of 215", not "the price of gold"."""
    return begins_number(sentence.words, at)


def bar_length(sentence: Sentence, at: int) -> bool:
    """A length of bar may come next: "make them all weekly" is of the charts, and "make them all red" not."""
    return numeric(sentence, at) or sentence.word(at) in ("hourly", "daily", "weekly", "monthly")


def indefinite(sentence: Sentence, at: int) -> bool:
    """No "the" is here: "give me one minute" asks for patience, and "give me the one minute" for bars."""
    return "the" not in (sentence.word(at - 1), sentence.word(at))


def acting(sentence: Sentence, at: int) -> bool:
    """A deed comes next: "I'm adding" asks for one, and "I'm using" does not."""
    word = sentence.word(at)
    if word in ("going", "heading") and sentence.word(at - 1) == "am":  # "I'm going to Target."
        return False
    return word in word_list("verbs") or (word.endswith("ing") and word not in _STATES)


def finished(sentence: Sentence, at: int) -> bool:
    """Nothing of weight comes after."""
    return _CLOSING.issuperset(sentence.words[at:])


def queried(sentence: Sentence, at: int) -> bool:
    """The sentence has a question mark, and not out of politeness."""
    return "?" in sentence.text and _POLITE.isdisjoint(sentence.words)


def asked_for(sentence: Sentence, at: int) -> bool:
    """Words such as "tell me" or "I wonder" have led up to this."""
    return not word_list("asking").isdisjoint(sentence.words[:at])


def past(sentence: Sentence, at: int) -> bool:
    """What follows is in the past tense: "tell me when it crossed" asks for dates, and "when it crosses" for
    an alert.
    """
    return any(
        (word.endswith("ed") and word not in _NOT_PAST) or word in word_list("past_tense")
        for word in sentence.words[at:]
    )


def present(sentence: Sentence, at: int) -> bool:
    return not past(sentence, at)


def conditional(sentence: Sentence, at: int) -> bool:
    """The sentence has an "if" or a "when": "tell me the ADX" sets no alert."""
    return not _WHEN.isdisjoint(sentence.words)


def plural(sentence: Sentence, at: int) -> bool:
    """Several of a pattern are named: "breakouts?" asks for a scan, and "breakout?" about the chart."""
    words = sentence.words[at : at + 4]
    return not _PATTERNS.isdisjoint(words) or (
        sentence.word(at) in ("inside", "outside") and sentence.word(at + 1).endswith("s")
    )


def unbroken(sentence: Sentence, at: int) -> bool:
    """No clause has ended before this: in "add RVOL, volume over its average" the rest only explains."""
    return PAUSE not in sentence.words[2:at]


def lasting(sentence: Sentence, at: int) -> bool:
    """Nothing asks for the moment: "which have fallen below it" are those that are below it now."""
    return _MOMENT.isdisjoint(sentence.words)


def apart(sentence: Sentence, at: int) -> bool:
    """A sign or a new clause comes next: "-rsi" and "Tesla, minus the RSI" are no subtraction."""
    return sentence.word(at - 1) in ("", PAUSE, "but") or (
        at < len(sentence.words) and sentence.written(at, at + 1) == "-"
    )


def verbal(sentence: Sentence, at: int) -> bool:
    """The next word is no price: "close the RSI" is an order, but "plot close" and "close - 50" are not."""
    if sentence.word(at - 1) in ("the", "of", *word_list("verbs")) or at + 1 >= len(sentence.words):
        return False
    return not sentence.text[sentence.spans[at][1] :].lstrip().startswith(tuple("-+*/<>=["))


def unowned(sentence: Sentence, at: int) -> bool:
    """The next word can be a verb, as "open" is not in "today's open" or "from the open"."""
    return sentence.word(at - 1) not in ("'s", "the", "daily", "weekly", "monthly")


def qualified(sentence: Sentence, at: int) -> bool:
    """What comes next is no bare "high" or "low"."""
    return sentence.word(at) not in ("high", "highs", "low", "lows")


def unitless(sentence: Sentence, at: int) -> bool:
    """The number before this counts nothing: "chart 2" names a chart, and "chart 2 years" does not."""
    return not sentence.glued(at - 1) and sentence.word(at).removesuffix("s") not in _UNITS


GUARDS: dict[str, Callable[[Sentence, int], bool]] = {
    guard.__name__: guard
    for guard in (
        ended,
        begun,
        more,
        upper,
        passive,
        unspanned,
        numeric,
        bar_length,
        indefinite,
        acting,
        finished,
        queried,
        asked_for,
        past,
        present,
        qualified,
        unowned,
        verbal,
        apart,
        lasting,
        unbroken,
        plural,
        conditional,
        unitless,
    )
}
