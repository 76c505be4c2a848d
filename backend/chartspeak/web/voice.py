"""Spoken turns, and the state of the server's recogniser."""

from typing import Annotated

from fastapi import APIRouter, Form, HTTPException, UploadFile
from pydantic import ValidationError

from chartspeak.agent.reply import Reply
from chartspeak.agent.request import RequestId, SessionId, TurnRequest
from chartspeak.market.symbols.listings import directory
from chartspeak.services import Services
from chartspeak.voice import NotHeard, SpeechStatus
from chartspeak.web.deps import ServerParts
from chartspeak.workspace.state import TabView

router = APIRouter(tags=["voice"])


@router.post("/api/agent/voice-audio")
async def voice_audio(
    services: ServerParts,
    audio: UploadFile,
    session_id: Annotated[SessionId | None, Form()] = None,
    request_id: Annotated[RequestId | None, Form()] = None,
    view: Annotated[str, Form(description="What the tab is looking at, as JSON")] = "{}",
) -> Reply:
    """A turn from a recording: WebM, Ogg, MP4 or WAV, up to 60 s and 10 MB. The first waits for the model."""
    try:
        seen = TabView.model_validate_json(view)
    except ValidationError as error:
        raise HTTPException(422, f"view: {error.errors()[0]['msg']}") from error
    await services.speech_quota.spend()
    names = await _spoken_names(services, session_id)
    try:
        words = await services.transcriber.transcribe(await audio.read(), names)
    except NotHeard as problem:
        reply = await services.orchestrator.unheard(session_id, f"{problem} Nothing was changed.")
        return reply.but(transcript="")
    request = TurnRequest(query=words, session_id=session_id, request_id=request_id, view=seen, spoken=True)
    return (await services.orchestrator.answer(request)).but(transcript=words)


@router.get("/api/speech")
async def speech_status(services: ServerParts) -> SpeechStatus:
    """Who transcribes, and how far the model's download has come."""
    return services.transcriber.status()


@router.post("/api/speech/prepare")
async def prepare_speech(services: ServerParts) -> SpeechStatus:
    """Start to fetch and load the model in the background, or try again after a failure."""
    services.transcriber.prepare()
    return services.transcriber.status()


async def _spoken_names(services: Services, session_id: str | None) -> list[str]:
    """What this session's symbols are called aloud, the likeliest first."""
    if session_id is None:
        return []
    chart = (await services.sessions.open(session_id)).chart
    drawn_on = [instrument.symbol for instrument in reversed(chart.workspace.drawn_on())]
    names = []
    for symbol in (chart.symbol, *chart.compare, *chart.watchlist, *drawn_on):
        if listing := directory().get(symbol):
            names.append(listing.name)
        if symbol.isalpha():
            names.append(symbol)
    return list(dict.fromkeys(names))
