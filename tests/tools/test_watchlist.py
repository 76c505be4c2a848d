import asyncio

import pytest

from chartspeak.alerts.ledger import Firing, Ledger
from chartspeak.tools import many_symbols
from tests.analysis.shapes import path
from tests.tools.desk import put, result

CALM = [99.9, 100.1] * 110
SYMBOLS = {
    "CALM": path(*CALM, 100, leg=1, spread=1),
    "SINK": path(*CALM, 99, 98, 97, 96, leg=1, spread=1),
    "LEAP": path(*CALM, 110, leg=1, spread=1),
}


@pytest.fixture
async def watching(chartspeak):
    for symbol, bars in SYMBOLS.items():
        await put(chartspeak, symbol, bars)
        await chartspeak.call("watch_symbol", symbol=symbol)
    return chartspeak


async def ranking(app):
    return [row["symbol"] for row in (await result(app, "get_morning_brief"))["rows"]]


async def steps(app, *directions):
    return [(await app.call("step_watchlist", direction=way))["chart_state"]["symbol"] for way in directions]


async def test_symbols_are_added_by_name_once_and_removed(chartspeak):
    assert "empty" in await chartspeak.refusal("get_morning_brief")
    assert (await chartspeak.call("watch_symbol", symbol="Tesla"))["chart_commands"] == ["WATCH:TSLA:ON"]
    assert "already" in (await chartspeak.call("watch_symbol", symbol="TSLA"))["text"]
    assert "ZZZZQ" in await chartspeak.refusal("watch_symbol", symbol="ZZZZQ")
    await chartspeak.call("watch_symbol")
    assert (await chartspeak.call("watch_symbol", symbol="tsla", on=False))["chart_state"]["watchlist"] == [
        "AAPL"
    ]


async def test_stepping_goes_round_the_list(watching):
    assert await steps(watching, "next", "previous", "next", "next") == ["CALM", "LEAP", "CALM", "SINK"]


async def test_the_brief_ranks_by_attention_and_stepping_follows_it(watching):
    brief = await result(watching, "get_morning_brief")
    assert brief["text"].startswith("LEAP, up 9.9%: moved 5.0 times its usual range, gapped up 9.9%. SINK")
    assert brief["text"].endswith('The other one is quiet. Say "next" to start with LEAP.')
    assert await steps(watching, "first", "next", "next") == ["LEAP", "SINK", "CALM"]


async def test_the_brief_counts_nearness_to_a_line_on_a_chart_not_shown(watching):
    await watching.call("load_chart", symbol="CALM")
    await watching.call("mark_support_resistance", price=99.5, type="support")
    await watching.call("load_chart", symbol="AAPL")
    rows = (await result(watching, "get_morning_brief"))["rows"]
    assert {row["symbol"]: row["reasons"] for row in rows}["CALM"] == ["near your support at 99.50"]


async def test_a_fired_alert_comes_first_until_it_is_read(watching):
    await watching.call("create_alert", symbol="CALM", price=120)
    firing = Firing(time=0, price=120, text="CALM rose to 120.")
    (alert,) = (await watching.services.sessions.open("main")).chart.alerts
    await Ledger(watching.services.store).fire("main", alert, "CALM", firing, to_webhook=False)
    assert await ranking(watching) == ["CALM", "LEAP", "SINK"]
    await watching.call("mark_alerts_read")
    assert await ranking(watching) == ["LEAP", "SINK", "CALM"]


async def test_a_symbol_that_fails_is_named_and_the_rest_answer(watching):
    await watching.http.delete("/api/imports/SINK")
    for tool, arguments in (
        ("screen_watchlist", {"condition": "up"}),
        ("get_morning_brief", {}),
        ("get_watchlist", {}),
    ):
        text = (await watching.call(tool, **arguments))["text"]
        assert "no answer for SINK" in text
        assert "LEAP" in text
    assert await steps(watching, "previous", "next") == ["SINK", "LEAP"]
    assert (await watching.call("watch_symbol", symbol="SINK", on=False))["chart_commands"] == [
        "WATCH:SINK:OFF"
    ]


async def test_fetches_are_bounded_and_one_that_stalls_holds_up_no_other(watching, monkeypatch):
    market, running, counts = watching.services.market.live, set(), []
    quote = market.quote

    async def slow_quote(symbol):
        running.add(symbol)
        counts.append(len(running))
        await asyncio.sleep(60 if symbol == "CALM" else 0)
        running.remove(symbol)
        return await quote(symbol)

    monkeypatch.setattr(market, "quote", slow_quote)
    monkeypatch.setattr(many_symbols, "AT_ONCE", 2)
    monkeypatch.setattr(many_symbols, "DEADLINE_S", 0.5)
    rows = (await result(watching, "get_watchlist"))["rows"]
    assert [row["quote"] is not None for row in rows] == [False, True, True]
    assert max(counts) == 2


async def test_screens_name_the_matches_and_those_too_young_to_tell(watching):
    await put(watching, "YOUNG", path(100, 101, leg=5))
    await watching.call("watch_symbol", symbol="YOUNG")
    for arguments, matches, failed in [
        ({"condition": "oversold"}, ["SINK"], ["YOUNG"]),
        ({"condition": "overbought"}, ["LEAP"], ["YOUNG"]),
        ({"condition": "below_average"}, ["SINK", "CALM"], ["YOUNG"]),
        ({"condition": "above_average", "period": 4}, ["LEAP", "YOUNG"], []),
        ({"condition": "down"}, ["SINK", "CALM"], []),
    ]:
        screen = await result(watching, "screen_watchlist", **arguments)
        assert [match["symbol"] for match in screen["matches"]] == matches
        assert [failure["symbol"] for failure in screen["failed"]] == failed
