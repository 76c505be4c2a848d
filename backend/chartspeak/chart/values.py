"""The small values that everything else is made of, each with its bounds."""

import re
import reprlib
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

LAST_TIME = 7_258_118_400  # 2200-01-01. Epoch milliseconds sent by mistake land beyond it.


class Refused(Exception):
    """A request that cannot be met. Users and models read the message: say why, and what would work."""


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


def omitted_when_none() -> Any:
    """A field that defaults to None and is then left out of the JSON."""
    return Field(default=None, exclude_if=lambda value: value is None, json_schema_extra={"x-omitted": True})


def _not_boolean(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("must be a number, not true or false")
    return value


NUMERIC = BeforeValidator(_not_boolean)
ANY_CASE_UPPER = BeforeValidator(lambda value: value.upper() if isinstance(value, str) else value)
ANY_CASE_LOWER = BeforeValidator(lambda value: value.lower() if isinstance(value, str) else value)

Price = Annotated[float, Field(gt=0, lt=1e12, allow_inf_nan=False), NUMERIC]
Time = Annotated[int, Field(gt=-LAST_TIME, lt=LAST_TIME, description="UTC epoch seconds"), NUMERIC]
Label = Annotated[str, Field(max_length=200)]


def price_text(price: float) -> str:
    """Two decimals, and more where the price needs them: 280.00, 1.15949, 0.00001234."""
    whole, _, fraction = f"{Decimal(f'{price:.14g}'):f}".partition(".")
    return f"{whole}.{fraction.ljust(2, '0')}"


def explain(errors: Sequence[Mapping[str, Any]]) -> str:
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
