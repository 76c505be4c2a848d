"""A replay: change every later price, and no answer changes."""

import asyncio
import json
import random
import re

import pandas as pd
import pytest

from chartspeak.alerts.checker import Checker
from chartspeak.core.errors import NoPrices
from chartspeak.core.times import DAY_S
from chartspeak.tools.registry import BUILT_IN
from tests.fake_model import Call, FakeModel
from tests.harness import answered
from tests.market.stage import NEW_YORK, at
from tests.market.trading_days import daily, five_minutes

SYMBOLS = ("AAPL", "MSFT")
ELSEWHERE = 'on("1wk", close) / of("MSFT", previous("1mo", close))'
ARGUMENTS = {
    "set_extended_hours": [{"on": True}, {"on": False}],
    "load_chart": [{"symbol": "MSFT"}, {"symbol": "AAPL"}],
    "set_chart_style": [{"style": "line"}],
    "set_chart_scale": [{"scale": "log"}],
    "compare_symbol": [{"symbol": "MSFT"}],
    "set_chart_timeframe": [{"timeframe": "YTD"}],
    "set_chart_interval": [{"interval": "2d"}],
    "set_chart_range": [{"start": "2024-01-10"}],
    "zoom_chart": [{"direction": "in"}, {"direction": "reset"}],
    "add_chart_indicator": [{"indicator": "EMA", "interval": "1wk", "period": 3}, {"indicator": "VWAP"}],
    "change_chart_indicator": [{"id": "i1", "period": 4}],
    "remove_chart_indicator": [{"indicator": "VWAP"}],
    "get_indicator_value": [{"indicator": "RSI"}, {"indicator": "SMA", "period": 2, "interval": "1mo"}],
    "mark_support_resistance": [{"price": 95, "type": "support"}],
    "mark_price_level": [{"price": 101}],
    "draw_trendline": [{"start_price": 99, "end_price": 101}],
    "add_fibonacci_levels": [{"high": 110, "low": 90}],
    "fib_between": [{"start": {"extreme": "low", "month": 2}, "end": {}}],
    "move_drawing": [{"id": "d1", "price": 96}],
    "label_drawing": [{"id": "d1", "label": "x"}],
    "remove_drawing": [{"id": "d2"}],
    "clear_chart": [{"what": "drawings", "author": "agent"}],
    "connect_swings": [{"start_kind": "low", "end_kind": "high"}],
    "get_extremes": [{"period": period} for period in ("today", "yesterday", "last_week", "all_time")],
    "mark_extremes": [{"period": "ytd"}],
    "get_performance": [{}, {"start": "2024-02-01", "symbols": list(SYMBOLS), "focus": "drawdown"}],
    "get_returns": [{"by": "week"}, {"by": "weekday"}],
    "study_event": [{"formula": "up", "horizon": 3}, {"formula": "rank(roc(2)) > 50", "list": "all"}],
    "backtest": [{"entry": "up", "exit": "down", "stop_percent": 1}],
    "show_evidence": [{"symbol": "MSFT", "interval": "1d", "start": 1_707_000_000, "end": 1_720_000_000}],
    "plan_trade": [{"entry": 100, "stop": 98, "risk_amount": 500}],
    "step_replay": [{"bars": -2}, {}],
    "set_layout": [{"charts": 2, "symbols": list(SYMBOLS)}],
    "select_chart": [{"number": 1}],
    "close_chart": [{"number": 2}],
    "save_setup": [{"name": "mine"}],
    "load_setup": [{"name": "mine"}],
    "delete_setup": [{"name": "mine"}],
    "draw_shape": [{"type": "ruler", "points": [{"extreme": "low", "month": 2}, {}]}],
    "add_note": [{"text": "one"}, {"text": "two"}],
    "change_note": [{"text": "three"}],
    "continue_replay": [{"time": 1}],
    "set_account": [{"size": 50_000}],
    "set_instrument": [{"currency": "USD"}],
    "plot_formula": [{"formula": ELSEWHERE}],
    "define_formula": [{"name": "mine", "formula": "up"}],
    "get_value": [{"formula": ELSEWHERE}, {"formula": "highest(high) > close", "date": "2024-07-01"}],
    "find_bars": [{"formula": f"{ELSEWHERE} > 1"}],
    "watch_symbol": [{"symbols": list(SYMBOLS)}],
    "change_list": [{"list": "watchlist", "action": "use"}],
    "screen_watchlist": [{"condition": "above_average", "period": 5}, {"sort": f"rank({ELSEWHERE})"}],
    "show_match": [{"symbol": "AAPL"}],
    "order_matches": [{"symbols": ["AAPL"]}],
    "create_alert": [{"price": 100}, {"indicator": "SMA", "period": 5}, {"formula": "up", "list": "all"}],
    "change_alert": [{"id": "a1", "price": 99}],
    "delete_alert": [{"id": "a1"}],
    "delete_alerts": [{"status": "any", "ids": ["a2"]}],
}
"""A tool that is not here is called with no arguments."""
NOT_OF_THE_PAST = {"get_news", "get_next_earnings", "create_alert", "change_alert"}
NEED_A_SPLIT = {"adjust_for_split", "remove_split_adjustment"}
NEED_A_WEBHOOK = {"send_test_alert", "schedule_report", "delete_schedule"}
OF_LIVE_ALERTS = {"list_alerts", "delete_alert", "delete_alerts"}
"""The user may ask of them during a replay, but a model may not."""


