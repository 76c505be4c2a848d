"""One piece of work for many simultaneous callers."""

import asyncio
from collections.abc import Callable, Coroutine, Hashable
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class SingleFlight(Generic[T]):
    def __init__(self) -> None:
        self._running: dict[Hashable, asyncio.Task[T]] = {}

    def start(self, key: Hashable, work: Callable[[], Coroutine[Any, Any, T]]) -> asyncio.Task[T]:
        """Start the work unless it is under way. A failure that nobody awaits is dropped."""
        if key not in self._running or self._running[key].done():
            self._running[key] = asyncio.create_task(work())
            self._running[key].add_done_callback(lambda task: self._forget(key, task))
        return self._running[key]

    async def join(self, key: Hashable, work: Callable[[], Coroutine[Any, Any, T]]) -> T:
        """A caller that is cancelled leaves the work running for the others."""
        return await asyncio.shield(self.start(key, work))

    def cancel(self) -> None:
        for task in self._running.values():
            task.cancel()

    def _forget(self, key: Hashable, task: asyncio.Task[T]) -> None:
        if self._running.get(key) is task:
            del self._running[key]
        if not task.cancelled():
            task.exception()
