"""A tool's arguments as the plain JSON Schema that every provider takes."""

from collections.abc import Collection
from typing import Any

from pydantic import BaseModel

Schema = dict[str, Any]

_LIMITS = ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "minLength", "maxLength", "maxItems")


def parameters(arguments: type[BaseModel]) -> Schema:
    """With enums and nested models inline, no titles, and "optional" said by `required` alone."""
    schema = arguments.model_json_schema()
    return _plain(schema, schema.pop("$defs", {}), ())


def _plain(schema: Schema, definitions: dict[str, Schema], inside: tuple[str, ...]) -> Schema:
    schema = {key: value for key, value in schema.items() if key not in ("title", "discriminator")}
    if reference := schema.pop("$ref", None):
        name = reference.rpartition("/")[2]
        if name in inside:
            raise ValueError(f"{name} contains itself, which a tool's schema cannot express")
        return _plain(definitions[name] | schema, definitions, (*inside, name))
    if "default" in schema and schema["default"] is None:
        del schema["default"]
        options = [option for option in schema.pop("anyOf", []) if option != {"type": "null"}]
        if options:
            return _plain(
                (options[0] if len(options) == 1 else {"anyOf": options}) | schema, definitions, inside
            )
    for key, value in schema.items():
        if key == "properties":
            schema[key] = {name: _plain(part, definitions, inside) for name, part in value.items()}
        elif key in ("anyOf", "oneOf", "allOf", "prefixItems"):
            schema[key] = [_plain(part, definitions, inside) for part in value]
        elif key in ("items", "additionalProperties", "propertyNames") and isinstance(value, dict):
            schema[key] = _plain(value, definitions, inside)
    return schema


def shortened(schema: Any, explained: Collection[str]) -> Any:
    """Without the limits, and the descriptions that a model's briefing has already `explained`.

    A switch with no default is off. A refusal names any limit that is passed.
    Gemini also rejects `exclusiveMinimum` and `const`.
    """
    if isinstance(schema, list):
        return [shortened(part, explained) for part in schema]
    if not isinstance(schema, dict):
        return schema
    kept: Schema = {"enum": [schema["const"]]} if "const" in schema else {}
    for key, value in schema.items():
        if key == "properties":
            kept[key] = {name: shortened(part, explained) for name, part in value.items()}
        elif not (
            key in (*_LIMITS, "const")
            or (key in ("additionalProperties", "default") and value is False)
            or (key == "description" and value in explained)
        ):
            kept[key] = value if key in ("default", "enum") else shortened(value, explained)
    return kept
