"""Numbers as traders write and say them: 1,250.50, 65k, "twenty seven hundred", "one eighty two fifty"."""

import math
import re
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

_DIGIT_WORDS = "zero one two three four five six seven eight nine"
_DIGITS = dict(zip(_DIGIT_WORDS.split(), range(10), strict=True))
_TEEN_WORDS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TEENS = dict(zip(_TEEN_WORDS.split(), range(10, 20), strict=True))
_TENS_WORDS = "twenty thirty forty fifty sixty seventy eighty ninety"
_TENS = dict(zip(_TENS_WORDS.split(), range(20, 100, 10), strict=True))
_OH = frozenset({"oh", "o", "zero"})
_SCALES = {
    "k": 1_000,
    "thousand": 1_000,
    "grand": 1_000,
    "million": 1_000_000,
    "mil": 1_000_000,
    "billion": 10**9,
    "bn": 10**9,
    "lakh": 100_000,
    "crore": 10**7,
}
_FRACTIONS = {("a", "half"): "0.5", ("a", "quarter"): "0.25", ("three", "quarters"): "0.75"}
_SIGNS = {"$": "USD", "\u20ac": "EUR", "\u00a3": "GBP", "\u00a5": "JPY", "\u20b9": "INR"}
_MONEY = {
    word: code
    for code, words in {
        "USD": "dollar dollars buck bucks",
        "EUR": "euro euros",
        "GBP": "pound pounds quid sterling",
        "GBp": "p pence",
        "JPY": "yen",
        "INR": "rupee rupees",
        "CHF": "francs",
        "CAD": "",
        "AUD": "",
    }.items()
    for word in (*words.split(), *[code.lower()] * code.isupper())
}
THIRTY_SECONDS = "32nds"
CENTS = "cents"
"""The value is in dollars all the same."""
_IN_THIRTY_SECONDS = re.compile(r"([0-9]+)['^]([0-9]{2})([0257]?)")
_CENTS = frozenset({"cent", "cents", "\u00a2"})
_AFTER_A_PRICE = frozenset({"", ",", "and", "to", "as", "please", "thanks", "thank", "cheers", "mate"})

NUMBER_WORDS = frozenset({*_DIGITS, *_TEENS, *_TENS, *_SCALES, "hundred", "point"})
_FIRST_WORDS = NUMBER_WORDS | _SIGNS.keys() | {"minus", "negative"}

_PLAIN = re.compile(r"-?([0-9]{1,20}(\.[0-9]{1,20})?|\.[0-9]{1,20})(e[-+]?[0-9]{1,2})?")
_GROUPED = re.compile(r"-?[1-9][0-9]{0,2}(,[0-9]{3}){1,4}(\.[0-9]{1,20})?")
_DECIMAL_COMMA = re.compile(r"[0-9]{1,9},[0-9]{1,2}|[0-9],[0-9]{4,12}|0,[0-9]{3}")

Words = Sequence[str]


class Number(NamedTuple):
    end: int
    """The index of the word after it."""
    value: float
    others: tuple[float, ...] = ()
    """What else it may mean, since people leave the point unsaid: "two fifty" is 250, or else 2.50."""
    unit: str | None = None
    """The currency that was named, or `THIRTY_SECONDS` or `CENTS`."""

    @property
    def plain(self) -> float:
        """An int where it is whole, as a period must be."""
        return int(self.value) if float(self.value).is_integer() else self.value

    def nearest(self, price: float) -> float:
        readings = [reading for reading in (self.value, *self.others) if reading > 0] or [price]
        return (
            min(readings, key=lambda reading: abs(math.log(reading / price))) if self.others else self.value
        )


def begins_number(words: Words, start: int) -> bool:
    """A quick test, which every number passes."""
    word = _at(words, start)
    return (
        word[-1:].isdigit() or word in _FIRST_WORDS or (word == "a" and _at(words, start + 1) in NUMBER_WORDS)
    )


