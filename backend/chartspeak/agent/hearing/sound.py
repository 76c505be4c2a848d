"""How alike two runs of English sound, wherever their spaces fall."""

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
_SAID_AS = {"macd": "mak dee", "vwap": "vee wap", "eye": "I", "hour": "our", "to": "too", "do": "doo"}

# Spelling to sound, in order. Capitals are sounds: the long vowels, and C, S and T for ch, sh and th.
_RULES = [
    (re.compile(spelling), sound)
    for spelling, sound in [
        (r"\b[kg]n", "n"),
        (r"\bn(?=[^aeiouy\s])", "en"),
        (r"\bwr", "r"),
        (r"wh", "w"),
        (r"ph", "f"),
        (r"[ts]i(?=on|al)|sh", "S"),
        (r"t?ch(?![rn]|as)", "C"),
        (r"th", "T"),
        (r"igh", "I"),
        (r"(?<=[aeiou])gh|(?<=ou)l(?=d)|(?<=\ban)d\b", ""),
        (r"s?c(?=[eiy])", "s"),
        (r"dg|g(?=e\b|er|y)", "j"),
        (r"qu", "kw"),
        (r"ch|[cq]", "k"),
        (r"\bx|z", "s"),
        (r"x", "ks"),
        *((rf"(?<![aeiou]){vowel}(?=[^aeiouwy\s]e[sd]?\b)", vowel.upper()) for vowel in "aeiou"),
        (r"(?<=[aeiouAEIOU][^aeiou\s])e(?=s?\b)|(?<=[aeiou][^aeiou\s]{2})e\b", ""),
        (r"a[iy]|ei", "A"),
        (r"e[eay]|ie", "E"),
        (r"oo|e[wu]|u[ei]", "U"),
        (r"o[aewuh]|o\b", "O"),
        (r"a[uw]", "o"),
        (r"(?:(?<=\b\w)|(?<=\b[^aeiou\s]{2}))y\b", "I"),
        (r"[yei]\b", "E"),
        (r"y(?![aeiouAEIOU])", "i"),
    ]
]
_DOUBLED = re.compile(r"(.)\1+")
_VOWELS = "aeiouAEIOU"
# Sounds that recognisers take for each other, and sounds that many accents leave out.
_BLURRED = str.maketrans(_VOWELS + "bdgvTmCjy", "a" * len(_VOWELS) + "ptkffnSSa")
_FAINT = re.compile(r"h|(?<=a)[rl](?!a)")
_WEIGHTS = (0.2, 0.2, 0.3, 0.3)


def spelled_out(phrase: str) -> str:
    """In lower case, with the letters' names for each word that was in capitals."""
    return re.sub(
        r"\b[A-Z]+\b", lambda word: " ".join(_LETTER_NAMES[c] for c in word[0].lower()), phrase
    ).lower()


def blur(sound: str) -> str:
    return _DOUBLED.sub(r"\1", _FAINT.sub("", sound.translate(_BLURRED)))


def sounds_of(phrases: Sequence[str]) -> list[str]:
    """One letter a sound, with no spaces. Capitals in a phrase are said letter by letter."""
    text = spelled_out("\n".join(phrases).replace("'", ""))
    text = re.sub(r"[a-z]+", lambda word: _SAID_AS.get(word[0], word[0]), text)
    for spelling, sound in _RULES:
        text = spelling.sub(sound, text)
    return [_DOUBLED.sub(r"\1", line) for line in text.replace(" ", "").split("\n")] if phrases else []


class Sounds:
    """Phrases to compare, each in four forms: its letters, its sounds, those blurred, and its consonants."""

    def __init__(self, phrases: Sequence[str]) -> None:
        letters = [phrase.lower().replace(" ", "") for phrase in phrases]
        sounds = sounds_of(phrases)
        blurred = [blur(sound) for sound in sounds]
        self._forms = (letters, sounds, blurred, [sound.replace("a", "") for sound in blurred])
        self.lengths = np.array([max(1, len(sound)) for sound in sounds])

    def distances(self, others: "Sounds") -> NDArray[np.float32]:
        """A row for each of these and a column for each of the others. A wholly different consonant is 1."""
        distances = np.zeros((len(self.lengths), len(others.lengths)), np.float32)
        for weight, ours, theirs in zip(_WEIGHTS, self._forms, others._forms, strict=True):
            distances += weight * process.cdist(ours, theirs, scorer=Levenshtein.distance, dtype=np.float32)
        return distances
