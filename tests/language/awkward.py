"""Texts shaped to be slow to read: at the limit of characters, and just inside the limit of words."""

from chartspeak.language.grammar import MAX_NUMBERS, MAX_WORDS
from chartspeak.language.words.sentence import Sentence

_UNITS = [
    "a ", "a", "1 ", "1", "1,", "1.", "one ", "twenty ", "the ", "the 50 ", "uh, ", ", ", "$", "$A ", "A.",
    "a-", "'", "i ", "it is ", "i am so ", "because i ", "n v d a ", "apple ", "bank of ", "zzqx ",
    "nvidea ", "ema 9 ", "50 day and ", "support at 180 ", "no wait ", "show me ", "alert me ",
    "label it ", "from 2020 ", "\u00e9", "\u80a1 ", "\U0001f680", "add rsi and remove rsi ",
    "9 10 11 12 13 14 15 16 17 18 ", "the a like just uh ", "my cat is big, the dog has fleas and ",
    "rsi above 30 and ", "close plus ", "not ", "which of mine are up and ", "buy when it is ", "sma(5) + ",
    "tesla ford apple amazon intel gold oil ",
]  # fmt: skip

AWKWARD = {f"{unit!r} to the last character": (unit * 2_000)[:2_000] for unit in _UNITS} | {
    f"{unit!r} to the last word": (unit * (MAX_WORDS // len(Sentence(f"x {unit}").words[1:] or "x")))[:2_000]
    for unit in _UNITS
}
AWKWARD |= {
    f"{unit!r} to the last number": unit * MAX_NUMBERS
    for unit in ("1 ", "9, ", "twenty ", "the 50 and ", "ema 9 ")
}
