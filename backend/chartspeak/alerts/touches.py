"""Where a level was touched. Finer bars, and a bar's high and low, show what its close does not."""

from collections.abc import Iterator

import numpy as np

from chartspeak.alerts.bars import AlertBars
from chartspeak.alerts.hits import Hit
from chartspeak.alerts.rule import Rule
from chartspeak.core.times import Times
from chartspeak.formulas.drawn import prices_along
from chartspeak.formulas.tree import Number
from chartspeak.market.bars import Values
from chartspeak.market.resample import rows_with_volume
from chartspeak.workspace.alerts import Direction, PriceWhenSet
from chartspeak.workspace.drawings import flat_price


def value_and_targets(rule: Rule, prices: AlertBars) -> tuple[float, list[float]]:
    """The value watched, and the one that it must reach or a band's two edges, as they are now."""
    interval = rule.alert.interval
    value = prices.line(rule.watched, interval)[-1] if rule.watches_indicator else prices.newest.close[-1]
    own = prices.series[interval]
    ways: tuple[Direction, ...] = ("above", "below") if rule.is_on_band else ("above",)

    def targets_on(row: int) -> list[float]:
        return sorted(float(np.max(_target(rule, way, prices, np.array([row])))) for way in ways)

    targets = targets_on(len(own) - 1)
    if np.isnan(value - sum(targets)) and 0 < (counted := rows_with_volume(own)) < len(own):
        value, targets = prices.line(rule.watched, interval)[counted - 1], targets_on(counted - 1)
    return float(value), targets


def direction_to_reach(value: float, targets: list[float]) -> Direction | None:
    """None from between a band's edges."""
    return None if targets[0] < value < targets[-1] else "above" if targets[0] >= value else "below"


def touches(rule: Rule, prices: AlertBars, armed: PriceWhenSet, recheck_from: int) -> Iterator[Hit]:
    """For each series, the first touch since the alert was set.

    Recomputing an indicator inside each bar is slow, so the bars before `recheck_from` are skipped for that.
    """
    for direction in rule.directions:
        yield from _touches(rule, direction, prices, armed, recheck_from)


def _touches(
    rule: Rule, direction: Direction, prices: AlertBars, armed: PriceWhenSet, recheck_from: int
) -> Iterator[Hit]:
    alert, sign = rule.alert, 1 if direction == "above" else -1
    fixed = alert.indicator is None and not (rule.line and rule.line.sloped)
    for bars, first, reached in prices.extremes_since(armed, direction):
        if not fixed and bars.interval.seconds > alert.interval.seconds:
            continue  # A longer bar cannot say where a moving line stood at its high or low.
        rows = np.empty(0, dtype=np.int64) if fixed else prices.rows_in(alert.interval, bars)[first:]
        if rule.watches_indicator:
            recent = np.where(bars.time[first:] >= recheck_from, reached, np.nan)
            reached = _indicator_at_extremes(rule, prices, rows, recent, sign)
        met = (sign * (reached - _target(rule, direction, prices, rows)) >= 0).nonzero()[0]
        if len(met):
            yield Hit(bars, first + int(met[0]), float(reached[met[0]]))


def _target(rule: Rule, direction: Direction, prices: AlertBars, rows: Times) -> Values | float:
    """What must be reached on each of those rows of the alert's own bars."""
    line, alert, target, part = rule.line, rule.alert, rule.target(direction), rule.part_reached(direction)
    if line and not line.sloped:
        return flat_price(line, part)
    if isinstance(target, Number):
        return target.value
    if line:
        values = prices_along(line, part, prices.series[alert.interval], rows.astype(np.float64), alert.scale)
    else:
        values = prices.line(target, alert.interval)[rows]
    return np.where(rows >= 0, values, np.nan)


def _indicator_at_extremes(rule: Rule, prices: AlertBars, rows: Times, reached: Values, sign: int) -> Values:
    """The indicator at the furthest price of each of its own bars; NaN elsewhere."""
    values = np.full(len(reached), np.nan)
    furthest: dict[int, int] = {}
    for at in np.flatnonzero(np.isfinite(reached) & (rows >= 0)).tolist():
        if sign * reached[at] >= sign * reached[furthest.get(rows[at], at)]:
            furthest[rows[at]] = at
    for row, at in furthest.items():
        values[at] = prices.line_at(rule.watched, rule.alert.interval, row, reached[at])
    return values
