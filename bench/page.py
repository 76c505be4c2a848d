"""The page against the bare chart library, in one Chromium: Enter to painted, panning, and the script's size.

Run `python -m bench.page` once the page is built.
"""

import gzip
import re
import statistics
import sys
import tempfile
from pathlib import Path
from typing import Any

import httpx
import numpy as np
from playwright.sync_api import Browser, Page, ViewportSize, sync_playwright

from tests.browser.price_files import price_file, weekdays
from tests.harness import Server, answered, launch_chromium

IN_PAGE = Path(__file__).with_suffix(".js")
LIBRARY = Path(__file__).parents[1] / (
    "frontend/node_modules/lightweight-charts/dist/lightweight-charts.standalone.production.js"
)
VIEWPORT: ViewportSize = {"width": 1440, "height": 900}
SYMBOLS = ("MSFT", "AAPL")
INDICATORS = ("EMA", "RSI", "MACD")
WARM_UP, ROUNDS = 6, 30
PAN_ROUNDS, PAN_MS = 5, 1_500

MOST_TIMES_BARE = 3
MOST_TIMES_ONE_CHART = 2
LEAST_FRAME_RATE = 0.8
MOST_SCRIPT_KB = 150


class Session:
    def __init__(self, browser: Browser, server: Server, name: str) -> None:
        self.browser, self.server, self.name = browser, server, name
        self.chart: dict[str, Any] = {}

    def call(self, tool: str, **arguments: object) -> None:
        self.chart = self.server.call(tool, self.name, **arguments)["chart_state"]

    def series(self, **changes: object) -> dict[str, Any]:
        return answered(self.server.http.post("/api/series", json=self.chart | changes))

    def add_indicators(self) -> None:
        self.call("set_chart_timeframe", timeframe="5Y")
        for indicator in INDICATORS:
            self.call("add_chart_indicator", indicator=indicator)

    def open_product(self) -> Page:
        product = self.browser.new_page(viewport=VIEWPORT)
        product.add_init_script(path=IN_PAGE)
        product.goto(f"{self.server.url}/?session={self.name}")
        product.wait_for_selector(".legend-row")
        return product

    def open(self, all_series: list[dict[str, Any]]) -> tuple[Page, Page]:
        """The product's page, and the bare library showing the same series at the same size."""
        product, bare = self.open_product(), self.browser.new_page(viewport=VIEWPORT)
        for script in (LIBRARY, IN_PAGE):
            bare.add_script_tag(path=script)
        size = product.locator(".chart-canvas").bounding_box()
        bare.evaluate("([all, size]) => bench.bare(all, size)", [all_series, size])
        return product, bare


def enter_to_painted(session: Session) -> tuple[float, float]:
    """Median milliseconds for the product and the bare library, each from a real press of Enter."""
    session.add_indicators()
    all_series = [session.series(symbol=symbol) for symbol in SYMBOLS]
    assert [len(series["time"]) for series in all_series] == [1_000, 1_000]
    product, bare = session.open(all_series)
    product_ms, bare_ms = [], []
    for turn in range(WARM_UP + ROUNDS):
        symbol = SYMBOLS[turn % 2]
        product.fill("#command-line", f"show {symbol}")
        product_ms.append(_time_enter(product, "bench.timeEnter()"))
        assert product.inner_text(".legend-title").startswith(symbol)
        bare_ms.append(_time_enter(bare, f"bench.timeEnter(() => bench.show({(turn + 1) % 2}))"))
    product.close()
    bare.close()
    return statistics.median(product_ms[WARM_UP:]), statistics.median(bare_ms[WARM_UP:])


def with_four_charts(browser: Browser, server: Server) -> list[float]:
    """Median milliseconds with one chart, four, and four that are linked and so all change."""
    pages = []
    for name, charts, linked in (("one", 1, False), ("four", 4, False), ("linked", 4, True)):
        session = Session(browser, server, name)
        session.add_indicators()
        session.call("set_layout", charts=charts, linked=linked)
        pages.append(session.open_product())
    times_ms = np.zeros((WARM_UP + ROUNDS, len(pages)))
    for turn in range(WARM_UP + ROUNDS):
        # The order changes, so that none always pays for what the heaviest has left to do.
        for index in np.random.default_rng(turn).permutation(len(pages)):
            pages[index].fill("#command-line", f"show {SYMBOLS[turn % 2]}")
            times_ms[turn, index] = _time_enter(pages[index], "bench.timeEnter()")
    shown = [page.locator(".legend-title", has_text=SYMBOLS[turn % 2]).count() for page in pages]
    assert shown == [1, 4, 4]
    for page in pages:
        page.close()
    return list(np.median(times_ms[WARM_UP:], axis=0))


