"""Where the lines of a drawing stand on each bar. Formulas and alerts name them: `d1`, or `d2.upper`."""

from collections.abc import Iterable
from functools import partial

import numpy as np

from chartspeak.core.prices import Scale
from chartspeak.formulas.evaluate import DrawnLines
from chartspeak.market.bars import Bars, Values
from chartspeak.market.timeline import anchor_positions, line_prices
from chartspeak.workspace.drawings import Channel, Drawing, Level, Ray, flat_price, line_name


def drawn_lines(drawings: Iterable[Drawing], scale: Scale) -> DrawnLines:
    def on_every_bar(drawing: Drawing, part: str, bars: Bars) -> Values:
        return prices_along(drawing, part, bars, np.arange(len(bars), dtype=np.float64), scale)

    return {
        line_name(each.id, part): partial(on_every_bar, each, part)
        for each in drawings
        for part in each.parts
    }


def prices_along(drawing: Drawing, part: str, bars: Bars, positions: Values, scale: Scale) -> Values:
    if isinstance(drawing, Level) or not drawing.sloped:
        return np.full(len(positions), flat_price(drawing, part))
    base = line_prices(drawing.points[:2], bars, positions, scale)
    if isinstance(drawing, Ray):
        return np.where(positions + 1 > anchor_positions(bars, drawing.points)[0], base, np.nan)
    if not isinstance(drawing, Channel):
        return base
    through = drawing.points[2]
    (beside,) = line_prices(
        drawing.points[:2], bars, np.array(anchor_positions(bars, drawing.points)[2:]), scale
    )
    in_proportion = scale == "log" and min(point.price for point in drawing.points) > 0
    parallel = base * (through.price / beside) if in_proportion else base + (through.price - beside)
    edge: Values = (np.maximum if part == "upper" else np.minimum)(base, parallel)
    return edge


def price_now(drawing: Drawing, part: str, bars: Bars, scale: Scale) -> float:
    return float(prices_along(drawing, part, bars, np.array([len(bars) - 1.0]), scale)[0])
