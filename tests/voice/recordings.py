"""Audio for tests. show-me-tesla.wav is synthetic: Piper's LJ Speech voice, from public-domain recordings."""

import io
from pathlib import Path

import av
import numpy as np
import pytest

from chartspeak.voice.audio import RATE, as_wav, decode
from tests.harness import ROOT

SPEECH_FILE = Path(__file__).with_name("show-me-tesla.wav")
SPEECH = SPEECH_FILE.read_bytes()
"""Show me Tesla and add RSI."""


def tiny_whisper():
    folder = ROOT / ".tools/speech/openai--whisper-tiny"
    if not folder.exists():
        pytest.fail("The speech model for tests is missing. `make test` fetches it.")
    return folder


def silence(seconds):
    return np.zeros(int(seconds * RATE), np.float32)


def padded_speech(seconds):
    samples = decode(SPEECH)
    return np.concatenate([silence(seconds)[len(samples) :], samples])


def noises():
    random = np.random.default_rng(0)
    time = np.arange(3 * RATE) / RATE
    white = random.normal(0, 0.1, len(time))
    sounds = {
        "white": white,
        "hum": 0.3 * np.sin(2 * np.pi * 60 * time),
        "rumble": np.convolve(white, np.ones(200) / 20, "same").clip(-0.9, 0.9),
        "clicks": 0.9 * (random.random(len(time)) < 0.0005),
    }
    return {name: as_wav(samples) for name, samples in sounds.items()}


def encoded(samples, container, codec):
    buffer = io.BytesIO()
    with av.open(buffer, "w", format=container) as file:
        stream = file.add_stream(codec, rate=RATE, layout="mono")
        frame = av.AudioFrame.from_ndarray(samples[None], format="flt", layout="mono")
        frame.sample_rate = RATE
        file.mux([*stream.encode(frame), *stream.encode(None)])
    return buffer.getvalue()
