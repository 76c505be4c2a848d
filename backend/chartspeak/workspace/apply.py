"""What each command does to a workspace."""

import functools
from collections.abc import Collection, Mapping, Sequence
from typing import Any, TypeVar, assert_never

from chartspeak.core.errors import Refused
from chartspeak.core.instrument import InstrumentId
from chartspeak.core.times import Timeframe
from chartspeak.workspace import commands as c
from chartspeak.workspace import layouts
from chartspeak.workspace.alerts import Alert
from chartspeak.workspace.drawings import Drawing
from chartspeak.workspace.indicators import Indicator
from chartspeak.workspace.library import Highlight, Matches, SymbolList
from chartspeak.workspace.notes import MAX_NOTES
from chartspeak.workspace.replaying import apply_to_replay, drawing_items, drawing_keys
from chartspeak.workspace.workspace import (
    ALERTS,
    FORMULAS,
    HIGHLIGHT,
    LISTS,
    MATCHES,
    SCHEDULES,
    SETUPS,
    Item,
    Key,
    Workspace,
    chart_key,
    list_key,
    note_key,
)

MAX_INDICATORS = 20
MAX_COMPARISONS = 8
MAX_DRAWINGS = 500
MAX_ALERTS = 500
MAX_LIST = 1_000
MAX_KEPT = {
    SCHEDULES: (20, "scheduled reports"),
    LISTS: (50, "lists"),
    FORMULAS: (200, "named formulas"),
    SETUPS: (200, "set-ups"),
}

T = TypeVar("T")


def apply(workspace: Workspace, command: c.Command) -> Workspace:
    """The workspace after the command. Raises `Refused` when it cannot hold."""
    match command:
        case c.OnChart(number, inner):
            return layouts.on_chart(workspace, number, lambda chosen: apply(chosen, inner))
        case c.Arrange(sources, linked):
            return layouts.arranged(workspace, sources, linked)
        case c.SelectChart(number):
            return layouts.selected(workspace, number)
        case c.Load(symbol):
            loaded = _with_view(workspace.with_bookkeeping(explained=None), symbol=symbol, compare=())
            return layouts.with_links_followed(loaded)
        case c.SetTimeframe(timeframe):
            return _with_view(workspace, timeframe=timeframe, span=None)
        case c.SetInterval(interval):
            return _with_view(workspace, interval=interval)
        case c.SetSpan(span):
            return _with_view(workspace, span=span)
        case c.SetStyle(style):
            return _with_chart(workspace, style=style)
        case c.SetExtended(on):
            return _with_chart(workspace, extended=on)
        case c.SetScale(scale):
            return _with_chart(workspace, scale=scale)
        case c.AddIndicator(indicator):
            return _add_indicator(workspace, indicator)
        case c.ChangeIndicator(old, new):
            return _change_indicator(workspace, new.but(id=old.id))
        case c.RemoveIndicators(indicators):
            going = {_find(_indicators(workspace), item.id).id for item in indicators}
            return _with_chart(
                workspace, indicators=tuple(i for i in workspace.chart.indicators if i.id not in going)
            )
        case c.Compare(symbol, on):
            return _compare(workspace, symbol, on)
        case c.Draw(instrument, drawing):
            workspace, new_id = _issue_id(workspace, "drawings")
            return _put_drawing(workspace, instrument, drawing.but(id=new_id))
        case c.Move(instrument, drawing):
            _find(workspace.drawings_on(instrument), drawing.id)
            return _put_drawing(workspace, instrument, drawing)
        case c.Relabel(instrument, drawing_id, label):
            drawing = _find(workspace.drawings_on(instrument), drawing_id)
            return _put_drawing(workspace, instrument, drawing.but(label=label))
        case c.Erase(instrument, drawing_id):
            return _erase(workspace, instrument, {_find(workspace.drawings_on(instrument), drawing_id).id})
        case c.Clear():
            return _clear(workspace, command)
        case c.Explain(instrument, drawing_id):
            _find(workspace.drawings_on(instrument), drawing_id)
            return workspace.with_bookkeeping(explained=drawing_id, last_touched=drawing_id)
        case c.ArmAlert(alert, new_round):
            return _put_alert(workspace, alert, new_round)
        case c.DeleteAlerts(ids):
            return workspace.with_items({Key(ALERTS, _find(workspace.alerts, each).id): None for each in ids})
        case c.Watch(symbols, on, name):
            held = workspace.list_named(name) or SymbolList(name=name)
            return _put_item(workspace, list_key(name), held.but(symbols=_toggled(held.symbols, symbols, on)))
        case c.PutItem(key, item):
            return _put_item(workspace, key, item)
        case c.AddNote(note):
            if workspace.note_count >= MAX_NOTES:
                raise Refused(f"A session holds at most {MAX_NOTES:,} notes. Export them, and delete some.")
            workspace, new_id = _issue_id(workspace, "notes")
            return workspace.with_items({note_key(new_id): note.but(id=new_id)})
        case c.SetReplay() | c.StepReplay() | c.SetPlayback():
            return apply_to_replay(workspace, command)
        case c.Rank(symbols):
            place = {symbol: at for at, symbol in enumerate(symbols)}
            ranked = sorted(workspace.watchlist.symbols, key=lambda symbol: place.get(symbol, len(place)))
            return _put_item(
                workspace, list_key(workspace.watchlist.name), workspace.watchlist.but(symbols=tuple(ranked))
            )
        case _:
            assert_never(command)


