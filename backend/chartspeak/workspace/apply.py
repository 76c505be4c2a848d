"""What each command does to a chart."""

import functools
from collections.abc import Iterable, Sequence, Sized
from typing import Any, TypeVar, assert_never

from chartspeak.core.errors import Refused
from chartspeak.core.instrument import InstrumentId
from chartspeak.core.times import Timeframe
from chartspeak.workspace import commands as c
from chartspeak.workspace.alerts import Alert
from chartspeak.workspace.drawings import Drawing
from chartspeak.workspace.indicators import Indicator
from chartspeak.workspace.state import ChartState, Layer

MAX_INDICATORS = 20
MAX_COMPARISONS = 8
MAX_DRAWINGS = 500
MAX_ALERTS = 500
MAX_WATCHLIST = 200

Item = TypeVar("Item", Indicator, Drawing, Alert)


def apply(state: ChartState, command: c.Command) -> ChartState:
    """The chart after the command. Raises `Refused` when it cannot hold."""
    match command:
        case c.Load(sheet):
            return _with(state, symbol=sheet.symbol, simulated=sheet.simulated, compare=(), explained=None)
        case c.SetTimeframe(timeframe):
            return _with(state, timeframe=timeframe, span=None)
        case c.SetInterval(interval):
            return _with(state, interval=interval)
        case c.SetSpan(span):
            return _with(state, span=span)
        case c.SetStyle(style):
            return _with(state, style=style)
        case c.SetScale(scale):
            return _with(state, scale=scale)
        case c.AddIndicator(indicator):
            return _add_indicator(state, indicator)
        case c.ChangeIndicator(old, new):
            return _change_indicator(state, new.model_copy(update={"id": old.id}))
        case c.RemoveIndicators(indicators):
            return _with(state, indicators=_without(state.indicators, [item.id for item in indicators]))
        case c.Compare(symbol, on):
            return _compare(state, symbol, on)
        case c.Draw(sheet, drawing):
            return _draw(state, sheet, drawing)
        case c.Move(sheet, drawing):
            return _redraw(state, sheet, drawing)
        case c.Relabel(sheet, drawing_id, label):
            drawing = _find(state.drawings_on(sheet), drawing_id)
            return _redraw(state, sheet, drawing.model_copy(update={"label": label}))
        case c.Erase(sheet, drawing_id):
            return _set_drawings(state, sheet, _without(state.drawings_on(sheet), [drawing_id]))
        case c.Clear():
            return _clear(state, command)
        case c.Explain(drawing_id):
            return _with(state, explained=state.drawing(drawing_id).id, last_touched=drawing_id)
        case c.ArmAlert(alert):
            return _arm(state, alert)
        case c.DeleteAlert(alert_id):
            return _with(state, alerts=_without(state.alerts, [alert_id]))
        case c.Watch(symbol, on):
            watchlist = _toggled(state.watchlist, symbol, on)
            _within(watchlist, MAX_WATCHLIST, "symbols on its watchlist")
            return _with(state, watchlist=watchlist)
        case c.Rank(symbols):
            place = {symbol: at for at, symbol in enumerate(symbols)}
            return _with(
                state, watchlist=tuple(sorted(state.watchlist, key=lambda s: place.get(s, len(place))))
            )
        case _:
            assert_never(command)


def adopt(
    state: ChartState, symbol: str | None, timeframe: Timeframe | None, indicators: Sequence[Indicator] | None
) -> ChartState:
    """The chart as a client says that it is. What it leaves out, or already holds, stays as it was."""
    if symbol not in (None, state.symbol):
        state = _with(state, symbol=symbol, compare=(), explained=None)
    if timeframe and timeframe != state.timeframe:
        state = apply(state, c.SetTimeframe(timeframe))
    if indicators is not None:
        named = {(item.indicator, item.period): item for item in indicators}
        kept = {(item.indicator, item.period) for item in state.indicators} & named.keys()
        state = _with(state, indicators=tuple(i for i in state.indicators if (i.indicator, i.period) in kept))
        state = functools.reduce(
            _add_indicator, (item for key, item in named.items() if key not in kept), state
        )
    return state


def restore(state: ChartState, snapshot: ChartState) -> ChartState:
    """Go back to a snapshot without freeing the ids that have been issued since."""
    return _with(snapshot, issued=state.issued)


def looks_the_same(one: ChartState, other: ChartState) -> bool:
    """Whether going from one to the other leaves nothing that is worth an undo step."""
    return one == _with(other, last_touched=one.last_touched, explained=one.explained, issued=one.issued)


def _with(state: ChartState, **changes: Any) -> ChartState:
    return state.model_copy(update=changes)


