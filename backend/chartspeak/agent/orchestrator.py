"""A sentence in, a reply out: by the grammar if it can, else by a model."""

import asyncio
import secrets
import time
from contextlib import suppress
from dataclasses import dataclass, replace

from chartspeak import metrics
from chartspeak.agent.hearing import correct_transcript
from chartspeak.agent.models import ModelAgent
from chartspeak.agent.progress import ReplyFrame, TurnFrame
from chartspeak.agent.quota import Quota
from chartspeak.agent.reply import Reply
from chartspeak.agent.request import ChartContext, TurnRequest
from chartspeak.agent.turn import Turn, TurnFailed
from chartspeak.core.errors import Refused
from chartspeak.language import EXAMPLES, Declined, Grammar, Plan, Response, Situation
from chartspeak.market.market import Market
from chartspeak.market.symbols import spell
from chartspeak.sessions import turns
from chartspeak.sessions.conversation import Choice, ErrorCode, Exchange, Problem
from chartspeak.sessions.session import Session
from chartspeak.store.base import Store
from chartspeak.tools.answer import reply_text
from chartspeak.tools.toolbox import Toolbox
from chartspeak.workspace.apply import adopt
from chartspeak.workspace.indicators import USUAL_SETTINGS, configure
from chartspeak.workspace.state import ChartState

ADD_A_KEY = "For open questions, set OPENAI_API_KEY or ANTHROPIC_API_KEY and restart."
PRICE_WAIT_S = 3


@dataclass
class Outcome:
    """Filled in as a turn goes, so that one that fails still says who was answering."""

    model: str = "none"
    text: str = ""
    error: Problem | None = None
    unverified: tuple[str, ...] = ()
    choices: tuple[Choice, ...] = ()
    suggestions: tuple[str, ...] = ()

    def fail(self, code: ErrorCode, message: str) -> None:
        self.text, self.error = message, Problem(code=code, message=message)


