"""The connection to a provider, through its SDK, with every failure put in plain words."""

import asyncio
import importlib
import json
import re
from collections.abc import AsyncGenerator, Callable, Iterable
from typing import Any

from chartspeak.agent.models.providers import ModelChoice
from chartspeak.agent.turn import TurnFailed

Json = dict[str, Any]

CONNECT_TIMEOUT_S = 5
SILENCE_TIMEOUT_S = 45
RETRY_AFTER_S = 0.25
LONGEST_RETRY_WAIT_S = 2
_DETAIL_CHARACTERS = 300
_KEY_FRAGMENT = 8


class Endpoint:
    """Building one imports an SDK, which takes seconds: never do it on the event loop.

    Requests go through the SDKs' `post` as plain JSON. Their typed methods would walk every tool's schema on
    each request, and import hundreds of modules during the first.
    """

    def __init__(self, choice: ModelChoice) -> None:
        self._choice = choice
        key = choice.key or "none"
        self._sdk: Any = importlib.import_module("anthropic" if choice.format == "anthropic" else "openai")
        settings = {
            "api_key": key,
            "base_url": choice.url,
            # The SDKs obey a Retry-After of a minute or more, which is the whole turn.
            "max_retries": 0,
            "timeout": self._sdk.Timeout(SILENCE_TIMEOUT_S, connect=CONNECT_TIMEOUT_S),
            # A redirect would carry the key to a host that the user never named.
            "http_client": self._sdk.DefaultAsyncHttpxClient(follow_redirects=False),
        }
        if choice.format == "anthropic":
            self._client = self._sdk.AsyncAnthropic(**settings)
            return
        # Left alone, the SDK takes these from OPENAI_* variables, whichever provider it is pointed at.
        headers = {"Authorization": f"Bearer {key}"}
        if choice.provider != "openai":
            headers |= dict.fromkeys(("OpenAI-Organization", "OpenAI-Project"), self._sdk.Omit())
        self._client = self._sdk.AsyncOpenAI(**settings, default_headers=headers)

    async def events(
        self, path: str, body: Json, as_events: Callable[[Json], Iterable[Json]]
    ) -> AsyncGenerator[Json]:
        """The answer's events. `as_events` converts the answer of a server that ignores `stream`."""
        stream = await self._open(path, _encoded(body))
        try:
            async with stream:
                if "application/json" in stream.response.headers.get("content-type", ""):
                    await stream.response.aread()
                    whole = _well_formed(stream.response.json())
                    if whole.get("error"):
                        raise self.failure("reported an error", whole)
                    for event in as_events(whole):
                        yield event
                else:
                    async for event in stream:
                        yield _well_formed(event)
        except TurnFailed:
            raise
        except (AttributeError, LookupError, TypeError, ValueError):
            raise self.unreadable() from None
        except Exception as error:
            # Mid-stream the SDKs let through transport errors of many classes.
            raise self._explain(error, opened=True) from None

    async def close(self) -> None:
        await self._client.close()

    def failure(self, what: str, detail: object = None, remedy: str = "Try again.") -> TurnFailed:
        said = self._without_key(_message_in(detail))[:_DETAIL_CHARACTERS].rstrip(". ")
        quoted = f' It said: "{said}".' if said else ""
        return TurnFailed("model_unavailable", f"The model {self._choice.name} {what}.{quoted} {remedy}")

    def broke_off(self, detail: object = None) -> TurnFailed:
        remedy = "Try again. If it keeps happening, check --model and --model-url."
        return self.failure("broke off in the middle of its answer", detail, remedy)

    def unreadable(self) -> TurnFailed:
        remedy = "Check that --model names a provider whose format that server speaks."
        return self.failure("sent something that could not be read", remedy=remedy)

    async def _open(self, path: str, body: bytes, retry: bool = True) -> Any:
        """Only a request that was never answered is repeated, so no tool can run twice."""
        try:
            return await self._client.post(
                path, content=body, cast_to=object, stream=True, stream_cls=self._sdk.AsyncStream[object]
            )
        except self._sdk.APIError as error:
            wait_s = self._retry_wait_s(error) if retry else None
            if wait_s is None:
                raise self._explain(error, opened=False) from None
        await asyncio.sleep(wait_s)
        return await self._open(path, body, retry=False)

    def _retry_wait_s(self, error: Any) -> float | None:
        if not isinstance(error, self._sdk.APIStatusError):
            return None if isinstance(error, self._sdk.APITimeoutError) else RETRY_AFTER_S
        if error.status_code != 429 and error.status_code < 500:
            return None
        try:
            wait_s = float(error.response.headers.get("retry-after", RETRY_AFTER_S))
        except ValueError:
            return None
        return wait_s if wait_s <= LONGEST_RETRY_WAIT_S else None

    def _explain(self, error: Exception, opened: bool) -> TurnFailed:
        choice, body = self._choice, getattr(error, "body", None)
        if isinstance(error, self._sdk.APITimeoutError) or type(error).__name__ == "ReadTimeout":
            return self.failure("timed out", remedy="Try again, or choose a faster model with --model.")
        if opened:
            return self.broke_off(body)
        if not isinstance(error, self._sdk.APIStatusError):
            remedy = "Check the network, that the server is running, and --model-url."
            return self.failure(f"could not be reached at {choice.host}", remedy=remedy)
        match status := error.status_code:
            case 401:  # Its message is left out: providers quote the key in it.
                what = "rejected the key" if choice.key else "needs a key"
                return self.failure(f"{what} (401)", remedy=f"Set {choice.key_variable} and restart.")
            case 402 | 403:
                remedy = f"Check the credit and permissions of {choice.key_variable}."
                return self.failure(f"denied access ({status})", body, remedy)
            case 429:
                remedy = "Wait a moment, or check the account's quota."
                return self.failure("is rate limited (429)", body, remedy)
            case _ if status >= 500:
                return self.failure(f"had a server error ({status})", body, "Try again shortly.")
            case _:
                remedy = "Check --model and --model-url, and that the model can call tools."
                return self.failure(f"turned the request down ({status})", body, remedy)

    def _without_key(self, text: str) -> str:
        """Drop each word that holds the key or a stretch of it, as a shortened or masked echo does."""
        key = self._choice.key
        if not key:
            return text
        fragments = {key[at : at + _KEY_FRAGMENT] for at in range(max(1, len(key) - _KEY_FRAGMENT + 1))}
        return re.sub(rf"(?<!\S)\S*(?:{'|'.join(map(re.escape, fragments))})\S*", "[key]", text)


def compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)


def _encoded(value: Json) -> bytes:
    return compact(value).encode(errors="replace")


def _well_formed(event: Json) -> Json:
    """JSON can carry half of a surrogate pair, which no frame or store will take."""
    mended: Json = json.loads(_encoded(event))
    return mended


def _message_in(body: object) -> str:
    """The sentence in an error body. Providers nest it differently, and proxies send whole HTML pages."""
    match body:
        case str() if not body.lstrip().startswith("<"):
            return " ".join(body[: 10 * _DETAIL_CHARACTERS].split())
        case {"error": inner} | {"message": inner} | {"detail": inner} | [inner, *_]:
            return _message_in(inner)
    return ""
