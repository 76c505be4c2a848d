"""One suite for the three formats, through the real SDKs and the whole application."""

import asyncio
import json

import pytest

from chartspeak.agent.models.loop import RESULT_CHARACTERS
from tests.analysis.shapes import stamp
from tests.fake_model import Call, Die, End, Event, Gate, Think, chat_chunk

TESLA = Call("load_chart", {"symbol": "TSLA"})
RSI = Call("add_chart_indicator", {"indicator": "RSI"})


def support(price):
    return Call("mark_support_resistance", {"price": price, "type": "support"})


async def test_a_model_gives_the_same_commands_as_the_grammar(app, model, wire):
    model.script([TESLA, RSI], "Here is Tesla with RSI.")
    reply = await app.say("Show me Tesla and add RSI", chart_context={"symbol": "AAPL", "timeframe": "1D"})
    assert reply["chart_commands"] == ["LOAD:TSLA", "INDICATOR:RSI:ON"]
    assert (reply["text"], reply["model"], reply["error"]) == (
        "Here is Tesla with RSI.",
        model.name(wire),
        None,
    )


async def test_one_tool_can_run_twice_and_every_call_gets_its_result_in_order(app, model):
    model.script([TESLA, support(190), Call("get_current_chart_state"), support(180)], "Marked 190 and 180.")
    reply = await app.say("Tesla, support at 190 and 180")
    assert reply["chart_commands"] == ["LOAD:TSLA", "SUPPORT:190.00", "SUPPORT:180.00"]
    assert [json.loads(each) for each in model.requests[1].results] == [
        c["result"] for c in reply["tool_calls"]
    ]
    assert len(reply["tool_calls"]) == 4
    await app.call("undo")
    assert (await app.chart())["symbol"] == "AAPL"


async def test_no_malformed_call_reaches_a_tab_and_the_model_is_told_why(tab, model):
    malformed = [
        (Call("load_chart", '{"symbol": "NV'), "not valid JSON"),
        (Call("place_order", {"symbol": "NVDA"}), "no tool called 'place_order'"),
        (Call("load_chart", {"symbol": ["NVDA"]}), "symbol"),
        (Call("load_chart", "[1]"), "JSON object"),
        (Call("load_chart"), "symbol"),
        (Call("load_chart", {"symbol": "ZZZZQ"}), "ZZZZQ"),
        (Call("load_chart", {"symbol": "NVDA", "session_id": "other"}), "session_id"),
        (Call("add_chart_indicator", {"indicator": "EMA", "period": 1e9}), "period"),
        (Call("mark_price_level", '{"price": NaN}'), "price"),
        (Call("mark_price_level", '{"price": 1e999}'), "price"),
        (Call("mark_price_level", '{"price": 5, "label": "\\ud83d"}'), "Error"),
        (support("high"), "price"),
    ]
    model.script([*(call for call, _ in malformed), RSI], "LOAD:NVDA")
    reply = await tab.say("go")
    assert [command for frame in tab.all("state", "commands") for command in frame] == ["INDICATOR:RSI:ON"]
    assert reply["chart_state"]["symbol"] == "AAPL"
    assert [call["ok"] for call in reply["tool_calls"]] == [False] * len(malformed) + [True]
    for (_, reason), result in zip(malformed, model.requests[1].results[:-1], strict=True):
        assert result.startswith("Error: ")
        assert reason in result


async def test_the_first_call_is_on_the_chart_while_the_model_still_writes(tab, model):
    model.script(["Loading it.", TESLA, gate := Gate(), RSI], "Both are up.")
    await tab.send(type="query", query="go")
    assert (await tab.until("state"))["commands"] == ["LOAD:TSLA"]
    assert "".join(tab.all("delta", "text")) == "Loading it."
    assert tab.all("tool", "name") == ["load_chart"]
    gate.open()
    reply = await tab.until("reply")
    assert reply["text"] == "".join(tab.all("delta", "text")) == "Loading it.\n\nBoth are up."
    assert reply["render"] == "rendered"


async def test_the_tabs_report_goes_to_the_model_once_a_round(tab, model):
    tab.render_error = "no canvas"
    model.script([TESLA, RSI], [Call("get_stock_price")], "It could not be drawn.")
    assert (await tab.say("go"))["render"] == "failed"
    assert ['failed to draw it: "no canvas"' in each for each in model.requests[2].results] == [
        False,
        True,
        False,
    ]