@dataclass(frozen=True)
class Orchestrator:
    store: Store
    market: Market
    toolbox: Toolbox
    grammar: Grammar | None
    model: ModelAgent | None
    model_quota: Quota

    async def answer(self, request: TurnRequest, request_id: str | None = None) -> ReplyFrame:
        """`request_id` names the turn in its frames when the request itself has none."""
        started = time.perf_counter()
        request_id = request.request_id or request_id or secrets.token_hex(8)
        session = self._session(request.session_id)
        session.request_id = request.request_id
        opening = TurnFrame(request_id=request_id, query=request.query).model_dump_json().encode()
        try:
            previous = await turns.begin(
                session, lambda chart: self._adopt(session, chart, request.chart_context), opening
            )
        except turns.Repeated as repeated:
            await session.refresh()
            return self._reply(
                session, repeated.exchange or _interrupted(request.query, request_id, repeated.commands)
            )
        async with Turn(request, request_id, session, self.toolbox, self.model_quota) as turn:
            outcome = Outcome()
            try:
                async with turn.until_overtaken():
                    await self._respond(turn, request.spoken, previous, outcome)
            except TurnFailed as failure:
                outcome.fail(failure.code, failure.message)
            exchange = await _conclude(turn, request_id, outcome)
            reply = self._reply(session, exchange)
            await turns.finish(session, exchange, reply.model_dump_json().encode())
        _measure(exchange, time.perf_counter() - started)
        return reply

    async def unheard(self, session_id: str | None, message: str) -> Reply:
        """The reply to a clip with no words in it. It is no turn, so it interrupts none."""
        session = self._session(session_id)
        await session.refresh()
        problem = Problem(code="not_heard", message=message)
        return self._reply(session, _failed("", secrets.token_hex(8), problem))

    def _session(self, session_id: str | None) -> Session:
        return Session(
            self.store, self.market, session_id or secrets.token_hex(16), temporary=session_id is None
        )

    def _adopt(self, session: Session, chart: ChartState, said: ChartContext | None) -> ChartState:
        if said is None:
            return chart
        symbol = None if said.symbol is None else spell(said.symbol)
        indicators = None
        if said.indicators is not None:
            indicators = [
                configure(name, period=period if "period" in USUAL_SETTINGS[name] else None)
                for name, period in said.indicators
            ]
        return session.placed(adopt(chart, symbol, said.timeframe, indicators))

    async def _respond(self, turn: Turn, spoken: bool, previous: Exchange | None, outcome: Outcome) -> None:
        context = turn.context
        situation = Situation(
            context.chart, context.market.today, context.view, previous, context.market.own_symbols()
        )
        match await self._understand(turn, spoken, situation):
            case Plan(calls):
                outcome.model = "grammar"
                await turn.run_plan(calls)
                outcome.text = reply_text(turn.calls)
            case Response(text, choices, refused):
                outcome.model, outcome.text, outcome.choices = "grammar", text, choices
                if refused:
                    outcome.fail("refused", text)
            case Declined() if self.model:
                outcome.model = self.model.name
                await turn.listen()
                said = await self.model.run(turn)
                outcome.text, outcome.unverified = said.text, tuple(said.unverified)
            case Declined(suggestions, reason):
                outcome.suggestions = suggestions or EXAMPLES[:3]
                examples = " or ".join(f"“{sentence}”" for sentence in outcome.suggestions[:2])
                why = reason or "I did not understand that."
                outcome.fail("not_understood", f"{why} Nothing was changed. Try {examples}. {ADD_A_KEY}")

    async def _understand(self, turn: Turn, spoken: bool, situation: Situation) -> Plan | Response | Declined:
        if self.grammar is None:
            return Declined()
        if spoken:
            heard = await correct_transcript(turn.query, self.grammar, situation, self.market.live)
            if isinstance(heard, Response):
                return heard
            turn.query = heard
        meaning = self.grammar.understand(turn.query, situation)
        if isinstance(meaning, Plan) and meaning.wants_price:
            with suppress(Refused, TimeoutError):
                async with asyncio.timeout(PRICE_WAIT_S):
                    quote = await self.market.live.quote(meaning.wants_price)
                return self.grammar.understand(
                    turn.query, replace(situation, prices={quote.symbol: quote.price})
                )
        return meaning

    def _reply(self, session: Session, exchange: Exchange) -> ReplyFrame:
        return ReplyFrame(
            **dict(exchange),
            chart_state=session.chart.shown(),
            tools_used=tuple(call.name for call in exchange.tool_calls),
            session_id=session.id,
            source=self.market.live.source_of(session.chart.symbol),
        )


async def _conclude(turn: Turn, request_id: str, outcome: Outcome) -> Exchange:
    render, render_error = await turn.confirm()
    sentences = [outcome.text]
    if outcome.error and turn.commands:
        sentences.append("What was already done stays, and undo takes it back.")
    if render_error:
        why = "." if render_error in outcome.text else f": {render_error}"
        sentences.append(f"The page could not draw it{why}")
    return Exchange(
        **vars(outcome) | {"text": " ".join(sentences)},
        query=turn.query,
        request_id=request_id,
        timestamp=int(time.time()),
        chart_commands=tuple(turn.commands),
        tool_calls=tuple(turn.calls),
        render=render,
    )


def _failed(query: str, request_id: str, problem: Problem, commands: tuple[str, ...] = ()) -> Exchange:
    return Exchange(
        query=query,
        text=problem.message,
        request_id=request_id,
        timestamp=int(time.time()),
        model="none",
        chart_commands=commands,
        error=problem,
    )


def _interrupted(query: str, request_id: str, commands: tuple[str, ...]) -> Exchange:
    message = "That request was interrupted. The changes that it had made stand, and were not made again."
    return _failed(query, request_id, Problem(code="cancelled", message=message), commands)


def _measure(exchange: Exchange, seconds: float) -> None:
    route = exchange.model if exchange.model in ("grammar", "none") else "model"
    metrics.TURNS.labels(route, exchange.error.code if exchange.error else "ok").inc()
    metrics.TURN_SECONDS.labels(route).observe(seconds)
    if exchange.chart_commands:
        metrics.RENDERS.labels(exchange.render).inc()
