"""The tools over MCP."""

import json
from typing import Any

from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

from chartspeak.services import Services
from chartspeak.store.base import StoreAway
from chartspeak.tools.answer import reply_text

INSTRUCTIONS = "These tools read and change the trading chart that the user has open in chartspeak."


def session_manager(services: Services) -> StreamableHTTPSessionManager:
    """Stateless, so that any process can answer any request. `Access` has already checked the caller."""

    async def list_tools(_: Any, __: Any) -> types.ListToolsResult:
        tools = [
            types.Tool(name=t.name, description=t.description, input_schema=t.parameters)
            for t in services.toolbox
        ]
        return types.ListToolsResult(tools=tools)

    async def call_tool(context: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            session, call = await services.call_tool(
                context.request.state.session_id, params.name, params.arguments or {}, for_model=True
            )
        except StoreAway as away:
            return types.CallToolResult(content=[types.TextContent(text=str(away))], is_error=True)
        said = types.TextContent(text=reply_text([call]))
        if not call.ok:
            return types.CallToolResult(content=[said], is_error=True)
        outcome = {"result": call.result, "chart_commands": session.committed}
        return types.CallToolResult(
            content=[said, types.TextContent(text=json.dumps(outcome))], structured_content=outcome
        )

    server = Server("chartspeak", instructions=INSTRUCTIONS, on_list_tools=list_tools, on_call_tool=call_tool)
    return StreamableHTTPSessionManager(server, stateless=True, json_response=True)
