"""Whatever a schema allows, a tool answers or refuses. It never raises, and never spoils the stored chart."""

import asyncio

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from hypothesis_jsonschema import from_schema

from chartspeak.tools.registry import BUILT_IN

LIKELY = {"symbol": ["SPY", "BTC-USD"], "id": ["d1", "d2", "d3", "i1", "a1"], "drawing": ["d1", "d2"]}


def arguments_of(tool):
    fields = {
        name: from_schema(schema) | st.sampled_from(LIKELY[name]) if name in LIKELY else from_schema(schema)
        for name, schema in tool.parameters["properties"].items()
    }
    required = {name: fields.pop(name) for name in tool.parameters.get("required", ())}
    return st.tuples(st.just(tool.name), st.fixed_dictionaries(required, optional=fields))


async def test_no_valid_call_raises(chartspeak):
    loop = asyncio.get_running_loop()

    async def play(calls, session):
        await chartspeak.say(
            "support at 200, trendline from 200 to 260, fib from 200 to 300, add RSI", session
        )
        for name, arguments in calls:
            _, call = await chartspeak.services.call_tool(session, name, arguments)
            assert "failed with" not in (call.error or "")
        drawn = await chartspeak.http.post("/api/series", json=await chartspeak.chart(session))
        assert drawn.status_code == 200, drawn.text

    sessions = iter(range(10**6))

    @settings(max_examples=40, suppress_health_check=list(HealthCheck))
    @given(st.lists(st.one_of(*map(arguments_of, BUILT_IN)), min_size=8, max_size=12))
    def check(calls):
        asyncio.run_coroutine_threadsafe(play(calls, f"s{next(sessions)}"), loop).result()

    await asyncio.to_thread(check)
