"""Prices that are torn, misdated, late, flat or below zero."""

import asyncio
from dataclasses import replace

import pytest

from chartspeak.alerts.bars import closed_rows
from chartspeak.alerts.checker import Checker
from chartspeak.market.half_written import without_cut_row
from chartspeak.market.instruments import instrument_of
from chartspeak.market.sources import local
from tests.market.stage import NEW_YORK, at, bars_of, csv, day, rows
from tests.splits.stock import checked, history, statuses, then, write

DAY = 86_400
YEAR = history(last=317.25)


@pytest.fixture
async def app(open_app, tmp_path, monkeypatch):
    monkeypatch.setattr(Checker, "run", lambda _: asyncio.sleep(0))
    write(tmp_path, YEAR)
    return await open_app(data=str(tmp_path), grammar=False)


FULL = b"Date,Open,High,Low,Close,Volume\n" + b"2024-06-07,316.10,318.00,315.50,317.25,9000\n" * 6
CLOSES = b"Date,Close\n" + b"2024-06-07,317.25\n" * 6
YEN = b"Date;Open;Close\r\n" + b"2024-06-07;3100;3172\r\n" * 6


@pytest.mark.parametrize(
    ("start", "last", "is_cut"),
    [
        (FULL, b"2024-06-10,316.10,318.00,315.50,31", True),
        (FULL, b"2024-06-1", True),
        (CLOSES, b"2024-06-10,31", True),
        (CLOSES, b"2024-06-10,317.", True),
        (CLOSES + b"2024-06-07,317.20\n", b"2024-06-10,317.2", True),
        (CLOSES, b"2024-06-10,317.2", False),
        (YEN, b"2024-06-10;3100;317", True),
        (FULL, b"2024-06-10,316.10,318.00,315.50,317.25,9", False),
        (b"Date,Close,Change\n" + b"2024-06-07,317.25,12.5\n" * 6, b"2024-06-10,318.25,1", False),
        (CLOSES, b"2024-06-10,31.72", False),
        (CLOSES, b"2024-06-10,31\n", False),
        (YEN, b"2024-06-10;3100;990", False),
    ],
)
def test_only_a_last_row_that_is_cut_short_is_left_out(start, last, is_cut):
    assert without_cut_row(start + last) == (start if is_cut else start + last)


async def test_a_cut_price_fires_nothing_and_the_whole_one_does(app, tmp_path):
    await app.call("create_alert", price=100)
    await app.call("create_alert", price=330)
    whole = csv(YEAR) + b"2024-06-10,317.25,331.5,316,331.25,1000\n"
    for end in range(len(csv(YEAR)), len(whole) - 6, 3):
        (tmp_path / "NVDA.csv").write_bytes(whole[:end])
        assert await statuses(app) == ["armed", "armed"]
    (tmp_path / "NVDA.csv").write_bytes(whole)
    assert await statuses(app) == ["armed", "fired"]


@pytest.mark.parametrize("part", [YEAR[:20], YEAR[:-1], YEAR[-15:]], ids=["months", "a day", "its start"])
async def test_a_file_that_has_lost_bars_is_believed_only_if_it_stays_so(app, tmp_path, monkeypatch, part):
    async def shown():
        return (await app.http.get("/api/bars", params={"symbol": "NVDA"})).json()

    await shown()
    (tmp_path / "NVDA.csv").write_bytes(b"")
    assert "cannot be read" in (await shown())["detail"]
    write(tmp_path, part)
    assert "may be half written" in (await shown())["warnings"][0]
    assert "It is at 317.25 now" in (await app.call("create_alert", price=YEAR[40][4]))["text"]
    write(tmp_path, YEAR)
    assert (await statuses(app), (await shown())["warnings"]) == (["armed"], [])

    write(tmp_path, part)
    assert len((await shown())["time"]) == len(YEAR)
    monkeypatch.setattr(local, "HALF_WRITTEN_S", 0)
    assert len((await shown())["time"]) == len(part)


@pytest.mark.parametrize("when", ["before", "after", "imported"])
async def test_a_row_dated_2062_neither_fires_an_alert_nor_silences_it(app, tmp_path, when):
    async def put(table):
        if when == "imported":
            answer = await app.http.put("/api/bars/NVDA", content=csv([*table, *wrong]))
            assert "Skipped 1 row dated in the future, from Jun 10, 2062." in answer.json()["warnings"]
        else:
            write(tmp_path, [*table, *wrong])

    wrong = rows(day("2062-06-10"), 0, [400])
    if when != "after":
        await put(YEAR)
    await app.call("create_alert", price=330)
    await put(then(YEAR, 318))
    assert await statuses(app) == ["armed"]
    await put(then(YEAR, 318, 331))
    assert (await checked(app))[0]["fired"]["time"] == day("2024-06-11")


async def test_an_alert_on_bars_that_ended_long_ago_is_refused_unless_any_bars_will_do(app, tmp_path):
    (tmp_path / "NVDA_5m.csv").write_bytes(
        csv(rows(at("2024-03-01 09:30"), 300, [YEAR[41][4]] * 78), NEW_YORK)
    )
    for target in ({"indicator": "SMA", "period": 20}, {"price": 330, "trigger": "close"}, {"formula": "up"}):
        refusal = await app.refusal("create_alert", interval="5m", **target)
        assert "5-minute bars end on Mar 1, 2024 at 15:55, but its prices go on to Jun 7, 2024" in refusal
    assert "It is at 317.25 now" in (await app.call("create_alert", interval="5m", price=330))["text"]
    write(tmp_path, then(YEAR, 331))
    assert await statuses(app) == ["fired"]


