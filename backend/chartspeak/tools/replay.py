"""Tools that hold a session at a past moment, and move that moment bar by bar."""

import random
import re
from contextlib import suppress
from datetime import date, datetime
from typing import Annotated
from zoneinfo import ZoneInfo

from pydantic import Field

from chartspeak.analysis.words import bar_date, bar_name
from chartspeak.core.errors import NoPrices, Refused
from chartspeak.core.hours import Hours
from chartspeak.core.interval import DAILY
from chartspeak.core.times import DAY_S, Time, day_number, moment
from chartspeak.core.validation import NUMERIC
from chartspeak.core.words import calendar_day, counted, money, sentences
from chartspeak.market.bars import Bars
from chartspeak.market.past import finished_by
from chartspeak.market.precision import decimals_in
from chartspeak.market.resample import bar_end
from chartspeak.sessions.conversation import Choice
from chartspeak.tools.answer import Answer
from chartspeak.tools.context import Context
from chartspeak.tools.definition import tool
from chartspeak.tools.practice import (
    Score,
    deletions_of,
    practice_drawings,
    score_text,
    scores,
    total_r,
    unkept_drawings,
)
from chartspeak.workspace.commands import SetInterval, SetPlayback, SetReplay, SetTimeframe, StepReplay
from chartspeak.workspace.replay import Replay

BARS_BEFORE_RANDOM, BARS_AFTER_RANDOM = 250, 100
KEEP_SENTENCE = "keep my practice drawings"
_DATE_OR_TIME = re.compile(r"(19|20|21)\d\d-\d\d-\d\d([T ]\d.*)?")

Speed = Annotated[float, Field(ge=0.1, le=20), NUMERIC]


class Replayed(Answer):
    time: int | None
    """None once the replay has ended."""
    plans: tuple[Score, ...]
    total_r: float
    """Of the plans that have reached their stop or target."""
    drawings: int
    """How many practice drawings there are to keep."""


@tool
async def set_replay(context: Context, time: Time | str | None = None, bar: Time | None = None) -> Replayed:
    """Replay from a `time` (a date, 2024-03-01T10:30 or "random") or a `bar`'s end. With neither, end it."""
    if time is None and bar is None:
        return await _end(context)
    if time is not None and bar is not None:
        raise Refused("A replay starts from a time or from a bar, not both.")
    chart, was_live = context.chart, context.workspace.replay is None
    bars = await _all_bars(context)
    replay = _on_bar(context, bars, bar) if time is None else _at_time(context, bars, time)
    if replay.time > context.live.now:
        raise Refused(
            f"{replay_words(replay, lead='The close of ')} has yet to come. Choose an earlier time."
        )
    before = context.workspace
    lost = unkept_drawings(before) if was_live else []
    for instrument, drawing in practice_drawings(before) if was_live else ():
        context.apply(*deletions_of(before, instrument, drawing))
    context.apply(SetReplay(replay))
    if not finished_by(bars, replay.time):
        daily = await context.live.chart_bars(chart.symbol, DAILY)
        if not finished_by(daily, replay.time):
            raise Refused(
                f"{chart.symbol}'s prices begin on {bar_date(daily.time[0], daily)}. Replay from then on."
            )
    interval_notes = []
    for number in range(1, len(context.workspace.charts) + 1):
        with context.on_chart(number), suppress(Refused):
            interval_notes.append(await _fall_back_to_daily(context, replay))
    return await _answer(
        context,
        f"Replaying from {await _position_text(context)}",
        *dict.fromkeys(interval_notes),
        was_live and "Nothing later can be seen, and what you draw is practice.",
        lost and f"I cleared {counted(len(lost), 'practice drawing')} of the last replay.",
        _hidden_text(context),
    )


