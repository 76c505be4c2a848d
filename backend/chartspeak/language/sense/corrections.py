"""Second thoughts within a sentence: "support at 195, no wait, 197"."""

from typing import TypeGuard

from chartspeak.language.outcomes import Halt, Response, Situation, decline
from chartspeak.language.sense.amend import amend
from chartspeak.language.terms import Amount, Duration, It, Mark, Step, Study, Term, Thing, Verb
from chartspeak.workspace.state import ChartState

_MARKERS = ("hesitation", "no", "correction", "retraction")
"""From the weakest to the strongest."""
_TAKING_AWAY = ("remove", "drop", "unwant", "keep", "dont", "unwatch")


def apply_corrections(terms: list[Term], situation: Situation) -> list[Term]:
    done: list[Term] = []
    rest = list(terms)
    while rest:
        if _role(rest[0]) in _MARKERS:
            _correct(done, rest, situation)
        elif not _amend_by_verb(done, rest):
            done.append(rest.pop(0))
    return done


def _correct(done: list[Term], rest: list[Term], situation: Situation) -> None:
    chart, answering = situation.chart, situation.previous is not None
    run = []
    while rest and _role(rest[0]) in (*_MARKERS, "pause"):
        run.append(_role(rest.pop(0)))
    marker = max((role for role in run if role != "pause"), key=_MARKERS.index)
    said = [at for at, term in enumerate(done) if _is_thing(term)]
    coming = next((at for at, term in enumerate(rest) if _is_thing(term) and term != It()), None)
    if run[-1] == "no" and set(run[:-1]) <= {"pause"} and coming == 0 and _is_unwanted(rest[0], done, chart):
        done.append(Verb("unwant"))
    elif not said and run == ["no"] and not answering:
        raise decline()  # "No put the MACD" means "don't", unless there is a last turn to say no to.
    elif not said:
        _open_with(marker, done, rest, coming)
    elif coming is None and not any(isinstance(term, Verb) for term in rest):
        if marker == "retraction":
            raise Halt(Response("Nothing has changed."))
        if marker != "hesitation":
            raise decline()
    elif coming is None or not _replace(marker, done, rest, coming):
        if marker == "retraction":
            verbs = [at for at, term in enumerate(done[: said[-1]]) if isinstance(term, Verb)]
            del done[verbs[-1] if verbs else 0 :]
        elif marker != "hesitation" and not _adds_more(rest):
            raise decline()
        done.append(Mark("pause"))


def _is_unwanted(thing: Term, done: list[Term], chart: ChartState) -> bool:
    """Whether "no" before a thing means without it, as in "Tesla, no RSI", and not "RSI, no, MACD"."""
    last = next(filter(_is_thing, reversed(done)), None)
    if last is None or not _is_thing(thing) or amend(last, thing) is None:
        return not isinstance(thing, Amount | Duration)
    if not isinstance(thing, Study) or _verb_before(done) in _TAKING_AWAY:
        return False
    shown = any(item.indicator == thing.name for item in chart.indicators)
    return shown or _role(done[-1]) in ("pause", "except", "and", "with")


def _verb_before(terms: list[Term]) -> str:
    return next((term.act for term in reversed(terms) if isinstance(term, Verb)), "show")


def _open_with(marker: str, done: list[Term], rest: list[Term], coming: int | None) -> None:
    """A marker with nothing before it corrects the previous turn."""
    verbs = [term.act for term in rest[:coming] if isinstance(term, Verb)]
    if marker == "retraction" and not any(isinstance(term, Verb) or _is_thing(term) for term in rest):
        done.append(Step("retract"))
    elif (
        coming is not None
        and not _adds_more(rest)
        and (not verbs or (marker != "hesitation" and set(verbs) == {"show"}))
    ):
        rest.insert(coming, Mark("instead"))


def _replace(marker: str, done: list[Term], rest: list[Term], coming: int) -> bool:
    new, verbs = rest[coming], [term.act for term in rest[:coming] if isinstance(term, Verb)]
    if _adds_more(rest) or not _is_thing(new):
        return False
    if any(_role(term) == "instead_of" for term in rest[:coming]):  # "RSI, no, not RSI, MACD"
        if new not in done:
            return False
        rest[: coming + 1] = [Mark("correction")]
        return True
    for at in reversed(range(len(done))):
        old = done[at]
        if at and done[at - 1] == Mark("instead_of"):  # "Not Ford, I meant GM" has said it all.
            done.append(Mark("pause"))
            return True
        if _is_thing(old) and old != It() and (amended := amend(old, new)):
            if verbs and (verbs[-1] in _TAKING_AWAY) != (_verb_before(done[:at]) in _TAKING_AWAY):
                return False
            done[at] = amended
            del rest[: coming + 1]
            return True
    return False


def _amend_by_verb(done: list[Term], rest: list[Term]) -> bool:
    """ "Add an EMA and make it 50" adds the 50 EMA."""
    if (
        not done
        or not isinstance(rest[0], Verb)
        or rest[0].act not in ("change", "move")
        or rest[1:2] != [It()]
    ):
        return False
    coming = 2 + (rest[2:3] == [Mark("to")])
    last = max((at for at, term in enumerate(done) if _is_thing(term)), default=None)
    if last is None or len(rest) <= coming:
        return False
    old, new = done[last], rest[coming]
    amended = amend(old, new) if _is_thing(old) and _is_thing(new) else None
    # "Six months, and make it weekly" gives a span and a bar, and corrects nothing.
    if amended is None or (isinstance(old, Duration) and isinstance(new, Duration) and old.role != new.role):
        return False
    done[last] = amended
    del rest[: coming + 1]
    return True


def _adds_more(rest: list[Term]) -> bool:
    return bool(rest) and (_role(rest[0]) in ("and", "then", "with") or Mark("too") in rest[:4])


def _role(term: Term) -> str:
    return term.role if isinstance(term, Mark) else ""


def _is_thing(term: Term) -> TypeGuard[Thing]:
    return isinstance(term, Thing)
