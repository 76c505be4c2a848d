"""Requests to an official feed, kept within its rate limit."""

import logging
import math
from asyncio import Semaphore, sleep
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

import httpx

from chartspeak.core.times import moment
from chartspeak.market.feeds.base import REQUESTS_AT_ONCE, Down, Throttled

log = logging.getLogger("chartspeak")

TIMEOUT_S = 10
TRIES = 3
SHORT_WAIT_S = 3
"""A 429 that will pass this soon is sat out."""
BULK_SHARE = 0.9
"""The rest of the limit is left for what a user is waiting for."""


class Limit(NamedTuple):
    requests: int
    window_s: float


class Requests:
    def __init__(
        self, title: str, url: str, limit: Limit, clock: Callable[[], float], headers: Mapping[str, str]
    ) -> None:
        self.limit, self._title, self._clock = limit, title, clock
        sent = {name.encode(): value.encode() for name, value in headers.items()}
        self._client = httpx.AsyncClient(base_url=url, headers=sent, timeout=TIMEOUT_S)
        self._at_once, self._unanswered = Semaphore(REQUESTS_AT_ONCE), 0
        self._answered_at: deque[float] = deque()
        """The feed counts a request at some moment before its answer, so this can never be too early."""
        self._remaining, self._resets_at = math.inf, 0.0
        """As the feed last said. It counts the requests of other processes too."""

    async def get(self, path: str, query: Mapping[str, str | int], *, bulk: bool = False) -> httpx.Response:
        """Any answer but a 429 or a server's error."""
        for tries_left in reversed(range(TRIES)):
            async with self._at_once:
                while (wait_s := self._wait_s(BULK_SHARE if bulk else 1)) > 0:  # noqa: ASYNC110
                    await sleep(wait_s)
                response = await self._send(path, query)
            if response.status_code != httpx.codes.TOO_MANY_REQUESTS:
                break
            wait_s = self._resets_at - self._clock() if self._resets_at else self.limit.window_s
            if wait_s > SHORT_WAIT_S or not tries_left:
                raise Throttled(self._title, max(wait_s, SHORT_WAIT_S) if self._resets_at else None)
            await sleep(max(wait_s, 1))
        if response.is_server_error:
            raise Down(self._title)
        return response

    async def close(self) -> None:
        await self._client.aclose()

    def _wait_s(self, share: float) -> float:
        now, (requests, window_s) = self._clock(), self.limit
        while self._answered_at and not now - window_s < self._answered_at[0] <= now:
            self._answered_at.popleft()
        if len(self._answered_at) + self._unanswered >= requests * share:
            return max(self._answered_at[0] + window_s - now, 0.001)
        return self._resets_at - now if self._remaining <= requests * (1 - share) else 0

    async def _send(self, path: str, query: Mapping[str, str | int]) -> httpx.Response:
        self._unanswered += 1
        self._remaining -= 1
        try:
            response = await self._client.get(path, params=query)
        except httpx.HTTPError as error:
            # The type alone is logged: a message may quote a header.
            log.warning("A request to %s failed with %s.", self._title, type(error).__name__)
            raise Down(self._title) from None
        finally:
            self._unanswered -= 1
            self._answered_at.append(self._clock())
        remaining, reset = (header_number(response, f"X-RateLimit-{name}") for name in ("Remaining", "Reset"))
        self._remaining = math.inf if remaining is None else remaining
        self._resets_at = min(reset or 0, self._clock() + self.limit.window_s)
        return response


def header_number(response: httpx.Response, name: str) -> int | None:
    text = response.headers.get(name, "")
    return int(text) if text.isdecimal() else None


def rfc3339(time: float) -> str:
    return f"{moment(int(time)):%Y-%m-%dT%H:%M:%SZ}"


@contextmanager
def reading(title: str) -> Iterator[None]:
    """An answer in another shape, such as a proxy's page, is no answer."""
    try:
        yield
    except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError) as error:
        log.warning("An answer from %s could not be read (%s).", title, type(error).__name__)
        raise Down(title) from None
