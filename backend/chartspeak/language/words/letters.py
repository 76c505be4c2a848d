"""Tickers said letter by letter: "n v d a", "T. S. M.", "tee ess el ay", "C as in Charlie"."""

from collections.abc import Iterator

from chartspeak.language.words.lists import lines
from chartspeak.language.words.sentence import PAUSE, Sentence

_LETTER_OF = {name: row.split()[0].upper() for row in lines("letters.words") for name in row.split()}
_LONGEST_TICKER = 6


def read_letters(sentence: Sentence, start: int) -> Iterator[tuple[int, str, bool]]:
    """Each run of two letters or more: where it ends, the letters, and whether any was given by its name."""
    letters, at, named = "", start, False
    while len(letters) < _LONGEST_TICKER and at < len(sentence.words):
        written = sentence.written(at, at + 1).lower()
        if written not in _LETTER_OF or sentence.touches_digit(at):
            return
        letters, at, named = letters + _LETTER_OF[written], at + 1, named or len(written) > 1
        for link in (["as", "in"], ["for"], ["like"]):
            example = at + len(link)
            if sentence.words[at:example] == link and sentence.word(example)[:1] == letters[-1].lower():
                at = example + 1
        at += sentence.words[at - 1 : at + 1] == ["x", "ray"]
        if len(letters) > 1:
            yield at, letters, named
        while sentence.word(at) in (PAUSE, "uh", "um"):
            at += 1
