"""Alpaca and Coinbase on loopback, written from their documents. They refuse what the real ones refuse.

    with FakeAlpaca() as alpaca:
        alpaca.days["AAPL"] = [(midnight_utc, open, high, low, close, volume), ...]   # finished days
        serve("--data", "alpaca", **alpaca.environment())
        alpaca.trade("AAPL", 231.5)          # joins its minute's bar, and is streamed

Symbols are in the feed's own spelling.
"""

import base64
import json
import re
import sys
import threading
import time
from collections import defaultdict
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache, partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit
from zoneinfo import ZoneInfo

from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

DAY_S = 86_400
NEW_YORK = ZoneInfo("America/New_York")
KEY_ID, SECRET = "PKFAKEKEYID0123456789", "fake-secret-0123456789abcdefghij"


def at_a_time(now):
    """A clock that runs on from then, and a command for a server that keeps the same time."""
    shift_s = now - time.time()
    shifted = f"import time; real = time.time; time.time = lambda: real() + {shift_s}"
    command = (sys.executable, "-c", f"{shifted}; from chartspeak.cli import main; main()")
    return lambda: time.time() + shift_s, command


@cache
def stamp(at):
    return datetime.fromtimestamp(at, UTC).isoformat().replace("+00:00", "Z")


def seconds(text):
    return datetime.fromisoformat(text).timestamp()


@cache
def new_york_midnight(day):
    return int(datetime.fromtimestamp(day, UTC).replace(tzinfo=NEW_YORK).timestamp())


def in_session(at):
    return "09:30" <= f"{datetime.fromtimestamp(at, NEW_YORK):%H:%M}" < "16:00"


def grouped(rows, step_s):
    """Longer bars on the clock's boundaries."""
    bars = {}
    for at, opening, high, low, close, volume in rows:
        start = at - at % step_s
        _, first, highest, lowest, _, before = bars.get(start, (start, opening, high, low, close, 0))
        bars[start] = (start, first, max(high, highest), min(low, lowest), close, before + volume)
    return list(bars.values())


