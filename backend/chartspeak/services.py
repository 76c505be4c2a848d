"""Builds the parts of a server from its settings, and takes them down again."""

import asyncio
import os
from collections.abc import AsyncIterator, Coroutine
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

from chartspeak.agent.models import ModelAgent, choose_model
from chartspeak.agent.orchestrator import Orchestrator
from chartspeak.agent.quota import Quota
from chartspeak.agent.reports import Reports
from chartspeak.alerts.checker import Checker
from chartspeak.alerts.ledger import Ledger
from chartspeak.alerts.outbox import Outbox
from chartspeak.alerts.route import route_to
from chartspeak.core.errors import Refused
from chartspeak.formulas import ta
from chartspeak.language import Grammar
from chartspeak.market.market import Market, open_market
from chartspeak.market.symbols.listings import directory
from chartspeak.market.view import MarketView
from chartspeak.sessions.conversation import ToolCall
from chartspeak.sessions.session import Session
from chartspeak.sessions.sessions import Sessions
from chartspeak.settings import Settings
from chartspeak.splits.following import follow_splits, note_missing_bases, symbols_in_view
from chartspeak.store.base import Store, StoreUnavailable
from chartspeak.store.sqlite import open_sqlite
from chartspeak.tools.registry import load_tools
from chartspeak.tools.toolbox import Arguments, Toolbox
from chartspeak.voice import Transcriber, open_transcriber

FINISH_TURNS_S = 10


@dataclass(frozen=True)
class Services:
    store: Store
    market: Market
    sessions: Sessions
    toolbox: Toolbox
    orchestrator: Orchestrator
    transcriber: Transcriber
    speech_quota: Quota
    running: set[asyncio.Task[None]] = field(default_factory=set)

    async def follow_splits(self, session: Session) -> None:
        """For a caller that only reads, and so must not fail when the store cannot be written."""
        with suppress(StoreUnavailable):
            await follow_splits(session, self.market.live, symbols_in_view(session.stored.workspace))

    async def market_of(self, session_id: str | None) -> MarketView:
        """Held to the session's replay, if it has one."""
        if session_id is None:
            return self.market.live
        return self.toolbox.context(await self.sessions.open(session_id)).market

    async def call_tool(
        self, session_id: str, name: str, arguments: Arguments, *, for_model: bool = False
    ) -> tuple[Session, ToolCall]:
        """A call from the mouse, HTTP or MCP: one undo step, and no turn."""
        session = await self.sessions.open(session_id)
        context = self.toolbox.context(session)
        context.for_model = for_model
        return session, await self.toolbox.call(context, name, arguments)

    def run_in_background(self, work: Coroutine[Any, Any, None]) -> None:
        """Run work that must outlive the socket that asked for it. Shutdown gives it time to finish."""
        task = asyncio.create_task(work)
        self.running.add(task)
        task.add_done_callback(self.running.discard)


def open_store(settings: Settings) -> AbstractAsyncContextManager[Store]:
    if settings.redis_url is None:
        if settings.require_redis:
            raise Refused("This deployment keeps its charts in Redis. Set REDIS_URL.")
        return open_sqlite(settings.database)
    url = settings.redis_url.get_secret_value()
    if not url.startswith(("redis://", "rediss://", "unix://")):
        raise Refused("REDIS_URL must start with redis://, rediss:// or unix://.")
    from chartspeak.store.redis import open_redis

    return open_redis(url)


@asynccontextmanager
async def open_services(settings: Settings, *, background: bool = True) -> AsyncIterator[Services]:
    """Here `auto` is the demo, with real prices on offer. `background` starts alerts and reports."""
    tools = load_tools(settings.tools)
    choice = choose_model(settings.model, settings.model_url, os.environ)
    async with AsyncExitStack() as stack:
        store = await stack.enter_async_context(open_store(settings))
        market = await stack.enter_async_context(
            open_market(settings.data, store, settings.home, access=settings.access)
        )
        transcriber = await stack.enter_async_context(
            open_transcriber(settings.speech, settings.speech_model, settings.home, os.environ)
        )
        model = ModelAgent(choice, tools) if choice else None
        if model:
            stack.push_async_callback(model.close)
        ledger = Ledger(store)
        url = settings.webhook_url and settings.webhook_url.get_secret_value().strip()
        outbox = Outbox(store, await asyncio.to_thread(route_to, url)) if url else None
        toolbox = Toolbox(tools, market.live, ledger, outbox)
        try:
            grammar = Grammar(directory(), tools) if settings.grammar else None
        except ValueError as error:
            raise Refused(f"A tool's phrases could not be read. {error}") from error
        model_quota = Quota(store, "model", settings.model_calls_per_minute, settings.model_calls_per_day)
        sessions = Sessions(store, market.finder.first_symbol, market.live.is_simulated)
        orchestrator = Orchestrator(sessions, toolbox, grammar, model, model_quota)
        speech_quota = Quota(store, "speech", settings.speech_calls_per_minute)
        services = Services(store, market, sessions, toolbox, orchestrator, transcriber, speech_quota)
        if background:
            await stack.enter_async_context(_background_tasks(services, ledger, outbox))
        yield services


@asynccontextmanager
async def _background_tasks(services: Services, ledger: Ledger, outbox: Outbox | None) -> AsyncIterator[None]:
    checker = Checker(services.sessions, services.market.live, ledger, to_webhook=bool(outbox))
    services.market.changes.listeners.append(checker.moves.add)
    tasks = [asyncio.create_task(ta.ready()), asyncio.create_task(checker.run())]
    if services.market.live.source != "demo" or services.market.live.own_symbols():
        tasks.append(asyncio.create_task(note_missing_bases(services.sessions, services.market.live)))
    if outbox:
        reports = Reports(services.sessions, services.market.live, services.toolbox, ledger)
        tasks += [asyncio.create_task(outbox.keep_posting()), asyncio.create_task(reports.run())]
    if services.orchestrator.model:
        services.orchestrator.model.warm_up()
    try:
        yield
    finally:
        if services.running:
            await asyncio.wait(services.running, timeout=FINISH_TURNS_S)
        tasks += services.running
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
