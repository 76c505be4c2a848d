"""The readers that a slot can name. Each gives every value that starts at a word, and where it ends."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import timedelta
from typing import NamedTuple

from chartspeak.agent.grammar.matching import statements
from chartspeak.agent.grammar.outcomes import Situation
from chartspeak.agent.grammar.words.dates import MONTHS, read_dates
from chartspeak.agent.grammar.words.lists import word_list
from chartspeak.agent.grammar.words.numbers import Number, read_count, read_number
from chartspeak.agent.grammar.words.sentence import PAUSE, Sentence
from chartspeak.agent.grammar.words.symbols import SymbolReader

_LONGEST_LIST = 10
_LONGEST_TEXT = 12
_STATEMENTS = {
    "subject": (statements.subject, 0),
    "courteous": (statements.courteous, 0),
    "remark": (statements.remark, 1.5),
    "reason": (statements.reason, 1.5),
    "reported": (statements.reported, 1.5),
    "purpose": (statements.purpose, 0.5),
    "aside": (statements.aside, 1.5),
    "story": (statements.story, 1.4),
}
"""With the cost of each word, so that words which mean something are not passed over."""
_BETWEEN = frozenset({PAUSE, "and", "/", "-", "the", "also", "then", "a"})
_LEANING = frozenset({"uh", "um", "like", "at", "of", "maybe"})
_PACKED = re.compile(r"[0-9]{1,4}(,[0-9]{1,4})+")
_QUOTED = re.compile(r"""(?<=")[^"]+(?=")|(?<=')[^']+(?=')""")
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")


class Value(NamedTuple):
    end: int
    value: object
    cost: float = 0