class Fake:
    def __init__(self, clock=time.time):
        self.clock = clock
        self.days = {}
        self.minutes = defaultdict(dict)
        """By symbol and time, rows."""
        self.requests = []
        """The time, path, query and status of each."""
        self.failures = []
        """Each answers one request: a status, and a body as text or JSON."""
        self.status = 200
        self.streaming = True
        self.sockets = {}
        """Each open connection, with its symbols by channel."""
        self._lock = threading.Lock()

    def __enter__(self):
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), partial(_Handler, self), bind_and_activate=False)
        self._http.request_queue_size = 64
        self._http.server_bind()
        self._http.server_activate()
        self._stream = serve(self._attend, "127.0.0.1", 0, process_request=self._admit, close_timeout=0.1)
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        threading.Thread(target=self._stream.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        self._http.server_close()
        self._stream.shutdown()

    def environment(self):
        return {
            f"CHARTSPEAK_{self.name}_URL": f"http://127.0.0.1:{self._http.server_port}",
            f"CHARTSPEAK_{self.name}_STREAM_URL": f"ws://127.0.0.1:{self._stream.socket.getsockname()[1]}",
        }

    def add_minutes(self, symbol, rows):
        self.minutes[symbol] |= {row[0]: row for row in rows}

    def record(self, symbol, price, size, at):
        start = int(at) // 60 * 60
        earlier = [self.minutes[symbol][start]] if start in self.minutes[symbol] else []
        self.add_minutes(symbol, grouped([*earlier, (start, price, price, price, price, size)], 60))

    def subscribed(self):
        return set().union(*(channels[self.trades_channel] for channels in list(self.sockets.values())))

    def send(self, channel, symbol, frame):
        for socket, channels in list(self.sockets.items()):
            if symbol in channels[channel]:
                with suppress(ConnectionClosed):
                    socket.send(json.dumps(frame))

    def drop(self):
        """The stream closes, and stays away until `streaming` is set again."""
        self.streaming, dropped = False, list(self.sockets)
        self.sockets.clear()
        for socket in dropped:
            socket.close(1011)

    def statuses(self):
        return [status for *_, status in self.requests]

    def respond(self, path, query, headers):
        with self._lock:
            now = self.clock()
            sent = [at for at, *_ in self.requests if at > now - self.window_s]
            if self.failures:
                status, body = self.failures.pop(0)
            elif self.status != 200:
                status, body = self.status, "<html>Error</html>"
            elif len(sent) >= self.limit:
                status, body = 429, {"message": "too many requests."}
            else:
                status, body = self.answer(path, query, headers)
            self.requests.append((now, path, query, status))
            return status, body, self.limit_headers([*sent, now])

    def limit_headers(self, sent):
        return {}

    def _admit(self, socket, _):
        return None if self.streaming else socket.respond(503, "Unavailable")

    def _attend(self, socket):
        with suppress(ConnectionClosed):
            self.converse(socket, lambda frame: socket.send(json.dumps(frame)))
        self.sockets.pop(socket, None)


class FakeAlpaca(Fake):
    name, trades_channel, window_s = "ALPACA", "trades", 60

    def __init__(self, clock=time.time):
        super().__init__(clock)
        self.paid = False
        self.page_rows = 10_000
        self.empty_pages = False
        """Whether every other page has no bars, and still a successor."""
        self.invalid = set()
        self.actions = []
        """Each a type and its fields."""
        self.most_symbols = 30
        self.taken = False
        """Whether another program has the account's stream."""
        self.stream_errors = []

    @property
    def limit(self):
        return 10_000 if self.paid else 200

    def environment(self):
        return super().environment() | {"APCA_API_KEY_ID": KEY_ID, "APCA_API_SECRET_KEY": SECRET}

    def limit_headers(self, sent):
        left, reset = max(self.limit - len(sent), 0), int(sent[0]) + 61
        return {"X-RateLimit-Limit": self.limit, "X-RateLimit-Remaining": left, "X-RateLimit-Reset": reset}

    def trade(self, symbol, price, size=100, conditions=("@",)):
        at = self.clock()
        if not set(conditions) & set("ICHMNPQRUVZ479GW"):
            self.record(symbol, price, size, at)
        when = f"{datetime.fromtimestamp(at, UTC):%Y-%m-%dT%H:%M:%S.%f}123Z"
        trade = {"T": "t", "S": symbol, "i": 1, "x": "V", "p": price, "s": size, "t": when, "z": "C"}
        self.send("trades", symbol, [trade | {"c": list(conditions)}])

    def send_minute(self, symbol, row, *, corrected=False):
        self.add_minutes(symbol, [row])
        channel, kind = ("updatedBars", "u") if corrected else ("bars", "b")
        self.send(channel, symbol, [{"T": kind, "S": symbol, **self._bar(row)}])

    def answer(self, path, query, headers):
        if (headers.get("APCA-API-KEY-ID"), headers.get("APCA-API-SECRET-KEY")) != (KEY_ID, SECRET):
            return 403, "<html><h1>403 Forbidden</h1></html>"
        routes = {"/v2/stocks/bars": self._bars, "/v1/corporate-actions": self._actions}
        if path not in routes:
            return 404, {"message": "endpoint not found."}
        symbols = sorted(query["symbols"].split(","))
        for symbol in symbols:
            if symbol in self.invalid or not re.fullmatch(r"[A-Z][A-Z.]*", symbol):
                return 400, {"message": f"invalid symbol: {symbol}"}
        return routes[path](symbols, query)

    def _bars(self, symbols, query):
        timeframe = re.fullmatch(r"([1-5]?\d)Min|1Day", query.get("timeframe", ""))
        start, end, limit = seconds(query["start"]), seconds(query["end"]), int(query.get("limit", 1_000))
        if not timeframe or not 0 < limit <= 10_000 or query.get("feed") not in ("sip", "iex"):
            return 400, {"message": "invalid query parameter"}
        if end < start:
            return 400, {"message": "end should not be before start"}
        if query["feed"] == "sip" and not self.paid and end > self.clock() - 900:
            return 403, {"message": "subscription does not permit querying recent SIP data"}
        turn, first, skip = json.loads(base64.b64decode(query.get("page_token", "")) or "[0, 0, 0]")
        room = 0 if self.empty_pages and turn % 2 == 0 else min(limit, self.page_rows)
        bars, token = {}, None
        for place, symbol in list(enumerate(symbols))[first:]:
            rows = [row for row in self._rows(symbol, timeframe[1], end, query) if start <= row[0] <= end]
            if taken := rows[skip : skip + room]:
                bars[symbol] = [self._bar(row, 0.02 if query["feed"] == "iex" else 1) for row in taken]
            if len(rows) > skip + room:
                token = base64.b64encode(json.dumps([turn + 1, place, skip + room]).encode()).decode()
                break
            room, skip = room - len(taken), 0
        return 200, {"bars": bars, "next_page_token": token}

    def _rows(self, symbol, minutes, end, query):
        """Minutes include extended hours. A day's prices do not."""
        assert query["adjustment"] == "split"
        done = min(end, self.clock() - 60)
        rows = sorted(row for row in list(self.minutes[symbol].values()) if row[0] <= done)
        if minutes:
            return grouped(rows, 60 * int(minutes))
        days = [*grouped([row for row in rows if in_session(row[0])], DAY_S), *self.days.get(symbol, ())]
        return sorted({row[0]: (new_york_midnight(row[0]), *row[1:]) for row in days}.values())

    def _bar(self, row, share=1):
        return {
            "t": stamp(row[0]),
            "o": row[1],
            "h": row[2],
            "l": row[3],
            "c": row[4],
            "v": int(row[5] * share),
        }

    def _actions(self, symbols, query):
        limit, first, today = (
            int(query.get("limit", 100)),
            int(query.get("page_token", 0)),
            stamp(self.clock())[:10],
        )
        if limit > 1_000 or not all(
            re.fullmatch(r"\d{4}-\d\d-\d\d", query.get(end, today)) for end in ("start", "end")
        ):
            return 400, {"message": "invalid query parameter"}
        found, asked = defaultdict(list), set(symbols)
        fitting = [
            (kind, fields)
            for kind, fields in self.actions
            if kind in query["types"].split(",") and fields["symbol"] in asked
            if query.get("start", today) <= fields["process_date"] <= query.get("end", today)
        ]
        for kind, fields in fitting[first : first + limit]:
            found[f"{kind}s"].append(fields)
        token = str(first + limit) if len(fitting) > first + limit else None
        return 200, {"corporate_actions": found, "next_page_token": token}

    def converse(self, socket, say):
        def refuse(code, text):
            self.stream_errors.append(code)
            say([{"T": "error", "code": code, "msg": text}])

        say([{"T": "success", "msg": "connected"}])
        frame = json.loads(socket.recv(10))
        if frame.get("action") != "auth":
            return refuse(401, "not authenticated")
        if (frame["key"], frame["secret"]) != (KEY_ID, SECRET):
            return refuse(402, "auth failed")
        if socket.request.path not in ("/v2/iex", "/v2/sip")[: 1 + self.paid]:
            return refuse(409, "insufficient subscription")
        if self.taken or any(other.request.path == socket.request.path for other in list(self.sockets)):
            return refuse(406, "connection limit exceeded")
        channels = self.sockets[socket] = {"trades": set(), "bars": set(), "updatedBars": set()}
        say([{"T": "success", "msg": "authenticated"}])
        for frame in map(json.loads, socket):
            change = {"subscribe": set.union, "unsubscribe": set.difference}.get(frame.pop("action", None))
            if not change or not any(frame.values()) or not frame.keys() <= channels.keys():
                refuse(400, "invalid syntax")
            elif len(change(channels["trades"], frame.get("trades", ()))) > self.most_symbols:
                refuse(405, "symbol limit exceeded")
            else:
                channels |= {name: change(channels[name], symbols) for name, symbols in frame.items()}
                say([{"T": "subscription", **{name: sorted(each) for name, each in channels.items()}}])


class FakeCoinbase(Fake):
    name, trades_channel, window_s, limit = "COINBASE", "matches", 1, 10

    def __init__(self, clock=time.time):
        super().__init__(clock)
        self.off_the_stream = set()

    def trade(self, product, price, size=0.5):
        self.record(product, price, size, self.clock())
        self.send("matches", product, self._match("match", product, price, size))

    def _match(self, kind, product, price, size):
        when = f"{datetime.fromtimestamp(self.clock(), UTC):%Y-%m-%dT%H:%M:%S.%f}Z"
        return {"type": kind, "product_id": product, "price": str(price), "size": str(size), "time": when}

    def answer(self, path, query, headers):
        product = path.removeprefix("/products/").removesuffix("/candles")
        if not headers.get("User-Agent"):
            return 400, {"message": "User-Agent header is required."}
        if product not in self.days:
            return 404, {"message": "NotFound"}
        step_s, start, end = int(query["granularity"]), seconds(query["start"]), seconds(query["end"])
        if step_s not in (60, 300, 900, 3_600, 21_600, DAY_S):
            return 400, {"message": "Unsupported granularity"}
        if start > end:
            return 400, {"message": "start must be before end"}
        if (end - start) / step_s > 300:
            return 400, {"message": "granularity too small for the requested time range."}
        rows = sorted(self.minutes[product].values())
        rows = grouped([*self.days[product], *rows] if step_s == DAY_S else rows, step_s)
        # Newest first, low and high before the open, and with a row from before the start.
        return 200, [
            [t, lo, hi, o, c, v] for t, o, hi, lo, c, v in reversed(rows) if start - step_s <= t <= end
        ]

    def converse(self, socket, say):
        channels = self.sockets[socket] = {"matches": set(), "heartbeat": set()}
        frame = json.loads(socket.recv(5))
        while True:
            products, subscribing = frame["product_ids"], frame["type"] == "subscribe"
            if unknown := [each for each in products if each not in self.days.keys() - self.off_the_stream]:
                reason = f"{unknown[0]} is not a valid product"
                say({"type": "error", "message": "Failed to subscribe", "reason": reason})
            else:
                change = set.union if subscribing else set.difference
                after = {name: change(channels[name], products) for name in frame["channels"]}
                told = [{"name": name, "product_ids": sorted(each)} for name, each in after.items()]
                say({"type": "subscriptions", "channels": told})
                channels |= after
                for product in products if subscribing else ():
                    say(self._match("last_match", product, self.days[product][-1][4], 1_000))
            frame = json.loads(socket.recv())


class _Handler(BaseHTTPRequestHandler):
    protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

    def __init__(self, fake, *arguments):
        self.fake = fake
        with suppress(ConnectionError):
            super().__init__(*arguments)

    def do_GET(self):
        url = urlsplit(self.path)
        status, body, headers = self.fake.respond(url.path, dict(parse_qsl(url.query)), self.headers)
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(data), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass
