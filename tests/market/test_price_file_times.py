"""Which moment a cell means, and how long a bar is."""

from datetime import UTC, date, datetime, timedelta

import pytest

from chartspeak.core.errors import Refused
from chartspeak.market.pricefile import AmbiguousDates, read_price_file


def read(times, symbol="ACME", heading="Date", **options):
    rows = "".join(f"{time};{10 + n};{12 + n};{9 + n};{11 + n}\n" for n, time in enumerate(times))
    return read_price_file(f"{heading};Open;High;Low;Close\n{rows}".encode(), symbol, **options)


def moments(file):
    times = file.bars.time.astype("datetime64[s]").astype(str).tolist()
    return [time.removesuffix("T00:00:00") for time in times]


@pytest.mark.parametrize(
    "dates",
    [
        ["01/02/2024"],
        ["01/02/2024", "01/03/2024"],
        ["01/02/2024", "01/03/2024", "01/04/2024", "01/05/2024"],
        ["01/02/2024 09:30", "01/02/2024 09:35", "01/02/2024 09:40"],
        ["03/07/2024", "11/02/2024", "05/09/2024", "01/12/2024"],
    ],
)
def test_dates_that_fit_either_order_are_asked_about(dates):
    with pytest.raises(AmbiguousDates, match=f"'{dates[0][:10]}' on line 2"):
        read(dates)


def test_day_first_settles_it():
    dates = ["01/02/2024", "01/03/2024", "01/04/2024"]
    by_day, by_month = read(dates, day_first=False), read(dates, day_first=True)
    assert (moments(by_day)[-1], by_day.bars.interval) == ("2024-01-04", "1d")
    assert (moments(by_month)[-1], by_month.bars.interval) == ("2024-04-01", "1mo")


def test_one_date_past_the_twelfth_decides_the_column():
    file = read(["11/03/2024", "12/03/2024", "13/03/2024"])
    assert (moments(file), file.warnings) == (["2024-03-11", "2024-03-12", "2024-03-13"], ())


