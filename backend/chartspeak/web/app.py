"""Puts the routes, the page and the guards together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path

from fastapi import APIRouter, FastAPI, HTTPException, Response
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from prometheus_client import CONTENT_TYPE_LATEST

from chartspeak import metrics
from chartspeak.services import open_services
from chartspeak.settings import Settings
from chartspeak.web import api_docs, formula_routes, market_routes, session_routes, tab, voice
from chartspeak.web.access import STATIC, AccessGuard
from chartspeak.web.deps import ServerParts
from chartspeak.web.errors import Failure, handle_errors
from chartspeak.web.limits import BodyLimits
from chartspeak.web.mcp_route import McpRoute

PAGE = Path(__file__).parent / "page"

router = APIRouter()


@router.get("/", include_in_schema=False)
async def read_page() -> Response:
    if not (PAGE / "index.html").is_file():
        raise HTTPException(503, "The page has not been built. Run `make setup`.")
    return FileResponse(PAGE / "index.html", headers={"Cache-Control": "no-cache"})


@router.get("/healthz")
async def read_health(services: ServerParts) -> dict[str, str]:
    """200 while the store answers and can save, else 503. It needs no token."""
    await services.store.check()
    return {"status": "ok"}


@router.get("/metrics", response_class=Response)
async def read_metrics() -> Response:
    """Counts and latencies, for Prometheus."""
    return Response(metrics.exposition(), media_type=CONTENT_TYPE_LATEST)


def create_app(settings: Settings) -> FastAPI:
    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        async with open_services(settings) as app.state.services:
            yield

    app = FastAPI(
        title="chartspeak",
        version=version("chartspeak"),
        lifespan=lifespan,
        docs_url=None,
        redoc_url=None,
        responses={422: {"model": Failure}, "default": {"model": Failure}},
    )
    for routes in (session_routes, market_routes, formula_routes, voice, tab, api_docs):
        app.include_router(routes.router)
    app.include_router(router)
    app.add_route("/mcp", McpRoute(), methods=["POST"])  # type: ignore[arg-type]
    app.mount("/static", StaticFiles(directory=STATIC))
    app.mount("/assets", StaticFiles(directory=PAGE / "assets", check_dir=False))
    handle_errors(app)
    app.add_middleware(BodyLimits)
    app.state.needs_token = settings.token is not None
    app.add_middleware(AccessGuard, token=settings.token.get_secret_value() if settings.token else None)
    return app
