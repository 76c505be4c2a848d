"""Routes for turns, sessions and tools."""

import asyncio
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Query, Request, Response

from chartspeak.agent.reply import Reply
from chartspeak.agent.request import SessionId, TurnRequest
from chartspeak.core.errors import Refused
from chartspeak.core.instrument import FeedName
from chartspeak.core.validation import Frozen
from chartspeak.formulas.indicators import INDICATORS
from chartspeak.language import EXAMPLES
from chartspeak.sessions import turns
from chartspeak.sessions.conversation import Exchange
from chartspeak.sessions.sessions import SessionSummary
from chartspeak.tools.answer import reply_text
from chartspeak.tools.definition import SchemaFormat
from chartspeak.web.access import COOKIE
from chartspeak.web.deps import ServerParts
from chartspeak.web.notes_csv import notes_csv
from chartspeak.workspace.state import ShownChart

router = APIRouter(prefix="/api")

JSON_BODY = {"requestBody": {"content": {"application/json": {"schema": {"type": "object"}}}}}


class SessionState(Frozen):
    epoch: str
    seq: int
    chart_state: ShownChart


class ToolOutcome(SessionState):
    result: Any
    text: str
    chart_commands: list[str]


class ToolSummary(Frozen):
    name: str
    description: str


class About(Frozen):
    source: FeedName
    real_prices_on_offer: bool
    """Whether the demo is only a fallback, which `POST /api/real-prices` leaves."""
    model: str | None
    examples: tuple[str, ...]
    tools: list[ToolSummary]
    spoken: dict[str, str]
    """How to say the indicators' titles that are not spelled out."""
    signed_in: bool
    """Whether the caller came with the sign-in cookie, and so can sign out."""


@router.post("/agent/voice-query", response_model=Reply)
async def take_turn(request: TurnRequest, services: ServerParts) -> Response:
    """Carry out a sentence, after any that the session has waiting."""
    reply = await services.orchestrator.answer(request)
    return Response(reply.as_json, media_type="application/json")


@router.get("/sessions")
async def list_sessions(services: ServerParts) -> list[SessionSummary]:
    """Every session that is stored."""
    return await services.sessions.listed()


@router.delete("/sessions/{session_id}", status_code=204)
async def delete_session(session_id: SessionId, services: ServerParts) -> None:
    """Delete a session with its drawings, alerts, lists and conversation. This cannot be undone."""
    if not await services.sessions.delete(session_id):
        raise HTTPException(404, f"There is no session {session_id}.")


@router.get("/sessions/{session_id}")
async def read_session(session_id: SessionId, services: ServerParts) -> SessionState:
    """A session's chart. One that has never been changed reads as a new chart, and is not stored."""
    session = await services.sessions.open(session_id)
    await services.follow_splits(session)
    return SessionState(epoch=session.head.epoch, seq=session.head.seq, chart_state=session.chart.shown())


@router.get("/sessions/{session_id}/conversation")
async def read_conversation(session_id: SessionId, services: ServerParts) -> list[Exchange]:
    """A session's last 200 turns, oldest first."""
    return await turns.history(await services.sessions.open(session_id))


@router.get("/sessions/{session_id}/notes.csv", response_class=Response)
async def export_notes(session_id: SessionId, services: ServerParts) -> Response:
    """All of a session's notes, oldest first, for a spreadsheet."""
    workspace = (await services.sessions.open(session_id)).stored.workspace
    return Response(
        await asyncio.to_thread(notes_csv, workspace.notes()),
        media_type="text/csv",
        headers={"Content-Disposition": 'attachment; filename="notes.csv"'},
    )


@router.post("/sessions/{session_id}/tools/{name}", openapi_extra=JSON_BODY, response_model=ToolOutcome)
async def call_tool(session_id: SessionId, name: str, request: Request, services: ServerParts) -> Response:
    """Call one tool, with its arguments as the body. A refused call changes nothing."""
    session, call = await services.call_tool(session_id, name, await request.body())
    if not call.ok:
        raise Refused(call.error) if name in services.toolbox else HTTPException(404, call.error)
    outcome = ToolOutcome(
        epoch=session.head.epoch,
        seq=session.head.seq,
        chart_state=session.chart.shown(),
        result=call.result,
        text=reply_text([call]),
        chart_commands=session.committed,
    )
    return Response(outcome.model_dump_json(), media_type="application/json")


@router.get("/tools")
async def list_tools(
    services: ServerParts, form: Annotated[SchemaFormat, Query(alias="format")] = "openai"
) -> list[dict[str, Any]]:
    """Every tool's schema, in a provider's format."""
    return [tool.schema(form) for tool in services.toolbox]


@router.get("/about")
async def read_about(request: Request, services: ServerParts) -> About:
    """What this server runs on, and sentences that it understands."""
    model = services.orchestrator.model
    tools = [ToolSummary(name=tool.name, description=tool.description) for tool in services.toolbox]
    return About(
        source=services.market.live.source,
        real_prices_on_offer=services.market.real_prices.on_offer,
        model=model.name if model else None,
        examples=EXAMPLES,
        tools=tools,
        spoken={row.title: row.spoken for row in INDICATORS.values() if row.spoken},
        signed_in=request.app.state.needs_token and COOKIE in request.cookies,
    )
