"""Lists, scans of them, and alerts on them."""

import csv
import re
import shutil

from playwright.sync_api import expect

from tests.browser.chart_probe import PHONE, Chart
from tests.browser.page_driver import Tab
from tests.browser.price_files import append_bar
from tests.harness import eventually


def test_a_scan_is_sorted_stepped_through_saved_and_watched(page, serve, shared, tmp_path):
    folder = shutil.copytree(shared / "universe", tmp_path / "prices", copy_function=shutil.copyfile)
    tab = Tab(page, serve("--data", folder)).open()
    tab.button("Scan").click()
    tab.button("Trend template").click()
    tab.dialog.get_by_label("List").select_option("all")
    tab.button("Run scan").click()
    table = page.get_by_role("region", name="Scan results")
    expect(table.locator(".sparkline").first).to_be_visible()
    scan = tab.server.call("screen_watchlist", "other", condition="trend_template", list="all")["result"]
    expect(table.get_by_role("heading").first).to_have_text(f"{scan['count']} of 88 match")

    matches = sorted(scan["matches"], key=lambda match: -match["change_percent"])
    symbols = [match["symbol"] for match in matches]
    tab.button("Change").click()
    table.get_by_role("row").nth(1).get_by_role("cell").nth(1).click()
    tab.shows(symbols[0])
    expect(page.locator(".highlight-chip")).to_have_text("trend_template")
    tab.button("Clear the marks").click()
    tab.button("Next match").dblclick()
    tab.shows(symbols[2])
    expect(table.locator('tr[aria-current="true"] strong')).to_have_text(symbols[2])
    tab.say("next")
    tab.shows(symbols[3])

    with page.expect_download() as download:
        tab.button("Save as CSV").click()
    rows = list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines()))
    assert [(row["Symbol"], float(row["Change %"])) for row in rows] == [
        (match["symbol"], match["change_percent"]) for match in matches
    ]
    tab.button("Save as list").click()
    tab.dialog.get_by_label("Name").fill("Leaders")
    tab.button("Make list").click()
    expect(tab.button("Choose a list")).to_have_text("Leaders")
    assert tab.chart()["watchlist"] == symbols

    tab.button("Make it an alert").click()
    tab.dialog.get_by_label("On", exact=True).select_option("Leaders")
    tab.button("Create alert").click()
    expect(page.locator(".alert-status")).to_have_text("Armed")
    # The template ranks a symbol within the list watched, so this one must lead the other leaders too.
    append_bar(folder / f"{symbols[0]}.csv", matches[0]["price"], matches[0]["price"] * 1.6)
    fired = page.get_by_role("alert", name="Fired alerts").get_by_role("listitem")
    expect(fired).to_have_text([re.compile(f"^{symbols[0]} ")])
    expect(page.get_by_role("group", name="Fired for").get_by_role("button")).to_have_text([symbols[0]])

    tab.button("Close the scan").click()
    eventually(lambda: "match" not in tab.server.call("step_watchlist", "main")["text"])


