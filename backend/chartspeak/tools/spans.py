"""Tools for the span shown and the length of a bar. When the two cannot both hold, the newer request wins."""

import math
from datetime import date, timedelta
from typing import Annotated, Literal

from pydantic import Field

from chartspeak.analysis.coverage import timeframe_shown
from chartspeak.analysis.words import bar_date
from chartspeak.core.errors import NoPrices, Refused
from chartspeak.core.interval import DAILY, ChartInterval, Interval
from chartspeak.core.times import DAY_S, Span, Timeframe
from chartspeak.core.words import calendar_day, counted, sentences
from chartspeak.market.bars import Bars
from chartspeak.market.timeline import MONTHS, midnight, shown_rows
from chartspeak.tools.answer import Answer
from chartspeak.tools.context import Context
from chartspeak.tools.definition import tool
from chartspeak.workspace.commands import SetInterval, SetSpan, SetTimeframe

FEWEST_BARS = 3
SPARSE_BARS = 10
CROWDED_BARS = 10_100
"""By the calendar: a week of minutes, a month of five minutes, a year of hours."""
SAME_VIEW_SHARE = 0.03
"""A view that has moved by less than this share of its bars still counts as its timeframe, as on the page."""

TIMEFRAME_NAMES: dict[Timeframe, str] = {
    "1D": "one day",
    "5D": "five days",
    "1M": "one month",
    "3M": "three months",
    "6M": "six months",
    "1Y": "one year",
    "2Y": "two years",
    "3Y": "three years",
    "5Y": "five years",
    "YTD": "the year to date",
    "MAX": "all history",
}
_USUAL_TIMEFRAMES: tuple[tuple[str, Timeframe], ...] = (
    ("3m", "1D"),
    ("20m", "5D"),
    ("45m", "1M"),
    ("2h", "3M"),
    ("12h", "6M"),
    ("1d", "1Y"),
    ("3d", "2Y"),
    ("2wk", "5Y"),
)
"""For bars up to each length. Longer ones get all history."""

Day = Annotated[date, Field(ge=date(1900, 1, 1), le=date(2150, 1, 1))]


@tool
async def set_chart_timeframe(context: Context, timeframe: Timeframe) -> Answer:
    """Set the span shown, counted back from the last bar. 1M is a month."""
    context.apply(SetTimeframe(timeframe))
    interval = context.chart.interval
    conflict = None if interval == "auto" else _conflict(context, timeframe, interval)
    if conflict:
        context.apply(SetInterval("auto"))
    note = conflict and f"I changed the interval, because {conflict}."
    return Answer(text=sentences(f"The chart spans {await view_name(context)}.", note))


@tool
async def set_chart_interval(
    context: Context, interval: ChartInterval, timeframe: Timeframe | None = None
) -> Answer:
    """Set one bar's length. 1m is a minute, and auto suits the timeframe. Give `timeframe` to set both."""
    chart, conflict = context.chart, None
    if interval != "auto":
        await context.market.require_interval(chart.symbol, interval)
        conflict = _conflict(context, timeframe or chart.timeframe, interval)
        if not (timeframe or conflict or chart.span):
            conflict = _unreadable(context, chart.timeframe, interval)
        if conflict or (not timeframe and await _span_lost(context, interval)):
            timeframe = _usual_timeframe(context, interval)
    context.apply(*([SetTimeframe(timeframe)] if timeframe else []), SetInterval(interval))
    note = conflict and f"I changed the timeframe, because {conflict}."
    return Answer(text=sentences(f"The chart spans {await view_name(context)}.", note))


@tool
async def set_chart_range(context: Context, start: Day, end: Day | None = None) -> Answer:
    """Show the bars between two dates, both included. With no end, up to today."""
    end = end or max(start, context.market.today)
    if end < start:
        raise Refused(f"The range would end on {calendar_day(end)}, before it starts.")
    bars, note = await context.bars(), ""
    too_few = (end - start).days + 1 < FEWEST_BARS * bars.interval.seconds / DAY_S
    if bars.interval != "1d" and (
        too_few or (bars.interval.intraday and midnight(start, bars) < bars.time[0] - 4 * DAY_S)
    ):
        note = f" The bars are daily, since {bars.interval.bars_name} do not suit those dates."
        context.apply(SetInterval(DAILY))
        bars = await context.bars()
    span = Span(start=midnight(start, bars), end=midnight(end + timedelta(days=1), bars) - 1)
    if span.end < bars.time[0] or span.start > bars.time[-1]:
        raise Refused(f"{bars.symbol} has no bars then. They run from {_extent(bars)}.")
    context.apply(SetSpan(span))
    return Answer(text=f"Showing {_extent(context.shown(bars))}.{note}")


