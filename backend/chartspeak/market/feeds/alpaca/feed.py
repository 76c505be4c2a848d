"""Alpaca as a feed.

The free plan has the whole market's bars (SIP) until 15 minutes ago, and after that one exchange's (IEX),
which has about 2% of the volume. Its prices are used until the whole market's come, and its volume never.
"""

import asyncio
import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
from cachetools import TTLCache

from chartspeak.core.hours import Hours, local_times
from chartspeak.core.instrument import Instrument
from chartspeak.core.interval import Interval
from chartspeak.core.times import DAY_S
from chartspeak.market.bars import Bars, Dividend, Values
from chartspeak.market.clean import clean, with_unit_errors_found
from chartspeak.market.extended import with_extended_hours
from chartspeak.market.feeds.alpaca.client import TITLE, Actions, Client, TooRecent, alpaca_name
from chartspeak.market.feeds.alpaca.stream import EXTENDED_HOURS, HOURS, Socket
from chartspeak.market.feeds.base import Access, Down, History, Missing, OnEvent, RemoteFeed, Wanted
from chartspeak.market.instruments import instrument_of
from chartspeak.market.resample import bar_end, grouped
from chartspeak.market.splits import adjusted

FREE_LAGS_S = (905, 1_020, 1_500)
"""The later ones are for a clock that runs fast."""
EARLIEST = 946_684_800
"""The year 2000, which is well before its first bars."""
ACTIONS_KEPT_S = 900
# Its hours begin on the clock's hour, and so would mix the pre-market with the open.
_TIMEFRAMES = {"1m": "1Min", "5m": "5Min", "1h": "30Min", "1d": "1Day"}
_NO_ROWS = np.empty((0, 6))


class Alpaca(RemoteFeed):
    name = "alpaca"
    title = TITLE
    requests_a_minute = 600
    deadline_s = 300
    revised_s = 3_600
    has_one_stream = True

    def __init__(self, access: Access, clock: Callable[[], float]) -> None:
        self._access, self._clock, self._client = access, clock, Client(access, clock)
        self._may_be_paid, self._lag_s = True, FREE_LAGS_S[0]
        self._actions: TTLCache[str, tuple[int, Actions], float] = TTLCache(8_192, ACTIONS_KEPT_S, clock)

    def has(self, symbol: str) -> bool:
        return alpaca_name(symbol) is not None and instrument_of(symbol, self.name).kind in ("stock", "etf")

    def batch_size(self, interval: Interval, *, whole: bool) -> int:
        return (5 if interval.intraday else 50) if whole else 600

    async def history(self, symbol: str, interval: Interval, start: int | None) -> History:
        if not (found := await self.histories([symbol], interval, start)):
            raise Missing(TITLE)
        return found[symbol]

    async def histories(
        self, symbols: Sequence[str], interval: Interval, start: int | None
    ) -> Mapping[str, History]:
        now, recent, hours = int(self._clock()), {}, EXTENDED_HOURS if self.extended else HOURS
        whole, until = await self._whole_market(list(filter(self.has, symbols)), interval, start, now)
        if until and (hours.is_open(until) or hours.is_open(now)) and (whole or len(symbols) == 1):
            recent = await self._client.bars(list(filter(self.has, symbols)), "1Min", "iex", until, now)

        def build() -> dict[str, Bars]:
            rows = {each: (whole.get(each, _NO_ROWS), recent.get(each, _NO_ROWS)) for each in symbols}
            built = (_bars(self._instrument(each), interval, *rows[each], until, now) for each in rows)
            return {bars.symbol: bars for bars in built if bars}

        found = await asyncio.to_thread(build)
        if found and not interval.intraday:
            with suppress(Down, TooRecent):  # Prices are worth having without them.
                actions = await self._actions_of(found)
                found = {symbol: _with_actions(bars, actions[symbol]) for symbol, bars in found.items()}
        return {symbol: History(bars) for symbol, bars in found.items()}

    async def stream(self, wanted: Wanted, on_event: OnEvent) -> None:
        await Socket(self._access, self._is_paid, self._clock, wanted, on_event).run()

    async def close(self) -> None:
        await self._client.close()

    def _instrument(self, symbol: str) -> Instrument:
        instrument = instrument_of(symbol, self.name, None, "USD")
        return with_extended_hours(instrument) if self.extended else instrument

    def _is_paid(self) -> bool:
        return self._may_be_paid and self._client.seems_paid

    async def _whole_market(
        self, symbols: Sequence[str], interval: Interval, start: int | None, now: int
    ) -> tuple[dict[str, Values], int | None]:
        """The rows, and the time before which they stop, unless they reach the present."""
        lags_s = [lag_s for lag_s in FREE_LAGS_S if lag_s >= self._lag_s]
        for lag_s in [0, *lags_s] if self._is_paid() else lags_s:
            until = (now - lag_s) // 60 * 60 if lag_s else None
            first, last = start or EARLIEST, until - 1 if until else now
            try:
                rows = await self._client.bars(symbols, _TIMEFRAMES[interval], "sip", min(first, last), last)
            except TooRecent:
                self._may_be_paid = False
            else:
                if until and self._is_paid():  # as the answer has just shown
                    return await self._whole_market(symbols, interval, start, now)
                self._lag_s = max(self._lag_s, lag_s)
                return rows, until
        raise Down(TITLE)

    async def _actions_of(self, found: Mapping[str, Bars]) -> dict[str, Actions]:
        """A poll does not ask for them again, unless the last day opened as if there had been a split."""
        known = {
            symbol: kept[1]
            for symbol, bars in found.items()
            if (kept := self._actions.get(symbol)) and kept[0] <= bars.time[0]
            if len(bars) < 2 or 0.8 < bars.open[-1] / bars.close[-2] < 1.25
        }
        if unknown := [symbol for symbol in found if symbol not in known]:
            start = min(int(found[symbol].time[0]) for symbol in unknown)
            for symbol, actions in (await self._client.actions(unknown, start)).items():
                known[symbol], self._actions[symbol] = actions, (start, actions)
        return known


