"""Brings a session that was stored in format 1 to today's. It is a pure function of the record's fields.

In format 1 the head held the whole workspace as one chart, and each undo step a copy of all of it.
"""

import itertools
from collections.abc import Mapping
from typing import Any

from pydantic import TypeAdapter
from pydantic_core import from_json

from chartspeak.core.errors import Refused
from chartspeak.core.instrument import InstrumentId
from chartspeak.sessions.queue import Queue
from chartspeak.sessions.records import STEP, TURN, Head, UndoRange, item_fields, saved_step
from chartspeak.workspace.alerts import Alert
from chartspeak.workspace.chart import FIRST_LIST, Chart
from chartspeak.workspace.drawings import Drawing
from chartspeak.workspace.library import SymbolList
from chartspeak.workspace.steps import Step
from chartspeak.workspace.workspace import (
    ALERTS,
    CHARTS,
    Bookkeeping,
    Item,
    Key,
    Workspace,
    drawings_shelf,
    list_key,
)

_DRAWING: TypeAdapter[Drawing] = TypeAdapter(Drawing)


def is_current(head: bytes) -> bool:
    version = from_json(head)["version"]
    if version not in (1, 2):
        raise Refused("This session was saved by a newer chartspeak. Upgrade to open it.")
    return bool(version == 2)


def upgraded(fields: Mapping[str, bytes]) -> dict[str, bytes]:
    """The whole record, without its stamp."""
    if is_current(fields["head"]):
        return {name: value for name, value in fields.items() if name != "stamp"}
    old = from_json(fields["head"])
    steps, workspace = UndoRange.model_validate(old["steps"]), _workspace(old["chart"])
    new = {name: value for name, value in fields.items() if name.startswith(TURN)}
    new |= {name: saved for name, saved in item_fields(workspace.edits_since(Workspace())).items() if saved}
    snapshots = (
        workspace if number == steps.current else _workspace(from_json(fields[f"{STEP}{number}"])["chart"])
        for number in range(steps.oldest, steps.newest + 1)
    )
    for number, (before, after) in enumerate(itertools.pairwise(snapshots), steps.oldest):
        new[f"{STEP}{number}"] = saved_step(Step.between(before, after))
    head = Head(
        epoch=old["epoch"],
        temporary=old["temporary"],
        seq=old["seq"],
        marks=workspace.marks,
        log=old["log"],
        steps=steps,
        queue=Queue(issued=old["turn"]),
        last_turn=from_json(fields["last"])["number"] if "last" in fields else 0,
        edited_since=old["seq"],
    )
    return new | {"head": head.model_dump_json().encode()}


def _workspace(old: dict[str, Any]) -> Workspace:
    items: dict[Key, Item] = {Key(CHARTS, "1"): Chart.model_validate(old)}
    if old["watchlist"]:
        items[list_key(FIRST_LIST)] = SymbolList(name=FIRST_LIST, symbols=old["watchlist"])
    trendlines = set()
    for layer in old["layers"]:
        shelf = drawings_shelf(InstrumentId(**layer["sheet"]))
        for drawing in layer["drawings"]:
            items[Key(shelf, drawing["id"])] = _DRAWING.validate_python(drawing)
            trendlines |= {drawing["id"]} if drawing["type"] == "trendline" else set()
    for alert in old["alerts"]:
        added = {
            "armed": {alert["symbol"]: alert["armed"]},
            # Format 1 did not say who chose the direction. For the touch of a price it was seldom the user.
            "direction_given": alert["trigger"] == "close" or alert["indicator"] is not None,
            "scale": old["scale"] if alert["drawing"] in trendlines else "linear",
        }
        items[Key(ALERTS, alert["id"])] = Alert.model_validate(alert | added)
    return Workspace(marks=Bookkeeping.model_validate(old)).with_items(items)
