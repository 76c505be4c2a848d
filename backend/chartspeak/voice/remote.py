"""Transcription by OpenAI."""

from collections.abc import Mapping, Sequence

import numpy as np
import openai

from chartspeak.voice.audio import Samples, as_wav
from chartspeak.voice.problems import Unavailable
from chartspeak.voice.prompt import prompt_for

MODEL = "gpt-transcribe"


class OpenAIRecogniser:
    def __init__(self, environ: Mapping[str, str]) -> None:
        self._client = openai.AsyncOpenAI(
            api_key=environ["OPENAI_API_KEY"],
            base_url=environ.get("OPENAI_BASE_URL"),
            timeout=20,
            max_retries=1,
        )
        self._transcriptions = self._client.audio.transcriptions  # Imports on first use, so not on the loop.

    async def transcribe(self, speech: Sequence[Samples], names: Sequence[str]) -> str:
        clip = ("speech.wav", as_wav(np.concatenate(speech)), "audio/wav")
        try:
            heard = await self._transcriptions.create(
                model=MODEL,
                file=clip,
                languages=["en"],
                keywords=list(names) or openai.omit,
                prompt=prompt_for(()),
            )
        # OpenAI's own messages can quote part of the key, so none is passed on.
        except openai.AuthenticationError:
            raise Unavailable("OpenAI refused the key in OPENAI_API_KEY.") from None
        except openai.APIStatusError as error:
            raise Unavailable(f"OpenAI's transcription answered with status {error.status_code}.") from None
        except openai.APIError:
            raise Unavailable("OpenAI's transcription could not be reached.") from None
        return heard.text.strip()

    async def close(self) -> None:
        await self._client.close()
