"""Days, months and years by name: "March 2020", "20th of March", "2027-03-19", "Q2 2024"."""

import calendar
import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from chartspeak.language.words.sentence import PAUSE, Sentence

_NAMES = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
]
MONTHS = {name[:length]: number for number, name in enumerate(_NAMES, 1) for length in (3, 9)} | {"sept": 9}
_ISO = re.compile(r"((?:19|20|21)[0-9]{2})-([0-9]{2})(?:-([0-9]{2}))?(?![0-9])")
_YEAR = re.compile(r"(19|20|21)[0-9]{2}")
_DAY = re.compile(r"0?[1-9]|[12][0-9]|3[01]")
_ORDINAL_ENDINGS = ("st", "nd", "rd", "th")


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
    if _YEAR.fullmatch(sentence.word(start)):
        yield start + 1, Dated(int(sentence.word(start)))
    for end, dated in _without_year(sentence, start):
        yield end, dated
        end += sentence.word(end) in (PAUSE, "of")
        if _YEAR.fullmatch(sentence.word(end)):
            yield end + 1, dated._replace(year=int(sentence.word(end)))


def _without_year(sentence: Sentence, start: int) -> Iterator[tuple[int, Dated]]:
    word = sentence.word(start)
    if word == "q" and sentence.word(start + 1) in ("1", "2", "3", "4"):
        yield start + 2, Dated(month=int(sentence.word(start + 1)) * 3 - 2, months=3)
    elif word in MONTHS:
        yield start + 1, Dated(month=MONTHS[word])
        if day := _day(sentence, start + 1 + (sentence.word(start + 1) == "the")):
            yield day[0], Dated(month=MONTHS[word], day=day[1])
    elif day := _day(sentence, start):
        at = day[0] + (sentence.word(day[0]) == "of")
        if sentence.word(at) in MONTHS:
            yield at + 1, Dated(month=MONTHS[sentence.word(at)], day=day[1])


def _day(sentence: Sentence, at: int) -> tuple[int, int] | None:
    if not _DAY.fullmatch(sentence.word(at)):
        return None
    return at + 1 + (sentence.word(at + 1) in _ORDINAL_ENDINGS), int(sentence.word(at))
