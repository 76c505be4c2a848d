"""The pydantic pieces that models are built from."""

from typing import Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field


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
