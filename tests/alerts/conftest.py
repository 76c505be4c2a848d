import asyncio

import pytest

from chartspeak.alerts.checker import Checker
from tests.alerts.desk import DAY, START, Desk


@pytest.fixture
async def desk(open_app, tmp_path, monkeypatch):
    monkeypatch.setattr(Checker, "run", lambda _: asyncio.sleep(0))
    desk = Desk(tmp_path)
    for day in range(40):
        desk.put(START + day * DAY, 100 + day % 2, high=150 if day in (5, 39) else 102, low=99)
    desk.app = await open_app(data=str(tmp_path))
    return desk
