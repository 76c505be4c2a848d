"""How alike two runs of English sound, whatever their spelling and wherever their spaces fall."""

import re
from collections.abc import Sequence
from string import ascii_lowercase

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

_ALPHABET = (
    "ay bee see dee ee ef jee aych eye jay kay el em en oh pee kyoo ar es tee yoo vee dabyoo ex why zee"
)
_LETTER_NAMES = dict(zip(ascii_lowercase, _ALPHABET.split(), strict=True))
_SAID_AS = {"macd": "mak dee", "vwap": "vee wap", "one": "wun", "two": "too", "eye": "I", "hour": "our"}

# Spelling to sound, in order. Capitals are sounds: the long vowels, and C, S and T for ch, sh and th.
_RULES = [
    (re.compile(spelling), sound)
    for spelling, sound in [
        (r"\b[kg]n", "n"),
        (r"\bwr", "r"),
        (r"wh", "w"),
        (r"ph", "f"),
        (r"[ts]i(?=on|al)", "S"),
        (r"sh", "S"),
        (r"t?ch(?![rn]|as)", "C"),
        (r"th", "T"),
        (r"igh", "I"),
        (r"(?<=[aeiou])gh|(?<=ou)l(?=d)", ""),
        (r"s?c(?=[eiy])", "s"),
        (r"dg|g(?=e\b|er|y)", "j"),
        (r"qu", "kw"),
        (r"ch|[cq]", "k"),
        (r"\bx", "z"),
        (r"x", "ks"),
        (r"(?<![aeiou])([aeiou])(?=[^aeiouwy\s]e[sd]?\b)", lambda vowel: vowel[1].upper()),
        (r"(?<=[aeiouAEIOU][^aeiou\s])e(?=s?\b)|(?<=[aeiou][^aeiou\s]{2})e\b", ""),
        (r"a[iy]|ei", "A"),
        (r"e[eay]|ie", "E"),
        (r"oo|e[wu]|u[ei]", "U"),
        (r"o[awuh]", "O"),
        (r"a[uw]", "o"),
        (r"(?:(?<=\b\w)|(?<=\b[^aeiou\s]{2}))y\b", "I"),
        (r"[yei]\b", "E"),
        (r"y(?![aeiouAEIOU])", "i"),
        (r"(?<=[aeiou])h\b", ""),
        (r"z", "s"),
    ]
]
_DOUBLED = re.compile(r"(.)\1+")
_VOWELS = "aeiouAEIOU"
# Sounds that recognisers take for each other.
_BLURRED = str.maketrans(_VOWELS + "bdgvTmCjy", "a" * len(_VOWELS) + "ptkffnSSa")
_WEIGHTS = (0.25, 0.35, 0.4)


def letter_by_letter(word: str) -> str:
    return " ".join(_LETTER_NAMES.get(letter, letter) for letter in word.lower())


def sounds_of(phrases: Sequence[str]) -> list[str]:
    """One letter a sound, with no spaces. The phrases are in lower case."""
    text = re.sub(r"[a-z]+", lambda word: _SAID_AS.get(word[0], word[0]), "\n".join(phrases).replace("'", ""))
    for spelling, sound in _RULES:
        text = spelling.sub(sound, text)  # type: ignore[call-overload]
    return [_DOUBLED.sub(r"\1", line) for line in text.replace(" ", "").split("\n")]


def blur(sound: str) -> str:
    return _DOUBLED.sub(r"\1", sound.translate(_BLURRED))


class Sounds:
    """Sounds to compare, each kept at three grains: whole, blurred, and as its consonants alone."""

    def __init__(self, sounds: Sequence[str]) -> None:
        blurred = [blur(sound) for sound in sounds]
        self._grains = (sounds, blurred, [sound.replace("a", "") for sound in blurred])
        self.lengths = np.array([len(sound) for sound in sounds])

    def distances(self, others: "Sounds") -> NDArray[np.float32]:
        """A row for each of these and a column for each of the others. A wholly different consonant is 1."""
        distances = np.zeros((len(self.lengths), len(others.lengths)), np.float32)
        for weight, ours, theirs in zip(_WEIGHTS, self._grains, others._grains, strict=True):
            distances += weight * process.cdist(ours, theirs, scorer=Levenshtein.distance, dtype=np.float32)
        return distances
