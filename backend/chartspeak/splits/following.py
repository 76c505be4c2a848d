"""Moves a session's lines, plans, alerts and undo steps to a symbol's new basis, exactly once.

The session's `Basis` changes in the same write as they do, so any process may try at any time.
"""

import asyncio
import math
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress

from pydantic import ValidationError

from chartspeak.core.errors import Refused
from chartspeak.core.instrument import InstrumentId
from chartspeak.core.interval import DAILY
from chartspeak.core.times import moment
from chartspeak.core.words import calendar_day, counted, listed, sentences
from chartspeak.formulas.parse import tree_of
from chartspeak.formulas.rescale import Rescaling, depends_on_basis
from chartspeak.market.bars import Bars
from chartspeak.market.splits import ratio_name
from chartspeak.market.view import MarketView
from chartspeak.sessions.records import SESSION
from chartspeak.sessions.session import Amended, Session
from chartspeak.sessions.sessions import Sessions
from chartspeak.splits.evidence import (
    Restatement,
    basis_of,
    jump_since,
    needs_renewing,
    renewed,
    restatement,
    restatement_since,
)
from chartspeak.splits.items import Exempt, ItemRescaler, symbols_priced_in
from chartspeak.store.base import Change, StoreUnavailable
from chartspeak.workspace.alerts import Alert
from chartspeak.workspace.basis import Announcement, Basis
from chartspeak.workspace.commands import PutItem
from chartspeak.workspace.workspace import (
    ALERTS,
    ANNOUNCEMENTS,
    BASES,
    CHARTS,
    DRAWINGS,
    FORMULAS,
    NOTES,
    SETUPS,
    Edit,
    Item,
    Key,
    Workspace,
    chart_key,
)

PRICES_WAIT_S = 3
_BASES_NOTED = "cache:bases"
_NOUNS = {
    DRAWINGS: "drawing",
    ALERTS: "alert",
    CHARTS: "plot",
    FORMULAS: "named formula",
    SETUPS: "set-up",
    NOTES: "note",
}


def symbols_in_view(workspace: Workspace) -> list[str]:
    """Those whose prices a sentence can use without naming them."""
    named = ((Key(FORMULAS, name), item) for name, item in workspace.shelf(FORMULAS).items())
    items = [*((chart_key(number), chart) for number, chart in enumerate(workspace.charts, 1)), *named]
    shown = [chart.symbol for chart in workspace.charts]
    return [*shown, *(symbol for each in items for symbol in symbols_priced_in(*each))]


async def follow_splits(session: Session, market: MarketView, symbols: Iterable[str]) -> None:
    """Where prices cannot be had, nothing is done: no alert can fire on them either."""
    for symbol in dict.fromkeys(symbols):
        if not market.is_simulated(symbol) and _holds_prices(session.stored.workspace, symbol):
            with suppress(Refused, TimeoutError):
                await _follow(session, market, symbol)


async def note_missing_bases(sessions: Sessions, market: MarketView) -> None:
    """Once for a store: sessions from before bases were kept get theirs, though they may stay closed."""
    store = sessions.store
    with suppress(StoreUnavailable):  # The next start tries again.
        if await store.read(_BASES_NOTED, market.source) != [None]:
            return
        for record in (name for name in await store.records() if name.startswith(SESSION)):
            session = sessions.get(record.removeprefix(SESSION))
            with suppress(Refused, ValidationError):
                await session.stored.refresh()
                workspace = session.stored.workspace
                for symbol, simulated, _ in workspace.drawn_on():
                    if not simulated and symbol not in workspace.bases:
                        await market.keep_pace(symbol)
                        await follow_splits(session, market, [symbol])
        await store.write(Change(_BASES_NOTED, {market.source: b"1"}))


async def bases_for(market: MarketView, workspace: Workspace, edits: Mapping[Key, Edit]) -> list[PutItem]:
    """The commands that note what these new prices were chosen against."""
    ids: dict[str, list[str]] = {}
    for key, edit in edits.items():
        for symbol in symbols_priced_in(key, edit.after):
            ids.setdefault(symbol, []).extend([key.name] if key.kind in (DRAWINGS, ALERTS, NOTES) else [])
    commands = []
    for symbol in (symbol for symbol in ids if not market.is_simulated(symbol)):
        bars, old = None, workspace.bases.get(symbol)
        with suppress(Refused, TimeoutError):
            bars = await _daily(market, symbol)
        if old and bars and jump_since(old, bars):
            new = old.but(after_jump=tuple(dict.fromkeys((*old.after_jump, *ids[symbol]))))
        elif old and (bars is None or restatement(old, bars)):
            continue
        else:
            new = basis_of(bars, market.now)
        if old is None or new != old.but(noted_at=new.noted_at):
            commands.append(PutItem(Key(BASES, symbol), new))
    return commands


