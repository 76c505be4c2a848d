"""A file that jumps at a split."""

import pytest

from tests.market.stage import csv
from tests.splits.stock import checked, history, prices_in, restated, statuses, then, write

YEAR = {"start": "2024-01-01", "end": "2024-12-31"}


def jumping(ratio):
    return then(history(), *[1_212 / ratio] * 10)


@pytest.mark.parametrize(("ratio", "name"), [(10, "10-for-1"), (2, "2-for-1"), (0.05, "1-for-20")])
async def test_a_figure_across_the_jump_says_so_and_one_tap_adjusts_it(app, folder, ratio, name):
    write(folder, jumping(ratio))
    file, first = (folder / "NVDA.csv").read_bytes(), history()[0][4]
    reply = await app.say("how did nvda do in 2024")
    assert f"NVDA's jump on Jun 10, 2024 looks like a {name} split" in reply["text"]
    assert reply["tool_calls"][0]["result"]["changes"][0]["change_percent"] == pytest.approx(
        100 * (1_212 / ratio / first - 1)
    )

    assert "Adjusted NVDA" in (await app.say(reply["choices"][0]["sentence"]))["text"]
    after = await app.call("get_performance", **YEAR)
    assert after["result"]["changes"][0]["change_percent"] == pytest.approx(100 * (1_212 / first - 1))
    assert "split" not in after["text"]
    assert (folder / "NVDA.csv").read_bytes() == file

    assert "no longer adjusted" in (await app.say("remove the split adjustment from NVDA"))["text"]
    assert "looks like" in (await app.call("get_performance", **YEAR))["text"]


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("get_returns", {"by": "month"}),
        ("get_extremes", {}),
        ("find_bars", {"formula": "down"}),
        ("study_event", {"formula": "down", "horizon": 5}),
        ("backtest", {"entry": "down", "max_bars": 5}),
    ],
)
async def test_every_figure_says_so_unless_it_ends_before_the_jump(app, folder, tool, arguments):
    write(folder, jumping(10))
    assert "looks like a 10-for-1 split" in (await app.call(tool, **arguments, **YEAR))["text"]
    assert "split" not in (await app.call(tool, **arguments, start="2024-01-01", end="2024-06-07"))["text"]


async def test_a_halving_is_never_adjusted_and_its_alert_fires_with_the_doubt(app, folder):
    await app.call("create_alert", price=1_000)
    write(folder, then(history(), 600))
    assert "looks like a 2-for-1 split" in (await checked(app))[0]["fired"]["text"]
    bars = (await app.http.get("/api/bars", params={"symbol": "NVDA"})).json()
    assert bars["close"][-2:] == [1_200, 600]


async def test_adjusting_moves_only_the_lines_from_before_the_jump(app, folder):
    await app.call("mark_price_level", price=1_140)
    write(folder, jumping(10))
    await app.call("mark_price_level", price=125)
    assert prices_in((await app.call("adjust_for_split"))["chart_state"]) == [114, 125]


async def test_lines_and_alerts_go_back_when_the_adjustment_is_removed(app, folder):
    await app.call("mark_price_level", price=1_140)
    await app.call("create_alert", price=1_300)
    write(folder, jumping(10))
    await app.call("adjust_for_split")
    await app.call("mark_price_level", price=125)
    assert prices_in((await app.call("remove_split_adjustment"))["chart_state"]) == [1_140, 125]
    assert [(row["formula"], row["status"]) for row in await checked(app)] == [("high >= 1300", "armed")]


async def test_undo_restores_a_line_from_before_the_jump_at_the_new_price(app, folder):
    await app.call("mark_price_level", price=1_140)
    write(folder, jumping(10))
    await app.call("move_drawing", id="d1", price=118)
    assert prices_in((await app.call("adjust_for_split"))["chart_state"]) == [118]
    assert prices_in((await app.call("undo"))["chart_state"]) == [114]


@pytest.mark.parametrize("days", [3, 5, 7])
async def test_a_file_with_only_its_last_days_restated_is_followed_once(app, folder, days):
    await app.call("mark_price_level", price=1_140)
    await app.call("create_alert", price=1_000)
    for rows in (days, len(history())):
        write(folder, then([*history()[:-rows], *restated(history()[-rows:], 2)], 601))
        assert await statuses(app) == ["armed"]
        assert prices_in(await app.chart()) == [570]


async def test_an_import_is_adjusted_once_even_if_an_adjusted_file_follows(app):
    await app.http.put("/api/bars/TEST", content=csv(jumping(4)))
    await app.call("adjust_for_split", symbol="TEST")
    closes = (await app.http.get("/api/bars", params={"symbol": "TEST"})).json()["close"]
    assert closes[-11:-9] == [300, 303]
    await app.http.put("/api/bars/TEST", content=csv(then(history(last=300), *[303] * 10)))
    assert (await app.http.get("/api/bars", params={"symbol": "TEST"})).json()["close"][-11:-9] == [300, 303]


async def test_adjusting_is_refused_where_there_is_no_jump(app):
    assert "no jump that looks like a split" in await app.refusal("adjust_for_split")
    assert "do not jump" in await app.refusal("adjust_for_split", day="2024-03-04", ratio=2)
