"""frontend/src/wire.ts, written from the server's models and constants so that the two cannot drift apart."""

import json
from typing import Any, get_args

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema

from chartspeak.agent.reply import Reply
from chartspeak.analysis.series import SeriesRequest, SparklinesRequest
from chartspeak.formulas.reference import CatalogueEntry, Word
from chartspeak.market.feeds.imports import Imported
from chartspeak.market.symbols import Listing
from chartspeak.sessions.conversation import Exchange
from chartspeak.tools.alert_list import AlertList
from chartspeak.tools.backtests import Backtest
from chartspeak.tools.brief import Brief
from chartspeak.tools.lists import Watched
from chartspeak.tools.news import News
from chartspeak.tools.notes import FoundNotes, NotesFile
from chartspeak.tools.notifications import Notifications
from chartspeak.tools.open_plans import OpenPlans
from chartspeak.tools.performance import Performance
from chartspeak.tools.replay import Replayed
from chartspeak.tools.returns import Returns
from chartspeak.tools.scans import Screen
from chartspeak.tools.studies import Study
from chartspeak.tools.values import FoundBars
from chartspeak.tools.watchlist import Watchlist
from chartspeak.voice import SpeechStatus
from chartspeak.web.formula_routes import Checked
from chartspeak.web.frames import ServerFrame, TabFrame
from chartspeak.web.session_routes import About, ToolOutcome
from scripts.wire_constants import CONSTANTS, UNIONS

Schema = dict[str, Any]

RESPONSES = [
    Reply, Exchange, Listing, Imported, About, ToolOutcome, SpeechStatus, CatalogueEntry, Word, Checked,
]  # fmt: skip
TOOL_RESULTS = [
    AlertList, Notifications, Brief, News, FoundNotes, NotesFile, OpenPlans, Watchlist, Watched, Screen,
    FoundBars, Performance, Returns, Replayed, Study, Backtest,
]  # fmt: skip
RECEIVED = [*get_args(ServerFrame), *RESPONSES, *TOOL_RESULTS]
SENT = [*get_args(get_args(TabFrame)[0]), SeriesRequest, SparklinesRequest]
SIMPLE = {"string": "string", "integer": "number", "number": "number", "boolean": "boolean", "null": "null"}


class _AsSent(GenerateJsonSchema):
    """A model's field is written even when it has its default. A dictionary's optional key may not be."""

    def field_is_required(self, field: Any, total: bool) -> bool:
        if self.mode == "serialization" and field["type"] == "model-field":
            return True
        return super().field_is_required(field, total)


def typescript() -> str:
    sent, received = _definitions(SENT, "validation"), _definitions(RECEIVED, "serialization")
    parts = ["// Written by `make generate` from the server's models. Do not edit."]
    parts += (_declaration(name, schema) for name, schema in sorted((sent | received).items()))
    for name, union in (("ServerFrame", ServerFrame), ("TabFrame", get_args(TabFrame)[0])):
        parts.append(f"export type {name} = {' | '.join(model.__name__ for model in get_args(union))};")
    parts += (_declaration(name, {"enum": values}) for name, values in UNIONS.items())
    parts += (f"export const {name} = {json.dumps(value)} as const;" for name, value in CONSTANTS.items())
    return "\n\n".join(parts) + "\n"


def _definitions(models: list[Any], mode: Any) -> dict[str, Schema]:
    adapters = [(model, mode, TypeAdapter(model)) for model in models]
    _, schema = TypeAdapter.json_schemas(adapters, schema_generator=_AsSent)
    definitions: dict[str, Schema] = schema["$defs"]
    return definitions


def _declaration(name: str, schema: Schema) -> str:
    if "properties" not in schema:
        return f"export type {name} = {_type(schema)};"
    fields = []
    for field, part in schema["properties"].items():
        present = field in schema.get("required", ()) and not part.get("x-omitted")
        fields.append(f"  {field}{'' if present else '?'}: {_type(part)};\n")
    return f"export interface {name} {{\n{''.join(fields)}}}"


def _type(schema: Schema) -> str:
    match schema:
        case {"$ref": str(reference)}:
            return reference.rpartition("/")[2]
        case {"const": value}:
            return json.dumps(value)
        case {"enum": values}:
            return " | ".join(map(json.dumps, values))
        case {"anyOf": options} | {"oneOf": options}:
            return " | ".join(dict.fromkeys(map(_type, options)))
        case {"prefixItems": items}:
            return f"[{', '.join(map(_type, items))}]"
        case {"items": item}:
            return f"({_type(item)})[]" if "|" in _type(item) else f"{_type(item)}[]"
        case {"type": "object"}:
            values = schema.get("additionalProperties")
            # Not Record<>, which a model of that name would hide.
            return f"{{ [key: string]: {_type(values) if isinstance(values, dict) else 'unknown'} }}"
        case _:
            return SIMPLE.get(schema.get("type", ""), "unknown")
