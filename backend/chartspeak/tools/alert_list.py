"""Tools that list and delete alerts."""

import asyncio
from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import date
from typing import Annotated, Literal

from pydantic import Field

from chartspeak.alerts.bars import AlertBars, fetch_series
from chartspeak.alerts.ledger import Firing
from chartspeak.alerts.rule import Rule
from chartspeak.alerts.watch import (
    has_expired,
    has_fired_for_all,
    has_other_feeds_volume,
    is_paused,
    members_of,
)
from chartspeak.core.errors import Refused
from chartspeak.core.interval import Interval
from chartspeak.core.times import DAY_S
from chartspeak.core.validation import Frozen
from chartspeak.core.words import counted, first_few, listed, sentences
from chartspeak.formulas.printing import text_of
from chartspeak.market.view import MarketView
from chartspeak.tools.answer import Answer
from chartspeak.tools.context import Context, Symbol
from chartspeak.tools.definition import tool
from chartspeak.workspace.alerts import Alert, Direction, Trigger
from chartspeak.workspace.apply import MAX_ALERTS
from chartspeak.workspace.commands import DeleteAlerts

SILENCE_S = 25 * 60
"""Longer than the delay on any of Yahoo's exchanges."""
LONG_WEEKEND_S = 4 * DAY_S
PRICES_WAIT_S = 3
RULES_READ_OUT = 5

AlertStatus = Literal["armed", "fired", "expired", "blind", "paused"]


class AlertLevel(Frozen):
    price: float | None
    """None where the level is a line or an indicator."""
    direction: Direction | None
    """None where it waits for a touch from whichever side."""


class AlertRow(Frozen):
    id: str
    symbol: str | None
    list: str | None
    status: AlertStatus
    """One that repeats, or has symbols of a list left to fire for, stays armed."""
    rule: str
    formula: str
    level: AlertLevel | None
    """None for one that was set as a formula."""
    interval: Interval
    trigger: Trigger
    repeat: bool
    expires: date | None
    extended: bool
    unread: bool
    fired: Firing | None
    """The latest firing."""
    firings: dict[str, Firing]
    """The latest for each symbol."""
    paused: dict[str, str]
    """The symbols that it cannot fire for until it is changed, each with the cause."""


class AlertList(Answer):
    alerts: tuple[AlertRow, ...]


@tool
async def list_alerts(
    context: Context, status: Literal["any", "fired", "armed"] = "any", symbol: Symbol | None = None
) -> AlertList:
    """List the alerts: armed, fired, expired, paused or blind (its prices have stopped in market hours)."""
    market, symbol = context.market_for_alerts(), symbol and await context.symbol(symbol)
    alerts = [alert for alert in context.chart.alerts if symbol is None or symbol in alert.armed]
    fired = await context.alerts.fired(context.session_id, alerts)
    statuses = {alert.id: _status(market, alert, fired) for alert in alerts}
    watching = [alert for alert in alerts if statuses[alert.id] == "armed"]
    statuses |= dict.fromkeys(await _blind_ids(context, market, watching), "blind")
    wanted = {"any": set(statuses), "fired": set(fired), "armed": {alert.id for alert in watching}}[status]
    rows = [
        _row(Rule.of(alert, context.workspace), statuses[alert.id], fired.get(alert.id, {}))
        for alert in alerts
        if alert.id in wanted
    ]
    where = f" on {symbol}" if symbol else ""
    return AlertList(
        text=_fired_text(rows, where) if status == "fired" else _rules_text(rows, status, where),
        alerts=tuple(rows),
    )


@tool
async def delete_alerts(
    context: Context,
    status: Literal["any", "fired", "armed", "expired"],
    symbol: Symbol | None = None,
    ids: Annotated[list[str], Field(max_length=MAX_ALERTS)] | None = None,
) -> Answer:
    """Delete all the alerts that have this status: on every symbol, on one, or among `ids`."""
    market = context.market_for_alerts()
    alerts = (
        context.chart.alerts if ids is None else [alert_with_id(context, each) for each in dict.fromkeys(ids)]
    )
    symbol = symbol and await context.symbol(symbol)
    fired = await context.alerts.fired(context.session_id, alerts)
    deleted = [
        alert
        for alert in alerts
        if symbol in (None, alert.symbol) and status in ("any", _status(market, alert, fired))
    ]
    noun, where = "alert" if status == "any" else f"{status} alert", f" on {symbol}" if symbol else ""
    if not deleted:
        return Answer(text=f"There are no {noun}s{where} to delete.")
    what = (
        counted(len(deleted), noun) + where
        if deleted[1:]
        else f"the {noun} for when {Rule.of(deleted[0], context.workspace).words()}"
    )
    context.apply(DeleteAlerts(tuple(alert.id for alert in deleted)))
    return Answer(text=f"Deleted {what}.")


@tool
async def delete_alert(context: Context, id: str) -> AlertList:
    """Delete an alert by its id, which list_alerts gives."""
    context.market_for_alerts()
    words = Rule.of(alert_with_id(context, id), context.workspace).words()
    context.apply(DeleteAlerts((id,)))
    return AlertList(text=f"Deleted the alert for when {words}.", alerts=(await list_alerts(context)).alerts)


