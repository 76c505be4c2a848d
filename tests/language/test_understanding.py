"""Sentence in, calls out, for what the chart's commands alone do not show."""

from datetime import date

import pytest

from chartspeak.core.prices import Point
from chartspeak.formulas.charted import configure
from chartspeak.language import Declined, Latest, Response, Situation, Understood
from chartspeak.sessions.conversation import Exchange
from chartspeak.workspace.drawings import Level
from chartspeak.workspace.state import TabView
from tests.language.situations import TODAY, chart_of

LEVELS = (Level(id="d1", type="support", price=180), Level(id="d2", type="support", price=190))
DRAWN = chart_of(
    symbol="AAPL",
    drawings=LEVELS,
    indicators=(configure("RSI").model_copy(update={"id": "i1"}),),
    last_touched="d2",
)
BLANK = chart_of(symbol="AAPL")


@pytest.fixture
def hear(grammar):
    def understand(sentence, chart=BLANK, **situation):
        outcome = grammar.understand(sentence, Situation(chart, today=date(2026, 6, 15), **situation))
        return (
            [(call.name, call.arguments) for call in outcome.calls]
            if isinstance(outcome, Understood)
            else outcome
        )

    return understand


def turn(query, text, model="grammar", **fields):
    return Exchange(query=query, text=text, model=model, request_id="r", timestamp=0, **fields)


def test_an_indicator_gets_no_period_that_was_not_said(hear):
    assert hear("Show me Tesla and add RSI") == [
        ("load_chart", {"symbol": "TSLA"}),
        ("add_chart_indicator", {"indicator": "RSI"}),
    ]


def test_a_load_goes_before_the_drawings_meant_for_it(hear):
    assert [name for name, _ in hear("put support at 120 on Nvidia")] == [
        "load_chart",
        "mark_support_resistance",
    ]
    assert [name for name, _ in hear("support at 180, then show Nvidia")] == [
        "mark_support_resistance",
        "load_chart",
    ]


@pytest.mark.parametrize(
    ("sentence", "chart", "interval"),
    [
        ("the 200 day", BLANK, "1d"),
        ("the 200 day", chart_of(timeframe="1D"), "1d"),
        ("the 200 day on the 5 minute", BLANK, "1d"),
        ("200 SMA on the 5 minute", BLANK, None),
    ],
)
def test_days_are_days_on_any_bars(hear, sentence, chart, interval):
    assert dict(hear(sentence, chart))["add_chart_indicator"].get("interval") == interval


def test_a_question_about_another_symbol_leaves_the_chart(hear):
    assert hear("where's SPY?") == [("get_stock_price", {"symbol": "SPY"})]
    assert hear("what's Tesla's RSI") == [
        ("get_indicator_value", {"indicator": "RSI", "period": 14, "symbol": "TSLA"})
    ]


def test_here_is_the_pointer(hear):
    view = TabView(pointer=Point(time=1_700_000_000, price=187.25))
    assert hear("support here", view=view) == [
        ("mark_support_resistance", {"price": 187.25, "type": "support"})
    ]
    assert isinstance(hear("support here"), Response)


@pytest.mark.parametrize(("selected", "meant"), [("d1", "d1"), (None, "d2")])
def test_that_is_the_selection_or_else_the_last_thing_touched(hear, selected, meant):
    view = TabView(selected=selected)
    assert hear("delete this line", DRAWN, view=view) == [("remove_drawing", {"id": meant})]
    assert hear("move that to 182", DRAWN, view=view) == [("move_drawing", {"id": meant, "price": 182})]


@pytest.mark.parametrize("answer", ["the first", "1", "180", "the one at 180, please"])
def test_a_short_answer_takes_its_choice(hear, answer):
    question = hear("delete the support", DRAWN)
    previous = turn("delete the support", question.text, choices=question.choices)
    assert hear(answer, DRAWN, previous=previous) == [("remove_drawing", {"id": "d1"})]


def test_a_chosen_name_finishes_the_request_that_raised_it(hear):
    question = hear("compare with Marathon")
    previous = turn("compare with Marathon", question.text, choices=question.choices)
    assert hear("Marathon Petroleum", previous=previous) == [("compare_symbol", {"symbol": "MPC"})]


