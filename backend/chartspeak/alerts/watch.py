"""One alert being watched: what it has fired for, and what it should fire for next."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import NamedTuple

from chartspeak.alerts.bars import AlertBars
from chartspeak.alerts.hits import Hit, first_new_row, first_row_met, has_moved, is_past_expiry
from chartspeak.alerts.ledger import Firing
from chartspeak.alerts.rule import Rule
from chartspeak.alerts.touches import touches
from chartspeak.core.instrument import FeedName
from chartspeak.core.times import moment
from chartspeak.formulas.evaluate import Evaluation
from chartspeak.formulas.functions import ON_OTHER_BARS
from chartspeak.formulas.parse import ranks_in_a_list
from chartspeak.formulas.rescale import depends_on_volume_unit
from chartspeak.formulas.tree import Apply, walk
from chartspeak.market.alignment import rows_holding
from chartspeak.market.bars import Bars
from chartspeak.market.many import not_comparable
from chartspeak.market.resample import bar_end
from chartspeak.market.view import MarketView
from chartspeak.workspace.alerts import Alert
from chartspeak.workspace.basis import Basis

RECHECK_S = 3_600
"""A source may still correct or fill in bars this recent."""


class DueFiring(NamedTuple):
    hit: Hit
    bar: int
    """The time of the alert's own bar that holds the hit."""


@dataclass(eq=False)
class AlertWatch:
    session_id: str
    rule: Rule
    firings: dict[str, Firing]
    """The latest for each symbol."""
    bases: Mapping[str, Basis | None]
    """Of the symbols whose split would change its rule."""
    expired: bool = False
    _recheck_from: int = 0

    @property
    def is_over(self) -> bool:
        return self.expired or is_paused(self.rule.alert) or has_fired_for_all(self.rule.alert, self.firings)

    async def due_on_symbol(self, market: MarketView, prices: AlertBars, now: float) -> list[DueFiring]:
        """For an alert on one symbol."""
        rule, alert = self.rule, self.rule.alert
        symbol, armed = next(iter(alert.armed.items()))
        own = prices.series.get(alert.interval, prices.newest)
        hits: list[Hit] = []
        by_touch = alert.trigger == "touch" and not alert.formula and symbol not in self.firings
        if by_touch:
            hits += touches(rule, prices, armed, self._recheck_from)
            self._recheck_from = int(prices.newest.time[-1]) - RECHECK_S
        first = len(own) if by_touch and not rule.watches_indicator else self._first_row(own, prices.newest)
        if first < len(own):
            calls = (node for node in walk(rule.condition) if isinstance(node, Apply))
            if rule.drawings or any(call.name in ON_OTHER_BARS for call in calls):
                evaluation = Evaluation(market, [own], rule.drawn_lines)
                (held,) = await evaluation.series(rule.condition, count=len(own) - first)
            else:
                held = prices.line(rule.condition, alert.interval)
            if (row := first_row_met(alert, own, held, first, now, again=symbol in self.firings)) is not None:
                hits.append(Hit(own, row, float(prices.line(rule.watched, alert.interval)[row])))
        # By when they end, so that the minute in which it happened is named rather than the day.
        hit = min(hits, key=lambda hit: bar_end(hit.bars, hit.row), default=None)
        if hit is None or is_past_expiry(alert, hit.bars, hit.row):
            self.expired = has_expired(alert, market.today) or is_past_expiry(alert, prices.newest, -1)
            return []
        holding = rows_holding(own, hit.bars[hit.row : hit.row + 1])[0]
        return [DueFiring(hit, int(own.time[holding]) if holding >= 0 else hit.time)]

    async def due_on_list(self, market: MarketView, members: Sequence[Bars], now: float) -> list[DueFiring]:
        """For an alert on a list. A rank is among the symbols that a scan of the list would judge."""
        alert = self.rule.alert
        skipped = not_comparable(members) if ranks_in_a_list(self.rule.condition) else {}
        judged = [bars for bars in members if bars.symbol not in skipped]
        evaluation = Evaluation(market, judged, in_a_list=True)
        firsts = [self._first_row(bars, bars) for bars in evaluation.bars]
        due = []
        new_rows = (len(bars) - first for bars, first in zip(evaluation.bars, firsts, strict=True))
        if count := max(new_rows, default=0):
            (grid,) = await evaluation.grids([self.rule.condition], count)
            for bars, first, held in zip(evaluation.bars, firsts, grid, strict=True):
                row = first_row_met(alert, bars, held, first, now, again=bars.symbol in self.firings)
                if row is not None and not is_past_expiry(alert, bars, row):
                    due.append(DueFiring(Hit(bars, row, float(bars.close[row])), int(bars.time[row])))
        self.expired = not due and len(members) == len(alert.armed) and has_expired(alert, market.today)
        return due

    def _first_row(self, own: Bars, newest: Bars) -> int:
        """The first row that counts. Past the last if none does."""
        alert = self.rule.alert
        if own.symbol in alert.paused or has_other_feeds_volume(self.rule, own.symbol, own.source):
            return len(own)
        armed = alert.armed[own.symbol]
        if last := self.firings.get(own.symbol):
            # Undo may have brought it back since, and the time that it was gone does not count.
            since = max(int(own.time.searchsorted(last.bar or last.time)), first_new_row(own, armed) - 1)
            return since if alert.repeat else len(own)
        return first_new_row(own, armed) if alert.trigger == "close" or has_moved(newest, armed) else len(own)


def has_expired(alert: Alert, today: date) -> bool:
    """By the calendar, a day on, when every exchange has closed. One set on old prices waits for its bars."""
    if alert.expires is None or today <= alert.expires + timedelta(days=1):
        return False
    return all(moment(armed.clock).date() <= alert.expires for armed in alert.armed.values())


def has_other_feeds_volume(rule: Rule, symbol: str, feed: FeedName) -> bool:
    """Whether another feed is standing in for a coin's own, and its volume would fire the alert falsely."""
    own = rule.alert.armed[symbol].coin_feed
    return {own, feed} == {"coinbase", "yahoo"} and depends_on_volume_unit(rule.condition)


def is_paused(alert: Alert) -> bool:
    return bool(alert.paused) and alert.paused.keys() >= alert.armed.keys()


def has_fired_for_all(alert: Alert, firings: Mapping[str, Firing]) -> bool:
    return not alert.repeat and bool(alert.armed) and firings.keys() >= alert.armed.keys()


def members_of(market: MarketView, alert: Alert) -> list[str]:
    """The list's symbols whose prices are still of the kind, real or simulated, that it was set on."""
    return [symbol for symbol, armed in alert.armed.items() if market.is_simulated(symbol) == armed.simulated]