@tool
async def step_replay(
    context: Context, bars: Annotated[int, Field(ge=-100_000, le=100_000), NUMERIC] = 1
) -> Replayed:
    """Move the replay on by bars, or back if negative."""
    _require_replay(context)
    if bars == 0:
        raise Refused("Give a number of bars other than 0.")
    over = {score.id for score in await scores(context) if score.is_over}
    replay, moved = await (_later(context, bars) if bars > 0 else _earlier(context, -bars))
    if replay is None:
        raise Refused(_limit_text(context, bars))
    context.apply(StepReplay(replay), undoable=False)
    found = await scores(context)
    return await _answer(
        context,
        f"{'Forward' if bars > 0 else 'Back'} {counted(moved, 'bar')}, to {await _position_text(context)}",
        moved < abs(bars) and _limit_text(context, bars),
        score_text(found, [score for score in found if not (score.is_over and score.id in over)]),
        bars < 0 and _hidden_text(context),
        found=found,
    )


@tool
async def play_replay(context: Context, playing: bool | None = None, speed: Speed | None = None) -> Answer:
    """Play or pause the replay, or set its bars a second."""
    replay, old = _require_replay(context), context.workspace.playback
    if playing is None:
        playing = old.playing or speed is None
    if playing and not old.playing and (await _later(context, 1))[0] is None:
        raise Refused(_limit_text(context, 1))
    new = old.but(playing=playing, speed=speed or old.speed)
    context.apply(SetPlayback(new), undoable=False)
    pace = f"{new.speed:g} bar{'' if new.speed == 1 else 's'} a second"
    paused = sentences(f"Paused at {replay_words(replay)}.", speed and f"It will play at {pace}.")
    return Answer(text=f"Playing at {pace}." if playing else paused)


@tool(for_models=False)
async def continue_replay(context: Context, time: Time) -> Answer:
    """Take one step of a replay that is playing, if it is still at `time`. So two pages step it only once."""
    if context.workspace.clock != time or not context.workspace.playback.playing:
        return Answer(text="")
    replay, _ = await _later(context, 1)
    if replay is None:
        context.apply(SetPlayback(context.workspace.playback.but(playing=False)), undoable=False)
        return Answer(text=_limit_text(context, 1))
    context.apply(StepReplay(replay, played_from=time), undoable=False)
    return Answer(text="")


@tool(for_models=False)
async def get_replay(context: Context) -> Replayed:
    """Say where the replay is, and how its plans have done in R."""
    _require_replay(context)
    found = await scores(context)
    return await _answer(
        context,
        f"The replay is at {await _position_text(context)}",
        score_text(found, found) or "It has no plan to score.",
        _hidden_text(context),
        found=found,
    )


def replay_words(replay: Replay, lead: str = "") -> str:
    """`lead` goes before a day that has no time."""
    when = datetime.fromisoformat(replay.local)
    return f"{calendar_day(when)} at {when:%H:%M}" if "T" in replay.local else lead + calendar_day(when)


async def _end(context: Context) -> Replayed:
    if context.workspace.replay is None:
        return await _answer(context, "No replay is running.")
    found = await scores(context)
    context.apply(SetReplay(None))
    drawn, drawings_note = len(unkept_drawings(context.workspace)), None
    if drawn:
        context.choices.append(Choice(label="Keep the practice drawings", sentence=KEEP_SENTENCE))
        drawings_note = (
            f"I put away {counted(drawn, 'practice drawing')}. Until the next replay, "
            f'you can say "{KEEP_SENTENCE}".'
        )
    return await _answer(
        context, "The replay has ended.", score_text(found, found), drawings_note, found=found
    )


async def _fall_back_to_daily(context: Context, replay: Replay) -> str | None:
    bars = await _all_bars(context)
    if not bars.interval.intraday or finished_by(bars, replay.time):
        return None
    context.apply(SetTimeframe("1Y"), SetInterval("auto"))
    return f"{bars.symbol}'s {bars.interval.bars_name} do not go back so far, so its bars are now daily."


async def _answer(context: Context, *said: object, found: list[Score] | None = None) -> Replayed:
    found = await scores(context) if found is None else found
    return Replayed(
        text=sentences(*said),
        time=context.workspace.clock,
        plans=tuple(found),
        total_r=total_r(found),
        drawings=len(unkept_drawings(context.workspace)),
    )


