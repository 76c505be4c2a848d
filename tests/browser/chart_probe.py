"""Drives the chart as a user does, and reads it back from its axes, legend and canvas."""

import functools
import secrets
from datetime import datetime
from pathlib import Path

import numpy as np

from tests.harness import answered, eventually

HANDLE_RADIUS = 4.5
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}


def seconds(iso):
    return int(datetime.fromisoformat(iso).timestamp())


class Chart:
    """A new session's chart. Calls made before `open` set it up."""

    def __init__(self, page, server):
        self.page, self.server, self.session = page, server, secrets.token_hex(8)
        self.opened = False
        self.changes = []
        page.add_init_script(path=Path(__file__).with_suffix(".js"))
        page.on("request", self._note_change)

    def _note_change(self, request):
        _, _, tool = request.url.partition("/tools/")
        if tool and not tool.startswith(("list_", "get_", "mark_alerts")):
            self.changes.append(tool)

    def open(self):
        self.page.goto(f"{self.server.url}/?session={self.session}")
        self.opened = True
        self.settle()
        return self

    def call(self, tool, **arguments):
        answer = self.server.call(tool, self.session, **arguments)
        if self.opened:
            self.settle()
        return answer

    def settle(self):
        """Waits until the page has reported the server's latest state as painted."""
        seq = answered(self.server.http.get(f"/api/sessions/{self.session}"))["seq"]
        eventually(lambda: any(r["seq"] >= seq and not r["error"] for r in self.sent("rendered")))

    def state(self):
        return self.server.chart(self.session)

    def drawings_when(self, holds):
        eventually(lambda: holds(self.state()["drawings"]))
        self.settle()
        return self.state()["drawings"]

    def series(self, **changes):
        return answered(self.server.http.post("/api/series", json=self.state() | changes))

    def sent(self, kind):
        return self.page.evaluate("kind => probe.sent.filter(frame => frame.type === kind)", kind)

    def say(self, sentence):
        """Gives the view that the page sent with it."""
        count = len(self.sent("query"))
        self.page.fill("#command-line", sentence)
        self.page.keyboard.press("Enter")
        return eventually(lambda: self.sent("query")[count:])[0]["view"]

    def button(self, name):
        return self.page.locator(".chart").get_by_role("button", name=name, exact=True)

    def legend(self, row="bar"):
        return self.page.locator(f'.legend-row[data-row="{row}"]')

    def painted(self):
        return self.page.evaluate("probe.painted()")

    def texts(self):
        return [mark["text"] for mark in self.painted() if "text" in mark]

    def handles(self):
        return [(mark["x"], mark["y"]) for mark in self.painted() if mark.get("radius") == HANDLE_RADIUS]

    def pane(self):
        return self.page.locator(".chart-canvas canvas").first.bounding_box()

    def at(self, across, down):
        """A place on the price pane, by shares of its width and height."""
        box = self.pane()
        return box["x"] + across * box["width"], box["y"] + down * box["height"]

    def y_of(self, price):
        """Read from the labels of a linear axis. The median ignores tags that were moved aside."""
        right, bottom = self.at(1, 1)
        labels = sorted(
            (float(mark["text"].replace(",", "")), mark["y"])
            for mark in self.painted()
            if mark["x"] > right and mark["y"] < bottom and mark.get("text", "")[:1].isdigit()
        )
        prices, ys = np.array(labels).T
        apart = np.subtract.outer(prices, prices)
        slope = np.median(np.subtract.outer(ys, ys)[apart > 0] / apart[apart > 0])
        return float(np.median(ys - slope * prices) + slope * price)

    def time_at(self, x):
        """The bar that the legend describes with the mouse there."""
        self.page.mouse.move(x, self.at(0, 0.93)[1])
        return seconds(self.page.locator(".chart-legend time").get_attribute("datetime"))

    def drag(self, start, end):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=4)
        self.page.mouse.up()

    def pan(self, share):
        """Drags the bars to the right by a share of the pane. The library follows from the second move."""
        x, y = self.at(0.02, 0.97)
        self.page.mouse.move(x, y)
        self.page.mouse.down()
        self.page.mouse.move(x + 20, y, steps=2)
        self.page.mouse.move(x + 20 + share * self.pane()["width"], y)
        self.page.mouse.up()

    def swipe(self, start, end):
        places = np.linspace(start, end, 5).tolist()
        for kind, (x, y) in zip(["touchStart", *["touchMove"] * 4], places, strict=True):
            self._devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
        # The finger rests before it lifts. Else Chromium flings, and spends the next tap on stopping that.
        self.page.wait_for_timeout(150)
        self._devtools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    @functools.cached_property
    def _devtools(self):
        return self.page.context.new_cdp_session(self.page)
