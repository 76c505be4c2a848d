"""What a file's times say of its bars: how long each is, and which trading day it belongs to."""

from datetime import UTC, tzinfo

import numpy as np

from chartspeak.core.hours import FRIDAY, SUNDAY, local_times, weekday
from chartspeak.core.times import DAY_S, HOUR_S, TRUE_UTC, Times
from chartspeak.market.instruments import instrument_of
from chartspeak.market.pricefile.stamps import Stamps

_SHORTEST_DAY_S = 20 * HOUR_S  # Clock changes and half days bring daily bars closer than 24 hours.


def place_in_time(
    stamps: Stamps, symbol: str, zone: tzinfo | None, warnings: list[str]
) -> tuple[str, Times, str]:
    """The interval, each bar's time, and the zone in which to show them."""
    hours = instrument_of(symbol, "files").hours
    exchange_zone, zoneless = hours.timezone, stamps.zoneless
    if not (stamps.wall % DAY_S).any():
        return _daily_interval(stamps.wall // DAY_S), stamps.wall, exchange_zone
    written_zones = [written for written in stamps.zones if written]
    instants = stamps.instants(zone or (written_zones[0] if written_zones else UTC))
    if interval := _intraday_interval(instants):
        if not zoneless.any():
            return interval, instants, exchange_zone
        if zone:
            return interval, instants, TRUE_UTC if str(zone) == "UTC" else str(zone)
        assumed = "the zone of the other rows" if written_zones else "UTC, and are shown as written"
        warnings.append(
            f"Times without a time zone were taken as {assumed}. "
            "To line them up with other prices, import the file again with its zone."
        )
        return interval, instants, exchange_zone if written_zones else "UTC"
    at_midnight = stamps.wall % DAY_S == 0
    wall = np.where(zoneless | at_midnight, stamps.wall, local_times(instants, exchange_zone))
    days = _session_days(wall, opens_in_evening=hours.opens_on_sunday_evening)
    return _daily_interval(days), days * DAY_S, exchange_zone


def _intraday_interval(times: Times) -> str | None:
    """The bars' length if it is under a day, allowing for nights, gaps and a short last bar."""
    gaps = np.diff(np.unique(times))
    within_day = gaps[gaps < _SHORTEST_DAY_S]
    if not len(within_day) or len(within_day) < len(gaps) / 3:
        return None
    lengths, counts = np.unique(within_day, return_counts=True)
    usual = int(lengths[counts.argmax()])
    # Where little trades, most bars are missing, and the usual gap is several bars long.
    divisors = [length for length in lengths[::-1].tolist() if usual % length == 0]
    length = next((length for length in divisors if np.mean(within_day % length == 0) > 0.7), usual)
    if length % HOUR_S == 0:
        return f"{length // HOUR_S}h"
    return f"{length}s" if length % 60 and length < HOUR_S else f"{round(length / 60)}m"


def _daily_interval(days: Times) -> str:
    gaps = np.sort(np.diff(np.unique(days)))
    if not len(gaps):
        return "1d"
    shortest, usual = int(gaps[0]), int(gaps[(len(gaps) - 1) // 2])
    if usual >= 25:
        return f"{round(usual / 30.44)}mo"
    if usual >= 6:
        return f"{round(usual / 7)}wk"
    # A few bars are days apart by weekend or holiday; many are so by design.
    return f"{shortest}d" if len(gaps) >= 10 else "1d"


def _session_days(wall: Times, *, opens_in_evening: bool) -> Times:
    """Days since 1970 for daily bars, from their times on the exchange's clock.

    Currencies and futures are often stamped with their open, the evening before: Sunday to Thursday.
    """
    days, clock = np.divmod(wall, DAY_S)
    late = clock >= 12 * HOUR_S
    sundays, fridays = (np.count_nonzero(weekday(days[late]) == day) for day in (SUNDAY, FRIDAY))
    if sundays > 10 * fridays:
        return days + late
    if opens_in_evening and not fridays:
        return days + (clock >= 18 * HOUR_S)
    return days
