import subprocess
import sys
from itertools import pairwise

import numpy as np
import pytest

from chartspeak.core.errors import Refused, UnknownSymbol
from chartspeak.core.interval import Interval
from chartspeak.market.resample import resample
from chartspeak.market.symbols.listings import directory
from tests.market.stage import at, clock_times, day, table_of, watching

INTERVALS = ("1m", "5m", "15m", "30m", "1h", "4h", "1d", "1wk", "1mo")
KINDS = ("AAPL", "SHIB-USD", "EURUSD=X", "GC=F", "7203.T", "RELIANCE.NS")


@pytest.fixture
async def demo(start):
    return await start("demo")


@pytest.mark.parametrize("symbol", KINDS)
async def test_every_interval_is_clean_and_adds_up_to_the_next(demo, symbol):
    held = {interval: await demo.live.bars(symbol, interval) for interval in INTERVALS}
    for short, long in [*pairwise(INTERVALS[:-1]), ("1d", "1mo")]:
        built = table_of(resample(held[short], Interval(long))[-400:])
        assert built == table_of(held[long][-len(built) :]), (short, long)
    for bars in held.values():
        assert (np.diff(bars.time) > 0).all()
        assert (bars.high >= np.maximum(bars.open, bars.close)).all()
        assert ((bars.low > 0) & (bars.low <= np.minimum(bars.open, bars.close))).all()
        assert (bars.volume >= 0).all()
        assert bars.source == "demo"


@pytest.mark.parametrize("interval", ["1m", "5m", "1d"])
async def test_a_closed_bar_is_the_same_on_any_later_day(start, clock, interval):
    clock.now = at("2026-11-20 11:03:20")
    then = (await (await start("demo")).live.bars("NVDA", interval))[-200:-1]
    clock.now = at("2026-12-15 20:00")
    later = await (await start("demo")).live.bars("NVDA", interval)
    assert table_of(later[np.isin(later.time, then.time)]) == table_of(then)


async def test_another_process_makes_the_same_bars_without_pandas(demo, clock):
    script = f"""
import asyncio, sys
from chartspeak.market.market import Demo, directory
from chartspeak.core.interval import Interval
(bars,) = asyncio.run(Demo(directory(), lambda: {clock.now}).read("TSLA", Interval("5m"))).values()
print(bars.close.sum(), bars.volume.sum(), {{"pandas", "yfinance"}} & set(sys.modules))"""
    bars = await demo.live.bars("TSLA", "5m")
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)  # noqa: ASYNC221
    assert printed.split() == [str(bars.close.sum()), str(bars.volume.sum()), "set()"]


async def test_the_last_bar_ticks_while_the_market_is_open_and_never_shows_the_future(demo, clock):
    seen = []
    for _ in range(30):
        bars = await demo.live.bars("NVDA", "1m")
        assert (bars.time[-1], bars.as_of) == (at("2026-06-10 10:01"), clock.now)
        assert (await demo.live.quote("NVDA")).price == bars.close[-1]
        seen.append(table_of(bars[-1:])[0])
        clock.now += 1
    _, opens, highs, lows, closes, volumes = map(list, zip(*seen, strict=True))
    assert len(set(opens)) == 1 < len(set(closes))
    assert (highs, lows, volumes) == (sorted(highs), sorted(lows, reverse=True), sorted(volumes))
    assert table_of((await demo.live.bars("NVDA", "1m"))[-2:-1]) == seen[-1:]


async def test_a_tick_is_announced_to_watchers(demo, clock):
    change = await watching(demo, "AAPL")
    assert not change.done()
    clock.now += 1
    await change


async def test_on_a_holiday_the_last_session_stands_and_the_quote_says_when_it_opens(demo, clock):
    clock.now = at("2026-12-25 11:00")
    bars, quote = await demo.live.bars("AAPL", "5m"), await demo.live.quote("AAPL")
    assert clock_times(bars[-78::77], "%d %H:%M") == ["24 09:30", "24 15:55"]
    assert (quote.status, quote.opens_at) == ("simulated", at("2026-12-28 09:30"))
    assert (await demo.live.quote("BTC-USD")).opens_at is None
    clock.now += 3_600
    assert await demo.live.bars("AAPL", "5m") is bars


