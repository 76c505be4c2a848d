"""A file whose history is restated by one ratio."""

import pytest

from chartspeak.core.errors import Refused
from chartspeak.splits.following import note_missing_bases
from chartspeak.store.base import Change
from tests.market.stage import at, csv, rows
from tests.splits.stock import DAYS, checked, history, prices_in, restated, statuses, then, write


@pytest.mark.parametrize(("ratio", "name"), [(10, "10-for-1"), (1.5, "3-for-2"), (0.125, "1-for-8")])
async def test_lines_plans_and_alerts_follow_once_and_the_user_is_told(app, folder, ratio, name):
    await app.call("mark_price_level", price=1_140)
    await app.call("draw_trendline", start_price=900, end_price=1_080, start_time=DAYS[5], end_time=DAYS[90])
    await app.call("plan_trade", entry=1_200, stop=1_170, target=1_290, risk_amount=2_400)
    for target in ({"price": 1_110}, {"price": 1_320}, {"drawing": "d1"}, {"formula": "close < 1050"}):
        await app.call("create_alert", **target)
    await app.call("create_alert", indicator="RSI", price=5)
    write(folder, then(restated(history(), ratio), 1_210 / ratio))

    alerts = await checked(app)
    assert [row["status"] for row in alerts] == ["armed"] * 5
    assert [row["formula"] for row in alerts] == [
        f"low <= {1_110 / ratio:g}",
        f"high >= {1_320 / ratio:g}",
        'low <= line("d1")',
        f"close < {1_050 / ratio:g}",
        "rsi(14) <= 5",
    ]
    chart = await app.chart()
    moved = [1_140 / ratio, [900 / ratio, 1_080 / ratio], [1_200 / ratio, 1_170 / ratio, 1_290 / ratio]]
    assert prices_in(chart) == moved
    assert (chart["drawings"][2]["shares"], chart["drawings"][2]["risk_amount"]) == (80 * ratio, 2_400)
    told = f"NVDA's past prices have been restated, as by a {name} split. I moved 3 drawings and 5 alerts"
    assert chart["announcements"] == [f"{told} to match."]
    assert (await app.say("add rsi"))["text"].startswith(told)
    assert told not in (await app.say("add macd"))["text"]

    write(folder, then(restated(history(), ratio), 1_210 / ratio, 1_100 / ratio))
    assert await statuses(app) == ["fired", "armed", "fired", "armed", "armed"]
    assert prices_in(await app.chart()) == moved


@pytest.mark.parametrize("close", [120, 600, 800])
async def test_a_real_crash_fires_and_moves_nothing(app, folder, close):
    await app.call("mark_price_level", price=1_140)
    await app.call("create_alert", price=1_110)
    write(folder, then(history(), close))
    assert await statuses(app) == ["fired"]
    assert prices_in(await app.chart()) == [1_140]


async def test_a_crash_on_the_day_of_a_split_still_fires(app, folder):
    await app.call("create_alert", price=1_110)
    write(folder, then(restated(history(), 10), 80))
    assert (await checked(app))[0]["fired"]["text"].startswith("NVDA fell to 111.00, reaching 79.20")


@pytest.mark.parametrize(
    "table",
    [
        restated(history(), 1.006),
        then([], *(120 + n % 7 for n in range(len(history())))),
        [*history()[:-3], *restated(history()[-3:-2], 10), *history()[-2:]],
    ],
    ids=["a dividend", "other prices", "one bad row"],
)
async def test_other_changes_to_the_history_are_no_split(app, folder, table):
    await app.call("mark_price_level", price=1_140)
    write(folder, table)
    assert prices_in(await app.chart()) == [1_140]


async def test_undo_and_redo_stay_on_the_new_basis(app, folder):
    await app.call("mark_price_level", price=1_140)
    await app.call("move_drawing", id="d1", price=1_150)
    await app.call("remove_drawing", id="d1")
    write(folder, restated(history(), 10))
    seen = [prices_in((await app.call(way))["chart_state"]) for way in ("undo", "undo", "undo", "redo")]
    assert seen == [[115], [114], [], [114]]


async def test_a_closed_session_follows_two_splits_when_the_symbol_is_next_shown(app, folder):
    write(folder, history(last=50), "KO")
    await app.call("load_chart", symbol="NVDA")
    await app.call("mark_price_level", price=1_140)
    await app.call("load_chart", symbol="KO")
    await app.call("mark_price_level", price=48)
    write(folder, then(restated(history(), 4 * 5), *[61] * 30))
    assert prices_in(await app.chart()) == [48]
    reply = await app.say("show nvda and draw a line at 62")
    assert prices_in(reply["chart_state"]) == [57, 62]
    assert "20-for-1" in reply["text"]
    assert prices_in((await app.call("undo"))["chart_state"]) == [48]


async def test_an_alert_set_from_another_chart_after_the_split_is_not_moved(app, folder):
    write(folder, history(last=50), "KO")
    await app.call("create_alert", symbol="NVDA", price=1_300)
    await app.call("load_chart", symbol="KO")
    write(folder, restated(history(), 10))
    await app.call("create_alert", symbol="NVDA", price=125)
    assert [row["level"]["price"] for row in await checked(app)] == [130, 125]


