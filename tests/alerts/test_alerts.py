"""Alerts on a folder of prices that the test appends to."""

import asyncio
import random
import time

import pytest

from chartspeak.alerts.ledger import OUTBOX, Ledger
from chartspeak.market.view import MarketView
from tests.alerts.desk import DAY, MINUTE, START


async def test_the_direction_comes_from_the_price_and_the_rule_is_read_back(desk):
    desk.add(65_700)
    armed = await desk.arm(price=60_000)
    assert armed["chart_commands"] == ["ALERT:BTC-USD:BELOW:60000.00"]
    assert armed["text"] == "Alert set for when BTC-USD falls to 60,000.00. It is at 65,700.00 now."


async def test_older_prices_fire_nothing_and_a_later_spike_is_not_missed(desk):
    await desk.arm(price=120)
    desk.put(START + 20 * DAY, 100, high=160)
    desk.add(101, high=119.99)
    assert await desk.statuses() == ["armed"]
    desk.add(101, high=120)
    desk.add(100, high=130)
    (row,) = await desk.rows_after_check()
    assert (row["status"], row["unread"], row["fired"]["price"]) == ("fired", True, 120)
    assert row["fired"]["text"] == "BTC-USD rose to 120.00, reaching 120.00 on Feb 11, 2024."
    await desk.app.call("mark_alerts_read")
    assert (await desk.rows_after_check())[0]["unread"] is False


@pytest.mark.parametrize(
    ("close", "high", "status"), [(110, 150, "armed"), (125.5, 150, "fired"), (101, 151.5, "fired")]
)
async def test_the_bar_that_was_forming_counts_only_for_where_it_went_afterwards(desk, close, high, status):
    await desk.arm(price=120)
    desk.put(START + 39 * DAY, close, high=high, low=99)
    assert await desk.statuses() == [status]


async def test_finer_bars_show_a_spike_that_the_days_earlier_high_hides(desk):
    today = START + 39 * DAY
    for minute, high in enumerate([102, 150, 102]):
        desk.put(today + minute * MINUTE, 101, high=high, file="BTC-USD_1m")
    await desk.arm(price=120)
    assert await desk.statuses() == ["armed"]
    desk.put(today + 3 * MINUTE, 101, high=121, file="BTC-USD_1m")
    assert await desk.statuses() == ["fired"]


async def test_a_file_that_catches_up_on_the_past_fires_nothing(desk):
    yesterday = START + 38 * DAY
    for minute in range(3):
        desk.put(yesterday + minute * MINUTE, 101, file="BTC-USD_1m")
    await desk.arm(price=120)
    await desk.arm(price=120, trigger="close", interval="1m")
    desk.put(yesterday + 3 * MINUTE, 130, file="BTC-USD_1m")
    assert await desk.statuses() == ["armed", "armed"]
    desk.add(125)
    assert await desk.statuses() == ["fired", "blind"]


async def test_a_closing_alert_ignores_wicks_and_waits_for_the_bar_to_close(desk):
    await desk.arm(indicator="SMA", period=20, direction="below", trigger="close")
    desk.add(102, low=80)
    assert await desk.statuses() == ["armed"]
    desk.add(90)
    noon = (START + 41.5 * DAY).timestamp()
    assert await desk.statuses(now=noon) == ["armed"]
    assert await desk.statuses(now=noon + 86_400) == ["fired"]


async def test_an_indicator_that_crossed_inside_a_bar_fires_a_touch_and_not_a_close(desk):
    await desk.arm(indicator="RSI", price=30)
    await desk.arm(indicator="RSI", price=30, trigger="close")
    desk.add(101, low=99)
    assert await desk.statuses() == ["armed", "armed"]
    desk.add(101, low=70)
    touch, close = await desk.rows_after_check()
    assert (touch["status"], close["status"]) == ("fired", "armed")
    assert touch["fired"]["price"] < 30
    assert touch["rule"] == "BTC-USD's RSI 14 falls to 30 on daily bars"


@pytest.mark.parametrize(("scale", "drawn"), [("linear", 60), ("log", 90)])
async def test_a_trendline_alert_fires_where_the_line_is_drawn(desk, scale, drawn):
    # 10 on day 0 and 35 (30 on the log axis) on day 20 carry on to `drawn` on day 40.
    times = {"start_time": int(START.timestamp()), "end_time": int((START + 20 * DAY).timestamp())}
    await desk.app.call("set_chart_scale", scale=scale)
    await desk.app.call("draw_trendline", start_price=10, end_price=35 if scale == "linear" else 30, **times)
    assert (await desk.arm(drawing="d1"))["chart_commands"] == ["ALERT:BTC-USD:BELOW:d1"]
    desk.add(100, low=drawn + 0.01)
    assert await desk.statuses() == ["armed"]
    desk.put(START + 40 * DAY, 100, low=drawn - 0.125)
    assert await desk.statuses() == ["fired"]