def _require_replay(context: Context) -> Replay:
    if (replay := context.workspace.replay) is None:
        raise Refused('No replay is running. Say, for example, "replay from March 2020".')
    return replay


async def _all_bars(context: Context) -> Bars:
    """The chart's, up to the present. Only their times may be used."""
    chart = context.chart
    live = context.live.with_extended_hours(chart.extended)
    return await live.chart_bars(chart.symbol, chart.interval, chart.timeframe)


async def _later(context: Context, count: int) -> tuple[Replay | None, int]:
    bars = await _all_bars(context)
    seen = finished_by(bars, _require_replay(context).time)
    count = min(count, finished_by(bars, context.live.now) - seen)
    return (_at(bars, bar_end(bars, seen + count - 1)) if count > 0 else None), count


async def _earlier(context: Context, count: int) -> tuple[Replay | None, int]:
    bars = await context.bars()
    count = min(count, len(bars) - 1)
    return (_at(bars, bar_end(bars, -1 - count)) if count else None), count


def _limit_text(context: Context, bars: int) -> str:
    return f"That is {context.chart.symbol}'s {'last finished' if bars > 0 else 'first'} bar."


def _on_bar(context: Context, bars: Bars, time: int | None) -> Replay:
    finished = bars.time[: finished_by(bars, context.live.now)]
    row = int(finished.searchsorted(time or 0, "right")) - 1
    if row < 0:
        raise Refused(f"{bars.symbol} has no finished bar then.")
    return _at(bars, bar_end(bars, row))


def _at_time(context: Context, bars: Bars, time: int | str) -> Replay:
    if isinstance(time, int):
        return _at(bars, time)
    if time.lower() == "random":
        count = finished_by(bars, context.live.now)
        if count < 3:
            raise Refused(f"{bars.symbol} has too few {bars.interval.bars_name} to replay.")
        first, after = min(BARS_BEFORE_RANDOM, count // 3), min(BARS_AFTER_RANDOM, count // 3)
        return _at(bars, bar_end(bars, random.randrange(first, count - after)))
    try:
        written = _DATE_OR_TIME.fullmatch(time)
        when = datetime.fromisoformat(time if written else "")
    except ValueError:
        raise Refused(
            'Give the time as 2020-03-16, as 2020-03-16T10:30, in epoch seconds, or as "random".'
        ) from None
    if written and written[2]:
        return _at(bars, int(when.replace(tzinfo=when.tzinfo or ZoneInfo(bars.timezone)).timestamp()))
    close = _regular_hours(bars).closes_at(day_number(when.date()))
    return Replay(time=close, local=time)


def _regular_hours(bars: Bars) -> Hours:
    return bars.instrument.regular_hours or bars.instrument.hours


def _at(bars: Bars, time: int) -> Replay:
    hours = _regular_hours(bars)
    closing = [each for each in range(time // DAY_S - 1, time // DAY_S + 2) if hours.closes_at(each) == time]
    when: date = moment(closing[0] * DAY_S) if closing else moment(time, bars.timezone)
    return Replay(time=time, local=f"{when:%Y-%m-%d}" if closing else f"{when:%Y-%m-%dT%H:%M}")


async def _position_text(context: Context) -> str:
    """The replay's time, to end a sentence, and the price then."""
    replay = _require_replay(context)
    try:
        bars = await context.bars()
    except NoPrices as problem:
        return f"{replay_words(replay)}. {problem}"
    price = money(float(bars.close[-1]), decimals_in(bars))
    is_fresh = bar_end(bars, -1) >= replay.time
    stands = f"is at {price}" if is_fresh else f"last closed at {price} {bar_name(bars, -1)}"
    return f"{replay_words(replay)}. {bars.symbol} {stands}{' (simulated)' * bars.instrument.simulated}."


def _hidden_text(context: Context) -> str | None:
    workspace = context.workspace
    hidden = len(practice_drawings(workspace)) > len(practice_drawings(workspace, workspace.clock))
    return "What you drew later is hidden until the replay reaches it." if hidden else None
