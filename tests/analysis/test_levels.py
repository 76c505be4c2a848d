from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chartspeak.analysis.levels import find_zones, zone_at
from chartspeak.analysis.swings import find_swings, why_no_swings
from chartspeak.analysis.trendlines import fit_trendlines
from chartspeak.market.pricefile import read_price_file
from chartspeak.market.timeline import line_prices
from tests.analysis.shapes import path, scaled, unreadable, walk

walks = st.builds(walk, st.integers(0, 10**6), st.integers(30, 700))
factors = st.floats(-8, 6).map(lambda power: 10**power)
scales = st.sampled_from(["linear", "log"])
quick = settings(max_examples=60, deadline=None)


def assert_real(touches, bars):
    assert len(touches) >= 2
    assert np.all(np.diff([touch.time for touch in touches]) > 0)
    for touch in touches:
        (row,) = np.flatnonzero(bars.time == touch.time)
        assert touch.price == getattr(bars, touch.kind)[row]


def assert_zones_are_real(bars):
    for zone in find_zones(bars):
        assert_real(zone.touches, bars)
        assert all(abs(touch.price - zone.price) <= zone.half_width * (1 + 1e-9) for touch in zone.touches)
        assert zone.half_width < np.max(bars.high / bars.low - 1) * zone.price
        assert (zone.side == "support") == (zone.price <= bars.close[-1])


@quick
@given(walks)
def test_every_cited_touch_is_a_real_bar_at_that_level(bars):
    assert_zones_are_real(bars)


def test_nearly_every_year_of_prices_has_a_few_levels():
    counts = [len(find_zones(walk(seed))) for seed in range(30)]
    assert max(counts) <= 6
    assert np.mean(counts) > 2


def test_touches_are_real_in_recorded_markets_too(shared):
    for name in ("AAPL", "SHIB-USD", "EURUSD=X", "HSBA.L", "NVDA_5m"):
        bars = read_price_file((shared / "market" / f"{name}.csv").read_bytes(), name.partition("_")[0]).bars
        assert find_zones(bars[-700:])
        assert_zones_are_real(bars[-700:])


@quick
@given(walks, factors)
def test_multiplying_all_prices_multiplies_the_levels(bars, factor):
    before, after = find_zones(bars), find_zones(scaled(bars, factor))
    assert [zone.price for zone in after] == pytest.approx(
        [zone.price * factor for zone in before], rel=1e-9, abs=0
    )
    records = [
        [(zone.side, zone.broke, [t.time for t in zone.touches]) for zone in each] for each in (before, after)
    ]
    assert records[0] == records[1]


@quick
@given(walks, factors, scales)
def test_multiplying_all_prices_keeps_trendlines_on_the_same_bars(bars, factor, scale):
    before, after = (
        [[touch.time for touch in fit.touches] for fit in fit_trendlines(each, scale)]
        for each in (bars, scaled(bars, factor))
    )
    assert before == after


@quick
@given(walks)
def test_swings_alternate_and_each_is_the_extreme_of_the_leg_that_it_ends(bars):
    swings = find_swings(bars, 1.5)
    for before, swing in pairwise(swings):
        leg = bars[before.row + 1 : swing.row + 2]
        assert before.kind != swing.kind
        assert swing.price == (leg.high.max() if swing.kind == "high" else leg.low.min())


@pytest.mark.parametrize(("reason", "bars"), unreadable())
def test_flat_short_and_gappy_series_have_no_levels_or_trendlines(reason, bars):
    assert reason in why_no_swings(bars)
    assert find_zones(bars) == fit_trendlines(bars, "linear") == []


def test_a_range_has_its_floor_and_its_ceiling():
    zones = find_zones(path(105, 110, 100, 110, 100, 110, 100, 110, 104))
    assert [(zone.side, zone.price, zone.broke) for zone in zones] == [
        ("support", 99.5, 0),
        ("resistance", 110.5, 0),
    ]
    assert [len(zone.touches) for zone in zones] == [3, 4]


def test_a_ceiling_that_gave_way_is_support_with_one_break():
    zone = zone_at(path(104, 100, 110, 102, 110, 104, 120, 111, 118), 110.5)
    assert (zone.side, zone.broke) == ("support", 1)
    assert [touch.kind for touch in zone.touches] == ["high", "high", "low"]


def test_a_steady_climb_has_no_levels():
    assert find_zones(path(100, 200, leg=200)) == []


@pytest.mark.parametrize("factor", [0.01, -1])
def test_slips_of_unit_and_negative_prices_are_never_touches(factor):
    bars = path(105, 110, 100, 110, 100, 110, 100, 110, 104)
    bad = np.isin(np.arange(len(bars)), [15, 35, 55])
    slips = tuple(bars.time[bad].tolist()) if factor > 0 else ()
    spoilt = replace(scaled(bars, np.where(bad, factor, 1)), unit_errors=slips)
    assert [zone.price for zone in find_zones(spoilt)] == [99.5, 110.5]


@quick
@given(walks, scales)
def test_a_trendline_as_drawn_meets_its_touches_and_no_close_is_well_past_it(bars, scale):
    usual = np.max(bars.high / bars.low - 1)
    for fit in fit_trendlines(bars, scale):
        assert_real(fit.touches, bars)
        assert set(fit.anchors) <= set(fit.touches)
        line = line_prices([anchor.point for anchor in fit.anchors], bars, np.arange(len(bars)), scale)
        assert all(abs(line[touch.row] / touch.price - 1) < usual / 2 for touch in fit.touches)
        beyond = (line / bars.close - 1) * (1 if fit.along == "low" else -1)
        assert beyond[fit.anchors[0].row :].max() < usual / 2


def test_lows_that_grow_by_a_ratio_are_one_line_on_a_log_axis_only():
    bars = path(*(100 * 1.2**step * (1, 1.5)[step % 2] for step in range(1, 12)), spread=0)
    touches = {
        scale: next(len(fit.touches) for fit in fit_trendlines(bars, scale) if fit.along == "low")
        for scale in ("log", "linear")
    }
    assert touches["log"] == 5 > touches["linear"]
