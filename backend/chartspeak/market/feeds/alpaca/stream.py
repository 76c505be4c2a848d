"""Alpaca's stream of trades. An account may have one open, and on the free plan it carries 30 symbols."""

import json
from collections.abc import Callable, Collection
from datetime import datetime
from typing import Any

from websockets.asyncio.client import ClientConnection

from chartspeak.market.extended import with_extended_hours
from chartspeak.market.feeds.alpaca.client import TITLE, alpaca_name
from chartspeak.market.feeds.base import Access, OnEvent, Outdated, Tick, Trades, Wanted
from chartspeak.market.feeds.sockets import StreamRefused, TradeSocket
from chartspeak.market.instruments import instrument_of

URL = "wss://stream.data.alpaca.markets"
HOURS = instrument_of("SPY", "alpaca").hours
EXTENDED_HOURS = with_extended_hours(instrument_of("SPY", "alpaca")).hours
MOST_SYMBOLS = {"iex": 30, "sip": 1_000}
_SETS_NO_PRICE = frozenset("ICHMNPQRUVZ479GW")
"""Conditions of odd lots, late reports and the like. On tapes A and B, B is one too."""
_ADDS_NO_VOLUME = frozenset("MQ9")
_TOO_MANY, _NOT_IN_THE_PLAN = 405, 409
_ERRORS = {402: "the key was refused", 406: "another program has the account's one stream"}


class Socket(TradeSocket):
    title = TITLE

    def __init__(
        self,
        access: Access,
        is_paid: Callable[[], bool],
        clock: Callable[[], float],
        wanted: Wanted,
        on_event: OnEvent,
    ) -> None:
        super().__init__(wanted, on_event)
        self._access, self._is_paid, self._clock = access, is_paid, clock
        self._most, self._may_use_sip, self._feed = dict(MOST_SYMBOLS), True, "iex"
        self._symbols: dict[str | None, str] = {}
        self._unpriced: dict[str, tuple[float, float]] = {}
        """By symbol, a minute and the volume of its trades that set no price, until one does."""

    def url(self) -> str:
        return f"{(self._access.alpaca_stream_url or URL).partition('/v2')[0].rstrip('/')}/v2/{self._best()}"

    def chosen(self, wanted: list[str]) -> set[str]:
        names = [symbol for symbol in wanted if alpaca_name(symbol) and self._access.has_alpaca_key]
        return set(names[: self._most[self._best()]])

    def request(self, action: str, symbols: Collection[str]) -> object:
        self._symbols = {alpaca_name(symbol): symbol for symbol in (*self.subscribed, *symbols)}
        names = [alpaca_name(symbol) for symbol in sorted(symbols)]
        return {"action": action, "trades": names, "bars": names, "updatedBars": names}

    async def sign_in(self, socket: ClientConnection) -> None:
        self._feed = self._best()
        self.read(json.loads(await socket.recv()))
        key = {"key": self._access.alpaca_key_id, "secret": self._access.alpaca_secret}
        await socket.send(json.dumps({"action": "auth", **key}))
        self.read(json.loads(await socket.recv()))

    def read(self, frame: Any) -> None:
        for message in frame:
            match message["T"], self._symbols.get(message.get("S")):
                case "t", str(symbol):
                    self._read_trade(symbol, message)
                case "b", str(symbol):
                    self._read_minute(symbol, message)
                case "u", str(symbol):
                    self._on_event(Outdated(symbol))
                case "subscription", _:
                    self.confirm()
                case "error", _:
                    self._read_error(int(message["code"]))

    def _best(self) -> str:
        return "sip" if self._may_use_sip and self._is_paid() else "iex"

    def _read_trade(self, symbol: str, trade: dict[str, Any]) -> None:
        at, conditions = datetime.fromisoformat(trade["t"]).timestamp(), set(trade.get("c") or ())
        # T marks a trade of extended hours. The closing auction also prints just after the bell.
        extended = not HOURS.is_open(at)
        if not EXTENDED_HOURS.is_open(at) or ("T" in conditions and not extended):
            return
        minute, volume = self._unpriced.pop(symbol, (0, 0))
        volume = volume if minute == at // 60 else 0
        if self._feed == "sip" and not conditions & _ADDS_NO_VOLUME:
            volume += trade["s"]
        if conditions & _SETS_NO_PRICE or ("B" in conditions and trade.get("z") in ("A", "B")):
            self._unpriced[symbol] = at // 60, volume
        else:
            self.trade(Tick.of_trade(symbol, at, float(trade["p"]), volume, extended))

    def _read_minute(self, symbol: str, bar: dict[str, Any]) -> None:
        """It makes up for trades that were missed. Those that were not have brought their volume."""
        start = datetime.fromisoformat(bar["t"]).timestamp()
        if EXTENDED_HOURS.is_open(start):
            trades = Trades(start, float(bar["o"]), float(bar["h"]), float(bar["l"]), 0)
            end = max(start, min(start + 59.999, self._clock()))
            self.trade(Tick(symbol, end, float(bar["c"]), None, trades, not HOURS.is_open(start)))

    def _read_error(self, code: int) -> None:
        if code == _TOO_MANY and self.asked is not None:
            # The subscriptions stay as they were, and what does not fit is polled.
            self._most[self._feed], self.asked = max(len(self.subscribed), len(self.asked) * 2 // 3), None
            return
        self._may_use_sip &= code != _NOT_IN_THE_PLAN
        raise StreamRefused(_ERRORS.get(code, f"error {code}"))