async def pause_for_splits(session: Session, alert: Alert, members: Iterable[Bars]) -> set[str]:
    """A list's members share one formula, so a price in it cannot follow one of them. Gives those paused."""
    tree, causes = tree_of(alert.formula or ""), {}
    if not depends_on_basis(tree, "", ""):
        return set()
    for bars in (bars for bars in members if bars.symbol not in alert.paused):
        if found := restatement_since(alert.armed[bars.symbol], bars):
            causes[bars.symbol] = _cause(bars.symbol, found)

    def amend(workspace: Workspace) -> Amended | None:
        if workspace.alerts.get(alert.id) != alert:
            return None
        text = sentences(*(f"{cause}." for cause in causes.values()), _pause_text(alert, list(causes)))
        paused = alert.but(paused=alert.paused | causes)
        return Amended({Key(ALERTS, alert.id): paused, **_announced(workspace, alert.id, text)})

    if causes:
        await session.amend(amend)
    return set(causes)


def _holds_prices(workspace: Workspace, symbol: str) -> bool:
    """What was made before bases were kept has none."""
    instrument = InstrumentId(symbol, simulated=False)
    return (
        symbol in workspace.bases
        or bool(workspace.drawings_on(instrument))
        or any(alert.symbol == symbol and not alert.simulated for alert in workspace.alerts.values())
    )


async def _daily(market: MarketView, symbol: str) -> Bars:
    async with asyncio.timeout(PRICES_WAIT_S):
        return await market.chart_bars(symbol, DAILY)


def _restatement_in(workspace: Workspace, bars: Bars) -> Restatement | None:
    """A session from before bases were kept has only its alerts to go by."""
    if basis := workspace.bases.get(bars.symbol):
        return restatement(basis, bars)
    alerts = (
        alert
        for alert in workspace.alerts.values()
        if alert.instrument == InstrumentId(bars.symbol, simulated=False)
    )
    newest = max((alert.armed[bars.symbol] for alert in alerts), key=lambda armed: armed.clock, default=None)
    return restatement_since(newest, bars) if newest else None


async def _follow(session: Session, market: MarketView, symbol: str) -> None:
    bars, key = await _daily(market, symbol), Key(BASES, symbol)
    seen = session.stored.workspace.bases.get(symbol)
    if _restatement_in(session.stored.workspace, bars):
        # These bars may be the outdated ones, if another process has followed the split already.
        await market.fetch_afresh(symbol)
        bars = await _daily(market, symbol)
    elif seen and not needs_renewing(seen, bars):
        return

    def amend(workspace: Workspace) -> Amended | None:
        if workspace.bases.get(symbol) != seen:
            return None
        basis = {key: renewed(seen, bars, market.now)}
        if found := _restatement_in(workspace, bars):
            return _restated(workspace, bars, found, basis)
        return None if seen and seen.bars == basis[key].bars else Amended(basis)

    await session.amend(amend)


def _restated(workspace: Workspace, bars: Bars, found: Restatement, basis: Mapping[Key, Basis]) -> Amended:
    symbol, old = bars.symbol, workspace.bases.get(bars.symbol)
    new_unit = old is not None and old.currency not in (None, bars.instrument.currency)
    rescale = ItemRescaler(
        Rescaling(symbol, 1 / found.ratio, found.ratio if found.volume_follows else 1),
        cause := _cause(symbol, found),
        multiplies_shares=bars.instrument.kind in ("stock", "etf") and not new_unit,
        exempt=_after_the_jump(workspace, old, bars, found),
        old_price=old.bars[-1][1] if old and old.bars else None,
    )
    moved = {key: new for key, item in workspace.items() if (new := rescale(key, item)) != item}
    paused = {
        key: item
        for key, item in moved.items()
        if isinstance(item, Alert) and item.paused != workspace.alerts[key.name].paused
    }
    counts = Counter(key.kind for key in moved if key not in paused)
    followed = listed([counted(counts[kind], noun) for kind, noun in _NOUNS.items() if counts[kind]])
    text = sentences(
        f"{cause}.",
        followed and f"I moved {followed} to match.",
        *(_pause_text(alert, []) for alert in paused.values()),
    )
    items = {**moved, **basis, **(_announced(workspace, symbol, text) if moved else {})}
    return Amended(items, [f"SPLIT:{symbol}:{found.ratio:.10g}"], rescale)


def _after_the_jump(workspace: Workspace, old: Basis | None, bars: Bars, found: Restatement) -> Exempt:
    """What was priced after a jump, if only the prices before it have been restated."""
    jump = old and jump_since(old, bars)
    if not old or (jump and not math.isclose(abs(math.log(jump.ratio)), abs(math.log(found.ratio)))):
        return {}
    return dict.fromkeys(old.after_jump) | {
        key.name: item for key, item in workspace.items() if key.name in old.after_jump
    }


def _cause(symbol: str, found: Restatement) -> str:
    if found.split:
        return f"{symbol} split {ratio_name(found.ratio)} on {calendar_day(moment(found.split.time))}"
    return f"{symbol}'s past prices have been restated, as by a {ratio_name(found.ratio)} split"


def _pause_text(alert: Alert, members: list[str]) -> str:
    return (
        f"The alert for {alert.formula} is paused{f' for {listed(members)}' if members else ''}, because "
        "its formula cannot be rescaled safely. Change it to start it again."
    )


def _announced(workspace: Workspace, subject: str, text: str) -> dict[Key, Item]:
    earlier = workspace.shelf(ANNOUNCEMENTS).get(subject)
    return {Key(ANNOUNCEMENTS, subject): Announcement(text=sentences(earlier and earlier.text, text))}