class Slots:
    """The readers, for one sentence."""

    def __init__(self, sentence: Sentence, situation: Situation, symbols: SymbolReader) -> None:
        self._sentence = sentence
        self._words = sentence.words
        self._situation = situation
        self._symbols = symbols
        self._known: dict[tuple[str, int], list[Value]] = {}

    def read(self, reader: str, start: int) -> list[Value]:
        if start == len(self._words):
            return list(self.ended(start)) if reader == "ended" else []
        if (reader, start) not in self._known:
            if reader in _STATEMENTS:
                ends, cost = _STATEMENTS[reader]
                found = (Value(end, None, cost * (end - start)) for end in ends(self._sentence, start))
            else:
                found = getattr(self, reader)(start)
            self._known[reader, start] = list(found)
        return self._known[reader, start]

    def number(self, start: int) -> Iterator[Value]:
        if number := read_number(self._words, start):
            yield Value(number.end, number)

    price = number

    def end(self, start: int) -> Iterator[Value]:
        """One price, to be gathered with others: an end of a trendline."""
        for found in self.read("number", start):
            yield Value(found.end, (found.value,))

    def prices(self, start: int) -> Iterator[Value]:
        for end, numbers in self._list(start, read_number):
            if self._words[end - 1] == "one" and numbers[-1].value == 1:  # "one at 180", "the other one"
                return
            yield Value(end, numbers, 0.05 * (len(numbers) - 1))

    def count(self, start: int) -> Iterator[Value]:
        if count := read_count(self._words, start):
            yield Value(count.end, _whole(count.value))

    def periods(self, start: int) -> Iterator[Value]:
        if _PACKED.fullmatch(self._words[start]):
            yield Value(start + 1, tuple(map(int, self._words[start].split(","))))
        for end, counts in self._list(start, read_count):
            if self._words[end - 1] == "one" and counts[-1].value == 1:  # "an exponential one"
                return
            yield Value(end, tuple(_whole(count.value) for count in counts), 0.05 * (len(counts) - 1))

    def short(self, start: int) -> Iterator[Value]:
        """A period that suits an oscillator. In "RSI 200 day" the 200 day is a moving average."""
        if (count := read_count(self._words, start)) and count.value < 50:
            yield Value(count.end, (_whole(count.value),))

    def average_days(self, start: int) -> Iterator[Value]:
        """The periods of "the 50 day", but not of "the 5 day" or "the 90 day", which are spans."""
        yield from self._averages(start, spans={1, 2, 3, 4, 5, 7, 30, 60, 90, 180, 365})

    def average_weeks(self, start: int) -> Iterator[Value]:
        yield from self._averages(start, spans={*range(1, 10), 12, 13, 26, 52})

    def quantity(self, start: int) -> Iterator[Value]:
        """ "100 shares", which only an order speaks of."""
        for found in self.read("number", start):
            if self._sentence.word(found.end) in ("shares", "lots", "lot", "contracts", "contract", "units"):
                yield Value(found.end + 1, None)

    def alert_id(self, start: int) -> Iterator[Value]:
        if self._words[start] == "a" and self._sentence.word(start + 1).isdigit():
            yield Value(start + 2, f"a{self._words[start + 1]}")

    def mention(self, start: int) -> Iterator[Value]:
        for end, mention in self._symbols.read(self._sentence, start, self._situation.own_symbols):
            yield Value(end, mention, 0 if mention.sure else 0.3)

    def code(self, start: int) -> Iterator[Value]:
        for end, mention in self._symbols.code(self._sentence, start):
            yield Value(end, mention)

    def capitals(self, start: int) -> Iterator[Value]:
        """A ticker that is written in capitals to tell it from the word: NOW, ALL, ON."""
        word = self._sentence.written(start, start + 1)
        if (
            word.isupper()
            and len(word) > 1
            and word.lower() in word_list("english")
            and not self._sentence.shouted
        ):
            yield from (found for found in self.read("mention", start) if found.end == start + 1)

    def upper(self, start: int) -> Iterator[Value]:
        """Reads nothing, but holds only before a capital: 1M is a month, and 1m a minute."""
        if self._sentence.written(start, start + 1).isupper():
            yield Value(start, None)

    def dated(self, start: int) -> Iterator[Value]:
        for end, dated in read_dates(self._sentence, start):
            yield Value(end, dated)

    def month(self, start: int) -> Iterator[Value]:
        if self._words[start] in MONTHS:
            yield Value(start + 1, MONTHS[self._words[start]])

    def year(self, start: int) -> Iterator[Value]:
        for end, dated in read_dates(self._sentence, start):
            if dated.month is None:
                yield Value(end, dated.year)

    def day(self, start: int) -> Iterator[Value]:
        """One day, as a tool takes it. Without a year it is the next such day."""
        today, word = self._situation.today, self._words[start]
        days_ahead = {name: (number - today.weekday()) % 7 for number, name in enumerate(_WEEKDAYS)}
        days_ahead |= {"yesterday": -1, "today": 0, "tomorrow": 1}
        if word in days_ahead:
            yield Value(start + 1, str(today + timedelta(days_ahead[word])))
        for end, dated in read_dates(self._sentence, start):
            if dated.day:
                with suppress(ValueError):
                    yield Value(end, str(dated.first(today.year + (dated.first(today.year) < today))))

    def text(self, start: int) -> Iterator[Value]:
        """Words as they were written: those in quotes, or else any run short of a pause."""
        if quoted := _QUOTED.match(self._sentence.text, self._sentence.spans[start][0]):
            yield Value(self._sentence.index_after(start, quoted.end()), quoted[0])
            return
        for end in range(start + 1, min(start + _LONGEST_TEXT, len(self._words)) + 1):
            if self._words[end - 1] == PAUSE:
                return
            # Ending early is dear, lest the rest of the text be taken for a request.
            whole = self._sentence.word(end) in ("", PAUSE, "and", "then", "please")
            cost = 0.8 * self._words[start:end].count("and") * (end - start) + (0.5 if whole else 4)
            yield Value(end, self._sentence.written(start, end), cost)

    def ended(self, start: int) -> Iterator[Value]:
        """Reads nothing, but holds only where a clause ends: "go back" is an undo, and "go back a year" is not."""
        if self._sentence.word(start) in ("", PAUSE, "and", "then", "please", "thanks", "again", "now"):
            yield Value(start, None)

    def begun(self, start: int) -> Iterator[Value]:
        """Reads nothing, but holds only where a clause begins: "clear", but not "indicators, clear"."""
        if set(self._words[:start]) <= {PAUSE, "okay", "please", "now", "just", "uh", "um", "alright", "and"}:
            yield Value(start, None)

    def more(self, start: int) -> Iterator[Value]:
        """Reads nothing, but holds only if the sentence goes on: "next, add RSI" steps to no other symbol."""
        if set(self._words[start:]) - {
            PAUSE,
            "please",
            "thanks",
            "one",
            "symbol",
            "ticker",
            "stock",
            "chart",
        }:
            yield Value(start, None)

    def anything(self, start: int) -> Iterator[Value]:
        yield Value(len(self._words), None)

    def acting(self, start: int) -> Iterator[Value]:
        """Reads nothing, but holds only before a deed: "I'm adding" asks for one, and "I'm using" does not."""
        word = self._words[start]
        if word.endswith("ing") and word not in (
            "using",
            "looking",
            "trying",
            "reading",
            "checking",
            "doing",
            "getting",
            "dumping",
            "closing",
        ):
            yield Value(start, None)

    def gerund(self, start: int) -> Iterator[Value]:
        """The start of a statement with its subject left off: "scalping today"."""
        if self._words[start].endswith("ing") and self._words[start] not in self._symbols.vocabulary:
            yield Value(start + 1, None)

    def _averages(self, start: int, spans: set[int]) -> Iterator[Value]:
        for found in self.read("periods", start):
            if found.value not in {(span,) for span in spans}:
                yield found

    def _list(
        self, start: int, read: Callable[[list[str], int], Number | None]
    ) -> Iterator[tuple[int, tuple[Number, ...]]]:
        numbers: tuple[Number, ...] = ()
        while len(numbers) < _LONGEST_LIST and (number := read(self._words, start)):
            numbers += (number,)
            yield number.end, numbers
            start = number.end
            while self._continues_list(start, number.end) and not read(self._words, start):
                start += 1
            # "One 44 period" and "15 9ema" are not lists.
            mixed = self._words[start - 1].isalpha() != self._sentence.word(start).isalpha()
            if start == number.end and (mixed or self._sentence.glued(start)):
                return

    def _continues_list(self, at: int, last_end: int) -> bool:
        """A hesitation alone does not: "twenty, uh, thirty" may be a correction."""
        word = self._sentence.word(at)
        joined = {"and", PAUSE} if word == "at" else {"and"}
        return word in _BETWEEN or (word in _LEANING and bool(joined & set(self._words[last_end : at + 2])))


def _whole(value: float) -> float:
    return int(value) if value == int(value) else value
