"""Every indicator and function against an independent calculation, on real bars."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from chartspeak.formulas.evaluate import values_on
from chartspeak.formulas.functions import formula_lines
from chartspeak.formulas.indicators import INDICATORS
from tests.formulas.textbook import INTRADAY, TEXTBOOK, mean, rsi, sample, typical

SEEDED_APART = {"adx", "sar", "supertrend"}
"""Their first values depend on a convention, which has died away by the last 300."""


@pytest.fixture(scope="module")
def daily():
    return sample()


@pytest.fixture(scope="module")
def minutes():
    return sample("minute", "1m", 1_000)


def assert_same(ours, theirs, frame, last=0):
    theirs = theirs.reindex(frame.index).to_numpy(float)
    assert np.isfinite(theirs).sum() > 100
    assert ours[-last:] == pytest.approx(theirs[-last:], rel=1e-6, abs=1e-5, nan_ok=True)


@pytest.mark.parametrize("name", INDICATORS)
def test_an_indicator_equals_its_definition(daily, minutes, name):
    bars, frame = minutes if name in INTRADAY else daily
    expected = TEXTBOOK[name](frame)
    expected = expected if isinstance(expected, dict) else {"value": expected}
    assert list(expected) == formula_lines(INDICATORS[name])
    for line, values in expected.items():
        assert_same(values_on(bars, f"{name}().{line}"), values, frame, 300 if name in SEEDED_APART else 0)


def known(held, side):
    return held.astype(float).where(side.notna())


def crossed(a, b):
    return ((a > b) & (a.shift() <= b.shift())).astype(float).where(b.shift().notna() | (a <= b))


def since_last(held):
    rows = pd.Series(range(len(held)), held.index, float)
    return rows - rows.where(held).ffill()


FUNCTIONS = {
    "hl2 + hlc3 - ohlc4": lambda f: (
        (f.high + f.low) / 2 + typical(f) - (f.open + f.high + f.low + f.close) / 4
    ),
    "close[3] / -open * 2": lambda f: f.close.shift(3) / -f.open * 2,
    "highest(10) - lowest(10)": lambda f: f.high.rolling(10).max() - f.low.rolling(10).min(),
    'highest(close, "1y")': lambda f: f.close.rolling(252).max(),
    "highest(high) / lowest(close)": lambda f: f.high.cummax() / f.close.cummin(),
    "sum(volume, 5)": lambda f: f.volume.rolling(5).sum(),
    "change(high, 4)": lambda f: f.high.diff(4),
    "sma(rsi(14), 9)": lambda f: mean(rsi(f), 9),
    "abs(open - close) + min(open, close) - max(low, close[1])": lambda f: (
        np.maximum(f.open, f.close) - np.maximum(f.low, f.close.shift())
    ),
    "correlation(close, volume, 30)": lambda f: f.close.rolling(30).corr(f.volume),
    "crossover(close, sma(20))": lambda f: crossed(f.close, mean(f.close, 20)),
    "crossunder(close, sma(20))": lambda f: crossed(-f.close, -mean(f.close, 20)),
    "cross(close, sma(20))": lambda f: (
        crossed(f.close, mean(f.close, 20)) + crossed(-f.close, -mean(f.close, 20))
    ),
    "40 < rsi() < 60": lambda f: known(rsi(f).between(40, 60), rsi(f)),
    "not close > sma(50)": lambda f: known(f.close <= mean(f.close, 50), mean(f.close, 50)),
    "count(close > open, 10)": lambda f: (f.close > f.open).rolling(10).sum(),
    "streak(close > open)": lambda f: (f.close > f.open).groupby((f.close <= f.open).cumsum()).cumsum(),
    "barssince(close > 1.02 * open)": lambda f: since_last(f.close > 1.02 * f.open),
    "weekday + 10 * month + 1000 * (year - 2000)": lambda f: pd.Series(
        f.index.day_of_week + 1 + 10 * f.index.month + 1000 * (f.index.year - 2000), f.index
    ),
}


@pytest.mark.parametrize("formula", FUNCTIONS)
def test_a_function_equals_its_definition(daily, formula):
    bars, frame = daily
    assert_same(values_on(bars, formula), FUNCTIONS[formula](frame), frame)


def test_a_pocket_pivot_outdoes_every_down_day_of_the_ten_before(daily):
    bars, f = daily
    expected = (f.close.diff() > 0) & (
        f.volume > f.volume.where(f.close.diff() < 0, 0).rolling(10).max().shift()
    )
    assert 10 < expected.sum() < 200
    assert (values_on(bars, "pocket_pivot")[20:] == expected[20:]).all()


def test_an_engulfing_candle_has_a_sign(daily):
    bars, f = daily
    swallows = (f.open < f.close.shift()) & (f.close > f.open.shift()) & (f.close.shift() < f.open.shift())
    bullish, bearish = (values_on(bars, f"{side}_engulfing") == 1 for side in ("bullish", "bearish"))
    assert swallows.sum() > 5
    assert bullish[swallows].all()
    assert (f.close[bullish] >= f.open[bullish]).all()
    assert (f.close[bearish] < f.open[bearish]).all()


def test_vwap_without_volume_is_the_days_mean_price(minutes):
    bars, frame = minutes
    vwap = values_on(replace(bars, volume=np.zeros(len(bars))), "vwap()")
    assert np.isfinite(vwap).all()
    assert vwap[-1] == pytest.approx(typical(frame[frame.index.date == frame.index[-1].date()]).mean())


@pytest.mark.parametrize("name", [name for name, row in INDICATORS.items() if "period" in row.settings])
def test_too_few_bars_give_no_value(daily, name):
    assert np.isnan(values_on(daily[0][:3], f"{name}()")).all()


@pytest.mark.parametrize(
    "formula", ["stochastic()", "williams_r()", "rsi()", "cci()", "mfi()", "percent_b()", "stoch_rsi()"]
)
def test_a_price_that_never_moves_is_neither_high_nor_low(daily, formula):
    flat = np.full(600, 50.0)
    assert np.isnan(values_on(replace(daily[0], open=flat, high=flat, low=flat, close=flat), formula)).all()


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("sma(1000) > 0", np.nan),
        ("not sma(1000) > 0", np.nan),
        ("sma(1000) > 0 and close < 0", 0),
        ("sma(1000) > 0 and close > 0", np.nan),
        ("sma(1000) > 0 or close > 0", 1),
        ("sma(1000) > 0 or close < 0", np.nan),
        ("close / (open - open) > 1", np.nan),
    ],
)
def test_unknown_is_not_false(daily, formula, expected):
    assert values_on(daily[0], formula)[-1] == pytest.approx(expected, nan_ok=True)
