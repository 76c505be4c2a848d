"""Sentences run in the order sent, and never land on a chart that they were not meant for."""

import asyncio

import pytest

from chartspeak.sessions import turns
from tests.fake_model import FakeModel, Gate
from tests.market.stage import until
from tests.web.test_turns import settings_for


class SlowLoads:
    """Holds up every look-up of a symbol until released."""

    def __init__(self, app, monkeypatch):
        self.app, self.release, self.sent = app, asyncio.Event(), []
        market = app.services.market.live
        resolve = market.resolve

        async def slowly(text):
            await self.release.wait()
            return await resolve(text)

        monkeypatch.setattr(market, "resolve", slowly)

    async def send(self, *sentences):
        stored = self.app.services.sessions.get("main").stored
        for sentence in sentences:
            self.sent.append(asyncio.create_task(self.app.say(sentence)))
            await until(lambda: stored.head.queue.issued == len(self.sent))

    async def replies(self):
        self.release.set()
        return await asyncio.gather(*self.sent)


@pytest.fixture
def slow(chartspeak, monkeypatch):
    return SlowLoads(chartspeak, monkeypatch)


async def test_sentences_behind_a_slow_load_all_run_on_the_new_symbol(slow):
    await slow.send("amzn", "rsi", "support at 120", "make it 125")
    replies = await slow.replies()
    commands = [["LOAD:AMZN"], ["INDICATOR:RSI:ON"], ["SUPPORT:120.00"], ["MOVE:d1"]]
    assert [reply["chart_commands"] for reply in replies] == commands
    chart = replies[-1]["chart_state"]
    assert (chart["symbol"], chart["drawings"][0]["price"]) == ("AMZN", 125)


@pytest.mark.parametrize("failing", ["show $QWZZK", "amzn and add EMA 0", "show me zzzqk", "zzzqk"])
async def test_sentences_behind_a_failed_load_are_offered_again_and_later_ones_run(slow, chartspeak, failing):
    await slow.send("msft", failing, "rsi", "support at 120")
    _, failed, *behind = await slow.replies()
    assert failed["error"]["code"] in ("refused", "not_understood")
    for reply in behind:
        assert (reply["error"]["code"], reply["chart_commands"]) == ("cancelled", [])
        assert (
            reply["text"]
            == f"Not run, because “{failing}” did not load a symbol. The chart is still on MSFT."
        )
        assert reply["choices"] == [{"label": "Send it again", "sentence": reply["query"]}]
    assert (await chartspeak.say("rsi"))["chart_commands"] == ["INDICATOR:RSI:ON"]


async def test_another_failure_holds_up_nothing(slow):
    await slow.send("msft", "remove MACD", "why did it fall so hard", "rsi")
    assert (await slow.replies())[-1]["chart_commands"] == ["INDICATOR:RSI:ON"]


async def test_stop_ends_a_slow_load_and_the_sentences_meant_for_it(slow, chartspeak):
    await slow.send("amzn", "rsi")
    await turns.stop(chartspeak.services.sessions.get("main"))
    assert [reply["text"] for reply in await asyncio.gather(*slow.sent)] == ["Stopped.", "Stopped."]
    assert (await chartspeak.chart())["indicators"] == []


async def test_a_model_is_stopped_by_a_new_sentence_and_not_by_one_that_was_waiting(open_app, monkeypatch):
    with FakeModel() as model:
        model.script("Nobody knows.", [gate := Gate(), "Never said."])
        app = await open_app(**settings_for(model))
        slow = SlowLoads(app, monkeypatch)
        await slow.send("msft", "why did it fall", "rsi")
        assert [reply["error"] for reply in await slow.replies()] == [None] * 3
        thinking = asyncio.create_task(app.say("why did it rise"))
        await until(lambda: len(model.requests) == 2)
        assert (await app.say("macd"))["error"] is None
        assert (await thinking)["text"] == "Stopped."
        gate.open()


async def test_reading_stores_nothing_and_sessions_can_be_listed_and_deleted(chartspeak):
    http, store = chartspeak.http, chartspeak.services.store
    first = (await http.get("/api/sessions/x")).json()
    await http.get("/api/sessions/x/conversation")
    await chartspeak.call("list_alerts", "x")
    assert (await store.records(), (await http.get("/api/sessions")).json()) == ({}, [])
    assert (await chartspeak.call("create_alert", "x", price=9_000))["epoch"] == first["epoch"]
    listed = {"id": "x", "symbol": "AAPL", "turns": 0, "alerts": 1, "temporary": False}
    assert (await http.get("/api/sessions")).json() == [listed]
    assert [(await http.delete("/api/sessions/x")).status_code for _ in range(2)] == [204, 404]
    again = (await http.get("/api/sessions/x")).json()
    assert (await store.records(), again["chart_state"]) == ({}, first["chart_state"])
    assert again["epoch"] != first["epoch"]
