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
_DOUBTFUL = -0.33
_BEAM = 5
_MAX_TOKENS = 448
_TOKENS_PER_S = 8
# A short window sometimes makes Whisper repeat itself, and "Undo. Undo." would be obeyed.
_STUTTER = re.compile(r"^(.{4,}?)[.,?!]? \1\b|\b(\w{2,})(?:\W+\2\b){2}", re.I)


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
            [await loop.run_in_executor(self._thread, self._words_in, piece, prompt) for piece in speech]
        )

    async def close(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)

    def _words_in(self, samples: Samples, prompt: str) -> str:
        """The encoder's work grows with its window, and a command fills a tenth of the usual one."""
        seconds = math.ceil(len(samples) / RATE)
        most_tokens = min(_MAX_TOKENS // 2, _TOKENS_PER_S * (seconds + 1))
        encoded = self._encode(
            samples, min(max(_SHORTEST_WINDOW_S, seconds + _SILENCE_AFTER_S), _FULL_WINDOW_S)
        )
        words, confidence = self._decode(encoded, prompt, most_tokens, beam=1)
        if confidence < _DOUBTFUL:
            words, _ = self._decode(encoded, prompt, most_tokens, beam=_BEAM)
        if not words or _STUTTER.search(words) or echoes(prompt, words):
            retry_prompt = "" if echoes(prompt, words) else prompt
            words, _ = self._decode(self._encode(samples, _FULL_WINDOW_S), retry_prompt, most_tokens, beam=1)
            return "" if echoes(retry_prompt, words) else words
        return words

    def _encode(self, samples: Samples, window_s: int) -> ctranslate2.StorageView:
        window = np.pad(samples, (_LEAD_IN, window_s * RATE - _LEAD_IN - len(samples)))
        features = np.ascontiguousarray(self._features(window, padding=0)[None], np.float32)
        return self._model.encode(ctranslate2.StorageView.from_array(features))

    def _decode(
        self, encoded: ctranslate2.StorageView, prompt: str, most_tokens: int, beam: int
    ) -> tuple[str, float]:
        """The words and their mean log probability. No words, if there were more than the clip could hold."""
        tokenizer = self._tokenizer
        start = [tokenizer.sot_prev, *tokenizer.encode(f" {prompt}")] if prompt else []
        start += [*tokenizer.sot_sequence, tokenizer.no_timestamps]
        # CTranslate2 counts the prompt in this length, and also gives new tokens no more than half of it.
        length = min(_MAX_TOKENS, most_tokens + max(most_tokens, len(start)))
        (result,) = self._model.generate(
            encoded, [start], beam_size=beam, max_length=length, return_scores=True
        )
        tokens = result.sequences_ids[0]
        return tokenizer.decode(tokens).strip() if len(tokens) < most_tokens - 1 else "", result.scores[0]
