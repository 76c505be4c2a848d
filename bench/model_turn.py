"""The CPU of a model turn, against that of the bare SDK making the same two requests.

The turn is two calls and then a reply, from a model that answers at once, in a session with a full history.
Ours is the CPU of the whole server process: HTTP, store, tools, logging and the figure check included.
The baseline calls the SDK's usual `create` and reads the stream.
"""

import asyncio
import sys
import tempfile
import time
from itertools import count
from statistics import median

import anthropic
import openai
import psutil

from tests.fake_model import FORMATS, Call, FakeModel
from tests.harness import Server

TARGET = 2.0
WARM_UP, BATCHES, TURNS = 16, 7, 30
NO_CAPS = {"CHARTSPEAK_MODEL_CALLS_PER_MINUTE": "100000", "CHARTSPEAK_MODEL_CALLS_PER_DAY": "100000"}
REPLY = "It is loaded, in the new style. Watch 187.50, which is 2.1% from the last close."


def two_calls_then_a_reply():
    """Each turn undoes the last one's choices, so that both calls always change the chart."""
    turns = count()

    def respond(request):
        if request.results:
            return REPLY
        symbol, style = [("TSLA", "line"), ("NVDA", "candles")][next(turns) % 2]
        return [Call("load_chart", {"symbol": symbol}), Call("set_chart_style", {"style": style})]

    return respond


def bare_sdk(wire, url):
    if wire == "anthropic":
        client = anthropic.AsyncAnthropic(api_key="none", base_url=url)
        return client, client.messages.create
    client = openai.AsyncOpenAI(api_key="none", base_url=url)
    return client, client.responses.create if wire == "responses" else client.chat.completions.create


async def baseline_s(create, bodies, turns):
    started = time.thread_time()  # The scripted model runs on other threads.
    for body in bodies * turns:
        async for _ in await create(**body):
            pass
    return (time.thread_time() - started) / turns


def ours_s(server, turns):
    process = psutil.Process(server.process.pid)
    started = sum(process.cpu_times()[:2])
    for _ in range(turns):
        reply = server.say("Show me the other one, in the other style")
        assert (reply["error"], len(reply["chart_commands"])) == (None, 2), reply
    return (sum(process.cpu_times()[:2]) - started) / turns


async def measure(wire):
    with (
        FakeModel() as model,
        tempfile.TemporaryDirectory() as home,
        Server(home, *model.flags(wire), "--no-grammar", "--speech", "browser", **NO_CAPS) as server,
    ):
        model.respond = two_calls_then_a_reply()
        server.call("get_indicator_value", indicator="RSI")  # Waits out the start-up's background imports.
        ours_s(server, WARM_UP)
        bodies = [request.body for request in model.requests[-2:]]
        client, create = bare_sdk(wire, model.url(wire))
        async with client:
            await baseline_s(create, bodies, WARM_UP)
            pairs = []
            for _ in range(BATCHES):
                model.requests.clear()
                pairs.append((await baseline_s(create, bodies, TURNS), ours_s(server, TURNS)))
    return len(bodies[0]["tools"]), pairs


def main():
    print(f"CPU a turn. The target is a ratio of at most {TARGET:g}.")
    print(f"{'format':<10} {'tools':>5} {'bare SDK':>10} {'chartspeak':>11} {'ratio':>6}")
    ratios = []
    for wire in FORMATS:
        tools, pairs = asyncio.run(measure(wire))
        bare, ours = (median(column) * 1e3 for column in zip(*pairs, strict=True))
        ratios.append(median(turn_s / bare_s for bare_s, turn_s in pairs))
        print(f"{wire:<10} {tools:>5} {bare:>7.1f} ms {ours:>8.1f} ms {ratios[-1]:>6.2f}")
    return int(max(ratios) > TARGET)


if __name__ == "__main__":
    sys.exit(main())
