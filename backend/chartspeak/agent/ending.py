"""How a turn ends: its reply is stored with what it staged, and then says whether a tab drew that."""

import textwrap
import time
from dataclasses import dataclass

from chartspeak.agent.progress import ReplyFrame
from chartspeak.agent.turn import Turn
from chartspeak.core.errors import Refused
from chartspeak.core.words import sentences
from chartspeak.sessions.conversation import Choice, ErrorCode, Exchange, Problem, ToolCall
from chartspeak.sessions.stored import Revision
from chartspeak.sessions.turns import STOPPED, Conclusion, Halted
from chartspeak.tools.context import Context
from chartspeak.tools.toolbox import with_ids
from chartspeak.workspace.renumber import Renumbering
from chartspeak.workspace.workspace import Workspace

LOADING_TOOLS = ("load_chart", "step_watchlist", "set_layout", "select_chart")


@dataclass
class TurnOutcome:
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

    def halt(self, reason: str, query: str) -> None:
        self.fail("cancelled", reason)
        if reason != STOPPED:
            self.choices = (Choice(label="Send it again", sentence=query),)


async def end(turn: Turn, outcome: TurnOutcome) -> ReplyFrame:
    """The next sentence may start as soon as the reply is stored: it does not wait for the tab."""
    endings: list[tuple[Exchange, Workspace, ReplyFrame]] = []

    def conclude(revision: Revision, ids: Renumbering) -> Conclusion:
        commands = (*turn.commands, *revision.commands)
        if outcome.error and outcome.error.code == "not_understood":
            revision.head = revision.head.but(key_advised=True)
        exchange = _exchange(turn, outcome, commands, [*turn.calls, *with_ids(turn.staged_calls, ids)])
        reply = reply_frame(turn.context, exchange, revision.workspace)
        endings.append((exchange, revision.workspace, reply))
        frame = None if commands and exchange.render == "unconfirmed" else reply.as_json
        return Conclusion(exchange, frame, _halt_reason(exchange, outcome, reply.chart_state.symbol))

    try:
        await turn.place.finish(conclude, turn.context.staged)
    except (Refused, Halted) as problem:
        turn.drop_staged()
        if isinstance(problem, Halted):
            outcome.halt(str(problem), turn.query)
        else:
            outcome.fail("refused", str(problem))
        await turn.place.finish(conclude)
    exchange, workspace, reply = endings[-1]
    if not (reply.chart_commands and reply.render == "unconfirmed"):
        return reply
    render, error = await turn.wait_for_render()
    why = error and ("." if error in reply.text else f": {error}")
    exchange = exchange.but(
        render=render, text=sentences(reply.text, why and f"The page could not draw it{why}")
    )
    reply = reply_frame(turn.context, exchange, workspace)
    await turn.place.announce(exchange, reply.as_json)
    return reply


def reply_frame(context: Context, exchange: Exchange, workspace: Workspace) -> ReplyFrame:
    return ReplyFrame(
        **vars(exchange),
        chart_state=context.session.chart_of(workspace).shown(),
        tools_used=tuple(call.name for call in exchange.tool_calls),
        session_id=context.session_id,
        source=context.market.source_of(workspace.chart.symbol),
    )


def failed_exchange(query: str, request_id: str, code: ErrorCode, message: str) -> Exchange:
    """For a request that neither the grammar nor a model got to read."""
    problem = Problem(code=code, message=message)
    return Exchange(
        query=query,
        text=message,
        request_id=request_id,
        timestamp=int(time.time()),
        model="none",
        error=problem,
    )


def _exchange(turn: Turn, outcome: TurnOutcome, commands: tuple[str, ...], calls: list[ToolCall]) -> Exchange:
    stays = (
        outcome.error
        and set(commands) - {"UNDO", "REDO"}
        and "What was already done stays, and undo takes it back."
    )
    return Exchange(
        **vars(outcome) | {"text": sentences(outcome.text, stays)},
        query=turn.query,
        request_id=turn.request_id,
        number=turn.place.number,
        timestamp=int(time.time()),
        chart_commands=commands,
        tool_calls=tuple(calls),
        replay=turn.context.latest_seen,
        render="unconfirmed" if turn.context.session.stored.has_tabs else "no_viewer",
    )


def _halt_reason(exchange: Exchange, outcome: TurnOutcome, shown: str) -> str | None:
    """Sentences sent while a symbol was loading were meant for it, and must not land on the old one."""
    if exchange.error and exchange.error.code == "cancelled":
        return None
    loads = [call.ok for call in exchange.tool_calls if call.name in LOADING_TOOLS]
    never_loaded = outcome.wanted_symbol and not loads and (exchange.error or exchange.choices)
    if not never_loaded and all(loads[-1:]):
        return None
    asked = textwrap.shorten(exchange.query, 60, placeholder="...")
    return f"Not run, because “{asked}” did not load a symbol. The chart is still on {shown}."
