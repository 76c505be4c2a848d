"""From starting `chartspeak serve --data demo` in an empty home to the page reporting its first chart drawn.

The baseline is the time that a FastAPI server with one handler takes to answer.
"""

import sys
import tempfile
import time
from statistics import median

import psutil
from playwright.sync_api import sync_playwright

from bench.turn import Baseline
from tests.harness import Server, launch_chromium

RUNS = 5
MOST_S, MOST_MB = 3, 250


def first_chart(page, folder):
    start = time.perf_counter()
    with Server(folder) as server:
        with page.expect_websocket() as opened:
            page.goto(server.url, wait_until="commit")
        opened.value.wait_for_event("framesent", lambda frame: '"rendered"' in frame)
        seconds = time.perf_counter() - start
        server.call("get_indicator_value", indicator="RSI")  # so that what loads in the background is counted
        return seconds, psutil.Process(server.process.pid).memory_info().rss / 1e6


def bare_start(folder):
    start = time.perf_counter()
    with Baseline(folder, REDIS_URL="redis://127.0.0.1:1"):  # It connects on first use, which never comes.
        return time.perf_counter() - start


def main(folder):
    runs = []
    with sync_playwright() as playwright:
        browser = launch_chromium(playwright)
        for run in range(RUNS):
            with browser.new_context() as context:
                runs.append((*first_chart(context.new_page(), f"{folder}/{run}"), bare_start(folder)))
    seconds, megabytes, bare_s = map(median, zip(*runs, strict=True))
    print(f"First chart after {seconds:.2f} s (under {MOST_S}): {seconds / bare_s:.1f} times the baseline.")
    print(f"Memory then: {megabytes:.0f} MB (under {MOST_MB}).")
    return seconds >= MOST_S or megabytes >= MOST_MB


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(scratch))
