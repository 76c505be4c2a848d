"""Transcription by a Whisper model on this machine."""

import asyncio
import math
import re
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
from chartspeak.voice.prompt import echoes, prompt_for

_FULL_WINDOW_S = 30
_SHORTEST_WINDOW_S = 8
_SILENCE_AFTER_S = 3
_LEAD_IN = RATE // 4
_MAX_TOKENS = 448
_TOKENS_PER_S = 8
# A short window sometimes makes Whisper say a sentence twice, and "Undo. Undo." would be obeyed.
_STUTTER = re.compile(r"^(.{4,}?)[.,?!]? \1\b", re.I)


class Whisper:
    def __init__(self, folder: Path) -> None:
        try:
            self._model = ctranslate2.models.Whisper(str(folder), compute_type="int8")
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
        """The encoder's work grows with its window, and a command fills a tenth of the usual one."""
        window_s = max(_SHORTEST_WINDOW_S, math.ceil(len(samples) / RATE) + _SILENCE_AFTER_S)
        words = self._decode(samples, min(window_s, _FULL_WINDOW_S), prompt)
        if words is None or _STUTTER.search(words) or echoes(prompt, words):
            words = self._decode(samples, _FULL_WINDOW_S, "")
        return words or ""

    def _decode(self, samples: Samples, window_s: int, prompt: str) -> str | None:
        """None if it ran on past anything that the clip could hold, as a short window sometimes makes it."""
        window = np.pad(samples, (_LEAD_IN, window_s * RATE - _LEAD_IN - len(samples)))
        features = np.ascontiguousarray(self._features(window, padding=0)[None], np.float32)
        tokenizer = self._tokenizer
        start = [tokenizer.sot_prev, *tokenizer.encode(f" {prompt}")] if prompt else []
        start += [*tokenizer.sot_sequence, tokenizer.no_timestamps]
        most = min(_MAX_TOKENS // 2, 12 + _TOKENS_PER_S * len(samples) // RATE)
        (result,) = self._model.generate(
            ctranslate2.StorageView.from_array(features),
            [start],
            beam_size=1,
            # CTranslate2 counts the prompt in this, and also gives new tokens no more than half of it.
            max_length=min(_MAX_TOKENS, most + max(most, len(start))),
        )
        (tokens,) = result.sequences_ids
        return str(tokenizer.decode(tokens)).strip() if len(tokens) < most - 1 else None
