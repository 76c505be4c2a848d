"""Tools that set, list and delete alerts."""

import asyncio
import math
from typing import Annotated, Literal

from pydantic import Field

from chartspeak.alerts.bars import AlertBars, fetch_series
from chartspeak.alerts.ledger import Firing
from chartspeak.alerts.rearming import rearmed
from chartspeak.alerts.rule import Rule
from chartspeak.analysis.words import described
from chartspeak.core.errors import Refused
from chartspeak.core.interval import ChartInterval
from chartspeak.core.times import DAY_S
from chartspeak.core.validation import ANY_CASE_LOWER, NUMERIC, Frozen
from chartspeak.core.words import counted, figure, money
from chartspeak.market.view import MarketView
from chartspeak.tools.answer import Answer, Priced
from chartspeak.tools.context import Context, Symbol
from chartspeak.tools.definition import tool
from chartspeak.tools.indicators import as_on_chart
from chartspeak.workspace.alerts import Alert, Direction, Trigger
from chartspeak.workspace.commands import ArmAlert, DeleteAlert
from chartspeak.workspace.drawings import Level, Trendline
from chartspeak.workspace.indicators import OVERLAYS, Indicator, IndicatorName, Length
from chartspeak.workspace.state import ChartState

SILENCE_S = 25 * 60
"""Longer than the delay on any of Yahoo's exchanges."""
LONG_WEEKEND_S = 4 * DAY_S
PRICES_WAIT_S = 3
RULES_READ_OUT = 5

Threshold = Annotated[
    float, Field(gt=-1e15, lt=1e15, description="A price, or the indicator's value"), NUMERIC
]


class Armed(Priced):
    id: str
    symbol: str
    direction: Direction
    rule: str


class AlertRow(Frozen):
    id: str
    symbol: str
    status: Literal["armed", "fired", "blind"]
    rule: str
    unread: bool
    fired: Firing | None


class AlertList(Answer):
    alerts: tuple[AlertRow, ...]


@tool
async def create_alert(
    context: Context,
    symbol: Symbol | None = None,
    direction: Annotated[Direction, ANY_CASE_LOWER] | None = None,
    price: Threshold | None = None,
    indicator: IndicatorName | None = None,
    period: Length | None = None,
    drawing: Annotated[str, Field(description="The id of a horizontal line or trendline")] | None = None,
    trigger: Trigger = "touch",
    interval: ChartInterval | None = None,
) -> Armed:
    """Alert once when price reaches a `price`, a `drawing`, or an `indicator` such as SMA 200.

    With both `indicator` and `price`, it watches the indicator: RSI below 30. Leave out `direction` unless
    the user gave one. `trigger` "close" waits for a closed bar.
    """
    watched = await context.symbol(symbol)
    line = as_on_chart(context, indicator, period) if indicator else None
    _check_rule(context, watched, price, line, drawing)
    bars = await context.bars(watched, interval or (line.interval if line else None))
    tape = AlertBars(await fetch_series(context.market, watched, [bars.interval]))
    alert = Alert(
        symbol=watched,
        simulated=bars.source == "demo",
        direction=direction or "above",
        price=price,
        indicator=line and line.model_copy(update={"id": "", "color": None, "interval": None}),
        drawing=drawing,
        trigger=trigger,
        interval=bars.interval,
        armed=tape.arming(bars.interval, context.market.now),
    )
    draft = Rule.of(alert, context.chart)
    value, target = draft.standing(tape)
    if math.isnan(value - target):
        raise Refused(f"{watched} has too few bars for {line and line.title} to have a value.")
    direction = direction or draft.way_to_go(tape)
    context.apply(ArmAlert(alert.model_copy(update={"direction": direction})))
    rule = Rule.of(context.chart.alerts[-1], context.chart)
    decimals = (await context.market.quote(watched)).decimals
    now = f"It is at {figure(value) if rule.watches_indicator else money(value, decimals)} now"
    if price is None and not isinstance(rule.line, Level):
        now += f", and the line is at {money(target, decimals)}"
    if direction != draft.way_to_go(tape):
        now += f". That is already {direction}, so it may fire as soon as there is a new price"
    text = f"Alert set for when {rule.words()}. {now}."
    return Armed(
        text=text,
        id=rule.alert.id,
        symbol=watched,
        direction=direction,
        rule=rule.words(),
        source=bars.source,
    )


