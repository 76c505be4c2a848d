"""The three formats against a real llama-server. These test the protocol and the guards, not judgement."""

import httpx
import pytest

from chartspeak import services
from chartspeak.agent import turn
from chartspeak.agent.models import ModelAgent, chat, choose_model, endpoint, messages, responses
from chartspeak.agent.turn import TurnFailed
from chartspeak.tools.registry import load_tools
from tests.fake_model import FORMATS, PROVIDER_OF
from tests.harness import Process
from tests.real_model.prepare import TEMPLATE, WEIGHTS, llama_server

KEY = "the-key-of-this-test-server"
CONTEXT_TOKENS = 4_096
FEW_TOOLS = [tool for tool in load_tools() if tool.name in ("load_chart", "undo")]


class Llama(Process):
    def command(self):
        assert llama_server(), "Run `make test-model`, which installs llama-server"
        model = ["--model", WEIGHTS, "--jinja", "--chat-template-file", TEMPLATE, "--temp", "0"]
        size = ["--ctx-size", str(CONTEXT_TOKENS), "--parallel", "1", "--threads", "1", "--flash-attn", "off"]
        return [
            llama_server(),
            "--host",
            "127.0.0.1",
            "--port",
            str(self.port),
            "--api-key",
            KEY,
            *model,
            *size,
        ]

    def answers(self):
        try:
            return httpx.get(f"http://127.0.0.1:{self.port}/health", trust_env=False).is_success
        except httpx.TransportError:
            return False


@pytest.fixture(scope="module")
def llama(tmp_path_factory):
    with Llama(tmp_path_factory.mktemp("llama")) as server:
        yield server


@pytest.fixture(autouse=True)
def patience(monkeypatch):
    """On one busy core, reading the first prompt can take longer than a turn has."""
    monkeypatch.setattr(endpoint, "SILENCE_TIMEOUT_S", 600)
    monkeypatch.setattr(turn, "TURN_S", 600)


@pytest.fixture(params=FORMATS)
def chosen(request, llama, monkeypatch):
    provider = PROVIDER_OF[request.param]
    monkeypatch.setenv(f"{provider.upper()}_API_KEY", KEY)
    path = "" if provider == "anthropic" else "/v1"
    return {"model": f"{provider}:smol", "model_url": f"http://127.0.0.1:{llama.port}{path}"}


@pytest.fixture
def open_small(open_app, chosen, monkeypatch):
    """The model is offered two tools, since it would need minutes to read them all."""

    def open_one(max_tokens=60):
        for dialogue in (chat, messages, responses):
            monkeypatch.setattr(dialogue, "MAX_OUTPUT_TOKENS", max_tokens)
        monkeypatch.setattr(services, "ModelAgent", lambda choice, _: ModelAgent(choice, FEW_TOOLS))
        return open_app(**chosen, grammar=False)

    return open_one


async def test_a_call_runs_and_the_server_accepts_its_result(open_small):
    app = await open_small()
    for symbol in ("NVDA", "TSLA"):  # The second turn carries the first as history.
        reply = await app.say(f"Load {symbol}")
        assert reply["error"] is None
        assert reply["chart_commands"] == [f"LOAD:{symbol}"]
        assert reply["text"] != reply["tool_calls"][0]["result"]["text"]


async def test_a_symbol_that_does_not_exist_changes_nothing(open_small):
    reply = await (await open_small()).say("Load ZZZZQ")
    assert (reply["tool_calls"][0]["ok"], reply["chart_commands"]) == (False, [])
    assert "no symbol" in reply["tool_calls"][0]["error"]


@pytest.mark.parametrize("max_tokens", [16, 21])
async def test_a_call_cut_off_by_the_token_limit_does_not_run(open_small, max_tokens):
    reply = await (await open_small(max_tokens)).say("Load NVDA")
    assert "token limit" in reply["tool_calls"][0]["error"]
    assert reply["chart_commands"] == []
    assert reply["error"] is None or reply["error"]["code"] == "limit"


async def test_a_wrong_key_and_too_small_a_context_are_explained(chosen):
    variable = f"{chosen['model'].partition(':')[0].upper()}_API_KEY"
    for key, tools, message in [("wrong", FEW_TOOLS, f"Set {variable}"), (KEY, load_tools(), "context size")]:
        agent = ModelAgent(choose_model(chosen["model"], chosen["model_url"], {variable: key}), tools)
        with pytest.raises(TurnFailed, match=message):
            await agent.check()
        await agent.close()
