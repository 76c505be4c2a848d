"""Transcription by a Whisper model on this machine."""

import asyncio
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import ctranslate2
import numpy as np
import tokenizers
from faster_whisper.feature_extractor import FeatureExtractor
from faster_whisper.tokenizer import Tokenizer

from chartspeak.voice.audio import RATE, Samples
from chartspeak.voice.problems import Unavailable
from chartspeak.voice.prompt import prompt_for

_FULL_WINDOW_S = 30
_SHORT_WINDOW_S = 10
_TOKENS_PER_S = 8


class Whisper:
    def __init__(self, folder: Path) -> None:
        try:
            self._model = ctranslate2.models.Whisper(
                str(folder), compute_type="int8", intra_threads=min(4, os.cpu_count() or 1)
            )
            vocabulary = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json"))
        except Exception as error:  # tokenizers raises nothing narrower.
            raise Unavailable(f"The speech model in {folder} cannot be loaded: {error}") from error
        self._tokenizer = Tokenizer(vocabulary, self._model.is_multilingual, "transcribe", "en")
        self._features = FeatureExtractor(feature_size=self._model.n_mels)
        self._thread = ThreadPoolExecutor(1, "whisper")

    async def transcribe(self, speech: Sequence[Samples], names: Sequence[str]) -> str:
        loop = asyncio.get_running_loop()
        prompt = prompt_for(names)
        return " ".join(
            [await loop.run_in_executor(self._thread, self._hear, piece, prompt) for piece in speech]
        )

    async def close(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)

    def _hear(self, samples: Samples, prompt: str) -> str:
        window_s = _SHORT_WINDOW_S if len(samples) < 8 * RATE else _FULL_WINDOW_S
        features = self._features(np.pad(samples, (0, window_s * RATE - len(samples))))[:, : window_s * 100]
        tokenizer = self._tokenizer
        start = [
            tokenizer.sot_prev,
            *tokenizer.encode(f" {prompt}"),
            *tokenizer.sot_sequence,
            tokenizer.no_timestamps,
        ]
        (result,) = self._model.generate(
            ctranslate2.StorageView.from_array(np.ascontiguousarray(features[None])), [start], beam_size=1
        )
        return str(tokenizer.decode(result.sequences_ids[0])).strip()
