"""The walk-forward bench must see an edge where there is one, and none where there cannot be."""

import numpy as np

from bench.levels_edge import bounced, measure
from chartspeak.analysis.levels import CHOSEN
from tests.analysis.shapes import path, walk


def test_an_outcome_is_judged_only_after_the_level_is_reached():
    assert bounced(path(100, 95, 105), 0, -5, atr=1) is True
    assert bounced(path(100, 95, 90), 0, -5, atr=1) is False
    assert bounced(path(100, 105, 110), 0, 5, atr=1) is False
    assert bounced(path(100, 97, 110), 0, -5, atr=1) is None


def test_levels_that_always_hold_show_an_edge():
    random = np.random.default_rng(0)
    turns = [(100, 120)[step % 2] + random.normal(0, 0.1) for step in range(50)]
    assert measure([path(*turns, leg=13)], CHOSEN).low > 0.2


def test_random_walks_show_none():
    edge = measure([walk(seed, 2_000) for seed in range(2)], CHOSEN)
    assert edge.low < 0 < edge.high
