"""Statements made beside a request. They do nothing, but "it" may point into one."""

from dataclasses import replace
from itertools import takewhile

from chartspeak.language.outcomes import decline
from chartspeak.language.terms import (
    Amount,
    Command,
    Duration,
    Group,
    Here,
    It,
    Label,
    Lines,
    Mark,
    Remark,
    Scale,
    Step,
    Study,
    Style,
    Symbol,
    Term,
    Thing,
    Verb,
)
from chartspeak.workspace.state import ChartState


def absorb_remarks(terms: list[Term], chart: ChartState) -> list[Term]:
    remarks = [term for term in terms if isinstance(term, Remark)]
    if not remarks:
        return terms
    if any(remark.idle and remark.about for remark in remarks):
        raise decline()
    if any(isinstance(thing, Amount) for remark in remarks for thing in remark.about):
        terms = [part for term in terms for part in _spelled_out(term)]
    asking = any(isinstance(term, Verb | Command | Step) or term == Mark("correction") for term in terms)
    if not asking and not _is_plainly_a_request(terms, remarks):
        raise decline()
    spoken_of = [thing for remark in remarks for thing in remark.about]
    last = max((at for at, term in enumerate(terms) if isinstance(term, Thing)), default=len(terms))
    afterthoughts = [
        thing for term in terms[last:] if isinstance(term, Remark) and not term.reason for thing in term.about
    ]
    kinds = {type(term) for term in terms}
    if any(
        isinstance(thing, Duration | Style | Scale) and type(thing) not in kinds for thing in afterthoughts
    ):
        raise decline()
    about = list(
        {thing.mention.symbols if isinstance(thing, Symbol) else thing: thing for thing in spoken_of}.values()
    )
    about = _with_prices([thing for thing in about if not _is_a_count(thing)])
    said = [term for term in terms if isinstance(term, Thing)]
    terms = [Mark("pause") if isinstance(term, Remark) else term for term in terms]
    if not said:  # "Intel had earnings, so let's take a look."
        terms.append(It())
    for at, term in enumerate(terms):
        if meant := _referent(term, about, said, _has_company(terms, at)):
            about = [thing for thing in about if thing not in meant]
            terms[at : at + 1] = meant
            if isinstance(term, Here) and isinstance(meant[0], Lines):  # The remark says what kind of line.
                terms = [each for each in terms if not isinstance(each, Lines) or each is meant[0]]
            break
    # "I own Nvidia, so add the RSI" may or may not ask for Nvidia's chart.
    if any(_may_be_wanted(thing, said, chart) for thing in about):
        raise decline()
    return terms


def _spelled_out(term: Term) -> list[Term]:
    """Once a price has been spoken of, "call that support" means "mark it as support"."""
    match term:
        case Label("support" | "resistance" as kind):
            return [Verb("draw"), It(), Mark("glue"), Lines(kind)]
    return [term]


def _referent(term: Term, about: list[Thing], said: list[Thing], located: bool) -> list[Thing]:
    """`located` says that the clause has another thing, so that "it" may be the chart: "put it on log"."""
    numbers: list[Thing] = [
        thing for thing in about if isinstance(thing, Amount) or (isinstance(thing, Lines) and thing.prices)
    ]
    named: list[Thing] = [thing for thing in about if isinstance(thing, Symbol | Study | Lines | Group)]
    match term:
        case Here() if len(numbers) == 1 and any(isinstance(thing, Lines) for thing in said):
            return numbers
        case It(plural=True) if len({type(thing) for thing in named}) == 1:
            return named
        case It() if len(named) == 1 and (isinstance(named[0], Symbol) or not located):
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


def _is_plainly_a_request(terms: list[Term], remarks: list[Remark]) -> bool:
    """With no verb, "RSI" or "six months" beside a statement may be only its last words."""
    things = [term for term in terms if isinstance(term, Thing) and not isinstance(term, It | Here)]
    match things:
        case [Style() | Scale() | Duration(role="bar") | Lines(prices=[_, *_])]:
            return True
        case [Study() | Duration()]:
            return remarks[0].leading
    return len({type(thing) for thing in things}) > 1 or any(
        isinstance(thing, Lines) and thing.prices for thing in things
    )


def _has_company(terms: list[Term], at: int) -> bool:
    def within(term: Term) -> bool:
        return not isinstance(term, Verb) and term not in (Mark("pause"), Mark("and"))

    clause = [*takewhile(within, terms[at + 1 :]), *takewhile(within, reversed(terms[:at]))]
    return any(isinstance(term, Thing) and not isinstance(term, Amount | Here) for term in clause)


def _is_a_count(thing: Thing) -> bool:
    """ "Three times" is no price."""
    return isinstance(thing, Amount) and (thing.percent or thing.numbers[0].value in range(13))


def _with_prices(about: list[Thing]) -> list[Thing]:
    """ "It keeps bouncing off 180, that is my support" speaks of one line."""
    lines = [thing for thing in about if isinstance(thing, Lines) and not thing.prices]
    amounts = [thing for thing in about if isinstance(thing, Amount)]
    if len(lines) != 1 or len(amounts) != 1:
        return about
    rest = [thing for thing in about if thing not in (*lines, *amounts)]
    return [*rest, replace(lines[0], prices=amounts[0].numbers)]
