"""A grammar turn over HTTP on Redis, against a FastAPI handler that reads and writes one Redis key.

Each turn really changes its chart: `chart_context` puts it back on AAPL with no indicators first.
"""

import asyncio
import itertools
import os
import sys
import tempfile
import time
from contextlib import asynccontextmanager
from statistics import median

import uvloop
from fastapi import FastAPI
from pydantic import BaseModel
from redis.asyncio import Redis as RedisClient

from bench.wire import Connection, timed_ms
from tests.harness import ROOT, Redis, Server

PATH = "/api/agent/voice-query"
BATCHES, TURNS, CLIENTS = 60, 20, 16
EARLIER_TURNS, CROWD = 1_000, 10_000


class Query(BaseModel):
    query: str
    session_id: str


@asynccontextmanager
async def connected(app):
    async with RedisClient.from_url(os.environ["REDIS_URL"]) as app.state.redis:
        yield


baseline = FastAPI(lifespan=connected)


@baseline.post(PATH)
async def read_and_write(request: Query) -> dict[str, str]:
    await baseline.state.redis.get(request.session_id)
    await baseline.state.redis.set(request.session_id, request.query)
    return {"text": request.query}


@baseline.get("/healthz")
async def health() -> None:
    pass


class Baseline(Server):
    def command(self):
        serve = ["-m", "uvicorn", "bench.turn:baseline", "--app-dir", str(ROOT), "--no-access-log"]
        return [sys.executable, *serve, "--port", str(self.port)]


async def turn(connection, session):
    context = {"symbol": "AAPL", "timeframe": "1Y", "indicators": []}
    body = {"query": "Show me Tesla and add RSI", "session_id": session, "chart_context": context}
    answer = await connection.post(PATH, body)
    assert answer.startswith(b'{"text"') or b'["LOAD:TSLA","INDICATOR:RSI:ON"]' in answer, answer


async def latency_ms(server, sessions):
    async with Connection(server.port) as connection:
        return median([await timed_ms(turn(connection, next(sessions))) for _ in range(TURNS)])


async def per_second(server, sessions, turns):
    async def client(names):
        async with Connection(server.port) as connection:
            for name in names:
                await turn(connection, name)

    start = time.perf_counter()
    await asyncio.gather(*(client([next(sessions) for _ in range(turns)]) for _ in range(CLIENTS)))
    return CLIENTS * turns / (time.perf_counter() - start)


async def measure(bare, ours, crowded):
    fresh, old = (f"s{number}" for number in itertools.count()), itertools.repeat("old")
    await per_second(crowded, fresh, CROWD // CLIENTS)
    for _ in range(EARLIER_TURNS // TURNS):
        await latency_ms(ours, old)
    await per_second(bare, fresh, TURNS)
    latencies = [
        [await latency_ms(*each) for each in ((bare, fresh), (ours, fresh), (ours, old), (crowded, fresh))]
        for _ in range(BATCHES)
    ]
    rates = [[await per_second(server, fresh, 2 * TURNS) for server in (bare, ours)] for _ in range(5)]
    return [list(map(median, zip(*rows, strict=True))) for rows in (latencies, rates)]


def main(folder):
    with (
        Redis(folder) as redis,
        Redis(folder) as other_redis,
        Baseline(folder, REDIS_URL=redis.url) as bare,
        Server(folder, REDIS_URL=redis.url) as ours,
        Server(folder, REDIS_URL=other_redis.url) as crowded,
    ):
        (bare_ms, fresh_ms, old_ms, crowd_ms), (bare_rate, rate) = uvloop.run(measure(bare, ours, crowded))
    rows = [
        ("latency, ms", fresh_ms, bare_ms, fresh_ms / bare_ms, 6),
        (f"turns a second, {CLIENTS} clients", rate, bare_rate, bare_rate / rate, 6),
        (f"after {EARLIER_TURNS:,} turns, ms", old_ms, fresh_ms, old_ms / fresh_ms, 1.2),
        (f"among {CROWD:,} sessions, ms", crowd_ms, fresh_ms, crowd_ms / fresh_ms, 1.2),
    ]
    print(f"{'':<30}{'chartspeak':>11}{'baseline':>10}{'times the cost':>16}{'at most':>9}")
    for name, measured, base, ratio, target in rows:
        print(f"{name:<30}{measured:>11.2f}{base:>10.2f}{ratio:>16.2f}{target:>9}")
    return any(ratio > target for *_, ratio, target in rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(scratch))
