from dataclasses import replace
from math import inf, nan

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from chartspeak.core.interval import DAILY
from chartspeak.market.clean import clean
from chartspeak.market.instruments import instrument_of
from chartspeak.market.precision import decimals_in, without_float32_noise
from tests.market.stage import bars_of, day, table_of

CELL = st.floats(0.01, 1e6) | st.sampled_from([nan, inf, 0.0, -3.0])


def closing(*closes):
    return bars_of([(day("2026-06-01") + n * 86_400, c, c, c, c, 1) for n, c in enumerate(closes)], "1d")


@given(st.lists(st.tuples(st.integers(-9, 9), CELL, CELL, CELL, CELL, CELL), max_size=12))
def test_any_rows_become_ordered_finite_bars_with_their_last_closes(table):
    bars = bars_of(table, "1m")
    closes = {time: close for time, _, _, _, close, _ in table if np.isfinite(close) and close != 0}
    assert list(zip(bars.time, bars.close, strict=True)) == sorted(closes.items())
    assert np.isfinite(table_of(bars)).all()
    assert (bars.high >= np.maximum(bars.open, bars.close)).all()
    assert (bars.low <= np.minimum(bars.open, bars.close)).all()
    assert (bars.volume >= 0).all()


def test_a_high_or_low_is_widened_and_a_missing_price_takes_the_close():
    bars = bars_of([(1, 10, 10.5, 10.2, 11, 5), (2, 0, nan, 11, 12, nan)], "1m")
    assert table_of(bars) == [(1, 10, 11, 10, 11, 5), (2, 12, 12, 11, 12, 0)]


@pytest.mark.parametrize(
    ("closes", "slipped"),
    [
        ((609.6, 5.854), [1]),
        ((600, 609.6, 5.854, 5.9, 590, 595, 601), [2, 3]),
        ((6.0, 6.1, 605, 6.05), [2]),
        ((6.0, 605, 606, 607), [0]),
        ((100, 10, 1, 40), []),
        ((600,) * 50 + (6,) * 40, []),
    ],
)
def test_a_brief_change_of_unit_is_flagged_and_a_crash_or_lasting_change_is_not(closes, slipped):
    bars = closing(*closes)
    assert bars.unit_errors == tuple(bars.time[slipped])
    assert any("unit error" in warning for warning in bars.warnings) == bool(slipped)


def test_a_low_alone_in_pounds_is_a_slip():
    assert bars_of([(1, 600, 610, 598, 605, 1), (2, 605, 611, 6.01, 607, 1)], "1m").unit_errors == (2,)


@given(st.integers(1, 999_999), st.integers(0, 11))
def test_a_price_of_six_digits_comes_back_from_32_bits_as_it_was(digits, decimals):
    price = float(f"{digits}e-{decimals}")
    assert without_float32_noise(np.array([np.float32(price)], dtype=float)).tolist() == [price]


def test_a_price_that_never_was_32_bits_keeps_every_digit():
    prices = [1234567.891, 0.1 + 0.2, 735_123.5, 94745.08]
    assert without_float32_noise(np.array(prices)).tolist() == prices


@pytest.mark.parametrize(
    ("symbol", "kind", "closes", "decimals"),
    [
        ("SHIB-USD", "coin", [0.00001234], 8),
        ("DOGE-USD", "coin", [0.13456], 4),
        ("XRP-USD", "coin", [1.9123], 4),
        ("BTC-USD", "coin", [66691.453], 2),
        ("EURUSD=X", "currency", [1.17], 5),
        ("EURGBP=X", "currency", [0.87], 5),
        ("JPY=X", "currency", [157.1], 3),
        ("F", "stock", [0.4321], 4),
        ("AAPL", "stock", [228.1349], 2),
        ("BRK-A", "stock", [735_123.5], 2),
        ("NG=F", "future", [3.125, 3.12], 3),
        ("GC=F", "future", [4629.9], 2),
        ("UNLISTED", "stock", [1.15949, 1.16], 5),
    ],
)
def test_each_kind_of_price_gets_the_decimals_that_traders_read(symbol, kind, closes, decimals):
    instrument, prices = replace(instrument_of(symbol, "files"), kind=kind), np.array(closes)
    bars = clean(instrument, DAILY, np.arange(len(closes)) * 86_400, *[prices] * 5)
    assert decimals_in(bars) == decimals
