"""Tells a plain list of settings, which is taken as it is, from words that may be a question."""

from chartspeak.language.parsing.guards import queried
from chartspeak.language.values import (
    ADDING_ACTS,
    REMOVING_ACTS,
    Alerts,
    Amount,
    Change,
    Dates,
    Duration,
    Group,
    Indicators,
    It,
    Label,
    Lines,
    Link,
    Piece,
    Request,
)
from chartspeak.language.words.sentence import Sentence
from chartspeak.language.words.symbols import Mention

_PLAIN_LINKS = frozenset(
    {"pause", "and", "then", "too", "with", "on", "to", "at", "for", "pad", "thanks", "greeting"}
)
_BESIDE_A_VERB = _PLAIN_LINKS | {"hesitation", "no", "correction", "instead", "instead_of", "glue", "except"}
_ASKING = frozenset({"how", "what", "which", "who", "when", "where"})
_NOW = frozenset({"now", "currently"})


def is_plain(pieces: tuple[Piece, ...], sentence: Sentence) -> bool:
    changes = [piece for piece in pieces if isinstance(piece, Change)]
    acts, words = [each.act for each in changes if each.act], sentence.words
    kinds = [type(each.entity) for each in changes if each.entity]
    if not (_BESIDE_A_VERB if acts else _PLAIN_LINKS).issuperset(
        piece.role for piece in pieces if isinstance(piece, Link)
    ):
        return False
    return not (
        not _ASKING.isdisjoint(words)
        or "find" in acts
        or ("minus" in words and Indicators in kinds and not set(acts) & set(REMOVING_ACTS))
        or ("off" in words and It in kinds and Mention in kinds)  # "Take Nvidia off it."
        or ("plus" in words and "atr" in words)
        or ("target" in words and Amount in kinds)  # Of the plan, and not the company.
        or any(getattr(each.entity, "which", None) in ("highest", "lowest") for each in changes)
        or (not acts and (queried(sentence, 0) or not _NOW.isdisjoint(words[2:]) or Dates in kinds))
        or changes[-1:] == [Change(act="show")]  # "Mark today's open."
        or ("/" in words and kinds.count(Mention) > 1)  # "NVDA/SPY"
        or (Request in kinds and len(kinds) + len(acts) > 1)  # "Add it to my watchlist."
        or (Group in kinds and set(acts) <= {"show"})  # "Show me the rest."
        or (Alerts in kinds and Lines in kinds)
        or ({Label, Mention} <= set(kinds) and Lines not in kinds)  # "Create another called ISA with Apple."
        or (Alerts in kinds and (set(acts) <= set(ADDING_ACTS) or isinstance(changes[0].entity, Alerts)))
        or (
            Dates in kinds and any(each.act in REMOVING_ACTS for each in changes[1:])
        )  # "AMZN close on May 5."
        or any(map(_belong_together, changes, changes[1:]))
    )


def _belong_together(first: Change, second: Change) -> bool:
    """ "3 month ROC", "the target on my plan"."""
    plan = any(getattr(each.entity, "kind", None) == "plan" for each in (first, second))
    return bool(plan and first.entity and second.entity) or (
        isinstance(first.entity, Duration) and second.entity == Indicators("ROC")
    )
