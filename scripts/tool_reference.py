"""docs/tool-reference.md, written from the tools themselves."""

from chartspeak.tools.definition import AnyTool
from chartspeak.tools.registry import BUILT_IN
from chartspeak.tools.schema import Schema

HEAD = """# Tool reference

`make generate` writes this page from the tools' signatures and docstrings. A `?` marks an optional argument.
[The API](api.md) says how to call them, and lists the commands that they give.
Every tool but those for layouts, set-ups, undo and redo also takes `chart?`, from 1 to 4, to act on
[a chart other than the active one](layouts.md).

| Tool | Arguments | What it does |
|---|---|---|
"""


def markdown() -> str:
    return HEAD + "".join(map(_row, BUILT_IN))


def _row(tool: AnyTool) -> str:
    required = tool.parameters.get("required", ())
    arguments = [
        f"`{name}{'' if name in required else '?'}`: {_kind(schema)}"
        for name, schema in tool.parameters["properties"].items()
        if name != "chart"
    ]
    return f"| `{tool.name}` | {'<br>'.join(arguments)} | {' '.join(tool.description.split())} |\n"


def _kind(schema: Schema) -> str:
    match schema:
        case {"const": value}:
            return str(value)
        case {"enum": values}:
            return ", ".join(values)
        case {"anyOf": options}:
            return ", ".join(map(_kind, options))
        case {"items": item}:
            return f"a list of {_kind(item)}"
        case {"properties": fields}:
            return f"`{{{', '.join(fields)}}}`"
        case {"type": "object"}:
            return "an object"
        case {"description": str(description)}:
            return (
                description[0].lower() + description[1:]
                if description[1].islower() or description[1] == " "
                else description
            )
        case {"minimum": int(least), "maximum": int(most)}:
            return f"{least:,} to {most:,}"
        case _:
            return str(schema.get("format", schema["type"]))
