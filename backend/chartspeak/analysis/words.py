"""Numbers, dates and lists as a reply says them."""

import math
from collections.abc import Sequence
from datetime import date

from chartspeak.analysis.timeline import bar_moment
from chartspeak.chart.drawings import Drawing, Level, Plan
from chartspeak.chart.spans import is_intraday
from chartspeak.chart.values import price_text
from chartspeak.market.bars import Bars


def money(price: float, decimals: int | None = None) -> str:
    """1,250.50 or 1.15949: as given, or to a symbol's decimals."""
    text = price_text(abs(price)) if decimals is None else f"{abs(price):.{decimals}f}"
    whole, dot, fraction = text.partition(".")
    return f"{'-' if price < 0 else ''}{int(whole):,}{dot}{fraction}"


def figure(value: float) -> str:
    """A computed value, to two decimals or three significant digits: 61.27, 0.00421, 3.20 billion."""
    for size, name in ((1e12, "trillion"), (1e9, "billion"), (1e6, "million")):
        if abs(value) >= size:
            return f"{value / size:,.2f} {name}"
    return money(value, max(2, 2 - math.floor(math.log10(abs(value)))) if value else 2)


def percent(value: float, decimals: int = 1) -> str:
    return f"{abs(value):,.{decimals}f}%"


def change(value: float, decimals: int = 1) -> str:
    """A change in percent: up 2.1%, down 0.4%, unchanged."""
    if round(value, decimals) == 0:
        return "unchanged"
    return f"{'up' if value > 0 else 'down'} {percent(value, decimals)}"


def calendar_day(when: date) -> str:
    return f"{when:%b} {when.day}, {when.year}"


def day(time: float, bars: Bars) -> str:
    """A bar's date, with the exchange's time of day if the bars are intraday."""
    when = bar_moment(bars, time)
    return calendar_day(when) + (f" at {when:%H:%M}" if is_intraday(bars.interval) else "")


def listed(items: Sequence[str], last_word: str = "and") -> str:
    return f"{', '.join(items[:-1])} {last_word} {items[-1]}" if len(items) > 1 else "".join(items)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def described(drawing: Drawing) -> str:
    if isinstance(drawing, Level):
        return f"{'a level' if drawing.type == 'level' else drawing.type} at {money(drawing.price)}"
    first, second = (money(point.price) for point in drawing.points[:2])
    if isinstance(drawing, Plan):
        return f"a trade plan from {first} with its stop at {second}"
    name = "a trendline" if drawing.type == "trendline" else "a Fibonacci retracement"
    return f"{name} from {first} to {second}"


def bars_name(interval: str) -> str:
    """daily bars, 5-minute bars."""
    if named := {"1h": "hourly", "1d": "daily", "1wk": "weekly", "1mo": "monthly"}.get(interval):
        return f"{named} bars"
    count = interval.rstrip("smhdwko")
    unit = {"s": "second", "m": "minute", "h": "hour", "d": "day", "wk": "week", "mo": "month"}
    return f"{count}-{unit[interval.removeprefix(count)]} bars"


def sentences(*parts: str | None) -> str:
    return " ".join(filter(None, parts))


def caveat(bars: Bars) -> str | None:
    """What makes the newest of these prices doubtful, if anything does."""
    if len(bars) and bars.time[-1] in bars.slips:
        return "The last price looks like a slip of units."
    return f"These are saved prices, up to {day(bars.time[-1], bars)}." if bars.stale and len(bars) else None


def times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count} times")
