"""Tools that set, list and delete alerts."""

import asyncio
import math
from collections.abc import Sequence
from typing import Annotated, Any, Literal

from pydantic import Field

from chartspeak.alerts.bars import AlertBars, fetch_series
from chartspeak.alerts.ledger import Firing
from chartspeak.alerts.rearming import afresh
from chartspeak.alerts.rule import Rule
from chartspeak.analysis.words import described
from chartspeak.core.errors import Refused
from chartspeak.core.interval import ChartInterval
from chartspeak.core.times import DAY_S
from chartspeak.core.validation import ANY_CASE_LOWER, NUMERIC, Frozen
from chartspeak.core.words import counted, figure, money
from chartspeak.market.bars import Bars
from chartspeak.market.view import MarketView
from chartspeak.tools.answer import Answer, Priced
from chartspeak.tools.context import Context, Symbol
from chartspeak.tools.definition import tool
from chartspeak.tools.indicators import as_on_chart
from chartspeak.workspace.alerts import Alert, Direction, Trigger
from chartspeak.workspace.apply import MAX_ALERTS
from chartspeak.workspace.commands import ArmAlert, DeleteAlerts
from chartspeak.workspace.drawings import Level, Trendline
from chartspeak.workspace.indicators import OVERLAYS, Indicator, IndicatorName, Length, configure

SILENCE_S = 25 * 60
"""Longer than the delay on any of Yahoo's exchanges."""
LONG_WEEKEND_S = 4 * DAY_S
PRICES_WAIT_S = 3
RULES_READ_OUT = 5

Threshold = Annotated[
    float, Field(gt=-1e15, lt=1e15, description="A price, or the indicator's value"), NUMERIC
]


LineId = Annotated[str, Field(description="The id of a horizontal line or trendline")]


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
    drawing: LineId | None = None,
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
    rule = {"price": price, "indicator": line, "drawing": drawing, "trigger": trigger}
    return await _arm(context, bars, direction, rule, "Alert set for when")


@tool
async def change_alert(
    context: Context,
    id: str,
    price: Threshold | None = None,
    direction: Annotated[Direction, ANY_CASE_LOWER] | None = None,
    indicator: IndicatorName | None = None,
    period: Length | None = None,
    drawing: LineId | None = None,
    trigger: Trigger | None = None,
    interval: ChartInterval | None = None,
    symbol: Symbol | None = None,
) -> Armed:
    """Change an alert, with create_alert's arguments. What is left out stays, and it starts afresh."""
    old = _alert(context, id)
    watched, line = await context.symbol(symbol) if symbol else old.symbol, old.indicator
    if indicator and not (line and line.indicator == indicator):
        line = as_on_chart(context, indicator, period)
    elif line and period:
        line = configure(line.indicator, None, None, **line.settings | {"period": period})
    elif period:
        raise Refused("That alert has no indicator, so it has no period.")
    if drawing or price is not None or indicator:
        # A new target takes the old one's place, unless an indicator is being watched for a value.
        if not drawing and Rule.of(old, context.workspace).watches_indicator:
            price = old.price if price is None else price
        elif not indicator:
            line = None
        _check_rule(context, watched, price, line, drawing)
    else:
        price, drawing = old.price, old.drawing
        if drawing and watched != old.symbol:
            raise Refused(f"That alert is on a line of {old.symbol}. Give a price for {watched}.")
    bars = await context.bars(watched, interval or old.interval)
    rule = {
        "id": id,
        "price": price,
        "indicator": line,
        "drawing": drawing,
        "trigger": trigger or old.trigger,
    }
    kept = old.direction if old.direction_given or (price, line, drawing, watched) == _target(old) else None
    return await _arm(context, bars, direction or kept, rule, "The alert is now for when")


def _target(alert: Alert) -> tuple[object, ...]:
    return alert.price, alert.indicator, alert.drawing, alert.symbol


