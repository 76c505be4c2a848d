"""Checks alerts, even with no tab open. Every process checks every alert; the ledger lets only one fire it.

It works only when a rule has changed, a symbol's prices have moved, or a bar has come to its end.
"""

import asyncio
import logging
import math
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Collection, Hashable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import cache, cached_property, partial

from pydantic import ValidationError

from chartspeak.alerts.bars import AlertBars, fetch_series, final_at
from chartspeak.alerts.ledger import Firing, Ledger
from chartspeak.alerts.rule import Rule
from chartspeak.alerts.watch import AlertWatch, DueFiring, members_of
from chartspeak.analysis.words import bar_date, jump_text
from chartspeak.core.errors import NoPrices, Refused
from chartspeak.core.interval import DAILY
from chartspeak.core.words import capitalized, figure, money, sentences
from chartspeak.formulas.parse import other_symbols
from chartspeak.market.bars import Bars
from chartspeak.market.changes import Moves
from chartspeak.market.many import bars_of_each
from chartspeak.market.precision import decimals_in
from chartspeak.market.resample import regular_session
from chartspeak.market.single_flight import SingleFlight
from chartspeak.market.splits import suspected_within
from chartspeak.market.view import MarketView
from chartspeak.sessions.records import WATCHED, ledger_record
from chartspeak.sessions.sessions import Sessions
from chartspeak.splits.evidence import needs_renewing, restatement, restatement_since
from chartspeak.splits.following import follow_splits, pause_for_splits
from chartspeak.splits.items import symbols_priced_in
from chartspeak.store.base import Change, Conflict, Expect, StoreUnavailable
from chartspeak.workspace.workspace import ALERTS, Key

log = logging.getLogger("chartspeak")

EVERY_S = 2
SOONEST_S = 0.25
"""Between two checks of a symbol that keeps trading."""
PRICES_WAIT_S = 8
SYMBOLS_AT_ONCE = 8
RETRY_S = 60
PAUSE_PER_SYMBOL_S = 1
"""Between two checks of a list, for each symbol that has to be asked for over the network."""
REREAD_ALL_S = 3_600
"""A temporary session expires without telling anyone, so all are read again this often."""


@dataclass(eq=False)
class _Group:
    """The alerts on one symbol, which share its bars, or one alert on a list."""

    watches: list[AlertWatch]
    versions: Hashable = None
    """Of the prices at the last check. While they stay, there is nothing to do until `due_at`."""
    due_at: float = 0
    skip_until: float = 0

    @cached_property
    def symbols(self) -> list[str]:
        rules = [watch.rule for watch in self.watches]
        named = (symbol for rule in rules if rule.alert.formula for symbol in other_symbols(rule.condition))
        return list(dict.fromkeys([*rules[0].alert.armed, *named]))