@tool(for_models=False)
async def mark_alerts_read(context: Context) -> Answer:
    """Mark every fired alert as seen."""
    await context.alerts.mark_read(context.session_id)
    return Answer(text="Marked the fired alerts as read.")


async def _blind_ids(context: Context, market: MarketView, alerts: Sequence[Alert]) -> list[str]:
    """Of the alerts that cannot fire, for want of prices or volume."""
    symbols = list({alert.symbol for alert in alerts if alert.symbol})
    times = await asyncio.gather(*(_newest_time(market, symbol) for symbol in symbols))
    newest = dict(zip(symbols, times, strict=True))

    async def is_blind(alert: Alert) -> bool:
        if alert.symbol is None:
            return not members_of(market, alert)
        rule, source = Rule.of(alert, context.workspace), market.source_of(alert.symbol)
        return (
            _has_gone_silent(market, alert, alert.symbol, newest[alert.symbol])
            or has_other_feeds_volume(rule, alert.symbol, source)
            or (source == "files" and rule.needs_own_bars and await _has_lost_its_bars(market, alert))
        )

    return [alert.id for alert in alerts if await is_blind(alert)]


def _has_gone_silent(market: MarketView, alert: Alert, symbol: str, newest: int | None) -> bool:
    now, when_set = market.now, alert.armed[symbol]
    if not market.is_open(symbol, now):
        return False
    if newest is None:
        return True
    finest_s = when_set.interval.seconds
    allowed_s = finest_s + (SILENCE_S if finest_s < DAY_S else LONG_WEEKEND_S)
    return now - max(newest, when_set.clock) > allowed_s and market.is_open(symbol, now - SILENCE_S)


async def _newest_time(market: MarketView, symbol: str) -> int | None:
    """The time of the symbol's newest price, or None if its source is failing."""
    try:
        async with asyncio.timeout(PRICES_WAIT_S):
            quote = await market.quote(symbol)
    except (Refused, TimeoutError):
        return None
    return None if quote.status == "stale" else quote.as_of


async def _has_lost_its_bars(market: MarketView, alert: Alert) -> bool:
    """Whether the file that it reads has gone, fallen behind the symbol's others, or differs by a split."""
    try:
        prices = AlertBars(await fetch_series(market, str(alert.symbol), [alert.interval]))
    except Refused:
        return False
    return alert.interval not in prices.series or prices.lags(alert.interval)


def alert_with_id(context: Context, alert_id: str) -> Alert:
    if alert_id not in context.workspace.alerts:
        raise Refused(f"There is no alert {alert_id[:20]!r}. Ask for the list of alerts to see their ids.")
    return context.workspace.alerts[alert_id]


def _status(market: MarketView, alert: Alert, fired: Mapping[str, Mapping[str, Firing]]) -> AlertStatus:
    if has_fired_for_all(alert, fired.get(alert.id, {})):
        return "fired"
    return "expired" if has_expired(alert, market.today) else "paused" if is_paused(alert) else "armed"


def _row(rule: Rule, status: AlertStatus, firings: dict[str, Firing]) -> AlertRow:
    alert = rule.alert
    level = AlertLevel(price=alert.price, direction=alert.direction if alert.direction_given else None)
    return AlertRow(
        id=alert.id,
        symbol=alert.symbol,
        list=alert.list_name,
        status=status,
        rule=rule.words(),
        formula=text_of(rule.condition),
        level=None if alert.formula else level,
        interval=alert.interval,
        trigger=alert.trigger,
        repeat=alert.repeat,
        expires=alert.expires,
        extended=alert.extended,
        unread=any(firing.unread for firing in firings.values()),
        fired=max(firings.values(), key=lambda firing: firing.time, default=None),
        firings=firings,
        paused=alert.paused,
    )


def _rules_text(rows: Sequence[AlertRow], status: str, where: str) -> str:
    noun = "alert" if status == "any" else f"{status} alert"
    counts = Counter(row.status for row in rows)
    tally = f": {listed([f'{count} {each}' for each, count in counts.items()])}" if len(counts) > 1 else ""
    return sentences(
        f"You have {counted(len(rows), noun) if rows else f'no {noun}s'}{where}{tally}.",
        len(rows) > RULES_READ_OUT and f"The newest {RULES_READ_OUT} follow.",
        *(
            sentences(f"{row.status.title()}: when {row.rule}.", _pause_text(row))
            for row in rows[-RULES_READ_OUT:]
        ),
    )


def _pause_text(row: AlertRow) -> str | None:
    if not row.paused:
        return None
    members = "" if row.status == "paused" else f" for {first_few(list(row.paused))}"
    return (
        f"It is paused{members} until you change it: {first_few(list(dict.fromkeys(row.paused.values())))}."
    )


def _fired_text(rows: Sequence[AlertRow], where: str) -> str:
    firings = sorted(
        (firing for row in rows for firing in row.firings.values()), key=lambda firing: -firing.time
    )
    return sentences(
        f"{counted(len(rows), 'alert')}{where} {'have' if rows[1:] else 'has'} fired."
        if rows
        else f"No alert{where} has fired.",
        len(firings) > RULES_READ_OUT and f"The latest {RULES_READ_OUT} follow.",
        *(firing.text for firing in firings[:RULES_READ_OUT]),
    )
