"""Named lists of symbols: which symbols a name stands for, and keeping the lists."""

from collections.abc import Collection, Sequence
from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from chartspeak.alerts.rearming import armed_on_each
from chartspeak.analysis.words import list_title
from chartspeak.core.errors import Refused
from chartspeak.core.words import capitalized, counted, first_few, listed, sentences
from chartspeak.market.symbols.built_in import BUILT_IN_LISTS, built_in_list
from chartspeak.tools.answer import Answer
from chartspeak.tools.context import Context, Symbol
from chartspeak.tools.definition import tool
from chartspeak.workspace.alerts import Alert
from chartspeak.workspace.apply import MAX_LIST
from chartspeak.workspace.chart import FIRST_LIST
from chartspeak.workspace.commands import ArmAlert, DeleteAlerts, PutItem, Watch
from chartspeak.workspace.library import SymbolList
from chartspeak.workspace.workspace import LAYOUT, MATCHES, Key, list_key

MOST_SCANNED = 5_000
_UNKNOWN_SAID = 50

ListName = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=60)]


class Watched(Answer):
    list: str
    unknown: tuple[str, ...] = ()


def list_called(context: Context, name: str | None) -> SymbolList:
    """One of the user's, a built-in one, or by default the one in use. Refuses one that is empty."""
    if name and name.lower() in BUILT_IN_LISTS:
        name = name.lower()
        symbols = tuple(sorted(context.market.own_symbols())) if name == "all" else built_in_list(name)
        if not symbols:
            raise Refused(
                '"all" is every symbol in the data folder and the imports, and there are none. Try sp500.'
            )
        if len(symbols) > MOST_SCANNED:
            raise Refused(f"That is {len(symbols):,} symbols, and the limit is {MOST_SCANNED:,}.")
        return SymbolList.model_construct(name=name, symbols=symbols)
    found = own_list(context, name)
    if not found.symbols:
        raise Refused(empty_text(found))
    return found


def own_list(context: Context, name: str | None) -> SymbolList:
    if found := context.workspace.list_named(name) if name else context.workspace.watchlist:
        return found
    _refuse_built_in(str(name))
    names = [*(each.name for each in context.workspace.lists), *BUILT_IN_LISTS]
    raise Refused(f'There is no list called "{name}". The lists are {first_few(names, 15)}.')


def empty_text(empty: SymbolList) -> str:
    where = "my watchlist" if empty.name == FIRST_LIST else empty.name
    return f'{capitalized(list_title(empty.name))} is empty. Say "add NVDA to {where}" to start one.'


@tool(timeout_s=300)
async def watch_symbol(
    context: Context,
    symbol: Symbol | None = None,
    on: bool = True,
    symbols: Annotated[Sequence[Symbol], Field(max_length=MAX_LIST)] | None = None,
    list: ListName | None = None,
) -> Watched:
    """Add a symbol, by default the one shown, or many `symbols` to a list, which is made if new.

    With on=false, remove them.
    """
    _refuse_built_in(list or "")
    is_new = bool(on and list and not context.workspace.list_named(list))
    old = SymbolList(name=str(list)) if is_new else own_list(context, list)
    texts = [*([symbol or context.chart.symbol] if symbol or symbols is None else []), *(symbols or ())]
    found, unknown = await _resolved(context, texts, () if on else old.symbols, alone=symbols is None)
    lacking = unknown and f"I do not know {first_few(unknown, _UNKNOWN_SAID)}."
    if not found and (unknown or not is_new):
        raise Refused(lacking or "Name at least one symbol.")
    held, title = set(old.symbols), list_title(old.name)
    changing = [each for each in found if on != (each in held)]
    staying = [each for each in found if on == (each in held)]
    if changing or is_new:
        context.apply(Watch(tuple(changing), on, old.name))
        await _keep_alerts_in_step(context, old.name)
    names = first_few(changing)
    if is_new:
        done = f"Made {title}, with {names or 'no symbols yet'}."
    else:
        done = names and (f"Added {names} to {title}." if on else f"Removed {names} from {title}.")
    stayed = (
        staying
        and f"{first_few(staying)} {'are' if staying[1:] else 'is'} {'already' if on else 'not'} on {title}."
    )
    return Watched(text=sentences(done, stayed, lacking), list=old.name, unknown=tuple(unknown))


@tool
async def change_list(
    context: Context, list: ListName, action: Literal["use", "rename", "delete"], name: ListName | None = None
) -> Watched:
    """Make a list the one in use, give it a new `name`, or delete it with its alerts."""
    workspace, old = context.workspace, own_list(context, list)
    title, alerts = list_title(old.name), _alerts_on(context, old.name)
    in_use = old.name == workspace.watchlist.name
    if action == "use":
        _use(context, old.name)
        return Watched(text=f"Using {title}, which has {counted(len(old.symbols), 'symbol')}.", list=old.name)
    if action == "delete":
        contents = [counted(len(old.symbols), "symbol")]
        if alerts:
            contents.append(counted(len(alerts), "alert"))
            context.apply(DeleteAlerts(tuple(alert.id for alert in alerts)))
        context.apply(PutItem(list_key(old.name), None))
        if in_use:
            _use(context, FIRST_LIST)
        verb = "Emptied" if old.name == FIRST_LIST else "Deleted"
        return Watched(text=f"{verb} {title}, which had {listed(contents)}.", list=old.name)
    if name is None:
        raise Refused("Give the list's new name.")
    _refuse_built_in(name)
    if workspace.list_named(name) and list_key(name) != list_key(old.name):
        raise Refused(f'There is a list called "{name}" already.')
    name = FIRST_LIST if name.casefold() == FIRST_LIST else name
    context.apply(PutItem(list_key(old.name), None), PutItem(list_key(name), old.but(name=name)))
    context.apply(*(ArmAlert(alert.but(list_name=name), new_round=False) for alert in alerts))
    if in_use:
        _use(context, name)
    return Watched(text=f"{capitalized(title)} is now called {name}.", list=name)


def _use(context: Context, name: str) -> None:
    context.apply(
        PutItem(Key(LAYOUT, ""), context.workspace.layout.but(list_in_use=name)),
        PutItem(Key(MATCHES, ""), None),
    )


def _refuse_built_in(name: str) -> None:
    if name.lower() in BUILT_IN_LISTS:
        raise Refused(f'"{name}" is a built-in list, which can be scanned but not changed. Use another name.')


async def _resolved(
    context: Context, texts: Sequence[str], held: Collection[str], *, alone: bool
) -> tuple[list[str], list[str]]:
    """The symbols found, and the texts that are unknown. One that is given `alone` is refused instead.

    Those `held` are taken as they are, so that a symbol whose file has gone can still be removed.
    """
    found, unknown = [], []
    for text in texts:
        try:
            is_known = text.upper() in held or text == context.chart.symbol
            found.append(
                text.upper() if is_known else (await context.market.resolve(text, suggest=alone)).symbol
            )
        except Refused:
            if alone:
                raise
            unknown.append(text[:20])
    return [*dict.fromkeys(found)], unknown


def _alerts_on(context: Context, name: str) -> list[Alert]:
    return [alert for alert in context.workspace.alerts.values() if alert.list_name == name]


async def _keep_alerts_in_step(context: Context, name: str) -> None:
    """An alert on a list watches each new member from now on."""
    members = own_list(context, name).symbols
    for alert in _alerts_on(context, name):
        armed = alert.armed | await armed_on_each(
            context.live, [each for each in members if each not in alert.armed], alert.interval
        )
        context.apply(ArmAlert(alert.but(armed={each: armed[each] for each in members}), new_round=False))