class Checker:
    def __init__(self, sessions: Sessions, market: MarketView, ledger: Ledger, *, to_webhook: bool) -> None:
        self._sessions, self._market, self._ledger, self._to_webhook = sessions, market, ledger, to_webhook
        self._tokens: dict[str, bytes] = {}
        self._watches: dict[str, dict[str, AlertWatch]] = {}
        self._groups: dict[Hashable, _Group] = {}
        self._checks: SingleFlight[None] = SingleFlight()
        self._fetching = asyncio.Semaphore(SYMBOLS_AT_ONCE)
        self.moves = Moves(SOONEST_S)
        """A symbol that is added here is checked at once."""

    async def run(self) -> None:
        changed, reread_at = asyncio.Event(), 0.0
        with closing(self):
            async with self._sessions.store.listening(WATCHED, lambda _: changed.set()):
                while True:
                    if time.monotonic() >= reread_at:
                        self._tokens, reread_at = {}, time.monotonic() + REREAD_ALL_S
                        changed.set()
                    try:
                        if changed.is_set():
                            changed.clear()
                            await self._read_rules()
                    except StoreUnavailable:
                        changed.set()  # Nothing is missed, as a check also covers past bars.
                    except Exception:
                        log.exception("Alerts could not be read")
                    self._start_checks(self._market.now)
                    deadline = time.monotonic() + EVERY_S
                    while time.monotonic() < deadline:
                        if (moved := await self.moves.until(deadline)) and changed.is_set():
                            break
                        self._start_checks(self._market.now, moved)

    async def check(self, now: float | None = None) -> None:
        await self._read_rules()
        await asyncio.gather(*self._start_checks(now or self._market.now))

    def close(self) -> None:
        self._checks.cancel()

    async def _read_rules(self) -> None:
        (tokens,) = await self._sessions.store.read_records([WATCHED])
        self._watches = {key: watches for key, watches in self._watches.items() if key in tokens}
        self._tokens = {key: token for key, token in self._tokens.items() if tokens.get(key) == token}
        for session_id in tokens.keys() - self._tokens.keys():
            try:
                self._watches[session_id] = await self._watches_of(session_id, tokens[session_id])
            except (Refused, ValidationError):
                log.exception("The alerts of session %s could not be read", session_id)
            self._tokens[session_id] = tokens[session_id]
        grouped: dict[Hashable, list[AlertWatch]] = defaultdict(list)
        for watch in (watch for watches in self._watches.values() for watch in watches.values()):
            alert = watch.rule.alert
            key = (alert.symbol, alert.extended) if alert.symbol else (watch.session_id, alert.id)
            grouped[key].append(watch)
        kept = {key: group for key, group in self._groups.items() if group.watches == grouped.get(key)}
        self._groups = {key: kept.get(key) or _Group(watches) for key, watches in grouped.items()}

    async def _watches_of(self, session_id: str, token: bytes) -> dict[str, AlertWatch]:
        stored, earlier = self._sessions.get(session_id).stored, self._watches.get(session_id, {})
        await stored.refresh()
        if not stored.exists:
            gone = Change(WATCHED, {session_id: None}), Change(ledger_record(session_id), {}, replace=True)
            with suppress(Conflict):
                await stored.store.write(*gone, expect=Expect(WATCHED, session_id, token))
        workspace, watches = stored.workspace, {}
        fired = await self._ledger.fired(session_id, workspace.alerts.values())
        for alert in workspace.alerts.values():
            bases = {
                each: workspace.bases.get(each) for each in symbols_priced_in(Key(ALERTS, alert.id), alert)
            }
            parts, old = (Rule.of(alert, workspace), fired.get(alert.id, {}), bases), earlier.get(alert.id)
            if not (watch := AlertWatch(session_id, *parts)).is_over:
                watches[alert.id] = old if old and (old.rule, old.firings, old.bases) == parts else watch
        return watches

    def _start_checks(self, now: float, among: Collection[str] | None = None) -> list[asyncio.Task[None]]:
        """Each runs by itself, so that a slow feed or a long list holds up no other."""
        version_of, started = cache(self._market.data_version), []
        for key, group in self._groups.items():
            if now >= group.skip_until and (among is None or group.watches[0].rule.alert.symbol in among):
                versions = tuple(map(version_of, group.symbols))
                if versions != group.versions or now >= group.due_at:
                    started.append(self._checks.start(key, partial(self._check, group, versions, now)))
        return started

    async def _check(self, group: _Group, versions: Hashable, now: float) -> None:
        alert = group.watches[0].rule.alert
        group.due_at = math.inf
        try:
            series = await (self._check_symbol if alert.symbol else self._check_list)(group, now)
            finals = (final_at(bars) for bars in series)
            group.due_at = min([group.due_at, *(final for final in finals if final > now)])
        except (TimeoutError, StoreUnavailable):
            group.due_at = now
            return
        except Exception as error:  # `list_alerts` shows these as blind.
            if not isinstance(error, Refused):
                log.exception("The alerts on %s could not be checked", alert.symbol or alert.list_name)
            group.due_at = now + RETRY_S
        group.versions = versions
        if all(watch.is_over for watch in group.watches):
            group.skip_until = math.inf  # so that its feed is no longer polled

    async def _check_symbol(self, group: _Group, now: float) -> list[Bars]:
        symbol = group.symbols[0]
        simulated = self._market.is_simulated(symbol)
        watches = [
            each for each in group.watches if not each.is_over and each.rule.alert.simulated == simulated
        ]
        if not watches:
            return []
        intervals, extended = {each.rule.alert.interval for each in watches}, watches[0].rule.alert.extended
        async with self._fetching, asyncio.timeout(PRICES_WAIT_S):
            series = await fetch_series(self._market, symbol, intervals, extended=extended)
        if any(bars.instrument.simulated != simulated for bars in series):
            return []  # An import replaced the prices while they were being fetched.
        prices = AlertBars(series)
        for watch in () if prices.may_have_split_overnight else watches:
            if watch.rule.needs_own_bars and watch.rule.alert.interval not in prices.series:
                continue
            with suppress(Refused):  # Its formula reads other bars, which are missing.
                if await self._is_on_basis(watch, series):
                    await self._catch_up(watch, partial(watch.due_on_symbol, self._market, prices, now))
                else:
                    group.due_at = now + EVERY_S
        return series

    async def _is_on_basis(self, watch: AlertWatch, series: Sequence[Bars]) -> bool:
        """False if a split has restated these bars since the alert was set. Its session then follows it."""
        same_basis = True
        for symbol, basis in watch.bases.items():
            if self._market.is_simulated(symbol):
                continue
            interval = await self._market.nearest_interval(symbol, DAILY)
            at_hand = [bars for bars in series if (bars.symbol, bars.interval) == (symbol, interval)]
            armed = watch.rule.alert.armed.get(symbol)
            try:
                bars = at_hand[0] if at_hand else await self._market.bars(symbol, interval)
            except NoPrices:  # The alert's own price is then all that there is to go by.
                own = (bars for bars in series if bars.symbol == symbol)
                same_basis = same_basis and not any(armed and restatement_since(armed, bars) for bars in own)
                continue
            restated = restatement(basis, bars) if basis else armed and restatement_since(armed, bars)
            if restated or basis is None or needs_renewing(basis, bars):
                await follow_splits(await self._sessions.open(watch.session_id), self._market, [symbol])
            same_basis = same_basis and not restated
        return same_basis

    async def _check_list(self, group: _Group, now: float) -> list[Bars]:
        (watch,), market = group.watches, self._market.for_many()
        alert = watch.rule.alert
        found, _ = await bars_of_each(market, members_of(market, alert), alert.interval)
        found = list(map(regular_session, found))
        split = await pause_for_splits(self._sessions.get(watch.session_id), alert, found)
        if not split and await self._is_on_basis(watch, found):
            await self._catch_up(watch, partial(watch.due_on_list, market, found, now))
        else:
            group.due_at = now + EVERY_S
        remote = sum(bars.source not in ("files", "demo") for bars in found)
        group.skip_until = now + PAUSE_PER_SYMBOL_S * remote
        return found

    async def _catch_up(self, watch: AlertWatch, find: Callable[[], Awaitable[list[DueFiring]]]) -> None:
        """A repeating alert may have several firings to make up for."""
        while not watch.is_over and (all_due := await find()):
            for due in all_due:
                await self._fire(watch, due)

    async def _fire(self, watch: AlertWatch, due: DueFiring) -> None:
        rule, alert, hit = watch.rule, watch.rule.alert, due.hit
        symbol, when = hit.bars.symbol, bar_date(hit.time, hit.bars)
        reached = figure(hit.reached) if rule.watches_indicator else money(hit.reached, decimals_in(hit.bars))
        text = rule.words(symbol, past=True)
        text = (
            f"{capitalized(text)}: {when}, at {reached}."
            if alert.formula
            else f"{text}, reaching {reached} on {when}."
        )
        just_before = hit.bars[max(hit.row - 1, 0) : hit.row + 1]
        text = sentences(text, *(jump_text(symbol, split) for split in suspected_within(just_before)))
        firing = Firing(
            time=hit.time,
            price=hit.reached,
            text=f"Simulated prices: {text}" if hit.bars.instrument.simulated else text,
            count=watch.firings[symbol].count + 1 if symbol in watch.firings else 1,
            bar=due.bar,
        )
        theirs = await self._ledger.fire(watch.session_id, alert, symbol, firing, to_webhook=self._to_webhook)
        if theirs is None:
            log.info("[ALERT] %s %s %s", watch.session_id, alert.id, firing.text)
        watch.firings[symbol] = theirs or firing
