"""Export and restore, and the promise that what a release stored opens in every later one."""

import pytest

from chartspeak.alerts import checker
from chartspeak.alerts.ledger import Ledger
from chartspeak.cli.backup import export_lines, restore_lines
from chartspeak.cli.stored import export_to
from chartspeak.core.errors import Refused
from chartspeak.settings import Settings
from chartspeak.store.base import Change
from tests.harness import ROOT
from tests.market.stage import until

VERSION_1 = (ROOT / "tests/fixtures/v1/export.jsonl").read_bytes().splitlines()


async def exported(store):
    return [line.encode() async for line in export_lines(store)]


@pytest.mark.parametrize("on_redis", [False, True])
async def test_a_version_1_session_opens_whole(open_app, redis_url, on_redis):
    app = await open_app(redis_url=redis_url if on_redis else None)
    await restore_lines(app.services.store, VERSION_1, replace=False)
    assert (await app.http.get("/api/imports")).json()[0]["symbol"] == "MINE"
    chart = await app.chart()
    assert (chart["symbol"], chart["scale"], chart["watchlist"]) == ("MINE", "log", ["MINE", "SPY"])
    assert [item["indicator"] for item in chart["indicators"]] == ["MACD", "SMA"]
    assert [item["type"] for item in chart["drawings"]] == ["support", "trendline", "fibonacci", "plan"]
    alerts = (await app.call("list_alerts"))["result"]["alerts"]
    assert [(alert["fired"] is not None, alert["unread"]) for alert in alerts] == [
        (True, True),
        (False, False),
    ]
    conversation = (await app.http.get("/api/sessions/main/conversation")).json()
    assert conversation[0]["chart_commands"] == ["SUPPORT:190.00"]
    assert (await app.call("redo"))["chart_state"]["style"] == "line"
    assert (await app.call("load_chart", symbol="AAPL"))["chart_state"]["drawings"][0]["price"] == 190
    for _ in range(3):
        chart = (await app.call("undo"))["chart_state"]
    assert chart["scale"] == "linear"


async def test_an_export_restores_to_the_same_export_without_its_caches(store):
    await restore_lines(store, VERSION_1, replace=False)
    await store.write(Change("cache:anything", {"a": b"1"}))
    once = await exported(store)
    assert len(once) == len(VERSION_1) - 1  # `watched` is worked out again
    await restore_lines(store, once, replace=False)
    assert await exported(store) == once


async def test_a_session_in_use_is_overwritten_only_when_asked(chartspeak):
    store = chartspeak.services.store
    mine = await chartspeak.call("add_chart_indicator", indicator="OBV")
    with pytest.raises(Refused, match="already holds session:main"):
        await restore_lines(store, VERSION_1, replace=False)
    assert await chartspeak.chart() == mine["chart_state"]
    await restore_lines(store, VERSION_1, replace=True)
    assert (await chartspeak.chart())["symbol"] == "MINE"


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        (VERSION_1[:-1], "of its"),
        ([*VERSION_1[:-1], VERSION_1[-1][:20]], "damaged"),
        ([b"Date,Close"], "not a file"),
        ([], "not a file"),
    ],
)
async def test_a_broken_export_restores_nothing(store, lines, reason):
    with pytest.raises(Refused, match=reason):
        await restore_lines(store, lines, replace=False)
    assert await store.records() == {}


async def test_an_empty_store_is_not_exported_over_a_backup(tmp_path, redis_url):
    backup = tmp_path / "backup.jsonl"
    backup.write_text("yesterday's")
    with pytest.raises(Refused, match="nothing was exported"):
        await export_to(Settings(home=tmp_path, redis_url=redis_url), backup)
    assert ([path.name for path in tmp_path.iterdir()], backup.read_text()) == (
        ["backup.jsonl"],
        "yesterday's",
    )


async def test_alerts_restored_under_a_running_server_are_checked_at_once(open_app, redis_url, monkeypatch):
    monkeypatch.setattr(checker, "EVERY_S", 0.01)
    app, prices = await open_app(redis_url=redis_url), "Date,Close\n2024-01-02,10\n2024-01-03,11\n"
    store, ledger = app.services.store, Ledger(app.services.store)
    await app.http.put("/api/bars/MINE", content=prices)
    await app.call("create_alert", symbol="MINE", price=20)
    backup = await exported(store)
    for _ in range(2):
        await app.http.put("/api/bars/MINE", content=prices + "2024-01-04,21\n")
        await until(lambda: ledger.firings("main"))
        await restore_lines(store, backup, replace=True)
        assert await ledger.firings("main") == {}
