from dataclasses import replace

import numpy as np
import pytest

from chartspeak.analysis import reading
from chartspeak.analysis.attention import reasons
from chartspeak.analysis.precision import rounded
from chartspeak.market.quote import Quote
from tests.analysis.shapes import path, walk


@pytest.mark.parametrize(
    ("turns", "way"), [((100, 150, 200), "up"), ((200, 150, 100), "down"), ((300, 100, 110), "mixed")]
)
def test_the_trend_is_told_by_the_order_of_price_and_its_averages(turns, way):
    bars = path(*turns, leg=120)
    gap = abs(bars.close[-1] / bars.close[-200:].mean() - 1)
    assert reading.trend(bars).startswith(f"The trend is {way}:")
    assert f"{gap:.1%} {'above' if way == 'up' else 'below'} its 200-day average" in reading.trend(bars)


def test_what_the_bars_cannot_tell_is_left_unsaid():
    short, flat = walk(1)[:10], path(100, 100, leg=250, spread=0)
    assert [reading.trend(short), reading.momentum(short), reading.volatility(short)] == [None] * 3
    assert [reading.momentum(flat), reading.volatility(flat)] == [None] * 2
    assert reading.volume(replace(flat, volume=flat.volume * 0), still_trading=False) is None


def quiet_then(open=100.0, close=100.0, volume=1_000):  # noqa: A002
    """Two points of range a day about 100, then the day given."""
    bars = path(*[99.9, 100.1] * 30, leg=1, spread=1)
    last = {"open": open, "close": close, "high": max(open, close), "low": min(open, close), "volume": volume}
    return replace(bars, **{name: np.append(getattr(bars, name)[:-1], value) for name, value in last.items()})


@pytest.mark.parametrize(
    ("bars", "drawn", "expected"),
    [
        (quiet_then(), {"your support at 90.00": 90}, []),
        (quiet_then(), {"your support at 99.50": 99.5}, ["near your support at 99.50"]),
        (quiet_then(volume=3_000), {}, ["3.0 times its usual volume"]),
        (quiet_then(open=97.9), {}, ["gapped down 2.0%"]),
        (quiet_then(close=105.9), {}, ["moved 3.0 times its usual range", "overbought at RSI 84"]),
    ],
)
def test_a_day_is_judged_against_the_symbols_own_days(bars, drawn, expected):
    quote = Quote.model_construct(price=bars.close[-1], decimals=2)
    assert [reason.text for reason in reasons(bars, quote, drawn)] == expected


@pytest.mark.parametrize(
    ("price", "decimals", "expected"),
    [(228.1349, 2, 228.13), (1.159494, 5, 1.15949), (0.0388021, 2, 0.0388), (0.0000123456, 2, 0.00001235)],
)
def test_rounding_keeps_the_digits_that_a_price_needs(price, decimals, expected):
    assert rounded(price, decimals) == expected
