"""Alerts on formulas and lists: once or repeating, and with an expiry."""

import asyncio

import pytest

from chartspeak.alerts.ledger import OUTBOX
from tests.alerts.desk import DAY, START


async def posts(desk):
    return sorted((await desk.app.services.store.read_records([OUTBOX]))[0])


def coin(desk, name, *closes):
    for day, close in enumerate(closes):
        desk.put(START + day * DAY, close, file=name)


async def test_a_cross_waits_for_the_cross(desk):
    armed = (await desk.arm(formula="crossover(close, 90)"))["result"]
    assert (armed["formula"], armed["interval"], armed["list"], armed["repeat"]) == (
        "crossover(close, 90)",
        "1d",
        None,
        False,
    )
    desk.add(101)
    desk.add(85)
    assert await desk.statuses() == ["armed"]
    desk.add(95)
    desk.add(80)
    (row,) = await desk.rows_after_check()
    assert (row["status"], row["fired"]["price"]) == ("fired", 95)


async def test_a_level_alert_has_a_formula_too(desk):
    assert (await desk.arm(price=120))["result"]["formula"] == "high >= 120"


async def test_a_row_gives_its_level_as_it_was_asked_for(desk):
    for arguments in ({"price": 120}, {"price": 80, "direction": "below"}, {"formula": "close > 120"}):
        await desk.arm(**arguments)
    assert [row["level"] for row in await desk.rows_after_check()] == [
        {"price": 120, "direction": None},
        {"price": 80, "direction": "below"},
        None,
    ]


async def test_a_repeating_alert_fires_once_a_spell_however_many_check_it(desk):
    await desk.arm(formula="close > 110", repeat=True)
    for close in (111, 112, 100, 115, 116, 100, 100, 120):
        desk.add(close)
    await asyncio.gather(*(desk.checker().check() for _ in range(3)))
    (row,) = await desk.rows_after_check()
    assert (row["status"], row["fired"]["count"], row["fired"]["price"]) == ("armed", 3, 120)
    assert await posts(desk) == ["main:a1", "main:a1:2", "main:a1:3"]


async def test_a_forming_bar_counts_unless_the_trigger_is_the_close(desk):
    await desk.arm(formula="close > 110")
    await desk.arm(formula="close > 110", trigger="close")
    desk.add(111)
    assert await desk.statuses((START + 40.5 * DAY).timestamp()) == ["fired", "armed"]
    assert await desk.statuses((START + 41.5 * DAY).timestamp()) == ["fired", "fired"]


async def test_bars_after_the_expiry_fire_nothing_and_those_before_still_do(desk):
    await desk.arm(formula="close > 110", expires="2024-02-10")
    await desk.arm(formula="close > 110", expires="2024-02-11")
    desk.add(100)
    desk.add(111)
    desk.add(100)
    assert [bool(row["fired"]) for row in await desk.rows_after_check()] == [False, True]
    assert "has passed" in await desk.app.refusal("create_alert", price=120, expires="2024-01-01")


async def test_on_a_list_each_symbol_fires_for_itself_and_a_new_member_from_then_on(desk):
    for name in ("ETH-USD", "SOL-USD"):
        coin(desk, name, *[100] * 40)
    await desk.app.call("watch_symbol", symbols=["BTC-USD", "ETH-USD"])
    await desk.arm(formula="close > 110", list="watchlist")
    for name in ("ETH-USD", "SOL-USD"):
        coin(desk, name, *[100] * 40, 120, 100)
    await desk.app.call("watch_symbol", symbol="SOL-USD")
    (row,) = await desk.rows_after_check()
    assert (row["status"], list(row["firings"])) == ("armed", ["ETH-USD"])
    for name in ("ETH-USD", "SOL-USD"):
        coin(desk, name, *[100] * 40, 120, 100, 130)
    desk.add(111)
    assert await desk.statuses() == ["fired"]
    assert await posts(desk) == ["main:a1:BTC-USD", "main:a1:ETH-USD", "main:a1:SOL-USD"]


async def test_moving_a_formulas_level_changes_only_that(desk):
    await desk.arm(formula="crossunder(close, 90)", repeat=True, trigger="close")
    moved = (await desk.app.call("change_alert", id="a1", price=95))["result"]
    assert (moved["formula"], moved["repeat"]) == ("crossunder(close, 95)", True)
    await desk.app.call("change_alert", id="a1", formula="close < 90 and rsi() < 30")
    assert "no one level" in await desk.app.refusal("change_alert", id="a1", price=95)


async def test_a_formula_follows_its_line_and_goes_with_it(desk):
    await desk.app.call("mark_price_level", price=150)
    await desk.arm(formula='close > line("d1")')
    desk.add(120)
    desk.add(100)
    await desk.app.call("move_drawing", id="d1", price=110)
    assert await desk.statuses() == ["armed"]
    desk.add(111)
    assert await desk.statuses() == ["fired"]
    assert (await desk.app.call("remove_drawing", id="d1"))["result"]["alerts_removed"] == 1


async def test_those_that_fired_can_be_listed_alone(desk):
    for price in (110, 111, 112, *range(200, 207)):
        await desk.arm(price=price)
    desk.add(115)
    await desk.checker().check()
    answer = (await desk.app.call("list_alerts", status="fired"))["result"]
    assert [row["id"] for row in answer["alerts"]] == ["a1", "a2", "a3"]
    assert answer["text"].startswith("3 alerts have fired.")


@pytest.mark.parametrize("formula", ["rank(roc(63)) >= 70", "trend_template"])
async def test_an_alert_on_a_list_ranks_the_symbols_that_a_scan_ranks(desk, formula):
    daily_gains = {"ADA-USD": 1.002, "ETH-USD": 1.003, "SOL-USD": 1.004, "XRP-USD": 1.01}

    def rise(name, days):
        rows = (f"{(START + day * DAY).date()},{100 * daily_gains[name] ** day}" for day in range(days))
        (desk.folder / f"{name}.csv").write_text("\n".join(["Date,Close", *rows]))

    for name in daily_gains:
        rise(name, 400)
    await desk.app.call("watch_symbol", symbols=list(daily_gains))
    await desk.arm(formula=formula, list="watchlist")
    for name in ("ADA-USD", "ETH-USD", "SOL-USD"):  # The strongest has stopped trading.
        rise(name, 403)
    scanned = (await desk.app.call("screen_watchlist", condition=formula))["result"]
    (row,) = await desk.rows_after_check()
    assert list(row["firings"]) == [match["symbol"] for match in scanned["matches"]] == ["SOL-USD"]


@pytest.mark.parametrize("option", [{"repeat": True}, {"expires": "2099-01-01"}])
@pytest.mark.parametrize(("direction", "formula"), [(None, "low <= 80"), ("above", "high >= 80")])
async def test_changing_an_option_leaves_a_direction_free_or_given(desk, option, direction, formula):
    await desk.arm(price=120, direction=direction)
    assert (await desk.app.call("change_alert", id="a1", **option))["result"]["formula"] == "high >= 120"
    assert (await desk.rows_after_check())[0]["level"] == {"price": 120, "direction": direction}
    assert (await desk.app.call("change_alert", id="a1", price=80))["result"]["formula"] == formula
