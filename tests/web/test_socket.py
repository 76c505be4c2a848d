"""The websocket, against real servers."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from websockets.sync.client import connect

from tests.harness import Redis, Server, eventually


def next_frame(socket, kind):
    while (frame := json.loads(socket.recv(30)))["type"] != kind:
        pass
    return frame


def send(socket, kind, **fields):
    socket.send(json.dumps({"type": kind, **fields}))


@pytest.fixture
def tab(demo_server, session):
    with connect(demo_server.socket_url(session)) as socket:
        first = next_frame(socket, "state")
        assert (first["seq"], first["commands"], first["chart_state"]["symbol"]) == (0, [], "AAPL")
        yield socket


@pytest.mark.parametrize(("error", "render"), [(None, "rendered"), ("no canvas", "failed")])
def test_the_reply_follows_the_state_and_carries_the_tabs_report(tab, error, render):
    send(tab, "query", query="Show me Tesla and add RSI", request_id="r1")
    state = next_frame(tab, "state")
    assert state["commands"] == ["LOAD:TSLA", "INDICATOR:RSI:ON"]
    send(tab, "rendered", seq=state["seq"], error=error)
    reply = next_frame(tab, "reply")
    assert (reply["render"], reply["request_id"], "no canvas" in reply["text"]) == (render, "r1", bool(error))
    send(tab, "query", query="what is on the chart", request_id="r2")
    assert next_frame(tab, "reply")["request_id"] == "r2"


def test_a_report_of_an_earlier_or_unsent_state_confirms_nothing(tab):
    send(tab, "query", query="add RSI")
    seq = next_frame(tab, "state")["seq"]
    send(tab, "rendered", seq=seq - 1)
    send(tab, "rendered", seq=seq + 1)
    assert next_frame(tab, "reply")["render"] == "unconfirmed"


def test_a_tab_gets_every_command_once_however_the_frames_fall(tab, demo_server, session):
    for price in range(1, 31):
        demo_server.call("mark_price_level", session, price=price)
    commands = []
    while len(commands) < 30:
        commands += next_frame(tab, "state")["commands"]
    assert commands == [f"LEVEL:{price}.00" for price in range(1, 31)]


def test_a_frame_past_a_limit_is_refused_by_name(tab):
    send(tab, "query", query="x" * 2_001, request_id="long")
    refused = next_frame(tab, "error")
    assert (refused["status"], refused["request_id"], "2000" in refused["message"]) == (422, "long", True)
    send(tab, "query", query="x" * 300_000)
    assert next_frame(tab, "error")["status"] == 413


SCALARS = (
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text(max_size=20)
    | st.sampled_from(["AAPL", "1m"])
)
KEYS = st.sampled_from(
    ["query", "request_id", "seq", "error", "view", "series", "symbol", "interval", "before", "span"]
)
VALUES = st.recursive(
    SCALARS, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4)
)
TYPES = st.sampled_from(["query", "rendered", "stop", "follow", "state", 7])
TYPED = st.builds(lambda kind, rest: {**rest, "type": kind}, TYPES, st.dictionaries(KEYS, VALUES, max_size=4))
FOLLOWED = st.builds(
    lambda rest: {"type": "follow", "series": {"symbol": "SPY", **rest}}, st.dictionaries(KEYS, SCALARS)
)
FRAMES = (TYPED | FOLLOWED | VALUES).map(json.dumps) | st.text() | st.binary()


def test_no_frame_drops_the_socket_or_the_server(tab, demo_server):
    logged = len(demo_server.log())

    @settings(max_examples=300)
    @given(FRAMES)
    def throw(frame):
        tab.send(frame)

    throw()
    send(tab, "query", query="x" * 2_001, request_id="last")
    while next_frame(tab, "error")["request_id"] != "last":
        pass
    assert "Traceback" not in demo_server.log()[logged:]


def test_two_servers_on_one_redis_act_as_one_and_outlast_its_absence(tmp_path):
    with (
        Redis(tmp_path, durable=True) as redis,
        Server(tmp_path / "a", REDIS_URL=redis.url) as one,
        Server(tmp_path / "b", "--workers", 2, REDIS_URL=redis.url) as other,
        connect(one.socket_url()) as tab,
        ThreadPoolExecutor() as threads,
    ):
        next_frame(tab, "state")
        turn = threads.submit(other.say, "support at 190")
        send(tab, "rendered", seq=next_frame(tab, "state")["seq"])
        assert turn.result()["render"] == next_frame(tab, "reply")["render"] == "rendered"

        other.http.put(
            "/api/bars/MINE", content="Date,Close\n2024-01-02,5\n2024-01-03,6\n"
        ).raise_for_status()
        assert one.call("get_stock_price", symbol="MINE")["result"]["price"] == 6

        redis.kill()
        assert next_frame(tab, "health")["store"] == "away"
        refused = other.http.post("/api/agent/voice-query", json={"query": "add RSI"})
        assert (refused.status_code, one.answers()) == (503, False)

        redis.start()
        assert next_frame(tab, "health")["store"] == "ok"
        eventually(other.answers)
        other.call("mark_price_level", price=200)
        assert [drawing["price"] for drawing in next_frame(tab, "state")["chart_state"]["drawings"]] == [
            190,
            200,
        ]
        assert 'chartspeak_turns_total{outcome="ok",route="grammar"} 1.0' in other.http.get("/metrics").text


def test_a_sentence_that_crosses_the_news_of_a_failed_load_counts_as_waiting_behind_it(tab):
    codes = []
    for number, (query, after) in enumerate(
        [("show $QWZZK", None), ("rsi", "0"), ("macd", "1"), ("help", None)]
    ):
        send(tab, "query", query=query, request_id=str(number), after=after)
        codes.append((next_frame(tab, "reply")["error"] or {}).get("code"))
    assert codes == ["refused", "cancelled", "cancelled", None]
