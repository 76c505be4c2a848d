"""Tries the store, the data source and the model as the server would use them."""

import os
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from chartspeak.agent.models import ModelAgent, choose_model
from chartspeak.agent.turn import TurnFailed
from chartspeak.analysis.words import bar_date
from chartspeak.core.errors import Refused
from chartspeak.core.words import sentences
from chartspeak.market.market import REMOTE, open_market
from chartspeak.redaction import redacted
from chartspeak.services import open_store
from chartspeak.settings import Settings
from chartspeak.store.base import Change, StoreUnavailable
from chartspeak.store.sqlite import open_sqlite
from chartspeak.tools.prices import status_text
from chartspeak.tools.registry import BUILT_IN

Check = tuple[str, Callable[[Settings], Awaitable[str]], str]
"""The part, what tries it, and the remedy."""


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
    checks: list[Check] = [
        ("store", _store, store_remedy),
        *_price_checks(settings),
        ("model", _model, "Everyday sentences work without one."),
    ]
    findings = []
    for part, check, remedy in checks:
        try:
            findings.append(Finding(part, True, await check(settings)))
        except (Refused, StoreUnavailable, TurnFailed, OSError) as error:
            findings.append(Finding(part, False, redacted(f"{error} {remedy}")))
    return findings


async def _store(settings: Settings) -> str:
    async with open_store(settings) as store:
        await store.write(Change("cache:doctor", {"probe": b"1"}, ttl_s=1))
    return "Redis takes writes." if settings.redis_url else f"SQLite takes writes, in {settings.database}."


def _price_checks(settings: Settings) -> list[Check]:
    """One for each feed, so that Yahoo cannot stand in for another that is failing."""
    data, access = settings.data, settings.access
    is_routed = data in ("auto", "live")
    checks: list[Check] = []
    if data == "alpaca" or (is_routed and (access.alpaca_key_id or access.alpaca_secret)):
        checks.append(("prices", partial(_prices, "alpaca", "AAPL"), "--data yahoo needs no key."))
    if data == "alpaca" or is_routed:
        checks.append(
            ("prices", partial(_prices, "alpaca", "BTC-USD"), "Check the network, or use --data yahoo.")
        )
    if data != "alpaca":
        remedy = "Check the network or the folder; --data demo needs neither."
        checks.append(("prices", partial(_prices, "yahoo" if is_routed else data, None), remedy))
    return checks


async def _prices(data: str, symbol: str | None, settings: Settings) -> str:
    # An empty store, so that saved bars cannot stand in for a source that is down.
    with TemporaryDirectory(ignore_cleanup_errors=True) as home:
        async with (
            open_sqlite(Path(home) / "empty.db") as store,
            open_market(data, store, Path(home), access=settings.access) as market,
        ):
            symbol, view = symbol or market.finder.first_symbol(), market.live
            await view.resolve(symbol)
            bars = await view.chart_bars(symbol, "auto")
            status = status_text(await view.quote(symbol), view.now) if data in REMOTE else None
    local = {"demo": "The demo, whose prices are simulated,", "files": "The folder"}
    source = local.get(bars.source, bars.source.title())
    return sentences(
        f"{source} has {len(bars):,} bars of {symbol}, up to {bar_date(bars.time[-1], bars)}.", status
    )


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
