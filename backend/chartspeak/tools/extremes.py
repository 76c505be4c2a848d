"""The high, low, open and close of a period."""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Literal, get_args

import numpy as np

from chartspeak.analysis.anchors import (
    NamedPeriod,
    extreme,
    first_date,
    period_bars,
    rows_between,
    todays_date,
    trading_date,
    trading_dates,
)
from chartspeak.analysis.precision import rounded_point
from chartspeak.analysis.words import bar_date, caveat
from chartspeak.core.errors import Refused
from chartspeak.core.prices import Point
from chartspeak.core.times import moment
from chartspeak.core.validation import omitted_when_none
from chartspeak.core.words import calendar_day, listed, money, sentences
from chartspeak.market.bars import Bars, without_unit_error_bars
from chartspeak.market.extended import within_the_session
from chartspeak.market.precision import decimals_in
from chartspeak.market.resample import regular_session
from chartspeak.tools.answer import Priced
from chartspeak.tools.context import Context, Symbol
from chartspeak.tools.definition import tool
from chartspeak.tools.found_lines import redraw
from chartspeak.tools.highlights import marked, show
from chartspeak.tools.spans import Day
from chartspeak.tools.splits import split_warning
from chartspeak.workspace.drawings import Level

Part = Literal["high", "low", "open", "close"]

_PERIOD_NAMES: dict[NamedPeriod, str] = {
    "today": "today's",
    "yesterday": "yesterday's",
    "last_week": "last week's",
    "last_month": "last month's",
    "52_weeks": "the 52-week",
    "ytd": "the year-to-date",
    "all_time": "the all-time",
}


class Extremes(Priced):
    symbol: str
    high: Point | None = omitted_when_none()
    low: Point | None = omitted_when_none()
    open: Point | None = omitted_when_none()
    close: Point | None = omitted_when_none()


@dataclass(frozen=True)
class Days:
    """Bars from which to read whole days, up to the day that counts as today."""

    bars: Bars
    today: date
    intraday: Bars | None = None
    """The chart's own, within the session, if it shows this symbol in intraday bars."""


async def whole_days(context: Context, symbol: str) -> Days:
    """Daily bars, whatever the chart's interval, unless a file of intraday bars runs on past them."""
    daily = await context.market.chart_bars(symbol, "1d")
    shown = await context.bars() if symbol == context.chart.symbol else daily
    if not shown.interval.intraday:
        return Days(daily, todays_date(daily, context.market.now))
    shown = within_the_session(regular_session(shown))
    today = todays_date(shown, context.market.now)
    daily = daily[trading_dates(daily) <= np.datetime64(today)]
    is_current = len(daily) and trading_date(daily, -1) >= trading_date(shown, -1)
    return Days(daily if is_current else shown, today, shown)


@tool
async def get_extremes(
    context: Context,
    period: NamedPeriod | None = None,
    which: Part | Literal["both"] = "both",
    symbol: Symbol | None = None,
    start: Day | None = None,
    end: Day | None = None,
    on_closes: bool = False,
) -> Extremes:
    """Give the high, low, open or close of a `period`, or between two dates. `both` is high and low.

    Yesterday is the last day that traded before today. Last week and last month are those of the calendar.
    """
    days = await whole_days(context, await context.symbol(symbol))
    if period in ("today", "yesterday"):
        days = _as_charted(days, period)
    bars = _bars_of(days, period, start, end)
    period = None if start or end else period or "all_time"
    searched = replace(bars, high=bars.close, low=bars.close) if on_closes else bars
    parts: tuple[Part, ...] = ("high", "low") if which == "both" else (which,)
    points = {part: rounded_point(_part(searched, part), decimals_in(days.bars)) for part in parts}
    first, last = trading_date(bars, 0), trading_date(bars, -1)
    one_day = period in ("today", "yesterday") or (period is None and first == last)
    verb = "was" if period in ("yesterday", "last_week", "last_month", None) else "is"
    names = {part: f"{part}est close" if on_closes and part in ("high", "low") else part for part in parts}
    times = _times_within(days, first, points) if one_day else {}
    when = {part: "" if one_day else f" on {bar_date(point.time, bars)}" for part, point in points.items()}
    for part in times.keys() & {"high", "low"}:
        at = moment(times[part], bars.timezone)
        when[part] = f" at {at:%H:%M}{' the evening before' * (at.date() < first)}"
    said = [f"{names[part]} {verb} {money(point.price)}{when[part]}" for part, point in points.items()]
    note = None
    if one_day:
        head = f"For {bars.symbol} on {first:%A}, {calendar_day(first)}, the "
        note = "It has not traded today." if period == "today" and first != days.today else None
    else:
        head = (
            f"For {bars.symbol}, {_PERIOD_NAMES[period]} "
            if period
            else f"For {bars.symbol} from {calendar_day(first)} to {calendar_day(last)}, the "
        )
        asked_from = first_date(period, days.today) if period else start or date.min
        if trading_date(days.bars, 0) - timedelta(days=7) > asked_from:
            note = f"The prices that I have start on {calendar_day(first)}."
    marks = [
        marked(
            [times.get(part, point.time)],
            f"{names[part].capitalize()} {money(point.price)}",
            place="below" if part == "low" else "above",
        )
        for part, point in points.items()
    ]
    marked_on = await context.bars() if times else days.bars
    rows = rows_between(marked_on, first, last)
    title = f"{bars.symbol}'s {listed(list(names.values()))}"
    await show(context, marked_on, title, marks, rows=None if period else rows)
    text = sentences(
        f"{head}{' and the '.join(said)}.",
        note,
        split_warning(context, [bars]),
        last == trading_date(days.bars, -1) and caveat(bars),
    )
    return Extremes.model_validate({"text": text, "source": bars.source, "symbol": bars.symbol, **points})


