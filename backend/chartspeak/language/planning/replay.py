"""Starting, moving and ending a replay."""

from datetime import date, timedelta

import numpy as np

from chartspeak.core.interval import Interval
from chartspeak.core.times import DAY_S, day_number
from chartspeak.language.outcomes import ask, decline, refuse
from chartspeak.language.planning.dates import between
from chartspeak.language.planning.draft import Draft
from chartspeak.language.planning.formulas import chart_bars
from chartspeak.language.planning.symbols import load
from chartspeak.language.planning.view import interval_of
from chartspeak.language.values import Dates, Duration, Said
from chartspeak.market.resample import bars_in
from chartspeak.sessions.conversation import Choice
from chartspeak.tools.practice import practice_drawings

_WHEN = "From when? Give a date."
_SLOWEST, _FASTEST = 0.1, 20
_LONGEST_CLOSURE_DAYS = 10
_THROUGH_A_LIST = ("step_watchlist", "screen_watchlist", "get_matches", "get_morning_brief", "get_watchlist")


def plan(said: Said, draft: Draft) -> None:
    workspace = draft.chart.workspace
    match said["act"]:
        case "start":
            _start(said, draft)
        case "end":
            if said.get("keep") and practice_drawings(workspace, workspace.clock):
                draft.call("keep_practice_drawings")
            draft.call("set_replay")
        case "step" if said.keys() >= {"bare", "back"} and getattr(workspace.highlight, "came_from", None):
            draft.call("go_back")
        case "step" if "bare" in said and "back" not in said and draft.just_did(*_THROUGH_A_LIST):
            draft.call("step_watchlist", direction="first" if draft.just_did("get_morning_brief") else "next")
        case "step":
            count = _bars(said["by"], draft) if "by" in said else said.get("count", 1)
            draft.call("step_replay", bars=-count if said.get("back") else count)
        case "play" if workspace.replay or "replay" in draft.text.lower():
            speed = said.get("speed")
            if "times" in said:
                speed = min(max(workspace.playback.speed * said["times"], _SLOWEST), _FASTEST)
            draft.call("play_replay", playing=said.get("playing"), speed=getattr(speed, "value", speed))
        case "keep" if "one" not in said:
            draft.call("keep_practice_drawings")
        case "keep" if (meant := draft.selected or draft.touched) and meant in draft.drawings:
            draft.call("keep_practice_drawings", id=getattr(meant, "id", None))
        case _:
            raise decline()


def has_asked_when(draft: Draft) -> bool:
    previous = draft.situation.previous
    return previous is not None and previous.text == _WHEN


def _start(said: Said, draft: Draft) -> None:
    symbols = [draft.symbol(each) for each in said.get("symbols", ())]
    if symbols[1:]:
        raise decline()
    if symbols and symbols[0] != draft.chart.symbol:
        load(symbols[0], draft)
    if said.get("here"):
        if (pointer := draft.situation.view.pointer) is None:
            raise refuse("Point at a bar first, or give a date.")
        draft.call("set_replay", bar=pointer.time)
    elif said.keys() & {"dates", "hour", "bell"}:
        day = _day(said["dates"], draft) if "dates" in said else draft.latest().today
        draft.call("set_replay", time=f"{day}{_time_of_day(said, draft)}")
    elif "time" in said:
        draft.call("set_replay", time=said["time"])
    else:
        raise ask(
            _WHEN,
            Choice(label="A random date", sentence="replay from a random date"),
            Choice(label="A year ago", sentence="replay from a year ago"),
        )


def _day(dates: Dates, draft: Draft) -> date:
    """A month or a year starts on its first trading day."""
    first, last = between(dates, draft)
    if first is None or first == last:
        if last is None:
            raise decline()
        return last
    days = day_number(first) + np.arange(_LONGEST_CLOSURE_DAYS)
    return first + timedelta(int(draft.instrument().hours.trades_on(days).argmax()))


def _time_of_day(said: Said, draft: Draft) -> str:
    if said.get("bell") == "open":
        opens_s = draft.instrument().hours.open_s
        if opens_s <= 0 and draft.chart.symbol in draft.situation.latest:
            raise refuse(f"{draft.chart.symbol} trades through the night. Give a time, such as 9:30.")
        return f"T{opens_s // 3600:02}:{opens_s // 60 % 60:02}"
    if "hour" not in said:
        return ""
    hour, minute, start = said["hour"], said.get("minute", 0), said.get("dates", Dates()).start
    if (
        (start and not start.day)
        or said.keys().isdisjoint({"minute", "half"})
        or (hour < 4 and "half" not in said)
    ):
        raise decline()
    if "half" in said:
        hour = hour % 12 + 12 * (said["half"] == "pm") if hour <= 12 else 24
    if hour not in range(24) or minute not in range(60):
        raise refuse("The clock has no such time.")
    return f"T{int(hour):02}:{int(minute):02}"


def _bars(length: Duration, draft: Draft) -> int:
    """A week is 5 daily bars, and a month 21."""
    if length.unit == "bar":
        count = length.count
    else:
        shown, asked = Interval(chart_bars(draft)), Interval(interval_of(_in_months(length)))
        if asked.seconds < shown.seconds:
            raise refuse(f"That is less than one of these {shown.bars_name}. Show shorter bars first.")
        whole_days = asked.seconds >= DAY_S
        count = (
            bars_in(asked, shown, draft.instrument().hours) if whole_days else asked.seconds / shown.seconds
        )
    if count % 1:
        raise refuse("That is not a whole number of the chart's bars.")
    return int(count)


def _in_months(length: Duration) -> Duration:
    return Duration(length.count * 12, "month") if length.unit == "year" else length
