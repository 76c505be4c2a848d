"""A process with 2,000 open sockets, each on its own session, against a process with one."""

import itertools
import resource
import sys
import tempfile
from statistics import median

import psutil
import uvloop
from websockets import connect

from bench.wire import Connection, timed_ms
from tests.harness import Redis, Server

SOCKETS, BATCHES, COMMANDS = 2_000, 20, 20
MOST_MB, MOST_RATIO = 200, 2


async def open_tab(server, session):
    tab = await connect(server.socket_url(session), ping_interval=None)
    await tab.recv()
    return tab


async def delivery_ms(server, session, tab):
    """From the tool call being sent to its command arriving in the tab."""

    async def deliver(connection, scale):
        await connection.post(f"/api/sessions/{session}/tools/set_chart_scale", {"scale": scale})
        while f"SCALE:{scale.upper()}" not in await tab.recv():
            pass

    scales = itertools.islice(itertools.cycle(["log", "linear"]), COMMANDS)
    async with Connection(server.port) as connection:
        return median([await timed_ms(deliver(connection, scale)) for scale in scales])


async def measure(quiet, busy):
    for server in (quiet, busy):
        server.call("get_indicator_value", indicator="RSI")  # waits out the imports that follow start-up
    memory = psutil.Process(busy.process.pid).memory_info
    before = memory().rss
    tabs = [await open_tab(busy, f"s{number}") for number in range(SOCKETS)]
    alone = await open_tab(quiet, "alone")
    pairs = [
        (await delivery_ms(quiet, "alone", alone), await delivery_ms(busy, f"s{number}", tabs[number]))
        for number in range(0, SOCKETS, SOCKETS // BATCHES)
    ]
    return (memory().rss - before) / 1e6, *map(median, zip(*pairs, strict=True))


def main(folder):
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 4 * SOCKETS), most_files))
    with (
        Redis(folder) as redis,
        Server(folder, REDIS_URL=redis.url) as quiet,
        Server(folder, REDIS_URL=redis.url) as busy,
    ):
        grown_mb, one_ms, many_ms = uvloop.run(measure(quiet, busy))
    print(f"{SOCKETS:,} sockets take {grown_mb:.0f} MB more (under {MOST_MB}).")
    print(f"A command reaches its tab in {many_ms:.2f} ms, against {one_ms:.2f} ms with one socket:", end=" ")
    print(f"{many_ms / one_ms:.2f} times (at most {MOST_RATIO}).")
    return grown_mb >= MOST_MB or many_ms / one_ms > MOST_RATIO


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(scratch))
