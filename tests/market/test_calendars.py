"""Trading days and weeks: the exchanges' own, and the same for everything that counts them."""

import numpy as np
import pandas as pd
import pytest

from chartspeak.analysis.anchors import period_bars, todays_date
from chartspeak.core.interval import DAILY, Interval
from chartspeak.formulas.kernels import vwap
from chartspeak.market.alignment import rows_holding, side_by_side
from chartspeak.market.instruments import _BY_MARK, instrument_of
from chartspeak.market.resample import bar_end, resample, times_ahead
from chartspeak.market.timeline import position
from scripts.build_calendars import days_of, library_calendar
from tests.market.stage import NEW_YORK, at, bars_of, csv, day, rows, table_of

HOUR, DAY = 3_600, 86_400
SYMBOLS = ["AAPL", "EURUSD=X", "BTC-USD", "ES=F", *(f"A{m}" if m[0] == "." else m for m in _BY_MARK)]
ONE_OF_EACH = {instrument_of(symbol, "yahoo").hours.calendar: symbol for symbol in reversed(SYMBOLS)}


@pytest.mark.parametrize(("name", "symbol"), ONE_OF_EACH.items())
def test_trading_days_and_early_closes_are_those_of_exchange_calendars(name, symbol):
    first = pd.Timestamp("1990-01-01" if name == "XNYS" else "2020-01-01")
    calendar, days = library_calendar(name, first, pd.Timestamp("2030-12-31"))
    hours = instrument_of(symbol, "yahoo").hours
    assert days[hours.trades_on(days)].tolist() == days_of(calendar.sessions).tolist()
    if hours.early_closes:
        for when, close in zip(
            days_of(calendar.early_closes), calendar.closes[calendar.early_closes], strict=True
        ):
            assert hours.closes_at(int(when)) == min(
                close.timestamp(), hours.midnight(int(when)) + hours.close_s
            )


@pytest.mark.parametrize("year", [1950, 2027, 2150])
def test_a_date_outside_a_calendars_years_has_its_usual_week(year):
    for symbol in ONE_OF_EACH.values():
        hours, noon = instrument_of(symbol, "yahoo").hours, day(f"{year}-03-10 12:00")
        assert 0 < hours.next_open(noon) - noon < 8 * DAY
    assert len(instrument_of("600519.SS", "yahoo").hours.trading_days(year, year)) in (260, 261)


@pytest.mark.parametrize(
    ("symbol", "local", "is_open", "opens"),
    [
        ("2222.SR", "2026-06-14 11:00", True, "2026-06-15 10:00"),  # a Sunday
        ("2222.SR", "2026-06-12 11:00", False, "2026-06-14 10:00"),
        ("7203.T", "2026-05-04 12:00", False, "2026-05-07 09:00"),  # Golden Week
        ("0700.HK", "2026-12-24 13:30", False, "2026-12-28 09:30"),  # a morning only
        ("AAPL", "2025-01-09 12:00", False, "2025-01-10 09:30"),  # a day of mourning
        ("ZC=F", "2026-06-10 15:00", False, "2026-06-10 20:00"),
    ],
)
def test_each_exchange_keeps_its_own_calendar(symbol, local, is_open, opens):
    hours = instrument_of(symbol, "yahoo").hours
    now = at(local, hours.timezone)
    assert (hours.is_open(now), hours.next_open(now)) == (is_open, at(opens, hours.timezone))


def test_riyadhs_week_runs_from_sunday_to_thursday():
    table = [*rows(day("2026-06-07"), DAY, [21, 22, 23, 24, 25]), *rows(day("2026-06-14"), DAY, [26])]
    daily = bars_of(table, "1d", "2222.SR", "Asia/Riyadh")
    weekly = resample(daily, Interval("1wk"))
    assert [(t, o, c) for t, o, _, _, c, _ in table_of(weekly)] == [
        (day("2026-06-08"), 20, 25),
        (day("2026-06-15"), 25, 26),
    ]
    assert bar_end(weekly, 0) == at("2026-06-11 15:00", "Asia/Riyadh")
    assert rows_holding(weekly, daily).tolist() == [0] * 5 + [1]
    assert len(period_bars(daily, "last_week", todays_date(daily, day("2026-06-14 12:00")))) == 5


@pytest.mark.parametrize(
    ("symbol", "interval", "last", "ahead"),
    [
        ("AAPL", "5m", at("2026-07-02 15:50"), [at("2026-07-02 15:55"), at("2026-07-06 09:30")]),
        ("AAPL", "1h", at("2026-11-27 12:30"), [at("2026-11-30 09:30"), at("2026-11-30 10:30")]),
        ("AAPL", "1d", day("2026-12-23"), [day("2026-12-24"), day("2026-12-28")]),
        ("AAPL", "1mo", day("2026-12-01"), [day("2027-01-01"), day("2027-02-01")]),
        ("GC=F", "1h", at("2026-06-12 16:00"), [at("2026-06-14 18:00"), at("2026-06-14 19:00")]),
    ],
)
def test_future_time_skips_the_hours_and_days_that_do_not_trade(symbol, interval, last, ahead):
    bars = bars_of(rows(last, 0, [9]), interval, symbol)
    assert times_ahead(bars, 2).tolist() == ahead
    assert position(bars, ahead[1]) == 2


@pytest.fixture
async def filed(start, tmp_path):
    """`await filed(name=bytes)` gives a view of a folder with those files."""

    async def open_folder(files):
        for name, data in files.items():
            (tmp_path / f"{name}.csv").write_bytes(data)
        return (await start(tmp_path)).live

    return open_folder


