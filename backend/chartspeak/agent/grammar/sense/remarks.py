"""Statements made beside a request. They do nothing, but "it" may point into one."""

from dataclasses import replace
from itertools import pairwise

from chartspeak.agent.grammar.outcomes import decline
from chartspeak.agent.grammar.terms import (
    Amount,
    Command,
    Group,
    Here,
    It,
    Lines,
    Mark,
    Remark,
    Step,
    Study,
    Symbol,
    Term,
    Thing,
    Verb,
)
from chartspeak.chart.state import ChartState

_BOUNDARIES = ("pause", "and", "except", "hesitation", "no")


def absorb_remarks(terms: list[Term], chart: ChartState) -> list[Term]:
    remarks = [term for term in terms if isinstance(term, Remark)]
    if not remarks:
        return terms
    asking = [
        at
        for at, term in enumerate(terms)
        if isinstance(term, Verb | Command | Step) or term == Mark("correction")
    ]
    if not asking or any(isinstance(term, Remark) and term.leading for term in terms[asking[0] :]):
        raise decline()
    for before, term in pairwise(terms):
        # Mid-clause, a stretch of unknown words is more likely the rest of the request.
        if isinstance(term, Remark) and not term.reason and not _ends_clause(before):
            raise decline()
    about = list(dict.fromkeys(thing for remark in remarks for thing in remark.about))
    about = _with_prices(about)
    said = [term for term in terms if isinstance(term, Thing)]
    terms = [Mark("pause") if isinstance(term, Remark) else term for term in terms]
    if not said:  # "Intel had earnings, so let's take a look."
        terms.append(It())
    for at, term in enumerate(terms):
        if meant := _referent(term, about, said):
            about = [thing for thing in about if thing not in meant]
            terms[at : at + 1] = meant
            if isinstance(term, Here) and isinstance(meant[0], Lines):  # The remark says what kind of line.
                terms = [each for each in terms if not isinstance(each, Lines) or each is meant[0]]
            break
    # "I own Nvidia, so add the RSI" may or may not ask for Nvidia's chart.
    if any(_may_be_wanted(thing, said, chart) for thing in about):
        raise decline()
    return terms


def _referent(term: Term, about: list[Thing], said: list[Thing]) -> list[Thing]:
    numbers: list[Thing] = [
        thing for thing in about if isinstance(thing, Amount) or (isinstance(thing, Lines) and thing.prices)
    ]
    named: list[Thing] = [thing for thing in about if isinstance(thing, Symbol | Study | Lines | Group)]
    match term:
        case Here() if len(numbers) == 1 and any(isinstance(thing, Lines) for thing in said):
            return numbers
        case It(plural=True) if len({type(thing) for thing in named}) == 1:
            return named
        case It() if len(named) == 1 and (isinstance(named[0], Symbol) or len(said) <= 2):
            return named
        case It() if not named and len(numbers) == 1 and len(said) <= 2:
            return numbers
        case It() if not named and len(about) == 1 and len(said) == 1:
            return about
        case It() if len(named) > 1 and len(said) == 1:
            raise decline()
    return []


def _may_be_wanted(thing: Thing, said: list[Thing], chart: ChartState) -> bool:
    match thing:
        case Symbol(mention):
            named = [other.mention.symbols for other in said if isinstance(other, Symbol)]
            return not named and not {chart.symbol, *chart.compare} & set(mention.symbols)
        case Study(name) if name:
            shown = any(item.indicator == name for item in chart.indicators)
            return not shown and not any(isinstance(other, Study) for other in said)
        case Lines(prices=prices) if prices:
            return not any(isinstance(other, Lines) for other in said)
    return False


def _ends_clause(term: Term) -> bool:
    return isinstance(term, Remark) or (isinstance(term, Mark) and term.role in _BOUNDARIES)


def _with_prices(about: list[Thing]) -> list[Thing]:
    """ "It keeps bouncing off 180, that is my support" speaks of one line."""
    lines = [thing for thing in about if isinstance(thing, Lines) and not thing.prices]
    amounts = [thing for thing in about if isinstance(thing, Amount)]
    if len(lines) != 1 or len(amounts) != 1:
        return about
    rest = [thing for thing in about if thing not in (*lines, *amounts)]
    return [*rest, replace(lines[0], prices=amounts[0].numbers)]
