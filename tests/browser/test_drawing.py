import pytest
from playwright.sync_api import expect

from tests.browser.chart_probe import PHONE, Chart
from tests.harness import eventually

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def phone(new_page, files_server):
    return Chart(new_page(**PHONE), files_server)


def near(place, pixels=2):
    return pytest.approx(place, abs=pixels)


def test_a_level_is_drawn_dragged_undone_and_still_there_after_a_reload(chart):
    chart.open()
    x, _ = chart.at(0.97, 0)
    chart.button("Support").click()
    chart.page.mouse.click(x, chart.y_of(205))
    [drawn] = chart.drawings_when(len)
    assert (drawn["type"], drawn["price"]) == ("support", near(205, 0.3))

    chart.drag((x, chart.y_of(205)), (x, chart.y_of(198)))
    [moved] = chart.drawings_when(lambda drawings: drawings != [drawn])
    assert moved["price"] == near(198, 0.3)
    assert chart.changes == ["mark_support_resistance", "move_drawing"]

    chart.page.keyboard.press("Control+z")
    assert chart.drawings_when(lambda drawings: drawings != [moved]) == [drawn]
    assert f"{drawn['price']:.2f}" in chart.open().texts()


def test_a_trendline_snaps_to_a_low_and_moves_by_a_handle_or_whole(chart):
    chart.call("set_chart_timeframe", timeframe="3M")
    series = chart.open().series()
    x, _ = chart.at(0.3, 0)
    bar = series["time"].index(chart.time_at(x))
    chart.page.keyboard.press("Alt+t")
    chart.page.mouse.click(x, chart.y_of(series["low"][bar]) + 5)
    chart.page.mouse.click(*chart.at(0.97, 0.5))
    [line] = chart.drawings_when(len)
    assert line["points"][0] == {"time": series["time"][bar], "price": series["low"][bar]}
    assert line["points"][1]["time"] > series["time"][-1]

    start, end = eventually(chart.handles)
    chart.drag(end, (end[0], end[1] - 60))
    [tilted] = chart.drawings_when(lambda drawings: drawings != [line])
    assert tilted["points"][0] == line["points"][0]
    assert chart.handles() == [near(start), near((end[0], end[1] - 60))]

    middle = ((start[0] + end[0]) / 2, (start[1] + end[1] - 60) / 2)
    chart.drag(middle, (middle[0], middle[1] + 40))
    chart.drawings_when(lambda drawings: drawings != [tilted])
    assert chart.handles() == [near((start[0], start[1] + 40)), near((end[0], end[1] - 20))]
    assert chart.changes == ["draw_trendline", "move_drawing", "move_drawing"]


def test_a_finger_draws_selects_drags_and_deletes(phone):
    phone.open().button("Snap to highs and lows").tap()
    start, end = phone.at(0.2, 0.7), phone.at(0.7, 0.3)
    phone.button("Fibonacci").tap()
    phone.swipe(start, end)
    [drawn] = phone.drawings_when(len)
    assert eventually(phone.handles) == [near(start), near(end)]

    phone.button("Deselect").tap()
    assert phone.handles() == []
    phone.page.touchscreen.tap(*phone.at(0.45, 0.5))
    expect(phone.page.get_by_role("toolbar", name="Selected drawing")).to_contain_text("Fibonacci")

    phone.swipe(end, phone.at(0.8, 0.4))
    phone.drawings_when(lambda drawings: drawings != [drawn])
    assert phone.handles() == [near(start), near(phone.at(0.8, 0.4))]

    phone.button("Delete this drawing").tap()
    phone.drawings_when(lambda drawings: not drawings)
    assert phone.changes == ["add_fibonacci_levels", "move_drawing", "remove_drawing"]


def test_a_finger_that_lands_on_a_line_that_is_not_selected_pans(phone):
    phone.call("mark_price_level", price=200)
    phone.open()
    y = phone.y_of(200)
    phone.swipe((phone.at(0.2, 0)[0], y), (phone.at(0.8, 0)[0], y + 20))
    expect(phone.button("Scroll to the newest bar")).to_be_visible()
    assert phone.changes == []


def test_a_dragged_line_waits_where_it_was_put_and_goes_back_if_refused(chart):
    chart.call("plan_trade", entry=200, stop=195, target=210, risk_amount=500)
    chart.open()
    x, _ = chart.at(0.95, 0)
    held = []
    chart.page.route("**/tools/move_drawing", lambda route: held.append(route))
    chart.drag((x, chart.y_of(195)), (x, chart.y_of(211)))
    eventually(lambda: chart.painted() and held)
    assert chart.handles()[1][1] == near(chart.y_of(211))

    held[0].continue_()
    eventually(lambda: chart.handles()[1][1] == near(chart.y_of(195)))
    assert {"Long · 100 shares", "Stop \N{MINUS SIGN}2.50% · risk 500.00 USD"} <= set(chart.texts())


def test_dragging_a_stop_sizes_the_plan_again(chart):
    chart.call("plan_trade", entry=200, stop=195, target=210, risk_amount=500)
    [plan] = chart.open().state()["drawings"]
    x, _ = chart.at(0.98, 0)
    chart.drag((x, chart.y_of(195)), (x, chart.y_of(197.5)))
    [moved] = chart.drawings_when(lambda drawings: drawings != [plan])
    assert moved["shares"] == 500 // (200 - moved["points"][1]["price"]) > 150
    assert f"Long · {moved['shares']:g} shares" in chart.texts()


