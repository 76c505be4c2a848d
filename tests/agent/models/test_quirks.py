"""What servers that only roughly follow a format really send."""

import json
import re

import pytest

from chartspeak.agent.models.dialogue import MAX_OUTPUT_TOKENS
from tests.fake_model import Call, Die, Event, Plain, chat_chunk

TESLA, RSI = '{"symbol": "TSLA"}', '{"indicator": "RSI"}'
LOAD, ADD = "load_chart", "add_chart_indicator"
BOTH = ["LOAD:TSLA", "INDICATOR:RSI:ON"]


def part(name=None, arguments=None, **marks):
    return Event(chat_chunk({"tool_calls": [{**marks, "function": {"name": name, "arguments": arguments}}]}))


CHAT_STREAMS = {
    "no index": [part(LOAD, TESLA, id="a"), part(ADD, RSI[:5], id="b"), part(None, RSI[5:])],
    "no ids": [part(LOAD, TESLA, index=0), part(ADD, "", index=1), part(None, RSI, index=1)],
    "neither": [part(LOAD, TESLA[:5]), part(None, TESLA[5:]), part(ADD, RSI)],
    "every index 0": [part(LOAD, TESLA, index=0, id="a"), part(ADD, RSI, index=0, id="b")],
    "every index 0, no ids": [part(LOAD, TESLA, index=0, id=""), part(ADD, RSI, index=0, id="")],
    "one id for all": [part(LOAD, TESLA, index=0, id="a"), part(ADD, RSI, index=1, id="a")],
    "objects": [part(LOAD, json.loads(TESLA), index=0, id="a"), part(ADD, json.loads(RSI), index=1, id="b")],
    "interleaved": [
        part(LOAD, "", index=0, id="a"),
        part(ADD, RSI, index=1, id="b"),
        part(None, TESLA, index=0),
    ],
    "marks repeated": [
        *(part(LOAD, piece, index=0, id="a") for piece in (TESLA[:5], TESLA[5:], "")),
        Event({"choices": []}),
        part(ADD, RSI, index=1, id="b"),
    ],
}


@pytest.mark.parametrize("wire", ["chat"])
async def test_chat_calls_are_told_apart_however_a_server_marks_them(app, model):
    for at, (quirk, stream) in enumerate(CHAT_STREAMS.items()):
        model.script(stream, "Done.")
        reply = await app.say("go", session=f"s{at}")
        assert (reply["chart_commands"], len(reply["tool_calls"])) == (BOTH, 2), quirk
        *_, asked, first, second = model.requests[1].messages
        ids = [call["id"] for call in asked["tool_calls"]]
        assert ids == [first["tool_call_id"], second["tool_call_id"]], quirk
        assert len(set(ids)) == 2, quirk
        assert all(re.fullmatch("a|b|[a-z0-9]{9}", each) for each in ids), quirk


@pytest.mark.parametrize("wire", ["chat"])
async def test_chat_reasoning_stays_out_of_the_reply(app, model):
    parts = [
        {"type": "thinking", "thinking": [{"type": "text", "text": "Hm."}]},
        {"type": "text", "text": "Up."},
    ]
    model.script(
        [Event(chat_chunk({"reasoning_content": "Load it."})), Call(LOAD, TESLA)],
        Event(chat_chunk({"content": parts})),
    )
    assert (await app.say("go"))["text"] == "Up."
    assert model.requests[1].messages[1]["reasoning_content"] == "Load it."
    assert set(model.requests[1].body) == {"model", "messages", "tools", "stream", "max_tokens"}


def unstreamed(wire, text="", calls=(), cut_off=False):
    """A whole answer, with no ids on its calls."""
    if wire == "chat":
        tool_calls = [{"function": {"name": name, "arguments": arguments}} for name, arguments in calls]
        message = {"role": "assistant", "content": text or None, "tool_calls": tool_calls or None}
        return Plain(
            200, {"choices": [{"message": message, "finish_reason": "length" if cut_off else "stop"}]}
        )
    if wire == "responses":
        output = [
            {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": text}]}
        ]
        output += [
            {"type": "function_call", "name": name, "arguments": arguments} for name, arguments in calls
        ]
        usage = {"output_tokens": MAX_OUTPUT_TOKENS if cut_off else 9}
        return Plain(200, {"status": "completed", "output": output, "usage": usage})
    content = [{"type": "text", "text": text}]
    content += [
        {"type": "tool_use", "name": name, "input": json.loads(given or "{}")} for name, given in calls
    ]
    return Plain(200, {"content": content, "stop_reason": "max_tokens" if cut_off else "end_turn"})


async def test_a_server_that_ignores_stream_still_works(app, model, wire):
    calls = [(LOAD, TESLA), (ADD, RSI), ("undo", "")]
    model.script(unstreamed(wire, calls=calls, cut_off=True), unstreamed(wire, "Both are up."))
    reply = await app.say("go")
    assert (reply["text"], reply["chart_commands"]) == ("Both are up.", BOTH)
    assert len(model.requests[1].results) == 3


@pytest.mark.parametrize("wire", ["anthropic"])
async def test_an_empty_object_at_anthropics_token_limit_is_not_a_call(app, model):
    events = [
        {
            "type": "content_block_start",
            "index": 0,
            "content_block": {"type": "tool_use", "name": "find_levels"},
        },
        {
            "type": "content_block_delta",
            "index": 0,
            "delta": {"type": "input_json_delta", "partial_json": "{}"},
        },
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": "max_tokens"}},
    ]
    model.script([*map(Event, events), Die(cleanly=True)], "Sorry.")
    reply = await app.say("go")
    assert (reply["chart_commands"], [call["ok"] for call in reply["tool_calls"]]) == ([], [False])


async def test_broken_json_is_not_sent_back_for_the_server_to_choke_on(app, model):
    model.script([Call(LOAD, '{"symbol": "BROKEN')], "Sorry.")
    await app.say("go")
    assert "BROKEN" not in json.dumps(model.requests[1].messages)


async def test_half_a_surrogate_pair_breaks_no_turn(app, model):
    model.script("Up \ud83d", ["Up \ud83d", Call("load\ud83d", {"symbol": "\ud83d"})], "Sorry.")
    assert (await app.say("go"))["text"] == "Up ?"
    assert (await app.say("go"))["text"] == "Up ?\n\nSorry. Nothing was changed."
