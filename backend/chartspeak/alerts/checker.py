"""Keeps watch with no tab open. Every process checks every alert; the ledger lets only one fire it.

It works only when a rule has changed, a symbol's prices have moved, or a bar has come to its end.
"""

import asyncio
import logging
import math
import time
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from pydantic import ValidationError

from chartspeak.alerts.bars import SETTLE_S, AlertBars, closed_rows, fetch_series
from chartspeak.alerts.ledger import Firing, Ledger
from chartspeak.alerts.rule import Hit, Rule
from chartspeak.analysis.words import day
from chartspeak.core.errors import Refused
from chartspeak.core.words import figure, money
from chartspeak.market.bars import Bars
from chartspeak.market.resample import bar_end
from chartspeak.market.view import MarketView
from chartspeak.sessions.records import WATCHED, ledger_record
from chartspeak.sessions.sessions import Sessions
from chartspeak.store.base import Change, Conflict, Expect, StoreAway

log = logging.getLogger("chartspeak")

EVERY_S = 2
PRICES_WAIT_S = 8
SYMBOLS_AT_ONCE = 8
RECOUNT_S = 3_600
"""A temporary session expires without telling anyone, so all are read again this often."""
REPROBE_S = 3_600
"""A source may still correct or fill in bars this recent."""


@dataclass(eq=False)
class _Watch:
    session_id: str
    rule: Rule
    fired: bool = False
    checked: object = None
    """The prices that it was last checked against."""
    probe_from: int = 0


class _Seen(NamedTuple):
    """A symbol needs no other look while its prices have this version, until this time."""

    version: Hashable
    until: float


class Checker:
    def __init__(self, sessions: Sessions, market: MarketView, ledger: Ledger, *, to_webhook: bool) -> None:
        self._sessions, self._market, self._ledger, self._to_webhook = sessions, market, ledger, to_webhook
        self._tokens: dict[str, bytes] = {}
        self._watches: dict[str, dict[str, _Watch]] = {}
        self._by_symbol: dict[str, list[_Watch]] = {}
        self._seen: dict[str, _Seen] = {}

    async def run(self) -> None:
        changed, recount_at = asyncio.Event(), 0.0
        async with self._sessions.store.listening(WATCHED, lambda _: changed.set()):
            while True:
                if recount := time.monotonic() >= recount_at:
                    self._tokens, recount_at = {}, time.monotonic() + RECOUNT_S
                try:
                    if changed.is_set() or recount:
                        changed.clear()
                        await self._read_rules()
                    await self._check_prices(self._market.now)
                except StoreAway:
                    changed.set()  # Nothing is missed: the next check looks at everything since the arming.
                except Exception:
                    log.exception("Alerts could not be checked")
                await asyncio.sleep(EVERY_S)

    async def check(self, now: float | None = None) -> None:
        await self._read_rules()
        await self._check_prices(now or self._market.now)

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
        self._by_symbol = {}
        for watches in self._watches.values():
            for watch in watches.values():
                self._by_symbol.setdefault(watch.rule.alert.symbol, []).append(watch)
        self._seen = {symbol: seen for symbol, seen in self._seen.items() if symbol in self._by_symbol}

    async def _watches_of(self, session_id: str, token: bytes) -> dict[str, _Watch]:
        stored, earlier = self._sessions.get(session_id).stored, self._watches.get(session_id, {})
        await stored.refresh()
        if not stored.exists:
            gone = Change(WATCHED, {session_id: None}), Change(ledger_record(session_id), {}, replace=True)
            with suppress(Conflict):
                await stored.store.write(*gone, expect=Expect(WATCHED, session_id, token))
        workspace, watches = stored.workspace, {}
        fired = await self._ledger.fired(session_id, workspace.alerts.values())
        for alert in (alert for alert in workspace.alerts.values() if alert.id not in fired):
            rule, watch = Rule.of(alert, workspace), earlier.get(alert.id)
            if watch is None or watch.fired or watch.rule != rule:
                watch = _Watch(session_id, rule)
                self._seen.pop(alert.symbol, None)
            watches[alert.id] = watch
        return watches

    async def _check_prices(self, now: float) -> None:
        places = asyncio.Semaphore(SYMBOLS_AT_ONCE)

        async def check_one(symbol: str, version: Hashable) -> None:
            async with places:
                try:
                    self._seen[symbol] = _Seen(version, await self._check_symbol(symbol, now))
                except Refused:
                    self._seen[symbol] = _Seen(version, now + 60)  # `list_alerts` shows these as blind.
                except (TimeoutError, StoreAway):
                    pass
                except Exception:
                    log.exception("The alerts on %s could not be checked", symbol)

        versions = (
            (symbol, self._market.data_version(symbol), self._seen.get(symbol)) for symbol in self._by_symbol
        )
        await asyncio.gather(
            *(
                check_one(symbol, version)
                for symbol, version, seen in versions
                if seen is None or seen.version != version or now >= seen.until
            )
        )

    async def _check_symbol(self, symbol: str, now: float) -> float:
        """Gives the time at which a bar that is forming becomes final."""
        simulated = self._market.is_simulated(symbol)
        watches = [
            each
            for each in self._by_symbol[symbol]
            if not each.fired and each.rule.alert.simulated == simulated
        ]
        if not watches:
            if all(each.fired for each in self._by_symbol[symbol]):
                del self._by_symbol[symbol]  # so that its feed is no longer polled
            return math.inf
        async with asyncio.timeout(PRICES_WAIT_S):
            series = await fetch_series(
                self._market, symbol, {watch.rule.alert.interval for watch in watches}
            )
        if any(bars.instrument.simulated != simulated for bars in series):
            return now  # An import replaced the prices while they were being fetched.
        state = frozenset((_fingerprint(bars), closed_rows(bars, now)) for bars in series)
        if watches := [watch for watch in watches if watch.checked != state]:
            prices = AlertBars(series)
            for watch in (watch for watch in watches if prices.serves(watch.rule.alert)):
                if hit := watch.rule.first_hit(prices, now, watch.probe_from):
                    await self._fire(watch, hit)
                watch.checked, watch.probe_from = state, int(prices.newest.time[-1]) - REPROBE_S
            await asyncio.sleep(0)
        finals = (bar_end(bars, -1) + SETTLE_S for bars in series)
        return min((final for final in finals if final > now), default=math.inf)

    async def _fire(self, watch: _Watch, hit: Hit) -> None:
        rule, alert = watch.rule, watch.rule.alert
        decimals = (await self._market.quote(alert.symbol)).decimals
        reached = figure(hit.reached) if rule.watches_indicator else money(hit.reached, decimals)
        text = f"{rule.words(past=True)}, reaching {reached} on {day(hit.time, hit.bars)}."
        firing = Firing(
            time=hit.time, price=hit.reached, text=f"Simulated prices: {text}" if alert.simulated else text
        )
        if await self._ledger.fire(watch.session_id, alert, firing, to_webhook=self._to_webhook):
            log.info("[ALERT] %s %s %s", watch.session_id, alert.id, firing.text)
        watch.fired = True


def _fingerprint(bars: Bars) -> tuple[object, ...]:
    """Tells when bars have changed, without keeping them alive."""
    return bars.interval, bars.as_of, bars.high.sum(), bars.low.sum(), bars.close.sum()
