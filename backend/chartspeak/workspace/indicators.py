"""An indicator or a plotted formula, as a chart holds it. `formulas/` knows what each one means."""

from typing import Annotated

from pydantic import Field

from chartspeak.core.interval import Interval
from chartspeak.core.validation import NUMERIC, Frozen, omitted_when_none
from chartspeak.workspace.drawings import Label

Length = Annotated[int, Field(ge=1, le=1_000), NUMERIC]
Width = Annotated[float, Field(gt=0, le=10, allow_inf_nan=False), NUMERIC]
Color = Annotated[
    str, Field(pattern=r"^(#[0-9a-fA-F]{6}|red|orange|yellow|green|teal|blue|purple|pink|gray|white|black)$")
]

FORMULA = "FORMULA"
COMMON_SETTINGS = ("period", "fast", "slow", "signal", "smooth", "width")
"""These are fields and tool arguments of their own. Any other is in `settings`."""


class Indicator(Frozen):
    id: str = ""
    indicator: str
    period: Length | None = None
    fast: Length | None = omitted_when_none()
    slow: Length | None = omitted_when_none()
    signal: Length | None = omitted_when_none()
    smooth: Length | None = omitted_when_none()
    width: Width | None = omitted_when_none()
    settings: dict[str, int | float | str] | None = omitted_when_none()
    formula: str | None = omitted_when_none()
    label: Label | None = omitted_when_none()
    interval: Interval | None = omitted_when_none()
    """The bars that it is computed on, when not the chart's own."""
    color: Color | None = omitted_when_none()

    @property
    def all_settings(self) -> dict[str, float | str]:
        common = {name: getattr(self, name) for name in COMMON_SETTINGS}
        return {name: value for name, value in common.items() if value is not None} | (self.settings or {})

    def same_line(self, other: "Indicator") -> bool:
        return self._line == other._line

    @property
    def _line(self) -> tuple[object, ...]:
        return self.indicator, self.all_settings, self.formula, self.interval
