"""`/docs`: the OpenAPI spec as a plain page. FastAPI's own would load its scripts from another site."""

import json
from html import escape
from typing import Any

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

router = APIRouter(include_in_schema=False)

HEAD = """<!doctype html><html lang="en"><meta charset="utf-8"><title>chartspeak API</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="stylesheet" href="/static/plain.css">
<h1>chartspeak API</h1><p>Also as <a href="/openapi.json">OpenAPI</a>. The tools are at
<a href="/api/tools">/api/tools</a>.</p>"""


@router.get("/docs")
async def read_docs(request: Request) -> HTMLResponse:
    spec = request.app.openapi()
    routes = [
        _section(f"{method.upper()} {path}", route, ("parameters", "requestBody", "responses"))
        for path, methods in spec["paths"].items()
        for method, route in methods.items()
    ]
    shapes = [
        _section(name, shape, ("properties", "required"))
        for name, shape in spec["components"]["schemas"].items()
    ]
    return HTMLResponse("".join([HEAD, "<h2>Routes</h2>", *routes, "<h2>Shapes</h2>", *shapes]))


def _section(title: str, entry: dict[str, Any], parts: tuple[str, ...]) -> str:
    details = "".join(
        f"<details><summary>{part}</summary><pre>{escape(json.dumps(entry[part], indent=2))}</pre></details>"
        for part in parts
        if part in entry
    )
    description = escape(entry.get("description", ""))
    return f"<section><h3>{escape(title)}</h3><p>{description}</p>{details}<br></section>"
