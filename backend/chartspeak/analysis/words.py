"""Bars and drawings as a reply names them."""

from chartspeak.core.words import calendar_day, money
from chartspeak.market.bars import Bars
from chartspeak.market.timeline import bar_moment
from chartspeak.workspace.drawings import Drawing, Level, Plan


def day(time: float, bars: Bars) -> str:
    """A bar's date, with the exchange's time of day if the bars are intraday."""
    when = bar_moment(bars, time)
    return calendar_day(when) + (f" at {when:%H:%M}" if bars.interval.intraday else "")


def described(drawing: Drawing) -> str:
    if isinstance(drawing, Level):
        return f"{'a level' if drawing.type == 'level' else drawing.type} at {money(drawing.price)}"
    first, second = (money(point.price) for point in drawing.points[:2])
    if isinstance(drawing, Plan):
        return f"a trade plan from {first} with its stop at {second}"
    name = "a trendline" if drawing.type == "trendline" else "a Fibonacci retracement"
    return f"{name} from {first} to {second}"


def caveat(bars: Bars) -> str | None:
    """What makes the newest of these prices doubtful, if anything does."""
    if len(bars) and bars.time[-1] in bars.unit_errors:
        return "The last price looks like a slip of units."
    return f"These are saved prices, up to {day(bars.time[-1], bars)}." if bars.stale and len(bars) else None
