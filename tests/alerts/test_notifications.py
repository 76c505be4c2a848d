"""What reaches a phone: fired alerts, tests and scheduled reports."""

import asyncio

import pytest
from apprise.plugins.discord import NotifyDiscord

from chartspeak.agent.reports import Reports, last_due
from chartspeak.alerts.checker import Checker
from chartspeak.alerts.ledger import OUTBOX, Ledger
from chartspeak.alerts.outbox import Outbox
from chartspeak.alerts.route import route_to
from chartspeak.core.errors import Refused
from chartspeak.market.instruments import instrument_of
from chartspeak.market.view import MarketView
from chartspeak.workspace.schedules import Schedule
from tests.market.stage import at
from tests.receiver import Receiver
from tests.splits.stock import history, then, write

DISCORD = f"https://discord.com/api/webhooks/123456789012345678/{'s3cret' * 11}"


@pytest.fixture
def receiver(monkeypatch):
    with Receiver() as receiver:
        monkeypatch.setattr(NotifyDiscord, "notify_url", f"http://{receiver.address}")
        yield receiver


@pytest.fixture
def open_with(open_app, tmp_path, monkeypatch):
    """On NVDA, at 1,200. Nothing is checked or sent until a test says so."""
    for owner, name in ((Checker, "run"), (Outbox, "keep_posting"), (Reports, "run")):
        monkeypatch.setattr(owner, name, lambda _: asyncio.sleep(0))
    write(tmp_path, history())
    return lambda url: open_app(data=str(tmp_path), webhook_url=url)


async def fire(app, folder, **alert):
    await app.call("create_alert", **alert)
    write(folder, then(history(), 1_300))
    services = app.services
    await Checker(services.sessions, services.market.live, Ledger(services.store), to_webhook=True).check()


async def test_a_webhook_is_tried_until_it_takes_it_by_one_process_at_a_time(open_with, receiver, tmp_path):
    app = await open_with(url := f"http://{receiver.address}/hook")
    await fire(app, tmp_path, price=1_250)
    receiver.statuses, problems = [500, 404], []
    for now in (0, 0.5, 10, 20, 30):
        await asyncio.gather(*(Outbox(app.services.store, route_to(url)).post_due(now) for _ in range(3)))
        problems.append((await app.call("get_notifications"))["result"]["problem"])
    assert [(post["id"], post["symbol"], post["price"]) for post in receiver.posts] == [
        ("main:a1", "NVDA", 1_313)
    ] * 3
    assert ("status 500" in problems[0], "status 404" in problems[2], problems[3]) == (True, True, None)
    assert await app.services.store.read_records([OUTBOX]) == [{}]


@pytest.mark.parametrize(("url", "field"), [(DISCORD, "content"), ("ntfy://{}/topic", "message")])
async def test_a_service_gets_its_own_kind_of_message(open_with, receiver, tmp_path, url, field):
    app = await open_with(url := url.format(receiver.address))
    await app.call("watch_symbol", symbol="NVDA", list="@everyone")
    await fire(app, tmp_path, formula="close > 1250", list="@everyone")
    await Outbox(app.services.store, route_to(url)).post_due(0)
    assert ("NVDA" in receiver.posts[0][field], "@everyone" in receiver.posts[0][field]) == (True, False)


async def test_a_test_alert_proves_the_route_and_shows_no_part_of_it(open_with, receiver, caplog):
    app = await open_with(DISCORD)
    receiver.statuses = [401]
    refused = await app.say("send a test alert")
    assert "not reaching Discord" in refused["text"]
    assert "s3cret" not in f"{refused} {caplog.text}"
    assert (await app.say("send me a test alert"))["text"] == "I sent a test, and Discord took it."
    assert (await app.call("get_notifications"))["result"]["problem"] is None


async def test_with_no_route_or_a_bad_one_the_setting_is_named(chartspeak):
    assert "Set CHARTSPEAK_WEBHOOK_URL" in await chartspeak.refusal("send_test_alert")
    with pytest.raises(Refused, match="neither a web address"):
        route_to("carrier://pigeon")


async def test_a_scheduled_scan_is_sent_once_for_each_close(open_with, receiver, tmp_path, monkeypatch):
    app = await open_with(url := f"http://{receiver.address}")
    services = app.services
    write(tmp_path, then(history(), 1_300, 1_100))
    with monkeypatch.context() as then_:
        then_.setattr(MarketView, "now", at("2024-06-10 12:00"))
        for sentence in ("watch nvda", "which of mine are above 1250", "run that every day after the close"):
            reply = await app.say(sentence)
    assert "every trading day after the close, to the webhook" in reply["text"]
    before = await app.chart()
    for now in ("2024-06-10 16:10", "2024-06-10 16:31", "2024-06-10 23:00", "2024-06-11 17:00"):
        servers = (
            Reports(services.sessions, services.market.live, services.toolbox, Ledger(services.store))
            for _ in range(2)
        )
        await asyncio.gather(*(each.send_due(at(now)) for each in servers))
        await Outbox(services.store, route_to(url)).post_due(0)
    assert [post["text"].partition(" symbol")[0] for post in receiver.posts] == ["1 of 1", "None of 1"]
    assert await app.chart() == before

    assert "no longer send the scan" in (await app.say("stop the daily scan"))["text"]
    assert "restored the sending of the scan" in (await app.say("undo"))["text"]
    await app.say("send me the brief every morning")
    assert len((await app.call("get_notifications"))["result"]["schedules"]) == 2


@pytest.mark.parametrize(
    ("when", "every", "now", "due"),
    [
        ("after_close", "day", "2024-07-04 20:00", "2024-07-03 13:30"),
        ("before_open", "day", "2024-07-08 08:59", "2024-07-05 09:00"),
        ("after_close", "week", "2024-04-03 20:00", "2024-03-28 16:30"),
        ("before_open", "week", "2024-05-30 20:00", "2024-05-28 09:00"),
    ],
)
def test_reports_keep_to_holidays_and_early_closes(when, every, now, due):
    schedule = Schedule(
        tool="get_morning_brief", arguments={}, when=when, every=every, hours_of="AAPL", title="", set_at=0
    )
    assert last_due(schedule, instrument_of("AAPL", "yahoo").hours, at(now)) == at(due)
