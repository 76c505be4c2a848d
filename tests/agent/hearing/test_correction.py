from datetime import date
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chartspeak.agent.hearing import correct_transcript
from chartspeak.agent.hearing.repair import repair
from chartspeak.core.errors import NoPrices
from chartspeak.language import EXAMPLES, Grammar, Response, Situation, Understood
from chartspeak.market.symbols import directory
from chartspeak.tools.registry import load_tools
from tests.language.situations import chart_of

PRICES = {"TSLA": 250, "NVDA": 183, "SOFI": 15.2, "SPY": 604, "BTC-USD": 64_300, "EURUSD=X": 1.158, "F": 11.4}


@pytest.fixture(scope="module")
def grammar():
    return Grammar(directory(), load_tools(()))


class FixedPrices:
    directory = directory()

    async def quote(self, symbol):
        if symbol not in PRICES:
            raise NoPrices("The source is down.")
        decimals = 4 if symbol.endswith("=X") else 2
        return SimpleNamespace(symbol=symbol, price=PRICES[symbol], decimals=decimals, source="files")


@pytest.fixture
def hear(grammar):
    return lambda transcript, on="TSLA": correct_transcript(
        transcript, grammar, Situation(chart_of(symbol=on), date(2026, 6, 15)), FixedPrices()
    )


@pytest.mark.parametrize(
    ("heard", "meant"),
    [
        ("Show me in video.", "show me Nvidia"),
        ("show me and video", "show me Nvidia"),
        ("Pull up Palom tier.", "show Palantir"),
        ("Show me Berkshire Halfaway for 5 years.", "show Berkshire Hathaway for 5 years"),
        ("Shostochastic and ATR", "show stochastic and ATR"),
        ("Add the WAP.", "add VWAP"),
        ("Add the mac dee", "add MACD"),
        ("Turn on balling or bands.", "add Bollinger bands"),
        ("Troll support at 240.", "support at 240"),
        ("With assistance at 260.", "resistance at 260"),
        ("Supported 240.", "support at 240"),
        ("Switch to Moderner.", "show Moderna"),
        ("Alert me of Tesla brakes 270.", "alert me if Tesla breaks 270"),
        ("Switch to T-S-L-A", "show TSLA"),
        ("Show me Ford for the past year with our SI.", "show Ford for the past year with RSI"),
    ],
)
async def test_a_mishearing_is_mended_by_sound(hear, grammar, heard, meant):
    situation = Situation(
        chart_of(symbol="SPY" if "Tesla" in meant or "TSLA" in meant else "TSLA"), date(2026, 6, 15)
    )
    wanted = grammar.understand(meant, situation)
    assert isinstance(wanted, Understood)
    assert grammar.understand(await hear(heard, situation.chart.symbol), situation) == wanted


@pytest.mark.parametrize(
    "heard",
    [
        "Show me why it fell.",
        "Don't add the WAP.",
        "My buddy swears by Bollinger bands.",
        "Is this a good time to get in?",
        "This market is insane.",
        "So are you for real?",
        "Honey, dinner's ready.",
        "Can you pass me the charger?",
        "Show me ZZQXW.",
        "Pull up AEHR.",
        "Mark 240 and label it costo.",
        *EXAMPLES,
    ],
)
def test_questions_chatter_and_what_is_understood_are_left_alone(grammar, heard):
    assert repair(heard, grammar, Situation(chart_of(symbol="TSLA"), date(2026, 6, 15)), directory()) == heard


@pytest.mark.parametrize(
    ("heard", "meant"),
    [
        ("Pull up XLA.", "Pull up XLE"),
        ("MAC resistance at 260.", "mark resistance at 260"),
        ("Add the 55 DMA.", "Add the 55 EMA"),
    ],
)
async def test_two_commands_that_sound_alike_are_asked_about(hear, heard, meant):
    question = await hear(heard)
    assert meant in [choice.sentence for choice in question.choices]
    assert len(question.choices) > 1