def read_number(words: Words, start: int) -> Number | None:
    """The longest price or amount that starts at `words[start]`, in a list of lower-case words."""
    if not begins_number(words, start):
        return None
    negative = _at(words, start) in ("minus", "negative")
    at = start + negative
    if bond := _IN_THIRTY_SECONDS.fullmatch(_at(words, at)):
        return Number(
            at + 1,
            int(bond[1]) + (int(bond[2]) + {"2": 0.25, "5": 0.5, "7": 0.75}.get(bond[3], 0)) / 32,
            (),
            THIRTY_SECONDS,
        )
    unit = _SIGNS.get(_at(words, at))
    at += unit is not None
    found = _written(words, at) or _spoken(words, at)
    if found is None:
        return None
    end, readings = found
    scale = Decimal(-1 if negative else 1)
    if _at(words, end) == "and" and (fraction := _FRACTIONS.get((_at(words, end + 1), _at(words, end + 2)))):
        end, readings = end + 3, [readings[0] + Decimal(fraction)]
    if _at(words, end) in _SCALES:
        end, scale, readings = end + 1, scale * _SCALES[words[end]], readings[:1]
    if _at(words, end) in _CENTS:
        end, scale, readings, unit = end + 1, scale / 100, readings[:1], CENTS
    elif _at(words, end) in _MONEY or (_at(words, end) in _SIGNS and not _written(words, end + 1)):
        unit = _MONEY.get(words[end]) or _SIGNS[words[end]]
        end, cents = _cents(words, end + 1)
        readings = [readings[0] + cents] if cents else readings
    elif _at(words, end) == "and" and _at(words, (found_cents := _cents(words, end))[0] - 1) in _CENTS:
        end, readings = found_cents[0], [readings[0] + found_cents[1]]
    if unit == "EUR" and re.fullmatch(r"[1-9]\.[0-9]00", _at(words, at)):  # €1.500
        readings = [readings[0] * 1_000, *readings]
    value, *others = (float(reading * scale) for reading in readings)
    return Number(end, value, tuple(others), unit)


def read_count(words: Words, start: int) -> Number | None:
    """A period or a length. Words are not run together as in a price: "nine twenty one" is 9, then 21."""
    if _at(words, start) in ("minus", "negative"):
        count = read_count(words[: start + 6], start + 1) if _at(words, start + 1) != words[start] else None
        return count and Number(count.end, -count.value)
    if _PLAIN.fullmatch(_at(words, start)):
        return Number(start + 1, float(words[start]))
    if _at(words, start) in _TENS and _at(words, start + 2) == "hundred":  # "fifty two hundred day"
        return Number(start + 1, _TENS[words[start]])
    if _at(words, start) in ("one", "two") and _at(words, start + 1) in _TENS:
        end, rest = _below_hundred(words, start + 1) or (start, 0)
        return Number(end, _DIGITS[words[start]] * 100 + rest)
    found = _cardinal(words, start)
    return found and Number(*found)


def _at(words: Words, index: int) -> str:
    return words[index] if index < len(words) else ""


def _written(words: Words, at: int) -> tuple[int, list[Decimal]] | None:
    word = _at(words, at)
    if _GROUPED.fullmatch(word):
        word = word.replace(",", "")
    elif _DECIMAL_COMMA.fullmatch(word):
        word = word.replace(",", ".")
    elif re.fullmatch(r"[1-9][0-9]{1,2}\.000", word):  # As thousands are written in much of Europe.
        return at + 1, [Decimal(word.replace(".", "")), Decimal(word)]
    if not _PLAIN.fullmatch(word):
        return None
    if _at(words, at + 1) == "hundred":
        rest = _at(words, at + 2)
        tens = len(rest) == 2 and rest.isdecimal() and _at(words, at + 3) in _AFTER_A_PRICE
        return at + 2 + tens, [Decimal(word) * 100 + (int(rest) if tens else 0)]
    end, decimals = _decimals(words, at + 1) if word.isdigit() else (at + 1, "")
    return end, [Decimal(word + decimals)]


