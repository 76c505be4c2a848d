"""A session's charts, and beside them its library. Each thing is a small item with a key of its own.

A change copies only the shelf that it touches, so two workspaces are compared, stored and undone by their
items.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, cast

from chartspeak.core.instrument import InstrumentId
from chartspeak.core.validation import Frozen
from chartspeak.workspace.account import Account, Terms
from chartspeak.workspace.alerts import Alert
from chartspeak.workspace.basis import Announcement, Basis
from chartspeak.workspace.chart import FIRST_LIST, MAX_CHARTS, Chart, Layout, Setup
from chartspeak.workspace.drawings import Drawing
from chartspeak.workspace.library import Highlight, Matches, OwnFormula, SymbolList
from chartspeak.workspace.notes import Note
from chartspeak.workspace.replay import Playback, Replay, is_visible, versions_in
from chartspeak.workspace.schedules import Schedule

Item = (
    Chart
    | Layout
    | Setup
    | Drawing
    | Alert
    | SymbolList
    | OwnFormula
    | Highlight
    | Matches
    | Replay
    | Playback
    | Account
    | Terms
    | Basis
    | Note
    | Schedule
    | Announcement
)
Shelf = Mapping[str, Any]

CHARTS, LAYOUT, ALERTS, LISTS, DRAWINGS = "chart", "layout", "alert", "list", "drawing"
FORMULAS, HIGHLIGHT, MATCHES = "formula", "highlight", "matches"
ACCOUNT, TERMS = "account", "terms"
BASES, ANNOUNCEMENTS = "basis", "announcement"
SETUPS, SCHEDULES = "setup", "schedule"
NOTES = "note"
_NOTES_PER_SHELF = 100
REPLAY, PLAYBACK = "replay", "playback"
_PRACTICE = "-practice"
_EMPTY: Shelf = {}
_DEFAULT_LAYOUT = Layout()


class Key(NamedTuple):
    shelf: str
    """The kind of item. Drawings have a shelf for each instrument, such as drawing/real/AAPL."""
    name: str

    @property
    def kind(self) -> str:
        return _kind(self.shelf)


class Edit(NamedTuple):
    """None is an item that does not exist."""

    before: Item | None
    after: Item | None


class Issued(Frozen):
    """How many ids of each kind have been given out. Undo never lowers these, so no id is used twice."""

    indicators: int = 0
    drawings: int = 0
    alerts: int = 0
    rounds: int = 0
    notes: int = 0


class Bookkeeping(Frozen):
    """What a workspace keeps track of, other than items. A change to these alone is no undo step."""

    issued: Issued = Issued()
    last_touched: str | None = None
    """What "it" means: the id of an indicator, drawing or alert, or a compared symbol."""
    explained: str | None = None
    """The drawing whose touches are marked."""
    splits: int = 0
    """How many the workspace has followed."""
    framed: tuple[int, ...] = (0,) * MAX_CHARTS
    """How often each chart's view has been asked for. Asking again changes no item, yet puts it back."""
    notes_version: int = 0
    """Rises whenever a note changes, by undo too. A tab is sent this in place of the notes."""


