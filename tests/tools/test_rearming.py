"""Tools that restart an alert as a side effect of something else."""

import pytest

from tests.alerts.desk import DAY, START, Desk


@pytest.fixture
async def desk(open_app, tmp_path):
    desk = Desk(tmp_path)
    for day in range(40):
        desk.put(START + day * DAY, 100)
        desk.put(START + day * DAY, 120 if day == 20 else 100, file="ETH-USD")
    desk.app = await open_app(data=str(tmp_path))
    await desk.app.call("load_chart", symbol="BTC-USD")
    return desk


async def test_a_symbol_added_to_a_list_in_a_replay_is_watched_from_the_present(desk):
    await desk.app.call("watch_symbol", symbol="BTC-USD")
    await desk.arm(formula="close > 110", list="watchlist")
    await desk.app.call("set_replay", time="2024-01-10")
    await desk.app.call("watch_symbol", symbol="ETH-USD")
    (row,) = await desk.rows_after_check()
    assert row["firings"] == {}
    desk.put(START + 40 * DAY, 115, file="ETH-USD")
    (row,) = await desk.rows_after_check()
    assert row["firings"]["ETH-USD"]["price"] == 115


async def test_a_repeating_alert_that_has_fired_follows_its_line_to_a_new_scale(desk):
    # On days 40 to 42 the line is near 50 on a linear axis, and from 90 to 100.45 on a log one.
    times = {"start_time": int(START.timestamp()), "end_time": int((START + 20 * DAY).timestamp())}
    await desk.app.call("draw_trendline", start_price=10, end_price=30, **times)
    await desk.arm(drawing="d1", repeat=True)
    desk.add(120, low=45)
    (row,) = await desk.rows_after_check()
    assert row["fired"]["price"] == 45
    desk.add(120)
    await desk.rows_after_check()
    await desk.app.call("set_chart_scale", scale="log")
    desk.add(120, low=95)
    (row,) = await desk.rows_after_check()
    assert row["fired"]["price"] == 95


async def test_a_repeating_alert_that_undo_brings_back_ignores_the_time_it_was_gone(desk):
    await desk.arm(price=110, repeat=True)
    desk.add(111)
    (row,) = await desk.rows_after_check()
    first = row["fired"]
    await desk.app.call("delete_alert", id="a1")
    for price in (100, 115, 100):
        desk.add(price)
    await desk.app.call("undo")
    (row,) = await desk.rows_after_check()
    assert row["fired"] == first
    desk.add(112)
    (row,) = await desk.rows_after_check()
    assert row["fired"]["price"] == 112
