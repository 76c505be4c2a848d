"""No text makes the grammar raise, whatever is on the chart and whatever came before."""

import json
import random
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chartspeak.language import Declined, Response, Situation, Understood
from chartspeak.sessions.conversation import Exchange
from chartspeak.workspace.state import ChartState, TabView
from tests.language.awkward import AWKWARD
from tests.language.situations import chart_of
from tests.utterances.scoring import SETS, cases_in

SHUFFLES = 1_500
BLANK = Situation(chart_of(symbol="AAPL"), date(2026, 6, 15))
LEAD_UP = (
    "add the 50 and 200 EMA, RSI and MACD",
    "support at 180 and 190, trendline from 200 to 210",
    "long at 252, stop 246, target 2R",
    "compare with SPY and QQQ",
    "alert me at 5000",
    "5 minute log",
    "watch Tesla",
    "draw support",
    "Marathon",
)
TRADING = (
    "move it to 185 | make them 21 | swap it for MACD | label it x | delete the alert | move the alert to 0",
    "the first one | the other one | risk 0 | target -2R | move the stop to one eighty | why that one",
    "alert me on this line | long at 0 stop two fifty | undo 1e9 | support here | up 1e99 percent",
    "go to Feb 30 | since 1900",
)


def check(grammar, text, situation):
    outcome = grammar.understand(text, situation)
    assert isinstance(outcome, Understood | Response | Declined)
    if isinstance(outcome, Understood):
        assert outcome.calls
        json.dumps([call.arguments for call in outcome.calls], allow_nan=False)


@pytest.fixture
async def situations(chartspeak):
    found = [BLANK]
    for sentence in LEAD_UP:
        reply = await chartspeak.say(sentence)
        now = (await chartspeak.services.sessions.open("main")).chart
        for touched in ("i1", "d1", "d3", "a1", "SPY"):
            chart = ChartState(now.workspace.with_bookkeeping(last_touched=touched), now.is_simulated)
            view = TabView(selected="d2" if touched == "i1" else None)
            found.append(Situation(chart, date(2026, 6, 15), view, Exchange(**reply)))
    return found


@settings(max_examples=300)
@given(st.text(max_size=2_000) | st.text(" .,-$'/:=^%&0123456789aeskmI\u0130\u00df\u00b2\u0663", max_size=40))
def test_no_text_makes_it_raise(grammar, text):
    check(grammar, text, BLANK)


def test_no_awkward_shape_makes_it_raise(grammar):
    for text in AWKWARD.values():
        check(grammar, text, BLANK)


def test_no_splicing_of_real_sentences_makes_it_raise(grammar, situations):
    chance = random.Random(0)
    sentences = [sentence.split() for path in SETS for case in cases_in(path) for sentence in case["say"]]
    sentences += [sentence.split() for row in TRADING for sentence in row.split(" | ")] * 30

    def piece():
        words = chance.choice(sentences)
        start = chance.choice([0, chance.randrange(len(words))])
        return " ".join(words[start : start + chance.randint(1, 6)])

    for _ in range(SHUFFLES):
        check(grammar, " ".join(piece() for _ in range(chance.randint(1, 3))), chance.choice(situations))
