"""From letting go of the talk key to the chart drawn, in Chromium, against stock faster-whisper alone.

Both have the same model and clips, and take turns. The baseline is given its quickest ordinary settings
(English, beam 1, no timestamps) and only transcribes. See bench/voice_clips.py for the clips.
"""

import statistics
import sys
import tempfile
import time

from faster_whisper import WhisperModel
from playwright.sync_api import sync_playwright

from bench.voice_accuracy import model_folder
from bench.voice_cases import TUNING
from bench.voice_clips import clip_path
from tests.harness import ROOT, Server, answered, eventually, launch_chromium

TARGET = 0.3
CLIPS = [clip_path(case, "ljspeech") for case in TUNING if "symbol" in case.expect][:6]
ROUNDS = 2

STOPWATCH = """
addEventListener("keyup", () => { window.released = performance.now(); }, true);
window.drawn = new Promise((resolve) => {
  const send = WebSocket.prototype.send;
  WebSocket.prototype.send = function (frame) {
    if (window.released && JSON.parse(frame).type === "rendered") resolve(performance.now() - released);
    send.call(this, frame);
  };
});
"""


def stock_s(model, clip):
    started = time.perf_counter()
    segments, _ = model.transcribe(str(clip), language="en", beam_size=1, without_timestamps=True)
    list(segments)
    return time.perf_counter() - started


def ours_s(page, url, clip):
    page.goto(url)
    page.wait_for_selector("canvas")
    page.keyboard.down("Space")
    page.get_by_text("Listening").wait_for()
    page.evaluate("bytes => stage.say(bytes)", list(clip.read_bytes()))
    page.keyboard.up("Space")
    return page.evaluate("Promise.race([drawn, new Promise((_, fail) => setTimeout(fail, 30000))])") / 1_000


def main():
    folder = model_folder()
    stock = WhisperModel(str(folder), device="cpu", compute_type="int8")
    with (
        tempfile.TemporaryDirectory() as home,
        Server(home, "--speech-model", folder) as server,
        sync_playwright() as playwright,
    ):
        eventually(lambda: answered(server.http.post("/api/speech/prepare"))["state"] == "ready", 120)
        page = launch_chromium(playwright).new_page()
        page.add_init_script(path=ROOT / "tests/browser/voice_stage.js")
        page.add_init_script(f"stage.replaceMicrophone(); {STOPWATCH}")
        pairs = [
            (stock_s(stock, clip), ours_s(page, f"{server.url}/?session=s{number}", clip))
            for number, clip in enumerate([CLIPS[0], *CLIPS * ROUNDS])
        ][1:]  # The first warms both up.
    baseline, ours = (statistics.median(times) for times in zip(*pairs, strict=True))
    print(f"stock faster-whisper, transcribing  {baseline:6.2f} s")
    print(f"chartspeak, key release to chart    {ours:6.2f} s")
    print(
        f"ratio of the medians of {len(pairs)}          {ours / baseline:6.2f}   (target: at most {TARGET})"
    )
    sys.exit(ours / baseline > TARGET)


if __name__ == "__main__":
    main()
