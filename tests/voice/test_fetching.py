"""The real hub client, converter and loader, on a miniature Whisper served from loopback."""

import asyncio
import hashlib
import json
import subprocess
import sys
from contextlib import AsyncExitStack

import numpy as np
import pytest
from safetensors.numpy import save
from tokenizers import Tokenizer
from tokenizers.models import WordLevel

from chartspeak.voice import open_transcriber
from tests.harness import clean_environment

WIDTH = 8
TOKENS = ["a", *(f"<|{name}|>" for name in ("endoftext", "startoftranscript", "nospeech", "notimestamps"))]


def miniature_whisper():
    square, row = (WIDTH, WIDTH), (WIDTH,)
    shapes = {"encoder.conv1": (WIDTH, 80, 3), "encoder.conv2": (*square, 3)}
    for side, attentions in (("encoder", ["self_attn"]), ("decoder", ["self_attn", "encoder_attn"])):
        layer = f"{side}.layers.0"
        shapes |= {f"{side}.layer_norm": row, f"{layer}.final_layer_norm": row}
        shapes |= {f"{layer}.fc1": square, f"{layer}.fc2": square, f"{side}.embed_positions": (1_500, WIDTH)}
        for attention in attentions:
            shapes[f"{layer}.{attention}_layer_norm"] = row
            shapes |= {f"{layer}.{attention}.{part}_proj": square for part in ("q", "k", "v", "out")}
    shapes["decoder.embed_tokens"] = (len(TOKENS), WIDTH)
    weights = {f"model.{name}.weight": np.ones(shape, np.float32) for name, shape in shapes.items()}
    weights |= {f"model.{name}.bias": np.zeros(row, np.float32) for name in shapes}
    sizes = {f"{side}_{size}": 1 for side in ("encoder", "decoder") for size in ("layers", "attention_heads")}
    return {
        "config.json": json.dumps({"model_type": "whisper", "vocab_size": len(TOKENS), **sizes}).encode(),
        "generation_config.json": b'{"suppress_tokens": [], "begin_suppress_tokens": []}',
        "tokenizer.json": Tokenizer(WordLevel({token: n for n, token in enumerate(TOKENS)}))
        .to_str()
        .encode(),
        "model.safetensors": save(weights),
    }


class Hub:
    def __init__(self):
        self.files = miniature_whisper()
        self.downloads = []

    def __call__(self, method, path, _):
        name = path.rpartition("/")[2]
        if name not in self.files:
            return 404, {}, b""
        if method == "GET":
            self.downloads.append(name)
        body = self.files[name]
        return 200, {"X-Repo-Commit": "0" * 40, "ETag": hashlib.sha256(body).hexdigest()}, body


@pytest.fixture
def hub():
    return Hub()


@pytest.fixture
async def listen(hub, loopback, tmp_path):
    """Listeners that share a home, each with a download cache of its own."""
    endpoint = loopback(hub)
    async with AsyncExitStack() as stack:

        async def open_one(cache="cache"):
            environ = clean_environment(HF_ENDPOINT=endpoint, HF_HUB_CACHE=str(tmp_path / cache))
            return await stack.enter_async_context(
                open_transcriber("local", "tests/whisper", tmp_path, environ)
            )

        yield open_one


async def prepared(transcriber):
    """Every status on the way, the last being ready or failed."""
    transcriber.prepare()
    seen = [transcriber.status()]
    while seen[-1].state == "preparing":
        await asyncio.sleep(0.002)
        seen.append(transcriber.status())
    return seen


async def test_nothing_is_fetched_until_someone_speaks(listen, hub):
    assert (await listen()).status().state == "unprepared"
    assert hub.downloads == []


async def test_processes_that_share_a_home_fetch_once(listen, hub):
    runs = await asyncio.gather(prepared(await listen("one")), prepared(await listen("two")))
    assert [seen[-1].state for seen in runs] == ["ready", "ready"]
    assert hub.downloads.count("model.safetensors") == 1
    assert all(status.progress for seen in runs for status in seen[:-1])


def test_progress_tells_of_the_download_with_its_size_and_then_of_the_conversion(hub, loopback, tmp_path):
    environment = clean_environment(HF_ENDPOINT=loopback(hub), HF_HUB_CACHE=str(tmp_path / "cache"))
    script = "import pathlib, chartspeak.voice as v; v.prepare_model('tests/whisper', pathlib.Path(), print)"
    told = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=environment, text=True)
    assert told.index(f"total_bytes={len(hub.files['model.safetensors'])}") < told.index("converting")


async def test_a_failed_download_is_reported_and_can_be_tried_again(listen, hub, tmp_path):
    transcriber = await listen()
    weights = hub.files.pop("model.safetensors")
    *_, failed = await prepared(transcriber)
    assert failed.state == "failed"
    assert "Could not fetch the speech model tests/whisper" in failed.problem
    assert not (tmp_path / "speech/tests--whisper").exists()
    hub.files["model.safetensors"] = weights
    assert (await prepared(transcriber))[-1].state == "ready"


async def test_another_kind_of_model_is_refused_before_its_weights_are_fetched(listen, hub):
    hub.files["config.json"] = b'{"model_type": "bert"}'
    assert "not a Whisper model" in (await prepared(await listen()))[-1].problem
    assert hub.downloads == ["config.json"]
