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
async def app(open_app, folder, monkeypatch):
    """On NVDA, at 1,200."""
    monkeypatch.setattr(Checker, "run", lambda _: asyncio.sleep(0))
    return await open_app(data=str(folder))
