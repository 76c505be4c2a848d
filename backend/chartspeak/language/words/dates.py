"""Days, months and years by name: "March 2020", "20th of March", "2027-03-19", "Q2 2024"."""

import calendar
import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from chartspeak.language.words.numbers import read_count, read_number
from chartspeak.language.words.sentence import PAUSE, Sentence

_NAMES = [name.lower() for name in calendar.month_name[1:]]
MONTHS = {name[:length]: number for number, name in enumerate(_NAMES, 1) for length in (3, 9)} | {"sept": 9}
_ISO = re.compile(r"((?:19|20|21)[0-9]{2})-([0-9]{2})(?:-([0-9]{2}))?(?![0-9])")
_YEAR = re.compile(r"(19|20|21)[0-9]{2}")
_DAY = re.compile(r"0?[1-9]|[12][0-9]|3[01]")
_ORDINAL_ENDINGS = ("st", "nd", "rd", "th")
_SLASHED = re.compile(r"([0-9]{1,2})[/.]([0-9]{1,2})[/.]((?:19|20)?[0-9]{2})(?![0-9])")
_ORDINAL_WORDS = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh
twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"""
_ORDINALS = {word: number for number, word in enumerate(_ORDINAL_WORDS.split(), 1)} | {"thirtieth": 30}
_SHARES = {"q": 3, "quarter": 3, "h": 6, "half": 6}
OPENS_A_DATE = frozenset({*MONTHS, *_ORDINALS, "q", "h", "last", "final"})


class Dated(NamedTuple):
    """A stretch of the calendar, as far as it was said."""

    year: int | None = None
    month: int | None = None
    day: int | None = None
    months: int = 1

    def first(self, year: int) -> date:
        """Raises `ValueError` for a day that the calendar lacks, as does `last`."""
        return date(self.year or year, self.month or 1, self.day or 1)

    def last(self, year: int) -> date:
        year, month = self.year or year, self.month + self.months - 1 if self.month else 12
        return date(year, month, self.day or calendar.monthrange(year, month)[1])


def read_dates(sentence: Sentence, start: int) -> Iterator[tuple[int, Dated]]:
    """Each reading that starts there, with the index of the word after it."""
    if iso := _ISO.match(sentence.text, sentence.spans[start][0]):
        if 1 <= int(iso[2]) <= 12:
            dated = Dated(int(iso[1]), int(iso[2]), int(iso[3]) if iso[3] else None)
            yield sentence.index_after(start, iso.end()), dated
        return
    if slashed := _SLASHED.match(sentence.text, sentence.spans[start][0]):
        # 3/4/2020 could be either way round, and is not read.
        month, day = sorted(map(int, slashed.group(1, 2)))
        if 1 <= month <= 12 and (day > 12 or day == month):
            yield (
                sentence.index_after(start, slashed.end()),
                Dated(int(slashed[3].rjust(4, "0").replace("00", "20", slashed[3][2:] == "")), month, day),
            )
    yield from ((end, Dated(year)) for end, year in _years(sentence, start))
    for end, dated in _without_year(sentence, start):
        yield end, dated
        end += sentence.word(end) in (PAUSE, "of", "in")
        yield from ((stop, dated._replace(year=year)) for stop, year in _years(sentence, end))


def _years(sentence: Sentence, at: int) -> Iterator[tuple[int, int]]:
    """2020, '08, "twenty twenty three", "two thousand nine", "nineteen ninety nine"."""
    word = sentence.word(at)
    if _YEAR.fullmatch(word):
        yield at + 1, int(word)
    elif len(word) == 2 and word.isdecimal() and sentence.text[: sentence.spans[at][0]].endswith("'"):
        yield at + 1, int(word) + (2000 if word < "50" else 1900)
    elif (
        word in ("twenty", "nineteen")
        and (rest := read_count(sentence.words[at + 1 : at + 3], 0))
        and 10 <= rest.value < (50 if word == "twenty" else 100)
    ):
        yield at + 1 + rest.end, int(rest.value) + (2000 if word == "twenty" else 1900)
    elif word in ("twenty", "two") and (number := read_number(sentence.words, at)):
        yield from (
            (number.end, int(each)) for each in (number.value, *number.others) if each in range(1950, 2100)
        )


def _without_year(sentence: Sentence, start: int) -> Iterator[tuple[int, Dated]]:
    word = sentence.word(start)
    place, unit = _day(sentence, start + (word in _SHARES)), word
    if word not in _SHARES:
        unit = sentence.word(place[0] if place else start + 1)
        if place:
            place = place[0] + 1, place[1]
        elif sentence.word(start + 2) == "of":  # "Last quarter of 2020."
            place = start + 2, 12 // _SHARES.get(unit, 1)
    if (
        place
        and unit in _SHARES
        and place[1] * _SHARES[unit] <= 12
        and sentence.word(start) not in ("1", "2", "3", "4", "one", "two")
    ):
        yield place[0], Dated(month=(place[1] - 1) * _SHARES[unit] + 1, months=_SHARES[unit])
    elif word in MONTHS and not (
        word == "may" and sentence.word(start + 1) in ("i", "you", "we", "be", "take")
    ):
        yield start + 1, Dated(month=MONTHS[word])
        if day := _day(sentence, start + 1 + (sentence.word(start + 1) == "the")):
            yield day[0], Dated(month=MONTHS[word], day=day[1])
    elif day := _day(sentence, start):
        at = day[0] + (sentence.word(day[0]) == "of")
        if sentence.word(at) in MONTHS:
            yield at + 1, Dated(month=MONTHS[sentence.word(at)], day=day[1])


def _day(sentence: Sentence, at: int) -> tuple[int, int] | None:
    tens = {"twenty": 20, "thirty": 30}.get(sentence.word(at), 0)
    if ordinal := _ORDINALS.get(sentence.word(at + bool(tens))):
        return at + 1 + bool(tens), tens + ordinal
    if not _DAY.fullmatch(sentence.word(at)):
        spoken = read_count(sentence.words[: at + 2], at)
        return (spoken.end, int(spoken.value)) if spoken and spoken.value in range(1, 32) else None
    return at + 1 + (sentence.word(at + 1) in _ORDINAL_ENDINGS), int(sentence.word(at))
