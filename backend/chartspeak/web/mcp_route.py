"""`/mcp`. The SDK is slow to import, so the first request loads it."""

import asyncio
import importlib

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from pydantic import ValidationError
from starlette.types import Receive, Scope, Send

from chartspeak.agent.request import SessionId
from chartspeak.core.validation import Frozen
from chartspeak.web.deps import services_of


class McpQuery(Frozen):
    session: SessionId = "main"


class McpRoute:
    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        try:
            request.state.session_id = McpQuery.model_validate(dict(request.query_params)).session
        except ValidationError as error:
            raise RequestValidationError(error.errors()) from None
        mcp = await asyncio.to_thread(importlib.import_module, "chartspeak.web.mcp")
        manager = mcp.session_manager(await services_of(request))
        async with manager.run():
            await manager.handle_request(scope, receive, send)
