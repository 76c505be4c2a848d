"""Ties a sentence's pieces together, so that each thing in it has its verb."""

from collections.abc import Sequence

from chartspeak.language.clauses.corrections import corrected
from chartspeak.language.clauses.remarks import without_remarks
from chartspeak.language.clauses.ties import tied
from chartspeak.language.clauses.verbs import governed
from chartspeak.language.outcomes import Situation, decline
from chartspeak.language.replies import reply
from chartspeak.language.values import Change, Dates, Indicators, It, Lines, Link, Piece, Request
from chartspeak.language.words.dates import Dated
from chartspeak.language.words.lists import word_list
from chartspeak.language.words.sentence import Sentence
from chartspeak.language.words.symbols import Mention

_ASKING_ON = frozenset({"now", "and", "please", "too", "also", "next", "instead", "chart", "about", "meant"})
_COURTESIES = (Link("greeting"), Link("thanks"))


def changes_in(pieces: Sequence[Piece], sentence: Sentence, situation: Situation) -> list[Change]:
    _decline_talk(pieces, sentence, situation)
    _decline_half_a_question(pieces, sentence)
    spoken = [
        piece
        for before, piece in zip([None, *pieces], pieces, strict=False)
        if piece not in _COURTESIES and not _only_points_back(piece, before, sentence)
    ]
    meant = without_remarks(spoken, situation.chart)
    return tied(governed(corrected(meant, situation), situation.chart), situation.chart)


def _only_points_back(piece: Piece, before: Piece | None, sentence: Sentence) -> bool:
    """ "The support one" is one thing."""
    named = isinstance(before, Change) and isinstance(before.entity, Lines | Indicators | Mention)
    return named and piece == Change(It()) and "one" in sentence.words


def _decline_half_a_question(pieces: Sequence[Piece], sentence: Sentence) -> None:
    """At words that can be read as settings only because no rule has the question that they ask."""
    changes = [piece for piece in pieces if isinstance(piece, Change)]
    against_another = Link("versus") in pieces and Change(Indicators("RSI")) in changes
    if against_another and "strength" in sentence.words and "index" not in sentence.words:
        raise decline()
    if Change(Lines("line")) in changes and any(change.act == "ask" for change in changes):
        raise decline()  # "A line showing ..." is no style of chart.


def _decline_talk(pieces: Sequence[Piece], sentence: Sentence, situation: Situation) -> None:
    """At a sentence that asks for nothing, or is too slight to act on."""
    changes = [piece for piece in pieces if isinstance(piece, Change)]
    roles = [piece.role for piece in pieces if isinstance(piece, Link)]
    if "veto" in roles:
        raise decline()
    if (
        (courtesies := [role for role in roles if Link(role) in _COURTESIES])
        and len(roles) == len(pieces)
        and "retraction" not in roles
    ):
        raise reply(courtesies[-1])
    if any(change.entity == Request("reply", {"topic": "order"}) for change in changes):
        raise reply("order")
    match changes[-1].entity if changes else None:
        case Dates(Dated(None, _, None), None, open_end=None) if (
            len(sentence.words[-1]) == 3 and "go" not in sentence.words
        ):
            raise decline()  # Jan and May are people too.
    if any(change.act or isinstance(change.entity, Request) for change in changes):
        return
    words, previous = set(sentence.words), situation.previous
    match [change.entity for change in changes]:
        case [Mention(sure=False)]:
            raise decline()
        case [Mention() | Indicators()] if words & word_list("exclamations") and not words & _ASKING_ON:
            raise decline()
    if previous and previous.model not in ("grammar", "none") and previous.text.endswith("?"):
        raise decline()  # This answers a model's question, and only the model knows what it is for.
