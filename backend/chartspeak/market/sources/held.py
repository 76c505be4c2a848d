"""One symbol's bars at one of a remote feed's intervals, in memory: as fetched, and with the ticks since."""

from dataclasses import replace

from chartspeak.market.feeds.base import Tick
from chartspeak.market.quote import LONGEST_DELAY_S
from chartspeak.market.sources.cache import Cached
from chartspeak.market.sources.saved import Fetched
from chartspeak.market.sources.ticks import with_tick

POLL_S = 20
STREAMED_POLL_S = 120
"""Ticks are only samples, so true highs, lows and volume still come from polls."""
CLOSED_POLL_S = 3_600
SOONEST_POLL_S = 2
LONGEST_GAP_S = 2 * CLOSED_POLL_S
"""Ticks are not added to bars fetched longer ago than this: the bars between would be missing."""


class Held(Cached):
    def __init__(self, fetched: Fetched) -> None:
        super().__init__(fetched.bars)
        self.fetched = fetched._replace(bars=self.bars)
        hours, at = self.bars.instrument.hours, fetched.at
        moving = hours.is_open(at) or hours.is_open(at - LONGEST_DELAY_S)
        self.due_at = at + POLL_S if moving else min(at + CLOSED_POLL_S, hours.next_open(at))
        self._streamed_until = at + STREAMED_POLL_S

    def is_fresh(self, now: float) -> bool:
        return now < self.due_at and not self.bars.stale

    def add_tick(self, tick: Tick, previous: Tick | None) -> None:
        if tick.time - self.fetched.at < LONGEST_GAP_S:
            bars = with_tick(self.bars, tick, previous)
            if bars is not self.bars:
                self._replace(bars)
                self.due_at = max(self.due_at, min(tick.time + POLL_S, self._streamed_until))

    def outdate(self, at: float) -> None:
        """The feed has had something since then that ticks will not bring."""
        if self.fetched.at <= at and not self.bars.stale:
            self._streamed_until = min(self._streamed_until, max(at, self.fetched.at + SOONEST_POLL_S))
            self.due_at = min(self.due_at, self._streamed_until)

    def go_stale(self, cause: str, now: float, due_at: float) -> None:
        warning = f"{cause}, so these are saved prices from {_age(now - self.fetched.at)} ago."
        self._replace(replace(self.bars, stale=True, warnings=(*self.fetched.bars.warnings, warning)))
        self.due_at = due_at


def _age(seconds: float) -> str:
    for unit, unit_s in (("days", 86_400), ("hours", 3_600), ("minutes", 60)):
        if seconds >= 2 * unit_s:
            return f"{int(seconds // unit_s)} {unit}"
    return "about a minute"
