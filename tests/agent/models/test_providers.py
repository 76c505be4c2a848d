import pytest

from chartspeak.agent.models import choose_model
from chartspeak.agent.models.providers import PROVIDERS
from chartspeak.core.errors import Refused

OWN_SERVER = "http://127.0.0.1:9/v1"
EVERY_KEY = {name: f"key-of-{name}" for each in PROVIDERS.values() for name in each.key_variables}


@pytest.mark.parametrize(
    ("environ", "name", "wire"),
    [
        ({"OPENAI_API_KEY": "k"}, "openai:gpt-6-luna", "responses"),
        ({"ANTHROPIC_API_KEY": "k", "OPENAI_API_KEY": " "}, "anthropic:claude-haiku-5-5", "anthropic"),
        ({"GEMINI_API_KEY": "k"}, "google:gemini-flash-latest", "chat"),
        (EVERY_KEY, "openai:gpt-6-luna", "responses"),
    ],
)
def test_a_key_alone_chooses_the_model(environ, name, wire):
    choice = choose_model(None, None, environ)
    assert (choice.name, choice.format) == (name, wire)


def test_a_key_that_people_set_for_other_reasons_chooses_nothing():
    assert choose_model(None, None, {"HF_TOKEN": "k", "GOOGLE_API_KEY": "k"}) is None
    assert choose_model("google", None, {"GOOGLE_API_KEY": "k"}).key == "k"


@pytest.mark.parametrize("name", PROVIDERS)
def test_a_provider_alone_takes_its_default_model_and_only_its_own_key(name):
    provider = PROVIDERS[name]
    choice = choose_model(name, None if provider.url else OWN_SERVER, EVERY_KEY)
    assert choice.name == f"{name}:{provider.default_model}"
    assert choice.key == f"key-of-{provider.key_variables[0]}"
    assert choice.key not in repr(choice)


def test_a_local_server_needs_no_key_and_borrows_none():
    environ = {"OPENAI_API_KEY": "k"}
    assert choose_model("ollama:llama3.2:3b", None, environ).model == "llama3.2:3b"
    assert [choose_model(name, OWN_SERVER, environ).key for name in ("compatible", "anthropic")] == [
        None,
        None,
    ]


def test_a_key_set_for_a_proxy_goes_to_that_proxy():
    environ = {"OPENAI_API_KEY": "k", "OPENAI_BASE_URL": OWN_SERVER}
    assert choose_model(None, None, environ).url == OWN_SERVER
    assert choose_model("ollama", None, environ).url == PROVIDERS["ollama"].url


@pytest.mark.parametrize(
    ("model", "url", "environ", "remedy"),
    [
        ("gpt-6-luna", None, {}, "provider:name.*openai, anthropic"),
        ("mistral", None, {"OPENAI_API_KEY": "k"}, "Set MISTRAL_API_KEY"),
        ("anyscale:x", None, EVERY_KEY, "no public API.*--model-url"),
        ("compatible:x", None, {}, "needs --model-url"),
        (None, OWN_SERVER, {}, "--model compatible"),
        ("compatible", "localhost:8080", {}, "http or https"),
        ("compatible", "http://localhost:port", {}, "http or https"),
        (None, PROVIDERS["mistral"].url, EVERY_KEY, "openai's key is not sent there"),
        (None, None, {"OPENAI_API_KEY": "sk-\u2026"}, "OPENAI_API_KEY holds a character"),
    ],
)
def test_settings_that_cannot_work_are_refused_with_the_remedy(model, url, environ, remedy):
    with pytest.raises(Refused, match=remedy):
        choose_model(model, url, environ)
