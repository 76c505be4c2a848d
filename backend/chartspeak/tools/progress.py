"""Work on many symbols shows how far it has come, and can be stopped."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from typing import Literal

from chartspeak.core.errors import Refused
from chartspeak.core.interval import Interval
from chartspeak.core.validation import Frozen
from chartspeak.core.words import counted
from chartspeak.market.bars import Bars
from chartspeak.market.many import bars_of_each
from chartspeak.sessions.turns import stop_channel
from chartspeak.store.base import Notice, StoreUnavailable
from chartspeak.tools.context import Context

FIRST_REPORT_S = 0.3
REPORT_EVERY_S = 0.25
LONG_TIMEOUT_S = 3_600
"""For a tool that reads a whole list: a feed's rate limit may make that slow."""


class ProgressFrame(Frozen):
    type: Literal["progress"] = "progress"
    done: int
    total: int
    """Equal to `done` once the work has ended, however it ended."""


async def bars_with_progress(
    context: Context, symbols: Sequence[str], interval: Interval
) -> tuple[list[Bars], dict[str, str]]:
    """As `bars_of_each`. Refuses if the user stops it."""
    store, record, done, reported = context.session.store, context.session.stored.record, 0, False

    def count() -> None:
        nonlocal done
        done += 1

    def stop(message: bytes) -> None:
        if message:  # An empty one only says that the store has reconnected.
            work.cancel()

    async def tell(so_far: int) -> None:
        await store.publish(
            Notice(record, ProgressFrame(done=so_far, total=len(symbols)).model_dump_json().encode())
        )

    work = asyncio.create_task(bars_of_each(context.market.for_many(), symbols, interval, count))
    try:
        await asyncio.wait([work], timeout=FIRST_REPORT_S)
        if not work.done():
            reported = True
            async with store.listening(stop_channel(context.session_id), stop):
                while not work.done():
                    context.on_progress()
                    await tell(done)
                    await asyncio.wait([work], timeout=REPORT_EVERY_S)
        if work.cancelled():
            raise Refused(f"Stopped after {done:,} of {counted(len(symbols), 'symbol')}.")
        return work.result()
    finally:
        work.cancel()
        if reported:
            with suppress(StoreUnavailable):
                await tell(len(symbols))
