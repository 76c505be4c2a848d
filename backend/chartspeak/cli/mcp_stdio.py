"""MCP over standard input and output, passed on to the running server's `/mcp`."""

from collections.abc import Awaitable, Callable
from typing import Any, TypeVar
from urllib.parse import urlencode

import httpx2
from mcp import Client, MCPError, types
from mcp.client.streamable_http import streamable_http_client
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from chartspeak.cli.client import TIMEOUT_S, authorization, no_server
from chartspeak.settings import Settings

T = TypeVar("T")


async def relay(settings: Settings, url: str | None, session_id: str) -> None:
    base = (url or settings.url).rstrip("/")
    address = f"{base}/mcp?{urlencode({'session': session_id})}"

    async def upstream(request: Callable[[Client], Awaitable[T]]) -> T:
        """A connection for each request, so that the server may restart under the assistant."""
        try:
            async with (
                httpx2.AsyncClient(headers=authorization(settings), timeout=TIMEOUT_S) as http,
                Client(streamable_http_client(address, http_client=http)) as client,
            ):
                try:
                    return await request(client)
                except MCPError as error:
                    if error.code != types.INVALID_PARAMS:
                        raise
                    unknown = error
        except* (httpx2.HTTPError, MCPError) as errors:
            refused = f"The server at {base} refused. Check CHARTSPEAK_TOKEN and the session's name."
            raise MCPError(
                types.INTERNAL_ERROR, no_server(base) if errors.subgroup(httpx2.HTTPError) else refused
            ) from None
        raise unknown

    async def list_tools(_: Any, __: Any) -> types.ListToolsResult:
        return types.ListToolsResult(tools=(await upstream(lambda client: client.list_tools())).tools)

    async def call_tool(_: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            return await upstream(lambda client: client.call_tool(params.name, params.arguments))
        except MCPError as error:
            if error.code == types.INVALID_PARAMS:
                raise
            return types.CallToolResult(content=[types.TextContent(text=error.message)], is_error=True)

    server = Server("chartspeak", on_list_tools=list_tools, on_call_tool=call_tool)
    async with stdio_server() as (read, write):
        await server.run(read, write, server.create_initialization_options())
