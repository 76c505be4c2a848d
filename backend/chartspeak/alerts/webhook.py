"""Posts fired alerts to the operator's webhook until it accepts them, across restarts and processes."""

import asyncio
import logging
import time
from contextlib import suppress

import httpx

from chartspeak.alerts.ledger import OUTBOX, Post
from chartspeak.store.base import Change, Conflict, Expect, Store, StoreAway

log = logging.getLogger("chartspeak")

EVERY_S = 2
TIMEOUT_S = 5
LONGEST_PAUSE_S = 600
MOST_TRIES = 150
"""About a day."""
POSTS_AT_ONCE = 20


async def keep_posting(store: Store, url: str) -> None:
    fired = asyncio.Event()
    async with httpx.AsyncClient(timeout=TIMEOUT_S) as client, store.listening(OUTBOX, lambda _: fired.set()):
        while True:
            fired.clear()
            with suppress(StoreAway):
                await post_due(store, client, url, time.time())
            with suppress(TimeoutError):
                await asyncio.wait_for(fired.wait(), EVERY_S)


async def post_due(store: Store, client: httpx.AsyncClient, url: str, now: float) -> None:
    (outbox,) = await store.read_records([OUTBOX])
    due = [(key, saved) for key, saved in outbox.items() if Post.model_validate_json(saved).due <= now]
    await asyncio.gather(*(_post(store, client, url, key, saved, now) for key, saved in due[:POSTS_AT_ONCE]))


async def _post(
    store: Store, client: httpx.AsyncClient, url: str, key: str, saved: bytes, now: float
) -> None:
    post = Post.model_validate_json(saved)

    def postponed(seconds: float) -> Change:
        later = post.but(tries=post.tries + 1, due=now + seconds)
        return Change(OUTBOX, {key: later.model_dump_json().encode()})

    try:
        # Putting it off claims it: no other process posts it meanwhile, and one will if this one dies.
        await store.write(postponed(4 * TIMEOUT_S), expect=Expect(OUTBOX, key, saved))
    except Conflict:
        return
    body = {"id": key, **post.firing.model_dump(include={"text", "time", "price"})}
    body |= post.model_dump(include={"session_id", "alert_id", "symbol", "simulated"})
    try:
        response = await client.post(url, json=body)
        problem = None if response.is_success else f"status {response.status_code}"
    except httpx.HTTPError as error:
        problem = type(error).__name__
    again = problem is not None and post.tries + 1 < MOST_TRIES
    if problem:
        log.warning(
            "The webhook did not take alert %s (%s). %s",
            key,
            problem,
            "Will retry." if again else "Giving up.",
        )
    await store.write(
        postponed(min(2**post.tries, LONGEST_PAUSE_S)) if again else Change(OUTBOX, {key: None})
    )
