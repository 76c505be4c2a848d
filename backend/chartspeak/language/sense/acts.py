"""Which of a clause's things its verb governs, and what is asked of the others."""

from itertools import pairwise

from chartspeak.language.outcomes import decline
from chartspeak.language.sense.clauses import BRINGING, CHANGING, TAKING_AWAY, Clause, Entry
from chartspeak.language.terms import (
    Act,
    Amount,
    Group,
    It,
    Lines,
    Rule,
    Scale,
    Study,
    Style,
    Symbol,
)
from chartspeak.workspace.state import ChartState

_REMOVABLE = Study | Lines | Group | It | Amount | Rule
_SWITCHED_ON: dict[Act | None, Act] = {"drop": "toggle", None: "add", "change": "add", "toggle": "add"}


def acts_in(clause: Clause, chart: ChartState) -> dict[int, Act]:
    """The act for each entry, by its place. A thing that the verb cannot govern is simply asked for."""
    verb = _verb(clause, chart)
    acts = {at: _act(verb, entry, chart, first=not at) for at, entry in enumerate(clause.entries)}
    acts |= _particle_acts(clause)
    for at, (previous, entry) in enumerate(pairwise(clause.entries), 1):
        removing = verb in TAKING_AWAY or (isinstance(previous.thing, Group) and acts[at - 1] == "remove")
        if removing and "except" in entry.before:  # "Everything off but the RSI and MACD."
            spared = enumerate(clause.entries[at:], at)
            acts |= {place: "keep" for place, each in spared if isinstance(each.thing, _REMOVABLE | Symbol)}
    return acts


def _verb(clause: Clause, chart: ChartState) -> Act:
    """ "Just the RSI" removes the others if the RSI is there, and otherwise only softens a request for it."""
    verb = clause.act or "show"
    studies = [entry.thing for entry in clause.entries if isinstance(entry.thing, Study)]
    just = "just" in clause.marks and studies and all(_is_shown(study, chart) for study in studies)
    return "only" if verb in ("show", "keep") and (just or "only" in clause.marks) else verb


def _act(verb: Act, entry: Entry, chart: ChartState, first: bool) -> Act:
    thing = entry.thing
    if not first and verb in TAKING_AWAY:
        return _act_after_removal(verb, entry, chart)
    if not first and verb in ("keep", "dont") and entry.before & {"pause", "except", "then"}:
        if verb == "dont":
            raise decline()
        return "keep" if isinstance(thing, Study) and _is_shown(thing, chart) else "show"
    if verb == "only" and isinstance(thing, Study | Lines | Amount):
        return verb
    return "show" if verb in ("only", "compare", "overlay") and not isinstance(thing, Symbol) else verb


def _act_after_removal(verb: Act, entry: Entry, chart: ChartState) -> Act:
    thing = entry.thing
    exchanged = entry.before & {"for", "with"} and isinstance(thing, Study)
    if exchanged or "instead" in entry.before | entry.after:
        return "add"
    in_force = thing == Style(chart.style) or thing == Scale("log") == Scale(chart.scale)
    if in_force or isinstance(thing, _REMOVABLE):
        return "remove" if verb == "unwant" and "pause" in entry.before else verb
    if isinstance(thing, Symbol) and not entry.before & {"on", "from", "off", "for"}:
        compared = set(thing.mention.symbols) & set(chart.compare)
        return verb if compared or not (verb == "unwant" or "pause" in entry.before) else "show"
    if entry.before or verb == "unwant":
        return "show"
    raise decline()


def _particle_acts(clause: Clause) -> dict[int, Act]:
    """ "RSI and MACD off, VWAP on": a particle governs the run of things before it."""
    acts: dict[int, Act] = {}
    if clause.act not in BRINGING | CHANGING | {"drop", "toggle"}:
        return acts
    act: Act | None = None
    for at, entry in reversed(list(enumerate(clause.entries))):
        switched_on = "on" in entry.after and not (at + 1 < len(clause.entries) and clause.act == "drop")
        if "off" in entry.after or (not at and "off" in entry.before):
            act = "remove"
        elif switched_on and isinstance(entry.thing, Study | Scale | Lines):
            act = _SWITCHED_ON.get(clause.act)
        elif not isinstance(entry.thing, _REMOVABLE) or clause.act in ("show", "add", "draw"):
            act = None
        if act == "remove" or (act and not (clause.act == "change" and "to" in clause.marks)):
            acts[at] = act
    return acts


def _is_shown(study: Study, chart: ChartState) -> bool:
    names = (study.name,) if study.name else ("SMA", "EMA")
    periods = {item.period for item in chart.indicators if item.indicator in names}
    return bool(periods) and periods >= set(study.periods)
