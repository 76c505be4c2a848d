"""Cuts terms into clauses: a verb, and the things that it governs."""

from dataclasses import dataclass, field

from chartspeak.language.outcomes import decline
from chartspeak.language.terms import (
    Act,
    Duration,
    Group,
    Here,
    It,
    Lines,
    Mark,
    Role,
    Scale,
    Step,
    Study,
    Style,
    Symbol,
    Term,
    Thing,
    Verb,
)

SEPARATORS: frozenset[Role] = frozenset({"and", "pause", "then", "except"})
TAKING_AWAY: frozenset[Act | None] = frozenset({"remove", "drop", "unwant"})
BRINGING: frozenset[Act | None] = frozenset({None, "show", "put", "add", "draw"})
CHANGING: frozenset[Act | None] = frozenset({"change", "swap", "move"})
_POINTERS = (It(), It(which="this"), It(plural=True), Here())
_LATE = TAKING_AWAY | {"overlay", "compare", "keep"}


@dataclass
class Entry:
    thing: Thing
    before: set[Role]
    after: set[Role] = field(default_factory=set)

    @property
    def apart(self) -> bool:
        """Whether a pause or a conjunction parts it from the thing before."""
        return bool(self.before & SEPARATORS)


@dataclass
class Clause:
    act: Act | None = None
    entries: list[Entry] = field(default_factory=list)
    lead: set[Role] = field(default_factory=set)
    """The marks that come before its verb."""
    marks: set[Role] = field(default_factory=set)
    """All of its marks, wherever they stand."""

    def gather_marks(self) -> None:
        self.marks = self.lead.union(*[entry.before | entry.after for entry in self.entries])


def cut(terms: list[Term]) -> list[Clause]:
    clauses = [Clause()]
    pending: list[Role] = []
    for at, term in enumerate(terms):
        clause = clauses[-1]
        if isinstance(term, Mark):
            goes_on = term.role in ("just", "only") and any(isinstance(each, Thing) for each in terms[at:])
            if goes_on and clause.act in (*TAKING_AWAY, "dont") and clause.entries:
                clauses.append(Clause("show", lead={"pause"}))  # "No RSI, just MACD."
                clause.entries[-1].after |= set(pending)
                pending = []
            else:
                pending.append(term.role)
            continue
        before = _share(pending, clause, with_next=not isinstance(term, Verb))
        # In "rather not switch to weekly" the "not" is meant for what follows the verb.
        pending = ["instead_of"] if isinstance(term, Verb) and "instead_of" in before else []
        if (
            clause.act in ("ask", "define")
            and isinstance(term, Duration | Style | Scale)
            and before & SEPARATORS
        ):
            clauses.append(Clause(entries=[Entry(term, before)]))  # "What's the RSI? And six months."
        elif (
            isinstance(term, Study | Lines | Group | Scale) and not before and (undoing := _bare_step(clause))
        ):
            clause.act, clause.entries = undoing, [Entry(term, before)]  # "Undo the RSI."
        elif isinstance(term, Thing):
            clause.entries.append(Entry(term, before))
        elif isinstance(term, Verb) and clause.entries:
            clauses.append(Clause(term.act, lead=before))
        elif isinstance(term, Verb):
            clause.act = _chained(clause.act, term.act, before)
            clause.lead |= before
    if "instead_of" in pending:
        raise decline()
    if clauses[-1].entries:
        clauses[-1].entries[-1].after |= set(pending)
    else:
        clauses[-1].lead |= set(pending)
    return _with_late_verbs(clauses)


def _bare_step(clause: Clause) -> Act | None:
    things = [entry.thing for entry in clause.entries]
    return "remove" if things == [Step("undo")] else "add" if things == [Step("redo")] else None


def _share(marks: list[Role], clause: Clause, with_next: bool) -> set[Role]:
    """Give the last thing the marks up to the first pause, and return those that belong to what follows."""
    if not clause.entries:
        return set(marks)
    pause = next((at for at, role in enumerate(marks) if role in SEPARATORS), None)
    clause.entries[-1].after |= set(marks[:pause])
    if pause is None:
        return set(marks) if with_next else set(marks) & {"just", "only", "instead_of"}
    return set(marks[pause:])


def _chained(first: Act | None, second: Act, between: set[Role]) -> Act:
    """Two verbs with no thing between them: "I want to remove", "don't add"."""
    if first == "dont" and "pause" not in between:
        return first
    if first in (*TAKING_AWAY, "dont", "keep") and second not in TAKING_AWAY:
        raise decline()
    if first in ("compare", "overlay") and second in TAKING_AWAY:
        raise decline()
    if first in ("ask", "define") and second not in ("ask", "define", "compare"):
        raise decline()
    return first if first in ("compare", "only") and second == "show" else second


def _with_late_verbs(clauses: list[Clause]) -> list[Clause]:
    """A verb may follow its thing: "the MACD, get rid of it", "RSI remove", "support at 78, draw that"."""
    kept: list[Clause] = []
    for clause in clauses:
        bare = all(entry.thing in _POINTERS for entry in clause.entries)
        previous = kept[-1] if kept else None
        clause.gather_marks()
        if not bare or previous is None:
            kept.append(clause)
        elif (
            clause.act in BRINGING
            and "off" not in clause.marks
            and previous.act not in (*TAKING_AWAY, "dont")
        ):
            previous.entries[-1].after |= clause.marks - SEPARATORS
            wondering = previous.act in ("ask", "define") and all(  # "How's Tesla? Put it up."
                isinstance(entry.thing, Symbol) for entry in previous.entries
            )
            previous.act = "show" if previous.act is None or (wondering and clause.entries) else previous.act
        elif (
            clause.act in ("move", "change")
            and not clause.entries
            and isinstance(previous.entries[-1].thing, Style | Scale | Duration)
        ):
            continue  # "Log is better, please change."
        elif previous.act is None and len(previous.entries) == 1 and (clause.entries or clause.act in _LATE):
            previous.act = clause.act
            previous.entries[0].after |= clause.marks - SEPARATORS
        elif (
            previous.act is None
            and clause.act in TAKING_AWAY
            and isinstance(previous.entries[-1].thing, Study)
        ):
            previous.entries[-1].after.add("off")
        elif previous.act in TAKING_AWAY and (clause.act in TAKING_AWAY or "off" in clause.marks):
            previous.act = "remove"
        else:
            kept.append(clause)
        if kept[-1] is not clause:
            kept[-1].gather_marks()
    if not all(clause.entries for clause in kept):
        raise decline()
    return kept
