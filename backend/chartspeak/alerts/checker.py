"""Keeps watch with no tab open. Every process checks every alert; the ledger lets only one fire it."""

import asyncio
import logging
import time
from collections import defaultdict
from dataclasses import dataclass

from chartspeak.alerts.bars import AlertBars, closed_rows, fetch_series
from chartspeak.alerts.ledger import Firing, Ledger, Post, ledger_record
from chartspeak.alerts.rule import Hit, Rule
from chartspeak.analysis.words import day
from chartspeak.core.errors import Refused
from chartspeak.core.words import figure, money
from chartspeak.market.bars import Bars
from chartspeak.market.view import MarketView
from chartspeak.sessions.head import WATCHED, Head, session_record
from chartspeak.store.base import Change, Store, StoreAway

log = logging.getLogger("chartspeak")

EVERY_S = 2
PRICES_WAIT_S = 8
SYMBOLS_AT_ONCE = 8
RECOUNT_S = 3_600
"""A temporary session expires without telling anyone, so all are read again this often."""
REPROBE_S = 3_600
"""A source may still correct or fill in bars this recent."""


@dataclass(eq=False)
class Watch:
    session_id: str
    rule: Rule
    fired: bool = False
    checked: object = None
    """The prices that it was last checked against."""
    probe_from: int = 0


class Checker:
    def __init__(self, store: Store, market: MarketView, ledger: Ledger, *, to_webhook: bool) -> None:
        self._store = store
        self._market = market
        self._ledger = ledger
        self._to_webhook = to_webhook
        self._sessions: dict[str, tuple[bytes, list[Watch]]] = {}
        self._recounted = time.monotonic()

    async def run(self) -> None:
        while True:
            try:
                await self.check()
            except StoreAway:
                pass  # Nothing is missed: the next check looks at everything since the arming.
            except Exception:
                log.exception("Alerts could not be checked")
            await asyncio.sleep(EVERY_S)

    async def check(self, now: float | None = None) -> None:
        await self._read_rules()
        by_symbol: dict[str, list[Watch]] = defaultdict(list)
        for _, watches in self._sessions.values():
            for watch in watches:
                if not watch.fired:
                    by_symbol[watch.rule.alert.symbol].append(watch)
        turns = asyncio.Semaphore(SYMBOLS_AT_ONCE)

        async def check_one(symbol: str, watches: list[Watch]) -> None:
            async with turns:
                try:
                    await self._check_symbol(symbol, watches, now or self._market.now)
                except (Refused, TimeoutError, StoreAway):
                    pass  # `list_alerts` shows these as blind.
                except Exception:
                    log.exception("The alerts on %s could not be checked", symbol)

        await asyncio.gather(*(check_one(*item) for item in by_symbol.items()))

    async def _read_rules(self) -> None:
        if time.monotonic() - self._recounted > RECOUNT_S:
            self._sessions, self._recounted = {}, time.monotonic()
        (tokens,) = await self._store.read_records([WATCHED])
        self._sessions = {key: held for key, held in self._sessions.items() if tokens.get(key) == held[0]}
        changed = [session_id for session_id in tokens if session_id not in self._sessions]
        if not changed:
            return
        heads = await self._store.read_across([session_record(session_id) for session_id in changed], "head")
        for session_id, head, fired in zip(changed, heads, await self._ledger.fired_in(changed), strict=True):
            if head is None:
                gone = Change(ledger_record(session_id), dict.fromkeys(fired))
                await self._store.write(Change(WATCHED, {session_id: None}), gone)
                continue
            chart = Head.model_validate_json(head).chart
            watches = [
                Watch(session_id, Rule.of(alert, chart)) for alert in chart.alerts if alert.id not in fired
            ]
            self._sessions[session_id] = tokens[session_id], watches

    async def _check_symbol(self, symbol: str, watches: list[Watch], now: float) -> None:
        simulated = self._market.is_simulated(symbol)
        watches = [watch for watch in watches if watch.rule.alert.simulated == simulated]
        if not watches:
            return
        async with asyncio.timeout(PRICES_WAIT_S):
            series = await fetch_series(
                self._market, symbol, {watch.rule.alert.interval for watch in watches}
            )
        if any((bars.source == "demo") != simulated for bars in series):
            return  # An import replaced the prices while they were being fetched.
        prices = frozenset((_fingerprint(bars), closed_rows(bars, now)) for bars in series)
        if not (watches := [watch for watch in watches if watch.checked != prices]):
            return
        tape = AlertBars(series)
        for watch in watches:
            if tape.serves(watch.rule.alert):
                if hit := watch.rule.first_hit(tape, now, watch.probe_from):
                    await self._fire(watch, hit)
                watch.checked, watch.probe_from = prices, int(tape.newest.time[-1]) - REPROBE_S
        await asyncio.sleep(0)

    async def _fire(self, watch: Watch, hit: Hit) -> None:
        rule, alert = watch.rule, watch.rule.alert
        decimals = (await self._market.quote(alert.symbol)).decimals
        reached = figure(hit.reached) if rule.watches_indicator else money(hit.reached, decimals)
        text = f"{rule.words(past=True)}, reaching {reached} on {day(hit.time, hit.bars)}."
        firing = Firing(
            time=hit.time, price=hit.reached, text=f"Simulated prices: {text}" if alert.simulated else text
        )
        post = Post(
            session_id=watch.session_id,
            alert_id=alert.id,
            symbol=alert.symbol,
            simulated=alert.simulated,
            firing=firing,
        )
        if await self._ledger.fire(post, to_webhook=self._to_webhook):
            log.info("[ALERT] %s %s %s", watch.session_id, alert.id, firing.text)
        watch.fired = True


def _fingerprint(bars: Bars) -> tuple[object, ...]:
    """Tells when bars have changed, without keeping them alive."""
    return bars.interval, bars.as_of, bars.high.sum(), bars.low.sum(), bars.close.sum()
