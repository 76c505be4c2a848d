"""Sizes in every kind of instrument, from risks in any currency."""

import math
import random
from fractions import Fraction

import pytest

from chartspeak.core.prices import Point
from chartspeak.sessions.session import Batch
from chartspeak.workspace.commands import Draw
from chartspeak.workspace.drawings import Plan
from tests.market.stage import csv, day, rows
from tests.tools.desk import put, result

PRICES = {
    "AAPL": 252,
    "HSBA.L": 884,
    "VUSA.L": 95,
    "7203.T": 2_800,
    "SHOP.TO": 150,
    "RELIANCE": 1_375,
    "ISF.L": 900,
    "MYFUND": 50,
    "MES": 6_000,
    "ESZ6": 6_000,
    "ES": 6_000,
    "ZS": 250,
    "ES=F": 6_000,
    "MES=F": 6_000,
    "CL=F": 70,
    "MCL=F": 70,
    "GC=F": 4_000,
    "ZC=F": 450,
    "ZN=F": 110.640625,
    "6J=F": 0.0065,
    "KC=F": 350,
    "BTC-USD": 66_000,
    "ETH-BTC": 0.04,
    "EURUSD=X": 1.25,
    "GBPUSD=X": 1.6,
    "USDJPY=X": 150,
    "EURGBP=X": 0.78125,
}


def file_at(price):
    days = rows(day("2026-06-01"), 86_400, [0] * 3)
    return csv([(time, price, price, price, price, 100) for time, *_ in days])


@pytest.fixture
async def app(open_app, tmp_path):
    folder = tmp_path / "prices"
    folder.mkdir()
    for symbol, price in PRICES.items():
        (folder / f"{symbol}.csv").write_bytes(file_at(price))
    return await open_app(data=str(folder))


async def talk(app, symbol, sentences):
    """The last reply. The sentences are parted by »."""
    await app.call("load_chart", symbol=symbol)
    return [await app.say(sentence) for sentence in sentences.split(" » ")][-1]


def plan_in(reply):
    assert reply["tool_calls"], reply["text"]
    assert reply["tool_calls"][-1]["ok"], reply["text"]
    return reply["tool_calls"][-1]["result"]


@pytest.mark.parametrize(
    ("symbol", "sentence", "price"),
    [
        ("HSBA.L", "alert me at £9", "rises to 900.00"),
        ("HSBA.L", "alert me at 8.50 pounds", "falls to 850.00"),
        ("VUSA.L", "alert me at 9800p", "rises to 98.00"),
        ("ZC=F", "alert me at $4.60", "rises to 460.00"),
        ("SHOP.TO", "alert me at $160", "rises to 160.00"),
        ("ISF.L", "ISF.L is priced in pence » alert me at £9.50", "rises to 950.00"),
    ],
)
async def test_a_price_in_money_is_put_in_the_symbols_unit(app, symbol, sentence, price):
    assert price in (await talk(app, symbol, sentence))["text"]


@pytest.mark.parametrize(
    ("symbol", "sentence", "words"),
    [
        ("ISF.L", "alert me at £9", "in pounds or in pence?"),
        ("HSBA.L", "alert me at $9", "not priced in USD"),
        ("AAPL", "long at 252, stop 20 pips, risk 100", "Only a currency pair has pips"),
        ("KC=F", "long at 350, stop 8 ticks, target 2R", "do not know the tick"),
        ("AAPL", "long at 252, stop 246, risk 5000 rupees", "How much is ₹5,000 in USD?"),
        ("AAPL", "long at 252, stop 246, risk $500, account 50,000 euros", "two currencies"),
        ("RELIANCE", "long at 1375, stop 1350, risk 5000", "What currency is RELIANCE priced in?"),
        ("ISF.L", "long at 900, stop 890, risk £100", "What currency is ISF.L priced in?"),
        ("ES", "long at 6000, stop 5990, risk 1000", "the stock ES, or of the future?"),
        ("KC=F", "long at 350, stop 345, risk 5000", "What is a point worth"),
        ("ES=F", "long at 6000, stop 5980, risk 500", "In the micro, MES=F, 5 contracts would risk $500"),
        ("GC=F", "long at 4000, stop 3950, risk 200", "In the micro, MGC=F, 1 contract would risk $500"),
    ],
)
async def test_what_is_not_known_is_asked_and_nothing_is_drawn(app, symbol, sentence, words):
    reply = await talk(app, symbol, sentence)
    assert words in reply["text"]
    assert reply["chart_state"]["drawings"] == reply["chart_state"]["alerts"] == []


