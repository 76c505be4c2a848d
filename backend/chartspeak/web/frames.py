"""The websocket's frames, in both directions."""

from typing import Annotated, Literal

from pydantic import Field

from chartspeak.agent.progress import DeltaFrame, ReplyFrame, ToolFrame, TurnFrame
from chartspeak.agent.request import Query, RequestId
from chartspeak.alerts.ledger import AlertsFrame
from chartspeak.analysis.series import Series, SeriesRequest
from chartspeak.core.validation import Frozen, omitted_when_none
from chartspeak.tools.progress import ProgressFrame
from chartspeak.workspace.chart import ChartNumber
from chartspeak.workspace.state import ChartContents, ShownChart, TabView


class StateFrame(Frozen):
    type: Literal["state"] = "state"
    protocol: Literal[1] = 1
    epoch: str
    seq: int
    chart_state: ShownChart
    commands: tuple[str, ...]
    others: tuple[ChartContents, ...]
    """The charts other than the active one, in order."""
    framed: tuple[int, ...]
    """For each chart, a count that rises whenever its view is to be put back on its timeframe."""


class HealthFrame(Frozen):
    """Sent on every heartbeat, and when the store goes or returns."""

    type: Literal["health"] = "health"
    store: Literal["ok", "away"]
    message: str | None = omitted_when_none()
    """What to do, if the store is full or damaged."""


class LiveFrame(Frozen):
    """The newest bars of the series that the tab follows for a chart."""

    type: Literal["live"] = "live"
    series: Series
    chart: int


class ErrorFrame(Frozen):
    """A frame from the tab was refused. `status` is what HTTP would have answered."""

    type: Literal["error"] = "error"
    status: int
    message: str
    request_id: str | None = None


ServerFrame = (
    StateFrame
    | TurnFrame
    | ToolFrame
    | DeltaFrame
    | ProgressFrame
    | ReplyFrame
    | LiveFrame
    | AlertsFrame
    | HealthFrame
    | ErrorFrame
)


class QueryFrame(Frozen):
    type: Literal["query"]
    query: Query
    request_id: RequestId | None = None
    after: RequestId | None = None
    """The tab's last sentence, if it is still unanswered. This one then counts as waiting behind it."""
    view: TabView = TabView()
    spoken: bool = False
    """The words come from speech recognition, so mis-hearings may be repaired."""


class RenderedFrame(Frozen):
    type: Literal["rendered"]
    seq: int
    error: str | None = None


class StopFrame(Frozen):
    type: Literal["stop"]


class FollowFrame(Frozen):
    """Ask for `live` frames of this series, in place of any that the chart followed. None stops them."""

    type: Literal["follow"]
    series: SeriesRequest | None
    chart: ChartNumber = 1


TabFrame = Annotated[QueryFrame | RenderedFrame | StopFrame | FollowFrame, Field(discriminator="type")]
