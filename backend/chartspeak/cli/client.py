"""How the terminal reaches the running server."""

import httpx

from chartspeak.core.errors import Refused
from chartspeak.sessions.conversation import Exchange
from chartspeak.settings import Settings

TIMEOUT_S = 75


def authorization(settings: Settings) -> dict[str, str]:
    return {"Authorization": f"Bearer {settings.token.get_secret_value()}"} if settings.token else {}


def no_server(url: str) -> str:
    return f"No server answers at {url}. Start one with `chartspeak serve`, or give its --url."


def send_sentence(settings: Settings, url: str | None, session_id: str, sentence: str) -> Exchange:
    url = (url or settings.url).rstrip("/")
    body = {"query": sentence, "session_id": session_id}
    try:
        response = httpx.post(
            f"{url}/api/agent/voice-query", json=body, headers=authorization(settings), timeout=TIMEOUT_S
        )
    except (httpx.HTTPError, httpx.InvalidURL):
        raise Refused(no_server(url)) from None
    if response.status_code == 401:
        raise Refused("The server needs its token. Set CHARTSPEAK_TOKEN to it.")
    try:
        if response.is_success:
            return Exchange.model_validate_json(response.content)
        raise Refused(response.json()["detail"])
    except (ValueError, KeyError):
        raise Refused(f"{url} answered {response.status_code}, and not as chartspeak does.") from None
