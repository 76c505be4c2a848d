"""A price, and a point on a chart."""

from typing import Annotated, Literal

from pydantic import Field

from chartspeak.core.times import Time
from chartspeak.core.validation import ANY_CASE_LOWER, NUMERIC, Frozen

Price = Annotated[float, Field(gt=0, lt=1e12, allow_inf_nan=False), NUMERIC]
SignedPrice = Annotated[float, Field(gt=-1e12, lt=1e12, allow_inf_nan=False), NUMERIC]
"""Some futures have traded below zero."""


class Point(Frozen):
    time: Time
    price: SignedPrice


Scale = Annotated[Literal["linear", "log"], ANY_CASE_LOWER]
