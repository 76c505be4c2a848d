"""The slots that read numbers and lists of them."""

import re
from collections.abc import Callable, Iterator

from chartspeak.language.words.numbers import Number, read_count, read_number
from chartspeak.language.words.sentence import PAUSE, Sentence

Amounts = Iterator[tuple[int, object]]
"""Each value that starts at a word, with the index of the word after it."""

USUAL_AVERAGES = frozenset({5, 8, 9, 10, 13, 20, 21, 30, 34, 40, 50, 55, 65, 89, 100, 150, 200})
_PLURALS = frozenset({"emas", "smas", "mas", "averages"})
_LONGEST_LIST = 8
_BETWEEN = frozenset({PAUSE, "and", "n", "/", "-", "the", "also", "then"})
_BESIDE_AND = frozenset({"uh", "um", "like", "at", "of", "maybe", "a"})
_PACKED = re.compile(r"[0-9]{1,4}(,[0-9]{1,4}){1,7}")
_ISO_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")
_DAY_SPANS = frozenset((count,) for count in (1, 2, 3, 4, 5, 7, 30, 60, 90, 180, 365))
_WEEK_SPANS = frozenset((count,) for count in (*range(1, 10), 12, 13, 26, 52))
_BAR_UNITS = frozenset({"minute", "minutes", "min", "mins", "hour", "hours", "hr"})
_LOTS = frozenset({"shares", "lots", "lot", "contracts", "contract", "units"})


def number(sentence: Sentence, start: int) -> Amounts:
    if found := read_number(sentence.words, start):
        yield found.end, found


def one_price(sentence: Sentence, start: int) -> Amounts:
    """As a list, to be gathered with the next: the two ends of a trendline."""
    if found := read_number(sentence.words, start):
        yield found.end, (found,)


def prices(sentence: Sentence, start: int) -> Amounts:
    return _lists(sentence, start, read_number)


def count(sentence: Sentence, start: int) -> Amounts:
    if found := read_count(sentence.words, start):
        yield found.end, found.plain


def periods(sentence: Sentence, start: int) -> Amounts:
    if _PACKED.fullmatch(sentence.words[start]):
        yield start + 1, tuple(map(int, sentence.words[start].split(",")))
    for end, counts in _lists(sentence, start, read_count):
        if all(each.plain >= 0 for each in counts):  # In "10 EMA minus 30 EMA" it is a sum.
            yield end, tuple(each.plain for each in counts)


def short(sentence: Sentence, start: int) -> Amounts:
    """A period that suits an oscillator. In "RSI 200 day" the 200 day is a moving average."""
    if (found := read_count(sentence.words, start)) and found.value < 50:
        yield found.end, (found.plain,)


def average_days(sentence: Sentence, start: int) -> Amounts:
    """The periods of "the 50 day", but not of "the 5 day" or "the 90 day", which are spans."""
    return (found for found in periods(sentence, start) if found[1] not in _DAY_SPANS)


def average_weeks(sentence: Sentence, start: int) -> Amounts:
    return (found for found in periods(sentence, start) if found[1] not in _WEEK_SPANS)


def usual_average(sentence: Sentence, start: int) -> Amounts:
    """ "Above the 200" is said of an average, and "above the 240" of a price."""
    if (found := read_count(sentence.words, start)) and found.value in USUAL_AVERAGES:
        yield found.end, (found.plain,)


def few(sentence: Sentence, start: int) -> Amounts:
    """How many averages are asked for: "two EMAs", but "2 EMA" has a length of two."""
    if (
        (found := read_count(sentence.words, start))
        and 1 < found.value < 5
        and any(word in _PLURALS for word in sentence.words[found.end : found.end + 4])
    ):
        yield found.end, found.plain


def quantity(sentence: Sentence, start: int) -> Amounts:
    """A number of shares, which only an order speaks of."""
    if (found := read_number(sentence.words, start)) and sentence.word(found.end) in _LOTS:
        yield found.end + 1, None


AMOUNTS: dict[str, Callable[[Sentence, int], Amounts]] = {"price": number} | {
    reader.__name__: reader
    for reader in (
        number,
        one_price,
        prices,
        count,
        periods,
        short,
        average_days,
        average_weeks,
        usual_average,
        few,
        quantity,
    )
}


def _lists(
    sentence: Sentence, start: int, read: Callable[[list[str], int], Number | None]
) -> Iterator[tuple[int, tuple[Number, ...]]]:
    words, numbers = sentence.words, tuple[Number, ...]()
    if _ISO_DATE.match(sentence.text, sentence.spans[start][0]):
        return
    while len(numbers) < _LONGEST_LIST and (found := read(words, start)):
        if words[start : found.end] == ["one"]:  # "One at 180", "an exponential one".
            return
        if numbers and sentence.word(found.end) in _BAR_UNITS:  # "Support at 20, 15 minute chart."
            return
        numbers += (found,)
        yield found.end, numbers
        start = found.end
        while _goes_on(sentence, start, found.end) and not read(words, start):
            start += 1
        mixed = words[start - 1].isalpha() != sentence.word(start).isalpha()
        if start == found.end and (mixed or sentence.glued(start)):  # "Two 44 period", "15 9ema".
            return


def _goes_on(sentence: Sentence, at: int, last_end: int) -> bool:
    """A hesitation alone does not continue a list: "twenty, uh, thirty" may be a correction."""
    word = sentence.word(at)
    joining = {"and", PAUSE} if word in ("at", "a") else {"and"}
    return word in _BETWEEN or (
        word in _BESIDE_AND and not joining.isdisjoint(sentence.words[last_end : at + 2])
    )
