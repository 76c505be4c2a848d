"""`@tool` and tool packs."""

import asyncio
import enum
import textwrap
import threading
from datetime import UTC, date, datetime, timedelta
from typing import Literal

import pytest
from pydantic import BaseModel

from chartspeak import Context, Refused, tool
from chartspeak.redaction import remember_secrets
from chartspeak.tools.registry import load_tools
from chartspeak.tools.toolbox import Toolbox
from tests.harness import ROOT


class Side(enum.Enum):
    CALL = "call"
    PUT = "put"


class Leg(BaseModel):
    title: str
    side: Side


@pytest.fixture
async def run(chartspeak):
    """Runs a tool as if a pack had brought it."""

    async def run_tool(extra, arguments):
        services = chartspeak.services
        session = await services.sessions.open("main")
        toolbox = Toolbox([*services.toolbox, extra], services.market.live, None)
        return await toolbox.call(toolbox.context(session), extra.name, arguments)

    return run_tool


def test_a_schema_is_derived_from_the_signature_for_each_format():
    @tool(timeout_s=5)
    def price_spread(
        day: date, legs: list[Leg], unit: Literal["a", "b"] = "a", note: str | None = None
    ) -> int:
        """Price a spread of options."""
        return len(legs)

    side = {"enum": ["call", "put"], "type": "string"}
    leg = {
        "properties": {"title": {"type": "string"}, "side": side},
        "required": ["title", "side"],
        "type": "object",
    }
    parameters = {
        "type": "object",
        "additionalProperties": False,
        "required": ["day", "legs"],
        "properties": {
            "day": {"format": "date", "type": "string"},
            "legs": {"items": leg, "type": "array"},
            "unit": {"default": "a", "enum": ["a", "b"], "type": "string"},
            "note": {"type": "string"},
        },
    }
    head = {"name": "price_spread", "description": "Price a spread of options."}
    assert price_spread.schema("openai") == {
        "type": "function",
        "function": {**head, "parameters": parameters},
    }
    assert price_spread.schema("responses") == {
        "type": "function",
        **head,
        "parameters": parameters,
        "strict": False,
    }
    assert price_spread.schema("anthropic") == {**head, "input_schema": parameters}
    assert price_spread(None, [1, 2]) == 2


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ('def camelCase(): "A long enough description."', "snake_case"),
        ('def load_chart(): "A long enough description."', "is taken"),
        ('def terse(): "Short."', "10 characters"),
        ('def untyped(value): "A long enough description."', "with a type"),
        ('def variadic(*values: int): "A long enough description."', "named one"),
    ],
)
def test_a_badly_defined_tool_raises_value_error(source, reason):
    with pytest.raises(ValueError, match=reason):
        exec(f"@tool\n{source}", {"tool": tool})


async def test_arguments_arrive_as_their_types_and_the_result_leaves_as_json(run):
    @tool
    def echo_types(day: date, legs: list[Leg], json: bool = False) -> dict:
        """Hand the arguments back."""
        return {
            "next": day + timedelta(1),
            "put": legs[0].side is Side.PUT,
            "json": json,
            "nan": float("nan"),
        }

    call = await run(
        echo_types, '{"day": "2027-03-19", "legs": [{"title": "x", "side": "put"}], "json": true}'
    )
    assert call.result == {"next": "2027-03-20", "put": True, "json": True, "nan": None}


async def test_a_tool_that_raises_becomes_an_error_without_its_key_and_changes_nothing(run, chartspeak):
    remember_secrets({"BROKER_API_KEY": "hunter2-hunter2"})

    @tool
    async def draw_then_raise(context: Context) -> None:
        """Fail halfway through."""
        await context.call("mark_price_level", price=5)
        raise ConnectionError("GET /quotes?key=hunter2-hunter2 failed")

    call = await run(draw_then_raise, {})
    assert call.error == "draw_then_raise failed with ConnectionError: GET /quotes?key=[hidden] failed"
    assert (await chartspeak.chart())["drawings"] == []


async def test_a_tool_that_hangs_times_out_be_it_sync_or_async(run):
    release = threading.Event()

    @tool(timeout_s=0.05)
    def hang_sync() -> None:
        """Never answer."""
        release.wait()

    @tool(timeout_s=0.05)
    async def hang_async() -> None:
        """Never answer."""
        await asyncio.Event().wait()

    errors = [(await run(hanging, {})).error for hanging in (hang_sync, hang_async)]
    release.set()
    assert errors == [f"{name} timed out: it has 0.05 s to answer." for name in ("hang_sync", "hang_async")]


def test_a_pack_is_a_file_or_a_module_and_a_bad_one_is_named(tmp_path, monkeypatch):
    pack = """
        from __future__ import annotations
        from pydantic import BaseModel
        from chartspeak import tool

        class Lot(BaseModel):
            size: int

        @tool
        def count_{}(lots: list[Lot]) -> int:
            "Count the lots."
    """
    for name in ("filed", "named"):
        (tmp_path / f"{name}_pack.py").write_text(textwrap.dedent(pack).format(name))
    monkeypatch.syspath_prepend(tmp_path)
    tools = load_tools([str(tmp_path / "filed_pack.py"), "named_pack"])
    assert [each.name for each in tools[-2:]] == ["count_filed", "count_named"]
    with pytest.raises(Refused, match=r"missing\.py could not be loaded"):
        load_tools([str(tmp_path / "missing.py")])
    with pytest.raises(Refused, match="no function marked @tool"):
        load_tools(["textwrap"])


async def test_the_example_pack_works_by_its_own_phrases(open_app):
    app = await open_app(tools=[str(ROOT / "examples/options_pack.py")])
    expiry = datetime.now(UTC).date() + timedelta(21)
    assert (await app.say(f"how many weeks until {expiry}"))["text"] == f"3 weeks until {expiry}."
    reply = await app.say("mark the expected move for 30 days")
    low, high = (drawing["price"] for drawing in reply["chart_state"]["drawings"])
    price = (await app.call("get_stock_price"))["result"]["price"]
    assert low < price < high
    assert (low * high) ** 0.5 == pytest.approx(price, rel=0.01)
    assert "simulated" in reply["text"]
    assert (await app.say("undo"))["chart_state"]["drawings"] == []


async def test_a_tool_whose_own_work_is_cancelled_becomes_an_error(run):
    @tool
    async def await_cancelled() -> None:
        """Wait for something that was called off."""
        waiting = asyncio.get_running_loop().create_future()
        waiting.cancel()
        await waiting

    assert "failed with CancelledError" in (await run(await_cancelled, {})).error
