"""Zones, rays, channels, vertical lines, texts and rulers, and the alerts that they and plans carry."""

import pytest

from tests.alerts.conftest import desk as desk
from tests.alerts.desk import DAY, START


def at(day, price):
    return {"time": int((START + day * DAY).timestamp()), "price": price}


@pytest.fixture
async def coin(desk):
    """Bitcoin at 101 on day 39, which is Feb 9, 2024. Its highs are 102, but for 150 on days 5 and 39."""
    await desk.app.call("load_chart", symbol="BTC-USD")
    return desk


async def draw(coin, kind, *points, **more):
    return (await coin.app.call("draw_shape", type=kind, points=list(points), **more))["result"]


async def test_a_ruler_measures_change_bars_and_time(coin):
    ruler = await draw(coin, "ruler", {"date": "2024-01-03"}, {"extreme": "high", "month": 1})
    assert ruler["text"] == (
        "From 100.00 on Jan 3, 2024 to 150.00 on Jan 6, 2024 is up 50.00, or 50.00%, "
        "in 3 daily bars (3 days)."
    )
    assert [ruler[name] for name in ("change", "change_percent", "bars", "seconds")] == [50, 50, 3, 259_200]
    backwards = await draw(coin, "ruler", at(5, 150), at(2, 75))
    assert (backwards["change_percent"], backwards["bars"]) == (-50, 3)


async def test_each_shape_is_moved_labelled_and_removed_by_sentence(coin):
    for noun, made, moved, prices in [
        ("zone", "zone from 90 to 95", "move the top of the zone to 97", [90, 97]),
        ("ray", "ray from the January high", "move the ray to 140", [140, 140]),
        ("channel", "channel from 90 on Jan 2 to 95 on Jan 12 through 105", "move it up 1", [91, 96, 106]),
        ("vertical line", "vertical line on January 9", "move it to January 12", [100]),
        ("text", 'write "Add RSI" at 110', "move the text down 10%", [99]),
        ("ruler", "measure from 100 to 150", "move the ruler to 100 to 120", [100, 120]),
    ]:
        for sentence in (made, moved, f'label the {noun} "Mine"'):
            reply = await coin.app.say(sentence)
            assert reply["error"] is None, (sentence, reply["text"])
        (shape,) = reply["chart_state"]["drawings"]
        assert ([point["price"] for point in shape["points"]], shape["label"]) == (prices, "Mine")
        assert shape.get("day", "2024-01-12") == "2024-01-12"
        assert (await coin.app.say(f"remove the {noun}"))["chart_state"]["drawings"] == []


async def test_a_shape_with_nothing_to_show_is_refused(coin):
    for kind, points, why in [
        ("zone", [{"price": 90}], "needs 2 points"),
        ("zone", [{"price": 90}, {"price": 90}], "two different prices"),
        ("zone", [{"price": -5}, {"price": 90}], "never traded below zero"),
        ("ray", [at(3, 90), at(3, 95)], "different times"),
        ("text", [{}], "needs its words"),
        ("ruler", [{}, {}], "same point"),
        ("vertical", [{"date": "2020-01-01"}], "no bars as early"),
        ("ray", [{"month": 1}], "needs an extreme"),
    ]:
        assert why in await coin.app.refusal("draw_shape", type=kind, points=points)
    await draw(coin, "text", {}, label="here")
    assert "only its words" in await coin.app.refusal("label_drawing", id="d1")
    assert "An alert needs" in await coin.app.refusal("create_alert", drawing="d1")


async def test_an_alert_on_a_zone_waits_for_the_edge_that_price_can_reach(coin):
    await draw(coin, "zone", {"price": 90}, {"price": 95})
    await draw(coin, "zone", {"price": 80}, {"price": 160})
    for more in ({"drawing": "d1"}, {"drawing": "d1", "direction": "below"}, {"drawing": "d2"}):
        await coin.arm(**more)
    assert [row["formula"] for row in await coin.rows_after_check()] == [
        'low <= line("d1.upper")',
        'low <= line("d1.lower")',
        'high >= line("d2.upper") or low <= line("d2.lower")',
    ]
    coin.add(96, low=95)
    assert await coin.statuses() == ["fired", "armed", "armed"]
    coin.add(96, low=80)
    assert await coin.statuses() == ["fired"] * 3
    moved = await coin.app.call("move_drawing", id="d1", points=[{"price": 110}, {"price": 120}])
    assert "BTC-USD rises to a zone from 110.00 to 120.00" in moved["text"]
    coin.add(100, high=110)
    assert (await coin.rows_after_check())[0]["fired"]["price"] == 110


async def test_alerts_on_a_ray_and_a_channel_follow_their_slope(coin):
    await draw(coin, "channel", at(0, 50), at(10, 60), at(20, 100))  # On day 40 it runs from 90 to 120.
    await draw(coin, "ray", at(0, 170), at(10, 160))
    for line in ("d1", "d1.lower", "d2"):
        await coin.arm(drawing=line)
    coin.add(101, high=119.9, low=90.1)
    assert await coin.statuses() == ["armed"] * 3
    coin.add(101, high=121)
    assert await coin.statuses() == ["fired", "armed", "armed"]
    coin.add(101, high=128, low=92)
    assert await coin.statuses() == ["fired"] * 3
    await coin.app.call("set_chart_scale", scale="log")
    ratio = (await coin.app.call("get_value", formula='line("d1.upper") / line("d1.lower")'))["result"]
    assert ratio["value"] == pytest.approx(100 / 72)
    assert '"d1.upper" or "d1.lower"' in await coin.app.refusal("get_value", formula='line("d1")')


async def test_an_alert_on_a_stop_follows_the_stop(coin):
    for sentence in ("long at 100, stop 90, target 130", "alert me if it hits my stop"):
        await coin.app.say(sentence)
    assert "alert" not in (await coin.app.say("move the target to 140"))["text"]
    assert "falls to the plan's stop at 80.00" in (await coin.app.say("move the stop to 80"))["text"]
    coin.add(100, low=85)
    assert await coin.statuses() == ["armed"]
    await coin.app.call("move_drawing", id="d1", points=[{}, {"price": 70}, {}])
    assert "stop at 95.00" in (await coin.app.say("long at 100, stop 95, target 130"))["text"]
    coin.add(100, low=95)
    assert await coin.statuses() == ["fired"]


async def test_plans_on_all_symbols_are_listed_nearest_first(coin):
    coin.put(START, 50, file="ETH-USD")
    await coin.app.call("plan_trade", entry=111.1, stop=103.02, target=130)
    await coin.app.call("load_chart", symbol="ETH-USD")
    await coin.app.call("plan_trade", entry=51, stop=55, target=40)
    assert (await coin.app.say("What plans do I have open?"))["text"] == (
        "You have 2 plans. ETH-USD short, now 50.00: entry 51.00 is 2.00% above, and stop 55.00 is 10.00% "
        "above. BTC-USD long, now 101.00: entry 111.10 is 10.00% above, and stop 103.02 is 2.00% above, so "
        "it is past its stop."
    )
