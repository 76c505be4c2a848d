import asyncio

import pytest

from chartspeak.alerts.checker import Checker
from tests.splits.stock import history, write


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "prices").mkdir()
    write(tmp_path / "prices", history())
    return tmp_path / "prices"


@pytest.fixture
async def app(open_app, folder, monkeypatch, request):
    """On NVDA, at 1,200. The grammar is slow to build, so only a test that is `talking` has it."""
    monkeypatch.setattr(Checker, "run", lambda _: asyncio.sleep(0))
    return await open_app(data=str(folder), grammar="talking" in request.fixturenames)


@pytest.fixture
def talking():
    """Marks a test that says sentences."""
