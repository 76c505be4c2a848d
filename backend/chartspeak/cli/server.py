"""Starts the server: checks that it may, chooses the data source, and runs one process or several."""

import asyncio
import gc
import ipaddress
import logging
import os
import socket
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial

import uvicorn
from fastapi import FastAPI
from filelock import FileLock, Timeout
from uvicorn.supervisors import Multiprocess

from chartspeak.core.errors import Refused
from chartspeak.market.market import choose_source
from chartspeak.metrics import SHARED_FOLDER_VARIABLE
from chartspeak.redaction import redacted, remember_secrets
from chartspeak.services import FINISH_TURNS_S, open_services, open_store
from chartspeak.settings import Settings
from chartspeak.web.app import create_app
from chartspeak.web.limits import JSON_BYTES

log = logging.getLogger("chartspeak")

SHORT_TOKEN = 16
LOCK_WAIT_S = 1


class _Redacting(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return redacted(super().format(record))


def run(settings: Settings) -> None:
    _start_logging()
    _check_exposure(settings)
    with _sqlite_lock(settings), ExitStack() as stack:
        chosen = asyncio.run(_with_source_chosen(settings))
        listening = stack.enter_context(_listen(settings))
        config = uvicorn.Config(
            partial(_app, chosen),
            factory=True,
            workers=settings.workers,
            log_config=None,
            access_log=False,
            server_header=False,
            ws_max_size=4 * JSON_BYTES,  # so that a frame just past the limit gets an answer, not a close
            ws_per_message_deflate=False,
            timeout_graceful_shutdown=FINISH_TURNS_S,
            timeout_worker_healthcheck=30,
        )
        log.info("Serving the chart at %s", settings.url)
        if settings.workers == 1:
            uvicorn.Server(config).run([listening])
        else:
            os.environ[SHARED_FOLDER_VARIABLE] = stack.enter_context(tempfile.TemporaryDirectory())
            Multiprocess(config, sockets=[listening]).run()


def _app(settings: Settings) -> FastAPI:
    """Runs in each worker."""
    remember_secrets(os.environ)
    _start_logging()
    app = create_app(settings)
    gc.freeze()  # What has been imported lives for ever, and the collector need not keep walking it.
    return app


def _start_logging() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Redacting("%(asctime)s %(levelname)s %(message)s"))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    log.setLevel(logging.INFO)


def _check_exposure(settings: Settings) -> None:
    if settings.token:
        if len(settings.token.get_secret_value()) < SHORT_TOKEN:
            log.warning("CHARTSPEAK_TOKEN is short enough to guess. `openssl rand -hex 32` makes a good one.")
    elif not (settings.allow_remote or _is_loopback(settings.host)):
        raise Refused(
            f"Listening on {settings.host} with no token would let others use your chart and your keys. "
            "Set CHARTSPEAK_TOKEN, or pass --allow-remote if something else keeps them out."
        )


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


@contextmanager
def _sqlite_lock(settings: Settings) -> Iterator[None]:
    """SQLite cannot tell one server what another has changed, so their tabs would fall out of step."""
    if settings.redis_url:
        yield
        return
    if settings.workers > 1:
        raise Refused("SQLite serves one process. Set REDIS_URL to use --workers.")
    settings.home.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(settings.home / "server.lock").acquire(timeout=LOCK_WAIT_S)
    except Timeout:
        raise Refused(
            f"Another server is already using the SQLite store in {settings.home}, and SQLite serves one. "
            "Stop it, give this one its own --home, or set REDIS_URL for both."
        ) from None
    with lock:
        yield


async def _with_source_chosen(settings: Settings) -> Settings:
    """Choose the data source once for all workers, and try the settings while an error can still be plain."""
    async with open_store(settings) as store:
        data = await choose_source(settings.data, store, settings.access)
    chosen = settings if data == "demo" else settings.model_copy(update={"data": data})
    async with open_services(chosen, background=False) as services:
        model = services.orchestrator.model
    if chosen.data == "auto":
        log.warning(
            "Yahoo could not be reached, so this is the demo. Prices are SIMULATED. For real ones, press "
            "“Use real prices” on the page, or use --data yahoo or a folder of price files."
        )
    elif data == "demo":
        log.warning("Prices are SIMULATED. For real ones, use --data yahoo or a folder of price files.")
    access = settings.access
    if not access.has_alpaca_key and (data == "alpaca" or access.alpaca_key_id or access.alpaca_secret):
        log.warning("Alpaca is not used until both APCA_API_KEY_ID and APCA_API_SECRET_KEY are set.")
    where = "Redis" if settings.redis_url else settings.database
    log.info("Prices: %s. Store: %s. Model: %s.", data, where, model.name if model else "none")
    return chosen


def _listen(settings: Settings) -> socket.socket:
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        listening = socket.create_server((settings.host, settings.port), family=family, backlog=2_048)
    except OSError as error:
        raise Refused(
            f"Cannot listen on {settings.host}:{settings.port}: {error.strerror}. Try another --port."
        ) from None
    listening.set_inheritable(True)
    return listening
