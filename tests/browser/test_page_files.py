"""Price files in, and pictures and bars out."""

import csv
import struct

from playwright.sync_api import expect

from tests.browser.page_driver import Tab
from tests.browser.price_files import price_file, sessions, weekdays
from tests.market import stage
from tests.splits.stock import history, then

HOSTILE = "<img src=x onerror=alert(1)>"


def drop(page, name, text):
    files = page.evaluate_handle(
        """([name, text]) => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([text], name));
            return transfer;
        }""",
        [name, text],
    )
    page.dispatch_event("body", "dragenter", {"dataTransfer": files})
    expect(page.get_by_text("Drop a price file")).to_be_visible()
    page.dispatch_event("body", "drop", {"dataTransfer": files})


def saved(tab, item):
    with tab.page.expect_download() as download:
        tab.choose("Files", item)
    return download.value


def test_a_dropped_file_is_charted_saved_again_as_it_was_and_removed(page, demo_server, session):
    tab = Tab(page, demo_server, session).open()
    text = price_file(weekdays(60))
    drop(page, "OWNFUND Historical Data.csv", text)
    expect(tab.dialog.get_by_label("Symbol")).to_have_value("OWNFUND")
    tab.button("Import").click()
    tab.shows("OWNFUND")
    expect(page.locator(".feed-status")).to_have_text("File")

    bars = saved(tab, "Save bars as CSV")
    assert bars.suggested_filename == "OWNFUND_1d.csv"
    given, got = (
        [[day, *map(float, numbers)] for day, *numbers in csv.reader(content.splitlines()[1:])]
        for content in (text, bars.path().read_text())
    )
    assert got == given

    tab.choose("Files", "Import a price file")
    expect(page.get_by_role("menu")).to_have_count(0)
    tab.button("Remove OWNFUND 1d").click()
    tab.button("Remove for good").click()
    expect(tab.dialog).not_to_contain_text("OWNFUND")
    assert "OWNFUND" not in demo_server.http.get("/api/imports").text


def test_a_picked_file_s_name_is_text_and_its_doubts_are_put_to_the_user(page, demo_server, session):
    rows = ["01/02/2026,10,11,9,10,5", "02/02/2026,n/a,n/a,n/a,n/a,0", "03/04/2026,10,12,9,11,5"]
    content = "\n".join(["Date,Open,High,Low,Close,Volume", *rows, "05/06/2026,11,12,9,11,5"]).encode()
    tab = Tab(page, demo_server, session).open()
    tab.choose("Files", "Import a price file")
    tab.dialog.get_by_label("Choose a price file").set_input_files(
        {"name": HOSTILE, "mimeType": "text/csv", "buffer": content}
    )
    expect(tab.dialog.get_by_text(HOSTILE)).to_be_visible()
    expect(tab.dialog.locator("img")).to_have_count(0)

    tab.dialog.get_by_label("Symbol").fill("DOUBT")
    tab.dialog.get_by_label("Currency").fill("gbx")
    tab.button("Import").click()
    tab.button("Day first (31/12)").click()
    expect(tab.dialog.get_by_role("status")).to_contain_text("Imported DOUBT: 3 bars of 2mo, in GBp")
    expect(tab.dialog.get_by_role("alert").first).to_contain_text("skipped", ignore_case=True)
    tab.button("Close").click()
    tab.shows("DOUBT")
    assert "\n2026-04-03," in saved(tab, "Save bars as CSV").path().read_text()
    demo_server.http.delete("/api/imports/DOUBT")


def test_a_second_file_is_merged_unless_it_is_to_replace_the_first(page, demo_server, session):
    tab, days = Tab(page, demo_server, session).open(), weekdays(30)
    for part, earlier, bars in [
        (days[:20], "Merge with them", 20),
        (days[10:], "Merge with them", 30),
        (days[25:], "Replace them", 5),
    ]:
        drop(page, "TWICE.csv", price_file(part))
        tab.dialog.get_by_label("Earlier imports").select_option(label=earlier)
        tab.button("Import").click()
        expect(page.get_by_text(f"Imported TWICE: {bars} bars")).to_be_visible()
        page.keyboard.press("Escape")
    demo_server.http.delete("/api/imports/TWICE")


def test_a_picture_of_the_demo_is_the_chart_s_size_and_named_as_simulated(page, demo_server, session):
    picture = saved(Tab(page, demo_server, session).open(), "Save chart as PNG")
    assert picture.suggested_filename == "AAPL_1d_simulated.png"
    signature, width = struct.unpack(">8s8xI", picture.path().read_bytes()[:20])
    assert signature == b"\x89PNG\r\n\x1a\n"
    assert abs(width - page.locator(".chart-canvas").bounding_box()["width"]) <= 2


def test_one_tap_adjusts_a_file_for_its_split_and_the_page_says_what_moved(page, demo_server, session):
    def put(table):
        assert demo_server.http.put("/api/bars/JUMPY", content=stage.csv(table)).is_success

    put(history())
    demo_server.call("load_chart", session, symbol="JUMPY")
    demo_server.call("mark_price_level", session, price=1_140)
    put(then(history(), 121, 122))
    Tab(page, demo_server, session).open()
    page.get_by_role("button", name="Adjust for the split").click()
    told = page.get_by_role("status", name="Changes to your chart")
    expect(told).to_contain_text("JUMPY split 10-for-1 on Jun 10, 2024. I moved 1 drawing to match.")
    expect(page.locator(".chart-warnings")).to_have_count(0)
    told.get_by_role("button").click()
    expect(told).to_have_count(0)
    demo_server.http.delete("/api/imports/JUMPY")


def test_an_intraday_file_named_with_a_slash_opens_on_its_bars_and_saves_all(page, demo_server, session):
    tab = Tab(page, demo_server, session).open()
    drop(page, "shares.csv", price_file(sessions(40, 5)))
    tab.dialog.get_by_label("Symbol").fill("OWNCO/B")
    tab.dialog.get_by_label("Time zone").select_option("UTC")
    tab.button("Import").click()
    expect(tab.legend).to_contain_text("OWNCO-B · 5m")
    assert len(saved(tab, "Save bars as CSV").path().read_text().splitlines()) == 1 + 40 * 78