def _time_enter(page: Page, arm: str) -> float:
    page.evaluate(arm)
    page.wait_for_timeout(150)
    page.keyboard.press("Enter")
    return float(page.evaluate("bench.elapsed"))


def panning(session: Session, timeframe: str) -> tuple[float, float]:
    """Median frames a second, with 20,000 bars held and 100 drawings among those in view."""
    session.call("load_chart", symbol="SPY")
    session.call("set_chart_interval", interval="1d", timeframe=timeframe)
    series = session.series(reach=-(2**31))
    assert len(series["time"]) == 20_000
    _draw_a_hundred(session, series)
    product, bare = session.open([series])
    rates = [[page.evaluate(f"bench.pan({PAN_MS})") for page in (product, bare)] for _ in range(PAN_ROUNDS)]
    product.close()
    bare.close()
    product_rate, bare_rate = np.median(rates, axis=0)
    return product_rate, bare_rate


def _draw_a_hundred(session: Session, series: dict[str, Any]) -> None:
    time, close = series["time"], series["close"]
    first = time.index(series["shown"]["start"])
    random = np.random.default_rng(1)
    for n in range(100):
        start, end = (int(row) for row in np.sort(random.choice(range(first, len(time)), 2, replace=False)))
        if n == 0:
            start = 0  # A trendline from the very first bar makes the page hold them all.
        if n < 40:
            times = {"start_time": time[start], "end_time": time[end]}
            session.call("draw_trendline", start_price=close[start], end_price=close[end], **times)
        elif n < 90:
            session.call(
                "mark_price_level", price=close[start] + n / 1e4, label=f"Level {n}" if n % 2 else None
            )
        else:
            low, high = sorted((start, end), key=close.__getitem__)
            times = {"low_time": time[low], "high_time": time[high]}
            session.call("add_fibonacci_levels", low=close[low], high=close[high], **times)
    assert len(session.chart["drawings"]) == 100


def script_kb(http: httpx.Client) -> float:
    sources = re.findall(r'<script[^>]* src="([^"]+)"', http.get("/").text)
    assert sources, "The page is not built."
    return sum(len(gzip.compress(http.get(source).content)) for source in sources) / 1_000


def main() -> int:
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        folder = Path(scratch, "prices")
        folder.mkdir()
        for symbol, count in (("AAPL", 1_000), ("MSFT", 1_000), ("SPY", 20_000)):
            (folder / f"{symbol}.csv").write_text(price_file(weekdays(count), seed=ord(symbol[0])))
        with Server(Path(scratch, "home"), "--data", str(folder)) as server:
            browser = launch_chromium(playwright)
            ours_ms, bare_ms = enter_to_painted(Session(browser, server, "enter"))
            one_ms, *four_ms = with_four_charts(browser, server)
            pans = {span: panning(Session(browser, server, span), span) for span in ("1Y", "MAX")}
            size_kb = script_kb(server.http)

    target = f"at most {MOST_TIMES_BARE}"
    rows = [("Enter to painted, ms", ours_ms, bare_ms, target, ours_ms <= MOST_TIMES_BARE * bare_ms)]
    for name, ours in zip(("Four charts, ms", "Four linked charts, ms"), four_ms, strict=True):
        target = f"at most {MOST_TIMES_ONE_CHART} times one chart"
        rows.append((name, ours, one_ms, target, ours <= MOST_TIMES_ONE_CHART * one_ms))
    for span, (ours, bare) in pans.items():
        target = f"at least {LEAST_FRAME_RATE}"
        rows.append((f"Panning {span}, frames/s", ours, bare, target, ours >= LEAST_FRAME_RATE * bare))
    print(f"{'':24}{'page':>8}{'baseline':>9}{'ratio':>7}  target")
    for name, ours, bare, target, met in rows:
        print(f"{name:24}{ours:8.1f}{bare:9.1f}{ours / bare:7.2f}  {target}{'' if met else '  MISSED'}")
    small = size_kb < MOST_SCRIPT_KB
    print(
        f"{'Script, kB gzipped':24}{size_kb:8.1f}{'':16}  under {MOST_SCRIPT_KB}{'' if small else '  MISSED'}"
    )
    return 0 if small and all(met for *_, met in rows) else 1


if __name__ == "__main__":
    sys.exit(main())