def with_client_chart(
    workspace: Workspace,
    symbol: str | None,
    timeframe: Timeframe | None,
    indicators: Sequence[Indicator] | None,
) -> Workspace:
    """The chart as a client says that it is. What it leaves out, or already holds, stays as it was."""
    chart = workspace.chart
    if symbol and symbol != chart.symbol:
        workspace = apply(workspace, c.Load(symbol))
    if timeframe and timeframe != chart.timeframe:
        workspace = apply(workspace, c.SetTimeframe(timeframe))
    if indicators is not None:
        named = {(item.indicator, item.period): item for item in indicators}
        kept = {(item.indicator, item.period) for item in chart.indicators} & named.keys()
        staying = tuple(item for item in chart.indicators if (item.indicator, item.period) in kept)
        new = (item for key, item in named.items() if key not in kept)
        workspace = functools.reduce(_add_indicator, new, _with_chart(workspace, indicators=staying))
    return workspace


def _with_chart(workspace: Workspace, **changes: Any) -> Workspace:
    return workspace.with_items({chart_key(workspace.active): workspace.chart.but(**changes)})


def _with_view(workspace: Workspace, **changes: Any) -> Workspace:
    framed = list(workspace.marks.framed)
    framed[workspace.active - 1] += 1
    return _with_chart(workspace, **changes).with_bookkeeping(framed=tuple(framed))


def _put_item(workspace: Workspace, key: Key, item: Item | None) -> Workspace:
    if isinstance(item, Highlight | Matches):
        item = item.but(replay=workspace.clock)
    workspace = workspace.with_items({key: item})
    if isinstance(item, SymbolList):
        _check_limit(item.symbols, MAX_LIST, "A list", "symbols")
    if key.shelf in MAX_KEPT:
        limit, what = MAX_KEPT[key.shelf]
        held = workspace.lists if key.shelf == LISTS else workspace.shelf(key.shelf)
        _check_limit(held, limit, "A session", what)
    return workspace


def _next_number(workspace: Workspace, kind: str) -> tuple[Workspace, int]:
    count = getattr(workspace.marks.issued, kind) + 1
    return workspace.with_bookkeeping(issued=workspace.marks.issued.but(**{kind: count})), count


def _issue_id(workspace: Workspace, kind: str) -> tuple[Workspace, str]:
    workspace, count = _next_number(workspace, kind)
    return workspace.with_bookkeeping(last_touched=f"{kind[0]}{count}"), f"{kind[0]}{count}"


def _check_limit(items: Collection[object], limit: int, holder: str, what: str) -> None:
    if len(items) > limit:
        raise Refused(f"{holder} holds at most {limit:,} {what}. Remove some first.")


def _find(items: Mapping[str, T], item_id: str) -> T:
    if item_id not in items:
        raise Refused(f"That has been removed meanwhile ({item_id}).")
    return items[item_id]


