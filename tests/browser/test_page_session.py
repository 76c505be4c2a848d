"""The page keeps step with its session, through reloads, outages and a model's stream."""

import pytest
from playwright.sync_api import expect

from tests.browser.page_driver import Tab
from tests.fake_model import Call, FakeModel, Gate
from tests.harness import Redis, Server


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
