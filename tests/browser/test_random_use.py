"""A seeded mix of sentences, clicks and drags, with the pointer left over a chart.

`RANDOM_STEPS=1000 RANDOM_SEED=2 pytest tests/browser/test_random_use.py` makes a longer run.
"""

import os
import random
import time

import pytest

from tests.browser.chart_probe import Chart
from tests.browser.page_driver import Tab

STEPS = int(os.environ.get("RANDOM_STEPS", "25"))
SEED = int(os.environ.get("RANDOM_SEED", "1"))
AGREE_S = 20

SYMBOLS = ("AAPL", "MSFT", "NVDA", "bitcoin", "gold", "EURUSD")
INTERVALS = {"Auto": "auto", "5m": "5m", "1h": "1h", "D": "1d", "W": "1wk", "M": "1mo"}
SENTENCES = (
    "add RSI", "add the 20 EMA", "add MACD", "remove RSI", "remove all indicators", "weekly", "hourly",
    "daily", "5 minute", "show 5 years", "zoom in", "log scale", "linear scale", "line chart", "candles",
    "compare with SPY", "stop comparing", "mark the key levels", "draw support here", "clear the chart",
    "heikin ashi", "how did Tesla do in 2020", "go back", *(f"show {symbol}" for symbol in SYMBOLS),
)  # fmt: skip
PLACES = ("", "", "", " on the left", " on the right", " on chart 3", " on all")
LAYOUTS = (
    "daily and weekly side by side", "AAPL, bitcoin, gold and NVDA in a grid", "three charts", "one chart",
    "link the charts", "unlink the charts", "chart 2", "close the left chart", "save this layout as swing",
    "load swing",
)  # fmt: skip

READ_PAGE = """() => {
  const texts = (within, query) => [...within.querySelectorAll(query)].map((each) => each.textContent.trim());
  return {
    busy: document.querySelector(".chart").ariaBusy === "true" || !!document.querySelector(".turn.running"),
    symbol: texts(document, ".symbol-button")[0],
    interval: texts(document, '[aria-label="Interval"] [aria-pressed="true"]'),
    timeframe: texts(document, '[aria-label="Timeframe"] [aria-pressed="true"]'),
    log: document.querySelector('[aria-label="Log scale"]')?.ariaPressed === "true",
    charts: [...document.querySelectorAll(".chart-stage")].map((stage) => ({
      active: stage.ariaCurrent !== "false",
      title: (texts(stage, '[data-row="bar"] .legend-title')[0] ?? "").split(" · "),
      rows: [...stage.querySelectorAll(".legend-row")].map((row) => row.dataset.row).sort(),
      problem: texts(stage, ".chart-problem"),
    })),
  };
}"""


class User:
    def __init__(self, page, server):
        self.page, self.random = page, random.Random(SEED)
        self.chart = Chart(page, server).open()
        self.tab = Tab(page, server, self.chart.session)
        self.calls_under_way = set()
        page.on("request", lambda request: "/tools/" in request.url and self.calls_under_way.add(request))
        for ending in ("requestfinished", "requestfailed"):
            page.on(ending, lambda request: self.calls_under_way.discard(request))

    def somewhere(self, count=1):
        """On one of the charts, clear of its legend and axes."""
        stages = self.page.locator(".chart-canvas")
        box = stages.nth(self.random.randrange(stages.count())).bounding_box()
        shares = [(self.random.uniform(0.1, 0.75), self.random.uniform(0.35, 0.8)) for _ in range(count)]
        return [(box["x"] + x * box["width"], box["y"] + y * box["height"]) for x, y in shares]

    def press(self, name):
        """By the keyboard, so that the pointer stays where it is."""
        self.page.locator("main").get_by_role("button", name=name, exact=True).first.press("Enter")
        return name

    def say(self, sentence):
        self.tab.say(sentence)
        return sentence

    def sentence(self):
        return self.say(self.random.choice(SENTENCES) + self.random.choice(PLACES))

    def layout_sentence(self):
        return self.say(self.random.choice(LAYOUTS))

    def layout_menu(self):
        item = self.random.choice(("One chart", "Two charts", "Three charts", "Four charts"))
        self.press("Layout and set-ups")
        self.page.get_by_role("menuitem", name=item).press("Enter")
        return item

    def interval(self):
        return self.press(self.random.choice(list(INTERVALS)))

    def button(self):
        return self.press(self.random.choice(("1D", "1M", "1Y", "MAX", "Log scale", "Reset view")))

    def undo(self):
        return self.press(self.random.choice(("Undo", "Undo", "Redo")))

    def click(self):
        self.page.mouse.click(*self.somewhere()[0])

    def drag(self):
        self.chart.drag(*self.somewhere(2))

    def wheel(self):
        self.page.mouse.wheel(0, self.random.choice((-600, 600)))

    def draw(self):
        pen = self.press(self.random.choice(("Trendline", "Level", "Fibonacci", "Zone", "Ray")))
        self.chart.drag(*self.somewhere(2))
        self.page.keyboard.press("Escape")
        return pen

    def step(self):
        self.page.mouse.move(*self.somewhere()[0])
        weights = {
            self.sentence: 8, self.layout_sentence: 3, self.layout_menu: 1, self.interval: 3, self.button: 2,
            self.undo: 2, self.click: 2, self.drag: 2, self.wheel: 1, self.draw: 2,
        }  # fmt: skip
        (act,) = self.random.choices(list(weights), list(weights.values()))
        return f"{act.__name__} {act() or ''}"

    def disagreements(self):
        shown, state = self.page.evaluate(READ_PAGE), self.chart.state()
        if shown["busy"] or self.calls_under_way or len(shown["charts"]) != len(state["charts"]):
            return [("not settled", shown)]
        marked = [INTERVALS.get(each, each) for each in shown["interval"]]
        pairs = [
            (shown["symbol"], state["symbol"]),
            (shown["log"], state["scale"] == "log"),
            (marked, [state["interval"]]),
            (set(shown["timeframe"]) - {state["timeframe"], "MAX"}, set()),
        ]
        for number, (seen, chart) in enumerate(zip(shown["charts"], state["charts"], strict=True), 1):
            compared = ["own", *(f"compare {symbol}" for symbol in chart["compare"])] * bool(chart["compare"])
            rows = ["bar", *compared, *(each["id"] for each in chart["indicators"])]
            pairs += [
                (seen["problem"], []),
                (seen["active"], number == state["active"]),
                (seen["title"][0], chart["symbol"]),
                (
                    seen["title"][1:2],
                    seen["title"][1:2] if chart["interval"] == "auto" else [chart["interval"]],
                ),
                ("Heikin-Ashi" in seen["title"], chart["style"] == "heikin_ashi"),
                (seen["rows"], sorted(rows)),
            ]
        return [(seen, held) for seen, held in pairs if seen != held]


@pytest.mark.timeout(180 + 5 * STEPS)
def test_buttons_legends_and_state_agree_after_every_step(page, demo_server):
    errors, done = [], []
    page.on("pageerror", lambda error: errors.append(error.stack))
    user = User(page, demo_server)
    user.say("daily and weekly side by side")
    for _ in range(STEPS):
        done.append(user.step())
        deadline = time.monotonic() + AGREE_S
        while (wrong := user.disagreements()) and not errors and time.monotonic() < deadline:
            page.wait_for_timeout(30)
        assert (errors, wrong) == ([], []), f"Seed {SEED}, step {len(done)}, after {done[-8:]}"
