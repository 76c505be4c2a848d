"""Drawings whose anchors are named, not priced: "the April low", "the last swing", "yesterday's high"."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from chartspeak.analysis.anchors import (
    Anchor,
    NamedPeriod,
    dated_ends,
    extreme,
    first_date,
    last_swing,
    period_bars,
    pinned,
    swing_points,
    todays_date,
    trading_date,
    trading_dates,
)
from chartspeak.analysis.precision import rounded, rounded_point
from chartspeak.analysis.swings import Extreme, obstacle, without_unit_errors
from chartspeak.analysis.words import caveat, day
from chartspeak.core.errors import Refused
from chartspeak.core.prices import Point
from chartspeak.core.validation import NUMERIC, omitted_when_none
from chartspeak.core.words import calendar_day, listed, money, sentences
from chartspeak.market.bars import Bars
from chartspeak.market.timeline import line_price
from chartspeak.tools.answer import Priced
from chartspeak.tools.context import Context, Symbol
from chartspeak.tools.definition import tool
from chartspeak.tools.findings import decimals_of, redraw, studied
from chartspeak.workspace.drawings import Fibonacci, Level, Trendline

Month = Annotated[int, Field(ge=1, le=12), NUMERIC]
Year = Annotated[int, Field(ge=1800, le=2199), NUMERIC]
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
_RETRACEMENTS = (0.382, 0.5, 0.618)
_LAST_SWING = "Last swing"


class Anchored(Priced):
    id: str
    points: tuple[Point, Point]


class Extremes(Priced):
    symbol: str
    high: Point | None = omitted_when_none()
    low: Point | None = omitted_when_none()
    open: Point | None = omitted_when_none()
    close: Point | None = omitted_when_none()


@dataclass(frozen=True)
class _Days:
    """Bars from which to read whole days, up to the day that counts as today."""

    bars: Bars
    today: date


async def _days(context: Context, symbol: str) -> _Days:
    """Daily bars, whatever the chart's interval, unless a file of intraday bars runs on past them."""
    daily = await context.market.chart_bars(symbol, "1d")
    shown = await context.bars() if symbol == context.chart.symbol else daily
    if not shown.interval.intraday:
        return _Days(daily, todays_date(daily, context.market.now))
    today = todays_date(shown, context.market.now)
    daily = daily[trading_dates(daily) <= np.datetime64(today)]
    return _Days(daily if len(daily) and trading_date(daily, -1) >= trading_date(shown, -1) else shown, today)


@tool
async def connect_swings(
    context: Context,
    start_kind: Extreme,
    end_kind: Extreme,
    start_month: Month | None = None,
    end_month: Month | None = None,
    start_year: Year | None = None,
    end_year: Year | None = None,
) -> Anchored:
    """Draw a line between two highs or lows named by date, as in "from the April low to the June low".

    A month with no year is the latest one. With no dates it joins the last two swing lows (or highs), or the
    low and the high of the bars shown.
    """
    start, end = Anchor(start_kind, start_month, start_year), Anchor(end_kind, end_month, end_year)
    bars = await context.bars()
    decimals = await decimals_of(context, bars.symbol)
    if start.dated or end.dated:
        history = (await _days(context, bars.symbol)).bars
        first, last = dated_ends(history, start, end)
        ends = [pinned(first, start.kind, history, bars), pinned(last, end.kind, history, bars)]
    else:
        history, ends = bars, _undated_ends(context, bars, start_kind, end_kind)
        first, last = ends
    left, right = sorted((rounded_point(point, decimals) for point in ends), key=lambda point: point.time)
    line = Trendline(points=(left, right), label=f"{start.name} to {end.name}", author="agent")
    (new_id,), kept = redraw(context, [line], lambda old: old.label == line.label)
    now = line_price(line.points, bars, bars.time[-1], context.chart.scale)
    text = (
        f"Drew a line from the {start.name}, {_priced(first, history, decimals)}, "
        f"to the {end.name}, {_priced(last, history, decimals)}."
    )
    stands = f"It stands at {money(rounded(now, decimals))} now." if now > 0 else None
    return Anchored(text=sentences(text, stands, kept), source=bars.source, id=new_id, points=line.points)


def _undated_ends(context: Context, bars: Bars, start: Extreme, end: Extreme) -> list[Point]:
    if start == end:
        ends = swing_points(studied(context, bars), start)[-2:]
    else:
        shown = without_unit_errors(context.shown(bars))
        ends = [extreme(shown, start), extreme(shown, end)] if len(shown) else []
    if len({point.time for point in ends}) < 2:
        raise Refused(f"Two swings to join on {bars.symbol}: none found. Try a longer timeframe.")
    return ends


