import asyncio
import json

import numpy as np
import pytest

from chartspeak.core.errors import Refused
from chartspeak.voice.audio import as_wav, decode
from chartspeak.voice.transcriber import MAX_CLIPS
from tests.harness import answered
from tests.voice.recordings import SPEECH, noises, silence, tiny_whisper


async def speak(app, audio=SPEECH, **fields):
    data = {"session_id": "main", **fields}
    return await app.http.post("/api/agent/voice-audio", files={"audio": audio}, data=data)


@pytest.fixture
async def app(openai, open_app):
    return await open_app(speech="openai")


async def test_a_real_model_turns_a_clip_into_a_chart(open_app):
    app = await open_app(speech="local", speech_model=str(tiny_whisper()))
    reply = answered(await speak(app))
    assert reply["transcript"] == "Show me Tesla and add RSI."
    assert reply["chart_commands"] == ["LOAD:TSLA", "INDICATOR:RSI:ON"]


async def test_speech_past_the_short_window_is_heard_to_its_end(open_app):
    app = await open_app(speech="local", speech_model=str(tiny_whisper()))
    reply = answered(await speak(app, as_wav(np.concatenate([decode(SPEECH), silence(0.4)] * 4))))
    assert reply["transcript"].count("Tesla") == 4


async def test_openai_is_sent_the_speech_and_the_sessions_symbols(app, openai):
    await app.call("watch_symbol", symbol="PLTR")
    assert answered(await speak(app))["chart_commands"] == ["LOAD:TSLA"]
    (sent,) = openai.requests
    assert all(
        part in sent
        for part in (b"gpt-transcribe", b"languages[]", b"keywords[]", b"RIFF", b"Palantir", b"PLTR", b"VWAP")
    )


async def test_the_reply_has_the_words_heard_and_the_words_acted_on(app, openai):
    openai.body = {"text": "Troll support at 1.82.50."}
    await app.call("load_chart", symbol="NVDA")
    reply = answered(await speak(app))
    assert (reply["transcript"], reply["query"]) == ("Troll support at 1.82.50.", "draw support at 182.50.")
    assert "182.50" in reply["text"]


async def test_the_tabs_view_gives_here_its_meaning(app, openai):
    openai.body = {"text": "Put a line here."}
    view = json.dumps({"pointer": {"time": 1_767_225_600, "price": 270}})
    assert answered(await speak(app, view=view))["chart_commands"] == ["LEVEL:270.00"]
    assert (await speak(app, view="{")).status_code == 422


async def test_a_repeated_request_changes_nothing_twice(app, openai):
    openai.body = {"text": "Support at 270."}
    for _ in range(2):
        answered(await speak(app, request_id="once"))
    assert len((await app.chart())["drawings"]) == 1


@pytest.mark.parametrize(
    ("audio", "why"),
    [(as_wav(silence(1)), "silence"), (noises()["clicks"], "no speech")],
    ids=["silence", "clicks"],
)
async def test_without_speech_nothing_is_transcribed_or_changed(app, openai, audio, why):
    reply = answered(await speak(app, audio))
    assert (reply["error"]["code"], reply["chart_commands"], reply["transcript"]) == ("not_heard", [], "")
    assert why in reply["text"]
    assert openai.requests == []


@pytest.mark.parametrize(
    ("audio", "status", "why"),
    [
        (b"not audio", 422, "damaged"),
        (b"", 422, "damaged"),
        (as_wav(silence(61)), 413, "60 seconds"),
        (bytes(10 * 2**20 + 1), 413, "10 MB"),
    ],
    ids=["broken", "empty", "long", "large"],
)
async def test_a_bad_clip_is_refused_before_transcription(app, openai, audio, status, why):
    response = await speak(app, audio)
    assert response.status_code == status
    assert why in response.json()["detail"]
    assert openai.requests == []


async def test_a_full_queue_refuses_at_once_and_typing_goes_on(app, openai):
    openai.open.clear()
    clips = [asyncio.create_task(speak(app, session_id=f"s{number}")) for number in range(MAX_CLIPS + 1)]
    refused = await next(asyncio.as_completed(clips))
    assert (refused.status_code, refused.headers["Retry-After"]) == (429, "2")
    assert (await app.say("add RSI"))["chart_commands"] == ["INDICATOR:RSI:ON"]
    openai.open.set()
    assert sum(response.is_success for response in await asyncio.gather(*clips)) == MAX_CLIPS
    assert (await speak(app)).is_success


async def test_openais_errors_never_pass_on_the_key(app, openai):
    openai.status, openai.body = 401, {"error": {"message": "Incorrect API key: sk-only-for-tests"}}
    response = await speak(app)
    assert (response.status_code, response.json()) == (
        503,
        {"detail": "OpenAI refused the key in OPENAI_API_KEY."},
    )


async def test_a_key_alone_sends_no_voice_to_openai(openai, open_app):
    app = await open_app(speech="auto")
    assert answered(await app.http.get("/api/speech"))["engine"] == "local"


async def test_a_server_that_does_not_transcribe_says_what_would(chartspeak):
    assert answered(await chartspeak.http.post("/api/speech/prepare"))["engine"] == "browser"
    response = await speak(chartspeak)
    assert response.status_code == 503
    assert "--speech local" in response.json()["detail"]


@pytest.mark.parametrize(
    ("settings", "why"),
    [
        ({"speech": "openai"}, "needs OPENAI_API_KEY"),
        ({"speech": "local", "speech_model": "../nowhere"}, "neither a folder nor a name"),
        ({"speech": "local", "speech_model": "."}, "has no model.bin"),
    ],
)
async def test_bad_speech_settings_stop_the_start(open_app, settings, why):
    with pytest.raises(Refused, match=why):
        await open_app(**settings)
