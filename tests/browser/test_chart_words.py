"""The buttons, the legend and the replies name what the chart shows."""

import re

from playwright.sync_api import expect

from tests.browser.page_driver import Tab


def pressed(tab, group):
    return tab.page.get_by_role("group", name=group, exact=True).get_by_role("button", pressed=True)


def reply(tab, sentence):
    return tab.say(sentence).locator(".reply-text")


def test_the_buttons_and_the_description_name_the_bars_and_span_in_view(chart, tab):
    chart.call("set_chart_interval", interval="5m", timeframe="5Y")
    chart.open()
    expect(pressed(tab, "Timeframe")).to_have_text("MAX")
    expect(reply(tab, "what's on the chart")).to_contain_text("Jun 17, 2026 at 09:30 to Jun 30, 2026")

    chart.call("load_chart", symbol="MSFT")
    tab.button("1Y").click()
    expect(pressed(tab, "Timeframe")).to_have_text("1Y")
    expect(pressed(tab, "Interval")).to_have_text("D")
    expect(reply(tab, "what's on the chart")).to_contain_text("MSFT, one year in daily bars.")

    chart.page.mouse.move(*chart.at(0.5, 0.5))
    chart.page.mouse.wheel(0, -300)
    expect(pressed(tab, "Timeframe")).to_have_count(0)
    expect(reply(tab, "what's on the chart")).to_contain_text(re.compile(r"MSFT, \w+ \d+, 2025 to \w+ \d+"))
    chart.button("Reset view").click()
    expect(pressed(tab, "Timeframe")).to_have_text("1Y")


def test_after_a_pan_the_legend_and_the_reply_are_each_dated(chart, tab):
    chart.call("add_chart_indicator", indicator="RSI")
    chart.open().pan(0.3)
    chart.page.mouse.move(0, 0)
    date = tab.legend.locator("time")
    expect(date).to_contain_text(re.compile("(Feb|Mar|Apr) .*2026"))
    assert date.bounding_box()["width"] > 50
    expect(reply(tab, "what's the RSI?")).to_contain_text("Jun 30, 2026")


def test_a_found_level_says_since_when_and_keeps_its_label_when_found_again(chart, tab):
    chart.open()
    expect(reply(tab, "mark the key levels")).to_contain_text(re.compile(r"broken[ \w]* since \w+ \d+, 20"))
    chart.call("label_drawing", id=chart.state()["drawings"][-1]["id"], label="my floor")
    tab.say("mark the key levels")
    assert [line["label"] for line in chart.state()["drawings"] if line["label"]] == ["my floor"]


def test_a_long_brief_opens_at_its_top(page, demo_server, session):
    symbols = ["AAPL", "MSFT", "NVDA", "AMD", "TSLA", "META", "AMZN", "GOOGL", "SPY", "QQQ", "NFLX", "JPM"]
    demo_server.call("watch_symbol", session, symbols=symbols)
    turn = Tab(page, demo_server, session).open().say("morning brief")
    expect(turn.locator(".brief-row")).to_have_count(12)
    expect(turn.locator(".brief-row").last).not_to_be_in_viewport()
    expect(turn.locator(".query")).to_be_in_viewport()
