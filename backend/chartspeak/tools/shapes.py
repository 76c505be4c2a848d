"""Zones, rays, channels, vertical lines, texts and rulers."""

from collections.abc import Sequence
from datetime import date, timedelta
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from chartspeak.analysis.precision import rounded
from chartspeak.analysis.words import bar_date, drawing_words
from chartspeak.core.errors import Refused
from chartspeak.core.prices import Point
from chartspeak.core.times import DAY_S, EPOCH, moment
from chartspeak.core.validation import ANY_CASE_LOWER, omitted_when_none
from chartspeak.core.words import calendar_day, counted, money, percent, sentences
from chartspeak.formulas.drawn import price_now
from chartspeak.market.bars import Bars
from chartspeak.market.timeline import anchor_position, bar_moment, bar_s, line_price, line_prices
from chartspeak.tools.answer import Priced
from chartspeak.tools.below_zero import require_traded
from chartspeak.tools.context import Context
from chartspeak.tools.definition import tool
from chartspeak.tools.spots import Spot, end_times, in_time_order, points_at
from chartspeak.workspace.commands import Draw
from chartspeak.workspace.drawings import Channel, Label, Ray, Ruler, Shape, TextMark, Vertical, Zone

ShapeType = Annotated[Literal["zone", "ray", "channel", "vertical", "text", "ruler"], ANY_CASE_LOWER]

_POINT_COUNTS = {
    "zone": (2,),
    "ray": (1, 2),
    "channel": (2, 3),
    "vertical": (1,),
    "text": (1,),
    "ruler": (2,),
}
_LEVEL_RAY_BARS = 10


class ShapeDrawn(Priced):
    id: str
    points: tuple[Point, ...]
    change: float | None = omitted_when_none()
    """This and the rest are a ruler's."""
    change_percent: float | None = omitted_when_none()
    bars: int | None = omitted_when_none()
    seconds: int | None = omitted_when_none()


@tool
async def draw_shape(
    context: Context,
    type: ShapeType,
    points: Annotated[list[Spot], Field(max_length=3)],
    label: Label | None = None,
) -> ShapeDrawn:
    """Draw on 2 points, or 1 for vertical, text (its label) or a level ray. A ruler measures a move.

    A point is a price, a date or both, or the extreme of a date, month or year. An empty one is the last bar.
    """
    if len(points) not in _POINT_COUNTS[type]:
        needed = " or ".join(map(str, _POINT_COUNTS[type]))
        raise Refused(f"A {type} needs {needed} point{'s' * (needed != '1')}, not {len(points)}.")
    if type == "text" and not (label or "").strip():
        raise Refused("A text needs its words. Give them as the label.")
    bars, placed = await context.bars(), await points_at(context, points)
    prices_only = all(spot.is_bare_price for spot in points)
    if type == "ray" and not placed[1:]:
        placed = _level_ray(context.shown(bars), placed[0], prices_only)
    if type == "channel" and not placed[2:]:
        placed.append(await _other_side(context, bars, placed))
    shape = shape_through(type, placed, bars).but(label=label or None)
    if isinstance(shape, Zone) and prices_only:
        shape = shape.but(full_width=True)
    await require_traded(context, bars.symbol, *(point.price for point in placed))
    context.apply(Draw(context.chart.instrument, shape))
    drawn = ShapeDrawn(
        text=sentences(f"Drew {drawing_words(shape)}.", await price_now_text(context, shape, bars)),
        source=bars.source,
        id=context.chart.drawings[-1].id,
        points=shape.points,
    )
    if not isinstance(shape, Ruler):
        return drawn
    text = await ruler_text(context, shape, bars, dated=not prices_only)
    return drawn.but(text=text, **_measures(shape, bars, await context.price_decimals()))


def shape_through(type: str, points: Sequence[Point], bars: Bars) -> Shape:
    """Refuses points that would leave it nothing to show."""
    if type == "text":
        return TextMark(points=(points[0],))
    if type == "vertical":
        return Vertical(points=(points[0],), day=_date_of(points[0].time, bars))
    one, other = points[:2]
    if type == "ruler":
        if one == other:
            raise Refused("Those are the same point, so there is nothing to measure.")
        return Ruler(points=(one, other))
    if type == "zone" and one.price == other.price:
        raise Refused("A zone needs two different prices.")
    ends = in_time_order(one, other)
    if type == "zone":
        return Zone(points=(one, other))
    return Ray(points=ends) if type == "ray" else Channel(points=(*ends, points[2]))