def _spoken(words: Words, at: int) -> tuple[int, list[Decimal]] | None:
    end, groups = _groups(words, at)
    if (cardinal := _cardinal(words, at)) and (cardinal[0] > end or len(groups) == 1):
        end, whole = cardinal
        if (cents := _below_hundred(words, end)) and cents[1] >= 10 and whole > 100:
            return cents[0], [whole + Decimal(cents[1]) / 100]
        groups = [str(whole)]
    end, decimals = _decimals(words, end)
    if not groups and not decimals:
        return None
    digits = "".join(groups) or "0"
    if decimals or len(groups) == 1:
        return end, [Decimal(digits + decimals)]
    usual = len(digits) - 2 if len(digits) > 3 and len(groups[-1]) == 2 else len(digits)
    points = dict.fromkeys([usual, len(digits), len(groups[0]), len(digits) - len(groups[-1])])
    return end, [Decimal(f"{digits[:point]}.{digits[point:]}") for point in points]


def _groups(words: Words, at: int) -> tuple[int, list[str]]:
    """Digits said in ones and twos: "one oh eight fifty" is 1, 08, 50."""
    groups: list[str] = []
    while len(groups) < 12:
        if _at(words, at) in _OH and groups and (_at(words, at + 1) in _DIGITS or _at(words, at + 1) in _OH):
            groups.append(f"0{_DIGITS.get(words[at + 1], 0)}")
            at += 2
        elif found := _below_hundred(words, at):
            at, value = found
            groups.append(str(value))
        else:
            break
    return at, groups


def _decimals(words: Words, at: int) -> tuple[int, str]:
    if _at(words, at) not in ("point", "dot", "spot"):
        return at, ""
    end, digits = at + 1, ""
    if _at(words, end).isascii() and _at(words, end).isdigit():
        return end + 1, f".{words[end][:20]}"
    while len(digits) < 20:
        if _at(words, end) in _OH:
            end, digits = end + 1, f"{digits}0"
        elif found := _below_hundred(words, end):
            end, digits = found[0], f"{digits}{found[1]}"
        else:
            break
    return (end, f".{digits}") if digits else (at, "")


def _cents(words: Words, at: int) -> tuple[int, Decimal]:
    """What follows "dollars": "and fifty cents", or a bare "fifty"."""
    joined = _at(words, at) == "and"
    found = read_count(words, at + joined)
    if found and 0 < found.value < 100:
        if _at(words, found.end) in _CENTS:
            return found.end + 1, Decimal(int(found.value)) / 100
        if not joined and found.value >= 10 and _at(words, found.end) in _AFTER_A_PRICE:
            return found.end, Decimal(int(found.value)) / 100
    return at, Decimal(0)


def _below_hundred(words: Words, at: int) -> tuple[int, int] | None:
    word = _at(words, at)
    if word in _TENS:
        unit = _DIGITS.get(_at(words, at + 1), 0)
        return at + 1 + bool(unit), _TENS[word] + unit
    value = _DIGITS.get(word, _TEENS.get(word))
    return None if value is None else (at + 1, value)


def _hundreds(words: Words, at: int) -> tuple[int, int] | None:
    at += _at(words, at) == "a" and _at(words, at + 1) == "hundred"
    found = (at, 1) if _at(words, at) == "hundred" else _below_hundred(words, at)
    if found is None or _at(words, found[0]) != "hundred":
        return found
    end, value = found[0] + 1, found[1] * 100
    joined = _at(words, end) == "and"
    rest = _below_hundred(words, end + joined)
    # In "one hundred and two hundred" and "two hundred and two ten", a second number has begun.
    if rest is None or _at(words, rest[0]) == "hundred" or (joined and _below_hundred(words, rest[0])):
        return end, value
    return rest[0], value + rest[1]


def _cardinal(words: Words, at: int) -> tuple[int, int] | None:
    article = _at(words, at) == "a" and _at(words, at + 1) in ("thousand", "million", "grand")
    found = (at + 1, 1) if article else _hundreds(words, at)
    if found is None or _at(words, found[0]) != "thousand":
        return found
    end, value = found[0] + 1, found[1] * 1_000
    rest = _hundreds(words, end + (_at(words, end) == "and"))
    if rest is None or rest[1] >= 1_000 or _at(words, rest[0]) in _SCALES:
        return end, value
    return rest[0], value + rest[1]
