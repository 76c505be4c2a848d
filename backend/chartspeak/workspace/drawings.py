"""What can be drawn. Every drawing is anchored by time and price, never by pixel or bar number."""

from typing import Annotated, Literal

from pydantic import Field

from chartspeak.core.interval import Interval
from chartspeak.core.prices import Point, SignedPrice
from chartspeak.core.validation import Frozen, omitted_when_none

Author = Literal["user", "agent"]
Label = Annotated[str, Field(max_length=200)]


class Evidence(Frozen):
    """Why the product drew a line: the swings that touched it, and what price did there."""

    touches: tuple[Point, ...]
    held: int
    broke: int
    half_width: float
    """The zone reaches this far to each side of the line, in price."""
    interval: Interval
    """The bars that the touches are on."""


class _Drawing(Frozen):
    id: str = ""
    label: Label | None = None
    author: Author = "user"
    """`agent` where the product chose the price."""


class Level(_Drawing):
    type: Literal["support", "resistance", "level"]
    price: SignedPrice
    evidence: Evidence | None = omitted_when_none()


class Trendline(_Drawing):
    """Straight on the chart: linear in bars, and in price or its logarithm as the axis is."""

    type: Literal["trendline"] = "trendline"
    points: tuple[Point, Point]
    evidence: Evidence | None = omitted_when_none()


class Fibonacci(_Drawing):
    """A retracement of the move from the first point to the second: 0 is at the second, 1 at the first."""

    type: Literal["fibonacci"] = "fibonacci"
    points: tuple[Point, Point]


class Plan(_Drawing):
    type: Literal["plan"] = "plan"
    points: tuple[Point, Point, Point]
    """Entry, stop and target."""
    reward_ratio: float
    risk_budget: float | None = None
    """The most that the trader will lose. Without it the plan has no size."""
    shares: float | None = None
    risk_amount: float | None = None
    reward_amount: float | None = omitted_when_none()
    currency: str | None = omitted_when_none()
    """Of the budget, the risk and the reward. A plan from format 1 has none, and means the symbol's own."""
    unit: str | None = omitted_when_none()
    """What `shares` counts, in the plural."""


Drawing = Annotated[Level | Trendline | Fibonacci | Plan, Field(discriminator="type")]


def place_of(drawing: Drawing) -> object:
    return getattr(drawing, "points", None) or getattr(drawing, "price", None)
