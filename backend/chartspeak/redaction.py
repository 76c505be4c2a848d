"""Keeps keys out of pages and logs, even when someone else's error message quotes one."""

import re
from collections.abc import Mapping

SECRET_NAME = re.compile(r"KEY|TOKEN|SECRET|PASSWORD|^REDIS_URL$|WEBHOOK_URL$")
SHORTEST_SECRET = 8

_secrets: set[str] = set()


def remember_secrets(environ: Mapping[str, str]) -> None:
    _secrets.update(
        value for name, value in environ.items() if SECRET_NAME.search(name) and len(value) >= SHORTEST_SECRET
    )


def redacted(text: str) -> str:
    for secret in sorted(_secrets, key=len, reverse=True):
        text = text.replace(secret, "[hidden]")
    return text
