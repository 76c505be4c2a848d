"""Caps on calls that cost money or a core. They are counted in the store, so they hold across processes."""

import asyncio
import time
from contextlib import suppress
from dataclasses import dataclass, field

from chartspeak.core.times import DAY_S
from chartspeak.store.base import Change, Conflict, Expect, Store


class OverQuota(Exception):
    def __init__(self, message: str, retry_after_s: int) -> None:
        super().__init__(message)
        self.retry_after_s = retry_after_s


@dataclass
class Quota:
    store: Store
    name: str
    per_minute: int
    per_day: int | None = None
    _one_at_a_time: asyncio.Lock = field(default_factory=asyncio.Lock)

    async def spend(self, now: float | None = None) -> None:
        """Count one call, or raise `OverQuota`. Days end at midnight UTC."""
        day, of_day_s = divmod(int(now or time.time()), DAY_S)
        record, minute = f"quota:{self.name}:{day}", str(of_day_s // 60)
        async with self._one_at_a_time:
            while True:
                total, recent = await self.store.read(record, "total", minute)
                if self.per_day is not None and int(total or 0) >= self.per_day:
                    raise OverQuota(
                        f"Today's cap of {self.per_day:,} {self.name} calls is used up.", DAY_S - of_day_s
                    )
                if int(recent or 0) >= self.per_minute:
                    raise OverQuota(
                        f"The limit of {self.per_minute:,} {self.name} calls a minute is reached.",
                        60 - of_day_s % 60,
                    )
                counts = {"total": b"%d" % (int(total or 0) + 1), minute: b"%d" % (int(recent or 0) + 1)}
                with suppress(Conflict):
                    await self.store.write(
                        Change(record, counts, DAY_S), expect=Expect(record, "total", total)
                    )
                    return
