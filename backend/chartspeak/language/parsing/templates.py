"""The syntax of a rule's wording.

plain words       match themselves, in any case
(a|b c)           one of these
[a|b]             one of these, or nothing
drop~             any regular form of a verb: drop, drops, dropped, dropping
<part>            any wording of the part with that name
{field}           a slot, which reads a value of the kind with that name; {field:kind} names the kind
{field=value}     sets the field, and reads nothing
"""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from chartspeak.language.words.sentence import PAUSE, Sentence

_PIECE = re.compile(r"\{[^{}]*\}|<\w+>|[][()|]|[^][(){}|\s]+|\S")
_SIGNS = {"OPEN": "(", "CLOSE": ")", "INDEX": "["}
_CLOSERS = {"(": ")", "[": "]"}


class Slot(NamedTuple):
    field: str
    kind: str


class Setting(NamedTuple):
    field: str
    value: object


class Part(NamedTuple):
    name: str


class OneOf(NamedTuple):
    options: tuple["Template", ...]


Element = str | Slot | Setting | Part | OneOf
Template = tuple[Element, ...]


def parse(text: str) -> OneOf:
    """Raises `ValueError` if the brackets do not balance."""
    return _choice(iter(_PIECE.findall(text)), "", text)


def setting(text: str) -> Setting:
    field, _, value = text.partition("=")
    return Setting(field, json.loads(value) if re.fullmatch(r"-?[0-9.]+|true|false", value) else value)


def elements(choice: OneOf) -> Iterator[Element]:
    """Everything in a template, at any depth."""
    for option in choice.options:
        for element in option:
            if isinstance(element, OneOf):
                yield from elements(element)
            else:
                yield element


def _choice(pieces: Iterator[str], closer: str, text: str) -> OneOf:
    options: list[list[Element]] = [[]]
    for piece in pieces:
        if piece.isalpha() and piece.islower():
            options[-1].append(piece)
        elif piece == "|":
            options.append([])
        elif piece == closer:
            return OneOf((*map(tuple, options), *([()] if closer == "]" else [])))
        elif piece in _CLOSERS:
            options[-1].append(_choice(pieces, _CLOSERS[piece], text))
        elif piece in ")]{}":
            break
        else:
            options[-1] += _leaf(piece)
    else:
        if not closer:
            return OneOf(tuple(map(tuple, options)))
    raise ValueError(f"The brackets do not balance in the phrase {text!r}")


def _leaf(piece: str) -> list[Element]:
    if piece[0] == "{":
        field, _, kind = piece[1:-1].partition(":")
        return [setting(piece[1:-1]) if "=" in piece else Slot(field, kind or field)]
    if piece[-1] == "~":
        return [OneOf(tuple((form,) for form in _inflected(piece[:-1])))]
    if piece[0] == "<" and len(piece) > 2:
        return [Part(piece[1:-1])]
    return (
        [_SIGNS.get(piece, piece)] if piece in (PAUSE, "-", "'s", "*", *_SIGNS) else [*Sentence(piece).words]
    )


def _inflected(verb: str) -> tuple[str, ...]:
    if re.search("[^aeiou]y$", verb):
        return verb, f"{verb[:-1]}ies", f"{verb[:-1]}ied", f"{verb}ing"
    stem = (
        verb + verb[-1] if re.fullmatch("[^aeiou]*[aeiou][^aeiouwxy]", verb) else re.sub("(?<!e)e$", "", verb)
    )
    return verb, verb + ("es" if verb.endswith(("s", "sh", "ch", "o")) else "s"), f"{stem}ed", f"{stem}ing"
