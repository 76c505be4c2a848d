"""When a rule changes or returns, it starts afresh. Otherwise prices from before the change could fire it."""

import asyncio
from contextlib import suppress

from chartspeak.alerts.bars import AlertBars, fetch_series
from chartspeak.alerts.rule import Rule
from chartspeak.core.errors import Refused
from chartspeak.market.view import MarketView
from chartspeak.workspace.alerts import Alert
from chartspeak.workspace.workspace import ALERTS, Key, Workspace

PRICES_WAIT_S = 5


async def afresh(market: MarketView, rule: Rule) -> Alert:
    """The alert, watching from the newest price on."""
    alert = rule.alert
    with suppress(Refused, TimeoutError):
        async with asyncio.timeout(PRICES_WAIT_S):
            prices = AlertBars(await fetch_series(market, alert.symbol, [alert.interval]))
        if alert.interval in prices.series and market.is_simulated(alert.symbol) == alert.simulated:
            # A line that is waiting to be reached may now lie on the other side of the price.
            direction = rule.way_to_go(prices) if rule.line and not alert.direction_given else alert.direction
            armed = prices.price_when_set(alert.interval, market.now)
            return alert.but(direction=direction, armed=armed)
    # With no prices to go by, the clock has to say which are new.
    by_clock = dict.fromkeys(("as_of", "time", "unclosed_from", "clock"), market.now)
    return alert.but(armed=alert.armed.but(**by_clock))


async def brought_back(market: MarketView, left: Workspace, arrived: Workspace) -> dict[Key, Alert]:
    """The alerts that an undo or redo restores or changes, each watching from now."""
    alerts = [alert for alert in arrived.alerts.values() if alert is not left.alerts.get(alert.id)]
    renewed = await asyncio.gather(*(afresh(market, Rule.of(alert, arrived)) for alert in alerts))
    return {Key(ALERTS, alert.id): alert for alert in renewed}
