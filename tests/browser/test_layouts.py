"""Several charts and set-ups, by mouse, touch, keyboard and sentence."""

from playwright.sync_api import expect

from tests.browser.chart_probe import PHONE, Chart, seconds
from tests.browser.page_driver import Tab

MENU = "Layout and set-ups"
WEEK_S = 7 * 86_400


def stage(page, number):
    return page.get_by_role("figure", name=f"Chart {number}:")


def place(page, number, across, down):
    box = stage(page, number).bounding_box()
    return box["x"] + across * box["width"], box["y"] + down * box["height"]


def legend_time(page, number):
    return seconds(stage(page, number).locator("time").get_attribute("datetime"))


def test_two_linked_charts_are_used_saved_closed_and_outlast_a_killed_server(page, serve, price_folder):
    server = serve("--data", price_folder)
    chart = Chart(page, server).open()
    tab, titles = Tab(page, server, chart.session), page.locator('[data-row="bar"] .legend-title')
    tab.draw("daily and weekly side by side", "LAYOUT:2", "INTERVAL:1d", "INTERVAL:1wk")
    tab.draw("show MSFT", "LOAD:MSFT")
    expect(titles).to_have_text(["MSFT · 1d", "MSFT · 1wk"])
    tab.draw("add RSI on the right", "INDICATOR:RSI:ON")
    expect(stage(page, 2)).to_contain_text("RSI 14")
    expect(stage(page, 1)).not_to_contain_text("RSI 14")
    expect(stage(page, 1)).to_have_attribute("aria-current", "true")

    newest = legend_time(page, 2)
    page.mouse.move(*place(page, 1, 0.4, 0.5))
    assert 0 <= legend_time(page, 1) - legend_time(page, 2) < WEEK_S < newest - legend_time(page, 2)
    page.mouse.move(5, 5)
    assert legend_time(page, 2) == newest

    page.keyboard.press("Alt+KeyH")
    page.mouse.click(*place(page, 2, 0.4, 0.4))
    chart.drawings_when(len)
    expect(stage(page, 2)).to_have_attribute("aria-current", "true")
    expect(tab.button("W")).to_have_attribute("aria-pressed", "true")
    page.get_by_role("textbox", name="Label").fill("pivot")
    page.keyboard.press("Enter")
    chart.drawings_when(lambda drawings: drawings[0]["label"])
    assert sum("pivot" in text for text in chart.texts()) == 2

    tab.choose(MENU, "Set-ups")
    page.get_by_label("Save this as").fill("<b>swing</b>")
    tab.button("Save").click()
    expect(tab.dialog).to_be_hidden()
    page.keyboard.press("Alt+Digit1")
    expect(tab.button("D")).to_have_attribute("aria-pressed", "true")
    tab.button("Close chart 2").click()
    expect(page.locator(".toast").last).to_contain_text("Closed chart 2 (MSFT in weekly bars, with RSI 14)")
    tab.draw("show AAPL", "LOAD:AAPL")
    tab.choose(MENU, "Set-ups")
    tab.dialog.get_by_role("button", name="Load <b>swing</b>").click()
    expect(titles).to_have_text(["AAPL · 1d", "AAPL · 1wk"])

    before = chart.call("select_chart", number=2)["chart_state"]
    server.restart()
    chart.open()
    assert chart.state() == before
    expect(titles).to_have_text(["AAPL · 1d", "AAPL · 1wk"])
    expect(stage(page, 2)).to_have_attribute("aria-current", "true")


def test_a_phone_shows_one_chart_and_does_not_claim_to_have_drawn_another(new_page, files_server):
    page = new_page(**PHONE)
    chart = Chart(page, files_server)
    chart.call("set_layout", charts=2, symbols=["AAPL", "MSFT"])
    chart.open()
    expect(page.get_by_role("figure")).to_have_count(1)
    chart.say("add RSI on the right")
    expect(page.locator(".latest-turn")).to_contain_text("Chart 2: Added RSI 14")
    assert "Chart 2 is out of sight" in chart.sent("rendered")[-1]["error"]
    page.get_by_role("group", name="Charts").get_by_role("button", name="MSFT").tap()
    expect(stage(page, 2)).to_contain_text("RSI 14")
    expect(page.locator(".quote-figures")).to_contain_text("450.00")
    page.set_viewport_size({"width": 1440, "height": 900})
    expect(stage(page, 1)).to_contain_text("C 200.00")
