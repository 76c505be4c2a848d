"""Bars and drawings as a reply names them."""

from collections.abc import Sequence

from chartspeak.core.times import DAY_S, moment
from chartspeak.core.words import calendar_day, first_few, money
from chartspeak.market.bars import Bars, Split
from chartspeak.market.splits import ratio_name
from chartspeak.market.symbols.built_in import BUILT_IN_LISTS
from chartspeak.market.timeline import bar_moment
from chartspeak.workspace.chart import FIRST_LIST
from chartspeak.workspace.drawings import Drawing, Level, Plan, TextMark, Vertical, Zone, flat_price

_LONG_BARS = {"1wk": "in the week of", "1mo": "in the month from"}


def bar_date(time: float, bars: Bars) -> str:
    """A bar's date, with the exchange's time of day if the bars are intraday."""
    when = bar_moment(bars, time)
    return calendar_day(when) + (f" at {when:%H:%M}" if bars.interval.intraday else "")


def drawing_words(drawing: Drawing) -> str:
    if isinstance(drawing, Level):
        return f"{'a level' if drawing.type == 'level' else drawing.type} at {money(drawing.price)}"
    if isinstance(drawing, Vertical):
        return f"a vertical line on {calendar_day(drawing.day)}"
    if isinstance(drawing, TextMark):
        return f"a text at {money(drawing.points[0].price)}"
    prices = [point.price for point in drawing.points[:2]]
    first, second = map(money, sorted(prices) if isinstance(drawing, Zone) else prices)
    if isinstance(drawing, Plan):
        return f"a trade plan from {first} with its stop at {second}"
    if drawing.type == "ray" and first == second:
        return f"a ray at {first}"
    return f"a {drawing.noun} from {first} to {second}"


def described_line(drawing: Drawing, part: str | None) -> str:
    if not part:
        return drawing_words(drawing)
    if isinstance(drawing, Plan):
        return f"the plan's {part} at {money(flat_price(drawing, part))}"
    return f"the {'top' if part == 'upper' else 'bottom'} of {drawing_words(drawing)}"


def caveat(bars: Bars) -> str | None:
    """What makes the newest of these prices doubtful, if anything does."""
    if len(bars) and bars.time[-1] in bars.unit_errors:
        return "The last price looks like a unit error."
    return (
        f"These are saved prices, up to {bar_date(bars.time[-1], bars)}."
        if bars.stale and len(bars)
        else None
    )


def jump_text(symbol: str, split: Split) -> str:
    return (
        f"{symbol}'s jump on {calendar_day(moment(split.time))} looks like a {ratio_name(split.ratio)} split "
        "that its file is not adjusted for. If it is one, figures across it are wrong."
    )


def list_title(name: str) -> str:
    return "your watchlist" if name == FIRST_LIST else BUILT_IN_LISTS.get(name) or f"your list {name}"


def bar_name(bars: Bars, row: int) -> str:
    """A weekly or monthly bar is dated by its first day, and closes on its last."""
    lead = "on" if bars.interval.seconds <= DAY_S else _LONG_BARS.get(bars.interval, "in the bar from")
    return f"{lead} {bar_date(bars.time[row], bars)}"


def dividends_text(all_bars: Sequence[Bars], *, asked: bool = False) -> str | None:
    """Whether a change over these bars counts dividends. Nothing, for a few days or for what pays none."""
    paying = [bars for bars in all_bars if bars.instrument.kind in ("stock", "etf", "index")]
    if not asked:
        is_long = any(bars.time[-1] - bars.time[0] > 10 * DAY_S for bars in paying)
        return "No dividends are added." if is_long else None
    lacking = [bars.symbol for bars in paying if bars.dividends is None or bars.instrument.kind == "index"]
    if lacking:
        return f"No dividends are added for {first_few(lacking)}: the prices come with no record of them."
    return "Dividends are reinvested." if paying else "It pays no dividends."
