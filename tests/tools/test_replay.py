"""Replay: its clock, its practice drawings and their score, and what goes on beside it."""

import json
from functools import partial

import pytest
from websockets.sync.client import connect

from chartspeak.cli.backup import export_lines, restore_lines
from tests.alerts.desk import DAY, START, Desk
from tests.fake_model import Call, FakeModel
from tests.market.stage import at
from tests.market.trading_days import daily, five_minutes
from tests.web.test_socket import next_frame, send


@pytest.fixture
async def app(open_app, tmp_path):
    fives = five_minutes(1, first="2024-02-01", last="2024-03-28")
    fives.to_csv(tmp_path / "AAPL_5m.csv")
    daily(five_minutes(1, last="2024-01-31")).combine_first(daily(fives)).to_csv(tmp_path / "AAPL.csv")
    return await open_app(data=str(tmp_path))


async def commands(app, tool, **arguments):
    return (await app.call(tool, **arguments))["chart_commands"]


async def prices_drawn(app):
    return [each["price"] for each in (await app.chart())["drawings"]]


async def test_a_date_is_its_close_and_steps_follow_the_charts_bars(app):
    started = await app.call("set_replay", time="2024-03-01")
    assert started["chart_commands"] == ["REPLAY:2024-03-01"]
    assert started["chart_state"]["replay"] == at("2024-03-01 16:00")
    held, live = [(await app.http.get(f"/api/bars?symbol=AAPL{end}")).json() for end in ("&session=main", "")]
    assert held["close"] == live["close"][: live["time"].index(at("2024-03-01 16:00") // 86_400 * 86_400) + 1]
    assert await commands(app, "step_replay") == ["REPLAY:2024-03-04"]
    await app.call("set_chart_interval", interval="1wk")
    assert await commands(app, "step_replay") == ["REPLAY:2024-03-08"]
    await app.call("set_chart_interval", interval="5m")
    assert await commands(app, "step_replay", bars=2) == ["REPLAY:2024-03-11T09:40"]
    await app.call("set_chart_interval", interval="1d")
    assert await commands(app, "step_replay", bars=-1) == ["REPLAY:2024-03-08"]
    assert await commands(app, "set_replay", time="2024-03-05T10:30") == ["REPLAY:2024-03-05T10:30"]
    assert await commands(app, "set_replay", bar=live["time"][-2]) == ["REPLAY:2024-03-27"]
    assert "last finished bar" in (await app.call("step_replay", bars=9))["text"]
    assert "last finished bar" in await app.refusal("step_replay")
    assert (
        live["time"][0] < (await app.call("set_replay", time="random"))["result"]["time"] < live["time"][-1]
    )
    ended = await app.call("set_replay")
    assert (ended["chart_commands"], ended["chart_state"]["replay"]) == (["REPLAY:OFF"], None)


async def test_a_time_that_cannot_be_replayed_is_refused_with_the_cause(app):
    assert "No replay is running" in await app.refusal("step_replay")
    assert "begin on Jan 2, 2024" in await app.refusal("set_replay", time="2020-03-16")
    assert "yet to come" in await app.refusal("set_replay", time="2150-01-05")
    for time in ("last spring", "2024-02-31", "2024-03-01T25:00", ""):
        assert "Give the time as" in await app.refusal("set_replay", time=time)
    await app.call("set_chart_interval", interval="5m")
    assert "bars are now daily" in (await app.call("set_replay", time="2024-01-16"))["text"]


async def test_playing_adds_no_undo_step_or_turn_and_two_pages_step_it_once(app):
    await app.say("replay from March 2024")
    await app.say("support at 90")
    await app.say("play at 5 bars a second")
    for _ in range(3):
        time = (await app.chart())["replay"]
        assert len(await commands(app, "continue_replay", time=time)) == 1
        assert await commands(app, "continue_replay", time=time) == []
    assert len((await app.http.get("/api/sessions/main/conversation")).json()) == 3
    undone = await app.call("undo")
    assert undone["text"] == "Undone: removed support at 90.00."
    assert (undone["chart_state"]["playback"]["local"], undone["chart_state"]["playback"]["speed"]) == (
        "2024-03-06",
        5,
    )
    assert (await app.call("undo"))["text"] == "Undone: ended the replay."
    assert not (await app.call("redo"))["chart_state"]["playback"]["playing"]
    time = (await app.call("set_replay", time="2024-03-27"))["result"]["time"]
    await app.call("play_replay")
    time = (await app.call("continue_replay", time=time))["chart_state"]["replay"]
    assert not (await app.call("continue_replay", time=time))["chart_state"]["playback"]["playing"]


async def test_practice_drawings_are_apart_and_as_they_stood_until_kept(app):
    await app.say("support at 80")
    await app.say("replay from March 2024")
    assert await prices_drawn(app) == []
    await app.say("support at 90")
    (note,) = (await app.say("note: chased it"))["tool_calls"][0]["result"]["notes"]
    price = (await app.call("get_stock_price"))["result"]["price"]
    assert (note["time"], note["price"], note["practice"]) == (at("2024-03-01 16:00"), price, True)
    await app.say("forward 2 bars")
    await app.say("move the support to 91 and draw resistance at 120")
    assert "hidden until" in (await app.say("step back"))["text"]
    assert await prices_drawn(app) == [90]
    await app.say("next bar")
    assert await prices_drawn(app) == [91, 120]
    ended = await app.say("end the replay")
    assert "put away 2 practice drawings" in ended["text"]
    assert await prices_drawn(app) == [80]
    assert "cleared 2 practice drawings" in (await app.say("replay from February 2024"))["text"]
    await app.say("undo")
    await app.say(ended["choices"][0]["sentence"])
    assert await prices_drawn(app) == [80, 91, 120]


async def test_relative_dates_count_from_the_replay(app):
    await app.say("replay from March 12 2024")
    assert "Monday, Mar 11, 2024" in (await app.say("what was yesterday's high?"))["text"]
    assert "to that on Feb 29, 2024" in (await app.say("how did it do last month?"))["text"]
    assert (await app.say("back 5 bars and how did it do last month?"))["tools_used"] == []


LONG = {"entry": 100, "stop": 98, "target": 104}
PULLBACK, BREAKOUT = {"entry": 99, "stop": 97, "target": 103}, {"entry": 101, "stop": 99, "target": 105}
TRADES = [
    (LONG, [(100, 102, 99, 101)], "open", 0.5),
    (LONG, [(100, 105, 99, 101), (101, 101, 90, 90)], "target", 2),
    (LONG, [(100, 105, 97, 105)], "stop", -1),
    (LONG, [(95, 105, 94, 105)], "stop", -2.5),
    (LONG, [(106, 106, 97, 97)], "target", 3),
    (LONG, [(100, 102, 99, 102), {"stop": 100}, (102, 102, 99, 99)], "stop", 0),
    (LONG, [(100, 102, 99, 102), {"stop": 99}, (102, 104, 101, 103)], "target", 2),
    (LONG, [(100, 103, 99, 103), {"stop": 101}, {"target": 110}, (103, 103, 99, 99)], "stop", 0.5),
    (LONG, [(100, 103, 99, 103), {"stop": 99}, {"lock_r": 1}, (103, 103, 99, 99)], "stop", 1),
    (PULLBACK, [(100, 110, 99.5, 105)], "waiting", None),
    (PULLBACK, [(100, 104, 98, 100)], "open", 0.5),
    (PULLBACK, [(98, 103, 98, 100)], "target", 2.5),
    (BREAKOUT, [(100, 105, 100, 102)], "target", 2),
    (BREAKOUT, [(97, 102, 97, 102)], "stop", -1),
    ({"entry": 100, "stop": 102, "target": 97}, [(100, 101, 96, 99)], "target", 1.5),
]
"""A plan made at a close of 100; the bars that follow, with any change to it; and how it ends."""


async def test_a_plan_is_scored_in_r_as_the_bars_arrive(open_app, tmp_path):
    for number, (_, bars, _, _) in enumerate(TRADES):
        rows = [(100, 120, 80, 100), *(each for each in bars if isinstance(each, tuple))]
        lines = (f"2024-01-0{day},{','.join(map(str, row))}" for day, row in enumerate(rows, 2))
        (tmp_path / f"CASE{number}.csv").write_text("\n".join(["Date,Open,High,Low,Close", *lines]))
    app = await open_app(data=str(tmp_path))
    for number, (plan, bars, status, r) in enumerate(TRADES):
        call = partial(app.call, session=f"case{number}")
        await call("load_chart", symbol=f"CASE{number}")
        await call("set_replay", time="2024-01-02")
        await call("plan_trade", **plan)
        for each in bars:
            await (call("change_plan", id="d1", **each) if isinstance(each, dict) else call("step_replay"))
        (score,) = (await call("get_replay"))["result"]["plans"]
        assert (score["status"], score["r"]) == (status, r), number
        drawings = (await call("plan_trade", **plan))["chart_state"]["drawings"]
        assert len(drawings) == (1 if status == "waiting" else 2), number
        assert not any(each["r"] for each in (await call("step_replay", bars=-9))["result"]["plans"]), number


async def test_a_trade_keeps_its_entry_is_closed_by_hand_and_leaves_the_score_with_a_word(app):
    await app.say("replay from March 2024")
    await app.say("long here, stop 20%, target 2R")
    assert "yet to run" in await app.refusal("change_plan", id="d1", lock_r=1)
    (running,) = (await app.call("step_replay"))["result"]["plans"]
    assert "hit at once" in (await app.say("lock in 1R"))["text"]
    assert "its entry stays" in await app.refusal("change_plan", id="d1", entry="close * 0.99")
    assert "was closed at" in (await app.say("close the trade"))["text"]
    later = (await app.call("step_replay", bars=5))["result"]
    assert (later["plans"][0]["status"], later["total_r"]) == ("closed", running["r"])
    for sentence in ("remove the plan", "clear the chart"):
        assert "out of the replay's score" in (await app.say(sentence))["text"]
        await app.call("undo")


async def test_alerts_fire_on_live_prices_and_a_model_is_not_told(open_app, tmp_path):
    desk = Desk(tmp_path)
    for day in range(30):
        desk.put(START + day * DAY, 100 + day)
    with FakeModel() as model:
        app = desk.app = await open_app(data=str(tmp_path), model=model.name(), model_url=model.url())
        await desk.arm(price=140)
        await desk.arm(price=105)
        model.script([Call("set_replay", {"time": "2024-01-03"})], "Replaying.")
        await app.say("Take me back a while, my friend")
        assert ["129" in json.dumps(each.messages) for each in model.requests] == [True, False]
        await app.call("step_replay", bars=10)
        desk.add(147.25)
        assert await desk.statuses() == ["fired", "armed"]
        assert "147.25" in (await app.say("which alerts have fired?"))["text"]
        assert "end the replay" in await app.refusal("create_alert", price=120)
        await app.say("what's the price?")
        model.script([Call("list_alerts"), Call("get_morning_brief")], "I cannot say.")
        await app.say("Why is my phone buzzing?")
        sent = json.dumps(model.requests[-1].messages)
        assert "is at 112.00" in sent
        assert not any(price in sent for price in ("147", "140.", "129"))


async def test_a_replay_outlasts_a_kill_and_an_export_and_holds_the_socket(serve, open_app):
    server = serve()
    server.call("set_replay", time="2020-03-02")
    server.call("plan_trade", entry="close", stop="close * 0.99", reward_ratio=1)
    scored = server.call("step_replay", bars=20)["result"]["plans"]
    chart = server.chart()
    assert server.restart().chart() == chart
    with connect(server.socket_url()) as tab:
        send(tab, "follow", series={"symbol": "BTC-USD"})
        assert next_frame(tab, "live")["series"]["as_of"] <= chart["replay"]
    server.kill()
    first, second = await open_app(home=server.folder), await open_app()
    lines = [line.encode() async for line in export_lines(first.services.store)]
    await restore_lines(second.services.store, lines, replace=False)
    assert await second.chart() == chart
    assert (await second.call("get_replay"))["result"]["plans"] == scored
    assert scored[0]["status"] in ("stop", "target")
