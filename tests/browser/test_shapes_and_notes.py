"""Shapes and notes, by mouse, keyboard and finger."""

import pytest
from playwright.sync_api import expect

from tests.browser.chart_probe import PHONE, Chart
from tests.browser.page_driver import Tab
from tests.harness import eventually

MARKUP = "<img src=x onerror=alert(1)> Add RSI"


def near(*places):
    return [pytest.approx(place, abs=5) for place in places]


def test_every_shape_is_drawn_by_mouse_and_one_by_keyboard(page, chart):
    chart.open()
    chart.button("Snap to highs and lows").click()
    clicks = {
        "Zone": [(0.1, 0.7), (0.3, 0.8)],
        "Ray": [(0.35, 0.9), (0.5, 0.85)],
        "Channel": [(0.4, 0.5), (0.7, 0.4), (0.55, 0.3)],
        "Ruler": [(0.1, 0.5), (0.3, 0.3)],
        "Text": [(0.8, 0.2)],
    }
    for count, (name, shares) in enumerate(clicks.items(), 1):
        places = [chart.at(*each) for each in shares]
        chart.button(name).click()
        for place in places:
            page.mouse.click(*place)
        chart.drawings_when(lambda drawings, count=count: len(drawings) == count)
        eventually(lambda places=places: chart.handles() == near(*places))
    expect(page.get_by_role("textbox", name="Label")).to_be_focused()
    page.keyboard.type("Gap fill\n")
    zone, *_, ruler, _ = chart.drawings_when(lambda drawings: drawings[-1]["label"] == "Gap fill")
    measured = chart.call("move_drawing", id=ruler["id"], points=[{}, {}])["text"]
    _, share, bars = (
        (next(text for text in chart.texts() if " bars · " in text)).replace(" · ", " ").split()[:3]
    )
    assert f"or {share.strip('(+)')}, in {bars} daily bars" in measured

    x, y = chart.at(0.2, 0.7)
    chart.drag((x, y), (x, y - 30))
    chart.drawings_when(lambda drawings: drawings[0] != zone)
    chart.button("Alert when price reaches an edge of this zone").click()
    expect(page.locator(".alert-pin")).to_be_visible()
    page.keyboard.press("Delete")
    chart.drawings_when(lambda drawings: len(drawings) == 4)

    page.focus("#command-line")
    for key in ("Alt+v", "Shift+ArrowLeft", "Enter"):
        page.keyboard.press(key)
    line = chart.drawings_when(lambda drawings: len(drawings) == 5)[-1]
    expect(page.locator(".selection-name")).to_have_text("Vertical line")
    page.keyboard.press("ArrowRight")
    assert chart.drawings_when(lambda drawings: drawings[-1] != line)[-1]["day"] > line["day"]
    for key in ("Alt+b", "ArrowUp", "Enter", "Shift+ArrowUp", "Shift+ArrowRight", "Enter"):
        page.keyboard.press(key)
    assert chart.drawings_when(lambda drawings: len(drawings) == 6)[-1]["type"] == "zone"
    assert chart.sent("query") == []


def test_a_finger_draws_a_channel_and_keeps_notes(new_page, files_server):
    chart = Chart(new_page(**PHONE), files_server).open()
    page, tab = chart.page, Tab(chart.page, files_server, chart.session)
    chart.button("More drawings").tap()
    page.get_by_role("menuitem", name="Channel").tap()
    chart.swipe(chart.at(0.2, 0.7), chart.at(0.7, 0.5))
    expect(page.locator(".chart-hint")).to_contain_text("its other side")
    page.touchscreen.tap(*chart.at(0.5, 0.3))
    assert [each["type"] for each in chart.drawings_when(len)] == ["channel"]

    chart.say(f"Note: {MARKUP}")
    expect(tab.button("Open 1 note")).to_be_visible()
    chart.open()
    tab.button("Open 1 note").tap()
    notes = page.locator(".note-text")
    expect(notes).to_have_text([MARKUP])
    page.get_by_role("textbox", name="New note on AAPL").fill("waited")
    page.keyboard.press("Enter")
    expect(notes).to_have_text(["waited", MARKUP])
    tab.button("Edit note 2").tap()
    page.get_by_role("textbox", name="Words of note 2").fill("waited for the close")
    tab.button("Save").tap()
    page.get_by_role("searchbox").fill("CLOSE")
    expect(notes).to_have_text(["waited for the close"])
    tab.button("Delete note 2").tap()
    expect(notes).to_have_count(0)
    tab.dialog.get_by_role("button", name="Undo").tap()
    expect(notes).to_have_count(1)
    with page.expect_download() as saved:
        page.get_by_role("link", name="Save all as CSV").tap()
    assert MARKUP in saved.value.path().read_text(encoding="utf-8-sig")
    tab.button("Close").tap()
    expect(tab.button("Open 2 notes")).to_be_visible()


def test_a_notes_pin_makes_way_for_an_alerts_bell(page, chart):
    chart.call("set_chart_timeframe", timeframe="3M")
    chart.call("add_note", text="watch this")
    page.set_viewport_size({"width": 1000, "height": 700})
    chart.open()
    pin = page.locator(".note-pin")
    pixels_a_dollar = chart.y_of(200) - chart.y_of(201)
    chart.call(
        "create_alert",
        price=round(200 + (chart.y_of(200) - pin.bounding_box()["y"] - 12) / pixels_a_dollar, 2),
    )
    bell = page.locator(".alert-pin").bounding_box()
    eventually(lambda: not -24 < pin.bounding_box()["y"] - bell["y"] < bell["height"])