def test_a_bare_answer_to_a_models_question_goes_to_the_model(hear):
    previous = turn("compare it", "With which symbol?", model="openai:any")
    assert isinstance(hear("Tesla", previous=previous), Declined)


def test_a_guessed_price_asks_for_the_quote(grammar):
    sentence = "Ford, support at nine seventy five"
    assert grammar.understand(sentence, Situation(BLANK, date(2026, 6, 15))).wants_latest == "F"
    settled = grammar.understand(
        sentence, Situation(BLANK, date(2026, 6, 15), latest={"F": Latest(11, "USD", 2, TODAY, "UTC")})
    )
    assert (settled.wants_latest, settled.calls[-1].arguments["price"]) == (None, 9.75)


@pytest.mark.parametrize(
    ("sentence", "symbol"),
    [
        ("BRK.B", "BRK-B"),
        ("^GSPC", "^GSPC"),
        ("GC=F", "GC=F"),
        ("NASDAQ:TSLA", "TSLA"),
        ("XAUUSD", "GC=F"),
        ("$QZQZ", "QZQZ"),
        ("show QZQZ.L", "QZQZ.L"),
        ("ticker qzqz", "QZQZ"),
        ("show me mine_1", "MINE_1"),
    ],
)
def test_a_ticker_form_is_left_to_the_source(hear, sentence, symbol):
    assert hear(sentence, own_symbols=frozenset({"MINE_1"})) == [("load_chart", {"symbol": symbol})]


def test_an_unknown_name_is_declined_with_near_ones(hear):
    assert "ZZZZQ" in hear("ZZZZQ").reason
    assert "NVDA" in hear("show me NVDAA").reason


@pytest.mark.parametrize(
    ("sentence", "arguments"),
    [
        ("go to December", {"start": "2025-12-01", "end": "2025-12-31"}),
        ("from November to February 2024", {"start": "2023-11-01", "end": "2024-02-29"}),
        ("since March", {"start": "2026-03-01"}),
        ("the last two weeks", {"start": "2026-06-02"}),
    ],
)
def test_a_date_without_a_year_is_the_latest_one(hear, sentence, arguments):
    assert hear(sentence) == [("set_chart_range", arguments)]


@pytest.mark.parametrize(
    "sentence", ["buy at 252, stop 246, target 263", "sell 5 lots", "place a limit order"]
)
def test_an_order_is_refused_with_what_would_draw_a_plan(hear, sentence):
    response = hear(sentence)
    assert response.refused
    assert "never send orders" in response.text


@pytest.mark.parametrize(
    "sentence",
    [
        "show me why it fell",
        "I'd rather not switch to weekly",
        "let's not add MACD",
        "no put the MACD",
        "don't add RSI and switch to Tesla",
        "he said, add RSI",
        "she was like show me Tesla",
        "add RSI if it breaks out",
        "add RSI and the squeeze thing",
        "show me Tesla with",
        "add RSI, order flow, MACD",
        "add RSI and dark mode",
        "Blorptronix, add RSI",
        "I own Nvidia, so add the RSI",
        "RSI is at 70",
        "what is RSI",
        "do you like Tesla",
        "Tesla hit resistance at 300",
        "log out",
        "is not necessary add RSI",
        "bitcoin going up",
        "you added RSI",
        "they removed the RSI",
        "she told me to switch to weekly",
        "ugh, Boeing",
        "I'm going to Target",
        "give me five minutes",
        "I need a coffee",
        "add RSI, never mind",
        "give me one minute im on the phone",
        "just one minute",
        "he told me, go back to Tesla",
        "maybe tomorrow, put it on weekly",
        "every time I log in, put it on weekly",
        "pull up Tesla and see how Ford is getting on",
        "pull up Apple and see how it looks with fancy clouds",
        "support at 180 uh 190",
    ],
)
def test_a_sentence_that_is_not_wholly_a_request_runs_nothing(hear, sentence):
    assert isinstance(hear(sentence), Declined | Response)


def test_an_indicators_name_is_not_a_ticker(hear):
    assert [name for name, _ in hear("NVIDIA with ATR and RSI")] == [
        "load_chart",
        *["add_chart_indicator"] * 2,
    ]