@pytest.mark.parametrize(
    ("symbol", "zone", "first", "last", "count"),
    [
        ("AAPL", "America/New_York", "09:30", "15:55", 78),
        ("7203.T", "Asia/Tokyo", "09:00", "15:25", 66),
        ("GC=F", "America/New_York", "18:00", "16:55", 276),
        ("EURUSD=X", "Europe/London", "00:00", "23:55", 288),
    ],
)
async def test_each_market_keeps_its_own_hours(demo, clock, symbol, zone, first, last, count):
    clock.now = at("2026-06-13 12:00")
    friday = (await demo.live.bars(symbol, "5m"))[-count:]
    assert (friday.timezone, *clock_times(friday[:: count - 1])) == (zone, first, last)
    assert resample(friday, Interval("1d")).time.tolist() == [day("2026-06-12")]


@pytest.mark.parametrize("date", ["2026-06-10", "2026-12-25", "2027-12-01"])
async def test_well_known_symbols_stand_at_plausible_prices(demo, clock, date):
    clock.now = at(date)
    ranges = {"AAPL": (150, 500), "BTC-USD": (3e4, 2e5), "EURUSD=X": (0.95, 1.3), "SHIB-USD": (3e-6, 4e-5)}
    for symbol, (low, high) in ranges.items():
        assert low < (await demo.live.quote(symbol)).price < high


async def test_it_looks_like_a_market(demo):
    apple, index = await demo.live.bars("AAPL", "1d"), await demo.live.bars("SPY", "1d")
    moves = np.diff(np.log(apple.close))
    assert 0.18 < moves.std() * 252**0.5 < 0.35
    assert np.corrcoef(abs(moves[1:]), abs(moves[:-1]))[0, 1] > 0.1, "storms come in clusters"
    assert np.corrcoef(abs(moves), apple.volume[1:])[0, 1] > 0.3, "big days are busy"
    assert (apple.low[1:] > apple.high[:-1]).mean() > 0.005, "it gaps"
    assert np.corrcoef(moves[-2_000:], np.diff(np.log(index.close))[-2_000:])[0, 1] > 0.3
    half_hours = (await demo.live.bars("AAPL", "30m")).volume[: 13 * 100].reshape(-1, 13).mean(axis=0)
    assert min(half_hours[0], half_hours[-1]) > 1.5 * half_hours[6]


async def test_it_reaches_as_far_back_as_it_says(demo, clock):
    for interval, least_days in {"1m": 31, "30m": 365, "4h": 730, "1d": 25 * 365}.items():
        reach_days = (clock.now - (await demo.live.bars("AAPL", interval)).time[0]) / 86_400
        assert least_days <= reach_days <= (demo.live.look_back_days("AAPL", interval) or np.inf) + 1


async def test_symbols_throughout_the_directory_have_prices(demo):
    listings = list(directory())
    for listing in listings[::400] + [each for each in listings if each.kind != "stock"][::12]:
        assert (await demo.live.quote(listing.symbol)).price > 0


async def test_a_name_or_any_spelling_resolves_and_a_stranger_is_refused_with_near_names(demo):
    assert [(await demo.live.resolve(text)).symbol for text in ("Tesla", "brk.b")] == ["TSLA", "BRK-B"]
    with pytest.raises(UnknownSymbol, match=r"Did you mean NVIDIA \(NVDA\)"):
        await demo.live.resolve("nvidea")
    with pytest.raises(UnknownSymbol, match="empty"):
        await demo.live.resolve(" ")
    with pytest.raises(UnknownSymbol, match="ZZZZQ"):
        await demo.live.bars("ZZZZQ", "1d")
    with pytest.raises(Refused, match="no 30-second bars"):
        await demo.live.bars("AAPL", "30s")


async def test_there_is_no_simulated_news(demo):
    for ask in (demo.live.news, demo.live.next_earnings):
        with pytest.raises(Refused, match="from the demo"):
            await ask("AAPL")
