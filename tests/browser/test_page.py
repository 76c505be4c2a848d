"""The page's controls, on the demo."""

import gzip
import re

import numpy as np
import pytest
from playwright.sync_api import expect

from scripts.wire_constants import CONSTANTS
from tests.browser.chart_probe import PHONE
from tests.browser.page_driver import Tab
from tests.harness import eventually


@pytest.fixture
def tab(page, demo_server, session):
    return Tab(page, demo_server, session).open()


def test_the_page_is_small_and_loads_nothing_from_another_site(page, demo_server, session):
    asked = []
    page.on("request", lambda request: asked.append(request))
    tab = Tab(page, demo_server, session).open()
    expect(page.locator(".feed-status")).to_have_text("Simulated")
    page.keyboard.press("?")
    expect(tab.dialog).to_contain_text("TradingView Lightweight Charts™ Copyright")
    expect(tab.dialog.get_by_role("link")).to_have_attribute("href", "https://www.tradingview.com/")

    assert [request.url for request in asked if not request.url.startswith(demo_server.url)] == []
    scripts = [demo_server.http.get(r.url).content for r in asked if r.resource_type == "script"]
    assert 0 < sum(len(gzip.compress(script)) for script in scripts) < 150_000


def test_buttons_do_what_sentences_do_and_a_refusal_is_shown(tab):
    page = tab.page
    tab.button("Undo").click()
    expect(page.locator(".toast")).to_contain_text("nothing to undo", ignore_case=True)

    page.keyboard.press("Control+k")
    page.keyboard.type("microso")
    expect(tab.dialog.get_by_role("option", selected=True)).to_contain_text("MSFT")
    page.keyboard.press("Enter")
    tab.shows("MSFT")
    for name in ["5Y", "W"]:
        tab.button(name).click()
    tab.choose("Chart style", "Line")
    tab.button("Chart style").click()
    page.keyboard.press("Tab")
    expect(page.get_by_role("menu")).to_have_count(0)
    expect(tab.button("Layout and set-ups")).to_be_focused()
    tab.button("Compare").click()
    page.keyboard.type("ZZZZQ\n")
    expect(tab.dialog.get_by_role("alert")).to_contain_text("ZZZZQ")
    tab.dialog.get_by_role("combobox").fill("SPY")
    page.keyboard.press("Enter")
    expect(tab.legend).to_contain_text("SPY")
    wanted = {"timeframe": "5Y", "interval": "1wk", "style": "line", "compare": ["SPY"]}
    assert wanted.items() <= tab.chart().items()

    page.keyboard.press("Control+z")
    expect(tab.legend).not_to_contain_text("SPY")
    page.keyboard.press("Control+Shift+z")
    expect(tab.legend).to_contain_text("SPY")


def test_an_indicator_is_added_set_and_removed_from_its_menu(tab):
    tab.button("Indicators").click()
    tab.page.keyboard.type("exponential\n")
    expect(tab.dialog.get_by_role("option", selected=True)).to_contain_text("weighs recent closes")
    tab.dialog.get_by_role("button", name="EMA 20", exact=True).click()
    tab.dialog.get_by_label("Length").fill("0")
    tab.button("Save").click()
    expect(tab.dialog.get_by_role("alert")).to_contain_text("period")
    tab.dialog.get_by_label("Length").fill("50")
    tab.dialog.get_by_role("radio", name="pink").check()
    tab.button("Save").click()
    expect(tab.legend).to_contain_text("EMA 50")
    assert [(line["period"], line["color"]) for line in tab.chart()["indicators"]] == [(50, "pink")]

    tab.page.keyboard.press("Alt+i")
    tab.dialog.get_by_role("button", name="Remove EMA 50").press("Enter")
    expect(tab.legend).not_to_contain_text("EMA")
    expect(tab.button("Plot a formula")).to_be_focused()


def test_typing_anywhere_reaches_the_command_line_with_its_completions_and_history(tab):
    keyboard = tab.page.keyboard
    tab.button("6M").click()
    keyboard.type("show me tes")
    keyboard.press("Tab")
    expect(tab.line).to_have_value("Show me Tesla and add RSI")
    keyboard.press("Enter")
    expect(tab.page.get_by_role("status", name="Latest reply")).to_contain_text("RSI")

    keyboard.type("half typed")
    keyboard.press("ArrowUp")
    expect(tab.line).to_have_value("Show me Tesla and add RSI")
    keyboard.press("ArrowDown")
    expect(tab.line).to_have_value("half typed")
    keyboard.press("Control+z")
    tab.line.fill("x" * 2_001)
    keyboard.press("Enter")
    expect(tab.page.locator(".toast")).to_contain_text("2,000 characters")
    expect(tab.line).to_have_value("x" * 2_001)
    assert len(tab.chart()["indicators"]) == 1, "undo, in a line with text, must undo only text"


