"""A sentence as lower-case words, each of which remembers how it was written."""

import re
from functools import cached_property

from chartspeak.language.words.lists import spellings

PAUSE = ","
"""Stands for any run of punctuation. Speech recognition scatters commas and full stops alike."""

PASTED = "pasted tickers"
"""Stands for a long list of them."""

LISTED_TICKER = r"\$?\^?[A-Z0-9][A-Z0-9.=:/-]*(?<![.:])"
_PASTED_LIST = re.compile(
    rf"(?<![\w$^])(?=[$^]*[A-Z]){LISTED_TICKER}(?:[,;\s]+{LISTED_TICKER}(?![a-z])){{9,}}+"
)
_PASTED_WITH_COMMAS = re.compile(
    rf"(?<![\w$^])(?=[$^]*[A-Z]){LISTED_TICKER}(?: *[,;\n]\s*{LISTED_TICKER}){{9,}}+"
)
_HAS_ARITHMETIC = re.compile(r"[*/<>]| - |\b(?:minus|divided|times|or)\b")
_LOOKALIKES = str.maketrans("\u2018\u2019`\u00b4\u201c\u201d\u2212\u2013", "''''\"\"--")
_CLIPPED = {"s": "'s", "ll": "will", "d": "would"}
_TOKEN = re.compile(
    r"""
      (?P<number> [0-9]{2,3}['^][0-3][0-9]{1,2}\b | (?:(?<![\w%)\]])-(?=[.\d]))?
                  (?:[0-9]+(?:[.,][0-9]+)* | (?<![\w.])\.[0-9]+) (?:[eE][-+]?[0-9]+)? )
    | (?P<word>   [<>!=]= | (?<=[\w)])\[(?=-?[0-9]) | [wW]/[oO]\b | \b[wW]/ | [^\W\d_]+(?:'[^\W\d_]+)? | [-=]>
                | (?<=[0-9])-(?=\$?[0-9])      # 200-300
                | (?<!\S)-(?=[$a-zA-Z]) )      # -rsi
    | (?P<silent> (?<=\w)[-._](?=\w) | [^\S\n]+ | ["'{}\[\]_\#~] | (?<=\w)\*$
                | [\ufe0f\u200d\u2600-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff] )      # emoji
    | (?P<pause>  [-,.;:!?|\n\u2014\u2026] )
    | (?P<sign>   . )
    """,
    re.VERBOSE,
)


class Sentence:
    def __init__(self, text: str) -> None:
        self.text = text.translate(_LOOKALIKES)
        self.words: list[str] = []
        self.spans: list[tuple[int, int]] = []
        pasted = (_PASTED_LIST if not self.text.isupper() else _PASTED_WITH_COMMAS).search(self.text)
        groups, has_sums = list[bool](), bool(_HAS_ARITHMETIC.search(self.text))
        for token in _TOKEN.finditer(self.text):
            if token[0] == "(":  # Only one that groups a sum is a word. A call's and an aside's are not.
                groups.append(has_sums and not self.text[token.start() - 1 : token.start()].isalnum())
            if pasted and pasted.start() <= token.start() < pasted.end():
                self.words += [PASTED] * (token.start() == pasted.start())
                self.spans += [pasted.span()] * (token.start() == pasted.start())
            elif token.lastgroup == "silent" or (
                token[0] in "()" and not (groups and (groups[-1] if token[0] == "(" else groups.pop()))
            ):
                continue
            elif token.lastgroup != "pause":
                self._append(token)
            elif self.words and self.words[-1] != PAUSE:
                self.words.append(PAUSE)
                self.spans.append(token.span())

    def _append(self, token: re.Match[str]) -> None:
        word = token[0].casefold()
        if word == "-" and not self.text[token.start() - 1 : token.start()].isdigit():
            word = "minus"
        stem, apostrophe, ending = word.rpartition("'")
        if apostrophe and ending in _CLIPPED and word not in spellings():
            middle = token.end() - len(ending) - 1
            self.words += [spellings().get(stem, (stem,))[0], _CLIPPED[ending]]
            self.spans += [(token.start(), middle), (middle, token.end())]
            return
        for part in spellings().get(word, (word,)):
            self.words.append(part)
            self.spans.append(token.span())
        if self.words[1:] and (paired := spellings().get("_".join(self.words[-2:]))):
            self.words[-2:], self.spans[-2:] = paired, [(self.spans[-2][0], token.end())] * len(paired)

    def word(self, index: int) -> str:
        """The word there, or nothing beyond either end."""
        return self.words[index] if 0 <= index < len(self.words) else ""

    def written(self, start: int, end: int) -> str:
        return self.text[self.spans[start][0] : self.spans[end - 1][1]]

    def glued(self, index: int) -> bool:
        """Whether the next word follows this one with no space."""
        return (
            index + 1 < len(self.words)
            and self.spans[index][1] == self.spans[index + 1][0]
            and self.words[index + 1].isalpha()
        )

    def touches_digit(self, index: int) -> bool:
        """As the D of 5D does."""
        start, end = self.spans[index]
        return self.text[max(start - 1, 0) : start].isdigit() or self.text[end : end + 1].isdigit()

    def index_after(self, start: int, offset: int) -> int:
        """The first word from `start` on that begins at or after a place in the text."""
        while start < len(self.words) and self.spans[start][0] < offset:
            start += 1
        return start

    @cached_property
    def shouted(self) -> bool:
        """Capitals say nothing about tickers when the whole sentence is in them."""
        return self.text.isupper() and len(self.text.split()) > 1
