"""Whole jobs, typed and clicked as a trader would."""

import os
import re
import shutil

import pytest
from playwright.sync_api import expect

from tests.browser.chart_probe import Chart
from tests.browser.page_driver import Tab
from tests.browser.price_files import append_bar, price_file, weekdays
from tests.harness import Server

WATCHED = {"AAPL": 250.0, "MSFT": 450.0, "NVDA": 185.0}


@pytest.fixture(scope="module")
def folder(request, tmp_path_factory):
    """A copy of the real prices where they are at hand, and otherwise made-up ones."""
    folder = tmp_path_factory.mktemp("journey") / "prices"
    if os.environ.get("CHARTSPEAK_SHARED"):
        real = request.getfixturevalue("shared") / "market"
        return shutil.copytree(real, folder, copy_function=shutil.copyfile)
    folder.mkdir()
    for seed, (symbol, last) in enumerate(WATCHED.items()):
        (folder / f"{symbol}.csv").write_text(price_file(weekdays(600), last, seed=seed))
    return folder


@pytest.fixture(scope="module")
def server(folder):
    with Server(folder.with_name("home"), "--data", folder) as server:
        yield server


@pytest.mark.parametrize("on_redis", [False, True], ids=["sqlite", "redis"])
def test_sentences_draw_the_right_charts(page, serve, server, folder, session, request, on_redis):
    if on_redis:
        server = serve("--data", folder, REDIS_URL=request.getfixturevalue("redis_url"))
    tab = Tab(page, server, session).open()

    tab.draw("Show me NVIDIA", "LOAD:NVDA")
    tab.shows("NVDA")
    tab.draw("Add the RSI indicator", "INDICATOR:RSI:ON")
    value = tab.server.call("get_indicator_value", tab.session, indicator="RSI")["result"]["value"]
    spoken = re.search(r"\d+\.\d+", tab.say("What's the RSI?").locator(".reply-text").inner_text())[0]
    assert float(spoken) == pytest.approx(value, abs=0.051)
    expect(tab.legend).to_contain_text(re.compile(rf"RSI 14\s*{value:.2f}"))

    tab.draw("Draw support at 190 and 180", "SUPPORT:190.00", "SUPPORT:180.00")
    tab.draw("add the 20 and 50 EMA", "INDICATOR:EMA:ON:20", "INDICATOR:EMA:ON:50")
    tab.draw("remove RSI", "INDICATOR:RSI:OFF")
    expect(tab.legend).not_to_contain_text("RSI")
    tab.draw("undo", "UNDO")
    expect(tab.legend).to_contain_text(re.compile("EMA 20.*EMA 50.*RSI 14"))
    summary = tab.say("what is on the chart")
    for part in ["NVDA", "RSI 14", "EMA 20", "EMA 50", "190", "180"]:
        expect(summary).to_contain_text(part)

    tab.say("Compare Apple and Microsoft on a 1-month chart")
    tab.shows("AAPL")
    expect(tab.legend).to_contain_text(re.compile(r"MSFT.*\d%"))
    expect(tab.button("1M")).to_have_attribute("aria-pressed", "true")
    expect(tab.turns.get_by_text("Drawn", exact=True).first).to_be_visible()


def test_a_morning_s_work_ends_in_an_alert_that_fires_once_with_no_tab_open(new_page, server, folder):
    canvas = Chart(new_page(), server)
    tab = Tab(canvas.page, server, canvas.session).open()

    tab.say("Add Apple, Microsoft and Nvidia to my watchlist")
    brief = tab.say("Morning brief").get_by_role("list", name="Morning brief").get_by_role("button")
    expect(brief).to_have_count(len(WATCHED))
    symbol = brief.first.locator("strong").inner_text()
    brief.first.click()
    tab.shows(symbol)

    levels = tab.say("Mark the key levels").locator(".command")
    expect(levels.last).to_have_text(re.compile("^(SUPPORT|RESISTANCE):"))
    expect(tab.say("Why that one?")).to_contain_text("touches")
    assert tab.chart()["explained"]

    last = server.call("get_stock_price", tab.session)["result"]["price"]
    plan_and_drag_the_stop(tab, canvas, round(last))

    tab.say("Draw a line from the April low to the June low")
    tab.say("Alert me when it crosses that trendline")
    [alert] = tab.chart()["alerts"]
    assert alert["drawing"] == tab.chart()["drawings"][-1]["id"]
    tab.page.close()
    server.restart()

    append_bar(folder / f"{symbol}.csv", last, last * (1.5 if alert["direction"] == "above" else 0.6))
    tab = Tab(new_page(), server, tab.session)
    tab.page.goto(f"{server.url}/?session={tab.session}")
    toast = tab.page.get_by_role("alert", name="Fired alerts")
    expect(toast.get_by_role("listitem")).to_have_text([re.compile(symbol)])

    tab.button("Mark read").click()
    expect(toast).to_be_hidden()
    tab.page.reload()
    tab.button("Alerts").click()
    expect(tab.page.locator(".alert-status")).to_have_text(["Fired"])
    expect(toast).to_be_hidden()


def plan_and_drag_the_stop(tab, canvas, entry):
    def plan_in(drawings):
        return next(drawing for drawing in drawings if drawing["type"] == "plan")

    expect(tab.say(f"Long at {entry}, stop {entry - 10}, target 2R, risk $500")).to_contain_text("50 shares")
    x, _ = canvas.at(0.98, 0)
    canvas.drag((x, canvas.y_of(entry - 10)), (x, canvas.y_of(entry - 15)))
    plan = plan_in(canvas.drawings_when(lambda drawings: plan_in(drawings)["shares"] != 50))
    stop = plan["points"][1]["price"]
    assert stop == pytest.approx(entry - 15, abs=1)
    assert plan["shares"] == 500 // (entry - stop)
