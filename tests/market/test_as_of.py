"""A view that is held in the past: change every later price, and no answer changes."""

import asyncio
import random

import pandas as pd
import pytest

from chartspeak.agent.models.briefing import situation
from chartspeak.alerts.checker import Checker
from chartspeak.alerts.ledger import Ledger
from chartspeak.analysis.series import SeriesRequest, build_series
from chartspeak.core.errors import NoPrices
from chartspeak.tools.registry import BUILT_IN
from chartspeak.tools.toolbox import Toolbox
from tests.market.stage import NEW_YORK, at
from tests.market.trading_days import daily, five_minutes

SYMBOLS = ("AAPL", "MSFT")
ELSEWHERE = 'on("1wk", close) / of("MSFT", previous("1mo", close))'
ARGUMENTS = {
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
NOT_OF_THE_PAST = {"get_news", "get_next_earnings"}
NEED_A_SPLIT = {"adjust_for_split", "remove_split_adjustment"}


async def answers(app, as_of, interval):
    services = app.services
    view, said = services.market.live.at(as_of), []
    toolbox = Toolbox(BUILT_IN, view, Ledger(services.store))
    await app.call("set_chart_interval", interval=interval)
    for tool in BUILT_IN:
        for arguments in ARGUMENTS.get(tool.name, [{}]):
            context = toolbox.context(await services.sessions.open("main"))
            if tool.name == "change_plan":
                arguments = {"id": context.chart.drawings[-1].id, "stop": 97}
            call = await toolbox.call(context, tool.name, arguments)
            assert (
                call.ok == (tool.name not in NOT_OF_THE_PAST | NEED_A_SPLIT) or "none found" in call.error
            ), call
            request = SeriesRequest(**dict(context.workspace.chart))
            said += [call, context.chart.shown(), await situation(context), await build_series(view, request)]
            if tool.name == "set_chart_interval":
                await app.call("set_chart_interval", interval=interval)
    return said


@pytest.mark.parametrize("seed", range(6))
async def test_no_tool_series_or_briefing_depends_on_a_later_price(open_app, tmp_path, monkeypatch, seed):
    monkeypatch.setattr("chartspeak.agent.models.briefing.PRICES_WAIT_S", 60)
    monkeypatch.setattr(Checker, "run", lambda _: asyncio.sleep(0))  # Alerts go on with live prices.
    chance = random.Random(seed)
    as_of = at(
        f"2024-05-{chance.randint(1, 31):02} {chance.choice(['08:00', '11:17', '13:30', '16:00', '21:00'])}"
    )
    interval, found = ["5m", "1h", "1d", "1wk", "2h", "3d"][seed], []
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
        found.append(await answers(await open_app(data=str(folder), home=folder), as_of, interval))
    assert found[0] == found[1]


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
