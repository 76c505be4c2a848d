"""A trade on each official feed's stream, to painted and to an alert's receiver; and scans on Alpaca.

Run `python -m bench.feeds` once the page is built. The feeds are the loopback ones of the tests, and the
server's clock is set to a morning on which New York trades.
"""

import random
import statistics
import sys
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from queue import Queue

from playwright.sync_api import Page, sync_playwright

from chartspeak.market.instruments import instrument_of
from chartspeak.market.symbols.built_in import built_in_list
from tests.fake_feeds import DAY_S, Fake, FakeAlpaca, FakeCoinbase, at_a_time
from tests.harness import Server, eventually, launch_chromium
from tests.market.stage import at, rows

MORNING = at("2026-06-10 10:01:00")
ROUNDS = 20
MOST_PAINT_MS, MOST_ALERT_MS = 250, 1_000
MOST_A_MINUTE, MOST_NEXT_DAY = 200, 10

WHEN_PAINTED = """(price) => { window.paintedAt = new Promise((resolve) => {
  const look = () => {
    const legend = document.querySelector(".legend-row").parentElement;
    if (!legend.textContent.includes(price)) return requestAnimationFrame(look);
    requestAnimationFrame(() => {
      for (const canvas of document.querySelectorAll("canvas"))
        canvas.getContext("2d").getImageData(0, 0, 1, 1);
      resolve(Date.now());
    });
  };
  look();
}); }"""

received: Queue[float] = Queue()


class Receiver(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        received.put(time.time())
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(204)
        self.end_headers()

    def log_message(self, *_: object) -> None:
        pass


def serve(home: Path, now: int, *feeds: Fake, **environment: str) -> Server:
    clock, command = at_a_time(now)
    for feed in feeds:
        feed.clock = clock
        environment |= feed.environment()
    server = Server(home, "--data", "alpaca", command=command, **environment)
    server.http.timeout = 600
    return server


def latencies(server: Server, page: Page, feed: FakeAlpaca | FakeCoinbase, symbol: str) -> list[list[float]]:
    """Milliseconds from each trade to its paint and to its alert. Another trade comes shortly before each."""
    server.call("load_chart", symbol=symbol)
    server.call("set_chart_interval", interval="1m", timeframe="1D")
    page.goto(server.url)
    page.wait_for_selector(".legend-row")
    eventually(lambda: symbol in feed.subscribed())
    paints, alerts = [], []
    for step in range(1, ROUNDS + 1):
        price = 100 + step * 0.11
        server.call("create_alert", price=round(price - 0.01, 2))
        page.evaluate(WHEN_PAINTED, f"{price:.2f}")
        time.sleep(0.3)
        feed.trade(symbol, round(price - 0.05, 2))
        time.sleep(random.uniform(0, 0.3))
        sent = time.time()
        feed.trade(symbol, round(price, 2))
        paints.append(page.evaluate("paintedAt") - sent * 1_000)
        alerts.append((received.get(timeout=10) - sent) * 1_000)
    return [paints, alerts]


def streams(home: Path) -> bool:
    receiver = HTTPServer(("127.0.0.1", 0), Receiver)
    threading.Thread(target=receiver.serve_forever, daemon=True).start()
    webhook, met = f"http://127.0.0.1:{receiver.server_port}", True
    with FakeAlpaca() as alpaca, FakeCoinbase() as coinbase, sync_playwright() as playwright:
        feeds = ((alpaca, "AAPL"), (coinbase, "BTC-USD"))
        for feed, symbol in feeds:
            feed.days[symbol] = rows((MORNING // DAY_S - 1_000) * DAY_S, DAY_S, [100] * 1_000)
            feed.add_minutes(symbol, rows(MORNING - 60 * 5_000, 60, [100] * 5_000))
        with serve(home, MORNING, alpaca, coinbase, CHARTSPEAK_WEBHOOK_URL=webhook) as server:
            page = launch_chromium(playwright).new_page(viewport={"width": 1440, "height": 900})
            print(f"{'A trade, ms':28}{'median':>8}{'worst':>8}  target")
            for feed, symbol in feeds:
                goals = (("to painted", MOST_PAINT_MS), ("to the receiver", MOST_ALERT_MS))
                for (goal, most_ms), times in zip(goals, latencies(server, page, feed, symbol), strict=True):
                    met &= (in_time := max(times) <= most_ms)
                    figures = f"{statistics.median(times):8.0f}{max(times):8.0f}"
                    print(
                        f"{feed.name.title():9}{goal:19}{figures}  {most_ms}{'' if in_time else '  MISSED'}"
                    )
    return met


def scans(home: Path) -> bool:
    """With every day since 2016, and a dividend each quarter."""
    days = instrument_of("SPY", "alpaca").hours.trading_days(2016, 2026) * DAY_S
    table = [(day, 99.5, 101.25, 98.75, 100.5, 1_000_000) for day in days[days < MORNING + DAY_S].tolist()]
    dates = [f"{year}-{month:02}-09" for year in range(2016, 2027) for month in (2, 5, 8, 11)]
    names, counts = [symbol.replace("-", ".") for symbol in built_in_list("sp500")], []
    with FakeAlpaca() as alpaca:
        alpaca.actions = [
            ("cash_dividend", {"symbol": name, "ex_date": date, "process_date": date, "rate": 0.5})
            for date in dates
            for name in names
        ]
        for title, now, held in (("Cold", MORNING, table[:-1]), ("The next day's", MORNING + DAY_S, table)):
            alpaca.days, alpaca.requests = dict.fromkeys(names, held), []
            with serve(home, now, alpaca) as server:
                started = time.perf_counter()
                scan = server.call("screen_watchlist", list="sp500", condition="close > sma(200)")["result"]
                took_s = time.perf_counter() - started
            assert not scan["failed"], scan["failed"][:3]
            sent = [at for at, *_ in alpaca.requests]
            counts.append((len(sent), max(sum(at - 60 < each <= at for each in sent) for at in sent)))
            print(f"{title} S&P 500 scan: {took_s:.1f} s, {len(sent)} requests, {counts[-1][1]} in a minute")
    return counts[0][1] <= MOST_A_MINUTE and counts[1][0] <= MOST_NEXT_DAY


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(not all([streams(Path(scratch, "streams")), scans(Path(scratch, "scans"))]))