@tool
async def list_alerts(context: Context) -> AlertList:
    """List the alerts: armed, fired, or blind (its prices have stopped while the market is open)."""
    market, fired = context.market, await context.alerts.fired(context.session_id)
    alerts = [
        alert for alert in context.chart.alerts if alert.simulated == context.sheet(alert.symbol).simulated
    ]
    symbols = list({alert.symbol for alert in alerts if alert.id not in fired})
    heard = dict(zip(symbols, await asyncio.gather(*(_last_heard(market, s) for s in symbols)), strict=True))
    rows = [
        AlertRow(
            id=alert.id,
            symbol=alert.symbol,
            status="fired"
            if alert.id in fired
            else "blind"
            if _blind(market, alert, heard[alert.symbol])
            else "armed",
            rule=Rule.of(alert, context.chart).words(),
            unread=alert.id in fired and fired[alert.id].unread,
            fired=fired.get(alert.id),
        )
        for alert in alerts
    ]
    read_out = [f" {row.status.title()}: when {row.rule}." for row in rows[-RULES_READ_OUT:]]
    latest = f" The newest {RULES_READ_OUT} follow." if len(rows) > RULES_READ_OUT else ""
    text = f"You have {counted(len(rows), 'alert') if rows else 'no alerts'}.{latest}{''.join(read_out)}"
    return AlertList(text=text, alerts=tuple(rows))


@tool
async def delete_alert(context: Context, id: str) -> AlertList:
    """Delete an alert by its id, which list_alerts gives."""
    alert = next((alert for alert in context.chart.alerts if alert.id == id), None)
    if alert is None:
        raise Refused(f"There is no alert {id[:20]!r}. Ask for the list of alerts to see their ids.")
    words = Rule.of(alert, context.chart).words()
    context.apply(DeleteAlert(id))
    return AlertList(text=f"Deleted the alert for when {words}.", alerts=(await list_alerts(context)).alerts)


@tool
async def mark_alerts_read(context: Context) -> Answer:
    """Mark every fired alert as seen."""
    await context.alerts.mark_read(context.session_id)
    return Answer(text="Marked the fired alerts as read.")


async def rearm(context: Context, before: ChartState) -> list[Rule]:
    """Call after moving a line or changing the scale. Gives the rules that start afresh."""
    alerts = await rearmed(context.market, before, context.chart)
    fired = await context.alerts.fired(context.session_id) if alerts else {}
    alerts = [alert for alert in alerts if alert.id not in fired]
    context.apply(*map(ArmAlert, alerts))
    return [Rule.of(alert, context.chart) for alert in alerts]


def _check_rule(
    context: Context, symbol: str, price: float | None, line: Indicator | None, drawing: str | None
) -> None:
    if drawing is not None:
        drawn = context.chart.drawing(drawing)
        if price is not None or line or symbol != context.chart.symbol:
            raise Refused("An alert on a drawing takes no price, indicator or other symbol.")
        if not isinstance(drawn, Level | Trendline):
            raise Refused(f"An alert needs a horizontal line or a trendline, not {described(drawn)}.")
    elif price is None:
        if line is None:
            raise Refused("An alert needs a price, an indicator or a drawing to watch.")
        if line.indicator not in OVERLAYS:
            raise Refused(f"Say which value of {line.indicator} to watch for, as in RSI below 30.")
    elif price <= 0 and not (line and line.indicator in ("MACD", "OBV")):
        raise Refused(f"The price should be greater than 0, not {price:g}.")
    elif price >= 100 and line and line.indicator in ("RSI", "STOCHASTIC", "ADX"):
        raise Refused(f"{line.indicator} stays between 0 and 100, so it cannot pass {price:g}.")


async def _last_heard(market: MarketView, symbol: str) -> int | None:
    """The time of the symbol's newest price, or None if its source is failing."""
    try:
        async with asyncio.timeout(PRICES_WAIT_S):
            quote = await market.quote(symbol)
    except (Refused, TimeoutError):
        return None
    return None if quote.status == "stale" else quote.as_of


def _blind(market: MarketView, alert: Alert, heard: int | None) -> bool:
    now = market.now
    if not market.is_open(alert.symbol, now):
        return False
    if heard is None:
        return True
    finest_s = alert.armed.interval.seconds
    patience_s = finest_s + (SILENCE_S if finest_s < DAY_S else LONG_WEEKEND_S)
    return now - max(heard, alert.armed.clock) > patience_s and market.is_open(alert.symbol, now - SILENCE_S)