def test_undo_with_an_object_removes_that_alone(hear):
    assert hear("undo the RSI", DRAWN) == [("remove_chart_indicator", {"indicator": "RSI"})]


@pytest.mark.parametrize(
    ("sentence", "limit"),
    [
        ("EMA 0", "1"),
        ("EMA 1e9", "1000"),
        ("support at -50", "0"),
        ("support at NaN", "zero"),
        ("2.5 day bars", "no 2.5-day bars"),
    ],
)
async def test_an_invalid_value_is_refused_with_its_limit(chartspeak, sentence, limit):
    reply = await chartspeak.say(f"show Tesla, {sentence}")
    assert (reply["error"]["code"], reply["chart_state"]["symbol"]) == ("refused", "AAPL")
    assert limit in reply["text"].replace(",", "")


def test_levels_asked_of_another_symbol_are_drawn_on_it(hear):
    assert hear("where is resistance on Tesla") == [
        ("load_chart", {"symbol": "TSLA"}),
        ("find_levels", {"type": "resistance"}),
    ]


def test_nonsense_is_not_called_an_unknown_symbol(hear):
    assert hear("blah blah").reason == "I did not understand “blah blah”."


async def test_a_refused_plan_is_completed_by_the_next_turn(chartspeak):
    assert (await chartspeak.say("long at 252, stop 246"))["chart_commands"] == []
    assert (await chartspeak.say("risk 500"))["chart_commands"][:2] == ["ENTRY:252.00", "STOPLOSS:246.00"]


@pytest.mark.parametrize(
    ("sentence", "indicator", "timeframe"),
    [
        ("Bollinger bands on a six month chart", "BOLLINGER", "6M"),
        ("RSI on the 5 day chart", "RSI", "5D"),
        ("put the ATR on a one week chart", "ATR", "5D"),
        ("rsi 1 week", "RSI", "5D"),
        ("rsi 3 month", "RSI", "3M"),
        ("ema 1 month chart", "EMA", "1M"),
    ],
)
def test_the_charts_span_is_not_taken_for_an_indicators_period(hear, sentence, indicator, timeframe):
    assert hear(sentence) == [
        ("add_chart_indicator", {"indicator": indicator}),
        ("set_chart_timeframe", {"timeframe": timeframe}),
    ]


@pytest.mark.parametrize(
    ("sentence", "plainly"),
    [
        ("support at one eighty uh one eighty five", "support at 185"),
        ("go to the five uh fifteen minute", "15m"),
        ("x ray oscar mike", "XOM"),
        ("throw the S&P on there and see who comes out ahead", "compare with the S&P"),
        ("it can't seem to get above 210, so let's call that resistance", "resistance at 210"),
        ("180 is support, put a line there", "support at 180"),
        ("twenty one day ema", "21 day EMA"),
        ("add the twenty uh one EMA", "EMA 21"),
        ("support at one point uh five", "support at 1.5"),
        ("support at one hundred and, uh, fifty", "support at 150"),
        ("support at six thousand, one hundred and fifty", "support at 6150"),
        ("support at ninety thousand, five minute candles", "support at 90000, 5m"),
        ("support at one twenty and fifty cents", "support at 120.5"),
        ("c l futures", "show CL=F"),
        ("chuck SPY on as well", "compare with SPY"),
        ("show Tesla with the RSI on top", "show Tesla and add RSI"),
        ("the guy on TV is loud, put it on weekly", "weekly"),
    ],
)
def test_a_roundabout_request_does_what_the_plain_one_does(hear, sentence, plainly):
    assert hear(sentence) == hear(plainly)
    assert isinstance(hear(plainly), list)


@pytest.mark.parametrize(
    "sentence",
    [
        "My friend asked, put a line at 200?",
        "The guy on TV was shouting, put it on weekly",
        "he was like, add the RSI",
        "shw weekly",
        "gis three years",
        "line at 6 100",
        "put a line at 3 pm",
    ],
)
def test_a_quotation_a_slip_or_a_broken_number_does_nothing(hear, sentence):
    assert isinstance(hear(sentence), Declined)