def zoneless(table, zone):
    stamps = pd.to_datetime([row[0] for row in table], unit="s", utc=True).tz_convert(zone)
    lines = (
        ",".join([f"{t:%Y-%m-%d %H:%M}", *map(str, row[1:])]) for t, row in zip(stamps, table, strict=True)
    )
    return "\n".join(["Date,Open,High,Low,Close,Volume", *lines, ""]).encode()


SUNDAY_HOURS = [
    *rows(at("2026-06-05 15:00"), HOUR, [10, 11]),
    *rows(at("2026-06-07 17:00"), HOUR, [30, 20, 21, 22]),
]


@pytest.mark.parametrize(
    "files",
    [
        {"EURUSD=X": csv([*rows(day("2026-06-05"), 0, [11]), *rows(day("2026-06-07"), DAY, [30, 22])])},
        {"EURUSD=X_1h": csv(SUNDAY_HOURS, "UTC")},
        {"EURUSD=X_1h": zoneless(SUNDAY_HOURS, "UTC")},
    ],
    ids=["daily", "hourly", "no zone"],
)
async def test_a_currencys_sunday_opens_monday(filed, files):
    market = await filed(files)
    daily, weekly = [await market.bars("EURUSD=X", interval) for interval in ("1d", "1wk")]
    assert daily.time.tolist() == [day("2026-06-05"), day("2026-06-08")]
    assert (daily.open[1], daily.high[1], daily.close[1]) == (29, 30.5, 22)
    assert weekly.close.tolist() == [11, 22]
    assert period_bars(daily, "yesterday", todays_date(daily, day("2026-06-08 12:00"))).close.tolist() == [11]
    assert (await market.quote("EURUSD=X")).previous_close == 11


@pytest.mark.parametrize(
    ("clock_in", "told"),
    [("America/Chicago", True), ("America/Chicago", False), ("UTC", True), ("Asia/Tokyo", True)],
)
async def test_a_futures_day_and_vwap_start_at_its_open_on_any_clock(start, clock_in, told):
    table = [*rows(at("2026-06-08 18:00"), HOUR, [50] * 23), *rows(at("2026-06-09 18:00"), HOUR, [80] * 23)]
    market = await start("demo")
    await market.imports.add("ES=F", zoneless(table, clock_in), timezone=clock_in if told else None)
    hourly, daily = [await market.live.bars("ES=F", interval) for interval in ("1h", "1d")]
    assert [(t, c, v) for t, *_, c, v in table_of(daily)] == [
        (day("2026-06-09"), 50, 2_300),
        (day("2026-06-10"), 80, 2_300),
    ]
    assert vwap(hourly) == pytest.approx(np.repeat([50, 80], 23) - 1 / 3)
    assert hourly.timezone == (clock_in if told else "UTC")


@pytest.mark.parametrize(
    ("first", "with_days"),
    [("2026-05-08", False), ("2026-05-03", False), ("2026-05-10", True), ("2026-05-03", True)],
)
async def test_weekly_bars_stand_at_monday_however_they_are_stamped(filed, first, with_days):
    days = [row for n in range(4) for row in rows(day("2026-05-04") + 7 * n * DAY, DAY, [10 + n] * 5)]
    files = {"KO_1wk": csv(rows(day(first), 7 * DAY, [10, 11, 12, 13])), "PEP": csv(days)}
    market = await filed(files | ({"KO": csv(days)} if with_days else {}))
    weekly, other = await market.bars("KO", "1wk"), await market.bars("PEP", "1wk")
    assert weekly.time.tolist() == [day("2026-05-04") + 7 * n * DAY for n in range(4)]
    assert side_by_side(weekly.close, weekly, other).tolist() == [10, 11, 12, 13]


@pytest.mark.parametrize(
    ("date", "bell", "written"),
    [("2026-06-08", 16, csv), ("2026-06-08", 16, zoneless), ("2025-11-28", 13, csv)],
    ids=["with a zone", "with none", "a half day"],
)
async def test_the_regular_session_sets_a_days_high_and_close(filed, date, bell, written):
    closes = [300] * 11 + [100] * (2 * bell - 20) + [104] + [200] * 6
    table = [
        *rows(at(f"{date} 04:00"), 1_800, closes),
        *rows(at(f"{date} 09:30") + 3 * DAY, 1_800, [110, 111]),
    ]
    market = await filed({"AAPL_30m": written(table, NEW_YORK)})
    assert table_of(await market.bars("AAPL", DAILY))[0][1:5] == (99, 104.5, 98.5, 104)
    assert (await market.quote("AAPL")).previous_close == 104
    assert len(await market.bars("AAPL", "30m")) == len(table)


async def test_a_closing_auction_is_part_of_the_session(filed):
    table = rows(at("2026-06-08 16:15", "Europe/London"), 300, [880, 881, 882, 883, 884])
    market = await filed({"HSBA.L_5m": csv(table, "Europe/London")})
    assert (await market.bars("HSBA.L", DAILY)).close.tolist() == [884]


@pytest.mark.parametrize("zone", ["Europe/Berlin", "UTC"])
async def test_a_us_stock_on_another_clock_keeps_new_yorks_session(start, zone):
    table = rows(at("2026-06-08 09:30"), 1_800, [100] * 13 + [200] * 8)
    market = await start("demo")
    await market.imports.add("AAPL", zoneless(table, zone), timezone=zone)
    daily = await market.live.bars("AAPL", DAILY)
    assert (daily.time.tolist(), daily.close.tolist(), daily.timezone) == ([day("2026-06-08")], [100], zone)
