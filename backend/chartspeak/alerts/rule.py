"""What an alert means: when it is met, and how it is read back."""

from dataclasses import dataclass

import numpy as np

from chartspeak.alerts.bars import AlertBars, closed_rows
from chartspeak.analysis.words import described
from chartspeak.core.times import Times
from chartspeak.core.words import money
from chartspeak.market.bars import Bars, Values
from chartspeak.market.resample import bar_end
from chartspeak.market.timeline import line_prices
from chartspeak.workspace.alerts import Alert, Direction
from chartspeak.workspace.drawings import Level, Trendline
from chartspeak.workspace.indicators import OVERLAYS
from chartspeak.workspace.workspace import Workspace


@dataclass(frozen=True)
class Hit:
    bars: Bars
    row: int
    reached: float

    @property
    def time(self) -> int:
        return int(self.bars.time[self.row])


@dataclass(frozen=True)
class Rule:
    """An alert, with the line that it is on."""

    alert: Alert
    line: Level | Trendline | None

    @classmethod
    def of(cls, alert: Alert, workspace: Workspace) -> "Rule":
        line = workspace.drawings_on(alert.instrument).get(alert.drawing) if alert.drawing else None
        return cls(alert, line if isinstance(line, Level | Trendline) else None)

    @property
    def watches_indicator(self) -> bool:
        """Whether it is the indicator that moves against a number, and not price against a line."""
        return self.alert.indicator is not None and self.alert.price is not None

    def way_to_go(self, prices: AlertBars) -> Direction:
        value, target = self.standing(prices)
        return "above" if target >= value else "below"

    def standing(self, prices: AlertBars) -> tuple[float, float]:
        """The value watched, and the one that it must reach, as they are now."""
        alert, last = self.alert, np.array([len(prices.series[self.alert.interval]) - 1])
        value = (
            prices.line(alert.indicator, alert.interval)[-1]
            if alert.indicator and self.watches_indicator
            else prices.newest.close[-1]
        )
        return float(value), float(np.max(self._target(prices, last)))

    def first_hit(self, prices: AlertBars, now: float, probe_from: int = 0) -> Hit | None:
        """The earliest bar since the arming that meets the rule.

        Replaying an indicator inside each bar is slow, so a caller can skip the bars before `probe_from`.
        """
        alert = self.alert
        hits = []
        if alert.trigger == "close" or self.watches_indicator:
            hits.append(self._on_closes(prices, now))
        if alert.trigger == "touch":
            fixed = alert.indicator is None and not isinstance(self.line, Trendline)
            for bars, first, reached in prices.reach(alert.armed, alert.direction):
                if not fixed and bars.interval.seconds > alert.interval.seconds:
                    continue  # A longer bar cannot say where a moving line stood at its high or low.
                rows = np.empty(0, dtype=np.int64) if fixed else prices.rows_in(alert.interval, bars)[first:]
                if self.watches_indicator:
                    reached = self._replayed(
                        prices, rows, np.where(bars.time[first:] >= probe_from, reached, np.nan)
                    )
                hits.append(self._first(bars, first, reached, self._target(prices, rows)))
        # By when they end, so that the minute in which it happened is named rather than the day.
        return min(filter(None, hits), key=lambda hit: bar_end(hit.bars, hit.row), default=None)

    def words(self, *, past: bool = False) -> str:
        """NVDA rises to 215.00; NVDA's RSI 14 closes below 30.00 on daily bars."""
        alert = self.alert
        up, title = alert.direction == "above", alert.indicator.title if alert.indicator else ""
        if alert.trigger == "close":
            verb = f"{'closed' if past else 'closes'} {alert.direction}"
        else:
            verb = f"{(('falls', 'rises'), ('fell', 'rose'))[past][up]} to"
        if self.line:
            target = described(self.line)
        elif alert.price is None:
            target = f"its {title}"
        else:
            target = (
                f"{alert.price:,.10g}"
                if alert.indicator and alert.indicator.indicator not in OVERLAYS
                else money(alert.price)
            )
        subject = f"{alert.symbol}'s {title}" if self.watches_indicator else alert.symbol
        bars = f" on {alert.interval.bars_name}" if title or alert.trigger == "close" else ""
        return f"{subject} {verb} {target}{bars}"

    def _target(self, prices: AlertBars, rows: Times) -> Values | float:
        """What must be reached on each of those rows of the alert's own bars."""
        match self.line, self.alert:
            case Level(price=price), _:
                return price
            case Trendline(points=points), _:
                values = line_prices(
                    points, prices.series[self.alert.interval], rows.astype(np.float64), self.alert.scale
                )
            case None, Alert(price=None, indicator=indicator) if indicator:
                values = prices.line(indicator, self.alert.interval)[rows]
            case _:
                return self.alert.price or 0.0
        return np.where(rows >= 0, values, np.nan)

    def _on_closes(self, prices: AlertBars, now: float) -> Hit | None:
        alert, bars = self.alert, prices.series[self.alert.interval]
        # A file of these bars may lag behind the newest price, and what it then catches up on is old.
        first = int(bars.time.searchsorted(alert.armed.as_of, "right"))
        if first and bar_end(bars, first - 1) > alert.armed.as_of:
            first -= 1
        first = max(first, int(bars.time.searchsorted(alert.armed.unclosed_from)))
        if first >= len(bars):
            return None
        rows = np.arange(first, closed_rows(bars, now))
        values = (
            prices.line(alert.indicator, alert.interval)
            if alert.indicator and self.watches_indicator
            else bars.close
        )
        return self._first(bars, first, values[rows], self._target(prices, rows))

    def _replayed(self, prices: AlertBars, rows: Times, reached: Values) -> Values:
        """The indicator at the furthest price of each of its own bars; NaN elsewhere."""
        values = np.full(len(reached), np.nan)
        furthest: dict[int, int] = {}
        sign = 1 if self.alert.direction == "above" else -1
        for at in np.flatnonzero(np.isfinite(reached) & (rows >= 0)).tolist():
            if sign * reached[at] >= sign * reached[furthest.get(rows[at], at)]:
                furthest[rows[at]] = at
        for row, at in furthest.items():
            if self.alert.indicator:
                values[at] = prices.line_at(self.alert.indicator, self.alert.interval, row, reached[at])
        return values

    def _first(self, bars: Bars, first: int, values: Values, target: Values | float) -> Hit | None:
        beyond = values - target if self.alert.direction == "above" else target - values
        met = (beyond > 0 if self.alert.trigger == "close" else beyond >= 0).nonzero()[0]
        return Hit(bars, first + int(met[0]), float(values[met[0]])) if len(met) else None