@dataclass(frozen=True)
class Workspace:
    kinds: Mapping[str, Mapping[str, Shelf]] = field(default_factory=dict)
    """For each kind of item, its shelves."""
    marks: Bookkeeping = field(default_factory=Bookkeeping)

    @classmethod
    def showing(cls, chart: Chart) -> "Workspace":
        return cls().with_items({chart_key(1): chart})

    @property
    def layout(self) -> Layout:
        return cast(Layout, self.shelf(LAYOUT).get("", _DEFAULT_LAYOUT))

    @cached_property
    def charts(self) -> tuple[Chart, ...]:
        return tuple(self.shelf(CHARTS).values())

    @cached_property
    def active(self) -> int:
        """Undo can close the chart that was chosen, and the last one then stands in for it."""
        return min(self.layout.active, len(self.charts))

    @property
    def linked(self) -> bool:
        return self.layout.linked and len(self.charts) > 1

    @cached_property
    def chart(self) -> Chart:
        """The active one."""
        return self.charts[self.active - 1]

    @property
    def setups(self) -> list[Setup]:
        return [setup for _, setup in sorted(self.shelf(SETUPS).items())]

    @property
    def alerts(self) -> Mapping[str, Alert]:
        return self.shelf(ALERTS)

    @property
    def schedules(self) -> Mapping[str, Schedule]:
        return self.shelf(SCHEDULES)

    @property
    def watchlist(self) -> SymbolList:
        """The list in use."""
        name = self.layout.list_in_use
        return self.list_named(name) or SymbolList(name=name)

    @property
    def lists(self) -> list[SymbolList]:
        """The first, which always exists, and then the rest by name."""
        held = {FIRST_LIST: SymbolList(name=FIRST_LIST), **dict(sorted(self.shelf(LISTS).items()))}
        return list(held.values())

    @property
    def own_formulas(self) -> dict[str, str]:
        return {each.name: each.formula for each in self.shelf(FORMULAS).values()}

    @property
    def highlight(self) -> Highlight | None:
        held: Highlight | None = self.shelf(HIGHLIGHT).get("")
        return held if held and is_visible(held.replay, self.clock) else None

    @property
    def matches(self) -> Matches | None:
        held: Matches | None = self.shelf(MATCHES).get("")
        return held if held and is_visible(held.replay, self.clock) else None

    @cached_property
    def replay(self) -> Replay | None:
        return self.shelf(REPLAY).get("")

    @property
    def clock(self) -> int | None:
        """The replay's time, or None for the present."""
        return self.replay.time if self.replay else None

    @property
    def playback(self) -> Playback:
        return cast(Playback, self.shelf(PLAYBACK).get("") or Playback())

    @property
    def account(self) -> Account:
        return cast(Account, self.shelf(ACCOUNT).get("") or Account())

    def terms_of(self, symbol: str) -> Terms:
        return cast(Terms, self.shelf(TERMS).get(symbol) or Terms(symbol=symbol))

    @property
    def bases(self) -> Mapping[str, Basis]:
        """By symbol."""
        return self.shelf(BASES)

    @property
    def announcements(self) -> Mapping[str, Announcement]:
        """They tell of the present, so they wait for a replay's end."""
        return _EMPTY if self.replay else self.shelf(ANNOUNCEMENTS)

    @property
    def note_count(self) -> int:
        return sum(map(len, self.kinds.get(NOTES, _EMPTY).values()))

    def notes(self) -> Iterator[Note]:
        """Oldest first."""
        for name in sorted(sorted(self.kinds.get(NOTES, _EMPTY)), key=len):
            yield from self.shelf(name).values()

    def items(self) -> Iterator[tuple[Key, Item]]:
        for shelves in self.kinds.values():
            for shelf_name, shelf in shelves.items():
                yield from ((Key(shelf_name, name), item) for name, item in shelf.items())

    def list_named(self, name: str) -> SymbolList | None:
        blank = SymbolList(name=FIRST_LIST) if name.casefold() == FIRST_LIST else None
        return cast(SymbolList | None, self.get(list_key(name))) or blank

    def drawings_on(self, instrument: InstrumentId) -> Mapping[str, Drawing]:
        """By id. Practice drawings are as they stood at the replay's time."""
        shelf = self.shelf(drawings_shelf(instrument))
        if not instrument.practice:
            return shelf
        return {each: versions[-1].drawing for each, versions in versions_in(shelf, self.clock).items()}

    def drawn_on(self) -> list[InstrumentId]:
        """In a replay, those with practice drawings, and otherwise those with real ones."""
        held = (
            instrument_of_shelf(name) for name, shelf in self.kinds.get(DRAWINGS, _EMPTY).items() if shelf
        )
        return [instrument for instrument in held if instrument.practice == bool(self.replay)]

    def shelf(self, name: str) -> Shelf:
        """Its items by name. Those with ids are oldest first."""
        return self.kinds.get(_kind(name), _EMPTY).get(name, _EMPTY)

    def get(self, key: Key) -> Item | None:
        return self.shelf(key.shelf).get(key.name)

    def with_items(self, items: Mapping[Key, Item | None]) -> "Workspace":
        """None removes an item."""
        changed: dict[str, dict[str, Item | None]] = {}
        for (shelf_name, name), item in items.items():
            changed.setdefault(shelf_name, {})[name] = item
        kinds = dict(self.kinds)
        for shelf_name, updates in changed.items():
            kind = _kind(shelf_name)
            if kinds.get(kind) is self.kinds.get(kind):
                kinds[kind] = dict(kinds.get(kind, _EMPTY))
            shelves = cast(dict[str, Shelf], kinds[kind])
            shelves[shelf_name] = _updated(shelves.get(shelf_name, _EMPTY), updates)
        if kinds.get(NOTES) is not self.kinds.get(NOTES):
            return Workspace(kinds, self.marks).with_bookkeeping(notes_version=self.marks.notes_version + 1)
        return Workspace(kinds, self.marks)

    def with_bookkeeping(self, **marks: object) -> "Workspace":
        return Workspace(self.kinds, self.marks.but(**marks))

    def edits_since(self, earlier: "Workspace") -> dict[Key, Edit]:
        return {
            Key(shelf, name): Edit(old, new)
            for _, old_shelves, new_shelves in _differing(earlier.kinds, self.kinds, _EMPTY)
            for shelf, old_items, new_items in _differing(old_shelves, new_shelves, _EMPTY)
            for name, old, new in _differing(old_items, new_items, None)
            if old != new
        }


