"""The page keeps step with its session, through reloads, outages and a model's stream."""

import re
from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from tests.browser.page_driver import Tab
from tests.fake_model import Call, FakeModel, Gate
from tests.harness import Redis, Server, eventually


def test_two_tabs_and_a_program_stay_in_step_and_a_reload_loses_nothing(new_page, demo_server, session):
    first, second = (Tab(new_page(), demo_server, session).open() for _ in range(2))
    first.draw("Show me Tesla and add RSI", "LOAD:TSLA", "INDICATOR:RSI:ON")
    second.shows("TSLA")
    expect(second.legend).to_contain_text("RSI 14")
    second.button("3M").click()
    expect(first.button("3M")).to_have_attribute("aria-pressed", "true")
    demo_server.say("add MACD", session)
    queries = ["Show me Tesla and add RSI", "add MACD"]
    for tab in (first, second):
        expect(tab.turns.locator(".query")).to_have_text(queries)

    first.line.fill("half typed")
    first.page.reload()
    expect(first.turns.locator(".query")).to_have_text(queries)
    expect(first.turns.last.locator(".command")).to_have_text("INDICATOR:MACD:ON")
    expect(first.legend).to_contain_text("MACD")
    expect(first.line).to_have_value("half typed")


def test_a_tab_outlasts_its_server_its_store_and_the_loss_of_its_session(page, serve, tmp_path):
    with Redis(tmp_path / "redis", durable=True) as redis:
        server = serve(REDIS_URL=redis.url)
        tab = Tab(page, server).open()
        banner = page.locator(".outage")
        tab.draw("Show me Tesla", "LOAD:TSLA")

        server.kill()
        expect(banner).to_contain_text("Offline")
        tab.button("Undo").click()
        expect(page.locator(".toast")).to_contain_text("Nothing was changed")
        tab.send("add RSI")
        tab.send("remove everything").get_by_role("button", name="Take it back").click()
        expect(tab.line).to_have_value("remove everything")
        tab.send("add MACD")
        server.start()
        expect(page.locator("article.answered")).to_have_count(3)
        expect(banner).to_be_hidden()
        expect(tab.legend).to_contain_text("MACD")
        assert [line["indicator"] for line in tab.chart()["indicators"]] == ["RSI", "MACD"]

        redis.kill()
        waiting = tab.send("Show me NVIDIA")
        expect(banner).to_contain_text("cannot reach its store")
        redis.start()
        expect(waiting.locator(".command")).to_have_text("LOAD:NVDA")
        expect(banner).to_be_hidden()
        tab.shows("NVDA")

        redis.kill()
        redis.folder = tmp_path
        redis.start()
        tab.shows("AAPL")
        expect(tab.turns).to_have_count(0)
        tab.draw("add ATR", "INDICATOR:ATR:ON")


def test_a_sentence_whose_answer_is_lost_is_sent_again_and_applied_once(page, demo_server, session):
    sockets = []

    def relay(socket):
        upstream = socket.connect_to_server()
        sockets.append(socket)
        if len(sockets) == 1:
            upstream.on_message(lambda frame: socket.close() if '"reply"' in frame else socket.send(frame))

    page.route_web_socket("**/ws/*", relay)
    tab = Tab(page, demo_server, session).open()
    tab.say("zoom in")
    assert len(sockets) == 2
    expect(tab.turns).to_have_count(1)
    tab.draw("undo", "UNDO")
    assert tab.chart()["span"] is None


@pytest.fixture(scope="module")
def modelled(tmp_path_factory):
    with FakeModel() as model, Server(tmp_path_factory.mktemp("model"), *model.flags()) as server:
        yield model, server


def test_a_model_s_reply_streams_as_safe_markdown_with_its_guesses_marked(page, modelled, session):
    model, server = modelled
    hostile = "<img src=x onerror=alert(1)> ![chart](https://example.com/c.png) [run](javascript:alert(1))"
    ending = f"\n\n- Support is near $123.45\n- [More](https://example.com/more)\n\n{hostile}"
    model.script(
        [Call("load_chart", {"symbol": "TSLA"})], ["It looks **stretched**.", gate := Gate(), ending]
    )
    tab = Tab(page, server, session).open()

    turn = tab.send("What would a contrarian make of that carmaker?")
    expect(turn.locator("strong")).to_have_text("stretched")
    expect(turn.locator(".command")).to_have_text("LOAD:TSLA")
    expect(turn).to_have_class("turn running")
    gate.open()
    expect(turn.locator("li mark")).to_have_text("$123.45")
    expect(turn).to_contain_text("<img src=x onerror=alert(1)> chart run")
    expect(turn.locator("img")).to_have_count(0)
    expect(turn.get_by_role("link")).to_have_attribute("href", "https://example.com/more")


