"""How a request is turned down."""

import re
import reprlib
from collections.abc import Mapping, Sequence
from typing import Any


class Refused(Exception):
    """A request that cannot be met. Users and models read the message: say why, and what would work."""


class UnknownSymbol(Refused):
    """The source has no such symbol."""


class NoPrices(Refused):
    """A known symbol, but its feed is down or has no bars."""


def explain_errors(errors: Sequence[Mapping[str, Any]]) -> str:
    """Pydantic's errors as sentences that name the field, the value and the rule."""
    return " ".join(dict.fromkeys(map(_explain, errors[:5])))


def _explain(error: Mapping[str, Any]) -> str:
    field = ".".join(str(part) for part in error["loc"] if _names_a_field(part)) or "request"
    field = field.removeprefix("query.")[:60]
    if error["type"] == "missing":
        return f"The {field} is missing."
    if error["type"] == "extra_forbidden":
        return f"There is no argument called {field}."
    if error["type"] == "json_invalid":
        return "That is not valid JSON."
    rule = re.sub(r"^(Input|String|Value error,|Tuple|List) ", "", error["msg"])
    if not rule.startswith(("should", "must")):
        return f"The {field} is not valid: {rule}."
    return f"The {field} {rule}, not {reprlib.repr(error['input'])}."


def _names_a_field(part: str | int) -> bool:
    """A location also says which part of a request, and which branch of a union, was tried."""
    return part not in ("body", "path") and re.search(r"[\[-]", str(part)) is None
