"""Questions that were once answered as other questions, through the whole application."""

import pytest

PLAN = "long at 315, stop 305, risk 500"
SCAN = "which of mine are above the 50 day"


async def conversation(chartspeak, said):
    for sentence in ["watch Apple, Nvidia and Microsoft", *said.split(" » ")]:
        reply = await chartspeak.say(sentence)
    return reply


@pytest.mark.parametrize(
    ("said", "tool", "arguments"),
    [
        (
            "how did Tesla do in 2020",
            "get_performance",
            {"symbol": "TSLA", "start": "2020-01-01", "end": "2020-12-31"},
        ),
        (
            "how did Tesla do in 2020 » and in 2021?",
            "get_performance",
            {"symbol": "TSLA", "start": "2021-01-01", "end": "2021-12-31"},
        ),
        (
            "compare with Nvidia » who leads in 2025?",
            "get_performance",
            {"start": "2025-01-01", "end": "2025-12-31"},
        ),
        (
            "how much is Apple up since the start of 2019",
            "get_performance",
            {"symbol": "AAPL", "start": "2019-01-01"},
        ),
        (
            "alert me if RSI goes above 70 on the weekly",
            "create_alert",
            {"interval": "1wk", "indicator": "RSI", "period": 14, "price": 70, "direction": "above"},
        ),
        ("alert me when RSI crosses back above 30", "create_alert", {"formula": "crossover(rsi(14), 30)"}),
        (
            "alert me when the weekly MACD crosses below its signal line",
            "create_alert",
            {"formula": "crossunder(macd(12, 26, 9), macd(12, 26, 9).signal)", "interval": "1wk"},
        ),
        (
            "what's Tesla's RSI » alert me when it gets over 99",
            "create_alert",
            {"symbol": "TSLA", "indicator": "RSI", "period": 14, "price": 99, "direction": "above"},
        ),
        (
            "what's Tesla's RSI » is it above the 200 day?",
            "get_value",
            {"symbol": "TSLA", "formula": "close > sma(200)", "interval": "1d"},
        ),
        (
            "which of mine are overbought on the weekly",
            "screen_watchlist",
            {"list": "watchlist", "condition": "overbought", "interval": "1wk"},
        ),
        ("which are above the 200 EMA?", "screen_watchlist", {"condition": "close > ema(200)"}),
        (
            "which are more than 10% above their 50 day",
            "screen_watchlist",
            {"condition": "close > 1.1 * sma(50)", "interval": "1d"},
        ),
        (
            "find stocks pulling back to the 21 ema",
            "screen_watchlist",
            {"condition": "low <= ema(21) <= high"},
        ),
        (
            f"{SCAN} » only those with RSI under 60",
            "screen_watchlist",
            {"list": "watchlist", "condition": "close > sma(50) and rsi(14) < 60", "interval": "1d"},
        ),
        (
            f"{SCAN} » alert me on that",
            "create_alert",
            {"list": "watchlist", "formula": "close > sma(50)", "interval": "1d"},
        ),
        (
            f"{SCAN} » how has that worked?",
            "study_event",
            {"list": "watchlist", "formula": "close > sma(50)", "interval": "1d"},
        ),
        (
            f"{SCAN} » call that my pullback",
            "define_formula",
            {"name": "pullback", "formula": "close > sma(50)"},
        ),
        (
            "rank my watchlist by RSI » keep the top two",
            "screen_watchlist",
            {"list": "watchlist", "sort": "rsi(14)", "limit": 2},
        ),
        ("rank my watchlist by RSI » show me the rest", "get_matches", {}),
        ("show relative strength against SPY", "plot_formula", {"formula": 'close / of("SPY", close)'}),
        ("plot a 9 ema of the rsi", "plot_formula", {"formula": "ema(rsi(14), 9)"}),
        ("add vwap bands", "add_chart_indicator", {"indicator": "VWAP_BANDS"}),
        (
            "anchor VWAP to March 3 2025",
            "add_chart_indicator",
            {"indicator": "ANCHORED_VWAP", "settings": {"anchor": "2025-03-03"}},
        ),
        (
            "mark the 15 minute opening range",
            "add_chart_indicator",
            {"indicator": "OPENING_RANGE", "settings": {"minutes": 15}},
        ),
        ("mark today's open", "mark_extremes", {"period": "today", "which": "open"}),
        ("add EMA 20 and 50 » make the 20 a 30", "change_chart_indicator", {"id": "i1", "period": 30}),
        (
            "add the 50 day » add the 50 week » remove the 50 week",
            "remove_chart_indicator",
            {"indicator": "SMA", "period": 50, "id": "i2"},
        ),
        (f"{PLAN} » short at 330, stop 340, risk 100 » remove the long plan", "remove_drawing", {"id": "d1"}),
        (f"{PLAN} » alert me if it hits my stop", "create_alert", {"drawing": "d1.stop"}),
        (
            "trendline from 250 to 300 » trendline from 310 to 280 » remove the rising trendline",
            "remove_drawing",
            {"id": "d1"},
        ),
        (
            'support at 29 » resistance at 33 » label the support "floor"',
            "label_drawing",
            {"id": "d1", "label": "floor"},
        ),
        (
            "alert me at 4000 » nvda » alert me at 3000 » delete the alerts on this chart",
            "delete_alert",
            {"id": "a2"},
        ),
        (
            "alert me at 4000 » alert me at 4100 » delete all alerts except the 4100 one",
            "delete_alert",
            {"id": "a1"},
        ),
        ("add AAPL, HON and MSFT to my watchlist", "watch_symbol", {"symbols": ["AAPL", "HON", "MSFT"]}),
        (
            "add MA, COST, NOW, LOW, ALL to my watchlist",
            "watch_symbol",
            {"symbols": ["MA", "COST", "NOW", "LOW", "ALL"]},
        ),
        (
            "make a list called semis with NVDA and AMD",
            "watch_symbol",
            {"symbols": ["NVDA", "AMD"], "list": "semis"},
        ),
        (
            "backtest buying when it closes above the 50 day, sell when it closes below » try the 100 day",
            "backtest",
            {"entry": "close > sma(100)", "exit": "close < sma(100)", "interval": "1d"},
        ),
        (
            "how did Tesla do in 2021 » what was the worst drawdown?",
            "get_performance",
            {"symbol": "TSLA", "start": "2021-01-01", "end": "2021-12-31", "focus": "drawdown"},
        ),
        ("how did Tesla do in 2021 » go back", "go_back", {}),
        (
            "plot relative strength against QQQ » add a 20 day average of that",
            "plot_formula",
            {"formula": 'sma(close / of("QQQ", close), 20)'},
        ),
        (
            "plot (close - ema(21)) / atr(14) » alert me when it goes above 9",
            "create_alert",
            {"formula": "crossover((close - ema(21)) / atr(14), 9)"},
        ),
        (
            "add Keltner » is price above the upper band?",
            "get_value",
            {"formula": "close > keltner(20, 2, 10).upper"},
        ),
        (
            "make a list called semis with NVDA » add Tesla to it",
            "watch_symbol",
            {"symbol": "TSLA", "list": "semis"},
        ),
        ("is it oversold? » what's on the chart?", "get_current_chart_state", {}),
        (
            "which of mine have an RSI under 35 » try under 50 instead",
            "screen_watchlist",
            {"list": "watchlist", "condition": "rsi(14) < 50"},
        ),
        ("plot 2x the 350 day sma", "plot_formula", {"formula": "2 * sma(350)"}),
        ("support at 25 and resistance at 3100 » bin the support one", "remove_drawing", {"id": "d1"}),
        ("alert me at 3400 » set another one at 23", "create_alert", {"price": 23}),
        ("support at 300 » plot close - 300", "plot_formula", {"formula": "close - 300"}),
        ("watch Tesla » take Nvidia off it", "watch_symbol", {"symbol": "NVDA", "on": False}),
        ("add RSI » go back", "undo", {}),
        ("did any alerts fire?", "list_alerts", {"status": "fired"}),
        ("daily candles 6 months", "set_chart_interval", {"interval": "1d", "timeframe": "6M"}),
        ("is this live?", "get_data_status", {}),
        ("show Tesla and email it to me » yes", "load_chart", {"symbol": "TSLA"}),
    ],
)
async def test_the_question_asked_is_the_one_answered(chartspeak, said, tool, arguments):
    reply = await conversation(chartspeak, said)
    assert [(call["name"], call["arguments"], call["ok"]) for call in reply["tool_calls"]] == [
        (tool, arguments, True)
    ]


