"""POST /api/agent/voice-query."""

import asyncio
import logging

import pytest

from tests.fake_model import Call, FakeModel, Gate

QUERY = "/api/agent/voice-query"
PRICES = "Date,Open,High,Low,Close\n2024-01-02,10,11,9,10\n2024-01-03,10,12,9,11\n"


def prices(chart):
    return [drawing["price"] for drawing in chart["drawings"]]


def settings_for(model):
    return dict(zip(("model", "model_url"), model.flags("chat")[1::2], strict=True))


async def test_the_contracts_example_gives_exactly_its_two_commands(chartspeak, caplog):
    body = {
        "query": "Show me Tesla and add RSI",
        "chart_context": {"symbol": "AAPL", "timeframe": "1D"},
        "x": 1,
    }
    with caplog.at_level(logging.INFO, "chartspeak"):
        reply = (await chartspeak.http.post(QUERY, json=body)).json()
    assert reply["chart_commands"] == ["LOAD:TSLA", "INDICATOR:RSI:ON"]
    assert reply["tools_used"] == ["load_chart", "add_chart_indicator"]
    expected = {"model": "grammar", "render": "no_viewer", "unverified": [], "error": None, "source": "demo"}
    assert reply.items() >= expected.items()
    assert (reply["chart_state"]["symbol"], reply["chart_state"]["timeframe"]) == ("TSLA", "1D")
    assert await chartspeak.chart(reply["session_id"]) == reply["chart_state"]
    assert f'[CHART_CONTROL] {reply["session_id"]} load_chart {{"symbol": "TSLA"}} ok' in caplog.messages


async def test_chart_context_is_taken_as_true_and_is_no_command_and_no_undo_step(chartspeak):
    await chartspeak.call("add_chart_indicator", indicator="SMA", period=50, color="red")
    context = {"symbol": "brk.b", "indicators": ["SMA:50", "RSI"]}
    assert (await chartspeak.say("remove RSI", chart_context=context))["chart_commands"] == [
        "INDICATOR:RSI:OFF"
    ]
    chart = (await chartspeak.say("undo"))["chart_state"]
    assert chart["symbol"] == "BRK-B"
    assert [(item["indicator"], item.get("color")) for item in chart["indicators"]] == [
        ("SMA", "red"),
        ("RSI", None),
    ]


async def test_a_bad_request_is_refused_by_name(chartspeak):
    cases = [
        ({}, "query is missing"),
        ({"query": "  "}, "at least 1 character"),
        ({"query": "x" * 2_001}, "at most 2000 characters"),
        ({"query": "x", "session_id": "a/b"}, "session_id"),
        ({"query": "x", "chart_context": {"timeframe": "7Q"}}, "timeframe"),
        ({"query": "x", "chart_context": {"indicators": ["SMA:0"]}}, "indicators"),
        ({"query": "x", "chart_context": {"symbol": "NOWHERE:X"}}, "not an exchange"),
    ]
    for body, reason in cases:
        response = await chartspeak.http.post(QUERY, json=body)
        assert (response.status_code, reason in response.json()["detail"]) == (422, True), response.text


async def test_a_body_past_its_limit_is_413_whether_or_not_it_declares_its_length(chartspeak):
    async def undeclared():
        for _ in range(300):
            yield b" " * 1_024

    for content in (b" " * 300_000, undeclared()):
        response = await chartspeak.http.post(
            QUERY, content=content, headers={"content-type": "application/json"}
        )
        assert (response.status_code, response.json()["detail"]) == (
            413,
            "A request's body can be at most 256 kB.",
        )
    declared = await chartspeak.http.put(
        "/api/bars/X", content=b"", headers={"content-length": str(60_000_000)}
    )
    assert (declared.status_code, "50 MB" in declared.text) == (413, True)


async def test_with_no_model_a_sentence_that_is_not_understood_offers_examples_and_a_key(chartspeak):
    reply = await chartspeak.say("why did it fall so hard")
    assert (reply["error"]["code"], reply["model"], reply["chart_commands"]) == ("not_understood", "none", [])
    assert "OPENAI_API_KEY" in reply["text"]
    assert reply["suggestions"][0] in reply["text"]


async def test_a_sentence_is_all_or_nothing(chartspeak):
    before = await chartspeak.chart()
    reply = await chartspeak.say("add RSI and fib from 200 to 300 and compare with $QWZZK")
    assert (reply["error"]["code"], reply["chart_commands"], reply["chart_state"]) == ("refused", [], before)
    assert [call["ok"] for call in reply["tool_calls"]] == [False]
    assert "QWZZK" in reply["text"]


async def test_a_repeated_request_id_changes_nothing_twice(chartspeak):
    replies = await asyncio.gather(*(chartspeak.say("support at 190", request_id="r1") for _ in range(5)))
    replies.append(await chartspeak.say("support at 190", request_id="r1"))
    assert [reply["chart_commands"] for reply in replies] == [["SUPPORT:190.00"]] * 6
    assert prices(await chartspeak.chart()) == [190]