@pytest.mark.parametrize(
    ("on", "written", "price"),
    [
        *(
            ("NVDA", written, "182.50")
            for written in ("182.50", "18250", "1.82.50", "182 50", "180-250", "180, 250", "180.250")
        ),
        ("TSLA", "250", "250"),
        ("TSLA", "2.50", "250"),
        ("TSLA", "2:50", "250"),
        ("TSLA", "two fifty", "250"),
        ("SPY", "6.0525", "605.25"),
        ("SOFI", "1510", "15.10"),
        ("F", "nine seventy five", "9.75"),
        ("EURUSD=X", "11625", "1.1625"),
        ("EURUSD=X", "1.15949", "1.15949"),
        *(("BTC-USD", written, "62500") for written in ("62,500", "62.500", "60-2,500", "60, 2500", "62.5k")),
    ],
)
async def test_a_garbled_price_is_settled_by_the_market(hear, on, written, price):
    assert await hear(f"Support at {written}.", on) == f"Support at {price}."


async def test_a_price_is_settled_by_its_own_symbol(hear):
    assert await hear("Show SoFi and mark 1510") == "Show SoFi and mark 15.10"
    assert await hear("Alert me if Nvidia hits 19250") == "Alert me if Nvidia hits 192.50"


@pytest.mark.parametrize(
    "heard",
    [
        "Add the 20, 50 and 200 EMA",
        "Alert me when RSI goes above 70",
        "Long at 250, stop 240, risk 2500",
        "Trend line from 180-250",
        "Support at 240 and 220",
    ],
)
async def test_periods_levels_amounts_and_ranges_are_not_taken_for_garbled_prices(hear, heard):
    assert await hear(heard) == heard


@pytest.mark.parametrize(
    ("on", "written", "offered"),
    [
        ("SOFI", "50", ["15", "50"]),
        ("TSLA", "2500", ["250", "2500"]),
        ("TSLA", "900", ["900"]),
        ("TSLA", "240.125", ["241.25", "240.125"]),
        ("TSLA", "240, 250", ["242.50", "240, 250"]),
        ("BTC-USD", "65", ["65000", "65"]),
    ],
)
async def test_a_far_or_doubtful_price_is_asked_about(hear, on, written, offered):
    question = await hear(f"Support at {written}", on)
    assert [choice.sentence for choice in question.choices] == [f"Support at {each}" for each in offered]
    assert f"I heard {written}, and {on} is at {PRICES[on]:.2f}" in question.text


@pytest.mark.parametrize(
    "heard",
    [
        "I need to check my email.",
        "Put the kettle on.",
        "Pull up a chair.",
        "Every day I eat one apple.",
        "Hit my target, done for the day.",
    ],
)
async def test_real_words_that_sound_like_a_command_are_not_obeyed_unasked(hear, heard):
    settled = await hear(heard)
    assert isinstance(settled, Response) or settled == heard


async def test_without_a_quote_a_price_is_taken_as_heard(hear):
    assert await hear("Support at 18250", "AAPL") == "Support at 18250"


@pytest.mark.parametrize("answer", ["yes", "9000", "support at 9000"])
async def test_a_spoken_answer_settles_the_question(chartspeak, answer):
    asked = await chartspeak.say("support at 9000", spoken=True)
    assert (asked["chart_commands"], len(asked["choices"])) == ([], 1)
    assert (await chartspeak.say(answer, spoken=True))["chart_commands"] == ["SUPPORT:9000.00"]


async def test_typed_text_is_never_mended(chartspeak):
    assert (await chartspeak.say("support at 27550"))["chart_commands"] == ["SUPPORT:27550.00"]
    assert (await chartspeak.say("Troll support at 240"))["chart_commands"] == []


PIECES = [
    "show me",
    "support at",
    "0",
    "180",
    "-",
    ".",
    ",",
    " ",
    ":",
    "k",
    "two",
    "point",
    "É",
    "٣",
    "XLA",
    "'",
]


@settings(max_examples=120)
@given(
    st.lists(st.sampled_from(PIECES), min_size=1, max_size=10).map("".join) | st.text(min_size=1, max_size=30)
)
async def test_no_transcript_makes_it_raise(grammar, transcript):
    settled = await correct_transcript(
        transcript, grammar, Situation(chart_of(symbol="TSLA"), date(2026, 6, 15)), FixedPrices()
    )
    assert settled.choices if isinstance(settled, Response) else settled


@pytest.mark.parametrize("last_price", [0, -37.63])
async def test_a_price_is_taken_as_heard_while_the_market_is_not_above_zero(hear, monkeypatch, last_price):
    monkeypatch.setitem(PRICES, "CL=F", last_price)
    assert await hear("Support at 10.", "CL=F") == "Support at 10."
