"""Where an alert starts to watch from.

When a rule changes or returns it starts afresh, or old prices could fire it.
"""

import asyncio
from collections.abc import Iterable, Sequence
from contextlib import suppress

from chartspeak.alerts.bars import AlertBars, fetch_series, price_when_set, set_by_clock
from chartspeak.alerts.ledger import Ledger
from chartspeak.alerts.rule import Rule
from chartspeak.alerts.touches import direction_to_reach, value_and_targets
from chartspeak.core.errors import Refused
from chartspeak.core.interval import Interval
from chartspeak.market.bars import Bars, without_unit_error_bars
from chartspeak.market.many import bars_of_each
from chartspeak.market.resample import regular_session
from chartspeak.market.view import MarketView
from chartspeak.workspace.alerts import Alert, PriceWhenSet
from chartspeak.workspace.workspace import ALERTS, Key, Workspace

PRICES_WAIT_S = 5


async def rearmed(market: MarketView, rule: Rule) -> Alert:
    """The alert, watching from the newest prices on."""
    alert = rule.alert
    armed, direction = armed_from(market, list(alert.armed), (), alert.interval), alert.direction
    with suppress(Refused, TimeoutError):
        async with asyncio.timeout(PRICES_WAIT_S):
            if alert.symbol is None:
                armed = await armed_on_each(market, list(alert.armed), alert.interval)
            else:
                prices = AlertBars(
                    await fetch_series(market, alert.symbol, [alert.interval], extended=alert.extended)
                )
                if alert.interval in prices.series and market.is_simulated(alert.symbol) == alert.simulated:
                    armed = {alert.symbol: prices.price_when_set(alert.interval, market.now)}
                    # A line that is waiting to be reached may now lie on the other side of the price.
                    if rule.line and not alert.direction_given:
                        direction = direction_to_reach(*value_and_targets(rule, prices))
    return alert.but(direction=direction, armed=armed)


async def armed_on_each(
    market: MarketView, symbols: Sequence[str], interval: Interval
) -> dict[str, PriceWhenSet]:
    found, _ = await bars_of_each(market.for_many(), symbols, interval)
    return armed_from(market, symbols, found, interval)


def armed_from(
    market: MarketView, symbols: Sequence[str], found: Iterable[Bars], interval: Interval
) -> dict[str, PriceWhenSet]:
    priced = {
        bars.symbol: price_when_set(bars, bars, market.now)
        for bars in map(regular_session, map(without_unit_error_bars, found))
    }
    unpriced = set_by_clock(interval, market.now)
    return {
        symbol: priced.get(symbol, unpriced).but(simulated=market.is_simulated(symbol)) for symbol in symbols
    }


async def rearmed_after_undo(
    market: MarketView, ledger: Ledger, session_id: str, left: Workspace, arrived: Workspace
) -> dict[Key, Alert]:
    """The alerts that an undo or redo restores or changes, each watching from now unless it is over."""
    alerts = [alert for alert in arrived.alerts.values() if alert is not left.alerts.get(alert.id)]
    fired = await ledger.fired(session_id, alerts) if alerts else {}
    over = {alert.id for alert in alerts if alert.symbol and alert.id in fired and not alert.repeat}
    rules = [Rule.of(alert, arrived) for alert in alerts if alert.id not in over]
    renewed = await asyncio.gather(*(rearmed(market, rule) for rule in rules))
    return {Key(ALERTS, alert.id): alert for alert in renewed}
