from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chartspeak.analysis.sizing import checked_trade, exact, on_tick, price_words, units_of
from chartspeak.market.instruments import instrument_of


def test_binary_rounding_costs_no_share():
    shares = units_of(instrument_of("AAPL", "demo"))
    assert shares.size(checked_trade(exact(1.1), exact(1.0), exact(1.3)), exact(500)) == 5_000


@given(st.decimals(1, 10_000, places=6), st.sampled_from(["0.25", "0.015625", "5"]), st.integers(-1, 1))
def test_a_price_goes_to_a_neighbouring_tick_and_then_stays(price, tick, toward):
    tick = Decimal(tick)
    moved = on_tick(price, tick, toward)
    assert moved % tick == 0
    assert abs(moved - price) < tick
    assert (moved - price) * toward > -tick / 10
    assert on_tick(moved, tick, -toward) == moved


@pytest.mark.parametrize(
    ("symbol", "price", "words"),
    [
        ("ZN=F", 110.640625, "110'205"),
        ("ZB=F", 117.0625, "117'02"),
        ("ZT=F", 104.12109375, "104'038"),
        ("ZN=F", 110.64, "110.64"),
        ("ES=F", 6000.25, "6,000.25"),
    ],
)
def test_only_a_treasurys_tick_is_written_in_32nds(symbol, price, words):
    assert price_words(price, instrument_of(symbol, "yahoo")) == words
