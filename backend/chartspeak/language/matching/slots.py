"""The readers that a slot can name. Each gives every value that starts at a word, and where it ends."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta
from typing import NamedTuple

from chartspeak.language.matching.amounts import AMOUNTS
from chartspeak.language.matching.conditions import CONDITIONS
from chartspeak.language.matching.statements import STATEMENTS
from chartspeak.language.outcomes import Situation
from chartspeak.language.words.dates import MONTHS, read_dates
from chartspeak.language.words.lists import word_list
from chartspeak.language.words.numbers import begins_number
from chartspeak.language.words.sentence import PAUSE, Sentence
from chartspeak.language.words.symbols import SymbolReader

_LONGEST_TEXT = 12
_QUOTED = re.compile(r"""(?<=")[^"]+(?=")|(?<=')[^']+(?=')""")
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")

_DATES = frozenset({"dated", "month", "year"})
_ANYWHERE = frozenset({*CONDITIONS, *STATEMENTS, "code", "alert_id", "day", "text", "anything"})
_AT_A_NUMBER = _ANYWHERE | _DATES | {*AMOUNTS, "mention"}
READERS = _AT_A_NUMBER | {"capitals", "gerund"}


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
        self.worth_trying = [*map(self._worth_trying, range(len(self._words))), frozenset(CONDITIONS)]
        """At each word, the readers that could find anything. Trying them all takes three times as long."""

    def _worth_trying(self, at: int) -> frozenset[str]:
        word, readers = self._words[at], _ANYWHERE
        if begins_number(self._words, at):
            return _AT_A_NUMBER
        if word in MONTHS or word == "q":
            readers |= _DATES
        elif word.endswith("ing"):
            readers |= {"gerund"}
        if self._situation.own_symbols or self._symbols.may_begin(self._sentence, at):
            readers |= {"mention", "capitals"}
        return readers

    def read(self, reader: str, start: int) -> list[Value]:
        found = self._known.get((reader, start))
        if found is None:
            found = self._known[reader, start] = self._read(reader, start)
        return found

    def _read(self, reader: str, start: int) -> list[Value]:
        sentence = self._sentence
        if reader in CONDITIONS:
            return [Value(start, None)] if CONDITIONS[reader](sentence, start) else []
        if reader in AMOUNTS:
            found = AMOUNTS[reader](sentence, start)
            return [
                Value(end, value, 0.05 * len(value[1:]) if type(value) is tuple else 0)
                for end, value in found
            ]
        if reader in STATEMENTS:
            ends, cost_a_word = STATEMENTS[reader]
            return [Value(end, None, cost_a_word * (end - start)) for end in ends(sentence, start)]
        return list(getattr(self, reader)(start))

    def mention(self, start: int) -> Iterator[Value]:
        for end, mention in self._symbols.read(self._sentence, start, self._situation.own_symbols):
            yield Value(end, mention, 0 if mention.sure else 0.3)

    def code(self, start: int) -> Iterator[Value]:
        for end, mention in self._symbols.code(self._sentence, start):
            yield Value(end, mention)

    def capitals(self, start: int) -> Iterator[Value]:
        """A ticker that is written in capitals to tell it from the word: NOW, ALL, ON."""
        word = self._words[start]
        capitals = self._sentence.written(start, start + 1).isupper() and not self._sentence.shouted
        if capitals and len(word) > 1 and word in word_list("english"):
            yield from (found for found in self.read("mention", start) if found.end == start + 1)

    def alert_id(self, start: int) -> Iterator[Value]:
        if self._words[start] == "a" and self._sentence.word(start + 1).isdigit():
            yield Value(start + 2, f"a{self._words[start + 1]}")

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

    def anything(self, start: int) -> Iterator[Value]:
        yield Value(len(self._words), None)

    def gerund(self, start: int) -> Iterator[Value]:
        """The start of a statement with its subject left off: "scalping today"."""
        if self._words[start] not in self._symbols.vocabulary:
            yield Value(start + 1, None)
