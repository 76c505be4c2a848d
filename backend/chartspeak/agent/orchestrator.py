"""A sentence in, a reply out: by the grammar if it can, else by a model."""

import asyncio
import logging
import secrets
import time
from contextlib import suppress
from dataclasses import dataclass, replace

from chartspeak import metrics
from chartspeak.agent.ending import LOADING_TOOLS, TurnOutcome, end, failed_exchange, reply_frame
from chartspeak.agent.hearing import correct_transcript
from chartspeak.agent.models import ModelAgent
from chartspeak.agent.progress import ReplyFrame, TurnFrame
from chartspeak.agent.quota import Quota
from chartspeak.agent.reply import Reply
from chartspeak.agent.request import TurnRequest, chart_setter
from chartspeak.agent.turn import Turn, TurnFailed
from chartspeak.analysis.anchors import todays_date, trading_dates
from chartspeak.core.errors import Refused
from chartspeak.core.interval import DAILY
from chartspeak.core.words import sentences
from chartspeak.language import EXAMPLES, Declined, Grammar, Latest, Response, Situation, Understood
from chartspeak.market.view import MarketView
from chartspeak.sessions.conversation import Exchange
from chartspeak.sessions.senders import Sender
from chartspeak.sessions.sessions import Sessions
from chartspeak.sessions.turns import Conclusion, Halted, QueuePlace, Repeated
from chartspeak.tools.answer import reply_text
from chartspeak.tools.toolbox import Toolbox

log = logging.getLogger("chartspeak")

ADD_A_KEY = "For open questions, set OPENAI_API_KEY or ANTHROPIC_API_KEY and restart."
PRICE_WAIT_S = 3
_DAYS_COUNTED = 1_000
_INTERRUPTED = "That request was interrupted. The changes that it had made stand, and were not made again."


