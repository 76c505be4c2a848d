"""A replay by mouse, keyboard and touch."""

import re

from playwright.sync_api import expect

from tests.browser.chart_probe import PHONE
from tests.browser.page_driver import Tab
from tests.browser.test_small_screens import OUT_OF_REACH
from tests.harness import answered, eventually


def shows_the_replays_price(tab):
    """In the header, the watchlist and each chart's legend."""
    bars = answered(tab.server.http.get(f"/api/bars?symbol=AAPL&session={tab.session}"))
    price = f"{bars['close'][-1]:,.2f}"
    expect(tab.page.locator(".quote-figures strong")).to_have_text(price)
    expect(tab.page.get_by_role("region", name="Watchlist")).to_contain_text(price)
    tab.page.mouse.move(0, 0)
    for legend in tab.page.locator('.legend-row[data-row="bar"]').all():
        expect(legend).to_contain_text(price)


def test_a_replay_from_a_click_moves_every_chart_and_scores_a_plan(page, demo_server, session):
    demo_server.call("set_layout", session, charts=2, linked=True, intervals=["1d", "1wk"])
    demo_server.call("watch_symbol", session, symbol="AAPL")
    tab = Tab(page, demo_server, session).open()
    bar, day = page.get_by_role("region", name="Replay"), page.locator(".replay-time time")
    tab.say("which of mine are above 1?")
    expect(page.locator(".scan")).to_be_visible()
    tab.button("Replay").click()
    tab.button("Choose a bar").click()
    page.locator(".chart-canvas").first.click(position={"x": 150, "y": 300})
    expect(page.locator(".feed-status")).to_have_text("Replay")
    expect(page.locator(".scan")).to_be_hidden()
    expect(page.locator(".turns")).to_have_text("Turns that saw later prices are hidden during the replay.")
    shows_the_replays_price(tab)

    tab.draw("replay from March 2020", "REPLAY:2020-03-02")
    tab.say("long here, stop 1%, target 1R")
    tab.button("Forward one bar").dblclick()
    expect(day).to_contain_text("Mar 4, 2020")
    page.keyboard.press("Shift+ArrowLeft")
    expect(day).to_contain_text("Mar 3, 2020")
    tab.choose("Replay speed", "10 bars a second")
    page.keyboard.press("Shift+ArrowDown")
    eventually(lambda: tab.chart()["playback"]["local"] > "2020-03-20")
    tab.button("Pause").click()
    expect(tab.button("Play")).to_be_visible()
    shows_the_replays_price(tab)
    expect(bar).to_contain_text(re.compile("stopped out|reached its target"))
    assert len(re.findall(r"\dR", bar.inner_text())) == 1
    paused_at = day.text_content()
    page.reload()
    expect(day).to_have_text(paused_at)
    expect(tab.turns).to_have_count(2)

    tab.button("End the replay").click()
    tab.button("Keep").click()
    expect(bar).to_be_hidden()
    eventually(lambda: [each["type"] for each in tab.chart()["drawings"]] == ["plan"])
    expect(page.locator(".feed-status")).to_have_text("Simulated")


def test_a_phone_replays_by_touch_with_every_button_in_reach(new_page, files_server, session):
    tab = Tab(new_page(**PHONE), files_server, session).open()
    tab.button("Replay").tap()
    tab.button("Choose a bar").tap()
    tab.page.locator(".chart-canvas").tap(position={"x": 150, "y": 300})
    start = eventually(lambda: tab.chart()["replay"])
    tab.button("Forward one bar").tap()
    eventually(lambda: tab.chart()["replay"] > start)
    for width, height in ((390, 844), (667, 375)):
        tab.page.set_viewport_size({"width": width, "height": height})
        controls = tab.page.locator(":is(.toolbar, .replay-bar) button:not([role=menuitem])")
        assert controls.evaluate_all(OUT_OF_REACH) == []
