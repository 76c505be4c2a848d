"""A sentence in, a reply out: by the grammar if it can, else by a model."""

import asyncio
import secrets
import textwrap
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
from chartspeak.market.symbols import spell
from chartspeak.market.view import MarketView
from chartspeak.sessions.conversation import Choice, ErrorCode, Exchange, Problem
from chartspeak.sessions.senders import Sender
from chartspeak.sessions.session import Session
from chartspeak.sessions.sessions import Sessions
from chartspeak.sessions.turns import STOPPED, Adoption, Place, Repeated
from chartspeak.tools.answer import reply_text
from chartspeak.tools.toolbox import Toolbox
from chartspeak.workspace.apply import adopt
from chartspeak.workspace.indicators import USUAL_SETTINGS, configure

ADD_A_KEY = "For open questions, set OPENAI_API_KEY or ANTHROPIC_API_KEY and restart."
PRICE_WAIT_S = 3
_LOADING = ("load_chart", "step_watchlist")


@dataclass
class Outcome:
    """Filled in as a turn goes, so that one that fails still says who was answering."""

    model: str = "none"
    text: str = ""
    error: Problem | None = None
    unverified: tuple[str, ...] = ()
    choices: tuple[Choice, ...] = ()
    suggestions: tuple[str, ...] = ()
    wanted_symbol: bool = False

    def fail(self, code: ErrorCode, message: str) -> None:
        self.text, self.error = message, Problem(code=code, message=message)


@dataclass(frozen=True)
class Orchestrator:
    sessions: Sessions
    market: MarketView
    toolbox: Toolbox
    grammar: Grammar | None
    model: ModelAgent | None
    model_quota: Quota

    async def answer(
        self, request: TurnRequest, request_id: str | None = None, sender: Sender | None = None
    ) -> ReplyFrame:
        """`request_id` names the turn in its frames when the request itself has none."""
        started = time.perf_counter()
        name = request.request_id or request_id or secrets.token_hex(8)
        session, senders, adoption = (
            self.sessions.get(request.session_id),
            self.sessions.senders,
            _adoption(request.chart_context),
        )

        def opening(number: int) -> bytes:
            return TurnFrame(request_id=name, query=request.query, number=number).model_dump_json().encode()

        async with Place(session, senders, sender or senders.new(), request.request_id) as place:
            try:
                await place.wait(opening, adoption)
            except Repeated as repeated:
                exchange = repeated.exchange or _interrupted(
                    request.query, name, place.number, repeated.commands
                )
                reply = self._reply(session, exchange)
                if place.is_held:
                    await place.finish(exchange, reply.model_dump_json().encode())
                return reply
            turn = Turn(
                request,
                name,
                place,
                self.toolbox.context(session, request.view),
                self.toolbox,
                self.model_quota,
            )
            outcome = Outcome()
            try:
                async with turn.until_stopped():
                    await self._respond(turn, request.spoken, await place.previous(), outcome)
            except TurnFailed as failure:
                outcome.fail(failure.code, failure.message)
                if failure.code == "cancelled" and failure.message != STOPPED:
                    outcome.choices = (Choice(label="Send it again", sentence=request.query),)
            exchange = await _conclude(turn, name, place.number, outcome)
            reply = self._reply(session, exchange)
            await place.finish(
                exchange,
                reply.model_dump_json().encode(),
                _why_others_must_wait(exchange, outcome, reply.chart_state.symbol),
            )
        _measure(exchange, time.perf_counter() - started)
        return reply

    async def unheard(self, session_id: str | None, message: str) -> Reply:
        """The reply to a clip with no words in it. It is no turn, so it interrupts none."""
        session = await self.sessions.open(session_id)
        problem = Problem(code="not_heard", message=message)
        return self._reply(session, _failed("", secrets.token_hex(8), problem))

    async def _respond(self, turn: Turn, spoken: bool, previous: Exchange | None, outcome: Outcome) -> None:
        context = turn.context
        situation = Situation(
            context.chart, context.market.today, context.view, previous, context.market.own_symbols()
        )
        meaning = await self._understand(turn, spoken, situation)
        outcome.wanted_symbol = (
            any(call.name in _LOADING for call in meaning.calls)
            if isinstance(meaning, Plan)
            else meaning.names_symbol
        )
        match meaning:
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
                await turn.start_thinking()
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
            heard = await correct_transcript(turn.query, self.grammar, situation, self.market)
            if isinstance(heard, Response):
                return heard
            turn.query = heard
        meaning = self.grammar.understand(turn.query, situation)
        if isinstance(meaning, Plan) and meaning.wants_price:
            with suppress(Refused, TimeoutError):
                async with asyncio.timeout(PRICE_WAIT_S):
                    quote = await self.market.quote(meaning.wants_price)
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
            source=self.market.source_of(session.chart.symbol),
        )


def _adoption(said: ChartContext | None) -> Adoption:
    """Raises `Refused` now, before the sentence has a place to give up."""
    if said is None:
        return lambda workspace: workspace
    symbol = None if said.symbol is None else spell(said.symbol)
    indicators = (
        None
        if said.indicators is None
        else [
            configure(name, period=period if "period" in USUAL_SETTINGS[name] else None)
            for name, period in said.indicators
        ]
    )
    return lambda workspace: adopt(workspace, symbol, said.timeframe, indicators)


def _why_others_must_wait(exchange: Exchange, outcome: Outcome, shown: str) -> str | None:
    """Sentences sent while a symbol was loading were meant for it, and must not land on the old one."""
    if exchange.error and exchange.error.code == "cancelled":
        return None
    loads = [call.ok for call in exchange.tool_calls if call.name in _LOADING]
    unmet = outcome.wanted_symbol and not loads and (exchange.error or exchange.choices)
    if not unmet and all(loads[-1:]):
        return None
    asked = textwrap.shorten(exchange.query, 60, placeholder="...")
    return f"Not run, because “{asked}” did not load a symbol. The chart is still on {shown}."


async def _conclude(turn: Turn, request_id: str, number: int, outcome: Outcome) -> Exchange:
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
        number=number,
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


def _interrupted(query: str, request_id: str, number: int, commands: tuple[str, ...]) -> Exchange:
    message = "That request was interrupted. The changes that it had made stand, and were not made again."
    return _failed(query, request_id, Problem(code="cancelled", message=message), commands).model_copy(
        update={"number": number}
    )


def _measure(exchange: Exchange, seconds: float) -> None:
    route = exchange.model if exchange.model in ("grammar", "none") else "model"
    metrics.TURNS.labels(route, exchange.error.code if exchange.error else "ok").inc()
    metrics.TURN_SECONDS.labels(route).observe(seconds)
    if exchange.chart_commands:
        metrics.RENDERS.labels(exchange.render).inc()
