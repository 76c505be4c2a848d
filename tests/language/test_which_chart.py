"""Which of several charts a sentence goes to."""

from dataclasses import replace
from datetime import date

import pytest

from chartspeak.core.prices import Point
from chartspeak.language import Response, Situation, Understood
from chartspeak.workspace.commands import Arrange
from chartspeak.workspace.state import ChartInView, TabView
from tests.language.situations import chart_of


def with_charts(count, linked=False):
    return Situation(chart_of(symbol="AAPL").after(Arrange((1,) * count, linked)), date(2026, 6, 15))


def aimed(outcome):
    assert isinstance(outcome, Understood), outcome
    return " ".join(f"{call.name}@{call.arguments.get('chart', '')}".rstrip("@") for call in outcome.calls)


@pytest.mark.parametrize(
    ("count", "sentence", "calls"),
    [
        (2, "add RSI", "add_chart_indicator"),
        (2, "add RSI on the right", "add_chart_indicator@2"),
        (2, "on the left, show TSLA and add MACD", "load_chart@1 add_chart_indicator@1"),
        (3, "make the middle chart weekly", "set_chart_interval@2"),
        (3, "add RSI on chart 3", "add_chart_indicator@3"),
        (4, "log scale on the bottom left", "set_chart_scale@3"),
        (2, "add RSI on all", "add_chart_indicator@1 add_chart_indicator@2"),
        (2, "draw support at 200 on both charts", "mark_support_resistance@1"),
        (2, "AMD on the left and MSFT on the right", "load_chart@1 load_chart@2"),
        (1, "daily on the left, weekly on the right", "set_layout set_chart_interval@1 set_chart_interval@2"),
        (2, "switch to chart 2 and add RSI", "select_chart add_chart_indicator"),
        (2, "chart 2 years", "set_chart_timeframe"),
        (2, "Note: it looks weak on the right", "add_note"),
        (2, "show ALL", "load_chart"),
        (2, 'draw a line at 210 labelled "on the right"', "mark_price_level label_drawing"),
    ],
)
def test_a_sentence_goes_to_the_chart_that_it_names(grammar, count, sentence, calls):
    assert aimed(grammar.understand(sentence, with_charts(count))) == calls


@pytest.mark.parametrize(
    ("count", "sentence"),
    [
        (1, "add RSI on the right"),
        (1, "add RSI on chart 3"),
        (2, "add RSI on chart 3"),
        (2, "add RSI in the middle"),
        (2, "add RSI on the right and show TSLA"),
        (2, "undo on the right"),
        (4, "add another chart"),
        (1, "compare these four in a grid"),
        (1, "AAPL, MSFT, NVDA, AMD and TSLA in a grid"),
        (1, "three charts of AAPL and MSFT"),
    ],
)
def test_no_chart_is_guessed(grammar, count, sentence):
    assert not isinstance(grammar.understand(sentence, with_charts(count)), Understood)


def test_the_left_of_four_is_asked_about(grammar):
    asked = grammar.understand("add RSI on the left", with_charts(4))
    assert isinstance(asked, Response)
    answers = [aimed(grammar.understand(each.sentence, with_charts(4))) for each in asked.choices]
    assert answers == ["add_chart_indicator@1", "add_chart_indicator@3"]


def test_a_symbol_for_one_linked_chart_unlinks_them(grammar):
    linked = with_charts(2, linked=True)
    assert aimed(grammar.understand("show TSLA on the right", linked)) == "set_layout load_chart@2"
    assert aimed(grammar.understand("show TSLA on all", linked)) == "load_chart@1"


def test_here_is_on_the_chart_under_the_pointer(grammar):
    pointed = ChartInView(pointer=Point(time=1_750_000_000, price=123.0))
    situation = replace(with_charts(2), view=TabView(charts=(ChartInView(), pointed)))
    (call,) = grammar.understand("draw support here", situation).calls
    assert (call.arguments["chart"], call.arguments["price"]) == (2, 123)


async def test_it_is_on_the_chart_that_the_last_sentence_named(chartspeak):
    for sentence in ("add RSI", "daily and weekly side by side", "add ATR on the right", "make it 20"):
        state = (await chartspeak.say(sentence))["chart_state"]
    assert [[item["period"] for item in chart["indicators"]] for chart in state["charts"]] == [[14], [14, 20]]
    assert state["linked"]
    for sentence in ("compare it with MSFT, NVDA and AMD on the left", "compare these four in a grid"):
        state = (await chartspeak.say(sentence))["chart_state"]
    assert [chart["symbol"] for chart in state["charts"]] == ["AAPL", "MSFT", "NVDA", "AMD"]
    assert (state["linked"], state["compare"]) == (False, [])
