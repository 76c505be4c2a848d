"""Taking things off the chart, short of those that the sentence says to keep."""

from collections.abc import Sequence
from dataclasses import replace

from chartspeak.language.outcomes import decline
from chartspeak.language.planning import alerts, drawings, indicators, referents, symbols
from chartspeak.language.planning.draft import Draft, Item
from chartspeak.language.planning.formulas import plotted
from chartspeak.language.values import (
    Alerts,
    Amount,
    Change,
    Entity,
    Formula,
    Group,
    Indicators,
    It,
    Lines,
    Scale,
    Style,
)
from chartspeak.language.words.symbols import Mention
from chartspeak.workspace.alerts import Alert
from chartspeak.workspace.commands import Clear
from chartspeak.workspace.drawings import Drawing
from chartspeak.workspace.indicators import Indicator


def remove(said: Change, kept: list[Entity], draft: Draft) -> bool:
    """False if the words turn out to ask for the thing: "toggle RSI" when there is none."""
    entity = said.entity
    if isinstance(entity, Amount):  # "The one at 360" is an alert straight after one has been set.
        set_one = draft.just_did("create_alert", "change_alert", "list_alerts")
        entity = Alerts(prices=entity.numbers) if set_one else referents.by_number(entity, draft)
    if said.act == "only":
        _clear(Group("indicators" if isinstance(entity, Indicators) else "drawings"), kept, draft)
        return _is_there(entity, draft)
    if said.act != "remove" and not _is_there(entity, draft):
        if said.act == "unwant":
            return True
        if said.act == "toggle" or (isinstance(entity, Lines) and entity.prices):
            return False
    match entity:
        case Indicators() if entity != Indicators():
            indicators.remove(entity, draft, _spared(kept, draft)[0])
        case Lines("line", (), plural=True, which=None, label=None):
            _clear(Group("drawings", entity.author), kept, draft)
        case Lines():
            drawings.remove(entity, draft, _spared(kept, draft)[1])
        case Group():
            _clear(entity, kept, draft)
        case It():
            _remove_it(entity, kept, draft)
        case Alerts():
            alerts.delete(
                entity, draft, [alert for each in kept for alert in referents.alerts(_as_alerts(each), draft)]
            )
        case Formula():
            written = plotted(entity, None, draft)
            _take_off(
                [
                    referents.the_one(
                        [item for item in draft.indicators if item.formula == written], draft, "", "plot"
                    )
                ],
                draft,
            )
        case Scale("log"):
            draft.call("set_chart_scale", scale="linear")
        case Style(style) if style != "candles":
            draft.call("set_chart_style", style="candles")
        case _:
            raise decline()
    return True


def _is_there(entity: Entity | None, draft: Draft) -> bool:
    match entity:
        case Indicators():
            return bool(referents.indicators(entity, draft))
        case Lines():
            return bool(referents.drawings(entity, draft))
        case Scale() | Style():
            return entity in (Scale(draft.chart.scale), Style(draft.chart.style))
    return entity != Group("indicators") or bool(draft.chart.indicators)


def _remove_it(it: It, kept: list[Entity], draft: Draft) -> None:
    if not it.which and not draft.selected and not draft.just_did(*referents.ADDING, *referents.FINDING):
        if draft.just_did("set_chart_scale") and draft.chart.scale == "log":
            return draft.call("set_chart_scale", scale="linear")
        if draft.just_did("set_chart_style") and draft.chart.style != "candles":
            return draft.call("set_chart_style", style="candles")
        if draft.just_did("add_note"):
            return draft.call("delete_note")
        if draft.just_did("find_bars", "study_event", "backtest"):
            return draft.call("clear_chart", what="marks")
    lines, drawn, compared = _spared(kept, draft)
    _take_off(
        [item for item in referents.pointed_at(it, draft) if item not in (*lines, *drawn, *compared)],
        draft,
    )


def _take_off(items: Sequence[Item], draft: Draft) -> None:
    indicators.remove_all([item for item in items if isinstance(item, Indicator)], draft)
    for item in items:
        if isinstance(item, str):
            symbols.compare(item, draft, on=False)
        elif isinstance(item, Alert):
            draft.call("delete_alert", id=item.id)
        elif not isinstance(item, Indicator):
            drawings.erase([item], draft)


def _clear(group: Group, kept: list[Entity], draft: Draft) -> None:
    if group.what == "marks":
        return draft.call("clear_chart", what="marks")
    indicators, drawings, comparisons = _spared(kept, draft)
    spared: dict[str, Sequence[Item]] = {
        "indicators": indicators,
        "drawings": drawings,
        "comparisons": comparisons,
    }
    parts = [what for what in spared if group.what in (what, "all") and Group(what) not in kept]  # type: ignore[arg-type]
    for what in ["all"] if len(parts) == len(spared) and not any(spared.values()) else parts:
        if not spared.get(what):
            draft.call("clear_chart", what=what, author=group.author)
            draft.simulate(Clear, draft.chart.instrument, what, group.author)
        else:
            held: Sequence[Item] = draft.chart.compare if what == "comparisons" else getattr(draft, what)
            _take_off(
                [
                    item
                    for item in held
                    if item not in spared[what] and group.author in (None, getattr(item, "author", None))
                ],
                draft,
            )


def _spared(kept: list[Entity], draft: Draft) -> tuple[list[Indicator], list[Drawing], list[str]]:
    named = [referents.by_number(entity, draft) if isinstance(entity, Amount) else entity for entity in kept]
    return (
        [
            item
            for entity in named
            if isinstance(entity, Indicators)
            for item in referents.indicators(entity, draft)
        ],
        [item for entity in named if isinstance(entity, Lines) for item in referents.drawings(entity, draft)],
        [
            symbol
            for entity in named
            if isinstance(entity, Mention)
            for symbol in entity.symbols
            if symbol in draft.chart.compare
        ],
    )


def _as_alerts(kept: Entity) -> Alerts:
    """ "Delete all alerts but the 410 one", "except Nvidia"."""
    match kept:
        case Alerts(status=None):
            return replace(kept, plural=True)
        case Amount(numbers):
            return Alerts(prices=numbers, plural=True)
        case Mention():
            return Alerts(symbol=kept, plural=True)
        case Indicators():
            return Alerts(indicator=kept, plural=True)
    raise decline()
