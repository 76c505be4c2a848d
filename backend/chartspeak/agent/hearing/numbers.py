"""The prices that a number in a transcript may stand for.

A trader says "one eighty two fifty" with no "hundred" or "point", so a recogniser guesses where they go.
It writes 182.50, 18250, 1.82.50, 182 50, or 180-250 if it ends the number at "eighty".
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from chartspeak.core.words import price_text
from chartspeak.language.words.numbers import NUMBER_WORDS, read_number

_RUN = re.compile(
    r"(?<![\w.,:])\d{1,12}(?:(?:[-.,:] ?| )\d{1,12}){0,3}(k| thousand)?(?![\w%]|[-.,:]\d)", re.I
)
_NUMBER = re.compile(r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?")
_TEEN_OR_TENS = re.compile(r"(?:1([3-9])|([3-9])0)(?=(?:\d\d|000)?(?:\.|$))")


@dataclass(frozen=True)
class HeardNumber:
    start: int
    end: int
    text: str
    """In digits, however it was written."""
    exact: bool = False
    """Its size was spelled out, as in "65k" or "two hundred"."""

    @property
    def parts(self) -> list[float]:
        """The numbers as they are written: one, unless it is garbled or a list."""
        return [float(part.replace(",", "")) for part in _NUMBER.findall(self.text)]

    @property
    def joined(self) -> str:
        """As a single number, so that the grammar can read the rest of the sentence."""
        return self.text.replace(",", "") if len(self.parts) == 1 else "".join(self._groups)

    @property
    def padded(self) -> bool:
        """Like 180.250, with a last zero that the number 180.25 would not be given."""
        return bool(re.fullmatch(r"\d+\.\d{2,}0", self.text))

    def face_value(self, decimals: int) -> float | None:
        """None if it is not one number, or may be two run together, like 180.250."""
        overlong = len(self.text.partition(".")[2]) > max(2, decimals)
        return None if len(self.parts) > 1 or (overlong and self._rejoined) else self.parts[0]

    def same_sounding(self, decimals: int) -> Iterator[float]:
        """The same digits with the point elsewhere: before the cents, or anywhere in an exchange rate."""
        for digits in () if self.exact else filter(None, (self._rejoined, "".join(self._groups))):
            for places in (0, 2, *range(3, decimals + 1)):
                point = len(digits) - places
                if not places or (point > 0 and int(digits[point:])):
                    yield float(f"{digits[:point]}.{digits[point:]}")

    def similar(self) -> Iterator[float]:
        """What a mishearing or a trader's shorthand would give: worth offering, but not assuming."""
        digits = self.joined
        for found in _TEEN_OR_TENS.finditer(digits):
            other = f"{found[1]}0" if found[1] else f"1{found[2]}"
            swapped = Decimal(digits[: found.start()] + other + digits[found.end() :])
            yield from (float(swapped), float(swapped / 100))
        if len(digits) == 2:  # "Two" and "four" are lost as "to" and "for".
            yield from (float(f"2{digits}"), float(f"4{digits}"))
        yield from (float(Decimal(digits).scaleb(power)) for power in range(-4, 4))

    def replaced(self, sentence: str, text: str) -> str:
        return sentence[: self.start] + text + sentence[self.end :]

    @property
    def _groups(self) -> list[str]:
        return re.findall(r"\d+", self.text)

    @property
    def _rejoined(self) -> str | None:
        """The digits of 180-250 as 18250: "eighty" and "two" were one number."""
        first, *rest = self._groups
        ends_in_tens = len(first) > 1 and first[-1] == "0" and first[-2] > "1"
        return first[:-1] + "".join(rest) if ends_in_tens and rest and rest[0][0] != "0" else None


def numbers_in(sentence: str) -> list[HeardNumber]:
    """Last first, so that one can be replaced without moving the next."""
    return sorted((*_in_digits(sentence), *_in_words(sentence)), key=lambda number: -number.start)


def with_numbers_joined(sentence: str) -> str:
    for number in numbers_in(sentence):
        if len(number.parts) > 1:
            sentence = number.replaced(sentence, number.joined)
    return sentence


def _in_digits(sentence: str) -> Iterator[HeardNumber]:
    for run in _RUN.finditer(sentence):
        if not run[1]:
            yield HeardNumber(*run.span(), run[0])
        elif _NUMBER.fullmatch(count := run[0].removesuffix(run[1])):
            yield HeardNumber(*run.span(), f"{Decimal(count.replace(',', '')) * 1_000:f}", exact=True)


def _in_words(sentence: str) -> Iterator[HeardNumber]:
    found = list(re.finditer(r"\w+|[,.]", sentence))
    words = [word[0].lower() for word in found]
    at = 0
    while at < len(words):
        read = read_number(words, at) if words[at] in NUMBER_WORDS else None
        if read and not any(word[0].isdigit() for word in words[max(0, at - 1) : read.end]):
            text = price_text(read.value).removesuffix(".00")
            yield HeardNumber(found[at].start(), found[read.end - 1].end(), text, exact=not read.others)
        at = read.end if read else at + 1
