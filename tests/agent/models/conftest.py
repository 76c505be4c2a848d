import asyncio
import json
import socket
from contextlib import AsyncExitStack

import pytest
import uvicorn
import websockets

from chartspeak.settings import Settings
from chartspeak.web.app import create_app
from tests.fake_model import FORMATS, FakeModel

WAIT_S = 20


@pytest.fixture(params=FORMATS)
def wire(request):
    return request.param


@pytest.fixture
def model():
    with FakeModel() as model:
        yield model


@pytest.fixture
def chosen(model, wire):
    return {"model": model.name(wire), "model_url": model.url(wire)}


@pytest.fixture
async def app(open_app, chosen):
    """Every sentence goes to the scripted model."""
    return await open_app(**chosen, grammar=False)


class Tab:
    """Stands in for the page: keeps every frame, and reports each state as drawn, or as `render_error`."""

    def __init__(self, connection):
        self.frames = []
        self.render_error = None
        self._connection = connection

    async def send(self, **frame):
        await self._connection.send(json.dumps(frame))

    async def until(self, kind):
        async with asyncio.timeout(WAIT_S):
            while True:
                self.frames.append(frame := json.loads(await self._connection.recv()))
                if frame["type"] == "state":
                    await self.send(type="rendered", seq=frame["seq"], error=self.render_error)
                if frame["type"] == kind:
                    return frame

    async def say(self, sentence, **fields):
        await self.send(type="query", query=sentence, **fields)
        return await self.until("reply")

    def all(self, kind, field):
        return [frame[field] for frame in self.frames if frame["type"] == kind]


@pytest.fixture
async def tab(tmp_path, chosen):
    app = create_app(Settings(home=tmp_path, data="demo", speech="browser", grammar=False, **chosen))
    server = uvicorn.Server(uvicorn.Config(app, log_config=None))
    async with AsyncExitStack() as stack:
        listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        stack.push_async_callback(asyncio.gather, asyncio.create_task(server.serve([listener])))
        stack.callback(setattr, server, "should_exit", True)
        url = f"ws://127.0.0.1:{listener.getsockname()[1]}/ws/main"
        tab = Tab(await stack.enter_async_context(websockets.connect(url, open_timeout=WAIT_S)))
        await tab.until("state")
        yield tab
