"""Every failure as a status and a sentence, the same over HTTP and the socket."""

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import ValidationError

from chartspeak.agent.quota import OverQuota
from chartspeak.core.errors import NoPrices, Refused, explain_errors
from chartspeak.core.validation import Frozen
from chartspeak.market.pricefile import AmbiguousDates
from chartspeak.sessions.turns import QueueFull
from chartspeak.store.base import StoreUnavailable
from chartspeak.voice import Busy, TooLong, Unavailable

STATUSES: dict[type[Exception], int] = {
    TooLong: 413,
    Busy: 429,
    Unavailable: 503,
    NoPrices: 503,
    StoreUnavailable: 503,
    OverQuota: 429,
    QueueFull: 429,
    Refused: 422,
    RequestValidationError: 422,
}


class Failure(Frozen):
    detail: str


def describe(error: Exception) -> tuple[int, str]:
    if isinstance(error, RequestValidationError | ValidationError):
        return 422, explain_errors(error.errors())
    return next(status for kind, status in STATUSES.items() if isinstance(error, kind)), str(error)


def handle_errors(app: FastAPI) -> None:
    async def respond(_: Request, error: Exception) -> JSONResponse:
        status, detail = describe(error)
        ask = {"ask": "day_first"} if isinstance(error, AmbiguousDates) else {}
        wait = {"Retry-After": str(error.retry_after_s)} if isinstance(error, OverQuota | Busy) else None
        return JSONResponse({"detail": detail, **ask}, status, wait)

    for kind in STATUSES:
        app.add_exception_handler(kind, respond)
