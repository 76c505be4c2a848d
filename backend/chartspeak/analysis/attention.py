"""What about a symbol's latest day deserves a look, and how much."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from chartspeak.analysis.levels import find_zones
from chartspeak.analysis.precision import rounded
from chartspeak.analysis.reading import OVERBOUGHT, OVERSOLD, latest, relative_volume, rsi_now
from chartspeak.core.words import money, percent
from chartspeak.market.bars import Bars
from chartspeak.market.quote import Quote
from chartspeak.market.timeline import shown_rows

# In ATRs as of the day before, so that a quiet fund and a wild coin are each judged by their own days.
_BIG_MOVE = 1
_GAP = 0.5
_NEAR_DRAWN = 0.5
_NEAR_FOUND = 0.25
_HEAVY_VOLUME = 1.8


class Reason(NamedTuple):
    weight: float
    """A move of one ATR weighs 2."""
    text: str


def reasons(daily: Bars, quote: Quote, drawn: Mapping[str, float]) -> list[Reason]:
    """Weightiest first. `drawn` has the lines on the symbol's chart, by the words for them."""
    found = list(_volume_and_rsi(daily))
    if len(daily) > 1 and (atr := latest("atr(14)", daily[:-1])):
        found += [*_moves(daily, atr), *_near_lines(daily, quote, drawn, atr)]
    return sorted(found, reverse=True)


def pre_market_gap(daily: Bars, price: float) -> list[Reason]:
    """It is today's news, and so weighs more than the same move yesterday."""
    before, atr = float(daily.close[-1]), latest("atr(14)", daily)
    if not atr or before <= 0 or abs(gap := price - before) < _GAP * atr:
        return []
    way = f"{'up' if gap > 0 else 'down'} {percent(gap / before * 100)}"
    return [Reason(4 * abs(gap) / atr, f"{way} in the pre-market, at {money(price)}")]


def _moves(daily: Bars, atr: float) -> Iterator[Reason]:
    before = float(daily.close[-2])
    move, gap = float(daily.close[-1]) - before, float(daily.open[-1]) - before
    if abs(move) >= _BIG_MOVE * atr:
        yield Reason(2 * abs(move) / atr, f"moved {abs(move) / atr:.1f} times its usual range")
    if abs(gap) >= _GAP * atr and before > 0:
        yield Reason(
            1.5 * abs(gap) / atr, f"gapped {'up' if gap > 0 else 'down'} {percent(gap / before * 100)}"
        )


def _volume_and_rsi(daily: Bars) -> Iterator[Reason]:
    if (volume := relative_volume(daily)) and volume >= _HEAVY_VOLUME:
        yield Reason(min(volume, 5) * 0.75, f"{volume:.1f} times its usual volume")
    if (rsi := rsi_now(daily)) is not None and not OVERSOLD < rsi < OVERBOUGHT:
        yield Reason(abs(rsi - 50) / 15, f"{'overbought' if rsi > 50 else 'oversold'} at RSI {rsi:.0f}")


def _near_lines(daily: Bars, quote: Quote, drawn: Mapping[str, float], atr: float) -> Iterator[Reason]:
    name = min(drawn, key=lambda name: abs(drawn[name] - quote.price), default=None)
    if name and abs(drawn[name] - quote.price) <= _NEAR_DRAWN * atr:
        yield Reason(2.5, f"near {name}")
        return
    for zone in find_zones(daily[shown_rows(daily, "1Y")])[:1]:
        if abs(zone.price - quote.price) <= _NEAR_FOUND * atr:
            yield Reason(0.7, f"near {zone.side} at {money(rounded(zone.price, quote.decimals))}")
