"""Where the operator has notifications sent: to a webhook as JSON, or to a service through apprise."""

import asyncio
import logging
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

from chartspeak.core.errors import Refused

TIMEOUT_S = 5
_CHAT_HOSTS = ("discord.com", "discordapp.com", "hooks.slack.com")
"""Their webhooks look like any other, but take only their own kind of message."""


class Route(ABC):
    name: str

    @abstractmethod
    async def send(self, message: Mapping[str, Any]) -> str | None:
        """Gives what went wrong, in words that hold no part of the address."""


class Webhook(Route):
    name = "the webhook"

    def __init__(self, url: str) -> None:
        import httpx  # A server with no route starts sooner without it.

        self._url, self._errors = url, (httpx.HTTPError, httpx.InvalidURL)
        self._client = httpx.AsyncClient(timeout=TIMEOUT_S)

    async def send(self, message: Mapping[str, Any]) -> str | None:
        try:
            response = await self._client.post(self._url, json=message)
        except self._errors as error:
            return f"it could not be reached ({type(error).__name__})"
        return None if response.is_success else f"it answered with status {response.status_code}"


class AppriseService(Route):
    def __init__(self, url: str) -> None:
        import apprise

        logging.getLogger("apprise").disabled = True  # Its messages can quote a token.
        service = apprise.Apprise.instantiate(url)
        if service is None:
            raise Refused("CHARTSPEAK_WEBHOOK_URL is neither a web address nor one that apprise can read.")
        service.overflow_mode = apprise.OverflowMode.SPLIT
        self.name, self._apprise = str(service.service_name), apprise.Apprise(service)

    async def send(self, message: Mapping[str, Any]) -> str | None:
        text = message["text"].replace("@", "@\u200b")  # A label must not call @everyone.
        taken = await asyncio.to_thread(self._apprise.notify, text, title="chartspeak", body_format="text")
        return None if taken else "it refused the message, or could not be reached"


def route_to(url: str) -> Route:
    """Loads a library, so do not call it on the event loop."""
    parts = urlsplit(url)
    is_webhook = parts.scheme in ("http", "https") and parts.hostname and parts.hostname not in _CHAT_HOSTS
    return Webhook(url) if is_webhook else AppriseService(url)