@pytest.mark.parametrize("spelling", ["%d/%m/%Y %H:%M", "%m/%d/%Y %H:%M"])
@pytest.mark.parametrize(
    "times",
    [
        [datetime(2024, 1, day, tzinfo=UTC) for day in (3, 4, 5, 8, 9)],
        [datetime(2023 + month // 12, month % 12 + 1, 1, tzinfo=UTC) for month in range(15)],
        [datetime(2024, 1, day, hour, tzinfo=UTC) for day in (2, 3) for hour in (9, 10)],
    ],
    ids=["over a weekend", "monthly, into a new year", "hourly, on two days"],
)
def test_spacing_decides_the_order_and_says_so(times, spelling):
    file = read([time.strftime(spelling) for time in times], timezone="UTC")
    assert file.bars.time.tolist() == [time.timestamp() for time in times]
    assert "from their spacing" in file.warnings[0]


def test_an_order_that_the_file_contradicts_is_refused():
    with pytest.raises(Refused, match="cannot be day first: see '01/13/2024' on line 4"):
        read([f"01/{day}/2024" for day in range(11, 16)], day_first=True)


def test_mixed_orders_are_refused_not_asked_about():
    with pytest.raises(Refused, match="mix two orders") as refusal:
        read(["13/01/2024", "14/01/2024", "01/15/2024", "01/16/2024"])
    assert not isinstance(refusal.value, AmbiguousDates)


def test_one_mistyped_date_does_not_turn_the_others_round():
    dates = [*(f"01/{day:02}/2024" for day in (2, 3, 4, 5, 8, 9, 10)), "13/01/2024"]
    with pytest.raises(AmbiguousDates):
        read(dates)
    file = read(dates, day_first=False)
    assert moments(file)[-1] == "2024-01-10"
    assert "line 9" in file.warnings[0]


def test_two_digit_years_lie_in_the_past():
    assert moments(read(["29-Dec-62", "30-Dec-99", "03-Jan-00"])) == [
        "1962-12-29",
        "1999-12-30",
        "2000-01-03",
    ]


@pytest.mark.parametrize(
    "times",
    [
        ("2024-07-01T09:30:00-04:00", "2024-07-01T09:35:00-0400"),
        ("2024-07-01 13:30Z", "2024-07-01 13:35:00 UTC"),
        ("Jul 1, 2024, 9:30 AM EDT", "July 1st 2024 9:35am ET"),
        ("2024-07-01 09:30:00 America/New_York", "Mon Jul 01 2024 09:35:00 GMT-0400 (Eastern Daylight Time)"),
        ("20240701T133000Z", "2024.07.01 19:05:00.000 GMT+0530"),
        ("1,719,840,600,000", "1.719.840.900.000"),
        *((1719840600 * unit, 1719840900 * unit) for unit in (1, 10**3, 10**6, 10**9)),
    ],
)
def test_a_time_with_a_zone_is_that_moment(times):
    file = read(times, timezone="Asia/Tokyo")
    assert (moments(file), file.bars.interval) == (["2024-07-01T13:30:00", "2024-07-01T13:35:00"], "5m")
    assert (file.warnings, file.bars.timezone) == ((), "America/New_York")


@pytest.mark.parametrize(
    ("heading", "times"),
    [
        ("Date", ("2024-07-01 09:55", "2024-07-01 10:00")),
        ("Date", ("20240701 095500", "20240701 100000")),
        ("Date", ("Jul 1, 2024 095500", "1 July 2024 100000")),
        ("Date", ("202407010955", "202407011000")),
        ("Date", ("45474,413194444", "45474,416666667")),
        ("Date;Time", ("2024.07.01;09:55", "2024.07.01;10:00")),
        ("Date;Time", ("20240701;955", "20240701;1000")),
        ("Time;Date", ("95500;20240701", "100000;20240701")),
        ("Date;Time", ("2024-07-01 00:00:00;9:55 AM", "2024-07-01 00:00:00;10:00 AM")),
        ("Date;Time", ("45474;09:55", "45474;10:00")),
    ],
)
def test_a_time_without_a_zone_is_shown_as_written_unless_the_zone_is_given(heading, times):
    plain, zoned = read(times, heading=heading), read(times, heading=heading, timezone="America/New_York")
    assert (moments(plain), plain.bars.timezone) == (["2024-07-01T09:55:00", "2024-07-01T10:00:00"], "UTC")
    assert "without a time zone" in plain.warnings[0]
    assert (moments(zoned), zoned.warnings) == (["2024-07-01T13:55:00", "2024-07-01T14:00:00"], ())


@pytest.mark.parametrize("direction", [1, -1])
def test_the_hour_that_repeats_when_clocks_go_back_keeps_every_bar(direction):
    clocks = ["00:30", "01:00", "01:30", "01:00", "01:30", "02:00"][::direction]
    bars = read([f"2024-11-03 {clock}" for clock in clocks], timezone="America/New_York").bars
    assert (bars.time - bars.time[0]).tolist() == [1800 * n for n in range(6)]
    assert bars.open.tolist()[::direction] == [10, 11, 12, 13, 14, 15]


@pytest.mark.parametrize("zone", ["Mars/Olympus", "../etc/passwd", "America", "\0"])
def test_an_unknown_zone_is_refused(zone):
    with pytest.raises(Refused, match="is not a time zone"):
        read(["2024-07-01"], timezone=zone)


@pytest.mark.parametrize(
    ("symbol", "hours_from_utc_midnight"),
    [
        ("SPY", 13.5),
        ("SPY", 4),
        ("SPY", 20),
        ("7203.T", -9),
        ("BHP.AX", -1),
        ("RELIANCE.NS", 3.75),
        ("EURUSD=X", -3),
        ("ES=F", -2),
        ("BTC-USD", 0),
        ("MYFX", -3),
    ],
)
def test_daily_bars_land_on_the_exchanges_date(symbol, hours_from_utc_midnight):
    days = [datetime(2024, 7, day, tzinfo=UTC) for day in (11, 12, 15, 16, 17)]
    file = read([int(day.timestamp() + hours_from_utc_midnight * 3600) for day in days], symbol)
    assert (moments(file), file.bars.interval) == ([str(day.date()) for day in days], "1d")


def sessions(*clocks):
    return [f"2024-07-{day} {clock}" for day in (15, 16, 17) for clock in clocks]


@pytest.mark.parametrize(
    ("interval", "times"),
    [
        ("15s", sessions("09:30:00", "09:30:15", "09:30:30")),
        ("1m", sessions("04:01", "04:03", "04:05", "04:06", "04:13", "04:15", "04:20")),
        ("1h", sessions(*(f"{hour}:30" for hour in range(9, 16)), "16:00")),
        ("4h", sessions("09:30", "13:30")),
        ("12h", sessions("00:00", "12:00")),
        ("1d", ["2024-03-28", "2024-04-01"]),
        ("3d", [date(2024, 1, 1) + timedelta(days=3 * n) for n in range(20)]),
        ("1wk", ["2024-01-02", "2024-01-08", "2024-01-16", "2024-01-22"]),
        ("1mo", ["Jan 2024", "Feb 2024", "Mar 2024"]),
        ("3mo", ["2023-12-29", "2024-03-28", "2024-06-28"]),
    ],
)
def test_the_interval_is_inferred(interval, times):
    file = read(times)
    assert (file.bars.interval, file.rows) == (interval, len(times))
