"""Transcribes recordings. It loads its recogniser on first use, and limits how many may wait."""

import asyncio
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Protocol

from chartspeak.core.errors import Refused
from chartspeak.core.validation import Frozen
from chartspeak.voice.models import Progress, has_voice_extra, model_folder, require_voice_extra
from chartspeak.voice.problems import Busy, NotHeard, TooLong, Unavailable
from chartspeak.voice.worker import prepare_in_subprocess

if TYPE_CHECKING:
    from chartspeak.voice.audio import Samples

MAX_CLIP_BYTES = 10 * 1024 * 1024
MAX_CLIPS = 8
"""Being transcribed or waiting to be, in one process."""

Engine = Literal["local", "openai", "browser"]


class SpeechStatus(Frozen):
    engine: Engine
    """`browser`: the server does not transcribe."""
    state: Literal["unprepared", "preparing", "ready", "failed"]
    progress: Progress | None = None
    problem: str | None = None


class Recogniser(Protocol):
    async def transcribe(self, speech: "Sequence[Samples]", names: Sequence[str]) -> str: ...

    async def close(self) -> None: ...


class Transcriber:
    def __init__(self, engine: Engine, model: str, home: Path, environ: Mapping[str, str]) -> None:
        self._engine = engine
        self._model = model
        self._home = home
        self._environ = environ
        self._loading: asyncio.Task[Recogniser | Unavailable] | None = None
        self._progress = Progress(stage="loading")
        self._clips = 0

    def status(self) -> SpeechStatus:
        if self._loading is None:
            return SpeechStatus(engine=self._engine, state="unprepared")
        if not self._loading.done():
            return SpeechStatus(engine=self._engine, state="preparing", progress=self._progress)
        if isinstance(problem := self._loading.result(), Unavailable):
            return SpeechStatus(engine=self._engine, state="failed", problem=str(problem))
        return SpeechStatus(engine=self._engine, state="ready")

    def prepare(self) -> None:
        """Start to fetch and load the recogniser, or try again if that failed. Returns at once."""
        if self._engine != "browser" and self.status().state in ("unprepared", "failed"):
            missing = self._engine == "local" and not model_folder(self._model, self._home).exists()
            self._progress = Progress(stage="downloading" if missing else "loading")
            self._loading = asyncio.create_task(self._load())

    async def transcribe(self, clip: bytes, names: Sequence[str] = ()) -> str:
        """The words in an audio file. `names` are symbols and companies that the speaker is likely to say."""
        if self._engine == "browser":
            raise Unavailable(
                "This server does not transcribe. Install 'chartspeak[voice]' and start it with "
                "--speech local or --speech openai, or send text to /api/agent/voice-query."
            )
        if len(clip) > MAX_CLIP_BYTES:
            raise TooLong(f"The recording is larger than the limit of {MAX_CLIP_BYTES // 1024**2} MB.")
        if self._clips >= MAX_CLIPS:
            raise Busy(f"{MAX_CLIPS} recordings are already waiting. Try again in a moment, or type it.")
        self._clips += 1
        try:
            speech = await asyncio.to_thread(_speech_in, clip)
            words = await (await self._recogniser()).transcribe(speech, names)
        finally:
            self._clips -= 1
        if not any(character.isalnum() for character in words):
            raise NotHeard("I could not make out any words.")
        return words

    async def close(self) -> None:
        if self._loading:
            self._loading.cancel()
            (loaded,) = await asyncio.gather(self._loading, return_exceptions=True)
            if not isinstance(loaded, BaseException):
                await loaded.close()

    async def _recogniser(self) -> Recogniser:
        self.prepare()
        assert self._loading
        loaded = await asyncio.shield(self._loading)
        if isinstance(loaded, Unavailable):
            raise Unavailable(str(loaded))
        return loaded

    async def _load(self) -> Recogniser | Unavailable:
        try:
            if self._progress.stage == "downloading":
                await prepare_in_subprocess(self._model, self._home, self._environ, self._set_progress)
                self._set_progress(Progress(stage="loading"))
            return await asyncio.to_thread(self._open)
        except Unavailable as problem:
            return problem

    def _set_progress(self, progress: Progress) -> None:
        self._progress = progress

    def _open(self) -> Recogniser:
        if self._engine == "openai":
            from chartspeak.voice.remote import OpenAIRecogniser

            return OpenAIRecogniser(self._environ)
        from chartspeak.voice.whisper import Whisper

        return Whisper(model_folder(self._model, self._home))


def _speech_in(clip: bytes) -> "list[Samples]":
    from chartspeak.voice.audio import speech_in

    return speech_in(clip)


@asynccontextmanager
async def open_transcriber(
    speech: str, model: str, home: Path, environ: Mapping[str, str]
) -> AsyncIterator[Transcriber]:
    """Check the settings, and load nothing until someone speaks."""
    engine = _choose_engine(speech, environ)
    if engine == "local":
        model_folder(model, home)
    transcriber = Transcriber(engine, model, home, environ)
    try:
        yield transcriber
    finally:
        await transcriber.close()


def _choose_engine(speech: str, environ: Mapping[str, str]) -> Engine:
    match speech:
        case "auto":  # Never OpenAI: a key set for the chat model is no consent to send it one's voice.
            return "local" if has_voice_extra() else "browser"
        case "browser":
            return "browser"
        case "local":
            require_voice_extra()
            return "local"
        case "openai":
            require_voice_extra()
            if not environ.get("OPENAI_API_KEY"):
                raise Refused("--speech openai needs OPENAI_API_KEY.")
            return "openai"
    raise Refused(f"--speech must be auto, local, openai or browser, not {speech!r}.")
