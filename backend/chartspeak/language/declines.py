"""A useful no: which words were not understood, and what could be done in their place."""

import textwrap
from collections.abc import Callable
from dataclasses import replace
from itertools import takewhile

from chartspeak.language.outcomes import Declined
from chartspeak.language.parsing.parser import Parser
from chartspeak.language.words.sentence import PAUSE, Sentence
from chartspeak.language.words.typos import Speller
from chartspeak.market.symbols import Directory
from chartspeak.sessions.conversation import Choice

_USES = {
    "Is it so now?": "is {}?",
    "Scan for it": "scan for {}",
    "Alert me": "alert me when {}",
    "When was it so?": "when was {}?",
}
"""What a condition said by itself may be wanted for."""
_MOST_OFFERS_TRIED = 3
_LONGEST_NAME = 4


def not_understood(sentence: Sentence, parser: Parser, speller: Speller, directory: Directory) -> Declined:
    words = sentence.words
    if not words:
        return Declined()
    start = min(parser.furthest, len(words) - 1)
    end = start + len(list(takewhile(speller.is_strange, words[start:])))
    name = sentence.written(start, max(end, start + 1))[:40]
    asks_for_one = any(
        found.end == start and found.value.act == "show"
        for at in range(start)
        for found in parser.read("verb", at)
    )
    if 0 < end - start <= _LONGEST_NAME and (asks_for_one or (not start and name.isupper())):
        near, before, after = (
            directory.near(name, limit=3),
            sentence.text[: sentence.spans[start][0]],
            sentence.text[sentence.spans[end - 1][1] :],
        )
        advice = (
            f"Did you mean {' or '.join(each.title for each in near)}?"
            if near
            else 'For one that I do not list, say "ticker" first.'
        )
        choices = tuple(Choice(label=each.title, sentence=f"{before}${each.symbol}{after}") for each in near)
        return Declined(
            choices=choices, reason=f"I don't know a symbol called {name}. {advice}", names_symbol=True
        )
    names_symbol = end == len(words) == 1 or any(
        parser.read("stock", at) for at in range(start) if words[at] != PAUSE
    )
    return Declined(reason=_rest(sentence, start), names_symbol=names_symbol)


def with_offers(
    declined: Declined, sentence: Sentence, parser: Parser, is_understood: Callable[[str], bool]
) -> Declined:
    """What a condition on its own could be used for, or else the opening words that do make a request."""
    words = sentence.words
    last = len(words) - (words[-1:] == [PAUSE])
    if last and any(found.end == last for found in parser.read("condition", 0)):
        uses = tuple(
            Choice(label=label, sentence=use.format(sentence.written(0, last)))
            for label, use in _USES.items()
        )
        return replace(
            declined, choices=uses, reason="That is a condition, but I cannot tell what you want of it."
        )
    ends = {found.end for start in range(min(len(words), 6)) for found in parser.read("question", start)}
    ends |= {at for at, word in enumerate(words) if word in (PAUSE, "and", "then", "but")}
    ends = {
        end for end in ends if 0 < end < last and sentence.text[sentence.spans[end - 1][1] :][:1] in " ,.;:?!"
    }
    for end in sorted(ends, reverse=True)[:_MOST_OFFERS_TRIED]:
        if is_understood(part := sentence.written(0, end).rstrip(" ,")):
            return replace(
                declined,
                choices=(Choice(label=f"Just “{part}”", sentence=part),),
                reason=declined.reason if declined.names_symbol and declined.reason else _rest(sentence, end),
            )
    return declined


def _rest(sentence: Sentence, start: int) -> str | None:
    rest = textwrap.shorten(sentence.text[sentence.spans[start][0] :].strip(" ,.?!"), 80, placeholder="...")
    return f"I did not understand “{rest}”." if rest else None
