import asyncio

import pytest

from chartspeak.core.errors import NoPrices, Refused, UnknownSymbol
from tests.market.stage import NEW_YORK, at, clock_times, csv, day, rows, table_of, watching

WEEK = rows(day("2026-06-01"), 86_400, [100, 101, 102, 103, 104])


def hourly(*dates, close=200):
    return [row for n, date in enumerate(dates) for row in rows(at(f"{date} 09:30"), 3_600, [close + n] * 7)]


@pytest.fixture
def folder(tmp_path):
    (path := tmp_path / "prices").mkdir()
    (path / "NVDA.csv").write_bytes(csv(WEEK))
    return path


async def test_a_file_is_served_as_it_is_with_longer_bars_built_from_it(start, folder):
    market = await start(folder)
    assert table_of(await market.live.bars("NVDA", "1d")) == WEEK
    assert table_of(await market.live.bars("NVDA", "1wk")) == [(day("2026-06-01"), 99, 104.5, 98.5, 104, 500)]
    assert (market.live.source, market.finder.first_symbol()) == ("files", "NVDA")


async def test_an_interval_that_the_files_lack_gives_way_to_the_nearest(start, folder):
    (folder / "TSLA_1h.csv").write_bytes(csv(hourly("2026-06-01", "2026-06-02"), NEW_YORK))
    market = await start(folder)
    assert [await market.live.nearest_interval(symbol, "auto", "1D") for symbol in ("NVDA", "TSLA")] == [
        "1d",
        "1h",
    ]
    assert await market.live.nearest_interval("TSLA", "auto", "1Y") == "1d"
    assert clock_times(await market.live.bars("TSLA", "4h")) == ["09:30", "13:30"] * 2
    assert (await market.live.bars("TSLA", "1d")).time.tolist() == [day("2026-06-01"), day("2026-06-02")]
    with pytest.raises(Refused, match="nearest that it has are daily bars"):
        await market.live.bars("NVDA", "5m")


async def test_a_files_contents_decide_its_interval_however_odd(start, folder):
    (folder / "mydata.CSV").write_bytes(csv(rows(day("2026-06-01"), 43_200, [5, 6, 7, 8]), "UTC"))
    market = await start(folder)
    assert (await market.live.resolve("MyData")).symbol in market.live.own_symbols()
    assert await market.live.nearest_interval("MYDATA", "1h", "1M") == "12h"
    assert len(await market.live.bars("MYDATA", "12h")) == 4


@pytest.mark.parametrize(
    ("dates", "price", "previous_close"),
    [
        (("2026-06-02", "2026-06-03"), 104, 103),
        (("2026-06-04", "2026-06-05"), 104, 103),
        (("2026-06-05", "2026-06-08"), 201, 104),
        (("2026-06-09", "2026-06-10"), 201, 200),
    ],
)
async def test_a_quote_is_the_newest_price_in_any_file(start, folder, dates, price, previous_close):
    (folder / "NVDA_1h.csv").write_bytes(csv(hourly(*dates), NEW_YORK))
    quote = await (await start(folder)).live.quote("NVDA")
    assert (quote.price, quote.previous_close, quote.status) == (price, previous_close, "file")
    assert quote.change_percent == pytest.approx(100 * (price / previous_close - 1))


async def test_a_daily_files_price_is_dated_at_the_close(start, folder):
    assert (await (await start(folder)).live.quote("NVDA")).as_of == at("2026-06-05 15:59:59")


async def test_a_changed_new_or_deleted_file_is_noticed(start, folder):
    market = await start(folder)
    await market.live.quote("NVDA")
    change = await watching(market, "NVDA")
    (folder / "NVDA.csv").write_bytes(csv([*WEEK, *rows(day("2026-06-08"), 0, [110])]))
    assert (await market.live.quote("NVDA")).price == 110
    await change
    (folder / "NVDA.csv").rename(folder / "AMD.csv")
    assert (await market.live.resolve("AMD")).symbol == "AMD"
    with pytest.raises(UnknownSymbol, match="no file for NVDA"):
        await market.live.bars("NVDA", "1d")


async def test_a_change_before_the_first_wait_is_not_missed(start, folder):
    changes = (await start(folder)).changes.of("NVDA")
    (folder / "NVDA.csv").write_bytes(csv(WEEK[:3]))
    assert await asyncio.wait_for(anext(changes, "ended"), 20) is None


async def test_a_broken_file_is_refused_with_its_reason_and_harms_no_other(start, folder):
    for name in ("AMD.csv", "NVDA_5m.csv", "not a symbol!.csv"):
        (folder / name).write_text("<html>Please sign in</html>")
    market = await start(folder)
    for ask in (market.live.quote("AMD"), market.live.bars("NVDA", "5m")):
        with pytest.raises(NoPrices, match=r"\.csv cannot be read\. \w+"):
            await ask
    assert (await market.live.quote("NVDA")).price == 104
    (folder / "AMD.csv").write_bytes(csv(WEEK))
    assert (await market.live.quote("AMD")).price == 104


async def test_skipped_rows_are_told_with_the_bars_and_a_widened_high_is_not(start, folder):
    (folder / "NVDA.csv").write_bytes(
        csv(WEEK).replace(b",102,100", b",oops,100").replace(b"103.5", b"102.9")
    )
    [warning] = (await (await start(folder)).live.bars("NVDA", "1d")).warnings
    assert "Skipped" in warning


async def test_simultaneous_askers_share_one_reading(start, folder):
    market = await start(folder)
    first, *others = await asyncio.gather(*(market.live.bars("NVDA", "1d") for _ in range(5)))
    assert all(bars.close is first.close for bars in others)


async def test_only_what_the_folder_holds_is_found(start, folder):
    market = await start(folder)
    assert [listing.symbol for listing in await market.finder.search("n")] == ["NVDA"]
    with pytest.raises(UnknownSymbol, match=r"no file for TSLA\. It has NVDA"):
        await market.live.resolve("Tesla")


async def test_a_folder_that_is_not_there_is_refused(start):
    with pytest.raises(Refused, match="no folder yahooo"):
        await start("yahooo")


async def test_every_real_file_is_served_at_every_interval_that_it_can_give(start, shared):
    market = await start(shared / "market")
    assert len(market.live.own_symbols()) == 20
    for symbol in market.live.own_symbols():
        last_line = (shared / "market" / f"{symbol}.csv").read_text().split()[-1]
        assert (await market.live.quote(symbol)).price == float(last_line.split(",")[4])
        for wanted in ("1m", "15m", "4h", "1d", "1mo"):
            bars = await market.live.bars(symbol, await market.live.nearest_interval(symbol, wanted, "1Y"))
            assert not bars.unit_errors
    assert set(clock_times(await market.live.bars("NVDA", "4h"))) == {"09:30", "13:30"}
