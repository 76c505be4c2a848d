"""When a rule changes or returns, it starts afresh. Otherwise prices from before the change could fire it."""

import asyncio
from contextlib import suppress

from chartspeak.alerts.bars import AlertBars, fetch_series
from chartspeak.alerts.rule import Rule
from chartspeak.core.errors import Refused
from chartspeak.market.view import MarketView
from chartspeak.workspace.alerts import Alert
from chartspeak.workspace.state import ChartState

PRICES_WAIT_S = 5


async def rearmed(market: MarketView, before: ChartState, after: ChartState) -> list[Alert]:
    """Those of `after`'s alerts that need another arming, each with it."""
    earlier = {alert.id: Rule.of(alert, before) for alert in before.alerts}
    alerts = []
    for alert in after.alerts:
        old, new = earlier.get(alert.id), Rule.of(alert, after)
        if old is None or old.meaning != new.meaning:
            alerts.append(await _afresh(market, new))
        elif alert.armed != old.alert.armed:
            alerts.append(old.alert)  # An old snapshot has brought an old arming with it.
    return alerts


async def _afresh(market: MarketView, rule: Rule) -> Alert:
    alert, now = rule.alert, market.now
    with suppress(Refused, TimeoutError):
        async with asyncio.timeout(PRICES_WAIT_S):
            tape = AlertBars(await fetch_series(market, alert.symbol, [alert.interval]))
        if alert.interval in tape.series and market.is_simulated(alert.symbol) == alert.simulated:
            # A line that is waiting to be touched may now lie on the other side of the price.
            direction = rule.way_to_go(tape) if rule.line and alert.trigger == "touch" else alert.direction
            return alert.model_copy(
                update={"direction": direction, "armed": tape.arming(alert.interval, now)}
            )
    # With no prices to go by, the clock has to say which are new.
    by_clock = dict.fromkeys(("as_of", "time", "unclosed_from", "clock"), now)
    return alert.model_copy(update={"armed": alert.armed.model_copy(update=by_clock)})
