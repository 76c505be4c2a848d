"""Which of a workspace's items hold a symbol's prices, and what a split makes of each."""

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import cast

from chartspeak.core.prices import Point
from chartspeak.formulas.charted import main_line
from chartspeak.formulas.parse import other_symbols, tree_of
from chartspeak.formulas.printing import text_of
from chartspeak.formulas.rescale import CannotRescale, Rescaling, depends_on_basis, multiplied
from chartspeak.workspace.alerts import Alert, PriceWhenSet
from chartspeak.workspace.chart import Chart, Setup
from chartspeak.workspace.drawings import Drawing, Level, Plan, Trendline
from chartspeak.workspace.indicators import Indicator
from chartspeak.workspace.library import OwnFormula
from chartspeak.workspace.notes import Note
from chartspeak.workspace.workspace import DRAWINGS, Item, Key, instrument_of_shelf

Exempt = Mapping[str, Item | None]
"""By id, what is on the new basis already, as it now stands."""


def symbols_priced_in(key: Key, item: Item | None) -> Iterator[str]:
    """Those whose split would change the item. An alert on a list keeps track of its own members."""
    match item:
        case Alert() if not item.simulated:
            yield from [item.symbol] if item.symbol else []
            yield from _priced_in(item.formula, item.symbol) if item.formula else ()
        case Chart():
            for formula in filter(None, (each.formula for each in item.indicators)):
                yield from _priced_in(formula, item.symbol)
        case Setup():
            for formula in filter(None, (each.formula for chart in item.charts for each in chart.indicators)):
                yield from _priced_in(formula, None)
        case OwnFormula():
            yield from _priced_in(item.formula, None)
        case Note() if not item.simulated and item.price is not None:
            yield item.symbol
        case _ if item and key.kind == DRAWINGS and not instrument_of_shelf(key.shelf).simulated:
            yield instrument_of_shelf(key.shelf).symbol


@lru_cache(maxsize=1_024)
def _priced_in(formula: str, symbol: str | None) -> tuple[str, ...]:
    tree = tree_of(formula)
    read = dict.fromkeys(filter(None, (symbol, *other_symbols(tree))))
    return tuple(each for each in read if depends_on_basis(tree, symbol, each))


@dataclass(frozen=True)
class ItemRescaler:
    by: Rescaling
    cause: str
    """As a clause: NVDA split 10-for-1."""
    multiplies_shares: bool
    exempt: Exempt
    old_price: float | None
    """The last before the split."""

    def __call__(self, key: Key, item: Item) -> Item:
        if key.name in self.exempt and (item == self.exempt[key.name] or not self._is_old(item)):
            return item
        match item:
            case Alert() if not item.simulated:
                return self._alert(item)
            case Chart():
                return item.but(indicators=tuple(self._plot(each, item.symbol) for each in item.indicators))
            case Setup():
                plots = (tuple(self._plot(each, None) for each in chart.indicators) for chart in item.charts)
                return item.but(charts=tuple(chart.but(indicators=next(plots)) for chart in item.charts))
            case OwnFormula():
                with suppress(CannotRescale):
                    return item.but(formula=self._formula(item.formula, None))
            case Note(symbol=self.by.symbol, simulated=False, price=float(price)):
                return item.but(price=self._price(price))
            case _ if key.kind == DRAWINGS and self.by.symbol in symbols_priced_in(key, item):
                return self._drawing(cast(Drawing, item))
        return item

    def _is_old(self, item: Item) -> bool:
        """An undo step may hold what has been moved since the jump, as it was before it."""
        if isinstance(item, Alert):
            price = item.armed[self.by.symbol].close if item.symbol == self.by.symbol else None
        else:
            price = getattr(getattr(item, "points", (item,))[0], "price", None)
        if not (price and self.old_price and price / self.old_price > 0):
            return False
        away = math.log(price / self.old_price)
        return abs(away) < abs(away - math.log(self.by.price))

    def _price(self, price: float) -> float:
        """A third of 400 is 133.333: six figures are finer than any tick."""
        exact = multiplied(price, self.by.price)
        return exact if exact == float(f"{exact:.9g}") else float(f"{exact:.6g}")

    def _points(self, points: tuple[Point, ...]) -> tuple[Point, ...]:
        return tuple(point.but(price=self._price(point.price)) for point in points)

    def _formula(self, formula: str, symbol: str | None) -> str:
        tree = tree_of(formula)
        moved = self.by.formula(tree, symbol)
        return formula if moved == tree else text_of(moved)

    def _plot(self, plot: Indicator, symbol: str | None) -> Indicator:
        with suppress(CannotRescale):
            return plot.but(formula=self._formula(plot.formula, symbol)) if plot.formula else plot
        return plot

    def _drawing(self, drawing: Drawing) -> Drawing:
        if isinstance(drawing, Level | Trendline) and (why := drawing.evidence):
            why = why.but(touches=self._points(why.touches), half_width=self._price(why.half_width))
            drawing = drawing.but(evidence=why)
        if isinstance(drawing, Level):
            return drawing.but(price=self._price(drawing.price))
        if isinstance(drawing, Plan) and drawing.shares and self.multiplies_shares:
            # A reverse split leaves no part of a share, so the risk can only fall.
            exact = multiplied(drawing.shares, 1 / self.by.price)
            shares = float(math.floor(exact + 1e-6)) if float(drawing.shares).is_integer() else exact
            amounts = {name: value for name, value in drawing if name.endswith("_amount") and value}
            drawing = drawing.but(
                shares=shares, **{name: multiplied(value, shares / exact) for name, value in amounts.items()}
            )
        return drawing.but(points=self._points(drawing.points))

    def _alert(self, alert: Alert) -> Alert:
        symbol = self.by.symbol
        if alert.symbol == symbol:
            alert = alert.but(armed={symbol: self._armed(alert.armed[symbol])})
            if alert.price is not None:
                factor = self.by.factor(main_line(alert.indicator)) if alert.indicator else self.by.price
                alert = alert.but(
                    price=self._price(alert.price)
                    if factor == self.by.price
                    else multiplied(alert.price, factor)
                )
        try:
            return alert.but(formula=self._formula(alert.formula, alert.symbol)) if alert.formula else alert
        except CannotRescale:
            return alert.but(paused=alert.paused | dict.fromkeys(alert.armed, self.cause))

    def _armed(self, armed: PriceWhenSet) -> PriceWhenSet:
        close = self._price(armed.close)
        return armed.but(
            high=self._price(armed.high),
            low=self._price(armed.low),
            close=close,
            close_before=armed.close_before and self._price(armed.close_before),
            rounding=self._price(armed.rounding) + min(0.005, abs(close) / 200) + abs(close) * 1e-6,
        )
