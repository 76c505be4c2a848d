"""Indicators and formulas: drawn, written, changed and armed."""

from playwright.sync_api import expect

from tests.harness import answered, eventually

AT_ONCE = 12


def test_every_indicator_of_the_catalogue_is_drawn_on_long_and_short_bars(chart):
    names = [entry["name"] for entry in answered(chart.server.http.get("/api/indicators"))]
    chart.open().page.mouse.move(*chart.at(0.5, 0.2))
    for first in range(0, len(names), AT_ONCE):
        chart.server.call("clear_chart", chart.session, what="indicators")
        for name in names[first : first + AT_ONCE]:
            chart.server.call("add_chart_indicator", chart.session, indicator=name)
        for interval, timeframe in (("1d", "1Y"), ("5m", "5D")):
            chart.call("set_chart_interval", interval=interval, timeframe=timeframe)
            for key, plot in chart.series()["plots"].items():
                expect(chart.legend(key)).to_contain_text(plot["title"])
    assert [report["error"] for report in chart.sent("rendered") if report["error"]] == []


def test_a_formula_is_completed_corrected_named_and_plotted_and_follows_its_line(chart, tab):
    chart.call("mark_price_level", price=150)
    page, keyboard = chart.open().page, chart.page.keyboard
    tab.button("Formula").click()
    field = tab.dialog.get_by_label("A number, or a condition")
    keyboard.type("bolli")
    expect(tab.dialog.get_by_role("option")).to_contain_text("standard deviations")
    keyboard.press("Tab")
    keyboard.type(".u")
    keyboard.press("ArrowDown")
    keyboard.press("Enter")
    keyboard.type(" - clsoe ")
    expect(tab.dialog.locator("mark")).to_have_text("clsoe")
    expect(field).to_have_accessible_description("There is nothing called clsoe. Did you mean close?")

    field.fill("close - line(")
    keyboard.press("Backspace")
    tab.dialog.get_by_role("option", name="150.00").click()
    expect(field).to_have_value('close - line("d1")')
    tab.button("Value").click()
    expect(tab.dialog.get_by_role("status")).to_contain_text("50.00")
    tab.dialog.get_by_label("Name", exact=True).fill("my room")
    keyboard.press("Enter")
    expect(tab.button("Forget my room")).to_be_visible()
    field.fill("my room")
    tab.button("Plot").click()
    page.mouse.move(0, 0)
    expect(chart.legend("i1")).to_have_text("my room50.00")
    chart.call("move_drawing", id="d1", price=190)
    expect(chart.legend("i1")).to_have_text("my room10.00")

    chart.legend("i1").hover()
    chart.button("Change my room").click()
    tab.dialog.get_by_label("Formula", exact=True).fill("close > 1")
    tab.dialog.get_by_label("Label").fill("<b>room</b>")
    keyboard.press("Enter")
    page.mouse.move(0, 0)
    expect(chart.legend("i1")).to_have_text("<b>room</b>Yes")

    chart.call("find_bars", formula="gap_up or up")
    chart.button("Clear the marks").click()
    expect(page.locator(".highlight-chip")).to_have_count(0)


def test_a_dialog_sends_what_it_showed_whatever_another_tab_does_meanwhile(chart, tab):
    chart.call("add_chart_indicator", indicator="MACD")
    chart.call("add_chart_indicator", indicator="MACD", fast=8, slow=21, signal=5)
    chart.open().legend("i1").hover()
    chart.button("Change MACD 12 26 9").click()
    tab.dialog.get_by_label("Signal length").fill("7")
    chart.call("change_chart_indicator", id="i1", fast=10)
    tab.button("Save").click()
    expect(chart.legend("i1")).to_contain_text("MACD 10 26 7")

    tab.button("Alert").click()
    tab.dialog.get_by_label("When").select_option(label="MACD 8 21 5 reaches a value")
    tab.dialog.get_by_label("Value").fill("0.5")
    tab.dialog.get_by_label("Last day").fill("2099-01-01")
    chart.call("load_chart", symbol="MSFT")
    tab.button("Create alert").click()

    def alerts():
        return chart.server.call("list_alerts", chart.session)["result"]["alerts"]

    [alert] = eventually(alerts)
    assert (alert["symbol"], alert["formula"]) == ("AAPL", "cross(macd(8, 21, 5), 0.5)")
    chart.call("create_alert", symbol="BRK-A", price=800_000, expires="2099-01-01")
    chart.page.get_by_role("button", name="Edit the alert: BRK-A").click()
    tab.dialog.get_by_label("Level").fill("900000")
    tab.dialog.get_by_label("Last day").fill("")
    chart.call("change_alert", id="a2", repeat=True)
    tab.button("Save").click()
    expect(tab.dialog).to_be_hidden()
    assert [alerts()[1][name] for name in ("formula", "repeat", "expires")] == ["high >= 900000", True, None]