def test_a_sentence_in_doubt_gets_buttons_that_settle_it(tab):
    turn = tab.say("<img src=x onerror=alert(1)> zoom the frobnicator")
    expect(turn.locator("img")).to_have_count(0)
    turn.get_by_role("button", name="Zoom in").click()
    expect(tab.turns.last.locator(".reply-text")).to_contain_text("Zoom")

    tab.say("show me Constellation").get_by_role("button", name="Energy").click()
    tab.shows("CEG")
    expect(tab.turns.last.locator(".receipt")).to_be_in_viewport()


def test_a_headline_shows_once_and_is_a_link_only_if_it_leads_to_a_web_page(page, demo_server, session):
    urls = {"Good": "https://example.com/story", "<b>Bad</b>": "javascript:alert(1)"}
    headlines = [{"title": title, "publisher": "Wire", "time": 1, "url": url} for title, url in urls.items()]
    result = {"text": 'Headlines on AAPL: "Good" (Wire).', "symbol": "AAPL", "headlines": headlines}
    news = {"name": "get_news", "arguments": {}, "ok": True, "result": result}
    exchange = demo_server.say("what is on the chart", session)
    exchange |= {"text": result["text"], "tool_calls": [news]}
    page.route("**/conversation", lambda route: route.fulfill(json=[exchange]))
    Tab(page, demo_server, session).open()
    expect(page.get_by_role("list", name="News")).to_contain_text("<b>Bad</b>")
    expect(page.locator(".turn a")).to_have_attribute("href", urls["Good"])
    expect(page.locator(".reply-text")).to_have_text("Headlines on AAPL:")


def test_an_alert_that_fires_in_an_open_tab_is_shown_sounded_and_notified_once(page, demo_server, session):
    page.add_init_script("""
        window.heard = [];
        Notification = class { static permission = "granted"; constructor(title) { heard.push(title) } };
        AudioContext = class extends AudioContext { constructor() { super(); heard.push("chime") } };
    """)
    tab = Tab(page, demo_server, session).open()
    tab.button("Alerts").click()
    demo_server.call("create_alert", session, symbol="BTC-USD", direction="above", price=1)
    page.get_by_role("alert", name="Fired alerts").get_by_role("button", name="BTC-USD").click()
    tab.shows("BTC-USD")
    demo_server.call("create_alert", session, price=9_000_000)
    expect(page.locator(".alert-status")).to_have_text(["Fired", "Armed"])
    assert page.evaluate("heard") == ["chime", "BTC-USD alert"]


def test_the_watchlist_and_alerts_work_by_clicking(tab):
    page = tab.page
    tab.button("On the watchlist").click()
    tab.button("Add to the watchlist").click()
    page.keyboard.type("NVDA\n")
    rows = page.get_by_role("region", name="Watchlist").get_by_role("listitem")
    expect(rows).to_have_text([re.compile(r"^AAPL.*\d%$"), re.compile(r"^NVDA.*\d%$")])
    page.keyboard.press("Escape")
    rows.last.get_by_text("NVDA", exact=True).click()
    tab.shows("NVDA")
    tab.button("Remove AAPL from the watchlist").click()
    expect(rows).to_have_count(1)

    tab.button("Alert").click()
    page.keyboard.type("900\n")
    alerts = page.get_by_role("region", name="Alerts").get_by_role("listitem")
    expect(alerts).to_have_text([re.compile(r"NVDA rises to 900.*Armed")])
    alerts.get_by_role("button", name="Delete the alert").click()
    expect(tab.button("Create an alert")).to_be_visible()
    assert tab.chart()["alerts"] == []


