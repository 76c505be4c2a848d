"""The phrases that a tool brings, with each slot read by the type of its parameter."""

from collections.abc import Iterator
from typing import Any

from chartspeak.language.parsing.rulebook import Wording
from chartspeak.language.parsing.templates import Element, OneOf, Part, Setting, Slot, elements, parse
from chartspeak.language.words.sentence import Sentence
from chartspeak.tools.definition import AnyTool

_READERS = {"integer": "count", "number": "number", "string": "text"}


def phrases_of(tool: AnyTool) -> Iterator[Wording]:
    """Raises `ValueError` for a phrase that could never make a valid call."""
    for text in tool.phrases:
        template = parse(text)
        try:
            typed = _typed(template, tool.parameters.get("properties", {}))
        except ValueError as error:
            raise ValueError(f"{tool.name}'s phrase {text!r} {error}") from None
        filled = {element.field for element in elements(typed) if isinstance(element, Slot | Setting)}
        if missing := [name for name in tool.parameters.get("required", ()) if name not in filled]:
            raise ValueError(f"{tool.name}'s phrase {text!r} has no slot for {missing[0]}, which is required")
        yield Wording("request", "Request", (Setting("tool", tool.name), typed))


def _typed(choice: OneOf, properties: dict[str, Any]) -> OneOf:
    def typed(element: Element) -> Iterator[Element]:
        match element:
            case OneOf():
                yield _typed(element, properties)
            case Part():
                raise ValueError(f"has <{element.name}>. Write the words out, as (this|that)")
            case Slot() | Setting() if element.field not in properties:
                raise ValueError(f"names {element.field!r}, which is not one of its parameters")
            case Slot():
                yield _slot(element.field, properties[element.field])
            case Setting():
                yield element
            case _:
                yield from Sentence(element).words or [element]

    return OneOf(tuple(tuple(part for each in option for part in typed(each)) for option in choice.options))


def _slot(name: str, schema: dict[str, Any]) -> Element:
    schema = next((option for option in schema.get("anyOf", ()) if option.get("type") != "null"), schema)
    if values := schema.get("enum"):
        return OneOf(tuple((*Sentence(str(value)).words, Setting(name, value)) for value in values))
    if schema.get("format") == "date":
        return Slot(name, "day")
    if schema.get("type") not in _READERS:
        raise ValueError(f"has a slot for {name}, whose type cannot be read from words")
    return Slot(name, "mention" if name == "symbol" else _READERS[schema["type"]])
