"""What a remote feed has said, kept in the store for other processes and for the next start.

It is only a cache: a store that is away, or a record of another version, reads as nothing saved.
"""

import asyncio
import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, Literal, NamedTuple, TypeVar

import numpy as np
from pydantic import ValidationError

from chartspeak.core.errors import NoPrices
from chartspeak.core.instrument import FeedName
from chartspeak.core.times import DAY_S
from chartspeak.core.validation import Frozen
from chartspeak.market.bars import COLUMNS, Bars
from chartspeak.market.extended import with_extended_hours
from chartspeak.market.packing import pack, unpack
from chartspeak.market.symbols import Listing
from chartspeak.store.base import Change, Conflict, Expect, Notice, Store, StoreUnavailable

KEPT_S = 30 * DAY_S
_PIECE_ROWS = 8
_OTHER_FIELDS = ("instrument", "unit_errors", "warnings", "dividends", "splits")
_REAL_PRICES = Change("yahoo", {"version": b"1"})
"""That the store has held real prices, from any feed."""


class Fetched(NamedTuple):
    bars: Bars
    at: float
    holiday: bool
    """The usual hours said that the market was open, and the feed that it was not."""
    settled_rows: int = 0
    """How many of the bars the store holds in one piece."""


class _Record(Frozen):
    version: Literal[1] = 1


class _About(_Record):
    at: float
    holiday: bool
    as_of: int = 0
    whole_until: int | None = None
    settled_rows: int = 0
    rows: int = 0
    """0 where all of them are in the one piece."""


class _Pause(_Record):
    until: float


class _Found(_Record):
    listing: Listing


R = TypeVar("R", bound=_Record)


class SavedPrices:
    def __init__(self, store: Store, feed: FeedName, *, extended: bool = False) -> None:
        self._store, self._feed, self._extended = store, feed, extended
        self._bars = f"cache:{feed}:{'extended' if extended else 'bars'}"

    async def has_had_real_prices(self) -> bool:
        """Whether this store has ever had real prices. The mark is no cache, and moves with an export.

        This alone raises `StoreUnavailable`: a guess could start a trader's server on simulated prices.
        """
        return await self._store.read(_REAL_PRICES.record, "version") != [None]

    async def note_real_prices(self) -> None:
        await self._store.write(_REAL_PRICES, notices=[Notice(_REAL_PRICES.record)])

    async def bars(self, symbol: str, interval: str, newer_than: float) -> Fetched | None:
        record = f"{self._bars}:{symbol}:{interval}"
        about = await self._read(record, _About)
        if about and about.at > newer_than:
            with suppress(StoreUnavailable, NoPrices, KeyError, ValidationError):
                [fields] = await self._store.read_records([record])
                return await asyncio.to_thread(_assembled, fields, self._extended)
        return None

    async def keep_bars(self, fetched: Fetched, before: Fetched | None) -> Fetched:
        """If the store still holds the bars from `before`, only the newest are written."""
        bars = fetched.bars
        record = f"{self._bars}:{bars.symbol}:{bars.interval}"
        with suppress(StoreUnavailable):
            if before and before.settled_rows <= (first := _first_change(before.bars, bars)) > 0:
                fetched = fetched._replace(settled_rows=before.settled_rows)
                with suppress(Conflict):
                    change = Change(record, _newest_fields(fetched, first), KEPT_S)
                    await self._store.write(change, expect=Expect(record, "about", _about(before)))
                    return fetched
            fetched = fetched._replace(settled_rows=max(len(bars) - _PIECE_ROWS, 0))
            fields = {
                **_newest_fields(fetched, fetched.settled_rows),
                "bars": await asyncio.to_thread(pack, bars),
            }
            await self._store.write(Change(record, fields, KEPT_S, replace=True), _REAL_PRICES)
        return fetched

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
        with suppress(StoreUnavailable, ValidationError):
            [about] = await self._store.read(record, "about")
            return kind.model_validate_json(about) if about else None
        return None

    async def _write(self, record: str, about: _Record, ttl_s: int) -> None:
        with suppress(StoreUnavailable):
            await self._store.write(Change(record, {"about": about.model_dump_json().encode()}, ttl_s))


def _about(fetched: Fetched) -> bytes:
    bars = fetched.bars
    about = _About(
        at=fetched.at,
        holiday=fetched.holiday,
        as_of=bars.as_of,
        whole_until=bars.whole_until,
        settled_rows=fetched.settled_rows,
        rows=len(bars),
    )
    return about.model_dump_json().encode()


def _first_change(old: Bars, new: Bars) -> int:
    """The first row that differs, or 0 if more than rows and the time has changed."""
    if any(getattr(old, name) != getattr(new, name) for name in _OTHER_FIELDS):
        return 0
    count = min(len(old), len(new))
    differs = np.any([getattr(old, name)[:count] != getattr(new, name)[:count] for name in COLUMNS], axis=0)
    return int(np.append(differs, True).argmax())


def _newest_fields(fetched: Fetched, first: int) -> dict[str, bytes]:
    """The rows after the settled ones lie in small pieces. These are the pieces from the `first` row on."""
    bars, settled = fetched.bars, fetched.settled_rows
    pieces = {
        f"rows:{start}": np.column_stack(
            [getattr(bars, name)[start : start + _PIECE_ROWS] for name in COLUMNS]
        )
        for start in range(first - (first - settled) % _PIECE_ROWS, len(bars), _PIECE_ROWS)
    }
    return {"about": _about(fetched), **{name: rows.astype("<f8").tobytes() for name, rows in pieces.items()}}


def _assembled(fields: Mapping[str, bytes], extended: bool) -> Fetched:
    about, bars = _About.model_validate_json(fields["about"]), unpack(fields["bars"])
    if extended:
        bars = replace(bars, instrument=with_extended_hours(bars.instrument))
    if about.rows:
        starts = range(about.settled_rows, about.rows, _PIECE_ROWS)
        pieces = np.frombuffer(b"".join(fields[f"rows:{start}"] for start in starts), dtype="<f8")
        newest = pieces.reshape(-1, len(COLUMNS))[: about.rows - about.settled_rows]
        columns: dict[str, Any] = {
            name: np.append(column := getattr(bars, name)[: about.settled_rows], rows.astype(column.dtype))
            for name, rows in zip(COLUMNS, newest.T, strict=True)
        }
        bars = replace(bars, as_of=about.as_of, whole_until=about.whole_until, **columns)
    return Fetched(bars, about.at, about.holiday, about.settled_rows)