def test_a_list_is_imported_pasted_into_renamed_exported_and_deleted(page, demo_server, session):
    chart = Chart(page, demo_server)
    tab = Tab(page, demo_server, chart.session).open()
    many = [
        match["symbol"]
        for match in demo_server.call("get_watchlist", session, list="sectors")["result"]["rows"]
    ]
    tab.choose("List actions", "New list")
    exported = b"\xef\xbb\xbf###Big tech,NASDAQ:AAPL,NYSE:BRK.B,\r\n###Other,NASDAQ:ZZZZQ\r\n"
    file = {"name": "Ideas.txt", "mimeType": "text/plain", "buffer": exported}
    tab.dialog.locator("[type=file]").set_input_files(file)
    expect(tab.dialog).to_contain_text("3 symbols")
    tab.button("Make list").click()
    expect(tab.dialog.get_by_role("alert")).to_contain_text("NASDAQ:ZZZZQ")
    page.keyboard.press("Escape")

    chart.changes.clear()
    tab.button("Add to the watchlist").click()
    page.evaluate(
        """text => {
            const clipboardData = new DataTransfer();
            clipboardData.setData("text", text);
            document.activeElement.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
        }""",
        "\n".join(["Name,Symbol", "Apple,AAPL", *(f"A fund,{symbol}" for symbol in many)]),
    )
    expect(tab.dialog.get_by_role("option").first).to_contain_text("Add 12 symbols")
    page.keyboard.press("Enter")
    expect(tab.dialog.get_by_role("status")).to_contain_text("AAPL is already")
    page.keyboard.press("Enter")
    page.keyboard.press("Escape")
    tab.button("Remove AAPL from the watchlist").dblclick(delay=150)
    tab.choose("List actions", "Rename")
    page.keyboard.type("Funds\n")
    expect(tab.button("Choose a list")).to_have_text("Funds")
    assert chart.changes == ["watch_symbol", "watch_symbol", "change_list"]
    with page.expect_download() as download:
        tab.choose("List actions", "Export")
    assert download.value.path().read_text("utf-8-sig").split() == ["Symbol", "BRK-B", *many]

    tab.choose("List actions", "Delete")
    expect(tab.button("Choose a list")).to_have_text("My watchlist")
    page.locator(".toast").get_by_role("button", name="Undo").click()
    expect(tab.button("Choose a list")).to_have_text("Funds")


def test_on_a_phone_a_long_scan_can_be_stopped_and_a_long_table_names_its_failures(new_page, files_server):
    chart = Chart(page := new_page(**PHONE), files_server).open()
    tab, held = Tab(page, files_server, chart.session), []
    page.route("**/tools/screen_watchlist", lambda route: held.append(route))
    tab.button("Scan").tap()
    tab.dialog.get_by_label("Condition").fill("close > sma(400) / 9")
    tab.button("Run scan").tap()
    page.evaluate("probe.receive({type: 'progress', done: 1200, total: 5000})")
    tab.button("Hide").tap()
    expect(page.locator(".long-work")).to_contain_text("1,200 of 5,000")
    tab.choose("Timeframe", "The last month")
    eventually(lambda: chart.state()["timeframe"] == "1M")
    tab.button("Stop").tap()
    assert chart.sent("stop")

    page.evaluate("probe.receive({type: 'progress', done: 5000, total: 5000})")
    answer = files_server.call("screen_watchlist", chart.session, **held[0].request.post_data_json)
    matches = answer["result"]["matches"]
    matches[:0] = (matches[0] | {"symbol": f"S{n}"} for n in range(5_000))
    held[0].fulfill(json=answer)
    table = page.get_by_role("region", name="Scan results")
    expect(table.get_by_role("region", name="Not judged")).to_contain_text(re.compile("BRK-A.*too few bars"))
    assert table.get_by_role("row").count() < 30
    table.locator(".scan-scroller").evaluate("element => element.scrollTo(0, 1e6)")
    table.get_by_role("button", name="MSFT").tap()
    tab.shows("MSFT")
    expect(page.locator(".chart-canvas")).to_be_in_viewport(ratio=1)


def test_the_tables_edge_cuts_no_column_and_no_heading_is_cut(page, demo_server, session):
    tab = Tab(page, demo_server, session).open()
    tab.say("which sectors are above the 200 day and have volume above half the 20 day average volume?")
    expect(page.locator(".scan-table")).to_be_visible()
    for width in (1280, 1500):
        page.set_viewport_size({"width": width, "height": 800})
        cut = page.locator(".scan-table thead th").evaluate_all("""cells => cells.filter(cell => {
            const edge = cell.closest(".scan-scroller").getBoundingClientRect().right;
            const [{ left, right }, words] = [cell.getBoundingClientRect(), cell.querySelector("span")];
            return (left < edge - 1 && right > edge + 1) || words.scrollHeight > words.clientHeight + 1;
        }).map(cell => cell.textContent)""")
        assert cut == []