@pytest.mark.parametrize(
    ("symbol", "sentences", "shares", "words"),
    [
        ("AAPL", "long at 252, stop 246.50, risk 50000 yen", 60, "USDJPY 150.00 on Jun 3, 2026"),
        ("AAPL", "long at 252, stop 247, risk 50000 yen » move the stop to 250", 166, "¥49,800 at risk"),
        ("AAPL", "long at 252, stop 247, risk 1% of €40,000 » risk 2%", 200, "€800 at risk"),
        ("AAPL", "long at 252, stop 247, risk 5000 rupees » risk 60", 12, "$60 at risk"),
        ("HSBA.L", "long at £8.80, £0.20 stop, risk $800", 2_500, "GBPUSD 1.60"),
        ("HSBA.L", "long at 880, stop £0.30 below entry, risk 300", 1_000, "stop 850.00"),
        ("7203.T", "long at 2800, stop 2750, risk 100 euros", 375, "USDJPY 150.00 on Jun 3, 2026 and EURUSD"),
        ("SHOP.TO", "long at 150, stop 145, risk $500", 100, "500 CAD at risk"),
        ("USDJPY=X", "long at 150, stop 149.50, risk $100", 29_900, "(0.29 lots), $100 at risk"),
        ("EURUSD=X", "long at 1.25, 20 pip stop, risk $100", 50_000, "(0.5 lots)"),
        ("USDJPY=X", "short at 150, stop 20 pips, risk 10000 yen", 50_000, "stop 150.20"),
        ("EURGBP=X", "long at 0.78, stop 25 pips, risk $400", 100_000, "(1 lot)"),
        ("ES=F", "long at 6000, stop 5993.75, target 1.5R, risk 500", 1, "target 6,009.25"),
        ("ES=F", "short here, stop 8 ticks, risk 500", 5, "stop 6,002.00"),
        ("ES=F", "long at 6000, stop 5995.20, risk 500", 2, "stop 5,995.00"),
        ("ZC=F", "long at 450, stop 8 cents, risk $1000", 2, "2 contracts, $800 at risk"),
        ("ZN=F", "long here, stop 8 ticks, risk 500", 4, "Long at 110'205, stop 110'165"),
        ("AAPL", "/ES long at 6000, stop 5980, risk 500 » use the micro", 5, "MES=F"),
        ("CL=F", "long at 70, stop 69, risk 350 » use the micro", 3, "MCL=F"),
        ("AAPL", "/ES long at 6000, stop 5980, risk 500 » risk 2000", 2, "2 contracts"),
        (
            "AAPL",
            "RELIANCE long at 1375, stop 1350, risk 500 » it is in rupees",
            20,
            "RELIANCE is priced in INR",
        ),
        ("VUSA.L", "long at 95, stop 94, risk £100", 100, "£100 at risk"),
        ("MES", "long at 6000, stop 5990, risk 500", 10, "10 contracts"),
        ("ESZ6", "long at 6000, stop 5990, risk 500", 1, "1 contract"),
        ("RELIANCE", "long at 1375, stop 1350, risk 5000 » it is priced in rupees", 200, "₹5,000 at risk"),
        ("ISF.L", "long at 900, stop 890, risk £100 » prices are in pence", 1_000, "£100 at risk"),
        ("ES", "long at 6000, stop 5990, risk 1000 » it is a future", 2, "2 contracts"),
        ("ZS", "long at 250, stop 240, risk 1000 » it is a stock", 100, "100 shares, $1,000"),
        ("KC=F", "long at 350, stop 345, risk 5000 » a point is worth $375", 2, "$3,750 at risk"),
        ("MYFUND", "long at 50, stop 49, risk 1% » my account is £10,000 » it is in euros", 128, "£100"),
    ],
)
async def test_a_sentence_is_sized_in_the_right_money_and_unit(app, symbol, sentences, shares, words):
    reply = await talk(app, symbol, sentences)
    assert plan_in(reply)["shares"] == shares
    assert words in reply["text"]


