"""Yahoo Finance on loopback, its price stream included, for the unmodified yfinance.

    with FakeYahoo() as yahoo:                # aims this process's yfinance at it
        yahoo.add("AAPL", "1d", [(time, open, high, low, close, volume), ...])
        async with open_market("yahoo", store, home) as market: ...
        yahoo.status = 429                    # every answer, until it is 200 again
        yahoo.tick("AAPL", 231.5, at)

For a server process: `serve("--data", "yahoo", command=yahoo.command())`. Never add `--workers`: the workers
would not be aimed, and no guard in Python stops curl from reaching the real Yahoo.
"""

import base64
import json
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit
from zoneinfo import ZoneInfo

import yfinance
from curl_cffi.requests import Session
from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve
from yfinance.data import YfData
from yfinance.pricing_pb2 import PricingData

from chartspeak.market.feeds.yahoo import probe

LOOK_BACK_DAYS = {"1m": 8, "5m": 60, "1h": 730}
NOT_FOUND = {"code": "Not Found", "description": "No data found, symbol may be delisted"}


def aim(url, stream_url):
    """Send every request that yfinance or the start-up probe makes to the fake. It is never undone."""

    class Redirected(Session):
        def request(self, method, url, *arguments, **options):
            return super().request(method, f"{fake}/{url.partition('://')[2]}", *arguments, **options)

    fake = url
    YfData(session=Redirected(trust_env=False))
    YfData.cache_get.cache_clear()
    yfinance.AsyncWebSocket = partial(yfinance.live.AsyncWebSocket, url=stream_url)
    probe.URL = f"{url}/query2.finance.yahoo.com/v8/finance/chart/SPY"


@dataclass
class Instrument:
    timezone: str
    currency: str
    session: tuple[int, int] | None
    rows: dict
    dividend_factor: float
    splits: dict
    last_trade: tuple[int, float] | None