def _toggled(held: tuple[str, ...], symbols: Collection[str], on: bool) -> tuple[str, ...]:
    if on:
        return tuple(dict.fromkeys((*held, *symbols)))
    going = set(symbols)
    return tuple(symbol for symbol in held if symbol not in going)


def _indicators(workspace: Workspace) -> dict[str, Indicator]:
    return {item.id: item for item in workspace.chart.indicators}


def _add_indicator(workspace: Workspace, new: Indicator) -> Workspace:
    if existing := next(filter(new.same_line, workspace.chart.indicators), None):
        return _change_indicator(
            workspace, existing.but(color=new.color or existing.color, label=new.label or existing.label)
        )
    workspace, new_id = _issue_id(workspace, "indicators")
    indicators = (*workspace.chart.indicators, new.but(id=new_id))
    _check_limit(indicators, MAX_INDICATORS, "A chart", "indicators")
    return _with_chart(workspace, indicators=indicators)


def _change_indicator(workspace: Workspace, new: Indicator) -> Workspace:
    held = _indicators(workspace)
    _find(held, new.id)
    indicators = tuple(
        item for item in (held | {new.id: new}).values() if item is new or not new.same_line(item)
    )
    return _with_chart(workspace.with_bookkeeping(last_touched=new.id), indicators=indicators)


def _compare(workspace: Workspace, symbol: str, on: bool) -> Workspace:
    if on and symbol == workspace.chart.symbol:
        raise Refused(f"{symbol} is the chart's own symbol. Name another to compare it with.")
    compare = _toggled(workspace.chart.compare, [symbol], on)
    _check_limit(compare, MAX_COMPARISONS, "A chart", "comparisons")
    return _with_chart(workspace.with_bookkeeping(last_touched=symbol), compare=compare)


def _put_drawing(workspace: Workspace, instrument: InstrumentId, drawing: Drawing) -> Workspace:
    workspace = workspace.with_items(drawing_items(workspace, instrument, drawing))
    _check_limit(workspace.drawings_on(instrument), MAX_DRAWINGS, "A symbol", "drawings")
    return workspace.with_bookkeeping(last_touched=drawing.id)


def _erase(workspace: Workspace, instrument: InstrumentId, ids: Collection[str]) -> Workspace:
    """A drawing that goes takes its alerts with it."""
    going = [key for each in ids for key in drawing_keys(workspace, instrument, each)]
    if not instrument.practice:
        going += [Key(ALERTS, alert.id) for alert in workspace.alerts.values() if alert.lines & set(ids)]
    return workspace.with_items(dict.fromkeys(going))


def _clear(workspace: Workspace, clear: c.Clear) -> Workspace:
    if clear.what in ("drawings", "all"):
        drawings = workspace.drawings_on(clear.instrument).values()
        workspace = _erase(
            workspace, clear.instrument, {d.id for d in drawings if clear.author in (None, d.author)}
        )
    if clear.what in ("indicators", "all"):
        workspace = _with_chart(workspace, indicators=())
    if clear.what in ("comparisons", "all"):
        workspace = _with_chart(workspace, compare=())
    if clear.what in ("marks", "all"):
        workspace = workspace.with_items({Key(HIGHLIGHT, ""): None, Key(MATCHES, ""): None})
    return workspace


def _put_alert(workspace: Workspace, alert: Alert, new_round: bool) -> Workspace:
    for line in alert.lines:
        _find(workspace.drawings_on(alert.instrument), line)
    if alert.id:
        _find(workspace.alerts, alert.id)
    if alert.id and new_round:
        workspace, count = _next_number(workspace, "rounds")
        alert = alert.but(round=count)
        if not alert.lines:  # With a line, "it" is the line that was moved.
            workspace = workspace.with_bookkeeping(last_touched=alert.id)
    elif not alert.id:
        workspace, new_id = _issue_id(workspace, "alerts")
        alert = alert.but(id=new_id)
    workspace = workspace.with_items({Key(ALERTS, alert.id): alert})
    _check_limit(workspace.alerts, MAX_ALERTS, "A session", "alerts")
    return workspace
