import pytest
from hypothesis import given
from hypothesis import strategies as st

from chartspeak.core.words import price_text


@pytest.mark.parametrize(
    ("price", "text"),
    [
        (280, "280.00"),
        (285.5, "285.50"),
        (1.15949, "1.15949"),
        (0.00001234, "0.00001234"),
        (0.1 + 0.2, "0.30"),
        (7e5, "700000.00"),
    ],
)
def test_a_price_has_two_decimals_and_more_where_it_needs_them(price, text):
    assert price_text(price) == text


@given(st.integers(1, 10**12), st.integers(0, 14))
def test_a_price_that_someone_typed_reads_back_unchanged(digits, decimals):
    price = float(f"{digits}e-{decimals}")
    assert float(price_text(price)) == price
    assert "e" not in price_text(price).lower()
