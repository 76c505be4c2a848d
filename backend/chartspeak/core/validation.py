"""The pydantic pieces that models are built from."""

from typing import Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    def but(self, **changes: Any) -> Self:
        """A copy with these fields changed, unchecked. A turn makes dozens, and `model_copy` is slow."""
        copy, put = object.__new__(type(self)), object.__setattr__
        put(copy, "__dict__", {**vars(self), **changes})
        put(copy, "__pydantic_fields_set__", self.__pydantic_fields_set__)
        put(copy, "__pydantic_extra__", None)
        put(copy, "__pydantic_private__", None)
        return copy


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
