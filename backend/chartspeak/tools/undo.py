"""Going back and forth through the history, and saying what that did."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import cast

from chartspeak.alerts.rearming import rearmed_after_undo
from chartspeak.alerts.rule import Rule
from chartspeak.analysis.words import drawing_words, list_title
from chartspeak.core.times import moment
from chartspeak.core.words import calendar_day, counted, listed
from chartspeak.formulas.charted import title_of
from chartspeak.splits.following import follow_splits, symbols_in_view
from chartspeak.splits.items import symbols_priced_in
from chartspeak.tools.account import account_words, terms_words
from chartspeak.tools.answer import Answer
from chartspeak.tools.context import Context
from chartspeak.tools.definition import tool
from chartspeak.tools.layouts import layout_words
from chartspeak.tools.notes import quoted
from chartspeak.tools.notifications import schedule_words
from chartspeak.tools.replay import replay_words
from chartspeak.tools.setups import setup_words
from chartspeak.tools.spans import TIMEFRAME_NAMES
from chartspeak.tools.view import STYLE_NAMES
from chartspeak.workspace.account import Account, Terms
from chartspeak.workspace.alerts import Alert
from chartspeak.workspace.chart import FIRST_LIST, Chart, Setup
from chartspeak.workspace.drawings import Drawing
from chartspeak.workspace.library import OwnFormula, SymbolList
from chartspeak.workspace.notes import Note
from chartspeak.workspace.schedules import Schedule
from chartspeak.workspace.steps import UndoOrRedo
from chartspeak.workspace.workspace import DRAWINGS, REPLAY, Edit, Item, Key, Workspace, instrument_of_shelf

_MOST_NAMED = 3


@tool
async def undo(context: Context) -> Answer:
    """Take back the whole of the previous sentence or gesture."""
    return Answer(text=f"Undone{await _step(context, 'undo')}.")


@tool
async def redo(context: Context) -> Answer:
    """Restore what undo took back."""
    return Answer(text=f"Redone{await _step(context, 'redo')}.")


async def _step(context: Context, way: UndoOrRedo) -> str:
    await context.commit()

    async def amend(before: Workspace, after: Workspace) -> dict[Key, Alert]:
        edits = after.edits_since(before).items()
        priced = [symbol for key, edit in edits for symbol in symbols_priced_in(key, edit.after)]
        # If this follows a split, the step is read again.
        await follow_splits(context.session, context.live, [*priced, *symbols_in_view(after)])
        return await rearmed_after_undo(context.live, context.alerts, context.session_id, before, after)

    before, after = await context.session.undo_or_redo(way, amend)
    context.discard()
    effects = list(_effects(before, after))
    return f": {'; '.join(effects)}" if effects else ""


def _effects(before: Workspace, after: Workspace) -> Iterator[str]:
    """A clause for each kind of change."""
    names: dict[tuple[str, str], list[str]] = defaultdict(list)
    yield from _layout_effects(before, after)
    for key, (old, new) in _edits(before, after).items():
        verb = "changed" if old and new else "restored" if new else "removed"
        if isinstance(item := new or old, SymbolList):
            where = list_title(item.name)
            if item.name != FIRST_LIST and not (old and new):
                yield f"{verb} {where}"
                continue
            had, has = (each.symbols if isinstance(each, SymbolList) else () for each in (old, new))
            if gone := _missing(had, has, "symbol"):
                yield f"took {gone} off {where}"
            if added := _missing(has, had, "symbol"):
                yield f"put {added} on {where}"
        elif key.shelf == REPLAY:
            yield f"replaying from {replay_words(after.replay)}" if after.replay else "ended the replay"
        elif isinstance(item, Account):
            yield account_words(after.account)
        elif isinstance(item, Terms):
            yield terms_words(after.terms_of(item.symbol))
        elif isinstance(item, Setup):
            yield f'{verb} the set-up "{item.name}"{f" to {setup_words(item)}" if old and new else ""}'
        elif name := _name(key, item, after if new else before):
            names[verb, key.kind].append(name)
    for (verb, noun), items in names.items():
        if verb == "changed" and len(items) == 1:
            yield f"the {noun} is now {items[0].removeprefix(f'the {noun} ')}"
        else:
            yield f"{verb} {_some(items, noun)}"


def _edits(before: Workspace, after: Workspace) -> dict[Key, Edit]:
    """A practice drawing has several items. It is told of as one, as it was seen at the replay's time."""
    edits = {}
    for key, edit in after.edits_since(before).items():
        if key.kind == DRAWINGS and (instrument := instrument_of_shelf(key.shelf)).practice:
            drawing_id = cast(Drawing, edit.before or edit.after).id
            old, new = (each.drawings_on(instrument).get(drawing_id) for each in (before, after))
            if old != new and (before.replay or after.replay):
                edits[Key(key.shelf, drawing_id)] = Edit(old, new)
        else:
            edits[key] = edit
    return edits


