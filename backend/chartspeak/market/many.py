"""Bars of many symbols at once. One that fails holds up no other, and the server goes on answering."""

import asyncio
import logging
import time
from collections.abc import Callable, Sequence

from chartspeak.core.errors import Refused
from chartspeak.core.interval import Interval
from chartspeak.core.times import moment
from chartspeak.core.words import calendar_day
from chartspeak.market.bars import Bars
from chartspeak.market.quote import LONGEST_DELAY_S
from chartspeak.market.resample import bar_end
from chartspeak.market.view import MarketView
from chartspeak.store.base import StoreUnavailable

log = logging.getLogger("chartspeak")

_AT_ONCE = 4
_BUSY_S = 0.001
"""Cached bars come without a wait, so other work is let in this often."""


async def bars_of_each(
    market: MarketView, symbols: Sequence[str], interval: Interval, on_each: Callable[[], None] = lambda: None
) -> tuple[list[Bars], dict[str, str]]:
    """Those that came, in the order asked for, and for the rest the reason."""
    found: dict[str, Bars] = {}
    problems: dict[str, str] = {}
    waiting = iter(symbols)

    async def fetch_remaining() -> None:
        until = time.perf_counter() + _BUSY_S / _AT_ONCE
        for symbol in waiting:
            try:
                found[symbol] = await market.bars(symbol, interval)
            except Refused as refusal:
                problems[symbol] = str(refusal)
            except StoreUnavailable:
                raise
            except Exception:
                log.exception("The prices of %s could not be read", symbol)
                problems[symbol] = "Its prices could not be read. The server's log says why."
            on_each()
            if time.perf_counter() > until:
                await asyncio.sleep(0)
                until = time.perf_counter() + _BUSY_S / _AT_ONCE

    with market.expecting(symbols, interval):
        await asyncio.gather(*(fetch_remaining() for _ in range(_AT_ONCE)))
    return [found[each] for each in symbols if each in found], problems


def not_comparable(all_bars: Sequence[Bars]) -> dict[str, str]:
    """Those whose last price cannot be set beside the others', each with the reason."""
    return _left_behind(all_bars) | {
        bars.symbol: f"{bars.symbol}'s last price looks like a unit error."
        for bars in all_bars
        if bars.unit_errors and bars.time[-1] in bars.unit_errors
    }


def _left_behind(all_bars: Sequence[Bars]) -> dict[str, str]:
    """Those whose market has traded since their last price, and before most of the others'."""
    if not all_bars:
        return {}
    usual = median_by_time(all_bars)
    behind = (
        bars
        for bars in all_bars
        if bars.as_of < usual.as_of and _resumes(bars) + _grace_s(bars, usual) < usual.as_of
    )
    return {
        bars.symbol: f"Its prices end on {_last_day(bars)}, and most others' on {_last_day(usual)}."
        for bars in behind
    }


def _grace_s(bars: Bars, usual: Bars) -> int:
    """Another exchange's prices may only be delayed, but a day's bar cannot stand beside the next day's."""
    same_market = bars.instrument.hours == usual.instrument.hours
    return 0 if same_market and bars.interval == "1d" else LONGEST_DELAY_S


def median_by_time(all_bars: Sequence[Bars]) -> Bars:
    """The bars whose newest price is the median in time."""
    return sorted(all_bars, key=lambda bars: bars.as_of)[len(all_bars) // 2]


def _resumes(bars: Bars) -> int:
    """When there was next trading that these bars lack."""
    hours = bars.instrument.hours
    if bars.interval.intraday and hours.is_open(lacking := bar_end(bars, -1) + 2 * bars.interval.seconds):
        return lacking
    return hours.next_open(hours.closes_at(hours.day_at(bars.as_of)) - 1)


def _last_day(bars: Bars) -> str:
    when = moment(bars.as_of, bars.timezone)
    return calendar_day(when) + (f" at {when:%H:%M}" if bars.interval.intraday else "")