def test_a_model_s_answer_shows_its_formulas_dates_and_table(page, modelled, session):
    model, server = modelled
    finding = Call("find_bars", {"formula": "gap_up or down", "symbol": "TSLA"})
    scanning = Call("screen_watchlist", {"condition": "close > 0", "list": "sectors"})
    model.script([finding, scanning], ["Here they are."])
    tab = Tab(page, server, session).open()
    turn, table = tab.say("What would a contrarian look at?"), page.get_by_role("region", name="Scan results")
    expect(table).to_contain_text("11 of 11 match")
    tab.button("Close the scan").click()

    dates = turn.get_by_role("list", name="Dates on TSLA").get_by_role("button")
    dates.first.press("End")
    page.keyboard.press("Enter")
    tab.shows("TSLA")
    oldest = server.call("find_bars", "other", **finding.arguments)["result"]["times"][0]
    expect(page.locator(".highlight-chip")).to_have_text("gap_up or down")
    eventually(lambda: (span := tab.chart()["span"]) and span["start"] < oldest < span["end"])

    reading = turn.locator(".answer-formula").first
    reading.get_by_role("button", name="Plot").click()
    reading.get_by_role("button", name="Alert").dblclick()
    expect(tab.legend.locator(".alert-chip")).to_have_count(1)
    turn.get_by_role("button", name="Open the table").click()
    table.get_by_role("button", name="XLK").click()
    tab.shows("XLK")
    chart = tab.chart()
    assert [line["formula"] for line in chart["indicators"]] == ["gap_up or down"]
    assert ([alert["symbol"] for alert in chart["alerts"]], chart["span"]) == (["TSLA"], None)


def test_stop_ends_a_reply_and_keeps_what_was_applied(page, modelled, session):
    model, server = modelled
    model.script([Call("load_chart", {"symbol": "AMD"})], ["Thinking it over", gate := Gate(), " forever."])
    tab = Tab(page, server, session).open()

    turn = tab.send("What would a contrarian make of that chipmaker?")
    expect(turn).to_contain_text("Thinking it over")
    tab.button("Stop").click()
    expect(turn).to_contain_text("Stopped")
    expect(tab.button("Stop")).to_be_hidden()
    assert gate.hung_up.wait(10)
    tab.shows("AMD")


def test_sentences_waiting_in_two_tabs_through_a_restart_all_run_in_one_order(new_page, serve):
    server = serve()
    tabs = [Tab(new_page(), server).open() for _ in range(2)]
    server.kill()
    for tab, sentences in zip(tabs, (["amzn", "rsi"], ["macd", "log scale"]), strict=True):
        expect(tab.page.locator(".outage")).to_be_visible()
        for sentence in sentences:
            tab.send(sentence)
    server.start()
    for tab in tabs:
        expect(tab.page.locator("article.turn.answered")).to_have_count(4)
    order = [turn["query"] for turn in server.http.get("/api/sessions/main/conversation").json()]
    assert [tab.turns.locator(".query").all_inner_texts() for tab in tabs] == [order, order]
    chart = server.chart()
    assert (chart["symbol"], len(chart["indicators"]), chart["scale"]) == ("AMZN", 2, "log")


def test_the_trash_button_says_that_alerts_went_and_offers_undo(page, demo_server, session):
    tab = Tab(page, demo_server, session).open()
    tab.say("resistance at 9000")
    demo_server.call("create_alert", session, drawing="d1")
    tab.button("Remove all drawings").click()
    toast = page.locator(".toast", has_text="Cleared 1 drawing and 1 alert.")
    toast.get_by_role("button", name="Undo").click()
    expect(page.locator(".toast", has_text="Undone: restored")).to_be_visible()
    assert len(tab.chart()["alerts"]) == 1


def test_panning_on_from_an_old_span_fetches_later_bars_and_keeps_the_view(page, files_server, session):
    tab = Tab(page, files_server, session).open()
    times = files_server.http.get("/api/bars?symbol=AAPL&interval=1d&timeframe=MAX").json()["time"]
    start, end = (datetime.fromtimestamp(times[row], UTC).date().isoformat() for row in (100, 400))
    with page.expect_response("**/api/series") as first:
        files_server.call("set_chart_range", session, start=start, end=end)
    assert first.value.json()["time"][-1] == times[700]
    expect(page.get_by_role("button", name=re.compile("newest|latest", re.I))).to_be_visible()
    with page.expect_response(lambda answer: "after" in (answer.request.post_data or "")) as later:
        for _ in range(3):
            page.mouse.move(900, 300)
            page.mouse.down()
            page.mouse.move(300, 300, steps=5)
            page.mouse.up()
    assert later.value.json()["time"][0] == times[701]
    turn = tab.say("analyze this chart")
    years = [str(datetime.fromtimestamp(times[row], UTC).year) for row in (650, 1_000)]
    expect(turn).to_contain_text(re.compile("|".join(years)))