def _name(key: Key, item: Item | None, workspace: Workspace) -> str | None:
    if isinstance(item, Alert):
        return f"the alert for when {Rule.of(item, workspace).words()}"
    if isinstance(item, Note):
        return f"the note {quoted(item).removesuffix('.')} on {item.symbol}"
    if isinstance(item, Schedule):
        return f"the sending of {schedule_words(item)}"
    if isinstance(item, OwnFormula):
        return f'"{item.name}", {item.formula}'
    if key.kind == DRAWINGS:
        drawing, symbol = cast(Drawing, item), instrument_of_shelf(key.shelf).symbol
        label = f', labelled "{drawing.label}"' if drawing.label else ""
        return f"{drawing_words(drawing)}{'' if symbol == workspace.chart.symbol else f' on {symbol}'}{label}"
    return None


def _layout_effects(before: Workspace, after: Workspace) -> Iterator[str]:
    count = len(after.charts)
    if before.watchlist.name != after.watchlist.name:
        yield f"using {list_title(after.watchlist.name)}"
    if len(before.charts) != count:
        symbols = listed(list(dict.fromkeys(chart.symbol for chart in after.charts)))
        yield f"showing {layout_words(count, after.linked)}, of {symbols}"
    elif before.linked != after.linked:
        yield f"the charts are {'' if after.linked else 'not '}linked"
    places: dict[str, list[str]] = defaultdict(list)
    for number, (old, new) in enumerate(zip(before.charts, after.charts, strict=False), 1):
        if len(before.charts) == count or not (old in after.charts or new in before.charts):  # else it moved
            for effect in _chart_effects(old, new):
                places[effect].append(str(number))
    for effect, numbers in places.items():
        yield f"{effect} on chart{'s' * bool(numbers[1:])} {listed(numbers)}" if count > 1 else effect


def _chart_effects(old: Chart, new: Chart) -> Iterator[str]:
    if old.symbol != new.symbol:
        yield f"showing {new.symbol} in place of {old.symbol}"
    if (old.timeframe, old.span) != (new.timeframe, new.span):
        dates = new.span and " to ".join(calendar_day(moment(end)) for end in (new.span.start, new.span.end))
        yield f"showing {dates or TIMEFRAME_NAMES[new.timeframe]}"
    if old.interval != new.interval:
        yield "the interval is automatic" if new.interval == "auto" else f"showing {new.interval.bars_name}"
    if old.style != new.style:
        yield f"showing {STYLE_NAMES[new.style]}"
    if old.scale != new.scale:
        yield f"the scale is {new.scale}"
    had, has = ([title_of(item) for item in chart.indicators] for chart in (old, new))
    if gone := _missing(had, has, "indicator"):
        yield f"removed {gone}"
    if added := _missing(has, had, "indicator"):
        yield f"restored {added}"
    colors = {title_of(item): item.color for item in old.indicators}
    for item in (item for item in new.indicators if colors.get(title_of(item), item.color) != item.color):
        yield f"{title_of(item)} is {item.color or 'its usual colour'}"
    if gone := _missing(old.compare, new.compare, "symbol"):
        yield f"no longer comparing with {gone}"
    if added := _missing(new.compare, old.compare, "symbol"):
        yield f"comparing with {added}"


def _missing(items: Sequence[str], others: Sequence[str], noun: str) -> str:
    """Names the items that are not among the others. Empty if there are none."""
    present = set(others)
    return _some([item for item in items if item not in present], noun)


def _some(items: Sequence[str], noun: str) -> str:
    return listed(items) if len(items) <= _MOST_NAMED else counted(len(items), noun)
