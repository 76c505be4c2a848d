"""Two servers and a durable Redis under seeded faults. FAULT_ROUNDS=20 makes it a long run."""

import asyncio
import itertools
import json
import os
import random
import re
import threading
from collections import Counter
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest
from websockets import WebSocketException, connect

from tests.harness import Redis, Server

ROUNDS = int(os.environ.get("FAULT_ROUNDS", "1"))
SEED = int(os.environ.get("FAULT_SEED", "1"))
SESSIONS = 24
SHARED_SESSIONS = 3
LINES_A_SYMBOL = 400
PRICES = "Date,Open,High,Low,Close\n2024-01-02,10,11,9,10\n2024-01-03,10,12,9,11\n"


class Hook(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.posted.append(json.loads(self.rfile.read(int(self.headers["Content-Length"])))["id"])
        self.send_response(204)
        self.end_headers()

    def log_message(self, *_):
        pass


class Trader:
    """Draws a line at a new price, again and again, through whichever server answers."""

    def __init__(self, name, servers, http):
        self.name, self.servers, self.http = name, servers, http
        self.chance = random.Random(f"{SEED} {name}")
        self.acknowledged, self.unsure = [], []
        self.retries = 0
        self.socket = self.frame = None
        self.reading = asyncio.Event()

    async def post(self, path, body):
        """The answer, or None if the trader cannot know what became of the request."""
        with suppress(httpx.TransportError):
            response = await self.http.post(self.chance.choice(self.servers).url + path, json=body)
            if response.status_code != 503:
                assert response.status_code == 200, response.text
                return response.json()
        await asyncio.sleep(0.05)
        return None

    async def tool(self, name, **arguments):
        return await self.post(f"/api/sessions/{self.name}/tools/{name}", arguments)

    async def trade(self, done):
        for price in range(1, LINES_A_SYMBOL):
            if done.is_set():
                return
            if self.chance.random() < 0.2:
                (
                    self.acknowledged if await self.tool("mark_price_level", price=price) else self.unsure
                ).append(price)
            else:
                body = {"query": f"line at {price}", "session_id": self.name, "request_id": str(price)}
                while not (reply := await self.post("/api/agent/voice-query", body)):
                    self.retries += 1
                assert reply["chart_commands"] == [f"LEVEL:{price}.00"], reply
                self.acknowledged.append(price)
            await asyncio.sleep(self.chance.random() * 0.05 * ROUNDS)

    async def keep_a_tab(self):
        while True:
            with suppress(OSError, TimeoutError, WebSocketException):
                url = self.chance.choice(self.servers).socket_url(self.name)
                async with connect(url, max_queue=1, close_timeout=0) as self.socket:
                    while await self.reading.wait():
                        if (frame := json.loads(await self.socket.recv()))["type"] == "state":
                            assert not self.frame or frame["seq"] >= self.frame["seq"]
                            self.frame = frame
                            await self.socket.send(json.dumps({"type": "rendered", "seq": frame["seq"]}))
            await asyncio.sleep(0.1)


class HastyTab:
    """Sends sentences without waiting for replies, and after any fault sends the unanswered again, in
    order.
    """

    def __init__(self, session, first_price, servers):
        self.session, self.servers = session, servers
        self.chance = random.Random(f"{SEED} {session} {first_price}")
        self.prices = iter(range(first_price, first_price + LINES_A_SYMBOL // 2))
        self.sent, self.unanswered, self.numbers = [], [], {}
        self.socket, self.resent = None, 0

    async def run(self, done):
        while self.unanswered or not done.is_set():
            with suppress(OSError, TimeoutError, WebSocketException):
                url = self.chance.choice(self.servers).socket_url(self.session)
                async with connect(url, close_timeout=0) as self.socket:
                    self.resent += len(self.unanswered)
                    for price in self.unanswered:
                        await self.send(price)
                    await self.converse(done)
            await asyncio.sleep(0.1)

    async def send(self, price):
        await self.socket.send(
            json.dumps({"type": "query", "query": f"line at {price}", "request_id": str(price)})
        )

    async def converse(self, done):
        while self.unanswered or not done.is_set():
            while len(self.unanswered) < 4 and not done.is_set() and (price := next(self.prices, None)):
                self.sent.append(price)
                self.unanswered.append(price)
                await self.send(price)
            frame = json.loads(await asyncio.wait_for(self.socket.recv(), 5))
            if frame["type"] == "error":
                assert frame["status"] == 503, frame
                return
            if frame["type"] == "reply" and (price := int(frame["request_id"])) in self.unanswered:
                assert frame["chart_commands"] == [f"LEVEL:{price}.00"], frame
                self.unanswered.remove(price)
                self.numbers[price] = frame["number"]


async def until(check):
    async with asyncio.timeout(60):
        for _ in itertools.count():
            if check():
                return
            await asyncio.sleep(0.05)


async def wreak(chance, redis, servers, traders, hasty, prices):
    def drawn():
        return sum(len(trader.acknowledged) for trader in traders)

    async def cut_sockets():
        for trader in chance.sample(traders, SESSIONS // 2) + chance.sample(hasty, len(hasty) // 2):
            if trader.socket:
                trader.socket.transport.abort()

    for round_number in range(ROUNDS):
        faults = [
            lambda: asyncio.to_thread(chance.choice(servers).restart),
            lambda: asyncio.to_thread(redis.restart),
            cut_sockets,
        ]
        for step, fault in enumerate(chance.sample(faults, len(faults))):
            enough = drawn() + SESSIONS
            await until(lambda enough=enough: drawn() >= enough)
            if (round_number, step) == (ROUNDS // 2, 0):
                prices.write_text(PRICES + "2024-01-04,11,99,11,12\n")
            await fault()


@pytest.mark.timeout(180 * ROUNDS)
async def test_nothing_is_lost_doubled_or_reordered_tabs_converge_and_alerts_fire_once(tmp_path):
    prices = tmp_path / "data" / "AAPL.csv"
    prices.parent.mkdir()
    prices.write_text(PRICES)
    with ThreadingHTTPServer(("127.0.0.1", 0), Hook) as hook, Redis(tmp_path, durable=True) as redis:
        hook.posted = []
        threading.Thread(target=hook.serve_forever, daemon=True).start()
        shared = {"REDIS_URL": redis.url, "CHARTSPEAK_WEBHOOK_URL": f"http://127.0.0.1:{hook.server_port}"}
        one, other = servers = [Server(tmp_path / name, "--data", prices.parent, **shared) for name in "ab"]
        with one, other:
            async with httpx.AsyncClient(timeout=30) as http, asyncio.TaskGroup() as tasks:
                traders = [Trader(f"t{number}", servers, http) for number in range(SESSIONS)]
                await asyncio.gather(*(trader.tool("create_alert", price=50) for trader in traders))
                for trader in traders[1:]:  # The first one's tab stays stalled until the end.
                    trader.reading.set()
                done = asyncio.Event()
                tabs = [tasks.create_task(trader.keep_a_tab()) for trader in traders]
                trading = [tasks.create_task(trader.trade(done)) for trader in traders]
                pairs = [
                    [HastyTab(f"h{n}", first, servers) for first in (1, 1_001)]
                    for n in range(SHARED_SESSIONS)
                ]
                hasty = [tab for pair in pairs for tab in pair]
                trading += [tasks.create_task(tab.run(done)) for tab in hasty]
                await wreak(random.Random(SEED), redis, servers, traders, hasty, prices)
                done.set()
                await asyncio.wait(trading)
                traders[0].reading.set()

                for trader in traders:
                    chart = one.chart(trader.name)
                    lines = [drawing["price"] for drawing in chart["drawings"]]
                    assert len(lines) == len(set(lines))
                    assert [price for price in lines if price not in trader.unsure] == trader.acknowledged
                    await until(lambda t=trader, c=chart: t.frame and t.frame["chart_state"] == c)
                for pair in pairs:
                    lines = [drawing["price"] for drawing in one.chart(pair[0].session)["drawings"]]
                    numbers = pair[0].numbers | pair[1].numbers
                    assert lines == sorted(numbers, key=numbers.get)
                    assert [[price for price in lines if price in tab.sent] for tab in pair] == [
                        tab.sent for tab in pair
                    ]
                await until(lambda: set(hook.posted) == {f"{trader.name}:a1" for trader in traders})
                for tab in tabs:
                    tab.cancel()
        hook.shutdown()
    logs = one.log() + other.log()
    assert sum(trader.retries for trader in traders) > 0
    assert sum(tab.resent for tab in hasty) > 0
    assert set(Counter(re.findall(r"\[ALERT\] (\w+)", logs)).values()) == {1}
    assert "Traceback" not in logs
