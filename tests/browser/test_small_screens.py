"""A phone on its side, or with its keyboard up."""

import pytest
from playwright.sync_api import expect

from tests.browser.chart_probe import PHONE
from tests.browser.page_driver import Tab

OUT_OF_REACH = """controls => controls
    .filter(control => {
        control.scrollIntoView({block: "nearest", inline: "nearest"});
        const {x, y, width, height} = control.getBoundingClientRect();
        return !control.contains(document.elementFromPoint(x + width / 2, y + height / 2));
    })
    .map(control => control.ariaLabel ?? control.textContent)"""
CONTROLS = ":is(.header, .toolbar, .chart-tools, .command-line, .phone-tabs) button:not([role=menuitem])"


@pytest.fixture
def tab(new_page, demo_server, session):
    return Tab(new_page(**PHONE), demo_server, session).open()


def test_a_short_screen_keeps_its_chart_and_buttons_and_no_room_is_not_called_drawn(tab):
    page, stage = tab.page, tab.page.locator(".chart-stage")
    tab.line.fill("Mark the key levels")
    tab.line.press("Enter")
    expect(page.locator(".latest-turn .render")).to_be_attached()
    for width, height in [(667, 375), (740, 360), (844, 390), (390, 420)]:
        page.set_viewport_size({"width": width, "height": height})
        assert stage.bounding_box()["height"] >= 170
        assert page.locator(CONTROLS).evaluate_all(OUT_OF_REACH) == []
        tab.button("Watchlist").tap()
        assert stage.bounding_box()["height"] >= 100
        tab.button("Chart").tap()

    page.set_viewport_size({"width": 667, "height": 170})
    assert 100 <= stage.bounding_box()["height"] <= 130
    page.set_viewport_size({"width": 667, "height": 70})
    reply = tab.server.say("add RSI", tab.session)
    assert reply["render"] in ("failed", "unconfirmed")
    page.set_viewport_size({"width": 667, "height": 375})
    expect(tab.legend).to_contain_text("RSI 14")
    expect(page.locator(".chart-cover")).to_have_count(0)


def test_toasts_stay_inside_a_small_chart(tab):
    tab.page.set_viewport_size({"width": 390, "height": 560})
    tab.button("Alerts").tap()
    for price in range(1, 5):
        tab.server.call("create_alert", tab.session, symbol="BTC-USD", direction="above", price=price)
    toast = tab.page.get_by_role("alert", name="Fired alerts")
    expect(toast).to_contain_text("and 1 more")
    assert toast.bounding_box()["y"] >= tab.page.locator(".stage").bounding_box()["y"]
    tab.button("Mark read").tap()
    expect(toast).to_have_count(0)