def _priced(point: Point, bars: Bars, decimals: int) -> str:
    return f"{money(rounded(point.price, decimals))} on {day(point.time, bars)}"


@tool
async def fib_last_swing(context: Context) -> Anchored:
    """Draw Fibonacci retracements on the latest large move shown. It finds the high and low itself."""
    bars = studied(context, await context.bars())
    decimals = await decimals_of(context, bars.symbol)
    swing = last_swing(bars)
    if swing is None:
        why = obstacle(without_unit_errors(bars)) or "no move is large enough"
        raise Refused(f"Swings on {bars.symbol}: none found, since {why}.")
    start, end = (rounded_point(point, decimals) for point in swing)
    drawing = Fibonacci(points=(start, end), label=_LAST_SWING, author="agent")
    (new_id,), kept = redraw(context, [drawing], lambda old: old.label == _LAST_SWING)
    retraced = [
        f"{ratio * 100:g}% at {money(rounded(end.price + ratio * (start.price - end.price), decimals))}"
        for ratio in _RETRACEMENTS
    ]
    text = (
        f"Drew Fibonacci levels on the {'rise' if end.price > start.price else 'fall'} from "
        f"{_priced(start, bars, decimals)} to {_priced(end, bars, decimals)}: {listed(retraced)}."
    )
    return Anchored(text=sentences(text, kept), source=bars.source, id=new_id, points=drawing.points)


@tool
async def get_extremes(
    context: Context,
    period: NamedPeriod,
    which: Part | Literal["both"] = "both",
    symbol: Symbol | None = None,
) -> Extremes:
    """Give the high, low, open or close of a period, such as yesterday's high. `both` is high and low.

    Yesterday is the last day that traded before today. Last week and last month are those of the calendar.
    """
    days = await _days(context, await context.symbol(symbol))
    bars = period_bars(days.bars, period, days.today)
    decimals = await decimals_of(context, bars.symbol)
    parts: tuple[Part, ...] = ("high", "low") if which == "both" else (which,)
    points = {part: rounded_point(_part(bars, part), decimals) for part in parts}
    one_day = period in ("today", "yesterday")
    verb = "was" if period in ("yesterday", "last_week", "last_month") else "is"
    said = [
        f"{part} {verb} {money(point.price)}{'' if one_day else f' on {day(point.time, bars)}'}"
        for part, point in points.items()
    ]
    first = trading_date(bars, 0)
    head, note = f"For {bars.symbol}, {_PERIOD_NAMES[period]} ", None
    if one_day:
        head = f"For {bars.symbol} on {first:%A}, {calendar_day(first)}, the "
        note = "It has not traded today." if period == "today" and first != days.today else None
    elif trading_date(days.bars, 0) - timedelta(days=7) > first_date(period, days.today):
        note = f"The prices that I have start on {calendar_day(first)}."
    text = sentences(f"{head}{' and the '.join(said)}.", note, caveat(bars))
    return Extremes.model_validate({"text": text, "source": bars.source, "symbol": bars.symbol, **points})


def _part(bars: Bars, part: Part) -> Point:
    if part == "open":
        return Point(time=int(bars.time[0]), price=bars.open[0])
    if part == "close":
        return Point(time=int(bars.time[-1]), price=bars.close[-1])
    return extreme(bars, part)


@tool
async def mark_extremes(
    context: Context, period: NamedPeriod, which: Extreme | Literal["both"] = "both"
) -> Extremes:
    """Draw a level at the high, the low or both of a period, such as yesterday's or the 52 weeks'."""
    found = await get_extremes(context, period, which)
    bars = (await _days(context, found.symbol)).bars
    name, notes = _PERIOD_NAMES[period].removeprefix("the ").capitalize(), []
    for part, point in (("high", found.high), ("low", found.low)):
        if point:
            notes.append(_mark(context, f"{name} {part}", point, bars))
    marked = "Marked both." if which == "both" else "Marked it."
    return found.but(text=sentences(found.text, marked, *dict.fromkeys(notes)))


def _mark(context: Context, name: str, point: Point, bars: Bars) -> str:
    # The label is dated because the line outlives the day on which it was "yesterday's".
    level = Level(type="level", price=point.price, label=f"{name} ({day(point.time, bars)})", author="agent")
    return redraw(context, [level], lambda old: (old.label or "").startswith(name))[1]
