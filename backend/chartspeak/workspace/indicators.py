"""The indicators that a chart can hold, and their settings."""

from typing import Annotated, Literal

from pydantic import Field

from chartspeak.core.errors import Refused
from chartspeak.core.interval import Interval
from chartspeak.core.validation import ANY_CASE_UPPER, NUMERIC, Frozen, omitted_when_none

IndicatorName = Annotated[
    Literal["RSI", "MACD", "SMA", "EMA", "BOLLINGER", "STOCHASTIC", "ATR", "OBV", "VWAP", "ADX"],
    ANY_CASE_UPPER,
]
Length = Annotated[int, Field(ge=1, le=1_000), NUMERIC]
Width = Annotated[float, Field(gt=0, le=10, allow_inf_nan=False), NUMERIC]
Color = Annotated[
    str, Field(pattern=r"^(#[0-9a-fA-F]{6}|red|orange|yellow|green|teal|blue|purple|pink|gray|white|black)$")
]

USUAL_SETTINGS: dict[IndicatorName, dict[str, float]] = {
    "RSI": {"period": 14},
    "MACD": {"fast": 12, "slow": 26, "signal": 9},
    "SMA": {"period": 20},
    "EMA": {"period": 20},
    "BOLLINGER": {"period": 20, "width": 2},
    "STOCHASTIC": {"period": 14, "smooth": 1, "signal": 3},
    "ATR": {"period": 14},
    "OBV": {},
    "VWAP": {},
    "ADX": {"period": 14},
}
OVERLAYS: frozenset[IndicatorName] = frozenset({"SMA", "EMA", "BOLLINGER", "VWAP"})
"""Those measured in price, and so drawn over the bars. The rest get a pane each."""


class Indicator(Frozen):
    id: str = ""
    indicator: IndicatorName
    period: Length | None = None
    fast: Length | None = omitted_when_none()
    slow: Length | None = omitted_when_none()
    signal: Length | None = omitted_when_none()
    smooth: Length | None = omitted_when_none()
    width: Width | None = omitted_when_none()
    interval: Interval | None = omitted_when_none()
    """The bars that it is computed on, when not the chart's own."""
    color: Color | None = omitted_when_none()

    @property
    def settings(self) -> dict[str, float]:
        return {name: getattr(self, name) for name in USUAL_SETTINGS[self.indicator]}

    @property
    def title(self) -> str:
        """RSI 14, MACD 12 26 9, SMA 200 (1d)."""
        name = self.indicator.title() if len(self.indicator) > 4 else self.indicator
        words = [name, *(f"{value:g}" for value in self.settings.values())]
        return " ".join([*words, f"({self.interval})"] if self.interval else words)

    def same_line(self, other: "Indicator") -> bool:
        return self.title == other.title


def configure(
    name: IndicatorName, interval: str | None = None, color: str | None = None, **given: float | None
) -> Indicator:
    """An indicator with its usual settings, except for those given."""
    usual = USUAL_SETTINGS[name]
    chosen = {setting: value for setting, value in given.items() if value is not None}
    if foreign := sorted(chosen.keys() - usual.keys()):
        own = f"Its settings are {', '.join(usual)}." if usual else "It has no settings."
        raise Refused(f"{name} has no {foreign[0]}. {own}")
    settings = usual | chosen
    if name == "MACD" and settings["fast"] >= settings["slow"]:
        raise Refused("MACD's fast length must be shorter than its slow length.")
    if name in ("RSI", "BOLLINGER", "ADX") and settings["period"] < 2:
        raise Refused(f"{name} weighs bars against each other, so its period must be at least 2.")
    return Indicator.model_validate(
        {"indicator": name, "interval": None if interval == "auto" else interval, "color": color, **settings}
    )
