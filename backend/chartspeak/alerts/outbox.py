"""Sends alerts and reports by the operator's route until it takes them, across restarts and processes."""

import asyncio
import logging
import time
from contextlib import suppress

from chartspeak.alerts.ledger import OUTBOX, Post, alerts_notice
from chartspeak.alerts.route import Route
from chartspeak.store.base import Change, Conflict, Expect, Store, StoreUnavailable

log = logging.getLogger("chartspeak")

EVERY_S, IDLE_S = 2, 60
CLAIM_S = 20
LONGEST_PAUSE_S = 600
MOST_TRIES = 150
"""About a day."""
POSTS_AT_ONCE = 20
_ROUTE_STATUS = "cache:route"


class Outbox:
    def __init__(self, store: Store, route: Route) -> None:
        self._store, self.route = store, route

    async def problem(self) -> str | None:
        """Why the last message, from any process, was not taken."""
        (problem,) = await self._store.read(_ROUTE_STATUS, "problem")
        return problem.decode() if problem else None

    async def send(self, post_id: str, post: Post) -> str | None:
        """One try, at once. Gives what went wrong."""
        message = {"id": post_id, **post.firing.model_dump(include={"text", "time", "price"})}
        message |= post.model_dump(include={"kind", "session_id", "alert_id", "symbol", "simulated"})
        problem = await self.route.send(message)
        if problem != await self.problem():
            noted = Change(_ROUTE_STATUS, {"problem": problem.encode() if problem else None})
            await self._store.write(noted, notices=[alerts_notice(post.session_id)])
        return problem

    async def keep_posting(self) -> None:
        posted = asyncio.Event()
        async with self._store.listening(OUTBOX, lambda _: posted.set()):
            while True:
                posted.clear()
                waiting = True
                with suppress(StoreUnavailable):
                    waiting = await self.post_due(time.time())
                with suppress(TimeoutError):
                    await asyncio.wait_for(posted.wait(), EVERY_S if waiting else IDLE_S)

    async def post_due(self, now: float) -> bool:
        """Gives whether any was waiting."""
        (outbox,) = await self._store.read_records([OUTBOX])
        due = [(key, saved) for key, saved in outbox.items() if Post.model_validate_json(saved).due <= now]
        await asyncio.gather(*(self._post(key, saved, now) for key, saved in due[:POSTS_AT_ONCE]))
        return bool(outbox)

    async def _post(self, key: str, saved: bytes, now: float) -> None:
        post = Post.model_validate_json(saved)

        def postponed(seconds: float) -> Change:
            later = post.but(tries=post.tries + 1, due=now + seconds)
            return Change(OUTBOX, {key: later.model_dump_json().encode()})

        try:
            # Putting it off claims it: no other process posts it meanwhile, and one will if this one dies.
            await self._store.write(postponed(CLAIM_S), expect=Expect(OUTBOX, key, saved))
        except Conflict:
            return
        problem = await self.send(key, post)
        again = problem is not None and post.tries + 1 < MOST_TRIES
        if problem:
            then = "Will retry." if again else "Giving up."
            log.warning("%s was not sent to %s: %s. %s", key, self.route.name, problem, then)
        await self._store.write(
            postponed(min(2**post.tries, LONGEST_PAUSE_S)) if again else Change(OUTBOX, {key: None})
        )