def test_the_theme_follows_the_system_and_a_chosen_one_is_set_before_the_page_s_script_runs(tab):
    expect(tab.button("Dark theme")).to_be_visible()
    tab.page.emulate_media(color_scheme="dark")
    tab.button("Light theme").click()
    tab.page.route("**/assets/index-*.js", lambda route: route.abort())
    tab.page.reload()
    expect(tab.page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")


def test_a_phone_fits_every_control_and_shows_the_reply_beside_the_chart(new_page, demo_server, session):
    tab = Tab(new_page(**PHONE), demo_server, session).open()
    tab.line.fill("Show me Berkshire and add RSI")
    tab.button("Send").tap()
    expect(tab.page.locator(".latest-turn .command")).to_have_text(["LOAD:BRK-B", "INDICATOR:RSI:ON"])
    tab.choose("Timeframe", "The last month")
    eventually(lambda: tab.chart()["timeframe"] == "1M")
    tab.button("Conversation").tap()
    expect(tab.turns).to_have_count(1)

    faults = tab.page.locator("button:visible, input:visible").evaluate_all("""controls => controls
        .filter(control => {
            const {left, right, bottom} = control.getBoundingClientRect();
            const named = control.ariaLabel || control.innerText.trim();
            return !named || left < 0 || right > 390 || bottom > 844;
        })
        .map(control => control.outerHTML)""")
    assert faults == []


def test_the_focus_stays_near_when_a_row_or_a_dialog_s_opener_goes(tab):
    page, lists = tab.page, tab.page.locator(".lists")
    tab.server.call("watch_symbol", tab.session, symbols=["AAPL", "NVDA"])
    tab.button("Remove AAPL from the watchlist").press("Enter")
    expect(lists.locator(":focus")).to_contain_text("NVDA")
    tab.button("Indicators").press("Enter")
    page.keyboard.press("Escape")
    expect(tab.button("Indicators")).to_be_focused()

    tab.button("Alerts").press("Enter")
    page.clock.install()
    tab.button("Create an alert").press("Enter")
    page.clock.fast_forward(10_000)
    page.keyboard.type("900\n")
    expect(lists.get_by_role("listitem")).to_have_count(1)
    expect(page.locator("aside :focus, .command-line :focus")).to_have_count(1)


def test_every_colour_of_text_can_be_read_in_both_themes(tab):
    inks = ["text", "muted", "accent", "up", "down", "warn", *CONSTANTS["THEME_COLORS"]]
    for scheme in ("light", "dark"):
        tab.page.emulate_media(color_scheme=scheme)
        expect(tab.page.locator("html")).to_have_attribute("data-theme", scheme)
        for paper in ("bg", "panel", "hover"):
            assert [ink for ink in inks if contrast(tab.page, ink, paper) < 4.5] == []


def contrast(page, *tokens):
    """WCAG's ratio between two of the theme's colours."""
    read = "names => names.map(name => getComputedStyle(document.body).getPropertyValue(`--${name}`))"
    lights = []
    for colour in page.evaluate(read, tokens):
        digits = colour[1:] if len(colour) == 7 else "".join(2 * digit for digit in colour[1:])
        parts = np.array(list(bytes.fromhex(digits))) / 255
        linear = np.where(parts <= 0.04045, parts / 12.92, ((parts + 0.055) / 1.055) ** 2.4)
        lights.append(linear @ [0.2126, 0.7152, 0.0722] + 0.05)
    return max(lights) / min(lights)


def test_tabs_add_to_one_history(tab):
    other = Tab(tab.page.context.new_page(), tab.server, tab.session).open()
    tab.say("add RSI")
    other.say("log scale")
    for sentence in ("log scale", "add RSI"):
        other.line.press("ArrowUp")
        expect(other.line).to_have_value(sentence)


@pytest.mark.parametrize("prices", ["demo_server", "files_server"])
def test_an_empty_conversation_offers_three_sentences_that_work_on_its_prices(page, request, prices, session):
    tab = Tab(page, request.getfixturevalue(prices), session).open()
    offers = page.locator(".welcome .chip")
    expect(offers).to_have_count(3)
    _, scan, question = offers.all_inner_texts()
    offers.first.click()
    expect(tab.legend).to_contain_text("RSI 14")
    assert "no answer" not in tab.say(scan).inner_text()
    expect(page.get_by_role("region", name="Scan results").get_by_role("row").nth(5)).to_be_visible()
    expect(tab.say(question).locator(".reply-text")).to_contain_text("worst fall")


def test_a_double_click_on_a_chip_or_a_bell_acts_once(tab):
    tab.page.locator("aside .chip").first.dblclick(delay=100)
    expect(tab.turns).to_have_class(["turn answered"])
    tab.say("support at 100")
    tab.button("Select the next drawing").click()
    tab.button("Alert when price crosses this line").dblclick(delay=300)
    expect(tab.button("Remove the alert on this line")).to_be_visible()
    tab.say("compare with MSFT")
    assert (tab.turns.count(), len(tab.chart()["alerts"])) == (3, 1)
