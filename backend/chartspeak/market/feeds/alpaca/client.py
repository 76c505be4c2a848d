"""Every request to Alpaca, for many symbols at once. These fail only with `FeedError`."""

import asyncio
import math
import re
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Collection
from datetime import date
from typing import Any, NamedTuple

import numpy as np

from chartspeak.core.times import DAY_S, day_number, moment
from chartspeak.market.bars import Dividend, Split, Values
from chartspeak.market.feeds.base import Access, Down, WrongKey
from chartspeak.market.feeds.requests import Limit, Requests, header_number, reading, rfc3339

TITLE = "Alpaca"
URL = "https://data.alpaca.markets"
FREE_LIMIT, PAID_LIMIT = Limit(200, 60), Limit(10_000, 60)
REFUSAL_KEPT_S = 60
PAID_WITHIN_S = 120 * DAY_S
"""Alpaca files a dividend under the day that it is paid, which is weeks after the price went without it."""
_KEYS = "APCA_API_KEY_ID and APCA_API_SECRET_KEY"
_SYMBOL = re.compile(r"[A-Z][A-Z0-9]{0,9}(-[A-OQ-Z]|-P[A-Z])?")


class TooRecent(Exception):
    """The plan does not allow the whole market's prices that late."""


class Actions(NamedTuple):
    splits: list[Split]
    dividends: list[Dividend]
    """As they were paid, on the shares of the time."""


def alpaca_name(symbol: str) -> str | None:
    """BRK-B is BRK.B, and BAC-PL is BAC.PRL. None for what is not spelled as a US share."""
    return symbol.replace("-P", ".PR").replace("-", ".") if _SYMBOL.fullmatch(symbol) else None


class Client:
    def __init__(self, access: Access, clock: Callable[[], float]) -> None:
        self._clock, self._has_key = clock, access.has_alpaca_key
        headers = {"APCA-API-KEY-ID": access.alpaca_key_id, "APCA-API-SECRET-KEY": access.alpaca_secret}
        self._requests = Requests(TITLE, access.alpaca_url or URL, FREE_LIMIT, clock, headers)
        can_be_sent = all(part.isascii() and part.isprintable() for part in headers.values())
        self._refused_until = 0.0 if can_be_sent else math.inf

    @property
    def seems_paid(self) -> bool:
        """Only its rate limit tells of an account's plan."""
        return self._requests.limit == PAID_LIMIT

    async def bars(
        self, symbols: Collection[str], timeframe: str, feed: str, start: int, end: int
    ) -> dict[str, Values]:
        """Rows of time, open, high, low, close and volume, from `start` to `end` inclusive."""
        query = {"timeframe": timeframe, "feed": feed, "start": rfc3339(start), "end": rfc3339(end)}
        query |= {"adjustment": "split", "limit": "10000"}
        names, pieces = {alpaca_name(each): each for each in symbols}, defaultdict(list)
        async for page in self._pages("/v2/stocks/bars", symbols, query):
            with reading(TITLE):
                for name, rows in (await asyncio.to_thread(_tables, page["bars"] or {})).items():
                    pieces[names[name]].append(rows[(start <= rows[:, 0]) & (rows[:, 0] <= end)])
        return {symbol: np.concatenate(tables) for symbol, tables in pieces.items()}

    async def actions(self, symbols: Collection[str], start: int) -> dict[str, Actions]:
        """Some may be still to come."""
        query = {"types": "forward_split,reverse_split,cash_dividend", "limit": "1000"}
        query |= {"start": _date(start), "end": _date(int(self._clock()) + PAID_WITHIN_S)}
        found: dict[str | None, Actions] = defaultdict(lambda: Actions([], []))
        async for page in self._pages("/v1/corporate-actions", symbols, query):
            with reading(TITLE):
                actions = page["corporate_actions"] or {}
                for each in (*(actions.get("forward_splits") or ()), *(actions.get("reverse_splits") or ())):
                    found[each["symbol"]].splits.append(
                        Split(_ex_day(each), each["new_rate"] / each["old_rate"])
                    )
                for each in actions.get("cash_dividends") or ():
                    found[each["symbol"]].dividends.append(Dividend(_ex_day(each), float(each["rate"])))
        return {symbol: found[alpaca_name(symbol)] for symbol in symbols}

    async def close(self) -> None:
        await self._requests.close()

    async def _pages(self, path: str, symbols: Collection[str], query: dict[str, str]) -> AsyncIterator[Any]:
        """A short or empty page may have a successor. A symbol that Alpaca calls invalid is left out."""
        names, tokens = [name for each in symbols if (name := alpaca_name(each))], list[str]()
        while names:
            self._check_key()
            asked = query | {"symbols": ",".join(names)} | ({"page_token": tokens[-1]} if tokens else {})
            response = await self._requests.get(path, asked, bulk=len(names) > 1)
            if response.is_success:
                if (header_number(response, "X-RateLimit-Limit") or 0) >= PAID_LIMIT.requests:
                    self._requests.limit = PAID_LIMIT
                with reading(TITLE):
                    page = await asyncio.to_thread(response.json)
                    token = page.get("next_page_token")
                yield page
                if not token:
                    return
                if token in tokens:
                    raise Down(TITLE)
                tokens.append(token)
            elif "subscription does not permit" in response.text:
                raise TooRecent
            elif response.status_code in (401, 403) and path.startswith("/v2"):
                self._refused_until = self._clock() + REFUSAL_KEPT_S
                raise WrongKey(f"Alpaca refused the key in {_KEYS}")
            elif (invalid := re.search(r"invalid symbols?: ([\w.]+)", response.text)) and invalid[1] in names:
                names.remove(invalid[1])
            else:
                raise Down(TITLE)

    def _check_key(self) -> None:
        if not self._has_key:
            raise WrongKey(f"Alpaca needs a key in {_KEYS}")
        if self._clock() < self._refused_until:
            raise WrongKey(f"Alpaca refused the key in {_KEYS}")


def _tables(bars: dict[str, Any]) -> dict[str, Values]:
    return {
        name: np.column_stack(
            [
                np.array([bar["t"][:19] for bar in rows], dtype="datetime64[s]").astype(np.int64),
                np.array([(bar["o"], bar["h"], bar["l"], bar["c"], bar["v"]) for bar in rows], np.float64),
            ]
        )
        for name, rows in bars.items()
        if rows
    }


def _date(time: int) -> str:
    return moment(time).date().isoformat()


def _ex_day(action: dict[str, Any]) -> int:
    return day_number(date.fromisoformat(action["ex_date"])) * DAY_S
