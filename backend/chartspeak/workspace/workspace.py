"""A session's charts, and beside them its library. Each thing is a small item with a key of its own.

A change copies only the shelf that it touches, so two workspaces are compared, stored and undone by their
items.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, cast

from chartspeak.core.instrument import InstrumentId
from chartspeak.core.validation import Frozen
from chartspeak.workspace.alerts import Alert
from chartspeak.workspace.chart import Chart, Layout
from chartspeak.workspace.drawings import Drawing
from chartspeak.workspace.lists import SymbolList

Item = Chart | Layout | Drawing | Alert | SymbolList
Shelf = Mapping[str, Any]

CHARTS, LAYOUT, ALERTS, LISTS, DRAWINGS = "chart", "layout", "alert", "list", "drawing"
_EMPTY: Shelf = {}
_USUAL_LAYOUT = Layout()


class Key(NamedTuple):
    shelf: str
    """The kind of item. Drawings have a shelf for each instrument, such as drawing/real/AAPL."""
    name: str

    @property
    def kind(self) -> str:
        return self.shelf.partition("/")[0]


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


class Marks(Frozen):
    """What a workspace keeps track of, other than items. A change to these alone is no undo step."""

    issued: Issued = Issued()
    last_touched: str | None = None
    """What "it" means: the id of an indicator, drawing or alert, or a compared symbol."""
    explained: str | None = None
    """The drawing whose touches are marked."""


@dataclass(frozen=True)
class Workspace:
    shelves: Mapping[str, Shelf] = field(default_factory=dict)
    marks: Marks = field(default_factory=Marks)

    @classmethod
    def showing(cls, chart: Chart) -> "Workspace":
        return cls().with_items({Key(CHARTS, "1"): chart})

    @property
    def layout(self) -> Layout:
        return cast(Layout, self.shelf(LAYOUT).get("", _USUAL_LAYOUT))

    @property
    def chart_key(self) -> Key:
        return Key(CHARTS, str(self.layout.active))

    @property
    def chart(self) -> Chart:
        """The active one."""
        return cast(Chart, self.get(self.chart_key))

    @property
    def alerts(self) -> Mapping[str, Alert]:
        return self.shelf(ALERTS)

    @property
    def watchlist(self) -> SymbolList:
        """The list in use."""
        name = self.layout.list_in_use
        return cast(SymbolList | None, self.get(list_key(name))) or SymbolList(name=name)

    def drawings_on(self, instrument: InstrumentId) -> Mapping[str, Drawing]:
        return self.shelf(drawings_shelf(instrument))

    def drawn_on(self) -> list[InstrumentId]:
        return [instrument_of_shelf(name) for name in self.shelves if name.startswith(DRAWINGS)]

    def shelf(self, name: str) -> Shelf:
        """Its items by name. Those with ids are oldest first."""
        return self.shelves.get(name, _EMPTY)

    def get(self, key: Key) -> Item | None:
        return self.shelf(key.shelf).get(key.name)

    def with_items(self, items: Mapping[Key, Item | None]) -> "Workspace":
        """None removes an item."""
        changed: dict[str, dict[str, Any]] = {}
        for (shelf_name, name), item in items.items():
            if shelf_name not in changed:
                changed[shelf_name] = dict(self.shelf(shelf_name))
            if item is None:
                changed[shelf_name].pop(name, None)
            else:
                changed[shelf_name][name] = item
        shelves = dict(self.shelves)
        for shelf_name, shelf in changed.items():
            if shelf:
                shelves[shelf_name] = {name: shelf[name] for name in sorted(sorted(shelf), key=len)}
            else:
                shelves.pop(shelf_name, None)
        return Workspace(shelves, self.marks)

    def marked(self, **marks: object) -> "Workspace":
        return Workspace(self.shelves, self.marks.model_copy(update=marks))

    def edits_since(self, earlier: "Workspace") -> dict[Key, Edit]:
        if self.shelves is earlier.shelves:
            return {}
        names = [name for name, shelf in self.shelves.items() if shelf is not earlier.shelves.get(name)]
        edits = {}
        for shelf_name in (*names, *(earlier.shelves.keys() - self.shelves.keys())):
            old, new = earlier.shelf(shelf_name), self.shelf(shelf_name)
            for name in {**old, **new}:
                if old.get(name) is not new.get(name) and old.get(name) != new.get(name):
                    edits[Key(shelf_name, name)] = Edit(old.get(name), new.get(name))
        return edits


def list_key(name: str) -> Key:
    return Key(LISTS, name.casefold())


def drawings_shelf(instrument: InstrumentId) -> str:
    return f"{DRAWINGS}/{'demo' if instrument.simulated else 'real'}/{instrument.symbol}"


def instrument_of_shelf(shelf: str) -> InstrumentId:
    _, prices, symbol = shelf.split("/")
    return InstrumentId(symbol, prices == "demo")
