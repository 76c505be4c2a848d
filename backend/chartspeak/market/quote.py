"""A symbol's latest price."""

from typing import Literal

from chartspeak.chart.values import Frozen
from chartspeak.market.bars import SourceName

Status = Literal["live", "closed", "stale", "simulated", "file"]


class Quote(Frozen):
    symbol: str
    name: str
    price: float
    previous_close: float | None
    change_percent: float | None
    currency: str | None
    decimals: int
    """How many decimals this symbol's prices deserve."""
    as_of: int
    source: SourceName
    status: Status
