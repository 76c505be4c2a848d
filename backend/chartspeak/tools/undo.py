"""Going back and forth through the history, and saying what that did."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import cast

from chartspeak.alerts.rearming import brought_back
from chartspeak.alerts.rule import Rule
from chartspeak.analysis.words import described, list_title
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
from chartspeak.workspace.steps import Way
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


async def _step(context: Context, way: Way) -> str:
    await context.commit()

    async def amend(left: Workspace, arrived: Workspace) -> dict[Key, Alert]:
        edits = arrived.edits_since(left).items()
        priced = [symbol for key, edit in edits for symbol in symbols_priced_in(key, edit.after)]
        # If this follows a split, the step is read again.
        await follow_splits(context.session, context.live, [*priced, *symbols_in_view(arrived)])
        return await brought_back(context.live, context.alerts, context.session_id, left, arrived)

    left, arrived = await context.session.undo_or_redo(way, amend)
    context.discard()
    effects = list(_effects(left, arrived))
    return f": {'; '.join(effects)}" if effects else ""


def _effects(left: Workspace, arrived: Workspace) -> Iterator[str]:
    """A clause for each kind of change."""
    names: dict[tuple[str, str], list[str]] = defaultdict(list)
    yield from _layout_effects(left, arrived)
    for key, (old, new) in _edits(left, arrived).items():
        if isinstance(item := new or old, SymbolList):
            where = list_title(item.name)
            if item.name != FIRST_LIST and not (old and new):
                yield f"{'restored' if new else 'removed'} {where}"
                continue
            before, after = (each.symbols if isinstance(each, SymbolList) else () for each in (old, new))
            yield from _came_and_went(
                before, after, f"put {{}} on {_literal(where)}", f"took {{}} off {_literal(where)}", "symbol"
            )
        elif key.shelf == REPLAY:
            yield f"replaying from {replay_words(arrived.replay)}" if arrived.replay else "ended the replay"
        elif isinstance(item, Account):
            yield account_words(arrived.account)
        elif isinstance(item, Terms):
            yield terms_words(arrived.terms_of(item.symbol))
        elif isinstance(item, Setup):
            verb = "changed" if old and new else "restored" if new else "removed"
            yield f'{verb} the set-up "{item.name}"{f" to {setup_words(item)}" if old and new else ""}'
        elif name := _name(key, item, arrived if new else left):
            names["changed" if old and new else "restored" if new else "removed", key.kind].append(name)
    for (verb, noun), items in names.items():
        if verb == "changed" and len(items) == 1:
            yield f"the {noun} is now {items[0].removeprefix(f'the {noun} ')}"
        else:
            yield f"{verb} {_some(items, noun)}"


def _edits(left: Workspace, arrived: Workspace) -> dict[Key, Edit]:
    """A practice drawing has several items. It is told of as one, as it was seen at the replay's time."""
    edits = {}
    for key, edit in arrived.edits_since(left).items():
        if key.kind == DRAWINGS and (instrument := instrument_of_shelf(key.shelf)).practice:
            drawing_id = cast(Drawing, edit.before or edit.after).id
            old, new = (each.drawings_on(instrument).get(drawing_id) for each in (left, arrived))
            if old != new and (left.replay or arrived.replay):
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
        return f"{described(drawing)}{'' if symbol == workspace.chart.symbol else f' on {symbol}'}{label}"
    return None


def _layout_effects(left: Workspace, arrived: Workspace) -> Iterator[str]:
    count = len(arrived.charts)
    if left.watchlist.name != arrived.watchlist.name:
        yield f"using {list_title(arrived.watchlist.name)}"
    if len(left.charts) != count:
        symbols = listed(list(dict.fromkeys(chart.symbol for chart in arrived.charts)))
        yield f"showing {layout_words(count, arrived.linked)}, of {symbols}"
    elif left.linked != arrived.linked:
        yield f"the charts are {'' if arrived.linked else 'not '}linked"
    places: dict[str, list[str]] = defaultdict(list)
    for number, (old, new) in enumerate(zip(left.charts, arrived.charts, strict=False), 1):
        if len(left.charts) == count or not (old in arrived.charts or new in left.charts):  # else it moved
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
    before, after = ([title_of(item) for item in chart.indicators] for chart in (old, new))
    yield from _came_and_went(before, after, "restored {}", "removed {}", "indicator")
    colors = {title_of(item): item.color for item in old.indicators}
    for item in (item for item in new.indicators if colors.get(title_of(item), item.color) != item.color):
        yield f"{title_of(item)} is {item.color or 'its usual colour'}"
    yield from _came_and_went(
        old.compare, new.compare, "comparing with {}", "no longer comparing with {}", "symbol"
    )


def _came_and_went(
    before: Sequence[str], after: Sequence[str], came: str, went: str, noun: str
) -> Iterator[str]:
    for wording, these, others in ((went, before, set(after)), (came, after, set(before))):
        if items := [item for item in these if item not in others]:
            yield wording.format(_some(items, noun))


def _some(items: Sequence[str], noun: str) -> str:
    return listed(items) if len(items) <= _MOST_NAMED else counted(len(items), noun)


def _literal(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")