async def test_a_result_names_its_unit_lots_and_currency(app):
    await app.call("load_chart", symbol="USDJPY")
    plan = await result(app, "plan_trade", entry=150, stop=149.5, risk_amount=100, risk_currency="usd")
    assert [plan[name] for name in ("unit", "lots", "currency", "risk_amount")] == ["units", 0.29, "USD", 100]
    assert await result(app, "get_plan") | {"text": ""} == plan | {"text": ""}
    assert "a currency's code" in await app.refusal(
        "change_plan", id="d1", risk_amount=1, risk_currency="XYZ"
    )
    assert "How much, in EUR?" in await app.refusal("change_plan", id="d1", risk_currency="EUR")


async def test_the_demos_rates_never_size_real_prices(chartspeak):
    await put(chartspeak, "AAPL", file_at(252))
    asked = {"entry": 252, "stop": 247, "risk_amount": 50_000, "risk_currency": "JPY"}
    assert "no price for USD in JPY" in await chartspeak.refusal("plan_trade", **asked)
    await put(chartspeak, "USDJPY", file_at(100))
    assert (await result(chartspeak, "plan_trade", **asked))["shares"] == 100


@pytest.mark.parametrize(
    ("symbol", "sentences", "words"),
    [
        ("AAPL", "long at 252, stop 251.50, risk 1% of 50,000", "$252,000, more than the account of $50,000"),
        ("AAPL", "my account is 50k » long at 252, stop 251, risk 500", "$126,000, more than"),
        ("AAPL", "my account is 50k » long at 252, stop 242, risk 500 » stop 251", "$126,000, more than"),
        ("HSBA.L", "my account is $10,000 » long at 880, stop 870, risk £100", "$14,080, more than"),
        ("ES=F", "my account is 50k » long at 6000, stop 5990, risk 500", "$300,000, more than"),
        ("AAPL", "my account is 90000 rupees » long at 252, stop 251, risk $50", "could not compare"),
    ],
)
async def test_a_position_larger_than_the_account_is_said(app, symbol, sentences, words):
    assert words in (await talk(app, symbol, sentences))["text"]


async def test_a_position_within_the_account_is_not_remarked_on(app):
    reply = await talk(app, "7203.T", "my account is $50,000, I risk 1% » long at 2800, stop 2700")
    assert plan_in(reply)["shares"] == 750
    assert "more than the account" not in reply["text"]


async def test_with_an_account_a_plan_needs_no_numbers(chartspeak, open_app):
    assert (
        "$50,000, and your usual risk is 1%" in (await chartspeak.say("my account is 50k, I risk 1%"))["text"]
    )
    restarted = await open_app()
    plan = plan_in(await restarted.say("long here, stop under the last swing low, target 3R"))
    assert plan["shares"] == math.floor(500 / round(plan["entry"] - plan["stop"], 2))
    assert plan["reward_ratio"] == 3
    assert (await result(restarted, "set_account", session="other"))["size"] is None


async def test_a_change_to_the_account_keeps_the_rest_and_can_be_undone(app):
    await app.call("set_account", size=40_000, currency="EUR", risk_percent=1)
    await app.say("I usually risk 2%")
    assert plan_in(await app.say("long at 252, stop 247"))["shares"] == 200
    assert plan_in(await app.say("risk 0.5%"))["shares"] == 50
    assert (await result(app, "set_account"))["risk_percent"] == 2
    undone = [await app.call("undo") for _ in range(3)][-1]
    assert "your account is €40,000, and your usual risk is 1%" in undone["text"]
    assert "not in pence" in await app.refusal("set_account", currency="GBX")


async def test_a_futures_plan_of_format_1_is_not_passed_off_as_contracts(app):
    await app.call("load_chart", symbol="ES=F")
    points = tuple(Point(time=day("2026-06-03"), price=price) for price in (6_000, 5_993.75, 6_012.5))
    old = Plan(points=points, reward_ratio=2, risk_budget=500, shares=80, risk_amount=500)
    session = await app.services.sessions.open("main")
    command = Draw(session.chart.instrument, old)
    await session.commit(
        Batch((command,), session.chart.workspace, session.chart.after(command).workspace, True)
    )
    plan = await result(app, "get_plan")
    assert (plan["shares"], plan["unit"]) == (80, "units")
    assert "size it in contracts" in plan["text"]
    assert (await result(app, "change_plan", id="d1", risk_amount=500))["shares"] == 1


