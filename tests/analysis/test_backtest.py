"""How a backtest fills its trades, and how often a study's verdict is wrong."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from chartspeak.analysis.backtest import TradeSettings, run_rule
from tests.analysis.random_walks import verdict_on_noise, verdict_with_edge
from tests.analysis.shapes import path, weekdays

CALM = (100, 101, 99, 100)


def run(*rows, entries=(0,), exits=(), way=1, stop=None, target=None, max_bars=None, cost=0):
    """Rows are open, high, low and close, after one calm bar."""
    columns = np.array([CALM, *rows], dtype=float).T
    bars = replace(
        path(1, 2),
        time=weekdays(len(rows) + 1),
        **dict(zip(("open", "high", "low", "close"), columns, strict=True)),
    )
    entering, leaving = (np.isin(np.arange(len(bars)), at).astype(float) for at in (entries, exits))
    trades, equity = run_rule(bars, entering, leaving, TradeSettings(way, stop, target, max_bars, cost))
    row = bars.time.tolist().index
    return [
        (row(each["entry_time"]), row(each["exit_time"]), round(each["exit_price"], 6), each["reason"])
        for each in trades
    ], equity


@pytest.mark.parametrize(
    ("bar", "way", "price", "reason"),
    [
        ((100, 101, 94, 100), 1, 95, "stop"),
        ((90, 101, 89, 100), 1, 90, "stop"),
        ((100, 111, 99, 100), 1, 110, "target"),
        ((100, 111, 94, 100), 1, 95, "stop"),
        ((112, 113, 90, 100), 1, 112, "target"),
        ((100, 106, 89, 100), -1, 105, "stop"),
        ((88, 106, 87, 100), -1, 88, "target"),
        ((100, 104, 96, 103), 1, 103, "open"),
    ],
)
def test_stops_and_targets_fill_as_stated(bar, way, price, reason):
    assert run(CALM, bar, way=way, stop=5, target=10)[0] == [(1, 2, price, reason)]


def test_a_stop_applies_on_the_fills_own_bar_and_its_close_may_signal_again():
    assert run((100, 101, 90, 99), CALM, entries=(0, 1), stop=5)[0] == [
        (1, 1, 95, "stop"),
        (2, 2, 100, "open"),
    ]


def test_an_exit_fills_at_the_next_open_and_max_bars_at_a_close():
    rows = CALM, (102, 104, 101, 103), (105, 107, 104, 106)
    assert run(*rows, exits=(0, 2))[0] == [(1, 3, 105, "exit")]
    assert run(*rows, exits=(2,), max_bars=2)[0] == [(1, 2, 103, "max_bars")]
    assert run(*rows, entries=(3,))[0] == []


def test_equity_follows_the_closes_and_a_short_can_lose_no_more_than_all():
    assert run((100, 110, 100, 110), (120, 120, 120, 120), exits=(1,), cost=1)[1] == pytest.approx(
        [1, 1.1 / 1.01, 1.2 * 0.99 / 1.01]
    )
    trades, equity = run((100, 100, 90, 90), (250, 250, 250, 250), CALM, entries=(0, 2), exits=(1,), way=-1)
    assert (len(trades), equity.tolist()) == (1, pytest.approx([1, 1.1, 0, 0]))


@pytest.mark.parametrize("symbols", [1, 8])
def test_few_verdicts_claim_a_difference_in_noise_and_most_find_an_edge(symbols):
    noise = Counter(verdict_on_noise(seed, symbols) for seed in range(280))
    assert noise["better"] + noise["worse"] <= 0.07 * 280
    assert noise["no_difference"] > 200
    assert sum(verdict_with_edge(seed, symbols) == "better" for seed in range(30)) > 20