async def test_a_stock_halted_at_its_high_has_no_place_in_its_range(app, tmp_path):
    await app.call("create_alert", indicator="STOCHASTIC", price=1, direction="below")
    halted = [*YEAR, *((time, 400, 400, 400, 400, 0) for time, *_ in then(YEAR, *[1] * 16)[-16:])]
    write(tmp_path, halted)
    assert await statuses(app) == ["armed"]
    for formula in ("stochastic()", "williams_r()", "mfi()"):
        assert (await app.call("get_value", formula=formula))["result"]["value"] is None


@pytest.mark.parametrize(
    ("interval", "start", "feed_time", "now", "is_final"),
    [
        ("5m", "10:00", "10:01", "10:11", False),
        ("5m", "10:00", "10:04", "12:00", False),
        ("5m", "10:00", "10:05", "10:15", True),
        ("1h", "15:30", "15:52", "16:02", False),
        ("1d", None, "15:52", "16:02", False),
        ("1d", None, "16:00", "16:10", True),
        ("1d", None, "15:40", "16:31", True),  # Nothing more traded.
    ],
)
def test_a_bar_is_final_once_the_feeds_own_time_passes_its_end(interval, start, feed_time, now, is_final):
    bars = bars_of(rows(at(f"2026-06-10 {start}") if start else day("2026-06-10"), 0, [9]), interval)
    bars = replace(bars, instrument=instrument_of("AAPL", "yahoo"), as_of=at(f"2026-06-10 {feed_time}"))
    assert closed_rows(bars, at(f"2026-06-10 {now}")) == is_final


OIL = [
    (day("2020-04-16"), 20.1, 20.53, 19.42, 19.87, 10),
    (day("2020-04-17"), 19.87, 20.22, 17.31, 18.27, 10),
    (day("2020-04-20"), 17.73, 17.85, -40.32, -37.63, 10),
    (day("2020-04-21"), -14.0, 13.86, -16.74, 10.01, 10),
]


async def test_oil_below_zero_keeps_its_prices_and_gives_no_per_cent(app, tmp_path):
    write(tmp_path, OIL, "CL=F")
    said = await app.call("get_extremes", symbol="CL=F", start="2020-04-20", end="2020-04-20")
    assert "the high was 17.85 and the low was -40.32" in said["text"]
    assert (await app.call("get_extremes", symbol="CL=F"))["result"]["low"]["price"] == -40.32
    assert (await app.call("get_stock_price", symbol="CL=F"))["result"]["change_percent"] is None
    assert "no per cent" in await app.refusal("get_performance", symbol="CL=F", start="2020-04-21")


async def test_lines_and_alerts_go_below_zero_only_where_it_has_traded(app, tmp_path):
    asks = [
        ("mark_price_level", {"price": -20}),
        ("draw_trendline", {"start_price": 20, "end_price": -10}),
        ("create_alert", {"price": -30}),
    ]
    for tool, arguments in asks:
        assert "NVDA has never traded below zero" in await app.refusal(tool, **arguments)
    write(tmp_path, OIL, "CL=F")
    await app.call("load_chart", symbol="CL=F")
    for tool, arguments in asks:
        await app.call(tool, **arguments)
    assert (await app.call("mark_extremes", which="low"))["chart_state"]["drawings"][2]["price"] == -40.32
    assert await statuses(app) == ["armed"]
    write(tmp_path, [*OIL, (day("2020-04-22"), 10, 11, -31, 5, 10)], "CL=F")
    assert (await checked(app))[0]["fired"]["price"] == -31


async def test_an_alert_whose_file_falls_behind_is_blind_and_a_broken_daily_file_silences_none(app, tmp_path):
    def fives(*closes):
        table = rows(at("2024-06-07 15:00"), 300, closes)
        (tmp_path / "NVDA_5m.csv").write_bytes(csv(table, NEW_YORK))

    fives(317, 317.25)
    await app.call("create_alert", interval="5m", price=340, trigger="close")
    await app.call("create_alert", price=330)
    write(tmp_path, then(YEAR, 318, 319))
    assert await statuses(app) == ["blind", "armed"]
    (tmp_path / "NVDA.csv").write_bytes(b"Date,Close")
    fives(*[317.25] * 12, 331)
    assert await statuses(app) == ["armed", "fired"]


async def test_another_symbols_file_under_its_name_fires_nothing(app):
    await app.call("create_alert", price=250)
    await app.call("create_alert", formula="close < 250")
    other = [(time, 100 + n, 101 + n, 99 + n, 100 + n, 5) for n, (time, *_) in enumerate(YEAR)]
    await app.http.put("/api/bars/NVDA", content=csv(other))
    assert await statuses(app) == ["armed", "armed"]


async def test_a_day_that_its_file_has_only_begun_has_not_closed(app, tmp_path):
    week = [(day(f"2024-06-0{n}"), 1.08, 1.09, 1.07, 1.08, 0) for n in range(3, 8)]
    sunday, monday = (
        (day("2024-06-09"), 1.08, 1.1, 1.08, 1.1, 0),
        (day("2024-06-10"), 1.1, 1.1, 1.07, 1.07, 0),
    )
    write(tmp_path, week, "EURUSD=X")
    await app.call("create_alert", symbol="EURUSD=X", price=1.095, direction="above", trigger="close")
    for table in ([*week, sunday], [*week, sunday, monday]):
        write(tmp_path, table, "EURUSD=X")
        assert await statuses(app) == ["armed"]


async def test_no_level_is_found_from_a_price_below_zero(app, tmp_path):
    write(tmp_path, [*history(last=20), (day("2024-06-10"), 18, 18, -40, -37.63, 1)], "CL=F")
    await app.call("load_chart", symbol="CL=F")
    assert "its price is not above zero" in (await app.call("find_levels"))["text"]
    assert "nearest support" not in (await app.call("analyze_chart"))["text"]