def test_escape_abandons_a_drag_and_a_click_only_selects(chart):
    chart.call("mark_price_level", price=200)
    chart.open()
    place = chart.at(0.5, 0)[0], chart.y_of(200)
    chart.page.mouse.click(*place)
    chart.page.mouse.down()
    chart.page.mouse.move(place[0], place[1] + 50, steps=2)
    chart.page.keyboard.press("Escape")
    chart.page.mouse.up()
    assert chart.handles() == [near(place)]
    assert chart.changes == []

    chart.page.keyboard.press("Delete")
    chart.drawings_when(lambda drawings: not drawings)


def test_a_selected_line_takes_an_alert_and_a_label_whose_markup_stays_text(chart):
    chart.call("mark_price_level", price=200)
    chart.open().button("Select the next drawing").click()
    chart.page.get_by_label("Label", exact=True).fill(MARKUP)
    chart.page.keyboard.press("Enter")
    chart.drawings_when(lambda drawings: drawings[0]["label"] == MARKUP)
    assert MARKUP in chart.texts()

    chart.call("move_drawing", id="d1", price=210)
    chart.button("Alert when price crosses this line").click()
    expect(chart.page.locator(".alert-pin")).to_contain_text("210.00")
    expect(chart.page.get_by_label("Label", exact=True)).to_have_value(MARKUP)
    assert chart.page.locator('img[src="x"]').count() == 0
    assert chart.changes == ["label_drawing", "create_alert"]


def test_here_is_where_the_mouse_rested_before_it_went_to_the_command_line(chart):
    chart.call("mark_price_level", price=210)
    chart.open().button("Select the next drawing").click()
    x, _ = chart.at(0.4, 0)
    time = chart.time_at(x)
    chart.page.mouse.move(x, chart.y_of(200))
    chart.page.wait_for_timeout(300)
    # In one task: on a busy machine, Playwright's own moves come so far apart that each is a rest.
    chart.page.evaluate(
        """([x, y]) => {
          for (let clientX = x; clientX < innerWidth; clientX += 40) {
            const move = new PointerEvent("pointermove", { clientX, clientY: y, isPrimary: true });
            document.querySelector(".chart-canvas").dispatchEvent(move);
          }
        }""",
        chart.at(0.5, 0.8),
    )
    chart.page.hover("#command-line")
    view = chart.say("what is on the chart")
    assert view == {
        "pointer": {"time": time, "price": near(200, 0.3)},
        "selected": "d1",
        "span": chart.series()["shown"],
    }


def test_alerts_of_each_kind_are_shown_and_a_click_deletes_one(chart):
    chart.call("add_chart_indicator", indicator="RSI")
    chart.call("create_alert", price=212.5)
    chart.call("create_alert", indicator="RSI", direction="below", price=10)
    chart.call("create_alert", indicator="SMA", period=200)
    chart.open()
    expect(chart.page.locator(".alert-pin")).to_have_count(2)
    expect(chart.page.locator(".chart-legend .alert-chip")).to_contain_text("200")
    pin = chart.page.locator(".alert-pin").first
    box = pin.bounding_box()
    assert box["y"] + box["height"] / 2 == near(chart.y_of(212.5))

    pin.get_by_role("button").click()
    expect(chart.page.locator(".alert-pin")).to_have_count(1)
    assert [alert.get("price") for alert in chart.state()["alerts"]] == [10, None]


def test_selecting_a_found_level_marks_its_touches(chart):
    chart.call("find_levels")
    level = chart.open().state()["drawings"][0]
    chart.button("Select the next drawing").click()
    rings = [mark for mark in chart.painted() if mark.get("radius") == 7]
    heights = [near(chart.y_of(touch["price"])) for touch in level["evidence"]["touches"]]
    assert len(heights) >= 2
    assert [ring["y"] for ring in rings] == heights


def test_a_selection_lasts_until_a_sentence_adds_or_changes_something_else(chart, tab):
    chart.call("mark_price_level", price=200)
    chart.open().button("Select the next drawing").click()
    bar = chart.page.locator(".chart-selection")
    tab.draw("move it to 195", "MOVE:d1")
    tab.draw("log scale", "SCALE:LOG")
    expect(bar).to_contain_text("195.00")
    tab.draw("add RSI", "INDICATOR:RSI:ON")
    expect(bar).to_be_hidden()
    tab.say("remove it")
    state = chart.state()
    assert (state["indicators"], [line["price"] for line in state["drawings"]]) == ([], [195])


def test_a_selected_line_outlasts_a_spare_backspace_and_its_picture_has_no_handles(chart):
    chart.call("mark_price_level", price=200)
    chart.open().button("Select the next drawing").click()
    chart.page.locator("#command-line").press("Backspace")
    chart.page.get_by_role("button", name="Files", exact=True).click()
    with chart.page.expect_download():
        chart.page.get_by_text("Save chart as PNG").click()
    assert chart.page.evaluate("probe.exportedCircles()") == 0
    assert len(chart.handles()) == 1
    assert chart.changes == []