async def test_an_alert_follows_its_line_without_firing_on_the_past_and_goes_with_it(desk):
    await desk.app.call("mark_price_level", price=80)
    await desk.arm(drawing="d1")
    desk.add(100, high=115, low=85)
    await desk.app.call("move_drawing", id="d1", price=110)
    assert await desk.statuses() == ["armed"]
    await desk.app.call("remove_drawing", id="d1")
    assert await desk.statuses() == []
    await desk.app.call("undo")
    desk.add(111)
    assert await desk.statuses() == ["fired"]


async def test_a_slip_of_units_fires_nothing(desk):
    for day, close in enumerate([600, 605, 612, 609.6]):
        desk.put(START + (day + 1) * DAY, close, file="OCDO.L")
    await desk.arm(symbol="OCDO.L", price=500)
    desk.put(START + 7 * DAY, 5.854, file="OCDO.L")
    assert "fired" not in await desk.statuses()


async def test_many_checkers_fire_an_alert_once_and_undo_does_not_rearm_it(desk):
    await desk.arm(price=120)
    desk.add(125)
    store, notices = desk.app.services.store, []
    async with store.listening("session:main", notices.append):
        await asyncio.gather(*(desk.checker().check() for _ in range(5)))
        await desk.app.call("undo")
        await desk.app.call("redo")
        assert await desk.statuses() == ["fired"]
    assert notices.count(b'{"type":"alerts"}') == 1


async def test_an_alert_is_blind_when_its_prices_stop(desk, monkeypatch):
    await desk.arm(price=120)
    assert await desk.statuses() == ["armed"]
    next_week = time.time() + 7 * 86_400
    with monkeypatch.context() as patch:
        patch.setattr(MarketView, "now", int(next_week))
        assert await desk.statuses() == ["blind"]
    (desk.folder / "BTC-USD.csv").unlink()
    assert await desk.statuses() == ["blind"]


@pytest.mark.parametrize("seed", range(3))
async def test_an_alert_fires_on_the_first_later_bar_that_reaches_it(desk, seed):
    chance, armed, price, checker = random.Random(seed), [], 101, desk.checker()
    for day in range(40, 70):
        level = price + chance.choice([-1, 1]) * chance.randint(1, 15)
        await desk.arm(price=level)
        armed.append({"level": level, "up": level > price, "time": None})
        price += chance.randint(-3, 3)
        high, low = price + chance.randint(0, 5), price - chance.randint(0, 5)
        desk.add(price, high=high, low=low)
        for alert in armed:
            if not alert["time"] and (high >= alert["level"] if alert["up"] else low <= alert["level"]):
                alert["time"] = (START + day * DAY).timestamp()
        if chance.random() < 0.3:
            await checker.check()
    fired = [row["fired"] and row["fired"]["time"] for row in await desk.rows_after_check()]
    assert fired == [alert["time"] for alert in armed]


async def test_a_rule_that_cannot_be_watched_is_refused(desk):
    await desk.app.call("add_fibonacci_levels", high=150, low=99)
    cases = [
        ({}, "needs a price"),
        ({"price": -1}, "greater than 0"),
        ({"indicator": "RSI"}, "which value"),
        ({"indicator": "RSI", "price": 130}, "between 0 and 100"),
        ({"indicator": "SMA", "period": 200}, "too few bars"),
        ({"drawing": "d1"}, "horizontal line or a trendline"),
        ({"price": 5, "webhook": "http://127.0.0.1:1"}, "no argument called webhook"),
    ]
    for arguments, reason in cases:
        assert reason in await desk.app.refusal("create_alert", **arguments)


@pytest.mark.parametrize(
    ("tool", "arguments"), [("move_drawing", {"id": "d1", "price": 140}), ("delete_alert", {"id": "a1"})]
)
async def test_an_alert_that_undo_brings_back_ignores_the_prices_it_was_away_for(desk, tool, arguments):
    await desk.app.call("mark_price_level", price=120)
    await desk.arm(drawing="d1")
    await desk.app.call(tool, **arguments)
    desk.add(100, high=125)
    await desk.app.call("undo")
    assert await desk.statuses() == ["armed"]
    desk.add(100, high=121)
    assert await desk.statuses() == ["fired"]


async def test_undoing_something_else_leaves_an_alert_watching_from_where_it_was(desk):
    await desk.arm(price=120)
    await desk.app.call("set_chart_style", style="line")
    desk.add(100, high=125)
    await desk.app.call("undo")
    assert await desk.statuses() == ["fired"]


async def test_a_change_of_scale_does_not_fire_a_trendline_alert_on_the_past(desk):
    times = {"start_time": int(START.timestamp()), "end_time": int((START + 20 * DAY).timestamp())}
    await desk.app.call("draw_trendline", start_price=10, end_price=30, **times)
    await desk.arm(drawing="d1")
    desk.add(100, low=80)
    assert (await desk.app.call("set_chart_scale", scale="log"))["chart_commands"] == ["SCALE:LOG"]
    assert await desk.statuses() == ["armed"]


async def test_a_few_intraday_bars_do_not_hide_the_rest_of_their_day(desk):
    await desk.arm(price=120)
    desk.put(START + 40 * DAY, 101, file="BTC-USD_1m")
    desk.put(START + 40 * DAY + MINUTE, 101, file="BTC-USD_1m")
    desk.add(110, high=125)
    assert await desk.statuses() == ["fired"]


