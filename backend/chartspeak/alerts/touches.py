"""Where a level was touched. Finer bars, and a bar's high and low, show what its close does not."""

from collections.abc import Iterator

import numpy as np

from chartspeak.alerts.bars import AlertBars
from chartspeak.alerts.hits import Hit
from chartspeak.alerts.rule import Rule
from chartspeak.core.times import Times
from chartspeak.formulas.tree import Number
from chartspeak.market.bars import Values
from chartspeak.market.resample import rows_with_volume
from chartspeak.market.timeline import line_prices
from chartspeak.workspace.alerts import Direction, PriceWhenSet
from chartspeak.workspace.drawings import Level, Trendline


def standing(rule: Rule, prices: AlertBars) -> tuple[float, float]:
    """The value watched, and the one that it must reach, as they are now."""
    interval = rule.alert.interval
    value = prices.line(rule.watched, interval)[-1] if rule.watches_indicator else prices.newest.close[-1]
    own = prices.series[interval]
    target = np.max(_target(rule, prices, np.array([len(own) - 1])))
    if np.isnan(value - target) and 0 < (counted := rows_with_volume(own)) < len(own):
        value = prices.line(rule.watched, interval)[counted - 1]
        target = np.max(_target(rule, prices, np.array([counted - 1])))
    return float(value), float(target)


def way_to_go(value: float, target: float) -> Direction:
    return "above" if target >= value else "below"


def touches(rule: Rule, prices: AlertBars, armed: PriceWhenSet, probe_from: int) -> Iterator[Hit]:
    """For each series, the first touch since the alert was set.

    Replaying an indicator inside each bar is slow, so the bars before `probe_from` are skipped for that.
    """
    alert = rule.alert
    fixed, sign = (
        alert.indicator is None and not isinstance(rule.line, Trendline),
        1 if alert.direction == "above" else -1,
    )
    for bars, first, reached in prices.reach(armed, alert.direction or "above"):
        if not fixed and bars.interval.seconds > alert.interval.seconds:
            continue  # A longer bar cannot say where a moving line stood at its high or low.
        rows = np.empty(0, dtype=np.int64) if fixed else prices.rows_in(alert.interval, bars)[first:]
        if rule.watches_indicator:
            reached = _replayed(
                rule, prices, rows, np.where(bars.time[first:] >= probe_from, reached, np.nan), sign
            )
        met = (sign * (reached - _target(rule, prices, rows)) >= 0).nonzero()[0]
        if len(met):
            yield Hit(bars, first + int(met[0]), float(reached[met[0]]))


def _target(rule: Rule, prices: AlertBars, rows: Times) -> Values | float:
    """What must be reached on each of those rows of the alert's own bars."""
    line, alert = rule.line, rule.alert
    if isinstance(line, Level):
        return line.price
    if isinstance(rule.target, Number):
        return rule.target.value
    if line:
        values = line_prices(line.points, prices.series[alert.interval], rows.astype(np.float64), alert.scale)
    else:
        values = prices.line(rule.target, alert.interval)[rows]
    return np.where(rows >= 0, values, np.nan)


def _replayed(rule: Rule, prices: AlertBars, rows: Times, reached: Values, sign: int) -> Values:
    """The indicator at the furthest price of each of its own bars; NaN elsewhere."""
    values = np.full(len(reached), np.nan)
    furthest: dict[int, int] = {}
    for at in np.flatnonzero(np.isfinite(reached) & (rows >= 0)).tolist():
        if sign * reached[at] >= sign * reached[furthest.get(rows[at], at)]:
            furthest[rows[at]] = at
    for row, at in furthest.items():
        values[at] = prices.line_at(rule.watched, rule.alert.interval, row, reached[at])
    return values
