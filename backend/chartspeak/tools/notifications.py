"""Tools for what is sent to the trader's phone: a test, and scans or briefs at set times."""

import secrets
from collections import Counter
from typing import Annotated, Any

from pydantic import Field

from chartspeak.alerts.ledger import Post, ReportText
from chartspeak.alerts.outbox import Outbox
from chartspeak.analysis.words import list_title
from chartspeak.core.errors import Refused
from chartspeak.core.interval import DAILY, Interval
from chartspeak.core.validation import NUMERIC, Frozen
from chartspeak.core.words import capitalized, sentences
from chartspeak.formulas.describe import described_formula
from chartspeak.formulas.printing import text_of
from chartspeak.tools.answer import Answer
from chartspeak.tools.context import Context
from chartspeak.tools.definition import tool
from chartspeak.tools.formulas import read_formula
from chartspeak.tools.lists import ListName, list_called
from chartspeak.workspace.commands import PutItem
from chartspeak.workspace.schedules import Every, Schedule, When
from chartspeak.workspace.workspace import SCHEDULES, Key

_TIMES = {
    ("day", "after_close"): "every trading day after the close",
    ("day", "before_open"): "every trading day before the open",
    ("week", "after_close"): "after each week's last close",
    ("week", "before_open"): "before each week's first open",
}


class Scheduled(Answer):
    id: str


class ScheduleRow(Frozen):
    id: str
    text: str


class Notifications(Answer):
    route: str | None
    """Where they go, by name. None if nowhere."""
    problem: str | None
    """Why the last was not sent."""
    schedules: tuple[ScheduleRow, ...]


@tool(for_models=False)
async def send_test_alert(context: Context) -> Answer:
    """Send a message by the route that alerts take, and say whether it was taken."""
    outbox = _outbox(context)
    message = ReportText(time=context.live.now, text="This is a test. Your alerts will arrive here.")
    post = Post(kind="test", session_id=context.session_id, simulated=False, firing=message)
    if problem := await outbox.send(f"{context.session_id}:test:{secrets.token_hex(4)}", post):
        raise Refused(_problem_text(outbox, problem))
    return Answer(text=f"I sent a test, and {outbox.route.name} took it.")


@tool(for_models=False)
async def schedule_report(
    context: Context,
    when: When = "after_close",
    every: Every = "day",
    condition: str | None = None,
    sort: str | None = None,
    list: ListName | None = None,
    interval: Interval = DAILY,
    ascending: bool = False,
    limit: Annotated[int, Field(ge=1), NUMERIC] | None = None,
) -> Scheduled:
    """Have a scan sent at set times, with screen_watchlist's arguments. With none, the morning brief."""
    outbox, among = _outbox(context), list_called(context, list)
    tree = await read_formula(context, condition, condition=True) if condition else None
    order = await read_formula(context, sort) if sort else None
    if not (tree or order) and (list or limit):
        raise Refused("The brief is of the whole list in use. For a scan, give a condition or a sort.")
    scan: dict[str, Any] = {"list": among.name, "interval": interval, "ascending": ascending, "limit": limit}
    scan |= {"condition": tree and text_of(tree), "sort": order and text_of(order)}
    title = sentences(
        f"the scan of {list_title(among.name)}",
        tree and f"for when {described_formula(tree, interval)}",
        order and f"by {described_formula(order, interval)}",
    )
    is_scan = bool(tree or order)
    markets = [context.live.instrument(symbol).hours for symbol in among.symbols]
    schedule = Schedule(
        tool="screen_watchlist" if is_scan else "get_morning_brief",
        arguments=scan if is_scan else {},
        when=when,
        every=every,
        hours_of=among.symbols[markets.index(Counter(markets).most_common(1)[0][0])],
        title=title if is_scan else "the morning brief",
        set_at=context.live.now,
    )
    if schedule.id not in context.workspace.schedules:
        context.apply(PutItem(Key(SCHEDULES, schedule.id), schedule))
    text = sentences(
        f"I will send {schedule_words(schedule)}, to {outbox.route.name}.",
        len(set(markets)) > 1 and f"That goes by the hours of {schedule.hours_of}'s market.",
    )
    return Scheduled(text=text, id=schedule.id)


@tool(for_models=False)
async def delete_schedule(context: Context, id: str | None = None, every_one: bool = False) -> Answer:
    """Stop sending a scheduled scan or brief: that of an `id`, the only one, or `every_one`."""
    schedules = context.workspace.schedules
    found = [each for each in schedules.values() if id in (None, each.id)]
    if not found:
        raise Refused(f"There is no schedule {id}." if id else "Nothing is scheduled.")
    if found[1:] and not every_one:
        raise Refused(f"{len(found)} are scheduled. Delete one under Alerts, or say “stop all the reports”.")
    context.apply(*(PutItem(Key(SCHEDULES, each.id), None) for each in found))
    return Answer(text=sentences(*(f"I will no longer send {each.title}." for each in found)))


@tool(for_models=False)
async def get_notifications(context: Context) -> Notifications:
    """Say where alerts are sent, whether that works, and which scans and briefs are scheduled."""
    outbox = context.outbox
    problem = _problem_text(outbox, cause) if outbox and (cause := await outbox.problem()) else None
    rows = tuple(
        ScheduleRow(id=each.id, text=capitalized(schedule_words(each)))
        for each in context.workspace.schedules.values()
    )
    text = sentences(
        problem or (f"Alerts go to {outbox.route.name}." if outbox else "Alerts show only in open tabs."),
        *(f"{row.text}." for row in rows),
        None if rows else "Nothing is scheduled.",
    )
    return Notifications(
        text=text, route=outbox.route.name if outbox else None, problem=problem, schedules=rows
    )


def schedule_words(schedule: Schedule) -> str:
    return f"{schedule.title}, {_TIMES[schedule.every, schedule.when]}"


def _outbox(context: Context) -> Outbox:
    if context.outbox is None:
        raise Refused(
            "This server has nowhere to send notifications. Set CHARTSPEAK_WEBHOOK_URL and restart it."
        )
    return context.outbox


def _problem_text(outbox: Outbox, cause: str) -> str:
    return f"Notifications are not reaching {outbox.route.name}: {cause}. Check CHARTSPEAK_WEBHOOK_URL."