@tool
async def zoom_chart(context: Context, direction: Literal["in", "out", "reset"]) -> Answer:
    """Show half or twice as many bars, keeping the right edge; or go back to the timeframe."""
    if direction == "reset":
        return await set_chart_timeframe(context, context.chart.timeframe)
    bars = await context.bars()
    rows = context.rows_in_view(bars)
    count = rows.stop - rows.start
    wanted = min(len(bars), max(count // 2, 5) if direction == "in" else max(count * 2, 5))
    if wanted < 2 or (wanted >= count if direction == "in" else wanted <= count):
        raise Refused(f"The chart is zoomed {direction} as far as {bars.interval.bars_name} allow.")
    shown = bars[max(0, rows.stop - wanted) :][:wanted]
    context.apply(SetSpan(Span(start=int(shown.time[0]), end=int(shown.time[-1]))))
    return Answer(text=f"Zoomed {direction} to {counted(wanted, 'bar')}.")


async def view_name(context: Context) -> str:
    chart = context.chart
    interval = await context.market.nearest_interval(chart.symbol, chart.interval, chart.timeframe)
    return f"{'the chosen dates' if chart.span else TIMEFRAME_NAMES[chart.timeframe]} in {interval.bars_name}"


async def view_as_seen(context: Context) -> str:
    """By its dates, if a pan, a zoom or a short history has made the timeframe's name untrue."""
    try:
        bars = await context.bars()
    except NoPrices:
        return await view_name(context)
    timeframe = context.chart.timeframe
    asked, seen = shown_rows(bars, timeframe), context.rows_in_view(bars)
    moved_bars = max(abs(seen.start - asked.start), abs(seen.stop - asked.stop))
    moved = moved_bars > 1 + SAME_VIEW_SHARE * (asked.stop - asked.start)
    if moved or context.chart.span or timeframe_shown(bars, timeframe) != timeframe:
        return f"{_extent(bars[seen])} in {bars.interval.bars_name}"
    return await view_name(context)


def _usual_timeframe(context: Context, interval: Interval) -> Timeframe:
    """Shorter than usual, if the feed keeps few such bars."""
    fitting = [
        timeframe for longest, timeframe in _USUAL_TIMEFRAMES if interval.seconds <= Interval(longest).seconds
    ]
    usual: Timeframe = fitting[0] if fitting else "MAX"
    look_back = context.market.look_back_days(context.chart.symbol, interval) or math.inf
    kept = [each for each in TIMEFRAME_NAMES if each != "YTD" and _days(context, each) <= look_back]
    return usual if usual in kept else kept[-1]


def _extent(bars: Bars) -> str:
    return f"{bar_date(bars.time[0], bars)} to {bar_date(bars.time[-1], bars)}"


def _days(context: Context, timeframe: Timeframe) -> float:
    if timeframe in MONTHS:
        return MONTHS[timeframe] * 365 // 12
    return {"1D": 1, "5D": 7, "YTD": context.market.today.timetuple().tm_yday}.get(timeframe, math.inf)


def _conflict(context: Context, timeframe: Timeframe, interval: Interval) -> str | None:
    """Why the two cannot both hold."""
    if timeframe != "YTD" and _days(context, timeframe) * DAY_S < FEWEST_BARS * interval.seconds:
        return f"{TIMEFRAME_NAMES[timeframe]} is too short for {interval.bars_name}"
    look_back = context.market.look_back_days(context.chart.symbol, interval)
    if look_back is not None and _days(context, timeframe) > look_back:
        return f"{interval.bars_name} only go back {look_back} days"
    return None


def _unreadable(context: Context, timeframe: Timeframe, interval: Interval) -> str | None:
    """Why a timeframe that was chosen for other bars should not be kept for these."""
    count = _days(context, timeframe) * DAY_S / interval.seconds
    if count < SPARSE_BARS or (count > CROWDED_BARS and interval.intraday):
        extreme = "few" if count < SPARSE_BARS else "many"
        return f"{TIMEFRAME_NAMES[timeframe]} of {interval.bars_name} is too {extreme} to read"
    return None


async def _span_lost(context: Context, interval: Interval) -> bool:
    """Whether dates chosen earlier have too few bars of this length to be kept."""
    span = context.chart.span
    if span is None:
        return False
    rows = shown_rows(await context.bars(interval=interval), context.chart.timeframe, span)
    return bool(rows.stop - rows.start < FEWEST_BARS)