@tool
async def mark_extremes(
    context: Context,
    period: NamedPeriod | None = None,
    which: Part | Literal["both"] = "both",
    start: Day | None = None,
    end: Day | None = None,
) -> Extremes:
    """Draw a level at the high, low, open or close of a `period`, or between two dates."""
    found = await get_extremes(replace(context, in_a_turn=False), period, which, None, start, end)
    days = await whole_days(context, found.symbol)
    if start or end:
        bars = _bars_of(days, period, start, end)
        name = " to ".join(dict.fromkeys(calendar_day(trading_date(bars, row)) for row in (0, -1)))
    else:
        name = _PERIOD_NAMES[period or "all_time"].removeprefix("the ").capitalize()
    notes = [
        _mark(context, f"{name} {part}", point, days.bars)
        for part in get_args(Part)
        if (point := getattr(found, part))
    ]
    return found.but(
        text=sentences(found.text, "Marked both." if which == "both" else "Marked it.", *dict.fromkeys(notes))
    )


def _as_charted(days: Days, period: NamedPeriod) -> Days:
    """A daily file that is adjusted for dividends would put yesterday's lines off an intraday file's bars."""
    finer = days.intraday
    if finer is None or finer.source != "files":
        return days
    with suppress(Refused):
        ours, theirs = (period_bars(each, period, days.today) for each in (finer, days.bars))
        apart = ours.high.max() > 1.002 * theirs.high.max() and ours.low.min() > 1.002 * theirs.low.min()
        if apart and trading_date(ours, 0) == trading_date(theirs, 0):
            return replace(days, bars=finer)
    return days


def _times_within(days: Days, day: date, points: Mapping[Part, Point]) -> dict[Part, int]:
    """On an intraday chart, the time of each of a day's prices, if it has them all."""
    if days.intraday is None:
        return {}
    bars = days.intraday[trading_dates(days.intraday) == np.datetime64(day)]
    found = {part: _part(bars, part) for part in points if len(bars)}
    agree = all(math.isclose(point.price, points[part].price, rel_tol=1e-3) for part, point in found.items())
    return {part: point.time for part, point in found.items()} if agree else {}


def _bars_of(days: Days, period: NamedPeriod | None, start: date | None, end: date | None) -> Bars:
    if not (start or end):
        return period_bars(days.bars, period or "all_time", days.today)
    if period:
        raise Refused("Give a period or dates, not both.")
    bars = without_unit_error_bars(days.bars)
    return bars[rows_between(bars, start, end)]


def _part(bars: Bars, part: Part) -> Point:
    if part == "open":
        return Point(time=int(bars.time[0]), price=bars.open[0])
    if part == "close":
        return Point(time=int(bars.time[-1]), price=bars.close[-1])
    return extreme(bars, part)


def _mark(context: Context, name: str, point: Point, bars: Bars) -> str:
    # The label is dated because the line outlives the day on which it was "yesterday's".
    level = Level(
        type="level", price=point.price, label=f"{name} ({bar_date(point.time, bars)})", author="agent"
    )
    return redraw(context, [level], lambda old: (old.label or "").startswith(name))[1]
