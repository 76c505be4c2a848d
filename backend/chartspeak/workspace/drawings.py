"""What can be drawn. Every drawing is anchored by time and price, never by pixel or bar number."""

from datetime import date
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from chartspeak.core.interval import Interval
from chartspeak.core.prices import Point, SignedPrice
from chartspeak.core.validation import Frozen, omitted_when_none

Author = Literal["user", "agent"]
Label = Annotated[str, Field(max_length=200)]

EDGES = ("upper", "lower")
PLAN_LINES = ("entry", "stop", "target")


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
    noun: ClassVar[str]
    parts: ClassVar[tuple[str, ...]] = ()
    """The lines of it that an alert or a formula can read. A drawing's only line has no name."""
    sloped: ClassVar[bool] = False
    """Whether where those lines stand depends on the bars and the scale."""

    id: str = ""
    label: Label | None = None
    author: Author = "user"
    """`agent` where the product chose the price."""


class Level(_Drawing):
    noun, parts = "level", ("",)
    type: Literal["support", "resistance", "level"]
    price: SignedPrice
    evidence: Evidence | None = omitted_when_none()


class Trendline(_Drawing):
    """Straight on the chart: linear in bars, and in price or its logarithm as the axis is."""

    noun, parts, sloped = "trendline", ("",), True
    type: Literal["trendline"] = "trendline"
    points: tuple[Point, Point]
    evidence: Evidence | None = omitted_when_none()


class Fibonacci(_Drawing):
    """A retracement of the move from the first point to the second: 0 is at the second, 1 at the first."""

    noun = "Fibonacci retracement"
    type: Literal["fibonacci"] = "fibonacci"
    points: tuple[Point, Point]


class Plan(_Drawing):
    noun, parts = "trade plan", PLAN_LINES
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
    point_worth: str | None = omitted_when_none()
    """What one of them was taken to gain for a point, such as "0.01 GBP"."""
    scored_on: Interval | None = omitted_when_none()
    """The bars by which one that was made in a replay is scored."""
    closed: bool | None = omitted_when_none()
    """Whether a replay's trade was closed by hand."""


class Zone(_Drawing):
    """A rectangle, by two opposite corners."""

    noun, parts = "zone", EDGES
    type: Literal["zone"] = "zone"
    points: tuple[Point, Point]
    full_width: bool = False
    """It was given by its prices alone, and runs across the whole chart."""


class Ray(_Drawing):
    """Starts at its first point, and goes on through the second without end."""

    noun, parts, sloped = "ray", ("",), True
    type: Literal["ray"] = "ray"
    points: tuple[Point, Point]


class Channel(_Drawing):
    """A trendline through the first two points, and its parallel through the third."""

    noun, parts, sloped = "channel", EDGES, True
    type: Literal["channel"] = "channel"
    points: tuple[Point, Point, Point]


class Vertical(_Drawing):
    noun = "vertical line"
    type: Literal["vertical"] = "vertical"
    points: tuple[Point]
    day: date
    """At the exchange."""


class TextMark(_Drawing):
    """Its words are its label."""

    noun = "text"
    type: Literal["text"] = "text"
    points: tuple[Point]


class Ruler(_Drawing):
    """Measures the move from its first point to its second."""

    noun = "ruler"
    type: Literal["ruler"] = "ruler"
    points: tuple[Point, Point]


Shape = Zone | Ray | Channel | Vertical | TextMark | Ruler
Drawing = Annotated[Level | Trendline | Fibonacci | Plan | Shape, Field(discriminator="type")]


def prices_of(drawing: Drawing) -> list[float]:
    return [drawing.price] if isinstance(drawing, Level) else [point.price for point in drawing.points]


def line_name(drawing_id: str, part: str | None) -> str:
    """d1, or d2.stop."""
    return f"{drawing_id}.{part}" if part else drawing_id


def flat_price(drawing: Drawing, part: str) -> float:
    """Of a line that does not slope."""
    prices = prices_of(drawing)
    return (sorted(prices, reverse=True) if isinstance(drawing, Zone) else prices)[drawing.parts.index(part)]


def place_of(drawing: Drawing) -> object:
    return getattr(drawing, "points", None) or getattr(drawing, "price", None)
