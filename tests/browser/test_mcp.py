"""The official MCP client moves the chart that is open in Chromium."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest
from mcp import Client, MCPError, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from playwright.sync_api import expect

from chartspeak.tools.registry import BUILT_IN
from tests.harness import COMMAND, Server, clean_environment

TOKEN = "a-token-for-the-tests"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("mcp"), CHARTSPEAK_TOKEN=TOKEN) as server:
        yield server


def over_http(server, session):
    http = httpx2.AsyncClient(headers={"Authorization": f"Bearer {TOKEN}"}, timeout=60)
    return streamable_http_client(f"{server.url}/mcp?session={session}", http_client=http)


def over_stdio(server, session):
    arguments = [*COMMAND[1:], "mcp", "--url", server.url, "--session", session]
    environment = clean_environment(CHARTSPEAK_TOKEN=TOKEN)
    return StdioServerParameters(command=COMMAND[0], args=arguments, env=environment, cwd=server.folder)


@pytest.mark.parametrize(("transport", "mode"), [(over_http, "auto"), (over_stdio, "legacy")])
def test_an_assistant_lists_the_tools_and_changes_a_signed_in_chart(page, server, session, transport, mode):
    async def assist():
        async with Client(transport(server, session), mode=mode) as client:
            listed = (await client.list_tools()).tools
            assert {tool.name: tool.input_schema for tool in listed} == {
                t.name: t.parameters for t in BUILT_IN
            }
            hints = {tool.name: tool.annotations for tool in listed}
            assert [name for name in ("backtest", "load_chart") if hints[name].read_only_hint] == ["backtest"]
            assert [name for name in ("undo", "load_chart") if hints[name].destructive_hint] == ["undo"]
            with pytest.raises(MCPError, match="no tool called 'buy'"):
                await client.call_tool("buy", {})
            loaded = await client.call_tool("load_chart", {"symbol": "Tesla"})
            assert loaded.structured_content["chart_commands"] == ["LOAD:TSLA"]
            await client.call_tool("add_chart_indicator", {"indicator": "RSI"})
            refused = await client.call_tool("add_chart_indicator", {"indicator": "EMA", "period": 0})
            assert (refused.is_error, "period" in refused.content[0].text) == (True, True)

    page.goto(f"{server.url}/?session={session}")
    page.get_by_label("token").fill(TOKEN)
    page.get_by_role("button", name="Sign in").click()
    expect(page.get_by_role("banner")).to_contain_text("AAPL")
    with ThreadPoolExecutor() as thread:  # Playwright has this thread's event loop.
        thread.submit(asyncio.run, assist()).result()
    expect(page.get_by_role("banner")).to_contain_text("TSLA")
    expect(page.get_by_text("RSI 14").first).to_be_visible()


def test_signing_out_brings_the_sign_in_form_back(page, server):
    page.goto(server.url)
    page.locator("input[name=token]").fill(TOKEN)
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Sign out").click()
    page.locator("input[name=token]").wait_for()
    assert page.context.cookies() == []