def _issue(state: ChartState, kind: str) -> tuple[ChartState, str]:
    count = getattr(state.issued, kind) + 1
    new_id = f"{kind[0]}{count}"
    return _with(state, issued=state.issued.model_copy(update={kind: count}), last_touched=new_id), new_id


def _within(items: Sized, limit: int, what: str) -> None:
    if len(items) > limit:
        raise Refused(f"A chart holds at most {limit} {what}. Remove one first.")


def _find(items: Iterable[Item], item_id: str) -> Item:
    for item in items:
        if item.id == item_id:
            return item
    raise Refused(f"{item_id} is no longer on the chart.")


def _replaced(items: tuple[Item, ...], new: Item) -> tuple[Item, ...]:
    old = _find(items, new.id)
    return tuple(new if item is old else item for item in items)


def _without(items: tuple[Item, ...], ids: list[str]) -> tuple[Item, ...]:
    for item_id in ids:
        _find(items, item_id)
    return tuple(item for item in items if item.id not in ids)


def _toggled(symbols: tuple[str, ...], symbol: str, on: bool) -> tuple[str, ...]:
    if on:
        return symbols if symbol in symbols else (*symbols, symbol)
    return tuple(other for other in symbols if other != symbol)


def _add_indicator(state: ChartState, new: Indicator) -> ChartState:
    if twin := next(filter(new.same_line, state.indicators), None):
        return _change_indicator(state, twin.model_copy(update={"color": new.color or twin.color}))
    state, new_id = _issue(state, "indicators")
    indicators = (*state.indicators, new.model_copy(update={"id": new_id}))
    _within(indicators, MAX_INDICATORS, "indicators")
    return _with(state, indicators=indicators)


def _change_indicator(state: ChartState, new: Indicator) -> ChartState:
    indicators = tuple(
        item for item in _replaced(state.indicators, new) if item is new or not new.same_line(item)
    )
    return _with(state, indicators=indicators, last_touched=new.id)


def _compare(state: ChartState, symbol: str, on: bool) -> ChartState:
    if on and symbol == state.symbol:
        raise Refused(f"{symbol} is the chart's own symbol. Name another to compare it with.")
    compare = _toggled(state.compare, symbol, on)
    _within(compare, MAX_COMPARISONS, "comparisons")
    return _with(state, compare=compare, last_touched=symbol)


def _draw(state: ChartState, sheet: InstrumentId, new: Drawing) -> ChartState:
    state, new_id = _issue(state, "drawings")
    drawings = (*state.drawings_on(sheet), new.model_copy(update={"id": new_id}))
    _within(drawings, MAX_DRAWINGS, "drawings a symbol")
    return _set_drawings(state, sheet, drawings)


def _redraw(state: ChartState, sheet: InstrumentId, new: Drawing) -> ChartState:
    return _set_drawings(_with(state, last_touched=new.id), sheet, _replaced(state.drawings_on(sheet), new))


def _set_drawings(state: ChartState, sheet: InstrumentId, drawings: tuple[Drawing, ...]) -> ChartState:
    """A drawing that goes takes its alerts with it."""
    gone = {item.id for item in state.drawings_on(sheet)} - {item.id for item in drawings}
    layers = [layer for layer in state.layers if layer.sheet != sheet]
    if drawings:
        layers.append(Layer(sheet=sheet, drawings=drawings))
    return _with(
        state,
        layers=tuple(sorted(layers, key=lambda layer: (layer.sheet.symbol, layer.sheet.simulated))),
        alerts=tuple(alert for alert in state.alerts if alert.drawing not in gone),
        explained=None if state.explained in gone else state.explained,
    )


def _clear(state: ChartState, clear: c.Clear) -> ChartState:
    if clear.what in ("drawings", "all"):
        drawings = state.drawings_on(clear.sheet)
        state = _set_drawings(
            state, clear.sheet, tuple(d for d in drawings if clear.author not in (None, d.author))
        )
    if clear.what in ("indicators", "all"):
        state = _with(state, indicators=())
    if clear.what in ("comparisons", "all"):
        state = _with(state, compare=())
    return state


def _arm(state: ChartState, alert: Alert) -> ChartState:
    if alert.drawing:
        _find(state.drawings_on(InstrumentId(symbol=alert.symbol, simulated=alert.simulated)), alert.drawing)
    if alert.id:
        return _with(state, alerts=_replaced(state.alerts, alert))
    state, new_id = _issue(state, "alerts")
    alerts = (*state.alerts, alert.model_copy(update={"id": new_id}))
    _within(alerts, MAX_ALERTS, "alerts")
    return _with(state, alerts=alerts)