async def test_stop_closes_the_stream_and_keeps_what_was_committed(tab, model):
    model.script([TESLA, gate := Gate(), RSI])
    await tab.send(type="query", query="go")
    await tab.until("state")
    await tab.send(type="stop")
    reply = await tab.until("reply")
    assert (reply["error"]["code"], reply["chart_commands"]) == ("cancelled", ["LOAD:TSLA"])
    assert await asyncio.to_thread(gate.hung_up.wait, 10)


async def test_a_call_cut_off_by_the_token_limit_does_not_run(app, model):
    # With no arguments at all, `undo` and `find_levels` would be valid calls.
    cut = [Call("undo", ""), Call("find_levels", "{"), Call("load_chart", '{"symbol": "NV')]
    model.script([TESLA, cut[0], End("cut_off")], *([call, End("cut_off")] for call in cut[1:]), "Sorry.")
    reply = await app.say("go")
    assert reply["chart_commands"] == ["LOAD:TSLA"]
    assert ["token limit" in each for each in model.requests[3].results] == [False, True, True, True]


async def test_a_call_with_empty_arguments_runs_in_its_turn(app, model):
    model.script([TESLA], [Call("undo", ""), RSI, Call("get_stock_price", "")], "Done.")
    reply = await app.say("go")
    assert [call["ok"] for call in reply["tool_calls"]] == [True] * 4
    assert reply["chart_commands"] == ["LOAD:TSLA", "UNDO", "INDICATOR:RSI:ON"]


async def test_a_reply_cut_off_by_the_token_limit_says_so(app, model):
    model.script(["The trend is", End("cut_off")], [Think("all of it"), End("cut_off")])
    assert (await app.say("go"))["text"] == "The trend is\n\n(The model ran out of tokens here.)"
    assert (await app.say("go"))["error"]["code"] == "limit"


async def test_a_model_that_never_stops_is_stopped_and_told_which_limit(app, model):
    model.respond = lambda _: Call("get_current_chart_state")
    error = (await app.say("go"))["error"]
    assert (error["code"], "10 rounds" in error["message"], len(model.requests)) == ("limit", True, 10)

    model.respond = lambda _: [Call("get_stock_price", {"symbol": "F"})] * 30
    reply = await app.say("go")
    assert ("25 tool calls" in reply["error"]["message"], len(reply["tool_calls"])) == (True, 25)


@pytest.mark.parametrize("wire", ["chat"])
async def test_a_stream_that_never_ends_is_closed(app, model):
    model.script([*[Event(chat_chunk({"content": "and so on " * 1_000}))] * 6, gate := Gate()])
    assert "50,000 characters" in (await app.say("go"))["error"]["message"]
    assert await asyncio.to_thread(gate.hung_up.wait, 10)


async def test_a_stream_that_dies_keeps_what_was_committed_and_repeats_nothing(app, model):
    for price, death in [(100, Die()), (101, Die(cleanly=True)), (102, End("error", "Overloaded"))]:
        model.script([support(price), Call("undo", ""), death])
        reply = await app.say("go")
        assert (reply["error"]["code"], len(model.requests)) == ("model_unavailable", 1)
        assert reply["chart_commands"] == [f"SUPPORT:{price}.00"]
    assert "Overloaded" in reply["text"]


async def test_signed_thinking_goes_back_and_earlier_messages_never_change(app, model):
    model.script([Think("first-signature"), TESLA], [Think("second-signature"), "Next.", RSI], "Done.")
    await app.say("go")
    first, second, third = (request.messages for request in model.requests)
    assert (second[: len(first)], third[: len(second)]) == (first, second)
    assert json.dumps(third).index("first-signature") < json.dumps(third).index("second-signature")


async def test_a_silent_model_leaves_the_reply_to_the_tools(app, model):
    model.script([TESLA], [], [])
    reply = await app.say("go")
    assert reply["text"].startswith(reply["tool_calls"][0]["result"]["text"])
    assert "empty answer" in (await app.say("go"))["error"]["message"]


async def test_a_model_cannot_pass_off_a_failed_call_as_done(app, model):
    model.script([Call("load_chart", {"symbol": "ZZZZQ"})], "It is on the chart.")
    assert (await app.say("go"))["text"] == "It is on the chart. Nothing was changed."


