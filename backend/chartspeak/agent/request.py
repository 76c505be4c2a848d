"""The request for a turn."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field, StringConstraints

from chartspeak.core.times import Timeframe
from chartspeak.core.validation import Frozen
from chartspeak.formulas.charted import IndicatorName, configure, row_of
from chartspeak.market.symbols.spelling import spell
from chartspeak.sessions.turns import ChartSetter
from chartspeak.workspace.apply import with_client_chart
from chartspeak.workspace.indicators import Length
from chartspeak.workspace.state import TabView

Query = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2_000)]
SessionId = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,128}$")]
RequestId = Annotated[str, Field(min_length=1, max_length=128)]


def _name_and_period(value: Any) -> Any:
    if not isinstance(value, str):
        raise ValueError('must be text such as "RSI" or "SMA:50"')
    name, _, period = value.partition(":")
    return name, period or None


NamedIndicator = Annotated[
    tuple[IndicatorName, Length | None], BeforeValidator(_name_and_period, json_schema_input_type=str)
]


class ChartContext(Frozen):
    """What a client that holds its own chart says is on it."""

    symbol: str | None = None
    timeframe: Timeframe | None = None
    indicators: Annotated[tuple[NamedIndicator, ...], Field(max_length=20)] | None = None


class Message(Frozen):
    role: str
    content: str


class TurnRequest(Frozen):
    query: Query
    session_id: SessionId | None = None
    request_id: RequestId | None = None
    chart_context: ChartContext | None = None
    conversation_history: tuple[Message, ...] | None = None
    view: TabView = TabView()
    spoken: bool = False
    """The words come from speech recognition, so mis-hearings may be repaired."""


def chart_setter(said: ChartContext | None) -> ChartSetter:
    """Checks it now, so that a bad one is refused before the sentence joins the queue."""
    if said is None:
        return lambda workspace: workspace
    symbol = None if said.symbol is None else spell(said.symbol)
    indicators = (
        None
        if said.indicators is None
        else [
            configure(name, period=period if "period" in row_of(name).settings else None)
            for name, period in said.indicators
        ]
    )
    return lambda workspace: with_client_chart(workspace, symbol, said.timeframe, indicators)
