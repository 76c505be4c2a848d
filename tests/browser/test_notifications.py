"""Notifications, as a phone gets them."""

from playwright.sync_api import expect

from tests.browser.page_driver import Tab
from tests.receiver import Receiver


def test_a_failing_route_shows_until_a_test_gets_through_and_reports_are_listed(page, serve):
    page.context.grant_permissions(["notifications"])
    page.add_init_script("""
        window.shown = [];
        Notification = class { static permission = "granted"; constructor() { throw TypeError() } };
        ServiceWorkerRegistration.prototype.showNotification = function (title) {
            shown.push([title, this.active.scriptURL.split("/").pop()]);
        };
    """)
    with Receiver() as receiver:
        receiver.statuses = [403] * 100
        server = serve(CHARTSPEAK_WEBHOOK_URL=f"http://{receiver.address}")
        tab = Tab(page, server, "main").open()
        tab.button("Alerts").click()
        server.call("create_alert", symbol="BTC-USD", direction="above", price=1)
        page.wait_for_function("() => shown.length")
        assert page.evaluate("shown") == [["BTC-USD alert", "notifications.js"]]
        problem = page.get_by_role("alert").filter(has_text="status 403")
        expect(problem).to_be_visible()
        receiver.statuses = []
        tab.say("send a test alert")
        expect(problem).to_have_count(0)

        tab.say("which sectors are oversold")
        tab.say("run that every day after the close")
        page.get_by_role("button", name="Stop sending: The scan").click()
        expect(page.get_by_role("region", name="Notifications").get_by_role("listitem")).to_have_count(0)
