"""Whether each symbol in a clause is to be shown, laid over the chart, or watched."""

from chartspeak.language.outcomes import decline
from chartspeak.language.sense.clauses import TAKING_AWAY, Clause
from chartspeak.language.terms import Act, Group, Here, It, Study, Symbol

_PLACES = frozenset({"on", "to", "for", "glue", "over", "from", "off"})


def symbol_acts(clause: Clause, acts: dict[int, Act], loaded: bool) -> dict[int, Act]:
    """`loaded` says that an earlier clause has already chosen the symbol shown."""
    places = [at for at, entry in enumerate(clause.entries) if isinstance(entry.thing, Symbol)]
    places = [at for at in places if "instead_of" not in clause.entries[at].before]
    if clause.act in ("dont", "keep"):
        return {}
    if clause.act in ("watch", "unwatch") or clause.marks & {"watchlist", "unlisted"}:
        leaving = clause.act in (*TAKING_AWAY, "unwatch") or bool(clause.marks & {"off", "unlisted"})
        if clause.act in ("ask", "define") or not all(
            isinstance(entry.thing, Symbol | It | Group) for entry in clause.entries
        ):
            raise decline()
        return dict.fromkeys(acts, "unwatch" if leaving else "watch")
    places = [at for at in places if acts[at] not in (*TAKING_AWAY, "keep")]
    if _compares(clause, places):
        if not places:
            raise decline()
        base = _base(clause, places, loaded)
        return {at: "show" if at == base else "compare" for at in places}
    if clause.act == "add":
        return {
            at: "show" if at and clause.entries[at].before & _PLACES else _added(clause, at) for at in places
        }
    return {at: "show" for at in places if clause.act not in ("swap", "ask", "define")}


def _compares(clause: Clause, places: list[int]) -> bool:
    if clause.act in TAKING_AWAY or "off" in clause.marks:
        return False
    named = places and any(entry.thing == Group("comparisons") for entry in clause.entries)
    if clause.act == "compare" or "versus" in clause.marks or named:
        return True
    # In "Tesla with the RSI on top" it is the indicator that goes on top.
    theirs = any(isinstance(each.thing, Study) and "comparison" in each.after for each in clause.entries)
    if clause.act == "overlay" or ("comparison" in clause.marks and not (theirs and len(places) == 1)):
        # "Overlay RSI on Tesla" lays no symbol over.
        return bool(places) and (
            len(places) > 1 or not places[0] or not clause.entries[places[0]].before & _PLACES
        )
    if clause.act in ("change", "swap", "move"):
        return False
    entries = clause.entries
    alone = places == [0] and all(isinstance(entry.thing, It | Here) for entry in entries[1:])
    if alone and clause.act == "put" and entries[-1].after & {"too", "with"}:  # "Put SPY on as well."
        return True
    joined = any(entries[at].before & {"with", "over"} for at in places[1:])
    laid = clause.act in ("put", "add", "draw") and any(
        entries[at].before & {"on", "to"} for at in places[1:]
    )
    return (
        joined
        or laid
        or (
            places == [0]
            and len(entries) == 2
            and entries[1].before & {"over", "with"} != set()
            and isinstance(entries[1].thing, It)
        )
    )


def _base(clause: Clause, places: list[int], loaded: bool) -> int | None:
    """Which of the symbols the others are laid over, if it is not the one shown."""
    entries, first = clause.entries, places[0]
    beneath = {"on", "over"} | ({"to"} if clause.act in ("add", "overlay") else set())
    if under := [
        at for at in places[1:] if entries[at].before & beneath and "versus" not in entries[at].before
    ]:
        return under[0]
    if len(places) == 1 or any(isinstance(entry.thing, It) for entry in entries[:first]):
        return None
    if entries[first].before & {"with", "to", "versus"} or (not first and "versus" in clause.lead):
        return None
    if any(entries[at].before & {"with", "to", "versus"} for at in places[1:]):
        return (
            None if isinstance(entries[-1].thing, It) and entries[-1].before & {"versus", "with"} else first
        )
    against_it = any(isinstance(entry.thing, It) and entry.thing != It(plural=True) for entry in entries)
    return None if loaded or against_it or clause.act in ("overlay", "add") else first


def _added(clause: Clause, at: int) -> Act:
    """ "Add SPY" lays it over the chart, but in "add RSI, Tesla" nothing says so."""
    if at and not isinstance(clause.entries[at - 1].thing, Symbol):
        raise decline()
    return "compare"