async def test_a_session_that_opens_before_midnight_utc_does_not_fire_on_its_earlier_high(desk):
    opening = START + DAY - 60 * MINUTE  # ten in the morning of January 2 in Sydney
    for minute, high in enumerate([150, 102]):
        desk.put(opening + minute * MINUTE, 101, high=high, file="BHP.AX_1m")
    await desk.arm(symbol="BHP.AX", price=120, interval="1m")
    desk.put(START, 101, file="BHP.AX")
    desk.put(START + DAY, 101, high=150, file="BHP.AX")
    assert await desk.statuses() == ["armed"]


async def test_moving_a_line_reads_its_alert_back_and_keeps_a_closing_direction(desk):
    await desk.app.call("mark_price_level", price=90)
    await desk.arm(drawing="d1", trigger="close")
    moved = await desk.app.call("move_drawing", id="d1", price=110)
    assert moved["chart_commands"] == ["MOVE:d1"]
    assert "now for when BTC-USD closes below a level at 110.00" in moved["text"]
    deleted = await desk.app.call("delete_alert", id="a1")
    assert (deleted["chart_commands"], deleted["result"]["alerts"]) == ([], [])


async def rules(desk):
    return [row["rule"] for row in await desk.rows_after_check()]


@pytest.mark.parametrize(
    ("said", "rule"),
    [
        ("alert me when it closes below 90", "BTC-USD closes below 112.00 on daily bars"),
        ("alert me at 90", "BTC-USD rises to 112.00"),
        ("alert me when it drops below 90", "BTC-USD falls to 112.00"),
    ],
)
async def test_moving_an_alert_changes_only_its_price(desk, said, rule):
    for sentence in (said, "weekly", "move the alert to 112"):
        assert (await desk.app.say(sentence))["error"] is None
    assert [(row["id"], row["rule"]) for row in await desk.rows_after_check()] == [("a1", rule)]


@pytest.mark.parametrize(
    ("change", "rule"),
    [
        ({"price": 25}, "BTC-USD's RSI 7 closes below 25 on 2-day bars"),
        ({"period": 9}, "BTC-USD's RSI 9 closes below 20 on 2-day bars"),
        ({"interval": "1d"}, "BTC-USD's RSI 7 closes below 20 on daily bars"),
        ({"trigger": "touch"}, "BTC-USD's RSI 7 falls to 20 on 2-day bars"),
        ({"direction": "above"}, "BTC-USD's RSI 7 closes above 20 on 2-day bars"),
    ],
)
async def test_what_a_change_leaves_out_stays(desk, change, rule):
    desk.add(105)
    await desk.arm(indicator="RSI", period=7, price=20, trigger="close", interval="2d")
    await desk.app.call("change_alert", id="a1", **change)
    assert await rules(desk) == [rule]


@pytest.mark.parametrize("tool", ["move_drawing", "change_alert"])
async def test_a_fired_alert_that_is_moved_starts_afresh_and_undo_leaves_it_fired(desk, tool):
    await desk.app.call("mark_price_level", price=120)
    await desk.arm(drawing="d1")
    desk.add(101, high=140)
    assert await desk.statuses() == ["fired"]
    await desk.app.call(tool, id="d1" if tool == "move_drawing" else "a1", price=130)
    assert await desk.statuses() == ["armed"]
    desk.add(101, high=131)
    (row,) = await desk.rows_after_check()
    assert (row["status"], row["fired"]["price"]) == ("fired", 131)
    assert sorted((await desk.app.services.store.read_records([OUTBOX]))[0]) == ["main:a1", "main:a1:2"]
    await desk.app.call("undo")
    assert (await desk.rows_after_check())[0]["fired"]["price"] == 140


async def test_the_fired_alerts_can_be_deleted_alone(desk):
    for price in (110, 120, 130):
        await desk.arm(price=price)
    desk.add(101, high=125)
    await desk.checker().check()
    assert (await desk.app.say("delete the fired alerts"))["text"] == "Deleted 2 fired alerts."
    assert await rules(desk) == ["BTC-USD rises to 130.00"]


async def test_no_prices_are_read_while_they_stand_still(desk, monkeypatch):
    await desk.arm(price=120)
    checker, market = desk.checker(), desk.app.services.market.live
    await checker.check()
    bars, asked = market.bars, []
    monkeypatch.setattr(market, "bars", lambda *what: asked.append(what) or bars(*what))
    await checker.check()
    assert asked == []
    desk.add(101, high=121)
    await checker.check()
    assert [row["status"] for row in (await desk.app.call("list_alerts"))["result"]["alerts"]] == ["fired"]


async def test_one_checker_sees_a_bar_close_though_no_price_has_moved(desk):
    await desk.arm(price=120, trigger="close")
    desk.add(125)
    checker, ledger = desk.checker(), Ledger(desk.app.services.store)
    noon = (max(desk.rows["BTC-USD"]) + DAY / 2).timestamp()
    await checker.check(noon)
    assert await ledger.firings("main") == {}
    await checker.check(noon + 86_400)
    assert list(await ledger.firings("main")) == ["a1"]
