"""Tries the store, the data source and the model as the server would use them."""

import os
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from chartspeak.agent.models import ModelAgent, choose_model
from chartspeak.agent.turn import TurnFailed
from chartspeak.analysis.words import day
from chartspeak.core.errors import Refused
from chartspeak.market.market import open_market
from chartspeak.redaction import redacted
from chartspeak.services import open_store
from chartspeak.settings import Settings
from chartspeak.store.base import Change, StoreAway
from chartspeak.store.sqlite import open_sqlite
from chartspeak.tools.registry import BUILT_IN


@dataclass(frozen=True)
class Finding:
    part: str
    ok: bool
    text: str


async def examine(settings: Settings) -> list[Finding]:
    store_remedy = (
        "Check REDIS_URL and that Redis runs, or unset it."
        if settings.redis_url
        else "Choose a --home that you can write to."
    )
    checks: list[tuple[str, Callable[[Settings], Awaitable[str]], str]] = [
        ("store", _store, store_remedy),
        ("prices", _prices, "Check the network or the folder; --data demo needs neither."),
        ("model", _model, "Everyday sentences work without one."),
    ]
    findings = []
    for part, check, remedy in checks:
        try:
            findings.append(Finding(part, True, await check(settings)))
        except (Refused, StoreAway, TurnFailed, OSError) as error:
            findings.append(Finding(part, False, redacted(f"{error} {remedy}")))
    return findings


async def _store(settings: Settings) -> str:
    async with open_store(settings) as store:
        await store.write(Change("cache:doctor", {"probe": b"1"}, ttl_s=1))
    return "Redis takes writes." if settings.redis_url else f"SQLite takes writes, in {settings.database}."


async def _prices(settings: Settings) -> str:
    data = "yahoo" if settings.data == "auto" else settings.data
    # An empty store, so that saved bars cannot stand in for a source that is down.
    with TemporaryDirectory(ignore_cleanup_errors=True) as home:
        async with (
            open_sqlite(Path(home) / "empty.db") as store,
            open_market(data, store, Path(home)) as market,
        ):
            symbol = market.finder.first_symbol()
            await market.live.resolve(symbol)
            bars = await market.live.chart_bars(symbol, "auto")
    source = {"demo": "The demo, whose prices are simulated,", "yahoo": "Yahoo", "files": "The folder"}[
        bars.source
    ]
    return f"{source} has {len(bars):,} bars of {symbol}, up to {day(bars.time[-1], bars)}."


async def _model(settings: Settings) -> str:
    choice = choose_model(settings.model, settings.model_url, os.environ)
    if choice is None:
        return "None is set, which is fine. For open questions, set OPENAI_API_KEY or ANTHROPIC_API_KEY."
    agent = ModelAgent(choice, BUILT_IN)
    try:
        await agent.check()
    finally:
        await agent.close()
    return f"{agent.name} answers."