async def _arm(
    context: Context, bars: Bars, direction: Direction | None, fields: dict[str, Any], done: str
) -> Armed:
    """With no direction, it is the way that the price has to go."""
    prices = AlertBars(await fetch_series(context.market, bars.symbol, [bars.interval]))
    line = fields["indicator"] and fields["indicator"].but(id="", color=None, interval=None)
    alert = Alert(
        **fields | {"indicator": line},
        symbol=bars.symbol,
        simulated=bars.instrument.simulated,
        direction=direction or "above",
        direction_given=direction is not None or fields["trigger"] == "close",
        interval=bars.interval,
        scale=context.chart.scale,
        armed=prices.price_when_set(bars.interval, context.market.now),
    )
    draft = Rule.of(alert, context.workspace)
    value, target = draft.standing(prices)
    if math.isnan(value - target):
        raise Refused(f"{bars.symbol} has too few bars for {line and line.title} to have a value.")
    way_to_go: Direction = "above" if target >= value else "below"
    context.apply(ArmAlert(alert.but(direction=direction or way_to_go)))
    rule = Rule.of(context.workspace.alerts[alert.id or str(context.chart.last_touched)], context.workspace)
    decimals = (await context.market.quote(bars.symbol)).decimals
    now = f"It is at {figure(value) if rule.watches_indicator else money(value, decimals)} now"
    if alert.price is None and not isinstance(rule.line, Level):
        now += f", and the line is at {money(target, decimals)}"
    if direction not in (None, way_to_go):
        now += f". That is already {direction}, so it may fire as soon as there is a new price"
    return Armed(
        text=f"{done} {rule.words()}. {now}.",
        id=rule.alert.id,
        symbol=bars.symbol,
        direction=rule.alert.direction,
        rule=rule.words(),
        source=bars.source,
    )


@tool
async def list_alerts(context: Context) -> AlertList:
    """List the alerts: armed, fired, or blind (its prices have stopped while the market is open)."""
    market, alerts = context.market, context.chart.alerts
    fired = await context.alerts.fired(context.session_id, alerts)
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
            rule=Rule.of(alert, context.workspace).words(),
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
    words = Rule.of(_alert(context, id), context.workspace).words()
    context.apply(DeleteAlerts((id,)))
    return AlertList(text=f"Deleted the alert for when {words}.", alerts=(await list_alerts(context)).alerts)


@tool
async def delete_alerts(
    context: Context,
    status: Literal["any", "fired", "armed"],
    symbol: Symbol | None = None,
    ids: Annotated[list[str], Field(max_length=MAX_ALERTS)] | None = None,
) -> Answer:
    """Delete all the alerts that have this status: on every symbol, on one, or among `ids`."""
    alerts = context.chart.alerts if ids is None else [_alert(context, each) for each in dict.fromkeys(ids)]
    symbol = symbol and await context.symbol(symbol)
    fired = await context.alerts.fired(context.session_id, alerts)
    going = [
        alert
        for alert in alerts
        if symbol in (None, alert.symbol) and status in ("any", "fired" if alert.id in fired else "armed")
    ]
    noun, where = "alert" if status == "any" else f"{status} alert", f" on {symbol}" if symbol else ""
    if not going:
        return Answer(text=f"There are no {noun}s{where} to delete.")
    what = (
        counted(len(going), noun) + where
        if going[1:]
        else f"the {noun} for when {Rule.of(going[0], context.workspace).words()}"
    )
    context.apply(DeleteAlerts(tuple(alert.id for alert in going)))
    return Answer(text=f"Deleted {what}.")


@tool
async def mark_alerts_read(context: Context) -> Answer:
    """Mark every fired alert as seen."""
    await context.alerts.mark_read(context.session_id)
    return Answer(text="Marked the fired alerts as read.")


async def start_afresh(context: Context, alerts: Sequence[Alert]) -> list[Rule]:
    """For alerts whose line has moved, or lies elsewhere on the chart's new scale."""
    rescaled = (alert.but(scale=context.chart.scale) for alert in alerts)
    renewed = await asyncio.gather(
        *(afresh(context.market, Rule.of(each, context.workspace)) for each in rescaled)
    )
    context.apply(*map(ArmAlert, renewed))
    return [Rule.of(alert, context.workspace) for alert in renewed]


def _alert(context: Context, alert_id: str) -> Alert:
    if alert_id not in context.workspace.alerts:
        raise Refused(f"There is no alert {alert_id[:20]!r}. Ask for the list of alerts to see their ids.")
    return context.workspace.alerts[alert_id]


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
