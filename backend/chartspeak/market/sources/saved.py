"""What a remote feed has said, kept in the store for other processes and for the next start.

It is only a cache: a store that is away, or a record of another version, reads as nothing saved.
"""

import asyncio
import math
from contextlib import suppress
from typing import Literal, NamedTuple, TypeVar

from pydantic import ValidationError

from chartspeak.core.errors import NoPrices
from chartspeak.core.instrument import FeedName
from chartspeak.core.times import DAY_S
from chartspeak.core.validation import Frozen
from chartspeak.market.bars import Bars
from chartspeak.market.packing import pack, unpack
from chartspeak.market.symbols import Listing
from chartspeak.store.base import Change, Store, StoreAway

KEPT_S = 30 * DAY_S


class Fetched(NamedTuple):
    bars: Bars
    at: float
    holiday: bool
    """The usual hours said that the market was open, and the feed that it was not."""


class _Record(Frozen):
    version: Literal[1] = 1


class _About(_Record):
    at: float
    holiday: bool


class _Pause(_Record):
    until: float


class _Found(_Record):
    listing: Listing


R = TypeVar("R", bound=_Record)


class Saved:
    def __init__(self, store: Store, feed: FeedName) -> None:
        self._store, self._feed = store, feed

    async def ever_held(self) -> bool:
        """Whether this store has ever had the feed's prices. The mark is no cache, and moves with an export.

        This alone raises `StoreAway`: a guess could start a trader's server on simulated prices.
        """
        return await self._store.read(self._feed, "version") != [None]

    async def bars(self, symbol: str, interval: str, newer_than: float) -> Fetched | None:
        record = f"cache:{self._feed}:bars:{symbol}:{interval}"
        about = await self._read(record, _About)
        if about and about.at > newer_than:
            with suppress(StoreAway, NoPrices):
                [packed] = await self._store.read(record, "bars")
                if packed:
                    return Fetched(await asyncio.to_thread(unpack, packed), about.at, about.holiday)
        return None

    async def keep_bars(self, fetched: Fetched) -> None:
        bars = fetched.bars
        about = _About(at=fetched.at, holiday=fetched.holiday)
        fields = {"about": about.model_dump_json().encode(), "bars": await asyncio.to_thread(pack, bars)}
        with suppress(StoreAway):
            await self._store.write(
                Change(f"cache:{self._feed}:bars:{bars.symbol}:{bars.interval}", fields, KEPT_S),
                Change(self._feed, {"version": b"1"}),
            )

    async def listing(self, symbol: str) -> Listing | None:
        found = await self._read(f"cache:{self._feed}:listing:{symbol}", _Found)
        return found.listing if found else None

    async def keep_listing(self, listing: Listing) -> None:
        await self._write(
            f"cache:{self._feed}:listing:{listing.symbol}", _Found(listing=listing), 12 * KEPT_S
        )

    async def paused_until(self) -> float:
        pause = await self._read(f"cache:{self._feed}:pause", _Pause)
        return pause.until if pause else 0

    async def pause(self, until: float, now: float) -> None:
        await self._write(f"cache:{self._feed}:pause", _Pause(until=until), math.ceil(until - now))

    async def _read(self, record: str, kind: type[R]) -> R | None:
        with suppress(StoreAway, ValidationError):
            [about] = await self._store.read(record, "about")
            return kind.model_validate_json(about) if about else None
        return None

    async def _write(self, record: str, about: _Record, ttl_s: int) -> None:
        with suppress(StoreAway):
            await self._store.write(Change(record, {"about": about.model_dump_json().encode()}, ttl_s))