async def test_a_high_from_before_the_alert_does_not_fire_it_once_rounded_anew(app, folder):
    table = [*history()[:-1], (history()[-1][0], 1_200, 1_250.06, 1_190, 1_200, 1_000)]
    write(folder, table)
    await app.call("create_alert", price=1_230)
    write(folder, restated(table, 10))
    assert await statuses(app) == ["armed"]


async def test_a_finer_file_that_is_on_the_other_basis_fires_nothing(app, folder):
    def fives(*prices):
        days = ("2024-06-07", "2024-06-10")
        table = [
            row for d, p in zip(days, prices, strict=False) for row in rows(at(f"{d} 15:00"), 300, [p] * 12)
        ]
        (folder / "NVDA_5m.csv").write_bytes(csv(table, "America/New_York"))

    fives(1_200)
    await app.call("create_alert", price=1_110)
    await app.call("create_alert", price=1_320)
    fives(120, 121)
    assert await statuses(app) == ["armed", "armed"]
    fives(1_200, 1_210)
    write(folder, then(restated(history(), 10), 121))
    assert await statuses(app) == ["armed", "armed"]


async def test_a_formula_that_cannot_be_rescaled_is_paused_until_it_is_changed(app, folder):
    write(folder, then(history(last=500), 500), "SPY")
    await app.call("create_alert", formula='close < of("SPY")')
    await app.call("create_alert", symbol="SPY", formula='of("NVDA") < 1000')
    write(folder, then(restated(history(), 10), 121))
    first, second = await checked(app)
    assert (first["status"], second["status"]) == ("paused", "armed")
    assert second["formula"] == 'of("NVDA", close) < 100'
    assert "is paused, because its formula cannot be rescaled" in (await app.chart())["announcements"][0]
    assert "paused until you change it: NVDA's past prices" in (await app.call("list_alerts"))["text"]
    await app.call("change_alert", id="a1", formula='close < of("SPY") / 10')
    assert await statuses(app) == ["armed", "armed"]


async def test_a_price_on_a_list_pauses_only_the_symbol_that_split(app, folder):
    write(folder, history(last=300), "KO")
    await app.call("watch_symbol", symbols=["NVDA", "KO"])
    await app.call("create_alert", list="watchlist", formula="close < 200")
    await app.call("create_alert", list="watchlist", formula="close < 0.7 * close[1]")
    write(folder, then(restated(history(), 10), 121))
    write(folder, then(history(last=300), 190), "KO")
    priced, relative = await checked(app)
    assert (list(priced["paused"]), list(priced["firings"])) == (["NVDA"], ["KO"])
    assert (list(relative["paused"]), list(relative["firings"])) == ([], ["KO"])


async def test_plots_and_named_formulas_follow(app, folder):
    await app.call("load_chart", symbol="NVDA")
    await app.call("plot_formula", formula="close > 1100")
    await app.call("define_formula", name="dear", formula='of("NVDA") > 1300 and close > 5')
    write(folder, restated(history(), 10))
    assert (await app.chart())["indicators"][0]["formula"] == "close > 110"
    value = await app.call("get_value", formula="dear")
    assert value["result"]["formula"] == 'of("NVDA", close) > 130 and close > 5'


async def test_an_inactive_chart_and_a_setup_follow(app, folder):
    write(folder, history(last=60), "KO")
    await app.call("set_layout", charts=2, symbols=["KO", "NVDA"])
    await app.call("plot_formula", formula="close > 1100", chart=2)
    await app.call("plot_formula", formula='of("NVDA") > 1300')
    await app.call("save_setup", name="pair")
    write(folder, restated(history(), 10))
    assert (await app.chart())["charts"][1]["indicators"][0]["formula"] == "close > 110"
    (setup,) = (await app.call("list_setups"))["result"]["setups"]
    assert setup["charts"][0]["indicators"][0]["formula"] == 'of("NVDA", close) > 130'


async def test_a_session_stored_without_a_basis_goes_by_its_alert(app, folder):
    await app.call("mark_price_level", price=1_140)
    await app.call("create_alert", price=1_110)
    await app.services.store.write(Change("session:main", {"item:basis:NVDA": None, "stamp": b"old 1"}))
    write(folder, then(restated(history(), 10), 121))
    assert [(row["status"], row["level"]["price"]) for row in await checked(app)] == [("armed", 111)]
    assert prices_in(await app.chart()) == [114]


async def test_a_closed_session_stored_without_a_basis_is_given_one_at_the_start(app, folder):
    services = app.services
    await app.call("mark_price_level", price=1_140)
    old = Change("session:main", {"item:basis:NVDA": None, "stamp": b"old 1"})
    await services.store.write(old, Change("cache:bases", {}, replace=True))
    await note_missing_bases(services.sessions, services.market.live)
    write(folder, restated(history(), 10))
    assert prices_in(await app.chart()) == [114]


async def test_a_change_that_a_split_overtakes_is_refused(app, folder):
    await app.call("mark_price_level", price=1_140)
    toolbox = app.services.toolbox
    context = toolbox.context(await app.services.sessions.open("main"))
    await toolbox.call(context, "move_drawing", {"id": "d1", "price": 1_150}, commit=False)
    write(folder, restated(history(), 10))
    await app.chart()
    with pytest.raises(Refused, match="adjusted for a split"):
        await context.commit()
    assert prices_in(await app.chart()) == [114]
