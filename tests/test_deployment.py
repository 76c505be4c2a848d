"""The deployment files agree with the server's settings, and cannot start it open or on the demo."""

import re
import tomllib

import pytest
import yaml

from chartspeak.services import FINISH_TURNS_S
from chartspeak.settings import Settings
from tests.harness import ROOT

IMAGE = dict(re.findall(r"(CHARTSPEAK_\w+)=(\S+)", (ROOT / "Dockerfile").read_text()))
COMPOSE = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]["app"]
FLY = tomllib.loads((ROOT / "fly.toml").read_text())


@pytest.fixture
def settings_from(monkeypatch):
    def read(environment):
        for name, value in (IMAGE | environment).items():
            assert name.lower().removeprefix("chartspeak_") in Settings.model_fields
            monkeypatch.setenv(name, value)
        return Settings()

    return read


def test_compose_uses_redis_and_real_prices_and_is_published_on_loopback(settings_from):
    settings = settings_from(COMPOSE["environment"])
    assert (settings.data, settings.redis_url is not None) == ("live", True)
    assert COMPOSE["ports"] == [f"127.0.0.1:8000:{settings.port}"]


def test_fly_needs_redis_and_a_token_and_lets_turns_finish(settings_from):
    settings = settings_from(FLY["env"])
    assert (settings.data, settings.require_redis, settings.allow_remote) == ("live", True, False)
    assert (settings.host, settings.port) == ("0.0.0.0", FLY["http_service"]["internal_port"])
    assert FLY["kill_timeout"] > 2 * FINISH_TURNS_S


def test_the_image_can_transcribe_and_fly_loads_no_speech_model(settings_from):
    assert 'ARG EXTRAS="[voice]"' in (ROOT / "Dockerfile").read_text()
    assert settings_from(FLY["env"]).speech == "browser"
