"""Finds tickers and company names, and keeps ordinary words from being taken for them."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from chartspeak.core.errors import Refused
from chartspeak.language.words.letters import read_letters
from chartspeak.language.words.lists import english, word_list
from chartspeak.language.words.numbers import read_number
from chartspeak.language.words.sentence import PAUSE, Sentence
from chartspeak.market.symbols import Directory, Listing, name_key, spell
from chartspeak.workspace.state import ChartState

_HOUSEHOLD = 200
WELL_KNOWN = 500
FAMILIAR = 2_000
_LONGEST_NAME = 7

_CHUNK = re.compile(r"\$?[/^]?[A-Za-z0-9]+(?:[-.:/=_][A-Za-z0-9]+)*(?:(?<=1)!)?")
_PLAINLY_A_TICKER = re.compile(
    r"\$\^?[A-Za-z].*|[/^][A-Za-z].*|.+=[XFxf]|.+-(?i:usd)|[A-Z_]+:[A-Z0-9.]+|[A-Z0-9-]*[A-Z0-9]{2}\.[A-Z]{1,2}"
    r"|(?i:[a-z0-9-]{2,}\.(?:l|t|de|pa|ns|hk|ax|sw|ks|tw))"
)
_DOLLAR = frozenset({"dollar", "us dollar", "us", "usd", "greenback"})
_JOINERS = frozenset("-.:/=_")
_INDEFINITE = frozenset({"a", "an", "some", "more", "any", "another", "my", "your"})
_LISTED = frozenset(
    {"stock", "stocks", "shares", "chart", "graph", "futures", "etf", "vs", "daily", "weekly"}
)
_FILLERS = frozenset({"uh", "um"})
_OBJECTS = frozenset({"the", "me", "us", "it", "this", "my", "some"})
_CLIPPED_VERBS = {verb[:at] + verb[at + 1 :] for verb in word_list("verbs") for at in range(1, len(verb))}
_CLIPPED_VERBS |= {"gis", "giz"}  # "Give us."

_Found = tuple[int, tuple[str, ...], bool]
"""Where the words end, the symbols that they may mean, and whether they surely mean one."""


class Mention(NamedTuple):
    symbols: tuple[str, ...]
    """Several, if the name has several meanings."""
    span: tuple[int, int]
    """Where it stands in the text."""
    sure: bool = True
    """If not, the words may well be meant otherwise, and count only beside a verb or other chart words."""


class SymbolReader:
    def __init__(self, directory: Directory, vocabulary: frozenset[str]) -> None:
        self._directory = directory
        self.vocabulary = vocabulary
        self._english = english() | vocabulary
        self._openings = {" ".join(name.split(" ", 2)[:2]) for name in directory.names}
        """The first two words of every name."""
        symbolic = word_list("traded") | word_list("letters") | {"/", "$"}
        self._never_alone = {word for word in vocabulary - symbolic if word not in directory.names}

    def may_begin(self, sentence: Sentence, at: int) -> bool:
        """A quick test that rules out most of the grammar's own words."""
        word, (start, end) = sentence.words[at], sentence.spans[at]
        if word not in self._never_alone or sentence.text[start:end].isupper():
            return word != PAUSE
        second = sentence.word(at + 1)
        chunked = sentence.text[end : end + 1] in _JOINERS and sentence.text[end + 1 : end + 2].isalnum()
        return chunked or f"{word} {second}" in self._openings or word + second in self._directory.names

    def read(self, sentence: Sentence, start: int, own: frozenset[str]) -> Iterator[tuple[int, Mention]]:
        """Each symbol that starts there, with the index of the word after it. The likelier comes first."""
        offset = sentence.spans[start][0]
        if start and sentence.spans[start - 1][0] == offset:
            return
        for reader in (self._marked, self._ticker, self._names, self._pair, self._spelled):
            for end, symbols, sure in reader(sentence, start, own):
                if sentence.word(start - 1) in ("a", "an") and sentence.word(end) in ("", PAUSE):
                    continue  # "I want a Tesla."
                span, future = (offset, sentence.spans[end - 1][1]), f"{symbols[0]}=F"
                if "futures" in sentence.words and self._directory.get(future):  # ES is a stock too.
                    yield end, Mention((future,), span)
                else:
                    yield end, Mention(symbols, span, sure)
                if ":" in sentence.text[slice(*span)]:  # In NASDAQ:META there is no index.
                    return

    def among(self, mention: Mention, sentence: Sentence, own: frozenset[str]) -> Mention:
        """ "Toyota" is the listing that the user has prices for, if it is only on another exchange."""
        name = (
            name_key(sentence.text[slice(*mention.span)]) if own and own.isdisjoint(mention.symbols) else ""
        )
        listings = (self._directory.get(symbol) for symbol in own if "." in symbol) if len(name) > 3 else ()
        held = [each.symbol for each in listings if each and name_key(each.name).split()[0] == name]
        return mention._replace(symbols=tuple(held)) if len(held) == 1 else mention

    def as_future(self, mention: Mention, sentence: Sentence, chart: ChartState) -> Mention:
        """To a trader who has futures in view, or this one listed, a bare "CL" is crude, not Colgate."""
        future, listing = (
            f"{sentence.text[slice(*mention.span)].upper()}=F",
            self._directory.get(mention.symbols[0]),
        )
        if not (self._directory.get(future) and listing and listing.kind == "stock"):
            return mention
        if chart.symbol in mention.symbols or "stock" in sentence.words:
            return mention
        named = (each.symbol for word in sentence.words for each in self._directory.names.get(word, ())[:1])
        in_view = any(
            each.endswith("=F") for each in (*named, *(one.symbol for one in (chart, *chart.others)))
        )
        return mention._replace(symbols=(future,)) if in_view or future in chart.watchlist else mention

    def code(self, sentence: Sentence, start: int) -> Iterator[tuple[int, Mention]]:
        """Whatever follows the word "ticker", listed or not."""
        chunk = _CHUNK.match(sentence.text, sentence.spans[start][0])
        if not chunk or len(chunk[0]) > 12:
            return
        end = sentence.index_after(start, chunk.end())
        last = sentence.word(end) in ("", PAUSE)
        plain = chunk[0].lower() in self._english or chunk[0][0].isdigit()
        listed = self._directory.get(chunk[0].upper())
        if (
            not plain
            or (chunk[0].isupper() and len(chunk[0]) > 1 and not sentence.shouted)
            or (listed and last)
        ):
            with suppress(Refused):
                yield end, Mention((spell(chunk[0]),), chunk.span())

    def _marked(self, sentence: Sentence, start: int, own: frozenset[str]) -> Iterator[_Found]:
        chunk = _CHUNK.match(sentence.text, sentence.spans[start][0])
        if not chunk or (chunk[0].isalnum() and not own):
            return
        text, end = chunk[0], sentence.index_after(start, chunk.end())
        if sentence.spans[end - 1][1] != chunk.end():
            return
        if text.upper() in own and (text.isupper() or text.lower() not in self.vocabulary):
            yield end, (text.upper(),), True
        elif not text.isalnum():
            yield from ((end, symbols, True) for symbols in self._spelling(text))

    def _ticker(self, sentence: Sentence, start: int, _: frozenset[str]) -> Iterator[_Found]:
        word = sentence.written(start, start + 1)
        listing = self._directory.get(word.upper()) if word.isascii() else None
        if listing and (sure := self._trust_ticker(sentence, start, listing)) is not None:
            nicknamed = (
                self._directory.names[word.lower()] if word.lower() in self._directory.nicknames else ()
            )
            if not nicknamed or listing.symbol in _symbols(nicknamed):
                yield start + 1, (listing.symbol,), sure
            elif word.isupper() and listing.rank < WELL_KNOWN // 2 and not sentence.shouted:
                yield start + 1, _symbols((*nicknamed, listing)), True

    def _spelling(self, text: str) -> Iterator[tuple[str, ...]]:
        """$AMD, BRK.B, NASDAQ:TSLA, EUR/USD. The source may know one that the directory does not."""
        if not any(map(str.isalpha, text)) or text[1:].isdigit() or re.match(r"\$[0-9.]+[kK]?$", text):
            return
        plainly = _PLAINLY_A_TICKER.fullmatch(text)
        with suppress(Refused):
            symbol = spell(text)
            if listings := self._directory.find(text.upper() if plainly else symbol):
                if plainly or listings[0].symbol == symbol:
                    yield _symbols(listings)
            elif plainly or symbol.endswith(("=X", "-USD")):
                yield (symbol,)

    def _trust_ticker(self, sentence: Sentence, at: int, listing: Listing) -> bool | None:
        """Whether a bare word is surely this ticker, or None if it is not to be read as one at all."""
        written, word = sentence.written(at, at + 1), listing.symbol.lower()
        before, after = sentence.word(at - 1), sentence.word(at + 1)
        start, end = sentence.spans[at]
        is_part = (
            not {"&", "^"}.isdisjoint(sentence.text[max(start - 1, 0) : end + 1]) and len(word) < 3
        )  # M&M, P&L
        if is_part or sentence.touches_digit(at) or _stands_for_a_verb(sentence, at, listing):
            return None
        capitals = written.isupper() and not sentence.shouted
        cued = before in word_list("symbol_cues") or after in _LISTED
        if capitals and (before in ("ticker", "symbol") or is_compared(sentence, at)):
            return True
        if word in word_list("traded"):
            is_a_noun = before in _INDEFINITE - {"more"} or (
                before == "the" and word in english() and word != "spy"
            )
            return True if capitals or after in _LISTED or not is_a_noun else None
        if len(word) == 1 and word not in "aiu":
            return (capitals and listing.rank < WELL_KNOWN) or (False if cued else None)
        if word in self.vocabulary:
            return (
                False if capitals and len(word) > 1 and (cued or not at) and listing.rank < FAMILIAR else None
            )
        if word in self._english:
            if capitals:
                return listing.rank < WELL_KNOWN
            return False if listing.rank < WELL_KNOWN and (cued or not at) else None
        if written.isupper() or listing.rank < WELL_KNOWN:
            return True
        # In small letters, an obscure ticker is as likely a word of another language.
        leading = before in ("", PAUSE, "the", "okay", "now") or after[:1].isdigit()
        leading = leading and not (
            written.istitle() and after == PAUSE and sentence.word(at + 2)
        )  # "Bon, ..."
        if not cued and (not leading or (len(word) < 3 and at)):
            return None
        return len(word) > 3 or (listing.rank < FAMILIAR and len(word) > 2)

    def _names(self, sentence: Sentence, start: int, _: frozenset[str]) -> Iterator[_Found]:
        first = sentence.words[start]
        if first in ("the", PAUSE) or not first[0].isalnum():
            return
        second = sentence.word(start + 1 + (sentence.word(start + 1) in _FILLERS))
        names = self._directory.names
        # "Door dash" is found without its space, and "Lowe's" without its apostrophe.
        goes_on = f"{first} {second}" in self._openings or first + second in names or second == "'s"
        if first in self._english and not goes_on and first not in names:
            return
        longest = _LONGEST_NAME if goes_on or first not in self._english else 1
        for end in range(start + 1, min(start + longest, len(sentence.words)) + 1):
            last = sentence.words[end - 1]
            if last == PAUSE and len(sentence.words[end - 2]) > 2:
                return
            if last in ("and", PAUSE) or last in _FILLERS:
                continue
            written = sentence.written(start, end)
            if not _FILLERS.isdisjoint(sentence.words[start:end]):  # "Bank of uh America."
                written = " ".join(word for word in sentence.words[start:end] if word not in _FILLERS)
            listings = self._directory.named(written)
            if listings and (sure := self._trust_name(sentence, start, end, listings[0])) is not None:
                yield end, _symbols(listings), sure
                number = read_number(sentence.words, end)  # "Russell two thousand"
                if number and (numbered := self._directory.named(f"{written} {number.value:g}")):
                    yield number.end, _symbols(numbered), True

    def _trust_name(self, sentence: Sentence, start: int, end: int, listing: Listing) -> bool | None:
        written = sentence.written(start, end)
        words = [word for word in sentence.words[start:end] if word != "'s"]
        key = name_key(written)
        listed_as_said = key in self._directory.nicknames or (
            key in self._directory.names and listing.rank < FAMILIAR
        )
        run_together = (
            words[1:] and "".join(words) == name_key(listing.name).split()[0] and listing.rank < WELL_KNOWN
        )  # "Pay pal."
        if not (listed_as_said or run_together) and all(
            len(word) < 3 or word in self.vocabulary for word in words
        ):
            return None
        if sentence.touches_digit(end - 1) and len(words[-1]) < 3 and len(words) == 1:
            return None
        if len(words) > 1:
            return listing.rank < FAMILIAR or key in self._directory.nicknames
        return words[0] not in self._english or self._trust_word(sentence, start, end, listing)

    def _trust_word(self, sentence: Sentence, start: int, end: int, listing: Listing) -> bool | None:
        """A name that is also an English word: Target, Shell, gold."""
        written, word = sentence.written(start, end), sentence.words[start]
        listed = sentence.word(end) in _LISTED
        if sentence.word(start - 1) in _INDEFINITE and not listed:
            return None
        if word == "target" and sentence.word(start - 1) == "the" and not listed:  # It is a plan's.
            return None
        if word in self._directory.nicknames:
            if listing.kind != "stock" or listed or word in word_list("traded"):
                return True
            if written.islower() and sentence.word(start - 1) == "the":  # "Show me the gap."
                return None
            return not written.islower() and word not in self.vocabulary
        cued = sentence.word(start - 1) in word_list("symbol_cues")
        capitalised = start > 0 and written[0].isupper() and not sentence.shouted
        if word in self.vocabulary:
            return None
        if listing.rank < WELL_KNOWN and sentence.word(start - 1) != "the":
            return True
        if listing.rank < FAMILIAR and (capitalised or len(word) > 7):
            return True
        return False if listed or (cued and (capitalised or listing.rank < FAMILIAR)) else None

    def _pair(self, sentence: Sentence, start: int, _: frozenset[str]) -> Iterator[_Found]:
        """ "The euro against the dollar" is one symbol, and no comparison."""
        for link in (start + 1, start + 2):
            if sentence.word(link) not in ("against", "vs", "to"):
                continue
            after = link + 1 + (sentence.word(link + 1) == "the")
            for end in range(after + 1, min(after + 2, len(sentence.words)) + 1):
                base, quoted = " ".join(sentence.words[start:link]), " ".join(sentence.words[after:end])
                if quoted in _DOLLAR:  # The Aussie dollar is listed without its other half.
                    listings = self._directory.names.get(f"{base} dollar") or self._directory.names.get(base)
                else:
                    listings = self._directory.names.get(f"{base} {quoted}")
                if listings and listings[0].kind in ("currency", "coin"):
                    yield end, _symbols(listings), True

    def _spelled(self, sentence: Sentence, start: int, own: frozenset[str]) -> Iterator[_Found]:
        for end, letters, named in read_letters(sentence, start):
            listings = self._directory.find(letters)
            if letters in own:
                yield end, (letters,), True
            # "See you" is not CU, nor "are you" RU.
            elif listings and not (
                named
                and (len(letters) < 3 or letters.lower() in self.vocabulary or listings[0].rank >= FAMILIAR)
            ):
                yield end, _symbols(listings), len(letters) > 2 or listings[0].rank < WELL_KNOWN


def is_compared(sentence: Sentence, at: int) -> bool:
    """Whether the word is paired with another in capitals, as MA is in "compare V and MA"."""
    if {"compare", "vs", "against"}.isdisjoint(sentence.words):
        return False
    return any(
        sentence.word(at + way) in ("and", "vs", "with", "to", "against")
        and sentence.word(at + 2 * way).isalpha()
        and sentence.written(at + 2 * way, at + 2 * way + 1).isupper()
        for way in (-1, 1)
    )


def _stands_for_a_verb(sentence: Sentence, at: int, listing: Listing) -> bool:
    """Slang or a slip at the head of a clause: "shw weekly", "gis the RSI"."""
    if sentence.word(at - 1) not in ("", PAUSE, "okay", "now", "please", "you", "just"):
        return False
    if sentence.written(at, at + 1).isupper() or sentence.word(at + 1) in ("", PAUSE):
        return False
    if sentence.words[at] in _CLIPPED_VERBS:
        return listing.rank > _HOUSEHOLD
    return sentence.word(at + 1) in _OBJECTS and listing.rank >= WELL_KNOWN


def _symbols(listings: tuple[Listing, ...]) -> tuple[str, ...]:
    return tuple(listing.symbol for listing in listings)
