"""Drops false starts: "micro- Microsoft", "year to, uh, year to date", "three, no, six months"."""

from string import ascii_lowercase

from chartspeak.language.words.lists import word_list
from chartspeak.language.words.numbers import NUMBER_WORDS, read_number
from chartspeak.language.words.sentence import PAUSE, Sentence

_HESITANT = frozenset({PAUSE, "uh", "um", "like"})
_CORRECTING = frozenset({"no", "wait", "sorry", "i", "mean", "actually", "rather", "make", "that"})
_LETTERS = frozenset(ascii_lowercase)
_ROOM = {"hundred": 100, "thousand": 1_000, "point": 100_000}
"""What may follow each word within one number is less than this."""
_AFTER_A_NUMBER = frozenset({"", PAUSE, "and", "to", "as", "is", "on", "for", "please", "thanks", "dollars"})
_LONGEST_RESTART = 4
_RELATIONS = frozenset(
    {"the", "top", "on", "above", "below", "over", "under", "more", "less", "within", "since", "in"}
)
_ASIDES = frozenset({"you know", "i dunno", "i do not know", "let us say", "i guess", "like", "say"})


def without_restarts(sentence: Sentence) -> Sentence:
    distinct = set(sentence.words[:-1])
    if len(distinct) == len(sentence.words) - 1 and distinct.isdisjoint(_HESITANT | _CORRECTING):
        return sentence
    kept, at, offset = [], 0, 0
    while at < len(sentence.words):
        resumed = _repeat(sentence, at) or _broken_word(sentence, at) or _wrong_number(sentence, at)
        resumed = resumed or _within_number(sentence, at) or _said_again(sentence, at) or _aside(sentence, at)
        if resumed:
            kept.append(sentence.text[offset : sentence.spans[at][0]] + " " * (sentence.words[at] == PAUSE))
            offset = sentence.spans[resumed][0]
        at = resumed or at + 1
    return Sentence("".join([*kept, sentence.text[offset:]])) if kept else sentence


def _after(sentence: Sentence, at: int, passing: frozenset[str]) -> int:
    while sentence.word(at) in passing:
        at += 1
    return at


def _repeat(sentence: Sentence, start: int) -> int | None:
    words = sentence.words
    if words[start] not in words[start + 1 : start + 2 * _LONGEST_RESTART]:
        return None
    # A letter or a number may well come twice, as in "Q Q Q", "twenty twenty" and "R S I, I mean".
    letter = len(words[start]) == 1 and (words[start] != "i" or sentence.word(start - 1) in _LETTERS)
    if (
        words[start] in _HESITANT
        or sentence.word(start - 1) == "thank"
        or letter
        or read_number(words, start)
    ):
        return None
    for end in range(start + 1, start + _LONGEST_RESTART + 1):
        again = _after(sentence, end, _HESITANT)
        if words[start:end] == words[again : again + end - start] and words[start] not in ("undo", "redo"):
            return again
    return None


def _broken_word(sentence: Sentence, start: int) -> int | None:
    word, again = sentence.words[start], _after(sentence, start + 1, _HESITANT)
    if not word.isalpha() or sentence.word(again)[:1] != word[0]:
        return None
    end = sentence.spans[start][1]
    cut_off = sentence.text[end : end + 2] in ("- ", "--") or sentence.text[end : end + 1] == "\u2014"
    begun = (
        len(word) > 2
        and sentence.word(again).startswith(word)
        and word not in word_list("english") | {"twenty"}
    )
    return again if begun or cut_off else None


def _within_number(sentence: Sentence, start: int) -> int | None:
    """A break where a number is plainly unfinished: "one hundred and uh fifty", but not "two uh three"."""
    words, again = sentence.words, _after(sentence, start, _HESITANT)
    if again == start:
        return None
    linked = sentence.word(start - 1) == "and"
    first = start - linked
    last = sentence.word(first - 1)
    if words[start:again] == [PAUSE] and last != "thousand" and not (linked and last == "hundred"):
        return None
    while sentence.word(first - 1) in NUMBER_WORDS or sentence.word(first - 1)[-1:].isdigit():
        first -= 1
    joined = read_number(words[first:start] + words[again:], 0)
    end = again + joined.end - (start - first) if joined else again
    rest = read_number(words, again)
    if rest and sentence.word(again) not in _ROOM:
        # "Two hundred uh three fifty" is a second number, and "two hundred uh five minute" no part of one.
        room = _ROOM.get(last, 10 if last.endswith("ty") else 0)
        counts = last in _ROOM and not linked and sentence.word(end) not in _AFTER_A_NUMBER
        if end < rest.end or rest.value >= room or counts:
            return None
    return again if end > again else None


def _said_again(sentence: Sentence, start: int) -> int | None:
    """ "Under the twenty day, no wait, under the hundred day"."""
    words = sentence.words
    for end in (
        range(start + 2, min(start + _LONGEST_RESTART + 3, len(words))) if words[start] in _RELATIONS else ()
    ):
        again = _after(sentence, end, _HESITANT | _CORRECTING)
        if {"wait", "sorry", "mean"}.intersection(words[end:again]) and sentence.word(again) == words[start]:
            return again
    return None


def _aside(sentence: Sentence, start: int) -> int | None:
    """ "Under, let's say, forty"."""
    rest = sentence.words[start + 1 : start + 6]
    if (
        start
        and sentence.words[start] == PAUSE
        and PAUSE in rest[:-1]
        and " ".join(rest[: rest.index(PAUSE)]) in _ASIDES
    ):
        return start + rest.index(PAUSE) + 2
    return None


def _wrong_number(sentence: Sentence, start: int) -> int | None:
    if wrong := read_number(sentence.words, start):
        unit = sentence.word(wrong.end) in ("percent", "day", "days")
        again = _after(sentence, wrong.end + unit, _HESITANT | _CORRECTING)
        between, said = set(sentence.words[wrong.end + unit : again]), sentence.words[start : wrong.end]
        # "One eighty, uh, one eighty five" starts the same number afresh.
        afresh = between & {"uh", "um"} and sentence.words[again:][: len(said)] == said
        afresh = afresh and (len(said) > 1 or said[0].endswith("ty"))
        if (afresh or between & _CORRECTING - {"i", "that"}) and read_number(sentence.words, again):
            return again
    return None
