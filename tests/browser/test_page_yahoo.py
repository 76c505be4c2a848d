"""The page on Yahoo's prices, through the real yfinance and a loopback Yahoo."""

import re
import time

from playwright.sync_api import expect

from tests.browser.page_driver import Tab
from tests.fake_yahoo import FakeYahoo
from tests.harness import eventually

DAY_S = 86_400


def test_the_header_tells_closed_from_live_and_stale_and_a_tick_moves_the_chart(page, serve):
    today = int(time.time()) // DAY_S * DAY_S
    bars = [(today - back * DAY_S, 100, 101, 99, 100, 1_000) for back in range(30, -1, -1)]
    status = page.locator(".header .feed-status")
    with FakeYahoo() as yahoo:
        # A session that is long over shuts the market at whatever hour the test runs.
        yahoo.add("AAPL", "1d", bars, session=(bars[0][0], bars[1][0]))
        yahoo.add("BTC-USD", "1d", bars, timezone="UTC")
        tab = Tab(page, serve("--data", "yahoo", command=yahoo.command())).open()
        expect(status).to_have_text("Closed")

        tab.say("Show Bitcoin with the 10 SMA")
        expect(status).to_have_text("Live")
        eventually(lambda: "BTC-USD" in yahoo.subscribed())
        yahoo.tick("BTC-USD", 110, time.time())
        expect(page.locator(".quote-figures strong")).to_have_text("110.00")
        expect(tab.legend).to_contain_text(re.compile(r"C\s*110\.00.*SMA 10\s*101\.00"))

        tab.server.kill()
        expect(status).to_have_text("Stale")


def test_one_click_leaves_the_demo_once_yahoo_answers_and_a_late_price_is_called_delayed(page, serve):
    now = int(time.time())
    bars = [
        ((now - 600) // DAY_S * DAY_S - back * DAY_S, 100, 101, 99, 100, 1_000) for back in range(30, -1, -1)
    ]
    status = page.locator(".header .feed-status")
    with FakeYahoo() as yahoo:
        yahoo.add("BTC-USD", "1d", bars, timezone="UTC", last_trade=(now - 600, 100))
        yahoo.status = 503
        Tab(page, serve("--data", "auto", command=yahoo.command())).open().say("Show Bitcoin")
        expect(status).to_have_text("Simulated")
        yahoo.status = 200
        page.get_by_role("button", name="Use real prices").click()
        expect(status).to_have_text("Delayed")
        expect(page.locator(".quote-figures strong")).to_have_text("100.00")
