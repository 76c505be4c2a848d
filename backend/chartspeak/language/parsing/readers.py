"""The kinds of value that code reads, and not rules. Each reader gives every value that starts at a word."""

import itertools
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import timedelta
from functools import lru_cache
from typing import Any, NamedTuple

from chartspeak.core.errors import Refused
from chartspeak.formulas.indicators import INDICATORS
from chartspeak.formulas.parse import is_built_in_name, is_condition, parse
from chartspeak.formulas.printing import text_of
from chartspeak.language.outcomes import Situation
from chartspeak.language.parsing.amounts import AMOUNTS
from chartspeak.language.parsing.guards import GUARDS
from chartspeak.language.parsing.statements import STATEMENTS
from chartspeak.language.values import Formula
from chartspeak.language.words.dates import MONTHS, OPENS_A_DATE, read_dates
from chartspeak.language.words.lists import word_list
from chartspeak.language.words.numbers import begins_number
from chartspeak.language.words.sentence import LISTED_TICKER, PASTED, PAUSE, Sentence
from chartspeak.language.words.symbols import Mention, SymbolReader, is_compared

_LONGEST_TEXT = 12
_MOST_FORMULAS = 6
_QUOTED = re.compile(r"""(?<=")[^"]+(?=")|(?<=')[^']+(?=')""")
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_FORMULA_SIGN = re.compile(r"[(\[_*/]|\w\.[a-z]| - ", re.IGNORECASE)
_FORMULA_PIECE = re.compile(r"""\s*("[^"]*"|'[^']*'|[\w.]+|.)""")
_MID_SUM = re.compile(r"\d\) *[-+*/] *\Z")
_GOES_ON = re.compile(r"[.=:-]\w")
_NAMED = frozenset({"list", "watchlist", "line", "level", "called", "from", "setup", "layout"})
_TICKER = re.compile(LISTED_TICKER)

_DATES = frozenset({"dated", "whole_date", "month", "year"})
_ANYWHERE = frozenset({*GUARDS, *STATEMENTS, "code", "day", "text", "quoted", "anything"})
_AT_A_NUMBER = _DATES | {*AMOUNTS, "mention"}
READERS = (
    _ANYWHERE
    | _AT_A_NUMBER
    | {
        "capitals",
        "gerund",
        "alert_id",
        "dash",
        "written",
        "written_test",
        "list_name",
        "setup_name",
        "drawn_label",
        "new_name",
        "tickers",
    }
)


class Found(NamedTuple):
    end: int
    value: Any
    cost: float = 0


@lru_cache(maxsize=1_024)
def _words_of(name: str) -> list[str]:
    return Sentence(name).words


