from decimal import Decimal

from hypothesis import given
from hypothesis import strategies as st

from chartspeak.analysis.sizing import Units, checked_trade, exact, target_at

SHARES = Units("shares", Decimal(1), "USD")
cents = st.integers(1, 100_000).map(lambda count: Decimal(count) / 100)


@given(cents, cents, st.integers(1, 10**6), st.sampled_from([Decimal(1), Decimal("1e-8")]))
def test_the_size_is_the_most_that_stays_within_the_budget(stop, risk, spare, step):
    trade = checked_trade(stop + risk, stop, target_at(stop + risk, stop, Decimal(2)))
    size = Units("shares", step, "USD").size(trade, risk + spare)
    assert size % step == 0
    assert size * risk <= risk + spare < (size + step) * risk
    assert trade.reward_ratio == 2


def test_binary_rounding_costs_no_share():
    assert SHARES.size(checked_trade(exact(1.1), exact(1.0), exact(1.3)), exact(500)) == 5_000