class FakeYahoo:
    def __init__(self, clock=time.time):
        self.clock = clock
        self.status = 200
        self.answering = threading.Event()
        """Clear it to make chart requests hang."""
        self.answering.set()
        self.requests = []
        """The (symbol, parameters) of each request for bars, but for yfinance's look-up of the time zone."""
        self.hits = 0
        """Requests of any kind."""
        self.charts = {}
        """By symbol, a whole (status, JSON) to answer with."""
        self.searches = {}
        """By query, the JSON to answer with."""
        self.extended = {}
        """By symbol and interval, rows of the pre-market and after-hours."""
        self.stories = []
        self.earnings = {}
        """By symbol, epoch seconds."""
        self.streaming = True
        """Whether the stream accepts connections."""
        self.sockets = {}
        """Each open connection, with the symbols that it has subscribed to."""
        self._instruments = {}

    def __enter__(self):
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), partial(_Handler, self))
        self._stream = serve(self._attend, "127.0.0.1", 0, process_request=self._admit)
        self.url = f"http://127.0.0.1:{self._http.server_port}"
        self.stream_url = f"ws://127.0.0.1:{self._stream.socket.getsockname()[1]}"
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        threading.Thread(target=self._stream.serve_forever, daemon=True).start()
        aim(self.url, self.stream_url)
        return self

    def __exit__(self, *_):
        self.answering.set()
        self.unplug()
        self._stream.shutdown()

    def unplug(self):
        """From now on, connections are refused."""
        self._http.shutdown()
        self._http.server_close()

    def command(self):
        return [sys.executable, "-P", __file__, self.url, self.stream_url]

    def add(
        self,
        symbol,
        interval,
        rows,
        *,
        timezone="America/New_York",
        currency="USD",
        session=None,
        dividends=1.0,
        splits=None,
        last_trade=None,
    ):
        """A daily row's time is its session's open, as at Yahoo. `dividends` scales the adjusted close.

        `splits` gives ratios by time. `last_trade` is a time and a price, by default the last row's.
        """
        earlier = self._instruments[symbol].rows if symbol in self._instruments else {}
        self._instruments[symbol] = Instrument(
            timezone, currency, session, earlier | {interval: rows}, dividends, splits or {}, last_trade
        )

    def subscribed(self):
        return set().union(*list(self.sockets.values()))

    def tick(self, symbol, price, at, *, day_volume=0, market_hours=1):
        data = PricingData(
            id=symbol, price=price, time=int(at * 1_000), day_volume=day_volume, market_hours=market_hours
        )
        self.send({"type": "pricing", "message": base64.b64encode(data.SerializeToString()).decode()})

    def send(self, frame):
        for socket in list(self.sockets):
            socket.send(json.dumps(frame))

    def drop(self, code=1011):
        """Close the stream's connections: 1000 is a clean close."""
        for socket in list(self.sockets):
            socket.close(code)

    def _admit(self, socket, _):
        return None if self.streaming else socket.respond(503, "Unavailable")

    def _attend(self, socket):
        symbols = self.sockets[socket] = set()
        with suppress(ConnectionClosed):
            for frame in map(json.loads, socket):
                symbols.update(frame.get("subscribe", ()))
                symbols.difference_update(frame.get("unsubscribe", ()))
        del self.sockets[socket]

    def answer(self, host, path, query):
        self.hits += 1
        symbol = unquote(path.rpartition("/")[2])
        if path.endswith("getcrumb"):
            return 200, "crumb"
        if host.startswith(("fc.", "guce.")):
            return 404, "<html></html>"
        if "/chart/" in path:
            if "period1" in query:
                self.requests.append((symbol, query))
            self.answering.wait()
        if self.status != 200:
            return self.status, "Too Many Requests" if self.status == 429 else "<html>Error</html>"
        if "/chart/" in path:
            return self.charts.get(symbol) or self._chart(symbol, query)
        if path.endswith("/search"):
            return 200, self.searches.get(query["q"], {"quotes": [], "news": []})
        if host.startswith("nexus"):
            edges = [{"node": {"asset": {"__typename": "Story", **story}}} for story in self.stories]
            return 200, {"data": {"lightyearList": {"main": {"edges": edges}}}}
        if "/quoteSummary/" in path and symbol in self.earnings:
            events = {"calendarEvents": {"earnings": {"earningsDate": self.earnings[symbol]}}}
            return 200, {"quoteSummary": {"result": [events], "error": None}}
        return 404, {"finance": {"result": None, "error": NOT_FOUND}}

    def _chart(self, symbol, query):
        if symbol not in self._instruments:
            return 404, {"chart": {"result": None, "error": NOT_FOUND}}
        instrument, interval = self._instruments[symbol], query.get("interval", "1d")
        start = int(query.get("period1", 0))
        if (days := LOOK_BACK_DAYS.get(interval)) and start < self.clock() - days * 86_400:
            reason = (
                f"{interval} data not available. The requested range must be within the last {days} days."
            )
            return 422, {"chart": {"result": None, "error": {"code": "Unprocessable", "description": reason}}}
        rows = [row for row in instrument.rows.get(interval, ()) if row[0] >= start]
        if query.get("includePrePost", "").lower() == "true":
            rows = sorted(
                [*rows, *(row for row in self.extended.get((symbol, interval), ()) if row[0] >= start)]
            )
        result = {"meta": self._meta(instrument, rows), "indicators": {"quote": [{}]}}
        if rows:
            times, *columns = zip(*rows, strict=True)
            quote = dict(zip(("open", "high", "low", "close", "volume"), columns, strict=True))
            adjusted = [close and close * instrument.dividend_factor for close in quote["close"]]
            splits = {
                str(time): {"date": time, "numerator": ratio, "denominator": 1, "splitRatio": f"{ratio}:1"}
                for time, ratio in instrument.splits.items()
                if time >= start
            }
            result |= {
                "timestamp": times,
                "events": {"splits": splits} if splits else {},
                "indicators": {"quote": [quote], "adjclose": [{"adjclose": adjusted}]},
            }
        return 200, {"chart": {"result": [result], "error": None}}

    def _meta(self, instrument, rows):
        now = int(self.clock())
        start, end = instrument.session or (now - 3_600, now + 3_600)
        traded_at, price = instrument.last_trade or max(
            ((row[0], row[4]) for row in rows), default=(now, None)
        )
        zone = {
            "timezone": datetime.fromtimestamp(now, ZoneInfo(instrument.timezone)).tzname(),
            "gmtoffset": 0,
        }
        return {
            "currency": instrument.currency,
            "instrumentType": "EQUITY",
            "exchangeTimezoneName": instrument.timezone,
            "validRanges": ["1d", "5d", "max"],
            "regularMarketTime": traded_at,
            "regularMarketPrice": price,
            "currentTradingPeriod": {"regular": {"start": start, "end": end, **zone}},
        }


class _Handler(BaseHTTPRequestHandler):
    def __init__(self, yahoo, *arguments):
        self.yahoo = yahoo
        super().__init__(*arguments)

    def do_GET(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        url = urlsplit(self.path)
        host, _, path = url.path[1:].partition("/")
        status, body = self.yahoo.answer(host, f"/{path}", dict(parse_qsl(url.query)))
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        with suppress(ConnectionError):
            self.send_response(status)
            self.send_header("Content-Length", str(len(data)))
            self.end_headers()
            self.wfile.write(data)

    def do_POST(self):
        self.do_GET()

    def log_message(self, *_):
        pass


if __name__ == "__main__":
    from chartspeak.cli import app

    aim(*sys.argv[1:3])
    app(sys.argv[3:])
