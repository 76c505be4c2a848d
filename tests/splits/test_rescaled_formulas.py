import random
from dataclasses import replace

import numpy as np
import pytest

from chartspeak.formulas.evaluate import values_on
from chartspeak.formulas.parse import parse
from chartspeak.formulas.printing import text_of
from chartspeak.formulas.rescale import CannotRescale, Rescaling
from tests.formulas.random_formulas import INDICATOR_LINES, filled
from tests.market.stage import bars_of
from tests.market.trading_days import five_minutes

TEN_FOR_ONE = Rescaling("NVDA", 0.1, 10)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("1100 < close < 1234.5", "110 < close < 123.45"),
        ("close > sma(20) + 15 and rsi(14) > 70", "close > sma(20) + 1.5 and rsi(14) > 70"),
        ("close > 1.05 * sma(20)", "close > 1.05 * sma(20)"),
        ("close > 1.05 * 1200", "close > 1.05 * 120"),
        ("crossover(atr(14), 40)", "crossover(atr(14), 4)"),
        ("volume > 5000 and close * volume > 7", "volume > 50000 and close * volume > 7"),
        ('close / of("SPY", close) > 2', 'close / of("SPY", close) > 0.2'),
        ('of("SPY", close > 500)', 'of("SPY", close > 500)'),
    ],
)
def test_only_the_constants_that_stand_for_prices_or_volumes_move(before, after):
    assert text_of(TEN_FOR_ONE.formula(parse(before), "NVDA")) == after


@pytest.mark.parametrize("formula", ['close > of("SPY")', "close > rsi(14)", "rank(close) > 90"])
def test_a_price_set_against_something_else_cannot_be_rescaled(formula):
    with pytest.raises(CannotRescale):
        TEN_FOR_ONE.formula(parse(formula), "NVDA")


def test_a_rescaled_formula_has_the_values_that_it_had_before_the_split():
    """A power of two, so that no rounding differs."""
    frame = five_minutes(1, last="2024-01-09")
    bars = bars_of(np.column_stack([frame.index.as_unit("s").asi8, frame.to_numpy()]), "5m")
    chance, split = random.Random(1), Rescaling("NVDA", 0.25, 4)
    prices = {name: getattr(bars, name) / 4 for name in ("open", "high", "low", "close")}
    after, compared = replace(bars, **prices, volume=bars.volume * 4), 0
    for formula in [*INDICATOR_LINES, *(filled(chance, "(S + N)", 2) for _ in range(300))]:
        try:
            tree = parse(formula)
            moved, factor = split.formula(tree, "NVDA"), split.factor(tree)
        except CannotRescale:
            continue
        compared += 1
        expected = values_on(bars, tree) * factor
        np.testing.assert_allclose(values_on(after, moved), expected, rtol=1e-6, atol=1e-9, err_msg=formula)
    assert compared > 150
