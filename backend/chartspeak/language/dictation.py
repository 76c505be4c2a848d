"""Sentences that carry a note. Its words are cut from the text as they stand, and are never read."""

import re
from typing import NamedTuple

_POLITE = r"(?:(?:please|ok|okay|hey|(?:can|could) you)\b[ ,]*)*"
_VERB = r"(?:add|make|take|write|leave|save|log|jot(?: down)?)"
_MAKING = rf"(?:{_VERB}\s+(?:(?:a|this)\s+)?(?:(?:quick|new)\s+)?|(?:new|quick)\s+)"
_NOTE = re.compile(
    rf"""(?!please\ note\ that){_POLITE}(?P<verb>{_MAKING})?(?:note(?:\ down)?
      | (?:journal|memo|reminder|remember|{_VERB}\ (?:this\ |that\ )?down)(?=\s*:))
    (?: (?P<about>\s+(?:on|for|about)\s+(?P<symbol>[^\s:][^:\n]{{0,30}}?))\s*:\s*
      | (?:\s+to\s+(?:my)?self)?(?:\s*[:,;\u2014]\s*|\s*[.\u2013-]\s+)
      | \s+(?:that|saying|colon)\b,?\s+
      | \s+to\s+(?:my)?self\s+
      | (?P<bare>\s+)(?!to\s+(?:my)?self)
      | \s*[.!]?\s*\Z
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_AFTER_A_REQUEST = re.compile(
    rf"(?:[,;.]\s+(?:(?:and|then)\s+)*|\s(?:(?:and|then)\s+)+){_MAKING}?note\s*:\s*", re.IGNORECASE
)
_EDIT = re.compile(
    rf"""{_POLITE}(?:edit|change|amend|correct|rewrite|update)\s+(?:(?:the|my|that)\s+)?
    (?:(?:last|latest|newest)\s+)?note(?:\s+[\#n]?(?P<number>\d+))?
    (?:\s+to(?:\s+(?:say|read))?(?:\s*[:,]\s*|\s+)|\s*:\s*)(?=\S)""",
    re.IGNORECASE | re.VERBOSE,
)


class Dictated(NamedTuple):
    tool: str
    text: str
    id: str | None = None
    request: str = ""
    """What came before it, and is to be done first."""
    symbol: str | None = None
    """The words after "on", which may or may not name one."""
    text_with_symbol: str = ""
    bare: bool = False
    """Only the word "note" led up to it, as it may to a line: "note support at 180"."""


def dictated(sentence: str) -> Dictated | None:
    if found := _EDIT.match(sentence):
        return Dictated("change_note", sentence[found.end() :], found["number"] and f"n{found['number']}")
    if found := _NOTE.match(sentence):
        text = sentence[found.end() :]
        bare = not found["verb"] and (bool(found["bare"]) or not text)
        if bare and sentence.startswith("NOTE") and (not text or not sentence.isupper()):
            return None  # It is a ticker.
        whole = sentence[found.start("about") :].lstrip() if found["about"] else text
        return Dictated("add_note", text, symbol=found["symbol"], text_with_symbol=whole, bare=bare)
    if found := _AFTER_A_REQUEST.search(sentence):
        return Dictated("add_note", sentence[found.end() :], request=sentence[: found.start()])
    return None
