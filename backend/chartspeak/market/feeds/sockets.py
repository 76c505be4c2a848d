"""An official feed's stream of trades: one socket, kept subscribed, and opened again whenever it fails."""

import asyncio
import json
import logging
import time
from abc import ABC, abstractmethod
from collections.abc import Collection
from contextlib import suppress
from typing import Any

from websockets.asyncio.client import ClientConnection, connect

from chartspeak.market.feeds.base import OnEvent, Outdated, Tick, Wanted

log = logging.getLogger("chartspeak")

REVIEW_S = 0.25
GATHER_S = 0.04
"""Trades that come this close together move the bars once."""
ANSWER_S = 10
FIRST_RETRY_S, LONGEST_RETRY_S = 1.0, 30.0


class StreamRefused(Exception):
    """Its message is ours, and so is safe to log."""


class TradeSocket(ABC):
    title: str

    def __init__(self, wanted: Wanted, on_event: OnEvent) -> None:
        self._wanted, self._on_event = wanted, on_event
        self._retry_s = FIRST_RETRY_S
        self._gathered: list[Tick] = []
        self._gathering: asyncio.TimerHandle | None = None
        self.subscribed: set[str] = set()
        """The symbols that the feed has confirmed."""
        self.asked: set[str] | None = None
        """What they will be if the request that awaits an answer is granted."""

    @abstractmethod
    def url(self) -> str: ...

    @abstractmethod
    def chosen(self, wanted: list[str]) -> set[str]:
        """Those to subscribe to, given the most wanted first."""

    @abstractmethod
    def request(self, action: str, symbols: Collection[str]) -> object:
        """The message that will "subscribe" or "unsubscribe"."""

    @abstractmethod
    def read(self, frame: Any) -> None:
        """It calls `trade`, and answers each request by setting `asked` to None."""

    async def sign_in(self, socket: ClientConnection) -> None:
        return

    async def run(self) -> None:
        """Until cancelled. The socket is open only while some symbol is wanted."""
        failures = 0
        while True:
            try:
                await self._follow()
            except Exception as error:
                failures = 1 if self._retry_s == FIRST_RETRY_S else failures + 1
                if failures == 1:
                    cause = error if isinstance(error, StreamRefused) else type(error).__name__
                    log.info("%s's stream failed (%s). Polling until it is back.", self.title, cause)
                await asyncio.sleep(self._retry_s)
                self._retry_s = min(2 * self._retry_s, LONGEST_RETRY_S)

    def confirm(self) -> None:
        """The request has been granted. Trades may have been missed before a socket's first."""
        if self.asked is not None:
            for symbol in () if self.subscribed else self.asked:
                self._on_event(Outdated(symbol))
            self.subscribed, self.asked, self._retry_s = self.asked, None, FIRST_RETRY_S

    def trade(self, tick: Tick) -> None:
        self._gathered.append(tick)
        if self._gathering is None:
            self._pass_on()

    def _pass_on(self) -> None:
        gathered, self._gathered = self._gathered, []
        self._gathering = asyncio.get_running_loop().call_later(GATHER_S, self._pass_on) if gathered else None
        runs: dict[tuple[str, float], Tick] = {}
        for tick in gathered:
            key = tick.symbol, tick.time // 60
            runs[key] = runs[key].followed_by(tick) if key in runs else tick
        for tick in runs.values():
            self._on_event(tick)

    def _due(self) -> set[str]:
        wanted = self._wanted()
        return self.chosen(sorted(wanted, key=lambda symbol: (wanted[symbol], symbol not in self.subscribed)))

    async def _follow(self) -> None:
        self.subscribed, self.asked = set(), None
        while not self._due():  # noqa: ASYNC110 (symbols also lapse unannounced)
            await asyncio.sleep(REVIEW_S)
        async with connect(url := self.url(), open_timeout=ANSWER_S, close_timeout=1) as socket:
            async with asyncio.timeout(ANSWER_S):
                await self.sign_in(socket)
            asked_at = 0.0
            while url == self.url() and (due := self._due()):
                if self.asked is None and due != self.subscribed:
                    # One request at a time, so that an error can only be about that one.
                    gone, asked_at = self.subscribed - due, time.monotonic()
                    self.asked = self.subscribed - gone if gone else due
                    action = "unsubscribe" if gone else "subscribe"
                    await socket.send(json.dumps(self.request(action, gone or due - self.subscribed)))
                elif self.asked is not None and time.monotonic() > asked_at + ANSWER_S:
                    raise StreamRefused("a subscription was not answered")
                with suppress(TimeoutError):
                    async with asyncio.timeout(REVIEW_S):
                        while True:
                            self.read(json.loads(await socket.recv()))