class Readers:
    """For one sentence."""

    def __init__(self, sentence: Sentence, situation: Situation, symbols: SymbolReader) -> None:
        self._sentence, self._words, self._situation, self._symbols = (
            sentence,
            sentence.words,
            situation,
            symbols,
        )
        workspace = situation.chart.workspace
        self._own = workspace.own_formulas
        self._lists = [each.name for each in workspace.lists[1:]]
        self._setups = [each.name for each in workspace.setups]
        self._labels = [
            each.label
            for each in situation.chart.drawings
            if each.label and each.type in ("level", "trendline", "zone")
        ]
        self._anywhere = (
            _ANYWHERE
            | ({"drawn_label"} if self._labels else set())
            | ({"list_name"} if self._lists else set())
            | ({"setup_name"} if self._setups else set())
            | ({"written", "written_test"} if self._own else set())
        )
        self._has_formula = bool(_FORMULA_SIGN.search(sentence.text))

    def worth_trying(self, at: int) -> frozenset[str]:
        """The readers that could find anything at a word. Trying them all takes three times as long."""
        if at == len(self._words):
            return frozenset(GUARDS)
        word, written, readers = self._words[at], self._sentence.written(at, at + 1), set[str]()
        if begins_number(self._words, at):
            readers |= _AT_A_NUMBER
        if word in OPENS_A_DATE:
            readers |= _DATES
        if word.endswith("ing"):
            readers.add("gerund")
        if not _NAMED.isdisjoint(self._words[max(at - 2, 0) : at + 3]):
            readers.add("new_name")
        if self._situation.own_symbols or self._symbols.may_begin(self._sentence, at):
            readers |= {"mention", "capitals"}
        if self._has_formula and word != PAUSE:
            readers |= {"written", "written_test"}
        if written.isupper() or word == PASTED:
            readers.add("tickers")
        return self._anywhere.union(readers, ("dash",) * (written == "-"), ("alert_id",) * (word == "a"))

    def read(self, reader: str, start: int) -> list[Found]:
        sentence = self._sentence
        if reader in GUARDS:
            return [Found(start, None)] if GUARDS[reader](sentence, start) else []
        if reader in AMOUNTS:
            found = AMOUNTS[reader](sentence, start)
            return [
                Found(end, value, 0.05 * len(value[1:]) if type(value) is tuple else 0)
                for end, value in found
            ]
        if reader in STATEMENTS:
            ends, cost_a_word = STATEMENTS[reader]
            return [Found(end, None, cost_a_word * (end - start)) for end in ends(sentence, start)]
        return list(getattr(self, reader)(start))

    def mention(self, start: int) -> Iterator[Found]:
        for order, (end, mention) in enumerate(
            self._symbols.read(self._sentence, start, self._situation.own_symbols)
        ):
            if "".join(self._words[start:end]) not in INDICATORS or (mention.sure and end == start + 1):
                mention = self._symbols.among(mention, self._sentence, self._situation.own_symbols)
                mention = self._symbols.as_future(mention, self._sentence, self._situation.chart)
                yield Found(end, mention, order / 1_000 + (0 if mention.sure else 0.3))

    def code(self, start: int) -> Iterator[Found]:
        return itertools.starmap(Found, self._symbols.code(self._sentence, start))

    def capitals(self, start: int) -> Iterator[Found]:
        """A ticker that is written in capitals to tell it from the word: NOW, ALL, ON."""
        word = self._words[start]
        if (
            self._is_capitals(start)
            and not _GOES_ON.match(self._sentence.text, self._sentence.spans[start][1])
            and len(word) > 1
            and (
                word in word_list("english")
                or word in word_list("traded")
                or is_compared(self._sentence, start)
            )
        ):
            yield from (found for found in self.mention(start) if found.end == start + 1)

    def tickers(self, start: int) -> Iterator[Found]:
        """In a list, whatever is in capitals is a ticker, and the tool says if there is none such."""
        text, (offset, stop) = self._sentence.text, self._sentence.spans[start]
        if self._words[start] == PASTED:
            yield Found(
                start + 1,
                tuple(Mention((each,), (offset, stop)) for each in _TICKER.findall(text, offset, stop)),
            )
        elif self._is_capitals(start) and (found := _TICKER.match(text, offset)) and found.end() >= stop:
            yield Found(self._sentence.index_after(start, found.end()), (Mention((found[0],), found.span()),))

    def list_name(self, start: int) -> Iterator[Found]:
        return self._names(start, self._lists)

    def drawn_label(self, start: int) -> Iterator[Found]:
        return self._names(start, self._labels)

    def setup_name(self, start: int) -> Iterator[Found]:
        return self._names(start, self._setups)

    def written(self, start: int) -> Iterator[Found]:
        return self._formulas(start, condition=False)

    def written_test(self, start: int) -> Iterator[Found]:
        return self._formulas(start, condition=True)

    def dash(self, start: int) -> Iterator[Found]:
        yield Found(start + 1, None)

    def alert_id(self, start: int) -> Iterator[Found]:
        if self._sentence.word(start + 1).isdigit() and self._sentence.touches_digit(start):
            yield Found(start + 2, f"a{self._words[start + 1]}")

    def dated(self, start: int) -> Iterator[Found]:
        return itertools.starmap(Found, read_dates(self._sentence, start))

    def whole_date(self, start: int) -> Iterator[Found]:
        return (found for found in self.dated(start) if found.value.day)

    def month(self, start: int) -> Iterator[Found]:
        if self._words[start] in MONTHS:
            yield Found(start + 1, MONTHS[self._words[start]])

    def year(self, start: int) -> Iterator[Found]:
        return (
            Found(end, dated.year) for end, dated in read_dates(self._sentence, start) if dated.month is None
        )

    def day(self, start: int) -> Iterator[Found]:
        """One day, as a tool takes it. Without a year it is the next such day."""
        today, word = self._situation.today, self._words[start]
        days_ahead = {name: (number - today.weekday()) % 7 for number, name in enumerate(_WEEKDAYS)}
        days_ahead |= {"yesterday": -1, "today": 0, "tomorrow": 1}
        if word in days_ahead:
            yield Found(start + 1, str(today + timedelta(days_ahead[word])))
        for end, dated in read_dates(self._sentence, start):
            if dated.day:
                with suppress(ValueError):
                    yield Found(end, str(dated.first(today.year + (dated.first(today.year) < today))))

    def quoted(self, start: int) -> Iterator[Found]:
        if quoted := _QUOTED.match(self._sentence.text, self._sentence.spans[start][0]):
            yield Found(self._sentence.index_after(start, quoted.end()), quoted[0])

    def text(self, start: int) -> Iterator[Found]:
        """Words as they were written: those in quotes, or else any run short of a pause."""
        if quoted := next(self.quoted(start), None):
            yield quoted
            return
        keeps_my = self._words[start] == "my" and not {"label", "labeled"}.isdisjoint(self._words[:start])
        for end in range(start + 1, min(start + _LONGEST_TEXT, len(self._words)) + 1):
            if self._words[end - 1] == PAUSE:
                return
            # Ending early is dear, lest the rest of the text be taken for a request.
            whole = self._sentence.word(end) in ("", PAUSE, "and", "then", "please", "with")
            links = sum(
                word in ("and", "with", "containing", "holding", "including")
                for word in self._words[start:end]
            )
            yield Found(
                end,
                self._sentence.written(start, end),
                (2 * links + 0.03) * (end - start) + (0.5 if whole else 4) - 0.1 * keeps_my,
            )

    def new_name(self, start: int) -> Iterator[Found]:
        """Of a list: a word or two, none of them a small one."""
        for found in self.text(start) if self._words[start] not in ("called", "named") else ():
            if found.end - start < 3 and word_list("light").isdisjoint(self._words[start : found.end]):
                yield found._replace(cost=0.5)

    def anything(self, start: int) -> Iterator[Found]:
        yield Found(len(self._words), None)

    def gerund(self, start: int) -> Iterator[Found]:
        """The start of a statement with its subject left off: "scalping today"."""
        if self._words[start] not in word_list("verbs"):
            yield Found(start + 1, None)

    def _is_capitals(self, at: int) -> bool:
        return self._sentence.written(at, at + 1).isupper() and not self._sentence.shouted

    def _names(self, start: int, names: Iterable[str]) -> Iterator[Found]:
        for name in names:
            words = _words_of(name)
            if words and self._words[start : start + len(words)] == words:
                yield Found(start + len(words), name, -0.2)

    def _formulas(self, start: int, *, condition: bool) -> Iterator[Found]:
        """The user's own names, and arithmetic or a call in the formula language: sma(volume, 50)[1] * 2."""
        sentence, depth, offset = self._sentence, 0, self._sentence.spans[start][0]
        candidates = [(found.end, found.value) for found in self._names(start, self._own)]
        # In the middle of a sum, the formula that began earlier has read on.
        begins = self._has_formula and not _MID_SUM.search(sentence.text, max(offset - 8, 0), offset)
        for piece in _FORMULA_PIECE.finditer(sentence.text, offset) if begins else ():
            depth += piece[1] in "([" if len(piece[1]) == 1 else 0
            depth -= piece[1] in ")]" if len(piece[1]) == 1 else 0
            is_operand = (
                piece[1] in (")", "]")
                or piece[1][0] in ".0123456789"
                or is_built_in_name(piece[1].lower().split(".")[0])
            )
            if depth < 0 or (not depth and not is_operand and piece[1] not in "+-*/"):
                break
            text = sentence.text[offset : piece.end()].rstrip(".")
            if (
                not depth
                and is_operand
                and _FORMULA_SIGN.search(text)
                and sentence.text[piece.end() : piece.end() + 1] not in ("(", "[")
            ):
                candidates.append((sentence.index_after(start, piece.end()), text))
        for end, text in candidates[-_MOST_FORMULAS:]:
            with suppress(Refused):
                tree = parse(text, self._own)
                # Arithmetic gets no brackets, so that what follows it in words binds as it would if typed.
                if is_condition(tree) == condition:
                    yield Found(
                        end,
                        Formula(text_of(tree) if not condition and text[0] != "(" else f"({text_of(tree)})"),
                        -0.1,
                    )
