"""Who may use the server: this machine alone, or whoever has the token. Never another site's page."""

import hmac
import re
from asyncio import sleep
from pathlib import Path
from urllib.parse import parse_qs

from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

COOKIE = "chartspeak"
COOKIE_S = 90 * 86_400
FAILURE_DELAY_S = 0.5
SIGN_IN_BYTES = 4_096

STATIC = Path(__file__).parent / "static"
LOCAL_HOST = re.compile(r"(([a-z0-9-]+\.)*localhost|127(\.[0-9]{1,3}){3}|\[::1\])(:[0-9]+)?", re.IGNORECASE)
POLICY = (
    "default-src 'self'; img-src 'self' data: blob:; media-src 'self' blob:; object-src 'none'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
HEADERS = [
    (b"content-security-policy", POLICY.encode()),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
]


class AccessGuard:
    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app = app
        self._token = token
        # Derived, so that the cookie does not give away the token, and a new token signs everyone out.
        self._cookie = hmac.new((token or "").encode(), b"chartspeak page", "sha256").hexdigest()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *HEADERS]
            await send(message)

        refusal = await self._intercept(HTTPConnection(scope), receive)
        return await (refusal or self._app)(scope, receive, send_with_headers)

    async def _intercept(self, connection: HTTPConnection, receive: Receive) -> Response | None:
        path, method = connection.scope["path"], connection.scope.get("method")
        if path == "/healthz" or (path == "/static/plain.css" and self._token):
            return None
        if not self._token:
            if not LOCAL_HOST.fullmatch(connection.headers.get("host", "")):
                return _refusal(
                    403, "With no token, this server answers to localhost alone. Set CHARTSPEAK_TOKEN."
                )
        elif path in ("/", "/signin") and method == "POST":
            return _from_another_site(connection) or await self._sign_in(Request(connection.scope, receive))
        elif path == "/signout" and method == "POST":
            return _from_another_site(connection) or _signed_out()
        elif path == "/signin":
            return _sign_in_page(200)
        elif not await self._is_authorized(connection):
            needed = "This server needs its token. Send it as `Authorization: Bearer`, or sign in at /."
            return _sign_in_page(401) if path == "/" else _refusal(401, needed)
        return _from_another_site(connection)

    async def _is_authorized(self, connection: HTTPConnection) -> bool:
        scheme, _, bearer = connection.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            return await _matches(bearer.strip().encode("latin-1"), self._token)
        cookie = connection.cookies.get(COOKIE)
        return cookie is not None and await _matches(cookie.encode(), self._cookie)

    async def _sign_in(self, request: Request) -> Response:
        body = b""
        async for chunk in request.stream():
            if len(body := body + chunk) > SIGN_IN_BYTES:
                return _refusal(413, "The sign-in form can be at most 4 kB.")
        typed = parse_qs(body.decode("latin-1")).get("token", [""])[0]
        if not await _matches(typed.strip().encode(), self._token):
            return _sign_in_page(401, "That is not this server's token.")
        response = RedirectResponse(f"/?{request.url.query}".rstrip("?"), 303)
        secure = request.headers.get("x-forwarded-proto", request.url.scheme) == "https"
        response.set_cookie(COOKIE, self._cookie, COOKIE_S, httponly=True, samesite="lax", secure=secure)
        return response


async def _matches(given: bytes, secret: str | None) -> bool:
    if secret and hmac.compare_digest(given, secret.encode()):
        return True
    await sleep(FAILURE_DELAY_S)
    return False


def _from_another_site(connection: HTTPConnection) -> Response | None:
    """Programs send neither of these headers. Following a link to the page itself is fine."""
    headers = connection.headers
    if "origin" in headers:
        foreign = headers["origin"].partition("://")[2].lower() != headers.get("host", "").lower()
    else:
        is_page = connection.scope["path"] in ("/", "/docs")
        foreign = not is_page and headers.get("sec-fetch-site") in ("cross-site", "same-site")
    return _refusal(403, "Pages of other sites may not use this server.") if foreign else None


def _signed_out() -> Response:
    response = Response(status_code=204)
    response.delete_cookie(COOKIE, httponly=True, samesite="lax")
    return response


def _refusal(status: int, detail: str) -> Response:
    return JSONResponse({"detail": detail}, status, {"WWW-Authenticate": "Bearer"} if status == 401 else None)


def _sign_in_page(status: int, problem: str = "") -> Response:
    page = (STATIC / "signin.html").read_text(encoding="utf-8").replace("{problem}", problem)
    return HTMLResponse(page, status, {"Cache-Control": "no-store", "WWW-Authenticate": "Bearer"})