async def price_now_text(context: Context, shape: Shape, bars: Bars) -> str | None:
    """The prices of a sloping shape at the last bar."""
    if not shape.sloped or shape.points[0].price == shape.points[-1].price:
        return None
    decimals = await context.price_decimals()
    prices = sorted(price_now(shape, part, bars, context.chart.scale) for part in shape.parts)
    if not all(price > 0 for price in prices):
        return None
    return f"It stands at {' to '.join(money(rounded(price, decimals)) for price in prices)} now."


async def ruler_text(context: Context, ruler: Ruler, bars: Bars, *, dated: bool = True) -> str:
    """Without `dated`, its times were only chosen to have somewhere to draw it."""
    measures = _measures(ruler, bars, await context.price_decimals())
    change, share = measures["change"] or 0, measures["change_percent"]
    move = f"{'up' if change > 0 else 'down'} {money(abs(change))}" if change else "no change"
    move += f", or {percent(share, 2)}" if change and share is not None else ""
    start, end = (
        money(point.price) + (f" on {_when(point.time, bars)}" if dated else "") for point in ruler.points
    )
    count = counted(int(measures["bars"] or 0), bars.interval.bars_name.removesuffix("s"))
    length = f", in {count} ({_duration(int(measures['seconds'] or 0))})" if dated else ""
    return f"From {start} to {end} is {move}{length}."


def _measures(ruler: Ruler, bars: Bars, decimals: int) -> dict[str, float | None]:
    start, end = ruler.points
    first, last = (int(np.floor(anchor_position(bars, point.time))) for point in ruler.points)
    return {
        "change": round(end.price - start.price, decimals + 6),
        "change_percent": (end.price / start.price - 1) * 100 if start.price > 0 else None,
        "bars": abs(last - first),
        "seconds": abs(end.time - start.time),
    }


def _duration(seconds: int) -> str:
    days, hours, minutes = seconds // DAY_S, seconds % DAY_S // 3_600, seconds % 3_600 // 60
    parts = [(days, "day"), (hours, "hour")] if days else [(hours, "hour"), (minutes, "minute")]
    return " ".join(counted(count, unit) for count, unit in parts if count) or "no time"


def _date_of(time: int, bars: Bars) -> date:
    """Midnight UTC is a daily bar's stamp, on any bars."""
    return (moment(time, bars.timezone) if time % DAY_S else EPOCH + timedelta(seconds=time)).date()


def _when(time: int, bars: Bars) -> str:
    is_a_date = time % DAY_S == 0 and bar_moment(bars, time).hour != 0
    return calendar_day(_date_of(time, bars)) if is_a_date else bar_date(time, bars)


def _level_ray(shown: Bars, start: Point, prices_only: bool) -> list[Point]:
    """With only a price, it starts where the bars shown first traded at that."""
    first, last = end_times(shown)
    if prices_only:
        traded = shown.time[(shown.low <= start.price) & (start.price <= shown.high)]
        start = start.but(time=int(traded[0]) if len(traded) else first)
    return [
        start,
        start.but(time=last if last > start.time else start.time + int(_LEVEL_RAY_BARS * bar_s(shown))),
    ]


async def _other_side(context: Context, bars: Bars, ends: Sequence[Point]) -> Point:
    """The high or low between a channel's ends that lies furthest from the line that joins them."""
    first, last = sorted(point.time for point in ends)
    rows = np.flatnonzero((bars.time >= first) & (bars.time <= last))
    if len(rows) < 2:
        raise Refused("There are too few bars between those points to find the channel's other side.")
    line = line_prices(ends, bars, rows.astype(np.float64), context.chart.scale)
    over, under = bars.high[rows] - line, line - bars.low[rows]
    prices, gaps = (bars.high, over) if over.max() >= under.max() else (bars.low, under)
    row = rows[gaps.argmax()]
    price = rounded(float(prices[row]), await context.price_decimals())
    if price == line_price(ends, bars, bars.time[row], context.chart.scale):
        raise Refused("The bars lie on that line, so give a third point for the channel's other side.")
    return Point(time=int(bars.time[row]), price=price)