DOLLARS = {"USD": 1, "EUR": Fraction("1.25"), "GBP": Fraction("1.6"), "JPY": Fraction(1, 150), "BTC": 66_000}
TRADED = [  # The symbol, its least move, its money, that money a point, and the least size.
    ("AAPL", "0.01", "USD", "1", "1"),
    ("7203.T", "1", "JPY", "1", "1"),
    ("HSBA.L", "0.1", "GBP", "0.01", "1"),
    ("VUSA.L", "0.01", "GBP", "1", "1"),
    ("ES=F", "0.25", "USD", "50", "1"),
    ("ZC=F", "0.25", "USD", "50", "1"),
    ("ZN=F", "0.015625", "USD", "1000", "1"),
    ("6J=F", "0.0000005", "USD", "12500000", "1"),
    ("EURUSD=X", "0.0001", "USD", "1", "1"),
    ("USDJPY=X", "0.01", "JPY", "1", "1"),
    ("EURGBP=X", "0.00005", "GBP", "1", "1"),
    ("BTC-USD", "1", "USD", "1", "0.00000001"),
    ("ETH-BTC", "0.00001", "BTC", "1", "0.00000001"),
]


@pytest.mark.parametrize(("symbol", "tick", "own", "point", "step"), TRADED)
async def test_the_loss_at_the_stop_never_exceeds_the_risk_and_one_more_unit_would(
    app, symbol, tick, own, point, step
):
    chance, (tick, point, step), sized = random.Random(symbol), map(Fraction, (tick, point, step)), 0
    await app.call("load_chart", symbol=symbol)
    for currency in ["USD", "EUR", "GBP", "JPY"] * 8:
        entry = (round(Fraction(PRICES[symbol]) / tick) + chance.randint(-50, 50)) * tick
        stop = entry + chance.choice([-1, 1]) * chance.randint(1, 80) * tick
        rate = 1 / stop if symbol == f"{currency}{own}=X" else Fraction(DOLLARS[own]) / DOLLARS[currency]
        loss = abs(entry - stop) * point * rate
        # Half of the risks are exactly what some size loses, where rounding would show.
        exactly = loss * chance.randint(1, 30) * 3
        risk = (
            round(chance.choice([exactly, chance.randint(10, 5_000) / Fraction(DOLLARS[currency])]), 2) or 1
        )
        asked = {"entry": entry, "stop": stop, "risk_amount": risk}
        asked = {name: float(value) for name, value in asked.items()} | {"risk_currency": currency}
        if risk < loss * step:
            assert "Even 1" in await app.refusal("plan_trade", **asked)
            continue
        plan = await result(app, "plan_trade", **asked)
        size, sized = Fraction(repr(plan["shares"])), sized + 1
        assert size % step == 0
        assert size * loss <= risk < (size + step) * loss, asked
        assert (plan["currency"], plan["risk_amount"]) == (currency, pytest.approx(float(size * loss)))
    assert sized > 16


@pytest.mark.parametrize(
    ("symbol", "said", "shares"),
    [
        ("AAPL", "long at 252, stop 247, risk 0.01 BTC", 132),
        ("AAPL", "long at 252, stop 247, risk €1.000", 250),
        ("HSBA.L", "long at 880, 20 cent stop, risk £200", 1_000),
        ("AAPL", "long at 252, stop 247, risk €400 » it is priced in euros", 80),
        ("ISF.L", "it is priced in pounds » long at 900, stop 890, risk £200 » it is priced in pence", 2_000),
    ],
)
async def test_money_is_never_taken_for_another_unit(app, symbol, said, shares):
    reply = await talk(app, symbol, said)
    assert (plan_in(reply)["shares"], reply["chart_state"]["symbol"]) == (shares, symbol)


async def test_a_plan_is_not_measured_from_bars_that_ended_long_ago(app):
    await put(app, "AAPL", csv(rows(day("2026-03-02") + 15 * 3_600, 300, [252] * 30), "America/New_York"))
    assert (
        "before its latest price" in (await talk(app, "AAPL", "5m » long here, stop 240, risk 500"))["text"]
    )