def _kind(shelf: str) -> str:
    return shelf.partition("/")[0]


def _updated(old: Shelf, updates: Mapping[str, Item | None]) -> Shelf:
    shelf = {**old, **updates}
    if len(shelf) > len(old) > 0 or len(updates) > 1:
        # Ids sort as numbers, so that one that undo brings back returns to its place.
        shelf = {name: shelf[name] for name in sorted(sorted(shelf), key=len)}
    for name, item in updates.items():
        if item is None:
            del shelf[name]
    return shelf


def _differing(old: Mapping[str, Any], new: Mapping[str, Any], absent: Any) -> list[tuple[str, Any, Any]]:
    """Each name whose value is not the very same object in both, with the two."""
    if old is new:
        return []
    names = [name for name, value in new.items() if value is not old.get(name)]
    return [
        (name, old.get(name, absent), new.get(name, absent)) for name in (*names, *(old.keys() - new.keys()))
    ]


def chart_key(number: int) -> Key:
    return Key(CHARTS, str(number))


def setup_key(name: str) -> Key:
    return Key(SETUPS, " ".join(name.casefold().split()))


def list_key(name: str) -> Key:
    return Key(LISTS, name.casefold())


def note_key(note_id: str) -> Key:
    """Notes are spread over many small shelves, because a change copies and compares the whole of its own."""
    number = note_id.removeprefix("n")[:18]
    return Key(f"{NOTES}/{int(number) // _NOTES_PER_SHELF if number.isdecimal() else 0}", note_id)


def drawings_shelf(instrument: InstrumentId) -> str:
    prices = ("demo" if instrument.simulated else "real") + _PRACTICE * instrument.practice
    return f"{DRAWINGS}/{prices}/{instrument.symbol}"


def instrument_of_shelf(shelf: str) -> InstrumentId:
    _, prices, symbol = shelf.split("/")
    return InstrumentId(symbol, prices.startswith("demo"), prices.endswith(_PRACTICE))


def formula_key(name: str) -> Key:
    return Key(FORMULAS, "_".join(name.lower().split()))
