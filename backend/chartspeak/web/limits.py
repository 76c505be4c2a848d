"""Refuses a body that is past its limit, before any work is done on it."""

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from chartspeak.market.pricefile import MAX_BYTES
from chartspeak.voice.transcriber import MAX_CLIP_BYTES

JSON_BYTES = 256 * 1024
AUDIO_FORM_BYTES = MAX_CLIP_BYTES + 64 * 1024


class BodyLimits:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        limit, rule = _limit(scope)
        if int(Headers(scope=scope).get("content-length", 0)) > limit:
            return await JSONResponse({"detail": rule}, 413)(scope, receive, send)
        received = 0

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > limit:
                raise HTTPException(413, rule)
            return message

        return await self._app(scope, counted, send)


def _limit(scope: Scope) -> tuple[int, str]:
    if scope["method"] == "PUT" and scope["path"].startswith("/api/bars/"):
        return MAX_BYTES, "A price file can be at most 50 MB."
    if scope["path"] == "/api/agent/voice-audio":
        return AUDIO_FORM_BYTES, "A recording can be at most 10 MB."
    return JSON_BYTES, "A request's body can be at most 256 kB."
