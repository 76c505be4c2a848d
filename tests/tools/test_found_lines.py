import pytest

from chartspeak.core.times import moment
from chartspeak.workspace.state import TabView
from tests.analysis.shapes import path, scaled, unreadable, walk
from tests.tools.desk import result, show

RANGE = path(105, 110, 100, 110, 100, 110, 100, 110, 104)
CHANNEL = path(104, 100, 112, 104, 116, 108, 120, 112, 124, 121)


async def drawn(app):
    return [(line["type"], line.get("price"), line["author"]) for line in (await app.chart())["drawings"]]


async def test_levels_are_drawn_with_their_record(chartspeak):
    await show(chartspeak, RANGE)
    answer = await chartspeak.call("find_levels")
    assert answer["chart_commands"] == ["RESISTANCE:110.50", "SUPPORT:99.50"]
    assert answer["result"]["levels"][1]["touches"] == RANGE.time[[20, 40, 60]].tolist()
    assert answer["text"] == (
        "Support at 99.50, 4.3% below the price, has held 3 times and not broken since Apr 19, 2024. "
        "Resistance at 110.50, 6.2% above the price, has held 4 times and not broken since Apr 5, 2024."
    )


@pytest.mark.parametrize("factor", [1, 1 / 3, 1e-7, 777.7])
async def test_a_rounded_level_still_holds_its_touches_at_any_price(chartspeak, factor):
    await show(chartspeak, walk(5))
    unscaled = [level["price"] for level in (await result(chartspeak, "find_levels"))["levels"]]
    await show(chartspeak, scaled(walk(5), factor), "SCALED")
    lines = (await chartspeak.call("find_levels"))["chart_state"]["drawings"]
    assert [line["price"] / factor for line in lines] == pytest.approx(unscaled, rel=1e-3)
    assert lines
    for line in lines:
        evidence = line["evidence"]
        assert all(abs(t["price"] - line["price"]) <= evidence["half_width"] for t in evidence["touches"])


async def test_flat_short_and_gappy_series_get_a_plain_none_found(chartspeak):
    for number, (_, bars) in enumerate(unreadable()):
        await show(chartspeak, bars, f"BAD{number}")
        for tool in ("find_levels", "find_trendlines"):
            answer = await chartspeak.call(tool)
            assert "none found, since" in answer["text"]
            assert answer["chart_commands"] == []
        assert "none found" in await chartspeak.refusal("fib_last_swing")
        assert "nan" not in (await chartspeak.call("analyze_chart"))["text"]


async def test_asking_again_replaces_only_the_agents_answer_to_that_question(chartspeak):
    await show(chartspeak, RANGE)
    await chartspeak.call("mark_support_resistance", price=101, type="support")
    await chartspeak.call("mark_extremes", period="yesterday", which="low")
    for arguments in ({}, {}, {"type": "support"}):
        await chartspeak.call("find_levels", **arguments)
    assert await drawn(chartspeak) == [
        ("support", 101, "user"),
        ("level", 104.1, "agent"),
        ("resistance", 110.5, "agent"),
        ("support", 99.5, "agent"),
    ]


async def test_a_line_with_an_alert_survives_being_asked_again(chartspeak):
    await show(chartspeak, CHANNEL)
    first = await result(chartspeak, "find_trendlines")
    alerted = first["trendlines"][0]["id"]
    await chartspeak.call("create_alert", drawing=alerted)
    again = await chartspeak.call("find_trendlines")
    assert again["result"]["trendlines"][0]["id"] == alerted
    assert len(again["chart_state"]["drawings"]) == 2

    await show(chartspeak, RANGE)
    changed = await chartspeak.call("find_trendlines")
    assert "I kept 1 earlier line" in changed["text"]
    assert [alert["drawing"] for alert in changed["chart_state"]["alerts"]] == [alerted]


async def test_a_trendline_is_said_to_stand_where_it_is_drawn(chartspeak):
    await show(chartspeak, CHANNEL)
    lines = (await result(chartspeak, "find_trendlines"))["trendlines"]
    assert {line["type"]: (line["price"], len(line["touches"])) for line in lines} == {
        "support": (115.5, 4),
        "resistance": (126.5, 4),
    }


async def test_why_dates_each_touch_and_marks_the_nearest_line(chartspeak):
    await show(chartspeak, RANGE)
    await chartspeak.call("find_levels")
    answer = await chartspeak.call("explain_level")
    assert answer["chart_commands"] == ["EXPLAIN:d2"]
    assert answer["chart_state"]["explained"] == "d2"
    for time in RANGE.time[[20, 40, 60]]:
        assert f"{moment(time):%b} {moment(time).day}, 2024" in answer["text"]
    assert answer["text"].endswith("not a forecast.")


async def test_why_takes_the_selected_line_then_the_last_handled_then_the_nearest(chartspeak):
    await show(chartspeak, RANGE)
    for price in (104.2, 90, 110.4):
        await chartspeak.call("mark_price_level", price=price)
    session, toolbox = await chartspeak.services.sessions.open("main"), chartspeak.services.toolbox
    selected = await toolbox.call(
        toolbox.context(session, TabView(selected="d2")), "explain_level", {}, commit=False
    )
    assert selected.result["id"] == "d2"
    assert "has not turned there twice" in selected.result["text"]

    own = await result(chartspeak, "explain_level")
    assert (own["id"], own["evidence"]["held"]) == ("d3", 4)
    await chartspeak.call("add_chart_indicator", indicator="RSI")
    assert (await result(chartspeak, "explain_level"))["id"] == "d1"


async def test_why_is_refused_with_nothing_to_explain(chartspeak):
    assert "no level or trendline" in await chartspeak.refusal("explain_level")
    assert "no drawing 'd9'" in await chartspeak.refusal("explain_level", id="d9")