async def look_at_later_prices(app, model):
    """Leaves turns, matches, marks, a moved view, a plan and a note, which differ between the servers."""
    await app.call("plan_trade", entry="close", stop="close * 0.9", reward_ratio=2)
    await app.call("add_note", text="later")
    await app.call("screen_watchlist", list="all", sort="roc(5)")
    model.script([Call("get_stock_price"), Call("get_extremes", {"period": "last_month"})], "Done.")
    await app.say("Where is it?")


async def answers(app, model, as_of, interval, *, by_model):
    said, refused = (
        [],
        NOT_OF_THE_PAST | NEED_A_SPLIT | NEED_A_WEBHOOK | (OF_LIVE_ALERTS if by_model else set()),
    )
    for _ in range(2):
        await app.call("create_alert", price=1, direction="below")
    await look_at_later_prices(app, model)
    await app.call("set_replay", time=as_of + 20 * DAY_S)
    await look_at_later_prices(app, model)
    await app.call("step_replay", bars=-30)
    await app.call("set_chart_interval", interval=interval)
    for tool in sorted(BUILT_IN, key=lambda each: {"set_replay": -1, "step_replay": 1}.get(each.name, 0)):
        for arguments in [{"time": as_of}] if tool.name == "set_replay" else ARGUMENTS.get(tool.name, [{}]):
            drawn = [each["id"] for each in (await app.chart())["drawings"]]
            if tool.name == "change_plan":
                arguments = {"id": drawn[-1], "stop": 97}
            elif tool.name == "close_practice_trade":
                await app.call("plan_trade", entry="close", stop="close * 0.5", reward_ratio=2)
            elif arguments.get("id", "").startswith("d"):
                arguments = arguments | {"id": f"d{int(arguments['id'][1:]) + 2}"}
            if by_model:
                model.script([Call(tool.name, arguments)], "Done.")
                history = [{"role": "assistant", "content": f"It is at {id(app)}."}]
                reply = await app.say("Go on.", conversation_history=history)
                (call,) = reply["tool_calls"]
                sent = model.requests[tool.name == "set_replay" :]  # The first came before the clock was set.
                said += [
                    reply["text"],
                    *(re.sub(r"call_\d+", "", json.dumps(each.messages)) for each in sent),
                ]
            else:
                call = (await app.services.call_tool("main", tool.name, arguments))[1].model_dump()
            assert call["ok"] == (tool.name not in refused) or "none found" in call["error"], call
            chart = await app.chart()
            series = await app.http.post("/api/series?session=main", json=chart | {"replay": None})
            said += [call, chart, answered(series)]
            if tool.name == "set_chart_interval":
                await app.call("set_chart_interval", interval=interval)
    said.append(answered(await app.http.get("/api/bars?symbol=MSFT&interval=1mo&session=main")))
    said.append(answered(await app.http.post("/api/sparklines?session=main", json={"symbols": SYMBOLS})))
    assert chart["replay"] <= as_of
    return said


@pytest.mark.parametrize(("seed", "interval", "by_model"), [(0, "5m", False), (1, "1wk", True)])
async def test_no_answer_series_or_model_request_depends_on_a_later_price(
    open_app, tmp_path, monkeypatch, seed, interval, by_model
):
    monkeypatch.setattr("chartspeak.agent.models.briefing.PRICES_WAIT_S", 60)
    monkeypatch.setattr(Checker, "run", lambda _: asyncio.sleep(0))  # Alerts go on with live prices.
    chance = random.Random(seed)
    as_of = at(
        f"2024-05-{chance.randint(1, 31):02} {chance.choice(['08:00', '11:17', '13:30', '16:00', '21:00'])}"
    )
    found = []
    for world in ("real", "changed"):
        folder = tmp_path / world
        folder.mkdir()
        for number, symbol in enumerate(SYMBOLS):
            fives = five_minutes(seed + number)
            if world == "changed":
                later = fives.index + pd.Timedelta(minutes=5) > pd.Timestamp(as_of, unit="s", tz=NEW_YORK)
                # A hundredfold jump, so that not even the search for unit errors may look ahead.
                fives[later] = five_minutes(99)[later] * chance.choice([2, 100])
            daily(fives).to_csv(folder / f"{symbol}.csv")
            fives.to_csv(folder / f"{symbol}_5m.csv")
        with FakeModel() as model:
            chosen = {"model": model.name(), "model_url": model.url(), "model_calls_per_minute": 1_000}
            app = await open_app(data=str(folder), home=folder, grammar=False, **chosen)
            found.append(await answers(app, model, as_of, interval, by_model=by_model))
    for real, changed in zip(*found, strict=True):
        assert real == changed


async def test_the_forming_bar_is_rebuilt_from_finer_ones_or_left_out(start, tmp_path):
    fives = five_minutes(1)
    fives.to_csv(tmp_path / "AAPL_5m.csv")
    for symbol in SYMBOLS:
        daily(fives).to_csv(tmp_path / f"{symbol}.csv")
    view = (await start(tmp_path)).live.at(at("2024-05-15 11:17"))
    so_far = fives["2024-05-13":"2024-05-15 11:10"]
    week = await view.bars("AAPL", "1wk")
    assert (week.high[-1], week.close[-1], week.volume[-1]) == (
        so_far.High.max(),
        so_far.Close.iloc[-1],
        so_far.Volume.sum(),
    )
    assert (await view.quote("MSFT")).price == fives.Close[:"2024-05-14"].iloc[-1]
    assert view.at(at("2024-07-01 12:00")).now == view.now
    with pytest.raises(NoPrices, match="as early as"):
        await view.at(at("2020-01-01 12:00")).bars("AAPL", "1d")