@pytest.mark.parametrize("on_redis", [False, True])
async def test_fifty_sessions_at_once_never_see_each_others_chart(open_app, redis_url, on_redis):
    app = await open_app(redis_url=redis_url if on_redis else None)

    async def trade(number):
        await app.say(f"support at {number} and add the {number} EMA", f"s{number}")
        chart = (await app.say(f"resistance at {number + 100}", f"s{number}"))["chart_state"]
        return prices(chart), [item["period"] for item in chart["indicators"]]

    numbers = range(1, 51)
    assert await asyncio.gather(*map(trade, numbers)) == [([n, n + 100], [n]) for n in numbers]


async def test_what_was_drawn_or_armed_on_the_demo_never_shows_on_real_prices(chartspeak):
    await chartspeak.call("mark_price_level", price=10.5)
    await chartspeak.call("create_alert", price=10.5)
    await chartspeak.http.put("/api/bars/AAPL", content=PRICES)
    real = await chartspeak.say("support at 9")
    assert (real["source"], prices(real["chart_state"]), real["chart_state"]["alerts"]) == ("files", [9], [])
    assert (await chartspeak.call("list_alerts"))["result"]["alerts"] == []
    assert prices((await chartspeak.say("undo"))["chart_state"]) == []
    assert "cannot be compared" in await chartspeak.refusal("compare_symbol", symbol="MSFT")
    await chartspeak.http.delete("/api/imports/AAPL")
    assert prices(await chartspeak.chart()) == [10.5]


async def test_the_daily_cap_holds_across_servers_and_the_grammar_goes_on(open_app, redis_url):
    with FakeModel() as model:
        model.script([Call("get_current_chart_state")], "It is Apple.", "Never asked for.")
        one, other = [
            await open_app(redis_url=redis_url, model_calls_per_day=2, **settings_for(model))
            for _ in range(2)
        ]
        assert (await one.say("why did it fall"))["text"] == "It is Apple."
        capped = await other.say("why did it rise")
    assert (capped["error"]["code"], "cap of 2 model calls" in capped["text"]) == ("limit", True)
    assert (await other.say("add RSI"))["chart_commands"] == ["INDICATOR:RSI:ON"]


async def test_metrics_count_turns_failures_and_renders(chartspeak):
    async def sample(name):
        lines = (await chartspeak.http.get("/metrics")).text.splitlines()
        return sum(float(line.rpartition(" ")[2]) for line in lines if line.startswith(name))

    names = [
        'chartspeak_turns_total{outcome="ok",route="grammar"}',
        'chartspeak_turn_seconds_count{route="grammar"}',
        'chartspeak_renders_total{outcome="no_viewer"}',
        'chartspeak_tool_failures_total{tool="redo"}',
    ]
    before = [await sample(name) for name in names]
    await chartspeak.say("add RSI")
    await chartspeak.refusal("redo")
    assert [await sample(name) - 1 for name in names] == before


async def test_arguments_too_deep_to_store_do_not_spoil_the_session(open_app):
    with FakeModel() as model:
        model.script([Call("load_chart", f'{{"symbol": {"[" * 197}{"]" * 197}}}')], "Sorry.")
        app = await open_app(**settings_for(model))
        assert "nested at most" in (await app.say("why did it fall"))["tool_calls"][0]["error"]
    assert (await app.say("add RSI"))["error"] is None


async def test_a_model_does_not_draw_on_a_symbol_that_the_user_clicked_meanwhile(open_app):
    with FakeModel() as model:
        calls = [
            Call("load_chart", {"symbol": "AMD"}),
            gate := Gate(),
            Call("mark_price_level", {"price": 150}),
        ]
        model.script(calls, "Sorry.")
        app = await open_app(**settings_for(model))
        loaded = asyncio.Event()
        async with app.services.store.listening("session:main", lambda notice: notice or loaded.set()):
            turn = asyncio.create_task(app.say("why did it fall"))
            await loaded.wait()
        await app.call("load_chart", symbol="MSFT")
        gate.open()
        reply = await turn
    assert (reply["chart_commands"], reply["chart_state"]["drawings"]) == (["LOAD:AMD"], [])
    assert "switched from AMD to MSFT" in reply["tool_calls"][1]["error"]


async def test_like_sentences_in_a_reply_are_said_as_one(chartspeak):
    reply = await chartspeak.say("add the 20 and 50 EMA, support at 190 and 180.5")
    assert reply["text"] == "Added EMA 20 and EMA 50. Drew support at 190.00 and support at 180.50."
    assert (await chartspeak.say("add NVDA and AMD to my watchlist"))[
        "text"
    ] == "Added NVDA and AMD to your watchlist."
