import gc
import itertools
import os
from contextlib import AsyncExitStack, ExitStack
from pathlib import Path

import httpx
import pytest
from hypothesis import HealthCheck, settings

import tests.loopback_only.sitecustomize  # noqa: F401
from chartspeak.settings import Settings
from chartspeak.store.redis import open_redis
from chartspeak.store.sqlite import open_sqlite
from chartspeak.web.app import create_app
from tests.harness import DEVELOPERS_OWN, NO_FEEDS, Redis, Server, answered

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")

for name in list(filter(DEVELOPERS_OWN.search, os.environ)):
    del os.environ[name]
os.environ |= NO_FEEDS

DATABASES = 1_000
_database_numbers = itertools.count()


def pytest_collection_finish():
    """As the server does: the collector need not keep walking all that has been imported."""
    gc.set_threshold(20_000)
    gc.freeze()


@pytest.fixture(scope="session")
def shared():
    """A folder of other people's price data, which cannot be part of the repository."""
    if not os.environ.get("CHARTSPEAK_SHARED"):
        pytest.skip("CHARTSPEAK_SHARED does not name a folder of real price data")
    return Path(os.environ["CHARTSPEAK_SHARED"]).resolve()


@pytest.fixture(scope="session")
def redis_server(tmp_path_factory):
    class Roomy(Redis):
        def command(self):
            return [*super().command(), "--databases", str(DATABASES)]

    with Roomy(tmp_path_factory.mktemp("redis")) as redis:
        yield redis


@pytest.fixture
def redis_url(redis_server):
    """An empty database."""
    return f"{redis_server.url}/{next(_database_numbers)}"


@pytest.fixture(params=["sqlite", "redis"])
async def store(request, tmp_path):
    opened = (
        open_redis(request.getfixturevalue("redis_url"))
        if request.param == "redis"
        else open_sqlite(tmp_path / "store.db")
    )
    async with opened as store:
        yield store


class App:
    """The whole application in the test's own process."""

    def __init__(self, services, http):
        self.services = services
        self.http = http

    async def say(self, sentence, session="main", **fields):
        body = {"query": sentence, "session_id": session, **fields}
        return answered(await self.http.post("/api/agent/voice-query", json=body))

    async def call(self, tool, session="main", **arguments):
        return answered(await self.http.post(f"/api/sessions/{session}/tools/{tool}", json=arguments))

    async def refusal(self, tool, session="main", **arguments):
        """The reason that a call is refused, having checked that it changed nothing."""
        before = (await self.http.get(f"/api/sessions/{session}")).json()
        response = await self.http.post(f"/api/sessions/{session}/tools/{tool}", json=arguments)
        assert response.status_code == 422, response.text
        assert (await self.http.get(f"/api/sessions/{session}")).json() == before
        return response.json()["detail"]

    async def chart(self, session="main"):
        return answered(await self.http.get(f"/api/sessions/{session}"))["chart_state"]


@pytest.fixture
async def open_app(tmp_path):
    """`await open_app(**settings)`: on the demo and SQLite unless they say otherwise."""
    async with AsyncExitStack() as stack:

        async def open_one(**chosen):
            app = create_app(
                Settings(**{"home": tmp_path / "home", "data": "demo", "speech": "browser", **chosen})
            )
            await stack.enter_async_context(app.router.lifespan_context(app))
            http = httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://localhost")
            return App(app.state.services, await stack.enter_async_context(http))

        yield open_one


@pytest.fixture
async def chartspeak(open_app):
    return await open_app()


@pytest.fixture
def serve(tmp_path):
    """`serve(*flags, **environment)` starts a real server, each with a home of its own."""
    homes = (tmp_path / f"server{number}" for number in itertools.count())
    with ExitStack() as stack:
        yield lambda *flags, **environment: stack.enter_context(Server(next(homes), *flags, **environment))


@pytest.fixture(scope="session")
def demo_server(tmp_path_factory):
    """One real server for every test that only needs a session of its own."""
    with Server(tmp_path_factory.mktemp("demo")) as server:
        yield server


@pytest.fixture
def session():
    return f"test-{os.urandom(6).hex()}"