@dataclass(frozen=True)
class Orchestrator:
    sessions: Sessions
    toolbox: Toolbox
    grammar: Grammar | None
    model: ModelAgent | None
    model_quota: Quota

    async def answer(
        self,
        request: TurnRequest,
        request_id: str | None = None,
        sender: Sender | None = None,
        after: str | None = None,
    ) -> ReplyFrame:
        """`request_id` names the turn in its frames when the request itself has none."""
        started, set_chart = time.perf_counter(), chart_setter(request.chart_context)
        name = request.request_id or request_id or secrets.token_hex(8)
        session, senders = self.sessions.get(request.session_id), self.sessions.senders

        def opening(number: int) -> bytes:
            return TurnFrame(request_id=name, query=request.query, number=number).model_dump_json().encode()

        async with QueuePlace(session, senders, sender or senders.new(), request.request_id, after) as place:
            try:
                await place.wait(opening, set_chart)
            except Repeated as repeated:
                cut_short = failed_exchange(request.query, name, "cancelled", _INTERRUPTED)
                exchange = repeated.exchange or cut_short.but(
                    number=place.number, chart_commands=repeated.commands
                )
                reply = reply_frame(self.toolbox.context(session), exchange, session.stored.workspace)
                if place.is_held:
                    await place.finish(lambda *_: Conclusion(exchange, reply.as_json))
                return reply
            context = self.toolbox.context(session, request.view)
            turn, outcome = Turn(request, name, place, context, self.toolbox, self.model_quota), TurnOutcome()
            try:
                async with turn.until_stopped():
                    await context.follow_splits()
                    await self._respond(turn, request.spoken, await place.previous(), outcome)
                    if not outcome.error:
                        outcome.choices += tuple(dict.fromkeys(context.choices))
                        outcome.text = sentences(context.take_announcements(), outcome.text)
            except TurnFailed as failure:
                turn.drop_staged()
                outcome.fail(failure.code, str(failure))
            except Halted as halt:
                turn.drop_staged()
                outcome.halt(str(halt), request.query)
            reply = await end(turn, outcome)
        _record_metrics(reply, time.perf_counter() - started)
        return reply

    async def unheard(self, session_id: str | None, message: str) -> Reply:
        """The reply to a clip with no words in it. It is no turn, so it interrupts none."""
        session = await self.sessions.open(session_id)
        exchange = failed_exchange("", secrets.token_hex(8), "not_heard", message)
        return reply_frame(self.toolbox.context(session), exchange, session.stored.workspace)

    async def _respond(
        self, turn: Turn, spoken: bool, previous: Exchange | None, outcome: TurnOutcome
    ) -> None:
        context = turn.context
        situation = Situation(
            context.chart, context.market.today, context.view, previous, context.market.own_symbols()
        )
        try:
            meaning = await self._understand(turn, spoken, situation)
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
            # A bug in the grammar must not leave the page waiting.
            log.exception("The grammar failed on a sentence")
            meaning = Declined()
        outcome.wanted_symbol = (
            any(call.name in LOADING_TOOLS for call in meaning.calls)
            if isinstance(meaning, Understood)
            else meaning.names_symbol
        )
        match meaning:
            case Understood(calls):
                outcome.model = "grammar"
                await turn.run_plan(calls)
                outcome.text = reply_text(turn.calls + turn.staged_calls)
            case Response(text, choices, refused):
                outcome.model, outcome.text, outcome.choices = "grammar", text, choices
                if refused:
                    outcome.fail("refused", text)
            case Declined() if self.model:
                outcome.model = self.model.name
                await turn.hand_to_model()
                said = await self.model.run(turn)
                outcome.text, outcome.unverified = said.text, said.unverified
            case Declined(suggestions, choices, reason):
                outcome.choices, outcome.suggestions = choices, () if choices else suggestions or EXAMPLES[:3]
                examples = " or ".join(f"“{sentence}”" for sentence in outcome.suggestions[:2])
                advice = (examples and f"Try {examples}.", not context.session.head.key_advised and ADD_A_KEY)
                why = reason or "I did not understand that."
                outcome.fail("not_understood", sentences(why, "Nothing was changed.", *advice))

    async def _understand(
        self, turn: Turn, spoken: bool, situation: Situation
    ) -> Understood | Response | Declined:
        if self.grammar is None:
            return Declined()
        if spoken:
            heard = await correct_transcript(turn.query, self.grammar, situation, turn.context.market)
            if isinstance(heard, Response):
                return heard
            turn.query = heard
        meaning = self.grammar.understand(turn.query, situation)
        while isinstance(meaning, Understood) and (symbol := meaning.wants_latest):
            situation = replace(
                situation, latest={**situation.latest, symbol: await _latest(turn.context.market, symbol)}
            )
            meaning = self.grammar.understand(turn.query, situation)
        if isinstance(meaning, Declined) and not self.model:
            return self.grammar.with_advice(meaning, turn.query, situation)
        return meaning


async def _latest(market: MarketView, symbol: str) -> Latest | None:
    with suppress(Refused, TimeoutError):
        async with asyncio.timeout(PRICE_WAIT_S):
            quote, bars = await market.quote(symbol), await market.chart_bars(symbol, DAILY)
        today, days = todays_date(bars, market.now), trading_dates(bars[-_DAYS_COUNTED:]).tolist()
        extremes = {end: round(float(getattr(bars, end)[-1]), quote.decimals) for end in ("high", "low")}
        return Latest(
            quote.price, quote.currency, quote.decimals, today, bars.timezone, bars.instrument, days, extremes
        )
    return None


def _record_metrics(exchange: Exchange, seconds: float) -> None:
    route = exchange.model if exchange.model in ("grammar", "none") else "model"
    metrics.TURNS.labels(route, exchange.error.code if exchange.error else "ok").inc()
    metrics.TURN_SECONDS.labels(route).observe(seconds)
    if exchange.chart_commands:
        metrics.RENDERS.labels(exchange.render).inc()