async def test_a_level_that_no_tool_gave_is_unverified_even_once_drawn(app, model):
    price = (await app.call("get_stock_price", symbol="SPY"))["result"][
        "previous_close"
    ]  # Which holds still.
    text = f"SPY closed at ${price:,.1f}. Support is at $1,187.50, and yours at 1,120."
    model.script([Call("get_stock_price", {"symbol": "SPY"}), support(1187.5), support(1120)], text)
    reply = await app.say("where's SPY? and mark 1120")
    assert reply["unverified"] == ["$1,187.50"]
    assert reply["text"] == f"{text} These prices are simulated."
    assert reply["chart_state"]["symbol"] == "AAPL"


PACK = '''
import time
from chartspeak import tool

@tool
def raising_tool() -> str:
    """Raises an error."""
    raise OSError("the disk is full")

@tool(timeout_s=0.05)
def hanging_tool() -> str:
    """Takes too long."""
    time.sleep(1)
    return "late"

@tool
def wordy_tool() -> str:
    """Says too much."""
    return "word " * 5_000
'''


@pytest.mark.parametrize("wire", ["anthropic"])
async def test_a_tool_that_raises_hangs_or_rambles_still_gives_a_result(open_app, chosen, model, tmp_path):
    (pack := tmp_path / "unruly.py").write_text(PACK)
    app = await open_app(**chosen, grammar=False, tools=[str(pack)])
    model.script([Call("raising_tool"), Call("hanging_tool"), Call("wordy_tool")], "Two of them failed.")
    assert (await app.say("go"))["error"] is None
    raised, hung, rambled = model.requests[1].messages[-1]["content"]
    assert (raised["is_error"], hung["is_error"], rambled["is_error"]) == (True, True, False)
    assert ("disk is full" in raised["content"], "timed out" in hung["content"]) == (True, True)
    assert len(rambled["content"]) == RESULT_CHARACTERS
    assert rambled["content"].endswith("[cut at 8,000 characters]")


async def test_a_model_mends_a_bad_formula_from_its_error_and_gets_a_summary_of_the_scan(app, model):
    scans = [
        Call("screen_watchlist", {"condition": text, "list": "sectors"})
        for text in ("close > smaa(1)", "close >= sma(1)")
    ]
    model.script(*scans, Call("find_bars", {"formula": "up"}), "All 11 match.")
    reply = await app.say("which sectors hold up?")
    assert "Did you mean sma? (At character 9: smaa.)" in model.requests[1].results[-1]
    assert len(json.loads(model.requests[2].results[-1])["matches"]) == 11
    assert (
        len(json.loads(model.requests[3].results[-1])["times"])
        < 100
        < len(reply["tool_calls"][2]["result"]["times"])
    )
    assert (reply["error"], reply["unverified"]) == (None, [])
    sent = model.requests[0].body
    assert "barssince(c)" in json.dumps(sent)
    assert len(json.dumps(sent["tools"])) < 30_000


async def test_only_a_sentence_moves_the_view_and_going_back_restores_it(app, model):
    model.script(
        [
            Call("get_performance", {"symbol": "TSLA", "start": f"{year}-01-01", "end": f"{year}-12-31"})
            for year in (2020, 2021)
        ],
        "So.",
    )
    await app.call("compare_symbol", symbol="MSFT")
    await app.call("add_chart_indicator", indicator="RSI")
    before = await app.chart()
    assert (await app.call("get_performance", symbol="TSLA", start="2020-01-01"))["chart_state"] == before
    chart = (await app.say("how did it do?"))["chart_state"]
    assert chart["symbol"] == chart["highlight"]["symbol"] == "TSLA"
    assert stamp("2020-11-01") < chart["span"]["start"] < stamp("2021-01-01")
    assert (await app.call("go_back"))["chart_state"] == before
    assert (await app.call("undo"))["text"] == "Undone: removed RSI 14."


async def test_the_points_of_a_cards_curve_are_not_sent_to_a_model_and_vouch_for_nothing(app, model):
    asked = {"symbol": "TSLA", "start": "2020-01-01", "end": "2020-12-31"}
    (curve,) = (await app.call("get_performance", **asked))["result"]["curves"]
    guess = f"{curve['growth'][80]:.4f}"
    model.script([Call("get_performance", asked)], f"The ratio was {guess}.")
    assert (await app.say("how did it do?"))["unverified"] == [guess]
    (given,) = model.requests[-1].results
    assert "drawdown" in given
    assert "growth" not in given