@pytest.mark.parametrize(
    ("said", "stop", "shares"),
    [
        (f"{PLAN} » move the stop up 2", 307, 62),
        (f"{PLAN} » risk 1000", 305, 100),
        (f"{PLAN} » move the stop to breakeven", 315, 50),
        (f"{PLAN} » move the stop to 310 » how many shares?", 310, 100),
        ("long at 315 with a $5 stop » risk 500", 310, 100),
        ("short at 300, 2% stop, risk 600", 306, 100),
    ],
)
async def test_a_plan_is_changed_as_it_stands(chartspeak, said, stop, shares):
    result = (await conversation(chartspeak, said))["tool_calls"][-1]["result"]
    assert (result["stop"], result["shares"]) == (stop, shares)


async def test_a_stop_can_be_set_by_the_average_range(chartspeak):
    stop = (await conversation(chartspeak, f"{PLAN} » move the stop to 2 ATR below entry"))["tool_calls"][0][
        "result"
    ]["stop"]
    atr = (await chartspeak.say("atr(14) * 1"))["tool_calls"][0]["result"]["value"]
    assert stop == pytest.approx(315 - 2 * atr, abs=0.005)


async def test_taking_off_the_first_of_three_compared_keeps_the_others(chartspeak):
    chart = (await conversation(chartspeak, "compare Apple, Nvidia and Microsoft » remove Apple"))[
        "chart_state"
    ]
    assert (chart["symbol"], chart["compare"]) == ("NVDA", ["MSFT"])


