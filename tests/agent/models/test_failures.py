"""A provider that fails gives a plain message, and a key goes nowhere but to its own provider."""

import logging
import subprocess
import sys

import pytest

from chartspeak.agent.models import ModelAgent, choose_model, endpoint
from chartspeak.agent.turn import TurnFailed
from chartspeak.tools.registry import load_tools
from tests.fake_model import Call, End, Event, Gate, Plain
from tests.harness import free_port

KEY = "sk-proj-4f9XbQ27LmZp81KwTT"


@pytest.fixture(autouse=True)
def keys_and_no_waiting(monkeypatch):
    monkeypatch.setattr(endpoint, "RETRY_AFTER_S", 0)
    for variable in ("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "COMPATIBLE_API_KEY"):
        monkeypatch.setenv(variable, KEY)


def error(status, message, **headers):
    return Plain(status, {"error": {"message": message}}, headers)


async def test_each_failure_says_how_to_mend_it_and_never_shows_the_key(app, model, caplog):
    caplog.set_level(logging.INFO)
    elsewhere = {"location": f"{model.url()}/moved/responses"}
    failures = [
        ([error(401, f"Incorrect key {KEY}")], "rejected the key (401). Set "),
        ([error(403, f"Key '{KEY[:12]}...' has no credit")], 'It said: "Key [key] has no credit"'),
        ([error(404, "No such model")], 'It said: "No such model". Check --model'),
        ([error(429, "Slow down", **{"retry-after": "30"})], "rate limited (429)"),
        ([error(429, "Slow down")] * 2, "Wait a moment"),
        ([error(500, f"Bearer {KEY} broke us")] * 2, "server error (500)"),
        ([Plain(502, "<html>Bad gateway</html>")] * 2, "server error (502). Try again"),
        ([Plain(307, "", elsewhere)], "(307). Check --model and --model-url"),
        ([Plain(200, "<html>Welcome</html>")], "check --model and --model-url"),
        ([Plain(200, {"status": "ok"})], "--model"),
        ([Plain(200, {"error": f"key={KEY}"})], "reported an error"),
        ([["Well", End("error", f"Overloaded for {KEY}")]], "Overloaded for [key]"),
        ([[Call("undo", ""), End("refused")]], "refused to answer"),
        ([[Event({"type": "content_block_delta", "choices": 1})]], "--model"),
    ]
    for rounds, remedy in failures:
        model.script(*rounds, "An unwanted retry.")
        reply = await app.say("go")
        assert (reply["error"]["code"], reply["tool_calls"]) == ("model_unavailable", [])
        assert remedy in reply["text"]
        assert len(model.requests) == len(rounds)
        assert KEY[:12] not in f"{reply}{caplog.text}"


async def test_a_passing_error_is_retried_without_running_a_tool_twice(app, model):
    model.script([Call("mark_price_level", {"price": 190})], error(503, "Busy"), "Marked.")
    reply = await app.say("go")
    assert (reply["text"], reply["chart_commands"]) == ("Marked.", ["LEVEL:190.00"])


async def test_a_model_that_falls_silent_times_out(open_app, chosen, model, monkeypatch):
    monkeypatch.setattr(endpoint, "SILENCE_TIMEOUT_S", 0.1)
    model.script(["Well", Gate()])
    assert "timed out" in (await (await open_app(**chosen, grammar=False)).say("go"))["text"]


async def test_the_grammar_works_while_the_model_is_unreachable(open_app):
    port = free_port()
    app = await open_app(model="compatible", model_url=f"http://me:hunter2@127.0.0.1:{port}/v1")
    assert (
        f"could not be reached at 127.0.0.1:{port}."
        in (await app.say("is it stretched, would you say?"))["text"]
    )
    assert (await app.say("show me Tesla"))["chart_commands"] == ["LOAD:TSLA"]


@pytest.mark.parametrize("wire", ["chat"])
async def test_each_request_counts_against_the_daily_cap(open_app, chosen, model):
    app = await open_app(**chosen, grammar=False, model_calls_per_day=2)
    model.respond = lambda _: Call("get_stock_price")
    assert ((await app.say("go"))["error"]["code"], len(model.requests)) == ("limit", 2)


@pytest.mark.parametrize("provider", ["ollama", "perplexity", "anthropic"])
async def test_the_sdk_lends_no_provider_anothers_credentials(provider, model, monkeypatch):
    for variable in ("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "ANTHROPIC_AUTH_TOKEN"):
        monkeypatch.setenv(variable, "not-theirs")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "Authorization: Bearer not-theirs")
    own = {"PERPLEXITY_API_KEY": "its-own", "ANTHROPIC_API_KEY": "its-own"}
    agent = ModelAgent(choose_model(provider, model.url(provider), own), load_tools())
    model.script("OK", error(401, "No"))
    await agent.check()
    with pytest.raises(TurnFailed, match=f"Set {provider.upper()}_API_KEY"):
        await agent.check()
    await agent.close()
    headers = str(model.requests[0].headers)
    assert ("not-theirs" in headers, "its-own" in headers) == (False, provider != "ollama")


def test_only_the_needed_sdk_is_imported_and_not_on_the_event_loop(model):
    script = f"""
import asyncio, sys, threading
from chartspeak.agent.models import ModelAgent, choose_model

class Watch:
    def find_spec(self, name, *_):
        if name.partition(".")[0] in ("openai", "anthropic"):
            print(name.partition(".")[0], threading.current_thread() is threading.main_thread())

assert "openai" not in sys.modules
sys.meta_path.insert(0, Watch())
asyncio.run(ModelAgent(choose_model("compatible", "{model.url()}", {{}}), []).check())
"""
    model.script("OK")
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert set(run.stdout.splitlines()) == {"openai False"}
