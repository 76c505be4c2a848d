"""The tools over MCP."""

import json
from typing import Any

from mcp import MCPError, types
from mcp.server.lowlevel import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

from chartspeak.services import Services
from chartspeak.store.base import StoreUnavailable
from chartspeak.tools.answer import reply_text
from chartspeak.tools.definition import AnyTool
from chartspeak.tools.registry import BUILT_IN

INSTRUCTIONS = "These tools read and change the trading chart that the user has open in chartspeak."

_READ_ONLY = ("get_", "list_", "export_", "analyze_", "screen_", "study_", "backtest", "find_bars")
_DESTRUCTIVE = (
    "remove_", "delete_", "clear_", "close_", "change_", "move_", "undo", "redo",
    "watch_symbol", "define_formula", "plan_trade", "save_setup", "load_setup", "set_layout",
)  # fmt: skip


def _hints(tool: AnyTool) -> types.ToolAnnotations | None:
    """With none, a client takes a tool to be destructive. Nothing is known of a pack's."""
    if tool not in BUILT_IN:
        return None
    return types.ToolAnnotations(
        read_only_hint=tool.name.startswith(_READ_ONLY), destructive_hint=tool.name.startswith(_DESTRUCTIVE)
    )


def session_manager(services: Services) -> StreamableHTTPSessionManager:
    """Stateless, so that any process can answer any request. `AccessGuard` has already checked the caller."""

    async def list_tools(_: Any, __: Any) -> types.ListToolsResult:
        tools = [
            types.Tool(
                name=t.name, description=t.description, input_schema=t.parameters, annotations=_hints(t)
            )
            for t in services.toolbox
        ]
        return types.ListToolsResult(tools=tools)

    async def call_tool(context: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
        if params.name not in services.toolbox:
            raise MCPError(types.INVALID_PARAMS, f"There is no tool called {params.name[:64]!r}.")
        try:
            session, call = await services.call_tool(
                context.request.state.session_id, params.name, params.arguments or {}, for_model=True
            )
        except StoreUnavailable as away:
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
