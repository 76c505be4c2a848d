"""Named lists, and scans of them."""

import asyncio
import json

import pandas as pd
import pytest

from chartspeak.market.view import MarketView
from chartspeak.sessions import turns
from tests.analysis.shapes import csv, walk
from tests.tools.desk import result

UNIVERSE = {f"S{seed}": walk(seed, 400) for seed in range(30)}
CLOSES = pd.DataFrame({symbol: bars.close for symbol, bars in sorted(UNIVERSE.items())})


@pytest.fixture
async def app(open_app, tmp_path):
    for symbol, bars in (UNIVERSE | {"YOUNG": walk(1, 30), "GONE": walk(2, 400)[:-3]}).items():
        (tmp_path / f"{symbol}.csv").write_bytes(csv(bars))
    return await open_app(data=str(tmp_path))


def symbols(screen):
    return [match["symbol"] for match in screen["matches"]]


async def test_a_scan_agrees_with_pandas_and_names_those_it_cannot_judge(app):
    screen = await result(
        app, "screen_watchlist", condition="close > sma(200)", sort="roc(21)", list="all", limit=5
    )
    average = CLOSES.tail(200).mean()
    gains = 100 * CLOSES.pct_change(21).iloc[-1][CLOSES.iloc[-1] > average].sort_values(ascending=False)
    assert (screen["scanned"], screen["count"], symbols(screen)) == (32, len(gains), list(gains.index[:5]))
    assert [column["formula"] for column in screen["columns"]] == ["roc(21)", "sma(200)"]
    assert screen["matches"][0]["terms"] == pytest.approx([gains.iloc[0], average[gains.index[0]]])
    assert {each["symbol"]: each["problem"] for each in screen["failed"]} == {
        "GONE": "Its prices end on Jul 9, 2024, and most others' on Jul 12, 2024.",
        "YOUNG": "YOUNG has too few bars for that: 30 daily bars.",
    }
    assert "no answer for GONE and YOUNG" in screen["text"]


async def test_a_rank_runs_from_1_to_99_among_those_scanned(app):
    screen = await result(app, "screen_watchlist", sort="rank(roc(63))", ascending=True, list="all")
    assert symbols(screen) == list(CLOSES.pct_change(63).iloc[-1].sort_values().index)
    assert (screen["matches"][0]["value"], screen["matches"][-1]["value"]) == (1, 99)


async def test_an_earlier_scans_matches_can_be_brought_back(app):
    earlier = symbols(await result(app, "screen_watchlist", condition="up", list="all"))
    await app.call("screen_watchlist", condition="down", list="all")
    await app.call("load_chart", symbol=earlier[0])
    await app.call("order_matches", symbols=earlier, among="all", formula="up")
    chart = (await app.call("step_watchlist"))["chart_state"]
    assert (chart["symbol"], chart["highlight"]["title"]) == (earlier[1], "up")


async def test_next_steps_through_the_matches_with_their_bars_marked(app):
    await app.call("watch_symbol", symbols=list(UNIVERSE))
    found = symbols(await result(app, "screen_watchlist", condition="up"))
    await app.call("order_matches", symbols=found[::-1])
    for symbol in found[::-1][:3]:
        chart = (await app.call("step_watchlist"))["chart_state"]
        assert chart["symbol"] == chart["highlight"]["symbol"] == symbol
        assert len(chart["highlight"]["marks"][0]["times"]) == (CLOSES[symbol].diff() > 0).sum()
    assert (await app.call("step_watchlist", direction="first", among="list"))["text"].startswith(
        "S0, 1 of 30"
    )


async def test_lists_are_made_used_renamed_and_deleted_with_their_alerts(app):
    made = await app.call("watch_symbol", symbols=["s1", "NOPE", "S2", "S1"], list="Semis")
    assert made["text"] == "Made your list Semis, with S1 and S2. I do not know NOPE."
    assert (made["chart_state"]["watchlist"], made["chart_state"]["lists"]) == ([], ["watchlist", "Semis"])
    await app.call("create_alert", formula="oversold", list="semis")
    await app.call("change_list", list="SEMIS", action="use")
    await app.call("change_list", list="semis", action="rename", name="chips")
    assert (await result(app, "screen_watchlist", sort="close"))["list"] == "chips"
    deleted = await app.call("change_list", list="chips", action="delete")
    assert deleted["text"] == "Deleted your list chips, which had 2 symbols and 1 alert."
    chart = (await app.call("undo"))["chart_state"]
    assert (chart["list_in_use"], chart["watchlist"], len(chart["alerts"])) == ("chips", ["S1", "S2"], 1)
    assert "built-in" in await app.refusal("watch_symbol", symbol="S1", list="SP500")
    assert "watchlist, chips, sp500" in await app.refusal("screen_watchlist", sort="close", list="semis")


async def test_a_long_scan_shows_its_progress_and_can_be_stopped(app, monkeypatch):
    bars, frames = MarketView.bars, asyncio.Queue()

    async def stalling(self, symbol, interval):
        await asyncio.sleep(60 if symbol > "S2" else 0)
        return await bars(self, symbol, interval)

    monkeypatch.setattr(MarketView, "bars", stalling)
    session = await app.services.sessions.open("main")
    async with app.services.store.listening(session.stored.record, frames.put_nowait), asyncio.timeout(20):
        scan = asyncio.create_task(app.refusal("screen_watchlist", condition="up", list="all"))
        while json.loads(await frames.get() or "{}") != {"type": "progress", "done": 14, "total": 32}:
            pass
        await turns.stop(session)
        assert await scan == "Stopped after 14 of 32 symbols."


@pytest.mark.parametrize(("name", "count"), [("sectors", 11), ("crypto", 15)])
async def test_a_built_in_list_is_scanned_whole(chartspeak, name, count):
    screen = await result(chartspeak, "screen_watchlist", sort="roc(5)", list=name)
    assert (len(screen["matches"]), screen["failed"], screen["source"]) == (count, [], "demo")


async def test_a_new_scan_clears_the_marks_of_the_last(app):
    await app.call("screen_watchlist", condition="close > sma(200)", list="all")
    await app.call("step_watchlist")
    again = await app.call("screen_watchlist", condition="close > sma(200)", list="all")
    assert again["chart_state"]["highlight"]["title"] == "close > sma(200)"
    other = await app.call("screen_watchlist", sort="roc(21)", list="all")
    assert other["chart_state"]["highlight"] is None
