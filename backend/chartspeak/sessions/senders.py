"""Who sent a sentence: a socket, or one HTTP request. If a sender is lost, all its sentences go together."""

import itertools
import secrets
import time
from weakref import WeakValueDictionary

from cachetools import LRUCache

from chartspeak.sessions.queue import Queue


class Sender:
    def __init__(self, name: str) -> None:
        self.name = name
        self.sentences = 0
        self.halts: LRUCache[str, str] = LRUCache(64)
        """By request id, why a sentence that was sent before that one's reply came must not run."""
        self.failure: str | None = None
        """Once one of its sentences has failed, none may run ahead of that one's retry."""


class Senders:
    """Those of this process, which knows without a lease whether they are alive."""

    def __init__(self) -> None:
        self._process = secrets.token_hex(6)
        self._numbers = itertools.count()
        self._made: WeakValueDictionary[str, Sender] = WeakValueDictionary()

    def new(self) -> Sender:
        name = f"{self._process}-{next(self._numbers)}"
        sender = self._made[name] = Sender(name)
        return sender

    def dead_in(self, queue: Queue) -> set[str]:
        return {name for name, until in queue.leases.items() if not self._is_alive(name, until)}

    def _is_alive(self, name: str, lease_until: float) -> bool:
        if not name.startswith(self._process):
            return time.time() < lease_until
        sender = self._made.get(name)
        return sender is not None and sender.sentences > 0 and sender.failure is None
