"""Values, found bars, plots and named formulas, through the tools."""

import numpy as np
import pandas as pd
import pytest

from tests.analysis.shapes import path, stamp, walk
from tests.tools.desk import put, result, show

BARS = walk(5, 600)
CLOSE = pd.Series(BARS.close, pd.to_datetime(BARS.time, unit="s"))


@pytest.fixture
async def app(chartspeak):
    await show(chartspeak, BARS)
    return chartspeak


async def series(app):
    chart = await app.chart()
    return (await app.http.post("/api/series", json=chart)).json()


async def test_a_yes_or_no_gives_both_sides(chartspeak):
    await show(chartspeak, path(*[100] * 200, 110.1, leg=1))
    answer = await result(chartspeak, "get_value", formula="close > sma(200)")
    assert answer["value"] is True
    assert answer["text"] == (
        "Yes: 110.10 is 10.0% above the 200-day average, 100.05. That is TEST on Jul 12, 2024, on daily bars."
    )
    answer = await result(chartspeak, "get_value", formula="close > sma(200) and roc(1) < 5")
    assert answer["text"].startswith("No: the change over 1 day is 10.10%, above 5%; 110.10 is")


async def test_a_value_on_a_date_is_that_of_the_last_bar_up_to_it(app):
    answer = await result(app, "get_value", formula="sma(50)", date="2024-03-10")
    assert (answer["time"], answer["value"]) == (
        stamp("2024-03-08"),
        pytest.approx(CLOSE[:"2024-03-10"].tail(50).mean()),
    )
    assert "They run from" in await app.refusal("get_value", formula="close", date="2001-01-01")


async def test_no_value_is_null_and_says_why(app):
    answer = await result(app, "get_value", formula="close > sma(700)")
    assert answer["value"] is None
    assert "too few bars for that: 600 daily bars" in answer["text"]
    assert "only in a scan" in await app.refusal("get_value", formula="rs_rank")


async def test_a_past_bar_sees_the_last_finished_week_and_the_newest_the_week_so_far(chartspeak):
    await show(chartspeak, BARS[:-2])

    async def value(formula, **more):
        return (await result(chartspeak, "get_value", formula=formula, **more))["value"]

    assert await value('on("1wk", close)') == CLOSE["2024-07-10"]
    assert await value('on("1wk", close)', date="2024-07-09") == CLOSE["2024-07-05"]
    assert await value('on("1wk", close)', date="2024-07-05") == CLOSE["2024-07-05"]
    assert await value('previous("1mo", close)') == CLOSE["2024-06-28"]


async def test_found_bars_are_marked_and_finding_them_is_no_undo_step(app):
    await app.call("add_chart_indicator", indicator="RSI")
    found = await app.call("find_bars", formula="roc(1) <= -2", start="2023-01-01", end="2023-12-31")
    falls = CLOSE[CLOSE.pct_change() <= -0.02]["2023-01-01":"2023-12-31"]
    assert found["result"]["times"] == falls.index.as_unit("s").asi8.tolist() != []
    assert found["chart_state"]["highlight"]["marks"][0]["times"] == found["result"]["times"]
    assert (await app.call("undo"))["text"] == "Undone: removed RSI 14."


async def test_a_plot_agrees_with_the_reply_and_finds_its_own_pane(app):
    await put(app, "OTHER", walk(6, 600))
    formulas = [
        'close / of("other", close)',
        "ema(rsi(), 9)",
        "sma(20) + 2 * atr()",
        "crossover(close, sma(20))",
    ]
    for formula in formulas:
        assert (await app.call("plot_formula", formula=formula))["chart_commands"] == ["INDICATOR:FORMULA:ON"]
    drawn = await series(app)
    looks = [(plot["pane"], plot["lines"][0]["style"]) for plot in drawn["plots"].values()]
    assert looks == [("own", "line"), ("own", "line"), ("price", "line"), ("price", "marks")]
    for formula, lines in zip(formulas, drawn["lines"].values(), strict=True):
        assert lines["value"][-1] == (await result(app, "get_value", formula=formula))["value"]
    await app.call("remove_chart_indicator", id="i2")
    await app.call("change_chart_indicator", id="i1", formula="hl2", color="red")
    assert [each["formula"] for each in (await app.chart())["indicators"]] == [
        "hl2",
        "sma(20) + 2 * atr(14)",
        formulas[3],
    ]


async def test_every_indicator_of_the_catalogue_is_drawn_with_its_settings(app):
    for entry in (await app.http.get("/api/indicators")).json():
        settings = {each["name"]: each["default"] for each in entry["settings"]}
        await app.call("add_chart_indicator", indicator=entry["name"], settings=settings)
        drawn = await series(app)
        ((main, *_),) = (lines.values() for lines in drawn["lines"].values())
        assert main[-1] == pytest.approx((await result(app, "get_value", formula=entry["formula"]))["value"])
        assert [plot["lines"][0]["formula"] for plot in drawn["plots"].values()] == [entry["formula"]]
        await app.call("clear_chart", what="indicators")
    assert "Its settings are period, multiplier" in await app.refusal(
        "add_chart_indicator", indicator="SUPERTREND", width=2
    )


async def test_a_draft_is_read_in_the_bars_that_it_is_for(app):
    answer = await app.http.post("/api/sessions/main/formula", json={"formula": "sma(30)", "interval": "1wk"})
    assert answer.json()["words"] == "the 30-week average"


async def test_a_named_formula_works_in_others_and_in_no_other_session(app):
    await app.call("define_formula", name="My Pullback", formula="low <= ema(21) <= high")
    answer = await result(app, "get_value", formula="my pullback or my_pullback[1]")
    assert answer["formula"] == "low <= ema(21) <= high or (low <= ema(21) <= high)[1]"
    assert "nothing called" in await app.refusal("get_value", "other", formula="my_pullback")
    assert "It was low <=" in (await app.call("define_formula", name="my pullback", formula="up"))["text"]
    for name in ("rsi", "up and oversold", "if", "<b>"):
        await app.refusal("define_formula", name=name, formula="up")
    await app.call("define_formula", name="my pullback")
    await app.call("undo")
    assert (await result(app, "get_value", formula="my pullback"))["formula"] == "up"


async def test_a_drawing_is_a_series(app):
    await app.call("mark_price_level", price=float(np.median(BARS.close)))
    assert (await result(app, "find_bars", formula='close > line("d1")'))["count"] == (
        BARS.close > np.median(BARS.close)
    ).sum()


async def test_a_typed_formula_is_evaluated(app):
    reply = await app.say("close / sma(50) - 1")
    assert reply["tool_calls"][0]["result"]["value"] == pytest.approx(
        CLOSE.iloc[-1] / CLOSE.tail(50).mean() - 1
    )
