"""Mends slips of typing in well-known names and in the grammar's own longer words."""

import re
from collections import defaultdict
from functools import cached_property

from rapidfuzz import process
from rapidfuzz.distance import OSA

from chartspeak.language.words.lists import english, spellings, word_list
from chartspeak.language.words.sentence import Sentence
from chartspeak.language.words.symbols import WELL_KNOWN
from chartspeak.market.symbols import Directory

_MOST_SLIPS = 3
_SOUNDS = (("x", "ks"), ("ck", "k"), ("ph", "f"), ("y", "i"), ("z", "s"), ("air", "are"), ("ee", "ea"))
_VOWELS = re.compile("[aeiou]")
_STRETCHED = re.compile(r"(.)\1{2,}")
_DOUBLED = re.compile(r"(.)\1+")


class Speller:
    def __init__(self, directory: Directory, vocabulary: frozenset[str]) -> None:
        self._directory = directory
        self._vocabulary = vocabulary

    def mend(self, sentence: Sentence) -> str | None:
        """The sentence with its slips mended, if it has any."""
        strange = [at for at, word in enumerate(sentence.words) if self.is_strange(word)]
        text = sentence.text
        for at in reversed(strange if len(strange) <= _MOST_SLIPS else []):
            if meant := self.meant(sentence.words[at]):
                start, end = sentence.spans[at]
                text = text[:start] + meant + text[end:]
        return text if text != sentence.text else None

    def is_strange(self, word: str) -> bool:
        known = (self._vocabulary, english(), self._directory.names)
        if not word.isalpha() or any(word in words for words in known):
            return False
        return self._directory.get(word.upper()) is None

    def meant(self, word: str) -> str | None:
        """The one word that this is clearly nearest to."""
        for squeezed in (_STRETCHED.sub(r"\1\1", word), _STRETCHED.sub(r"\1", word)):  # "allll", "plsss"
            if squeezed != word and (squeezed in spellings() or not self.is_strange(squeezed)):
                return squeezed
        if word.endswith("in") and not self.is_strange(f"{word}g"):  # "hangin"
            return f"{word}g"
        targets = self._targets.get(word[0], {}) if 3 <= len(word) <= 20 else {}
        if skeletons := {target for target in targets if _without_vowels(word, target)}:
            near = skeletons
        elif len(word) < 5:
            # So short a word is as likely an unlisted ticker, unless letters are only swapped or left out.
            near = {target for target in targets if _swapped_or_short(word, target)}
        else:
            allowed = 1 if len(word) < 8 else 2
            spelled = process.extract(word, list(targets), scorer=OSA.distance, score_cutoff=allowed)
            sounded = process.extract(
                _sound(word), targets, scorer=OSA.distance, score_cutoff=int(len(word) > 6)
            )
            slips = {target: count + 0.5 for _, count, target in sounded}
            slips |= {target: min(count, slips.get(target, count)) for target, count, _ in spelled}
            near = {target for target, count in slips.items() if count == min(slips.values())}
        # "bands" and "band", or "walmart" and "walmarts", are one meaning.
        return min(near, key=len) if len({target.removesuffix("s") for target in near}) == 1 else None

    @cached_property
    def _targets(self) -> dict[str, dict[str, str]]:
        """Each word that may have been meant, with its sound, by first letter."""
        words = set(word_list("keywords"))
        for name, listings in self._directory.names.items():
            if listings[0].rank < WELL_KNOWN and listings[0].kind != "currency":
                words.update(word for word in name.split() if len(word) > 4 and word.isalpha())
        targets: dict[str, dict[str, str]] = defaultdict(dict)
        for word in sorted(words):
            targets[word[0]][word] = _sound(word)
        return dict(targets)


def _sound(word: str) -> str:
    for letters, sound in _SOUNDS:
        word = word.replace(letters, sound)
    return _DOUBLED.sub(r"\1", word)


def _swapped_or_short(word: str, target: str) -> bool:
    if len(target) == len(word):
        return sorted(word) == sorted(target) and OSA.distance(word, target) == 1
    short = len(target) == len(word) + 1 and (len(word) == 4 or target in word_list("keywords"))
    return short and OSA.distance(word, target) == 1


def _without_vowels(word: str, target: str) -> bool:
    """ "drw", "bnds"."""
    return target in word_list("keywords") and word == target[0] + _VOWELS.sub("", target[1:])
