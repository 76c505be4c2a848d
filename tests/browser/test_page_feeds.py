"""The page on Alpaca: its badge, a streamed trade, and extended hours."""

from playwright.sync_api import expect

from tests.browser.page_driver import Tab
from tests.fake_feeds import FakeAlpaca, at_a_time
from tests.harness import eventually
from tests.market.stage import at, day, rows


def test_the_badge_names_the_feed_and_extended_hours_are_shaded(page, serve):
    clock, command = at_a_time(at("2026-06-10 10:01"))
    with FakeAlpaca(clock) as alpaca:
        alpaca.days["AAPL"] = rows(day("2026-05-21"), 86_400, [100] * 20)
        alpaca.add_minutes("AAPL", rows(at("2026-06-10 08:30"), 60, [100 + n % 13 / 4 for n in range(91)]))
        server = serve("--data", "alpaca", command=command, **alpaca.environment())
        tab = Tab(page, server).open()
        tab.say("show today in 1 minute bars")
        expect(page.locator(".header .feed")).to_contain_text("Alpaca (IEX)")
        eventually(lambda: alpaca.subscribed() == {"AAPL"})
        alpaca.trade("AAPL", 102.75)
        expect(tab.legend).to_contain_text("102.75")

        button = page.get_by_role("button", name="Extended hours")
        with page.expect_response(lambda response: response.url.endswith("/api/series")) as fetched:
            button.click()
        assert fetched.value.json()["extended"][:61] == [True] * 60 + [False]
        expect(button).to_have_attribute("aria-pressed", "true")
