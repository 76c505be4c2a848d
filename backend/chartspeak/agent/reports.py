"""Runs scheduled scans and briefs. Every process tries each; the ledger lets only one post it."""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from chartspeak.alerts.ledger import Ledger, Post, ReportText
from chartspeak.core.hours import Hours
from chartspeak.core.words import capitalized, sentences
from chartspeak.market.quote import LONGEST_DELAY_S
from chartspeak.market.view import MarketView
from chartspeak.sessions.records import WATCHED
from chartspeak.sessions.sessions import Sessions
from chartspeak.store.base import StoreUnavailable
from chartspeak.tools.answer import reply_text
from chartspeak.tools.toolbox import Toolbox
from chartspeak.workspace.commands import PutItem
from chartspeak.workspace.replay import Replay
from chartspeak.workspace.schedules import Schedule
from chartspeak.workspace.workspace import REPLAY, Key

log = logging.getLogger("chartspeak")

EVERY_S = 30
BEFORE_OPEN_S = 1_800
_LOOK_BACK_DAYS = 21
_NAMED_IN_A_REPLY = 10


class Reports:
    def __init__(self, sessions: Sessions, market: MarketView, toolbox: Toolbox, ledger: Ledger) -> None:
        self._sessions, self._market, self._toolbox, self._ledger = sessions, market, toolbox, ledger
        self._schedules: dict[str, tuple[bytes, Sequence[Schedule]]] = {}
        """By session: its token when it was read, and its schedules."""
        self._sent: dict[tuple[str, str], int] = {}

    async def run(self) -> None:
        while True:
            try:
                with suppress(StoreUnavailable):
                    await self.send_due(self._market.now)
            except Exception:
                log.exception("Scheduled reports could not be run")
            await asyncio.sleep(EVERY_S)

    async def send_due(self, now: int) -> None:
        """Of those missed while no server ran, only the latest."""
        (tokens,) = await self._sessions.store.read_records([WATCHED])
        self._schedules = {key: was for key, was in self._schedules.items() if tokens.get(key) == was[0]}
        for session_id in tokens.keys() - self._schedules.keys():
            stored = self._sessions.get(session_id).stored
            await stored.refresh()
            self._schedules[session_id] = tokens[session_id], list(stored.workspace.schedules.values())
        for session_id, (_, schedules) in self._schedules.items():
            for schedule in schedules:
                due = last_due(schedule, self._market.instrument(schedule.hours_of).hours, now)
                if due > max(schedule.set_at, self._sent.get((session_id, schedule.id), 0)):
                    if due > await self._ledger.last_report(session_id, schedule.id):
                        await self._post(session_id, schedule, due)
                    self._sent[session_id, schedule.id] = due

    async def _post(self, session_id: str, schedule: Schedule, due: int) -> None:
        """Nothing is committed, so the trader's chart, table and replay stay as they are."""
        context = self._toolbox.context(await self._sessions.open(session_id))
        # A coin's next day has begun by now, and a scan after the close is of the one that has ended.
        at_the_close = schedule.when == "after_close" and schedule.tool == "screen_watchlist"
        held = Replay(time=due - LONGEST_DELAY_S, local="") if at_the_close else None
        context.apply(PutItem(Key(REPLAY, ""), held))
        call = await self._toolbox.call(context, schedule.tool, dict(schedule.arguments), commit=False)
        result: dict[str, Any] = call.result if isinstance(call.result, dict) else {}
        matches = [row["symbol"] for row in result.get("matches", ())]
        needs_title = schedule.tool == "get_morning_brief" or not call.ok
        text = sentences(
            f"{capitalized(schedule.title)}:" if needs_title else None,
            reply_text([call]),
            f"All of them: {', '.join(matches)}." if len(matches) > _NAMED_IN_A_REPLY else None,
        )
        post = Post(
            kind="report",
            session_id=session_id,
            simulated=result.get("source") == "demo",
            firing=ReportText(time=due, text=text),
        )
        await self._ledger.post_report(schedule.id, post)


def last_due(schedule: Schedule, hours: Hours, now: int) -> int:
    """After the close means once a delayed feed has it. 0 if the market has been shut for weeks."""
    today = hours.day_at(now)
    days = [day for day in range(today - _LOOK_BACK_DAYS, today + 8) if hours.trading_periods_on(day)]
    after_close = schedule.when == "after_close"
    if schedule.every == "week":
        days = list({hours.monday_of(day): day for day in (days if after_close else days[::-1])}.values())
    times = (
        hours.closes_at(day) + LONGEST_DELAY_S
        if after_close
        else hours.trading_periods_on(day)[0][0] - BEFORE_OPEN_S
        for day in days
    )
    return max((time for time in times if time <= now), default=0)
