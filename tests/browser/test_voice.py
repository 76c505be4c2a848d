from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.harness import Server, launch_chromium
from tests.voice.recordings import SPEECH, SPEECH_FILE, tiny_whisper


@pytest.fixture(scope="module")
def browser(playwright):
    """Its microphone plays the clip once each time that it is opened."""
    with launch_chromium(
        playwright,
        "--use-fake-ui-for-media-stream",
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-audio-capture={SPEECH_FILE}%noloop",
    ) as browser:
        yield browser


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("voice"), "--speech-model", tiny_whisper()) as server:
        yield server


@pytest.fixture
def open_tab(new_page, server, session):
    def open_one(script="", status=None):
        """`status` stands in for the server's account of its recogniser, and may be changed later."""
        page = new_page()
        page.add_init_script(f"{Path(__file__).with_name('voice_stage.js').read_text()}; {script}")
        if status:
            page.route("**/api/speech{,/prepare}", lambda route: route.fulfill(json=status))
        page.goto(f"{server.url}/?session={session}")
        page.wait_for_selector("canvas")
        return page

    return open_one


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def bubble(page):
    return page.locator(".voice-bubble")


def until(page, condition):
    page.wait_for_function(f"() => {condition}")


def dictate(page, words):
    until(page, "stage.recognitions.length")
    page.evaluate("words => { const [it] = stage.recognitions; it.hear(words); it.stop(); }", words)


def heard(page, speak):
    """The reply to the clip. It plays in real time, so a busy machine can drop enough to spoil one try."""
    for _ in range(3):
        with page.expect_response("**/api/agent/voice-audio", timeout=90_000) as response:
            speak()
        reply = response.value.json()
        if reply.get("chart_commands") == ["LOAD:TSLA", "INDICATOR:RSI:ON"]:
            return reply
        expect(button(page, "Talk")).to_have_attribute("aria-pressed", "false")
    raise AssertionError(reply)


def test_saying_show_me_tesla_and_add_rsi_draws_that_chart(open_tab, server, session):
    other, page = open_tab(), open_tab()

    def speak():
        button(page, "Talk").dispatch_event("click")
        until(page, "parseFloat(document.querySelector('.voice-meter i')?.style.scale.split(' ')[1]) > 0.3")

    reply = heard(page, speak)
    expect(page.locator("article.turn.answered").last).to_contain_text(reply["query"])
    for title in ("TSLA", "RSI"):
        expect(page.locator(".legend-title", has_text=title)).to_be_visible()
    until(page, "stage.spoken.join().includes('R.S.I')")
    expect(other.locator("article.turn.answered").last).to_contain_text(reply["query"])
    assert other.evaluate("stage.spoken") == []


def test_space_talks_only_while_the_command_line_is_empty(open_tab, server, session):
    page = open_tab("stage.replaceMicrophone()")
    page.locator("#command-line").press_sequentially("add ")
    expect(page.locator("#command-line")).to_have_value("add ")
    expect(bubble(page)).to_be_hidden()
    page.locator("#command-line").clear()

    def speak():
        page.keyboard.down("Space")
        expect(bubble(page)).to_contain_text("Let go to send")
        page.evaluate("bytes => stage.say(bytes)", list(SPEECH))
        page.keyboard.up("Space")

    heard(page, speak)
    assert server.chart(session)["symbol"] == "TSLA"
    assert page.evaluate("stage.tracks.map((track) => track.readyState)")[-1:] == ["ended"]
    until(page, "stage.speaking.length")
    page.keyboard.down("Space")
    assert page.evaluate("stage.speaking.length") == 0


def test_hands_free_takes_an_utterance_but_not_the_echo_of_its_reply(open_tab):
    page = open_tab("stage.replaceMicrophone()")
    clips = []
    page.on("request", lambda request: "voice-audio" in request.url and clips.append(request))
    button(page, "Hands-free").click()
    expect(bubble(page)).to_contain_text("Listening")
    page.evaluate(
        """bytes => {
          const speak = speechSynthesis.speak;
          speechSynthesis.speak = (utterance) => {
            speak(utterance);
            stage.echo ??= stage.say(bytes).then(stage.finishReading);
          };
          return stage.say(bytes);
        }""",
        list(SPEECH),
    )
    until(page, "stage.spoken.length")
    page.evaluate("stage.echo.then(() => new Promise((resolve) => setTimeout(resolve, 1200)))")
    assert len(clips) == 1
    expect(button(page, "Hands-free")).to_have_attribute("aria-pressed", "true")


def test_the_browsers_recognition_is_offered_during_the_download(open_tab, server, session):
    progress = {"stage": "downloading", "done_bytes": 250_000_000, "total_bytes": 967_000_000}
    status = {"engine": "local", "state": "preparing", "progress": progress}
    page = open_tab("stage.replaceMicrophone()", status)
    button(page, "Talk").dispatch_event("click")
    expect(bubble(page)).to_contain_text("250 of 967 MB")
    expect(bubble(page)).to_contain_text("may send the audio to its maker")
    assert page.evaluate("stage.recognitions.length") == 0
    button(page, "Use the browser's recognition meanwhile").click()
    dictate(page, "show me and video")
    expect(page.locator("article.turn.answered")).to_contain_text("NVDA")
    status |= {"state": "failed", "problem": "The disk is full."}
    expect(bubble(page).get_by_role("alert")).to_have_text("The disk is full.")
    expect(button(page, "Try again")).to_be_visible()
    button(page, "Hide").click()
    expect(bubble(page).get_by_role("alert")).to_be_hidden()


def test_the_browsers_recogniser_rests_while_a_reply_is_read_and_mute_is_kept(open_tab):
    page = open_tab("stage.replaceMicrophone()", {"engine": "browser", "state": "unprepared"})
    button(page, "Hands-free").click()
    expect(bubble(page)).to_contain_text("may send the audio to its maker")
    dictate(page, "add RSI")
    until(page, "stage.speaking.length")
    page.wait_for_timeout(500)
    assert page.evaluate("stage.recognitions.length") == 0
    button(page, "Mute spoken replies").click()
    said = page.evaluate("stage.spoken")
    dictate(page, "add MACD")
    expect(bubble(page)).to_contain_text("add MACD")
    until(page, "stage.recognitions.length")
    assert page.evaluate("stage.spoken") == said
    page.reload()
    expect(button(page, "Unmute spoken replies")).to_be_visible()


def test_a_denied_or_missing_microphone_is_explained(open_tab):
    page = open_tab(
        "navigator.mediaDevices.getUserMedia = async () => { throw new DOMException('', fault); }"
    )
    for fault, message in (("NotAllowedError", "microphone is blocked"), ("NotFoundError", "No microphone")):
        page.evaluate("name => { window.fault = name; }", fault)
        button(page, "Talk").click()
        expect(page.locator(".toasts")).to_contain_text(message)
        expect(button(page, "Talk")).to_have_attribute("aria-pressed", "false")