def _bars(
    instrument: Instrument, interval: Interval, whole: Values, recent: Values, until: int | None, now: int
) -> Bars | None:
    """`recent` is one exchange's minutes, from `until` on."""
    hours = instrument.hours
    begun_day = hours.last_day_begun(until - 1 if until else now)
    whole = _within(hours, whole) if interval.intraday else whole[whole[:, 0] // DAY_S <= begun_day]
    recent = _within(hours, recent) * [1, 1, 1, 1, 1, 0]
    rows = np.concatenate([whole, recent])
    bars = clean(instrument, interval, *rows.T)
    if not len(bars):
        return None
    # New York is a whole number of hours from UTC, and its regular session lies within one UTC day.
    starts = bars.time - (bars.time - (hours.open_s if interval.intraday else 0)) % interval.seconds
    bars = grouped(bars, starts)
    reached = min(recent[-1, 0] + 59, now) if len(recent) else (until - 1 if until else now)
    return replace(bars, as_of=int(min(reached, bar_end(bars, -1) - 1)), whole_until=until)


def _within(hours: Hours, rows: Values) -> Values:
    if not len(rows):
        return rows
    times = rows[:, 0].astype(np.int64)
    days, of_day = np.divmod(local_times(times, hours.timezone), DAY_S)
    return rows[(of_day >= hours.open_s) & (times < hours.closes_on(days))]


def _with_actions(bars: Bars, actions: Actions) -> Bars:
    first, last = bars.time[0], bars.time[-1]
    splits = sorted({split for split in actions.splits if first < split.time <= last})
    paid: dict[int, float] = defaultdict(float)
    for time, amount in actions.dividends:
        if first <= time <= last:
            paid[time] += amount / math.prod(split.ratio for split in splits if split.time > time)
    if splits:  # On the morning of a split, the history may not yet be adjusted for it.
        bars = with_unit_errors_found(adjusted(bars, splits))
    return replace(bars, dividends=tuple(Dividend(*each) for each in sorted(paid.items())))