async def test_clearing_found_levels_spares_the_users_own(chartspeak):
    chart = (await conversation(chartspeak, "support at 29 » mark the key levels » clear them"))[
        "chart_state"
    ]
    assert [drawing["price"] for drawing in chart["drawings"]] == [29]


@pytest.mark.parametrize(
    ("said", "words", "offered"),
    [
        (
            "which of mine gap over 2% or report this week",
            "“or report this week”",
            ["which of mine gap over 2%"],
        ),
        (
            "add two EMAs",
            "Of what lengths?",
            ["add the 9 and 21 EMA", "add the 20 and 50 EMA", "add the 50 and 200 EMA"],
        ),
        ("add EMA 20 and 50 » remove one EMA", "Which one", ["remove the 20 EMA", "remove the 50 EMA"]),
        (
            "RSI under 30",
            "a condition",
            [
                "is RSI under 30?",
                "scan for RSI under 30",
                "alert me when RSI under 30",
                "when was RSI under 30?",
            ],
        ),
        ("what's a moving average?", "Simple moving average", []),
        ("remove Nvidia from the chart", "Nothing was changed", []),
        ("add the 50 day » support at 29 » make it blue", "Only an indicator", []),
        ("top 2 by RSI » which of those are above the 200 day?", "top few", []),
        ("what happens after it gaps down 2% » and gaps up?", "Nothing was changed", []),
        ("how did Tesla do since the election » what about Apple", "did not answer the last", []),
        ("show me M&M", "“M&M”", []),
        ("what's my P&L", "P&L", []),
        ("may you say that again", "not understand", []),
        ("how did Tesla do in 2020 » and the one before last?", "Nothing was changed", []),
    ],
)
async def test_what_cannot_be_done_whole_runs_nothing_and_says_why(chartspeak, said, words, offered):
    reply = await conversation(chartspeak, said)
    assert words in reply["text"]
    assert (reply["tool_calls"], [choice["sentence"] for choice in reply["choices"]]) == ([], offered)


async def test_a_models_key_is_mentioned_once_a_session(chartspeak):
    replies = [
        await chartspeak.say(sentence) for sentence in ("why did it fall", "add RSI", "why did it rise")
    ]
    assert ["API_KEY" in reply["text"] for reply in replies] == [True, False, False]


async def test_a_fault_in_the_grammar_ends_the_turn_with_a_reply(chartspeak, monkeypatch):
    monkeypatch.setattr("chartspeak.language.grammar.planned", lambda *_: {}["missing"])
    assert (await chartspeak.say("add RSI"))["error"]["code"] == "not_understood"


async def test_a_spoken_interval_that_sounds_like_a_usual_one_is_asked_about(chartspeak):
    reply = await chartspeak.say("Can I see Boeing on the 13 minute?", spoken=True)
    assert [choice["label"][-9:] for choice in reply["choices"]] == ["30 minute", "13 minute"]
    assert (await chartspeak.say("But on the 100 day moving average."))["tools_used"] != ["screen_watchlist"]


@pytest.mark.parametrize(
    ("said", "shown"),
    [
        (
            "daily and weekly side by side » add RSI to the weekly chart",
            [("AAPL", "1d", 0), ("AAPL", "1wk", 1)],
        ),
        (
            "AMD on the left and MSFT on the right » add RSI to MSFT",
            [("AMD", "auto", 0), ("MSFT", "auto", 1)],
        ),
        (
            "AMD on the left and MSFT on the right » make MSFT weekly",
            [("AMD", "auto", 0), ("MSFT", "1wk", 0)],
        ),
    ],
)
async def test_a_chart_can_be_named_by_what_it_shows(chartspeak, said, shown):
    charts = (await conversation(chartspeak, said))["chart_state"]["charts"]
    assert [(each["symbol"], each["interval"], len(each["indicators"])) for each in charts] == shown


@pytest.mark.parametrize(
    ("said", "end"),
    [("goes above today's high", "high"), ("breaks today's low", "low"), ("makes a new high of day", "high")],
)
async def test_an_alert_on_todays_high_or_low_takes_the_one_so_far(chartspeak, said, end):
    (call,) = (await conversation(chartspeak, f"5m » alert me when it {said}"))["tool_calls"]
    so_far = (await chartspeak.call("get_value", formula=end, interval="1d"))["result"]["value"]
    assert call["arguments"]["price"] == pytest.approx(so_far, rel=0.002)


@pytest.mark.parametrize(
    ("said", "interval"), [("what's the volume today?", "1d"), ("which of mine are above VWAP?", "5m")]
)
async def test_on_an_intraday_chart_a_question_gets_the_bars_that_it_means(chartspeak, said, interval):
    assert (await conversation(chartspeak, f"5m » {said}"))["tool_calls"][0]["result"]["interval"] == interval


async def test_the_top_two_of_a_comparison_are_kept(chartspeak):
    ranking = await chartspeak.say("compare Apple, Nvidia and Microsoft over 5 years")
    leaders = {row["symbol"] for row in ranking["tool_calls"][-1]["result"]["changes"][:2]}
    chart = (await chartspeak.say("keep the top two"))["chart_state"]
    assert {chart["symbol"], *chart["compare"]} == leaders
