import pytest

from tests.tools.desk import result

LONG = {"entry": 252, "stop": 246.5}


async def test_a_plan_is_sized_exactly_and_drawn_once(chartspeak):
    answer = await chartspeak.call("plan_trade", **LONG, reward_ratio=2, risk_percent=1, account_size=50_000)
    assert [answer["result"][name] for name in ("shares", "risk_amount", "target")] == [90, 495, 263]
    assert answer["chart_commands"] == ["ENTRY:252.00", "STOPLOSS:246.50", "TARGET:263.00"]
    assert "90 shares, $495 at risk to make $990" in answer["text"]
    assert len(answer["chart_state"]["drawings"]) == 1


@pytest.mark.parametrize(
    ("symbol", "entry", "stop", "risk", "shares", "target", "words"),
    [
        ("AAPL", 252, 257.5, 500, 90, 241, "Short at 252.00"),
        ("AAPL", 1.1, 1.0, 500, 5_000, 1.3, "Check the entry"),
        ("BTC-USD", 66_000, 63_000, 500, 0.16666666, 72_000, "0.16666666 BTC, $500 at risk"),
        ("HSBA.L", 880, 860, 500, 2_500, 920, "£500 at risk"),
        ("7203.T", 2_800, 2_750, 50_000, 1_000, 2_900, "¥50,000 at risk"),
        ("ES=F", 6_000, 5_990, 1_000, 2, 6_020, "2 contracts, $1,000 at risk"),
        ("^GSPC", 6_000, 5_980, 500, 25, 6_040, "a unit gains $1 a point"),
        ("EURUSD=X", 1.17, 1.165, 500, 100_000, 1.18, "100,000 units (1 lot)"),
    ],
)
async def test_size_and_money_suit_the_symbol(chartspeak, symbol, entry, stop, risk, shares, target, words):
    await chartspeak.call("load_chart", symbol=symbol)
    plan = await result(chartspeak, "plan_trade", entry=entry, stop=stop, risk_amount=risk)
    assert (plan["shares"], plan["target"]) == (shares, target)
    assert words in plan["text"]
    assert "so I used 2R" in plan["text"]


async def test_a_plan_that_cannot_hold_is_refused_with_the_reason(chartspeak):
    for arguments, reason in [
        (LONG, "needs a target or a risk"),
        ({**LONG, "account_size": 50_000}, "needs a target or a risk"),
        ({**LONG, "side": "short", "risk_amount": 500}, "short's stop must be above"),
        ({"entry": 252, "stop": 256, "side": "long", "target": 260}, "long's stop must be below"),
        ({"entry": 252, "stop": 256, "target": 260}, "target must be below 252.00"),
        ({**LONG, "target": 252}, "target must be above 252.00"),
        ({"entry": 252, "stop": 252, "risk_amount": 500}, "stop is at the entry"),
        ({"entry": 10, "stop": 16, "reward_ratio": 2}, "no price can reach"),
        ({**LONG, "risk_amount": 5}, "Even 1 share would risk $5.50"),
        ({**LONG, "risk_percent": 1}, "1% of what?"),
        ({**LONG, "risk_percent": 1, "account_size": 1_000, "risk_amount": 500}, "Give one risk"),
        ({**LONG, "target": 270, "reward_ratio": 2}, "2R is 263.00, not 270.00"),
    ]:
        assert reason in await chartspeak.refusal("plan_trade", **arguments)


async def test_a_new_plan_replaces_only_the_one_on_its_side(chartspeak):
    await chartspeak.call("plan_trade", entry=252, stop=260, target=240)
    unsized = await result(chartspeak, "plan_trade", **LONG, target=260)
    assert unsized["shares"] is None
    answer = await chartspeak.call("plan_trade", **LONG, target=260, risk_amount=500)
    assert [plan["shares"] for plan in answer["chart_state"]["drawings"]] == [None, 90]


async def test_dragging_any_line_recomputes_the_plan(chartspeak):
    answer = await chartspeak.call("plan_trade", **LONG, risk_amount=500)
    time = answer["chart_state"]["drawings"][0]["points"][0]["time"]

    def to(*prices):
        return {"id": "d1", "points": [{"time": time, "price": price} for price in prices]}

    for prices, expected in [
        ((252, 242, 263), [50, 500, 1.1]),
        ((249, 242, 263), [71, 497, 2]),
        ((249, 242, 270), [71, 497, 3]),
    ]:
        (plan,) = (await chartspeak.call("move_drawing", **to(*prices)))["chart_state"]["drawings"]
        assert [plan[name] for name in ("shares", "risk_amount", "reward_ratio")] == expected
    assert "long's stop must be below" in await chartspeak.refusal("move_drawing", **to(249, 275, 270))


@pytest.mark.parametrize(
    ("symbol", "entry", "stop", "lines"),
    [
        ("AAPL", 400, 394.59, (394.59, 413.52)),
        ("AAPL", 400, 405.41, (405.41, 386.48)),
        ("AAPL", 412.37, "(412.37 * 0.985)", (406.18, 427.84)),
        ("AAPL", 10.005, 10.001, (10.001, 10.015)),
        ("AAPL", 0.5, 0.4987, (0.4987, 0.5032)),
        ("EURUSD=X", 1.17, 1.16503, (1.16503, 1.18242)),
    ],
)
async def test_a_computed_line_is_on_a_price_that_can_be_quoted(chartspeak, symbol, entry, stop, lines):
    await chartspeak.call("load_chart", symbol=symbol)
    plan = await result(chartspeak, "plan_trade", entry=entry, stop=stop, reward_ratio=2.5)
    assert (plan["stop"], plan["target"]) == lines
